//! The tuner's settings, and its way from them to a winner.

use super::memory::{InSearch, KeyHasher, Memory};
use super::reasons::none_is_left;
use super::report::Report;
use super::search::{Caller, Search};
use super::space::{self, Axis, AxisKind, Variant};
use super::trial::{SearchProgress, Trial};
use crate::error::Result;
use crate::objects::Program;
use crate::pipeline::ProgramBuilder;
use crate::run::Queue;
use crate::text::MacroValue;
use std::hash::Hash;
use std::time::Duration;
use std::{fmt, slice};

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
/// It tries every variant. So it refuses axes with over 100,000 combinations, and over 5,000
/// variants after the filters.
#[doc(alias = "autotune")]
#[must_use = "a tuner does nothing until `tune` is called"]
pub struct Tuner<'a> {
    builder: ProgramBuilder,
    axes: Vec<Axis>,
    filters: Vec<Filter<'a>>,
    keys: KeyHasher,
    retune: bool,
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
            retune: false,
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
    /// your closure knows, such as the problem's size, or which of the program's kernels it runs.
    pub fn key(mut self, key: impl Hash) -> Self {
        key.hash(&mut self.keys);
        self
    }

    /// With `true`, searches even if a winner is stored, and stores the new one.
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

    /// Builds the stored winner for the queue's device. If there is none, or something has changed,
    /// it builds every variant, times those that built, and stores the fastest.
    ///
    /// `trial` runs one variant, and gives the time of one run. Take that from
    /// [`LaunchBuilder::time`](crate::LaunchBuilder::time), which warms the kernel up first, and add
    /// the times up if there are several kernels. It is called again for the variants that may win.
    /// An error skips that variant, unless it is from [`Trial::abort`] or for a misspelt axis.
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
    /// [`NoVariant`](crate::ErrorKind::NoVariant), with the reasons, if every variant is skipped,
    /// or the builder's own error if its sources cannot be read. Before anything is built: if an axis
    /// is empty, a filter fails, or there are no variants or too many. No fault of the cache is an
    /// error.
    pub fn tune(
        mut self,
        queue: &Queue,
        mut trial: impl FnMut(Trial<'_>) -> Result<Duration>,
    ) -> Result<Tuned> {
        let variants = self.variants()?;
        let device = queue.device();
        let base = match queue.context().devices() {
            [_] => self.builder.without_devices(),
            _ => self.builder.devices(slice::from_ref(device)),
        };
        let mut memory = Memory::open(&base, device, &self.axes, &variants, &self.keys)?;
        if !self.retune
            && let Some(tuned) = Tuned::recall(&mut memory, queue)
        {
            return Ok(tuned);
        }
        let claim = memory.claim_device();
        // Another process may have done this very search while we waited.
        if !self.retune
            && let Some(tuned) = Tuned::recall(&mut memory, queue)
        {
            return Ok(tuned);
        }

        let _in_search = InSearch::begin();
        let search = Search::new(&base, &variants);
        let files = memory.hash_files(&search.builders);
        let caller = Caller {
            trial: &mut trial,
            on_progress: &mut self.on_progress,
            claim: claim.as_ref(),
        };
        let standings = search.run(queue, caller)?;
        let Some((variant, program)) = standings.winner() else {
            memory.forget();
            let rows = &standings.rows;
            return Err(search
                .common_error(rows)
                .unwrap_or_else(|| none_is_left(&base.name(), rows)));
        };

        tracing::info!(program = base.name(), winner = %variant, "tuned");
        // With an axis that does nothing, any of its values wins. Each run then has the note.
        let overridden = standings.overridden_defines();
        if overridden.is_empty() {
            memory.remember(&standings, files);
        } else {
            memory.forget();
        }
        Ok(Tuned {
            variant: variant.clone(),
            program: program.clone(),
            report: Some(Report {
                device: device.name().to_owned(),
                notes: [memory.notes, overridden].concat(),
                rows: standings.rows,
            }),
        })
    }

    fn variants(&mut self) -> Result<Vec<Variant>> {
        space::variants_of(&self.axes, |variant| {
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
    fn recall(memory: &mut Memory<'_>, queue: &Queue) -> Option<Self> {
        let (variant, program) = memory.recall(queue.context())?;
        Some(Self {
            variant,
            program,
            report: None,
        })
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

    /// How every variant has fared. `None` if the winner was stored, and there was no search.
    #[must_use]
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }
}
