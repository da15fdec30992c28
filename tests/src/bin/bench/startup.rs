//! The time to all kernels created: fresh processes, taken in turn, with controlled caches.

use crate::contestants::{
    BATCH, C_BINARIES, C_SAVING, C_SOURCE, Contestant, OCL, ONE_BY_ONE, OPENCL3, PYOPENCL, Stage,
};
use crate::report::{COLD, Samples, WARM};
use crate::workloads::{DARKTABLE, WORKLOADS, write_list};
use opencl_tests::{Folder, stdout_of};
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};
use tempfile::TempDir;

/// A warm contestant that takes less than this is run five times as often.
const QUICK_SECONDS: f64 = 2.0;
/// NVIDIA clears up after a batch's workers when the batch has ended, and would slow the next run.
const PAUSE_AFTER_COLD_RUN: Duration = Duration::from_secs(1);

/// Runs the `chosen` workloads, or all of them.
pub fn run(runs: usize, chosen: &[&str]) {
    let folder = env::current_exe().unwrap().with_file_name("");
    let platform = stdout_of(Command::new(folder.join("bench")).arg("platform"));
    let platform = platform.trim().to_owned();
    println!(
        "{platform}, {} cores",
        thread::available_parallelism().unwrap()
    );
    // Only PoCL leaves a part of its compiling to the first launch.
    let launches = platform.starts_with("Portable Computing Language");
    let mut stage = Stage {
        folder,
        platform,
        launch: None,
    };

    for (name, programs, launch) in WORKLOADS {
        if !chosen.is_empty() && !chosen.contains(&name) {
            continue;
        }
        stage.launch = launches.then_some(launch);
        let scratch = Folder::with(&[]);
        let list = write_list(&programs(&stage.folder, &scratch), &scratch);
        println!("\n{name}");
        match measure(&stage, &list, runs, name == DARKTABLE) {
            Ok(samples) if name == DARKTABLE => report_on_darktable(&stage, &samples),
            Ok(samples) => samples.print(),
            Err(reason) => println!("  C cannot build it here: {reason}"),
        }
    }
}

fn measure(stage: &Stage, list: &Path, runs: usize, with_all: bool) -> Result<Samples, String> {
    let cold = vec![C_SOURCE, ONE_BY_ONE, BATCH];
    let mut warm = vec![C_BINARIES, C_SOURCE, ONE_BY_ONE, BATCH];
    if with_all {
        warm.extend([PYOPENCL, OPENCL3, OCL]);
    }

    let filled = TempDir::new().unwrap();
    let kernels = stage.time(C_SAVING, list, filled.path())?.kernels;
    // One untimed run each fills whatever cache it has.
    warm.retain(|&contestant| {
        let outcome = stage.time(contestant, list, filled.path());
        let complain =
            |reason: &String| println!("  {} cannot run here: {reason}", contestant.label);
        outcome.inspect_err(complain).is_ok()
    });

    let mut samples = Samples::default();
    let mut take = |state, contestant: Contestant, caches: &Path| {
        let sample = stage.time(contestant, list, caches).unwrap();
        assert_eq!(sample.kernels, kernels, "kernels of {}", contestant.label);
        samples.add(state, contestant, sample);
        sample
    };
    for _ in 0..runs {
        let mut again = warm.clone();
        for _ in 0..5 {
            again.retain(|&contestant| {
                take(WARM, contestant, filled.path()).seconds < QUICK_SECONDS
            });
        }
        for &contestant in &cold {
            take(COLD, contestant, TempDir::new().unwrap().path());
            thread::sleep(PAUSE_AFTER_COLD_RUN);
        }
    }
    Ok(samples)
}

/// The usual report, the comparisons with other libraries, and the file that `chart` draws.
fn report_on_darktable(stage: &Stage, samples: &Samples) {
    samples.print();
    samples.print_against_others();
    let mut calls = Command::new(stage.folder.join("calls"));
    print!(
        "{}",
        stdout_of(calls.env("BENCH_PLATFORM", &stage.platform))
    );

    let name = stage.platform.replace(|c: char| !c.is_alphanumeric(), "");
    let file = stage.folder.join(format!("results-{name}.tsv"));
    fs::write(file, samples.to_rows(&stage.platform)).unwrap();
}
