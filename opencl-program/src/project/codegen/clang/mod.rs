//! As much of libclang as reading declarations takes, behind safe types.
//!
//! [`library`] loads it. A [`Unit`] is a parsed text, and a [`Cursor`] or [`ClangType`] borrows
//! from it. None of them can leave its thread, on which clang-sys keeps the loaded functions.

mod cursor;
mod library;
mod string;
mod unit;

pub use cursor::{ClangType, Cursor, Value};
pub use library::Clang;
pub use unit::{Bodies, Message, Unit};
