//! `clprog` as its users run it: on the mock for faults, and on the default driver for the rest.

mod bindings;
mod compiling;
mod depfile;
mod editors;
mod exporting;
mod extract;
mod families;
mod language_server;
mod project;
mod stdin;
mod tools;
#[cfg(wine)]
mod windows;

use opencl_tests::mock::Mock;
use opencl_tests::{Folder, clprog_path, code_block, stdout_of};
use serde_json::Value;
use std::env;
use std::process::Command;

/// `arguments` are parted by spaces; `~` stands for a space inside one.
fn clprog(arguments: &str) -> Command {
    let mut command = Command::new(clprog_path());
    command.args(arguments.split(' ').map(|word| word.replace('~', " ")));
    command
}

fn on(mock: &Mock, arguments: &str, settings: &str) -> Command {
    let mut command = clprog(arguments);
    mock.prepare(&mut command, settings);
    command
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}")))
        .collect()
}

fn json(command: &mut Command) -> Value {
    json_lines(&stdout_of(command.arg("--json"))).remove(0)
}

/// `clprog` in `folder`, on the default driver.
fn within(folder: &Folder, arguments: &str) -> Command {
    let mut command = clprog(arguments);
    command.current_dir(folder.path(""));
    command.env("OPENCL_PROGRAM_CACHE", folder.path("cache"));
    command
}

/// The same on a machine with no OpenCL.
fn without_driver(folder: &Folder, arguments: &str) -> Command {
    let mut command = within(folder, arguments);
    command.env("OPENCL_DYLIB_PATH", "/none");
    command
}

/// Another program in `folder`, which finds `clprog` as an installed one is found.
fn tool(name: &str, folder: &Folder) -> Result<Command, String> {
    let version = Command::new(name).arg("--version").output();
    version.map_err(|_| format!("{name} is not installed"))?;
    let mut folders = vec![clprog_path().with_file_name("")];
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let mut command = Command::new(name);
    command.env("PATH", env::join_paths(folders).unwrap());
    command.current_dir(folder.path(""));
    Ok(command)
}

/// The block of code in this language that the manual gives.
fn recipe(language: &str) -> String {
    code_block("docs/tools.md", language)
}

/// A project whose files build only as its manifest puts them together. `blur` writes 42.
fn two_programs() -> Folder {
    let manifest = "\
        [defaults]\n\
        include-dirs = ['in c']\n\
        options = '-cl-std=CL1.2'\n\
        [programs.blur]\n\
        files = ['src/first.cl', 'src/second.cl']\n\
        defines = { N = 20 }\n\
        [programs.edges]\n\
        files = ['src/edges.cl']\n";
    Folder::with(&[
        ("clprog.toml", manifest),
        (
            "in c/common.h",
            "#pragma once\nint one(void) { return 1; }\n",
        ),
        (
            "src/first.cl",
            "#include <common.h>\nint twice(int x) { return 2 * x; }\n",
        ),
        (
            "src/second.cl",
            "kernel void k(global int *o) {\n    *o = twice(N + one());\n}\n",
        ),
        (
            "src/edges.cl",
            "#include \"../in c/common.h\"\nkernel void k(global int *o) { *o = one(); }\n",
        ),
    ])
}
