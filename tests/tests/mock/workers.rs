//! Batches and worker processes.

use opencl_program::{Batch, CacheStatus, ErrorKind, ProgramBuilder, Worker};
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, eventually, executable, run, stdout_of, uncached};
use std::collections::HashSet;
use std::fs;
use std::process::Command;
use std::time::Duration;

fn worker() -> Worker {
    Worker::at(executable("scenario"))
}

#[test]
fn crash_and_hang_cost_only_their_own_programs() {
    let mock = Mock::new(&[]);
    let sources = [
        source(0),
        "MOCK_CRASH".into(),
        source(2) + "MOCK_NOISE",
        "MOCK_HANG".into(),
        "SYNTAX_ERROR".into(),
        source(5),
    ];
    let mut builders = sources.map(|text| {
        ProgramBuilder::new()
            .source("k.cl", text)
            .cache(mock.folder.cache())
    });
    builders[3] = builders[3]
        .clone()
        .worker(worker().timeout(Duration::from_millis(300)));
    for jobs in [1, 3] {
        let mut seen = Vec::new();
        let batch = Batch::new()
            .jobs(jobs)
            .worker(worker())
            .on_progress(|progress| seen.push((progress.finished, progress.total, progress.index)));
        let results = batch.build(&mock.context(), &builders);
        let outcomes: Vec<_> = results
            .iter()
            .map(|result| result.as_ref().map(run).map_err(|error| error.kind()))
            .collect();
        assert_eq!(
            outcomes,
            [
                Ok(0),
                Err(ErrorKind::Crashed),
                Ok(2),
                Err(ErrorKind::TimedOut),
                Err(ErrorKind::Build),
                Ok(5)
            ]
        );
        let status = if cfg!(windows) {
            "0xc000001d"
        } else {
            "(SIGABRT)"
        };
        assert_has(results[1].as_ref().unwrap_err(), status);
        assert_has(
            results[1].as_ref().unwrap_err(),
            "it printed:\nmock: last words",
        );
        assert_eq!(
            results[4].as_ref().unwrap_err().logs()[0].1.to_string(),
            "log of device 0"
        );
        assert_eq!(
            results[0].as_ref().unwrap().cache_status(),
            if jobs == 1 {
                CacheStatus::Miss
            } else {
                CacheStatus::Hit
            }
        );
        assert!(
            seen.iter()
                .enumerate()
                .all(|(count, &(finished, total, _))| (finished, total) == (count + 1, 6))
        );
        assert_eq!(
            seen.iter()
                .map(|progress| progress.2)
                .collect::<HashSet<_>>()
                .len(),
            6
        );
    }
    assert_eq!(
        mock.count("compiles"),
        0,
        "nothing was compiled in this process"
    );
}

#[test]
fn batch_loads_hits_and_repairs_entries_whether_or_not_the_driver_loads_in_parallel() {
    for platform in ["Mock", "NVIDIA CUDA"] {
        let mock = Mock::new(&[("name", platform)]);
        let builder = |value| {
            ProgramBuilder::new()
                .source("k.cl", source(value))
                .cache(mock.folder.cache())
        };
        let hits = || {
            let programs = Batch::new()
                .build(&mock.context(), (0..20).map(builder))
                .into_iter()
                .map(Result::unwrap);
            let checked = programs
                .zip(0..)
                .inspect(|(program, value)| assert_eq!(run(program), *value));
            checked
                .filter(|(program, _)| program.cache_status() == CacheStatus::Hit)
                .count()
        };
        assert_eq!([hits(), hits()], [0, 20]);
        fs::write(&mock.folder.cache_files("clcache")[0], "cut").unwrap();
        assert_eq!([hits(), hits()], [19, 20]);
    }
}

#[test]
fn empty_batch_and_missing_file_are_fine() {
    let mock = Mock::new(&[]);
    assert!(Batch::new().build(&mock.context(), &[]).is_empty());
    let results = Batch::new().build(
        &mock.context(),
        &[
            mock.folder.builder("none.cl"),
            uncached().source("k.cl", source(1)),
        ],
    );
    assert_eq!(
        (
            results[0].as_ref().unwrap_err().kind(),
            run(results[1].as_ref().unwrap())
        ),
        (ErrorKind::Source, 1)
    );
}

fn is_running(process: i32) -> bool {
    if cfg!(wine) {
        let list = stdout_of(Command::new("winedbg").args(["--command", "info proc"]));
        return list.contains(&format!(" {process:08x} "));
    }
    fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn worker_does_not_outlive_a_killed_parent() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", "MOCK_HANG");
    let temporary = mock.folder.write("tmp/keep", "").with_file_name("");
    let mut parent = mock
        .scenario(&["isolated", "k.cl"], "")
        .env(opencl_tests::TEMP_VARIABLE, &temporary)
        .spawn()
        .unwrap();
    eventually(|| mock.tally().len() == 1);
    let worker_runs = || is_running(mock.tally()[0].0);
    assert!(worker_runs());
    parent.kill().unwrap();
    parent.wait().unwrap();
    eventually(|| !worker_runs());
    assert_eq!(
        fs::read_dir(temporary).unwrap().count(),
        1,
        "its folder is gone too"
    );
}

#[test]
fn worker_sees_every_driver_though_the_loader_cuts_their_list() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(3));
    assert_has(
        stdout_of(
            mock.scenario(&["isolated", "k.cl"], "listed=1")
                .env("OCL_ICD_FILENAMES", "other:mock"),
        ),
        "value=3",
    );
}

#[test]
fn executable_that_is_no_worker_is_a_clear_error() {
    let mock = Mock::new(&[]);
    // Under valgrind a failed `exec` shows only as an exit status, so the system's reason is not
    // checked.
    let reasons = [
        (
            "/no/such/clprog",
            "cannot use `/no/such/clprog` as a worker",
        ),
        (
            if cfg!(windows) { "hostname" } else { "true" },
            ": 0). Does it call `Worker::init`?",
        ),
    ];
    for (executable, reason) in reasons {
        let error = uncached()
            .source("k.cl", source(1))
            .worker(Worker::at(executable))
            .build(&mock.context())
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Worker);
        assert_has(error, reason);
    }
}
