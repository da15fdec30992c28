//! Keeps safe commands from racing on the same bytes.
//!
//! OpenCL leaves it undefined to write bytes that another queue is using. So each command first
//! takes its turn: it enters its bytes in the memory's ledger, and its queue then waits for the
//! earlier entries that it clashes with. That wait is on the device, and holds up no thread.

use super::ledger::{Claim, ClaimKind, Command};
use super::object::Memory;
use crate::driver::RawHandle;
use crate::error::{Error, ErrorKind, Result};
use crate::run::event::Event;
use crate::run::queue::Queue;
use std::ops::Range;
use std::sync::Arc;
use std::{mem, ptr};

/// One command's claim on one memory object.
pub struct Use<'a> {
    root: &'a Memory,
    claim: Claim,
    mirror: Option<Mirror>,
}

/// An image's [mirror](Memory::mirror), for the time of one turn.
struct Mirror {
    handle: RawHandle,
    /// The buffer and the bytes that it stands for.
    root: RawHandle,
    bytes: Range<usize>,
    is_written: bool,
}

impl Memory {
    /// `bytes` counts from the start of this slice or image.
    pub(in crate::run) fn claim(&self, mut kind: ClaimKind, bytes: Range<usize>) -> Use<'_> {
        let mirror = self.mirror.get().map(|(handle, length)| {
            let (root, bytes) = self.in_root(0..*length);
            Mirror {
                handle: handle.raw(),
                root: root.handle.raw(),
                bytes,
                // Even a command that only reads the image has the mirror to itself.
                is_written: mem::replace(&mut kind, ClaimKind::Write) == ClaimKind::Write,
            }
        });
        let (root, mut bytes) = self.in_root(bytes);
        if !bytes.is_empty() && !self.context.keeps_ranges_apart() {
            bytes = 0..root.bytes;
        }
        let claim = Claim { bytes, kind };
        Use {
            root,
            claim,
            mirror,
        }
    }

    pub(in crate::run) fn claim_all(&self, kind: ClaimKind) -> Use<'_> {
        self.claim(kind, 0..self.bytes)
    }
}

/// A command's right to be queued. If it is dropped, the command counts as ended.
pub struct Turn {
    command: Arc<Command>,
    is_kept: bool,
    /// The commands that it comes after.
    earlier: Vec<Arc<Command>>,
    mirrors: Vec<Mirror>,
}

impl Turn {
    /// Leaves it to the caller to give the command its event, or to end it.
    pub fn keep(mut self) -> Arc<Command> {
        self.is_kept = true;
        Arc::clone(&self.command)
    }

    /// Call it when the command is in `queue`. If the command writes a mirror, this queues copying
    /// that back, and gives the event with which the turn then ends.
    ///
    /// # Safety
    /// It is this turn's queue, and the memory that the turn was taken for is still alive.
    pub unsafe fn write_back(&self, queue: &Queue) -> Result<Option<Event>> {
        let mut last = None;
        for mirror in self.mirrors.iter().filter(|mirror| mirror.is_written) {
            let Range { start, end } = mirror.bytes;
            // SAFETY: it is our turn with the bytes, and the mirror has as many.
            last = Some(unsafe {
                queue.copy_bytes(mirror.handle, 0..end - start, mirror.root, start)
            }?);
        }
        Ok(last)
    }

    /// The queue has been waited for, so the earlier commands have ended, and need their events no
    /// more.
    pub fn end_earlier_commands(&self) {
        self.earlier.iter().for_each(|command| command.end());
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if !self.is_kept {
            self.command.end();
        }
    }
}

impl Queue {
    /// What this queue is given next comes after every earlier command that clashes with `uses`.
    ///
    /// # Errors
    /// If some of the bytes are mapped, or such a command has failed.
    pub(super) fn take_turn<'a>(&self, mut uses: impl AsMut<[Use<'a>]>) -> Result<Turn> {
        let uses = uses.as_mut();
        // Every thread locks two ledgers in the same order.
        uses.sort_by_key(|own| ptr::from_ref(own.root));
        let groups = || uses.chunk_by(|left, right| ptr::eq(left.root, right.root));
        groups().for_each(|group| group[0].root.ledger.tidy());

        let command = Command::new(uses.iter().any(|own| own.claim.kind == ClaimKind::Map));
        let mut ledgers =
            Vec::from_iter(groups().map(|group| (group[0].root.ledger.open(), group)));
        let mut earlier = Vec::new();
        for (ledger, group) in &ledgers {
            for own in *group {
                for (claim, other) in ledger.on(&own.claim.bytes) {
                    if other.is_mapped() {
                        return Err(mapped_error(own, claim));
                    }
                    if claim.kind != ClaimKind::Read || own.claim.kind != ClaimKind::Read {
                        earlier.push(Arc::clone(other));
                    }
                }
            }
        }
        for (ledger, group) in &mut ledgers {
            group
                .iter()
                .for_each(|own| ledger.add(own.claim.clone(), &command));
        }
        drop(ledgers);

        let turn = Turn {
            command,
            is_kept: false,
            earlier,
            mirrors: uses
                .iter_mut()
                .filter_map(|own| own.mirror.take())
                .collect(),
        };
        self.follow(&turn.earlier)?;
        for Mirror {
            handle,
            root,
            bytes,
            ..
        } in &turn.mirrors
        {
            // SAFETY: it is our turn with the bytes, and the mirror has as many.
            let copied = unsafe { self.copy_bytes(*root, bytes.clone(), *handle, 0) };
            copied.inspect_err(|_| drop(self.finish()))?;
        }
        Ok(turn)
    }

    /// Takes a turn, and runs `enqueue`. That queues commands on those bytes, and gives the last
    /// one's event.
    pub(in crate::run) fn start_in_turn<const N: usize>(
        &self,
        uses: [Use<'_>; N],
        enqueue: impl FnOnce() -> Result<Event>,
    ) -> Result<Event> {
        let turn = self.take_turn(uses)?;
        // SAFETY: `uses` borrowed the memory for longer than this call.
        let written_back = |event| Ok(unsafe { turn.write_back(self) }?.unwrap_or(event));
        // After a failure, some commands may be queued with no event to wait for.
        let event = enqueue()
            .and_then(written_back)
            .inspect_err(|_| drop(self.finish()))?;
        turn.keep().set_event(event.clone());
        Ok(event)
    }

    /// A launch takes no turn. But it must not meet a mapping, or overtake one's end on another
    /// queue.
    #[inline]
    pub(in crate::run) fn keep_launch_from_mappings(&self, memory: &Memory) -> Result<()> {
        if memory.root().ledger.has_mappings() {
            return self.follow_mappings(&memory.claim_all(ClaimKind::Write));
        }
        Ok(())
    }

    #[cold]
    fn follow_mappings(&self, own: &Use<'_>) -> Result<()> {
        let mut unmapped = Vec::new();
        for (claim, command) in own.root.ledger.open().on(&own.claim.bytes) {
            if command.is_mapped() {
                return Err(mapped_error(own, claim));
            }
            if claim.kind == ClaimKind::Map {
                unmapped.push(Arc::clone(command));
            }
        }
        self.follow(&unmapped)
    }

    /// Makes this queue wait for those of `commands` that are unfinished in other queues.
    fn follow(&self, commands: &[Arc<Command>]) -> Result<()> {
        let mut unfinished = Vec::new();
        for command in commands {
            let Some(event) = command
                .event_once_queued()
                .filter(|event| !event.is_from(self))
            else {
                continue;
            };
            if event.is_running()? {
                unfinished.push(event);
            } else {
                let outcome = event.wait();
                // So a failure is reported once, and the memory can then be written again.
                command.end();
                outcome?;
            }
        }
        self.wait_for(&Vec::from_iter(&unfinished))
    }
}

#[cold]
fn mapped_error(own: &Use<'_>, mapping: &Claim) -> Error {
    let place = if own.root.context.keeps_ranges_apart() {
        let start = own.root.guards.get().map_or(0, |guards| guards.inner.start);
        let [mapped, needed] = [mapping, &own.claim].map(|claim| {
            claim.bytes.start.saturating_sub(start)..claim.bytes.end.saturating_sub(start)
        });
        format!("the bytes {mapped:?} of the buffer are mapped, and this needs {needed:?}")
    } else {
        "a part of the buffer is mapped, and in this context that counts for all of it".to_owned()
    };
    Error::new(
        ErrorKind::Mapped,
        format!("{place}: drop the mapping first"),
    )
}
