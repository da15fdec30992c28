//! Our side of the tuning benchmark. Each mode of [`run`] is a process of its own.

use super::spaces::{Space, builder_of};
use crate::median;
use crate::workloads::MATMUL;
use opencl_program::tune::Tuned;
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

    fn time(&self, program: &Program, size: WorkSize, runs: usize) -> Result<Duration> {
        let kernel = program.kernel("matmul")?;
        let n = self.size as i32;
        let launch = self.queue.launch_builder(&kernel, size).arg(&n);
        let launch = launch.arg(&self.matrix).arg(&self.matrix).arg(&self.square);
        // SAFETY: the tiles cover the matrices exactly, and each value has one writer.
        Ok(unsafe { launch.time(runs) }?.median())
    }

    fn tune(&self, tuner: Tuner<'_>, space: Space, expected: &[f32]) -> Result<Tuned> {
        let mut found = vec![0.0; expected.len()];
        tuner.key(self.size).tune(&self.queue, |trial| {
            let size = space.work_size(&trial.variant().to_string(), self.size);
            self.queue.fill(&self.square, .., 0.0)?;
            let time = self.time(trial.program(), size, trial.runs())?;
            self.queue.read_into(&self.square, 0, &mut found)?;
            if found != expected {
                return Err(trial.reject("the product is wrong"));
            }
            Ok(time)
        })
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

/// Runs the process that `mode` names. The first arguments are those of `with_kernel_tuner.py`.
pub fn run(mode: &str, arguments: &[&str]) -> Result<()> {
    let [source, size, space, rest @ ..] = arguments else {
        panic!("give a source, a size and a space");
    };
    let builder = ProgramBuilder::new().file(source);
    let (size, space) = (size.parse().unwrap(), Space::named(space));
    match (mode, rest) {
        ("search", []) => search(|_| space.tuner(builder), space, size),
        ("search", [seconds, seed]) => {
            let budget = Duration::from_secs_f64(seconds.parse().unwrap());
            let tuner = space.tuner(builder).seed(seed.parse().unwrap());
            search(
                |spent| tuner.time_budget(budget.saturating_sub(spent)),
                space,
                size,
            )
        }
        ("afresh", variants) => time_afresh(&builder, space, size, variants),
        ("stored", [_]) => start_stored(space.tuner(builder), space, size),
        ("hit", [variant]) => start_known(builder_of(builder, variant)),
        _ => panic!("there is no such mode"),
    }
}

/// Prints the seconds, how many variants were timed, and the winner. `tuner` is told what making the
/// context has taken, which counts towards a budget.
fn search<'a>(tuner: impl FnOnce(Duration) -> Tuner<'a>, space: Space, size: usize) -> Result<()> {
    let numbers = numbers(size);
    let expected = square_on_host(size, &numbers);
    let start = Instant::now();
    let product = Product::new(size, &numbers)?;
    let tuned = product.tune(tuner(start.elapsed()), space, &expected)?;
    let seconds = start.elapsed().as_secs_f64();
    let report = tuned.report().expect("the cache is new");
    let timed = report.rows().iter().filter(|row| row.time().is_some());
    println!("{report}\n{seconds} {} {}", timed.count(), tuned.variant());
    Ok(())
}

/// Prints the seconds of one run, for each of `variants`.
fn time_afresh(base: &ProgramBuilder, space: Space, size: usize, variants: &[&str]) -> Result<()> {
    let product = Product::new(size, &numbers(size))?;
    let mut contestants = Vec::new();
    for variant in variants {
        let program = builder_of(base.clone(), variant).build(product.queue.context())?;
        contestants.push((program, space.work_size(variant, size), Vec::new()));
    }
    for _ in 0..TURNS_AFRESH {
        for (program, launch, times) in &mut contestants {
            times.push(product.time(program, *launch, 12)?.as_secs_f64());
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
    let variant = "TILE=16 WORK=4 UNROLL=4 PAD=0";
    let builder = builder_of(folder.builder("matmul.cl"), variant);
    let launch = Space::Small.work_size(variant, size);
    builder.build(context)?;
    let cached = builder.build(context)?;
    assert_eq!(cached.cache_status(), CacheStatus::Hit);
    let compiled = builder.cache(Cache::off()).build(context)?;
    let time = |program| Result::<_>::Ok(product.time(program, launch, 3)?.as_secs_f64());
    let ratios = (0..TURNS_AFRESH).map(|_| Ok(time(&cached)? / time(&compiled)?));
    let ratio = median(ratios.collect::<Result<_>>()?);
    println!("a kernel from the cache / from source: {ratio:.3}");
    Ok(())
}

/// Prints the seconds from a queue to the winner's kernel, through the tuner and its one trial.
fn start_stored(tuner: Tuner<'_>, space: Space, size: usize) -> Result<()> {
    let numbers = numbers(size);
    let expected = square_on_host(size, &numbers);
    let product = Product::new(size, &numbers)?;
    let start = Instant::now();
    let tuned = product.tune(tuner, space, &expected)?;
    let _kernel = tuned.program().kernel("matmul")?;
    println!("{}", start.elapsed().as_secs_f64());
    assert!(tuned.report().is_none(), "the winner was not stored");
    assert_eq!(tuned.program().cache_status(), CacheStatus::Hit);
    Ok(())
}

/// The same, for a program that knows its variant.
fn start_known(builder: ProgramBuilder) -> Result<()> {
    let context = Context::for_default_device()?;
    let start = Instant::now();
    let _kernel = builder.build(&context)?.kernel("matmul")?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
