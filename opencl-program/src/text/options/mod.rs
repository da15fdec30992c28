//! Build options.

pub(crate) mod build_options;
pub(crate) mod macro_value;
pub(crate) mod parse;
