//! `check` and `build` on a manifest's programs.

use crate::{json, json_lines, on, two_programs, within, without_driver};
use opencl_program::{CacheStatus, Context, Manifest};
use opencl_tests::mock::{Mock, log_setting, source};
use opencl_tests::{Folder, assert_has, failure_of, need, run, stdout_of};
use serde_json::{Value, json};
use std::process::Command;

const TYPO_IN_HEADER: &str = "#pragma once\nint one(void) { return undeclared; }\n";

/// The name of each program that the command has built.
fn programs(command: &mut Command) -> Vec<Value> {
    let lines = json_lines(&stdout_of(command.arg("--json")));
    lines.iter().map(|line| line["program"].clone()).collect()
}

#[test]
fn programs_are_chosen_by_name_or_by_a_file_that_they_read() {
    need!(Context::for_default_device());
    let folder = two_programs();
    let mut from_below = within(&folder, "check");
    assert_eq!(
        programs(from_below.current_dir(folder.path("src"))),
        ["blur", "edges"]
    );
    let chosen = |arguments| programs(&mut within(&folder, arguments));
    assert_eq!(chosen("check --program edges"), ["edges"]);
    assert_eq!(
        chosen("check --manifest clprog.toml src/second.cl src/first.cl"),
        ["blur"]
    );
    assert_eq!(chosen("check --program edges in~c/common.h"), ["edges"]);
}

#[test]
fn header_chooses_a_program_that_is_broken_or_left_to_the_driver_too() {
    need!(Context::for_default_device());
    let folder = two_programs();
    let check = || within(&folder, "check --manifest clprog.toml in~c/common.h");
    folder.write("src/first.cl", "#include <gone.h>\n#include <common.h>");
    assert_has(failure_of(&mut check(), 1), "FAILED  blur");
    folder.write("src/first.cl", "#import <common.h>\n#error reached");
    assert_has(failure_of(&mut check(), 1), "FAILED  blur");

    folder.write("more/extra.h", "kernel void k(int n) {}");
    folder.write("src/edges.cl", "#include <extra.h>");
    stdout_of(&mut within(
        &folder,
        "check -I more --program edges more/extra.h",
    ));
}

#[test]
fn missing_brace_is_reported_in_the_users_file() {
    need!(Context::for_default_device());
    let folder = two_programs();
    folder.write("src/second.cl", "kernel void k(int n) {\n  n = 1;\n");
    let printed = failure_of(&mut within(&folder, "check --message-format short"), 1);
    assert_has(printed, "src/second.cl:2:9: error: expected '}'");
}

#[test]
fn file_alone_takes_nothing_from_the_manifest_and_says_so() {
    need!(Context::for_default_device());
    let folder = two_programs();
    let printed = failure_of(&mut within(&folder, "check src/second.cl"), 1);
    assert_has(printed, "In `clprog.toml` it is a part of `blur`");

    let printed = failure_of(&mut within(&folder, "check blur"), 1);
    assert_has(printed, "give `--program blur`");

    folder.write("clprog.toml", "not a manifest");
    stdout_of(&mut within(&folder, "check src/edges.cl"));
}

#[test]
fn build_fills_the_cache_for_an_application_that_reads_the_manifest() {
    let context = need!(Context::for_default_device());
    let folder = two_programs();
    let path = folder.path("clprog.toml");
    stdout_of(within(&folder, "build --program blur --manifest").arg(&path));
    let builder = Manifest::open(path).unwrap().program("blur").unwrap();
    let program = builder.cache(folder.cache()).build(&context).unwrap();
    assert_eq!(program.cache_status(), CacheStatus::Hit);
    assert_eq!(run(&program), 42);
}

#[test]
fn command_line_replaces_the_manifests_defines_and_language() {
    need!(Context::for_default_device());
    let folder = two_programs();
    let test = "#if N != 3 || __OPENCL_C_VERSION__ != 110\n#error no\n#endif";
    folder.write(
        "src/second.cl",
        format!("{test}\nkernel void k(int n) {{}}"),
    );
    let arguments = "check --program blur -DN=3 --options -cl-std=CL1.1";
    stdout_of(&mut within(&folder, arguments));
}

#[test]
fn error_in_a_shared_header_is_shown_once() {
    need!(Context::for_default_device());
    let folder = two_programs();
    folder.write("in c/common.h", TYPO_IN_HEADER);
    let printed = failure_of(&mut within(&folder, "check"), 1);
    assert_eq!(printed.matches("common.h:2:24").count(), 1, "{printed}");
    assert_has(&printed, "the program `blur` did not build");
    assert_has(&printed, "FAILED  edges on");

    // Each program's own errors are still shown.
    folder.write(
        "src/edges.cl",
        "#include <common.h>\nint f(void) { return only_in_edges; }",
    );
    let printed = failure_of(&mut within(&folder, "check"), 1);
    assert_eq!(printed.matches("common.h:2:24").count(), 1, "{printed}");
    assert_has(printed, "--> src/edges.cl:2:22");
    assert_eq!(
        failure_of(&mut within(&folder, "check --message-format short"), 1),
        opencl_tests::native(
            "in c/common.h:2:24: error: use of undeclared identifier 'undeclared'\n"
        ) + "src/edges.cl:2:22: error: use of undeclared identifier 'only_in_edges'\n"
    );

    let lines = json_lines(&failure_of(&mut within(&folder, "check --json"), 1));
    for (line, includer) in lines.iter().zip(["src/first.cl", "src/edges.cl"]) {
        let chain = json!([{"file": includer, "line": 1}]);
        let diagnostics = line["diagnostics"].as_array().unwrap();
        assert!(diagnostics.iter().any(|own| own["included_from"] == chain));
    }
    assert_eq!(lines.len(), 2);
}

#[test]
fn warning_that_several_programs_and_devices_have_is_shown_once() {
    let mock = Mock::new(&[]);
    mock.folder.write("h.h", "old");
    for name in ["a.cl", "b.cl"] {
        mock.folder.write(name, source(1) + "#include \"h.h\"");
    }
    let warning = "h.h:1:1: warning: old\n";
    let log = log_setting(warning);
    let arguments = "build a.cl b.cl --all-devices --message-format short";
    let mut build = on(&mock, arguments, &format!("devices=2,log={log}"));
    assert_eq!(failure_of(&mut build, 0), warning);
}

#[test]
fn misspelt_header_gets_a_suggestion_under_a_condition_too() {
    need!(Context::for_default_device());
    let folder = two_programs();
    folder.write(
        "src/edges.cl",
        "#ifdef __OPENCL_VERSION__\n#include <comon.h>\n#endif",
    );
    let printed = failure_of(&mut within(&folder, "check --program edges"), 1);
    assert_has(printed, "Did you mean `common.h`?");
}

#[test]
fn refused_flag_names_the_way_around_it() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    let manifest = "[programs.k]\nfiles = ['k.cl']\noptions = '-include x.h'";
    mock.folder.write("clprog.toml", manifest);
    for arguments in ["check k.cl --options -include~x.h", "check"] {
        let printed = failure_of(&mut on(&mock, arguments, ""), 2);
        assert_has(&printed, "`--unchecked-options` passes it anyway");
        assert!(!printed.contains("BuildOptions"), "{printed}");
    }
}

#[test]
fn unchecked_options_reach_the_driver_and_cost_the_cache() {
    need!(Context::for_default_device());
    let folder = two_programs();
    folder.write("k.cl", opencl_tests::kernel_writing("V"));
    let mut build = within(
        &folder,
        "build k.cl --unchecked-options -DV=1 --depfile k.d",
    );
    assert_has(&json(&mut build)["cache_bypass"], "unchecked");
    let rule = std::fs::read_to_string(folder.path("k.d")).unwrap();
    assert_has(rule, "clprog-cannot-list-every-input");
}

#[test]
fn bad_choice_of_programs_is_status_2() {
    let folder = two_programs();
    let cases = [
        ("check --program blurr", "Did you mean `blur`?"),
        ("check --manifest none.toml", "none.toml"),
        (
            "check --program edges src/first.cl",
            "to read `src/first.cl`",
        ),
        ("build -o x.clar", r#"choose among ["blur", "edges"]"#),
        ("build -o x --unchecked-options -w", "do not go with -o"),
        ("expand", "with `--program`"),
        ("check --stdin-name k.cl", "give `-`"),
        ("check - -", "give `-` once"),
        ("compile-commands none.cl", "not a source file"),
    ];
    for (arguments, message) in cases {
        assert_has(failure_of(&mut within(&folder, arguments), 2), message);
    }
    folder.write("clprog.toml", "");
    assert_has(failure_of(&mut within(&folder, "check"), 2), "no program");
    folder.write("clprog.toml", "\n[program.one]");
    let printed = failure_of(&mut within(&folder, "check --message-format short"), 2);
    assert!(printed.starts_with("clprog.toml:2:2: error: "), "{printed}");
}

#[test]
fn short_format_gives_a_place_to_what_has_none() {
    let mock = Mock::new(&[]);
    mock.folder.write("crash.cl", "MOCK_NOISE MOCK_CRASH");
    let arguments = "check --message-format short crash.cl none.cl";
    let printed = failure_of(&mut on(&mock, arguments, ""), 1);
    let starts: Vec<_> = printed
        .lines()
        .map(|line| line.split_once(": error: ").unwrap().0)
        .collect();
    assert_eq!(starts, ["crash.cl:1:1", "none.cl:1:1"]);
}

#[test]
fn compile_commands_for_too_many_sources_are_refused() {
    let folder = Folder::with(&[]);
    let names = Vec::from_iter((0..2001).map(|n| format!("{n}.cl")));
    for name in &names {
        folder.write(name, "\n");
    }
    folder.write(
        "clprog.toml",
        format!("[programs.all]\nfiles = {names:?}\n"),
    );
    assert_has(
        failure_of(&mut without_driver(&folder, "compile-commands"), 2),
        "up to 2000",
    );
}
