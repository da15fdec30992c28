//! The state behind a buffer or an image.

use super::ledger::Ledger;
use crate::driver::exit::InDriver;
use crate::driver::locks::{Lock, LockRank};
use crate::driver::{Driver, Handle, RawHandle};
use crate::error::Result;
use crate::objects::Context;
use crate::objects::info::{InfoSource, InfoType, MemFlags, MemInfo, read_info};
use std::collections::HashMap;
use std::fmt;
use std::mem::{self, ManuallyDrop};
use std::ops::Range;
use std::ptr;
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard};

/// What a `Buffer` or an `Image` shares with its clones.
pub struct Memory {
    pub(super) kept_slices: Lock<KeptSlices>,
    /// Whether it has ever had a slice. Only a driver's calls are made under this lock.
    was_sliced: RwLock<bool>,
    pub(in crate::run) handle: ManuallyDrop<Handle>,
    pub context: Context,
    pub bytes: usize,
    pub(in crate::run) parent: Option<Parent>,
    /// `READ_ONLY`, `WRITE_ONLY` or neither, for what kernels may do.
    pub access: MemFlags,
    /// Only the [`root`](Self::root)'s is used, so a buffer shares it with its slices and images.
    pub(super) ledger: Ledger,
    /// It is set if no caller sees this buffer, whose only job is to hold another and its guards.
    pub(super) guards: OnceLock<Guards>,
    /// For an image of a buffer that has guards: the buffer that the driver's image is really of.
    /// PoCL refuses a sub-buffer for that, and Rusticl misreads one. So each turn with the image
    /// copies the pixels there, and back if it writes them. With it comes how many bytes those are.
    pub(in crate::run) mirror: OnceLock<(Handle, usize)>,
}

/// Where a buffer lies between its guards. `guards.rs` has the rest.
pub(super) struct Guards {
    pub inner: Range<usize>,
    /// It repeats from the start of the first guard on.
    pub pattern: [u8; 8],
}

/// The sub-buffers that a buffer keeps alive on PoCL 7. `kept_slices.rs` says why.
#[derive(Default)]
pub(super) struct KeptSlices {
    pub by_bytes: HashMap<Range<usize>, Handle>,
    /// How many were left by the last look for dropped ones.
    pub survivors: usize,
}

/// The whole buffer whose bytes a slice or an image uses. A buffer with guards has a parent too,
/// which holds both.
pub struct Parent {
    pub memory: Arc<Memory>,
    pub offset: usize,
}

impl Memory {
    pub(in crate::run) fn register(
        handle: Handle,
        context: &Context,
        flags: MemFlags,
        bytes: usize,
        parent: Option<Parent>,
    ) -> Arc<Self> {
        let raw = handle.raw();
        let memory = Self {
            kept_slices: Lock::new(LockRank::KeptSlices, KeptSlices::default()),
            handle: ManuallyDrop::new(handle),
            context: context.clone(),
            bytes,
            parent,
            access: flags & (MemFlags::READ_ONLY | MemFlags::WRITE_ONLY),
            was_sliced: RwLock::new(false),
            ledger: Ledger::new(),
            guards: OnceLock::new(),
            mirror: OnceLock::new(),
        };
        context.driver().registry().find_or_insert(raw, memory)
    }

    /// The object that owns the bytes.
    #[inline]
    pub fn root(&self) -> &Self {
        let mut memory = self;
        while let Some(parent) = &memory.parent {
            memory = &parent.memory;
        }
        memory
    }

    pub(in crate::run) fn has_guards(&self) -> bool {
        self.root().guards.get().is_some()
    }

    /// Its parent, unless that is only there for its guards.
    pub(in crate::run) fn visible_parent(&self) -> Option<&Parent> {
        (self.parent.as_ref()).filter(|parent| parent.memory.guards.get().is_none())
    }

    /// While the guard lives it has no slice, so a call on it may block without
    /// [`Context::keep_slices`]. `None` if it has had one, or the driver does not care.
    pub(super) fn keep_unsliced(&self) -> Option<RwLockReadGuard<'_, bool>> {
        let matters = self.context.driver().quirks().slices_race_with_commands;
        let guard = matters.then(|| {
            self.was_sliced
                .read()
                .unwrap_or_else(PoisonError::into_inner)
        });
        guard.filter(|was_sliced| !**was_sliced)
    }

    /// Call it before making a slice. The first time, it waits for those calls.
    pub(super) fn note_slice(&self) {
        if self.keep_unsliced().is_some() {
            *self
                .was_sliced
                .write()
                .unwrap_or_else(PoisonError::into_inner) = true;
        }
    }

    /// That object, and where these of our bytes are in it.
    ///
    /// All our commands go to that object. OpenCL does not define a copy between a buffer
    /// and its own sub-buffer, and NVIDIA crashes if a sub-buffer is released under a transfer or a
    /// mapping.
    pub(in crate::run) fn in_root(&self, bytes: Range<usize>) -> (&Self, Range<usize>) {
        match &self.parent {
            Some(Parent { memory, offset }) => {
                memory.in_root(offset + bytes.start..offset + bytes.end)
            }
            None => (self, bytes),
        }
    }

    /// # Safety
    /// `raw` is a live memory object of this driver.
    pub(in crate::run) unsafe fn read_info<T: InfoType>(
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
        if let Some(_in_driver) = InDriver::try_enter() {
            self.ledger.wait_for_all();
        }
        // Each part is released before its parent.
        let kept_slices = mem::take(&mut *self.kept_slices.lock());
        drop(kept_slices);
        let _no_commands = self.parent.is_some().then(|| self.context.change_slices());
        // SAFETY: this is the handle's last use.
        unsafe { ManuallyDrop::drop(&mut self.handle) };
    }
}

impl InfoSource<MemInfo> for Memory {
    fn answer<T: InfoType>(&self, query: MemInfo) -> Result<T> {
        query.param().require_support(self.context.version())?;
        let (has_guards, parent) = (self.has_guards(), self.visible_parent());
        match query {
            MemInfo::Context => T::known(self.context.clone()),
            // The driver would tell of the buffer that holds the guards.
            MemInfo::Offset if has_guards => T::known(parent.map_or(0, |parent| parent.offset)),
            MemInfo::AssociatedMemObject if has_guards => {
                T::known(parent.map_or(ptr::null_mut(), |parent| parent.memory.handle.raw()))
            }
            // SAFETY: `self` keeps the object alive.
            _ => unsafe { Self::read_info(self.handle.driver(), self.handle.raw(), query) },
        }
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Memory").field(&self.handle.raw()).finish()
    }
}
