//! What can be passed to a kernel.

use crate::driver::RawHandle;
use crate::objects::{Context, NumberShape};
use crate::run::memory::Buffer;
use bytemuck::Pod;
use std::any::{TypeId, type_name};

/// The argument for a `local` pointer: memory that each work-group gets for itself.
///
/// ```
/// // For `local float *tile`, in groups of 16 by 16.
/// let tile = opencl_program::Local::new::<f32>(16 * 16);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Local {
    bytes: usize,
}

impl Local {
    /// Room for `len` values of `T`.
    #[must_use]
    pub fn new<T: Pod>(len: usize) -> Self {
        Self {
            bytes: len.saturating_mul(size_of::<T>()),
        }
    }
}

/// An argument of a launch: a [`Buffer`], a [`Local`], or any [`Pod`] value.
///
/// A vector is an array, so `float4` takes `[f32; 4]`, and so does `float3`. A host address is no
/// argument, and no other type can be made one:
///
/// ```compile_fail,E0277
/// let _: &dyn opencl_program::KernelArg = &vec![1.0_f32];
/// ```
///
/// ```compile_fail,E0277
/// struct Mine;
/// impl opencl_program::KernelArg for Mine {}
/// ```
#[diagnostic::on_unimplemented(
    note = "put a `Vec` or slice in a `Buffer`, pass a `bool` as an `i32`, \
            and derive `bytemuck::Pod` for a struct"
)]
pub trait KernelArg: Sealed {}

#[diagnostic::do_not_recommend]
impl<T: Sealed> KernelArg for T {}

/// It cannot be named outside the crate.
pub trait Sealed {
    fn argument(&self) -> Argument<'_>;
}

/// An argument as the launch checks it and the driver takes it.
#[derive(Debug)]
pub enum Argument<'a> {
    Buffer {
        raw: RawHandle,
        context: &'a Context,
        element: RustType,
    },
    Local {
        bytes: usize,
    },
    Value {
        bytes: &'a [u8],
        rust_type: RustType,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct RustType {
    pub name: &'static str,
    /// Known for numbers, and for arrays of them that are as long as a vector.
    pub shape: Option<NumberShape>,
}

impl RustType {
    /// The compiler folds this to a constant.
    #[inline]
    fn of<T: Pod>() -> Self {
        let is_float = is_made_of::<T, f32>() || is_made_of::<T, f64>();
        let lane_bytes = if is_made_of::<T, i8>() || is_made_of::<T, u8>() {
            Some(1)
        } else if is_made_of::<T, i16>() || is_made_of::<T, u16>() {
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

impl<T: Pod> Sealed for T {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::Value {
            bytes: bytemuck::bytes_of(self),
            rust_type: RustType::of::<T>(),
        }
    }
}

impl<T: Pod> Sealed for Buffer<T> {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::Buffer {
            raw: self.as_raw(),
            context: self.context(),
            element: RustType::of::<T>(),
        }
    }
}

impl Sealed for Local {
    fn argument(&self) -> Argument<'_> {
        Argument::Local { bytes: self.bytes }
    }
}
