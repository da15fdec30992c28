//! Working types to and from bytes or serde, by way of the frozen types of the current version.

use super::contents::{ArchiveContents, BuilderContents};
use super::convert::{options_from_v1, options_to_v1};
use super::{archive_v1, builder_v1, frame};
use crate::error::Error;
use crate::objects::DeviceIdentity;
use crate::text::BuildOptions;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use std::fs::File;
use std::path::Path;

impl ArchiveContents {
    /// The options must hold no unchecked text, for which the format has no place.
    pub fn into_bytes(mut self) -> Result<Vec<u8>, Error> {
        // The first release stored variables' values as they are, and one may be a secret.
        for binary in &mut self.binaries {
            binary.0.identity.migrate();
        }
        frame::encode(&archive_v1::Contents::from(self))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        frame::decode::<archive_v1::Contents>(bytes).map(Self::from)
    }

    /// Reads an open file of `size` bytes. `path` is for errors.
    pub fn from_file(file: &File, size: u64, path: &Path) -> Result<Self, Error> {
        Self::from_bytes(&frame::read_file(file, size, path)?)
    }
}

/// An identity as bytes, to be hashed. Different identities give different bytes.
pub fn identity_bytes(identity: &DeviceIdentity) -> Vec<u8> {
    // Strings and numbers always encode.
    postcard::to_stdvec(&archive_v1::Identity::from(identity.clone())).unwrap_or_default()
}

/// Safe code could read unchecked text back, and hand it to a driver.
fn refuse_unchecked<E: ser::Error>(options: &BuildOptions) -> Result<(), E> {
    if options.has_unchecked() {
        return Err(E::custom("unchecked options cannot be saved"));
    }
    Ok(())
}

/// Fails for unchecked text, which safe code could otherwise read back and hand to a driver.
impl Serialize for BuildOptions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        refuse_unchecked(self)?;
        options_to_v1(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BuildOptions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(options_from_v1)
    }
}

impl Serialize for BuilderContents {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        refuse_unchecked(&self.config.options)?;
        builder_v1::ProgramBuilder::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BuilderContents {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        builder_v1::ProgramBuilder::deserialize(deserializer).map(Self::from)
    }
}
