//! Types and numbers as one module spells them.

use crate::project::codegen::clang::Value;
use crate::project::codegen::model::{Scalar, Type, TypeId, Types};
use std::collections::HashMap;

pub struct Speller<'a> {
    pub types: &'a Types,
    /// The name of each of the module's structs, unions and enums.
    pub names: HashMap<TypeId, String>,
    /// Whether `half` is `half::f16`.
    pub half: bool,
}

impl Speller<'_> {
    pub fn rust(&self, of: &Type) -> String {
        match of {
            Type::Scalar(scalar) | Type::Atomic(scalar) => self.scalar(*scalar).to_owned(),
            Type::Vector(lane, 3) => format!("[{}; 4]", self.scalar(*lane)),
            Type::Vector(lane, lanes) => format!("[{}; {lanes}]", self.scalar(*lane)),
            Type::Array(element, length) => format!("[{}; {length}]", self.rust(element)),
            Type::Defined(id) => self.names[id].clone(),
        }
    }

    fn scalar(&self, scalar: Scalar) -> &'static str {
        if self.half && scalar.c == "half" {
            "cl::half::f16"
        } else {
            scalar.rust
        }
    }

    /// A sentence that says what a field is in OpenCL C.
    pub fn describe(&self, of: &Type) -> String {
        let Some(name) = self.types.c_name(of) else {
            return "Its type has no name in OpenCL C.".to_owned();
        };
        let remark = match of.innermost() {
            Type::Vector(_, 3) => ", so the fourth lane is padding",
            _ => "",
        };
        format!("`{name}{}` in OpenCL C{remark}.", of.dimensions())
    }
}

/// A constant's type and value. Every `half` is also an `f32`, which is of more use here.
pub fn constant(scalar: Scalar, value: Value) -> (&'static str, String) {
    let float = match value {
        Value::Integer(integer) => return (scalar.rust, grouped(integer)),
        Value::Float(float) => float,
    };
    let rust = if scalar.bytes == 8 { "f64" } else { "f32" };
    let literal = match float {
        f64::INFINITY => format!("{rust}::INFINITY"),
        f64::NEG_INFINITY => format!("{rust}::NEG_INFINITY"),
        _ if float.is_nan() => format!("{rust}::NAN"),
        _ if scalar.bytes == 8 => format!("{float:?}"),
        _ => format!("{:?}", float as f32),
    };
    (rust, literal)
}

/// A long number has an underscore before each three digits.
pub fn grouped(integer: i128) -> String {
    let mut text = integer.to_string();
    let digits = integer.unsigned_abs().to_string().len();
    if digits > 5 {
        let length = text.len();
        for from_end in (3..digits).step_by(3) {
            text.insert(length - from_end, '_');
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_from_the_end() {
        let texts = [65536, -123456, 1234567].map(grouped);
        assert_eq!(texts, ["65536", "-123_456", "1_234_567"]);
    }
}
