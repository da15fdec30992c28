//! The commands that may still be using a buffer or image, and the bytes that each uses.
//!
//! A command is entered here before it is queued, and gets its event afterwards. So the ledger's
//! lock is never held during a driver's call.

use crate::driver::locks::{Guard, Lock, LockRank};
use crate::run::event::Event;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, OnceLock};

/// Below this many entries, we do not ask the driver which have ended.
const FEW_ENTRIES: usize = 16;
/// With this many unfinished, a new command waits for the older half. Each looks at all the others.
const MAX_ENTRIES: usize = 256;

/// One transfer, fill, copy or mapping. A copy is in the ledgers of both its sides.
pub struct Command {
    /// The host has these bytes, or is about to. The event comes when it gives them back.
    is_mapped: AtomicBool,
    has_ended: AtomicBool,
    /// It is set once the command has an event, or has ended without one.
    queued: OnceLock<()>,
    /// It is dropped at the end, since on Intel and Rusticl an event keeps its buffers allocated.
    event: Lock<Option<Event>>,
}

impl Command {
    pub fn new(is_mapping: bool) -> Arc<Self> {
        Arc::new(Self {
            is_mapped: AtomicBool::new(is_mapping),
            has_ended: AtomicBool::new(false),
            queued: OnceLock::new(),
            event: Lock::new(LockRank::CommandEvent, None),
        })
    }

    /// The command is in a queue, and ends with `event`.
    pub fn set_event(&self, event: Event) {
        *self.event.lock() = Some(event);
        let _ = self.queued.set(());
        self.is_mapped.store(false, Release);
    }

    /// The command has ended, or was never queued.
    pub fn end(&self) {
        // The event is released after the lock.
        let event = self.event.lock().take();
        self.has_ended.store(true, Release);
        let _ = self.queued.set(());
        self.is_mapped.store(false, Release);
        drop(event);
    }

    pub fn is_mapped(&self) -> bool {
        self.is_mapped.load(Acquire)
    }

    /// `None` if it has ended. While another thread is still queueing it, this waits.
    pub fn event_once_queued(&self) -> Option<Event> {
        self.queued.wait();
        self.event()
    }

    fn event(&self) -> Option<Event> {
        self.event.lock().clone()
    }
}

/// What a command does with some bytes.
#[derive(Clone)]
pub struct Claim {
    pub bytes: Range<usize>,
    pub kind: ClaimKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClaimKind {
    Read,
    Write,
    Map,
}

impl Claim {
    pub fn overlaps(&self, bytes: &Range<usize>) -> bool {
        self.bytes.start.max(bytes.start) < self.bytes.end.min(bytes.end)
    }
}

pub struct Ledger {
    entries: Lock<Entries>,
    /// Whether some entry is of a mapping. A launch reads only this, unless one is.
    has_mappings: AtomicBool,
}

struct Entries {
    /// From the oldest on.
    list: Vec<(Claim, Arc<Command>)>,
    /// At this length, we next ask the driver which have ended.
    next_look: usize,
}

/// A ledger that no other thread can change.
pub struct OpenLedger<'a> {
    entries: Guard<'a, Entries>,
    has_mappings: &'a AtomicBool,
}

impl Ledger {
    pub fn new() -> Self {
        let entries = Entries {
            list: Vec::new(),
            next_look: FEW_ENTRIES,
        };
        Self {
            entries: Lock::new(LockRank::Ledger, entries),
            has_mappings: AtomicBool::new(false),
        }
    }

    #[inline]
    pub fn has_mappings(&self) -> bool {
        self.has_mappings.load(Relaxed)
    }

    /// Locks it, and strikes out the commands that are known to have ended.
    pub fn open(&self) -> OpenLedger<'_> {
        let mut entries = self.entries.lock();
        entries
            .list
            .retain(|(_, command)| !command.has_ended.load(Acquire));
        let has_mappings = entries
            .list
            .iter()
            .any(|(claim, _)| claim.kind == ClaimKind::Map);
        self.has_mappings.store(has_mappings, Relaxed);
        OpenLedger {
            entries,
            has_mappings: &self.has_mappings,
        }
    }

    /// Keeps the ledger short. Call it before a new entry.
    pub fn tidy(&self) {
        let ledger = self.open();
        if ledger.entries.list.len() < ledger.entries.next_look {
            return;
        }
        let commands = ledger.into_commands();
        let must_end = if commands.len() >= MAX_ENTRIES {
            commands.len() / 2
        } else {
            0
        };
        for (index, command) in commands.iter().enumerate() {
            let Some(event) = command.event() else {
                continue;
            };
            // Seeing that it has ended is not enough to make its bytes show elsewhere, and a wait
            // is.
            if index < must_end || event.has_ended() {
                // A failure is left for the command's own event to report.
                if event.wait().is_ok() || event.has_ended() {
                    command.end();
                }
            }
        }
        let entries = &mut self.open().entries;
        entries.next_look = (2 * entries.list.len()).clamp(FEW_ENTRIES, MAX_ENTRIES);
    }

    /// Waits for every command that is in a queue.
    pub fn wait_for_all(&self) {
        for command in self.open().into_commands() {
            if let Some(event) = command.event() {
                let _ = event.wait();
                command.end();
            }
        }
    }
}

impl OpenLedger<'_> {
    /// The entries that have some of these bytes.
    pub fn on(&self, bytes: &Range<usize>) -> impl Iterator<Item = &(Claim, Arc<Command>)> {
        let entries = self.entries.list.iter();
        entries.filter(|(claim, _)| claim.overlaps(bytes))
    }

    pub fn add(&mut self, claim: Claim, command: &Arc<Command>) {
        if claim.kind == ClaimKind::Map {
            self.has_mappings.store(true, Relaxed);
        }
        self.entries.list.push((claim, Arc::clone(command)));
    }

    fn into_commands(self) -> Vec<Arc<Command>> {
        let entries = self.entries.list.iter();
        entries.map(|(_, command)| Arc::clone(command)).collect()
    }
}
