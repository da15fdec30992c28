//! One device's binary with what belongs to it: taking it from a program, and making a program of it.

use crate::objects::{DeviceIdentity, KernelSignature};
use crate::{BuildLog, BuildOptions, Context, Device, Program, Result, build_info};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct DeviceBinary {
    pub identity: DeviceIdentity,
    pub code: Vec<u8>,
    pub log: BuildLog,
    pub kernels: Vec<KernelSignature>,
}

impl DeviceBinary {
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
            let log = program.build_info(&device, build_info::Log)?;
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
