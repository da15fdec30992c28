//! Our one text against what clang's preprocessor makes of the original files.

use crate::clang::{clang, preprocess, words};
use opencl_program::ProgramBuilder;
use opencl_tests::unix::symlink;
use opencl_tests::{Folder, assert_has, need};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

/// Compares the two for `root.cl`. `external` macros are ones that only the driver knows of.
/// Returns the tokens, or `None` where both fail.
fn compare(clang: &str, folder: &Folder, external: &[&str]) -> Option<Vec<String>> {
    let external: Vec<String> = external.iter().map(|name| format!("-D{name}")).collect();
    let direct = [
        &external[..],
        &[
            format!("-I{}", folder.path("in c").display()),
            "-DM0=1".to_owned(),
        ],
    ]
    .concat();
    let expected = preprocess(clang, &folder.path("root.cl"), &direct).map(|text| words(&text));
    let resolved = ProgramBuilder::new()
        .file(folder.path("root.cl"))
        .include_dir(folder.path("in c"))
        .define("M0", 1)
        .resolve();
    // With no `-I`, and in another folder, so that any `#include` left in our text fails.
    let elsewhere = Folder::with(&[]);
    let actual = resolved
        .map_err(|error| error.to_string())
        .and_then(|resolved| {
            let flat = elsewhere.write("flat.cl", resolved.text());
            preprocess(clang, &flat, &external).map(|text| words(&text))
        });
    if actual.is_ok() || expected.is_ok() {
        assert_eq!(actual, expected);
    }
    actual.ok()
}

/// What the generated includes and conditions use.
const MACROS: &str = "#define S(x) #x\n#define XS(x) S(x)\n\
    #define CAT(a, b) a##b\n#define XCAT(a, b) CAT(a, b)\n\
    #define ANGLED(...) <__VA_ARGS__.h>\n#define WHICH 0\n#define DIR .\n\
    #ifdef __has_include\n#define HAS(x) __has_include(x)\n#else\n#define HAS(x) 0\n#endif\n\
    #define HAS_WHICH HAS(ANGLED(XCAT(some, WHICH)))\n";

/// The headers that `WHICH` chooses between.
const CHOSEN: [(&str, &str); 4] = [
    ("in c/w0.h", "w0 __LINE__"),
    (
        "in c/w1.h",
        "#pragma once\nw1\n#undef WHICH\n#define WHICH 2",
    ),
    ("in c/w2.h", "#ifndef W2\n#define W2\nw2\n#endif"),
    ("in c/some1.h", ""),
];

const HEADERS: usize = 5;

/// Its kind of guard, and its body.
type Header = (usize, Vec<Piece>);

#[derive(Debug, Clone)]
enum Piece {
    Line(&'static str),
    Include {
        header: usize,
        spelling: usize,
    },
    Macro {
        define: bool,
        name: String,
    },
    If {
        test: String,
        then: Vec<Piece>,
        otherwise: Option<(&'static str, Vec<Piece>)>,
    },
}

fn pieces() -> impl Strategy<Value = Vec<Piece>> {
    let name = || prop_oneof![3 => "M[0-2]", 2 => "X[01]", 1 => "G[0-4]"];
    let lines = vec![
        "at __LINE__",
        "at \\\n __LINE__ // #include \"none.h\" \\\n #include \"none.h\"",
        "/* \n#include \"none.h\"\n*/ __LINE__",
        "\"/*\" '\"' __LINE__ \"\\\"//\"",
        "x # include \"none.h\"",
        "#",
        "#if defined(NEVER)\n#include \"none.h\"\n#endif",
        "#ifdef NEVER\n#include NONE\n#include_next <none.h>\n__INCLUDE_LEVEL__\n#endif",
    ];
    let computed = vec![
        "#undef WHICH\n#define WHICH 0",
        "#undef WHICH\n#define WHICH /* a\n b */ 1",
        "#define WHICH \\\n 2",
        "#define DIR ../link",
        "#include ANGLED(XCAT(w, WHICH))",
        "#include XS(DIR/XCAT(w, WHICH).h) // c",
    ];
    let leaf = prop_oneof![
        3 => prop::sample::select(lines).prop_map(Piece::Line),
        4 => prop::sample::select(computed).prop_map(Piece::Line),
        5 => (0..HEADERS, 0..10_usize).prop_map(|(header, spelling)| Piece::Include { header, spelling }),
        1 => (any::<bool>(), name()).prop_map(|(define, name)| Piece::Macro { define, name }),
    ];
    let piece = leaf.prop_recursive(2, 8, 3, move |inner| {
        let forms = prop::sample::select(vec![
            "ifdef @",
            "ifndef @",
            "if defined(@)",
            "if !defined @",
            "if 0",
            "if 1",
            "if @ + 0",
            "if __has_include(<h1.h>) && !__has_include(\"none.h\") && @",
            "if __has_include(\"w0.h\") + __has_include(<some0.h>) == defined(@)",
            "if defined(__has_include) && __has_include(XS(XCAT(some, WHICH).h))",
            "if HAS(<w1.h>) > HAS_WHICH",
        ]);
        let branch = || prop::collection::vec(inner.clone(), 0..3);
        let otherwise = prop::option::of((
            prop::sample::select(vec![
                "else",
                "else",
                "elif defined X0",
                "elif HAS_WHICH",
                "elif __LINE__ % 2 && __has_include(<w2.h>)",
            ]),
            branch(),
        ));
        (forms, name(), branch(), otherwise).prop_map(|(form, name, then, otherwise)| Piece::If {
            test: form.replace('@', &name),
            then,
            otherwise,
        })
    });
    prop::collection::vec(piece, 1..5)
}

/// `may_include` keeps a header with no guard out of a cycle of such headers.
fn write(pieces: &[Piece], may_include: &impl Fn(usize) -> bool, is_root: bool) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Line(line) => format!("{line}\n"),
        Piece::Include { header, .. } if !may_include(*header) => "\n".to_owned(),
        Piece::Include { header, spelling } => [
            "#include \"@\"\n",
            "#include<@>\n",
            "  #  include /* c */ \"@\" // d\n",
            "/* a\n b */ #inc\\\nlude \\ \n<@> /* e\n f */\n",
            "%:include \"./@\"\n",
            "#include <../in c/@>\n",
            "#undef NAME\n#define NAME \"@\"\n#include NAME\n",
            "#include XS(@)\n",
            "#include \\\n XS( DIR/@ )\n",
            if is_root {
                "#include \"link/@\"\n"
            } else {
                "#include \"../link/@\"\n"
            },
        ][*spelling]
            .replace('@', &format!("h{header}.h")),
        Piece::Macro { define: true, name } => format!("#define {name} 1\n"),
        // Undefining a guard inside its own header would make a cycle endless.
        Piece::Macro { name, .. } if name.starts_with('G') && !is_root => "\n".to_owned(),
        Piece::Macro { name, .. } => format!("#undef {name}\n"),
        Piece::If {
            test,
            then,
            otherwise,
        } => {
            let rest = otherwise.as_ref().map(|(keyword, body)| {
                format!("#{keyword}\n{}", write(body, may_include, is_root))
            });
            format!(
                "#{test}\n{}{}#endif\n__LINE__\n",
                write(then, may_include, is_root),
                rest.unwrap_or_default()
            )
        }
    };
    pieces.iter().map(piece).collect()
}

#[test]
fn generated_trees_preprocess_as_their_originals_do() {
    let clang = need!(clang());
    let guards = [
        "#ifndef @\n#define @\n$#endif\n",
        "#pragma once\n$",
        "before __LINE__\n#if !defined(@)\n#define @ 1\n$#else\nagain\n#endif\nafter",
        "$",
    ];
    let trees = (
        pieces(),
        prop::collection::vec((0..guards.len(), pieces()), HEADERS),
        prop::sample::subsequence(vec!["X0", "X1"], 0..=2),
    );
    let (compared, delegated) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let check = |(root, headers, external): (Vec<Piece>, Vec<Header>, Vec<&str>)| {
        let folder = Folder::with(&CHOSEN);
        folder.write(
            "root.cl",
            MACROS.to_owned() + &write(&root, &|_| true, true),
        );
        for (index, (guard, body)) in headers.iter().enumerate() {
            let may_include = |other: usize| other > index || headers[other].0 != 3;
            let body = format!("h{index} __LINE__\n{}", write(body, &may_include, false));
            folder.write(
                &format!("in c/h{index}.h"),
                guards[*guard]
                    .replace('@', &format!("G{index}"))
                    .replace('$', &body),
            );
        }
        symlink("in c", folder.path("link"));
        let text = ProgramBuilder::new()
            .file(folder.path("root.cl"))
            .include_dir(folder.path("in c"))
            .resolve();
        if text.is_ok_and(|text| text.text().starts_with(b"#line 1 \"<sources>\"")) {
            delegated.set(delegated.get() + 1);
        } else {
            prop_assert!(compare(&clang, &folder, &external).is_some());
            compared.set(compared.get() + 1);
        }
        Ok(())
    };
    TestRunner::new(crate::seeded(250))
        .run(&trees, check)
        .unwrap();
    assert!(
        delegated.get() * 50 <= compared.get(),
        "{delegated:?} trees were left to the driver"
    );
}

#[test]
fn awkward_trees_preprocess_as_their_originals_do() {
    let clang = need!(clang());
    let twice = "#include <a.h>\n#include <a.h>\n__LINE__";
    let cases = [
        (
            "#define N 1\n#include <a.h>\n#undef N\n#define N 2\n#include <a.h>",
            "N",
            Some("1 2"),
        ),
        (
            "#line 50 \"gen.y\"\n#include <a.h>\n__LINE__ __FILE__",
            "a",
            Some("a 51 \"gen.y\""),
        ),
        (twice, "#ifdef X0\n#pragma once\n#endif\na", Some("a 3")),
        (twice, "a \\\n", Some("a a 3")),
        (twice, "// comment \\", Some("3")),
        (
            "#pragma push_macro(\"G\")\n#include <a.h>\n#pragma pop_macro(\"G\")\n#include <a.h>",
            "#ifndef G\n#define G\na\n#endif",
            Some("a a"),
        ),
        (
            "#ifndef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__\n#include <host.h>\n#endif\nfine",
            "",
            Some("fine"),
        ),
        (
            "#warning it's /* closed */ and \"/*\n#include <a.h>",
            "a",
            Some("a"),
        ),
        (
            "#if 0\ndon't\n#include NAME\n#endif\n#ifdef NEVER\n#include <a.h>\n#endif\nfine",
            "#if 1\n/*",
            Some("fine"),
        ),
        (
            "#ifndef __has_include\n#define __has_include(x) 0\n#endif\n#if __has_include(<a.h>)\nyes\n#endif",
            "",
            Some("yes"),
        ),
        (
            "#define HI __has_include\n#define KNOWN defined(__has_include)\n#if HI(\"a.h\")\nyes\n#endif",
            "",
            Some("yes"),
        ),
        (
            "#ifdef NEVER\n#include <a.h>\n#endif\n__LINE__",
            "??=x\n#if A\n#include <a.h>\n#endif",
            Some("4"),
        ),
        (
            "#ifdef NEVER\n#include <a.h>\n#endif\n__LINE__",
            "#if A\n#include <a.h>\n#include <a.h>\n#endif",
            Some("4"),
        ),
        (
            "#include <a.h>\n#include H\n__LINE__",
            "#ifndef H\n#define H <a.h>\n#else\nagain\n#endif",
            Some("again 3"),
        ),
        ("#include <a.h>\n#endif", "#if 1", None),
        ("#include <a.h>\n*/", "/*", None),
        ("#ifdef X0\n#include <none.h>\n#endif", "", None),
    ];
    for (root, header, expected) in cases {
        let tokens = compare(
            &clang,
            &Folder::with(&[("root.cl", root), ("in c/a.h", header)]),
            &["X0"],
        );
        assert_eq!(
            tokens.map(|tokens| tokens.join(" ")).as_deref(),
            expected,
            "{root}"
        );
    }
}

#[test]
fn linked_header_is_one_file_with_the_siblings_of_its_link() {
    let folder = Folder::with(&[
        ("root.cl", "#include \"other/link.h\"\n#include <real.h>\n"),
        ("in c/real.h", "#pragma once\n#include \"sibling.h\"\n"),
        ("in c/sibling.h", "wrong"),
        ("other/sibling.h", "right"),
    ]);
    symlink(folder.path("in c/real.h"), folder.path("other/link.h"));
    assert_eq!(compare(&need!(clang()), &folder, &[]).unwrap(), ["right"]);
}

#[test]
fn driver_is_not_left_to_prefer_a_file_to_an_in_memory_header() {
    let folder = Folder::with(&[("k.cl", "#include \"v.h\""), ("v.h", "file")]);
    let builder = folder
        .builder("k.cl")
        .header("v.h", "memory")
        .driver_includes(true);
    assert_has(
        builder.resolve().unwrap_err(),
        "in place of the in-memory header",
    );
}

#[test]
fn missing_header_names_the_folders_searched() {
    let folder = Folder::with(&[("src/k.cl", "\n#include \"none.h\"\n")]);
    let error = folder
        .builder("src/k.cl")
        .include_dir("elsewhere")
        .resolve()
        .unwrap_err();
    assert_eq!(error.diagnostics()[0].missing_header(), Some("none.h"));
    assert_has(
        &error,
        &format!(
            "cannot find `none.h` in `{}`, `elsewhere`",
            folder.path("src").display()
        ),
    );
    assert_has(&error, "2 | #include \"none.h\"");
}

#[test]
fn overlay_stands_for_a_file_however_it_is_reached() {
    let source = "#include \"../inc/h.h\"\n#include <h.h>\n#include \"new/n.h\"\n";
    let folder = Folder::with(&[("src/k.cl", "saved_source"), ("inc/h.h", "saved_header")]);
    let builder = folder
        .builder("src/k.cl")
        .include_dir(folder.path("inc"))
        .overlay(folder.path("inc/h.h"), "replaced_overlay")
        .overlay(folder.path("inc/../src/k.cl"), source)
        .overlay(
            folder.path("src/../inc/h.h"),
            "\u{feff}#pragma once\r\nedited",
        )
        .overlay(folder.path("src/new/n.h"), "never_saved");
    let text = String::from_utf8(builder.resolve().unwrap().text().to_vec()).unwrap();
    assert_eq!(text.matches("edited").count(), 1, "{text}");
    assert!(text.contains("never_saved") && !text.contains("saved_") && !text.contains("replaced"));

    let error = builder.driver_includes(true).resolve().unwrap_err();
    assert_has(error, "h.h` only once it is saved");
}
