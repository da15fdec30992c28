//! The file of `OPENCL_PROGRAM_PROFILE`, and the memory that goes into it.

use opencl_tests::mock::Mock;
use opencl_tests::{assert_has, trace};
use std::fs::{self, File};

/// What a run of `count` launches printed: its peak memory, and its standard error.
fn run(mock: &Mock, count: &str, file: &str) -> (u64, String) {
    let mut command = mock.scenario(&["many-launches", count], "");
    let output = command
        .env("OPENCL_PROGRAM_PROFILE", file)
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{errors}");
    let peak = String::from_utf8_lossy(&output.stdout)
        .trim()
        .parse()
        .unwrap();
    (peak, errors)
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it reads the peak from /proc")]
fn memory_and_rows_do_not_grow_with_the_run() {
    let mock = Mock::new(&[]);
    let (long, _) = run(&mock, "50000", "trace.json");
    assert!(fs::metadata(mock.folder.path("trace.json")).unwrap().len() > 5 << 20);
    let (short, _) = run(&mock, "1000", "trace.json");
    assert!(long < short + (1 << 20), "{short} bytes, and then {long}");
    let slices = trace::read(&mock.folder.path("trace.json"));
    let launches = trace::of(&slices, "kernel");
    assert_eq!(launches.len(), 1000);
    assert!(
        launches
            .iter()
            .all(|slice| slice.track.starts_with("queue 1 "))
    );
}

#[test]
fn file_that_cannot_be_written_is_said_once_and_nothing_is_lost() {
    let mock = Mock::new(&[]);
    let mine = mock.folder.write("k.cl", "mine");
    for (file, reason) in [
        ("absent/trace.json", "absent"),
        (".", "not a regular file"),
        ("k.cl", "holds something else"),
    ] {
        let (_, errors) = run(&mock, "1000", file);
        assert_eq!(
            errors.matches("cannot write the timeline").count(),
            1,
            "{errors}"
        );
        assert_has(&errors, reason);
        assert_has(&errors, "1000");
        assert!(!errors.contains("Perfetto"));
    }
    assert_eq!(fs::read(mine).unwrap(), b"mine");
    assert_eq!(run(&mock, "100", "0").1, "");
}

#[test]
fn second_process_takes_a_file_of_its_own() {
    let mock = Mock::new(&[]);
    let first = File::create(mock.folder.path("trace.json")).unwrap();
    first.lock().unwrap();
    let (_, errors) = run(&mock, "100", "trace.json");
    let own = errors.split('`').nth(1).unwrap();
    assert_eq!(trace::of(&trace::read(own.as_ref()), "kernel").len(), 100);
    assert_eq!(first.metadata().unwrap().len(), 0);
}

#[test]
#[cfg(unix)]
fn file_that_reaches_the_size_limit_stays_whole() {
    use std::process::Command;
    let mock = Mock::new(&[]);
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -f 400; exec \"$0\" many-launches 5000"]);
    command.arg(opencl_tests::executable("scenario"));
    mock.prepare(&mut command, "");
    let output = command
        .env("OPENCL_PROGRAM_PROFILE", "trace.json")
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    assert_eq!(
        errors.matches("cannot write the rest").count(),
        1,
        "{errors}"
    );
    assert_has(&errors, "5000");
    let kept = trace::read(&mock.folder.path("trace.json")).len();
    assert!((100..5000).contains(&kept), "{kept}");
}
