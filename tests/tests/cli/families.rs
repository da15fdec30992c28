//! A manifest's program that `varies`.

use crate::{json_lines, within};
use opencl_program::Device;
use opencl_tests::{Folder, assert_has, failure_of, need, stdout_of};
use serde_json::json;

/// One of its six combinations has a mistake.
fn project() -> Folder {
    let manifest =
        "[programs.p]\nfiles = ['k.cl']\nvaries = { FAST = 'switch', N = [1, 2, 4], T = 'any' }";
    let source = "kernel void k(void) {\n#if defined(FAST) && N == 2\n  nope;\n#endif\n}";
    Folder::with(&[("clprog.toml", manifest), ("k.cl", source)])
}

#[test]
fn check_takes_every_combination_and_names_the_one_that_fails() {
    need!(Device::preferred());
    let folder = project();
    let output = within(&folder, "check").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert_eq!(
        (output.status.code(), printed.matches("ok      p (").count()),
        (Some(1), 5)
    );
    assert_has(&printed, "FAILED  p (FAST=1, N=2) on");
    assert_has(&printed, "ok      p (no FAST, N=2) on");

    let output = within(&folder, "check --json").output().unwrap();
    let mut lines = json_lines(&String::from_utf8_lossy(&output.stdout));
    assert_eq!(lines[0]["combination"], json!({ "FAST": null, "N": "1" }));
    lines.retain(|line| line["ok"] == false);
    assert_eq!((lines.len(), &lines[0]["program"]), (1, &json!("p")));
}

#[test]
fn define_pins_its_axis_and_build_takes_the_default() {
    need!(Device::preferred());
    let folder = project();
    assert_eq!(
        stdout_of(&mut within(&folder, "check -D N=4"))
            .lines()
            .count(),
        2
    );
    assert_has(stdout_of(&mut within(&folder, "build")), "ok      p on");
    assert_has(
        failure_of(&mut within(&folder, "build --typed -o k.clar k.cl"), 2),
        "give no FILE",
    );
}
