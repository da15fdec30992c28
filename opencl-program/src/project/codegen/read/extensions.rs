//! What cannot even be written on a device that lacks `double` or `half`.

use crate::project::codegen::model::{Parameter, ParameterKind, Type};

pub struct Extension {
    /// For an `#if`.
    pub condition: &'static str,
    scalar: &'static str,
    /// What the names of its limits start with.
    limits: &'static str,
    /// What the names of its mathematical constants end with.
    suffix: &'static str,
}

pub const EXTENSIONS: [Extension; 2] = [
    Extension {
        condition: "defined(cl_khr_fp64)",
        scalar: "double",
        limits: "DBL_",
        suffix: "",
    },
    Extension {
        condition: "defined(cl_khr_fp16)",
        scalar: "half",
        limits: "HALF_",
        suffix: "_H",
    },
];

const LIMITS: &str = "DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP RADIX MAX MIN EPSILON";
const CONSTANTS: &str = "HUGE_VAL M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI \
    M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2";

impl Extension {
    /// Whether it brings this type or macro.
    pub fn has(&self, word: &str) -> bool {
        let is_in = |list: &str, part: Option<&str>| list.split(' ').any(|own| Some(own) == part);
        word.trim_end_matches(char::is_numeric) == self.scalar
            || is_in(LIMITS, word.strip_prefix(self.limits))
            || is_in(CONSTANTS, word.strip_suffix(self.suffix))
    }
}

/// Whether its type can be written where its kernel is missing.
pub fn is_on_every_device(parameter: &Parameter) -> bool {
    match (&parameter.kind, parameter.kind.data().map(Type::innermost)) {
        (ParameterKind::Image(_), _) => parameter.c_type.ends_with("_only image2d_t"),
        (_, Some(Type::Scalar(lane) | Type::Vector(lane, _))) => {
            !EXTENSIONS.iter().any(|own| own.has(lane.c))
        }
        (_, data) => data.is_none(),
    }
}

/// The condition that a device has the extensions for these parameters' numbers.
pub fn extensions_for(parameters: &[Parameter]) -> String {
    let lanes = || {
        parameters
            .iter()
            .filter_map(|parameter| parameter.kind.data()?.lane())
    };
    let needed = EXTENSIONS
        .iter()
        .filter(|own| lanes().any(|lane| own.has(lane.c)));
    Vec::from_iter(needed.map(|own| own.condition)).join(" && ")
}
