//! One device's binary with what belongs to it: taking it from a program, and making a program of it.

use crate::objects::{DeviceIdentity, KernelSignature};
use crate::{BuildOptions, Context, Device, Program, Result, build_info};
use serde::{Deserialize, Serialize};
use std::fmt;

/// One device's binary in an [`Archive`](crate::Archive).
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ArchivedBinary(pub(crate) Compiled);

/// Archives store this type: its fields and their order are part of the format.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Compiled {
    pub identity: DeviceIdentity,
    #[serde(with = "serde_bytes")]
    pub code: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub log: Vec<u8>,
    pub kernels: Vec<KernelSignature>,
}

impl ArchivedBinary {
    /// The name of the device that it is for.
    #[must_use]
    pub fn device(&self) -> &str {
        &self.0.identity.device
    }

    /// The name of that device's platform.
    #[must_use]
    pub fn platform(&self) -> &str {
        &self.0.identity.platform
    }

    /// The version of the driver that made it.
    #[must_use]
    pub fn driver_version(&self) -> &str {
        &self.0.identity.driver_version
    }

    /// The driver's bytes.
    #[must_use]
    pub fn code(&self) -> &[u8] {
        &self.0.code
    }

    /// The names of its kernels.
    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        self.0.kernels.iter().map(|kernel| kernel.name.as_str())
    }
}

impl fmt::Debug for ArchivedBinary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes for {}", self.0.code.len(), self.0.identity)
    }
}

impl Compiled {
    /// One for each device that `program` is built for. Without `with_code`, `code` stays empty.
    pub fn take_from(program: &Program, with_code: bool) -> Result<Vec<Self>> {
        let saved = program
            .report()
            .map(|report| report.kernels.clone())
            .filter(|kernels| !kernels.is_empty());
        // Before the binaries, which on some drivers are complete only once the kernels exist.
        let kernels = saved.map_or_else(|| program.signatures(), Ok)?;
        let codes = match with_code {
            true => program.binaries()?,
            false => program
                .built_devices()?
                .into_iter()
                .map(|device| (device, Vec::new()))
                .collect(),
        };
        let one = |(device, code): (Device, Vec<u8>)| {
            let log = program
                .build_info(&device, build_info::Log)?
                .as_bytes()
                .to_vec();
            Ok(Self {
                identity: device.identity()?,
                code,
                log,
                kernels: kernels.clone(),
            })
        };
        codes.into_iter().map(one).collect()
    }

    /// A built program, from one binary for each of `devices`.
    ///
    /// # Safety
    /// Each `code` is, unchanged, one that a driver gave out.
    pub unsafe fn load(
        context: &Context,
        devices: &[Device],
        binaries: &[&Self],
        flags: &BuildOptions,
    ) -> Result<Program> {
        let pairs: Vec<_> = devices
            .iter()
            .cloned()
            .zip(binaries.iter().map(|binary| &binary.code))
            .collect();
        // SAFETY: the caller vouches for the bytes.
        let program = unsafe { Program::from_binaries(context, &pairs) }?;
        program.build(None, flags)?;
        Ok(program)
    }

    /// For each identity, the binary of `held` that has it. `None` unless all are there.
    pub fn matching<'a>(
        held: impl Iterator<Item = &'a Self> + Clone,
        wanted: &[DeviceIdentity],
    ) -> Option<Vec<&'a Self>> {
        wanted
            .iter()
            .map(|identity| held.clone().find(|binary| binary.identity == *identity))
            .collect()
    }
}

/// For a field of type `Vec<ArchivedBinary>`, so that the public type need not implement serde's traits.
pub(crate) mod list {
    use super::{ArchivedBinary, Compiled};
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(
        binaries: &[ArchivedBinary],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(binaries.iter().map(|binary| &binary.0))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<ArchivedBinary>, D::Error> {
        Ok(Vec::<Compiled>::deserialize(deserializer)?
            .into_iter()
            .map(ArchivedBinary)
            .collect())
    }
}
