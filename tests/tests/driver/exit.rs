//! `main` returns while builds or launches are under way.

use opencl_tests::{Folder, context, need, quick_or_full, scenario};
use std::env;

/// Each run has another number of them, and ends at another moment in them.
fn status_is_kept(how: &str, counts: &[usize]) {
    need!(context());
    let folder = Folder::with(&[]);
    let runs = match env::var("OPENCL_TEST_EXIT_RUNS") {
        Ok(runs) => runs.parse().unwrap(),
        Err(_) => quick_or_full(2, 100),
    };
    let mut failures = Vec::new();
    for (run, count) in (0..runs).zip(counts.iter().cycle()) {
        let delay_ms = (30 + run * 137) % 400;
        let mut command = scenario(&["exit", how, &count.to_string(), &delay_ms.to_string()]);
        let output = command.current_dir(folder.path("")).output().unwrap();
        if output.status.code() != Some(7) {
            let printed = String::from_utf8_lossy(&output.stderr);
            failures.push(format!(
                "{count} after {delay_ms} ms: {} {printed}",
                output.status
            ));
        }
    }
    assert!(
        failures.is_empty(),
        "{} of {runs} runs: {failures:#?}",
        failures.len()
    );
}

#[test]
fn exit_during_builds_on_threads_keeps_the_status() {
    status_is_kept("threads", &[2, 3, 1, 4, 5, 6, 7, 8]);
}

#[test]
fn exit_during_a_batch_keeps_the_status() {
    status_is_kept("batch", &[1, 2, 4]);
}

#[test]
fn exit_during_background_builds_keeps_the_status() {
    status_is_kept("async", &[30, 1, 8]);
}

#[test]
fn exit_with_work_queued_keeps_the_status() {
    status_is_kept("queued", &[1, 50, 8]);
}

#[test]
fn exit_while_a_thread_launches_keeps_the_status() {
    status_is_kept("launching", &[1, 4]);
}

#[test]
fn exit_from_another_thread_with_work_queued_keeps_the_status() {
    status_is_kept("from-a-thread", &[1, 50, 8]);
}
