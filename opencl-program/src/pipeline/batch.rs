//! Many programs at once, in two phases: load all that can be loaded, and then compile the rest.

use super::builder::ProgramBuilder;
use super::job::Job;
use super::parallel::{Threads, affordable_threads};
use super::worker::{Worker, WorkerSlot};
use crate::driver::{Quirks, on_large_stack};
use crate::error::{Error, Result};
use crate::objects::{Context, Program};
use std::borrow::Borrow;
use std::cmp::Reverse;
use std::num::NonZero;
use std::{fmt, mem, thread};

/// Builds many programs on all cores.
///
/// Programs in the cache load on threads. The others compile largest first, in whichever way is
/// fastest on the driver. On most that takes worker processes: call [`Worker::init`] first in
/// `main`. Without it they compile on threads.
///
/// ```no_run
/// use opencl_program::{Batch, Context, ProgramBuilder, Worker};
///
/// fn main() -> opencl_program::Result<()> {
///     Worker::init();
///     let context = Context::for_default_device()?;
///     let builders = ["blur.cl", "edges.cl"].map(|file| ProgramBuilder::new().file(file));
///     let programs = Batch::new()
///         .on_progress(|progress| eprintln!("{} of {}", progress.finished, progress.total))
///         .build(&context, &builders);
///     for program in programs {
///         println!("{:?}", program?.kernels()?);
///     }
///     Ok(())
/// }
/// ```
#[derive(Default)]
#[must_use]
pub struct Batch<'a> {
    jobs: Option<NonZero<usize>>,
    worker: Option<Worker>,
    on_progress: Option<OnProgress<'a>>,
}

type OnProgress<'a> = Box<dyn FnMut(Progress<'_>) + 'a>;

/// One program of a [`Batch`] has been built, or has failed.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// Its place among the builders.
    pub index: usize,
    /// Its outcome.
    pub result: &'a Result<Program>,
    /// How many have finished, this one included.
    pub finished: usize,
    /// How many there are.
    pub total: usize,
}

impl<'a> Batch<'a> {
    /// A batch that uses as many cores as help on the driver.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles at most this many programs at once. 0 restores the default.
    pub fn jobs(self, jobs: usize) -> Self {
        Self {
            jobs: NonZero::new(jobs),
            ..self
        }
    }

    /// Compiles in this worker on every driver, so that a compiler's crash or hang costs one
    /// program. A builder's own worker comes first.
    pub fn worker(self, worker: Worker) -> Self {
        Self {
            worker: Some(worker),
            ..self
        }
    }

    /// Calls `on_progress` on the calling thread as each program finishes.
    pub fn on_progress(self, on_progress: impl FnMut(Progress<'_>) + 'a) -> Self {
        Self {
            on_progress: Some(Box::new(on_progress)),
            ..self
        }
    }

    /// Builds them all, and returns a result for each, in their order. One failure stops no other.
    /// For all or nothing, `.into_iter().collect::<Result<Vec<_>>>()`.
    #[must_use]
    pub fn build(
        mut self,
        context: &Context,
        builders: impl IntoIterator<Item: Borrow<ProgramBuilder>>,
    ) -> Vec<Result<Program>> {
        let given: Vec<_> = builders.into_iter().collect();
        let builders: Vec<&ProgramBuilder> = given.iter().map(Borrow::borrow).collect();
        let mut results = Results::new(builders.len(), self.on_progress.take());
        let max_threads = self
            .jobs
            .or_else(|| thread::available_parallelism().ok())
            .map_or(1, NonZero::get)
            .min(affordable_threads());

        let mut misses = load_all(context, &builders, max_threads, &mut results);

        // The longest compile starts first, so that it does not run on alone at the end.
        misses.sort_by_key(|miss| Reverse(miss.job.text_size()));
        let quirks = context.driver().quirks();
        let batch_worker = self
            .worker
            .clone()
            .or_else(|| unasked_worker(quirks, max_threads.min(misses.len())));
        let worker_for = |index: usize| builders[index].worker.as_ref().or(batch_worker.as_ref());
        let threads = if misses.iter().any(|miss| worker_for(miss.index).is_some()) {
            self.threads_with_workers(quirks, max_threads)
        } else {
            Threads::starting_together(max_threads.min(quirks.max_compile_threads))
        };
        tracing::debug!(
            programs = builders.len(),
            to_compile = misses.len(),
            lanes = threads.count,
            "batch"
        );

        // Each thread has a slot, and so at most one worker process.
        let compile = |slot: &mut WorkerSlot, Miss { index, mut job }| {
            let result = on_large_stack(|| {
                let program = job.compile(worker_for(index), slot)?;
                program.create_kernels_ahead();
                Ok(program)
            });
            (index, result)
        };
        threads.run(misses, compile, |(index, result)| {
            results.record(index, result)
        });

        // The threads and workers are gone now, and these have what a plain loop would have.
        for index in mem::take(&mut results.starved) {
            let builder = builders[index];
            let result =
                builder.build_in(context, builder.worker.as_ref().or(self.worker.as_ref()));
            results.record_last_try(index, result);
        }
        results.slots.into_iter().flatten().collect()
    }

    fn threads_with_workers(&self, quirks: &Quirks, max_threads: usize) -> Threads {
        // An explicit `jobs` overrides the driver's `max_workers`.
        let count = match self.jobs {
            Some(_) => max_threads,
            None => max_threads.min(quirks.max_workers),
        };
        Threads {
            count,
            spacing: quirks.worker_spacing,
        }
    }
}

/// This executable as a worker, if it can be one and workers would be faster than threads.
fn unasked_worker(quirks: &Quirks, compiles_at_once: usize) -> Option<Worker> {
    // A worker's binary would lose the source, or cost more than the worker gains.
    let binary_is_unwanted =
        quirks.quotes_source_at_run_time || (quirks.binary_is_costly && quirks.own_cache_is_off());
    if quirks.compiles_in_parallel || binary_is_unwanted || compiles_at_once < 2 {
        return None;
    }
    Worker::implicit()
}

/// A program that must be compiled.
struct Miss<'a> {
    /// Its place among the builders.
    index: usize,
    job: Job<'a>,
}

/// What the first phase makes of one builder, unless it fails.
enum Loaded<'a> {
    Ready(Program),
    NotYet(Box<Job<'a>>),
}

/// The first phase. Records each program that needs no compiling or has failed, and returns the
/// rest.
fn load_all<'a>(
    context: &'a Context,
    builders: &[&'a ProgramBuilder],
    max_threads: usize,
    results: &mut Results<'_>,
) -> Vec<Miss<'a>> {
    let mut misses = Vec::new();
    let mut deliver = |index: usize, loaded: Result<Loaded<'a>>| match loaded {
        Ok(Loaded::Ready(program)) => results.record(index, Ok(program)),
        Ok(Loaded::NotYet(job)) => misses.push(Miss { index, job: *job }),
        Err(error) => results.record(index, Err(error)),
    };
    let prepare = |index: usize| Job::prepare(builders[index], context);
    let indices = (0..builders.len()).collect();

    if context.driver().quirks().loads_one_at_a_time {
        // Other threads only read the files, and this one feeds the driver. Two keep ahead of it.
        let read = |(): &mut (), index| {
            let mut prepared = on_large_stack(|| prepare(index));
            if let Ok(job) = &mut prepared {
                job.read_ahead();
            }
            (index, prepared)
        };
        let threads = Threads::starting_together(max_threads.min(2));
        threads.run(indices, read, |(index, prepared)| {
            deliver(index, on_large_stack(|| load(prepared?)))
        });
    } else {
        let read_and_load = |(): &mut (), index| (index, on_large_stack(|| load(prepare(index)?)));
        let threads = Threads::starting_together(max_threads);
        threads.run(indices, read_and_load, |(index, loaded)| {
            deliver(index, loaded)
        });
    }
    misses
}

fn load(mut job: Job<'_>) -> Result<Loaded<'_>> {
    let Some(program) = job.load()? else {
        return Ok(Loaded::NotYet(Box::new(job)));
    };
    program.create_kernels_ahead();
    Ok(Loaded::Ready(program))
}

/// The results so far, in the builders' order.
struct Results<'a> {
    slots: Vec<Option<Result<Program>>>,
    /// The programs that failed for want of memory or threads, and get another try.
    starved: Vec<usize>,
    finished: usize,
    on_progress: Option<OnProgress<'a>>,
}

impl<'a> Results<'a> {
    fn new(total: usize, on_progress: Option<OnProgress<'a>>) -> Self {
        Self {
            slots: (0..total).map(|_| None).collect(),
            starved: Vec::new(),
            finished: 0,
            on_progress,
        }
    }

    fn record(&mut self, index: usize, result: Result<Program>) {
        if result.as_ref().is_err_and(Error::may_be_lack_of_resources) {
            self.starved.push(index);
        } else {
            self.record_last_try(index, result);
        }
    }

    fn record_last_try(&mut self, index: usize, result: Result<Program>) {
        self.finished += 1;
        if let Some(on_progress) = &mut self.on_progress {
            on_progress(Progress {
                index,
                result: &result,
                finished: self.finished,
                total: self.slots.len(),
            });
        }
        self.slots[index] = Some(result);
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch")
            .field("jobs", &self.jobs)
            .field("worker", &self.worker)
            .finish_non_exhaustive()
    }
}
