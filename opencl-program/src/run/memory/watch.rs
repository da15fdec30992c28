//! Finds the bytes that one launch has changed and should not have.

use super::host_buffer::HostBuffer;
use super::ledger::ClaimKind;
use super::object::Memory;
use super::room::zeroed_vec;
use super::turns::Turn;
use crate::error::{Result, check_status};
use crate::objects::info::MemFlags;
use crate::run::queue::{HostBytes, Queue};
use opencl_sys::CL_FALSE;
use std::ops::Range;
use std::sync::OnceLock;
use std::{mem, ptr};

/// Room for the guards of 32 buffers.
const PINNED_BYTES: usize = 256 << 10;

/// Bytes of a buffer that owns its memory.
type Zone<'a> = (&'a Memory, Range<usize>);

/// The guards of a launch's buffers, and the bytes of its read-only ones.
pub struct Watch<'a> {
    queue: &'a Queue,
    read_only: Vec<Zone<'a>>,
    guards: Vec<Zone<'a>>,
    /// What all of `read_only` held before the launch, end to end.
    before: HostBytes,
    /// What each of `guards` must hold.
    guard_bytes: Vec<Vec<u8>>,
    /// Keeps other queues from writing the read-only buffers, and sees to the images' mirrors.
    turn: Turn,
}

/// The bytes from the first that has changed to the last.
pub struct Damage<'a> {
    pub root: &'a Memory,
    pub bytes: Range<usize>,
    pub is_in_guard: bool,
}

impl<'a> Watch<'a> {
    /// Waits for the queue's work so far. With each buffer or image comes whether the kernel can
    /// write to it. If it cannot, only the guards are watched, since reading all of a buffer takes time.
    pub fn begin(queue: &'a Queue, buffers: &[(&'a Memory, bool)]) -> Result<Self> {
        let mut read_only = Vec::new();
        let mut guards: Vec<Zone<'a>> = Vec::new();
        let mut guard_bytes = Vec::new();
        for &(memory, can_write) in buffers {
            let (root, bytes) = memory.in_root(0..memory.bytes);
            if can_write && memory.access == MemFlags::READ_ONLY && !bytes.is_empty() {
                read_only.push((root, bytes));
            }
            let is_new = !guards.iter().any(|(known, _)| ptr::eq(*known, root));
            if let Some(own) = root.guards.get().filter(|_| is_new) {
                guards.extend(own.zones().map(|zone| (root, zone)));
                guard_bytes.extend(own.zones().map(|zone| own.bytes_in(&zone)));
            }
        }
        let read = |(root, bytes): &Zone<'a>| root.claim(ClaimKind::Read, bytes.clone());
        let mut uses = Vec::from_iter(read_only.iter().map(read));
        for &(image, can_write) in buffers.iter().filter(|(own, _)| own.mirror.get().is_some()) {
            uses.push(image.claim_all(if can_write {
                ClaimKind::Write
            } else {
                ClaimKind::Read
            }));
        }
        let turn = queue.take_turn(uses)?;
        let before = read_zones(
            queue,
            &read_only,
            Box::new(zeroed_vec::<u8>(bytes_in(&read_only))?),
        )?;
        Ok(Self {
            queue,
            read_only,
            guards,
            before,
            guard_bytes,
            turn,
        })
    }

    /// Waits for the launch. Any guard that it has changed gets its bytes back, so that the next
    /// launch is not blamed.
    pub fn end(self) -> Result<Option<Damage<'a>>> {
        // SAFETY: it is the turn's queue, and we have borrowed its memory.
        if let Err(error) = unsafe { self.turn.write_back(self.queue) } {
            return self.queue.finish().and(Err(error));
        }
        let zones = [&self.read_only[..], &self.guards].concat();
        let found = read_zones(self.queue, &zones, room_for(self.queue, bytes_in(&zones))?)?;
        drop(self.turn);
        let (mut damages, mut place) = (Vec::new(), 0..0);
        for (index, (root, zone)) in zones.into_iter().enumerate() {
            place = place.end..place.end + zone.len();
            let guard = index.checked_sub(self.read_only.len());
            let expected = guard.map_or_else(
                || &self.before[place.clone()],
                |guard| &self.guard_bytes[guard],
            );
            if let Some(changed) = difference(expected, &found[place.clone()]) {
                damages.push(Damage {
                    root,
                    bytes: zone.start + changed.start..zone.start + changed.end,
                    is_in_guard: guard.is_some(),
                });
            }
        }
        if found.len() == PINNED_BYTES {
            let unwanted = self.queue.guard_room().lock().replace(found);
            drop(unwanted);
        }
        for damage in damages.iter().filter(|damage| damage.is_in_guard) {
            // The damage is the error to report.
            let _ = damage.root.write_guards(self.queue);
        }
        // A long overrun can reach the next buffer, so a guard's start is the likeliest cause.
        let starts_at_an_end = |damage: &Damage<'_>| {
            let end = damage.root.guards.get().map(|guards| guards.inner.end);
            end.is_some_and(|end| (end..end + size_of::<u64>()).contains(&damage.bytes.start))
        };
        Ok(damages
            .into_iter()
            .min_by_key(|damage| !starts_at_an_end(damage)))
    }
}

fn difference(expected: &[u8], found: &[u8]) -> Option<Range<usize>> {
    if expected == found {
        return None;
    }
    let pairs = || expected.iter().zip(found);
    let differs = |(expected, found): (&u8, &u8)| expected != found;
    Some(pairs().position(differs)?..pairs().rposition(differs)? + 1)
}

fn bytes_in(zones: &[Zone<'_>]) -> usize {
    zones.iter().map(|(_, zone)| zone.len()).sum()
}

/// At least `bytes`. On NVIDIA, each read into ordinary memory takes 50 µs, and holds up the next.
fn room_for(queue: &Queue, bytes: usize) -> Result<HostBytes> {
    // Pinned memory holds the context's helper queue, which must not hold it in turn.
    let helper = queue
        .context()
        .helper_queue(queue.device())
        .and_then(OnceLock::get);
    let is_helper = helper.is_some_and(|helper| helper.raw() == queue.as_raw());
    if bytes <= PINNED_BYTES && !queue.device().is_cpu() && !is_helper {
        if let Some(kept) = queue.guard_room().lock().take() {
            return Ok(kept);
        }
        if let Ok(pinned) = HostBuffer::<u8>::zeroed(queue.context(), PINNED_BYTES) {
            return Ok(Box::new(pinned));
        }
    }
    Ok(Box::new(zeroed_vec::<u8>(bytes)?))
}

/// Reads them end to end into `room`, with one wait, which is for the queue's earlier work too.
/// They take no turn: the watch has one for the read-only buffers, and no other command has a
/// guard's bytes.
fn read_zones(queue: &Queue, zones: &[Zone<'_>], mut room: HostBytes) -> Result<HostBytes> {
    let mut rest = &mut room[..];
    let queued = zones.iter().try_for_each(|(root, zone)| {
        let host;
        (host, rest) = mem::take(&mut rest).split_at_mut(zone.len());
        let _no_release = queue.context().keep_slices();
        // SAFETY: the zone is inside the buffer and not empty. `host` has as many bytes, and is
        // left alone until the queue has finished, or else for ever.
        let status = queue.call(|api| unsafe {
            api.clEnqueueReadBuffer(
                queue.as_raw(),
                root.handle.raw(),
                CL_FALSE,
                zone.start,
                zone.len(),
                host.as_mut_ptr().cast(),
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        });
        check_status("clEnqueueReadBuffer", status)
    });
    // After a kernel's fault, the wait's error is the one that says so.
    if let Err(error) = queue.finish() {
        mem::forget(room);
        return Err(error);
    }
    queued.map(|()| room)
}
