//! What C builds, the builder builds, to the same code. `differential` looks for more such cases.

use crate::{applies, built, first_error, is};
use opencl_program::{
    Archive, BuildFlag, BuildOptions, Bypass, CacheStatus, Diagnostic, ErrorKind, Program,
    ProgramBuilder, Typed,
};
use opencl_tests::{
    Folder, assert_has, context, kernel_writing, need, run, scenario, stdout_of, uncached,
};

#[test]
fn kernel_without_parameters_builds_and_is_cached() {
    let context = need!(context());
    let folder = Folder::with(&[("k.cl", &(kernel_writing(4) + "kernel void empty(void) {}"))]);
    for status in [CacheStatus::Miss, CacheStatus::Hit] {
        let program = folder.builder("k.cl").build(&context).unwrap();
        assert_eq!((program.cache_status(), run(&program)), (status, 4));
    }
}

#[test]
fn word_once_costs_nothing_unless_a_header_comes_twice() {
    let source =
        "#define P(x) _Pragma(#x)\nint g(int);\nint f(int twice, int once) { return g(once); }";
    assert!(Archive::new(&uncached().source("k.cl", source)).is_ok());
}

#[test]
fn macro_of_many_lines_draws_no_warning() {
    let context = need!(context());
    let source = format!("#define V \\\n 1 + \\\n 2\n{}", kernel_writing("V"));
    let program = uncached().source("k.cl", source).build(&context).unwrap();
    assert_eq!(program.warnings().unwrap(), []);
}

#[test]
fn once_through_a_macro_is_obeyed_and_other_such_pragmas_are_cached() {
    let context = need!(context());
    for (pragma, copies) in [("once", 1), ("STDC FP_CONTRACT ON", 2)] {
        let body = "#ifdef SEEN\n#undef COPIES\n#define COPIES 2\n#else\n#define SEEN\n#define COPIES 1\n#endif";
        let source = format!(
            "#include \"p.h\"\n#include \"h.h\"\n#include \"h.h\"\n{}",
            kernel_writing("COPIES")
        );
        let folder = Folder::with(&[
            ("k.cl", &source),
            ("p.h", "#define P(x) _Pragma(#x)"),
            ("h.h", &format!("P({pragma})\n{body}")),
        ]);
        let program = folder.builder("k.cl").build(&context).unwrap();
        assert_eq!(run(&program), copies);
        assert_eq!(program.cache_status() == CacheStatus::Miss, copies == 2);
    }
}

#[test]
fn system_header_is_silent_and_the_file_after_it_is_not() {
    let context = need!(context());
    let warns = |name: &str| format!("int {name}(int a) {{ a == 1; return 1; }}\n");
    for pragma in [
        "#pragma GCC system_header",
        "_Pragma(\"GCC system_header\")",
    ] {
        let builder = |rest: &str| {
            uncached()
                .header(
                    "h.h",
                    format!("#pragma once\n{pragma}\n#include <inner.h>\n{}", warns("f")),
                )
                .header("inner.h", warns("g"))
                .source(
                    "k.cl",
                    format!(
                        "#include <h.h>\n{rest}{}",
                        kernel_writing("f(1) + __LINE__")
                    ),
                )
                .flag(BuildFlag::WarningsAsErrors)
        };
        assert_eq!(run(&builder("").build(&context).unwrap()), 3);
        // Oclgrind ignores `-Werror`.
        assert_eq!(
            builder(&warns("own")).build(&context).is_ok(),
            is(&context, "Oclgrind")
        );
    }
}

#[test]
fn header_that_only_the_driver_has_is_found() {
    let context = need!(context());
    let include = "#include <opencl-c-base.h>\n";
    let thin = Program::from_sources(&context, &[include, &kernel_writing(1)]).unwrap();
    let driver_has_it = thin.build(None, &BuildOptions::new()).is_ok();
    for (head, kind) in [
        (include.to_owned(), ErrorKind::Source),
        (
            format!("#ifndef NEVER\n{include}#endif\n"),
            ErrorKind::Build,
        ),
    ] {
        let build = |value| {
            uncached()
                .source("k.cl", head.clone() + &kernel_writing(value))
                .build(&context)
        };
        if driver_has_it {
            assert_eq!(run(&build("2").unwrap()), 2);
            assert_has(build("nope").unwrap_err(), "undeclared identifier 'nope'");
        } else {
            let error = build("2").unwrap_err();
            assert_eq!(error.kind(), kind);
            let missing = error
                .diagnostics()
                .iter()
                .find_map(Diagnostic::missing_header);
            assert_eq!(missing, Some("opencl-c-base.h"), "{error}");
        }
    }
}

#[test]
fn define_that_clashes_with_the_drivers_own_builds_as_in_c() {
    let context = need!(context());
    let source = kernel_writing("max(1, N)");
    for options in ["-D max=max -D N=2", "-w -D max=max -D N=2"] {
        let folder = Folder::with(&[("k.cl", &source)]);
        let builder = folder.builder("k.cl").options(&options.parse().unwrap());
        let expected = run(&built(&context, &source, options));
        for status in [CacheStatus::Miss, CacheStatus::Hit] {
            let program = builder.build(&context).unwrap();
            assert_eq!((program.cache_status(), run(&program)), (status, expected));
        }
        let error = builder
            .source("typo.cl", "\nint f(void) { return nope; }")
            .build(&context)
            .unwrap_err();
        assert_eq!(first_error(&error), ("typo.cl".into(), 2));
    }
}

#[test]
fn vendor_flags_reach_their_driver() {
    let context = need!(context());
    let folder = Folder::with(&[
        (
            "k.cl",
            &format!("#include \"v.h\"\n{}", kernel_writing("V")),
        ),
        ("v.h", "#define V 3"),
    ]);
    let options = if is(&context, "NVIDIA") {
        "-cl-nv-arch sm_75".parse().unwrap()
    } else if is(&context, "Intel") {
        let text = format!("-g -s \"{}\"", folder.path("k.cl").display());
        // SAFETY: Intel documents these options.
        unsafe { BuildOptions::new().unchecked(text) }
    } else {
        BuildOptions::new()
    };
    assert_eq!(
        run(&folder
            .builder("k.cl")
            .options(&options)
            .build(&context)
            .unwrap()),
        3
    );
}

#[test]
fn file_macro_is_exact_for_a_name_that_a_driver_uses_too() {
    let context = need!(context());
    let named = |value| {
        uncached()
            .define("A", 1)
            .source("input.cl", format!("\n{}", kernel_writing(value)))
    };
    assert_eq!(run(&named("sizeof(__FILE__)").build(&context).unwrap()), 9);
    let error = named("sizeof(__FILE__) + nope")
        .build(&context)
        .unwrap_err();
    assert_eq!(first_error(&error), ("input.cl".into(), 2));
}

#[test]
fn integers_stay_plain_unless_they_are_typed() {
    let context = need!(context());
    let checks = [
        "sizeof(JOIN(float, PLAIN)) == 16 && PLAIN > -1",
        "((int4)(0) + LEAST).x == INT_MIN && LEAST_LONG < 0 && sizeof(LEAST_LONG) == 8",
        "WIDE << 40 == 1099511627776 && sizeof(NARROW) == 1 && SIGNED < 0",
    ];
    let program = uncached()
        .source(
            "k.cl",
            kernel_writing(checks.map(|check| format!("({check})")).join(" + ")),
        )
        .define("PASTE(a, b)", "a##b")
        .define("JOIN(a, b)", "PASTE(a, b)")
        .define("PLAIN", 4_u64)
        .define("LEAST", i32::MIN)
        .define("LEAST_LONG", i64::MIN)
        .define("WIDE", Typed::new(1_u64))
        .define("NARROW", Typed::new(1_u8))
        .define("SIGNED", Typed::new(-1_i64));
    assert_eq!(run(&program.build(&context).unwrap()), 3);
}

#[test]
fn archives_that_may_differ_in_a_header_are_not_merged() {
    let context = need!(context());
    let cases = [
        ("#define H \"v.h\"\n#include H", "v.h", "#define V 2"),
        ("#define H \"v.h\"\n#include H", "k.cl", &kernel_writing(2)),
        ("#include \"v.h\"", "v.h", "#define V 2"),
    ];
    for (include, edited, text) in cases {
        let folder = Folder::with(&[
            ("k.cl", &format!("{include}\n{}", kernel_writing("V"))),
            ("v.h", "#define V 1"),
        ]);
        let builder = folder.builder("k.cl").driver_includes(true);
        let archive = |builder: &ProgramBuilder| {
            let mut archive = Archive::new(&builder.clone().without_sources()).unwrap();
            archive
                .add_binaries(&builder.build(&context).unwrap())
                .unwrap();
            archive
        };
        let old = archive(&builder);
        if include.starts_with("#include") {
            archive(&builder).merge(&old).unwrap();
        }
        folder.write(edited, text);
        assert_has(
            archive(&builder).merge(&old).unwrap_err(),
            "cannot be merged",
        );
    }
}

#[test]
fn oclgrind_quotes_the_line_that_faulted_at_every_start() {
    if !applies(is(&need!(context()), "Oclgrind")) {
        return;
    }
    let source = "#include \"h.h\"\nkernel void k(global int *o) {\n  o[99] = 1;\n  f(o);\n}\n";
    let folder = Folder::with(&[
        ("k.cl", source),
        ("h.h", "\n\n\n\nvoid f(global int *o) { o[77] = 2; }"),
    ]);
    for _ in 0..2 {
        let mut command = scenario(&["build", "k.cl"]);
        let output = command
            .current_dir(folder.path(""))
            .env("OPENCL_PROGRAM_CACHE", "cache")
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stderr);
        assert_has(&report, "of k.cl:\n\t  // k.cl: o[99] = 1;");
        assert_has(
            &report,
            "of h.h:\n\t  // h.h: void f(global int *o) { o[77] = 2; }",
        );
        assert_has(
            String::from_utf8_lossy(&output.stdout),
            &format!("{:?}", Bypass::SourceWanted),
        );
    }
}

#[test]
fn header_in_a_folder_that_pocls_variable_names_is_found_and_never_stale() {
    if !applies(is(&need!(context()), "Portable")) {
        return;
    }
    let folder = Folder::with(&[("k.cl", &format!("#include <v.h>\n{}", kernel_writing("V")))]);
    for value in [1, 2] {
        folder.write("extra/v.h", format!("#define V {value}"));
        let mut command = scenario(&["save", "k.cl"]);
        command
            .current_dir(folder.path(""))
            .env("POCL_EXTRA_BUILD_FLAGS", "-Iextra");
        assert_has(
            stdout_of(&mut command),
            &format!("value={value} cache=Bypassed(DriverIncludes"),
        );
    }
}
