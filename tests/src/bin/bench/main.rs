//! The benchmarks behind `docs/performance.md`. `cargo xtask bench` builds the other contestants
//! beside this.

mod chart;
#[path = "../../../bench/contest.rs"]
mod contest;
mod contestants;
mod generate;
mod report;
mod scaling;
mod startup;
mod stream;
mod tune;
mod workloads;

use opencl_program::{Batch, Cache, Context, Program, ProgramBuilder, Worker};
use std::{env, fs};
use tune::product;

fn main() {
    Worker::init();
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["startup", runs, chosen @ ..] => {
            startup::run(runs.parse().expect("a number of runs"), chosen)
        }
        ["tune", runs] => tune::run(runs.parse().expect("a number of runs")),
        ["tune-device"] => tune::describe_device(),
        ["tune-search", source, size] => product::search(source, size.parse().unwrap()).unwrap(),
        ["tune-afresh", source, size, variants @ ..] => {
            product::time_afresh(source, size.parse().unwrap(), variants).unwrap()
        }
        ["tune-stored", source, size, _] => {
            product::start_stored(source, size.parse().unwrap()).unwrap()
        }
        ["tune-hit", source, _, variant] => product::start_known(source, variant).unwrap(),
        ["stream", runs] => stream::run(runs.parse().expect("a number of runs")),
        ["stream-once", way, bytes, frames] => {
            stream::once(way, bytes.parse().unwrap(), frames.parse().unwrap()).unwrap()
        }
        ["scaling"] => scaling::run(),
        ["generate"] => generate::run(),
        ["generate-once", workload] => println!("{}", generate::once(workload)),
        ["hit", file] => println!("{}", scaling::hit(file)),
        ["chart", results @ ..] => print!("{}", chart::svg(results)),
        ["platform"] => println!("{}", Context::for_default_device().unwrap().platform()),
        [mode @ ("serial" | "batch" | "fill" | "default"), list] => ours(mode, list),
        _ => eprintln!(
            "usage: bench startup RUNS [WORKLOAD...] | tune RUNS | stream RUNS | scaling | generate | chart RESULTS..."
        ),
    }
}

/// Our contestant.
fn ours(mode: &str, list: &str) {
    let context = Context::for_default_device().unwrap();
    let jobs = env::var("BENCH_JOBS").map_or(0, |jobs| jobs.parse().unwrap());
    let list = fs::read_to_string(list).unwrap();
    contest::time(|| {
        let base = ProgramBuilder::new().cache(cache_for(mode));
        let builder = |line: &str| {
            let (path, options) = line.split_once('\t').unwrap();
            base.clone().file(path).options(&options.parse().unwrap())
        };
        let builders: Vec<_> = list.lines().map(builder).collect();
        let kernels =
            |program: opencl_program::Result<Program>| program.unwrap().kernels().unwrap();
        match mode {
            "serial" => builders
                .iter()
                .flat_map(|builder| kernels(builder.build(&context)))
                .collect(),
            _ => Batch::new()
                .jobs(jobs)
                .build(&context, &builders)
                .into_iter()
                .flat_map(kernels)
                .collect(),
        }
    });
}

fn cache_for(mode: &str) -> Cache {
    let cache = Cache::from_env();
    match mode {
        "fill" => cache.always_save(true),
        // A folder of its own, which `fill` has not touched.
        "default" => Cache::at(cache.folder().unwrap().with_extension("default")),
        _ => cache,
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
