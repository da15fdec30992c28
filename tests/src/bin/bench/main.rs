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
mod watching;
mod workloads;

use opencl_program::{
    Batch, Buffer, Context, Kernel, KernelArg, Program, ProgramBuilder, Queue, RawArg, Result,
    Worker,
};
use std::time::Instant;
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
        ["tune-budget", seeds] => tune::run_with_budget(seeds.parse().expect("a number of seeds")),
        ["tune-once", mode, arguments @ ..] => product::run(mode, arguments).unwrap(),
        ["stream", runs] => stream::run(runs.parse().expect("a number of runs")),
        ["stream-once", way, bytes, frames] => {
            stream::once(way, bytes.parse().unwrap(), frames.parse().unwrap()).unwrap()
        }
        ["watching", runs] => watching::run(runs.parse().expect("a number of runs")),
        ["watching-once", steps] => watching::once(steps.parse().unwrap()).unwrap(),
        ["cached-kernel"] => product::time_cached_against_source().unwrap(),
        ["scaling"] => scaling::run(),
        ["generate"] => generate::run(),
        ["generate-once", workload] => println!("{}", generate::once(workload)),
        ["hit", file] => println!("{}", scaling::hit(file)),
        ["chart", results @ ..] => print!("{}", chart::svg(results)),
        ["timeline", file] => print!("{}", chart::timeline(file)),
        ["platform"] => println!("{}", Context::for_default_device().unwrap().platform()),
        [mode @ ("serial" | "batch"), list] => ours(mode, list),
        _ => eprintln!(
            "usage: bench startup RUNS [WORKLOAD...] | tune RUNS | tune-budget SEEDS | stream RUNS | watching RUNS | cached-kernel | scaling | generate | chart RESULTS... | timeline TRACE"
        ),
    }
}

/// Our contestant.
fn ours(mode: &str, list: &str) {
    let context = Context::for_default_device().unwrap();
    let jobs = env::var("BENCH_JOBS").map_or(0, |jobs| jobs.parse().unwrap());
    let list = fs::read_to_string(list).unwrap();
    let kernels = contest::time(|| {
        let builder = |line: &str| {
            let (path, options) = line.split_once('\t').unwrap();
            let builder = ProgramBuilder::new().options(&options.parse().unwrap());
            if path.ends_with(".spv") {
                // SAFETY: clang has written the module.
                return unsafe { builder.spirv_file(path) };
            }
            builder.file(path)
        };
        let builders: Vec<_> = list.lines().map(builder).collect();
        let kernels = |program: Result<Program>| program.unwrap().kernels().unwrap();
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
    if let Ok(launch) = env::var("BENCH_LAUNCH") {
        launch_first(&context, kernels, &launch).unwrap();
    }
}

/// Does the launch that `bare.c` describes, and prints its seconds.
fn launch_first(context: &Context, kernels: &[Kernel], launch: &str) -> Result<()> {
    let start = Instant::now();
    let (name, sizes) = launch.split_once(' ').expect("a name and sizes");
    let kernel = kernels.iter().find(|kernel| kernel.name() == name).unwrap();
    let queue = Queue::new(context, context.device())?;
    let buffer = Buffer::<u8>::zeroed(context, 1 << 20)?;
    // SAFETY: these are a live buffer and two numbers, each for a parameter of its size.
    let raw = |value| unsafe { RawArg::value::<[u8]>(value) };
    let handle = (buffer.as_raw() as usize).to_ne_bytes();
    let [buffer, four, eight] = [&handle[..], &[0; 4], &[0; 8]].map(raw);
    let zero = |size| -> &dyn KernelArg {
        match size {
            "0" => &buffer,
            "4" => &four,
            _ => &eight,
        }
    };
    let arguments: Vec<_> = sizes.split(' ').map(zero).collect();
    // SAFETY: with zeros for its numbers, each workload's kernel stays inside the buffer.
    unsafe { queue.launch(kernel, 1, &arguments) }?;
    queue.finish()?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
