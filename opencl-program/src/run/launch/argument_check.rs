//! Whether an argument fits a kernel's parameter.

use super::argument::{Argument, Raw};
use crate::objects::info::{AccessQualifier, ChannelOrder, MemObjectType};
use crate::objects::{ImageParameter, NumberShape, ParameterKind, ParameterType};
use crate::run::image::{ImageAccess, ImageLayout};
use crate::run::rust_type::RustType;

/// Whatever is not known of either side is taken to fit.
#[inline]
pub fn fits(argument: &Argument<'_>, parameter: &ParameterType) -> bool {
    use ParameterKind as Kind;
    match (argument, parameter.kind) {
        (Argument::Value { bytes, rust_type }, Kind::Value(Some(wanted))) => {
            value_fits(bytes, rust_type, wanted)
        }
        (Argument::Value { bytes, rust_type }, Kind::Value(None))
            if !parameter.meanings.is_empty() =>
        {
            parameter
                .meanings
                .iter()
                .any(|meaning| may_be_meant(bytes, rust_type, meaning.shape))
        }
        (Argument::Value { bytes, .. }, Kind::Value(None) | Kind::Unknown) => !bytes.is_empty(),
        (Argument::Buffer { element, .. }, Kind::Buffer(Some(wanted))) => element
            .shape
            .is_none_or(|given| elements_match(given, wanted)),
        (Argument::Buffer { .. }, Kind::Buffer(None) | Kind::Unknown) => true,
        (Argument::Local { bytes }, Kind::Local | Kind::Unknown) => *bytes <= u32::MAX as usize,
        (Argument::NullBuffer | Argument::Raw(Raw::Svm(_)), Kind::Buffer(_) | Kind::Unknown) => {
            true
        }
        (Argument::Image { layout, .. }, Kind::Image(wanted)) => {
            image_mismatch(layout, wanted).is_none()
        }
        (Argument::Image { .. }, Kind::Unknown) => true,
        (Argument::Sampler { .. }, Kind::Sampler | Kind::Unknown) => true,
        // A name that we cannot follow may stand for `sampler_t`.
        (Argument::Sampler { .. }, Kind::Value(None)) => {
            parameter.meanings.is_empty() && !parameter.type_name.starts_with("struct ")
        }
        (Argument::Raw(Raw::Value { .. }), _) => true,
        _ => false,
    }
}

/// "this, not that", if the image does not suit the parameter.
fn image_mismatch(given: &ImageLayout, wanted: ImageParameter) -> Option<String> {
    let is_depth = given.format.channel_order() == ChannelOrder::DEPTH;
    let needed_access = match wanted.access {
        AccessQualifier::WRITE_ONLY => ImageAccess::WriteOnly,
        AccessQualifier::READ_WRITE => ImageAccess::ReadWrite,
        AccessQualifier::READ_ONLY => ImageAccess::ReadOnly,
        _ => given.access,
    };
    if let Some(kind) = wanted.kind {
        if kind != given.kind {
            return Some(format!(
                "{}, not {}",
                image_name(kind),
                image_name(given.kind)
            ));
        }
        if wanted.is_depth != is_depth {
            let sort = if wanted.is_depth { "depth" } else { "colour" };
            return Some(format!("a {sort} image, not one of {}", given.format));
        }
    }
    if given.access != needed_access && given.access != ImageAccess::ReadWrite {
        let verb = match needed_access {
            ImageAccess::ReadOnly => "read",
            ImageAccess::WriteOnly => "write",
            ImageAccess::ReadWrite => "read and write",
        };
        return Some(format!(
            "an image that it can {verb}, not one that is `{:?}`",
            given.access
        ));
    }
    if wanted.access == AccessQualifier::READ_WRITE && given.lacks_read_write_format {
        return Some(format!(
            "a format that one kernel can both read and write, not {}",
            given.format
        ));
    }
    None
}

fn image_name(kind: MemObjectType) -> &'static str {
    match kind {
        MemObjectType::IMAGE1D => "an `Image1d`",
        MemObjectType::IMAGE1D_ARRAY => "an `Image1dArray`",
        MemObjectType::IMAGE1D_BUFFER => "an `Image1dBuffer`",
        MemObjectType::IMAGE2D => "an `Image2d`",
        MemObjectType::IMAGE2D_ARRAY => "an `Image2dArray`",
        _ => "an `Image3d`",
    }
}

#[inline]
fn value_fits(bytes: &[u8], rust_type: &RustType, wanted: NumberShape) -> bool {
    bytes.len() == wanted.lane_bytes * wanted.lanes
        && rust_type
            .shape
            .is_none_or(|given| lanes_match(given, wanted))
}

/// A `typedef` may stand for packed bits, as in `typedef uint rgba`, so its lanes are not compared.
fn may_be_meant(bytes: &[u8], rust_type: &RustType, wanted: NumberShape) -> bool {
    let is_same_kind = |given: NumberShape| given.is_float == wanted.is_float;
    value_fits(bytes, rust_type, wanted)
        || (bytes.len() == wanted.lane_bytes * wanted.lanes
            && rust_type.shape.is_some_and(is_same_kind))
}

/// Whether the lanes have the same width and kind. Their number is not compared.
#[inline]
fn lanes_match(given: NumberShape, wanted: NumberShape) -> bool {
    // A 16-bit integer may stand in for a `half`.
    let may_be_half = wanted.lane_bytes == 2;
    // Kernels carry `half`s in integers of any width, where the device cannot compute with them.
    let is_packed_half = given.is_half() && !wanted.is_float;
    is_packed_half
        || (given.lane_bytes == wanted.lane_bytes
            && (given.is_float == wanted.is_float || may_be_half))
}

/// Whether a buffer of `given` suits a pointer to `wanted`.
#[inline]
fn elements_match(given: NumberShape, wanted: NumberShape) -> bool {
    let is_plain_bytes = given.lane_bytes == 1 && given.lanes == 1;
    // A vector of three lanes takes the room of four in OpenCL, but not in Rust.
    let lacks_padding = given.lanes == 3 && wanted.lanes > 1;
    is_plain_bytes || (lanes_match(given, wanted) && !lacks_padding)
}

/// "takes this, not that", for an argument that does not fit.
#[cold]
pub fn describe_mismatch(argument: &Argument<'_>, parameter: &ParameterType) -> String {
    if let (Argument::Image { layout, .. }, ParameterKind::Image(wanted)) =
        (argument, parameter.kind)
        && let Some(mismatch) = image_mismatch(layout, wanted)
    {
        return format!("takes {mismatch}");
    }
    let in_rust = |shape| rust_name(shape, &parameter.type_name);
    let wanted = match parameter.kind {
        ParameterKind::Unknown => "something that is not empty".to_owned(),
        ParameterKind::Buffer(None) => "a `Buffer`".to_owned(),
        ParameterKind::Buffer(Some(shape)) => format!("a `Buffer<{}>`", in_rust(shape)),
        ParameterKind::Local => "a `Local` or `LocalArray` of less than 4 GiB".to_owned(),
        ParameterKind::Value(None) if parameter.meanings.is_empty() => "a value".to_owned(),
        ParameterKind::Value(None) => {
            let names = parameter
                .meanings
                .iter()
                .map(|meaning| format!("`{}`", rust_name(meaning.shape, &meaning.type_name)));
            names.collect::<Vec<_>>().join(" or ")
        }
        ParameterKind::Value(Some(shape)) => format!("`{}`", in_rust(shape)),
        ParameterKind::Image(image) => image.kind.map_or("an `Image`", image_name).to_owned(),
        ParameterKind::Sampler => "a `Sampler`".to_owned(),
        ParameterKind::OtherObject => "a `RawArg`, since its type has no safe one".to_owned(),
    };
    let given = match argument {
        Argument::Buffer { element, .. } => format!("a `Buffer<{}>`", element.name),
        Argument::NullBuffer => "a `NullBuffer`".to_owned(),
        Argument::Image { layout, .. } => image_name(layout.kind).to_owned(),
        Argument::Sampler { .. } => "a `Sampler`".to_owned(),
        Argument::Raw(_) => "a pointer to shared virtual memory".to_owned(),
        Argument::Local { bytes } => format!("local memory of {bytes} bytes"),
        Argument::Value { rust_type, .. } => format!("`{}`", rust_type.name),
    };
    format!("takes {wanted}, not {given}")
}

/// The Rust type to pass for a parameter, such as `[f32; 4]` for `float4`.
fn rust_name(shape: NumberShape, type_name: &str) -> String {
    let letter = match shape.is_float {
        true if shape.is_half() && !cfg!(feature = "half") => 'u',
        true => 'f',
        false if type_name.starts_with('u') => 'u',
        false => 'i',
    };
    let lane = format!("{letter}{}", 8 * shape.lane_bytes);
    match shape.lanes {
        1 => lane,
        lanes => format!("[{lane}; {lanes}]"),
    }
}
