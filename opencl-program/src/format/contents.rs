//! What an archive or a saved builder holds, in the form that the rest of the crate works with.
//!
//! These types are not the stored format. After a change here, the compiler points at the
//! conversions that must follow.

use crate::objects::{DeviceBinary, DeviceChoice};
use crate::text::{BuildOptions, Headers, Input, ResolvedSource, SourceTree};
use std::fmt;
use std::sync::Arc;

/// A builder's settings, apart from its sources and from what belongs to one machine.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Config {
    pub options: BuildOptions,
    /// The in-memory headers.
    pub headers: Headers,
    /// `None` for all of a context's.
    pub devices: Option<Vec<DeviceChoice>>,
    pub driver_includes: bool,
}

/// The part of a builder that serde saves.
#[derive(Clone)]
pub(crate) struct BuilderContents {
    pub sources: Vec<Input>,
    pub config: Config,
}

/// What an archive holds. A cache entry is one too, with one binary and no source.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct ArchiveContents {
    /// The program's name in messages.
    pub name: String,
    pub config: Config,
    pub source: Option<Arc<SourceTree>>,
    /// What the binaries were compiled from. `None` until there is a binary.
    pub fingerprint: Option<Fingerprint>,
    pub binaries: Vec<ArchivedBinary>,
}

impl ArchiveContents {
    /// Adds each binary, in place of any for the same device and driver.
    pub fn add_binaries(&mut self, binaries: impl IntoIterator<Item = ArchivedBinary>) {
        for binary in binaries {
            self.binaries
                .retain(|earlier| earlier.0.identity != binary.0.identity);
            self.binaries.push(binary);
        }
    }
}

/// A hash of all that decides a program's code, apart from the device: its flags, and its text with
/// every header and define.
///
/// Where the driver resolves the includes, the headers are not in the text, and so not in the hash.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub [u8; 32]);

impl Fingerprint {
    pub fn of(source: &ResolvedSource, options: &BuildOptions) -> Self {
        let mut hasher = blake3::Hasher::new();
        // The flags hold no NUL, so it parts them from the text.
        hasher.update(format!("{}\0", options.flags_only()).as_bytes());
        hasher.update(source.text());
        Self(hasher.finalize().into())
    }
}

/// One device's binary in an [`Archive`](crate::Archive).
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ArchivedBinary(pub(crate) DeviceBinary);

impl ArchivedBinary {
    /// The name of the device that it is for.
    #[must_use]
    pub fn device(&self) -> &str {
        &self.0.identity.device
    }

    /// The name of that device's platform.
    #[must_use]
    pub fn platform(&self) -> &str {
        &self.0.identity.platform
    }

    /// The version of the driver that made it.
    #[must_use]
    pub fn driver_version(&self) -> &str {
        &self.0.identity.driver_version
    }

    /// The driver's bytes.
    #[must_use]
    pub fn code(&self) -> &[u8] {
        &self.0.code
    }

    /// The names of its kernels.
    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        self.0.kernels.iter().map(|kernel| kernel.name.as_str())
    }
}

impl fmt::Debug for ArchivedBinary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes for {}", self.0.code.len(), self.0.identity)
    }
}
