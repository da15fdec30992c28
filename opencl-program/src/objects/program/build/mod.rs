//! Building and compiling.

pub(crate) mod link;
pub(crate) mod notify;
pub(crate) mod pending;

use crate::driver::exit;
use crate::driver::handle::{Raw, lock};
use crate::driver::options::DriverOptions;
use crate::objects::info::{BuildInfo, BuildStatus, Version};
use crate::objects::program::Program;
use crate::objects::program::build::notify::{Callback, Listener};
use crate::objects::program::failure::BuildFailure;
use crate::objects::program::state::{Reservation, Stage, State};
use crate::objects::{Device, ErrorCode, Origin, PendingBuild, Queue, on_large_stack};
use crate::text::{BuildOptions, Severity, SourceMap, normalize_header_name};
use crate::{Error, ErrorKind, Result};
use opencl_sys as sys;
use std::ffi::{CString, c_void};
use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;
use std::{ptr, thread};

/// One `clBuildProgram` or `clCompileProgram`.
struct Request {
    devices: Option<Vec<Device>>,
    options: BuildOptions,
    /// The names and texts of the headers, for a compile.
    headers: Option<Vec<(String, Vec<u8>)>>,
}

impl Request {
    fn build(devices: Option<&[Device]>, options: &BuildOptions) -> Self {
        Self {
            devices: devices.map(<[_]>::to_vec),
            options: options.clone(),
            headers: None,
        }
    }

    fn compile(
        devices: Option<&[Device]>,
        options: &BuildOptions,
        headers: &[(&str, &str)],
    ) -> Self {
        let headers = headers
            .iter()
            .map(|&(name, text)| (name.to_owned(), text.into()))
            .collect();
        Self {
            headers: Some(headers),
            ..Self::build(devices, options)
        }
    }
}

impl Program {
    /// Compiles and links the program for `devices`, or for all its devices.
    ///
    /// # Errors
    /// [`ErrorKind::Build`] with each device's log, if the compiler rejects it. The call is refused
    /// while a kernel of the program is alive, and for a linked program. A second build is
    /// [`Unsupported`](ErrorKind::Unsupported) where the driver would get it wrong.
    #[doc(alias = "clBuildProgram")]
    pub fn build(&self, devices: Option<&[Device]>, options: &BuildOptions) -> Result<()> {
        self.run_blocking(&Request::build(devices, options))
    }

    /// Starts a [`build`](Self::build) and returns at once. `on_done` runs exactly once, on another
    /// thread, with the build's true outcome, whatever the driver does with its callback. Builds of one
    /// program run in the order they were asked for.
    #[doc(alias = "pfn_notify")]
    pub fn build_async(
        &self,
        devices: Option<&[Device]>,
        options: &BuildOptions,
        on_done: impl FnOnce(&Result<Self>) + Send + 'static,
    ) -> PendingBuild {
        self.run_in_background(Request::build(devices, options), on_done)
    }

    /// Compiles the program to an object for [`link`](Self::link).
    ///
    /// `headers` are pairs of a name for `#include` and its text. Of two with one name the first counts.
    ///
    /// # Errors
    /// As for [`build`](Self::build). Also before OpenCL 1.2, for a program from binaries, for a
    /// header name that is absolute or has `..`, and if a file would take a header's place on this driver.
    #[doc(alias = "clCompileProgram")]
    pub fn compile(
        &self,
        devices: Option<&[Device]>,
        options: &BuildOptions,
        headers: &[(&str, &str)],
    ) -> Result<()> {
        self.run_blocking(&Request::compile(devices, options, headers))
    }

    /// Starts a [`compile`](Self::compile), as [`build_async`](Self::build_async) starts a build.
    pub fn compile_async(
        &self,
        devices: Option<&[Device]>,
        options: &BuildOptions,
        headers: &[(&str, &str)],
        on_done: impl FnOnce(&Result<Self>) + Send + 'static,
    ) -> PendingBuild {
        self.run_in_background(Request::compile(devices, options, headers), on_done)
    }

    fn run_blocking(&self, request: &Request) -> Result<()> {
        on_large_stack(|| self.run(&mut self.settled(), request, None))
    }

    fn run_in_background(
        &self,
        request: Request,
        on_done: impl FnOnce(&Result<Self>) + Send + 'static,
    ) -> PendingBuild {
        let reservation = Reservation::new(self);
        let work = move || {
            let program = reservation.turn();
            program.run(
                &mut lock(&program.0.state),
                &request,
                Some(&Listener::new(Vec::new())),
            )?;
            Ok(program.clone())
        };
        PendingBuild::spawn(work, on_done)
    }

    fn run(&self, state: &mut State, request: &Request, listener: Option<&Listener>) -> Result<()> {
        let quirks = self.platform().quirks();
        let devices = Device::subset(self.devices(), request.devices.as_deref(), "program")?;
        let mut stages = self.stages(state)?.into_owned();
        self.check_state(state, &stages, request.headers.is_some())?;
        let headers = request
            .headers
            .as_deref()
            .map(|headers| self.embed(headers, &request.options))
            .transpose()?;
        let embedded = quirks
            .embedded_header_folder
            .filter(|_| headers.as_ref().is_some_and(|headers| !headers.is_empty()));
        // Every driver searches the working directory anyway.
        let current = (quirks.cache_needs_include_option
            && lock(&self.0.labels).map.mentions_include())
        .then(|| ".".into());
        let extra = embedded.map(|folder| folder()).into_iter().chain(current);
        let options = DriverOptions::new(
            &extra.fold(request.options.clone(), BuildOptions::include_dir),
            quirks,
        )?;
        let _in_driver = in_driver()?;
        self.spare_kernels().clear();
        if state.stages.is_some() {
            // Oclgrind would free the code of a kernel that was launched and dropped, but has not run.
            Queue::finish_all(self.context())?;
        }

        let call = |callback, user_data| {
            self.call_driver(&devices, &options, headers.as_deref(), callback, user_data)
        };
        let attempt = || {
            listener.map_or_else(
                || call(None, ptr::null_mut()),
                |listener| listener.during(call),
            )
        };
        let mut returned = attempt();
        // A driver's own thread may hold on to a kernel for a moment after it has run.
        for _ in 0..100 {
            if returned != sys::CL_INVALID_OPERATION || !stages.contains(&Stage::Executable) {
                break;
            }
            thread::sleep(Duration::from_millis(2));
            returned = attempt();
        }
        exit::after_build();
        let (name, failure, success) = match headers {
            Some(_) => (
                "clCompileProgram",
                sys::CL_COMPILE_PROGRAM_FAILURE,
                Stage::Linkable,
            ),
            None => (
                "clBuildProgram",
                sys::CL_BUILD_PROGRAM_FAILURE,
                Stage::Executable,
            ),
        };
        if returned == sys::CL_INVALID_OPERATION {
            // The build never began, so what was built before still stands.
            return Err(Error::failed_call(name, returned));
        }
        let statuses = match listener {
            Some(listener) if returned == sys::CL_SUCCESS => {
                listener.wait(|| self.statuses(&devices))
            }
            _ if returned == sys::CL_SUCCESS => self.statuses(&devices),
            // Some devices may have succeeded.
            _ if returned == failure && !quirks.one_build_at_a_time && devices.len() > 1 => {
                self.statuses(&devices)
            }
            _ => Ok(Vec::new()),
        };

        let warned =
            quirks.leaves_warnings_to_us(&request.options) && self.has_warnings(state, &devices);
        let succeeded = |index: usize| {
            !warned
                && statuses
                    .as_ref()
                    .is_ok_and(|all| all.get(index) == Some(&BuildStatus::SUCCESS))
        };
        for (device, stage) in self.devices().iter().zip(&mut stages) {
            match devices.iter().position(|built| built == device) {
                Some(index) => {
                    *stage = if succeeded(index) {
                        success
                    } else {
                        Stage::Failed
                    }
                }
                None if quirks.one_build_at_a_time => *stage = Stage::Unbuilt,
                None => {}
            }
        }
        let all_succeeded = (0..devices.len()).all(succeeded);
        *state = State {
            stages: Some(stages),
            aliases: options.aliases.clone(),
        };
        lock(&self.0.labels).report = None;
        match returned {
            sys::CL_SUCCESS if all_succeeded => return Ok(()),
            sys::CL_SUCCESS => drop(statuses?),
            _ => {}
        }
        // With a callback, Intel returns success for a failed build.
        let code = ErrorCode::from_raw(if returned == sys::CL_SUCCESS {
            failure
        } else {
            returned
        });
        let logs = devices.iter().map(|device| {
            (
                device.clone(),
                self.driver_log(state, device).unwrap_or_default(),
            )
        });
        Err(BuildFailure {
            function: name,
            code,
            options: options.text(),
            logs: logs.collect(),
        }
        .into_error(self.name(), &self.source_map()))
    }

    /// Refuses what the specification forbids but some drivers go on to do.
    fn check_state(&self, state: &State, stages: &[Stage], compile: bool) -> Result<()> {
        let made_from = self.0.made_from;
        let fault = if self.0.kernels.load(SeqCst) > 0 {
            "cannot be built again while one of its kernels is alive"
        } else if made_from == Origin::Link
            || (made_from == Origin::BuiltIn && !stages.contains(&Stage::Unbuilt))
        {
            "was linked or is built in, so it cannot be built"
        } else if compile && matches!(made_from, Origin::Binary | Origin::BuiltIn) {
            "has no source to compile"
        } else if made_from == Origin::Binary && stages.contains(&Stage::Linkable) {
            "holds an object or library: link it"
        } else if made_from == Origin::Binary && state.stages.is_some() {
            "is from binaries and has been built: other options cannot change it"
        } else if stages.contains(&Stage::Failed)
            && self.platform().quirks().rebuild_keeps_old_state
        {
            return Err(Error::unsupported(
                "this driver may reuse the options of a failed build: make a new program",
            ));
        } else if stages.contains(&Stage::Executable) && self.platform().quirks().builds_once {
            return Err(Error::unsupported(
                "this driver cannot safely build a program twice: make a new program",
            ));
        } else if compile {
            return self.context().require("clCompileProgram", Version::V1_2);
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!("{self} {fault}")))
    }

    /// Makes a program object of each header.
    fn embed(
        &self,
        headers: &[(String, Vec<u8>)],
        options: &BuildOptions,
    ) -> Result<Vec<(CString, Self)>> {
        let quirks = self.platform().quirks();
        let mut rivals: Vec<&Path> = options
            .include_dirs()
            .filter(|_| quirks.include_folder_wins)
            .collect();
        rivals.extend(quirks.working_directory_wins.then_some(Path::new(".")));
        let mut embedded: Vec<(CString, Self)> = Vec::new();
        for (given, text) in headers {
            // PoCL writes headers to disk, and `..` would leave one there.
            let name =
                normalize_header_name(given).filter(|_| !given.split('/').any(|part| part == ".."));
            let name = name.and_then(|name| CString::new(name).ok());
            let name = name.ok_or_else(|| {
                Error::invalid(format!(
                    "the header name {given:?} is not a plain relative path"
                ))
            })?;
            if let Some(file) = rivals
                .iter()
                .map(|folder| folder.join(given))
                .find(|file| file.is_file())
            {
                let message = format!(
                    "this driver may read `{}` in place of the header `{given}`",
                    file.display()
                );
                return Err(Error::invalid(
                    message + ": rename one, or use `ProgramBuilder::header`",
                ));
            }
            if embedded.iter().all(|(earlier, _)| *earlier != name) {
                embedded.push((name, Self::from_sources(self.context(), &[text])?));
            }
        }
        Ok(embedded)
    }

    fn call_driver(
        &self,
        devices: &[Device],
        options: &DriverOptions,
        headers: Option<&[(CString, Self)]>,
        callback: Callback,
        user_data: *mut c_void,
    ) -> i32 {
        let handles = Device::handles(devices);
        let (raw, count, list, options) = (
            self.as_raw(),
            handles.len() as u32,
            handles.as_ptr(),
            options.as_ptr(),
        );
        let Some(headers) = headers else {
            // SAFETY: the program is locked and has no kernels; the devices are its own, each once; the
            // options are checked; and the callback may be called at any time.
            return self.platform().call(|api| unsafe {
                api.clBuildProgram(raw, count, list, options, callback, user_data)
            });
        };
        let (mut names, programs): (Vec<_>, Vec<Raw>) = headers
            .iter()
            .map(|(n, p)| (n.as_ptr(), p.as_raw()))
            .unzip();
        let (names, programs) = if headers.is_empty() {
            (ptr::null_mut(), ptr::null())
        } else {
            (names.as_mut_ptr(), programs.as_ptr())
        };
        // SAFETY: as for the build above, and both header arrays have the stated length or are null.
        self.platform().call(|api| unsafe {
            api.clCompileProgram(
                raw,
                count,
                list,
                options,
                headers.len() as u32,
                programs,
                names,
                callback,
                user_data,
            )
        })
    }

    fn has_warnings(&self, state: &State, devices: &[Device]) -> bool {
        let logs = devices
            .iter()
            .filter_map(|device| self.driver_log(state, device).ok());
        let mut records = logs.flat_map(|log| SourceMap::default().diagnostics(&log.to_string()));
        records.any(|record| record.severity() == Severity::Warning)
    }

    pub(crate) fn statuses(&self, devices: &[Device]) -> Result<Vec<BuildStatus>> {
        devices
            .iter()
            .map(|device| self.driver_build_info(device, BuildInfo::Status))
            .collect()
    }
}

pub(crate) fn in_driver() -> Result<exit::InDriver> {
    exit::InDriver::enter().ok_or_else(|| Error::new(ErrorKind::Driver, "the process is exiting"))
}
