//! Building every variant, and then timing those that built.

use super::race::{self, Entrant, Track};
use super::report::{Row, Skipped};
use super::space::Variant;
use super::trial::{SearchProgress, Stage, Trial};
use crate::error::{Error, Result};
use crate::objects::Program;
use crate::pipeline::{Batch, Claim, ProgramBuilder, Worker};
use crate::run::Queue;
use crate::text::Diagnostic;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

pub struct Search<'a> {
    variants: &'a [Variant],
    /// One for each set of defines.
    pub builders: Vec<ProgramBuilder>,
    /// For each variant, the position of its builder.
    builder_of: Vec<usize>,
}

/// What a search has found.
pub struct Standings {
    /// In the order of a report.
    pub rows: Vec<Row>,
    /// The program of each row that was built, in the same order.
    pub programs: Vec<Program>,
}

/// The caller's closures. Each call of one tells those who wait for our claim that we are alive.
pub struct Caller<'a> {
    pub trial: &'a mut dyn FnMut(Trial<'_>) -> Result<Duration>,
    pub on_progress: &'a mut dyn FnMut(SearchProgress),
    pub claim: Option<&'a Claim>,
}

impl Caller<'_> {
    fn report(&mut self, progress: SearchProgress) {
        self.claim.inspect(|claim| claim.renew());
        (self.on_progress)(progress)
    }
}

/// The variants that were built, on their device.
struct OnDevice<'a, 'caller> {
    built: Vec<(&'a Variant, &'a Program)>,
    queue: &'a Queue,
    caller: Caller<'caller>,
}

impl Track for OnDevice<'_, '_> {
    fn trial(&mut self, position: usize, runs: usize) -> Result<Duration> {
        self.caller.claim.inspect(|claim| claim.renew());
        let (variant, program) = self.built[position];
        let time = (self.caller.trial)(Trial {
            program,
            variant,
            runs,
        });
        // What the closure has left queued must not run, or fail, in the next variant's time.
        let finished = self.queue.finish();
        time.and_then(|time| finished.map(|()| time))
    }

    fn report(&mut self, progress: SearchProgress) {
        self.caller.report(progress)
    }
}

impl<'a> Search<'a> {
    pub fn new(base: &ProgramBuilder, variants: &'a [Variant]) -> Self {
        let mut builders = Vec::new();
        let mut positions = HashMap::new();
        let builder_of = variants.iter().map(|variant| {
            *positions.entry(variant.defines()).or_insert_with(|| {
                builders.push(variant.builder(base));
                builders.len() - 1
            })
        });
        Self {
            variants,
            builder_of: builder_of.collect(),
            builders,
        }
    }

    /// The error is that of a build or trial which ends the search.
    pub fn run(&self, queue: &Queue, mut caller: Caller<'_>) -> Result<Standings> {
        // All compiling ends here, so that it disturbs no timing.
        let programs = self.build_all(queue, &mut caller)?;
        let mut built = Vec::new();
        let mut unbuilt = Vec::new();
        for (variant, &builder) in self.variants.iter().zip(&self.builder_of) {
            match &programs[builder] {
                Ok(program) => built.push((variant, program)),
                Err(error) => unbuilt.push(Row {
                    variant: variant.clone(),
                    runs: 0,
                    result: Err(Skipped::InBuild(Arc::clone(error))),
                }),
            }
        }

        let count = built.len();
        let mut track = OnDevice {
            built,
            queue,
            caller,
        };
        let entrants = race::run(count, &mut track)?;

        let mut ranked: Vec<_> = entrants.into_iter().zip(track.built).collect();
        ranked.sort_by_key(|(entrant, _)| {
            let has_failed = entrant.failure.is_some();
            (has_failed, entrant.final_time.is_none(), entrant.time())
        });
        let in_order =
            |(entrant, (variant, program))| (row_of(variant, entrant), Program::clone(program));
        let (mut rows, programs): (Vec<_>, _) = ranked.into_iter().map(in_order).unzip();
        rows.extend(unbuilt);
        Ok(Standings { rows, programs })
    }

    fn build_all(
        &self,
        queue: &Queue,
        caller: &mut Caller<'_>,
    ) -> Result<Vec<Result<Program, Arc<Error>>>> {
        let mut report = |finished| {
            caller.report(SearchProgress {
                stage: Stage::Building,
                finished,
                total: self.builders.len(),
            })
        };
        report(0);
        let mut batch = Batch::new().on_progress(|built| report(built.finished));
        // Unusual defines are what crashes a compiler, so none compiles in this process.
        if let Some(worker) = Worker::implicit() {
            batch = batch.worker(worker);
        }
        let results = batch.build(queue.context(), &self.builders).into_iter();
        let keep = |result: Result<Program>| match result {
            Err(error) if error.ends_search() => Err(error),
            other => Ok(other.map_err(Arc::new)),
        };
        results.map(keep).collect()
    }

    /// The error that has kept every variant from its compiler, as a missing source does.
    pub fn common_error(&self, rows: &[Row]) -> Option<Error> {
        let error = self.builders.first()?.resolve().err()?;
        let is_same = |other: &Error| {
            other.kind() == error.kind() && other.diagnostics() == error.diagnostics()
        };
        let has_it = |row: &Row| row.error().is_some_and(is_same);
        rows.iter().all(has_it).then_some(error)
    }
}

impl Standings {
    /// `None` if every variant was skipped.
    pub fn winner(&self) -> Option<(&Variant, &Program)> {
        let first = self.rows.first().filter(|row| row.time().is_some())?;
        Some((&first.variant, self.programs.first()?))
    }

    /// A note for each of the winner's defines that the source replaces with its own, which makes
    /// all values of that axis the same program.
    pub fn overridden_defines(&self) -> Vec<String> {
        let Some((variant, program)) = self.winner() else {
            return Vec::new();
        };
        // The winner may have the very value of the source, which draws no warning.
        let sample = [Some(program), self.programs.get(1), self.programs.last()];
        let warnings: Vec<_> = sample
            .into_iter()
            .flatten()
            .flat_map(Program::warnings)
            .flatten()
            .collect();
        let mut notes = Vec::new();
        for (name, _) in variant.defines() {
            let sign = format!("'{name}' macro redefined");
            let found = warnings.iter().find(|warning| warning.compiler_says(&sign));
            if let Some(place) = found.and_then(Diagnostic::location) {
                notes.push(format!(
                    "{place} defines `{name}` again, so that axis may do nothing, and the winner was \
                     not stored: put it under `#ifndef {name}`"
                ));
            }
        }
        notes
    }
}

fn row_of(variant: &Variant, entrant: Entrant) -> Row {
    let time = entrant.time().unwrap_or_default();
    Row {
        variant: variant.clone(),
        runs: entrant.runs,
        result: match entrant.failure {
            Some(error) => Err(Skipped::InTrial(Arc::new(error))),
            None => Ok(time),
        },
    }
}
