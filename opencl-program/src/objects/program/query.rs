//! Queries about a program and its builds.

use super::Program;
use super::labels::Origin;
use super::state::{BuildState, Stage};
use crate::driver::exit::InDriver;
use crate::driver::{Handle, RawHandle};
use crate::error::Result;
use crate::objects::device::Device;
use crate::objects::info::{
    BinaryType, BuildInfo, BuildStatus, InfoSource, InfoType, ProgramInfo, Query, Version,
    build_info, read_info,
};
use crate::objects::kernel::names_of_all_kernels;
use crate::text::{BuildLog, Diagnostic, Severity};

impl Program {
    /// Asks one of the [`program_info`](crate::program_info) queries.
    ///
    /// # Errors
    /// If a device is too old for the query, it is about kernels and the program is not built, or
    /// the driver fails.
    #[doc(alias = "clGetProgramInfo")]
    #[inline]
    pub fn info<Q: Query<ProgramInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(self)
    }

    /// Asks one of the [`build_info`](crate::build_info) queries about one device.
    ///
    /// # Errors
    /// If the device is not the program's or is too old for the query, or the driver fails.
    #[doc(alias = "clGetProgramBuildInfo")]
    pub fn build_info<Q: Query<BuildInfo>>(&self, device: &Device, query: Q) -> Result<Q::Output> {
        query.ask(&DeviceBuild {
            program: self,
            device,
        })
    }

    /// The compiler's warnings, each followed by its notes. A program that a builder loaded has
    /// those of its original compile. The whole log is [`build_info::Log`](crate::build_info::Log).
    ///
    /// # Errors
    /// If the driver fails to give a log.
    pub fn warnings(&self) -> Result<Vec<Diagnostic>> {
        let mut logs = Vec::new();
        for device in self.devices() {
            logs.push(self.build_info(device, build_info::Log)?);
        }
        let mut diagnostics = self.source_map().merged_diagnostics(&logs);
        diagnostics.retain(|diagnostic| {
            matches!(diagnostic.severity(), Severity::Warning | Severity::Note)
        });
        Ok(diagnostics)
    }

    /// The driver's own answer, with no correction. `device` must be one of the program's.
    pub(super) fn driver_build_info<T: InfoType>(
        &self,
        device: &Device,
        query: BuildInfo,
    ) -> Result<T> {
        // SAFETY: `self` keeps the program alive.
        unsafe { read_build_info(self.as_raw(), device, query) }
    }

    /// The driver's log, with the real paths of the include folders and the real line numbers.
    pub(super) fn driver_log(&self, state: &BuildState, device: &Device) -> Result<BuildLog> {
        let mut log: BuildLog = self.driver_build_info(device, BuildInfo::Log)?;
        for folder in &state.folder_aliases {
            log = log.replace(&folder.alias, &folder.real);
        }
        Ok(state.listing.hide_in(log))
    }

    /// The log of the original compile, if a builder has kept it.
    fn saved_log(&self, device: &Device) -> Option<BuildLog> {
        let provenance = self.provenance()?;
        let (_, log) = provenance.logs.iter().find(|(own, _)| own == device)?;
        Some(log.clone())
    }

    /// They are sorted, since Rusticl's order changes from run to run.
    pub(super) fn kernel_names(&self, state: &BuildState) -> Result<Vec<String>> {
        self.require_executable(state)?;
        let _in_driver = InDriver::enter()?;
        let stand_in = self.stand_in_for_kernel_names(state)?;
        let program = stand_in.as_ref().unwrap_or(self);
        let mut names = if self.context().version() < Version::V1_2 {
            // SAFETY: it is built, and the lock on our state keeps builds out.
            unsafe { names_of_all_kernels(program) }?
        } else if read_program_info::<usize>(&program.0.handle, ProgramInfo::NumKernels)? == 0 {
            // With no kernels, NVIDIA crashes on the names and Intel fails.
            Vec::new()
        } else {
            read_program_info(&program.0.handle, ProgramInfo::KernelNames)?
        };
        names.sort_unstable();
        Ok(names)
    }
}

#[inline]
pub(super) fn read_program_info<T: InfoType>(program: &Handle, query: ProgramInfo) -> Result<T> {
    read_info(
        program.driver(),
        "clGetProgramInfo",
        query.param(),
        |api, name, out| {
            // SAFETY: the handle keeps the program alive, and `read_info` vouches for the buffer.
            unsafe { api.clGetProgramInfo(program.raw(), name, out.room, out.value, out.size) }
        },
    )
}

/// # Safety
/// `program` is a live program of the device's platform.
pub(super) unsafe fn read_build_info<T: InfoType>(
    program: RawHandle,
    device: &Device,
    query: BuildInfo,
) -> Result<T> {
    let driver = device.platform().driver();
    read_info(
        driver,
        "clGetProgramBuildInfo",
        query.param(),
        |api, name, out| {
            // SAFETY: the caller vouches for the program, and `read_info` for the buffer.
            unsafe {
                api.clGetProgramBuildInfo(
                    program,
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

impl InfoSource<ProgramInfo> for Program {
    #[inline]
    fn answer<T: InfoType>(&self, query: ProgramInfo) -> Result<T> {
        let version = self.context().version();
        let is_about_kernels = matches!(query, ProgramInfo::KernelNames | ProgramInfo::NumKernels);
        if !is_about_kernels {
            query.param().require_support(version)?;
        }
        let must_count_names =
            || version < Version::V1_2 || self.driver().quirks().lists_kernels_of_first_device;
        match query {
            ProgramInfo::Context => T::known(self.context().clone()),
            ProgramInfo::Devices => T::known(self.devices().to_vec()),
            ProgramInfo::NumDevices => T::known(self.devices().len() as u32),
            ProgramInfo::Binaries => T::known(self.binary_of_each_device()?),
            ProgramInfo::BinarySizes => T::known(self.binary_size_of_each_device()?),
            ProgramInfo::KernelNames => T::known(self.kernel_names(&self.lock_state())?),
            ProgramInfo::NumKernels if must_count_names() => {
                T::known(self.kernel_names(&self.lock_state())?.len())
            }
            ProgramInfo::ReferenceCount => read_program_info(&self.0.handle, query),
            ProgramInfo::Source | ProgramInfo::Il => {
                let _no_build = self.lock_state();
                read_program_info(&self.0.handle, query)
            }
            ProgramInfo::NumKernels
            | ProgramInfo::ScopeGlobalCtorsPresent
            | ProgramInfo::ScopeGlobalDtorsPresent => {
                let state = self.lock_state();
                self.require_executable(&state)?;
                read_program_info(&self.0.handle, query)
            }
        }
    }
}

/// A program's last build on one device.
struct DeviceBuild<'a> {
    program: &'a Program,
    device: &'a Device,
}

impl InfoSource<BuildInfo> for DeviceBuild<'_> {
    fn answer<T: InfoType>(&self, query: BuildInfo) -> Result<T> {
        let Self { program, device } = *self;
        query.param().require_support(device.version())?;
        // The status is the one query that does not wait for a background build.
        if query == BuildInfo::Status
            && !program.0.background_builds.is_empty()
            && program.devices().contains(device)
        {
            return T::known(BuildStatus::IN_PROGRESS);
        }
        let state = program.lock_state();
        let came_with_binary = matches!(program.0.made_from, Origin::Binary | Origin::Raw);
        match (query, program.stage_on(&state, device)?) {
            (BuildInfo::Status, Stage::Unbuilt) => T::known(BuildStatus::NONE),
            (BuildInfo::Status, Stage::Failed) => T::known(BuildStatus::ERROR),
            (BuildInfo::Status, _) => T::known(BuildStatus::SUCCESS),
            (BuildInfo::Log, Stage::Unbuilt) => T::known(BuildLog::default()),
            (BuildInfo::Log, _) => match program.saved_log(device) {
                Some(log) => T::known(log),
                None => T::known(program.driver_log(&state, device)?),
            },
            // Some drivers call a failed build, or none at all, an executable.
            (BuildInfo::BinaryType, Stage::Failed) => T::known(BinaryType::NONE),
            (BuildInfo::BinaryType, Stage::Unbuilt) if !came_with_binary => {
                T::known(BinaryType::NONE)
            }
            (BuildInfo::GlobalVariableTotalSize, Stage::Unbuilt | Stage::Failed) => {
                T::known(0_usize)
            }
            _ => program.driver_build_info(device, query),
        }
    }
}
