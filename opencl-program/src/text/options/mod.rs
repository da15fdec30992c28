//! Build options: the typed form, the strings that users have, and the spelling that drivers take.

mod build_options;
mod defines;
mod flags;
mod items;
mod macro_value;
mod numeric;
mod parse;
mod spelling;
mod validate;

pub use build_options::BuildOptions;
pub use flags::{BuildFlag, LanguageVersion};
pub use items::OptionItem;
pub use macro_value::{MacroValue, Typed};
pub use numeric::TableValue;
#[cfg(feature = "manifest")]
pub use parse::parse_for_clprog;
