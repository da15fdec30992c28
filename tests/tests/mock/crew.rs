//! A batch that shares its work with workers that nobody named.

use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, eventually, stdout_of};
use std::process::{Command, Stdio};

/// A batch of the files `0.cl`, `1.cl` and so on, with these texts.
fn batch(mock: &Mock, jobs: &str, texts: &[String], settings: &str) -> Command {
    let mut command = mock.scenario(&["batch", jobs], settings);
    for (index, text) in texts.iter().enumerate() {
        mock.folder.write(&format!("{index}.cl"), text);
        command.arg(format!("{index}.cl"));
    }
    command
}

/// Programs that write these values, and are that many bytes longer than the shortest.
fn padded(values: &[usize]) -> Vec<String> {
    let text = |&value| source(value) + &" ".repeat(value);
    values.iter().map(text).collect()
}

/// The first word of each line: a value, or a kind of error.
fn outcomes(printed: &str) -> Vec<&str> {
    printed
        .lines()
        .flat_map(|line| line.split(' ').next())
        .collect()
}

#[test]
fn work_is_shared_in_the_way_that_suits_the_driver() {
    // The platform, and how many compiles happen in the parent and elsewhere.
    for (platform, expected) in [
        ("Mock", (1, 2)),
        ("NVIDIA CUDA", (1, 2)),
        ("rusticl", (3, 0)),
        // The mock is a GPU, for which a worker's binary would cost PoCL several builds.
        ("Portable Computing Language", (3, 0)),
    ] {
        let mock = Mock::new(&[]);
        let all_begun = if expected.1 == 0 { 2 } else { 3 };
        let settings = format!("name={platform},parent_waits_for_compiles={all_begun}");
        let mut command = batch(&mock, "2", &padded(&[10, 3000, 200]), &settings);
        let child = command.stdout(Stdio::piped()).spawn().unwrap();
        let parent = child.id() as i32;
        let printed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(outcomes(&printed), ["value=10", "value=3000", "value=200"]);
        assert_eq!(printed.matches("notes=[]").count(), 3, "{printed}");

        let tally = mock.tally();
        let here = tally
            .iter()
            .filter(|(process, _)| *process == parent)
            .count();
        assert_eq!((here, tally.len() - here), expected, "{platform}");
    }
}

#[test]
fn largest_programs_go_first() {
    let mock = Mock::new(&[]);
    stdout_of(&mut batch(&mock, "1", &padded(&[10, 3000, 200]), ""));
    let tally = mock.tally();
    assert_eq!(tally.len(), 3);
    assert!(tally.is_sorted_by(|first, next| first.1 > next.1));
}

#[test]
fn worker_fills_the_cache_and_its_failures_cost_only_their_own_programs() {
    let mock = Mock::new(&[]);
    let mut texts = padded(&[3000, 1]);
    texts.extend(["MOCK_CRASH".into(), "SYNTAX_ERROR".into()]);
    let printed = stdout_of(&mut batch(
        &mock,
        "2",
        &texts,
        "parent_waits_for_compiles=4",
    ));
    let expected = ["value=3000", "value=1", "error=Crashed", "error=Build"];
    assert_eq!(outcomes(&printed), expected);

    let again = stdout_of(&mut batch(&mock, "2", &texts[..2], ""));
    assert_eq!(again.matches("cache=Hit").count(), 2, "{again}");
}

#[test]
fn program_that_is_given_twice_is_compiled_once() {
    let mock = Mock::new(&[]);
    let mut command = batch(
        &mock,
        "2",
        &padded(&[3000, 200, 10]),
        "parent_waits_for_compiles=3",
    );
    let printed = stdout_of(command.arg("1.cl"));
    assert_has(
        printed.lines().last().unwrap(),
        "value=200 cache=Hit notes=[]",
    );
    assert_eq!(mock.tally().len(), 3);
}

#[test]
fn binary_that_the_driver_refuses_is_built_again_here() {
    let mock = Mock::new(&[]);
    let settings = "parent_waits_for_compiles=2,refuse_binary=build";
    let printed = stdout_of(&mut batch(&mock, "2", &padded(&[3000, 1]), settings));
    assert_has(
        printed,
        "value=1 cache=Miss notes=[\"the worker's result could not be used",
    );
}

#[test]
fn batch_goes_on_when_its_workers_cannot_start_and_says_why() {
    // Windows turns a library's crash on loading into an error.
    let crash = if cfg!(windows) {
        "could not load the driver"
    } else {
        "while loading the driver"
    };
    for (settings, reason) in [
        ("build_ms=300", "as a worker"),
        ("build_ms=300,crash_in_worker=1", crash),
    ] {
        let mock = Mock::new(&[]);
        let mut command = batch(&mock, "2", &padded(&[1, 2, 3, 4, 5, 6]), settings);
        if reason == "as a worker" {
            command.env(opencl_tests::TEMP_VARIABLE, "/no/such/folder");
        }
        let printed = stdout_of(&mut command);
        assert_eq!(printed.matches("cache=Miss").count(), 6, "{printed}");
        assert_has(&printed, "the worker's result could not be used");
        assert_has(&printed, reason);
    }
}

#[test]
fn no_program_waits_for_a_worker_that_is_slow_to_start() {
    let mock = Mock::new(&[]);
    let temporary = mock.folder.write("tmp/keep", "").with_file_name("");
    let mut command = batch(
        &mock,
        "3",
        &padded(&[1, 2, 3, 4]),
        "build_ms=200,hang_in_worker=1",
    );
    let printed = stdout_of(command.env(opencl_tests::TEMP_VARIABLE, &temporary));
    // A program that had waited out the worker's time limit would have a note.
    assert_eq!(
        printed.matches("cache=Miss notes=[]").count(),
        4,
        "{printed}"
    );
    assert_eq!(
        temporary.read_dir().unwrap().count(),
        1,
        "a worker's folder is left"
    );
}

#[test]
fn panic_in_the_progress_callback_ends_the_batch() {
    let mock = Mock::new(&[]);
    // A batch that went on would wait for this worker.
    let mut command = mock.scenario(&["panicking-batch"], "hang_in_worker=1");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    eventually(|| child.try_wait().unwrap().is_some());
    assert_eq!(child.wait().unwrap().code(), Some(101));
    assert_eq!(mock.tally().len(), 1);
}
