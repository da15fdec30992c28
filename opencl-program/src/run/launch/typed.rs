//! Arguments whose Rust type says which parameter they fit. Generated code has fields of these.

use super::argument::{Argument, KernelArg, Local, NullBuffer, Sealed};
use crate::run::image::Image;
use crate::run::image::image_kind::ImageKind;
use crate::run::memory::Buffer;
use bytemuck::Pod;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

/// What a generated kernel takes for a `global` or `constant` pointer to `T`.
///
/// That is a [`Buffer<T>`]. Where the kernel tests the pointer for null, it may also be a
/// [`NullBuffer`] or an `Option` of a buffer.
///
/// ```
/// use opencl_program::{Buffer, BufferArg, NullBuffer};
///
/// let mask: Option<Buffer<f32>> = None;
/// let arguments: [&dyn BufferArg<f32>; 3] = [&mask, &mask.as_ref(), &NullBuffer];
/// ```
#[diagnostic::on_unimplemented(
    message = "the kernel takes a `Buffer<{T}>` here, not `{Self}`",
    label = "expected a reference to a `Buffer<{T}>`"
)]
pub trait BufferArg<T>: Debug + Sync + sealed::Sealed {
    /// The same argument, as [`Queue::launch`](crate::Queue::launch) takes it.
    fn as_arg(&self) -> &dyn KernelArg;
}

/// What a generated kernel takes for an image of the [kind](crate::image_kind) `K`: an [`Image`]
/// with pixels of any type.
#[diagnostic::on_unimplemented(
    message = "the kernel takes an image of the kind `{K}` here, not `{Self}`"
)]
pub trait ImageArg<K>: Debug + Sync + sealed::Sealed {
    /// The same argument, as [`Queue::launch`](crate::Queue::launch) takes it.
    fn as_arg(&self) -> &dyn KernelArg;
}

mod sealed {
    pub trait Sealed {}
}

impl<T: Pod> sealed::Sealed for Buffer<T> {}
impl<T: Pod> sealed::Sealed for Option<Buffer<T>> {}
impl<T: Pod> sealed::Sealed for Option<&Buffer<T>> {}
impl<K: ImageKind, P: Pod> sealed::Sealed for Image<K, P> {}
impl sealed::Sealed for NullBuffer {}
impl<A: sealed::Sealed> sealed::Sealed for &A {}

impl<T: Pod> BufferArg<T> for Buffer<T> {
    #[inline]
    fn as_arg(&self) -> &dyn KernelArg {
        self
    }
}

impl<T: Pod> BufferArg<T> for Option<Buffer<T>> {
    #[inline]
    fn as_arg(&self) -> &dyn KernelArg {
        self.as_ref().map_or(&NullBuffer, |buffer| buffer)
    }
}

impl<T: Pod> BufferArg<T> for Option<&Buffer<T>> {
    #[inline]
    fn as_arg(&self) -> &dyn KernelArg {
        self.map_or(&NullBuffer, |buffer| buffer)
    }
}

impl<T: Pod> BufferArg<T> for NullBuffer {
    fn as_arg(&self) -> &dyn KernelArg {
        self
    }
}

/// So `&buffer` also works where `buffer` is a reference already.
impl<T: Pod> BufferArg<T> for &Buffer<T> {
    #[inline]
    fn as_arg(&self) -> &dyn KernelArg {
        *self
    }
}

impl<K: ImageKind, P: Pod> ImageArg<K> for Image<K, P> {
    #[inline]
    fn as_arg(&self) -> &dyn KernelArg {
        self
    }
}

impl<K: ImageKind, P: Pod> ImageArg<K> for &Image<K, P> {
    #[inline]
    fn as_arg(&self) -> &dyn KernelArg {
        *self
    }
}

/// What a generated kernel takes for a `local` pointer to `T`. Unlike a [`Local`], it learns `T`
/// from the parameter, so its size follows the kernel.
///
/// ```
/// // For `local float *tile`, in groups of 16 by 16.
/// let tile: opencl_program::LocalArray<f32> = opencl_program::LocalArray::new(16 * 16);
/// ```
#[derive(Clone, Copy)]
pub struct LocalArray<T>(Local, PhantomData<fn() -> T>);

impl<T: Pod> LocalArray<T> {
    /// Room for `len` values in each work-group.
    #[must_use]
    pub fn new(len: usize) -> Self {
        Self(Local::new::<T>(len), PhantomData)
    }
}

impl<T: Pod> Sealed for LocalArray<T> {
    fn argument(&self) -> Argument<'_> {
        self.0.argument()
    }
}

impl<T> PartialEq for LocalArray<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for LocalArray<T> {}

impl<T> Hash for LocalArray<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> Debug for LocalArray<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LocalArray").field(&self.0).finish()
    }
}
