//! What generated Rust states about a program, and the lines of OpenCL C by which a driver confirms
//! it.
//!
//! A generated module holds its [`Claims`] for all combinations of the program's axes. When a
//! builder resolves its source, its defines choose one combination, and [`checks`] writes that
//! one's claims as code that compiles only if they are true.

mod checks;
mod claim;
mod combinations;
mod declarations;
mod lines;
mod numbers;
mod remedy;

pub use claim::Claim;
pub use combinations::Claims;
#[cfg(feature = "manifest")]
pub use lines::is_number_type;
pub use numbers::{ReportedValue, Slots};
#[cfg(feature = "codegen")]
pub use {
    combinations::Combination,
    declarations::declaration_checks,
    numbers::{NON_FINITE_MACROS, is_known_in_constants},
};
