//! What a kernel's parameter takes, as far as the driver's description and the source tell.

use super::signature::Parameter;
use crate::objects::info::{AccessQualifier, AddressQualifier, MemObjectType, TypeQualifiers};
use crate::text::SourceMap;

#[derive(Debug, Clone, Default)]
pub struct ParameterType {
    pub kind: ParameterKind,
    /// For a value whose type is a `typedef` of a number: each number that it may be.
    pub meanings: Vec<Meaning>,
    /// As in the source, such as `float4*` and `pixels`. Each is empty if the driver does not say.
    pub type_name: String,
    pub name: String,
    /// If it takes an image or sampler, its type has another name than OpenCL's own for that.
    pub is_renamed_object: bool,
    /// It points at `const` or `constant` memory, so the compiler lets nothing write through it.
    pub is_const: bool,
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
    Image(ImageParameter),
    Sampler,
    /// A pipe, a queue, or an image of an extension's.
    OtherObject,
}

#[derive(Debug, Clone, Copy)]
pub struct ImageParameter {
    /// `None` behind a `typedef` that we cannot follow. Then `is_depth` is not known either.
    pub kind: Option<MemObjectType>,
    pub is_depth: bool,
    pub access: AccessQualifier,
}

impl ParameterType {
    pub(super) fn of(parameter: &Parameter, sources: &SourceMap) -> Self {
        let type_name = parameter.type_name.as_str();
        let own_object = ParameterKind::of_object(type_name, parameter.access);
        // Following a `typedef` scans the whole source, so it is done only for a name that may be
        // one.
        let may_be_typedef = own_object.is_none()
            && !type_name.ends_with('*')
            && NumberShape::parse(type_name).is_none();
        let typedefs = may_be_typedef.then(|| sources.typedef_meanings(type_name));
        let typedefs = typedefs.flatten().unwrap_or_default();
        let object = match typedefs.as_slice() {
            [only] => ParameterKind::of_object(only, parameter.access),
            _ => own_object,
        };
        let kind = ParameterKind::of(parameter, object);
        let meanings = match kind {
            ParameterKind::Value(None) => meanings_of(typedefs),
            _ => None,
        };
        Self {
            kind,
            meanings: meanings.unwrap_or_default(),
            type_name: parameter.type_name.clone(),
            name: parameter.name.clone(),
            is_renamed_object: own_object.is_none(),
            is_const: parameter.address == AddressQualifier::CONSTANT
                || parameter.qualifiers.contains(TypeQualifiers::CONST),
        }
    }

    /// The size of what it points at, if that is one of OpenCL's own types.
    pub fn pointee_bytes(&self) -> Option<usize> {
        let shape = NumberShape::parse(self.type_name.strip_suffix('*')?)?;
        Some(shape.lane_bytes * shape.lanes)
    }

    /// Such as `float4* pixels`, if the driver says.
    pub fn declaration(&self) -> Option<String> {
        let declaration = format!("{} {}", self.type_name, self.name);
        (!self.type_name.is_empty()).then(|| declaration.trim_end().to_owned())
    }
}

/// `None` unless each is a number.
fn meanings_of(typedefs: Vec<String>) -> Option<Vec<Meaning>> {
    let meaning = |type_name: String| {
        Some(Meaning {
            shape: NumberShape::parse(&type_name)?,
            type_name,
        })
    };
    typedefs.into_iter().map(meaning).collect()
}

impl ParameterKind {
    /// `object` is the kind of object that its type names, itself or through a `typedef`.
    fn of(parameter: &Parameter, object: Option<Self>) -> Self {
        let type_name = parameter.type_name.as_str();
        let pointee = type_name.strip_suffix('*');
        if parameter.qualifiers.contains(TypeQualifiers::PIPE) {
            return Self::OtherObject;
        }
        if let Some(object) = object
            && pointee.is_none()
        {
            return object;
        }
        // Only images and pipes have an access qualifier.
        let is_image = parameter.access != AccessQualifier::NONE && pointee.is_none();
        match parameter.address {
            AddressQualifier::GLOBAL | AddressQualifier::CONSTANT if is_image => {
                Self::Image(ImageParameter {
                    kind: None,
                    is_depth: false,
                    access: parameter.access,
                })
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

    /// `None` unless `type_name` is one of OpenCL's own names for an object.
    fn of_object(type_name: &str, access: AccessQualifier) -> Option<Self> {
        // Some drivers put the access qualifier before the name.
        let name = match type_name.split_once(' ') {
            Some((first, rest)) if first.ends_with("_only") || first.ends_with("read_write") => {
                rest
            }
            _ => type_name,
        };
        let kind = match name {
            "image1d_t" => MemObjectType::IMAGE1D,
            "image1d_array_t" => MemObjectType::IMAGE1D_ARRAY,
            "image1d_buffer_t" => MemObjectType::IMAGE1D_BUFFER,
            "image2d_t" | "image2d_depth_t" => MemObjectType::IMAGE2D,
            "image2d_array_t" | "image2d_array_depth_t" => MemObjectType::IMAGE2D_ARRAY,
            "image3d_t" => MemObjectType::IMAGE3D,
            "sampler_t" => return Some(Self::Sampler),
            "queue_t" => return Some(Self::OtherObject),
            _ if name.starts_with("image2d_") && name.contains("_msaa_") => {
                return Some(Self::OtherObject);
            }
            _ => return None,
        };
        Some(Self::Image(ImageParameter {
            kind: Some(kind),
            is_depth: name.ends_with("_depth_t"),
            access,
        }))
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
    #[inline]
    pub fn is_half(self) -> bool {
        self.is_float && self.lane_bytes == 2
    }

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
