//! Asking the driver which groups it would choose.

use super::builder::LaunchBuilder;
use super::enqueue::Launch;
use super::work_size::{Offset, WorkSize};
use crate::error::{Error, Result, check_status};
use crate::objects::info::Version;
use crate::run::event::WaitList;
use opencl_sys::Api;
use std::panic::Location;
use std::ptr;

const FUNCTION: &str = "clGetKernelSuggestedLocalWorkSize";
const EXTENSION: &str = "cl_khr_suggested_local_work_size";

impl LaunchBuilder<'_> {
    /// The groups that the driver would choose for this launch if its size named none. Dimensions
    /// that are not used are 1. Nothing runs.
    ///
    /// # Safety
    /// The driver is given the arguments, so each has the layout of its parameter, as far as
    /// [`Queue::launch`](crate::Queue::launch) does not check that.
    ///
    /// # Errors
    /// As for [`launch`](Self::launch), if there are no work-items, or if the device has neither
    /// OpenCL 3.1 nor `cl_khr_suggested_local_work_size`.
    #[doc(alias = "clGetKernelSuggestedLocalWorkSize")]
    pub unsafe fn suggested_group(&self) -> Result<[usize; 3]> {
        if self.size.is_empty() {
            return Err(Error::invalid("a launch with no work-items has no groups"));
        }
        let context = self.queue.context();
        // The extension comes first. Intel's CPU runtime has OpenCL 3.1, but a loader that calls
        // its core function crashes.
        let extension = if self.queue.device().has_extension(EXTENSION) {
            Some(context.extension_functions()?)
        } else {
            let no_way =
                |cause| Error::unsupported(format!("{cause}, and the device lacks {EXTENSION}"));
            context
                .require_function(FUNCTION, Version::V3_1)
                .map_err(no_way)?;
            None
        };
        let ask = |api: &Api, size: &WorkSize| {
            let queue = self.queue.as_raw();
            let kernel = self.kernel.as_raw();
            let dimensions = size.dimensions;
            let offset = self.offset.as_ref().map_or(ptr::null(), Offset::as_ptr);
            let global = size.global.as_ptr();
            let mut group = [1; 3];
            let answer = group.as_mut_ptr();
            let status = match &extension {
                // SAFETY: the device has the extension, and each array has three entries.
                Some(extension) => unsafe {
                    extension.clGetKernelSuggestedLocalWorkSizeKHR(
                        queue, kernel, dimensions, offset, global, answer,
                    )
                },
                // SAFETY: the device has the call, and each array has three entries.
                None => unsafe {
                    api.clGetKernelSuggestedLocalWorkSize(
                        queue, kernel, dimensions, offset, global, answer,
                    )
                },
            };
            check_status(FUNCTION, status).map(|()| group)
        };
        let launch = Launch {
            kernel: self.kernel,
            size: self.size,
            offset: self.offset,
            arguments: &self.arguments,
            wait_list: &WaitList::default(),
            event: ptr::null_mut(),
            caller: Location::caller(),
        };
        // SAFETY: the caller vouches for the layouts.
        unsafe { self.queue.with_arguments_set(&launch, ask) }
    }
}
