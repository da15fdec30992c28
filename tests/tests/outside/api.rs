//! The public API against its snapshot in `tests/api`, which makes a change to it show in review.
//!
//! A snapshot has a line for each public item. `UPDATE_API=1` writes it anew.

use crate::{cargo, scratch};
use opencl_tests::{need, root, stdout_of};
use std::collections::BTreeSet;
use std::{env, fs};

/// Lines with these say nothing that the `impl` line of their trait does not, or name a trait that
/// only the compiler uses.
const UNINFORMATIVE: [&str; 9] = [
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

/// These are cut from each line: the crate's own name, and private modules, which may move.
const CUT_PATHS: [&str; 8] = [
    "project::number::sealed::",
    "opencl_program::",
    "bindings::core_part::",
    "loader::",
    "run::launch::argument::",
    "run::launch::typed::sealed::",
    "run::image::image_kind::sealed::",
    "text::options::numeric::sealed::",
];

#[test]
fn public_api_is_as_in_its_snapshot() {
    for package in ["opencl-sys", "opencl-program"] {
        let current = need!(current_api(package));
        let path = root().join(format!("tests/api/{package}.txt"));
        if env::var_os("UPDATE_API").is_some() {
            let lines: String = current.iter().map(|line| format!("{line}\n")).collect();
            fs::write(&path, lines).unwrap();
        }
        let snapshot = fs::read_to_string(path).unwrap();
        let snapshot: BTreeSet<String> = snapshot.lines().map(str::to_owned).collect();
        let gone = snapshot.difference(&current).map(|line| ('-', line));
        let changes: String = gone
            .chain(current.difference(&snapshot).map(|line| ('+', line)))
            .map(|(sign, line)| format!("{sign} {line}\n"))
            .collect();
        assert!(
            changes.is_empty(),
            "if these are meant, run this with UPDATE_API=1:\n{changes}"
        );
    }
}

/// It fails if this compiler's rustdoc writes JSON that `public_api` cannot read.
fn current_api(package: &str) -> Result<BTreeSet<String>, public_api::Error> {
    let library = package.replace('-', "_");
    // Only rustdoc's JSON is unstable here, and it is only read.
    let features = match package {
        "opencl-program" => " --features codegen,half",
        _ => "",
    };
    let arguments = format!(
        "rustdoc -q --locked --lib --no-default-features{features} -p {package} -- \
         -Zunstable-options --output-format json"
    );
    stdout_of(cargo(&arguments, root()).env("RUSTC_BOOTSTRAP", &library));
    let json = scratch("outside").join(format!("doc/{library}.json"));
    let api = public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .build()?;

    let mut lines = BTreeSet::new();
    for item in api.items() {
        let line = item.to_string();
        let is_left_out = UNINFORMATIVE.iter().any(|part| line.contains(part))
            || line.contains("::manual")
            || is_repeated_marker_trait(&line)
            || (package == "opencl-sys" && is_generated(&line));
        if !is_left_out {
            lines.insert(
                CUT_PATHS
                    .iter()
                    .fold(line, |line, path| line.replace(path, "")),
            );
        }
    }
    Ok(lines)
}

/// Every query's marker type has the same standard traits, so only those of `NumKernels` are
/// recorded.
fn is_repeated_marker_trait(line: &str) -> bool {
    line.starts_with("impl core::") && line.contains("_info::") && !line.ends_with("::NumKernels")
}

/// The generated names are compared by `cargo xtask regen --check`.
fn is_generated(line: &str) -> bool {
    let starts = [
        "opencl_sys::cl",
        "opencl_sys::_cl_",
        "opencl_sys::CL",
        "Api::cl",
        "Extensions::cl",
    ];
    !line.contains("const fn") && starts.iter().any(|start| line.contains(start))
}
