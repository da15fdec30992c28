//! Logs as drivers write them, and quick seeded runs of what `tests/fuzz` runs for long.

use opencl_program::{ProgramBuilder, Severity};
use opencl_tests::properties;
use proptest::prelude::*;

/// Texts made of the words that a parser cares about.
fn soup(words: &'static [&'static str]) -> impl Strategy<Value = Vec<u8>> {
    let word = prop_oneof![9 => prop::sample::select(words).prop_map(Vec::from), 1 => any::<u8>().prop_map(|byte| vec![byte])];
    prop::collection::vec(word, 0..40).prop_map(|words| words.concat())
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn any_sources_resolve_or_fail_cleanly(data in soup(&[
        "\n", "\n", "\x01", "#include <a>\n", "#include \"b\"\n", "#ifndef G\n", "#define G\n", "#if 0\n", "#else\n", "#endif\n",
        "#include G\n", "#include S(", "#define S(x) #x\n", "#define G ", "<a>", "##", "(", ")", "#elif ", "#if __has_include(<b>)", "G",
        "#pragma once\n", "#line 7\n", "#undef G\n", "/*", "*/", "//", "\\", "\"", "'", "\r", "\u{feff}", "#", " ",
    ])) {
        properties::includes(&data);
    }

    #[test]
    fn any_options_print_as_they_parse(data in soup(&["-D", "-I", "-U", "-w", " ", " ", "A", "=", "\"", "\\", "(", ")", "/*", "*/", "\n", "'"])) {
        properties::options(&data);
    }

    #[test]
    fn any_log_is_drawn_safely(data in soup(&[
        "\n", ":", ": ", "1", "4", "99999999999", "k.cl", "h.h", "<kernel>", "error: ", "note: ", "In file included from ", " <Spelling=", ">: ", "^", " | ", "\x1b",
    ])) {
        properties::logs(&data);
    }

    #[test]
    fn any_manifest_opens_or_names_its_mistake(cut in (any::<prop::sample::Index>(), 0..12_usize), words in soup(&[
        "\n", "[", "]", "{", "}", "=", ",", ".", "\"", "'", "\\u0000", "\\n", "programs", "files", "defines", "1", "nan", "-D", "é", "\u{feff}",
    ])) {
        let mut data = include_bytes!("../../fuzz/clprog.toml").to_vec();
        let start = cut.0.index(data.len());
        data.splice(start..data.len().min(start + cut.1), words.into_iter().take(cut.1));
        properties::manifest(&data);
    }

    #[test]
    fn any_forged_archive_opens_or_fails_cleanly(changes in prop::collection::vec((any::<prop::sample::Index>(), 0..6_u8), 0..4)) {
        let fixture = include_bytes!("../../fixtures/version-1.clar");
        let mut payload = fixture[20..fixture.len() - 32].to_vec();
        changes.into_iter().for_each(|(at, value)| *at.get_mut(&mut payload) = value);
        properties::archive(&payload);
    }
}

#[test]
fn each_drivers_log_lines_become_records() {
    let resolved = ProgramBuilder::new()
        .header("h.h", "\n\nint x = nope;")
        .source("k.cl", "\n#include <h.h>")
        .resolve()
        .unwrap();
    let logs = [
        "error: h.h:3:9: bad",
        "error: h.h:3:9 <Spelling=k.cl:1:1>: bad",
        "h.h:3:9: error: bad\n    3 | int x = nope;\n      |         ^~~~",
        "<kernel>:6:9: error: bad\nint x = nope;\n        ^",
        "input.cl:6:9: fatal error: bad\r",
        "/tmp/comgr-1a/input/CompileSource:6:9: error: bad",
    ];
    for log in logs {
        let records = resolved.diagnostics(&format!("before\n{log}\n\nafter: all"));
        assert_eq!(
            records
                .iter()
                .map(|record| record.message())
                .collect::<Vec<_>>(),
            ["before", "bad", "after: all"],
            "{log}"
        );
        assert_eq!(
            (records[0].severity(), records[1].severity()),
            (Severity::Info, Severity::Error)
        );
        let drawn = "error: bad\n --> h.h:3:9\n  |\n3 | int x = nope;\n  |         ^^^^\n  |\n  = note: included from k.cl:2";
        assert_eq!(records[1].to_string(), drawn, "{log}");
    }
}
