//! A tuner on a real driver.

use crate::typed::generated::particles::{Kernels, SumArgs};
use crate::{applies, is, queue, this_test_alone};
use opencl_program::tune::{Outcome, Report, Trial, Tuned};
use opencl_program::{Buffer, Cache, LocalArray, NullBuffer, Queue, Result, Tuner, WorkSize};
use opencl_tests::{
    Folder, assert_has, context, kernel_writing, need, run_on, stdout_of, uncached, unsupported,
};
use std::cell::Cell;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, mem};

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

/// `slow` writes four ones only with four steps.
const THREE_KERNELS: &str = "\
kernel void quick(global int *o) { o[get_global_id(0)] = 1; }
kernel void slow(global int *o) { o[get_global_id(0)] = get_global_id(0) < STEPS; }
kernel void other(global int *o) { o[get_global_id(0)] = 1; }";

/// Verifies that `name` writes four ones. Its time is made up: `STEPS` seconds away from `best`.
fn verify(queue: &Queue, trial: Trial<'_>, name: &str, best: usize) -> Result<Duration> {
    let out = Buffer::<i32>::zeroed(queue.context(), 4)?;
    // As typed kernels do, it has them all, so only its launch shows which one it times.
    let [quick, slow, other] = ["quick", "slow", "other"].map(|own| trial.program().kernel(own));
    let kernel = [quick?, slow?, other?]
        .into_iter()
        .find(|own| own.name() == name);
    // SAFETY: each work-item writes its own element.
    unsafe { queue.launch(&kernel.unwrap(), 4, &[&out]) }?;
    if queue.read(&out)? != [1; 4] {
        return Err(trial.reject("some values are wrong"));
    }
    let steps = trial.variant().number("STEPS")?;
    Ok(Duration::from_secs(1 + steps.abs_diff(best) as u64))
}

#[test]
fn searches_of_different_kernels_keep_their_own_winners_under_one_key() {
    let queue = need!(queue());
    let folder = Folder::with(&[("k.cl", THREE_KERNELS)]);
    let tuner = || Tuner::new(folder.builder("k.cl")).define("STEPS", [2, 4]);
    let outcome = |tuned: Result<Tuned>| {
        let tuned = tuned.unwrap();
        (
            tuned.variant().number("STEPS").unwrap(),
            tuned.report().is_some(),
        )
    };
    for searches in [true, false] {
        // The second closure would reject the first one's winner.
        let quick = tuner().tune(&queue, |trial| verify(&queue, trial, "quick", 2));
        let slow = tuner().tune(&queue, |trial| verify(&queue, trial, "slow", 2));
        assert_eq!([quick, slow].map(outcome), [(2, searches), (4, searches)]);
    }

    // One closure on one line, for which every winner is right.
    let trials = Cell::new(0);
    let tune = |(name, best)| {
        outcome(tuner().key("any").tune(&queue, |trial| {
            trials.set(trials.get() + 1);
            verify(&queue, trial, name, best)
        }))
    };
    let both = [("quick", 2), ("other", 4)];
    assert_eq!(both.map(tune), [(2, true), (4, true)]);
    trials.set(0);
    assert_eq!(both.map(tune), [(2, false), (4, false)]);
    assert_eq!(trials.get(), 3);
}

#[test]
fn closures_that_launch_the_same_kernels_are_told_apart_by_which_they_time() {
    let queue = need!(queue());
    let folder = Folder::with(&[("k.cl", THREE_KERNELS)]);
    let out = Buffer::<i32>::zeroed(queue.context(), 1).unwrap();
    let searches = |timed| {
        let tuner = Tuner::new(folder.builder("k.cl")).define("STEPS", [4]);
        let tuned = tuner.trial_budget(1).tune(&queue, |trial| {
            verify(&queue, trial, "quick", 4)?;
            verify(&queue, trial, "other", 4)?;
            let kernel = trial.program().kernel(timed)?;
            // SAFETY: one work-item writes the one element.
            Ok(unsafe { queue.launch_builder(&kernel, 1).arg(&out).time(1) }?.median())
        });
        tuned.unwrap().report().is_some()
    };
    let order = ["quick", "other", "quick", "other"];
    assert_eq!(order.map(searches), [true, true, false, false]);
}

#[test]
fn reference_that_the_first_trial_computes_costs_no_search() {
    let queue = need!(queue());
    let folder = Folder::with(&[("k.cl", THREE_KERNELS)]);
    let searches = || {
        let mut is_first = true;
        let tuner = Tuner::new(folder.builder("k.cl")).define("STEPS", [2, 4]);
        let tuned = tuner.tune(&queue, |trial| {
            if mem::take(&mut is_first) {
                verify(&queue, trial, "other", 4)?;
            }
            verify(&queue, trial, "quick", 4)
        });
        tuned.unwrap().report().is_some()
    };
    assert_eq!([searches(), searches()], [true, false]);
}

#[test]
fn variant_that_faults_on_a_gpu_ends_the_search_and_the_next_run_skips_it() {
    if !applies(is(&need!(context()), "NVIDIA")) {
        return;
    }
    let Some(folder) = env::var_os("TUNED_FOLDER") else {
        let folder = Folder::with(&[("k.cl", "kernel void k(global int *o) { o[AT] = 1; }")]);
        let mut alone = this_test_alone(&[]).unwrap();
        let mut run = || stdout_of(alone.env("TUNED_FOLDER", folder.path("")));
        assert_has(run(), "the tuner was running AT=1L << 40");
        return assert_has(run(), "did not run: it faulted on the device");
    };
    let (queue, folder) = (queue().unwrap(), PathBuf::from(folder));
    let out = Buffer::from_slice(queue.context(), &[0, 0]).unwrap();
    let builder = uncached().file(folder.join("k.cl"));
    let tuner = Tuner::new(builder.cache(Cache::at(folder.join("cache"))));
    let tuned = tuner
        .define("AT", ["0", "1L << 40", "1"])
        .tune(&queue, |trial| {
            let kernel = trial.program().kernel("k")?;
            // SAFETY: the write is on the GPU, whose protection stops it. This process ends soon after.
            Ok(unsafe { queue.launch_builder(&kernel, 1).arg(&out).time(1) }?.median())
        });
    match tuned {
        Ok(tuned) => println!("{}", tuned.report().unwrap()),
        Err(error) => println!("{error}"),
    }
}
