//! A kernel's registers and spills. OpenCL has no query for them, so each vendor has its own way.

use opencl_program::{BuildOptions, Device, Program, build_info, device_info};
use serde::Deserialize;
use std::collections::HashMap;

/// Of one kernel. `None` where the driver does not tell.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Figures {
    pub registers: Option<u64>,
    /// AMD's, which a whole wavefront shares.
    pub scalar_registers: Option<u64>,
    pub spilled_bytes: Option<u64>,
    /// AMD's runtime answers the queries for these two only if it has the GPU.
    pub local_bytes: Option<u64>,
    pub private_bytes: Option<u64>,
}

/// What a build needs for the figures to show.
pub fn options_for(device: &Device) -> BuildOptions {
    let extensions = device.info(device_info::Extensions).unwrap_or_default();
    let is_nvidia = extensions
        .iter()
        .any(|name| name == "cl_nv_compiler_options");
    let text = if is_nvidia { "-cl-nv-verbose" } else { "" };
    text.parse().unwrap_or_default()
}

/// By the kernels' names.
pub fn of_kernels(program: &Program, device: &Device) -> HashMap<String, Figures> {
    // On PoCL, asking for a binary costs several builds.
    if device.platform().name().starts_with("AMD") {
        let binaries = program.binaries().unwrap_or_default();
        let own = binaries.iter().find(|(own, _)| own == device);
        return own
            .and_then(|(_, binary)| in_amds_binary(binary))
            .unwrap_or_default();
    }
    let log = program
        .build_info(device, build_info::Log)
        .unwrap_or_default();
    in_nvidias_log(&log.to_string())
}

/// A kernel's lines follow one that names it. Those of a function that it calls may come between.
fn in_nvidias_log(log: &str) -> HashMap<String, Figures> {
    let mut kernels = HashMap::<String, Figures>::new();
    let (mut kernel, mut function) = ("", "");
    for line in log.lines() {
        let number_before = |words| line.split_once(words)?.0.rsplit(' ').next()?.parse().ok();
        if let Some((_, rest)) = line.split_once("Compiling entry function '") {
            kernel = rest.split('\'').next().unwrap_or_default();
        } else if let Some((_, name)) = line.split_once("Function properties for ") {
            function = name.trim();
        } else if let Some(bytes) = number_before(" bytes spill stores") {
            kernels
                .entry(function.to_owned())
                .or_default()
                .spilled_bytes = Some(bytes);
        } else if let Some(count) = number_before(" registers") {
            kernels.entry(kernel.to_owned()).or_default().registers = Some(count);
        }
    }
    kernels
}

#[derive(Deserialize)]
struct AmdMetadata {
    #[serde(rename = "amdhsa.kernels")]
    kernels: Vec<AmdKernel>,
}

#[derive(Deserialize)]
struct AmdKernel {
    #[serde(rename = ".name")]
    name: String,
    #[serde(rename = ".vgpr_count")]
    vector_registers: Option<u32>,
    #[serde(rename = ".sgpr_count")]
    scalar_registers: Option<u32>,
    #[serde(rename = ".vgpr_spill_count")]
    spilled_registers: Option<u32>,
    #[serde(rename = ".group_segment_fixed_size")]
    local_bytes: Option<u64>,
    #[serde(rename = ".private_segment_fixed_size")]
    private_bytes: Option<u64>,
}

/// The binary is an ELF file, with a note that holds the metadata as MessagePack.
fn in_amds_binary(binary: &[u8]) -> Option<HashMap<String, Figures>> {
    /// The note's type, `NT_AMDGPU_METADATA`, and its padded name.
    const NOTE: &[u8] = b"\x20\0\0\0AMDGPU\0\0";
    const REGISTER_BYTES: u64 = 4;
    let start = memchr::memmem::find(binary, NOTE)? + NOTE.len();
    let metadata: AmdMetadata = rmp_serde::from_slice(&binary[start..]).ok()?;
    let entry = |kernel: AmdKernel| {
        let figures = Figures {
            local_bytes: kernel.local_bytes,
            private_bytes: kernel.private_bytes,
            registers: kernel.vector_registers.map(u64::from),
            scalar_registers: kernel.scalar_registers.map(u64::from),
            spilled_bytes: (kernel.spilled_registers)
                .map(|count| u64::from(count) * REGISTER_BYTES),
        };
        (kernel.name, figures)
    };
    Some(metadata.kernels.into_iter().map(entry).collect())
}
