//! Everything about a device that can change the code that it is given.

use super::Device;
use crate::driver::exit::InDriver;
use crate::driver::{Quirks, Setting, migrate_settings, settings_match};
use crate::error::Result;
use crate::objects::info::{DeviceType, device_info, platform_info};
use std::{env, fmt};

/// A binary is used only on a device whose identity [`accepts`](Self::accepts) its own.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct DeviceIdentity {
    pub platform: String,
    pub platform_version: String,
    pub device: String,
    pub device_version: String,
    pub driver_version: String,
    pub address_bits: u32,
    pub extensions: String,
    /// For a CPU device, the host's instruction set.
    pub host: String,
    /// The driver's environment variables and settings files, sorted.
    pub variables: Vec<Setting>,
}

impl Device {
    /// The identity, with the driver's variables as they are now.
    pub(crate) fn identity(&self) -> Result<DeviceIdentity> {
        let mut identity = self.fixed_identity()?.clone();
        identity.variables = self.platform().settings().read();
        Ok(identity)
    }

    fn fixed_identity(&self) -> Result<&DeviceIdentity> {
        if let Some(identity) = self.0.fixed_identity.get() {
            return Ok(identity);
        }
        let _in_driver = InDriver::enter()?;
        let is_cpu = self.info(device_info::Type)?.contains(DeviceType::CPU);
        let identity = DeviceIdentity {
            platform: self.platform().name().to_owned(),
            platform_version: self.platform().info(platform_info::Version)?,
            device: self.name().to_owned(),
            device_version: self.info(device_info::Version)?,
            driver_version: self.info(device_info::DriverVersion)?,
            address_bits: self.info(device_info::AddressBits)?,
            extensions: self.info(device_info::Extensions)?.join(" "),
            host: if is_cpu {
                instruction_set()
            } else {
                String::new()
            },
            variables: Vec::new(),
        };
        Ok(self.0.fixed_identity.get_or_init(|| identity))
    }
}

impl DeviceIdentity {
    /// Whether a binary that was made for `stored` suits this device. That takes an equal identity,
    /// or one that an earlier release wrote for it.
    pub fn accepts(&self, stored: &Self) -> bool {
        let with_our_settings = Self {
            variables: self.variables.clone(),
            ..stored.clone()
        };
        *self == with_our_settings
            && settings_match(
                &stored.variables,
                &self.variables,
                Quirks::of(&self.platform),
            )
    }

    /// Removes the plain values of variables, which an earlier release stored.
    pub fn migrate(&mut self) {
        self.variables = migrate_settings(&self.variables, Quirks::of(&self.platform));
    }

    /// Why a binary for `self` is no good for `other`, in words.
    pub fn difference(&self, other: &Self) -> &'static str {
        if self.platform != other.platform || self.device != other.device {
            "another device"
        } else if !settings_match(
            &self.variables,
            &other.variables,
            Quirks::of(&self.platform),
        ) {
            "other environment variables or settings files for the driver"
        } else if self.host != other.host {
            "another processor"
        } else {
            "another version of the driver"
        }
    }
}

impl fmt::Display for DeviceIdentity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} ({}, driver {})",
            self.device, self.platform, self.driver_version
        )
    }
}

/// The host's architecture, and those of its features that a compiler for it may use.
fn instruction_set() -> String {
    #[allow(unused_mut, reason = "other architectures have only their name")]
    let mut names = vec![env::consts::ARCH];
    #[allow(unused_macros)]
    macro_rules! detect {
        ($detected:ident: $($feature:tt)*) => {$(
            if std::arch::$detected!($feature) {
                names.push($feature);
            }
        )*};
    }
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    detect!(is_x86_feature_detected:
        "sse3" "ssse3" "sse4.1" "sse4.2" "sse4a" "popcnt" "lzcnt" "movbe" "adx" "bmi1" "bmi2" "tbm"
        "f16c" "fma" "aes" "vaes" "pclmulqdq" "vpclmulqdq" "gfni" "avx" "avx2" "avxvnni" "avxifma"
        "avxneconvert" "avxvnniint8" "avxvnniint16" "avx512f" "avx512cd" "avx512bw" "avx512dq"
        "avx512vl" "avx512ifma" "avx512vbmi" "avx512vbmi2" "avx512vnni" "avx512bitalg"
        "avx512vpopcntdq" "avx512bf16" "avx512fp16" "avx512vp2intersect"
    );
    #[cfg(target_arch = "aarch64")]
    detect!(is_aarch64_feature_detected:
        "neon" "fp16" "fhm" "bf16" "dotprod" "i8mm" "lse" "rdm" "rcpc" "rcpc2" "fcma" "frintts"
        "sha3" "sve" "sve2"
    );
    names.join(" ")
}
