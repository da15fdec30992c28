//! Source trees, defines and encodings.

use opencl_program::{Bypass, CacheStatus};
use opencl_tests::{
    Folder, assert_has, context, kernel_writing, need, run, scenario, stdout_of, uncached,
};

#[test]
fn headers_are_found_in_memory_then_beside_the_file_then_in_folders() {
    let context = need!(context());
    let includes = "#include \"a.h\"\n#include \"b.h\"\n#include <c.h>\n#include \"lib/d.h\"\n";
    let folder = Folder::with(&[
        (
            "src/k.cl",
            &format!(
                "{includes}{}",
                kernel_writing("A * 1000 + B * 100 + C * 10 + D")
            ),
        ),
        ("src/a.h", "#define A 9"),
        ("src/b.h", "#define B 2"),
        ("src/c.h", "#define C 9"),
        ("one/b.h", "#define B 9"),
        ("one/c.h", "#define C 3"),
        ("two/c.h", "#define C 9"),
    ]);
    let builder = folder
        .builder("src/k.cl")
        .include_dir(folder.path("one"))
        .include_dir(folder.path("two"));
    let builder = builder
        .header("a.h", "#define A 1")
        .header("lib/d.h", "#include \"e.h\"")
        .header("lib/e.h", "#define D 4");
    let program = builder.build(&context).unwrap();
    assert_eq!(
        (run(&program), program.files()),
        (
            1234,
            ["src/k.cl", "src/b.h", "one/c.h"]
                .map(|name| folder.path(name))
                .to_vec()
        )
    );
}

#[test]
fn defines_take_any_value() {
    let program = uncached()
        .source(
            "k.cl",
            format!(
                "constant char text[] = TEXT;\n{}",
                kernel_writing("sizeof(text) + ADD(LETTER, LINES) + (int)(1 / HALF * 4) + ON")
            ),
        )
        .define("TEXT", r#""a \"b\" // c""#)
        .define("ADD(a, b)", "((a) + (b))")
        .define("LETTER", 0)
        .define("LETTER", "'a'")
        .define("LINES", "100 // hundred\n + 200")
        .define("TRAILING", "\\")
        .defines([("HALF", 2.0_f32)])
        .define("ON", true)
        .flag(opencl_program::BuildFlag::WarningsAsErrors)
        .build(&need!(context()));
    assert_eq!(run(&program.unwrap()), 11 + 97 + 300 + 2 + 1);
}

#[test]
fn file_and_line_macros_name_the_users_file() {
    let header = "#pragma once\n\nconstant int here = __LINE__; constant char name[] = __FILE__;\n";
    let source = format!(
        "#ifdef NEVER\n#include <h.h>\n#endif\n#include <h.h>\n{}",
        kernel_writing("__LINE__ * 100 + here * 10 + sizeof(name)")
    );
    assert_eq!(
        run(&uncached()
            .header("h.h", header)
            .source("k.cl", source)
            .build(&need!(context()))
            .unwrap()),
        534
    );
}

#[test]
fn files_as_people_save_them_give_the_same_program() {
    let (context, folder) = (need!(context()), Folder::with(&[]));
    let texts = [
        ("k.cl", format!("#include \"h.h\"\n{}", kernel_writing("V"))),
        ("h.h", "// é\n#define V 3 + \\\n 4\n".to_owned()),
    ];
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Form<'_>; 8] = [
        &|text| text.into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| text.trim_end().into(),
        &|text| text.chars().map(|c| c as u8).collect(),
    ];
    for (index, form) in forms.iter().enumerate() {
        texts
            .iter()
            .for_each(|(name, text)| drop(folder.write(name, form(text))));
        let program = folder.builder("k.cl").build(&context).unwrap();
        // Only Latin-1 changes a byte of the text.
        assert_eq!(
            (run(&program), program.cache_status() == CacheStatus::Hit),
            (7, (1..7).contains(&index)),
            "form {index}"
        );
    }
}

#[test]
fn driver_resolves_what_text_cannot() {
    let context = need!(context());
    let folder = Folder::with(&[
        (
            "src/k.cl",
            &format!(
                "#define NAME(x) #x\n#include NAME(a.h)\n#include <b.h>\n#include <c.h>\n{}",
                kernel_writing("A + B + C + D")
            ),
        ),
        ("src/a.h", "\u{feff}#define A 1"),
        ("in c/b.h", "#include_next <b.h>"),
        ("next/b.h", "#define B 20"),
    ]);
    let builder = folder
        .builder("src/k.cl")
        .include_dir(folder.path("in c"))
        .include_dir(folder.path("next"));
    let program = builder
        .header("c.h", "#define C 300")
        .define("D", "sizeof(\"a b\") * 1000")
        .build(&context)
        .unwrap();
    assert_eq!(run(&program), 4321);
    let CacheStatus::Bypassed(bypass @ Bypass::DriverIncludes(_)) = program.cache_status() else {
        panic!("not bypassed")
    };
    assert_has(bypass, "b.h:1 has `#include_next`");
}

#[test]
fn template_that_includes_itself_builds() {
    let source = "#if PASS == 0\n#undef PASS\n#define PASS 1\n#include \"k.cl\"\n#include \"k.cl\"\nKERNEL\n#else\nint f(void);\n#endif\n";
    let folder = Folder::with(&[("k.cl", &source.replace("KERNEL", &kernel_writing(3)))]);
    assert_eq!(
        run(&folder
            .builder("k.cl")
            .define("PASS", 0)
            .build(&need!(context()))
            .unwrap()),
        3
    );
}

#[test]
fn working_directory_does_not_shadow_a_header() {
    need!(context());
    for include in ["#include \"v.h\"", "#define H \"v.h\"\n#include H"] {
        let source = format!("{include}\n{}", kernel_writing("V"));
        let folder = Folder::with(&[
            ("src/k.cl", &source),
            ("src/v.h", "#define V 1"),
            ("v.h", "#define V 2"),
        ]);
        assert_has(
            stdout_of(scenario(&["build", "src/k.cl"]).current_dir(folder.path(""))),
            "value=1",
        );
    }
}
