//! The tuner's settings, and its way from them to a winner.

use super::budget::{Budget, Spending, Stop};
use super::course::Course;
use super::journal::Journal;
use super::memory::{KeyHasher, Memory};
use super::programs::Programs;
use super::recall::{Recall, Recalled, Request};
use super::report::Report;
use super::runner::Runner;
use super::search::Search;
use super::space::Space;
use super::trial::{SearchProgress, Trial};
use super::variant::{Axis, AxisKind, Variant};
use crate::error::Result;
use crate::objects::Program;
use crate::pipeline::ProgramBuilder;
use crate::run::Queue;
use crate::text::MacroValue;
use std::hash::{Hash, Hasher};
use std::panic::Location;
use std::time::Duration;
use std::{fmt, mem, slice};

type Filter<'a> = Box<dyn FnMut(&Variant) -> Result<bool> + 'a>;

/// Picks the fastest variant of a kernel on a device, and remembers it in the
/// [`Cache`](crate::Cache).
///
/// ```no_run
/// use opencl_program::{Buffer, Context, ProgramBuilder, Queue, Tuner, WorkSize, Worker};
///
/// fn main() -> opencl_program::Result<()> {
///     Worker::init(); // builds on all cores, and survives a compiler's crash
///     let context = Context::for_default_device()?;
///     let queue = Queue::new(&context, context.device())?;
///     let values = Buffer::<f32>::zeroed(&context, 1 << 24)?;
///
///     // In `ones.cl`, each work-item sets PER_ITEM values to 1.
///     let tuned = Tuner::new(ProgramBuilder::new().file("ones.cl"))
///         .define("PER_ITEM", [1, 2, 4, 8])
///         .parameter("group", [64, 128, 256])
///         .key(values.len())
///         .tune(&queue, |trial| {
///             let items = values.len() / trial.variant().number("PER_ITEM")?;
///             let size = WorkSize::grouped([items], [trial.variant().number("group")?]);
///             let kernel = trial.program().kernel("ones")?;
///             queue.fill(&values, .., 0.0)?;
///             let launch = queue.launch_builder(&kernel, size).arg(&values);
///             // SAFETY: each work-item writes only its own values.
///             let timing = unsafe { launch.time(trial.runs()) }?;
///             if queue.read(&values)?.iter().any(|value| *value != 1.0) {
///                 return Err(trial.reject("some values are not 1"));
///             }
///             Ok(timing.median())
///         })?;
///     println!("{}", tuned.variant()); // PER_ITEM=4 group=256
///     let kernel = tuned.program().kernel("ones")?;
///     Ok(())
/// }
/// ```
///
/// With no budget it tries every variant, and so refuses over 5,000 of them after the filters. With a
/// [budget](Self::time_budget), the axes may have 100 million combinations, of which it tries at
/// most 100,000.
#[doc(alias = "autotune")]
#[must_use = "a tuner does nothing until `tune` is called"]
pub struct Tuner<'a> {
    builder: ProgramBuilder,
    axes: Vec<Axis>,
    filters: Vec<Filter<'a>>,
    keys: KeyHasher,
    budget: Budget,
    seed: u64,
    retune: bool,
    resume: bool,
    verify_stored: bool,
    on_progress: Box<dyn FnMut(SearchProgress) + 'a>,
}

impl<'a> Tuner<'a> {
    /// A tuner of the builder's program, with that builder's cache and worker.
    pub fn new(builder: ProgramBuilder) -> Self {
        Self {
            builder,
            axes: Vec::new(),
            filters: Vec::new(),
            keys: KeyHasher::default(),
            budget: Budget::UNLIMITED,
            seed: 0,
            retune: false,
            resume: false,
            verify_stored: true,
            on_progress: Box::new(|_| {}),
        }
    }

    /// Adds an axis that is a macro, in place of an earlier axis or a builder's define of that
    /// name. Each of its values takes a build.
    pub fn define(
        self,
        name: impl Into<String>,
        values: impl IntoIterator<Item: MacroValue>,
    ) -> Self {
        self.with_axis(Axis::new(name.into(), AxisKind::Define, values.into_iter()))
    }

    /// Adds an axis that only your closure reads, such as a group size, in place of an earlier axis
    /// of that name. It takes no builds.
    pub fn parameter(
        self,
        name: impl Into<String>,
        values: impl IntoIterator<Item: MacroValue>,
    ) -> Self {
        self.with_axis(Axis::new(
            name.into(),
            AxisKind::Parameter,
            values.into_iter(),
        ))
    }

    fn with_axis(mut self, axis: Axis) -> Self {
        self.axes.retain(|earlier| earlier.name != axis.name);
        self.axes.push(axis);
        self
    }

    /// Keeps only the variants for which this, and every earlier filter, gives `true`.
    ///
    /// ```
    /// # let builder = opencl_program::ProgramBuilder::new();
    /// let tuner = opencl_program::Tuner::new(builder)
    ///     .define("TILE", [8, 16, 32])
    ///     .define("WORK", [4, 16])
    ///     .filter(|variant| Ok(variant.number("WORK")? <= variant.number("TILE")?));
    /// ```
    pub fn filter(mut self, keeps: impl FnMut(&Variant) -> Result<bool> + 'a) -> Self {
        self.filters.push(Box::new(keeps));
        self
    }

    /// Adds to what the winner is stored under. Give whatever may change the winner and that only
    /// your closure knows, such as the problem's size. The tuner itself sees which kernels it runs.
    pub fn key(mut self, key: impl Hash) -> Self {
        key.hash(&mut self.keys);
        self
    }

    /// Ends the search after about this long, and the best variant so far wins. A build or trial that
    /// has begun is finished first. If no variant has worked yet, the search goes on until one does
    /// or 100 have failed.
    ///
    /// With a budget, the tuner times a random sample, and then the most promising neighbours of the
    /// best variants. So give each axis's values in order. A later run with no larger a budget takes
    /// the stored winner, and one with a larger budget goes on with the search, and may spend all of that budget.
    pub fn time_budget(mut self, time: Duration) -> Self {
        self.budget.time = time;
        self
    }

    /// Ends the search after this many calls of the closure, and is otherwise like
    /// [`time_budget`](Self::time_budget). Most calls try a new variant, and the rest time the best
    /// ones again. With both budgets, the first that runs out ends the search.
    pub fn trial_budget(mut self, trials: usize) -> Self {
        self.budget.trials = trials;
        self
    }

    /// Chooses the random sample of a search with a budget. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// With `true`, a search that was stopped or ran out of budget goes on, with the whole budget
    /// again. By default its winner is taken. A search that was killed or aborted has no winner, so
    /// it always goes on.
    pub fn resume(self, resume: bool) -> Self {
        Self { resume, ..self }
    }

    /// With `false`, a stored winner is used without a trial. Then the tuner cannot see that the
    /// closure has changed or runs another kernel, so give each search a [`key`](Self::key) of its
    /// own. There is still a trial if several stored searches could be this one.
    pub fn verify_stored(self, verify_stored: bool) -> Self {
        Self {
            verify_stored,
            ..self
        }
    }

    /// With `true`, ignores the stored winner and times, searches from the start, and stores the new
    /// ones in their place. It overrides [`resume`](Self::resume).
    pub fn retune(self, retune: bool) -> Self {
        Self { retune, ..self }
    }

    /// Calls `on_progress` on the calling thread at each step of a search, and never during a
    /// trial. With a stored winner there is no search.
    pub fn on_progress(self, on_progress: impl FnMut(SearchProgress) + 'a) -> Self {
        Self {
            on_progress: Box::new(on_progress),
            ..self
        }
    }

    /// Builds the stored winner for the queue's device, and takes it if it passes one trial with the
    /// same kernels as before. Otherwise it searches: it builds and times the variants that have no
    /// stored time, and stores the fastest.
    ///
    /// `trial` runs one variant, and gives the time of one run. Take that from
    /// [`LaunchBuilder::time`](crate::LaunchBuilder::time), which warms the kernel up first, and add
    /// the times up if there are several kernels. It is called again for the variants that may win.
    /// An error skips that variant, unless it is one of those below.
    ///
    /// To verify a result, reset the output first, or a variant that writes nothing passes with that
    /// of the one before. `time` launches more often than it is asked to, so verify a kernel that
    /// works in place with one launch of its own.
    ///
    /// A search first waits for any other on this device that uses the same cache. It survives a
    /// compiler's crash only in a [`Worker`](crate::Worker): the builder's, or this executable once it
    /// has called [`init`](crate::Worker::init).
    ///
    /// # Errors
    /// - Before anything is built: if an axis is empty, a filter fails, or there are no variants or
    ///   too many.
    /// - [`NoVariant`](crate::ErrorKind::NoVariant), with the reasons, if every variant that was tried
    ///   is skipped. If the sources cannot be read, it is the builder's own error.
    /// - [`Aborted`](crate::ErrorKind::Aborted) after [`Trial::abort`], or if the search is stopped
    ///   before any variant has worked.
    /// - A trial's error that is no fault of one variant, or that no search can go on after: a
    ///   misspelt axis, a define that contradicts generated Rust,
    ///   [`KernelFault`](crate::ErrorKind::KernelFault) or [`CheckFailed`](crate::ErrorKind::CheckFailed).
    ///
    /// No fault of the cache is an error.
    #[track_caller]
    pub fn tune(
        mut self,
        queue: &Queue,
        mut trial: impl FnMut(Trial<'_>) -> Result<Duration>,
    ) -> Result<Tuned> {
        let mut caller = KeyHasher::default();
        Location::caller().hash(&mut caller);
        let request = Request {
            caller: caller.finish(),
            budget: self.budget,
            resume: self.resume,
            verify: self.verify_stored,
        };
        let space = self.space()?;
        let device = queue.device();
        let base = match queue.context().devices() {
            [_] => self.builder.without_devices(),
            _ => self.builder.devices(slice::from_ref(device)),
        };
        let mut memory = Memory::open(&base, device, space.axes(), &self.keys)?;
        let mut programs = Programs::new(&base, queue.context());
        let mut runner = Runner {
            queue,
            closure: &mut trial,
            stop: Stop::default(),
            trials: 0,
        };

        let mut recall = Recall::new(&space, request);
        let mut find = |memory: &mut Memory, may_go_on| match self.retune {
            true => Ok(None),
            false => recall.find(memory, &mut programs, &mut runner, may_go_on),
        };
        if let Some(recalled) = find(&mut memory, false)? {
            return Ok(Tuned::stored(recalled));
        }
        memory.claim_device();
        // Another process may have done this very search while we waited.
        let unfinished = match find(&mut memory, true)? {
            Some(recalled) if recalled.is_finished => return Ok(Tuned::stored(recalled)),
            other => other,
        };

        let course = Course {
            entries: Vec::new(),
            spending: Spending::begin(self.budget, runner.trials),
            programs,
            runner,
            memory,
        };
        let journal = Journal::new(request.caller, self.retune);
        let on_progress = &mut self.on_progress;
        let mut search = Search::new(&base, &space, self.seed, course, journal, on_progress);
        if let Some(recalled) = unfinished {
            search.go_on_from(recalled);
        }
        let (program, report) = search.run()?;
        Ok(Tuned {
            variant: report.rows[0].variant.clone(),
            program,
            report: Some(report),
        })
    }

    fn space(&mut self) -> Result<Space> {
        let has_budget = self.budget != Budget::UNLIMITED;
        Space::new(mem::take(&mut self.axes), has_budget, |variant| {
            for keeps in &mut self.filters {
                if !keeps(variant)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}

impl fmt::Debug for Tuner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tuner")
            .field("builder", &self.builder)
            .field("axes", &self.axes)
            .field("budget", &self.budget)
            .field("retune", &self.retune)
            .finish_non_exhaustive()
    }
}

/// The winner of [`Tuner::tune`].
#[derive(Debug, Clone)]
pub struct Tuned {
    variant: Variant,
    program: Program,
    report: Option<Report>,
}

impl Tuned {
    fn stored(recalled: Recalled) -> Self {
        Self {
            variant: recalled.best,
            program: recalled.program,
            report: None,
        }
    }

    /// Its values.
    #[must_use]
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// Its program. For generated code, pass a clone to `Kernels::from_program`.
    #[must_use]
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// How the variants have fared. `None` if the winner was stored, and there was no search.
    #[must_use]
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }
}
