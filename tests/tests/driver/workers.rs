//! Real compilers in worker processes.

use crate::first_error;
use opencl_program::{Batch, CacheStatus, ErrorKind, Worker};
use opencl_tests::{
    Folder, assert_has, clprog_path, context, kernel_writing, need, run, scenario, stdout_of,
    uncached,
};
use std::time::Duration;

#[test]
fn batch_survives_a_compiler_that_crashes_and_one_that_hangs() {
    let (context, worker) = (need!(context()), Worker::at(clprog_path()));
    let folder = Folder::with(&[("a.cl", &kernel_writing(1)), ("b.cl", &kernel_writing(2))]);
    let hang = if cfg!(windows) {
        // This takes 2⁶⁰ expansions to come to nothing.
        let doubling = (0..60).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1));
        doubling.collect::<String>() + "#define M60\nM0\n"
    } else {
        // We read no FIFO, and leave this one to the compiler, which blocks on opening it.
        format!(
            "#define F \"{}\"\n#include F\n",
            folder.fifo("fifo").display()
        )
    };
    let builders = [
        folder.builder("a.cl"),
        uncached().source(
            "crash.cl",
            "#pragma clang __debug crash\n".to_owned()
                + &kernel_writing("!".repeat(3_000_000) + "1"),
        ),
        uncached()
            .source("hang.cl", hang)
            .worker(worker.clone().timeout(Duration::from_secs(1))),
        uncached().source("typo.cl", format!("\n{}", kernel_writing("nope"))),
        folder.builder("b.cl").cache(opencl_program::Cache::off()),
    ];
    let results = Batch::new().worker(worker).build(&context, &builders);
    let outcomes: Vec<_> = results
        .iter()
        .map(|result| result.as_ref().map(run).map_err(|error| error.kind()))
        .collect();
    assert_eq!(
        outcomes,
        [
            Ok(1),
            Err(ErrorKind::Crashed),
            Err(ErrorKind::TimedOut),
            Err(ErrorKind::Build),
            Ok(2)
        ],
        "{results:?}"
    );
    assert_eq!(
        first_error(results[3].as_ref().unwrap_err()),
        ("typo.cl".into(), 2)
    );
    assert_eq!(results[0].as_ref().unwrap().notes(), [""; 0]);
    assert_eq!(
        builders[0].build(&context).unwrap().cache_status(),
        CacheStatus::Hit
    );
}

#[test]
fn batch_with_workers_that_nobody_named_gives_each_program_its_own_result() {
    need!(context());
    let folder = Folder::with(&[("typo.cl", &format!("\n{}", kernel_writing("nope")))]);
    let mut command = scenario(&["batch", "3"]);
    for value in 0..10 {
        command.arg(folder.write(&format!("{value}.cl"), kernel_writing(value)));
    }
    command.env("OPENCL_PROGRAM_CACHE", folder.path("cache"));
    let printed = stdout_of(command.arg(folder.path("typo.cl")));
    let lines: Vec<&str> = printed.lines().collect();
    for (value, line) in lines[..10].iter().enumerate() {
        assert!(line.starts_with(&format!("value={value} ")), "{printed}");
        assert_has(line, "notes=[]");
    }
    assert_has(lines[10], "typo.cl:2:");
}
