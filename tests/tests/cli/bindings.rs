//! `clprog bindings`.

use crate::{clprog, json, json_lines};
use opencl_tests::{Folder, assert_has, failure_of, native, need, stdout_of};
use std::fs;
use std::process::Command;

const MANIFEST: &str = "programs.one.files = ['one.cl']\nprograms.two.files = ['two.cl']";

fn project() -> Folder {
    Folder::with(&[
        ("clprog.toml", MANIFEST),
        ("one.cl", "kernel void first(global half *h) {}"),
        ("two.cl", "\nstruct List { global int *next; };"),
        ("src/main.rs", ""),
    ])
}

/// It runs below the manifest's folder, on a machine with no OpenCL.
fn bindings(folder: &Folder, arguments: &str) -> Command {
    let mut command = clprog(format!("bindings -o kernels.rs {arguments}").trim_end());
    command.current_dir(folder.path("src"));
    command.env("OPENCL_DYLIB_PATH", "/none");
    command
}

/// Asks `clprog`, since other tests here start PoCL in this process, and libclang must not set up
/// the same LLVM beside it.
fn libclang() -> Result<(), String> {
    let output = bindings(&project(), "").output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    if errors.contains("needs libclang") {
        return Err(errors.into_owned());
    }
    Ok(())
}

#[test]
fn check_fails_until_the_file_is_written_and_after_each_edit() {
    need!(libclang());
    let folder = project();
    assert_has(
        failure_of(&mut bindings(&folder, "--check"), 1),
        "is not up to date",
    );
    assert!(!folder.path("src/kernels.rs").exists());

    let written = json(&mut bindings(&folder, ""));
    assert_eq!(
        (&written["ok"], &written["written"]),
        (&true.into(), &true.into())
    );
    let warning = &written["diagnostics"][0];
    assert_eq!(
        (&warning["file"], &warning["line"]),
        (&native("../two.cl").into(), &2.into())
    );
    assert_eq!(json(&mut bindings(&folder, ""))["written"], false);

    // From another folder, the code is the same.
    let mut from_top = clprog("bindings --check --manifest clprog.toml -o src/kernels.rs");
    assert_has(
        stdout_of(from_top.current_dir(folder.path(""))),
        "is up to date",
    );

    folder.write("one.cl", "kernel void first(global half *h) { ; }");
    failure_of(&mut bindings(&folder, "--check"), 1);
}

#[test]
fn flags_choose_the_programs_and_the_type_of_half() {
    need!(libclang());
    let folder = project();
    stdout_of(&mut bindings(&folder, "--program one --half"));
    let code = fs::read_to_string(folder.path("src/kernels.rs")).unwrap();
    assert!(code.contains("half::f16") && !code.contains("mod two"));
    assert_has(&code, "-o THIS_FILE --program one --half`");
    assert_has(
        failure_of(&mut bindings(&folder, "--program won"), 2),
        "no program `won`",
    );
}

#[test]
fn mistake_in_a_kernel_leaves_the_file_as_it_was() {
    need!(libclang());
    let folder = project();
    stdout_of(&mut bindings(&folder, ""));
    let before = fs::read(folder.path("src/kernels.rs")).unwrap();
    folder.write("one.cl", "kernel void first(void) {\n  nope;\n}");
    assert_has(
        failure_of(&mut bindings(&folder, ""), 1),
        &native("--> ../one.cl:2:3"),
    );
    let failed = json_lines(&failure_of(&mut bindings(&folder, "--json"), 1)).remove(0);
    assert_eq!(
        (&failed["ok"], &failed["diagnostics"][0]["line"]),
        (&false.into(), &2.into())
    );
    assert_eq!(fs::read(folder.path("src/kernels.rs")).unwrap(), before);
    stdout_of(&mut bindings(&folder, "--skip-bodies"));
}

#[test]
fn missing_libclang_or_manifest_is_explained() {
    let folder = project();
    let printed = failure_of(bindings(&folder, "").env("LIBCLANG_PATH", "/none"), 2);
    assert_has(&printed, "`libclang-dev`");
    assert_has(&printed, "check that file in");

    folder.write("clprog.toml", "\n[program.one]");
    assert_has(
        failure_of(&mut bindings(&folder, ""), 2),
        &native("--> ../clprog.toml:2:2"),
    );
    fs::remove_file(folder.path("clprog.toml")).unwrap();
    assert_has(
        failure_of(&mut bindings(&folder, ""), 2),
        "there is no `clprog.toml`",
    );
}
