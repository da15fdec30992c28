//! Getting a program without compiling: from an archive's binaries, or from the cache.

use super::{Entries, Job};
use crate::driver::trace::{Span, SpanKind};
use crate::error::{Error, ErrorKind, Result};
use crate::format::ArchiveContents;
use crate::objects::{Bypass, CacheStatus, DeviceBinary, Origin, Program};
use crate::pipeline::cache::Store;

impl Job<'_> {
    /// The program from an archive's binaries or the cache. `None` if it must be compiled.
    pub fn load(&mut self) -> Result<Option<Program>> {
        if let Some(archive) = &self.builder.trusted_archive {
            match self.load_from_archive(archive) {
                Ok(program) => return Ok(Some(program)),
                Err(reason) if self.source.is_none() && self.module.is_none() => {
                    let message = format!(
                        "the archive has no source, and its binaries cannot be used: {reason}"
                    );
                    return Err(Error::new(ErrorKind::Archive, message));
                }
                // An archive of the source alone is no fault.
                Err(reason) if archive.binaries.is_empty() => tracing::debug!(reason),
                Err(reason) => self.note(format!("the archive's binaries were not used: {reason}")),
            }
        }
        Ok(self.load_from_cache())
    }

    /// The error says in words why the binaries cannot be used.
    fn load_from_archive(&self, archive: &ArchiveContents) -> Result<Program, String> {
        if !self.builder.is_unchanged_from(archive) {
            return Err("the sources or options were changed after loading".to_owned());
        }
        let available: Vec<_> = archive.binaries.iter().map(|binary| &binary.0).collect();
        let binaries = DeviceBinary::select(&available, &self.identities)?;
        let _span = Span::begin(SpanKind::Load, &self.name);
        // SAFETY: the caller of `builder_with_binaries` vouches for them.
        let loaded = unsafe { self.program_from(&binaries) };
        let program = loaded.map_err(|error| format!("the driver refused them: {error}"))?;
        self.attach_record(
            &program,
            &binaries,
            Origin::Archive,
            CacheStatus::Bypassed(Bypass::Off),
        );
        Ok(program)
    }

    /// Does the part of [`load`](Self::load) that needs no driver, so that a batch can do it on
    /// another thread.
    pub fn read_ahead(&mut self) {
        self.entries_read_ahead = self.store().map(|store| self.read_entries(store));
    }

    /// `None` on a miss. An entry that is damaged, or that the driver refuses, is removed and
    /// counts as a miss.
    pub(super) fn load_from_cache(&mut self) -> Option<Program> {
        let read_ahead = self.entries_read_ahead.take();
        let store = self.store()?;
        let error = match read_ahead.unwrap_or_else(|| self.read_entries(store)) {
            Entries::Missing => return None,
            Entries::Damaged(error) => error,
            Entries::Found(binaries) => match self.load_entries(&binaries) {
                Ok(program) => return Some(program),
                Err(error) => error,
            },
        };
        for key in self.cache_keys() {
            store.remove(key);
        }
        if !self.has_noted_damage {
            self.has_noted_damage = true;
            self.note(format!(
                "the cache entry was no good, so the source was built again: {error}"
            ));
        }
        None
    }

    pub(super) fn read_entries(&self, store: &Store) -> Entries {
        let mut binaries = Vec::new();
        for key in self.cache_keys() {
            match store.read(key) {
                Ok(Some(binary)) => binaries.push(binary),
                Ok(None) => return Entries::Missing,
                Err(error) => return Entries::Damaged(error),
            }
        }
        if self.quirks().binary_is_costly && DeviceBinary::are_of_two_kinds(&binaries) {
            return Entries::Missing;
        }
        Entries::Found(binaries)
    }

    fn load_entries(&self, entries: &[DeviceBinary]) -> Result<Program> {
        let binaries: Vec<_> = entries.iter().collect();
        let span = Span::begin(SpanKind::CacheHit, &self.name);
        // SAFETY: only this user can write the entries, and their checksums show no damage.
        let program = match unsafe { self.program_from(&binaries) } {
            Ok(program) => program,
            Err(error) => {
                span.cancel();
                return Err(error);
            }
        };
        self.attach_record(&program, &binaries, Origin::Cache, CacheStatus::Hit);
        Ok(program)
    }
}
