//! Queries about a program and its builds.

use crate::Result;
use crate::driver::handle::{Handle, Raw};
use crate::objects::info::{
    Answer, BinaryType, BuildInfo, BuildStatus, ProgramInfo, Query, Row, Source, ask,
};
use crate::objects::program::state::{Stage, State};
use crate::objects::program::{BuildLog, Program};
use crate::objects::{Device, Origin, Platform};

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
        query.ask(&(self, device))
    }

    /// `device` must be one of the program's.
    pub(crate) fn driver_build_info<A: Answer>(
        &self,
        device: &Device,
        row: BuildInfo,
    ) -> Result<A> {
        // SAFETY: `self` keeps the program alive.
        unsafe { build_info(self.platform(), self.as_raw(), device, row) }
    }

    pub(crate) fn driver_log(&self, state: &State, device: &Device) -> Result<BuildLog> {
        let log = self.driver_build_info(device, BuildInfo::Log)?;
        Ok(state
            .aliases
            .iter()
            .fold(log, |log: BuildLog, (alias, real)| log.replace(alias, real)))
    }

    fn kernel_names(&self, state: &State) -> Result<Vec<String>> {
        self.executable_devices(state)?;
        // With no kernels, NVIDIA crashes on the names and Intel fails.
        if info::<usize>(&self.0.handle, ProgramInfo::NumKernels)? == 0 {
            return Ok(Vec::new());
        }
        let mut names: Vec<String> = info(&self.0.handle, ProgramInfo::KernelNames)?;
        // Rusticl's order changes from run to run.
        names.sort_unstable();
        Ok(names)
    }
}

#[inline]
pub(crate) fn info<A: Answer>(program: &Handle, row: ProgramInfo) -> Result<A> {
    program.platform.call(|api| {
        // SAFETY: the handle keeps the program alive, and `ask` vouches for the buffer.
        ask(
            program.platform.library(),
            "clGetProgramInfo",
            row,
            |name, out| unsafe {
                api.clGetProgramInfo(program.raw(), name, out.room, out.value, out.size)
            },
        )
    })
}

pub(crate) fn devices(program: &Handle) -> Result<Vec<Device>> {
    info(program, ProgramInfo::Devices)
}

/// # Safety
/// `program` is a live program of `platform`.
pub(crate) unsafe fn build_info<A: Answer>(
    platform: Platform,
    program: Raw,
    device: &Device,
    row: BuildInfo,
) -> Result<A> {
    platform.call(|api| {
        // SAFETY: the caller vouches for the program, `device` is live, and `ask` vouches for the buffer.
        ask(
            platform.library(),
            "clGetProgramBuildInfo",
            row,
            |name, out| unsafe {
                api.clGetProgramBuildInfo(
                    program,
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

impl Source<ProgramInfo> for Program {
    #[inline]
    fn read<A: Answer>(&self, row: ProgramInfo) -> Result<A> {
        row.require(self.context().version())?;
        match row {
            ProgramInfo::Context => A::known(self.context().clone()),
            ProgramInfo::Devices => A::known(self.devices().to_vec()),
            ProgramInfo::NumDevices => A::known(self.devices().len() as u32),
            ProgramInfo::ReferenceCount => info(&self.0.handle, row),
            ProgramInfo::Binaries => A::known(self.all_binaries()?),
            ProgramInfo::BinarySizes => A::known(self.all_binary_sizes()?),
            ProgramInfo::KernelNames => A::known(self.kernel_names(&self.settled())?),
            ProgramInfo::Source | ProgramInfo::Il => {
                let _no_build = self.settled();
                info(&self.0.handle, row)
            }
            ProgramInfo::NumKernels
            | ProgramInfo::ScopeGlobalCtorsPresent
            | ProgramInfo::ScopeGlobalDtorsPresent => {
                let state = self.settled();
                self.executable_devices(&state)?;
                info(&self.0.handle, row)
            }
        }
    }
}

impl Source<BuildInfo> for (&Program, &Device) {
    fn read<A: Answer>(&self, row: BuildInfo) -> Result<A> {
        let (program, device) = *self;
        row.require(device.version())?;
        if row == BuildInfo::Status && program.is_building() && program.devices().contains(device) {
            return A::known(BuildStatus::IN_PROGRESS);
        }
        let state = program.settled();
        let original_log = || {
            program
                .report()?
                .logs
                .iter()
                .find(|(own, _)| own == device)
                .map(|(_, log)| log.clone())
        };
        match (row, program.stage_of(&state, device)?) {
            (BuildInfo::Status, Stage::Unbuilt) => A::known(BuildStatus::NONE),
            (BuildInfo::Status, Stage::Failed) => A::known(BuildStatus::ERROR),
            (BuildInfo::Status, _) => A::known(BuildStatus::SUCCESS),
            (BuildInfo::Log, Stage::Unbuilt) => A::known(BuildLog::default()),
            (BuildInfo::Log, _) => {
                A::known(original_log().map_or_else(|| program.driver_log(&state, device), Ok)?)
            }
            // Some drivers call a failed build, or none at all, an executable.
            (BuildInfo::BinaryType, Stage::Failed) => A::known(BinaryType::NONE),
            (BuildInfo::BinaryType, Stage::Unbuilt)
                if !matches!(program.0.made_from, Origin::Binary | Origin::Raw) =>
            {
                A::known(BinaryType::NONE)
            }
            (BuildInfo::GlobalVariableTotalSize, Stage::Unbuilt | Stage::Failed) => {
                A::known(0_usize)
            }
            _ => program.driver_build_info(device, row),
        }
    }
}
