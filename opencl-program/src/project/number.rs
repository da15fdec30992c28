//! What generic host code can do with a kernel's number type.

use bytemuck::Pod;
use std::fmt::{Debug, Display};
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Sub, SubAssign};

/// One of OpenCL C's scalar types. The trait that is generated for a `types` axis has this one as
/// its supertrait, so generic code can convert and compute with its values. No other crate can
/// implement it.
///
/// ```
/// use opencl_program::Number;
///
/// fn mean<R: Number>(a: R, b: R) -> R {
///     (a + b) / R::from_f64(2.0)
/// }
/// assert_eq!(mean(1.0_f32, 2.0).to_f64(), 1.5);
/// ```
pub trait Number:
    sealed::Sealed
    + Pod
    + Debug
    + Display
    + Default
    + PartialOrd
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + Sum
{
    /// Converts as `as` does.
    fn from_f64(value: f64) -> Self;

    /// Converts as `as` does.
    fn to_f64(self) -> f64;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl sealed::Sealed for $number {}

        impl Number for $number {
            #[inline]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    )*};
}

numbers!(i8 u8 i16 u16 i32 u32 i64 u64 f32 f64);

#[cfg(feature = "half")]
impl sealed::Sealed for half::f16 {}

#[cfg(feature = "half")]
impl Number for half::f16 {
    #[inline]
    fn from_f64(value: f64) -> Self {
        Self::from_f64(value)
    }

    #[inline]
    fn to_f64(self) -> f64 {
        self.to_f64()
    }
}
