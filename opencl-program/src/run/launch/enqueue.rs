//! Checking a launch's arguments and size, and giving it to the driver.

use super::argument::KernelArg;
use super::set_argument::Slot;
use super::usage::Usage;
use super::work_size::{Offset, WorkSize};
use crate::driver::RawHandle;
use crate::driver::trace::Work;
use crate::error::{Error, ErrorKind, Result};
use crate::objects::{GroupLimits, Kernel, ParameterType};
use crate::run::event::WaitList;
use crate::run::queue::Queue;
use opencl_sys::{Api, CL_SUCCESS};
use std::panic::Location;
use std::ptr;

pub const LAUNCH_FUNCTION: &str = "clEnqueueNDRangeKernel";

/// All that a launch is given.
pub struct Launch<'a> {
    pub kernel: &'a Kernel,
    pub size: WorkSize,
    pub offset: Option<Offset>,
    pub arguments: &'a [&'a dyn KernelArg],
    pub wait_list: &'a WaitList<'a>,
    /// Where the driver puts the event, or null for none.
    pub event: *mut RawHandle,
    /// The user's line that asked for it.
    pub caller: &'static Location<'static>,
}

impl Queue {
    /// Checks a launch and sets its arguments. Unless it has no work-items, it then queues it.
    ///
    /// # Safety
    /// The rules of [`launch`](Self::launch) hold, and the place for the event is null or writable.
    pub(super) unsafe fn submit_unchecked(&self, launch: &Launch<'_>) -> Result<()> {
        let with_event = |event| {
            // SAFETY: every argument is set by then, and the caller vouches for the kernel.
            let enqueue =
                |api: &Api, size: &WorkSize| unsafe { self.enqueue(api, launch, size, event) };
            // SAFETY: the caller vouches for the layouts.
            unsafe { self.with_arguments_set(launch, enqueue) }
        };
        let work = || {
            Some(Work::Launch {
                kernel: launch.kernel.name().to_owned(),
                size: launch.size.in_words(),
                caller: launch.caller,
            })
        };
        // SAFETY: the caller vouches for the place, and `with_event` queues at most one command.
        unsafe { self.handle().record(work, launch.event, with_event) }
    }

    /// Checks a launch, and calls `action` while its arguments are set and locked. Any error names
    /// the kernel.
    ///
    /// # Safety
    /// Each argument has the layout of its parameter, as far as that is not checked.
    #[inline]
    pub(super) unsafe fn with_arguments_set<T>(
        &self,
        launch: &Launch<'_>,
        action: impl FnOnce(&Api, &WorkSize) -> Result<T>,
    ) -> Result<T> {
        let Launch {
            kernel, arguments, ..
        } = *launch;
        let in_kernel = |error: Error| error.in_kernel(kernel.name());
        let (size, limits, parameters) = self.check_launch(launch).map_err(in_kernel)?;
        let _arguments = kernel.lock_arguments();
        let _no_release = self.context().keep_slices();
        self.call(|api| {
            let mut usage = Usage::default();
            for (index, (argument, parameter)) in arguments.iter().zip(parameters).enumerate() {
                let slot = Slot {
                    kernel,
                    index,
                    parameter,
                };
                let argument = argument.argument();
                // SAFETY: we hold the kernel's lock, and the caller vouches for the layout.
                unsafe { self.set_argument(api, slot, &argument) }
                    .map_err(|error| error.at_parameter(index as u32, &parameter.name))?;
                usage.add(&argument);
            }
            if !size.is_empty() {
                usage.check(kernel, arguments, limits, self.device())?;
            }
            action(api, &size)
        })
        .map_err(in_kernel)
    }

    /// Checks all but the single arguments. It returns the size with its group, and what the kernel
    /// requires.
    #[inline]
    pub(super) fn check_launch<'a>(
        &self,
        launch: &Launch<'a>,
    ) -> Result<(WorkSize, &'a GroupLimits, &'a [ParameterType])> {
        let Launch {
            kernel, arguments, ..
        } = *launch;
        let name = kernel.name();
        let requirements = kernel.requirements()?;
        self.require_context(
            kernel.program().context(),
            format_args!("the kernel `{name}`"),
        )?;
        let limits = &requirements.groups[kernel.device_index(self.device())?];
        let size = launch
            .size
            .with_checked_group(limits, kernel, self.device())?;
        if let Some(offset) = &launch.offset {
            offset.check(&size, self.device())?;
        }
        let parameters = &requirements.parameters;
        if arguments.len() != parameters.len() {
            return Err(wrong_argument_count(name, parameters, arguments.len()));
        }
        for (index, (argument, parameter)) in arguments.iter().zip(parameters).enumerate() {
            // Another context's memory is refused when it is set.
            if let Some(memory) = argument
                .memory()
                .filter(|memory| memory.context == *self.context())
            {
                let at_parameter = |error: Error| error.at_parameter(index as u32, &parameter.name);
                self.keep_launch_from_mappings(memory)
                    .map_err(at_parameter)?;
            }
        }
        Ok((size, limits, parameters))
    }

    /// # Safety
    /// The kernel's arguments are set and locked, and it is sound to run with them at this size.
    /// `event` is null or writable.
    #[inline]
    unsafe fn enqueue(
        &self,
        api: &Api,
        launch: &Launch<'_>,
        size: &WorkSize,
        event: *mut RawHandle,
    ) -> Result<()> {
        if size.is_empty() {
            return Ok(());
        }
        let offset = launch.offset.as_ref().map_or(ptr::null(), Offset::as_ptr);
        let local = size
            .local
            .as_ref()
            .map_or(ptr::null(), |local| local.as_ptr());
        // SAFETY: the offset and the sizes have three entries, the wait list has live events, and
        // the caller vouches for the rest.
        let status = unsafe {
            api.clEnqueueNDRangeKernel(
                self.as_raw(),
                launch.kernel.as_raw(),
                size.dimensions,
                offset,
                size.global.as_ptr(),
                local,
                launch.wait_list.count(),
                launch.wait_list.as_ptr(),
                event,
            )
        };
        if status != CL_SUCCESS {
            return Err(refused_launch(launch.kernel.name(), size, status));
        }
        Ok(())
    }
}

#[cold]
fn wrong_argument_count(name: &str, parameters: &[ParameterType], given: usize) -> Error {
    let declarations: Vec<String> = (parameters.iter())
        .filter_map(ParameterType::declaration)
        .collect();
    let (declarations, count) = (declarations.join(", "), parameters.len());
    let summary = format!("`{name}({declarations})` takes {count} arguments, not {given}");
    Error::new(ErrorKind::KernelArgument, summary)
}

#[cold]
fn refused_launch(name: &str, size: &WorkSize, status: i32) -> Error {
    let call = format!("{LAUNCH_FUNCTION} for `{name}` on {}", size.in_words());
    Error::failed_call(call, status)
}
