//! Queries about a kernel, its parameters and its groups.

use super::Kernel;
use crate::driver::Handle;
use crate::error::{Error, Result};
use crate::objects::device::Device;
use crate::objects::info::{
    ArgInfo, InfoParam, InfoSource, InfoType, KernelInfo, Query, SubGroupInfo, Version,
    WorkGroupInfo, device_info, read_info,
};
use std::ptr;

impl Kernel {
    /// Asks one of the [`kernel_info`](crate::kernel_info) queries.
    ///
    /// # Errors
    /// If a device is too old for the query, or the driver fails.
    #[doc(alias = "clGetKernelInfo")]
    #[inline]
    pub fn info<Q: Query<KernelInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(self)
    }

    /// Asks one of the [`arg_info`](crate::arg_info) queries about the parameter at `index`.
    ///
    /// # Errors
    /// If there is no such parameter, or no information. A
    /// [`ProgramBuilder`](crate::ProgramBuilder)'s programs have it from OpenCL 1.2 on, however
    /// they were loaded; others need [`BuildFlag::KernelArgInfo`](crate::BuildFlag).
    #[doc(alias = "clGetKernelArgInfo")]
    pub fn arg_info<Q: Query<ArgInfo>>(&self, index: u32, query: Q) -> Result<Q::Output> {
        query.ask(&KernelParameter {
            kernel: self,
            index,
        })
    }

    /// Asks one of the [`work_group_info`](crate::work_group_info) queries about one device.
    ///
    /// # Errors
    /// If the kernel is not built for the device, the query does not apply, or the driver fails.
    #[doc(alias = "clGetKernelWorkGroupInfo")]
    pub fn work_group_info<Q: Query<WorkGroupInfo>>(
        &self,
        device: &Device,
        query: Q,
    ) -> Result<Q::Output> {
        query.ask(&WorkGroups {
            kernel: self,
            device,
        })
    }

    /// Asks one of the [`sub_group_info`](crate::sub_group_info) queries about one device. Each
    /// query says what `input` is; those that do not take an empty one.
    ///
    /// # Errors
    /// If the kernel is not built for the device, it has no sub-groups, or `input` does not fit the
    /// query.
    #[doc(alias = "clGetKernelSubGroupInfo")]
    pub fn sub_group_info<Q: Query<SubGroupInfo>>(
        &self,
        device: &Device,
        query: Q,
        input: &[usize],
    ) -> Result<Q::Output> {
        self.device_index(device)?;
        query.ask(&SubGroups {
            kernel: self,
            device,
            input,
        })
    }

    pub(super) fn read_group_info<T: InfoType>(
        &self,
        device: &Device,
        param: InfoParam,
    ) -> Result<T> {
        param.require_support(device.version())?;
        self.device_index(device)?;
        // The local memory in use counts the arguments, which a launch may be setting.
        let _no_launch = self.lock_arguments();
        let driver = self.program().driver();
        read_info(
            driver,
            "clGetKernelWorkGroupInfo",
            param,
            |api, name, out| {
                // SAFETY: the kernel is live and built for the device, and `read_info` vouches for
                // the buffer.
                unsafe {
                    api.clGetKernelWorkGroupInfo(
                        self.as_raw(),
                        device.as_raw(),
                        name,
                        out.room,
                        out.value,
                        out.size,
                    )
                }
            },
        )
    }

    pub(super) fn parameter_count(&self) -> Result<u32> {
        read_kernel_info(&self.0.handle, KernelInfo::NumArgs)
    }
}

#[inline]
pub(super) fn read_kernel_info<T: InfoType>(kernel: &Handle, query: KernelInfo) -> Result<T> {
    read_info(
        kernel.driver(),
        "clGetKernelInfo",
        query.param(),
        |api, name, out| {
            // SAFETY: the handle keeps the kernel alive, and `read_info` vouches for the buffer.
            unsafe { api.clGetKernelInfo(kernel.raw(), name, out.room, out.value, out.size) }
        },
    )
}

impl InfoSource<KernelInfo> for Kernel {
    #[inline]
    fn answer<T: InfoType>(&self, query: KernelInfo) -> Result<T> {
        let context = self.program().context();
        query.param().require_support(context.version())?;
        match query {
            KernelInfo::Context => T::known(context.clone()),
            KernelInfo::Program => T::known(self.program().clone()),
            _ => read_kernel_info(&self.0.handle, query),
        }
    }
}

struct KernelParameter<'a> {
    kernel: &'a Kernel,
    index: u32,
}

impl InfoSource<ArgInfo> for KernelParameter<'_> {
    fn answer<T: InfoType>(&self, query: ArgInfo) -> Result<T> {
        let Self { kernel, index } = *self;
        if let Some(saved) = kernel.saved_parameter(index)
            && !(query == ArgInfo::Name && saved.name.is_empty())
        {
            return match query {
                ArgInfo::Name => T::known(saved.name),
                ArgInfo::TypeName => T::known(saved.type_name),
                ArgInfo::AddressQualifier => T::known(saved.address),
                ArgInfo::AccessQualifier => T::known(saved.access),
                ArgInfo::TypeQualifier => T::known(saved.qualifiers),
            };
        }
        let function = "clGetKernelArgInfo";
        let context = kernel.program().context();
        context.require_function(function, Version::V1_2)?;
        let count = kernel.parameter_count()?;
        if index >= count {
            let name = kernel.name();
            return Err(Error::invalid(format!(
                "`{name}` has {count} parameters, so none at {index}"
            )));
        }
        read_info(
            context.driver(),
            function,
            query.param(),
            |api, name, out| {
                // SAFETY: the kernel is live and has that parameter, and `read_info` vouches for
                // the buffer.
                unsafe {
                    api.clGetKernelArgInfo(
                        kernel.as_raw(),
                        index,
                        name,
                        out.room,
                        out.value,
                        out.size,
                    )
                }
            },
        )
    }
}

struct WorkGroups<'a> {
    kernel: &'a Kernel,
    device: &'a Device,
}

impl InfoSource<WorkGroupInfo> for WorkGroups<'_> {
    fn answer<T: InfoType>(&self, query: WorkGroupInfo) -> Result<T> {
        let Self { kernel, device } = *self;
        kernel.read_group_info(device, query.param())
    }
}

/// The kernel is built for the device.
struct SubGroups<'a> {
    kernel: &'a Kernel,
    device: &'a Device,
    input: &'a [usize],
}

impl InfoSource<SubGroupInfo> for SubGroups<'_> {
    fn answer<T: InfoType>(&self, query: SubGroupInfo) -> Result<T> {
        let Self {
            kernel,
            device,
            input,
        } = *self;
        let extension = sub_group_extension_if_needed(kernel, device, query)?;
        check_sub_group_input(query, input)?;
        let input_pointer = if input.is_empty() {
            ptr::null()
        } else {
            input.as_ptr().cast()
        };
        let (raw, size) = (kernel.as_raw(), size_of_val(input));
        let driver = device.platform().driver();
        let device = device.as_raw();
        let function = "clGetKernelSubGroupInfo";
        read_info(
            driver,
            function,
            query.param(),
            |api, name, out| match &extension {
                // SAFETY: the kernel is built for a device with the extension, the input has the
                // stated size, and `read_info` vouches for the buffer.
                Some(extension) => unsafe {
                    extension.clGetKernelSubGroupInfoKHR(
                        raw,
                        device,
                        name,
                        size,
                        input_pointer,
                        out.room,
                        out.value,
                        out.size,
                    )
                },
                // SAFETY: as above, and the device has the core call.
                None => unsafe {
                    api.clGetKernelSubGroupInfo(
                        raw,
                        device,
                        name,
                        size,
                        input_pointer,
                        out.room,
                        out.value,
                        out.size,
                    )
                },
            },
        )
    }
}

/// Checks that the device answers `query`. Gives `None` where the core call serves.
fn sub_group_extension_if_needed(
    kernel: &Kernel,
    device: &Device,
    query: SubGroupInfo,
) -> Result<Option<opencl_sys::Extensions>> {
    let function = "clGetKernelSubGroupInfo";
    let core_call = (device.platform()).require_function(function, device.version(), Version::V2_1);
    // AMD's runtime can claim 2.1, and yet not know this query.
    if core_call.is_ok()
        && device
            .info(device_info::MaxNumSubGroups)
            .is_ok_and(|most| most > 0)
    {
        return Ok(None);
    }
    if !device.has_extension("cl_khr_subgroups") {
        return Err(Error::unsupported(format!("`{device}` has no sub-groups")));
    }
    match query {
        SubGroupInfo::MaxSubGroupSizeForNdrange | SubGroupInfo::SubGroupCountForNdrange => {
            kernel.program().context().extension_functions().map(Some)
        }
        _ => Err(Error::unsupported(format!(
            "{query} needs OpenCL 2.1's sub-groups, and `{device}` has only those of cl_khr_subgroups"
        ))),
    }
}

fn check_sub_group_input(query: SubGroupInfo, input: &[usize]) -> Result<()> {
    let lengths = match query {
        SubGroupInfo::MaxSubGroupSizeForNdrange | SubGroupInfo::SubGroupCountForNdrange => 1..=3,
        SubGroupInfo::LocalSizeForSubGroupCount => 1..=1,
        SubGroupInfo::MaxNumSubGroups | SubGroupInfo::CompileNumSubGroups => 0..=0,
    };
    // Drivers divide by these numbers, and by their product in 32 bits.
    let product = input.iter().try_fold(1_u32, |product, &size| {
        product.checked_mul(size.try_into().ok()?)
    });
    if lengths.contains(&input.len()) && product.is_some_and(|product| product > 0) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "{query} takes {lengths:?} sizes above zero, not {input:?}"
    )))
}
