//! The answers of the device queries that OpenCL took over from extensions.

use super::call::{GetInfo, InfoCall};
use super::device_table::DeviceInfo;
use super::info_type::InfoType;
use super::value::InfoValue;
use crate::error::Result;
use opencl_sys as sys;
use std::fmt;

impl DeviceInfo {
    /// The extension through which an older device answers this query, under the same number.
    pub(crate) fn promoted_from(self) -> Option<&'static str> {
        match self {
            Self::DoubleFpConfig => Some("cl_khr_fp64"),
            Self::ImagePitchAlignment => Some("cl_khr_image2d_from_buffer"),
            Self::Uuid | Self::DriverUuid | Self::LuidValid | Self::Luid | Self::NodeMask => {
                Some("cl_khr_device_uuid")
            }
            Self::IntegerDotProductCapabilities
            | Self::IntegerDotProductAcceleration8Bit
            | Self::IntegerDotProductAcceleration4x8BitPacked => Some("cl_khr_integer_dot_product"),
            Self::SpirvExtendedInstructionSets
            | Self::SpirvExtensions
            | Self::SpirvCapabilities => Some("cl_khr_spirv_queries"),
            _ => None,
        }
    }
}

/// The identifier of a device or driver. It prints as `nvidia-smi -L` shows it, less the `GPU-`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Uuid([u8; sys::CL_UUID_SIZE]);

impl Uuid {
    /// Its 16 bytes.
    #[must_use]
    pub const fn to_bytes(self) -> [u8; 16] {
        self.0
    }
}

impl InfoType for Uuid {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        call.read_scalar().map(Self)
    }

    fn into_value(self) -> InfoValue {
        InfoValue::Text(self.to_string())
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, byte) in self.0.iter().enumerate() {
            if matches!(index, 4 | 6 | 8 | 10) {
                f.write_str("-")?;
            }
            write!(f, "{byte:02x}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Which integer dot products a device computes faster than the same sum written out.
#[doc(alias = "cl_device_integer_dot_product_acceleration_properties")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DotProductAcceleration {
    /// Those of two signed vectors.
    pub signed: bool,
    /// Those of two unsigned vectors.
    pub unsigned: bool,
    /// Those of one of each.
    pub mixed_signedness: bool,
    /// Those of two signed vectors, with a saturating addition.
    pub accumulating_saturating_signed: bool,
    /// Those of two unsigned vectors, with a saturating addition.
    pub accumulating_saturating_unsigned: bool,
    /// Those of one of each, with a saturating addition.
    pub accumulating_saturating_mixed_signedness: bool,
}

impl InfoType for DotProductAcceleration {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        let fields = call.read_scalar::<[u32; 6]>()?.map(|field| field != 0);
        Ok(Self {
            signed: fields[0],
            unsigned: fields[1],
            mixed_signedness: fields[2],
            accumulating_saturating_signed: fields[3],
            accumulating_saturating_unsigned: fields[4],
            accumulating_saturating_mixed_signedness: fields[5],
        })
    }

    fn into_value(self) -> InfoValue {
        InfoValue::Text(format!("{self:?}"))
    }
}
