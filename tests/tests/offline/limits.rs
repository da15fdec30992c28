//! Input that is too large, too deep, or no text at all.

use opencl_program::{ErrorKind, ProgramBuilder};
use opencl_tests::{Folder, assert_has, scenario, stdout_of, uncached};
use std::fs::File;
use std::path::PathBuf;

/// Headers 1 to `depth` from a template in which `@` is the level and `$` the next.
fn chain(depth: usize, template: &str) -> ProgramBuilder {
    let level = |n: usize| {
        template
            .replace('@', &n.to_string())
            .replace('$', &(n + 1).to_string())
    };
    let builder = (1..depth).fold(uncached(), |builder, n| {
        builder.header(format!("{n}.h"), level(n))
    });
    builder
        .header(format!("{depth}.h"), "#pragma once\nlast")
        .source("k.cl", "#include <1.h>")
}

#[test]
fn thirty_levels_of_guarded_headers_stay_small() {
    let twice = "#include <$.h>\n#include <$.h>\n";
    let templates = [
        format!("#ifndef G@\n#define G@\n{twice}#endif"),
        format!("#if !defined(G@)\n{twice}#define G@\n#endif"),
        format!("#pragma once\n{twice}"),
        // Each level is reached directly, and again through the level above it.
        "#ifndef G@\n#define G@\n#ifndef INNER@\n#define INNER@\n#include <$.h>\n#endif\n#include <$.h>\n#endif"
            .to_owned(),
    ];
    for template in templates {
        let text = chain(30, &template).resolve().unwrap().text().to_vec();
        assert!(
            text.len() < 20_000
                && text.ends_with(b"\n")
                && !text.windows(8).any(|word| word == b"#include"),
            "{template}"
        );
    }
}

#[test]
fn guarded_headers_that_cannot_be_unfolded_go_to_the_driver() {
    let builder = chain(
        30,
        "#pragma once\n#ifdef A\n#include <$.h>\n#else\n#include <$.h>\n#endif",
    );
    assert_has(
        String::from_utf8_lossy(builder.resolve().unwrap().text()),
        "#include <1.h>",
    );
}

#[test]
fn depth_of_200_is_the_limit() {
    assert!(chain(200, "#include <$.h>").resolve().is_ok());
    for builder in [
        chain(201, "#include <$.h>"),
        chain(2, "#include <1.h>\n#include <1.h>"),
    ] {
        assert_has(builder.resolve().unwrap_err(), "nested more than 200 deep");
    }
}

#[test]
fn text_past_64_mib_is_refused() {
    let folder = Folder::with(&[]);
    File::create(folder.path("huge.cl"))
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
    for builder in [
        folder.builder("huge.cl"),
        chain(
            30,
            &format!("//{}\n#include <$.h>\n#include <$.h>", "x".repeat(9000)),
        ),
    ] {
        assert_has(builder.resolve().unwrap_err(), "the limit of 64 MiB");
    }
}

#[test]
fn only_regular_files_are_read() {
    let folder = Folder::with(&[
        ("k.cl", "#include \"fifo\""),
        ("dead.cl", "#ifdef NEVER\n#include \"fifo\"\n#endif"),
    ]);
    for path in [
        folder.fifo("fifo"),
        folder.path("k.cl"),
        "/dev/zero".into(),
        folder.path(""),
    ] {
        assert_has(
            ProgramBuilder::new().file(path).resolve().unwrap_err(),
            "not a regular file",
        );
    }
    assert!(folder.builder("dead.cl").resolve().is_ok());
    assert_has(
        folder.builder("none.cl").resolve().unwrap_err(),
        "none.cl`: No such file",
    );
    assert_eq!(
        ProgramBuilder::new().resolve().unwrap_err().kind(),
        ErrorKind::InvalidInput
    );
}

#[test]
fn nul_is_an_error_with_its_position() {
    let error = uncached()
        .header("h.h", "\n\nint\0 a;")
        .source("k.cl", "#include <h.h>")
        .resolve()
        .unwrap_err();
    let diagnostic = &error.diagnostics()[0];
    assert_eq!(
        (
            diagnostic.location().unwrap().to_string(),
            diagnostic.included_from()[0].to_string()
        ),
        ("h.h:3:4".into(), "k.cl:1".into())
    );
    assert_has(&error, "a NUL byte");
    assert!(!error.to_string().contains('\0'));
}

/// The bytes of memory that the scenario needed at its peak, past those for the first of `files`.
fn extra_memory(how: &str, files: [PathBuf; 2]) -> usize {
    let peak = |file: &PathBuf| -> usize {
        let printed = stdout_of(scenario(&["peak", how]).arg(file));
        printed.trim().parse().unwrap()
    };
    // The executable's own pages count too, and how many are in memory differs from run to run.
    let rounds = [(); 5].map(|()| peak(&files[1]).saturating_sub(peak(&files[0])));
    rounds.into_iter().min().unwrap()
}

#[test]
fn directives_take_under_ten_times_their_text() {
    let lines = 100_000;
    let shapes = [
        "#if A\n#endif\n".repeat(lines),
        "#if A\n".repeat(lines) + &"#endif\n".repeat(lines),
        (0..lines)
            .map(|n| format!("#ifdef A{n}\n#endif\n"))
            .collect(),
    ];
    for text in shapes {
        let folder = Folder::with(&[("small.cl", ""), ("large.cl", &text)]);
        let bytes = extra_memory(
            "file",
            ["small.cl", "large.cl"].map(|name| folder.path(name)),
        );
        assert!(bytes < 10 * text.len(), "{bytes} bytes for {}", text.len());
    }
}

#[test]
fn archive_with_one_long_reason_takes_memory_in_proportion() {
    // It has one link for all its includes, as no archive of ours would.
    let archive = |count: usize, reason: &str| {
        let text = format!("#if A\n{}#endif\n", "#include <a>\n".repeat(count));
        let unavailable = 1_u32;
        let links = vec![("a", false, (unavailable, reason))];
        let tree = (vec![(("k.cl", text), 0_u32, links)], vec![0_u32]);
        let (none, no_config) = (0_u8, [0_u8; 4]);
        let payload = postcard::to_stdvec(&("k.cl", no_config, Some(tree), none, none)).unwrap();
        let length = (payload.len() as u64).to_le_bytes();
        let frame = [&b"\x89CLPROG\n\x01\0\0\0"[..], &length, &payload].concat();
        [&frame[..], blake3::hash(&frame).as_bytes()].concat()
    };
    let folder = Folder::with(&[]);
    let large = archive(2000, &"why ".repeat(65_000));
    let files = [
        folder.write("small", archive(1, "why")),
        folder.write("large", &large),
    ];
    let bytes = extra_memory("archive", files);
    assert!(
        bytes < 20 * large.len(),
        "{bytes} bytes for {}",
        large.len()
    );
}
