//! The cache under faults, crowds and limits.

use opencl_program::{BuildFlag, Bypass, Cache, CacheStatus, Program, ProgramBuilder, arg_info};
use opencl_tests::mock::{Mock, log_setting, source};
use opencl_tests::unix::{mode_of, set_mode};
use opencl_tests::{assert_has, clprog_path, eventually, run, stdout_of};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

fn builder(cache: &Cache, value: i32) -> ProgramBuilder {
    ProgramBuilder::new()
        .source("k.cl", source(value))
        .cache(cache.clone())
}

fn build(mock: &Mock, cache: &Cache, value: i32) -> Program {
    let program = builder(cache, value).build(&mock.context()).unwrap();
    assert_eq!(run(&program), value);
    program
}

#[test]
fn each_part_of_the_identity_is_in_the_key() {
    let first = Mock::new(&[]);
    let cache = first.folder.cache();
    assert_eq!(build(&first, &cache, 1).cache_status(), CacheStatus::Miss);
    first.folder.write("k.cl", source(1));
    let in_new_process = |settings| stdout_of(&mut first.scenario(&["build", "k.cl"], settings));
    assert_has(in_new_process(""), "cache=Hit");
    for change in ["driver=2", "name=Other", "version=2.0", "extensions=cl_new"] {
        assert_has(in_new_process(change), "cache=Miss");
    }
    for changed in [
        builder(&cache, 1).flag(BuildFlag::MadEnable),
        builder(&cache, 1).define("A", 1),
    ] {
        assert_eq!(
            changed.build(&first.context()).unwrap().cache_status(),
            CacheStatus::Miss
        );
    }
}

#[test]
fn driver_that_is_patched_under_one_version_compiles_again_but_still_takes_archives() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    let own_copy = mock
        .folder
        .write("installed.so", fs::read(mock.path()).unwrap());
    let build = |arguments: &str| {
        let mut command = Command::new(clprog_path());
        mock.prepare(command.arg("build").args(arguments.split(' ')), "");
        stdout_of(command.env("OPENCL_DYLIB_PATH", &own_copy))
    };
    build("k.cl -o k.clar --no-source");
    assert_has(build("k.cl"), "from cache");
    fs::write(
        &own_copy,
        [fs::read(mock.path()).unwrap(), b"a patch".to_vec()].concat(),
    )
    .unwrap();
    assert_has(build("k.cl"), "from source");
    assert_has(build("k.clar"), "from archive");
}

#[test]
fn driver_variables_are_in_the_key() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    let with =
        |name: &str, value: &str| stdout_of(mock.scenario(&["build", "k.cl"], "").env(name, value));
    assert_has(with("UNRELATED", "1"), "Miss");
    assert_has(with("UNRELATED", "2"), "Hit");
    assert_has(with("AMD_OCL_BUILD_OPTIONS", "-O0"), "Miss");
    assert_has(
        with("POCL_EXTRA_BUILD_FLAGS", "-include x.h"),
        "DriverVariable",
    );
    let unset_later = stdout_of(
        mock.scenario(&["unset", "POCL_EXTRA_BUILD_FLAGS", "k.cl"], "")
            .env("POCL_EXTRA_BUILD_FLAGS", "-DA"),
    );
    assert_has(unset_later, "have changed since it was loaded");
    assert_has(with("OPENCL_PROGRAM_CACHE", "off"), "Bypassed(Off)");
}

#[test]
fn hit_has_the_log_and_arguments_that_the_binary_lost() {
    let warning = log_setting("k.cl:1:13: warning: odd\0");
    let mock = Mock::new(&[("log", &warning), ("lazy_kernels", "1")]);
    let (miss, hit) = (
        build(&mock, &mock.folder.cache(), 1),
        build(&mock, &mock.folder.cache(), 1),
    );
    assert_eq!(
        (hit.cache_status(), miss.notes()),
        (CacheStatus::Hit, vec![])
    );
    assert_eq!(hit.warnings().unwrap()[0].message(), "odd");
    assert_eq!(hit.warnings().unwrap(), miss.warnings().unwrap());
    assert_eq!(
        hit.kernel("k")
            .unwrap()
            .arg_info(0, arg_info::Name)
            .unwrap(),
        "o"
    );
}

#[test]
fn bad_entry_is_rebuilt_and_replaced() {
    let mock = Mock::new(&[]);
    let cache = mock.folder.cache();
    build(&mock, &cache, 2);
    let other = fs::read(&mock.folder.cache_files("clcache")[0]).unwrap();
    cache.clear().unwrap();
    build(&mock, &cache, 1);
    let entry = mock.folder.cache_files("clcache").remove(0);
    let good = fs::read(&entry).unwrap();
    let mut altered = good.clone();
    altered[good.len() / 2] ^= 1;
    let damages: [&dyn Fn(); 6] = [
        &|| fs::write(&entry, "").unwrap(),
        &|| fs::write(&entry, &good[..good.len() - 1]).unwrap(),
        &|| fs::write(&entry, &altered).unwrap(),
        &|| fs::write(&entry, &other).unwrap(),
        &|| set_mode(&entry, 0o666),
        &|| fs::rename(mock.folder.fifo("fifo"), &entry).unwrap(),
    ];
    // Windows has neither of the last two.
    for damage in &damages[..if cfg!(unix) { 6 } else { 4 }] {
        damage();
        let program = build(&mock, &cache, 1);
        assert_eq!(
            (program.cache_status(), fs::read(&entry).unwrap()),
            (CacheStatus::Miss, good.clone())
        );
        assert_has(&program.notes()[0], "the cache entry was no good");
    }
    assert_eq!(
        mock.count("clCreateProgramWithBinary"),
        0,
        "no damaged byte reaches the driver"
    );
}

#[test]
fn driver_that_rejects_its_own_binary_gets_the_source() {
    for moment in ["create", "build"] {
        let mock = Mock::new(&[]);
        build(&mock, &mock.folder.cache(), 1);
        mock.set("refuse_binary", moment);
        assert_eq!(
            build(&mock, &mock.folder.cache(), 1).cache_status(),
            CacheStatus::Miss
        );
        mock.set("refuse_binary", "");
        assert_eq!(
            build(&mock, &mock.folder.cache(), 1).cache_status(),
            CacheStatus::Hit
        );
    }
}

#[test]
fn driver_that_gives_no_binary_still_builds() {
    let mock = Mock::new(&[("binary_size", "0")]);
    assert_has(
        &build(&mock, &mock.folder.cache(), 1).notes()[0],
        "gave no binary",
    );
}

#[test]
#[cfg_attr(windows, ignore = "only Unix has modes")]
fn read_only_or_full_folder_is_only_a_note() {
    for (how, mode) in [("full", 0o755), ("read-only", 0o555)] {
        let mock = Mock::new(&[]);
        for (name, value) in [("old.cl", 1), ("new.cl", 2)] {
            set_mode(mock.folder.write(name, source(value)), 0o644);
        }
        stdout_of(&mut mock.scenario(&["build", "old.cl"], ""));
        for (path, mode) in [
            (mock.folder.cache_files("clcache").remove(0), 0o644),
            (mock.folder.path("cache"), mode),
            (mock.folder.path(""), 0o755),
        ] {
            set_mode(path, mode);
        }
        assert_has(
            stdout_of(&mut mock.scenario(&["confined", how, "old.cl"], "")),
            "value=1 cache=Hit",
        );
        let printed = stdout_of(&mut mock.scenario(&["confined", how, "new.cl"], ""));
        assert_has(&printed, "value=2 cache=Miss");
        assert_has(&printed, "was not saved in the cache");
        assert_eq!(mock.folder.cache_files("cltemp").len(), 0);
        set_mode(mock.folder.path("cache"), 0o700);
    }
}

#[test]
#[cfg_attr(windows, ignore = "only Unix has modes")]
fn folder_that_others_can_write_is_not_trusted() {
    let mock = Mock::new(&[]);
    build(&mock, &mock.folder.cache(), 1);
    assert_eq!(mode_of(mock.folder.path("cache")), 0o700);
    set_mode(mock.folder.path("cache"), 0o777);
    for (cache, reason) in [
        (mock.folder.cache(), "other users can write"),
        (Cache::at(mock.path()), "not a directory"),
    ] {
        let CacheStatus::Bypassed(bypass @ Bypass::Folder(_)) =
            build(&mock, &cache, 1).cache_status()
        else {
            panic!("{reason}")
        };
        assert_has(bypass, reason);
    }
}

#[test]
fn pocl_without_bitcode_builds_the_source_and_saves_only_on_request() {
    // A GPU is not asked for bitcode. The CPU is, but the mock's object has another layout.
    for (device, compiles) in [("gpu", 1), ("cpu", 2)] {
        let mock = Mock::new(&[("name", "Portable Computing Language"), ("type", device)]);
        let default = Cache::at(mock.folder.path("cache"));
        assert_eq!(
            build(&mock, &default, 1).cache_status(),
            CacheStatus::Bypassed(Bypass::LeftToDriver)
        );
        assert_eq!(mock.count("compiles"), compiles);
        assert_eq!(default.usage().unwrap().entries, 0);
        assert_eq!(
            build(&mock, &mock.folder.cache(), 1).cache_status(),
            CacheStatus::Miss
        );
        assert_eq!(build(&mock, &default, 1).cache_status(), CacheStatus::Hit);
    }
}

#[test]
fn least_recently_used_entries_go_first_and_other_files_stay() {
    let mock = Mock::new(&[]);
    let cache = mock.folder.cache().max_bytes(10 * 4096);
    build(&mock, &cache, 0);
    let strangers = ["notes.txt", "short.clcache", "sub/x.clcache"]
        .map(|name| mock.folder.write(&format!("cache/{name}"), "mine"));
    for value in 1..30 {
        build(&mock, &cache, value);
        assert_eq!(build(&mock, &cache, 0).cache_status(), CacheStatus::Hit);
        assert!(cache.usage().unwrap().entries <= 10);
    }
    assert_eq!(
        [29, 1].map(|value| build(&mock, &cache, value).cache_status()),
        [CacheStatus::Hit, CacheStatus::Miss]
    );
    let before = cache.usage().unwrap().entries;
    assert_eq!(
        cache.clone().max_bytes(2 * 4096).prune().unwrap().entries,
        before - 2
    );
    assert_eq!(
        (
            cache.clear().unwrap().entries,
            cache.usage().unwrap().entries
        ),
        (2, 0)
    );
    assert!(strangers.iter().all(|path| path.exists()));
    assert_eq!(fs::read_dir(mock.folder.path("cache")).unwrap().count(), 3);
}

#[test]
fn sixteen_processes_compile_once() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(7));
    let outputs: Vec<String> = thread::scope(|scope| {
        let run = || stdout_of(&mut mock.scenario(&["build", "k.cl"], "build_ms=300"));
        [(); 16]
            .map(|()| scope.spawn(run))
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    });
    assert_eq!(
        outputs
            .iter()
            .filter(|output| output.contains("value=7 cache=Hit"))
            .count(),
        15,
        "{outputs:?}"
    );
    assert_eq!(
        (mock.tally().len(), mock.folder.cache_files("cllock").len()),
        (1, 0)
    );
}

#[test]
fn holder_that_hangs_or_dies_does_not_stop_a_build() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(7));
    let mut holder = mock.scenario(&["build", "k.cl"], "hold=1").spawn().unwrap();
    eventually(|| mock.tally().len() == 1);
    let printed = mock.scenario(&["impatient", "k.cl"], "").output();
    holder.kill().unwrap();
    holder.wait().unwrap();
    assert_has(
        String::from_utf8_lossy(&printed.unwrap().stdout),
        "value=7 cache=Miss notes=[\"another process has been compiling",
    );

    assert_eq!(
        mock.folder.cache_files("cllock").len(),
        1,
        "the dead holder's file is still there"
    );
    fs::remove_file(&mock.folder.cache_files("clcache")[0]).unwrap();
    assert_has(
        stdout_of(&mut mock.scenario(&["build", "k.cl"], "")),
        "value=7 cache=Miss notes=[]",
    );
}

#[test]
fn writers_killed_at_random_moments_leave_a_sound_cache() {
    let mock = Mock::new(&[]);
    let (context, cache) = (mock.context(), mock.folder.cache().max_bytes(400_000));
    let mut random: u64 = 1;
    let mut hits = 0;
    for round in 0..200 {
        random = random
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        let mut writer = mock
            .scenario(&["churn", &(round % 24).to_string()], "")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(writer.stdout.take().unwrap())
            .read_line(&mut String::new())
            .unwrap();
        thread::sleep(Duration::from_micros((random >> 33) % 12_000));
        writer.kill().unwrap();
        let code_of_a_kill = cfg!(windows).then_some(1);
        assert_eq!(
            writer.wait().unwrap().code(),
            code_of_a_kill,
            "the writer found a wrong program"
        );
        for value in [round % 24, (round + 13) % 24] {
            let text = source(value) + &" ".repeat(30_000);
            let program = ProgramBuilder::new()
                .source("k.cl", text)
                .cache(cache.clone())
                .build(&context)
                .unwrap();
            assert_eq!((run(&program), program.notes()), (value, vec![]));
            hits += usize::from(program.cache_status() == CacheStatus::Hit);
        }
    }
    assert!(hits > 0 && !mock.tally().is_empty());
    cache.clear().unwrap();
    assert_eq!(fs::read_dir(mock.folder.path("cache")).unwrap().count(), 0);
}

/// Collects each event's fields as text.
struct Collector(Arc<Mutex<String>>);

impl tracing::Subscriber for Collector {
    fn enabled(&self, _: &tracing::Metadata<'_>) -> bool {
        true
    }
    fn event(&self, event: &tracing::Event<'_>) {
        let mut text = self.0.lock().unwrap();
        event.record(
            &mut |field: &tracing::field::Field, value: &dyn std::fmt::Debug| {
                *text += &format!("{field}={value:?} ")
            },
        );
    }
    fn new_span(&self, _: &tracing::span::Attributes<'_>) -> tracing::span::Id {
        tracing::span::Id::from_u64(1)
    }
    fn record(&self, _: &tracing::span::Id, _: &tracing::span::Record<'_>) {}
    fn record_follows_from(&self, _: &tracing::span::Id, _: &tracing::span::Id) {}
    fn enter(&self, _: &tracing::span::Id) {}
    fn exit(&self, _: &tracing::span::Id) {}
}

#[test]
fn builds_cache_decisions_and_workers_are_traced() {
    let mock = Mock::new(&[]);
    let events = Arc::default();
    // With one subscriber in the process, tracing lets another thread's lack of one switch an event
    // off.
    let _second = tracing::Dispatch::new(Collector(Arc::default()));
    tracing::subscriber::with_default(Collector(Arc::clone(&events)), || {
        let worker = opencl_program::Worker::at(opencl_tests::executable("scenario"));
        builder(&mock.folder.cache(), 1)
            .worker(worker)
            .build(&mock.context())
            .unwrap();
        build(&mock, &mock.folder.cache(), 1);
    });
    for part in [
        "started a worker",
        "message=compiled program=\"k.cl\"",
        "saved in the cache",
        "cache=Miss",
        "cache=Hit",
    ] {
        assert_has(events.lock().unwrap(), part);
    }
}
