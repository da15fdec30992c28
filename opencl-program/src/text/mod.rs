//! Everything that is text: sources, includes, options and diagnostics. Nothing here calls a
//! driver.
//!
//! Each part uses only those before it:
//!
//! 1. [`source`] reads a file, splits it into tokens, and describes a tree of files.
//! 2. [`diagnostics`] turns a compiler's log into messages in the user's own files.
//! 3. [`options`] parses, checks and spells build options.
//! 4. [`nearest`] finds what a misspelt name was meant to be.
//! 5. [`includes`] makes one text of a program's sources, headers and defines.
//! 6. [`spirv`] sets the constants of a module, which takes the place of that text.
//! 7. [`fingerprint`] hashes either.
//! 8. [`claims`] has what generated Rust states, and the checks by which a driver confirms it.
//! 9. `clang` says how libclang and clangd are to read a program, and what may differ by device.

#![deny(unsafe_code)]

mod claims;
#[cfg(feature = "codegen")]
mod clang;
mod diagnostics;
mod fingerprint;
mod includes;
mod nearest;
mod options;
mod source;
pub mod spirv;

pub use claims::{Claim, Claims, ReportedValue};
#[cfg(feature = "codegen")]
pub use clang::CompileCommand;
#[cfg(feature = "codegen")]
pub use diagnostics::reorders_text;
pub use diagnostics::{BuildLog, Diagnostic, Location, Severity, printable, printable_line};
pub use includes::{ResolvedSource, folder_of};
pub use options::{BuildFlag, BuildOptions, LanguageVersion, MacroValue, TableValue, Typed};
#[cfg(feature = "manifest")]
pub use {options::parse_for_clprog, source::real_path};

pub(crate) use claims::Slots;
#[cfg(feature = "manifest")]
pub(crate) use claims::is_number_type;
#[cfg(feature = "codegen")]
pub(crate) use claims::{
    Combination, NON_FINITE_MACROS, declaration_checks, is_known_in_constants,
};
#[cfg(feature = "codegen")]
pub(crate) use clang::{
    Declared, Dependence, DeviceMacro, Guard, LIKE_A_DRIVER, Outline, flags_for_clang, language_of,
};
pub(crate) use diagnostics::{CHECKS_NAME, Listing, SourceMap, write_diagnostics};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use includes::{
    DriverHint, Uncacheable, is_self_contained, join_strings, load_tree, suggest_header,
};
pub(crate) use options::OptionItem;
#[cfg(feature = "codegen")]
pub(crate) use source::lexer::is_word;
pub(crate) use source::{
    Absence, FileIndex, Headers, IncludeStyle, Input, Link, NamedText, Overlays, ScratchFolder,
    SourceFile, SourceTree, Target, decode, normalize_header_name,
};
#[cfg(feature = "manifest")]
pub(crate) use {includes::absolute_if_possible, nearest::nearest_name};
