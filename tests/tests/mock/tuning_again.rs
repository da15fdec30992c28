//! When a tuner takes the stored winner, and when it searches again.

use crate::tuning::{queue_on, seconds};
use opencl_program::tune::Tuned;
use opencl_program::{
    Archive, Buffer, Cache, CacheStatus, ErrorKind, ProgramBuilder, Queue, Tuner,
};
use opencl_tests::mock::{Mock, source};
use opencl_tests::{Folder, assert_has, eventually, stdout_of};
use std::fs;
use std::process::{Child, Stdio};
use std::time::SystemTime;

fn project() -> Folder {
    let text = source(1) + "#include <h.h>\n";
    Folder::with(&[("k.cl", &text), ("late/h.h", "")])
}

fn builder(folder: &Folder) -> ProgramBuilder {
    let builder = folder.builder("k.cl").include_dir(folder.path("early"));
    builder.include_dir(folder.path("late"))
}

fn tuner<'a>(folder: &Folder) -> Tuner<'a> {
    Tuner::new(builder(folder)).define("V", ["2", "SYNTAX_ERROR", "1"])
}

fn tune(tuner: Tuner<'_>, queue: &Queue) -> Tuned {
    tuner.tune(queue, seconds).unwrap()
}

/// It also gives the variant of each trial.
pub fn tune_and_list(tuner: Tuner<'_>, queue: &Queue) -> (Tuned, Vec<String>) {
    let mut trials = Vec::new();
    let tuned = tuner.tune(queue, |trial| {
        trials.push(trial.variant().to_string());
        seconds(trial)
    });
    (tuned.unwrap(), trials)
}

fn searches(tuner: Tuner<'_>, queue: &Queue) -> bool {
    tune(tuner, queue).report().is_some()
}

#[test]
fn later_run_builds_only_the_winner_and_tries_it_once() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    assert!(searches(tuner(&folder), &queue));
    let again = || {
        let tuner = tuner(&folder).on_progress(|_| panic!("there is no search"));
        let (tuned, trials) = tune_and_list(tuner, &queue);
        assert_eq!(trials, ["V=1"]);
        tuned
    };
    assert_eq!(again().variant().to_string(), "V=1");
    assert_eq!(again().program().cache_status(), CacheStatus::Hit);
    assert_eq!(mock.count("compiles"), 3);

    for entry in folder.cache_files("clcache") {
        fs::remove_file(entry).unwrap();
    }
    assert_eq!(again().program().cache_status(), CacheStatus::Miss);
    assert_eq!(mock.count("compiles"), 4);

    assert_eq!(folder.cache().clear().unwrap().entries, 2);
    assert!(searches(tuner(&folder), &queue));
}

#[test]
fn edit_of_any_file_tunes_again() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    // Only the variant that loses reads `slow.h`.
    let text = source(1) + "#include <h.h>\n#include PART\n";
    for name in ["slow.h", "fast.h"] {
        folder.write(name, "");
    }
    let tuner = || {
        let tuner = tuner(&folder).define("PART", ["\"slow.h\"", "\"fast.h\""]);
        tuner.filter(|own| Ok((own.value("V")? == "1") == own.value("PART")?.contains("fast")))
    };
    for (name, text) in [
        ("k.cl", text.as_str()),
        ("k.cl", &format!("{text}// edited")),
        ("late/h.h", "// edited"),
        ("slow.h", "// edited"),
        ("early/h.h", "// takes the other's place"),
    ] {
        folder.write(name, text);
        let twice = [searches(tuner(), &queue), searches(tuner(), &queue)];
        assert_eq!(twice, [true, false], "{name}");
    }
}

#[test]
fn header_that_a_skipped_variant_lacked_tunes_again_when_it_comes() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = Folder::with(&[("k.cl", &(source(1) + "#include PART\n")), ("old.h", "")]);
    let tuner = || {
        let tuner = Tuner::new(folder.builder("k.cl")).parameter("V", [1]);
        // The mock looks for no header, and so fails only for this name.
        tuner.define("PART", ["\"SYNTAX_ERROR.h\"", "\"old.h\""])
    };
    assert!(searches(tuner(), &queue) && !searches(tuner(), &queue));
    folder.write("SYNTAX_ERROR.h", "");
    assert!(searches(tuner(), &queue));
}

#[test]
fn search_that_is_aborted_or_let_down_by_the_system_stores_no_winner() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    let mut trials = 0;
    let aborted = tuner(&folder).tune(&queue, |trial| {
        trials += 1;
        Err(trial.abort("cancelled"))
    });
    assert_eq!(
        (aborted.unwrap_err().kind(), trials),
        (ErrorKind::Aborted, 1)
    );

    let let_down = tuner(&folder).tune(&queue, |trial| {
        if trial.variant().value("V")? == "1" {
            Archive::open(folder.path("none"))?;
        }
        seconds(trial)
    });
    assert_has(
        let_down.unwrap().report().unwrap(),
        "V=1 was skipped through no fault",
    );
    let tuned = tune(tuner(&folder), &queue);
    assert_eq!(tuned.variant().to_string(), "V=1");
    assert_eq!(tuned.report().unwrap().resumed(), 2);
}

#[test]
fn winner_is_used_without_a_trial_only_on_request() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    tune(tuner(&folder), &queue);
    let trusting = tuner(&folder).verify_stored(false);
    let tuned = trusting.tune(&queue, |_| panic!("there is no trial"));
    assert_eq!(tuned.unwrap().variant().to_string(), "V=1");

    let aborted = tuner(&folder).tune(&queue, |trial| Err(trial.abort("cancelled")));
    assert_eq!(aborted.unwrap_err().kind(), ErrorKind::Aborted);
    assert!(!searches(tuner(&folder), &queue));
}

#[test]
fn closures_that_reject_each_others_winner_keep_their_own() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    let strict = |verify| {
        let tuner = tuner(&folder).verify_stored(verify);
        let tuned = tuner.tune(&queue, |trial| match trial.variant().value("V")? {
            "1" => Err(trial.reject("half of its values are wrong")),
            _ => seconds(trial),
        });
        tuned.unwrap()
    };
    tune(tuner(&folder), &queue);
    let note = "the stored winner V=1 did not pass: half of its values are wrong";
    assert_eq!(strict(true).report().unwrap().notes(), [note]);

    // The first is on a line that the record does not know, as after an edit of the host's code.
    let lenient = tuner(&folder).tune(&queue, seconds).unwrap();
    for (tuned, winner) in [
        (lenient, "V=1"),
        (strict(true), "V=2"),
        (strict(false), "V=2"),
    ] {
        assert_eq!(tuned.variant().to_string(), winner);
        assert!(tuned.report().is_none());
    }
}

#[test]
fn grown_axis_times_only_what_is_new_and_the_finalists() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    let over = |values: &[&str]| tune_and_list(tuner(&folder).define("V", values), &queue);
    over(&["100", "120", "300", "SYNTAX_ERROR"]);
    let (tuned, mut trials) = over(&["100", "105", "120", "300", "SYNTAX_ERROR", "900"]);
    trials.sort();
    trials.dedup();
    assert_eq!(trials, ["V=100", "V=105", "V=900"]);
    assert_eq!(mock.count("compiles"), 6);
    let report = tuned.report().unwrap();
    assert_has(report, "tried 6 of 6 variants, 4 of them in earlier runs");
    assert_has(report, "SYNTAX_ERROR  did not build: ");

    let (smaller, _) = over(&["120", "300"]);
    assert_eq!(smaller.variant().to_string(), "V=120");
    assert_eq!(smaller.report().unwrap().resumed(), 2);
    assert_eq!(over(&["100", "120", "300", "SYNTAX_ERROR"]).1, ["V=100"]);

    folder.write("late/h.h", "// edited");
    assert_eq!(over(&["120", "300", "7"]).0.report().unwrap().resumed(), 0);
}

#[test]
fn closure_may_tune_something_else() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    let outer = tuner(&folder).tune(&queue, |trial| {
        let inner = tune(tuner(&folder).key("inner"), &queue);
        assert!(
            inner
                .report()
                .is_none_or(|report| report.notes().is_empty())
        );
        seconds(trial)
    });
    outer.unwrap();
}

#[test]
fn other_space_key_or_options_have_a_winner_of_their_own() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    let with = |builder| Tuner::new(builder).define("V", ["2", "SYNTAX_ERROR", "1"]);
    let tuners = || {
        [
            tuner(&folder),
            tuner(&folder).key(1024),
            tuner(&folder).key(2048),
            tuner(&folder).key(1024).key("blur"),
            tuner(&folder).define("V", ["3", "SYNTAX_ERROR", "1"]),
            tuner(&folder).parameter("V", ["2", "SYNTAX_ERROR", "1"]),
            tuner(&folder).filter(|own| Ok(own.value("V")? != "2")),
            with(builder(&folder).define("N", 1)),
            with(builder(&folder).header("h.h", "// in memory")),
            with(builder(&folder).source("more.cl", "// one")),
            with(builder(&folder).source("more.cl", "// two")),
        ]
    };
    assert_eq!(tuners().map(|own| searches(own, &queue)), [true; 11]);
    assert_eq!(tuners().map(|own| searches(own, &queue)), [false; 11]);
}

#[test]
fn new_driver_tunes_again() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    for (driver, outcome) in [
        ("driver=1", "searched"),
        ("driver=1", "stored"),
        ("driver=2", "searched"),
    ] {
        assert_has(
            stdout_of(&mut mock.scenario(&["tune", "key", "0", "a"], driver)),
            outcome,
        );
    }
}

#[test]
fn request_tunes_again_and_replaces_the_winner() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    tune(tuner(&folder), &queue);
    let retuned =
        tuner(&folder)
            .retune(true)
            .tune(&queue, |trial| match trial.variant().value("V")? {
                "1" => Err(trial.reject("a stricter check")),
                _ => seconds(trial),
            });
    assert_eq!(
        tune(tuner(&folder), &queue).variant(),
        retuned.unwrap().variant()
    );

    let none_works = tuner(&folder)
        .retune(true)
        .tune(&queue, |trial| Err(trial.reject("no")));
    assert!(none_works.is_err() && searches(tuner(&folder), &queue));
}

#[test]
fn search_in_which_all_fails_for_a_while_loses_no_stored_time() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    tune(tuner(&folder), &queue);
    let grown = || tuner(&folder).define("V", [1, 2, 3]);
    let mut trials = 0;
    let failed = grown().tune(&queue, |trial| {
        trials += 1;
        if trials > 1 {
            Buffer::<u8>::zeroed(queue.context(), usize::MAX / 4)?;
        }
        seconds(trial)
    });
    assert_eq!(failed.unwrap_err().kind(), ErrorKind::NoVariant);
    assert!(!searches(tuner(&folder), &queue));
    assert_eq!(tune(grown(), &queue).report().unwrap().resumed(), 2);
}

#[test]
fn retuning_that_is_cut_off_is_gone_on_with() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    tune(tuner(&folder), &queue);
    let cut_off =
        tuner(&folder)
            .retune(true)
            .tune(&queue, |trial| match trial.variant().value("V")? {
                "1" => Err(trial.abort("cancelled")),
                _ => seconds(trial),
            });
    assert!(cut_off.is_err());
    assert_eq!(tune(tuner(&folder), &queue).report().unwrap().resumed(), 2);
}

#[test]
fn lock_that_was_restored_with_a_time_of_zero_is_no_obstacle() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    let mut locks = Vec::new();
    let watching = tuner(&folder).on_progress(|_| locks = folder.cache_files("cllock"));
    tune(watching, &queue);
    let restored = fs::File::create(&locks[0]).unwrap();
    restored.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    drop(restored);
    assert!(searches(tuner(&folder).retune(true), &queue));
    assert_eq!(folder.cache_files("cllock").len(), 0);
}

#[test]
fn damaged_record_tunes_again_with_a_note() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    tune(tuner(&folder).key("other"), &queue);
    let other = folder.cache_files("cltune").remove(0);
    let others_bytes = fs::read(&other).unwrap();
    fs::remove_file(other).unwrap();
    tune(tuner(&folder), &queue);
    let record = folder.cache_files("cltune").remove(0);
    let whole = fs::read(&record).unwrap();
    let mut altered = whole.clone();
    altered[whole.len() / 2] ^= 1;

    for bytes in [&[], &whole[..whole.len() - 1], &altered, &others_bytes] {
        fs::write(&record, bytes).unwrap();
        let tuned = tune(tuner(&folder), &queue);
        let notes = tuned.report().unwrap().notes();
        assert!(
            notes.len() == 1 && notes[0].contains("no good"),
            "{notes:?}"
        );
        assert!(!searches(tuner(&folder), &queue));
    }
}

#[test]
fn winner_is_not_stored_where_an_edit_would_go_unseen_or_there_is_no_cache() {
    let mock = Mock::new(&[]);
    let queue = queue_on(&mock);
    let folder = project();
    let in_memory = ProgramBuilder::new().source("k.cl", source(1));
    for (builder, note) in [
        (in_memory.clone().cache(Cache::off()), None),
        (
            in_memory.clone().cache(Cache::at(folder.path("k.cl"))),
            Some("cannot be used"),
        ),
        (
            in_memory.cache(folder.cache()).driver_includes(true),
            Some("driver resolves"),
        ),
    ] {
        let tuner = || Tuner::new(builder.clone()).define("V", [1]);
        tune(tuner(), &queue);
        let tuned = tune(tuner(), &queue);
        let notes = tuned.report().unwrap().notes();
        assert_eq!(notes.len(), note.iter().len());
        note.inspect(|note| assert_has(&notes[0], note));
    }
}

/// A process that tunes over two variants, in 8 trials.
fn start(mock: &Mock, key: &str, trial_ms: &str) -> Child {
    let mut command = mock.scenario(&["tune", key, trial_ms, "aa", "b"], "");
    command.stdout(Stdio::piped()).spawn().unwrap()
}

fn printed_by(child: Child) -> String {
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn two_processes_that_tune_at_once_search_once() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    // The search outlasts the 2 s that the other waits for a step, and each trial does not.
    let both = [start(&mock, "key", "350"), start(&mock, "key", "350")];
    let mut printed = both.map(printed_by);
    printed.sort();
    assert!(printed[0].starts_with("searched V=b\n"), "{printed:?}");
    assert_eq!(printed[1], "stored V=b\n");
    assert_eq!(mock.tally().len(), 2);
}

#[test]
fn search_that_is_killed_goes_on_where_it_was() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    let search =
        |trial_ms| mock.scenario(&["tune", "key", trial_ms, "bb", "aaa", "STALL", "d"], "");
    let trials = || fs::read_to_string(mock.folder.path("variants")).unwrap_or_default();
    let mut first = search("100").env("STALL", "1").spawn().unwrap();
    eventually(|| trials().contains("STALL"));
    first.kill().unwrap();
    first.wait().unwrap();

    fs::remove_file(mock.folder.path("variants")).unwrap();
    let printed = stdout_of(&mut search("0"));
    assert_has(&printed, "searched V=d\n");
    assert_has(&printed, "of them in earlier runs");
    // Its one trial has shown whose search this is, and it is too slow for the final.
    assert_eq!(trials().matches("V=bb").count(), 1);
    assert_eq!(mock.tally().len(), 4);
}

#[test]
fn searches_on_one_device_take_turns() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    for child in ["one", "two", "three"].map(|key| start(&mock, key, "20")) {
        assert!(printed_by(child).starts_with("searched"));
    }
    let log = fs::read_to_string(mock.folder.path("trials")).unwrap();
    let mut processes: Vec<&str> = log.lines().collect();
    processes.dedup();
    assert_eq!(processes.len(), 3, "{log}");
}

#[test]
fn search_that_hangs_or_dies_holds_nobody_up_for_good() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    let mut stuck = start(&mock, "key", "600000");
    eventually(|| mock.folder.path("trials").exists());
    let beside = printed_by(start(&mock, "key", "0"));
    stuck.kill().unwrap();
    stuck.wait().unwrap();
    assert_has(beside, "note: another process has been tuning");

    let after = stdout_of(&mut mock.scenario(&["tune", "other", "0", "a"], ""));
    assert!(
        after.starts_with("searched") && !after.contains("note"),
        "{after}"
    );
}
