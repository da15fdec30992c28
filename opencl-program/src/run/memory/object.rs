//! A memory object, and the rule that lets safe code use one from several queues.
//!
//! OpenCL leaves it undefined what happens when two queues use the same bytes at once. So each safe
//! command first takes the memory's lock, and waits for any unfinished command of another queue.
//! A buffer, its sub-buffers and the images made of them all have one lock.

use crate::driver::exit::InDriver;
use crate::driver::locks::{Guard, Lock, LockRank};
use crate::driver::{Driver, Handle, RawHandle};
use crate::error::{Error, ErrorKind, Result, check_status};
use crate::objects::info::{InfoSource, InfoType, MemInfo, device_info, read_info};
use crate::objects::{Context, Device};
use crate::run::event::Event;
use crate::run::queue::Queue;
use opencl_sys::Api;
use std::ops::Range;
use std::ptr;
use std::sync::Arc;

/// What a `Buffer` or an `Image` shares with its clones.
///
/// Fields drop in order, so each part is released before its parent.
pub struct Memory {
    /// Its sub-buffers by their bytes, on a driver where they must stay for as long as it does.
    pub(super) kept_slices: Lock<Vec<(Range<usize>, Handle)>>,
    pub handle: Handle,
    pub context: Context,
    pub bytes: usize,
    pub parent: Option<Parent>,
    /// The last fill or copy, which may not have ended. Only the [`root`](Self::root)'s is used.
    last_command: Lock<Option<Event>>,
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
            kept_slices: Lock::new(LockRank::KeptSlices, Vec::new()),
            handle,
            context: context.clone(),
            bytes,
            parent,
            last_command: Lock::new(LockRank::MemoryUse, None),
        };
        context.driver().registry().find_or_insert(raw, memory)
    }

    /// The object that owns the bytes.
    fn root(&self) -> &Self {
        self.parent.as_ref().map_or(self, |parent| &parent.memory)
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
        let last_command = self.last_command.get_mut().take();
        if let Some(event) = last_command
            && let Some(_in_driver) = InDriver::try_enter()
        {
            let _ = event.wait();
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
        let mut last_command = self.take_turn(memory)?;
        let status = self.call(copy);
        // A blocking write may return before the memory has changed, and a failed copy, or any
        // on Rusticl, before the driver has let go of the host's memory.
        let finished = self.finish();
        check_status(function, status)?;
        finished?;
        *last_command = None;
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
        let mut last_commands = turns.collect::<Result<Vec<_>>>()?;

        // After a failure, some commands may be queued with no event to wait for.
        let event = enqueue().inspect_err(|_| drop(self.finish()))?;
        for last_command in &mut last_commands {
            **last_command = Some(event.clone());
        }
        Ok(event)
    }

    /// Until the guard is dropped, this queue is the only one with a safe command on `memory`.
    fn take_turn<'a>(&self, memory: &'a Memory) -> Result<Guard<'a, Option<Event>>> {
        let mut last_command = memory.root().last_command.lock();
        if let Some(event) = &*last_command
            && !event.is_from(self)
        {
            let waited = event.wait();
            // A command's failure is reported once, so that the memory can be written again.
            if waited.is_ok() || event.has_failed() {
                *last_command = None;
            }
            waited?;
        }
        Ok(last_command)
    }
}

/// The first of `devices` that can hold `len` values of `size` bytes in one object, and their
/// bytes.
pub fn device_with_room<'a>(
    devices: impl IntoIterator<Item = &'a Device>,
    len: usize,
    size: usize,
) -> Result<(&'a Device, usize)> {
    let mut largest = 0;
    for device in devices {
        let limit = device.info(device_info::MaxMemAllocSize)?;
        match len.checked_mul(size) {
            Some(bytes) if bytes as u64 <= limit => return Ok((device, bytes)),
            _ => largest = largest.max(limit),
        }
    }
    let summary =
        format!("{len} values pass the largest buffer or image, which has {largest} bytes");
    Err(Error::new(ErrorKind::OutOfDeviceMemory, summary))
}
