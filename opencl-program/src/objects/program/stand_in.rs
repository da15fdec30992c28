//! A second program object, for the questions that a driver answers wrongly or harmfully about the
//! first.

use super::Program;
use super::labels::Origin;
use super::query::read_program_info;
use super::state::{BuildState, Stage};
use crate::driver::on_large_stack;
use crate::error::Result;
use crate::objects::device::Device;
use crate::objects::info::{BuildInfo, ProgramInfo};
use crate::text::{BuildLog, BuildOptions, is_self_contained};

/// Asking PoCL for a binary before the first launch leaves the program's variables without their
/// initial values. So we ask a twin, which its cache makes cheap.
#[derive(Default)]
pub enum Twin {
    /// If one is needed, it is built when it is asked.
    #[default]
    OnDemand,
    /// It was built with the program, since the headers or the time may be others later.
    Kept(Program),
    /// This program is itself one.
    Itself,
}

impl Program {
    /// Call it after each build or compile.
    pub(super) fn renew_twin(&self, state: &mut BuildState) {
        if matches!(state.twin, Twin::Itself) {
            return;
        }
        state.twin = self
            .text_for_twin(state)
            .filter(|text| !is_self_contained(text))
            .and_then(|text| self.build_twin(state, &text).ok())
            .map_or(Twin::OnDemand, Twin::Kept);
    }

    /// `None` if none is needed, or if none can be made, as for a linked program.
    pub(super) fn stand_in_for_binaries(&self, state: &BuildState) -> Result<Option<Self>> {
        if let Twin::Kept(twin) = &state.twin {
            return Ok(Some(twin.clone()));
        }
        self.text_for_twin(state)
            .filter(|text| is_self_contained(text))
            .map(|text| self.build_twin(state, &text))
            .transpose()
    }

    /// The program's source, if it needs a twin.
    fn text_for_twin(&self, state: &BuildState) -> Option<Vec<u8>> {
        if !self.driver().quirks().binary_query_spoils_variables
            || self.0.made_from != Origin::Source
        {
            return None;
        }
        let devices = self.require_executable(state).ok()?;
        let has_variables = |device: &Device| {
            let bytes = self.driver_build_info::<usize>(device, BuildInfo::GlobalVariableTotalSize);
            bytes.is_ok_and(|bytes| bytes > 0)
        };
        if !devices.iter().any(has_variables) {
            return None;
        }
        // A log is the type that keeps bytes that are not UTF-8.
        let source: BuildLog = read_program_info(&self.0.handle, ProgramInfo::Source).ok()?;
        Some(source.as_bytes().split(|&byte| byte == 0).next()?.to_vec())
    }

    fn build_twin(&self, state: &BuildState, text: &[u8]) -> Result<Self> {
        let twin = Self::from_text(self.context(), text)?;
        twin.0.state.lock().twin = Twin::Itself;
        twin.build(Some(&self.require_executable(state)?), &state.options)?;
        Ok(twin)
    }

    /// Intel's GPU driver lists only the kernels of a program's first device. If that one is not
    /// built, we ask a program that holds another's binary.
    pub(super) fn stand_in_for_kernel_names(&self, state: &BuildState) -> Result<Option<Self>> {
        if !self.driver().quirks().lists_kernels_of_first_device {
            return Ok(None);
        }
        let stages = self.stages(state)?;
        let Some(built @ 1..) = stages.iter().position(|stage| *stage == Stage::Executable) else {
            return Ok(None);
        };
        let binary = on_large_stack(|| self.read_binaries(state))?.swap_remove(built);
        let pair = [(self.devices()[built].clone(), binary)];
        // SAFETY: the driver has just given out this binary.
        let program = unsafe { Self::from_binaries(self.context(), &pair) }?;
        program.build(None, &BuildOptions::new())?;
        Ok(Some(program))
    }
}
