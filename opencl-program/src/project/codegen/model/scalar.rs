//! OpenCL C's scalar types.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scalar {
    /// Its name in OpenCL C.
    pub c: &'static str,
    /// The Rust type of its size and kind. A `half` is `u16` here, and a `bool` is `u8`.
    pub rust: &'static str,
    pub bytes: u64,
}

const ALL: [Scalar; 13] = [
    Scalar::new("bool", "u8", 1),
    Scalar::new("char", "i8", 1),
    Scalar::new("signed char", "i8", 1),
    Scalar::new("uchar", "u8", 1),
    Scalar::new("short", "i16", 2),
    Scalar::new("ushort", "u16", 2),
    Scalar::INT,
    Scalar::new("uint", "u32", 4),
    Scalar::LONG,
    Scalar::ULONG,
    Scalar::new("half", "u16", 2),
    Scalar::new("float", "f32", 4),
    Scalar::DOUBLE,
];

impl Scalar {
    pub const INT: Self = Self::new("int", "i32", 4);
    pub const LONG: Self = Self::new("long", "i64", 8);
    pub const ULONG: Self = Self::new("ulong", "u64", 8);
    const WIDEST: Self = Self::new("long long", "i128", 16);
    const DOUBLE: Self = Self::new("double", "f64", 8);

    const fn new(c: &'static str, rust: &'static str, bytes: u64) -> Self {
        Self { c, rust, bytes }
    }

    /// The one that has this name in OpenCL C.
    pub fn named(name: &str) -> Option<Self> {
        ALL.into_iter().find(|scalar| scalar.c == name)
    }

    /// One that can hold the values of all these. Any floating-point type gives `double`.
    pub fn holding_all(scalars: impl Iterator<Item = Self>) -> Self {
        let is_signed = |scalar: &Self| scalar.rust.starts_with('i');
        let all: Vec<Self> = scalars.collect();
        match all[..] {
            _ if all
                .iter()
                .any(|own| own.rust.starts_with('f') || own.c == "half") =>
            {
                Self::DOUBLE
            }
            [first, ..] if all.iter().all(|own| *own == first) => first,
            _ if !all.iter().any(is_signed) => Self::ULONG,
            _ if all.contains(&Self::ULONG) || all.contains(&Self::WIDEST) => Self::WIDEST,
            _ => Self::LONG,
        }
    }
}
