//! Finding devices.

use crate::driver::library::those_that_work;
use crate::objects::info::{DeviceType, device_info};
use crate::objects::{Device, Platform};
use crate::{Error, ErrorKind, Result};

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
            let help = "help: install the driver for your GPU, or PoCL to use the CPU. Rusticl needs RUSTICL_ENABLE";
            let message = format!(
                "no OpenCL platform has a device (asked: {})\n{help}",
                names.join(", ")
            );
            return Err(Error::new(ErrorKind::NoDevice, message));
        }
        Ok(devices)
    }

    /// The device that `OPENCL_PROGRAM_DEVICE` [selects](Self::select); without it the first GPU,
    /// accelerator or CPU, in that order, or else the first device.
    ///
    /// # Errors
    /// If there is no such device.
    pub fn preferred() -> Result<Self> {
        if let Some(selector) = std::env::var_os(DEVICE_VARIABLE).filter(|value| !value.is_empty())
        {
            let named =
                |error: Error| Error::new(error.kind(), format!("{DEVICE_VARIABLE}: {error}"));
            return Self::select(&selector.to_string_lossy()).map_err(named);
        }
        for kind in [DeviceType::GPU, DeviceType::ACCELERATOR, DeviceType::CPU] {
            if let Some(device) = find(|_, _, device| has_type(device, kind))? {
                return Ok(device);
            }
        }
        Ok(Self::all()?.swap_remove(0))
    }

    /// The first device that matches `gpu`, `cpu`, `PLATFORM:DEVICE` (two indices from 0), or part of
    /// its own or its platform's name, in any case.
    ///
    /// # Errors
    /// If none matches. The error lists the devices that there are.
    pub fn select(selector: &str) -> Result<Self> {
        let wanted = selector.trim().to_lowercase();
        let indices = wanted
            .split_once(':')
            .and_then(|(p, d)| Some((p.parse().ok()?, d.parse().ok()?)));
        let found = find(|platform, index, device| match wanted.as_str() {
            "gpu" => has_type(device, DeviceType::GPU),
            "cpu" => has_type(device, DeviceType::CPU),
            _ if indices.is_some() => indices == Some((platform, index)),
            part => [device.name(), device.platform().name()]
                .iter()
                .any(|name| name.to_lowercase().contains(part)),
        })?;
        if let Some(device) = found {
            return Ok(device);
        }
        Self::all()?;
        let mut message = format!("no OpenCL device matches `{selector}`. There are:");
        find(|platform, index, device| {
            message += &format!("\n  {platform}:{index}  {device} ({})", device.platform());
            false
        })?;
        Err(Error::new(ErrorKind::NoDevice, message))
    }
}

/// Oclgrind, a slow simulator, claims every type. It counts as none.
fn has_type(device: &Device, wanted: DeviceType) -> bool {
    device
        .info(device_info::Type)
        .is_ok_and(|kind| kind - DeviceType::DEFAULT == wanted)
}

/// Stops at the first match, since asking a platform for its devices starts its driver.
fn find(mut matches: impl FnMut(usize, usize, &Device) -> bool) -> Result<Option<Device>> {
    Ok(Platform::all()?
        .into_iter()
        .enumerate()
        .find_map(|(platform_index, platform)| {
            let mut devices = platform.devices().ok()?.into_iter().enumerate();
            devices
                .find(|(index, device)| matches(platform_index, *index, device))
                .map(|(_, device)| device)
        }))
}
