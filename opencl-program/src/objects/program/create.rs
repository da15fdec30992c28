//! The ways to make a program, linking aside.

use crate::driver::handle::{Handle, Kind, Raw, check_status, lock};
use crate::objects::info::{Version, device_info};
use crate::objects::program::Program;
use crate::objects::program::failure::RefusedBinaries;
use crate::objects::program::state::Stage;
use crate::objects::{Context, Device, ErrorCode, Origin, on_large_stack};
use crate::text;
use crate::text::BuildOptions;
use crate::{Error, Result};
use bytemuck::Pod;
use opencl_sys::{self as sys, Api};
use std::ffi::CString;
use std::sync::Arc;

impl Program {
    /// A program from source strings, for all the context's devices. It is not built yet.
    ///
    /// Each string starts on a new line, and may have a BOM, be UTF-16 with one, or have any line
    /// endings. Diagnostics call them `<source 1>`, `<source 2>` and so on.
    ///
    /// # Errors
    /// If there is no string, one holds a NUL, they pass 64 MiB, or the driver fails.
    #[doc(alias = "clCreateProgramWithSource")]
    pub fn from_sources<S: AsRef<[u8]>>(context: &Context, sources: &[S]) -> Result<Self> {
        if sources.is_empty() {
            return Err(Error::invalid("a program needs at least one source string"));
        }
        let (text, map) = text::join_strings(sources).map_err(Error::from_text)?;
        let program = Self::from_text(context, &text)?;
        lock(&program.0.labels).map = Arc::new(map);
        Ok(program)
    }

    /// From text that is ready for the driver.
    pub(crate) fn from_text(context: &Context, text: &[u8]) -> Result<Self> {
        // A length of 0 means "up to a NUL", and some drivers look for one whatever the length.
        let terminated = [text, b"\0"].concat();
        let (mut string, length) = (terminated.as_ptr().cast(), text.len());
        // SAFETY: the context is live, and there is one string of that length.
        let create = |api: &Api, status: &mut i32| unsafe {
            api.clCreateProgramWithSource(context.as_raw(), 1, &mut string, &length, status)
        };
        // SAFETY: `create` makes a program.
        let handle = unsafe {
            Handle::create(
                context.platform(),
                Kind::Program,
                "clCreateProgramWithSource",
                create,
            )
        }?;
        Ok(Self::share(
            handle,
            context,
            context.devices().to_vec(),
            Origin::Source,
        ))
    }

    /// A program from one binary for each device. An executable must still be [built](Self::build).
    ///
    /// # Safety
    /// Each binary is, unchanged, one that a driver gave out. Drivers crash on damaged binaries, or
    /// run them. An [`Archive`](crate::Archive) checks for damage and for the right device.
    ///
    /// # Errors
    /// If the list or a binary is empty, or a device is repeated or not the context's. If the driver
    /// refuses, [`Error::binary_statuses`] has its word on each device.
    #[doc(alias = "clCreateProgramWithBinary")]
    pub unsafe fn from_binaries<B: AsRef<[u8]>>(
        context: &Context,
        binaries: &[(Device, B)],
    ) -> Result<Self> {
        let given: Vec<(&Device, &[u8])> = binaries
            .iter()
            .map(|(device, binary)| (device, binary.as_ref()))
            .collect();
        let listed: Vec<Device> = given.iter().map(|(device, _)| (*device).clone()).collect();
        let devices = Device::subset(context.devices(), Some(&listed), "context")?;
        if devices.len() < listed.len() {
            return Err(Error::invalid("a device has more than one binary"));
        }
        if let Some((device, _)) = given.iter().find(|(_, binary)| binary.is_empty()) {
            return Err(Error::invalid(format!(
                "the binary for `{device}` is empty"
            )));
        }
        let in_order = devices
            .iter()
            .filter_map(|device| given.iter().find(|(own, _)| *own == device));
        let binaries: Vec<&[u8]> = in_order.map(|(_, binary)| *binary).collect();
        on_large_stack(|| {
            let (mut pointers, lengths): (Vec<_>, Vec<_>) =
                binaries.iter().map(|b| (b.as_ptr(), b.len())).unzip();
            let (handles, mut statuses) = (
                Device::handles(&devices),
                vec![sys::CL_SUCCESS; devices.len()],
            );
            let (count, list, each) = (
                handles.len() as u32,
                handles.as_ptr(),
                statuses.as_mut_ptr(),
            );
            // SAFETY: each array has `count` entries, and the caller vouches for the bytes.
            let create = |api: &Api, status: &mut i32| unsafe {
                api.clCreateProgramWithBinary(
                    context.as_raw(),
                    count,
                    list,
                    lengths.as_ptr(),
                    pointers.as_mut_ptr(),
                    each,
                    status,
                )
            };
            let call = "clCreateProgramWithBinary";
            // SAFETY: `create` makes a program.
            let created =
                unsafe { Handle::create(context.platform(), Kind::Program, call, create) };
            let overall = created
                .as_ref()
                .err()
                .and_then(Error::code)
                .map(ErrorCode::to_raw);
            match overall.or(statuses
                .iter()
                .copied()
                .find(|&status| status != sys::CL_SUCCESS))
            {
                None => Ok(Self::share(created?, context, devices, Origin::Binary)),
                Some(status) => {
                    let each = devices
                        .into_iter()
                        .zip(statuses.into_iter().map(ErrorCode::from_raw));
                    Err(Error::from_devices(RefusedBinaries {
                        call: crate::error::FailedCall {
                            function: call.to_owned(),
                            code: ErrorCode::from_raw(status),
                        },
                        statuses: each.collect(),
                    }))
                }
            }
        })
    }

    /// A program from a SPIR-V module, through OpenCL 2.1 or else `cl_khr_il_program`. It is not built yet.
    ///
    /// # Safety
    /// `module` is well-formed. Drivers crash on one that is cut short or damaged.
    ///
    /// # Errors
    /// If the module is empty, a device takes no intermediate language, or the driver refuses.
    #[doc(alias = "clCreateProgramWithIL", alias = "clCreateProgramWithILKHR")]
    pub unsafe fn from_il(context: &Context, module: &[u8]) -> Result<Self> {
        if module.is_empty() {
            return Err(Error::invalid("the module is empty"));
        }
        let extension = il_extension(context)?;
        // Drivers read the module as words, and `include_bytes!` promises no alignment.
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(module);
        on_large_stack(|| {
            let (raw, il, length) = (context.as_raw(), words.as_ptr().cast(), module.len());
            let create = |api: &Api, status: &mut i32| match &extension {
                // SAFETY: every device has the extension, and the caller vouches for the bytes.
                Some(extension) => unsafe {
                    extension.clCreateProgramWithILKHR(raw, il, length, status)
                },
                // SAFETY: every device has the call, and the caller vouches for the bytes.
                None => unsafe { api.clCreateProgramWithIL(raw, il, length, status) },
            };
            let call = if extension.is_some() {
                "clCreateProgramWithILKHR"
            } else {
                "clCreateProgramWithIL"
            };
            // SAFETY: `create` makes a program.
            let handle =
                unsafe { Handle::create(context.platform(), Kind::Program, call, create) }?;
            Ok(Self::share(
                handle,
                context,
                context.devices().to_vec(),
                Origin::Il,
            ))
        })
    }

    /// Sets a specialization constant of a SPIR-V program, for the builds that follow.
    /// A boolean constant takes a `u8`.
    ///
    /// # Errors
    /// Before OpenCL 2.2, if the program is not from [`from_il`](Self::from_il), if the driver would
    /// ignore the change because the program has been built, or if the number or size is wrong.
    #[doc(alias = "clSetProgramSpecializationConstant")]
    pub fn set_specialization_constant<T: Pod>(&self, id: u32, value: T) -> Result<()> {
        let call = "clSetProgramSpecializationConstant";
        self.context().require(call, Version::V2_2)?;
        // PoCL 3.1 crashes on any other program.
        if self.0.made_from != Origin::Il {
            return Err(Error::invalid(format!(
                "{self} is not from SPIR-V, so it has no specialization constants"
            )));
        }
        let state = self.settled();
        if state.stages.is_some() && self.platform().quirks().rebuild_keeps_old_state {
            return Err(Error::unsupported(
                "this driver may keep the constants of the first build: make a new program",
            ));
        }
        let (raw, size, value) = (self.as_raw(), size_of::<T>(), (&raw const value).cast());
        // SAFETY: the program is from IL and is not being built, and `value` points at `size` bytes.
        check_status(
            call,
            self.platform().call(|api| unsafe {
                api.clSetProgramSpecializationConstant(raw, id, size, value)
            }),
        )
    }

    /// A program of kernels that are built into the devices, ready for use. `None` means all the
    /// context's devices. [`device_info::BuiltInKernels`](crate::device_info::BuiltInKernels) has the names.
    ///
    /// # Errors
    /// Before OpenCL 1.2, if there is no name or a device lacks one, or if the driver fails.
    #[doc(alias = "clCreateProgramWithBuiltInKernels")]
    pub fn from_built_in_kernels(
        context: &Context,
        devices: Option<&[Device]>,
        names: &[&str],
    ) -> Result<Self> {
        let call = "clCreateProgramWithBuiltInKernels";
        context.require(call, Version::V1_2)?;
        let devices = Device::subset(context.devices(), devices, "context")?;
        // Rusticl crashes on an unknown name, and Intel accepts it.
        for device in &devices {
            let offered = device.info(device_info::BuiltInKernels)?;
            if let Some(name) = names
                .iter()
                .find(|name| !offered.iter().any(|own| own == *name))
            {
                return Err(Error::unsupported(format!(
                    "`{device}` has no built-in kernel `{name}`. It has {offered:?}"
                )));
            }
        }
        let list = CString::new(names.join(";"))
            .ok()
            .filter(|list| !list.is_empty());
        let list = list.ok_or_else(|| Error::invalid("no built-in kernel is named"))?;
        let handles: Vec<Raw> = Device::handles(&devices);
        // SAFETY: the devices are the context's and have every kernel in the list, which ends in a NUL.
        let create = |api: &Api, status: &mut i32| unsafe {
            api.clCreateProgramWithBuiltInKernels(
                context.as_raw(),
                handles.len() as u32,
                handles.as_ptr(),
                list.as_ptr(),
                status,
            )
        };
        // SAFETY: `create` makes a program.
        let handle = unsafe { Handle::create(context.platform(), Kind::Program, call, create) }?;
        let program = Self::share(handle, context, devices, Origin::BuiltIn);
        // The specification has such a program ready at once. PoCL wants it built.
        if program
            .stages(&program.settled())?
            .contains(&Stage::Unbuilt)
        {
            program.build(None, &BuildOptions::new())?;
        }
        Ok(program)
    }
}

/// `None` where the core call serves.
fn il_extension(context: &Context) -> Result<Option<sys::Extensions>> {
    let lacks = |device: &Device| {
        Error::unsupported(format!(
            "`{device}` takes no SPIR-V or other intermediate language"
        ))
    };
    let platform = context.platform();
    if context
        .require("clCreateProgramWithIL", Version::V2_1)
        .is_ok()
    {
        for device in context.devices() {
            if device.info(device_info::IlVersion)?.is_empty() {
                return Err(lacks(device));
            }
        }
        return Ok(None);
    }
    for device in context.devices() {
        if !device.has_extension("cl_khr_il_program")? {
            // On a device that is new enough, the loader is what lacks the call.
            let reason = context
                .require("clCreateProgramWithIL", Version::V2_1)
                .err();
            return Err(reason.unwrap_or_else(|| lacks(device)));
        }
    }
    context.require("clGetExtensionFunctionAddressForPlatform", Version::V1_2)?;
    // SAFETY: the platform is this library's, and has OpenCL 1.2.
    Ok(Some(platform.call(|api| unsafe {
        sys::Extensions::load(api, platform.as_raw())
    })))
}
