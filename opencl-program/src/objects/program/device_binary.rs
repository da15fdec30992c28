//! A binary with all that it takes to use it in another process.

use super::Program;
use super::bitcode::is_bitcode;
use crate::driver::exit::InDriver;
use crate::error::Result;
use crate::objects::context::Context;
use crate::objects::device::{Device, DeviceIdentity};
use crate::objects::info::build_info;
use crate::objects::kernel::KernelSignature;
use crate::text::{BuildLog, BuildOptions};

/// One device's binary, with what it is for and what a driver would lose in loading it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DeviceBinary {
    pub identity: DeviceIdentity,
    pub code: Vec<u8>,
    pub log: BuildLog,
    pub kernels: Vec<KernelSignature>,
}

impl DeviceBinary {
    /// One for each device that `program` is built for.
    pub fn all_of(program: &Program) -> Result<Vec<Self>> {
        let _in_driver = InDriver::enter()?;
        // These come first, since on some drivers a binary is complete only once its kernels exist.
        let kernels = match program.provenance() {
            Some(provenance) if !provenance.kernels.is_empty() => provenance.kernels.clone(),
            _ => program.signatures()?,
        };
        let mut binaries = Vec::new();
        for (device, code) in program.binaries()? {
            let log = program.build_info(&device, build_info::Log)?;
            binaries.push(Self {
                identity: device.identity()?,
                code,
                log,
                kernels: kernels.clone(),
            });
        }
        Ok(binaries)
    }

    /// A built program, from one binary for each of `devices`.
    ///
    /// # Safety
    /// Each `code` is, unchanged, one that a driver gave out, or the bitcode from one of PoCL's.
    pub unsafe fn load(
        context: &Context,
        devices: &[Device],
        binaries: &[&Self],
        options: &BuildOptions,
    ) -> Result<Program> {
        let codes = binaries.iter().map(|binary| &binary.code);
        let pairs: Vec<_> = devices.iter().cloned().zip(codes).collect();
        // SAFETY: the caller vouches for the bytes.
        let program = unsafe { Program::from_binaries(context, &pairs) }?;
        program.build(None, &options.flags_only())?;
        Ok(program)
    }

    /// Whether some are PoCL's bitcode and some are not. PoCL describes a program's kernels from
    /// its first binary alone, so such a program is not to be made.
    pub fn are_of_two_kinds(binaries: &[Self]) -> bool {
        let kinds = || binaries.iter().map(|binary| is_bitcode(&binary.code));
        kinds().any(|is_bitcode| is_bitcode) && !kinds().all(|is_bitcode| is_bitcode)
    }

    /// For each of the `wanted` identities, the binary that has it. If one has none, the error says
    /// in words which, and how each of the binaries differs.
    pub fn select<'a>(
        available: &[&'a Self],
        wanted: &[DeviceIdentity],
    ) -> Result<Vec<&'a Self>, String> {
        let find = |identity: &DeviceIdentity| {
            let exact = available.iter().find(|binary| binary.identity == *identity);
            let found = exact.or_else(|| {
                available
                    .iter()
                    .find(|binary| identity.accepts(&binary.identity))
            });
            found
                .copied()
                .ok_or_else(|| explain_missing(identity, available))
        };
        wanted.iter().map(find).collect()
    }
}

fn explain_missing(missing: &DeviceIdentity, available: &[&DeviceBinary]) -> String {
    let mut text = format!("none is for {missing}. There are binaries for:");
    if available.is_empty() {
        text += " nothing";
    }
    for DeviceBinary { identity, .. } in available {
        let reasons = missing.differences(identity).join("; ");
        text += &format!("\n  {identity}: {reasons}");
    }
    text
}
