//! Launching a kernel, with its arguments checked against its parameters.

use super::handle::{Raw, check, lock};
use super::info::{AccessQualifier, AddressQualifier};
use super::kernel::Parameter;
use super::{Buffer, Context, Kernel, Queue};
use crate::{Error, Result};
use bytemuck::Pod;
use sealed::{Argument, Number, Sealed};
use std::any::{TypeId, type_name};
use std::ptr;

/// How many work-items a launch has, in one to three dimensions, and optionally the size of a group.
///
/// It converts from `usize`, `[usize; 2]` and `[usize; 3]`, and from nothing longer:
///
/// ```compile_fail,E0080
/// let _ = opencl_program::WorkSize::from([1, 2, 3, 4]);
/// ```
#[doc(alias = "NDRange")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct WorkSize {
    dimensions: u32,
    global: [usize; 3],
    local: Option<[usize; 3]>,
}

impl WorkSize {
    /// `global` work-items in groups of `local`. `N` is 1, 2 or 3.
    #[must_use]
    #[inline]
    pub fn grouped<const N: usize>(global: [usize; N], local: [usize; N]) -> Self {
        Self { local: Some(Self::from(local).global), ..global.into() }
    }
}

impl<const N: usize> From<[usize; N]> for WorkSize {
    #[inline]
    fn from(sizes: [usize; N]) -> Self {
        const { assert!(N >= 1 && N <= 3, "a launch has 1, 2 or 3 dimensions") };
        let mut global = [1; 3];
        global[..N].copy_from_slice(&sizes);
        Self { dimensions: N as u32, global, local: None }
    }
}

impl From<usize> for WorkSize {
    #[inline]
    fn from(size: usize) -> Self {
        [size].into()
    }
}

/// The argument for a `local` pointer: memory that each work-group gets for itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Local {
    bytes: usize,
}

impl Local {
    /// Room for `len` values of `T`.
    #[must_use]
    pub fn new<T: Pod>(len: usize) -> Self {
        Self { bytes: len.saturating_mul(size_of::<T>()) }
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
pub trait KernelArg: Sealed {}

impl<T: Sealed> KernelArg for T {}

mod sealed {
    use super::{Context, Raw};

    pub trait Sealed {
        fn argument(&self) -> Argument<'_>;
    }

    #[derive(Debug)]
    pub enum Argument<'a> {
        Buffer(Raw, &'a Context),
        Local(usize),
        Value { bytes: &'a [u8], number: Option<Number>, type_name: &'static str },
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub enum Number {
        Integer,
        Float,
    }
}

impl<T: Pod> Sealed for T {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        let is = |types: [TypeId; 2]| types.contains(&TypeId::of::<T>());
        // An integer literal for a `float`, or the reverse, has the right size and gives nonsense.
        let number = if is([TypeId::of::<f32>(), TypeId::of::<f64>()]) {
            Some(Number::Float)
        } else if is([TypeId::of::<i32>(), TypeId::of::<u32>()]) || is([TypeId::of::<i64>(), TypeId::of::<u64>()]) {
            Some(Number::Integer)
        } else {
            None
        };
        Argument::Value { bytes: bytemuck::bytes_of(self), number, type_name: type_name::<T>() }
    }
}

impl<T: Pod> Sealed for Buffer<T> {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::Buffer(self.as_raw(), self.context())
    }
}

impl Sealed for Local {
    fn argument(&self) -> Argument<'_> {
        Argument::Local(self.bytes)
    }
}

/// What one parameter takes.
#[derive(Debug, Clone)]
pub(super) struct Expected {
    takes: Takes,
    declaration: String,
}

#[derive(Debug, Clone, Copy)]
enum Takes {
    /// The driver does not say.
    Unknown,
    Buffer,
    Local,
    /// The size and kind are known for built-in types.
    Value(Option<(usize, Number)>),
    /// An image, sampler, pipe or queue.
    Object,
}

impl Expected {
    fn of(parameter: &Parameter) -> Self {
        let Parameter { name, type_name, address, access, .. } = parameter;
        let is_object = *access != AccessQualifier::NONE.to_raw() && !type_name.ends_with('*');
        let takes = match AddressQualifier::from_raw(*address) {
            _ if type_name.starts_with("image") && type_name.ends_with("_t") && is_object => Takes::Object,
            _ if matches!(type_name.as_str(), "sampler_t" | "queue_t") => Takes::Object,
            AddressQualifier::GLOBAL | AddressQualifier::CONSTANT if is_object => Takes::Object,
            AddressQualifier::GLOBAL | AddressQualifier::CONSTANT => Takes::Buffer,
            AddressQualifier::LOCAL => Takes::Local,
            AddressQualifier::PRIVATE => Takes::Value(built_in(type_name)),
            _ => Takes::Unknown,
        };
        Self { takes, declaration: format!(" (`{type_name} {name}`)") }
    }

    #[inline]
    fn accepts(&self, argument: &Argument<'_>) -> bool {
        match (self.takes, argument) {
            (Takes::Value(Some((size, kind))), Argument::Value { bytes, number, .. }) => {
                bytes.len() == size && number.is_none_or(|number| number == kind)
            }
            (Takes::Unknown | Takes::Value(None), Argument::Value { bytes, .. }) => !bytes.is_empty(),
            (Takes::Unknown | Takes::Local, Argument::Local(bytes)) => (1..=u32::MAX as usize).contains(bytes),
            (Takes::Unknown | Takes::Buffer, Argument::Buffer(..)) => true,
            _ => false,
        }
    }

    #[cold]
    fn mismatch(&self, kernel: &Kernel, index: usize, argument: &Argument<'_>) -> Error {
        let wanted = match self.takes {
            Takes::Unknown => "something that is not empty".to_owned(),
            Takes::Buffer => "a `Buffer`".to_owned(),
            Takes::Local => "a `Local` that is not empty".to_owned(),
            Takes::Value(None) => "a value".to_owned(),
            Takes::Value(Some((size, Number::Float))) => format!("a floating-point value of {size} bytes"),
            Takes::Value(Some((size, Number::Integer))) => format!("an integer value of {size} bytes"),
            Takes::Object => "an image, sampler or pipe, which needs the raw API or another crate".to_owned(),
        };
        let given = match argument {
            Argument::Buffer(..) => "a `Buffer`".to_owned(),
            Argument::Local(bytes) => format!("a `Local` of {bytes} bytes"),
            Argument::Value { bytes, type_name, .. } => format!("`{type_name}` ({} bytes)", bytes.len()),
        };
        Error::invalid(format!(
            "argument {index} of `{}`{} takes {wanted}, not {given}",
            kernel.name(),
            self.declaration
        ))
    }
}

/// The size and kind of a built-in scalar or vector type.
fn built_in(type_name: &str) -> Option<(usize, Number)> {
    let element = type_name.trim_end_matches(|c: char| c.is_ascii_digit());
    let count = match &type_name[element.len()..] {
        "" => 1,
        "2" => 2,
        "3" | "4" => 4,
        "8" => 8,
        "16" => 16,
        _ => return None,
    };
    let (size, number) = match element {
        "char" | "uchar" => (1, Number::Integer),
        "short" | "ushort" => (2, Number::Integer),
        "int" | "uint" => (4, Number::Integer),
        "long" | "ulong" => (8, Number::Integer),
        "half" => (2, Number::Float),
        "float" => (4, Number::Float),
        "double" => (8, Number::Float),
        _ => return None,
    };
    Some((size * count, number))
}

impl Kernel {
    #[inline]
    fn expected(&self) -> Result<&[Expected]> {
        if let Some(expected) = self.0.expected.get() {
            return Ok(expected);
        }
        let unknown = Expected { takes: Takes::Unknown, declaration: String::new() };
        let expected = match self.parameters()? {
            Some(parameters) => parameters.iter().map(Expected::of).collect(),
            None => vec![unknown; self.parameter_count()? as usize],
        };
        Ok(self.0.expected.get_or_init(|| expected))
    }
}

impl Queue {
    /// Queues one run of `kernel` with all its arguments, and returns without waiting for it.
    /// A launch with no work-items does nothing.
    ///
    /// The number of arguments is always checked. Their kinds, and the sizes of built-in types, are
    /// checked where there is [argument info](Kernel::arg_info).
    ///
    /// # Safety
    /// A kernel is code that the Rust compiler never sees, and on a CPU device it runs in this process.
    /// - With this size and these arguments it stays inside its buffers and local memory, has no data
    ///   race or other undefined behaviour, and its local memory fits the device.
    /// - Each argument has the layout of its parameter, as far as that is not checked.
    /// - Until it has finished, no other queue uses a buffer that it writes, or writes one that it reads.
    ///
    /// # Errors
    /// If an argument does not fit, the kernel is not built for this device or is of another
    /// context, or the driver refuses the size.
    #[doc(alias = "clEnqueueNDRangeKernel", alias = "clSetKernelArg")]
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        size: impl Into<WorkSize>,
        arguments: &[&dyn KernelArg],
    ) -> Result<()> {
        let WorkSize { dimensions, global, local } = size.into();
        let (name, expected) = (kernel.name(), kernel.expected()?);
        if kernel.program().context() != self.context() {
            return Err(Error::invalid(format!("the kernel `{name}` and the queue are of different contexts")));
        }
        kernel.require_device(self.device())?;
        if arguments.len() != expected.len() {
            return Err(Error::invalid(format!(
                "`{name}` takes {} arguments, not {}",
                expected.len(),
                arguments.len()
            )));
        }
        if local.is_some_and(|local| local.contains(&0)) {
            return Err(Error::invalid("a work-group cannot be empty"));
        }
        let _launching = lock(&kernel.0.launching);
        self.call(|api| {
            for (index, (argument, expected)) in arguments.iter().zip(expected).enumerate() {
                let argument = argument.argument();
                if !expected.accepts(&argument) {
                    return Err(expected.mismatch(kernel, index, &argument));
                }
                let (size, value) = match &argument {
                    Argument::Buffer(_, context) if *context != self.context() => {
                        return Err(Error::invalid(format!(
                            "argument {index} of `{name}` is a buffer of another context"
                        )));
                    }
                    Argument::Buffer(raw, _) => (size_of::<Raw>(), ptr::from_ref(raw).cast()),
                    Argument::Local(bytes) => (*bytes, ptr::null()),
                    Argument::Value { bytes, .. } => (bytes.len(), bytes.as_ptr()),
                };
                // SAFETY: we hold the lock, and what we could not check the caller has promised.
                unsafe { kernel.set_arg(api, index as u32, size, value) }?;
            }
            if global.contains(&0) {
                return Ok(());
            }
            let (queue, local) = (self.as_raw(), local.as_ref().map_or(ptr::null(), |local| local.as_ptr()));
            // SAFETY: every argument is set, the sizes have three entries, and the caller vouches for the kernel.
            let status = unsafe {
                api.clEnqueueNDRangeKernel(
                    queue,
                    kernel.as_raw(),
                    dimensions,
                    ptr::null(),
                    global.as_ptr(),
                    local,
                    0,
                    ptr::null(),
                    ptr::null_mut(),
                )
            };
            check("clEnqueueNDRangeKernel", status)
        })
    }
}
