//! What `docs/drivers.md` lists as faults that we cannot prevent happens in bare C too.
//!
//! When one of these fails on a later driver, that fault is gone, and the manual should say so.

use crate::{applies, is, is_old_rusticl};
use opencl_tests::{context, kernel_writing, need};
use std::fs;
use std::process::Command;

/// What `tests/bare/faults.c` prints for this case.
fn printed_in_c(case: &str, source: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    write("faults.c", include_str!("../../bare/faults.c"));
    write(
        "opencl.h",
        include_str!(concat!(env!("OUT_DIR"), "/opencl.h")),
    );
    let mut compiler = opencl_tests::c::compiler(0).unwrap();
    let arguments = ["faults.c", "-rdynamic", "-ldl", "-o", "faults"];
    opencl_tests::stdout_of(compiler.args(arguments).current_dir(folder.path()));
    let program = folder.path().join("faults");
    let output = Command::new(program)
        .args([case, source])
        .current_dir(folder.path())
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[track_caller]
fn assert_ends_the_process(case: &str, harmless: &str, harmful: &str) {
    opencl_tests::assert_has(printed_in_c(case, harmless), "survived");
    assert_eq!(printed_in_c(case, harmful), "started\n");
}

#[test]
fn compiler_crashes_on_some_sources() {
    let context = need!(context());
    let harmless = kernel_writing(1);
    if is(&context, "Clover") {
        let halves = "kernel void k(global float *o, global half *h) { *o = vload_half(0, h); }";
        assert_ends_the_process("create", &harmless, halves);
    } else if applies(is(&context, "Portable") || is(&context, "Oclgrind")) {
        assert_ends_the_process("create", &harmless, "#pragma clang __debug crash");
    }
}

#[test]
fn oclgrinds_linker_ends_the_process_on_a_duplicate_symbol() {
    if applies(is(&need!(context()), "Oclgrind")) {
        assert_ends_the_process(
            "link-twice",
            "static int f(void) { return 1; }",
            "int f(void) { return 1; }",
        );
    }
}

#[test]
fn current_rusticl_loads_through_a_null_buffer_that_the_kernel_has_tested() {
    let context = need!(context());
    if applies(is(&context, "rusticl") && !is_old_rusticl(&context)) {
        let kernel =
            |value| format!("kernel void k(global int *o, global int *a) {{ *o = {value}; }}");
        assert_ends_the_process("run", &kernel("a ? 1 : -1"), &kernel("a ? *a : -1"));
    }
}

/// Exit handlers run last to first. So if another thread than the main one exits during that
/// launch, these run before any handler that could wait for the launch.
#[test]
fn first_launch_registers_exit_handlers_behind_the_callers_back() {
    if applies(is_old_rusticl(&need!(context()))) {
        let printed = printed_in_c("run", &kernel_writing(1));
        opencl_tests::assert_has(printed, "from the driver's threads: some");
    }
}
