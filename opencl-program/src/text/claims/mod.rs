//! What generated Rust states about a program, and the lines of OpenCL C by which a driver confirms
//! it.
//!
//! A generated module holds its [`Claims`] for all combinations of the program's axes. When a
//! builder resolves its source, its defines choose one combination, and [`checks`] writes that
//! one's claims as code that compiles only if they are true.

mod checks;
mod claim;
mod combinations;
mod remedy;

#[cfg(feature = "manifest")]
pub use checks::is_number_type;
#[cfg(feature = "codegen")]
pub use checks::{NON_FINITE_MACROS, declaration_checks};
pub use checks::{ReportedValue, Slots};
pub use claim::Claim;
pub use combinations::Claims;
#[cfg(feature = "codegen")]
pub use combinations::Combination;
