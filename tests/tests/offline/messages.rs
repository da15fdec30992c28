//! Other drivers' logs, files that renumber themselves, and errors' causes.

use opencl_program::{Archive, BuildOptions, ProgramBuilder, Severity};
use opencl_tests::{Folder, assert_has, uncached};
use std::error::Error as _;
use std::io;

/// Each record of `log` on a line, for the source `k.cl` of three lines.
fn records(log: &str) -> Vec<String> {
    let resolved = uncached()
        .source("k.cl", "one\ntwo\nthree")
        .resolve()
        .unwrap();
    let describe = |record: &opencl_program::Diagnostic| {
        let place = record
            .location()
            .map(|at| format!(" {at}"))
            .unwrap_or_default();
        format!("{}{place}: {}", record.severity(), record.message())
    };
    resolved.diagnostics(log).iter().map(describe).collect()
}

#[test]
fn other_drivers_logs_give_the_right_records() {
    let cases: [(&str, &[&str]); 7] = [
        (
            "\"k.cl\", line 3: error: identifier \"x\" is\n          undefined\n  three\n  ^\n",
            &["error k.cl:3: identifier \"x\" is undefined"],
        ),
        (
            "\"/tmp/OCL12T3.cl\", line 3: catastrophic error: no",
            &["error k.cl:2: no"],
        ),
        (
            "lld: error: undefined symbol: f",
            &["error: undefined symbol: f"],
        ),
        (
            "error : unresolved external symbol f",
            &["error: unresolved external symbol f"],
        ),
        (
            "/tmp/clvk-a1B2c3/source.cl:3:1: error: no",
            &["error k.cl:2:1: no"],
        ),
        (
            "k.cl:2:4: error: expected ';'\ntwo\n   ^\n   ;\n1 error generated.",
            &["error k.cl:2:4: expected ';'", "info: 1 error generated."],
        ),
        (
            "k.cl:2:1: error: did you mean\ntwo\n^~~\ntoo",
            &["error k.cl:2:1: did you mean"],
        ),
    ];
    for (log, expected) in cases {
        assert_eq!(records(log), expected, "{log}");
    }
}

#[test]
fn nvidias_remark_on_every_kernel_is_no_warning() {
    let resolved = uncached().source("k.cl", "").resolve().unwrap();
    let records = resolved.diagnostics("(): Warning: Function k is a kernel");
    assert_eq!(records[0].severity(), Severity::Info);
}

#[test]
fn file_that_renumbers_itself_keeps_its_path_and_snippet() {
    let cases = [
        ("#line 2 \"k.cl\"", "k.cl:3"),
        ("#line 100 \"k.cl\"", "k.cl:101"),
        ("#line 100", "sub/k.cl:101"),
    ];
    for (directive, place) in cases {
        let builder = uncached().source("sub/k.cl", format!("{directive}\n\nnope\n"));
        let records = builder
            .resolve()
            .unwrap()
            .diagnostics(&format!("{place}:1: error: no"));
        assert_has(&records[0], "--> sub/k.cl:3:1\n  |\n3 | nope");
    }
    let generated = uncached()
        .source("k.cl", "#line 7 \"make.py\"\nnope")
        .resolve()
        .unwrap();
    assert_has(
        &generated.diagnostics("make.py:7:1: error: no")[0],
        "--> make.py:7",
    );
}

#[test]
fn operating_systems_error_is_the_source() {
    let folder = Folder::with(&[]);
    let missing = folder.path("none/file");
    let errors = [
        Archive::open(&missing).unwrap_err(),
        Archive::new(&uncached())
            .unwrap()
            .save(&missing)
            .unwrap_err(),
        ProgramBuilder::new().file(&missing).resolve().unwrap_err(),
    ];
    for error in errors {
        let cause = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
        assert_eq!(cause.kind(), io::ErrorKind::NotFound);
    }
}

#[test]
fn vendor_flag_takes_its_argument() {
    let options: BuildOptions = "-cl-nv-arch sm_90 -w".parse().unwrap();
    assert_eq!(options.to_string(), "-cl-nv-arch sm_90 -w");
    for text in ["-cl-nv-arch sm_90 sm_80", "-cl-nv-arch @file", "-w sm_90"] {
        assert!(text.parse::<BuildOptions>().is_err(), "{text}");
    }
}

#[test]
fn replaced_define_leaves_no_trace() {
    let base = uncached().source("k.cl", "R");
    let once = base.clone().define("S", 2).define("R", 3);
    let twice = base.define("R(x)", 1).define("S", 2).define("R", 3);
    assert_eq!(
        std::collections::HashSet::from([once.clone(), twice.clone()]).len(),
        1
    );
    assert_eq!(
        once.resolve().unwrap().text(),
        twice.resolve().unwrap().text()
    );
    assert_eq!(once.to_string(), twice.to_string());
}

#[test]
fn misspelt_header_gets_a_suggestion() {
    let folder = Folder::with(&[("src/common.h", ""), ("inc/maths/colour.h", "")]);
    let message = |include: &str| {
        let source = folder.write("src/k.cl", format!("#include {include}"));
        let builder = uncached().file(source).include_dir(folder.path("inc"));
        let error = builder.header("table.h", "").resolve().unwrap_err();
        error.diagnostics()[0].message().to_owned()
    };
    for (include, meant) in [
        ("\"comon.h\"", "common.h"),
        ("\"../src/common.hpp\"", "../src/common.h"),
        ("<math/color.h>", "maths/colour.h"),
        ("<tabel.h>", "table.h"),
    ] {
        assert_has(message(include), &format!(". Did you mean `{meant}`?"));
    }
    for include in ["\"other.h\"", "<math>"] {
        assert!(!message(include).contains("Did you"), "{include}");
    }
}

#[test]
fn file_that_could_be_suggested_does_not_change_the_text() {
    let folder = Folder::with(&[("k.cl", "#ifdef X\n#include \"comon.h\"\n#endif")]);
    let text = || folder.builder("k.cl").resolve().unwrap().text().to_vec();
    let before = text();
    folder.write("common.h", "");
    assert_eq!(text(), before);
}
