//! The sub-buffers of a buffer on PoCL 7.
//!
//! There, queueing a command on a buffer walks the list of its sub-buffers, and crashes if one is
//! freed meanwhile. A command holds references too, so the last release could come at any time from
//! a thread of the driver's. So the buffer keeps a reference to each, and releases the dropped ones
//! in batches, while no command is being queued. They cannot simply stay, since each slows every
//! later command.

use super::object::{KeptSlices, Memory};
use crate::driver::{Handle, ObjectKind};
use crate::error::Result;
use crate::objects::info::MemInfo;
use std::ops::Range;

/// How many sub-buffers may be added between two looks for dropped ones, at least.
const BATCH: usize = 32;

impl Memory {
    /// A reference to the sub-buffer of these bytes. `create` makes it if it is not kept already.
    pub(super) fn kept_sub_buffer(
        &self,
        bytes: &Range<usize>,
        create: impl FnOnce() -> Result<Handle>,
    ) -> Result<Handle> {
        let mut kept = self.kept_slices.lock();
        let raw = match kept.by_bytes.get(bytes) {
            Some(handle) => handle.raw(),
            None => {
                if kept.by_bytes.len() >= kept.survivors + BATCH.max(kept.survivors / 4) {
                    self.release_dropped(&mut kept)?;
                }
                let handle = create()?;
                kept.by_bytes.entry(bytes.clone()).or_insert(handle).raw()
            }
        };
        // SAFETY: `kept` has a reference to the sub-buffer.
        unsafe { Handle::retain(self.handle.driver(), ObjectKind::Memory, raw) }
    }

    fn release_dropped(&self, kept: &mut KeptSlices) -> Result<()> {
        let driver = self.handle.driver();
        let is_dropped = |handle: &Handle| driver.registry().find::<Self>(handle.raw()).is_none();
        if kept.by_bytes.values().any(is_dropped) {
            // Commands hold references until they end.
            self.context.finish_queues()?;
            let _no_commands = self.context.change_slices();
            kept.by_bytes.retain(|_, handle| {
                // SAFETY: `handle` keeps the sub-buffer alive.
                let count =
                    unsafe { Self::read_info(driver, handle.raw(), MemInfo::ReferenceCount) };
                !matches!(count, Ok(1_u32))
            });
        }
        kept.survivors = kept.by_bytes.len();
        Ok(())
    }
}
