//! The manners of drivers that CI cannot run.

use opencl_program::{
    Buffer, CacheStatus, ErrorKind, EventStatus, LaunchBuilder, Queue, sub_group_info,
};
use opencl_tests::executor::block_on;
use opencl_tests::mock::{Mock, log_setting, source};
use opencl_tests::{assert_has, run, stdout_of, uncached};
use std::time::Duration;

const AMD: &str = "AMD Accelerated Parallel Processing";

#[test]
fn amd_runs_a_required_group_past_the_devices_limit() {
    for (settings, runs) in [(&[("name", AMD)][..], true), (&[], false)] {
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

/// AMD's source has this status for several devices that fail.
#[test]
fn invalid_operation_from_a_build_gives_every_devices_log() {
    let mock = Mock::new(&[("devices", "2"), ("build_error", "-59")]);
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

/// Gives `action` a launch of `size` work-items on the mock.
fn with_launch<T>(mock: &Mock, size: usize, action: impl FnOnce(LaunchBuilder<'_>) -> T) -> T {
    let context = mock.context();
    let kernel = crate::built(&context, &source(1)).kernel("k").unwrap();
    let queue = Queue::new(&context, context.device()).unwrap();
    let buffer = Buffer::from_slice(&context, &[0]).unwrap();
    action(queue.launch_builder(&kernel, size).arg(&buffer))
}

#[test]
fn launch_past_32_bits_is_refused_where_the_driver_would_cut_it() {
    for (name, driver, runs) in [
        ("rusticl", "24.1.7", false),
        ("rusticl", "24.2.0", true),
        ("rusticl", "unheard of", false),
        (AMD, "1", false),
        ("clvk", "1", false),
    ] {
        let mock = Mock::new(&[("name", name), ("driver", driver)]);
        // SAFETY: the mock's kernels write one `int`.
        let launched = with_launch(&mock, (1 << 32) + 64, |launch| unsafe { launch.launch() });
        let refusal = launched.err().map(|error| error.kind());
        assert_eq!(
            refusal,
            (!runs).then_some(ErrorKind::WorkSize),
            "{name} {driver}"
        );
    }
}

#[test]
fn clvk_is_not_given_more_local_memory_than_it_has() {
    for (bytes, runs) in [("32768", true), ("32769", false)] {
        let mock = Mock::new(&[("name", "clvk"), ("local_arrays", bytes)]);
        // SAFETY: the mock's kernels write one `int`.
        let launched = with_launch(&mock, 1, |launch| unsafe { launch.launch() });
        assert_eq!(launched.is_ok(), runs);
    }
}

#[test]
fn clvk_times_one_launch_and_not_its_batch() {
    let mock = Mock::new(&[("name", "clvk")]);
    // SAFETY: the mock's kernels write one `int`.
    let timing = with_launch(&mock, 1, |launch| unsafe { launch.time(20) }).unwrap();
    assert_eq!(timing.median(), Duration::from_micros(1));
}

#[test]
fn device_that_has_no_profiling_queue_is_timed_by_the_host() {
    let mock = Mock::new(&[("no_clock", "1")]);
    // SAFETY: the mock's kernels write one `int`.
    let timing = with_launch(&mock, 1, |launch| unsafe { launch.time(3) }).unwrap();
    assert!(!timing.is_device_time());
}

/// Without that wait, the host's memory may be stale on Intel's newest GPUs.
#[test]
fn event_that_is_seen_to_be_complete_is_also_waited_for() {
    let mock = Mock::new(&[]);
    with_launch(&mock, 1, |launch| {
        // SAFETY: the mock's kernels write one `int`.
        let [awaited, asked] = [(); 2].map(|()| unsafe { launch.launch_with_event() }.unwrap());
        block_on(&awaited).unwrap();
        assert_eq!(mock.count("clWaitForEvents"), 1);
        assert_eq!(asked.status().unwrap(), EventStatus::COMPLETE);
        assert_eq!(mock.count("clWaitForEvents"), 2);
    });
}

#[test]
fn opencl_2_0_answers_about_sub_groups_through_the_extension() {
    let mock = Mock::new(&[("version", "2.0"), ("extensions", "cl_khr_subgroups")]);
    let context = mock.context();
    let kernel = crate::built(&context, &source(1)).kernel("k").unwrap();
    let count = kernel.sub_group_info(
        context.device(),
        sub_group_info::SubGroupCountForNdrange,
        &[130],
    );
    assert_eq!(count.unwrap(), 3);
    let later = kernel.sub_group_info(context.device(), sub_group_info::MaxNumSubGroups, &[]);
    assert_has(later.unwrap_err(), "needs OpenCL 2.1");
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
