//! OpenCL forbids building a program that has kernels attached. Some drivers go on to do it, and
//! crash, so we count the kernels ourselves.

use super::Program;
use crate::error::Result;
use crate::objects::device::Device;
use std::sync::atomic::Ordering::SeqCst;

/// One kernel's hold on its program, which cannot be built again until this is dropped.
pub struct Attachment {
    program: Program,
    devices: Vec<Device>,
}

impl Attachment {
    #[inline]
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The devices that have an executable. There is at least one.
    #[inline]
    pub fn devices(&self) -> &[Device] {
        &self.devices
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        self.program.0.attached_kernels.fetch_sub(1, SeqCst);
    }
}

impl Program {
    /// Runs `create` under the program's lock, with an attachment for the kernel that it makes.
    pub(in crate::objects) fn attach<T>(
        &self,
        create: impl FnOnce(Attachment) -> Result<T>,
    ) -> Result<T> {
        let state = self.lock_state();
        let devices = self.require_executable(&state)?;
        self.0.attached_kernels.fetch_add(1, SeqCst);
        create(Attachment {
            program: self.clone(),
            devices,
        })
    }

    pub(super) fn has_attached_kernels(&self) -> bool {
        self.0.attached_kernels.load(SeqCst) > 0
    }
}
