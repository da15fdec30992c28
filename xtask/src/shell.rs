//! Paths of the workspace, and running other programs.

use crate::outcome::Result;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(1)
        .unwrap_or(Path::new("."))
        .to_owned()
}

/// A path in cargo's output folder.
pub fn target(path: &str) -> PathBuf {
    root()
        .join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
        .join(path)
}

/// An empty folder there.
pub fn fresh(path: &str) -> Result<PathBuf> {
    let folder = target(path);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A command from words that hold no spaces, to run in the workspace's root.
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let program = words.next().unwrap_or_default();
    let mut command = Command::new(
        env::var_os("CARGO")
            .filter(|_| program == "cargo")
            .unwrap_or_else(|| program.into()),
    );
    command.args(words).current_dir(root());
    // `cargo run` sets these for xtask itself, and a build script that reads one would run again.
    for (name, _) in env::vars_os().filter(|(name, _)| {
        name.to_str()
            .is_some_and(|name| name.starts_with("CARGO_PKG_"))
    }) {
        command.env_remove(name);
    }
    command
}

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words
        .map(|word| word.to_string_lossy())
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .map_err(|error| format!("cannot run `{}`: {error}", describe(command)))?;
    if status.success() {
        Ok(())
    } else {
        Err(format!("`{}` failed: {status}", describe(command)).into())
    }
}

/// The standard output of a command that must succeed.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot run `{}`: {error}", describe(command)))?;
    if !output.status.success() {
        return Err(format!("`{}` failed: {}", describe(command), output.status).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn succeeds(line: &str) -> bool {
    command(line)
        .output()
        .is_ok_and(|output| output.status.success())
}

/// A field of `rustc -vV`, such as `host`.
pub fn rustc(field: &str) -> Result<String> {
    let facts = read(&mut command("rustc -vV"))?;
    let value = facts
        .lines()
        .find_map(|line| line.strip_prefix(field)?.strip_prefix(": "));
    Ok(value
        .ok_or_else(|| format!("rustc does not tell its {field}"))?
        .to_owned())
}

/// The variable that tells cargo which program to run the tests through.
pub fn runner_variable() -> Result<String> {
    let host = rustc("host")?.to_uppercase().replace(['-', '.'], "_");
    Ok(format!("CARGO_TARGET_{host}_RUNNER"))
}
