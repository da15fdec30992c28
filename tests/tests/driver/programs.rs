//! The program object itself: sources, options, rebuilds, binaries and devices.

use crate::{built, first_error, is, rebuild};
use opencl_program::info::BuildStatus;
use opencl_program::{
    BuildFlag, BuildOptions, ErrorKind, LanguageVersion, Library, Origin, Program, build_info,
    device_info, program_info,
};
use opencl_tests::{
    Folder, assert_has, context, kernel_writing, need, run, run_on, scenario, stdout_of,
    unsupported,
};
use std::slice;
use std::sync::mpsc;

#[test]
fn several_strings_make_one_program_whatever_their_form() {
    let context = need!(context());
    let kernel = kernel_writing("X");
    let strings: [&[u8]; 5] = [
        b"",
        b"#define X 3 + \\\r\n4 // caf\xe9",
        b"// no newline \\",
        b"\xef\xbb\xbf",
        kernel.as_bytes(),
    ];
    let program = Program::from_sources(&context, &strings).unwrap();
    program.build(None, &BuildOptions::new()).unwrap();
    assert_eq!(run(&program), 7);

    assert_eq!(
        Program::from_sources::<&str>(&context, &[])
            .unwrap_err()
            .kind(),
        ErrorKind::InvalidInput
    );
    assert_eq!(
        first_error(&Program::from_sources(&context, &["", "\na\0b"]).unwrap_err()),
        ("<source 2>".into(), 2)
    );
}

#[test]
fn program_without_kernels_has_none() {
    let context = need!(context());
    for source in ["", "int f(void) { return 1; }"] {
        let program = built(&context, source, "");
        assert!(
            program.info(program_info::KernelNames).unwrap().is_empty()
                && program.kernels().unwrap().is_empty()
        );
        assert!(program.kernel("k").is_err());
        assert!(
            Folder::with(&[("k.cl", source)])
                .builder("k.cl")
                .build(&context)
                .unwrap()
                .kernels()
                .unwrap()
                .is_empty()
        );
    }
}

#[test]
fn kernels_come_sorted_by_name() {
    let source = ["e", "b", "d", "a", "f", "c"]
        .map(|name| format!("kernel void {name}(global int *o) {{}}\n"))
        .concat();
    let kernels = built(&need!(context()), &source, "").kernels().unwrap();
    assert_eq!(
        kernels
            .iter()
            .map(|kernel| kernel.name())
            .collect::<String>(),
        "abcdef"
    );
}

#[test]
fn unknown_kernel_name_lists_the_known_ones() {
    let program = built(&need!(context()), &kernel_writing(1), "");
    assert_has(
        program.kernel("nope").unwrap_err(),
        "has no kernel `nope`. It has [\"k\"]",
    );
    assert!(program.kernel("k\0").is_err());
}

#[test]
fn failed_build_has_its_options_logs_and_line() {
    let context = need!(context());
    let program =
        Program::from_sources(&context, &[format!("\n{}", kernel_writing("nope"))]).unwrap();
    program.set_name("debug.cl");
    let error = program
        .build(None, &BuildOptions::new().define("A", 1))
        .unwrap_err();
    assert_eq!(
        (error.options(), error.logs().len()),
        (Some("-D A=1"), context.devices().len())
    );
    assert_has(&error.logs()[0].1, "nope");
    assert_eq!(first_error(&error), ("debug.cl".into(), 2));
}

#[test]
fn options_that_crash_drivers_are_respelled() {
    let context = need!(context());
    let folder = Folder::with(&[("a b/h.h", "#define X 7\n")]);
    let include = format!("#include \"h.h\"\n{}", kernel_writing("X"));
    assert_eq!(
        run(&built(
            &context,
            &include,
            &format!("-I \"{}\"", folder.path("a b").display())
        )),
        7
    );
    for options in [
        "-D Y -D X=6+Y",
        "-D X=\"3 + 4\"",
        "-DX=\"3\t+ 4\"\n-w",
        "-D F(a,b)=a+b -D X=F(3,4)",
        "-DZ -UZ -DX=7",
    ] {
        assert_eq!(
            run(&built(&context, &kernel_writing("X"), options)),
            7,
            "{options}"
        );
    }
    for options in [
        BuildOptions::new().define("X", "\"text\""),
        BuildOptions::new().define("a b", 1),
        "-nonsense".parse().unwrap(),
    ] {
        assert!(
            Program::from_sources(&context, &[kernel_writing(1)])
                .unwrap()
                .build(None, &options)
                .is_err()
        );
    }
}

#[test]
fn typed_flags_take_effect() {
    let context = need!(context());
    let program =
        Program::from_sources(&context, &[kernel_writing("__OPENCL_C_VERSION__")]).unwrap();
    program
        .build(
            None,
            &BuildOptions::new()
                .language(LanguageVersion::Cl1_2)
                .flag(BuildFlag::NoWarnings),
        )
        .unwrap();
    assert_eq!(run(&program), 120);
    let warned = opencl_tests::uncached().source("k.cl", "#warning careful");
    let strict = warned
        .clone()
        .flag(BuildFlag::WarningsAsErrors)
        .build(&context);
    warned
        .build(&context)
        .expect("the flag does not outlast its build");
    assert_eq!(
        strict.is_ok(),
        is(&context, "Oclgrind"),
        "only Oclgrind ignores -Werror"
    );
}

#[test]
fn rebuild_gives_new_code_or_is_refused() {
    let context = need!(context());
    let (program, with) = (built(&context, &kernel_writing("X"), "-DX=1"), |value| {
        BuildOptions::new().define("X", value)
    });
    let kernel = program.kernel("k").unwrap();
    assert_has(
        program.build(None, &with("2")).unwrap_err(),
        "while one of its kernels is alive",
    );
    drop(kernel);
    assert_eq!(run(&program), 1);
    if !rebuild(&program, "X", "2") {
        return assert_eq!(run(&program), 1);
    }
    assert_eq!(run(&program), 2);
    assert!(program.build(None, &with("nope")).is_err() && program.kernel("k").is_err());
    match program.build(None, &with("3")) {
        Ok(()) => assert_eq!(run(&program), 3),
        Err(error) => assert!(
            is(&context, "Intel") && error.kind() == ErrorKind::Unsupported,
            "{error}"
        ),
    }
}

#[test]
fn rebuild_forgets_the_kernels_of_the_last_build() {
    let program = built(
        &need!(context()),
        "kernel void NAME(global int *o) {} kernel void k(global int *o) {}",
        "-DNAME=old",
    );
    if !rebuild(&program, "NAME", "new") {
        return;
    }
    assert!(program.kernel("old").is_err());
    let mut names = program.info(program_info::KernelNames).unwrap();
    names.sort();
    assert_eq!(
        (names, program.info(program_info::NumKernels).unwrap()),
        (vec!["k".into(), "new".into()], 2)
    );
}

#[test]
fn closure_gets_the_true_outcome_once() {
    let context = need!(context());
    for (value, options, good) in [
        ("1", "", true),
        ("nope", "", false),
        ("1", "-nonsense", false),
    ] {
        for compile in [false, true] {
            let (program, options) = (
                Program::from_sources(&context, &[kernel_writing(value)]).unwrap(),
                options.parse().unwrap(),
            );
            let (sender, outcomes) = mpsc::channel();
            let on_done = move |result: &opencl_program::Result<Program>| {
                sender.send(result.is_ok()).unwrap()
            };
            let pending = if compile {
                program.compile_async(None, &options, &[], on_done)
            } else {
                program.build_async(None, &options, on_done)
            };
            assert_eq!(
                (pending.wait().is_ok(), outcomes.iter().collect::<Vec<_>>()),
                (good, vec![good])
            );
        }
    }
}

#[test]
fn binaries_reload_and_fill_the_callers_buffers() {
    let context = need!(context());
    let program = built(&context, &kernel_writing(5), "");
    program.kernels().unwrap();
    let mut binaries = program.binaries().unwrap();
    let sizes = program.info(program_info::BinarySizes).unwrap();
    assert_eq!(
        binaries
            .iter()
            .map(|(_, binary)| binary.len())
            .collect::<Vec<_>>(),
        sizes
    );

    let mut packed = vec![0; sizes.iter().sum()];
    assert!(
        program.binaries_into_packed(&mut packed[1..]).is_err()
            && program.binaries_into(&mut []).is_err()
    );
    let ranges = program.binaries_into_packed(&mut packed).unwrap();
    let mut each: Vec<Vec<u8>> = sizes.iter().map(|size| vec![0; *size]).collect();
    assert_eq!(
        program
            .binaries_into(
                &mut each
                    .iter_mut()
                    .map(|buffer| &mut buffer[..])
                    .collect::<Vec<_>>()
            )
            .unwrap(),
        sizes
    );
    for (index, (_, binary)) in binaries.iter().enumerate() {
        assert!(packed[ranges[index].clone()] == *binary && each[index] == *binary);
    }

    binaries.reverse();
    // SAFETY: they are the driver's own.
    let reloaded = unsafe { Program::from_binaries(&context, &binaries) }.unwrap();
    assert_eq!(
        reloaded.kernel("k").unwrap_err().kind(),
        ErrorKind::InvalidInput,
        "it is not built yet"
    );
    assert_eq!(
        reloaded
            .compile(None, &BuildOptions::new(), &[])
            .unwrap_err()
            .kind(),
        ErrorKind::InvalidInput
    );
    reloaded.build(None, &BuildOptions::new()).unwrap();
    assert_eq!((run(&reloaded), reloaded.origin()), (5, Origin::Binary));

    for bad in [
        vec![],
        vec![(binaries[0].0.clone(), vec![])],
        vec![binaries[0].clone(); 2],
    ] {
        assert_eq!(
            // SAFETY: each is refused.
            unsafe { Program::from_binaries(&context, &bad) }
                .unwrap_err()
                .kind(),
            ErrorKind::InvalidInput
        );
    }
}

#[test]
fn only_the_devices_that_were_built_for_count_as_built() {
    let context = need!(context());
    let [first, second, ..] = context.devices() else {
        return unsupported("two devices");
    };
    let (program, options) = (
        Program::from_sources(&context, &[kernel_writing(3)]).unwrap(),
        BuildOptions::new(),
    );
    for (chosen, other) in [(second, first), (first, second)] {
        program
            .build(Some(&[chosen.clone(), chosen.clone()]), &options)
            .unwrap();
        assert_eq!(run_on(&program, chosen).unwrap(), 3);
        if is(&context, "Portable") || is(&context, "AMD") {
            assert_eq!(
                program.build_info(other, build_info::Status).unwrap(),
                BuildStatus::NONE
            );
            assert_has(run_on(&program, other).unwrap_err(), "is not built for");
        }
        let mut binaries = program.binaries().unwrap();
        binaries.retain(|(device, _)| device == chosen);
        // SAFETY: it is the driver's own.
        let reloaded = unsafe { Program::from_binaries(&context, &binaries) }.unwrap();
        reloaded.build(None, &options).unwrap();
        assert_eq!(
            (run(&reloaded), reloaded.devices()),
            (3, slice::from_ref(chosen))
        );

        let folder = Folder::with(&[("k.cl", &kernel_writing(4))]);
        for origin in [Origin::Source, Origin::Cache] {
            let program = folder
                .builder("k.cl")
                .devices(slice::from_ref(chosen))
                .build(&context)
                .unwrap();
            assert_eq!(
                (program.origin(), run_on(&program, chosen).unwrap()),
                (origin, 4)
            );
        }
    }
    program
        .build(Some(&[second.clone(), first.clone()]), &options)
        .unwrap();
    // SAFETY: they are the driver's own.
    let reloaded =
        unsafe { Program::from_binaries(&context, &program.binaries().unwrap()) }.unwrap();
    reloaded.build(None, &options).unwrap();
    assert_eq!(run(&reloaded), 3);
}

#[test]
fn generated_code_builds_from_a_small_stack() {
    let context = need!(context());
    let branches: String = (0..2000)
        .map(|n| format!("if (o[0] == {n}) o[0] = {n} * 3; else "))
        .collect();
    let sources = [
        format!("kernel void k(global int *o) {{ {branches} o[0] = 9; }}"),
        kernel_writing("1+".repeat(19_999) + "1"),
    ];
    let build = move || {
        sources.map(|source| {
            built(&context, &source, "")
                .info(program_info::NumKernels)
                .unwrap()
        })
    };
    assert_eq!(
        std::thread::Builder::new()
            .stack_size(256 << 10)
            .spawn(build)
            .unwrap()
            .join()
            .unwrap(),
        [1, 1]
    );
}

#[test]
fn unknown_built_in_kernel_never_reaches_the_driver() {
    let context = need!(context());
    assert_eq!(
        Program::from_built_in_kernels(&context, None, &["nope"])
            .unwrap_err()
            .kind(),
        ErrorKind::Unsupported
    );
    assert_eq!(
        Program::from_built_in_kernels(&context, None, &[])
            .unwrap_err()
            .kind(),
        ErrorKind::InvalidInput
    );
    let offered = context.devices()[0]
        .info(device_info::BuiltInKernels)
        .unwrap();
    // One that is listed does reach it. PoCL lists some, and fails to build them.
    if let Some(name) = offered.first() {
        match Program::from_built_in_kernels(&context, Some(&context.devices()[..1]), &[name]) {
            Ok(program) => assert_eq!(program.kernels().unwrap().len(), 1),
            Err(error) => assert!(
                is(&context, "Portable") && error.kind() == ErrorKind::Build,
                "{error}"
            ),
        }
    }
}

#[test]
fn compiler_comes_back_after_it_is_unloaded() {
    let context = need!(context());
    let before = built(&context, &kernel_writing(1), "");
    context.platform().unload_compiler().unwrap();
    Library::system().unwrap().unload_compiler().unwrap();
    assert_eq!(
        (run(&before), run(&built(&context, &kernel_writing(2), ""))),
        (1, 2)
    );
}

#[test]
fn header_in_the_working_directory_is_never_stale() {
    need!(context());
    let folder = Folder::with(&[(
        "k.cl",
        &format!("#include \"v.h\"\n{}", kernel_writing("V")),
    )]);
    for value in [1, 2] {
        folder.write("v.h", format!("#define V {value}\n"));
        assert_has(
            stdout_of(scenario(&["thin", "k.cl"]).current_dir(folder.path(""))),
            &format!("value={value}"),
        );
    }
}

#[test]
fn eight_threads_enumerate_build_launch_and_drop() {
    need!(context());
    stdout_of(&mut scenario(&["threads"]));
}

#[test]
fn process_exits_cleanly_with_work_outstanding() {
    need!(context());
    assert_has(stdout_of(&mut scenario(&["drop-at-exit"])), "dropped");
    stdout_of(&mut scenario(&["exit-while-building"]));
}
