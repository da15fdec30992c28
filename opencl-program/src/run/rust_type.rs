//! What we can tell of a Rust type, to compare it with a kernel's or an image's.

use crate::objects::NumberShape;
use bytemuck::Pod;
use std::any::{TypeId, type_name};

#[derive(Debug, Clone, Copy)]
pub struct RustType {
    pub name: &'static str,
    pub bytes: usize,
    /// Known for numbers, and for arrays of them that are as long as a vector.
    pub shape: Option<NumberShape>,
}

impl RustType {
    /// The compiler folds this to a constant.
    #[inline]
    pub fn of<T: Pod>() -> Self {
        let is_float = is_half::<T>() || is_made_of::<T, f32>() || is_made_of::<T, f64>();
        let lane_bytes = if is_made_of::<T, i8>() || is_made_of::<T, u8>() {
            Some(1)
        } else if is_made_of::<T, i16>() || is_made_of::<T, u16>() || is_half::<T>() {
            Some(2)
        } else if is_made_of::<T, i32>() || is_made_of::<T, u32>() || is_made_of::<T, f32>() {
            Some(4)
        } else if is_made_of::<T, i64>() || is_made_of::<T, u64>() || is_made_of::<T, f64>() {
            Some(8)
        } else if is_made_of::<T, isize>() || is_made_of::<T, usize>() {
            Some(size_of::<usize>())
        } else {
            None
        };
        let shape = lane_bytes.map(|lane_bytes| NumberShape {
            is_float,
            lane_bytes,
            lanes: size_of::<T>() / lane_bytes,
        });
        Self {
            name: type_name::<T>(),
            bytes: size_of::<T>(),
            shape,
        }
    }
}

/// Whether `T` is `Lane`, or an array of it that is as long as one of OpenCL's vectors.
#[inline]
fn is_made_of<T: 'static, Lane: 'static>() -> bool {
    let id = TypeId::of::<T>();
    id == TypeId::of::<Lane>()
        || id == TypeId::of::<[Lane; 2]>()
        || id == TypeId::of::<[Lane; 3]>()
        || id == TypeId::of::<[Lane; 4]>()
        || id == TypeId::of::<[Lane; 8]>()
        || id == TypeId::of::<[Lane; 16]>()
}

#[inline]
#[allow(
    clippy::extra_unused_type_parameters,
    reason = "only the feature `half` uses it"
)]
fn is_half<T: 'static>() -> bool {
    #[cfg(feature = "half")]
    if is_made_of::<T, half::f16>() {
        return true;
    }
    false
}
