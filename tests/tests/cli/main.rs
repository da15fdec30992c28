//! `clprog` as its users run it: on the mock for faults, and on the default driver for the rest.

mod bindings;
mod compiling;
mod depfile;
mod tools;

use opencl_tests::mock::Mock;
use opencl_tests::{clprog_path, stdout_of};
use serde_json::Value;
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
