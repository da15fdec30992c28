//! What can be passed to a kernel.

use crate::driver::RawHandle;
use crate::objects::Context;
use crate::run::image::image_kind::ImageKind;
use crate::run::image::{Image, ImageLayout, Sampler};
use crate::run::memory::{Buffer, Memory};
use crate::run::rust_type::RustType;
use bytemuck::Pod;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;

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

/// The argument that makes a `global` or `constant` pointer null, for a buffer that the kernel can
/// do without.
///
/// ```no_run
/// # use opencl_program::{Buffer, Kernel, NullBuffer, Queue, Result};
/// # unsafe fn f(queue: &Queue, kernel: &Kernel, mask: Option<&Buffer<f32>>) -> Result<()> {
/// let launch = queue.launch_builder(kernel, 64).arg(mask.map_or(&NullBuffer, |mask| mask));
/// # unsafe { launch.launch() } }
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct NullBuffer;

/// An argument that has no safe type here, such as a pipe, or another crate's memory object. The
/// launch still checks the others.
///
/// ```no_run
/// use opencl_program::{Kernel, Queue, RawArg, Result, sys};
///
/// unsafe fn drain(queue: &Queue, kernel: &Kernel, pipe: sys::cl_mem) -> Result<()> {
///     // SAFETY: the first parameter is a pipe. The caller vouches for the handle and the kernel.
///     unsafe { queue.launch(kernel, 64, &[&RawArg::value(&pipe), &0.5_f32]) }
/// }
/// ```
#[derive(Debug, Clone, Copy)]
pub struct RawArg<'a>(Raw, PhantomData<&'a ()>);

#[derive(Debug, Clone, Copy)]
pub enum Raw {
    Value { start: *const c_void, bytes: usize },
    Svm(*const c_void),
}

impl<'a> RawArg<'a> {
    /// The bytes of `value`, which go to the driver unchecked.
    ///
    /// # Safety
    /// They are what `clSetKernelArg` takes for the parameter, and do not change while the result
    /// lives. If they are a handle, it is of the queue's context, and lives until the kernel has
    /// finished.
    #[must_use]
    pub unsafe fn value<T: ?Sized>(value: &'a T) -> Self {
        let raw = Raw::Value {
            start: ptr::from_ref(value).cast(),
            bytes: size_of_val(value),
        };
        Self(raw, PhantomData)
    }

    /// Shared virtual memory, for a `global` or `constant` pointer. A launch refuses it on a device
    /// that has none.
    ///
    /// # Safety
    /// `pointer` is aligned for the parameter, and leads into shared virtual memory of the queue's
    /// context. That lives until the kernel has finished, and is used as its kind requires.
    #[doc(alias = "clSetKernelArgSVMPointer")]
    #[must_use]
    pub unsafe fn svm<T>(pointer: *const T) -> Self {
        Self(Raw::Svm(pointer.cast()), PhantomData)
    }
}

/// An argument of a launch: a [`Buffer`] or [`NullBuffer`], an [`Image`], a [`Sampler`], a
/// [`Local`] or [`LocalArray`](crate::LocalArray), a [`RawArg`], or any [`Pod`] value.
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
    note = "put a `Vec` or slice in a `Buffer`, pass a `bool` as an `i32` and `None` as a \
            `NullBuffer`, and derive `bytemuck::Pod` for a struct"
)]
pub trait KernelArg: Sealed {}

#[diagnostic::do_not_recommend]
impl<T: Sealed> KernelArg for T {}

/// It cannot be named outside the crate.
pub trait Sealed {
    fn argument(&self) -> Argument<'_>;

    /// The buffer or image that it is, if any.
    #[inline]
    fn memory(&self) -> Option<&Memory> {
        None
    }
}

/// An argument as the launch checks it and the driver takes it.
#[derive(Debug)]
pub enum Argument<'a> {
    Buffer {
        raw: RawHandle,
        context: &'a Context,
        element: RustType,
    },
    NullBuffer,
    Image {
        raw: RawHandle,
        context: &'a Context,
        layout: &'a ImageLayout,
    },
    Sampler {
        raw: RawHandle,
        context: &'a Context,
    },
    Local {
        bytes: usize,
    },
    Raw(Raw),
    Value {
        bytes: &'a [u8],
        rust_type: RustType,
    },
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

    #[inline]
    fn memory(&self) -> Option<&Memory> {
        Some(Buffer::memory(self))
    }
}

impl Sealed for Local {
    fn argument(&self) -> Argument<'_> {
        Argument::Local { bytes: self.bytes }
    }
}

impl Sealed for NullBuffer {
    fn argument(&self) -> Argument<'_> {
        Argument::NullBuffer
    }
}

impl<K: ImageKind, P: Pod> Sealed for Image<K, P> {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::Image {
            raw: self.as_raw(),
            context: self.context(),
            layout: self.layout(),
        }
    }

    #[inline]
    fn memory(&self) -> Option<&Memory> {
        Some(Image::memory(self))
    }
}

impl Sealed for Sampler {
    fn argument(&self) -> Argument<'_> {
        Argument::Sampler {
            raw: self.as_raw(),
            context: self.context(),
        }
    }
}

impl Sealed for RawArg<'_> {
    fn argument(&self) -> Argument<'_> {
        Argument::Raw(self.0)
    }
}
