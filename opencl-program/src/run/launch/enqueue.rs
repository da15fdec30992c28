//! Launching a kernel.

use super::argument::KernelArg;
use super::set_argument::Slot;
use super::usage::Usage;
use super::work_size::{Offset, WorkSize};
use crate::driver::RawHandle;
use crate::error::{Error, ErrorKind, Result};
use crate::objects::{GroupLimits, Kernel, ParameterType};
use crate::run::event::WaitList;
use crate::run::queue::Queue;
use opencl_sys::{Api, CL_SUCCESS};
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
}

impl Queue {
    /// Queues one run of `kernel` with all its arguments, and returns without waiting for it.
    /// A launch with no work-items does nothing. [`launch_builder`](Self::launch_builder) adds an
    /// offset, events and timing.
    ///
    /// The number of arguments is always checked. Where there is [argument info](Kernel::arg_info),
    /// so are their kinds, an image's kind and access, and the width and kind of numbers, in
    /// buffers too: [`Buffer::cast`](crate::Buffer::cast) is the way around that. A struct's layout
    /// is not checked, nor what a pointer to a struct or `typedef` points at. Without a group size,
    /// a kernel's `reqd_work_group_size` is used.
    ///
    /// # Safety
    /// A kernel is code that the Rust compiler never sees, and on a CPU device it runs in this
    /// process.
    /// - With this size and these arguments it stays inside its buffers and local memory, and has
    ///   no data race or other undefined behaviour.
    /// - Each argument has the layout of its parameter, as far as that is not checked.
    /// - It reads and writes each buffer only as its [access](crate::BufferAccess) allows.
    /// - Until it has finished, no other queue uses or maps a buffer that it writes, or writes one
    ///   that it reads, unless an event orders the two. An unfinished transfer, fill or copy is
    ///   such a use. Images and raw memory count as buffers. Where a buffer's [ranges are kept
    ///   apart](crate::Buffer#several-queues), this is about the bytes that it uses. Elsewhere a
    ///   buffer counts as one with its slices and images.
    /// - No other thread maps one of its buffers during this call.
    /// - It does not write through one such view of a buffer if it is given another that overlaps.
    ///   Nor does it write an image that it reads through another parameter.
    ///
    /// # Errors
    /// [`KernelArgument`](ErrorKind::KernelArgument), [`WorkSize`](ErrorKind::WorkSize) or
    /// [`WrongContext`](ErrorKind::WrongContext) if the launch does not fit the kernel, and
    /// [`Mapped`](ErrorKind::Mapped) if some of an argument is. Another if the local memory does
    /// not fit, the kernel is not built for this device, or the driver fails.
    #[doc(alias = "clEnqueueNDRangeKernel", alias = "clSetKernelArg")]
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        size: impl Into<WorkSize>,
        arguments: &[&dyn KernelArg],
    ) -> Result<()> {
        let launch = Launch {
            kernel,
            size: size.into(),
            offset: None,
            arguments,
            wait_list: &WaitList::default(),
            event: ptr::null_mut(),
        };
        // SAFETY: the caller vouches for the kernel and its arguments.
        unsafe { self.submit(&launch) }
    }

    /// Checks a launch and sets its arguments. Unless it has no work-items, it then queues it.
    ///
    /// # Safety
    /// The rules of [`launch`](Self::launch) hold, and the place for the event is null or writable.
    pub(super) unsafe fn submit(&self, launch: &Launch<'_>) -> Result<()> {
        // SAFETY: every argument is set by then, and the caller vouches for the kernel.
        let enqueue = |api: &Api, size: &WorkSize| unsafe { self.enqueue(api, launch, size) };
        // SAFETY: the caller vouches for the layouts.
        unsafe { self.with_arguments_set(launch, enqueue) }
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
    fn check_launch<'a>(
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
    #[inline]
    unsafe fn enqueue(&self, api: &Api, launch: &Launch<'_>, size: &WorkSize) -> Result<()> {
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
                launch.event,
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
    let used = ..size.dimensions as usize;
    let mut call = format!("{LAUNCH_FUNCTION} for `{name}` on {:?}", &size.global[used]);
    if let Some(group) = size.local {
        call += &format!(" in groups of {:?}", &group[used]);
    }
    Error::failed_call(call, status)
}
