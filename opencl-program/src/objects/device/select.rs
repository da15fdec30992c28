//! Finding devices.

use super::Device;
use crate::error::{Error, ErrorKind, Result};
use crate::objects::info::{DeviceType, device_info};
use crate::objects::platform::{Platform, those_that_work};
use std::env;

const DEVICE_VARIABLE: &str = "OPENCL_PROGRAM_DEVICE";

impl Device {
    /// Every device of the system, platform by platform. There is at least one.
    ///
    /// # Errors
    /// If there is no library, no driver or no device.
    pub fn all() -> Result<Vec<Self>> {
        let platforms = Platform::all()?;
        let devices =
            those_that_work(platforms.iter().map(|platform| platform.devices()))?.concat();
        if devices.is_empty() {
            let names: Vec<&str> = platforms.iter().map(|platform| platform.name()).collect();
            let general_help = "install the driver for your GPU, or PoCL to use the CPU. Rusticl needs RUSTICL_ENABLE";
            let help = platforms.iter().find_map(unusable_cache_folder);
            let message = format!(
                "no OpenCL platform has a device (asked: {})\nhelp: {}",
                names.join(", "),
                help.as_deref().unwrap_or(general_help)
            );
            return Err(Error::new(ErrorKind::NoDevice, message));
        }
        Ok(devices)
    }

    /// The device that `OPENCL_PROGRAM_DEVICE` [selects](Self::select). Without it, the first that
    /// is available of: a GPU with memory of its own, another GPU, an accelerator, a CPU, any
    /// other.
    ///
    /// # Errors
    /// If there is no such device.
    pub fn preferred() -> Result<Self> {
        Self::try_by_preference(|device| Ok(device.clone()))
    }

    /// Tries `attempt` on each device from the [preferred](Self::preferred) one on, until it works.
    /// The error is that of the first.
    pub(in crate::objects) fn try_by_preference<T>(
        attempt: impl Fn(&Self) -> Result<T>,
    ) -> Result<T> {
        if let Some(selector) = env::var_os(DEVICE_VARIABLE).filter(|value| !value.is_empty()) {
            let selected = Self::select(&selector.to_string_lossy())
                .map_err(|error| Error::new(error.kind(), format!("{DEVICE_VARIABLE}: {error}")))?;
            return attempt(&selected);
        }
        let mut first_error = None;
        for wanted in Rank::ALL {
            for Listed { device, .. } in
                list_lazily()?.filter(|listed| Rank::of(&listed.device) == wanted)
            {
                match attempt(&device) {
                    Ok(value) => return Ok(value),
                    Err(error) => {
                        tracing::warn!(%device, %error, "passing over a device that does not work");
                        first_error.get_or_insert(error);
                    }
                }
            }
        }
        match first_error {
            Some(error) => Err(error),
            // No device was listed, and `all` says why.
            None => attempt(&Self::all()?[0]),
        }
    }

    /// The first device that matches `gpu`, `cpu`, `PLATFORM:DEVICE` (two indices from 0), or part
    /// of its own or its platform's name, in any case.
    ///
    /// # Errors
    /// If none matches. The error lists the devices that there are.
    pub fn select(selector: &str) -> Result<Self> {
        let parsed = Selector::parse(selector);
        if let Some(found) = list_lazily()?.find(|listed| parsed.matches(listed)) {
            return Ok(found.device);
        }
        // If there is no device at all, that is the more useful error.
        Self::all()?;
        let mut message = format!("no OpenCL device matches `{selector}`. There are:");
        for Listed { position, device } in list_lazily()? {
            message += &format!(
                "\n  {}:{}  {device} ({})",
                position.platform,
                position.device,
                device.platform()
            );
        }
        Err(Error::new(ErrorKind::NoDevice, message))
    }
}

/// How good a default a device is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rank {
    DiscreteGpu,
    IntegratedGpu,
    Accelerator,
    Cpu,
    Other,
    Unavailable,
}

impl Rank {
    /// From the best.
    const ALL: [Self; 6] = [
        Self::DiscreteGpu,
        Self::IntegratedGpu,
        Self::Accelerator,
        Self::Cpu,
        Self::Other,
        Self::Unavailable,
    ];

    fn of(device: &Device) -> Self {
        if !device.info(device_info::Available).unwrap_or(true) {
            Self::Unavailable
        } else if has_type(device, DeviceType::GPU) {
            let shares_memory = device.info(device_info::HostUnifiedMemory).unwrap_or(false);
            if shares_memory {
                Self::IntegratedGpu
            } else {
                Self::DiscreteGpu
            }
        } else if has_type(device, DeviceType::ACCELERATOR) {
            Self::Accelerator
        } else if has_type(device, DeviceType::CPU) {
            Self::Cpu
        } else {
            Self::Other
        }
    }
}

/// Why `platform` has no device, if that is for want of its cache folder.
fn unusable_cache_folder(platform: &Platform) -> Option<String> {
    let folder = platform.driver().quirks().required_cache_folder?()?;
    // Its driver has tried to make the folder already.
    let cause = tempfile::tempfile_in(&folder).err()?;
    Some(format!(
        "{platform} cannot write its cache folder `{}`: {cause}. Point XDG_CACHE_HOME or \
         POCL_CACHE_DIR at a folder that it can write",
        folder.display()
    ))
}

enum Selector {
    Type(DeviceType),
    Position(Position),
    /// In lower case.
    PartOfName(String),
}

impl Selector {
    fn parse(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        match text.as_str() {
            "gpu" => Self::Type(DeviceType::GPU),
            "cpu" => Self::Type(DeviceType::CPU),
            _ => Position::parse(&text).map_or(Self::PartOfName(text), Self::Position),
        }
    }

    fn matches(&self, Listed { position, device }: &Listed) -> bool {
        match self {
            Self::Type(wanted) => has_type(device, *wanted),
            Self::Position(wanted) => position == wanted,
            Self::PartOfName(part) => {
                let names = [device.name(), device.platform().name()];
                names.iter().any(|name| name.to_lowercase().contains(part))
            }
        }
    }
}

/// The index of a platform, and that of a device among the platform's.
#[derive(PartialEq, Eq)]
struct Position {
    platform: usize,
    device: usize,
}

impl Position {
    fn parse(text: &str) -> Option<Self> {
        let (platform, device) = text.split_once(':')?;
        Some(Self {
            platform: platform.parse().ok()?,
            device: device.parse().ok()?,
        })
    }
}

struct Listed {
    position: Position,
    device: Device,
}

/// Asking a platform for its devices starts its driver, so each is asked only when its turn comes.
fn list_lazily() -> Result<impl Iterator<Item = Listed>> {
    let platforms = Platform::all()?.into_iter().enumerate();
    Ok(platforms.flat_map(|(platform_index, platform)| {
        let devices = platform
            .devices()
            .unwrap_or_default()
            .into_iter()
            .enumerate();
        devices.map(move |(index, device)| Listed {
            position: Position {
                platform: platform_index,
                device: index,
            },
            device,
        })
    }))
}

/// Oclgrind, a slow simulator, claims every type. It counts as none.
fn has_type(device: &Device, wanted: DeviceType) -> bool {
    device
        .info(device_info::Type)
        .is_ok_and(|types| types - DeviceType::DEFAULT == wanted)
}
