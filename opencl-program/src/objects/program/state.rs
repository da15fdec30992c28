//! What has been built for each device. We keep this ourselves, since drivers misreport it and then
//! crash on what they have reported.

use super::Program;
use super::labels::Origin;
use super::stand_in::Twin;
use crate::driver::FolderAlias;
use crate::driver::locks::Guard;
use crate::error::{Error, Result};
use crate::objects::device::Device;
use crate::objects::info::{BinaryType, BuildInfo, BuildStatus, Version};
use crate::text::{BuildOptions, Listing};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// How far a program has got on one device.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Unbuilt,
    Failed,
    /// A compiled object or a library.
    Linkable,
    Executable,
}

impl Stage {
    pub fn has_binary(self) -> bool {
        matches!(self, Self::Linkable | Self::Executable)
    }
}

/// A method that takes a `&BuildState` runs under the program's lock, so no build is under way.
#[derive(Default)]
pub struct BuildState {
    /// One for each device, once we have built, compiled or linked the program ourselves.
    pub stages: Option<Vec<Stage>>,
    /// The lines that we put before the source, which its log does not count.
    pub listing: Listing,
    /// The options of the last build.
    pub options: BuildOptions,
    /// The paths that the last build's include folders had, and that its log may hold.
    pub folder_aliases: Vec<FolderAlias>,
    /// The specialization constants that are set for the next build, by their IDs.
    pub next_constants: BTreeMap<u32, Vec<u8>>,
    /// Those of the last build.
    pub constants: BTreeMap<u32, Vec<u8>>,
    /// For a program from PoCL's bitcode, each device's. It is kept only while a twin may be needed.
    pub bitcode: Vec<Vec<u8>>,
    pub twin: Twin,
}

impl Program {
    /// Waits for every build that has been asked for, and keeps new ones out.
    pub(super) fn lock_state(&self) -> Guard<'_, BuildState> {
        self.0.background_builds.wait_until_empty();
        self.0.state.lock()
    }

    /// Each device's stage. Before our first build the driver is asked, as others may have built
    /// it.
    pub(super) fn stages<'a>(&self, state: &'a BuildState) -> Result<Cow<'a, [Stage]>> {
        match &state.stages {
            Some(stages) => Ok(Cow::Borrowed(stages)),
            None => self
                .devices()
                .iter()
                .map(|device| self.reported_stage(device))
                .collect(),
        }
    }

    fn reported_stage(&self, device: &Device) -> Result<Stage> {
        // A program fresh from binaries reports success on some drivers and nothing on others.
        let from_binary = self.0.made_from == Origin::Binary;
        let status = if from_binary {
            BuildStatus::NONE
        } else {
            self.driver_build_info(device, BuildInfo::Status)?
        };
        let has_binary = from_binary || status == BuildStatus::SUCCESS;
        if has_binary && self.context().version() >= Version::V1_2 {
            let binary_type = self.driver_build_info(device, BuildInfo::BinaryType)?;
            if let BinaryType::COMPILED_OBJECT | BinaryType::LIBRARY = binary_type {
                return Ok(Stage::Linkable);
            }
        }
        Ok(match status {
            BuildStatus::SUCCESS => Stage::Executable,
            BuildStatus::ERROR => Stage::Failed,
            _ => Stage::Unbuilt,
        })
    }

    pub(super) fn stage_on(&self, state: &BuildState, device: &Device) -> Result<Stage> {
        let index = self.devices().iter().position(|own| own == device);
        Ok(self.stages(state)?[index.ok_or_else(|| not_the_programs(device))?])
    }

    /// The devices whose stage passes `test`.
    pub(super) fn devices_where(
        &self,
        state: &BuildState,
        test: impl Fn(Stage) -> bool,
    ) -> Result<Vec<Device>> {
        let stages = self.stages(state)?;
        let paired = self.devices().iter().zip(stages.iter());
        Ok(paired
            .filter(|(_, stage)| test(**stage))
            .map(|(device, _)| device.clone())
            .collect())
    }

    /// The devices that have an executable. It is an error if there is none.
    pub(super) fn require_executable(&self, state: &BuildState) -> Result<Vec<Device>> {
        let devices = self.devices_where(state, |stage| stage == Stage::Executable)?;
        if devices.is_empty() {
            return Err(Error::invalid(format!(
                "{self} has no kernels yet: build it, or link it if it was compiled"
            )));
        }
        Ok(devices)
    }
}

pub fn not_the_programs(device: &Device) -> Error {
    Error::invalid(format!("the device `{device}` is not one of the program's"))
}
