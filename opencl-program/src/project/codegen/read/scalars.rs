//! From libclang's scalar types to ours.

use crate::project::codegen::clang::ClangType;
use crate::project::codegen::model::Scalar;
use clang_sys::*;

const NAMES: [(CXTypeKind, &str); 13] = [
    (CXType_Bool, "bool"),
    (CXType_Char_S, "char"),
    (CXType_SChar, "signed char"),
    (CXType_UChar, "uchar"),
    (CXType_Short, "short"),
    (CXType_UShort, "ushort"),
    (CXType_Int, "int"),
    (CXType_UInt, "uint"),
    (CXType_Long, "long"),
    (CXType_ULong, "ulong"),
    (CXType_Half, "half"),
    (CXType_Float, "float"),
    (CXType_Double, "double"),
];

pub fn scalar_of(of: ClangType<'_>) -> Option<Scalar> {
    let kind = of.canonical().kind();
    Scalar::named(NAMES.iter().find(|(own, _)| *own == kind)?.1)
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
    let pairs = [
        (CXType_LongLong, Scalar::LONG),
        (CXType_ULongLong, Scalar::ULONG),
    ];
    let found = pairs.into_iter().find(|(wide, _)| *wide == kind);
    found.map(|(_, narrow)| narrow)
}
