//! Keeps a [`Record`] in the cache's folder.
//!
//! The key has all that is cheap to know: the builder with its sources' text, the device, the names
//! of the axes and the caller's keys. Headers would take resolving every variant, since a define may
//! choose them. So the record lists those that any variant has read, each with its hash, and the
//! paths where one was looked for in vain.

use super::record::{FileHashes, RECORD_VERSION, Record, hash_of_file};
use super::runner::is_in_trial;
use super::variant::Axis;
use crate::error::Result;
use crate::format::identity_bytes;
use crate::objects::info::device_info;
use crate::objects::{Bypass, Device, DeviceIdentity};
use crate::pipeline::{Claim, ProgramBuilder, Store};
use std::hash::{Hash, Hasher};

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

/// The place of one record.
pub struct Memory {
    /// `None` if there is no cache.
    store: Option<Store>,
    key: blake3::Hash,
    identity: DeviceIdentity,
    program_name: String,
    /// As they were before the builds whose times we hold.
    files: FileHashes,
    claim: Option<Claim>,
    /// The faults that were worked around so far.
    pub notes: Vec<String>,
}

impl Memory {
    /// `callers_keys` holds what the caller has given to `Tuner::key`.
    pub fn open(
        base: &ProgramBuilder,
        device: &Device,
        axes: &[Axis],
        callers_keys: &KeyHasher,
    ) -> Result<Self> {
        let identity = device.identity()?;
        let mut key = KeyHasher::default();
        (RECORD_VERSION, callers_keys.0.finalize()).hash(&mut key);
        base.hash_program(&mut key);
        let sources: Vec<_> = base.source_files().map(hash_of_file).collect();
        let axes: Vec<_> = axes.iter().map(|axis| (&axis.name, axis.kind)).collect();
        (sources, axes).hash(&mut key);
        // A part of a device runs the same code as the whole, but not as fast.
        let units = device.info(device_info::MaxComputeUnits)?;
        (identity_bytes(&identity), device.platform().stamp(), units).hash(&mut key);

        let mut memory = Self {
            store: None,
            key: key.0.finalize(),
            identity,
            program_name: base.name(),
            files: FileHashes::default(),
            claim: None,
            notes: Vec::new(),
        };
        match Store::open(base.chosen_cache()) {
            Ok(store) => memory.store = Some(store),
            Err(Bypass::Off) => {}
            Err(reason) => memory.note_not_stored(reason),
        }
        Ok(memory)
    }

    pub fn has_cache(&self) -> bool {
        self.store.is_some()
    }

    /// It is empty if a file has changed since its searches.
    pub fn read(&mut self) -> Record {
        let Some(store) = &self.store else {
            return Record::default();
        };
        let record: Option<Record> = store.read_tuning(self.key).unwrap_or_else(|error| {
            self.note(format!(
                "the stored record was no good, so the search began again: {error}"
            ));
            None
        });
        (record.filter(|record| record.files.are_current())).unwrap_or_default()
    }

    /// Give it a record that was [read](Self::read) just now, since another process may add to it.
    pub fn write(&mut self, mut record: Record) {
        let Some(store) = &self.store else {
            return;
        };
        record.files.overwrite_with(&self.files);
        if record.searches.is_empty() {
            store.remove_tuning(self.key);
        } else if let Err(error) = store.write_tuning(self.key, &record) {
            self.note_not_stored(error);
        }
    }

    /// For a search that may use the times or programs of a record that had these files.
    pub fn depend_on(&mut self, files: FileHashes) {
        self.files = files;
    }

    /// Call it before the builds, so that an edit during the search leads to another search.
    pub fn depend_on_files_of(&mut self, builders: &[ProgramBuilder]) {
        if self.has_cache() {
            self.files.add_those_of(builders);
        }
    }

    /// Waits for any other search on this device, whose compiling and kernels would spoil our
    /// times. The claim lasts as long as we do.
    pub fn claim_device(&mut self) {
        // A closure has called a tuner of its own, which would wait for the search that it is in.
        let Some(store) = self.store.as_ref().filter(|_| !is_in_trial()) else {
            return;
        };
        // Each round but the last waits for one search. The limit is for a lock file that stays.
        for _ in 0..1000 {
            match store.claim_device(&self.identity) {
                Ok(None) => {}
                Ok(claim) => {
                    self.claim = claim;
                    return;
                }
                Err(reason) => return self.note(reason),
            }
        }
    }

    /// Tells those who wait for our claim that we are alive.
    pub fn renew_claim(&self) {
        self.claim.as_ref().inspect(|claim| claim.renew());
    }

    pub fn note_not_stored(&mut self, reason: impl std::fmt::Display) {
        self.note(format!("the winner was not stored: {reason}"));
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            tracing::warn!(program = self.program_name, "{note}");
            self.notes.push(note);
        }
    }
}
