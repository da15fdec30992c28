//! Giving one argument to the driver.

use super::argument::{Argument, Raw};
use super::argument_check::{describe_mismatch, fits};
use crate::driver::RawHandle;
use crate::error::{Error, ErrorKind, Result, check_status};
use crate::objects::info::{Version, device_info};
use crate::objects::{Context, Kernel, ParameterKind, ParameterType};
use crate::run::queue::Queue;
use opencl_sys::{Api, CL_INVALID_ARG_SIZE, CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER, CL_SUCCESS};
use std::ffi::c_void;
use std::{fmt, ptr};

const NULL_HANDLE: &RawHandle = &ptr::null_mut();

/// One parameter of a kernel. It prints as error messages name it.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub kernel: &'a Kernel,
    pub index: usize,
    pub parameter: &'a ParameterType,
}

impl Queue {
    /// Checks one argument, and sets it.
    ///
    /// # Safety
    /// The kernel's arguments are locked. What is not checked of the argument's layout is right.
    #[inline]
    pub(super) unsafe fn set_argument(
        &self,
        api: &Api,
        slot: Slot<'_>,
        argument: &Argument<'_>,
    ) -> Result<()> {
        if !fits(argument, slot.parameter) {
            let mismatch = describe_mismatch(argument, slot.parameter);
            return Err(Error::new(
                ErrorKind::KernelArgument,
                format!("{slot} {mismatch}"),
            ));
        }
        let handle = |raw: &RawHandle| (size_of::<RawHandle>(), ptr::from_ref(raw).cast());
        let (size, value) = match argument {
            Argument::Buffer { raw, context, .. } => {
                self.require_own_object(slot, context, "a buffer")?;
                handle(raw)
            }
            Argument::NullBuffer => handle(NULL_HANDLE),
            Argument::Image {
                raw,
                context,
                layout,
            } => {
                self.require_own_object(slot, context, "an image")?;
                self.require_suitable_image(layout)?;
                slot.refuse_typedef_if(context.driver().quirks().mistakes_typedef_images)?;
                handle(raw)
            }
            Argument::Sampler { raw, context } => {
                self.require_own_object(slot, context, "a sampler")?;
                slot.refuse_typedef_if(context.driver().quirks().mistakes_typedef_samplers)?;
                handle(raw)
            }
            Argument::Local { bytes: 0 } if self.context().version() < Version::V3_1 => {
                let summary = format!("{slot} is given no local memory, which needs OpenCL 3.1");
                return Err(Error::new(ErrorKind::KernelArgument, summary));
            }
            Argument::Local { bytes } => (*bytes, ptr::null()),
            Argument::Value { bytes, .. } => (bytes.len(), bytes.as_ptr().cast()),
            Argument::Raw(Raw::Value { start, bytes }) => (*bytes, *start),
            Argument::Raw(Raw::Svm(pointer)) => {
                // SAFETY: the caller vouches for the lock, and `RawArg::svm`'s for the pointer.
                return unsafe { self.set_svm_pointer(api, slot, *pointer) };
            }
        };
        // SAFETY: `value` is null or has `size` bytes, and the caller vouches for the rest.
        let status =
            unsafe { api.clSetKernelArg(slot.kernel.as_raw(), slot.index as u32, size, value) };
        if status != CL_SUCCESS {
            return Err(self.refused_argument(slot, status));
        }
        Ok(())
    }

    #[cold]
    fn refused_argument(&self, slot: Slot<'_>, status: i32) -> Error {
        let mut call = format!("clSetKernelArg for {slot}");
        let may_be_struct = matches!(slot.parameter.kind, ParameterKind::Value(None));
        let may_miscount = self.context().driver().quirks().miscounts_padded_structs;
        if status == CL_INVALID_ARG_SIZE && may_be_struct && may_miscount {
            call += " (this driver may miscount a struct that ends in padding: fill that with a \
                     field, or pass the struct in a buffer)";
        }
        let error = Error::failed_call(call, status);
        match status {
            // From other calls, these say nothing of an argument.
            CL_INVALID_MEM_OBJECT | CL_INVALID_SAMPLER => {
                error.with_kind(ErrorKind::KernelArgument)
            }
            _ => error,
        }
    }

    #[inline]
    fn require_own_object(&self, slot: Slot<'_>, context: &Context, what: &str) -> Result<()> {
        if context == self.context() {
            return Ok(());
        }
        let summary = format!("{slot} is given {what} of another context");
        Err(Error::new(ErrorKind::WrongContext, summary))
    }

    /// # Safety
    /// The kernel's arguments are locked, and `pointer` is one that `RawArg::svm` allows.
    unsafe fn set_svm_pointer(
        &self,
        api: &Api,
        slot: Slot<'_>,
        pointer: *const c_void,
    ) -> Result<()> {
        let function = "clSetKernelArgSVMPointer";
        self.context().require_function(function, Version::V2_0)?;
        let device = self.device();
        if device.info(device_info::SvmCapabilities)?.is_empty() {
            return Err(Error::unsupported(format!(
                "{slot} is given shared virtual memory, which `{device}` does not have"
            )));
        }
        // SAFETY: the driver has the function, and the caller vouches for the rest.
        let status = unsafe {
            api.clSetKernelArgSVMPointer(slot.kernel.as_raw(), slot.index as u32, pointer)
        };
        check_status(format_args!("{function} for {slot}"), status)
    }
}

impl Slot<'_> {
    fn refuse_typedef_if(self, driver_mistakes_it: bool) -> Result<()> {
        if driver_mistakes_it && self.parameter.is_renamed_object {
            return Err(Error::unsupported(format!(
                "this driver does not see an image or sampler behind the `typedef` in {self}: \
                 write OpenCL's own type there, or make the name a macro"
            )));
        }
        Ok(())
    }
}

impl fmt::Display for Slot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.kernel.name();
        match self.parameter.declaration() {
            None => write!(f, "the parameter at index {} of `{name}`", self.index),
            Some(type_name) if self.parameter.name.is_empty() => {
                write!(f, "the `{type_name}` at index {} of `{name}`", self.index)
            }
            Some(declaration) => write!(f, "`{declaration}` of `{name}`"),
        }
    }
}
