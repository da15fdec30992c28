//! Includes through macros and `__has_include`, with a real preprocessor confirming our guesses.

use crate::{first_error, is};
use opencl_program::{Archive, BuildOptions, Bypass, CacheStatus, Context, Device, Program};
use opencl_tests::{
    Folder, assert_has, context, hashcat, kernel_writing, need, provided, quick_or_full, run,
    scenario, stdout_of,
};

const STRINGIZE: &str = "#define S(x) #x\n#define XS(x) S(x)\n";

#[track_caller]
fn reason_for_driver(program: &Program) -> String {
    match program.cache_status() {
        CacheStatus::Bypassed(Bypass::DriverIncludes(reason)) => reason,
        other => panic!("{other:?}"),
    }
}

#[test]
fn wrong_guess_ends_in_the_right_code() {
    let context = need!(context());
    // Every driver defines this as 100.
    let source = format!(
        "{STRINGIZE}#include XS(CL_VERSION_1_0.h)\n{}",
        kernel_writing("V")
    );
    let folder = Folder::with(&[("k.cl", &source), ("CL_VERSION_1_0.h", "#define V -1")]);
    let builder = folder.builder("k.cl");
    for value in [1, 2] {
        folder.write("100.h", format!("#define V {value}"));
        let program = builder.build(&context).unwrap();
        assert_eq!(run(&program), value);
        assert_has(reason_for_driver(&program), "k.cl:3 has an `#include`");
    }

    let mut archive = Archive::new(&builder).unwrap();
    let error = archive.builder().build(&context).unwrap_err();
    assert_has(&error, "depends on a macro of the driver");
    assert_eq!(first_error(&error).1, 3);
    let refusal = archive.add_binaries(&builder.build(&context).unwrap());
    assert_has(refusal.unwrap_err(), "needs the driver for its includes");
}

#[test]
fn driver_chooses_among_the_guesses_and_an_archive_has_them_all() {
    let context = need!(context());
    let source = format!(
        "{STRINGIZE}#if CL_VERSION_1_0 == N\n#define NAME one\n#else\n#define NAME two\n#endif\n\
         #include XS(NAME.h)\n{}",
        kernel_writing("V * 100 + __LINE__")
    );
    let folder = Folder::with(&[
        ("k.cl", &source),
        ("one.h", "#define V 1"),
        ("two.h", "#define V 2"),
    ]);
    let archive = Archive::new(&folder.builder("k.cl")).unwrap();
    let elsewhere = Folder::with(&[]);
    drop(folder);
    for (n, value) in [(100, 109), (0, 209)] {
        let builder = archive.builder().define("N", n).cache(elsewhere.cache());
        let program = builder.build(&context).unwrap();
        assert_eq!(
            (run(&program), program.cache_status()),
            (value, CacheStatus::Miss)
        );
    }
}

#[test]
fn what_needs_the_driver_costs_the_cache_only_where_it_is_reached() {
    let context = need!(context());
    let cases = [
        (
            "#if __INCLUDE_LEVEL__ > 0\n#define V 2\n#endif",
            "`__INCLUDE_LEVEL__`",
        ),
        (
            "#define HAS(x) __has_include(x)\n#define CAT(a, b) a##b\n\
             #if CAT(H, AS)(\"h.h\")\n#define V 2\n#endif",
            "a macro asks for a header",
        ),
    ];
    for (header, reason) in cases {
        let source = format!(
            "#if CL_VERSION_1_0 == N\n#include \"h.h\"\n#else\n#define V 1\n#endif\n{}",
            kernel_writing("V")
        );
        let folder = Folder::with(&[("k.cl", &source), ("h.h", header)]);
        let build = |n: i32| {
            folder
                .builder("k.cl")
                .define("N", n)
                .build(&context)
                .unwrap()
        };
        let (skipped, reached) = (build(0), build(100));
        assert_eq!(
            (run(&skipped), skipped.cache_status()),
            (1, CacheStatus::Miss)
        );
        assert_eq!(run(&reached), 2);
        assert_has(reason_for_driver(&reached), reason);
    }
}

#[test]
fn header_that_is_missing_under_a_condition_is_told_from_the_sources_own_words() {
    let context = need!(context());
    let source = "#if CASE == 1\n#include \"first.h\"\n#elif CASE == 2\n#include \"tabel.h\"\n\
                  #else\n#error cannot find `tabel.h`\n#endif";
    let builder = opencl_tests::uncached()
        .source("k.cl", source)
        .header("table.h", "");
    let error_for = |case| {
        let error = builder
            .clone()
            .define("CASE", case)
            .build(&context)
            .unwrap_err();
        let mut diagnostics = error.diagnostics().iter();
        diagnostics
            .find(|found| found.location().is_some())
            .unwrap()
            .clone()
    };
    let ours = error_for(2);
    assert_eq!(ours.missing_header(), Some("tabel.h"));
    assert!(
        ours.message().ends_with("Did you mean `table.h`?"),
        "{ours}"
    );
    assert!(error_for(1).message().ends_with("or `-I`)"));
    let theirs = error_for(3);
    assert_eq!(theirs.missing_header(), None);
    assert!(
        theirs.message().ends_with("cannot find `tabel.h`"),
        "{theirs}"
    );
}

#[test]
fn error_in_a_guessed_header_is_at_its_own_line() {
    let context = need!(context());
    let folder = Folder::with(&[
        (
            "k.cl",
            "#define H \"h.h\"\n#if __has_include(H)\n#include H\n#endif",
        ),
        ("h.h", "\nint f(void) { return nope; }"),
    ]);
    let error = folder.builder("k.cl").build(&context).unwrap_err();
    assert_eq!(
        first_error(&error),
        (folder.path("h.h").display().to_string(), 2)
    );
    assert_has(&error, "k.cl:3");
}

#[test]
fn header_that_only_the_driver_would_find_gives_no_stale_code() {
    let context = need!(context());
    let source = "#if __has_include(<new.h>)\n#define V 2\n#else\n#define V 1\n#endif\n";
    let folder = Folder::with(&[("src/k.cl", &(source.to_owned() + &kernel_writing("V")))]);
    let start = |flags: Option<&str>| {
        let mut command = scenario(&["save", "src/k.cl"]);
        command
            .current_dir(folder.path(""))
            .env("OPENCL_PROGRAM_CACHE", folder.path("cache"));
        stdout_of(command.envs(flags.map(|flags| ("POCL_EXTRA_BUILD_FLAGS", flags))))
    };
    assert_has(start(None), "cache=Miss");
    if is(&context, "Portable") {
        assert_has(start(Some("-Iextra")), "adds a folder");
    }
    folder.write("new.h", "");
    let printed = start(None);
    assert_has(&printed, "only in the working directory");
    assert_has(&printed, "value=2");
}

#[test]
fn pragma_that_upsets_a_guess_ends_in_the_right_code() {
    let context = need!(context());
    for before in [
        "#define H \"a.h\"\n#define NAME \"H\"\n#pragma push_macro(NAME)\n\
         #undef H\n#define H \"b.h\"\n#pragma pop_macro(NAME)",
        "#define S(x) #x\n#define H S(a.h)\n#pragma GCC poison h",
        "#pragma clang diagnostic error \"-Wunused-macros\"\n#define H \"a.h\"",
    ] {
        let source = format!("{before}\n#include H\n{}", kernel_writing("V"));
        let folder = Folder::with(&[
            ("k.cl", &source),
            ("a.h", "#define V 1"),
            ("b.h", "#define V 2"),
        ]);
        let program = folder.builder("k.cl").build(&context).unwrap();
        assert_eq!(run(&program), 1, "{before}");
    }
}

#[test]
fn hashcat_builds_and_is_cached() {
    let context = Context::new(&[need!(Device::preferred())]).unwrap();
    let kernels = need!(provided("OPENCL_TEST_HASHCAT"));
    if !is(&context, "Oclgrind") && quick_or_full(true, false) {
        return opencl_tests::slow("this takes some drivers half a minute");
    }
    let options: BuildOptions = hashcat::options(&kernels).join(" ").parse().unwrap();
    let folder = Folder::with(&[]);
    let builder = opencl_program::ProgramBuilder::new()
        .file(kernels.join("markov_le.cl"))
        .options(&options)
        .cache(folder.cache());
    for status in [CacheStatus::Miss, CacheStatus::Hit] {
        let program = builder.build(&context).unwrap();
        assert_eq!(program.cache_status(), status);
        assert_eq!(program.kernels().unwrap().len(), 3);
        assert!(program.files().contains(&kernels.join("inc_types.h")));
    }
}
