//! A memory object, and the rule that lets safe code use one from several queues.
//!
//! OpenCL leaves it undefined what happens when two queues use the same bytes at once. So each safe
//! command first takes the memory's lock, and waits for any unfinished command of another queue.
//! A buffer, its sub-buffers and the images made of them all have one lock.

use crate::driver::exit::InDriver;
use crate::driver::locks::{Guard, Lock, LockRank};
use crate::driver::{Driver, Handle, RawHandle};
use crate::error::{ErrorKind, Result, check_status};
use crate::objects::Context;
use crate::objects::info::{InfoSource, InfoType, MemInfo, read_info};
use crate::run::event::Event;
use crate::run::queue::Queue;
use opencl_sys::Api;
use std::collections::HashMap;
use std::ops::Range;
use std::ptr;
use std::sync::{Arc, Weak};

/// What a `Buffer` or an `Image` shares with its clones.
///
/// Fields drop in order, so each part is released before its parent.
pub struct Memory {
    pub(super) kept_slices: Lock<KeptSlices>,
    pub handle: Handle,
    pub context: Context,
    pub bytes: usize,
    pub parent: Option<Parent>,
    /// Only the [`root`](Self::root)'s are used.
    commands: Lock<Commands>,
}

/// The sub-buffers that a buffer keeps alive on PoCL 7. `kept_slices.rs` says why.
#[derive(Default)]
pub(super) struct KeptSlices {
    pub by_bytes: HashMap<Range<usize>, Handle>,
    /// How many were left by the last look for dropped ones.
    pub survivors: usize,
}

/// A memory's fills and copies.
#[derive(Default)]
pub(super) struct Commands {
    /// It may not have ended.
    last: Option<Arc<Command>>,
    /// Those of its copies that are still the last command of the other memory.
    shared: Vec<Weak<Command>>,
}

/// The event of a fill or copy.
///
/// On Intel and Rusticl an event keeps its command's buffers allocated. So a memory that is dropped
/// takes the events of its copies away, and is freed though the other memory stays.
type Command = Lock<Option<Event>>;

impl Commands {
    fn last_event(&self) -> Option<Event> {
        self.last.as_ref()?.lock().clone()
    }

    fn add(&mut self, command: &Arc<Command>, is_shared: bool) {
        self.last = Some(Arc::clone(command));
        if is_shared {
            if self.shared.len() == self.shared.capacity() {
                self.shared.retain(|copy| copy.strong_count() > 0);
                self.shared.reserve(self.shared.len());
            }
            self.shared.push(Arc::downgrade(command));
        }
    }
}

/// The whole buffer whose bytes a sub-buffer or an image uses.
pub struct Parent {
    pub memory: Arc<Memory>,
    pub offset: usize,
}

impl Memory {
    pub fn register(
        handle: Handle,
        context: &Context,
        bytes: usize,
        parent: Option<Parent>,
    ) -> Arc<Self> {
        let raw = handle.raw();
        let memory = Self {
            kept_slices: Lock::new(LockRank::KeptSlices, KeptSlices::default()),
            handle,
            context: context.clone(),
            bytes,
            parent,
            commands: Lock::new(LockRank::MemoryUse, Commands::default()),
        };
        context.driver().registry().find_or_insert(raw, memory)
    }

    /// The object that owns the bytes.
    fn root(&self) -> &Self {
        self.parent.as_ref().map_or(self, |parent| &parent.memory)
    }

    /// Until the guard is dropped, no safe command on these bytes is queued.
    pub(super) fn exclude_commands(&self) -> Guard<'_, Commands> {
        self.root().commands.lock()
    }

    /// That object, and where these of our bytes are in it.
    pub(super) fn in_root(&self, bytes: Range<usize>) -> (&Self, Range<usize>) {
        let offset = self.parent.as_ref().map_or(0, |parent| parent.offset);
        (self.root(), offset + bytes.start..offset + bytes.end)
    }

    /// # Safety
    /// `raw` is a live memory object of this driver.
    pub unsafe fn read_info<T: InfoType>(
        driver: Driver,
        raw: RawHandle,
        query: MemInfo,
    ) -> Result<T> {
        read_info(
            driver,
            "clGetMemObjectInfo",
            query.param(),
            |api, name, out| {
                // SAFETY: the caller vouches for the handle, and `read_info` for the answer's
                // buffer.
                unsafe { api.clGetMemObjectInfo(raw, name, out.room, out.value, out.size) }
            },
        )
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // The memory may live on through a raw handle, or be the host's own.
        let commands = self.commands.get_mut();
        if let Some(event) = commands.last_event()
            && InDriver::try_enter().is_none_or(|_in_driver| event.wait().is_err())
        {
            return;
        }
        // The earlier commands ended before the last.
        for copy in commands.shared.iter().filter_map(Weak::upgrade) {
            // The event is released after the lock.
            let event = copy.lock().take();
            drop(event);
        }
    }
}

impl InfoSource<MemInfo> for Memory {
    fn answer<T: InfoType>(&self, query: MemInfo) -> Result<T> {
        query.param().require_support(self.context.version())?;
        match query {
            MemInfo::Context => T::known(self.context.clone()),
            // SAFETY: `self` keeps the object alive.
            _ => unsafe { Self::read_info(self.handle.driver(), self.handle.raw(), query) },
        }
    }
}

impl Queue {
    /// Runs `copy`, which calls the driver's `function` to move bytes between `memory` and the
    /// host, and waits for it.
    pub(in crate::run) fn run_transfer(
        &self,
        function: &str,
        memory: &Memory,
        copy: impl FnOnce(&Api) -> i32,
    ) -> Result<()> {
        let mut commands = self.take_turn(memory)?;
        let status = self.handle().call_and_wait(copy);
        // A blocking write may return before the memory has changed, and a failed copy, or any
        // on Rusticl, before the driver has let go of the host's memory.
        let finished = self.finish();
        if finished
            .as_ref()
            .is_err_and(|error| error.kind() == ErrorKind::KernelFault)
        {
            // NVIDIA's copy says only that it is out of resources.
            return finished;
        }
        check_status(function, status)?;
        finished?;
        commands.last = None;
        Ok(())
    }

    /// Runs `enqueue`, which queues commands on one or two memory objects, and returns the event of
    /// the last.
    pub(in crate::run) fn start_on_device<const N: usize>(
        &self,
        memories: [&Memory; N],
        enqueue: impl FnOnce() -> Result<Event>,
    ) -> Result<Event> {
        let mut roots = Vec::from(memories.map(Memory::root));
        roots.sort_by_key(|root| ptr::from_ref(*root));
        roots.dedup_by_key(|root| ptr::from_ref(*root));
        let turns = roots.into_iter().map(|root| self.take_turn(root));
        let mut turns = turns.collect::<Result<Vec<_>>>()?;

        // After a failure, some commands may be queued with no event to wait for.
        let event = enqueue().inspect_err(|_| drop(self.finish()))?;
        let command = Arc::new(Lock::new(LockRank::CommandEvent, Some(event.clone())));
        let is_shared = turns.len() > 1;
        for commands in &mut turns {
            commands.add(&command, is_shared);
        }
        Ok(event)
    }

    /// Until the guard is dropped, this queue is the only one with a safe command on `memory`.
    fn take_turn<'a>(&self, memory: &'a Memory) -> Result<Guard<'a, Commands>> {
        let mut commands = memory.exclude_commands();
        if let Some(event) = commands.last_event()
            && !event.is_from(self)
        {
            let waited = event.wait();
            // A command's failure is reported once, so that the memory can be written again.
            if waited.is_ok() || event.has_failed() {
                commands.last = None;
            }
            waited?;
        }
        Ok(commands)
    }
}
