//! What a kernel requires of a launch: the types of its parameters, and the sizes of its groups.

use super::Kernel;
use super::signature::Parameter;
use crate::error::Result;
use crate::objects::device::Device;
use crate::objects::info::{AccessQualifier, AddressQualifier, device_info, work_group_info};
use crate::text::SourceMap;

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
            Some(parameters) => parameters
                .iter()
                .map(|parameter| ParameterType::of(parameter, &self.program().source_map()))
                .collect(),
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
    /// The most work-items in one dimension of a launch.
    pub max_global_size: usize,
    /// The local memory that is left for arguments, on a driver that does not check that itself. It
    /// is negative if the kernel's own arrays do not fit.
    pub free_local_bytes: Option<i128>,
}

impl GroupLimits {
    fn of(kernel: &Kernel, device: &Device) -> Result<Self> {
        let size = kernel.work_group_info(device, work_group_info::CompileWorkGroupSize)?;

        Ok(Self {
            required_size: (!size.contains(&0)).then_some(size),
            // The device's limit, since NVIDIA runs larger groups than it reports for the kernel.
            max_items: device.info(device_info::MaxWorkGroupSize)?,
            max_global_size: max_global_size(device)?,
            free_local_bytes: free_local_bytes(kernel, device),
        })
    }
}

fn max_global_size(device: &Device) -> Result<usize> {
    let since = device.platform().driver().quirks().large_launches_since;
    if since == 0 {
        return Ok(usize::MAX);
    }
    let version = device.info(device_info::DriverVersion)?;
    let major = version
        .split('.')
        .next()
        .and_then(|major| major.parse::<u32>().ok());
    Ok(if major.is_some_and(|major| major < since) {
        u32::MAX as usize
    } else {
        usize::MAX
    })
}

/// Call it before any argument is set, since the driver would count those too.
fn free_local_bytes(kernel: &Kernel, device: &Device) -> Option<i128> {
    if !device
        .platform()
        .driver()
        .quirks()
        .local_memory_is_unchecked
    {
        return None;
    }
    let all = device.info(device_info::LocalMemSize).ok()?;
    let used = kernel
        .work_group_info(device, work_group_info::LocalMemSize)
        .ok()?;
    Some(i128::from(all) - i128::from(used))
}

#[derive(Debug, Clone, Default)]
pub struct ParameterType {
    pub kind: ParameterKind,
    /// For a value whose type is a `typedef` of a number: each number that it may be.
    pub meanings: Vec<Meaning>,
    /// As in the source, such as `float4* pixels`. Empty if the driver does not say.
    pub declaration: String,
}

/// One of OpenCL's own types.
#[derive(Debug, Clone)]
pub struct Meaning {
    pub type_name: String,
    pub shape: NumberShape,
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
    fn of(parameter: &Parameter, sources: &SourceMap) -> Self {
        let kind = ParameterKind::of(parameter);
        let meanings = match kind {
            ParameterKind::Value(None) => meanings_of(&parameter.type_name, sources),
            _ => None,
        };
        Self {
            kind,
            meanings: meanings.unwrap_or_default(),
            declaration: format!("{} {}", parameter.type_name, parameter.name),
        }
    }
}

fn meanings_of(typedef: &str, sources: &SourceMap) -> Option<Vec<Meaning>> {
    let meaning = |type_name: String| {
        Some(Meaning {
            shape: NumberShape::parse(&type_name)?,
            type_name,
        })
    };
    sources
        .typedef_meanings(typedef)?
        .into_iter()
        .map(meaning)
        .collect()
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
