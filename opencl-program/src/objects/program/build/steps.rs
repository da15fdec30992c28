//! The steps of one build or compile: check it, prepare it, call the driver, and record the
//! outcome.

use super::headers::EmbeddedHeader;
use super::notify::{Listener, Notify};
use super::turns::Turn;
use super::{BuildArguments, Operation};
use crate::driver::DriverOptions;
use crate::driver::LlvmMayStart;
use crate::driver::exit::{self, InDriver};
use crate::driver::trace::{Span, SpanKind};
use crate::error::{BuildFailure, Error, ErrorCode, Result};
use crate::objects::device::Device;
use crate::objects::info::{BuildInfo, BuildStatus};
use crate::objects::program::Program;
use crate::objects::program::labels::Origin;
use crate::objects::program::state::{BuildState, Stage, not_the_programs};
use crate::text::{Diagnostic, Severity, SourceMap};
use opencl_sys::{self as sys, CL_INVALID_OPERATION, CL_SUCCESS};
use std::time::Duration;
use std::{ptr, thread};

/// How often, and how far apart, a rebuild is tried again while the driver is busy with the old
/// code.
const RETRIES: usize = 100;
const RETRY_PAUSE: Duration = Duration::from_millis(2);

impl Operation {
    fn function(self) -> &'static str {
        match self {
            Self::Build => "clBuildProgram",
            Self::Compile => "clCompileProgram",
        }
    }

    /// The status by which the function says that the compiler rejected the source.
    fn rejection(self) -> i32 {
        match self {
            Self::Build => sys::CL_BUILD_PROGRAM_FAILURE,
            Self::Compile => sys::CL_COMPILE_PROGRAM_FAILURE,
        }
    }

    fn stage_on_success(self) -> Stage {
        match self {
            Self::Build => Stage::Executable,
            Self::Compile => Stage::Linkable,
        }
    }
}

/// Arguments that have passed their checks, in the form that this driver needs.
struct Call<'a> {
    operation: Operation,
    /// The program's own, each once and in its order.
    devices: Vec<Device>,
    options: DriverOptions,
    headers: Vec<EmbeddedHeader>,
    /// With one, the driver is given a callback and may return before it has finished.
    listener: Option<&'a Listener>,
}

impl Program {
    pub(super) fn run_steps(
        &self,
        state: &mut BuildState,
        arguments: &BuildArguments,
        listener: Option<&Listener>,
    ) -> Result<()> {
        let operation = arguments.operation;
        let devices = Device::subset(
            self.devices(),
            arguments.devices.as_deref(),
            not_the_programs,
        )?;
        let stages_before = self.stages(state)?.into_owned();
        self.check_may_start(operation, state, &stages_before)?;
        let call = Call {
            operation,
            devices,
            headers: self.embed_headers(&arguments.headers, &arguments.options)?,
            options: self.driver_options(arguments)?,
            listener,
        };

        // Loading a binary is quick, and need not queue behind compiles.
        let is_compile = self.0.made_from != Origin::Binary;
        let turn = is_compile.then(|| Turn::wait_for(self.context().platform()));
        let _in_driver = InDriver::enter()?;
        self.stop_using_old_code(state)?;
        let llvm = (is_compile || !state.bitcode.is_empty()).then(LlvmMayStart::now);
        let span = Span::begin(SpanKind::DriverCall, operation.function());
        let returned = self.call_until_accepted(&call, &stages_before);
        drop((span, llvm));
        exit::after_build();
        if self.was_refused(&call, &stages_before, returned) {
            // The build never began, so what was built before still stands.
            return Err(Error::failed_call(operation.function(), returned));
        }

        // If the driver cannot even tell us the outcome, every device counts as failed.
        let outcome = self.devices_that_succeeded(&call, returned);
        let mut succeeded = outcome.as_deref().unwrap_or_default();
        let we_enforce_werror = self
            .driver()
            .quirks()
            .leaves_warnings_to_us(&arguments.options);
        if we_enforce_werror && self.has_warnings(state, &call.devices) {
            succeeded = &[];
        }
        self.record_outcome(state, &call, stages_before, succeeded);

        state.options = arguments.options.clone();
        state.constants = state.next_constants.clone();
        drop(turn);
        self.renew_twin(state);

        if returned != CL_SUCCESS {
            let is_rejection = returned == CL_INVALID_OPERATION;
            let status = if is_rejection {
                operation.rejection()
            } else {
                returned
            };
            return Err(self.build_error(state, &call, status));
        }
        // With a callback, Intel returns success for a failed build.
        if succeeded.len() < call.devices.len() {
            // If the statuses could not be read, that is the error to report.
            outcome?;
            return Err(self.build_error(state, &call, operation.rejection()));
        }
        Ok(())
    }

    /// The caller's options, with the include folders that this driver needs besides.
    fn driver_options(&self, arguments: &BuildArguments) -> Result<DriverOptions> {
        let quirks = self.driver().quirks();
        let mut options = arguments.options.clone();
        if let Some(header_folder) = quirks.embedded_header_folder
            && !arguments.headers.is_empty()
        {
            options = options.include_dir(header_folder());
        }
        if quirks.cache_needs_include_option && self.0.labels.lock().strings_map.mentions_include()
        {
            // Any `-I` turns off Rusticl's own cache, which would ignore an edit to a header. This
            // one changes no search, since every driver looks in the working directory anyway.
            options = options.include_dir(".");
        }
        DriverOptions::new(&options, quirks)
    }

    fn stop_using_old_code(&self, state: &BuildState) -> Result<()> {
        self.spare_kernels().clear();
        let was_built_before = state.stages.is_some();
        if was_built_before {
            // Oclgrind would free the code of a kernel that was launched and dropped, but has not
            // run.
            self.context().finish_queues()?;
        }
        Ok(())
    }

    /// A driver's own thread may hold on to a kernel for a moment after it has run, and until then
    /// the driver refuses to build its program again.
    fn call_until_accepted(&self, call: &Call<'_>, stages_before: &[Stage]) -> i32 {
        let attempt = || match call.listener {
            Some(listener) => listener.during(|notify| self.call_driver(call, notify)),
            None => self.call_driver(call, Notify::NONE),
        };
        if stages_before.contains(&Stage::Executable) {
            for _ in 0..RETRIES {
                let returned = attempt();
                if !self.was_refused(call, stages_before, returned) {
                    return returned;
                }
                thread::sleep(RETRY_PAUSE);
            }
        }
        attempt()
    }

    /// Whether the driver would not even begin. AMD gives the same status when the source fails on
    /// several devices, but then a device has newly failed.
    fn was_refused(&self, call: &Call<'_>, stages_before: &[Stage], returned: i32) -> bool {
        if returned != CL_INVALID_OPERATION {
            return false;
        }
        let has_newly_failed = |(device, before): (&Device, &Stage)| {
            let status = || self.driver_build_info(device, BuildInfo::Status).ok();
            *before != Stage::Failed
                && call.devices.contains(device)
                && status() == Some(BuildStatus::ERROR)
        };
        !self
            .devices()
            .iter()
            .zip(stages_before)
            .any(has_newly_failed)
    }

    fn call_driver(&self, call: &Call<'_>, notify: Notify) -> i32 {
        let devices = Device::raw_handles(&call.devices);
        if call.operation == Operation::Build {
            // SAFETY: the program is locked and has no kernels; the devices are its own, each once;
            // the options are checked; and the callback may be called at any time.
            return self.driver().call(|api| unsafe {
                api.clBuildProgram(
                    self.as_raw(),
                    devices.len() as u32,
                    devices.as_ptr(),
                    call.options.as_ptr(),
                    notify.function,
                    notify.user_data,
                )
            });
        }
        let headers = &call.headers;
        let programs: Vec<_> = headers
            .iter()
            .map(|header| header.program.as_raw())
            .collect();
        let mut names: Vec<_> = headers.iter().map(|header| header.name.as_ptr()).collect();
        // With no headers, the specification wants both arrays null.
        let programs = if headers.is_empty() {
            ptr::null()
        } else {
            programs.as_ptr()
        };
        let names = if headers.is_empty() {
            ptr::null_mut()
        } else {
            names.as_mut_ptr()
        };
        // SAFETY: as for the build above, and both header arrays have the stated length or are
        // null.
        self.driver().call(|api| unsafe {
            api.clCompileProgram(
                self.as_raw(),
                devices.len() as u32,
                devices.as_ptr(),
                call.options.as_ptr(),
                headers.len() as u32,
                programs,
                names,
                notify.function,
                notify.user_data,
            )
        })
    }

    /// Which devices now have code. `returned` is the status of the call. If the call had a
    /// callback, the build may still be running, and this waits for its end.
    fn devices_that_succeeded(&self, call: &Call<'_>, returned: i32) -> Result<Vec<Device>> {
        let read_statuses = || self.build_statuses(&call.devices);
        let some_may_have_succeeded = returned == call.operation.rejection()
            && call.devices.len() > 1
            && !self.driver().quirks().build_discards_other_devices;
        let statuses = match call.listener {
            Some(listener) if returned == CL_SUCCESS => listener.wait_for_end(read_statuses)?,
            _ if returned == CL_SUCCESS || some_may_have_succeeded => read_statuses()?,
            _ => return Ok(Vec::new()),
        };
        let paired = call.devices.iter().zip(statuses);
        Ok(paired
            .filter(|(_, status)| *status == BuildStatus::SUCCESS)
            .map(|(device, _)| device.clone())
            .collect())
    }

    pub(super) fn build_statuses(&self, devices: &[Device]) -> Result<Vec<BuildStatus>> {
        devices
            .iter()
            .map(|device| self.driver_build_info(device, BuildInfo::Status))
            .collect()
    }

    fn has_warnings(&self, state: &BuildState, devices: &[Device]) -> bool {
        let logs = devices
            .iter()
            .filter_map(|device| self.driver_log(state, device).ok());
        let mut diagnostics =
            logs.flat_map(|log| SourceMap::default().diagnostics(&log.to_string()));
        // AMD's warning of an unused `-I` is not about the source.
        let is_of_source =
            |found: &Diagnostic| !found.message().contains("-Wunused-command-line-argument");
        diagnostics.any(|found| found.severity() == Severity::Warning && is_of_source(&found))
    }

    fn record_outcome(
        &self,
        state: &mut BuildState,
        call: &Call<'_>,
        mut stages: Vec<Stage>,
        succeeded: &[Device],
    ) {
        for (device, stage) in self.devices().iter().zip(&mut stages) {
            if succeeded.contains(device) {
                *stage = call.operation.stage_on_success();
            } else if call.devices.contains(device) {
                *stage = Stage::Failed;
            } else if self.driver().quirks().build_discards_other_devices {
                *stage = Stage::Unbuilt;
            }
        }
        state.stages = Some(stages);
        state.folder_aliases = call.options.aliases().to_vec();
        // What a builder said of the program described the old code.
        self.0.labels.lock().provenance = None;
    }

    fn build_error(&self, state: &BuildState, call: &Call<'_>, status: i32) -> Error {
        let with_log = |device: &Device| {
            (
                device.clone(),
                self.driver_log(state, device).unwrap_or_default(),
            )
        };
        let failure = BuildFailure {
            function: call.operation.function(),
            code: ErrorCode::from_raw(status),
            options: call.options.text(),
            logs: call.devices.iter().map(with_log).collect(),
        };
        failure.into_error(self.name().as_deref(), &self.source_map())
    }
}
