//! The public API against its record in `tests/api`. A line that leaves the record breaks somebody's program.

use crate::{cargo, scratch};
use opencl_tests::{need, root, stdout_of};
use std::collections::BTreeSet;
use std::{env, fs};

/// The generated names are compared by `cargo xtask regen --check`.
fn is_generated(line: &str) -> bool {
    let prefixes = ["cl_", "_cl_", "CL"].map(|prefix| format!("opencl_sys::{prefix}"));
    let is_function = ["opencl_sys::cl", "Api::cl", "Extensions::cl"]
        .iter()
        .any(|start| line.contains(start));
    !line.contains("const fn")
        && (is_function || prefixes.iter().any(|prefix| line.contains(prefix)))
}

#[test]
fn public_api_is_as_recorded() {
    for name in ["opencl-sys", "opencl-program"] {
        // Only rustdoc's JSON is unstable here, and it is only read.
        let arguments = format!(
            "rustdoc -q --locked --lib --no-default-features -p {name} -- -Zunstable-options --output-format json"
        );
        stdout_of(cargo(&arguments, root()).env("RUSTC_BOOTSTRAP", name.replace('-', "_")));
        let json = scratch("outside").join(format!("doc/{}.json", name.replace('-', "_")));
        let api = need!(
            public_api::Builder::from_rustdoc_json(json)
                .omit_blanket_impls(true)
                .build()
        );
        // Method lines under a standard trait say nothing that its `impl` line does not.
        let derived = [
            "::clone(",
            "::eq(",
            "::fmt(",
            "::hash<",
            "::cmp(",
            "::partial_cmp(",
            "Freeze",
            "UnsafeUnpin",
            "StructuralPartialEq",
        ];
        let lines = api
            .items()
            .map(ToString::to_string)
            .filter(|line| !derived.iter().any(|part| line.contains(part)));
        let lines = lines.filter(|line| name != "opencl-sys" || !is_generated(line));
        // A marker type has the same traits as every other, and one stands for all.
        let lines = lines.filter(|line| {
            !(line.starts_with("impl core::")
                && line.contains("_info::")
                && !line.ends_with("::NumKernels"))
        });
        // Private modules may move.
        let paths = [
            "opencl_program::",
            "bindings::core_part::",
            "loader::",
            "run::argument::",
        ];
        let plain = |line: String| paths.iter().fold(line, |line, path| line.replace(path, ""));
        let current: BTreeSet<String> = lines.map(plain).collect();

        let path = root().join(format!("tests/api/{name}.txt"));
        if env::var_os("UPDATE_API").is_some() {
            fs::write(
                &path,
                current
                    .iter()
                    .map(|line| format!("{line}\n"))
                    .collect::<String>(),
            )
            .unwrap();
        }
        let recorded: BTreeSet<String> = fs::read_to_string(path)
            .unwrap()
            .lines()
            .map(str::to_owned)
            .collect();
        assert_eq!(
            recorded.difference(&current).collect::<Vec<_>>(),
            [""; 0],
            "released items are gone or changed"
        );
        assert_eq!(
            current.difference(&recorded).collect::<Vec<_>>(),
            [""; 0],
            "new items: record them with UPDATE_API=1"
        );
    }
}
