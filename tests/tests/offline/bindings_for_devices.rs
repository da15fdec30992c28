//! What is generated for a source that tests the macros of drivers.

use crate::bindings::{bindings_of, generate, lines_starting};
use opencl_tests::{assert_has, libclang, need};

#[test]
fn mistake_in_a_function_counts_only_if_every_device_has_it() {
    need!(libclang());
    let source = "kernel void k(global uint *o) {
        #ifdef cl_amd_media_ops
        *o = a_vendors_own(1);
        #endif
        *o += LANES; }";
    let lanes = "#if defined(__NV_CL_C_VERSION)\n#define LANES 32\n#elif defined(__AMD__)\n#define LANES 64\n#endif\n";
    assert_has(
        generate(&format!("{lanes}{source}")).text(),
        "pub LANES: Option<i32>,",
    );

    let error = bindings_of(source)
        .generate("unsaved.rs")
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("'LANES'") && !error.contains("'a_vendors_own'"),
        "{error}"
    );
}

#[test]
fn program_for_some_vendors_only_is_read_as_the_first_has_it() {
    need!(libclang());
    let code = generate(
        "#if defined(__AMD__)\n#define LANES 64\n#elif defined(__NV__)\n#define LANES 32\n#else\n#error\n#endif
         typedef struct { int lane[LANES]; } Wave;
         kernel void k(global Wave *wave) {}
         #ifdef cl_khr_fp16\n#define HAS_HALF 1\n#endif",
    );
    for line in [
        "pub LANES: i32,",
        "pub HAS_HALF: Option<i32>,",
        "pub lane: [i32; 64],",
    ] {
        assert_has(code.text(), line);
    }
}

#[test]
fn type_that_differs_is_kept_only_if_a_kernel_takes_it() {
    need!(libclang());
    let with = |parameter: &str| {
        generate(&format!(
            "#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif
             typedef struct {{ real x; }} Point; kernel void k(global {parameter} *data) {{}}"
        ))
    };
    let taken = with("Point");
    assert_eq!(lines_starting(&taken, "pub type"), ["pub type real = f64;"]);
    assert_has(taken.text(), "pub x: f64,");
    let hidden = with("void");
    assert!(!hidden.text().contains("f64") && hidden.warnings().is_empty());
    assert_has(hidden.text(), "between builds or devices: real, Point.");
}

#[test]
fn number_is_no_const_if_a_device_that_was_not_read_could_change_it() {
    need!(libclang());
    let code = generate(
        "#ifndef __GUARD_H__\n#define __GUARD_H__\n#define FIXED 1
         #if defined(__A__) && defined(__B__)\n#define BOTH 1\n#else\n#define BOTH 0\n#endif
         enum { SUM = BOTH + 1, NEXT, OWN = 7 };\n#define FENCE CLK_LOCAL_MEM_FENCE\n#endif",
    );
    assert_eq!(
        lines_starting(&code, "pub const"),
        ["pub const FIXED: i32 = 1;", "pub const OWN: i32 = 7;"]
    );
    for name in ["BOTH", "SUM", "NEXT", "FENCE"] {
        assert_has(code.text(), &format!("pub {name}: i32,"));
    }
}

#[test]
fn kernel_whose_type_is_another_on_its_own_devices_is_left_out() {
    need!(libclang());
    let code = generate(
        "typedef struct { int a;\n#ifdef __NV__\nint b;\n#endif\n} S;
         kernel void usual(global S *s) {}\n#ifdef __NV__\nkernel void vendors(global S *s) {}\n#endif",
    );
    assert_has(
        &code.warnings()[0],
        "`vendors` is left out of the Rust code: on the devices that have it",
    );
    assert_eq!(lines_starting(&code, "pub unsafe fn").len(), 1);
}
