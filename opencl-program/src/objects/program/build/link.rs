//! Linking.

use super::notify::Listener;
use super::pending::PendingBuild;
use super::turns::Turn;
use crate::driver::LlvmMayStart;
use crate::driver::exit::{self, InDriver};
use crate::driver::locks::Guard;
use crate::driver::trace::{Span, SpanKind};
use crate::driver::{DriverOptions, Handle, ObjectKind, on_large_stack};
use crate::error::{BuildFailure, Error, ErrorCode, ErrorKind, Result};
use crate::objects::device::Device;
use crate::objects::info::{BuildInfo, BuildStatus, Version, device_info};
use crate::objects::program::Program;
use crate::objects::program::labels::Origin;
use crate::objects::program::state::{BuildState, Stage};
use crate::text::{BuildFlag, BuildLog, BuildOptions, SourceMap};
use opencl_sys::{CL_LINK_PROGRAM_FAILURE, CL_SUCCESS};

const FUNCTION: &str = "clLinkProgram";

impl Program {
    /// Links compiled programs and libraries into a new executable, or with
    /// [`BuildFlag::CreateLibrary`] into a new library.
    ///
    /// `None` means the devices that the first input is compiled for. Oclgrind ends the process if
    /// two inputs define one symbol, which cannot be seen beforehand.
    ///
    /// # Errors
    /// [`ErrorKind::Build`](crate::ErrorKind::Build) if the linker fails, with its log on every
    /// driver that gives one. The call is refused before OpenCL 1.2, and unless the inputs are
    /// distinct, of one context, and compiled for every device.
    #[doc(alias = "clLinkProgram")]
    pub fn link(
        inputs: &[Self],
        devices: Option<&[Device]>,
        options: &BuildOptions,
    ) -> Result<Self> {
        on_large_stack(|| {
            let first = inputs
                .first()
                .ok_or_else(|| Error::invalid("a link needs at least one input"))?;
            let locked = lock_all(inputs)?;
            let devices = check_inputs(first, &locked, devices)?;
            let program = link_checked(inputs, devices.clone(), options)?;
            program.keep_linked_twin(|| link_checked(inputs, devices, options));
            Ok(program)
        })
    }

    /// Starts a [`link`](Self::link), as [`build_async`](Self::build_async) starts a build. It
    /// waits for compiles of its inputs that are under way, and links what they hold when its
    /// thread gets to them.
    pub fn link_async(
        inputs: &[Self],
        devices: Option<&[Device]>,
        options: &BuildOptions,
        on_done: impl FnOnce(&Result<Self>) + Send + 'static,
    ) -> PendingBuild {
        let inputs = inputs.to_vec();
        let devices = devices.map(<[Device]>::to_vec);
        let options = options.clone();
        PendingBuild::spawn(
            move || Self::link(&inputs, devices.as_deref(), &options),
            on_done,
        )
    }
}

struct LockedInput<'a> {
    program: &'a Program,
    state: Guard<'a, BuildState>,
}

/// Locks in the order of the handles, so that two links cannot wait for each other.
fn lock_all(inputs: &[Program]) -> Result<Vec<LockedInput<'_>>> {
    let mut sorted: Vec<&Program> = inputs.iter().collect();
    sorted.sort_by_key(|input| input.as_raw());
    // Oclgrind ends the process on the duplicate symbols.
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::invalid(format!(
            "{} is an input of the link twice",
            pair[0]
        )));
    }
    for input in inputs {
        input.0.background_builds.wait_until_empty();
    }
    Ok(sorted
        .into_iter()
        .map(|program| LockedInput {
            program,
            state: program.0.state.lock(),
        })
        .collect())
}

/// Checks that the inputs can be linked, and returns the devices to link for.
fn check_inputs(
    first: &Program,
    inputs: &[LockedInput<'_>],
    chosen: Option<&[Device]>,
) -> Result<Vec<Device>> {
    let context = first.context();
    context.require_function(FUNCTION, Version::V1_2)?;
    // For each input, the devices that it is compiled for.
    let mut compiled_for = Vec::new();
    let mut default_devices = None;
    for LockedInput { program, state } in inputs {
        if program.context() != context {
            let summary = format!("{program} and {first} are of different contexts");
            return Err(Error::new(ErrorKind::WrongContext, summary));
        }
        let devices = program.devices_where(state, |stage| stage == Stage::Linkable)?;
        if *program == first && !devices.is_empty() {
            default_devices = Some(devices.clone());
        }
        compiled_for.push(devices);
    }

    let devices = context.devices_among(chosen.or(default_devices.as_deref()))?;
    for device in &devices {
        // PoCL 3.1 and Oclgrind crash on such an input, and NVIDIA reports success.
        if let Some(index) = compiled_for.iter().position(|own| !own.contains(device)) {
            let input = inputs[index].program;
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

/// The inputs are locked, and have passed [`check_inputs`] for `devices`.
fn link_checked(
    inputs: &[Program],
    devices: Vec<Device>,
    options: &BuildOptions,
) -> Result<Program> {
    let context = inputs[0].context();
    let driver = context.driver();
    let driver_options = DriverOptions::new(options, driver.quirks())?;
    let device_handles = Device::raw_handles(&devices);
    let input_handles: Vec<_> = inputs.iter().map(Program::as_raw).collect();

    let _turn = Turn::wait_for(context.platform());
    let _in_driver = InDriver::enter()?;
    let _llvm = LlvmMayStart::now();
    let _span = Span::begin(SpanKind::DriverCall, FUNCTION);
    let listener = Listener::reading_logs(devices.clone());
    let mut status = CL_SUCCESS;
    let raw = listener.during(|notify| {
        // SAFETY: the arrays have the stated lengths, every input is compiled for every device, the
        // options are checked, and the callback may be called at any time.
        driver.call(|api| unsafe {
            api.clLinkProgram(
                context.as_raw(),
                device_handles.len() as u32,
                device_handles.as_ptr(),
                driver_options.as_ptr(),
                input_handles.len() as u32,
                input_handles.as_ptr(),
                notify.function,
                notify.user_data,
                &mut status,
            )
        })
    });
    exit::after_build();
    if raw.is_null() {
        return Err(link_error(
            status,
            &driver_options,
            devices,
            listener.logs(),
        ));
    }

    // SAFETY: the driver has given us this reference.
    let handle = unsafe { Handle::adopt(driver, ObjectKind::Program, raw) };
    let program = Program::register(handle, context, devices.clone(), Origin::Link);
    if status == CL_SUCCESS {
        let statuses = listener.wait_for_end(|| program.build_statuses(&devices))?;
        if statuses
            .iter()
            .all(|status| *status == BuildStatus::SUCCESS)
        {
            let is_library = options.has_flag(BuildFlag::CreateLibrary);
            let stage = if is_library {
                Stage::Linkable
            } else {
                Stage::Executable
            };
            // No other thread has this program yet, so its lock may follow the inputs' in any
            // order.
            program.0.state.lock().stages = Some(vec![stage; devices.len()]);
            return Ok(program);
        }
    }
    // Intel and Rusticl return a program even on failure, and it holds the log.
    let log_of = |device| {
        program
            .driver_build_info(device, BuildInfo::Log)
            .unwrap_or_default()
    };
    let logs = devices.iter().map(log_of).collect();
    Err(link_error(status, &driver_options, devices, logs))
}

/// `logs` has one for each device, or is empty.
fn link_error(
    status: i32,
    options: &DriverOptions,
    devices: Vec<Device>,
    mut logs: Vec<BuildLog>,
) -> Error {
    logs.resize(devices.len(), BuildLog::default());
    let status = if status == CL_SUCCESS {
        CL_LINK_PROGRAM_FAILURE
    } else {
        status
    };
    let failure = BuildFailure {
        function: FUNCTION,
        code: ErrorCode::from_raw(status),
        options: options.text(),
        logs: devices.into_iter().zip(logs).collect(),
    };
    failure.into_error(None, &SourceMap::default())
}
