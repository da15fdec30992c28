//! When a build or compile must not start. The specification forbids most of these cases, but some
//! drivers go on with them, and then crash or give old code.

use super::Operation;
use crate::error::{Error, Result};
use crate::objects::info::Version;
use crate::objects::program::Program;
use crate::objects::program::labels::Origin;
use crate::objects::program::state::{BuildState, Stage};

impl Program {
    pub(super) fn check_may_start(
        &self,
        operation: Operation,
        state: &BuildState,
        stages: &[Stage],
    ) -> Result<()> {
        if let Some(reason) = self.reason_against(operation, state, stages) {
            return Err(Error::invalid(format!("{self} {reason}")));
        }
        let quirks = self.driver().quirks();
        if quirks.rebuild_keeps_old_state && stages.contains(&Stage::Failed) {
            return Err(Error::unsupported(
                "this driver may reuse the options of a failed build: make a new program",
            ));
        }
        if quirks.builds_once && stages.contains(&Stage::Executable) {
            return Err(Error::unsupported(
                "this driver cannot safely build a program twice: make a new program",
            ));
        }
        if operation == Operation::Compile {
            self.context()
                .require_function("clCompileProgram", Version::V1_2)?;
        }
        Ok(())
    }

    /// What rules the operation out on any driver, in words that follow the program's name.
    fn reason_against(
        &self,
        operation: Operation,
        state: &BuildState,
        stages: &[Stage],
    ) -> Option<&'static str> {
        const NOT_BUILDABLE: &str = "was linked or is built in, so it cannot be built";
        if self.has_attached_kernels() {
            return Some("cannot be built again while one of its kernels is alive");
        }
        match self.0.made_from {
            Origin::Link => Some(NOT_BUILDABLE),
            Origin::BuiltIn if !stages.contains(&Stage::Unbuilt) => Some(NOT_BUILDABLE),
            Origin::Binary | Origin::BuiltIn if operation == Operation::Compile => {
                Some("has no source to compile")
            }
            Origin::Binary if stages.contains(&Stage::Linkable) => {
                Some("holds an object or library: link it")
            }
            Origin::Binary if state.stages.is_some() => {
                Some("is from binaries and has been built: other options cannot change it")
            }
            _ => None,
        }
    }
}
