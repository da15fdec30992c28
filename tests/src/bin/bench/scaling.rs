//! How our own work grows. It runs on the mock driver, whose builds cost next to nothing.

use crate::median;
use opencl_program::{Batch, Cache, Context, Origin, ProgramBuilder};
use opencl_tests::mock::{Mock, source};
use opencl_tests::{Folder, stdout_of};
use std::process::Command;
use std::time::Instant;

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    // What an earlier step wrote is not this one's cost.
    stdout_of(&mut Command::new("sync"));
    let start = Instant::now();
    let _kept = work();
    start.elapsed().as_secs_f64()
}

fn builders(count: usize, cache: &Cache) -> Vec<ProgramBuilder> {
    (0..count)
        .map(|value| {
            ProgramBuilder::new()
                .source("k.cl", source(value))
                .cache(cache.clone())
        })
        .collect()
}

/// The seconds to fill a cache with `count` programs, to load them all, for 200 hits, and to prune
/// half.
fn with_entries(context: &Context, count: usize) -> [f64; 4] {
    let folder = Folder::with(&[]);
    let cache = folder.cache();
    let all = builders(count, &cache);
    let batch = || assert!(Batch::new().build(context, &all).iter().all(Result::is_ok));
    let hits = || {
        all[..200]
            .iter()
            .for_each(|builder| drop(builder.build(context).unwrap()))
    };
    let fill = seconds(batch);
    let load = seconds(batch);
    // The first allocations after a batch pay for tidying the heap that it freed.
    hits();
    [fill, load, seconds(hits), prune_half(cache, count)]
}

/// The seconds to remove half of the cache's `count` entries, which all have one size.
fn prune_half(cache: Cache, count: usize) -> f64 {
    let half = cache.usage().unwrap().bytes / 2;
    let cache = cache.max_bytes(half);
    seconds(|| assert_eq!(cache.prune().unwrap().entries, count as u64 / 2))
}

/// The seconds for a cache hit on a program with `headers` headers of 20 KB, each included twice.
fn with_text(mock: &Mock, headers: usize) -> f64 {
    let folder = Folder::with(&[]);
    let mut root = source(1);
    for header in 0..headers {
        let body: String = (0..400)
            .map(|n| format!("#define M_{header}_{n} (1 + {n}) /* a comment about it */\n"))
            .collect();
        folder.write(&format!("{header}.h"), format!("#pragma once\n{body}"));
        root += &format!("#include \"{header}.h\"\n").repeat(2);
    }
    let file = folder.write("k.cl", root);
    folder.builder("k.cl").build(&mock.context()).unwrap();
    // In a fresh process. In this one the small case would reuse freed memory, and only the large
    // one pay for new pages.
    let mut command = Command::new(std::env::current_exe().unwrap());
    mock.prepare(&mut command, "");
    stdout_of(
        command
            .env("OPENCL_PROGRAM_CACHE", folder.path("cache"))
            .arg("hit")
            .arg(file),
    )
    .trim()
    .parse()
    .unwrap()
}

/// The seconds to load the program of `file` from the cache.
pub fn hit(file: &str) -> f64 {
    let context = Context::for_default_device().unwrap();
    seconds(|| {
        let program = ProgramBuilder::new().file(file).build(&context).unwrap();
        assert_eq!(program.origin(), Origin::Cache);
        program
    })
}

/// The seconds to add `count` in-memory headers, and to place an error in each.
fn with_headers(count: usize) -> [f64; 2] {
    let names: Vec<String> = (0..count).map(|header| format!("{header}.h")).collect();
    let add_all = || {
        names.iter().fold(ProgramBuilder::new(), |builder, name| {
            builder.header(name, "nope")
        })
    };
    let includes: String = names
        .iter()
        .map(|name| format!("#include <{name}>\n"))
        .collect();
    let log: String = names
        .iter()
        .map(|name| format!("{name}:1:1: error: no\n"))
        .collect();
    let resolved = add_all().source("k.cl", includes).resolve().unwrap();
    [seconds(add_all), seconds(|| resolved.diagnostics(&log))]
}

/// The seconds to resolve `count` includes through a macro, which is redefined before each.
fn with_computed_includes(count: usize) -> f64 {
    let mut text = "#define S(x) #x\n#define NAME(x) S(x.h)\n".to_owned();
    let mut builder = ProgramBuilder::new();
    for header in 0..count {
        text += &format!("#undef WHICH\n#define WHICH h{header}\n#include NAME(WHICH)\n");
        builder = builder.header(format!("h{header}.h"), "body");
    }
    let builder = builder.source("k.cl", text);
    let resolved = builder.resolve().unwrap();
    let bodies = String::from_utf8_lossy(resolved.text())
        .matches("body")
        .count();
    assert_eq!(bodies, count, "the includes were left to the driver");
    seconds(|| builder.resolve().unwrap())
}

/// The seconds to refuse 41 headers that each include the next twice.
fn refuse_doubling_headers() -> f64 {
    let add = |builder: ProgramBuilder, level: usize| {
        builder.header(
            format!("{level}.h"),
            format!("#include <{}.h>\n", level + 1).repeat(2),
        )
    };
    let builder = (0..40)
        .fold(ProgramBuilder::new(), add)
        .header("40.h", "")
        .source("k.cl", "#include <0.h>");
    seconds(|| builder.resolve().unwrap_err())
}

pub fn run() {
    let mock = Mock::new(&[]);
    let context = mock.context();
    let labels = [
        "fill, 500 and 5000 programs",
        "load them all",
        "200 hits among them",
        "prune half of them",
        "a hit, 2 and 20 MB of text",
        "add 2000 and 20,000 headers",
        "place an error in each",
        "1000 and 10,000 computed includes",
    ];
    let measure = |scale: usize| {
        [
            &with_entries(&context, 500 * scale)[..],
            &[with_text(&mock, 100 * scale)],
            &with_headers(2000 * scale),
            &[with_computed_includes(1000 * scale)],
        ]
        .concat()
    };
    let samples: Vec<[Vec<f64>; 2]> = (0..5).map(|_| [1, 10].map(measure)).collect();
    for (row, label) in labels.iter().enumerate() {
        let [small, large] =
            [0, 1].map(|size| median(samples.iter().map(|sample| sample[size][row]).collect()));
        println!(
            "  {label:<34}{:>9.1} ms{:>9.1} ms{:>7.1} times",
            small * 1e3,
            large * 1e3,
            large / small
        );
    }
    let refusal = median((0..5).map(|_| refuse_doubling_headers()).collect());
    println!("  {:<34}{:>9.1} ms", "refuse 2^41 includes", refusal * 1e3);
}
