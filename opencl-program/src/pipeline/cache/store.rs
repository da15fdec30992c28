//! Reading and writing entries. An entry is an archive with one binary and no source. A tuner's
//! records are kept in the same way.

use super::claim::Claim;
use super::folder::{self, FileKind};
use super::prune;
use super::settings::Cache;
use crate::driver::limits;
use crate::error::{Error, ErrorKind, Result};
use crate::format::{ArchiveContents, ArchivedBinary, frame, identity_bytes};
use crate::objects::{Bypass, DeviceBinary, DeviceIdentity};
use crate::text::Fingerprint;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// One program on one device.
#[derive(Clone, Copy)]
pub struct CacheKey<'a> {
    pub fingerprint: Fingerprint,
    pub identity: &'a DeviceIdentity,
    /// Which build of the driver this machine has.
    pub driver_stamp: blake3::Hash,
    /// Which of the program's optional headers this machine's own folders have, if any.
    pub system_headers: Option<blake3::Hash>,
}

impl CacheKey<'_> {
    /// What the names of its files start with.
    fn hash(self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.fingerprint.0);
        hasher.update(&identity_bytes(self.identity));
        for hash in [Some(self.driver_stamp), self.system_headers]
            .iter()
            .flatten()
        {
            hasher.update(hash.as_bytes());
        }
        hasher.finalize()
    }
}

/// A cache whose folder exists and is trusted.
pub struct Store {
    folder: PathBuf,
    settings: Cache,
}

impl Store {
    /// Makes the folder if it is missing. The error says why there is no cache to use.
    pub fn open(settings: Cache) -> Result<Self, Bypass> {
        let folder = settings.folder_to_use()?.to_owned();
        folder::prepare(&folder).map_err(|cause| {
            Bypass::Folder(format!(
                "the cache folder `{}` cannot be used: {cause}",
                folder.display()
            ))
        })?;
        Ok(Self { folder, settings })
    }

    pub fn always_saves(&self) -> bool {
        self.settings.always_saves()
    }

    /// `None` if there is no entry, and an error if there is one that cannot be used.
    ///
    /// It takes no lock: an entry appears by a rename, and is never changed in place.
    pub fn read(&self, key: CacheKey<'_>) -> Result<Option<DeviceBinary>> {
        let path = self.path(key.hash(), FileKind::Entry);
        let Some((file, size)) = open_trusted(&path)? else {
            return Ok(None);
        };
        let mut contents = ArchiveContents::from_file(&file, size, &path)?;

        // A file can be copied under another's name, so the name alone proves nothing.
        if let Some(ArchivedBinary(binary)) = contents.binaries.pop()
            && binary.identity == *key.identity
            && contents.fingerprint == Some(key.fingerprint)
        {
            return Ok(Some(binary));
        }
        Err(Error::new(ErrorKind::Archive, "it holds another program"))
    }

    /// Saves one device's binary of the program `name`, and prunes the cache if it is then too
    /// large.
    pub fn write(&self, name: &str, key: CacheKey<'_>, binary: &DeviceBinary) -> Result<()> {
        let contents = ArchiveContents {
            name: name.to_owned(),
            fingerprint: Some(key.fingerprint),
            binaries: vec![ArchivedBinary(binary.clone())],
            ..ArchiveContents::default()
        };
        let bytes = contents.into_bytes()?;
        let path = self.write_kept(key.hash(), FileKind::Entry, &bytes)?;
        let entry = path.display();
        tracing::debug!(program = name, bytes = bytes.len(), %entry, "saved in the cache");
        Ok(())
    }

    /// `None` if no tuner has a record under `key`, and an error if that cannot be used.
    pub fn read_tuning<T: DeserializeOwned>(&self, key: blake3::Hash) -> Result<Option<T>> {
        let path = self.path(key, FileKind::Tuning);
        let Some((file, size)) = open_trusted(&path)? else {
            return Ok(None);
        };
        let (own_key, record): ([u8; 32], T) =
            frame::decode(&frame::read_file(&file, size, &path)?)?;
        if key != own_key {
            return Err(Error::new(ErrorKind::Archive, "it is of another search"));
        }
        Ok(Some(record))
    }

    pub fn write_tuning(&self, key: blake3::Hash, record: &impl Serialize) -> Result<()> {
        let bytes = frame::encode(&(key.as_bytes(), record))?;
        self.write_kept(key, FileKind::Tuning, &bytes).map(drop)
    }

    pub fn remove_tuning(&self, key: blake3::Hash) {
        // Most often there is none.
        let _ = fs::remove_file(self.path(key, FileKind::Tuning));
    }

    fn write_kept(&self, key: blake3::Hash, kind: FileKind, bytes: &[u8]) -> Result<PathBuf> {
        let size = bytes.len() as u64;
        if size > self.settings.max_bytes {
            let message = format!("its {size} bytes are more than the whole cache may hold");
            return Err(Error::new(ErrorKind::Io, message));
        }
        let path = self.path(key, kind);
        self.write_by_rename(key, &path, bytes)
            .map_err(|cause| Error::io("write", &path, cause))?;
        prune::after_write(&self.folder, size, self.settings.max_bytes);
        Ok(path)
    }

    /// The data is not synced: after a power cut the checksum finds what did not arrive.
    fn write_by_rename(&self, key: blake3::Hash, path: &Path, bytes: &[u8]) -> io::Result<()> {
        limits::check_file_size(bytes.len() as u64)?;
        let mut file = tempfile::Builder::new()
            .prefix(&format!("{key}."))
            .suffix(&format!(".{}", FileKind::Temporary.extension()))
            .tempfile_in(&self.folder)?;
        file.write_all(bytes)?;
        folder::share_if_root(file.as_file(), &self.folder)?;
        // The operating system's own stamp is coarser than the one that a read sets.
        file.as_file().set_modified(SystemTime::now())?;
        file.persist(path)?;
        Ok(())
    }

    pub fn remove(&self, key: CacheKey<'_>) {
        // If this fails, the write that follows fails too, and is reported.
        let _ = fs::remove_file(self.path(key.hash(), FileKind::Entry));
    }

    /// The sole right to compile this program. See [`Claim::acquire`].
    pub fn claim(&self, key: CacheKey<'_>) -> Result<Option<Claim>, String> {
        let path = self.path(key.hash(), FileKind::Lock);
        Claim::acquire(path, self.settings.wait_limit, "compiling this program")
    }

    /// The sole right to tune on this device.
    pub fn claim_device(&self, identity: &DeviceIdentity) -> Result<Option<Claim>, String> {
        let path = self.path(blake3::hash(&identity_bytes(identity)), FileKind::Lock);
        let activity = "tuning on this device with no progress";
        // One build or trial may well be slow, and a search beside it spoils both.
        Claim::acquire(path, self.settings.wait_limit.saturating_mul(10), activity)
    }

    fn path(&self, key: blake3::Hash, kind: FileKind) -> PathBuf {
        self.folder.join(format!("{key}.{}", kind.extension()))
    }
}

/// The file and its size, or `None` if there is none. It counts as used from now.
fn open_trusted(path: &Path) -> Result<Option<(File, u64)>> {
    // Windows sets a file's time only through a handle that can write.
    let opened = folder::open_options()
        .read(true)
        .write(cfg!(windows))
        .open(path);
    let file = match opened {
        Ok(file) => file,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(cause) => return Err(Error::io("read", path, cause)),
    };
    let size = size_if_trusted(&file).map_err(|cause| Error::io("trust", path, cause))?;
    // The time orders entries for pruning. In a read-only cache nothing is pruned.
    let _ = file.set_modified(SystemTime::now());
    Ok(Some((file, size)))
}

/// It checks the open file, so that swapping the folder after its own check gains nothing.
fn size_if_trusted(file: &File) -> io::Result<u64> {
    let metadata = file.metadata()?;
    folder::check_owner(&metadata)?;
    Ok(metadata.len())
}
