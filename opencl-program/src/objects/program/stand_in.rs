//! A second program object, for the questions that a driver answers wrongly or harmfully about the
//! first.

use super::Program;
use super::labels::Origin;
use super::query::read_program_info;
use super::state::{BuildState, Stage};
use crate::driver::on_large_stack;
use crate::error::{Error, Result};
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
    /// It was built with the program, since the headers, the time or a link's inputs may be others
    /// later.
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
        state.twin = Twin::OnDemand;
        let may_change = || {
            self.driver_source()
                .is_ok_and(|text| !is_self_contained(&text))
        };
        if !self.needs_twin(state) {
            state.bitcode = Vec::new();
        } else if may_change()
            && let Ok(twin) = self.build_twin(state)
        {
            state.twin = Twin::Kept(twin);
        }
    }

    /// Call it after a link. `link_again` links the same inputs, which may be gone later.
    pub(super) fn keep_linked_twin(&self, link_again: impl FnOnce() -> Result<Self>) {
        let mut state = self.0.state.lock();
        if self.needs_twin(&state)
            && let Ok(twin) = link_again()
        {
            state.twin = Twin::Kept(twin);
        }
    }

    /// `None` if none is needed.
    pub(super) fn stand_in_for_binaries(&self, state: &BuildState) -> Result<Option<Self>> {
        match &state.twin {
            Twin::Kept(twin) => Ok(Some(twin.clone())),
            _ if self.needs_twin(state) => self.build_twin_again(state).map(Some),
            _ => Ok(None),
        }
    }

    fn needs_twin(&self, state: &BuildState) -> bool {
        let has_variables = |device: &Device| {
            let bytes = self.driver_build_info::<usize>(device, BuildInfo::GlobalVariableTotalSize);
            bytes.is_ok_and(|bytes| bytes > 0)
        };
        self.driver().quirks().binary_query_spoils_variables
            && (self.0.made_from != Origin::Binary || !state.bitcode.is_empty())
            && (self.require_executable(state))
                .is_ok_and(|devices| devices.iter().any(has_variables))
    }

    /// A twin that is built now, if that is sure to give the same code.
    fn build_twin_again(&self, state: &BuildState) -> Result<Self> {
        let is_our_build = state.stages.is_some() && self.0.made_from != Origin::Link;
        if !is_our_build || !is_self_contained(&self.driver_source()?) {
            return Err(Error::unsupported(format!(
                "asking this driver for the binary of {self} would lose the values of its \
                 program-scope variables, and it cannot be built a second time to ask instead"
            )));
        }
        self.build_twin(state)
    }

    /// It is empty unless the program is from source.
    fn driver_source(&self) -> Result<Vec<u8>> {
        // A log is the type that keeps bytes that are not UTF-8.
        let source: BuildLog = read_program_info(&self.0.handle, ProgramInfo::Source)?;
        let mut parts = source.as_bytes().split(|&byte| byte == 0);
        Ok(parts.next().unwrap_or_default().to_vec())
    }

    fn build_twin(&self, state: &BuildState) -> Result<Self> {
        let text = self.driver_source()?;
        let twin = if !state.bitcode.is_empty() {
            let pairs: Vec<_> = self.devices().iter().cloned().zip(&state.bitcode).collect();
            // SAFETY: this program was made from the same.
            unsafe { Self::from_binaries(self.context(), &pairs) }?
        } else if text.is_empty() {
            let module: Vec<u8> = read_program_info(&self.0.handle, ProgramInfo::Il)?;
            // SAFETY: it is this program's own module, which the driver has built.
            let twin = unsafe { Self::from_il(self.context(), &module) }?;
            for (id, value) in &state.constants {
                twin.set_constant_bytes(*id, value)?;
            }
            twin
        } else {
            Self::from_text(self.context(), &text)?
        };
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
