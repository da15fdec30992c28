//! Types and numbers as one module spells them.

use super::generics::Generics;
use crate::project::codegen::clang::Value;
use crate::project::codegen::model::{Lane, Scalar, Type, TypeId, Types};
use std::collections::{BTreeSet, HashMap};

pub struct Speller<'a> {
    pub types: &'a Types,
    /// The name of each of the module's structs, unions and enums, in each combination.
    pub names: HashMap<TypeId, String>,
    pub generics: Generics<'a>,
    /// The path of Rust's `Option`, whose name the source may have taken.
    pub option: &'static str,
}

impl Speller<'_> {
    pub fn rust(&self, of: &Type, lane: &Lane) -> String {
        self.with_lane(of, lane.as_ref().map(|lane| self.generics.lane(lane)))
    }

    /// `lane` replaces the scalar that it is made of.
    pub fn with_lane(&self, of: &Type, lane: Option<String>) -> String {
        let scalar = |own: &Scalar| {
            lane.clone()
                .unwrap_or_else(|| self.generics.scalar(*own).to_owned())
        };
        match of {
            Type::Scalar(own) | Type::Atomic(own) => scalar(own),
            Type::Vector(own, lanes) => format!("[{}; {}]", scalar(own), lanes.next_power_of_two()),
            Type::Array(element, length) => {
                format!("[{}; {length}]", self.with_lane(element, lane))
            }
            Type::Defined(id) => {
                self.names[id].clone() + &self.generics.arguments(None, &self.axes_in(of, &None))
            }
        }
    }

    /// Those whose parameters its Rust type has.
    pub fn axes_in(&self, of: &Type, lane: &Lane) -> BTreeSet<usize> {
        let mut axes = of
            .defined()
            .map(|id| self.generics.axes_of(id))
            .unwrap_or_default();
        axes.extend(lane.as_ref().map(|lane| lane.axis));
        axes
    }

    pub fn optional_if(&self, may_be_missing: bool, rust: String) -> String {
        if may_be_missing {
            format!("{}<{rust}>", self.option)
        } else {
            rust
        }
    }

    /// A sentence that says what a field is in OpenCL C.
    pub fn describe(&self, of: &Type, lane: &Lane) -> String {
        let Some(name) = self.types.c_name(of) else {
            return "Its type has no name in OpenCL C.".to_owned();
        };
        let remark = match of.innermost() {
            Type::Vector(_, 3) => ", so the fourth lane is padding",
            _ => "",
        };
        let case = lane
            .as_ref()
            .map(|lane| self.generics.case_of(lane, of.lane()))
            .unwrap_or_default();
        format!("`{name}{}` in OpenCL C{case}{remark}.", of.dimensions())
    }
}

/// Every `half` is also an `f32`, which is of more use here.
pub fn constant_type(scalar: Scalar) -> &'static str {
    if scalar.c == "half" {
        "f32"
    } else {
        scalar.rust
    }
}

pub fn literal(scalar: Scalar, value: Value) -> String {
    let float = match value {
        Value::Integer(integer) => return grouped(integer),
        Value::Float(float) => float,
    };
    let rust = constant_type(scalar);
    match float {
        f64::INFINITY => format!("{rust}::INFINITY"),
        f64::NEG_INFINITY => format!("{rust}::NEG_INFINITY"),
        _ if float.is_nan() => format!("{rust}::NAN"),
        _ if scalar.bytes == 8 => format!("{float:?}"),
        _ => format!("{:?}", float as f32),
    }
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
