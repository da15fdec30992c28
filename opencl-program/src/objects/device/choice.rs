//! A device by name, so that it can be saved or sent to another process.

use super::Device;
use std::hash::{Hash, Hasher};

/// A device, in a form that another process can find again, after a driver update too.
#[derive(Debug, Clone)]
pub struct DeviceChoice {
    pub platform: String,
    pub name: String,
    /// Which of the platform's devices with that name it is, from 0.
    pub ordinal: usize,
    /// The device itself, in the process that chose it. Equality ignores it.
    pub live: Option<Device>,
}

impl DeviceChoice {
    pub fn of(device: &Device) -> Self {
        let platform = device.platform();
        let siblings = platform.devices().unwrap_or_default();
        let mut namesakes = siblings
            .iter()
            .filter(|other| other.name() == device.name());
        Self {
            platform: platform.name().to_owned(),
            name: device.name().to_owned(),
            ordinal: namesakes.position(|other| other == device).unwrap_or(0),
            live: Some(device.clone()),
        }
    }

    /// The same device among `devices`, or else the first of the same model.
    pub fn find_in(&self, devices: &[Device]) -> Option<Device> {
        let same_model: Vec<&Device> = devices
            .iter()
            .filter(|device| {
                device.name() == self.name && device.platform().name() == self.platform
            })
            .collect();
        let exact = same_model.iter().find(|device| Self::of(device) == *self);
        exact.or(same_model.first()).copied().cloned()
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
