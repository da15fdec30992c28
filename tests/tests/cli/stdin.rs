//! A source on standard input, as an editor gives one that it has not saved.

use crate::{json, two_programs, within, without_driver};
use opencl_program::Context;
use opencl_tests::{Folder, assert_has, failure_of, need, stdout_of};
use std::fs::File;
use std::process::Command;

fn given(text: impl AsRef<[u8]>, folder: &Folder, arguments: &str) -> Command {
    let mut command = within(folder, arguments);
    command.stdin(File::open(folder.write("buffer", text)).unwrap());
    command
}

/// What a linter gets for `text` as the file `name`.
fn lint(folder: &Folder, name: &str, text: &str, status: i32) -> String {
    let arguments = format!("check --message-format short --stdin-name {name} -");
    failure_of(&mut given(text, folder, &arguments), status)
}

#[test]
fn text_takes_the_place_of_a_programs_second_file() {
    need!(Context::for_default_device());
    let folder = two_programs();
    folder.write("src/second.cl", "#include <what was saved is broken>");
    let good = "kernel void k(global int *o) { *o = twice(N); }";
    assert_eq!(lint(&folder, "src/second.cl", good, 0), "");
    assert_eq!(
        lint(&folder, "./src/second.cl", &good.replace('N', "M"), 1),
        "src/second.cl:1:43: error: use of undeclared identifier 'M'\n"
    );
}

#[test]
fn text_takes_the_place_of_a_header_in_each_program() {
    need!(Context::for_default_device());
    let folder = two_programs();
    // Only `blur` defines it.
    let printed = lint(&folder, "in~c/common.h", "int one(void) { return N; }", 1);
    assert_has(
        printed,
        "common.h:1:24: error: use of undeclared identifier 'N'",
    );
}

#[test]
fn new_file_is_a_program_of_its_own_and_finds_its_siblings() {
    need!(Context::for_default_device());
    let folder = two_programs();
    folder.write("src/own.h", "#define V 1");
    let text = "#include \"own.h\"\nkernel void k(global int *o) { *o = V; }";
    assert_eq!(lint(&folder, "src/new.cl", text, 0), "");
    // The driver resolves the includes then.
    let arguments = "check - --stdin-name src/new.cl --unchecked-options -w";
    stdout_of(&mut given(text, &folder, arguments));

    let unnamed = text.replace("own.h", "src/own.h").replace("= V", "= W");
    assert_eq!(
        failure_of(
            &mut given(unnamed, &folder, "check - --message-format short"),
            1
        ),
        "<stdin>:2:37: error: use of undeclared identifier 'W'\n"
    );
}

#[test]
fn text_may_be_utf_16_or_an_archive() {
    let folder = two_programs();
    let utf16: Vec<u8> = "\u{feff}// é\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_has(stdout_of(&mut given(utf16, &folder, "expand -")), "// é\n");

    stdout_of(&mut without_driver(
        &folder,
        "pack --program blur -o k.clar",
    ));
    let archive = std::fs::read(folder.path("k.clar")).unwrap();
    assert_has(
        &json(&mut given(archive, &folder, "expand -"))["text"],
        "twice(N",
    );
}

#[test]
#[cfg_attr(windows, ignore = "Wine makes no symbolic links")]
fn manifest_is_found_through_a_link_and_for_a_header_that_was_never_saved() {
    need!(Context::for_default_device());
    let folder = two_programs();
    let elsewhere = Folder::with(&[]);
    std::fs::rename(folder.path("in c"), elsewhere.path("real")).unwrap();
    opencl_tests::unix::symlink(elsewhere.path("real"), folder.path("in c"));
    folder.write("src/first.cl", "#include <common.h>\n#include <new.h>");
    let text = "int twice(int x) { return N * one(); }";
    assert_eq!(lint(&folder, "in~c/new.h", text, 0), "");
}
