//! The pieces of OpenCL C that all checks are made of.

use super::claim::Claim;
use crate::text::diagnostics::checks_heading;

pub type Row<'a> = Claim<&'a str>;

/// OpenCL C has no `_Static_assert`, but an array cannot have a negative length.
pub fn assertion(name: &str, condition: &str) -> String {
    format!("typedef char {name}[{condition} ? 1 : -1];")
}

/// The checks of one declaration.
pub fn paragraph(at: &str, when: &str, lines: &str) -> String {
    checks_heading(at) + &under(when, lines)
}

pub fn under(condition: &str, lines: &str) -> String {
    match condition {
        "" => lines.to_owned(),
        _ => format!("#if {condition}\n{lines}#endif\n"),
    }
}

/// The condition that `name` has the value of this literal.
pub fn has_value(name: &str, value: &str) -> String {
    match (value.parse::<i128>(), value.parse::<f64>()) {
        // Without the sign, -1 would equal the largest unsigned number.
        (Ok(0..), _) => format!("({name}) == {value}UL && ({name}) >= 0"),
        // The least `long` has no literal.
        (Ok(negative), _) => format!("({name}) == {}L - 1 && ({name}) < 0", negative + 1),
        (_, Ok(double)) if double.is_nan() => format!("({name}) != ({name})"),
        (_, Ok(double)) if f64::from(double as f32) != double => {
            format!("rust_is_near({name}, {})", as_product(double))
        }
        _ => format!("rust_is_near({name}, {value})"),
    }
}

/// A `double` with no such literal in it, which `-cl-single-precision-constant` would round.
fn as_product(mut double: f64) -> String {
    let mut factors = String::new();
    let step = 2_f64.powi(8);
    // A whole number below 2^63 can be a `long`.
    while double.fract() != 0.0 || double.abs() >= 2_f64.powi(62) {
        let is_large = double.fract() == 0.0;
        double = if is_large {
            double / step
        } else {
            double * step
        };
        factors += if is_large { "*256" } else { "/256" };
    }
    format!("(rust_float){}L{factors}", double as i64)
}

/// Whether `word` is one of OpenCL C's scalar or vector types.
pub fn is_number_type(word: &str) -> bool {
    const SCALARS: &str = "char uchar short ushort int uint long ulong half float double";
    let scalar = word.trim_end_matches(|character: char| character.is_ascii_digit());
    let lanes = &word[scalar.len()..];
    SCALARS.split(' ').any(|own| own == scalar) && ["", "2", "3", "4", "8", "16"].contains(&lanes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn double_is_a_whole_number_times_a_power_of_two() {
        assert_eq!(as_product(-16_777_217.5), "(rust_float)-4294967680L/256");
        assert_eq!(
            as_product(2_f64.powi(70)),
            "(rust_float)18014398509481984L*256*256"
        );
    }
}
