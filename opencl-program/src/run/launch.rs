//! Launching a kernel.

use crate::driver::handle::{Raw, lock};
use crate::objects::{Kernel, KernelArg, Queue, WorkSize};
use crate::run::argument::Argument;
use crate::run::argument_check::Expected;
use crate::run::work_size::GroupLimits;
use crate::{Error, Result};
use std::ptr;

/// What a kernel's launches are checked against. It is read from the driver at the first.
pub(crate) struct Checks {
    parameters: Vec<Expected>,
    /// One for each device that the kernel is built for.
    groups: Vec<GroupLimits>,
}

impl Kernel {
    #[inline]
    fn checks(&self) -> Result<&Checks> {
        if let Some(checks) = self.0.checks.get() {
            return Ok(checks);
        }
        let parameters = match self.parameters()? {
            Some(parameters) => parameters.iter().map(Expected::of).collect(),
            None => vec![Expected::default(); self.parameter_count()? as usize],
        };
        let groups = self
            .0
            .devices
            .iter()
            .map(|device| GroupLimits::of(self, device))
            .collect::<Result<_>>()?;
        Ok(self.0.checks.get_or_init(|| Checks { parameters, groups }))
    }
}

impl Queue {
    /// Queues one run of `kernel` with all its arguments, and returns without waiting for it.
    /// A launch with no work-items does nothing.
    ///
    /// The number of arguments is always checked. Where there is [argument info](Kernel::arg_info), so
    /// are their kinds, and the width and kind of numbers, in buffers too: [`Buffer::cast`](crate::Buffer::cast)
    /// is the way around that. Without a group size, a kernel's `reqd_work_group_size` is used.
    ///
    /// # Safety
    /// A kernel is code that the Rust compiler never sees, and on a CPU device it runs in this process.
    /// - With this size and these arguments it stays inside its buffers and local memory, has no data
    ///   race or other undefined behaviour, and its local memory fits the device.
    /// - Each argument has the layout of its parameter, as far as that is not checked.
    /// - Until it has finished, no other queue uses a buffer that it writes, or writes one that it reads.
    ///
    /// # Errors
    /// If an argument or the group size does not fit, the kernel is not built for this device or is of another
    /// context, or the driver refuses the size.
    #[doc(alias = "clEnqueueNDRangeKernel", alias = "clSetKernelArg")]
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        size: impl Into<WorkSize>,
        arguments: &[&dyn KernelArg],
    ) -> Result<()> {
        let (size, name, Checks { parameters, groups }) =
            (size.into(), kernel.name(), kernel.checks()?);
        if kernel.program().context() != self.context() {
            return Err(Error::invalid(format!(
                "the kernel `{name}` and the queue are of different contexts"
            )));
        }
        let group = size.group(&groups[kernel.device_index(self.device())?], name)?;
        if arguments.len() != parameters.len() {
            let declarations = parameters
                .iter()
                .map(|parameter| &*parameter.declaration)
                .filter(|text| !text.is_empty());
            let signature = format!("{name}({})", declarations.collect::<Vec<_>>().join(", "));
            return Err(Error::invalid(format!(
                "`{signature}` takes {} arguments, not {}",
                parameters.len(),
                arguments.len()
            )));
        }
        let _launching = lock(&kernel.0.launching);
        self.call(|api| {
            for (index, (argument, parameter)) in arguments.iter().zip(parameters).enumerate() {
                let which = || match &*parameter.declaration {
                    "" => format!("the parameter at index {index} of `{name}`"),
                    declaration => format!("`{declaration}` of `{name}`"),
                };
                let argument = argument.argument();
                if !parameter.accepts(&argument) {
                    return Err(Error::invalid(format!(
                        "{} {}",
                        which(),
                        parameter.mismatch(&argument)
                    )));
                }
                let (bytes, value) = match &argument {
                    Argument::Buffer(_, context, _) if *context != self.context() => {
                        return Err(Error::invalid(format!(
                            "{} is given a buffer of another context",
                            which()
                        )));
                    }
                    Argument::Buffer(raw, ..) => (size_of::<Raw>(), ptr::from_ref(raw).cast()),
                    Argument::Local(bytes) => (*bytes, ptr::null()),
                    Argument::Value(bytes, _) => (bytes.len(), bytes.as_ptr().cast()),
                };
                // SAFETY: we hold the kernel's lock, and what we could not check the caller has promised.
                let status =
                    unsafe { api.clSetKernelArg(kernel.as_raw(), index as u32, bytes, value) };
                if status != opencl_sys::CL_SUCCESS {
                    return Err(Error::failed_call(
                        format_args!("clSetKernelArg for {}", which()),
                        status,
                    ));
                }
            }
            let WorkSize {
                dimensions, global, ..
            } = size;
            if global.contains(&0) {
                return Ok(());
            }
            let (queue, raw, none) = (self.as_raw(), kernel.as_raw(), ptr::null());
            let (items, local) = (
                global.as_ptr(),
                group.as_ref().map_or(none, |group| group.as_ptr()),
            );
            // SAFETY: every argument is set, the sizes have three entries, and the caller vouches for the kernel.
            let status = unsafe {
                api.clEnqueueNDRangeKernel(
                    queue,
                    raw,
                    dimensions,
                    none,
                    items,
                    local,
                    0,
                    ptr::null(),
                    ptr::null_mut(),
                )
            };
            if status != opencl_sys::CL_SUCCESS {
                let groups =
                    group.map_or_else(String::new, |group| format!(" in groups of {group:?}"));
                return Err(Error::failed_call(
                    format_args!("clEnqueueNDRangeKernel for `{name}` on {global:?}{groups}"),
                    status,
                ));
            }
            Ok(())
        })
    }
}
