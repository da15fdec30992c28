//! What has been built for each device. We keep this ourselves, since drivers misreport it and then
//! crash on what they have reported.

use crate::driver::handle::lock;
use crate::objects::info::{BinaryType, BuildInfo, BuildStatus, Version};
use crate::objects::program::Program;
use crate::objects::{Device, Origin};
use crate::{Error, Result};
use std::borrow::Cow;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Condvar, Mutex, MutexGuard};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Unbuilt,
    Failed,
    /// A compiled object or a library.
    Linkable,
    Executable,
}

#[derive(Default)]
pub struct State {
    /// One for each device, once we have built, compiled or linked the program ourselves.
    pub stages: Option<Vec<Stage>>,
    /// Stand-in paths that the last build's include folders had, and the real ones.
    pub aliases: Vec<(String, String)>,
}

/// Lines background builds up from the moment they are asked for, which is before their thread has the lock.
#[derive(Default)]
pub struct Gate {
    /// Their tickets, oldest first.
    pending: Mutex<Vec<u64>>,
    moved: Condvar,
}

/// One background build's place in its program's [`Gate`].
pub struct Reservation {
    program: Program,
    ticket: u64,
}

impl Reservation {
    pub fn new(program: &Program) -> Self {
        let mut pending = lock(&program.0.gate.pending);
        let ticket = pending.last().map_or(0, |last| last + 1);
        pending.push(ticket);
        Self {
            program: program.clone(),
            ticket,
        }
    }

    /// The program, once the builds that were asked for earlier have ended.
    pub fn turn(&self) -> &Program {
        self.program
            .0
            .gate
            .wait_until(|pending| pending.first() == Some(&self.ticket));
        &self.program
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let gate = &self.program.0.gate;
        lock(&gate.pending).retain(|&ticket| ticket != self.ticket);
        gate.moved.notify_all();
    }
}

impl Gate {
    fn wait_until(&self, condition: impl Fn(&[u64]) -> bool) {
        drop(
            self.moved
                .wait_while(lock(&self.pending), |pending| !condition(pending)),
        );
    }
}

/// A kernel's claim on its program, which cannot be built again until the claim is dropped.
pub struct Attachment(pub Program);

impl Drop for Attachment {
    fn drop(&mut self) {
        self.0.0.kernels.fetch_sub(1, SeqCst);
    }
}

impl Program {
    pub(crate) fn is_building(&self) -> bool {
        !lock(&self.0.gate.pending).is_empty()
    }

    pub(crate) fn wait_for_background_builds(&self) {
        self.0.gate.wait_until(<[u64]>::is_empty);
    }

    /// The state, once every build that has been asked for has ended.
    pub(crate) fn settled(&self) -> MutexGuard<'_, State> {
        self.wait_for_background_builds();
        lock(&self.0.state)
    }

    /// Each device's stage. Before our first build the driver is asked, as others may have built it.
    pub(crate) fn stages<'a>(&self, state: &'a State) -> Result<Cow<'a, [Stage]>> {
        match &state.stages {
            Some(stages) => Ok(stages.into()),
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
        let has_type = self.context().version() >= Version::V1_2
            && (from_binary || status == BuildStatus::SUCCESS);
        let kind = if has_type {
            self.driver_build_info(device, BuildInfo::BinaryType)?
        } else {
            BinaryType::NONE
        };
        Ok(match (kind, status) {
            (BinaryType::COMPILED_OBJECT | BinaryType::LIBRARY, _) => Stage::Linkable,
            (_, BuildStatus::SUCCESS) => Stage::Executable,
            (_, BuildStatus::ERROR) => Stage::Failed,
            _ => Stage::Unbuilt,
        })
    }

    pub(crate) fn stage_of(&self, state: &State, device: &Device) -> Result<Stage> {
        let index = self.devices().iter().position(|own| own == device);
        let index = index.ok_or_else(|| {
            Error::invalid(format!("the device `{device}` is not one of the program's"))
        })?;
        Ok(self.stages(state)?[index])
    }

    pub(crate) fn devices_at(&self, state: &State, wanted: &[Stage]) -> Result<Vec<Device>> {
        let stages = self.stages(state)?;
        let matching = self
            .devices()
            .iter()
            .zip(stages.iter())
            .filter(|(_, stage)| wanted.contains(stage));
        Ok(matching.map(|(device, _)| device.clone()).collect())
    }

    pub(crate) fn executable_devices(&self, state: &State) -> Result<Vec<Device>> {
        let devices = self.devices_at(state, &[Stage::Executable])?;
        if devices.is_empty() {
            return Err(Error::invalid(format!(
                "{self} has no kernels yet: build it, or link it if it was compiled"
            )));
        }
        Ok(devices)
    }

    /// Runs `create` while no build can start. It gets the devices that have an executable.
    pub(crate) fn attach<T>(
        &self,
        create: impl FnOnce(Attachment, Vec<Device>) -> Result<T>,
    ) -> Result<T> {
        let state = self.settled();
        let devices = self.executable_devices(&state)?;
        self.0.kernels.fetch_add(1, SeqCst);
        create(Attachment(self.clone()), devices)
    }

    /// The devices that it has an executable, object or library for.
    pub(crate) fn built_devices(&self) -> Result<Vec<Device>> {
        self.devices_at(&self.settled(), &[Stage::Executable, Stage::Linkable])
    }
}
