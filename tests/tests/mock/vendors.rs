//! The manners of drivers that CI cannot run.

use opencl_program::{Buffer, BuildOptions, CacheStatus, ErrorKind, Program, Queue};
use opencl_tests::mock::{Mock, log_setting, source};
use opencl_tests::{assert_has, run, run_on, stdout_of, uncached};

const AMD: [(&str, &str); 2] = [
    ("name", "AMD Accelerated Parallel Processing"),
    ("devices", "2"),
];

#[test]
fn amd_runs_a_required_group_past_the_devices_limit() {
    for (settings, runs) in [(&AMD[..], true), (&[], false)] {
        let mock = Mock::new(settings);
        let context = mock.context();
        let text = format!(
            "__attribute__((reqd_work_group_size(512, 1, 1))) {}",
            source(4)
        );
        let kernel = crate::built(&context, &text).kernel("k").unwrap();
        let queue = Queue::new(&context, context.device()).unwrap();
        let buffer = Buffer::from_slice(&context, &[0]).unwrap();
        // SAFETY: the mock's kernels write one `int`.
        let launched = unsafe { queue.launch(&kernel, 512, &[&buffer]) };
        assert_eq!(launched.is_ok(), runs);
    }
}

#[test]
fn amd_binaries_go_with_their_own_devices() {
    let mock = Mock::new(&AMD);
    let context = mock.context();
    for (device, binary) in crate::built(&context, &source(1)).binaries().unwrap() {
        assert_eq!(device.name().as_bytes().last(), binary.last());
    }
    let builder = uncached()
        .source("k.cl", source(2))
        .cache(mock.folder.cache());
    for status in [CacheStatus::Miss, CacheStatus::Hit] {
        let program = builder.build(&context).unwrap();
        assert_eq!((program.cache_status(), run(&program)), (status, 2));
    }
}

#[test]
fn amd_gives_every_devices_log_for_a_syntax_error() {
    let mock = Mock::new(&AMD);
    let error = uncached()
        .source("k.cl", "SYNTAX_ERROR")
        .build(&mock.context())
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Build);
    let logs: Vec<_> = error
        .logs()
        .iter()
        .map(|(_, log)| log.to_string())
        .collect();
    assert_eq!(logs, ["log of device 0", "log of device 1"]);
}

#[test]
fn amd_build_for_one_device_discards_the_others() {
    let mock = Mock::new(&AMD);
    let context = mock.context();
    let devices = context.devices();
    let program = Program::from_sources(&context, &[source(3)]).unwrap();
    for one in devices.chunks(1) {
        program.build(Some(one), &BuildOptions::new()).unwrap();
    }
    assert_has(
        run_on(&program, &devices[0]).unwrap_err(),
        "is not built for",
    );
    assert_eq!(run_on(&program, &devices[1]).unwrap(), 3);
}

#[test]
fn nvidia_builds_and_caches_a_kernel_without_parameters() {
    let log = log_setting("ptxas fatal   : Ptx assembly aborted");
    let mock = Mock::new(&[("name", "NVIDIA CUDA"), ("log", &log)]);
    let text = source(5) + "kernel void empty(void) {}";
    let builder = uncached().source("k.cl", text).cache(mock.folder.cache());
    let [compiled, loaded] = [(); 2].map(|()| builder.build(&mock.context()).unwrap());
    assert_has(&compiled.notes()[0], "argument info");
    assert_eq!((loaded.cache_status(), run(&loaded)), (CacheStatus::Hit, 5));
    // Asked for by the caller, the flag fails as it does in C.
    assert!(
        builder
            .flag(opencl_program::BuildFlag::KernelArgInfo)
            .build(&mock.context())
            .is_err()
    );
}

#[test]
fn default_device_is_the_best_that_works() {
    let mock = Mock::new(&[]);
    let cases = [
        ("", 0),
        ("unavailable=0", 1),
        ("in_exclusive_use=0", 1),
        ("integrated=0", 1),
        ("integrated=0,in_exclusive_use=1", 0),
    ];
    for (settings, expected) in cases {
        let printed = stdout_of(&mut mock.scenario(&["context"], &format!("devices=2,{settings}")));
        assert_eq!(
            printed,
            format!("context for mock device {expected}\n"),
            "{settings}"
        );
    }
}
