//! The ways to make a program, apart from linking.

use super::Program;
use super::bitcode::is_bitcode;
use super::labels::Origin;
use super::state::Stage;
use crate::driver::{Handle, ObjectKind, RawHandle, on_large_stack};
use crate::error::{Error, ErrorCode, Result, check_status};
use crate::objects::context::Context;
use crate::objects::device::Device;
use crate::objects::info::{Version, device_info};
use crate::text::{BuildOptions, join_strings};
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
        let (text, map) = join_strings(sources)?;
        let program = Self::from_text(context, &text)?;
        program.0.labels.lock().strings_map = Arc::new(map);
        Ok(program)
    }

    pub(super) fn from_text(context: &Context, text: &[u8]) -> Result<Self> {
        // A length of 0 means "up to a NUL", and some drivers look for one whatever the length.
        let terminated = [text, b"\0"].concat();
        let mut string = terminated.as_ptr().cast();
        // SAFETY: the context is live, and there is one string of that length.
        let create = |api: &Api, status: &mut i32| unsafe {
            api.clCreateProgramWithSource(context.as_raw(), 1, &mut string, &text.len(), status)
        };
        // SAFETY: `create` makes a program.
        let handle = unsafe { create_handle(context, "clCreateProgramWithSource", create) }?;
        Ok(Self::register(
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
    /// If the list or a binary is empty, or a device is repeated or not the context's. If the
    /// driver refuses, [`Error::binary_statuses`] has its word on each device.
    #[doc(alias = "clCreateProgramWithBinary")]
    pub unsafe fn from_binaries<B: AsRef<[u8]>>(
        context: &Context,
        binaries: &[(Device, B)],
    ) -> Result<Self> {
        let listed: Vec<Device> = binaries.iter().map(|(device, _)| device.clone()).collect();
        // The caller's `as_ref` runs once for each, so what we check is what the driver gets.
        let given: Vec<&[u8]> = binaries.iter().map(|(_, binary)| binary.as_ref()).collect();
        let devices = context.devices_among(Some(&listed))?;
        if devices.len() < listed.len() {
            return Err(Error::invalid("a device has more than one binary"));
        }
        if let Some(index) = given.iter().position(|binary| binary.is_empty()) {
            return Err(Error::invalid(format!(
                "the binary for `{}` is empty",
                listed[index]
            )));
        }
        let binary_for = |device| Some(given[listed.iter().position(|own| own == device)?]);
        let ordered: Vec<&[u8]> = devices.iter().filter_map(binary_for).collect();
        // SAFETY: the caller vouches for the bytes, and each device has its own.
        on_large_stack(|| unsafe { Self::from_checked_binaries(context, devices, &ordered) })
    }

    /// # Safety
    /// The devices are the context's, each once. For each there is a binary that a driver gave out.
    unsafe fn from_checked_binaries(
        context: &Context,
        devices: Vec<Device>,
        binaries: &[&[u8]],
    ) -> Result<Self> {
        let function = "clCreateProgramWithBinary";
        let handles = Device::raw_handles(&devices);
        let lengths: Vec<usize> = binaries.iter().map(|binary| binary.len()).collect();
        let mut pointers: Vec<*const u8> = binaries.iter().map(|binary| binary.as_ptr()).collect();
        let mut statuses = vec![sys::CL_SUCCESS; devices.len()];
        // SAFETY: each array has an entry for each device, and the caller vouches for the bytes.
        let create = |api: &Api, status: &mut i32| unsafe {
            api.clCreateProgramWithBinary(
                context.as_raw(),
                handles.len() as u32,
                handles.as_ptr(),
                lengths.as_ptr(),
                pointers.as_mut_ptr(),
                statuses.as_mut_ptr(),
                status,
            )
        };
        // SAFETY: `create` makes a program.
        let created = unsafe { create_handle(context, function, create) };

        // A driver may refuse one device's binary and still report success for the call.
        let statuses = statuses.into_iter().map(ErrorCode::from_raw);
        let call_failure = created.as_ref().err().and_then(Error::code);
        let device_failure = statuses
            .clone()
            .find(|&status| status != ErrorCode::SUCCESS);
        if let Some(code) = call_failure.or(device_failure) {
            let statuses = devices.into_iter().zip(statuses).collect();
            return Err(Error::failed_call(function, code.to_raw()).with_binary_statuses(statuses));
        }
        let program = Self::register(created?, context, devices, Origin::Binary);
        let quirks = context.driver().quirks();
        if quirks.binary_is_costly && binaries.iter().any(|binary| is_bitcode(binary)) {
            program.0.state.lock().bitcode = binaries.iter().map(|code| code.to_vec()).collect();
        }
        Ok(program)
    }

    /// A program from a SPIR-V module, through OpenCL 2.1 or else `cl_khr_il_program`. It is not
    /// built yet.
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
        let extension = il_extension_if_needed(context)?;
        let function = match extension {
            Some(_) => "clCreateProgramWithILKHR",
            None => "clCreateProgramWithIL",
        };
        // Drivers read the module as words, and `include_bytes!` promises no alignment.
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(module);
        let create = |api: &Api, status: &mut i32| {
            let il = words.as_ptr().cast();
            match &extension {
                // SAFETY: every device has the extension, and the caller vouches for the bytes.
                Some(extension) => unsafe {
                    extension.clCreateProgramWithILKHR(context.as_raw(), il, module.len(), status)
                },
                // SAFETY: every device has the call, and the caller vouches for the bytes.
                None => unsafe {
                    api.clCreateProgramWithIL(context.as_raw(), il, module.len(), status)
                },
            }
        };
        // SAFETY: `create` makes a program.
        let handle = on_large_stack(|| unsafe { create_handle(context, function, create) })?;
        Ok(Self::register(
            handle,
            context,
            context.devices().to_vec(),
            Origin::Il,
        ))
    }

    /// Sets a specialization constant of a SPIR-V program, for the builds that follow.
    /// A boolean constant takes a `u8`.
    ///
    /// # Errors
    /// Before OpenCL 2.2, if the program is not from [`from_il`](Self::from_il), if the driver
    /// would ignore the change because the program has been built, or if the number or size is
    /// wrong.
    #[doc(alias = "clSetProgramSpecializationConstant")]
    pub fn set_specialization_constant<T: Pod>(&self, id: u32, value: T) -> Result<()> {
        self.set_constant_bytes(id, bytemuck::bytes_of(&value))
    }

    pub(super) fn set_constant_bytes(&self, id: u32, bytes: &[u8]) -> Result<()> {
        let function = "clSetProgramSpecializationConstant";
        self.context().require_function(function, Version::V2_2)?;
        // PoCL 3.1 crashes on any other program.
        if self.0.made_from != Origin::Il {
            return Err(Error::invalid(format!(
                "{self} is not from SPIR-V, so it has no specialization constants"
            )));
        }
        let mut state = self.lock_state();
        if state.stages.is_some() && self.driver().quirks().rebuild_keeps_old_state {
            return Err(Error::unsupported(
                "this driver may keep the constants of the first build: make a new program",
            ));
        }
        // SAFETY: the program is from IL and is not being built, and the value has the stated size.
        let status = self.driver().call(|api| unsafe {
            api.clSetProgramSpecializationConstant(
                self.as_raw(),
                id,
                bytes.len(),
                bytes.as_ptr().cast(),
            )
        });
        check_status(function, status)?;
        state.next_constants.insert(id, bytes.to_vec());
        Ok(())
    }

    /// A program of kernels that are built into the devices, ready for use. `None` means all the
    /// context's devices. [`device_info::BuiltInKernels`](crate::device_info::BuiltInKernels) has
    /// the names.
    ///
    /// # Errors
    /// Before OpenCL 1.2, if there is no name or a device lacks one, or if the driver fails.
    #[doc(alias = "clCreateProgramWithBuiltInKernels")]
    pub fn from_built_in_kernels(
        context: &Context,
        devices: Option<&[Device]>,
        names: &[&str],
    ) -> Result<Self> {
        let function = "clCreateProgramWithBuiltInKernels";
        context.require_function(function, Version::V1_2)?;
        let devices = context.devices_among(devices)?;
        for device in &devices {
            require_built_in_kernels(device, names)?;
        }
        let list = match CString::new(names.join(";")) {
            Ok(list) if !list.is_empty() => list,
            _ => return Err(Error::invalid("no built-in kernel is named")),
        };
        let handles = Device::raw_handles(&devices);
        // SAFETY: the devices are the context's and have every kernel in the list, which ends in a
        // NUL.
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
        let handle = unsafe { create_handle(context, function, create) }?;
        let program = Self::register(handle, context, devices, Origin::BuiltIn);

        // The specification has such a program ready at once. PoCL wants it built.
        let needs_build = program
            .stages(&program.lock_state())?
            .contains(&Stage::Unbuilt);
        if needs_build {
            program.build(None, &BuildOptions::new())?;
        }
        Ok(program)
    }
}

/// # Safety
/// If `create` reports success, it returns null or a new reference to a program of `context`.
unsafe fn create_handle(
    context: &Context,
    function: &str,
    create: impl FnOnce(&Api, &mut i32) -> RawHandle,
) -> Result<Handle> {
    // SAFETY: the contract is the same.
    unsafe { Handle::create(context.driver(), ObjectKind::Program, function, create) }
}

/// Rusticl crashes on an unknown name, and Intel accepts it.
fn require_built_in_kernels(device: &Device, names: &[&str]) -> Result<()> {
    let offered = device.info(device_info::BuiltInKernels)?;
    match names
        .iter()
        .find(|name| !offered.iter().any(|own| own == *name))
    {
        Some(name) => Err(Error::unsupported(format!(
            "`{device}` has no built-in kernel `{name}`. It has {offered:?}"
        ))),
        None => Ok(()),
    }
}

impl Context {
    /// Checks that [`Program::from_il`] can work here.
    pub(crate) fn require_il(&self) -> Result<()> {
        il_extension_if_needed(self).map(drop)
    }
}

/// Checks that every device takes an intermediate language. Gives `None` where the core call
/// serves.
fn il_extension_if_needed(context: &Context) -> Result<Option<sys::Extensions>> {
    let Err(no_core_call) = context.require_function("clCreateProgramWithIL", Version::V2_1) else {
        for device in context.devices() {
            if device.info(device_info::IlVersion)?.is_empty() {
                return Err(Error::unsupported(format!(
                    "`{device}` takes no SPIR-V or other intermediate language"
                )));
            }
        }
        return Ok(None);
    };
    for device in context.devices() {
        if !device.has_extension("cl_khr_il_program") {
            // That error says which is too old: the device, or the loader.
            return Err(no_core_call);
        }
    }
    context.extension_functions().map(Some)
}
