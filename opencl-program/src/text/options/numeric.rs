//! Rust's numbers and arrays as OpenCL's scalars and vectors, in source code.

use super::macro_value::{MacroValue, Typed};

/// What a [table](crate::ProgramBuilder::table) can hold: `i8` to `i64`, `u8` to `u64`, `f32` and
/// `f64`, and arrays of 2, 3, 4, 8 or 16 of them, which are vectors.
#[diagnostic::on_unimplemented(
    message = "a table cannot hold `{Self}`",
    note = "it holds numbers and vectors: flatten rows into one slice, and give an `f16` as its bits"
)]
pub trait TableValue: sealed::Literal {}

#[diagnostic::do_not_recommend]
impl<T: sealed::Literal> TableValue for T {}

/// These cannot be named outside the crate.
mod sealed {
    pub trait Literal {
        /// Its type in OpenCL C, such as `float4`.
        fn type_name() -> String;

        /// It has the exact value, and converts to that type without a warning.
        fn literal(&self) -> String;
    }

    /// One lane of a vector.
    pub trait Lane {
        const TYPE_NAME: &str;

        fn lane_literal(&self) -> String;
    }
}
use sealed::{Lane, Literal};

macro_rules! scalars {
    ($($rust:ty => $name:literal, $to_macro_value:expr;)*) => {$(
        impl Lane for $rust {
            const TYPE_NAME: &str = $name;

            fn lane_literal(&self) -> String {
                as_constant($to_macro_value(*self).to_code())
            }
        }

        impl Literal for $rust {
            fn type_name() -> String {
                $name.to_owned()
            }

            fn literal(&self) -> String {
                self.lane_literal()
            }
        }
    )*};
}

scalars! {
    i8 => "char", i32::from;
    u8 => "uchar", i32::from;
    i16 => "short", i32::from;
    u16 => "ushort", i32::from;
    i32 => "int", Typed::new;
    u32 => "uint", Typed::new;
    i64 => "long", Typed::new;
    u64 => "ulong", Typed::new;
    f32 => "float", f32::from;
    f64 => "double", f64::from;
}

/// A table needs constant expressions. Clang's `NAN` is none, and nor is NVIDIA's `INFINITY`.
fn as_constant(code: String) -> String {
    match code.as_str() {
        "NAN" => "(0.0f / 0.0f)".to_owned(),
        "INFINITY" => "(1.0f / 0.0f)".to_owned(),
        "-INFINITY" => "(-1.0f / 0.0f)".to_owned(),
        _ => code,
    }
}

#[cfg(feature = "half")]
impl Lane for half::f16 {
    const TYPE_NAME: &str = "half";

    fn lane_literal(&self) -> String {
        self.to_code()
    }
}

impl<T: Lane + Literal, const N: usize> Literal for [T; N] {
    fn type_name() -> String {
        vector_type_name::<T, N>()
    }

    fn literal(&self) -> String {
        self.to_code()
    }
}

/// An array of 2, 3, 4, 8 or 16 numbers is a vector of their type.
///
/// ```
/// use opencl_program::MacroValue;
///
/// assert_eq!([0.5_f32, 1.0].to_code(), "((float2)(0.5f, 1.0f))");
/// ```
///
/// ```compile_fail,E0080
/// let _ = opencl_program::MacroValue::to_code(&[1, 2, 3, 4, 5]);
/// ```
impl<T: Lane, const N: usize> MacroValue for [T; N] {
    fn to_code(&self) -> String {
        let lanes = self.each_ref().map(Lane::lane_literal).join(", ");
        format!("(({})({lanes}))", vector_type_name::<T, N>())
    }
}

fn vector_type_name<T: Lane, const N: usize>() -> String {
    const {
        let is_a_vector = matches!(N, 2 | 3 | 4 | 8 | 16);
        assert!(
            is_a_vector,
            "an array in a define or table is a vector, of 2, 3, 4, 8 or 16 lanes: see `as_flattened`"
        );
    };
    format!("{}{N}", T::TYPE_NAME)
}

/// `constant TYPE name[N] = { ... };`, in lines that people can read. It is empty if `values` is.
pub fn table_declaration<T: TableValue>(name: &str, values: &[T]) -> String {
    const VALUES_IN_A_LINE: usize = 8;
    if values.is_empty() {
        return String::new();
    }
    let mut text = format!(
        "constant {} {name}[{}] = {{\n",
        T::type_name(),
        values.len()
    );
    for line in values.chunks(VALUES_IN_A_LINE) {
        let literals: Vec<String> = line.iter().map(Literal::literal).collect();
        text += &format!("    {},\n", literals.join(", "));
    }
    text + "};"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn table_has_its_type_and_length() {
        assert_eq!(
            table_declaration("T", &[[1_u64, u64::MAX]]),
            "constant ulong2 T[1] = {\n    ((ulong2)(1UL, 18446744073709551615UL)),\n};"
        );
    }
}
