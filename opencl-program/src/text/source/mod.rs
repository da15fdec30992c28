//! Source files: reading them, splitting them into tokens, and the tree that their includes form.

pub mod decode;
mod header_name;
mod headers;
pub mod lexer;
mod overlays;
mod scratch;
mod tree;
mod typedefs;

pub use decode::MAX_TEXT_BYTES;
pub use header_name::normalize_header_name;
pub use headers::Headers;
pub use lexer::count_lines;
pub use overlays::{Overlays, real_path};
pub use scratch::ScratchFolder;
pub use tree::{
    Absence, FileIndex, HeaderName, IncludeStyle, Input, Link, NamedText, SourceFile, SourceTree,
    Target,
};
