//! A builder's settings apart from its sources.
//!
//! Archives store these types: their fields and order are part of the format.

use crate::text::{BuildOptions, NamedText};
use crate::{Context, Device, Result};
use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    pub options: BuildOptions,
    pub headers: Vec<NamedText>,
    /// `None` for all of a context's.
    pub devices: Option<Vec<DeviceChoice>>,
    pub driver_includes: bool,
}

/// A device, in a form that can be found again by another process, after a driver update too.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DeviceChoice {
    pub platform: String,
    pub name: String,
    /// Which of the platform's devices with that name it is.
    ordinal: usize,
    #[serde(skip)]
    live: Option<Device>,
}

impl DeviceChoice {
    pub fn of(device: &Device) -> Self {
        let siblings = device.platform().devices().unwrap_or_default();
        let ordinal = siblings
            .iter()
            .filter(|other| other.name() == device.name())
            .position(|other| other == device);
        let (platform, name) = (
            device.platform().name().to_owned(),
            device.name().to_owned(),
        );
        Self {
            platform,
            name,
            ordinal: ordinal.unwrap_or(0),
            live: Some(device.clone()),
        }
    }

    /// The same device among `devices`, or else one of the same model.
    pub fn find(&self, devices: &[Device]) -> Option<Device> {
        let mut alike = devices.iter().filter(|device| {
            device.name() == self.name && device.platform().name() == self.platform
        });
        let first = alike.clone().next();
        alike
            .find(|device| Self::of(device) == *self)
            .or(first)
            .cloned()
    }

    fn key(&self) -> (&str, &str, usize) {
        (&self.platform, &self.name, self.ordinal)
    }
}

impl PartialEq for DeviceChoice {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for DeviceChoice {}

impl Hash for DeviceChoice {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl Config {
    /// The devices to build for. A saved choice of which none is here falls back to all, with a note.
    pub fn devices_in(&self, context: &Context, notes: &mut Vec<String>) -> Result<Vec<Device>> {
        let Some(choices) = &self.devices else {
            return Ok(context.devices().to_vec());
        };
        let found = choices.iter().filter_map(|choice| {
            choice
                .live
                .clone()
                .or_else(|| choice.find(context.devices()))
        });
        let found: Vec<Device> = found.collect();
        if found.is_empty() && !choices.is_empty() {
            notes.push(
                "none of the saved devices is in this context, so all of the context's are used"
                    .to_owned(),
            );
            return Ok(context.devices().to_vec());
        }
        Device::subset(context.devices(), Some(&found), "context")
    }
}
