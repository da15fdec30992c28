//! The gaps in a struct.

use bytemuck::{Pod, Zeroable};
use std::fmt;

/// `N` bytes that the device's layout leaves unused. Fill them with `..Default::default()`.
///
/// A kernel may write anything there, so all padding is equal.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Padding<const N: usize>([u8; N]);

// SAFETY: it is an array of bytes.
unsafe impl<const N: usize> Zeroable for Padding<N> {}
// SAFETY: it is an array of bytes.
unsafe impl<const N: usize> Pod for Padding<N> {}

impl<const N: usize> Padding<N> {
    /// Zeros, for a `const`, or for a struct whose every field is to be named.
    #[must_use]
    pub const fn new() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Default for Padding<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> PartialEq for Padding<N> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<const N: usize> Eq for Padding<N> {}

impl<const N: usize> fmt::Debug for Padding<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}
