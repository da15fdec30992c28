//! One device.

pub(crate) mod choice;
pub(crate) mod identity;
pub(crate) mod select;

use crate::driver::handle::{Handle, Kind, Raw};
use crate::objects::info::{Answer, DeviceInfo, Query, Row, Source, Version, ask, device_info};
use crate::objects::{DeviceIdentity, Library, Platform};
use crate::{Error, Result};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// Something that runs kernels: a GPU, a CPU or an accelerator.
#[doc(alias = "cl_device_id")]
#[derive(Clone)]
pub struct Device(Arc<Shared>);

struct Shared {
    handle: Handle,
    name: String,
    version: Version,
    /// The part of the identity that cannot change while the process runs.
    identity: OnceLock<DeviceIdentity>,
}

owner!(Device, cl_device_id, library: Library, "");

impl Device {
    /// # Safety
    /// `raw` is a live device of `library`.
    pub(crate) unsafe fn wrap(library: Library, raw: Raw) -> Result<Self> {
        if let Some(shared) = library.registry().find(raw) {
            return Ok(Self(shared));
        }
        // SAFETY: the caller vouches for the handle.
        let platform: Platform = unsafe { query(library, raw, DeviceInfo::Platform) }?;
        if let Some(root) = platform
            .devices()?
            .into_iter()
            .find(|device| device.as_raw() == raw)
        {
            return Ok(root);
        }
        // SAFETY: the device has just named its platform.
        unsafe { Self::describe(platform, raw, platform.version() >= Version::V1_2) }
    }

    /// # Safety
    /// `raw` is a live device of `platform`.
    pub(crate) unsafe fn describe(platform: Platform, raw: Raw, counted: bool) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let text =
            |row| platform.call(|_| unsafe { query::<String>(platform.library(), raw, row) });
        let name = text(DeviceInfo::Name)?.trim().to_owned();
        let version = Version::in_text(&text(DeviceInfo::Version)?).min(platform.version());
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe {
            Handle::retain(
                platform,
                if counted {
                    Kind::SubDevice
                } else {
                    Kind::RootDevice
                },
                raw,
            )
        }?;
        Ok(Self(platform.library().registry().share(
            raw,
            Shared {
                handle,
                name,
                version,
                identity: OnceLock::new(),
            },
        )))
    }

    /// Its platform.
    #[must_use]
    #[inline]
    pub fn platform(&self) -> Platform {
        self.0.handle.platform
    }

    /// Its name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The version of OpenCL that both it and its platform implement.
    #[must_use]
    #[inline]
    pub fn version(&self) -> Version {
        self.0.version
    }

    /// Asks one of the [`device_info`](crate::device_info) queries.
    ///
    /// # Errors
    /// If the device is too old for the query, or the driver fails.
    #[doc(alias = "clGetDeviceInfo")]
    #[inline]
    pub fn info<Q: Query<DeviceInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(self)
    }

    pub(crate) fn has_extension(&self, name: &str) -> Result<bool> {
        Ok(self
            .info(device_info::Extensions)?
            .iter()
            .any(|extension| extension == name))
    }

    /// Everything about the device that can change a program's code.
    pub(crate) fn identity(&self) -> Result<DeviceIdentity> {
        let fixed = match self.0.identity.get() {
            Some(fixed) => fixed.clone(),
            None => DeviceIdentity::of(self)
                .map(|fixed| self.0.identity.get_or_init(|| fixed).clone())?,
        };
        Ok(DeviceIdentity {
            variables: self.platform().variables().current(),
            ..fixed
        })
    }

    /// The devices of `all` that are in `chosen`, or all of them. The order of `all` is kept and
    /// repeats are dropped: PoCL orders binaries as a build lists devices, and crashes on a repeat.
    pub(crate) fn subset(all: &[Self], chosen: Option<&[Self]>, owner: &str) -> Result<Vec<Self>> {
        let Some(chosen) = chosen else {
            return Ok(all.to_vec());
        };
        if chosen.is_empty() {
            return Err(Error::invalid("the list of devices is empty"));
        }
        if let Some(stranger) = chosen.iter().find(|device| !all.contains(device)) {
            return Err(Error::invalid(format!(
                "the device `{stranger}` is not one of the {owner}'s"
            )));
        }
        Ok(all
            .iter()
            .filter(|device| chosen.contains(device))
            .cloned()
            .collect())
    }

    pub(crate) fn handles(devices: &[Self]) -> Vec<Raw> {
        devices.iter().map(Self::as_raw).collect()
    }
}

/// # Safety
/// `raw` is a live device of `library`.
#[inline]
unsafe fn query<A: Answer>(library: Library, raw: Raw, row: DeviceInfo) -> Result<A> {
    // SAFETY: the caller vouches for the handle, and `ask` for the buffer.
    ask(library, "clGetDeviceInfo", row, |name, out| unsafe {
        library
            .api()
            .clGetDeviceInfo(raw, name, out.room, out.value, out.size)
    })
}

impl Source<DeviceInfo> for Device {
    #[inline]
    fn read<A: Answer>(&self, row: DeviceInfo) -> Result<A> {
        row.require(self.version())?;
        let platform = self.platform();
        match row {
            DeviceInfo::Platform => A::known(platform),
            // SAFETY: `self` keeps the device alive.
            _ => platform.call(|_| unsafe { query(platform.library(), self.as_raw(), row) }),
        }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.name()).finish()
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
