//! Builds in a process that is exiting, is short of resources, or competes with others.

use opencl_program::Worker;
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, eventually, executable, failure_of, run, stdout_of, uncached};
use std::fs;
use std::process::{Command, Stdio};

#[test]
fn exit_waits_for_threads_though_the_compiler_registers_newer_handlers() {
    let mock = Mock::new(&[]);
    for (how, count) in [("threads", "3"), ("batch", "1")] {
        let settings = "late_handlers=1,build_ms=40";
        failure_of(
            &mut mock.scenario(&["exit", how, count, "100"], settings),
            7,
        );
    }
}

#[test]
fn background_builds_that_have_not_begun_at_exit_never_do() {
    let mock = Mock::new(&[]);
    let settings = "name=Intel(R) OpenCL,build_ms=1000";
    failure_of(
        &mut mock.scenario(&["exit", "async", "30", "300"], settings),
        7,
    );
    assert!(mock.tally().len() <= 2, "{:?}", mock.tally());
}

#[test]
fn compile_that_outlasts_the_wait_does_not_change_the_status() {
    let mock = Mock::new(&[]);
    failure_of(
        &mut mock.scenario(&["exit", "threads", "1", "300"], "build_ms=60000"),
        7,
    );
}

#[test]
#[cfg_attr(windows, ignore = "only Unix has `ulimit`")]
fn batch_builds_all_with_little_address_space_or_no_threads() {
    let mock = Mock::new(&[]);
    for limit in ["memory", "threads"] {
        let mut command =
            mock.scenario(&["limited", limit, "16", "200"], "name=rusticl,build_ms=2");
        assert_has(stdout_of(&mut command), "built 200\n");
    }
}

#[test]
fn batch_tries_again_alone_what_failed_for_lack_of_resources() {
    let mock = Mock::new(&[]);
    let context = mock.context();
    let builder = uncached().source("k.cl", source(4));
    builder.build(&context).unwrap();
    mock.set("fail_call", &(mock.count("calls") + 1).to_string());
    let results = opencl_program::Batch::new().build(&context, [builder]);
    assert_eq!(mock.get("failed"), "clCreateProgramWithSource");
    assert_eq!(run(results[0].as_ref().unwrap()), 4);
}

#[test]
fn processes_that_waited_for_a_failing_program_do_not_wait_for_each_other() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", "SYNTAX_ERROR");
    let start = |settings| {
        let mut command = mock.scenario(&["build", "k.cl"], settings);
        command.stdout(Stdio::null()).spawn().unwrap()
    };
    let mut first = start("build_ms=2000");
    eventually(|| mock.tally().len() == 1);
    // These never end, so all three compile only if none waits for another.
    let others = [(); 3].map(|()| start("hold=1"));
    first.wait().unwrap();
    let locks_held_by_others = || mock.folder.cache_files("cllock").len();
    // Well before the wait limit, after which they would go on anyway.
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(6);
    eventually(|| mock.tally().len() == 4 || std::time::Instant::now() > deadline);
    let outcome = (mock.tally().len(), locks_held_by_others());
    for mut other in others {
        other.kill().and_then(|()| other.wait()).unwrap();
    }
    assert_eq!(outcome, (4, 0));
}

#[test]
#[cfg_attr(windows, ignore = "Windows does not let a running file be removed")]
fn worker_starts_after_its_executable_has_been_replaced() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(5));
    // Another process copies it. If we did, a child of another test could inherit the open file.
    stdout_of(
        Command::new("cp")
            .arg(executable("scenario"))
            .arg(mock.folder.path("app")),
    );
    let mut command = Command::new(mock.folder.path("app"));
    mock.prepare(command.args(["replaced", "k.cl"]), "");
    assert_has(stdout_of(&mut command), "value=5");
}

#[test]
#[cfg_attr(windows, ignore = "only Unix has signals")]
fn interrupt_from_the_terminal_leaves_no_folder() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", "MOCK_HANG");
    let temporary = mock.folder.path("tmp");
    fs::create_dir(&temporary).unwrap();
    let mut command = mock.scenario(&["isolated", "k.cl"], "");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut parent = command
        .env(opencl_tests::TEMP_VARIABLE, &temporary)
        .spawn()
        .unwrap();
    eventually(|| mock.tally().len() == 1);
    // A terminal signals the whole group. Unlike `SIGINT`, no shell has made us ignore `SIGTERM`.
    #[cfg(unix)]
    // SAFETY: the group is the child's own.
    unsafe {
        libc::killpg(parent.id() as i32, libc::SIGTERM)
    };
    parent.wait().unwrap();
    eventually(|| fs::read_dir(&temporary).unwrap().count() == 0);
}

#[test]
fn test_can_be_its_own_worker() {
    let worker = Worker::init_in_test();
    let description = format!("{worker:?}");
    let mock = Mock::new(&[]);
    let builder = uncached().source("k.cl", source(6)).worker(worker);
    assert_eq!(run(&builder.build(&mock.context()).unwrap()), 6);
    assert_eq!(mock.count("compiles"), 0);
    // The harness runs only the test that is named exactly.
    assert_has(
        description,
        r#""--exact", "--include-ignored", "--nocapture", "pressure::test_can_be"#,
    );
}

#[test]
#[cfg_attr(windows, ignore = "only Unix has `ulimit`")]
fn entry_past_the_file_size_limit_is_only_a_note() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(2) + &" ".repeat(8000));
    let printed = stdout_of(&mut mock.scenario(&["confined", "file-size", "k.cl"], ""));
    assert_has(&printed, "value=2 cache=Miss");
    assert_has(&printed, "`ulimit -f`");
}

#[test]
fn named_worker_isolates_pocl_when_it_gives_no_bitcode() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(3));
    let settings = "name=Portable Computing Language,type=cpu";
    let mut command = mock.scenario(&["isolated", "k.cl"], settings);
    command.env("OPENCL_PROGRAM_CACHE", "off");
    assert_has(
        stdout_of(&mut command),
        "value=3 cache=Bypassed(Off) notes=[]",
    );
    assert_eq!(mock.tally().len(), 2, "the worker's object and its program");
}
