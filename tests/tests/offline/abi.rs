//! Has a C compiler hold the bindings against the headers. `abi/generate.rs` writes the assertions.

#![allow(
    clippy::vec_init_then_push,
    clippy::type_complexity,
    reason = "the included code is generated"
)]

use opencl_tests::{Folder, c, need, provided};
use std::collections::BTreeSet;
use std::ffi::*;

/// A Rust value as a C condition on the macro of the same name.
trait Value {
    fn condition(self, name: &str) -> String;
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Value for $ty {
            /// In 128 bits a wrong sign or width cannot wrap around to look right.
            fn condition(self, name: &str) -> String {
                let value = self as i128;
                // These masks are shifted into the sign bit of an `int`.
                let name = if name.contains("_SKIP_BLOCK_") { &format!("(unsigned){name}") } else { name };
                format!("(__int128)({name}) == {}(__int128){}ULL", if value < 0 { "-" } else { "" }, value.unsigned_abs())
            }
        }
    )*};
}
integers!(i8, u8, i16, u16, i32, u32, i64, isize, usize);

impl Value for u64 {
    /// C widens a mask or a list's terminator to its 64-bit type, sign and all.
    fn condition(self, name: &str) -> String {
        format!("(unsigned long long)({name}) == {self}ULL")
    }
}

fn float(name: &str, value: f64, size: usize) -> String {
    let test = match value {
        _ if value.is_nan() => format!("__builtin_isnan({name})"),
        f64::INFINITY => format!("({name}) == __builtin_inf()"),
        _ => format!("({name}) == {value:e}"),
    };
    format!("sizeof({name}) == {size} && {test}")
}

impl Value for f32 {
    fn condition(self, name: &str) -> String {
        float(name, self.into(), 4)
    }
}

impl Value for f64 {
    fn condition(self, name: &str) -> String {
        float(name, self, 8)
    }
}

impl Value for &CStr {
    fn condition(self, name: &str) -> String {
        format!("__builtin_strcmp({name}, {self:?}) == 0")
    }
}

fn equals(name: &str, value: impl Value) -> String {
    value.condition(name)
}

/// The names whose conditions do not hold.
fn failures(assertions: &[(&'static str, String)]) -> Result<BTreeSet<String>, String> {
    let mut source: String = ["1_0", "1_1", "1_2", "2_2"]
        .map(|v| format!("#define CL_USE_DEPRECATED_OPENCL_{v}_APIS\n"))
        .concat();
    source += "#include <CL/cl.h>\n#include <CL/cl_ext.h>\n#include <CL/cl_gl.h>\n#include <CL/cl_egl.h>\n#include <stdio.h>\n";
    source +=
        "#define SAME(a, b) __builtin_types_compatible_p(typeof(a), typeof(b))\nint main(void) {\n";
    for (name, condition) in assertions {
        source += &format!("if (!({condition})) puts(\"{name}\");\n");
    }
    let folder = Folder::with(&[("abi.c", &(source + "}\n"))]);
    opencl_tests::stdout_of(
        c::compiler(0)?
            .arg("-I")
            .arg(c::headers()?)
            .arg("-w")
            .arg(folder.path("abi.c"))
            .arg("-o")
            .arg(folder.path("abi")),
    );
    Ok(
        opencl_tests::stdout_of(&mut std::process::Command::new(folder.path("abi")))
            .lines()
            .map(str::to_owned)
            .collect(),
    )
}

#[test]
fn core_bindings_match_the_pinned_headers() {
    use opencl_sys as bindings;
    need!(provided("OPENCL_TEST_HEADERS"));
    let assertions = include!(concat!(env!("OUT_DIR"), "/abi_core.rs"));
    // The 114 of OpenCL 3.1, and clSetCommandQueueProperty, which 1.1 removed.
    assert_eq!(
        assertions
            .iter()
            .filter(|(_, condition)| condition.starts_with("SAME(&"))
            .count(),
        115
    );
    assert_eq!(need!(failures(&assertions)), BTreeSet::new());
}

#[test]
fn extension_bindings_match_the_pinned_headers() {
    use opencl_sys as bindings;
    need!(provided("OPENCL_TEST_HEADERS"));
    let mut assertions = include!(concat!(env!("OUT_DIR"), "/abi_extensions.rs"));
    assert!(assertions.len() > 900, "{}", assertions.len());
    let version = bindings::CL_MAKE_VERSION(1027, 2, 4099);
    assertions.extend([
        (
            "CL_ICD2_TAG_KHR",
            equals("CL_ICD2_TAG_KHR", bindings::CL_ICD2_TAG_KHR),
        ),
        (
            "whole",
            equals(
                "CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM",
                bindings::CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM,
            ),
        ),
        ("make", equals("CL_MAKE_VERSION(1027, 2, 4099)", version)),
        (
            "major",
            equals(
                &format!("CL_VERSION_MAJOR({version})"),
                bindings::CL_VERSION_MAJOR(version),
            ),
        ),
        (
            "minor",
            equals(
                &format!("CL_VERSION_MINOR_KHR({version})"),
                bindings::CL_VERSION_MINOR_KHR(version),
            ),
        ),
        (
            "patch",
            equals(
                &format!("CL_VERSION_PATCH({version})"),
                bindings::CL_VERSION_PATCH(version),
            ),
        ),
    ]);
    assert_eq!(need!(failures(&assertions)), BTreeSet::new());
}

#[test]
fn wrong_bindings_fail_the_check() {
    #[allow(non_camel_case_types, non_snake_case)]
    mod bindings {
        use std::ffi::*;
        macro_rules! functions {
            ($(pub fn $name:ident($($arg:ident: $ty:ty),*) -> $ret:ty;)*) => {$(
                pub unsafe fn $name($(_: $ty),*) -> $ret {
                    unreachable!("only the signature is used")
                }
            )*};
        }
        include!("../../abi/wrong.rs");
    }
    let assertions = include!(concat!(env!("OUT_DIR"), "/abi_wrong.rs"));
    let names: BTreeSet<String> = assertions
        .iter()
        .map(|(name, _)| (*name).to_owned())
        .collect();
    assert_eq!((names.len(), need!(failures(&assertions))), (11, names));
}

#[test]
fn constants_have_their_opencl_types() {
    use opencl_sys::*;
    let typed: (
        cl_int,
        cl_device_type,
        cl_build_status,
        cl_bool,
        cl_context_properties,
        cl_float,
        cl_ulong,
        cl_int,
    ) = (
        CL_SUCCESS,
        CL_DEVICE_TYPE_GPU,
        CL_BUILD_ERROR,
        CL_TRUE,
        CL_GL_CONTEXT_KHR,
        CL_FLT_MAX,
        CL_ULONG_MAX,
        CL_COMPLETE,
    );
    assert_eq!(typed, (0, 4, -2, 1, 0x2008, f32::MAX, u64::MAX, 0));
}
