//! Where a [race](super::race) meets the device: the programs, the closure and the budget.

use super::budget::Spending;
use super::memory::Memory;
use super::programs::Programs;
use super::race::Track;
use super::record::{Evidence, fingerprint_of};
use super::report::Skipped;
use super::runner::Runner;
use super::variant::Variant;
use crate::error::Result;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A variant in the race.
pub struct Entry {
    pub variant: Variant,
    /// `None` until its first trial.
    pub evidence: Option<Evidence>,
}

pub struct Course<'a> {
    /// One for each entrant.
    pub entries: Vec<Entry>,
    pub programs: Programs<'a>,
    pub runner: Runner<'a>,
    pub memory: Memory,
    pub spending: Spending,
}

impl Track for Course<'_> {
    fn prepare(&mut self, entrants: &[usize]) -> Result<()> {
        let variants = entrants.iter().map(|index| &self.entries[*index].variant);
        let missing = self.programs.missing(variants);
        (self.programs).build(missing, &|_| true, |_| self.memory.renew_claim())
    }

    fn trial(&mut self, entrant: usize, runs: usize) -> Result<Result<Duration, Skipped>> {
        self.memory.renew_claim();
        let Entry { variant, evidence } = &mut self.entries[entrant];
        let program = match self.programs.build_again(variant) {
            Ok(program) => program,
            Err(error) => return Ok(Err(Skipped::InBuild(error))),
        };
        let start = Instant::now();
        let (time, kernels) = self.runner.run(variant, &program, runs);
        self.spending.count_trial(start.elapsed());
        evidence.get_or_insert_with(|| Evidence {
            fingerprint: fingerprint_of(&program),
            kernels,
        });
        match time {
            Err(error) if error.ends_search() => Err(error),
            time => Ok(time.map_err(|error| Skipped::InTrial(Arc::new(error)))),
        }
    }

    fn has_room(&self) -> bool {
        self.spending.allows_a_trial() && !self.runner.stop.is_requested()
    }
}
