//! Whether an argument fits a kernel's parameter.

use super::argument::{Argument, RustType};
use crate::objects::{NumberShape, ParameterKind, ParameterType};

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
        (Argument::Local { bytes }, Kind::Local | Kind::Unknown) => {
            (1..=u32::MAX as usize).contains(bytes)
        }
        _ => false,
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
    // Rust has no `half`, so a 16-bit integer stands in for one.
    let may_be_half = wanted.lane_bytes == 2;
    given.lane_bytes == wanted.lane_bytes && (given.is_float == wanted.is_float || may_be_half)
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
    let in_rust = |shape| rust_name(shape, &parameter.declaration);
    let wanted = match parameter.kind {
        ParameterKind::Unknown => "something that is not empty".to_owned(),
        ParameterKind::Buffer(None) => "a `Buffer`".to_owned(),
        ParameterKind::Buffer(Some(shape)) => format!("a `Buffer<{}>`", in_rust(shape)),
        ParameterKind::Local => "a `Local` that is not empty".to_owned(),
        ParameterKind::Value(None) if parameter.meanings.is_empty() => "a value".to_owned(),
        ParameterKind::Value(None) => {
            let names = parameter
                .meanings
                .iter()
                .map(|meaning| format!("`{}`", rust_name(meaning.shape, &meaning.type_name)));
            names.collect::<Vec<_>>().join(" or ")
        }
        ParameterKind::Value(Some(shape)) => format!("`{}`", in_rust(shape)),
        ParameterKind::Object => {
            "an image, sampler or pipe, which needs the raw API or another crate".to_owned()
        }
    };
    let given = match argument {
        Argument::Buffer { element, .. } => format!("a `Buffer<{}>`", element.name),
        Argument::Local { bytes } => format!("a `Local` of {bytes} bytes"),
        Argument::Value { rust_type, .. } => format!("`{}`", rust_type.name),
    };
    format!("takes {wanted}, not {given}")
}

/// The Rust type to pass for a parameter, such as `[f32; 4]` for `float4 colour`.
fn rust_name(shape: NumberShape, declaration: &str) -> String {
    let is_half = shape.is_float && shape.lane_bytes == 2;
    let letter = if is_half || declaration.starts_with('u') {
        'u'
    } else if shape.is_float {
        'f'
    } else {
        'i'
    };
    let lane = format!("{letter}{}", 8 * shape.lane_bytes);
    match shape.lanes {
        1 => lane,
        lanes => format!("[{lane}; {lanes}]"),
    }
}
