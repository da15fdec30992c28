//! What a kernel requires of a launch: the types of its parameters, and the sizes of its groups.

use super::Kernel;
use super::signature::Parameter;
use crate::error::Result;
use crate::objects::device::Device;
use crate::objects::info::{AccessQualifier, AddressQualifier, device_info, work_group_info};

pub struct Requirements {
    pub parameters: Vec<ParameterType>,
    /// One for each device that the kernel is built for. [`Kernel::device_index`] says which.
    pub groups: Vec<GroupLimits>,
}

impl Kernel {
    /// They are read from the driver once, at the first launch.
    #[inline]
    pub(crate) fn requirements(&self) -> Result<&Requirements> {
        if let Some(requirements) = self.0.requirements.get() {
            return Ok(requirements);
        }
        let requirements = self.read_requirements()?;
        Ok(self.0.requirements.get_or_init(|| requirements))
    }

    fn read_requirements(&self) -> Result<Requirements> {
        let parameters = match self.parameters()? {
            Some(parameters) => parameters.iter().map(ParameterType::of).collect(),
            None => vec![ParameterType::default(); self.parameter_count()? as usize],
        };
        let groups = self
            .devices()
            .iter()
            .map(|device| GroupLimits::of(self, device))
            .collect::<Result<_>>()?;
        Ok(Requirements { parameters, groups })
    }
}

/// The groups that one kernel can have on one device.
pub struct GroupLimits {
    /// Its `reqd_work_group_size`.
    pub required_size: Option<[usize; 3]>,
    pub max_items: usize,
}

impl GroupLimits {
    fn of(kernel: &Kernel, device: &Device) -> Result<Self> {
        let size = kernel.work_group_info(device, work_group_info::CompileWorkGroupSize)?;
        Ok(Self {
            required_size: (!size.contains(&0)).then_some(size),
            // The device's limit, since NVIDIA runs larger groups than it reports for the kernel.
            max_items: device.info(device_info::MaxWorkGroupSize)?,
        })
    }
}

#[derive(Debug, Clone, Default)]
pub struct ParameterType {
    pub kind: ParameterKind,
    /// As in the source, such as `float4* pixels`. Empty if the driver does not say.
    pub declaration: String,
}

/// The shape is known for OpenCL's own types, and not for a struct or a `typedef`.
#[derive(Debug, Clone, Copy, Default)]
pub enum ParameterKind {
    #[default]
    Unknown,
    /// A `global` or `constant` pointer.
    Buffer(Option<NumberShape>),
    /// A `local` pointer.
    Local,
    Value(Option<NumberShape>),
    /// An image, sampler, pipe or queue.
    Object,
}

impl ParameterType {
    fn of(parameter: &Parameter) -> Self {
        Self {
            kind: ParameterKind::of(parameter),
            declaration: format!("{} {}", parameter.type_name, parameter.name),
        }
    }
}

impl ParameterKind {
    fn of(parameter: &Parameter) -> Self {
        let type_name = parameter.type_name.as_str();
        let pointee = type_name.strip_suffix('*');
        // Only images and pipes have an access qualifier.
        let is_image_or_pipe = parameter.access != AccessQualifier::NONE && pointee.is_none();
        let is_named_image = type_name.starts_with("image") && type_name.ends_with("_t");
        if (is_image_or_pipe && is_named_image) || matches!(type_name, "sampler_t" | "queue_t") {
            return Self::Object;
        }
        match parameter.address {
            AddressQualifier::GLOBAL | AddressQualifier::CONSTANT if is_image_or_pipe => {
                Self::Object
            }
            AddressQualifier::GLOBAL | AddressQualifier::CONSTANT => {
                let shape = pointee.and_then(NumberShape::parse);
                // As in C, a pointer to `char` may point at anything.
                Self::Buffer(shape.filter(|shape| shape.lane_bytes > 1))
            }
            AddressQualifier::LOCAL => Self::Local,
            AddressQualifier::PRIVATE => Self::Value(NumberShape::parse(type_name)),
            _ => Self::Unknown,
        }
    }
}

/// A scalar, which has one lane, or a vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NumberShape {
    pub is_float: bool,
    pub lane_bytes: usize,
    pub lanes: usize,
}

impl NumberShape {
    /// From a name such as `uint` or `float4`.
    fn parse(type_name: &str) -> Option<Self> {
        let scalar = type_name.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = match &type_name[scalar.len()..] {
            "" => 1,
            "2" => 2,
            // Three lanes take the room of four.
            "3" | "4" => 4,
            "8" => 8,
            "16" => 16,
            _ => return None,
        };
        let lane_bytes = match scalar {
            "char" | "uchar" => 1,
            "short" | "ushort" | "half" => 2,
            "int" | "uint" | "float" => 4,
            "long" | "ulong" | "double" => 8,
            _ => return None,
        };
        Some(Self {
            is_float: matches!(scalar, "half" | "float" | "double"),
            lane_bytes,
            lanes,
        })
    }
}
