//! A tuner on a real driver.

use crate::typed::generated::particles::{Kernels, SumArgs};
use crate::{is, queue};
use opencl_program::tune::{Outcome, Report, Trial};
use opencl_program::{Buffer, LocalArray, NullBuffer, Tuner, WorkSize};
use opencl_tests::{Folder, assert_has, kernel_writing, need, run_on, uncached, unsupported};
use std::time::Duration;

/// It writes 1, unless it takes no steps.
const SOURCE: &str = "\
kernel void k(global int *o) {
    volatile int done = 0;
    for (int i = 0; i < STEPS; i++) done = done * 0 + 1;
    if (get_global_id(0) == 0) *o = done;
}";

fn outcomes(report: &Report) -> Vec<(String, Outcome)> {
    let rows = report.rows().iter();
    rows.map(|row| (row.variant().to_string(), row.outcome()))
        .collect()
}

#[test]
fn variants_that_do_not_build_launch_or_compute_are_skipped() {
    let queue = need!(queue());
    let folder = Folder::with(&[("k.cl", SOURCE)]);
    let out = Buffer::<i32>::zeroed(queue.context(), 1).unwrap();
    let trial = |trial: Trial<'_>| {
        let group = trial.variant().number("group")?;
        let kernel = trial.program().kernel("k")?;
        let launch = queue.launch_builder(&kernel, WorkSize::grouped([group], [group]));
        queue.fill(&out, .., 0)?;
        // SAFETY: one work-item writes the one element.
        let timing = unsafe { launch.arg(&out).time(trial.runs()) }?;
        match queue.read(&out)?[0] {
            1 => Ok(timing.median()),
            other => Err(trial.reject(format_args!("it wrote {other}"))),
        }
    };
    let tuner = || {
        Tuner::new(folder.builder("k.cl"))
            .define("STEPS", ["0", "undeclared", "9"])
            .parameter("group", [1 << 20, 1])
    };
    let tuned = tuner().tune(&queue, trial).unwrap();
    let report = tuned.report().unwrap();
    let expected = [
        ("STEPS=9 group=1", Outcome::Timed),
        ("STEPS=0 group=1048576", Outcome::TrialFailed),
        ("STEPS=0 group=1", Outcome::WrongResult),
        ("STEPS=9 group=1048576", Outcome::TrialFailed),
        ("STEPS=undeclared group=1048576", Outcome::BuildFailed),
        ("STEPS=undeclared group=1", Outcome::BuildFailed),
    ];
    assert_eq!(
        outcomes(report),
        expected.map(|(own, outcome)| (own.to_owned(), outcome))
    );
    assert_has(report, "gave a wrong result: it wrote 0");
    assert_has(report, "k.cl:3:");

    let stored = tuner().tune(&queue, trial).unwrap();
    assert!(stored.report().is_none() && stored.variant() == tuned.variant());
    assert_eq!(run_on(stored.program(), queue.device()).unwrap(), 1);
}

#[test]
fn generated_kernels_are_tuned_and_a_define_that_breaks_their_types_ends_the_search() {
    let queue = need!(queue());
    let folder = Folder::with(&[]);
    let sums = Buffer::<i32>::zeroed(queue.context(), 4).unwrap();
    let args = SumArgs {
        values: &NullBuffer,
        tile: LocalArray::new(8),
        sums: &sums,
    };
    let tuner = || Tuner::new(Kernels::builder().cache(folder.cache())).define("GROUP", [2]);
    let trial = |trial: Trial<'_>| {
        let kernels = Kernels::from_program(trial.program().clone())?;
        // SAFETY: there are four groups of two, so the tile and the sums have room.
        let timing = unsafe { kernels.sum_builder(&queue, 8, &args).time(trial.runs()) }?;
        Ok(timing.median())
    };
    let error = tuner()
        .define("AMOUNT", ["long", "float"])
        .tune(&queue, trial)
        .unwrap_err();
    assert_has(error, "the kernel `weigh` does not take");
    tuner().tune(&queue, trial).unwrap();
    assert_eq!(queue.read(&sums).unwrap(), [2; 4]);

    let stored = tuner().tune(&queue, trial).unwrap();
    assert!(stored.report().is_none());
    Kernels::from_program(stored.program().clone()).unwrap();
}

#[test]
fn define_that_the_source_replaces_gets_a_note_and_no_stored_winner() {
    let queue = need!(queue());
    let builder = uncached().source("k.cl", format!("#define V 7\n{}", kernel_writing("V")));
    let folder = Folder::with(&[]);
    let tuned = Tuner::new(builder.cache(folder.cache())).define("V", [7, 8]);
    let tuned = tuned.tune(&queue, |_| Ok(Duration::from_secs(1))).unwrap();
    if is(queue.context(), "rusticl") && tuned.report().unwrap().notes().is_empty() {
        return unsupported("warnings of a build that succeeds");
    }
    assert_has(tuned.report().unwrap(), "note: k.cl:1:9 defines `V` again");
    assert_eq!(folder.cache_files("cltune").len(), 0);
}
