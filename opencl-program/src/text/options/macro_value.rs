//! Rust values as the body of a `#define`.

/// A value that can be the body of a macro.
///
/// Strings are taken as code, so `"a + b"` is an expression and `"\"text\""` a string literal.
/// Numbers keep their kind: `2.0_f32` becomes `2.0f`, never the integer `2`.
///
/// ```
/// use opencl_program::MacroValue;
///
/// assert_eq!(2.0_f32.to_code(), "2.0f");
/// assert_eq!(true.to_code(), "1");
/// ```
pub trait MacroValue {
    /// The value as OpenCL C.
    fn to_code(&self) -> String;
}

impl<T: MacroValue + ?Sized> MacroValue for &T {
    fn to_code(&self) -> String {
        T::to_code(self)
    }
}

macro_rules! impl_through_display {
    ($($ty:ty),*) => {$(
        impl MacroValue for $ty {
            fn to_code(&self) -> String {
                self.to_string()
            }
        }
    )*};
}
impl_through_display!(
    str, String, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize
);

/// `1` or `0`, for use with `#if`.
impl MacroValue for bool {
    fn to_code(&self) -> String {
        u8::from(*self).to_string()
    }
}

impl MacroValue for f32 {
    fn to_code(&self) -> String {
        if self.is_finite() {
            format!("{self:?}f")
        } else {
            f64::from(*self).to_code()
        }
    }
}

impl MacroValue for f64 {
    fn to_code(&self) -> String {
        match *self {
            f64::INFINITY => "INFINITY".to_owned(),
            f64::NEG_INFINITY => "-INFINITY".to_owned(),
            value if value.is_nan() => "NAN".to_owned(),
            value => format!("{value:?}"),
        }
    }
}
