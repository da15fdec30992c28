//! The timeline and the table of `OPENCL_PROGRAM_PROFILE`, with a real driver's times.

use crate::{is_old_rusticl, queue};
use opencl_tests::{Folder, assert_has, need, scenario, trace};

#[test]
fn timeline_has_each_build_launch_and_transfer_with_the_devices_times() {
    let queue = need!(queue());
    let folder = Folder::with(&[]);
    let name = "a \"b\" \\ é\t.cl";
    let mut command = scenario(&["profile", name]);
    command.env("OPENCL_PROGRAM_CACHE", folder.path("cache"));
    let path = folder.path("my trace.json");
    let output = command
        .env("OPENCL_PROGRAM_PROFILE", &path)
        .output()
        .unwrap();
    let table = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{table}");

    let slices = trace::read(&path);
    let names = |category| {
        Vec::from_iter(
            trace::of(&slices, category)
                .iter()
                .map(|slice| &slice.name[..]),
        )
    };
    assert_eq!(names("build"), [format!("build {name} in a worker")]);
    assert_eq!(names("cache"), [format!("cache hit {name}")]);
    let transfers = trace::of(&slices, "transfer");
    let bytes_of = |name| {
        let named = transfers.iter().filter(|slice| slice.name == name);
        named
            .map(|slice| slice.details["bytes"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    // Clover writes a new buffer's values with a command, and has no fill.
    assert!(bytes_of("write").ends_with(&[400, 200]), "{transfers:?}");
    assert_eq!([bytes_of("map"), bytes_of("read")], [[128], [1024]]);
    assert_eq!(
        [bytes_of("fill"), bytes_of("copy")]
            .concat()
            .iter()
            .sum::<u64>(),
        256
    );

    let launches = trace::of(&slices, "kernel");
    let (last, timed) = launches.split_last().unwrap();
    assert_eq!(
        (&last.name[..], &last.track),
        ("count", &transfers.last().unwrap().track)
    );
    assert_has(&last.track, queue.device().name());
    assert_has(&last.details["launched at"], "profile.rs");
    assert!(last.start >= transfers.last().unwrap().end);
    assert!(last.start >= trace::of(&slices, "cache")[0].end);
    let own_times = String::from_utf8_lossy(&output.stdout).into_owned();
    let lengths = timed
        .iter()
        .map(|slice| (slice.end - slice.start).to_string());
    assert_eq!(Vec::from_iter(lengths), Vec::from_iter(own_times.lines()));
    assert!(timed.iter().all(|slice| slice.track != last.track));

    let row = table
        .lines()
        .find(|line| line.starts_with("count "))
        .unwrap();
    let row = Vec::from_iter(row.split_whitespace());
    let share = if is_old_rusticl(queue.context()) {
        "unknown"
    } else {
        "100.0%"
    };
    assert_eq!([row[1], row[4]], [&launches.len().to_string(), share]);
    for words in [
        "to the device",
        "to the host",
        "cache hits",
        "my trace.json",
    ] {
        assert_eq!(table.matches(words).count(), 1, "{table}");
    }
}
