//! Launching a kernel.

use super::argument::{Argument, KernelArg};
use super::argument_check::{describe_mismatch, fits};
use super::work_size::WorkSize;
use crate::driver::RawHandle;
use crate::error::{Error, Result};
use crate::objects::{Kernel, ParameterType};
use crate::run::queue::Queue;
use opencl_sys::{Api, CL_SUCCESS};
use std::{fmt, ptr};

impl Queue {
    /// Queues one run of `kernel` with all its arguments, and returns without waiting for it.
    /// A launch with no work-items does nothing.
    ///
    /// The number of arguments is always checked. Where there is [argument info](Kernel::arg_info),
    /// so are their kinds, and the width and kind of numbers, in buffers too:
    /// [`Buffer::cast`](crate::Buffer::cast) is the way around that. A struct's layout is not
    /// checked, nor what a pointer to a struct or `typedef` points at. Without a group size, a
    /// kernel's `reqd_work_group_size` is used.
    ///
    /// # Safety
    /// A kernel is code that the Rust compiler never sees, and on a CPU device it runs in this
    /// process.
    /// - With this size and these arguments it stays inside its buffers and local memory, has no
    ///   data race or other undefined behaviour, and its local memory fits the device.
    /// - Each argument has the layout of its parameter, as far as that is not checked.
    /// - Until it has finished, no other queue uses a buffer that it writes, or writes one that it
    ///   reads.
    ///
    /// # Errors
    /// If an argument, the size or the local memory does not fit, the kernel is not built for this
    /// device or is of another context, or the driver refuses the launch.
    #[doc(alias = "clEnqueueNDRangeKernel", alias = "clSetKernelArg")]
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        size: impl Into<WorkSize>,
        arguments: &[&dyn KernelArg],
    ) -> Result<()> {
        let size = size.into();
        let name = kernel.name();
        let requirements = kernel.requirements()?;
        if kernel.program().context() != self.context() {
            return Err(Error::invalid(format!(
                "the kernel `{name}` and the queue are of different contexts"
            )));
        }
        let limits = &requirements.groups[kernel.device_index(self.device())?];
        let size = size.with_checked_group(limits, kernel, self.device())?;
        let parameters = &requirements.parameters;
        if arguments.len() != parameters.len() {
            return Err(wrong_argument_count(name, parameters, arguments.len()));
        }

        if let Some(free) = limits.free_local_bytes
            && !size.global.contains(&0)
        {
            check_local_memory(name, arguments, free)?;
        }

        let _arguments = kernel.lock_arguments();
        self.call(|api| {
            for (index, (argument, parameter)) in arguments.iter().zip(parameters).enumerate() {
                let slot = Slot {
                    kernel,
                    index,
                    parameter,
                };
                // SAFETY: we hold the kernel's lock, and the caller vouches for the layout.
                unsafe { self.set_argument(api, slot, &argument.argument()) }?;
            }
            // SAFETY: every argument is set, and the caller vouches for the kernel.
            unsafe { self.enqueue(api, kernel, &size) }
        })
    }

    /// Checks one argument, and sets it.
    ///
    /// # Safety
    /// The kernel's arguments are locked. What is not checked of the argument's layout is right.
    #[inline]
    unsafe fn set_argument(
        &self,
        api: &Api,
        slot: Slot<'_>,
        argument: &Argument<'_>,
    ) -> Result<()> {
        if !fits(argument, slot.parameter) {
            let mismatch = describe_mismatch(argument, slot.parameter);
            return Err(Error::invalid(format!("{slot} {mismatch}")));
        }
        let (size, value) = match argument {
            Argument::Buffer { context, .. } if *context != self.context() => {
                return Err(Error::invalid(format!(
                    "{slot} is given a buffer of another context"
                )));
            }
            Argument::Buffer { raw, .. } => (size_of::<RawHandle>(), ptr::from_ref(raw).cast()),
            Argument::Local { bytes } => (*bytes, ptr::null()),
            Argument::Value { bytes, .. } => (bytes.len(), bytes.as_ptr().cast()),
        };
        // SAFETY: `value` is null or has `size` bytes, and the caller vouches for the rest.
        let status =
            unsafe { api.clSetKernelArg(slot.kernel.as_raw(), slot.index as u32, size, value) };
        if status != CL_SUCCESS {
            return Err(Error::failed_call(
                format_args!("clSetKernelArg for {slot}"),
                status,
            ));
        }
        Ok(())
    }

    /// # Safety
    /// The kernel's arguments are set and locked, and it is sound to run with them at this size.
    #[inline]
    unsafe fn enqueue(&self, api: &Api, kernel: &Kernel, size: &WorkSize) -> Result<()> {
        if size.global.contains(&0) {
            return Ok(());
        }
        let no_offset = ptr::null();
        let local = size
            .local
            .as_ref()
            .map_or(ptr::null(), |local| local.as_ptr());
        let no_wait_list = ptr::null();
        let no_event = ptr::null_mut();
        // SAFETY: the sizes have three entries, and the caller vouches for the kernel.
        let status = unsafe {
            api.clEnqueueNDRangeKernel(
                self.as_raw(),
                kernel.as_raw(),
                size.dimensions,
                no_offset,
                size.global.as_ptr(),
                local,
                0,
                no_wait_list,
                no_event,
            )
        };
        if status != CL_SUCCESS {
            return Err(refused_launch(kernel.name(), size, status));
        }
        Ok(())
    }
}

/// One parameter of a kernel. It prints as error messages name it.
#[derive(Clone, Copy)]
struct Slot<'a> {
    kernel: &'a Kernel,
    index: usize,
    parameter: &'a ParameterType,
}

impl fmt::Display for Slot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.kernel.name();
        match self.parameter.declaration.as_str() {
            "" => write!(f, "the parameter at index {} of `{name}`", self.index),
            declaration => write!(f, "`{declaration}` of `{name}`"),
        }
    }
}

fn check_local_memory(name: &str, arguments: &[&dyn KernelArg], free_bytes: i128) -> Result<()> {
    let bytes_of = |argument: &&dyn KernelArg| match argument.argument() {
        Argument::Local { bytes } => bytes as i128,
        _ => 0,
    };
    let excess = arguments.iter().map(bytes_of).sum::<i128>() - free_bytes;
    if excess > 0 {
        return Err(Error::invalid(format!(
            "`{name}` needs {excess} bytes more local memory than the device has"
        )));
    }
    Ok(())
}

#[cold]
fn wrong_argument_count(name: &str, parameters: &[ParameterType], given: usize) -> Error {
    let declarations: Vec<&str> = parameters
        .iter()
        .map(|parameter| parameter.declaration.as_str())
        .filter(|declaration| !declaration.is_empty())
        .collect();
    Error::invalid(format!(
        "`{name}({})` takes {} arguments, not {given}",
        declarations.join(", "),
        parameters.len()
    ))
}

#[cold]
fn refused_launch(name: &str, size: &WorkSize, status: i32) -> Error {
    let mut call = format!("clEnqueueNDRangeKernel for `{name}` on {:?}", size.global);
    if let Some(group) = size.local {
        call += &format!(" in groups of {group:?}");
    }
    Error::failed_call(call, status)
}
