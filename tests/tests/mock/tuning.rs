//! A tuner's search, with times that are made up.

use opencl_program::tune::{Outcome, Stage, Trial};
use opencl_program::{Context, ErrorKind, Queue, Result, Tuner};
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, stdout_of, uncached};
use serde_json::json;
use std::time::Duration;

pub fn queue_on(mock: &Mock) -> Queue {
    let context = mock.context();
    Queue::new(&context, context.device()).unwrap()
}

fn tuner<'a>() -> Tuner<'a> {
    Tuner::new(uncached().source("k.cl", source(1)))
}

/// As many seconds as the axis `V` says.
pub fn seconds(trial: Trial<'_>) -> Result<Duration> {
    Ok(Duration::from_secs(trial.variant().number("V")? as u64))
}

#[test]
fn parameters_take_no_build_and_nothing_compiles_beside_a_trial() {
    let mock = Mock::new(&[]);
    let tuner = tuner().parameter("group", [8, 4, 2]).define("V", [3, 1, 2]);
    let tuner = tuner.filter(|variant| Ok(variant.number("V")? != 1));
    let tuner = tuner.filter(|variant| Ok(variant.number("group")? != 2));
    let tuned = tuner.tune(&queue_on(&mock), |trial| {
        assert_eq!(mock.count("compiles"), 2);
        Ok(seconds(trial)? * trial.variant().number("group")? as u32)
    });
    let tuned = tuned.unwrap();
    assert_eq!(tuned.variant().to_string(), "group=4 V=2");
    assert_eq!(tuned.report().unwrap().rows().len(), 4);
}

#[test]
fn misspelt_axis_ends_the_search_though_only_one_variant_reads_it() {
    let mock = Mock::new(&[]);
    let tuned = tuner().define("V", [1, 2]).tune(&queue_on(&mock), |trial| {
        if trial.variant().number("V")? == 1 {
            trial.variant().number("gruop")?;
        }
        seconds(trial)
    });
    assert_has(tuned.unwrap_err(), "there is no axis `gruop`");
}

#[test]
fn only_the_queues_device_is_built_for() {
    let mock = Mock::new(&[("devices", "2"), ("fail_device", "0")]);
    let context: Context = mock.context();
    let queue = Queue::new(&context, &context.devices()[1]).unwrap();
    tuner().define("V", [1]).tune(&queue, seconds).unwrap();
}

#[test]
fn report_is_a_table_and_serializes() {
    let mock = Mock::new(&[]);
    let tuner = tuner().define("V", ["SYNTAX_ERROR", "30", "7", "10"]);
    let tuned = tuner.tune(&queue_on(&mock), |trial| {
        match trial.variant().value("V")? {
            "7" => Err(trial.reject("off by \x1b1")),
            _ => seconds(trial),
        }
    });
    let tuned = tuned.unwrap();
    let report = tuned.report().unwrap();
    let table = report.to_string();
    let lines: Vec<&str> = table.lines().collect();
    let expected = [
        "           V   time  ratio  runs",
        "          10  10.0s   1.00    32",
        "          30  30.0s   3.00     2",
    ];
    assert_eq!(lines[..3], expected);
    assert!(lines[3].starts_with("           7  gave a wrong result: off by "));
    assert!(lines[4].starts_with("SYNTAX_ERROR  did not build: ") && !table.contains('\x1b'));

    assert_eq!(lines[5], "tried 4 of 4 variants");

    let saved = serde_json::to_value(report).unwrap();
    let winner = json!({"variant": {"V": "10"}, "outcome": "timed", "seconds": 10.0, "runs": 32, "reason": null});
    assert_eq!(saved["rows"][0], winner);
    assert_eq!(saved["rows"][2]["outcome"], "wrong_result");
    assert_eq!(saved["rows"][3]["outcome"], "build_failed");
    assert_eq!([&saved["variant_count"], &saved["resumed"]], [4, 0]);
    assert_eq!(saved["device"], "mock device 0");
    assert_eq!(report.rows()[3].outcome(), Outcome::BuildFailed);
    assert_eq!(report.rows()[3].error().unwrap().kind(), ErrorKind::Build);
}

#[test]
fn variant_that_crashes_or_hangs_its_compiler_is_skipped() {
    for (value, reason) in [
        ("MOCK_CRASH", "crashed the compiler: the compiler crashed ("),
        (
            "MOCK_HANG",
            "took too long to compile: the compiler was stopped",
        ),
    ] {
        let mock = Mock::new(&[]);
        mock.folder.write("k.cl", source(1));
        let arguments = ["tune", "key", "0", value, "slower_but_right"];
        let printed = stdout_of(&mut mock.scenario(&arguments, ""));
        assert_has(&printed, "searched V=slower_but_right");
        assert_has(printed, &format!("{value}  {reason}"));
    }
}

#[test]
fn error_groups_the_reasons_when_no_variant_is_left() {
    let mock = Mock::new(&[]);
    let tuner = tuner().define("V", ["1", "2", "SYNTAX_ERROR", "word"]);
    let tuner = tuner.parameter("group", [1, 2]);
    let failed = tuner.tune(&queue_on(&mock), |trial| {
        Err(trial.reject(format_args!("off by {:?}", seconds(trial)?)))
    });
    let error = failed.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoVariant);
    for line in [
        "every variant of `k.cl` was skipped:\n- 4 gave a wrong result, such as V=1 group=1: off by 1s\n",
        "\n- 2 did not run, such as V=word group=1: `V` is `word`, which is not a count\n",
        "\n- 2 did not build, such as V=SYNTAX_ERROR group=1: ",
    ] {
        assert_has(&error, line);
    }
    assert!(!error.diagnostics().is_empty());

    let missing = Tuner::new(uncached().file("none.cl")).define("V", [1, 2]);
    let error = missing.tune(&queue_on(&mock), seconds).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Source);
}

#[test]
fn progress_goes_through_each_stage_from_start_to_end() {
    let mock = Mock::new(&[]);
    let mut steps = Vec::new();
    let tuner = tuner().define("V", [1, 2]).parameter("p", [1, 2]);
    let tuner = tuner.on_progress(|now| steps.push((now.stage, now.finished, now.total)));
    tuner.tune(&queue_on(&mock), seconds).unwrap();
    let stages = [
        (Stage::Building, 2),
        (Stage::Timing, 4),
        (Stage::Comparing, 2),
    ];
    let all_of = |(stage, total)| (0..=total).map(move |finished| (stage, finished, total));
    assert_eq!(
        steps,
        stages.into_iter().flat_map(all_of).collect::<Vec<_>>()
    );
}

#[test]
fn bad_space_is_refused_before_anything_is_built() {
    let mock = Mock::new(&[]);
    let overflowing = (0..70).fold(tuner(), |tuner, n| tuner.define(format!("D{n}"), [0, 1]));
    let cases = [
        (overflowing, "more than 100000000 combinations"),
        (
            tuner().define("V", 0..100).parameter("p", 0..51),
            "more than 5000 variants",
        ),
        (tuner().define("V", 0..0), "`V` has no values"),
        (
            tuner().define("V", [1, 2]).filter(|_| Ok(false)),
            "none of the 2 variants",
        ),
        (
            tuner()
                .define("V", [1])
                .filter(|own| Ok(own.number("W")? > 0)),
            r#"no axis `W`. There are ["V"]"#,
        ),
    ];
    for (tuner, message) in cases {
        let error = tuner.tune(&queue_on(&mock), seconds).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert_has(error, message);
    }
    assert_eq!(mock.count("compiles"), 0);
}
