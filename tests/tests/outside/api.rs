//! The public API against its record in `tests/api`, which only grows.
//!
//! A record has a line for each public item. `UPDATE_API=1` appends the lines of new items. Nothing
//! removes a line, since that would break somebody's program.

use crate::{cargo, scratch};
use opencl_tests::{assert_has, need, root, stdout_of};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

/// The start of a crate's record that has been released. Raise both values at a release.
struct Released {
    package: &'static str,
    lines: usize,
    blake3: &'static str,
}

const RELEASED: [Released; 2] = [
    Released {
        package: "opencl-sys",
        lines: 63,
        blake3: "0648cf7ba7277baf0754dbcfacfed6532e1f934930a9af94104d3a3ec04cdfa8",
    },
    Released {
        package: "opencl-program",
        lines: 2534,
        blake3: "a55dfa129cbeaa57f78ae954694bbea8918fa6d7d28933c6e479d584406ce3d8",
    },
];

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
const CUT_PATHS: [&str; 7] = [
    "opencl_program::",
    "bindings::core_part::",
    "loader::",
    "run::launch::argument::",
    "run::launch::typed::sealed::",
    "run::image::image_kind::sealed::",
    "text::options::numeric::sealed::",
];

#[test]
fn public_api_is_as_recorded() {
    for Released { package, .. } in RELEASED {
        let current = need!(current_api(package));
        let record = fs::read_to_string(record_path(package)).unwrap();
        let additions = additions_to(&record, &current).unwrap_or_else(|fault| panic!("{fault}"));
        if env::var_os("UPDATE_API").is_some() {
            fs::write(record_path(package), record + &additions).unwrap();
        } else {
            assert!(
                additions.is_empty(),
                "record these new items with UPDATE_API=1:\n{additions}"
            );
        }
    }
}

#[test]
fn released_lines_have_not_been_edited_out_of_the_record() {
    for Released {
        package,
        lines,
        blake3,
    } in RELEASED
    {
        let record = fs::read_to_string(record_path(package)).unwrap();
        let start: String = record.split_inclusive('\n').take(lines).collect();
        let hash = blake3::hash(start.as_bytes()).to_string();
        assert_eq!(
            hash, blake3,
            "the first {lines} lines of {package}'s record are released"
        );
    }
}

#[test]
fn removal_is_refused_even_beside_an_addition() {
    let api = |lines: &[&str]| lines.iter().map(|line| line.to_string()).collect();
    assert_eq!(additions_to("b\n", &api(&["a", "b"])).unwrap(), "a\n");
    assert_has(
        additions_to("old\n", &api(&["new"])).unwrap_err(),
        "gone or changed:\nold",
    );
}

/// The lines to append to `record`. It is an error if the API lacks one that is there already.
fn additions_to(record: &str, current: &BTreeSet<String>) -> Result<String, String> {
    let recorded: BTreeSet<String> = record.lines().map(str::to_owned).collect();
    let as_line = |line: &String| format!("{line}\n");
    let gone: String = recorded.difference(current).map(as_line).collect();
    if !gone.is_empty() {
        return Err(format!("these recorded items are gone or changed:\n{gone}"));
    }
    Ok(current.difference(&recorded).map(as_line).collect())
}

fn record_path(package: &str) -> PathBuf {
    root().join(format!("tests/api/{package}.txt"))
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
