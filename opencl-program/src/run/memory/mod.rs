//! Buffers, and the commands that read and write them.

mod buffer;
mod transfer;

pub use buffer::Buffer;
