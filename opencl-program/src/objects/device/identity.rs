//! Everything about a device that can change the code that it is given.

use super::Device;
use crate::driver::exit::InDriver;
use crate::driver::{Family, Quirks, Release, Setting, differing_settings, migrate_settings};
use crate::error::Result;
use crate::objects::info::{DeviceType, device_info, platform_info};
use std::collections::BTreeSet;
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
        self.differences(stored).is_empty()
    }

    /// Removes the plain values of variables, which an earlier release stored.
    pub fn migrate(&mut self) {
        self.variables = migrate_settings(&self.variables, &self.quirks());
    }

    /// Each reason why a binary that was made for `stored` does not suit this device, in words.
    pub fn differences(&self, stored: &Self) -> Vec<String> {
        // Every field is named, so that a new one cannot be left out by accident.
        let Self {
            platform,
            platform_version,
            device,
            device_version,
            driver_version,
            address_bits,
            extensions,
            host,
            variables,
        } = stored;
        if *platform != self.platform || *device != self.device {
            return vec!["another device".to_owned()];
        }
        let versions = [
            ("the driver", driver_version, &self.driver_version),
            ("the platform", platform_version, &self.platform_version),
            ("the device", device_version, &self.device_version),
        ];
        let mut reasons = Vec::new();
        if let Some((what, theirs, ours)) = versions.iter().find(|(_, theirs, ours)| theirs != ours)
        {
            reasons.push(format!(
                "another version of {what} (`{theirs}`, not `{ours}`)"
            ));
        } else if *extensions != self.extensions {
            reasons.push(format!(
                "other extensions ({})",
                words_in_one(extensions, &self.extensions)
            ));
        }
        if *address_bits != self.address_bits {
            reasons.push(format!("addresses of {address_bits} bits"));
        }
        if *host != self.host {
            reasons.push(format!(
                "another processor ({})",
                words_in_one(host, &self.host)
            ));
        }
        let settings = differing_settings(variables, &self.variables, &self.quirks());
        reasons.extend(
            settings
                .iter()
                .map(|name| format!("another value of {name}")),
        );
        reasons
    }

    fn quirks(&self) -> Quirks {
        Family::of(&self.platform, "", &self.platform_version).quirks(Release::UNKNOWN)
    }
}

/// The words that only one of two lists has.
fn words_in_one(left: &str, right: &str) -> String {
    let [left, right] = [left, right].map(|list| BTreeSet::from_iter(list.split(' ')));
    Vec::from_iter(left.symmetric_difference(&right).copied()).join(", ")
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
