//! Linking.

use crate::driver::exit;
use crate::driver::handle::{Handle, Kind, Raw, lock};
use crate::driver::options::DriverOptions;
use crate::objects::info::{BuildStatus, Version, device_info};
use crate::objects::program::build::in_driver;
use crate::objects::program::build::notify::Listener;
use crate::objects::program::failure::BuildFailure;
use crate::objects::program::state::{Stage, State};
use crate::objects::program::{BuildLog, Program};
use crate::objects::{Device, ErrorCode, Origin, PendingBuild, on_large_stack};
use crate::text::{BuildFlag, BuildOptions, SourceMap};
use crate::{Error, Result};
use opencl_sys as sys;
use std::sync::MutexGuard;

impl Program {
    /// Links compiled programs and libraries into a new executable, or with
    /// [`BuildFlag::CreateLibrary`] into a new library.
    ///
    /// `None` means the devices that the first input is compiled for. Oclgrind ends the process if two inputs
    /// define one symbol, which cannot be seen beforehand.
    ///
    /// # Errors
    /// [`ErrorKind::Build`](crate::ErrorKind::Build) if the linker fails, with its log on every driver
    /// that gives one. The call is refused before OpenCL 1.2, and unless the inputs are distinct, of
    /// one context, and compiled for every device.
    #[doc(alias = "clLinkProgram")]
    pub fn link(
        inputs: &[Self],
        devices: Option<&[Device]>,
        options: &BuildOptions,
    ) -> Result<Self> {
        on_large_stack(|| {
            let states = lock_all(inputs)?;
            let devices = linkable_devices(inputs, &states, devices)?;
            link(inputs, devices, options)
        })
    }

    /// Starts a [`link`](Self::link), as [`build_async`](Self::build_async) starts a build. It waits for
    /// compiles of its inputs that are under way, and links what they hold when its thread gets to them.
    pub fn link_async(
        inputs: &[Self],
        devices: Option<&[Device]>,
        options: &BuildOptions,
        on_done: impl FnOnce(&Result<Self>) + Send + 'static,
    ) -> PendingBuild {
        let (inputs, devices, options) =
            (inputs.to_vec(), devices.map(<[_]>::to_vec), options.clone());
        PendingBuild::spawn(
            move || Self::link(&inputs, devices.as_deref(), &options),
            on_done,
        )
    }
}

type Locked<'a> = (&'a Program, MutexGuard<'a, State>);

/// Locks in the order of the handles, so that two links cannot wait for each other.
fn lock_all(inputs: &[Program]) -> Result<Vec<Locked<'_>>> {
    let mut sorted: Vec<&Program> = inputs.iter().collect();
    sorted.sort_by_key(|input| input.as_raw());
    // Oclgrind ends the process on the duplicate symbols.
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::invalid(format!(
            "{} is an input of the link twice",
            pair[0]
        )));
    }
    inputs.iter().for_each(Program::wait_for_background_builds);
    Ok(sorted
        .into_iter()
        .map(|input| (input, lock(&input.0.state)))
        .collect())
}

fn linkable_devices(
    inputs: &[Program],
    states: &[Locked<'_>],
    chosen: Option<&[Device]>,
) -> Result<Vec<Device>> {
    let first = inputs
        .first()
        .ok_or_else(|| Error::invalid("a link needs at least one input"))?;
    let context = first.context();
    context.require("clLinkProgram", Version::V1_2)?;
    let mut compiled = Vec::new();
    for (input, state) in states {
        if input.context() != context {
            return Err(Error::invalid(format!(
                "{input} and {first} are of different contexts"
            )));
        }
        compiled.push((*input, input.devices_at(state, &[Stage::Linkable])?));
    }
    let default = compiled
        .iter()
        .find(|(input, devices)| *input == first && !devices.is_empty());
    let devices = Device::subset(
        context.devices(),
        chosen.or(default.map(|(_, devices)| &devices[..])),
        "context",
    )?;
    for device in &devices {
        // PoCL 3.1 and Oclgrind crash on such an input, and NVIDIA reports success.
        if let Some((input, _)) = compiled
            .iter()
            .find(|(_, devices)| !devices.contains(device))
        {
            return Err(Error::invalid(format!(
                "{input} is not a compiled object or library for `{device}`"
            )));
        }
        if !device.info(device_info::LinkerAvailable)? {
            return Err(Error::unsupported(format!("`{device}` has no linker")));
        }
    }
    Ok(devices)
}

/// The inputs are locked, and linkable for `devices`.
fn link(inputs: &[Program], devices: Vec<Device>, options: &BuildOptions) -> Result<Program> {
    let context = inputs[0].context();
    let platform = context.platform();
    let rendered = DriverOptions::new(options, platform.quirks())?;
    let _in_driver = in_driver()?;
    let listener = Listener::new(devices.clone());
    let (handles, programs): (_, Vec<Raw>) = (
        Device::handles(&devices),
        inputs.iter().map(Program::as_raw).collect(),
    );
    let mut status = sys::CL_SUCCESS;
    let raw = listener.during(|callback, user_data| {
        let (device_count, input_count) = (handles.len() as u32, programs.len() as u32);
        // SAFETY: the arrays have the stated lengths, every input is compiled for every device, the
        // options are checked, and the callback may be called at any time.
        platform.call(|api| unsafe {
            api.clLinkProgram(
                context.as_raw(),
                device_count,
                handles.as_ptr(),
                rendered.as_ptr(),
                input_count,
                programs.as_ptr(),
                callback,
                user_data,
                &mut status,
            )
        })
    });
    exit::after_build();

    // Intel and Rusticl return a program even on failure, and it holds the log.
    let mut logs = listener.logs();
    if !raw.is_null() {
        // SAFETY: the driver has given us this reference.
        let handle = unsafe { Handle::adopt(platform, Kind::Program, raw) };
        let program = Program::share(handle, context, devices.clone(), Origin::Link);
        let all_succeeded = |statuses: Vec<BuildStatus>| {
            statuses
                .iter()
                .all(|status| *status == BuildStatus::SUCCESS)
        };
        if status == sys::CL_SUCCESS && all_succeeded(listener.wait(|| program.statuses(&devices))?)
        {
            let stage = if options.has_flag(BuildFlag::CreateLibrary) {
                Stage::Linkable
            } else {
                Stage::Executable
            };
            lock(&program.0.state).stages = Some(vec![stage; devices.len()]);
            return Ok(program);
        }
        logs = devices
            .iter()
            .map(|device| {
                program
                    .driver_log(&State::default(), device)
                    .unwrap_or_default()
            })
            .collect();
    }
    logs.resize(devices.len(), BuildLog::default());
    let code = ErrorCode::from_raw(if status == sys::CL_SUCCESS {
        sys::CL_LINK_PROGRAM_FAILURE
    } else {
        status
    });
    let logs = devices.into_iter().zip(logs).collect();
    Err(BuildFailure {
        function: "clLinkProgram",
        code,
        options: rendered.text(),
        logs,
    }
    .into_error(None, &SourceMap::default()))
}
