//! From a number as a device has it to one of Rust's.

use crate::text::ReportedValue;

/// The type of a field of a generated `Constants`.
pub trait Reportable: Sized {
    /// `None` unless it holds exactly that value. The value is `None` if the program lacks it.
    fn from_reported(value: Option<ReportedValue>) -> Option<Self>;
}

impl<T: Reportable> Reportable for Option<T> {
    fn from_reported(value: Option<ReportedValue>) -> Option<Self> {
        match value {
            Some(_) => T::from_reported(value).map(Some),
            None => Some(None),
        }
    }
}

impl Reportable for f64 {
    fn from_reported(value: Option<ReportedValue>) -> Option<Self> {
        match value? {
            ReportedValue::Float(float) => Some(float),
            ReportedValue::Unknown => None,
            ReportedValue::Integer(whole) => {
                Some(whole as f64).filter(|near| *near as i128 == whole)
            }
        }
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Reportable for $integer {
            fn from_reported(value: Option<ReportedValue>) -> Option<Self> {
                match value? {
                    ReportedValue::Integer(whole) => whole.try_into().ok(),
                    ReportedValue::Float(_) | ReportedValue::Unknown => None,
                }
            }
        }
    )*};
}

integers!(i8 u8 i16 u16 i32 u32 i64 u64 i128);

#[cfg(test)]
mod tests {
    use super::*;
    use ReportedValue::{Float, Integer};

    #[test]
    fn number_is_never_rounded_or_wrapped() {
        assert_eq!(i32::from_reported(Some(Integer(-4))), Some(-4));
        assert_eq!(u32::from_reported(Some(Integer(-4))), None);
        assert_eq!(i32::from_reported(Some(Float(0.5))), None);
        assert_eq!(f64::from_reported(Some(Integer(3))), Some(3.0));
        assert_eq!(f64::from_reported(Some(Integer((1 << 60) + 1))), None);
        assert_eq!(Option::<i32>::from_reported(None), Some(None));
        assert_eq!(i32::from_reported(None), None);
    }
}
