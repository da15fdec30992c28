//! OpenCL C's scalar types.

use crate::project::codegen::clang::ClangType;
use crate::project::codegen::model::Scalar;
use clang_sys::*;

pub const INT: Scalar = scalar("int", "i32", 4);
const LONG: Scalar = scalar("long", "i64", 8);
const ULONG: Scalar = scalar("ulong", "u64", 8);

const SCALARS: [(CXTypeKind, Scalar); 13] = [
    (CXType_Bool, scalar("bool", "u8", 1)),
    (CXType_Char_S, scalar("char", "i8", 1)),
    (CXType_SChar, scalar("signed char", "i8", 1)),
    (CXType_UChar, scalar("uchar", "u8", 1)),
    (CXType_Short, scalar("short", "i16", 2)),
    (CXType_UShort, scalar("ushort", "u16", 2)),
    (CXType_Int, INT),
    (CXType_UInt, scalar("uint", "u32", 4)),
    (CXType_Long, LONG),
    (CXType_ULong, ULONG),
    (CXType_Half, scalar("half", "u16", 2)),
    (CXType_Float, scalar("float", "f32", 4)),
    (CXType_Double, scalar("double", "f64", 8)),
];

const fn scalar(c: &'static str, rust: &'static str, bytes: u64) -> Scalar {
    Scalar { c, rust, bytes }
}

pub fn scalar_of(of: ClangType<'_>) -> Option<Scalar> {
    let kind = of.canonical().kind();
    let found = SCALARS.iter().find(|(own, _)| *own == kind);
    found.map(|(_, scalar)| *scalar)
}

/// The same for a constant, which may also be of an enum.
pub fn scalar_of_constant(of: ClangType<'_>) -> Option<Scalar> {
    let canonical = of.canonical();
    if canonical.kind() == CXType_Enum {
        return scalar_of(canonical.declaration().integer_type());
    }
    scalar_of(canonical)
}

/// The 64-bit type for a `long long`, which has 128 bits in OpenCL C. Sources write `1ULL` all the
/// same.
pub fn narrowed(of: ClangType<'_>) -> Option<Scalar> {
    let kind = of.canonical().kind();
    let pairs = [(CXType_LongLong, LONG), (CXType_ULongLong, ULONG)];
    let found = pairs.into_iter().find(|(wide, _)| *wide == kind);
    found.map(|(_, narrow)| narrow)
}
