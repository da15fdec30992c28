//! Many programs at once.

use crate::driver::{build_thread, on_large_stack};
use crate::pipeline::job::Job;
use crate::pipeline::worker::Lane;
use crate::pipeline::{ProgramBuilder, Worker};
use crate::{Context, Error, ErrorKind, Program, Result};
use std::borrow::Borrow;
use std::cmp::Reverse;
use std::num::NonZero;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{fmt, thread};

/// Builds many programs on all cores.
///
/// Programs in the cache load on threads. The others compile largest first, in whichever way is
/// fastest on the driver. On most that takes worker processes: call [`Worker::init`] first in `main`.
/// Without it they compile on threads.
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

    /// Compiles in this worker on every driver, so that a compiler's crash or hang costs one program.
    /// A builder's own worker comes first.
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
        let held: Vec<_> = builders.into_iter().collect();
        let builders: Vec<&ProgramBuilder> = held.iter().map(Borrow::borrow).collect();
        let quirks = context.driver().quirks();
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let jobs = self.jobs.map_or_else(cores, NonZero::get);
        let mut results: Vec<Option<Result<Program>>> = builders.iter().map(|_| None).collect();
        let mut finished = 0;
        let mut record = |index: usize, result: Result<Program>| {
            finished += 1;
            if let Some(on_progress) = &mut self.on_progress {
                on_progress(Progress {
                    index,
                    result: &result,
                    finished,
                    total: builders.len(),
                });
            }
            results[index] = Some(result);
        };

        let mut misses = Vec::new();
        load_all(context, &builders, jobs, |index, loaded| match loaded {
            Ok((None, job)) => misses.push((index, job)),
            Ok((Some(program), _)) => record(index, Ok(program)),
            Err(error) => record(index, Err(error)),
        });

        misses.sort_by_key(|(_, job)| Reverse(job.size()));
        let implicit = Worker::implicit()
            .filter(|_| !quirks.compiles_in_parallel && jobs.min(misses.len()) > 1);
        let fallback = self.worker.or(implicit);
        let worker_for = |index: usize| builders[index].worker.as_ref().or(fallback.as_ref());
        let (lanes, spacing) = match misses.iter().any(|(index, _)| worker_for(*index).is_some()) {
            true if self.jobs.is_some() => (jobs, quirks.worker_spacing),
            true => (jobs.min(quirks.max_workers), quirks.worker_spacing),
            false => (jobs.min(quirks.max_compile_threads), Duration::ZERO),
        };
        tracing::debug!(
            programs = builders.len(),
            to_compile = misses.len(),
            lanes,
            "batch"
        );
        let compile = |lane: &mut Lane, (index, mut job): (usize, Job<'_>)| {
            (
                index,
                on_large_stack(|| {
                    job.compile(worker_for(index), lane)
                        .inspect(Program::create_kernels_ahead)
                }),
            )
        };
        in_parallel(lanes, spacing, misses, compile, |(index, result)| {
            record(index, result)
        });

        let no_thread = || {
            Err(Error::new(
                ErrorKind::Io,
                "cannot start a thread for the compiler",
            ))
        };
        results
            .into_iter()
            .map(|result| result.unwrap_or_else(no_thread))
            .collect()
    }
}

/// Hands `deliver` each builder's job, with its program if that needs no compiling.
fn load_all<'a>(
    context: &'a Context,
    builders: &[&'a ProgramBuilder],
    jobs: usize,
    mut deliver: impl FnMut(usize, Result<(Option<Program>, Job<'a>)>),
) {
    let indices = (0..builders.len()).collect();
    let prepare = |index: usize| Job::prepare(builders[index], context);
    let load = |mut job: Job<'a>| Ok((job.load()?.inspect(Program::create_kernels_ahead), job));
    if context.driver().quirks().loads_one_at_a_time {
        // Two threads read the files faster than the driver takes them on this one.
        let read = |(): &mut (), index| {
            let mut job = on_large_stack(|| prepare(index));
            job.iter_mut().for_each(Job::read_ahead);
            (index, job)
        };
        let finish =
            |(index, job): (usize, Result<Job<'a>>)| deliver(index, on_large_stack(|| load(job?)));
        in_parallel(jobs.min(2), Duration::ZERO, indices, read, finish);
    } else {
        let work = |(): &mut (), index| (index, on_large_stack(|| load(prepare(index)?)));
        in_parallel(jobs, Duration::ZERO, indices, work, |(index, loaded)| {
            deliver(index, loaded)
        });
    }
}

/// Works through `items` in order on up to `threads` threads, each with a state of its own, and
/// hands each outcome to `deliver` on this thread. The threads begin `spacing` apart.
fn in_parallel<State: Default, Item: Send, Outcome: Send>(
    threads: usize,
    spacing: Duration,
    items: Vec<Item>,
    work: impl Fn(&mut State, Item) -> Outcome + Sync,
    deliver: impl FnMut(Outcome),
) {
    let threads = threads.min(items.len());
    let queue = Mutex::new(items.into_iter());
    let (start, queue) = (Instant::now(), || {
        queue.lock().unwrap_or_else(PoisonError::into_inner)
    });
    let next = || queue().next();
    thread::scope(|scope| {
        // Bounded, since an outcome may hold a whole binary.
        let (sender, outcomes) = mpsc::sync_channel(16);
        for place in 0..threads as u32 {
            let (sender, work, next) = (sender.clone(), &work, &next);
            let (builder, run) = build_thread(move || {
                while start.elapsed() < spacing * place && queue().len() > 0 {
                    thread::sleep(Duration::from_millis(5));
                }
                let mut state = State::default();
                while next().is_some_and(|item| sender.send(work(&mut state, item)).is_ok()) {}
            });
            // The threads that did start share the work.
            if builder.spawn_scoped(scope, run).is_err() {
                break;
            }
        }
        drop(sender);
        outcomes.into_iter().for_each(deliver);
    });
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch")
            .field("jobs", &self.jobs)
            .field("worker", &self.worker)
            .finish_non_exhaustive()
    }
}
