//! What can be passed to a kernel.

use crate::driver::handle::Raw;
use crate::objects::{Buffer, Context};
use bytemuck::Pod;
use std::any::{TypeId, type_name};

/// The argument for a `local` pointer: memory that each work-group gets for itself.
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
/// A vector is an array, so `float4` takes `[f32; 4]`, and so does `float3`. A host address is no argument,
/// and no other type can be made one:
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
    note = "put a `Vec` or slice in a `Buffer`, pass a `bool` as an `i32`, and derive `bytemuck::Pod` for a struct"
)]
pub trait KernelArg: Sealed {}

#[diagnostic::do_not_recommend]
impl<T: Sealed> KernelArg for T {}

/// It cannot be named outside the crate.
pub trait Sealed {
    fn argument(&self) -> Argument<'_>;
}

#[derive(Debug)]
pub enum Argument<'a> {
    Buffer(Raw, &'a Context, RustType),
    Local(usize),
    Value(&'a [u8], RustType),
}

#[derive(Debug, Clone, Copy)]
pub struct RustType {
    pub name: &'static str,
    /// Known for numbers, and for arrays of them that are as long as a vector.
    pub shape: Option<Shape>,
}

/// A scalar or a vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub is_float: bool,
    /// The bytes of one lane.
    pub width: usize,
    pub lanes: usize,
}

impl RustType {
    /// The compiler folds this to a constant.
    #[inline]
    fn of<T: Pod>() -> Self {
        #[inline]
        fn shape<T: 'static, Lane: 'static>(is_float: bool) -> Option<Shape> {
            macro_rules! is_vector {
                ($($lanes:literal)*) => { $(TypeId::of::<T>() == TypeId::of::<[Lane; $lanes]>())||* };
            }
            let matches = TypeId::of::<T>() == TypeId::of::<Lane>() || is_vector!(2 3 4 8 16);
            matches.then_some(Shape {
                is_float,
                width: size_of::<Lane>(),
                lanes: size_of::<T>() / size_of::<Lane>(),
            })
        }
        macro_rules! first_of {
            ($($lane:ty),*) => { shape::<T, f32>(true).or(shape::<T, f64>(true))$(.or(shape::<T, $lane>(false)))* };
        }
        Self {
            name: type_name::<T>(),
            shape: first_of!(i8, u8, i16, u16, i32, u32, i64, u64),
        }
    }
}

impl<T: Pod> Sealed for T {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::Value(bytemuck::bytes_of(self), RustType::of::<T>())
    }
}

impl<T: Pod> Sealed for Buffer<T> {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::Buffer(self.as_raw(), self.context(), RustType::of::<T>())
    }
}

impl Sealed for Local {
    fn argument(&self) -> Argument<'_> {
        Argument::Local(self.bytes)
    }
}
