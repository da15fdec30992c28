//! Reading and writing entries. An entry is an archive with one binary and no source.

use crate::format::{ArchiveContents, ArchivedBinary, Fingerprint, identity_bytes};
use crate::objects::{DeviceBinary, DeviceIdentity};
use crate::pipeline::cache::claim::Claim;
use crate::pipeline::cache::folder::{self, ENTRY, LOCK, TEMPORARY};
use crate::pipeline::cache::{Cache, prune};
use crate::{Error, ErrorKind, Result};
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

/// One program on one device.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub fingerprint: &'a Fingerprint,
    pub identity: &'a DeviceIdentity,
}

impl Key<'_> {
    fn hex(self) -> String {
        let bytes = [&self.fingerprint.0[..], &identity_bytes(self.identity)].concat();
        blake3::hash(&bytes).to_string()
    }
}

/// A cache whose folder exists and is trusted.
pub struct Store {
    folder: PathBuf,
    settings: Cache,
}

impl Store {
    pub(crate) fn new(folder: PathBuf, settings: Cache) -> Self {
        Self { folder, settings }
    }

    pub fn always_saves(&self) -> bool {
        self.settings.always_save
    }

    fn path(&self, key: Key<'_>, kind: &str) -> PathBuf {
        self.folder.join(format!("{}.{kind}", key.hex()))
    }

    /// Takes no lock: an entry appears by a rename, and is never changed in place.
    pub(crate) fn read(&self, key: Key<'_>) -> Result<Option<DeviceBinary>> {
        let path = self.path(key, ENTRY);
        // Windows sets a file's time only through a handle that can write.
        let file = match folder::open_options()
            .read(true)
            .write(cfg!(windows))
            .open(&path)
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(|cause| Error::io("read", &path, cause))?,
        };
        // The open file is checked, so swapping the folder after its own check gains nothing.
        let metadata = file
            .metadata()
            .and_then(|metadata| folder::check_owner(&metadata).map(|()| metadata));
        let size = metadata
            .map_err(|cause| Error::io("trust", &path, cause))?
            .len();
        let mut contents = ArchiveContents::from_file(&file, size, &path)?;
        // The time orders entries for pruning. In a read-only cache nothing is pruned.
        let _ = file.set_modified(SystemTime::now());
        match contents.binaries.pop() {
            Some(ArchivedBinary(binary))
                if binary.identity == *key.identity
                    && contents.fingerprint == Some(*key.fingerprint) =>
            {
                Ok(Some(binary))
            }
            _ => Err(Error::new(ErrorKind::Archive, "it holds another program")),
        }
    }

    /// The data is not synced: after a power cut the checksum finds what did not arrive.
    pub(crate) fn write(
        &self,
        name: &str,
        fingerprint: &Fingerprint,
        binary: &DeviceBinary,
    ) -> Result<()> {
        let key = Key {
            fingerprint,
            identity: &binary.identity,
        };
        let binaries = vec![ArchivedBinary(binary.clone())];
        let contents = ArchiveContents {
            name: name.to_owned(),
            fingerprint: Some(*fingerprint),
            binaries,
            ..ArchiveContents::default()
        };
        let (bytes, path) = (contents.into_bytes()?, self.path(key, ENTRY));
        if bytes.len() as u64 > self.settings.max_bytes {
            return Err(Error::new(
                ErrorKind::Io,
                format!(
                    "its {} bytes are more than the whole cache may hold",
                    bytes.len()
                ),
            ));
        }
        let write = || -> io::Result<()> {
            let (prefix, suffix) = (format!("{}.", key.hex()), format!(".{TEMPORARY}"));
            let mut file = tempfile::Builder::new()
                .prefix(&prefix)
                .suffix(&suffix)
                .tempfile_in(&self.folder)?;
            file.write_all(&bytes)?;
            // The kernel's own stamp is coarser than the one that a read sets.
            file.as_file().set_modified(SystemTime::now())?;
            Ok(file.persist(&path).map(drop)?)
        };
        write().map_err(|cause| Error::io("write", &path, cause))?;
        tracing::debug!(program = name, bytes = bytes.len(), entry = %path.display(), "saved in the cache");
        prune::account(&self.folder, bytes.len() as u64, self.settings.max_bytes);
        Ok(())
    }

    pub fn remove(&self, key: Key<'_>) {
        // Failing here, the write that follows fails too, and is reported.
        let _ = fs::remove_file(self.path(key, ENTRY));
    }

    /// The sole right to compile this program, or in words why we must go on without it.
    pub fn claim(&self, key: Key<'_>) -> Result<Claim, String> {
        Claim::acquire(self.path(key, LOCK), self.settings.wait_limit)
    }
}
