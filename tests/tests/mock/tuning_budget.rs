//! A tuner in a large space: its budget, stopping it, and going on.

use crate::tuning::{queue_on, seconds};
use crate::tuning_again::tune_and_list;
use opencl_program::tune::{Stage, Trial, Tuned};
use opencl_program::{ErrorKind, Result, Tuner};
use opencl_tests::mock::{Mock, source};
use opencl_tests::{Folder, assert_has, assert_kind, stdout_of, uncached};
use std::collections::BTreeSet;
use std::time::Duration;

fn tuner<'a>() -> Tuner<'a> {
    Tuner::new(uncached().source("k.cl", source(1)))
}

fn tried(tuned: &Tuned) -> usize {
    tuned.report().unwrap().rows().len()
}

/// It is least where each axis has its own number in `best`.
fn bowl(trial: Trial<'_>, best: &[(&str, usize)]) -> Result<Duration> {
    let mut seconds = 10;
    for (axis, best) in best {
        seconds += trial.variant().number(axis)?.abs_diff(*best).pow(2);
    }
    Ok(Duration::from_secs(seconds as u64))
}

#[test]
fn budget_finds_the_best_of_a_million_variants() {
    let mock = Mock::new(&[]);
    let best = [("a", 7), ("b", 0), ("c", 3), ("d", 9), ("e", 5), ("f", 2)];
    let with_axis = |tuner: Tuner<'static>, (axis, _): &(&str, _)| tuner.parameter(*axis, 0..10);
    let mut trials = 0;
    let tuner = best.iter().fold(tuner(), with_axis).trial_budget(400);
    let tuned = tuner.tune(&queue_on(&mock), |trial| {
        trials += 1;
        bowl(trial, &best)
    });
    let tuned = tuned.unwrap();
    assert_eq!(tuned.variant().to_string(), "a=7 b=0 c=3 d=9 e=5 f=2");
    assert!((350..=400).contains(&trials), "{trials}");
    assert_has(tuned.report().unwrap(), " of 1000000 variants");
}

#[test]
fn filters_come_before_the_limit_of_a_million_combinations() {
    let mock = Mock::new(&[]);
    let wide = tuner().parameter("V", 1..=1024).parameter("y", 1..=1024);
    let wide = wide.filter(|own| {
        let items = own.number("V")? * own.number("y")?;
        Ok(items.is_power_of_two() && items <= 1024)
    });
    assert_eq!(tried(&wide.tune(&queue_on(&mock), seconds).unwrap()), 66);

    let endless = tuner().parameter("V", 0_u64..).trial_budget(1);
    let error = endless.tune(&queue_on(&mock), seconds).unwrap_err();
    assert_has(error, "`V` has more than 2000000 values");
}

#[test]
fn only_what_is_timed_is_built_and_no_budget_of_trials_is_passed() {
    for budget in [1, 2, 5, 12, 40] {
        let mock = Mock::new(&[]);
        let tuner = tuner().define("V", 1..1000).trial_budget(budget);
        let (tuned, trials) = tune_and_list(tuner, &queue_on(&mock));
        assert!(trials.len() <= budget, "{trials:?}");
        assert_eq!(mock.count("compiles") as usize, tried(&tuned), "{budget}");
    }
}

#[test]
fn seed_chooses_the_sample() {
    let mock = Mock::new(&[]);
    let trials = |seed| {
        let tuner = tuner().parameter("V", 1..1000).trial_budget(12).seed(seed);
        tune_and_list(tuner, &queue_on(&mock)).1
    };
    assert_eq!(trials(1), trials(1));
    assert_ne!(trials(1), trials(2));
}

#[test]
fn time_that_is_up_still_gives_a_variant_that_works() {
    let mock = Mock::new(&[]);
    let tuner = || tuner().define("V", 1..1000).time_budget(Duration::ZERO);
    let mut trials = 0;
    let tuned = tuner().tune(&queue_on(&mock), |trial| {
        trials += 1;
        match trials {
            ..3 => Err(trial.reject("no")),
            _ => seconds(trial),
        }
    });
    assert_eq!(tried(&tuned.unwrap()), 3);
    assert_eq!((trials, mock.count("compiles")), (3, 3));

    let none = tuner().parameter("V", 1..1000);
    let none = none.tune(&queue_on(&mock), |trial| Err(trial.reject("no")));
    let error = assert_kind(none, ErrorKind::NoVariant);
    assert_has(error, "skipped 100 of the 999 variants");
}

#[test]
fn later_run_goes_on_with_a_larger_budget_or_on_request() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = Folder::with(&[("k.cl", &source(1))]);
    let tuner = || Tuner::new(folder.builder("k.cl")).parameter("V", 1..=100);
    let run = |tuner: Tuner<'_>| tuner.tune(&queue, seconds).unwrap();
    let mut before = tried(&run(tuner().trial_budget(10)));
    for smaller in [10, 3] {
        assert!(run(tuner().trial_budget(smaller)).report().is_none());
    }
    let goes_on = [
        tuner().trial_budget(10).resume(true),
        tuner().trial_budget(20),
        tuner(),
    ];
    for tuned in goes_on.map(run) {
        assert_eq!(tuned.report().unwrap().resumed(), before);
        assert!(tried(&tuned) > before);
        before = tried(&tuned);
    }
    assert_eq!(before, 100);
    let complete = run(tuner().trial_budget(500).resume(true));
    assert!(complete.report().is_none() && complete.variant().to_string() == "V=1");
}

#[test]
fn closure_or_progress_stops_the_search_and_the_best_so_far_wins() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = Folder::with(&[("k.cl", &source(1))]);
    let tuner = || Tuner::new(folder.builder("k.cl")).parameter("V", [9, 5, 7, 3, 8, 1]);
    let mut last = 0;
    let stopped = tuner().tune(&queue, |trial| {
        last = trial.variant().number("V")?;
        if last == 7 {
            trial.stop();
        }
        seconds(trial)
    });
    let stopped = stopped.unwrap();
    assert_eq!((&*stopped.variant().to_string(), last), ("V=5", 7));
    assert_has(stopped.report().unwrap(), "tried 3 of 6 variants");
    assert_eq!(tune_and_list(tuner(), &queue).1, ["V=5"]);

    let good_enough = tuner().resume(true).on_progress(|progress| {
        if progress.best <= Some(Duration::from_secs(3)) {
            assert_eq!((progress.tried, progress.variant_count), (4, 6));
            progress.stop();
        }
    });
    let (tuned, _) = tune_and_list(good_enough, &queue);
    assert_eq!((&*tuned.variant().to_string(), tried(&tuned)), ("V=3", 4));
}

#[test]
fn stop_before_the_builds_compiles_nothing() {
    let mock = Mock::new(&[]);
    let tuner = tuner().define("V", 1..50).on_progress(|progress| {
        if progress.stage == Stage::Building {
            progress.stop();
        }
    });
    assert_kind(tuner.tune(&queue_on(&mock), seconds), ErrorKind::Aborted);
    assert_eq!(mock.count("compiles"), 0);
}

#[test]
fn full_search_of_many_programs_goes_in_rounds_and_builds_each_once() {
    let mock = Mock::new(&[]);
    let mut rounds = Vec::new();
    let tuner = tuner().parameter("p", [1, 2]).define("V", 1..=300);
    let tuner = tuner.on_progress(|now| {
        rounds.extend((now.stage == Stage::Building && now.finished == 0).then_some(now.total));
    });
    let tuned = tuner.tune(&queue_on(&mock), seconds).unwrap();
    assert_eq!(tuned.variant().number("V").unwrap(), 1);
    assert_eq!((tried(&tuned), mock.count("compiles")), (600, 300));
    assert_eq!(rounds, [256, 44]);
}

#[test]
fn rounds_share_their_workers() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    let values: Vec<String> = (1..60).map(|length| "v".repeat(length)).collect();
    let mut command = mock.scenario(&["tune", "key", "0"], "");
    let printed = stdout_of(command.args(&values).env("TRIAL_BUDGET", "200"));
    assert_has(printed, "tried 59 of 59 variants");
    let compilers: BTreeSet<_> = mock
        .tally()
        .into_iter()
        .map(|(process, _)| process)
        .collect();
    let cores = std::thread::available_parallelism().unwrap().get();
    assert!(compilers.len() <= cores, "{compilers:?}");
}
