//! Building every variant, and then timing those that built.

use super::race;
use super::report::{Row, Skipped};
use super::space::Variant;
use super::trial::{Progress, Stage, Trial};
use crate::error::{Error, Result};
use crate::objects::Program;
use crate::pipeline::{Batch, ProgramBuilder, Worker};
use crate::run::Queue;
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
    /// The first row's, unless that was skipped.
    pub winning_program: Option<Program>,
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

    /// `progress` hears of each step, and `trial` is the caller's closure.
    pub fn run(
        &self,
        queue: &Queue,
        progress: &dyn Fn(Progress),
        trial: &mut dyn FnMut(Trial<'_>) -> Result<Duration>,
    ) -> Standings {
        // All compiling ends here, so that it disturbs no timing.
        let programs = self.build_all(queue, progress);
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

        let mut one_trial = |position: usize, runs| {
            let (variant, program) = built[position];
            let time = trial(Trial {
                program,
                variant,
                runs,
            });
            // What the closure has left queued must not run, or fail, in the next variant's time.
            let finished = queue.finish();
            time.and_then(|time| finished.map(|()| time))
        };
        let entrants = race::run(built.len(), &mut one_trial, progress);

        let mut ranked: Vec<_> = entrants.into_iter().zip(built).collect();
        ranked.sort_by_key(|(entrant, _)| {
            let has_failed = entrant.failure.is_some();
            (has_failed, entrant.final_time.is_none(), entrant.time())
        });
        let winner = ranked.first().filter(|(first, _)| first.failure.is_none());
        let winning_program = winner.map(|(_, (_, program))| Program::clone(program));
        let raced = ranked
            .into_iter()
            .map(|(entrant, (variant, _))| row_of(variant, entrant));
        Standings {
            rows: raced.chain(unbuilt).collect(),
            winning_program,
        }
    }

    fn build_all(
        &self,
        queue: &Queue,
        progress: &dyn Fn(Progress),
    ) -> Vec<Result<Program, Arc<Error>>> {
        let report = |finished| {
            progress(Progress {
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
        let results = batch.build(queue.context(), &self.builders);
        results
            .into_iter()
            .map(|own| own.map_err(Arc::new))
            .collect()
    }
}

fn row_of(variant: &Variant, entrant: race::Entrant) -> Row {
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
