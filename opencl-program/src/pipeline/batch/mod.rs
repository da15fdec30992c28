//! Many programs at once, in two phases: [`load`] all that can be loaded, and then compile the
//! rest.
//!
//! Where the caller names a worker, or there can be none, [`threads`] share the compiling.
//! Otherwise the calling thread compiles, and a [`crew`] of workers joins it as far as that pays.

mod crew;
mod load;
mod results;
mod series;
mod threads;

pub use results::Progress;
pub use series::{Series, WorkerPool};

use super::builder::ProgramBuilder;
use super::worker::Worker;
use crate::driver::{Quirks, on_large_stack};
use crate::error::Result;
use crate::objects::{Context, Device, Program};
use load::{Miss, load_all};
use results::{OnProgress, Results};
use series::Lease;
use std::borrow::Borrow;
use std::cmp::Reverse;
use std::num::NonZero;
use std::time::Duration;
use std::{fmt, thread};
use threads::{Threads, affordable_threads};

/// Builds many programs on all cores.
///
/// Programs in the cache load on threads. The others compile largest first, in whichever way is
/// fastest on the driver. On most that takes worker processes, which join this one when there is
/// enough to do: call [`Worker::init`] first in `main`. Without it they compile on threads.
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
    /// A compiler's crash is such a failure only in a [named worker](Self::worker).
    ///
    /// For all or nothing, `.into_iter().collect::<Result<Vec<_>>>()`.
    #[must_use]
    pub fn build(
        self,
        context: &Context,
        builders: impl IntoIterator<Item: Borrow<ProgramBuilder>>,
    ) -> Vec<Result<Program>> {
        let given: Vec<_> = builders.into_iter().collect();
        let builders: Vec<&ProgramBuilder> = given.iter().map(Borrow::borrow).collect();
        let results = self.build_in_series(context, &builders, None);
        results.into_iter().flatten().collect()
    }

    /// A program that the series no longer wants has no result.
    pub(crate) fn build_in_series(
        mut self,
        context: &Context,
        builders: &[&ProgramBuilder],
        series: Option<Series<'_>>,
    ) -> Vec<Option<Result<Program>>> {
        let mut results = Results::new(builders.len(), self.on_progress.take());
        let max_threads = self
            .jobs
            .or_else(|| thread::available_parallelism().ok())
            .map_or(1, NonZero::get)
            .min(affordable_threads());

        let mut misses = load_all(context, builders, max_threads, &mut results);

        // The longest compile starts first, so that it does not run on alone at the end. Equal
        // ones keep the caller's order, and not that in which the threads found them missing. So do
        // all in the middle of a series, which may not get to the last ones.
        let goes_by_size = series.is_none_or(|series| series.is_last);
        let size = |miss: &Miss<'_>| goes_by_size.then(|| miss.job.code_size());
        misses.sort_by_key(|miss| (Reverse(size(miss)), miss.index));
        let quirks = context.driver().quirks();
        let unasked = unasked_worker(context, max_threads.min(misses.len()));
        let named_for = |index: usize| builders[index].worker.as_ref().or(self.worker.as_ref());
        let any_is_named = misses.iter().any(|miss| named_for(miss.index).is_some());
        let lanes = self.count_lanes(quirks, max_threads, any_is_named || unasked.is_some());
        tracing::debug!(
            programs = builders.len(),
            to_compile = misses.len(),
            lanes,
            "batch"
        );

        if let Some(worker) = &unasked
            && !any_is_named
            && series.is_none()
        {
            crew::compile_all(misses, worker, lanes - 1, quirks, &mut results);
        } else {
            let threads = Threads {
                count: lanes,
                unspaced: series.map_or(0, |series| series.workers.idle()),
                spacing: if any_is_named {
                    quirks.worker_spacing
                } else {
                    Duration::ZERO
                },
            };
            // Each thread has a lease, and so at most one worker process.
            let compile = |lease: &mut Lease<'_>, Miss { index, mut job }| {
                let worker = named_for(index).or(unasked.as_ref());
                let compile = || with_kernels_ahead(|| job.compile(worker, &mut lease.slot));
                let is_wanted = series.is_none_or(|series| (series.is_wanted)(index));
                (index, is_wanted.then(compile))
            };
            let deliver = |(index, result)| {
                if let Some(result) = result {
                    results.record(index, result);
                }
            };
            threads.run(misses, || Lease::from(series), compile, deliver);
        }

        // The threads and workers are gone now, and these have what a plain loop would have.
        for index in results.take_starved() {
            let result = builders[index].build_in(context, named_for(index));
            results.record_last_try(index, result);
        }
        results.into_vec()
    }

    /// The most programs that compile at once.
    fn count_lanes(&self, quirks: &Quirks, max_threads: usize, has_workers: bool) -> usize {
        match (has_workers, self.jobs) {
            (false, _) => max_threads.min(quirks.max_compile_threads),
            (true, None) => max_threads.min(quirks.max_workers),
            // An explicit `jobs` overrides the driver's `max_workers`.
            (true, Some(_)) => max_threads,
        }
    }
}

/// Gets a program on this thread, with the work of creating its kernels done too.
fn with_kernels_ahead(get: impl FnOnce() -> Result<Program> + Send) -> Result<Program> {
    on_large_stack(|| get().inspect(Program::create_kernels_ahead))
}

/// This executable as a worker, if it can be one and workers would be faster than threads.
fn unasked_worker(context: &Context, compiles_at_once: usize) -> Option<Worker> {
    let quirks = context.driver().quirks();
    // A worker's binary would lose the source, be refused, or cost more than the worker gains.
    let binary_is_unwanted =
        quirks.quotes_source_at_run_time || !context.devices().iter().all(Device::binary_pays);
    if quirks.compiles_in_parallel || binary_is_unwanted || compiles_at_once < 2 {
        return None;
    }
    Worker::implicit()
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch")
            .field("jobs", &self.jobs)
            .field("worker", &self.worker)
            .finish_non_exhaustive()
    }
}
