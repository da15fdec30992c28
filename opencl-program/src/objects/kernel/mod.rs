//! A kernel and its queries.

pub(crate) mod signature;

use crate::driver::handle::{Handle, Kind, Raw};
use crate::driver::library::enumerate;
use crate::objects::info::{
    Answer, ArgInfo, KernelInfo, Query, Row, Source, SubGroupInfo, Version, WorkGroupInfo, ask,
    device_info, program_info,
};
use crate::objects::program::Attachment;
use crate::objects::{Device, ErrorCode, Program, on_large_stack};
use crate::run::launch::Checks;
use crate::{Error, Result};
use opencl_sys::{self as sys, Api};
use std::ffi::CString;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

/// One `kernel` function of a built program. Run it with [`Queue::launch`](crate::Queue::launch).
#[doc(alias = "cl_kernel")]
#[derive(Clone)]
pub struct Kernel(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    handle: Handle,
    /// After the handle, so that the kernel is released before its program can be built again.
    attachment: Attachment,
    name: String,
    /// The devices that have code for it.
    pub devices: Vec<Device>,
    pub checks: OnceLock<Checks>,
    /// Held from the first argument to the launch: arguments are state of the kernel object.
    pub launching: Mutex<()>,
}

owner!(Kernel, cl_kernel, program: &Program, "- Its program has not been built again since it was created.\n\
     - Other code does not set its arguments during one of our launches.");

impl Program {
    /// Creates the kernel with this name. Each call makes a new object.
    ///
    /// # Errors
    /// If the program is not built or has no such kernel. The error lists the kernels that it has.
    #[doc(alias = "clCreateKernel")]
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let created = self.attach(|attachment, devices| {
            let spare = self.spare_kernels().remove(name);
            Ok(Kernel::share(
                spare.map_or_else(|| self.create_kernel(name), Ok)?,
                attachment,
                devices,
                name.to_owned(),
            ))
        });
        created.map_err(
            |error| match (error.code(), self.info(program_info::KernelNames)) {
                (Some(ErrorCode::INVALID_KERNEL_NAME), Ok(names))
                    if !names.iter().any(|own| own == name) =>
                {
                    Error::invalid(format!("{self} has no kernel `{name}`. It has {names:?}"))
                }
                _ => error,
            },
        )
    }

    /// Call it only inside `attach`.
    fn create_kernel(&self, name: &str) -> Result<Handle> {
        let name =
            CString::new(name).map_err(|_| Error::invalid("a kernel's name cannot hold a NUL"))?;
        // SAFETY: the program is built and locked, and the name ends in a NUL.
        let create = |api: &Api, status: &mut i32| unsafe {
            api.clCreateKernel(self.as_raw(), name.as_ptr(), status)
        };
        // SAFETY: `create` makes a kernel.
        let created =
            || unsafe { Handle::create(self.platform(), Kind::Kernel, "clCreateKernel", create) };
        if self.platform().quirks().compiles_at_kernel_creation {
            on_large_stack(created)
        } else {
            created()
        }
    }

    /// On a driver that compiles when a kernel is created, does that now and on this thread. The first
    /// call of [`kernel`](Self::kernel) for each name gets the result, or meets the failure itself.
    pub(crate) fn create_kernels_ahead(&self) {
        if self.platform().quirks().compiles_at_kernel_creation {
            for name in self.info(program_info::KernelNames).unwrap_or_default() {
                let _ = self.attach(|_, _| {
                    self.create_kernel(&name)
                        .map(|kernel| self.spare_kernels().insert(name, kernel))
                });
            }
        }
    }

    /// Creates every kernel of the program, sorted by name.
    ///
    /// # Errors
    /// If the program is not built, or the driver fails.
    #[doc(alias = "clCreateKernelsInProgram")]
    pub fn kernels(&self) -> Result<Vec<Kernel>> {
        // By name where names can be had: Oclgrind's call for all hands out broken kernels as good ones.
        if self.context().version() >= Version::V1_2 {
            return self
                .info(program_info::KernelNames)?
                .iter()
                .map(|name| self.kernel(name))
                .collect();
        }
        let (_attachment, handles) = self.attach(|attachment, _| {
            let created = enumerate(
                "clCreateKernelsInProgram",
                i32::MIN,
                |room, kernels, count| {
                    // SAFETY: the program is built and locked, and `enumerate` passes room for `room` handles.
                    self.platform().call(|api| unsafe {
                        api.clCreateKernelsInProgram(self.as_raw(), room, kernels, count)
                    })
                },
            )?;
            // SAFETY: the driver has given us a reference to each.
            let adopt = |raw| unsafe { Handle::adopt(self.platform(), Kind::Kernel, raw) };
            Ok((
                attachment,
                created.into_iter().map(adopt).collect::<Vec<_>>(),
            ))
        })?;
        let mut kernels = handles
            .into_iter()
            .map(|handle| Kernel::describe(self, handle))
            .collect::<Result<Vec<_>>>()?;
        kernels.sort_by(|left, right| left.name().cmp(right.name()));
        Ok(kernels)
    }

    /// The live [`Kernel`] of this program that has this handle, if any. A null handle has none.
    #[must_use]
    pub fn find_kernel(&self, raw: sys::cl_kernel) -> Option<Kernel> {
        self.platform()
            .library()
            .registry()
            .find(raw)
            .map(Kernel)
            .filter(|kernel| kernel.program() == self)
    }
}

impl Kernel {
    fn share(handle: Handle, attachment: Attachment, devices: Vec<Device>, name: String) -> Self {
        let (raw, registry) = (handle.raw(), handle.platform.library().registry());
        let shared = Shared {
            handle,
            attachment,
            name,
            devices,
            checks: OnceLock::new(),
            launching: Mutex::new(()),
        };
        Self(registry.share(raw, shared))
    }

    fn describe(program: &Program, handle: Handle) -> Result<Self> {
        let name = query(&handle, KernelInfo::FunctionName)?;
        program.attach(|attachment, devices| Ok(Self::share(handle, attachment, devices, name)))
    }

    /// # Safety
    /// `raw` is a live kernel of `program`.
    unsafe fn wrap(program: &Program, raw: Raw) -> Result<Self> {
        if let Some(kernel) = program.find_kernel(raw) {
            return Ok(kernel);
        }
        // SAFETY: the caller vouches for the handle.
        Self::describe(program, unsafe {
            Handle::retain(program.platform(), Kind::Kernel, raw)
        }?)
    }

    /// The function's name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its program.
    #[must_use]
    #[inline]
    pub fn program(&self) -> &Program {
        &self.0.attachment.0
    }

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
    /// If there is no such parameter, or no information. A [`ProgramBuilder`](crate::ProgramBuilder)'s
    /// programs have it, from the cache too; others need [`BuildFlag::KernelArgInfo`](crate::BuildFlag).
    #[doc(alias = "clGetKernelArgInfo")]
    pub fn arg_info<Q: Query<ArgInfo>>(&self, index: u32, query: Q) -> Result<Q::Output> {
        query.ask(&(self, index))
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
        self.device_index(device)?;
        query.ask(&(self, device))
    }

    /// Asks one of the [`sub_group_info`](crate::sub_group_info) queries about one device. Each query
    /// says what `input` is; those that do not take an empty one.
    ///
    /// # Errors
    /// If the kernel is not built for the device, it has no sub-groups, or `input` does not fit the query.
    #[doc(alias = "clGetKernelSubGroupInfo")]
    pub fn sub_group_info<Q: Query<SubGroupInfo>>(
        &self,
        device: &Device,
        query: Q,
        input: &[usize],
    ) -> Result<Q::Output> {
        self.device_index(device)?;
        query.ask(&(self, device, input))
    }

    /// PoCL crashes on a device that was left out of the build.
    #[inline]
    pub(crate) fn device_index(&self, device: &Device) -> Result<usize> {
        let index = self.0.devices.iter().position(|own| own == device);
        index.ok_or_else(|| {
            Error::invalid(format!(
                "the kernel `{}` is not built for `{device}`",
                self.name()
            ))
        })
    }

    pub(crate) fn parameter_count(&self) -> Result<u32> {
        query(&self.0.handle, KernelInfo::NumArgs)
    }
}

#[inline]
fn query<A: Answer>(kernel: &Handle, row: KernelInfo) -> Result<A> {
    kernel.platform.call(|api| {
        // SAFETY: the handle keeps the kernel alive, and `ask` vouches for the buffer.
        ask(
            kernel.platform.library(),
            "clGetKernelInfo",
            row,
            |name, out| unsafe {
                api.clGetKernelInfo(kernel.raw(), name, out.room, out.value, out.size)
            },
        )
    })
}

impl Source<KernelInfo> for Kernel {
    #[inline]
    fn read<A: Answer>(&self, row: KernelInfo) -> Result<A> {
        row.require(self.program().context().version())?;
        match row {
            KernelInfo::Context => A::known(self.program().context().clone()),
            KernelInfo::Program => A::known(self.program().clone()),
            _ => query(&self.0.handle, row),
        }
    }
}

impl Source<ArgInfo> for (&Kernel, u32) {
    fn read<A: Answer>(&self, row: ArgInfo) -> Result<A> {
        let (kernel, index) = *self;
        if let Some(saved) = kernel.saved_parameter(index) {
            return match row {
                ArgInfo::Name => A::known(saved.name),
                ArgInfo::TypeName => A::known(saved.type_name),
                ArgInfo::AddressQualifier => A::known(saved.address),
                ArgInfo::AccessQualifier => A::known(saved.access),
                ArgInfo::TypeQualifier => A::known(saved.qualifiers),
            };
        }
        let context = kernel.program().context();
        context.require("clGetKernelArgInfo", Version::V1_2)?;
        let count = kernel.parameter_count()?;
        if index >= count {
            return Err(Error::invalid(format!(
                "`{}` has {count} parameters, so none at {index}",
                kernel.name()
            )));
        }
        context.platform().call(|api| {
            // SAFETY: the kernel is live and has that parameter, and `ask` vouches for the buffer.
            ask(
                context.platform().library(),
                "clGetKernelArgInfo",
                row,
                |name, out| unsafe {
                    api.clGetKernelArgInfo(
                        kernel.as_raw(),
                        index,
                        name,
                        out.room,
                        out.value,
                        out.size,
                    )
                },
            )
        })
    }
}

impl Source<WorkGroupInfo> for (&Kernel, &Device) {
    fn read<A: Answer>(&self, row: WorkGroupInfo) -> Result<A> {
        let (kernel, device) = *self;
        row.require(device.version())?;
        // The local memory in use counts the arguments, which a launch may be setting.
        let _no_launch = crate::driver::handle::lock(&kernel.0.launching);
        device.platform().call(|api| {
            // SAFETY: the kernel is live and built for the device, and `ask` vouches for the buffer.
            ask(
                device.platform().library(),
                "clGetKernelWorkGroupInfo",
                row,
                |name, out| unsafe {
                    api.clGetKernelWorkGroupInfo(
                        kernel.as_raw(),
                        device.as_raw(),
                        name,
                        out.room,
                        out.value,
                        out.size,
                    )
                },
            )
        })
    }
}

impl Source<SubGroupInfo> for (&Kernel, &Device, &[usize]) {
    fn read<A: Answer>(&self, row: SubGroupInfo) -> Result<A> {
        let (kernel, device, input) = *self;
        device
            .platform()
            .require("clGetKernelSubGroupInfo", device.version(), Version::V2_1)?;
        if device.info(device_info::MaxNumSubGroups)? == 0 {
            return Err(Error::unsupported(format!("`{device}` has no sub-groups")));
        }
        let lengths = match row {
            SubGroupInfo::MaxSubGroupSizeForNdrange | SubGroupInfo::SubGroupCountForNdrange => {
                1..=3
            }
            SubGroupInfo::LocalSizeForSubGroupCount => 1..=1,
            SubGroupInfo::MaxNumSubGroups | SubGroupInfo::CompileNumSubGroups => 0..=0,
        };
        // Drivers divide by these numbers and by their product.
        let product = input
            .iter()
            .try_fold(1_u32, |product, &n| product.checked_mul(n.try_into().ok()?));
        if !lengths.contains(&input.len()) || product.is_none_or(|product| product == 0) {
            return Err(Error::invalid(format!(
                "{row} takes {lengths:?} sizes above zero, not {input:?}"
            )));
        }
        let (size, input) = (
            size_of_val(input),
            if input.is_empty() {
                std::ptr::null()
            } else {
                input.as_ptr().cast()
            },
        );
        device.platform().call(|api| {
            // SAFETY: the kernel is built for a device with sub-groups, `input` has `size` bytes, and
            // `ask` vouches for the buffer.
            ask(
                device.platform().library(),
                "clGetKernelSubGroupInfo",
                row,
                |name, out| unsafe {
                    api.clGetKernelSubGroupInfo(
                        kernel.as_raw(),
                        device.as_raw(),
                        name,
                        size,
                        input,
                        out.room,
                        out.value,
                        out.size,
                    )
                },
            )
        })
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel")
            .field("raw", &self.as_raw())
            .field("name", &self.name())
            .finish()
    }
}
