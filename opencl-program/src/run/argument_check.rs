//! Which arguments a kernel's parameter takes.

use crate::objects::info::{AccessQualifier, AddressQualifier};
use crate::objects::kernel::signature::Parameter;
use crate::run::argument::{Argument, Shape};

#[derive(Debug, Clone, Default)]
pub(crate) struct Expected {
    takes: Takes,
    /// As in the source, such as `float4* pixels`. Empty if the driver does not say.
    pub declaration: String,
}

/// The shape is known for built-in types.
#[derive(Debug, Clone, Copy, Default)]
enum Takes {
    #[default]
    Unknown,
    Buffer(Option<Shape>),
    Local,
    Value(Option<Shape>),
    /// An image, sampler, pipe or queue.
    Object,
}

impl Expected {
    pub fn of(
        Parameter {
            name,
            type_name,
            address,
            access,
            ..
        }: &Parameter,
    ) -> Self {
        let is_object = *access != AccessQualifier::NONE && !type_name.ends_with('*');
        let takes = match *address {
            _ if type_name.starts_with("image") && type_name.ends_with("_t") && is_object => {
                Takes::Object
            }
            _ if matches!(type_name.as_str(), "sampler_t" | "queue_t") => Takes::Object,
            AddressQualifier::GLOBAL | AddressQualifier::CONSTANT if is_object => Takes::Object,
            AddressQualifier::GLOBAL | AddressQualifier::CONSTANT => {
                // As in C, a pointer to `char` may point at anything.
                Takes::Buffer(
                    type_name
                        .strip_suffix('*')
                        .and_then(built_in)
                        .filter(|shape| shape.width > 1),
                )
            }
            AddressQualifier::LOCAL => Takes::Local,
            AddressQualifier::PRIVATE => Takes::Value(built_in(type_name)),
            _ => Takes::Unknown,
        };
        Self {
            takes,
            declaration: format!("{type_name} {name}"),
        }
    }

    #[inline]
    pub fn accepts(&self, argument: &Argument<'_>) -> bool {
        // Rust has no `half`, so a 16-bit integer stands in for one.
        let same_lanes = |own: Shape, given: Shape| {
            own.width == given.width && (own.is_float == given.is_float || own.width == 2)
        };
        match (self.takes, argument) {
            (Takes::Value(Some(own)), Argument::Value(bytes, given)) => {
                bytes.len() == own.width * own.lanes
                    && given.shape.is_none_or(|given| same_lanes(own, given))
            }
            (Takes::Buffer(Some(own)), Argument::Buffer(.., given)) => {
                given.shape.is_none_or(|given| {
                    // Three lanes take the room of four in OpenCL, but not in Rust.
                    (given.width, given.lanes) == (1, 1)
                        || (same_lanes(own, given) && (given.lanes != 3 || own.lanes == 1))
                })
            }
            (Takes::Unknown | Takes::Value(None), Argument::Value(bytes, _)) => !bytes.is_empty(),
            (Takes::Unknown | Takes::Local, Argument::Local(bytes)) => {
                (1..=u32::MAX as usize).contains(bytes)
            }
            (Takes::Unknown | Takes::Buffer(None), Argument::Buffer(..)) => true,
            _ => false,
        }
    }

    /// "takes this, not that".
    #[cold]
    pub fn mismatch(&self, argument: &Argument<'_>) -> String {
        let wanted = match self.takes {
            Takes::Unknown => "something that is not empty".to_owned(),
            Takes::Buffer(None) => "a `Buffer`".to_owned(),
            Takes::Buffer(Some(shape)) => format!("a `Buffer<{}>`", self.in_rust(shape)),
            Takes::Local => "a `Local` that is not empty".to_owned(),
            Takes::Value(None) => "a value".to_owned(),
            Takes::Value(Some(shape)) => format!("`{}`", self.in_rust(shape)),
            Takes::Object => {
                "an image, sampler or pipe, which needs the raw API or another crate".to_owned()
            }
        };
        let given = match argument {
            Argument::Buffer(.., given) => format!("a `Buffer<{}>`", given.name),
            Argument::Local(bytes) => format!("a `Local` of {bytes} bytes"),
            Argument::Value(_, given) => format!("`{}`", given.name),
        };
        format!("takes {wanted}, not {given}")
    }

    fn in_rust(
        &self,
        Shape {
            is_float,
            width,
            lanes,
        }: Shape,
    ) -> String {
        let kind = match is_float {
            true if width > 2 => 'f',
            false if !self.declaration.starts_with('u') => 'i',
            _ => 'u',
        };
        let lane = format!("{kind}{}", 8 * width);
        if lanes == 1 {
            lane
        } else {
            format!("[{lane}; {lanes}]")
        }
    }
}

fn built_in(type_name: &str) -> Option<Shape> {
    let lane = type_name.trim_end_matches(|c: char| c.is_ascii_digit());
    let lanes = match &type_name[lane.len()..] {
        "" => 1,
        "2" => 2,
        "3" | "4" => 4,
        "8" => 8,
        "16" => 16,
        _ => return None,
    };
    let (is_float, width) = match lane {
        "char" | "uchar" => (false, 1),
        "short" | "ushort" => (false, 2),
        "int" | "uint" => (false, 4),
        "long" | "ulong" => (false, 8),
        "half" => (true, 2),
        "float" => (true, 4),
        "double" => (true, 8),
        _ => return None,
    };
    Some(Shape {
        is_float,
        width,
        lanes,
    })
}
