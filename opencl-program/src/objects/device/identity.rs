//! Everything about a device that can change the code that it is given.

use crate::Result;
use crate::driver::quirks::HARMLESS_VARIABLES;
use crate::objects::Device;
use crate::objects::info::{DeviceType, device_info, platform_info};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, fmt};

/// A binary is used only on a device with an equal identity.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct DeviceIdentity {
    pub platform: String,
    pub platform_version: String,
    pub device: String,
    pub device_version: String,
    pub driver_version: String,
    pub address_bits: u32,
    pub extensions: String,
    /// For a CPU device, the host's instruction set.
    pub host: String,
    /// The driver's environment variables, sorted.
    pub variables: Vec<(String, String)>,
}

impl DeviceIdentity {
    pub(crate) fn of(device: &Device) -> Result<Self> {
        let is_cpu = device.info(device_info::Type)?.contains(DeviceType::CPU);
        Ok(Self {
            platform: device.platform().name().to_owned(),
            platform_version: device.platform().info(platform_info::Version)?,
            device: device.name().to_owned(),
            device_version: device.info(device_info::Version)?,
            driver_version: device.info(device_info::DriverVersion)?,
            address_bits: device.info(device_info::AddressBits)?,
            extensions: device.info(device_info::Extensions)?.join(" "),
            host: if is_cpu {
                instruction_set()
            } else {
                String::new()
            },
            variables: Vec::new(),
        })
    }

    /// Why a binary for `self` is no good for `other`, in words.
    pub fn difference(&self, other: &Self) -> &'static str {
        match () {
            () if (&self.platform, &self.device) != (&other.platform, &other.device) => {
                "another device"
            }
            () if self.variables != other.variables => "other environment variables for the driver",
            () if self.host != other.host => "another processor",
            () => "another version of the driver",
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

/// A driver's environment variables. Some drivers read them once and some at each build, so after a
/// change nobody can tell which values count.
pub(crate) struct Variables {
    prefixes: &'static [&'static str],
    at_start: Vec<(String, String)>,
    have_changed: AtomicBool,
}

impl Variables {
    pub fn new(prefixes: &'static [&'static str]) -> Self {
        Self {
            prefixes,
            at_start: read(prefixes),
            have_changed: AtomicBool::new(false),
        }
    }

    pub fn current(&self) -> Vec<(String, String)> {
        let now = read(self.prefixes);
        self.have_changed.fetch_or(now != self.at_start, Relaxed);
        now
    }

    /// Why the values last read do not decide the code, if they do not.
    pub fn doubt(&self) -> Option<String> {
        if self.have_changed.load(Relaxed) {
            return Some(
                "the driver's environment variables have changed since it was loaded".to_owned(),
            );
        }
        let hides = |value: &str| {
            ["-include", "-imacros", "@"]
                .iter()
                .any(|option| value.contains(option))
        };
        let (name, _) = self.at_start.iter().find(|(_, value)| hides(value))?;
        Some(format!("{name} makes the compiler read a file"))
    }
}

fn read(prefixes: &[&str]) -> Vec<(String, String)> {
    let mut variables = Vec::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy();
        if prefixes.iter().any(|prefix| name.starts_with(prefix))
            && !HARMLESS_VARIABLES.contains(&&*name)
        {
            variables.push((name.into_owned(), value.to_string_lossy().into_owned()));
        }
    }
    variables.sort();
    variables
}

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
        "sse3" "ssse3" "sse4.1" "sse4.2" "sse4a" "popcnt" "lzcnt" "movbe" "adx" "bmi1" "bmi2" "tbm" "f16c" "fma"
        "aes" "vaes" "pclmulqdq" "vpclmulqdq" "gfni" "avx" "avx2" "avxvnni" "avxifma" "avxneconvert" "avxvnniint8"
        "avxvnniint16" "avx512f" "avx512cd" "avx512bw" "avx512dq" "avx512vl" "avx512ifma" "avx512vbmi" "avx512vbmi2"
        "avx512vnni" "avx512bitalg" "avx512vpopcntdq" "avx512bf16" "avx512fp16" "avx512vp2intersect"
    );
    #[cfg(target_arch = "aarch64")]
    detect!(is_aarch64_feature_detected:
        "neon" "fp16" "fhm" "bf16" "dotprod" "i8mm" "lse" "rdm" "rcpc" "rcpc2" "fcma" "frintts" "sha3" "sve" "sve2"
    );
    names.join(" ")
}
