//! The part of a builder that serde saves.

use super::builder::ProgramBuilder;
use crate::format::BuilderContents;
use serde::{Serialize, Serializer, ser};
use std::borrow::Cow;

/// Fails for a SPIR-V module and for unchecked options, which safe code could otherwise read back
/// and hand to a driver.
impl Serialize for ProgramBuilder {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Every field is named, so that a new one cannot be left out by accident.
        let Self {
            sources,
            spirv,
            config,
            claims: _,
            overlays: _,
            cache: _,
            worker: _,
            trusted_archive: _,
        } = self;
        spirv.refuse("saved").map_err(ser::Error::custom)?;
        // Claims are saved as the checks for the defines so far. Without those, the program will
        // not pass for the generated code's own.
        let sources = self.inputs().unwrap_or(Cow::Borrowed(sources)).into_owned();
        let config = config.clone();
        BuilderContents { sources, config }.serialize(serializer)
    }
}

impl From<BuilderContents> for ProgramBuilder {
    fn from(BuilderContents { sources, config }: BuilderContents) -> Self {
        Self {
            sources,
            config,
            ..Self::default()
        }
    }
}
