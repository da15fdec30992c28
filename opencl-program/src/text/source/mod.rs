//! Source text.

pub(crate) mod decode;
pub(crate) mod lexer;
pub(crate) mod tree;
