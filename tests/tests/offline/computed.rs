//! Includes through macros, and `__has_include`. `includes.rs` compares whole trees with clang.

use crate::clang::{clang, preprocess};
use opencl_program::{Archive, BuildOptions, ProgramBuilder};
use opencl_tests::{Folder, assert_has, need, uncached};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use std::cell::Cell;

fn text_of(builder: &ProgramBuilder) -> String {
    String::from_utf8_lossy(builder.resolve().unwrap().text()).into_owned()
}

/// Why the includes of `source` are left to the driver.
fn reason_for_driver(source: &str) -> String {
    let builder = uncached().source("k.cl", source).header("a.h", "");
    Archive::new(&builder).unwrap_err().to_string()
}

/// Tokens with balanced parentheses, made of these words and calls of the macros `F`, `G` and `V`.
fn tokens(words: &'static [&'static str]) -> impl Strategy<Value = String> {
    let word = prop::sample::select(words).prop_map(str::to_owned);
    word.prop_recursive(3, 12, 3, |inner| {
        let forms = [
            "$1 $2",
            "$1$2",
            "$1/$2",
            "F($1)",
            "F ( $1 )$2",
            "G($1, $2)",
            "V($1,$2)",
        ];
        (prop::sample::select(forms.to_vec()), inner.clone(), inner)
            .prop_map(|(form, first, second)| form.replace("$1", &first).replace("$2", &second))
    })
}

/// The driver confirms which definitions are in force, but not what we make of them.
#[test]
fn generated_macros_name_the_header_that_clang_says() {
    let clang = need!(clang());
    let plain = || tokens(&["", "a", "A", "B", "F", "1", ".h", "-", "A ## 1"]);
    let of_x = || tokens(&["x", "x", "A", "b", "x ## 1", "B ## x", "G", ""]);
    let of_x_and_y = tokens(&["x", "y", "x ## y", "B", "F", "."]);
    let cases = (plain(), plain(), of_x(), of_x_and_y, of_x(), plain());
    let compared = Cell::new(0);
    let check = |(a, b, f, g, v, operand): (String, String, String, String, String, String)| {
        let macros = format!(
            "#define S(...) #__VA_ARGS__\n#define XS(...) S(__VA_ARGS__)\n#define A {a}\n#define B {b}\n\
             #define F(x) {f}\n#define G(x, y) {g}\n#define V(x, ...) {v} __VA_ARGS__\n"
        );
        let name = format!("XS(none{})", operand.replace("##", ""));
        let reason = reason_for_driver(&format!("{macros}#include {name}"));
        if let Some((_, rest)) = reason.split_once("cannot find `") {
            let folder = Folder::with(&[("k.cl", &format!("{macros}{name}"))]);
            let theirs = preprocess(&clang, &folder.path("k.cl"), &[]).unwrap();
            let ours = rest.split('`').next().unwrap();
            prop_assert_eq!(format!("\"{ours}\""), theirs.trim());
            compared.set(compared.get() + 1);
        }
        Ok(())
    };
    TestRunner::new(crate::seeded(200))
        .run(&cases, check)
        .unwrap();
    assert!(compared.get() >= 150, "only {compared:?} had a result");
}

#[test]
fn question_behind_a_macro_gets_clangs_answer_without_the_driver() {
    let clang = need!(clang());
    let macros = "#define config 3\n#define ALIAS __has_include\n#define ID(x) x\n\
                  #define HAS(x) __has_include(x)\n#define BODY __has_include(<config.h>)\n\
                  #define LEVEL -1\n#define MASK 0xFE\n#define BOTH(x) (HAS(\"config.h\")&&x)\n";
    for condition in [
        "ALIAS(<config.h>)",
        "ID(__has_include(<config.h>))",
        "ID(ALIAS(<config.h>))",
        "HAS(<config.h>)",
        "BODY",
        "BOTH(2-LEVEL==3)",
        "BOTH(MASK+1>>8!=1||'a'<=2)",
    ] {
        let source = format!("{macros}#if {condition}\nyes\n#else\nno\n#endif");
        let folder = Folder::with(&[("k.cl", &source), ("inc/config.h", "")]);
        let builder = folder.builder("k.cl").include_dir(folder.path("inc"));
        let flat = folder.write("flat.cl", text_of(&builder));
        let search = [format!("-I{}", folder.path("inc").display())];
        let theirs = preprocess(&clang, &folder.path("k.cl"), &search).unwrap();
        let ours = preprocess(&clang, &flat, &[]).unwrap();
        assert_eq!(ours.trim(), theirs.trim(), "{condition}");
        Archive::new(&builder).unwrap();
    }
}

#[test]
fn redefined_name_has_one_candidate_each_time() {
    let step = |n: usize| format!("#undef H\n#define H <{n}.h>\n#include H\n");
    let source: String = (0..100).map(step).collect();
    let builder = (0..100).fold(uncached().source("k.cl", source), |builder, n| {
        builder.header(format!("{n}.h"), "body")
    });
    assert_eq!(text_of(&builder).matches("body").count(), 100);
}

#[test]
fn guard_counts_after_an_include_through_a_macro() {
    let builder = uncached()
        .header("a.h", "#ifndef G\n#define G\nbody\n#endif")
        .source(
            "k.cl",
            "#define H <a.h>\n#include H\n#include H\n#include <a.h>",
        );
    assert_eq!(text_of(&builder).matches("body").count(), 1);
}

#[test]
fn past_each_cap_the_driver_takes_over_and_the_reason_is_given() {
    let optional = |n: usize| format!("#if C{n}\n#define M{n} a\n#endif\n");
    let many_ways =
        (0..7).map(optional).collect::<String>() + "#define H <M0/M1/M2/M3/M4/M5/M6>\n#include H";
    assert_has(reason_for_driver(&many_ways), "more than 64 ways");

    let doubling = format!(
        "#define D(x) x x\n#include {}a{}",
        "D(".repeat(40),
        ")".repeat(40)
    );
    assert_has(reason_for_driver(&doubling), "expand to too much");

    let popped = "#define P(x) _Pragma(#x)\n#define H <a.h>\nP(pop_macro(\"H\"))\n#include H";
    assert_has(reason_for_driver(popped), "pop_macro");

    // Each header names the next, which is known only when that one has been read.
    let chain = (0..40).fold(uncached(), |builder, n| {
        let next = format!("#undef H\n#define H <{}.h>", n + 1);
        builder.header(format!("{n}.h"), next)
    });
    let chain = chain
        .define("H", "<0.h>")
        .source("k.cl", "#include H\n".repeat(40));
    assert_has(Archive::new(&chain).unwrap_err(), "depend on each other");
}

#[test]
fn files_has_every_header_that_may_be_meant_or_is_asked_for() {
    let source = "#if X\n#define H \"a.h\"\n#else\n#define H \"b.h\"\n#endif\n#include H\n\
                  #if __has_include(\"d.h\")\n#endif";
    let folder = Folder::with(&[
        ("k.cl", source),
        ("a.h", ""),
        ("b.h", "#include \"c.h\""),
        ("c.h", ""),
        ("d.h", ""),
        ("unused.h", ""),
    ]);
    let mut files = folder.builder("k.cl").resolve().unwrap().files().to_vec();
    files.sort();
    let expected = ["a.h", "b.h", "c.h", "d.h", "k.cl"];
    assert_eq!(files, expected.map(|name| folder.path(name)));
}

#[test]
fn archive_holds_the_headers_that_other_defines_choose() {
    let source = "#ifndef H\n#define H \"slow.h\"\n#endif\n#include H";
    let folder = Folder::with(&[
        ("k.cl", source),
        ("fast.h", "quick"),
        ("slow.h", "steady"),
        ("other.h", ""),
    ]);
    let archive = Archive::new(&folder.builder("k.cl").define("H", "\"fast.h\"")).unwrap();
    drop(folder);
    let archive = Archive::from_bytes(&archive.to_bytes().unwrap()).unwrap();
    assert_has(text_of(&archive.builder()), "quick");

    let undefined = "-U H".parse::<BuildOptions>().unwrap();
    assert_has(text_of(&archive.builder().options(&undefined)), "steady");

    let other = archive.builder().define("H", "\"other.h\"");
    assert_has(other.resolve().unwrap_err(), "does not hold `other.h`");
    assert_has(text_of(&other.header("other.h", "given")), "given");
}
