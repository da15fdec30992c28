//! Separate compiles and links.

use crate::{built, is};
use opencl_program::info::BinaryType;
use opencl_program::{BuildFlag, BuildOptions, Context, ErrorKind, Program, build_info};
use opencl_tests::{Folder, assert_has, context, kernel_writing, need, run, scenario, stdout_of};

fn object(context: &Context, source: &str, headers: &[(&str, &str)]) -> Program {
    let program = Program::from_sources(context, &[source]).unwrap();
    program
        .compile(None, &BuildOptions::new(), headers)
        .unwrap();
    program
}

fn caller(context: &Context) -> Program {
    object(
        context,
        &format!("int f(void);\n{}", kernel_writing("f()")),
        &[],
    )
}

#[test]
fn objects_libraries_and_their_binaries_link() {
    let (context, plain) = (need!(context()), BuildOptions::new());
    let headers = [
        ("a.h", "#define A 4"),
        ("dir/b.h", "#define B 5"),
        ("./a.h", "#define A 100"),
        ("empty.h", ""),
    ];
    let source =
        "#include \"a.h\"\n#include <dir/b.h>\n#include <empty.h>\nint f(void) { return A + B; }";
    let callee = object(&context, source, &headers);
    let library = Program::link(
        std::slice::from_ref(&callee),
        None,
        &plain.clone().flag(BuildFlag::CreateLibrary),
    )
    .unwrap();
    assert_eq!(
        library
            .build_info(context.device(), build_info::BinaryType)
            .unwrap(),
        BinaryType::LIBRARY
    );
    // SAFETY: they are the driver's own.
    let reloaded =
        unsafe { Program::from_binaries(&context, &library.binaries().unwrap()) }.unwrap();
    for input in [callee, library, reloaded] {
        assert_eq!(
            input.kernel("f").unwrap_err().kind(),
            ErrorKind::InvalidInput
        );
        let linked = Program::link_async(&[caller(&context), input], None, &plain, |_| {})
            .wait()
            .unwrap();
        assert_eq!(run(&linked), 9);
        assert_eq!(
            linked.build(None, &plain).unwrap_err().kind(),
            ErrorKind::InvalidInput
        );
    }
}

#[test]
fn failed_link_has_the_log_where_the_driver_gives_one() {
    let context = need!(context());
    match Program::link(&[caller(&context)], None, &BuildOptions::new()) {
        // It links anything, and fails only when the kernel is made.
        Ok(program) => assert!(is(&context, "Oclgrind") && program.kernels().is_err()),
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::Build);
            let names_it = error
                .diagnostics()
                .iter()
                .any(|line| [" f ", "\"f\""].iter().any(|f| line.message().contains(f)));
            assert_eq!(names_it, !is(&context, "NVIDIA"), "{error}");
        }
    }
}

#[test]
fn inputs_that_would_crash_the_linker_are_refused() {
    let (context, plain) = (need!(context()), BuildOptions::new());
    let (good, failed) = (
        caller(&context),
        Program::from_sources(&context, &["not C"]).unwrap(),
    );
    assert!(failed.compile(None, &plain, &[]).is_err());
    let uncompiled = Program::from_sources(&context, &[kernel_writing(1)]).unwrap();
    for inputs in [
        vec![],
        vec![good.clone(), failed],
        vec![uncompiled],
        vec![good.clone(), good],
        vec![built(&context, "", "")],
    ] {
        assert_eq!(
            Program::link(&inputs, None, &plain).unwrap_err().kind(),
            ErrorKind::InvalidInput
        );
    }
}

#[test]
fn header_names_cannot_leave_their_folder() {
    let program = Program::from_sources(&need!(context()), &[""]).unwrap();
    for name in [
        "../up.h",
        "a/../b.h",
        "/abs.h",
        "",
        "a\0.h",
        &"n".repeat(1000),
    ] {
        assert_has(
            program
                .compile(None, &BuildOptions::new(), &[(name, "")])
                .unwrap_err(),
            "not a plain relative path",
        );
    }
}

#[test]
fn file_never_silently_replaces_an_embedded_header() {
    let context = need!(context());
    let source = format!("#include \"v.h\"\n{}", kernel_writing("V"));
    let folder = Folder::with(&[("k.cl", &source), ("v.h", "#define V 2\n")]);
    let printed = stdout_of(scenario(&["embedded", "k.cl"]).current_dir(folder.path("")));
    assert!(
        printed.contains("value=1") || printed.contains("in place of the header `v.h`"),
        "{printed}"
    );

    let program = Program::from_sources(&context, &[source]).unwrap();
    match program.compile(
        None,
        &BuildOptions::new().include_dir(folder.path("")),
        &[("v.h", "#define V 1\n")],
    ) {
        Ok(()) => assert_eq!(
            run(&Program::link(&[program], None, &BuildOptions::new()).unwrap()),
            1
        ),
        Err(error) => assert_has(error, "in place of the header `v.h`"),
    }
}
