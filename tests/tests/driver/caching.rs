//! Edits give new code. Each test runs the kernel and checks what it wrote.

use crate::is;
use opencl_program::{BuildOptions, Bypass, CacheStatus, Context, ProgramBuilder};
use opencl_tests::{Folder, context, kernel_writing, need, run, scenario, stdout_of};
use std::fs::{self, File};
use std::thread;

/// Builds before and after `change`, twice each time.
#[track_caller]
fn changes_from_1_to_2(
    context: &Context,
    builder: &ProgramBuilder,
    cached: bool,
    change: impl FnOnce(),
) {
    let check = |value: i32| {
        let [first, second] = [(); 2].map(|()| builder.build(context).unwrap());
        assert_eq!((run(&first), run(&second)), (value, value));
        assert_eq!(
            (
                first.cache_status() == CacheStatus::Miss,
                second.cache_status() == CacheStatus::Hit
            ),
            (cached, cached)
        );
    };
    check(1);
    change();
    check(2);
}

#[test]
fn edited_header_is_recompiled() {
    let context = need!(context());
    let routes = [
        ("#include<v.h>", true),
        ("#include \"v.h\" // the value", true),
        ("#include <sibling.h>", true),
        ("#define H <v.h>\n#include H", true),
        (
            "#ifdef NEVER\n#define H <none.h>\n#else\n#define H <sibling.h>\n#endif\n#include H",
            true,
        ),
        ("#if __has_include(<v.h>)\n#include <v.h>\n#endif", true),
        (
            "#warning not *.h in inc/*\n#include <v.h>\n/* a comment */",
            false,
        ),
        ("\u{a0}#include <v.h>", false),
    ];
    // To PoCL's compiler a no-break space is no blank, so that source does not build there.
    for (include, cached) in routes
        .into_iter()
        .filter(|(text, _)| text.is_ascii() || !is(&context, "Portable"))
    {
        let source = format!("{include}\n{}", kernel_writing("V"));
        let folder = Folder::with(&[
            ("k.cl", &source),
            ("inc/v.h", "#define V 1\n"),
            ("inc/sibling.h", "#include \"v.h\"\n"),
        ]);
        changes_from_1_to_2(
            &context,
            &folder.builder("k.cl").include_dir(folder.path("inc")),
            cached,
            || {
                // Neither the size nor the time changes.
                let time = fs::metadata(folder.path("inc/v.h"))
                    .unwrap()
                    .modified()
                    .unwrap();
                File::open(folder.write("inc/v.h", "#define V 2\n"))
                    .unwrap()
                    .set_modified(time)
                    .unwrap();
            },
        );
    }
}

#[test]
fn new_header_is_noticed() {
    let context = need!(context());
    let optional = "#if __has_include(<new.h>)\n#define V 2\n#else\n#define V 1\n#endif";
    let through_macro = format!(
        "#define HAS(x) __has_include(x)\n{}",
        optional.replace("__has_include", "HAS")
    );
    for (head, new, cached) in [
        ("#include <v.h>", "first/v.h", true),
        (optional, "first/new.h", true),
        (&through_macro, "first/new.h", true),
        ("#define H <v.h>\n#include H", "first/v.h", true),
    ] {
        let folder = Folder::with(&[
            ("k.cl", &format!("{head}\n{}", kernel_writing("V"))),
            ("second/v.h", "#define V 1\n"),
        ]);
        let builder = folder
            .builder("k.cl")
            .include_dir(folder.path("first"))
            .include_dir(folder.path("second"));
        changes_from_1_to_2(&context, &builder, cached, || {
            drop(folder.write(new, "#define V 2\n"))
        });
    }
}

#[test]
fn what_cannot_be_cached_says_why() {
    let (context, folder) = (
        need!(context()),
        Folder::with(&[("k.cl", &kernel_writing("V"))]),
    );
    // SAFETY: every driver parses this.
    let unchecked = unsafe { BuildOptions::new().unchecked("-D V=9") };
    let cases = [
        (
            folder.builder("k.cl").define("V", "sizeof(__TIME__)"),
            Bypass::Clock("__TIME__".into()),
        ),
        (
            folder.builder("k.cl").options(&unchecked),
            Bypass::UncheckedOptions,
        ),
    ];
    for (builder, reason) in cases {
        let program = builder.build(&context).unwrap();
        assert_eq!(
            (run(&program), program.cache_status()),
            (9, CacheStatus::Bypassed(reason))
        );
    }
    assert_eq!(folder.cache().usage().unwrap().entries, 0);
}

#[test]
fn damaged_entry_never_reaches_the_driver() {
    let (context, folder) = (
        need!(context()),
        Folder::with(&[("k.cl", &kernel_writing(6))]),
    );
    folder.builder("k.cl").build(&context).unwrap();
    for entry in folder.cache_files("clcache") {
        let mut bytes = fs::read(&entry).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(entry, bytes).unwrap();
    }
    let statuses = [(); 2].map(|()| {
        folder
            .builder("k.cl")
            .build(&context)
            .map(|program| (program.cache_status(), run(&program)))
            .unwrap()
    });
    assert_eq!(statuses, [(CacheStatus::Miss, 6), (CacheStatus::Hit, 6)]);
}

#[test]
fn processes_that_start_together_compile_once() {
    need!(context());
    let folder = Folder::with(&[("k.cl", &kernel_writing(8))]);
    let build = || {
        stdout_of(
            scenario(&["save", "k.cl"])
                .current_dir(folder.path(""))
                .env("OPENCL_PROGRAM_CACHE", "cache"),
        )
    };
    let outputs = thread::scope(|scope| {
        [(); 16]
            .map(|()| scope.spawn(build))
            .map(|thread| thread.join().unwrap())
    });
    // On a machine so busy that the compile passes the wait limit, the others say so.
    let waited =
        |output: &&String| output.contains("value=8") && !output.contains("another process");
    assert_eq!(
        outputs
            .iter()
            .filter(waited)
            .filter(|output| output.contains("Miss"))
            .count(),
        1,
        "{outputs:?}"
    );
    assert!(outputs.iter().all(|output| output.contains("value=8")));
}
