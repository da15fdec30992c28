//! What generated structs and unions need of the plain data in them.

use bytemuck::Pod;
use std::fmt::Debug;

/// Data that can be copied, compared and printed.
pub trait Plain: Pod + Debug + PartialEq + Send + Sync {}

impl<T: Pod + Debug + PartialEq + Send + Sync> Plain for T {}

/// The member of a union with these bytes.
///
/// # Panics
/// If it is larger than those, as no generated member is.
#[must_use]
pub fn read_member<T: Pod>(bytes: &impl Pod) -> T {
    bytemuck::pod_read_unaligned(&bytemuck::bytes_of(bytes)[..size_of::<T>()])
}

/// Sets the member of a union with these bytes.
///
/// # Panics
/// As for [`read_member`].
pub fn write_member<T: Pod>(bytes: &mut impl Pod, value: T) {
    bytemuck::bytes_of_mut(bytes)[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
}
