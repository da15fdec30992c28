//! `check`, `build` and `inspect`.

use crate::{clprog, json, json_lines, on};
use opencl_program::{Cache, CacheStatus, Context, ProgramBuilder};
use opencl_tests::mock::{Mock, log_setting, source};
use opencl_tests::{Folder, assert_has, failure_of, kernel_writing, native, need, stdout_of};
use serde_json::json;
use std::fs;
use std::process::Stdio;

#[test]
fn check_reports_each_file_in_text_and_json() {
    let context = need!(Context::for_default_device());
    let folder = Folder::with(&[
        ("a.cl", "#include <b.h>\n"),
        ("in c/b.h", "\n\nint f(void) { return nope; }\n"),
        ("good.cl", &kernel_writing("N + M")),
    ]);
    let check = || {
        let mut command =
            clprog("check a.cl good.cl -I in~c -DN -D M=sizeof(\"a~b\") --options -w");
        command.current_dir(folder.path(""));
        command
    };
    let text = failure_of(&mut check(), 1);
    assert_has(
        &text,
        &native(" --> in c/b.h:3:22\n  |\n3 | int f(void) { return nope; }\n"),
    );
    assert!(
        text.contains("ok      good.cl") && !text.contains('\x1b'),
        "{text}"
    );
    assert_has(
        failure_of(check().env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"), 1),
        "\x1b[",
    );

    let lines =
        json_lines(&String::from_utf8(check().arg("--json").output().unwrap().stdout).unwrap());
    let message = "use of undeclared identifier 'nope'";
    let typo = json!({"severity": "error", "file": native("in c/b.h"), "line": 3, "column": 22, "end_column": 26,
                      "message": message, "included_from": [{"file": "a.cl", "line": 1}]});
    assert!(
        lines[0]["diagnostics"].as_array().unwrap().contains(&typo) && lines[0]["ok"] == false,
        "{}",
        lines[0]
    );
    let good = json!({"file": "good.cl", "program": null, "combination": {}, "device": context.devices()[0].name(), "ok": true, "origin": "source",
                      "cache_bypass": null, "kernels": ["k"], "error": null, "diagnostics": []});
    assert_eq!(lines[1..], [good]);
}

#[test]
fn build_fills_the_cache_that_applications_use() {
    let context = need!(Context::for_default_device());
    let folder = Folder::with(&[("k.cl", &kernel_writing("N"))]);
    let build = || {
        json(clprog("build -DN=3 --cache-dir").args([folder.path("cache"), folder.path("k.cl")]))["origin"].clone()
    };
    assert_eq!([build(), build()], ["source", "cache"]);
    let application = ProgramBuilder::new()
        .file(folder.path("k.cl"))
        .define("N", 3)
        .cache(Cache::at(folder.path("cache")));
    assert_eq!(
        application.build(&context).unwrap().cache_status(),
        CacheStatus::Hit
    );
}

#[test]
fn table_shows_errors_crashes_and_hangs_by_device() {
    let mock = Mock::new(&[]);
    for (name, text) in [
        ("ok.cl", &*source(1)),
        ("crash.cl", "MOCK_CRASH"),
        ("hang.cl", "MOCK_HANG"),
    ] {
        mock.folder.write(name, text);
    }
    let printed = failure_of(
        &mut on(
            &mock,
            "check --all-devices --timeout 1 -j 3 ok.cl crash.cl hang.cl none.cl",
            "devices=2,fail_device=1",
        ),
        1,
    );
    let table = "[1] mock device 0 (Mock)\n[2] mock device 1 (Mock)\n\nfile      [1]       [2]\nok.cl     ok        ERROR\n\
                 crash.cl  CRASH     CRASH\nhang.cl   TIMEOUT   TIMEOUT\nnone.cl   ERROR     ERROR\n";
    assert_has(printed, table);
}

#[test]
fn archive_is_written_inspected_extended_and_built() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1) + "#include \"h.h\"\n");
    mock.folder.write("h.h", "\n");
    stdout_of(&mut on(
        &mock,
        "build k.cl -DA=2 --no-cache --all-devices -o k.clar",
        "devices=2",
    ));
    stdout_of(&mut on(
        &mock,
        "build k.clar --no-cache -o k.clar",
        "name=Other",
    ));
    let held = json(on(&mock, "inspect k.clar", "").env("OPENCL_DYLIB_PATH", "/no/driver"));
    assert_eq!(
        (
            &held["options"],
            &held["files"][1]["name"],
            &held["binaries"][2]["platform"]
        ),
        (&json!("-D A=2"), &json!("h.h"), &json!("Other"))
    );
    assert_has(
        stdout_of(&mut on(&mock, "inspect k.clar", "")),
        "binary: mock device 1 (Mock, driver 1)",
    );
    assert!(!mock.folder.path("cache").exists());

    fs::rename(mock.folder.path("k.clar"), mock.folder.path("renamed")).unwrap();
    assert_eq!(
        json(&mut on(&mock, "build renamed", ""))["origin"],
        "archive"
    );
    assert_eq!(
        json(&mut on(&mock, "build renamed", "driver=2"))["origin"],
        "source"
    );
    assert_eq!(
        json(&mut on(&mock, "check renamed", ""))["origin"],
        "source"
    );
    assert_has(
        failure_of(&mut on(&mock, "inspect k.cl", ""), 1),
        "not an archive",
    );

    mock.folder.write("macro.cl", source(1) + "#include NAME\n");
    assert_has(
        &json(&mut on(&mock, "build macro.cl -o macro.clar", ""))["cache_bypass"],
        "through a macro",
    );
    assert_eq!(
        json(&mut on(&mock, "inspect macro.clar", ""))["files"],
        json!([])
    );
}

#[test]
fn bad_usage_is_status_2_and_loses_nothing() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    let cases = [
        ("check", "required"),
        ("check k.cl --options word", "`word` is not an option"),
        ("check k.cl -D 1x", "not a macro name"),
        ("check k.cl --timeout nan", "seconds"),
        ("check k.cl --device nothing", "no OpenCL device matches"),
        ("build k.cl k.cl -o x", "takes one FILE"),
        ("build k.cl -o ./k.cl", "not overwritten"),
        ("build k.cl --depfile k.cl", "not overwritten"),
    ];
    for (arguments, message) in cases {
        assert_has(failure_of(&mut on(&mock, arguments, ""), 2), message);
    }
    assert_has(
        failure_of(&mut on(&mock, "build k.cl", "platforms=0"), 2),
        "found no driver",
    );
    assert_eq!(
        fs::read_to_string(mock.folder.path("k.cl")).unwrap(),
        source(1)
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let mock = Mock::new(&[]);
    // Windows allows only the 8-bit form of this escape in a file's name.
    let name = if cfg!(windows) {
        "\u{9b}2J\u{202e}.cl"
    } else {
        "\x1b[2J\u{202e}.cl"
    };
    mock.folder
        .write(name, "\x1b]0;title\x07 \u{9b} SYNTAX_ERROR");
    mock.folder.write("noise.cl", "MOCK_NOISE MOCK_CRASH");
    let log = log_setting("<kernel>:2:1: error: \x1b[31m\u{9b}\x7f\n\x08");
    for flag in ["--all-devices", "--json"] {
        let arguments = format!("check {flag} {name} noise.cl");
        let printed = failure_of(&mut on(&mock, &arguments, &format!("log={log}")), 1);
        assert!(
            printed.contains("[31m")
                && !printed.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
            "{printed:?}"
        );
    }
}

#[test]
fn closed_pipe_is_no_panic() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    for (arguments, code) in [
        ("devices", 0),
        ("completions bash", 0),
        ("--help", 0),
        ("check k.cl", 0),
        ("check none.cl", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = on(&mock, arguments, "")
            .stdin(Stdio::null())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status();
        assert_eq!(status.unwrap().code(), Some(code), "{arguments}");
    }
}

#[test]
fn spirv_module_is_checked_cached_and_archived_as_binaries() {
    let mock = Mock::new(&[]);
    let module = opencl_tests::spirv_modules::module();
    mock.folder.write("k.spv", &module);
    mock.folder.write("no extension", &module);
    mock.folder.write("cut.spv", &module[..module.len() - 4]);
    let origin = |arguments| json(&mut on(&mock, arguments, ""))["origin"].clone();
    let origins = [
        "check no~extension",
        "build k.spv",
        "build k.spv -o k.clar",
        "build k.clar",
    ];
    assert_eq!(origins.map(origin), ["spirv", "spirv", "cache", "archive"]);
    for (arguments, reason) in [
        ("check cut.spv", "`cut.spv` is cut short"),
        ("build k.spv -DN=1", "the define `N` cannot apply"),
        ("expand k.spv", "where a source is needed"),
    ] {
        let output = on(&mock, arguments, "").output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments}");
        assert_has(String::from_utf8_lossy(&output.stderr), reason);
    }
}

#[test]
fn kernels_are_listed_for_files_archives_and_a_manifests_programs() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    mock.folder.write("bad.cl", "SYNTAX_ERROR");
    mock.folder
        .write("clprog.toml", "[programs.one]\nfiles = [\"k.cl\"]");
    stdout_of(&mut on(&mock, "pack k.cl -o source.clar", ""));
    stdout_of(&mut on(&mock, "build k.cl --no-source -o binary.clar", ""));
    for (input, origin) in [
        ("k.cl", "source"),
        ("source.clar", "source"),
        ("binary.clar", "archive"),
        ("--program one", "source"),
    ] {
        let line = json(&mut on(&mock, &format!("kernels {input}"), ""));
        let kernel = &line["kernels"][0];
        assert_eq!([&kernel["name"], &line["origin"]], ["k", origin], "{line}");
        assert!(kernel["registers"].is_null());
    }
    let printed = failure_of(&mut on(&mock, "kernels k.cl bad.cl", ""), 1);
    assert_has(&printed, "spilled bytes   unknown");
    assert_has(&printed, "FAILED  bad.cl");
}
