//! The queries that extensions add to a device, and the types of their answers.

use super::call::{GetInfo, InfoCall};
use super::*;
use crate::error::Error;
use opencl_program_derive::InfoTable;
use std::fmt;

/// What [`Device::extension_info`] can ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = extension_info)]
#[non_exhaustive]
pub enum ExtensionInfo {
    /// Where it is on the PCI bus.
    #[info(CL_DEVICE_PCI_BUS_INFO_KHR, PciAddress, "cl_khr_pci_bus_info")]
    PciBusInfo,
    /// What its `half` arithmetic can do.
    #[info(CL_DEVICE_HALF_FP_CONFIG, FpConfig, "cl_khr_fp16")]
    HalfFpConfig,
    /// The 9 of NVIDIA's compute capability 9.0.
    #[info(
        CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV,
        u32,
        "cl_nv_device_attribute_query"
    )]
    ComputeCapabilityMajorNv,
    /// The 0 of NVIDIA's compute capability 9.0.
    #[info(
        CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV,
        u32,
        "cl_nv_device_attribute_query"
    )]
    ComputeCapabilityMinorNv,
    /// The work-items that run in step on an NVIDIA GPU.
    #[info(CL_DEVICE_WARP_SIZE_NV, u32, "cl_nv_device_attribute_query")]
    WarpSizeNv,
    /// Where an AMD GPU is on the PCI bus.
    #[info(CL_DEVICE_TOPOLOGY_AMD, PciAddress, "cl_amd_device_attribute_query")]
    TopologyAmd,
    /// The name that an AMD GPU is sold under. Its plain name is that of its chip.
    #[info(CL_DEVICE_BOARD_NAME_AMD, String, "cl_amd_device_attribute_query")]
    BoardNameAmd,
    /// The work-items that run in step on an AMD GPU.
    #[info(CL_DEVICE_WAVEFRONT_WIDTH_AMD, u32, "cl_amd_device_attribute_query")]
    WavefrontWidthAmd,
}

/// A place on the PCI bus. It prints as `lspci` shows it, such as `0000:3b:00.0`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct PciAddress {
    /// The domain, which AMD's query does not give.
    pub domain: Option<u32>,
    /// The bus.
    pub bus: u32,
    /// The device on that bus.
    pub device: u32,
    /// The function of that device.
    pub function: u32,
}

impl PciAddress {
    /// A `cl_device_topology_amd` is 24 bytes: a word that gives its kind, padding, and three
    /// bytes.
    fn from_amd_topology(words: [u32; 6]) -> Result<Self> {
        const KIND_PCIE: u32 = 1;
        let [kind, .., last] = words;
        if kind != KIND_PCIE {
            return Err(Error::unsupported("the device is not on a PCI bus"));
        }
        let [_, bus, device, function] = last.to_ne_bytes().map(u32::from);
        Ok(Self {
            domain: None,
            bus,
            device,
            function,
        })
    }
}

impl InfoType for PciAddress {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        if call.constant() == sys::CL_DEVICE_TOPOLOGY_AMD {
            return Self::from_amd_topology(call.read_scalar()?);
        }
        let [domain, bus, device, function]: [u32; 4] = call.read_scalar()?;
        Ok(Self {
            domain: Some(domain),
            bus,
            device,
            function,
        })
    }

    fn into_value(self) -> InfoValue {
        InfoValue::Text(self.to_string())
    }
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(domain) = self.domain {
            write!(f, "{domain:04x}:")?;
        }
        write!(
            f,
            "{:02x}:{:02x}.{:x}",
            self.bus, self.device, self.function
        )
    }
}
