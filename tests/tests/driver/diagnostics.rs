//! Errors at the user's own file and line.

use crate::first_error;
use opencl_program::{ErrorKind, Location, Severity};
use opencl_tests::{Folder, assert_has, context, kernel_writing, need, uncached};

#[test]
fn typo_in_a_nested_header_has_its_line_chain_and_caret() {
    let context = need!(context());
    let folder = Folder::with(&[
        ("k.cl", "\n#include \"in c/a.h\"\n"),
        ("in c/a.h", "#pragma once\n\n#include \"b.h\"\n"),
        ("in c/b.h", "\n\n\nint f(void) { return nope; }\n"),
    ]);
    for by_driver in [false, true] {
        let error = folder
            .builder("k.cl")
            .define("A", 1)
            .driver_includes(by_driver)
            .build(&context)
            .unwrap_err();
        let header = folder.path("in c/b.h").display().to_string();
        assert_eq!(
            (error.kind(), first_error(&error)),
            (ErrorKind::Build, (header.clone(), 4))
        );
        assert_has(
            format!("{error:?}"),
            &format!(
                "--> {header}:4:22\n  |\n4 | int f(void) {{ return nope; }}\n  |                      ^^^^"
            ),
        );
        assert_has(&error.logs()[0].1, "nope");
        let typo = error
            .diagnostics()
            .iter()
            .find(|diagnostic| diagnostic.severity() == Severity::Error)
            .unwrap();
        let chain: Vec<_> = typo
            .included_from()
            .iter()
            .map(|at| (at.file().to_owned(), at.line()))
            .collect();
        // PoCL prints no chain, so there is none when it resolves the includes itself.
        assert!(
            chain == [(folder.path("in c/a.h"), 3), (folder.path("k.cl"), 2)]
                || (by_driver && chain.is_empty()),
            "{chain:?}"
        );
    }
}

#[test]
fn typo_is_found_wherever_it_stands() {
    let context = need!(context());
    let (typo, header) = (
        kernel_writing("nope"),
        "#ifndef H\n#define H\n\n\n\n#endif\n",
    );
    let with = |name: &str, text: String| uncached().header("h.h", header).source(name, text);
    let cases = [
        (
            with("one", "constant int a = 1;\n".into())
                .source("two", format!("\n{typo}"))
                .source("three", "\n"),
            "two",
            2,
        ),
        (
            with(
                "k.cl",
                format!("#ifdef NEVER\n#include <h.h>\n#include <none.h>\n#endif\n{typo}"),
            ),
            "k.cl",
            5,
        ),
        (
            with(
                "k.cl",
                format!("#ifdef NEVER\n#include <h.h>\n#else\n{typo}#endif\n"),
            ),
            "k.cl",
            4,
        ),
        (
            with(
                "k.cl",
                format!("#include <h.h>\n#include <h.h>\n#if 0\n\n#endif\n{typo}"),
            ),
            "k.cl",
            6,
        ),
        (
            with("k.cl", typo.clone()).define("A", 1).define("B", 2),
            "k.cl",
            1,
        ),
        (
            with("input.cl", format!("#include <h.h>\n{typo}")),
            "input.cl",
            2,
        ),
        (
            with(
                "a: \"b\\c\".cl",
                format!("#define M nope\n{}", kernel_writing("M")),
            ),
            "a: \"b\\c\".cl",
            2,
        ),
        (
            with(
                "k.cl",
                "\n#ifndef NEVER\n#include <none.h>\n#endif\n".into(),
            ),
            "k.cl",
            3,
        ),
        (
            with("k.cl", format!("#define H <h.h>\n#include H\n{typo}")).define("A", 1),
            "k.cl",
            3,
        ),
        (
            with("k.cl", "#define B <bad.h>\n#include B\n".into())
                .header("bad.h", format!("\n{typo}")),
            "bad.h",
            2,
        ),
    ];
    for (builder, file, line) in cases {
        let error = builder.build(&context).unwrap_err();
        assert_eq!(first_error(&error), (file.into(), line), "{error}");
    }
}

#[test]
fn error_shows_the_builders_defines_and_a_repeated_message_once() {
    let source = "kernel void k(global int *o) { o[0] = nope;\n o[1] = nope;\n o[2] = nope; }";
    let error = uncached()
        .source("k.cl", source)
        .define("TILE", 8)
        .build(&need!(context()))
        .unwrap_err();
    let text = error.to_string();
    assert!(
        text.contains("options: -D TILE=8\n") && text.ends_with("2 more places"),
        "{text}"
    );
    assert_eq!(text.matches("undeclared").count(), 1);
}

#[test]
fn warnings_are_the_same_from_the_cache() {
    let context = need!(context());
    let folder = Folder::with(&[
        ("k.cl", &format!("#include \"h.h\"\n{}", kernel_writing(1))),
        ("h.h", "\n#warning careful\n"),
    ]);
    let [compiled, cached] = [(); 2].map(|()| {
        folder
            .builder("k.cl")
            .build(&context)
            .unwrap()
            .warnings()
            .unwrap()
    });
    assert_eq!(compiled, cached);
    // Rusticl keeps no log of a build that succeeds.
    let expected = if crate::is(&context, "rusticl") {
        vec![]
    } else {
        vec![Some(2)]
    };
    assert_eq!(
        cached
            .iter()
            .map(|warning| warning.location().map(Location::line))
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn missing_semicolon_in_each_of_two_files_is_shown_twice() {
    let builder = uncached()
        .source("one.cl", "int f(void) { return 1 }")
        .source("two.cl", "int g(void) { return 2 }");
    let error = builder.build(&need!(context())).unwrap_err();
    assert_has(&error, "--> one.cl:1");
    assert_has(&error, "--> two.cl:1");
}

#[test]
fn file_in_a_folder_that_names_itself_keeps_its_path_and_snippet() {
    let source = format!("#line 2 \"k.cl\"\n{}", kernel_writing("nope"));
    let error = uncached()
        .source("sub/k.cl", source)
        .build(&need!(context()))
        .unwrap_err();
    assert_has(&error, "--> sub/k.cl:2:");
    assert_has(&error, "2 | kernel void k(");
}
