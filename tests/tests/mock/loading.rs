//! Finding the library, and living with what it lacks.

use crate::built;
use opencl_program::{BuildOptions, ErrorKind, Program, device_info, program_info};
use opencl_sys as sys;
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, executable, failure_of, run, scenario, stdout_of};
use std::{fs, ptr};

#[test]
#[cfg_attr(windows, ignore = "it is about Linux's shared libraries")]
fn versioned_name_alone_is_enough() {
    let mock = Mock::new(&[]);
    mock.folder
        .write("lib/libOpenCL.so.1", fs::read(mock.path()).unwrap());
    mock.folder.write("lib/libOpenCL.so", "not a library");
    let mut command = mock.scenario(&["device"], "");
    assert_has(
        stdout_of(
            command
                .env_remove("OPENCL_DYLIB_PATH")
                .env("LD_LIBRARY_PATH", mock.folder.path("lib")),
        ),
        "mock device 0",
    );
}

#[test]
#[cfg_attr(windows, ignore = "it is about Linux's shared libraries")]
fn missing_loader_is_told_from_a_library_that_is_no_loader() {
    let mock = Mock::new(&[]);
    let printed = failure_of(
        scenario(&["device"]).env("OPENCL_DYLIB_PATH", "/no/such.so;libc.so.6"),
        1,
    );
    assert_has(&printed, "tried /no/such.so: /no/such.so: cannot open");
    assert_has(&printed, "tried libc.so.6: it has no clGetPlatformIDs");

    mock.folder.write("lib/libOpenCL.so.1", "broken");
    mock.folder.write("lib/libOpenCL.so", "broken");
    let mut command = scenario(&["device"]);
    assert_has(
        failure_of(
            command
                .env_remove("OPENCL_DYLIB_PATH")
                .env("LD_LIBRARY_PATH", mock.folder.path("lib")),
            1,
        ),
        "ocl-icd-libopencl1",
    );
}

#[test]
fn no_driver_and_no_device_are_distinct_errors() {
    let mock = Mock::new(&[]);
    assert_has(
        failure_of(&mut mock.scenario(&["device"], "platforms=0"), 1),
        "found no driver\nhelp: install",
    );
    assert_has(
        failure_of(&mut mock.scenario(&["device"], "devices=0"), 1),
        "no OpenCL platform has a device (asked: Mock)",
    );
}

#[test]
fn later_entry_of_the_path_variable_is_tried() {
    let mock = Mock::new(&[]);
    let list = format!("/no/such.so;{}", mock.path().display());
    assert_has(
        stdout_of(
            mock.scenario(&["device"], "")
                .env("OPENCL_DYLIB_PATH", list),
        ),
        "mock device 0",
    );
}

#[test]
fn device_variable_selects_or_lists_what_there_is() {
    let mock = Mock::new(&[]);
    let with = |selector: &str| {
        let mut command = mock.scenario(&["device"], "devices=2");
        command.env("OPENCL_PROGRAM_DEVICE", selector);
        command
    };
    for (selector, device) in [
        ("0:1", "device 1"),
        ("DEVICE 1", "device 1"),
        ("gpu", "device 0"),
        ("mock", "device 0"),
    ] {
        assert_has(stdout_of(&mut with(selector)), device);
    }
    assert_has(
        failure_of(&mut with("cpu"), 1),
        "no OpenCL device matches `cpu`. There are:\n  0:0  mock device 0 (Mock)",
    );
}

#[test]
#[cfg_attr(windows, ignore = "it is about Linux's shared libraries")]
fn executable_does_not_link_the_loader() {
    let libraries = stdout_of(std::process::Command::new("ldd").arg(executable("scenario")));
    assert!(
        libraries.contains("libc.so") && !libraries.contains("OpenCL"),
        "{libraries}"
    );
}

#[test]
fn raw_call_to_a_missing_function_gives_an_error_code() {
    // SAFETY: the resolver gives only null.
    let api = unsafe { sys::Api::from_resolver(|_| ptr::null()) };
    assert!(!api.has("clFinish") && !api.has("nonsense"));
    assert_eq!(
        // SAFETY: no function is called.
        unsafe { api.clFinish(ptr::null_mut()) },
        sys::CL_INVALID_OPERATION
    );
    let mut status = 0;
    assert!(
        // SAFETY: no function is called, and `status` is writable.
        unsafe { api.clCreateProgramWithIL(ptr::null_mut(), ptr::null(), 0, &mut status) }
            .is_null()
    );
    assert_eq!(status, sys::CL_INVALID_OPERATION);
}

fn from_il(mock: &Mock) -> opencl_program::Result<Program> {
    let module = format!(" {}", source(9));
    // SAFETY: the mock's modules are text. This one is not aligned.
    unsafe { Program::from_il(&mock.context(), &module.as_bytes()[1..]) }
}

#[test]
fn loader_without_il_fails_only_that_call() {
    let mock = Mock::without(&["clCreateProgramWithIL"], &[]);
    let error = from_il(&mock).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert_has(error, "has no clCreateProgramWithIL");
    assert_eq!(run(&built(&mock.context(), &source(3))), 3);
}

#[test]
fn il_extension_serves_where_the_core_call_cannot() {
    for (missing, version) in [(&["clCreateProgramWithIL"][..], "3.0"), (&[], "1.2")] {
        let mock = Mock::without(
            missing,
            &[
                ("version", version),
                ("extensions", "cl_a cl_khr_il_program"),
            ],
        );
        let program = from_il(&mock).unwrap();
        program.build(None, &BuildOptions::new()).unwrap();
        assert_eq!(
            (
                run(&program),
                mock.count("from_il"),
                mock.count("clCreateProgramWithIL")
            ),
            (9, 1, 0)
        );
    }
}

#[test]
fn calls_too_new_for_the_platform_never_reach_it() {
    let mock = Mock::new(&[("version", "1.1")]);
    let (context, options) = (mock.context(), BuildOptions::new());
    let program = built(
        &context,
        &(source(4) + "kernel void other(global int *o) {}"),
    );
    let refusals = [
        program.compile(None, &options, &[]).err(),
        Program::link(std::slice::from_ref(&program), None, &options).err(),
        program.set_specialization_constant(1, 1).err(),
        from_il(&mock).err(),
        Program::from_built_in_kernels(&context, None, &["fixed"]).err(),
        context.platform().unload_compiler().err(),
        context.devices()[0].info(device_info::IlVersion).err(),
    ];
    for refusal in refusals {
        assert_eq!(refusal.unwrap().kind(), ErrorKind::Unsupported);
    }
    assert_eq!(program.info(program_info::NumKernels).unwrap(), 2);
    let kernels = program.kernels().unwrap();
    assert_eq!(
        kernels
            .iter()
            .map(|kernel| kernel.name())
            .collect::<Vec<_>>(),
        ["k", "other"]
    );
    assert_eq!(
        run(&mock
            .folder
            .builder("none")
            .without_sources()
            .source("k.cl", source(4))
            .build(&context)
            .unwrap()),
        4
    );
    assert_eq!(mock.get("options"), "");
}

#[test]
fn program_dropped_during_exit_is_not_released() {
    let mock = Mock::new(&[]);
    assert_has(
        stdout_of(&mut mock.scenario(&["drop-at-exit"], "")),
        "dropped",
    );
}

#[test]
fn exit_waits_for_a_build_in_the_background() {
    let mock = Mock::new(&[]);
    stdout_of(&mut mock.scenario(&["exit-while-building"], "build_ms=200"));
}
