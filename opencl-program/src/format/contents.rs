//! What an archive or a saved builder holds, in the form that the rest of the crate works with.
//!
//! These types are not the stored format. After a change here, the compiler points at the
//! conversions that must follow.

use crate::objects::{DeviceBinary, DeviceChoice};
use crate::text::{BuildOptions, Fingerprint, Headers, Input, SourceTree};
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
        for mut binary in binaries {
            binary.0.identity.migrate();
            self.binaries
                .retain(|earlier| !binary.0.identity.accepts(&earlier.0.identity));
            self.binaries.push(binary);
        }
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
