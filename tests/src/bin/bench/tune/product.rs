//! Our side of the tuning benchmark. Each public function is a process of its own.

use crate::median;
use crate::workloads::MATMUL;
use opencl_program::tune::Trial;
use opencl_program::{
    Buffer, Cache, CacheStatus, Context, Program, ProgramBuilder, Queue, Result, Tuner, WorkSize,
};
use opencl_tests::Folder;
use std::time::{Duration, Instant};

const TURNS_AFRESH: usize = 31;

/// The square of a matrix, on the default device.
struct Product {
    queue: Queue,
    size: usize,
    matrix: Buffer<f32>,
    square: Buffer<f32>,
}

impl Product {
    fn new(size: usize, numbers: &[f32]) -> Result<Self> {
        let context = Context::for_default_device()?;
        Ok(Self {
            queue: Queue::with_profiling(&context, context.device())?,
            size,
            matrix: Buffer::from_slice(&context, numbers)?,
            square: Buffer::zeroed(&context, numbers.len())?,
        })
    }

    fn time(&self, program: &Program, [tile, work]: [usize; 2], runs: usize) -> Result<Duration> {
        let kernel = program.kernel("matmul")?;
        let size = WorkSize::grouped([self.size, self.size / work], [tile, tile / work]);
        let n = self.size as i32;
        let launch = self.queue.launch_builder(&kernel, size).arg(&n);
        let launch = launch.arg(&self.matrix).arg(&self.matrix).arg(&self.square);
        // SAFETY: the tiles cover the matrices exactly, and each value has one writer.
        Ok(unsafe { launch.time(runs) }?.median())
    }
}

/// Small whole numbers, whose sums are exact in any order.
fn numbers(size: usize) -> Vec<f32> {
    (0..size * size)
        .map(|index| (index % 7) as f32 - 3.0)
        .collect()
}

fn square_on_host(size: usize, matrix: &[f32]) -> Vec<f32> {
    let mut square = vec![0.0; matrix.len()];
    for (sums, row) in square.chunks_mut(size).zip(matrix.chunks(size)) {
        for (factor, other_row) in row.iter().zip(matrix.chunks(size)) {
            for (sum, value) in sums.iter_mut().zip(other_row) {
                *sum += factor * value;
            }
        }
    }
    square
}

/// `with_kernel_tuner.py` has the same axes.
fn tuner<'a>(builder: ProgramBuilder, size: usize) -> Tuner<'a> {
    Tuner::new(builder)
        .define("TILE", [8, 16, 32])
        .define("WORK", [1, 2, 4, 8])
        .define("UNROLL", [1, 2, 4, 8, 16])
        .define("PAD", [0, 1])
        .key(size)
}

/// Each name and value of a variant, from how it prints.
fn defines_of(variant: &str) -> Vec<(&str, usize)> {
    let pairs = variant.split(' ').map(|pair| pair.split_once('=').unwrap());
    pairs
        .map(|(name, value)| (name, value.parse().unwrap()))
        .collect()
}

fn builder_of(base: ProgramBuilder, variant: &str) -> ProgramBuilder {
    let define = |builder: ProgramBuilder, (name, value)| builder.define(name, value);
    defines_of(variant).into_iter().fold(base, define)
}

/// Prints the seconds, how many variants were timed, and the winner.
pub fn search(source: &str, size: usize) -> Result<()> {
    let numbers = numbers(size);
    let expected = square_on_host(size, &numbers);
    let start = Instant::now();
    let product = Product::new(size, &numbers)?;
    let queue = &product.queue;
    let mut found = vec![0.0; expected.len()];
    let tuned = tuner(ProgramBuilder::new().file(source), size).tune(queue, |trial| {
        let shape = [
            trial.variant().number("TILE")?,
            trial.variant().number("WORK")?,
        ];
        queue.fill(&product.square, .., 0.0)?;
        let time = product.time(trial.program(), shape, trial.runs())?;
        queue.read_into(&product.square, 0, &mut found)?;
        if found != expected {
            return Err(trial.reject("the product is wrong"));
        }
        Ok(time)
    })?;
    let seconds = start.elapsed().as_secs_f64();
    let report = tuned.report().expect("the cache is new");
    let timed = report.rows().iter().filter(|row| row.time().is_some());
    println!("{report}\n{seconds} {} {}", timed.count(), tuned.variant());
    Ok(())
}

/// Prints the seconds of one run, for each of `variants`.
pub fn time_afresh(source: &str, size: usize, variants: &[&str]) -> Result<()> {
    let product = Product::new(size, &numbers(size))?;
    let mut contestants = Vec::new();
    for variant in variants {
        let builder = builder_of(ProgramBuilder::new().file(source), variant);
        let program = builder.build(product.queue.context())?;
        let defines = defines_of(variant);
        contestants.push((program, [defines[0].1, defines[1].1], Vec::new()));
    }
    for _ in 0..TURNS_AFRESH {
        for (program, shape, times) in &mut contestants {
            times.push(product.time(program, *shape, 12)?.as_secs_f64());
        }
    }
    for (_, _, times) in contestants {
        println!("{}", median(times));
    }
    Ok(())
}

/// Prints how long a kernel from the cache takes, over the same kernel built from source.
pub fn time_cached_against_source() -> Result<()> {
    let (size, folder) = (512, Folder::with(&[("matmul.cl", MATMUL)]));
    let product = Product::new(size, &numbers(size))?;
    let context = product.queue.context();
    let builder = builder_of(folder.builder("matmul.cl"), "TILE=16 WORK=4 UNROLL=4 PAD=0");
    builder.build(context)?;
    let cached = builder.build(context)?;
    assert_eq!(cached.cache_status(), CacheStatus::Hit);
    let compiled = builder.cache(Cache::off()).build(context)?;
    let time = |program| Result::<_>::Ok(product.time(program, [16, 4], 3)?.as_secs_f64());
    let ratios = (0..TURNS_AFRESH).map(|_| Ok(time(&cached)? / time(&compiled)?));
    let ratio = median(ratios.collect::<Result<_>>()?);
    println!("a kernel from the cache / from source: {ratio:.3}");
    Ok(())
}

/// Prints the seconds from a queue to the winner's kernel, through the tuner.
pub fn start_stored(source: &str, size: usize) -> Result<()> {
    let never = |_: Trial<'_>| panic!("the winner was not stored");
    let program = time_start(source, |builder, queue| {
        Ok(tuner(builder, size).tune(queue, never)?.program().clone())
    })?;
    assert_eq!(program.cache_status(), CacheStatus::Hit);
    Ok(())
}

/// The same, for a program that knows its variant.
pub fn start_known(source: &str, variant: &str) -> Result<()> {
    time_start(source, |builder, queue| {
        builder_of(builder, variant).build(queue.context())
    })
    .map(drop)
}

fn time_start(
    source: &str,
    get: impl FnOnce(ProgramBuilder, &Queue) -> Result<Program>,
) -> Result<Program> {
    let context = Context::for_default_device()?;
    let queue = Queue::new(&context, context.device())?;
    let start = Instant::now();
    let program = get(ProgramBuilder::new().file(source), &queue)?;
    let _kernel = program.kernel("matmul")?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(program)
}
