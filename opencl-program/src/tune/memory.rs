//! Remembering a winner in the cache's folder.
//!
//! The key has all that is cheap to know: the builder with its sources' text, the device, the space
//! and the caller's keys. Headers would take resolving every variant, since a define may choose
//! them. So the record lists those that any variant has read, each with its hash, and the
//! paths where one was looked for in vain.

use super::search::Standings;
use super::space::{Axis, Variant};
use crate::driver::switches;
use crate::error::{ErrorCode, ErrorKind, Result};
use crate::format::identity_bytes;
use crate::objects::info::device_info;
use crate::objects::{Bypass, CacheStatus, Context, Device, DeviceIdentity, Program};
use crate::pipeline::{Claim, ProgramBuilder, Store};
use crate::text::decode;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

/// It goes into the key, so that a change to [`Record`] needs only a new number here. An old record
/// is then never read, which costs one search.
const RECORD_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Record {
    /// The winner's [position](Variant::position).
    position: usize,
    /// Of the winner's text. It shows an edit between the hashing and the build, and an upgrade
    /// that gives the driver another text.
    fingerprint: [u8; 32],
    files: FileHashes,
}

/// `None` for a file that is absent, or cannot be read.
#[derive(Serialize, Deserialize)]
pub struct FileHashes(Vec<(PathBuf, Option<[u8; 32]>)>);

impl FileHashes {
    fn of(builders: &[ProgramBuilder]) -> Self {
        let mut paths = BTreeSet::new();
        for builder in builders {
            // Where the includes are left to the driver, a missing header does not stop the
            // reading.
            let by_driver = |_| builder.clone().driver_includes(true).resolve();
            if let Ok(source) = builder.resolve().or_else(by_driver) {
                paths.extend(source.files().iter().chain(&source.absent_files).cloned());
            }
        }
        let with_hash = |path: PathBuf| {
            let hash = hash_of_file(&path);
            (path, hash)
        };
        Self(paths.into_iter().map(with_hash).collect())
    }

    fn are_current(&self) -> bool {
        let mut files = self.0.iter();
        files.all(|(path, hash)| hash_of_file(path) == *hash)
    }
}

fn hash_of_file(path: &Path) -> Option<[u8; 32]> {
    let text = decode::read_file(path, &fs::metadata(path).ok()?).ok()?;
    Some(blake3::hash(&text).into())
}

/// Lets any `Hash` value go into a key.
#[derive(Debug, Clone, Default)]
pub struct KeyHasher(blake3::Hasher);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        bytemuck::pod_read_unaligned(&self.0.finalize().as_bytes()[..8])
    }
}

/// The place of one search's winner.
pub struct Memory<'a> {
    /// `None` if there is no cache.
    store: Option<Store>,
    key: blake3::Hash,
    identity: DeviceIdentity,
    base: &'a ProgramBuilder,
    variants: &'a [Variant],
    /// The faults that were worked around so far.
    pub notes: Vec<String>,
}

impl<'a> Memory<'a> {
    /// `callers_keys` holds what the caller has given to `Tuner::key`.
    pub fn open(
        base: &'a ProgramBuilder,
        device: &Device,
        axes: &[Axis],
        variants: &'a [Variant],
        callers_keys: &KeyHasher,
    ) -> Result<Self> {
        let identity = device.identity()?;
        let mut key = KeyHasher::default();
        (RECORD_VERSION, callers_keys.0.finalize()).hash(&mut key);
        base.hash_program(&mut key);
        let sources: Vec<_> = base.source_files().map(hash_of_file).collect();
        let positions: Vec<usize> = variants.iter().map(|variant| variant.position).collect();
        (sources, axes, positions).hash(&mut key);
        // A part of a device runs the same code as the whole, but not as fast.
        let units = device.info(device_info::MaxComputeUnits)?;
        (identity_bytes(&identity), device.platform().stamp(), units).hash(&mut key);

        let mut memory = Self {
            store: None,
            key: key.0.finalize(),
            identity,
            base,
            variants,
            notes: Vec::new(),
        };
        match Store::open(base.chosen_cache()) {
            Ok(store) => memory.store = Some(store),
            Err(Bypass::Off) => {}
            Err(reason) => memory.note(format!("the winner was not stored: {reason}")),
        }
        Ok(memory)
    }

    /// The stored winner and its program, if nothing has changed since its search.
    pub fn recall(&mut self, context: &Context) -> Option<(Variant, Program)> {
        let record = self.read_record()?;
        if !record.files.are_current() {
            return None;
        }
        let mut variants = self.variants.iter();
        let winner = variants.find(|variant| variant.position == record.position)?;
        let program = match winner.builder(self.base).build(context) {
            Ok(program) => program,
            Err(error) => {
                self.note(format!(
                    "the stored winner did not build, so the search ran again: {error}"
                ));
                return None;
            }
        };
        let is_same_code = program.provenance()?.fingerprint.0 == record.fingerprint;
        is_same_code.then(|| (winner.clone(), program))
    }

    fn read_record(&mut self) -> Option<Record> {
        let read = self.store.as_ref()?.read_winner(self.key);
        read.unwrap_or_else(|error| {
            self.note(format!(
                "the stored winner was no good, so the search ran again: {error}"
            ));
            None
        })
    }

    /// For when a search has found that an earlier winner no longer works.
    pub fn forget(&self) {
        if let Some(store) = &self.store {
            store.remove_winner(self.key);
        }
    }

    /// Waits for any other search on this device, whose compiling and kernels would spoil our
    /// times. `None` if we must go on without the claim.
    pub fn claim_device(&mut self) -> Option<Claim> {
        // A closure has called a tuner of its own, which would wait for the search that it is in.
        if IS_SEARCHING.get() {
            return None;
        }
        loop {
            match self.store.as_ref()?.claim_device(&self.identity) {
                Ok(Some(claim)) => return Some(claim),
                // That search has ended, and another may have begun.
                Ok(None) => {}
                Err(reason) => {
                    self.note(reason);
                    return None;
                }
            }
        }
    }

    /// Call it before the builds, so that an edit during the search leads to another search. With
    /// no cache it reads nothing.
    pub fn hash_files(&self, builders: &[ProgramBuilder]) -> FileHashes {
        FileHashes::of(if self.store.is_some() { builders } else { &[] })
    }

    pub fn remember(&mut self, standings: &Standings, files: FileHashes) {
        let (Some(store), Some((winner, program))) = (&self.store, standings.winner()) else {
            return;
        };
        let fingerprint = program.provenance().map(|known| known.fingerprint);
        let record = Record {
            position: winner.position,
            fingerprint: fingerprint.unwrap_or_default().0,
            files,
        };
        let write = || store.write_winner(self.key, &record).err();
        let obstacle = reason_not_to_store(standings).or_else(|| Some(write()?.to_string()));
        if let Some(reason) = obstacle {
            self.note(format!("the winner was not stored: {reason}"));
        }
    }

    fn note(&mut self, note: String) {
        tracing::warn!(program = self.base.name(), "{note}");
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

fn reason_not_to_store(standings: &Standings) -> Option<String> {
    if switches::checks_launches() {
        return Some(format!("{} may change the times", switches::CHECK_VARIABLE));
    }
    for program in &standings.programs {
        // We would not see an edit.
        if let CacheStatus::Bypassed(
            reason @ (Bypass::DriverIncludes(_)
            | Bypass::UncheckedOptions
            | Bypass::DriverVariable(_)),
        ) = program.cache_status()
        {
            return Some(reason.to_string());
        }
    }
    for row in &standings.rows {
        // That variant might win another time.
        if let Some(error) = row.error()
            && (matches!(error.kind(), ErrorKind::Worker | ErrorKind::Io)
                || error.code() == Some(ErrorCode::OUT_OF_HOST_MEMORY))
        {
            let variant = row.variant();
            return Some(format!("{variant} was skipped through no fault of its own"));
        }
    }
    None
}

thread_local! {
    static IS_SEARCHING: Cell<bool> = const { Cell::new(false) };
}

/// Marks this thread as being in a search, until it is dropped.
pub struct InSearch {
    was_searching: bool,
}

impl InSearch {
    pub fn begin() -> Self {
        let was_searching = IS_SEARCHING.replace(true);
        Self { was_searching }
    }
}

impl Drop for InSearch {
    fn drop(&mut self) {
        IS_SEARCHING.set(self.was_searching);
    }
}
