//! Under `OPENCL_PROGRAM_CHECK`, each new buffer is a part of a larger one, with a *guard* of known
//! bytes before it and another after it. A kernel that changes those has left the buffer.

use super::host_copy::{Direction, HostCopy, Place};
use super::object::{Guards, Memory, Parent};
use super::room::{device_with_room, new_buffer};
use super::sub_buffer::alignment_in_bytes;
use crate::driver::switches;
use crate::error::Result;
use crate::objects::Context;
use crate::objects::info::{MemFlags, Version};
use crate::run::queue::Queue;
use crate::run::rust_type::RustType;
use std::ops::Range;
use std::sync::Arc;

const GUARD_BYTES: usize = 4096;

impl Memory {
    /// A new buffer of `bytes` between guards, whose own bytes are not written yet. `None` if
    /// launches are not checked in that way, or the guards would make it too large.
    pub(super) fn with_guards(
        context: &Context,
        access: MemFlags,
        bytes: usize,
        element: RustType,
    ) -> Result<Option<Arc<Self>>> {
        let has_sub_buffers = context.version() >= Version::V1_1;
        if !switches::checks_launches() || context.reports_faults() || !has_sub_buffers {
            return Ok(None);
        }
        let start = GUARD_BYTES.next_multiple_of(alignment_in_bytes(context)?);
        let inner = start..start.saturating_add(bytes);
        let room = device_with_room(context.devices(), inner.end.saturating_add(GUARD_BYTES), 1);
        let Ok((device, all_bytes)) = room else {
            return Ok(None);
        };
        let handle = new_buffer(context, MemFlags::READ_WRITE, all_bytes, None)?;
        let outer = Self::register(handle, context, MemFlags::READ_WRITE, all_bytes, None);
        let pattern = signalling_nan(element);
        outer.guards.get_or_init(|| Guards { inner, pattern });
        outer.write_guards(&Queue::helper(context, device)?)?;

        // OpenCL has no empty sub-buffers, so an empty buffer gets the second guard's first byte.
        // SAFETY: `outer` is a whole buffer, and the bytes are aligned and inside it.
        let handle = unsafe { outer.sub_buffer(&(start..start + bytes.max(1)), access) }?;
        let parent = Parent {
            memory: outer,
            offset: start,
        };
        Ok(Some(Self::register(
            handle,
            context,
            access,
            bytes,
            Some(parent),
        )))
    }

    /// Gives the guards in this buffer their bytes, if it holds any.
    pub(super) fn write_guards(&self, queue: &Queue) -> Result<()> {
        let Some(guards) = self.guards.get() else {
            return Ok(());
        };
        for zone in guards.zones() {
            let bytes = guards.bytes_in(&zone);
            let copy = HostCopy {
                queue: queue.clone(),
                memory: self,
                place: Place::Bytes(zone),
                direction: Direction::ToDevice,
            };
            // SAFETY: the zone has as many bytes, which are only read.
            unsafe { copy.run(bytes.as_ptr().cast_mut().cast()) }?;
        }
        Ok(())
    }
}

impl Guards {
    /// The guard before the buffer, and the one after it.
    pub fn zones(&self) -> [Range<usize>; 2] {
        let Range { start, end } = self.inner;
        [start - GUARD_BYTES..start, end..end + GUARD_BYTES]
    }

    /// What one of those must hold.
    pub fn bytes_in(&self, zone: &Range<usize>) -> Vec<u8> {
        let mut pattern = self.pattern;
        pattern.rotate_left(zone.start % self.pattern.len());
        pattern.repeat(GUARD_BYTES / pattern.len())
    }
}

/// A stray read of it shows as a NaN in the results. And any arithmetic changes its bits, so `+=`
/// is caught too, which with a quiet NaN it would not be.
fn signalling_nan(element: RustType) -> [u8; 8] {
    let floats = element.shape.filter(|shape| shape.is_float);
    let bits: u64 = match floats.map(|shape| shape.lane_bytes) {
        Some(2) => 0x7d25_7d25_7d25_7d25,
        Some(8) => 0x7ff4_a5a5_a5a5_a5a5,
        _ => 0x7fa5_a5a5_7fa5_a5a5,
    };
    bits.to_ne_bytes()
}
