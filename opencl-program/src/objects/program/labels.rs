//! What we know of a program and the driver does not: its name, and where it came from.

use super::Program;
use super::cache_status::{Bypass, CacheStatus};
use crate::objects::device::Device;
use crate::objects::kernel::KernelSignature;
use crate::text::{BuildLog, BuildOptions, Fingerprint, SourceMap};
use std::path::PathBuf;
use std::sync::Arc;

/// What a [`Program`] was made from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// Source text, compiled here or by a worker.
    Source,
    /// A binary in the cache.
    Cache,
    /// A binary in an archive.
    Archive,
    /// The caller's binaries.
    Binary,
    /// An intermediate language, such as SPIR-V.
    Il,
    /// A device's built-in kernels.
    BuiltIn,
    /// Other programs, linked.
    Link,
    /// A raw handle.
    Raw,
}

/// What a builder leaves with its program. It lasts until the program is built again.
pub struct Provenance {
    pub origin: Origin,
    pub source_map: Arc<SourceMap>,
    /// The logs of the original compile, which a binary does not keep.
    pub logs: Vec<(Device, BuildLog)>,
    /// The kernels of the original compile, whose parameters a binary may not keep.
    pub kernels: Vec<KernelSignature>,
    pub cache: CacheStatus,
    pub notes: Vec<String>,
    pub files: Vec<PathBuf>,
    /// The builder's options. With the fingerprint, they tell which archive the binaries may go
    /// into.
    pub options: BuildOptions,
    pub fingerprint: Fingerprint,
}

/// These have a lock of their own, so that printing a program never waits for a build.
#[derive(Default)]
pub(super) struct Labels {
    name: Option<String>,
    /// For a program that was made from the caller's strings.
    pub strings_map: Arc<SourceMap>,
    pub provenance: Option<Arc<Provenance>>,
}

impl Program {
    /// Names the program in messages. For a program from one string, diagnostics use it as the file
    /// name.
    pub fn set_name(&self, name: impl Into<String>) {
        let name = name.into();
        let mut labels = self.0.labels.lock();
        Arc::make_mut(&mut labels.strings_map).rename_only_file(&name);
        labels.name = Some(name);
    }

    /// The name from [`set_name`](Self::set_name), or that of a builder's first source.
    #[must_use]
    pub fn name(&self) -> Option<String> {
        self.0.labels.lock().name.clone()
    }

    /// What it was made from.
    #[must_use]
    pub fn origin(&self) -> Origin {
        self.provenance()
            .map_or(self.0.made_from, |provenance| provenance.origin)
    }

    /// What the cache did for it.
    #[must_use]
    pub fn cache_status(&self) -> CacheStatus {
        let status = self.provenance().map(|known| known.cache.clone());
        status.unwrap_or(CacheStatus::Bypassed(Bypass::Off))
    }

    /// Faults that its builder worked around, such as a damaged cache entry or a full disk.
    #[must_use]
    pub fn notes(&self) -> Vec<String> {
        let notes = self.provenance().map(|known| known.notes.clone());
        notes.unwrap_or_default()
    }

    /// Every file that its builder read.
    #[must_use]
    pub fn files(&self) -> Vec<PathBuf> {
        let files = self.provenance().map(|known| known.files.clone());
        files.unwrap_or_default()
    }

    /// `None` unless the program is as a builder made it.
    pub(crate) fn provenance(&self) -> Option<Arc<Provenance>> {
        self.0.labels.lock().provenance.clone()
    }

    pub(crate) fn set_provenance(&self, name: &str, provenance: Provenance) {
        let mut labels = self.0.labels.lock();
        labels.name = Some(name.to_owned());
        labels.provenance = Some(Arc::new(provenance));
    }

    /// What leads from the driver's log to the user's sources.
    pub(in crate::objects) fn source_map(&self) -> Arc<SourceMap> {
        let labels = self.0.labels.lock();
        match &labels.provenance {
            Some(provenance) => Arc::clone(&provenance.source_map),
            None => Arc::clone(&labels.strings_map),
        }
    }
}
