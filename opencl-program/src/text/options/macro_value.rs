//! Rust values as the body of a `#define`.

/// A value that can be the body of a macro.
///
/// Strings are taken as code, so `"a + b"` is an expression and `"\"text\""` a string literal.
/// A floating-point number keeps its type: `2.0_f32` becomes `2.0f`, never the integer `2`.
///
/// An integer is a plain literal, so that it can be pasted, as in `float##N`. Whatever its type in
/// Rust, it is an `int` if it fits one. [`Typed`] keeps the type. An array is a vector.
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
impl_through_display!(str, String, i8, i16, u8, u16, u32, u64, usize);

/// C has no literal for the least value of a type: `-2147483648` negates a `long`.
macro_rules! impl_for_signed {
    ($($ty:ty),*) => {$(
        impl MacroValue for $ty {
            fn to_code(&self) -> String {
                match *self {
                    Self::MIN => format!("({}-1)", Self::MIN + 1),
                    value => value.to_string(),
                }
            }
        }
    )*};
}
impl_for_signed!(i32, i64, isize);

/// An integer that keeps its width and signedness as a macro's value.
///
/// ```
/// use opencl_program::{MacroValue, Typed};
///
/// assert_eq!(1_u64.to_code(), "1"); // so `N << 40` overflows
/// assert_eq!(Typed::new(1_u64).to_code(), "1UL");
/// assert_eq!(Typed::new(4_u32).to_code(), "4U");
/// ```
///
/// It cannot be pasted to a name. C has no literals of 8 or 16 bits, so those are casts, which do
/// not work in an `#if`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Typed<T>(T);

impl<T> Typed<T>
where
    Self: MacroValue,
{
    /// `T` is one of `i8` to `i64`, or `u8` to `u64`.
    pub fn new(value: T) -> Self {
        Self(value)
    }
}

macro_rules! impl_typed {
    ($($ty:ty => $format:literal),*) => {$(
        impl MacroValue for Typed<$ty> {
            fn to_code(&self) -> String {
                format!($format, self.0.to_code())
            }
        }
    )*};
}
impl_typed!(
    i8 => "((char){})", u8 => "((uchar){})", i16 => "((short){})", u16 => "((ushort){})",
    i32 => "{}", u32 => "{}U", u64 => "{}UL"
);

impl MacroValue for Typed<i64> {
    fn to_code(&self) -> String {
        match self.0 {
            i64::MIN => i64::MIN.to_code(),
            value => format!("{value}L"),
        }
    }
}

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

/// The kernel must enable `cl_khr_fp16` before it uses the macro.
#[cfg(feature = "half")]
impl MacroValue for half::f16 {
    fn to_code(&self) -> String {
        format!("((half){})", self.to_f32().to_code())
    }
}
