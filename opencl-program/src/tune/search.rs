//! A search: round after round of new variants, and then a comparison of the best.

use super::budget::Budget;
use super::course::{Course, Entry};
use super::journal::{Journal, MAX_TRIED, rows_of, values_of};
use super::race::{Entrant, MAX_IN_HEAT, Race};
use super::reasons::{common_error, none_is_left};
use super::recall::Recalled;
use super::record::Ending;
use super::report::{Report, Row, Skipped};
use super::space::Space;
use super::strategy::{self, Knowledge};
use super::trial::{SearchProgress, Stage};
use super::variant::Variant;
use crate::error::{Error, ErrorKind, Result};
use crate::objects::Program;
use crate::pipeline::ProgramBuilder;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Until a variant works, a search goes on past its budget, for at most so many variants in all.
const MAX_FAILURES_PAST_BUDGET: usize = 100;
/// After builds that take this long, the device is warmed up again.
const TIME_TO_COOL: Duration = Duration::from_secs(1);

pub struct Search<'a> {
    base: &'a ProgramBuilder,
    space: &'a Space,
    seed: u64,
    course: Course<'a>,
    journal: Journal,
    race: Race,
    /// The positions of all entrants.
    tried: HashSet<usize>,
    /// How many of them came from an earlier run. They are the first.
    resumed: usize,
    is_warm: bool,
    on_progress: &'a mut dyn FnMut(SearchProgress),
    /// The fastest time of any variant that works.
    best: Option<Duration>,
}

impl<'a> Search<'a> {
    pub fn new(
        base: &'a ProgramBuilder,
        space: &'a Space,
        seed: u64,
        course: Course<'a>,
        journal: Journal,
        on_progress: &'a mut dyn FnMut(SearchProgress),
    ) -> Self {
        Self {
            base,
            space,
            seed,
            course,
            journal,
            race: Race::default(),
            tried: HashSet::new(),
            resumed: 0,
            is_warm: false,
            on_progress,
            best: None,
        }
    }

    pub fn go_on_from(&mut self, recalled: Recalled) {
        for (entry, entrant) in self.journal.go_on_from(recalled, self.space) {
            self.enter(entry, entrant);
        }
        self.resumed = self.tried.len();
        self.find_best();
    }

    /// Gives the winner's program, and a report whose first row is the winner.
    pub fn run(mut self) -> Result<(Program, Report)> {
        let is_complete = match self.explore().and_then(|()| self.compare()) {
            Ok(is_decided) => is_decided && self.tried.len() == self.space.len(),
            Err(error) => {
                // Without a variant that works, no later run could tell whose search this is.
                if self.best.is_some() {
                    self.journal.save(&self.race, &mut self.course);
                }
                return Err(error);
            }
        };
        let rows: Vec<Row> = rows_of(&self.race, &self.course).collect();
        let standings = self.race.standings().into_iter();
        let rows: Vec<Row> = standings.map(|index| rows[index].clone()).collect();
        let Some(winner) = rows.first().filter(|_| self.race.has_winner()) else {
            if self.course.runner.stop.is_requested() {
                let summary = "the search was stopped before any variant had worked";
                return Err(Error::new(ErrorKind::Aborted, summary));
            }
            self.journal.close(&self.race, &mut self.course, None);
            let rows: Vec<Row> = rows
                .into_iter()
                .filter(|row| row.time().is_none())
                .collect();
            let by_reason = || none_is_left(&self.base.name(), &rows, self.space.len());
            return Err(common_error(self.base, &rows).unwrap_or_else(by_reason));
        };
        tracing::info!(program = self.base.name(), winner = %winner.variant, "tuned");
        let ending = Ending {
            space: self.space.digest(),
            winner: values_of(&winner.variant),
            cut_short_by: (!is_complete).then_some(self.course.spending.budget),
        };
        (self.journal).close(&self.race, &mut self.course, Some(ending));

        let Course {
            mut programs,
            memory,
            runner,
            ..
        } = self.course;
        let program = programs.take(&winner.variant)?;
        let overridden = programs.overridden_axes.into_values();
        let report = Report {
            device: runner.queue.device().name().to_owned(),
            variant_count: self.space.len(),
            resumed: self.resumed,
            notes: memory.notes.into_iter().chain(overridden).collect(),
            rows,
        };
        Ok((program, report))
    }

    fn explore(&mut self) -> Result<()> {
        while self.may_explore() && self.tried.len() < self.space.len() {
            let (round, before) = (self.choose_round(), self.tried.len());
            self.build(&round)?;
            self.time_first(&round)?;
            if self.tried.len() == before {
                // The time was up before any of them was built.
                break;
            }
            let newcomers = before..self.tried.len();
            let looks = match self.course.spending.budget {
                Budget::UNLIMITED => newcomers.len(),
                _ => (newcomers.len() / 4).min(self.course.spending.trials_to_explore()),
            };
            (self.race).take_second_look(&mut self.course, newcomers, looks)?;
            self.find_best();
            let leaders = self.race.standings().into_iter().take(MAX_IN_HEAT);
            let entries = &self.course.entries;
            (self.course.programs).make_room(leaders.map(|index| &entries[index].variant));
        }
        Ok(())
    }

    fn may_explore(&self) -> bool {
        let needs_any = self.best.is_none() && self.tried.len() < MAX_FAILURES_PAST_BUDGET;
        (needs_any || self.course.spending.trials_to_explore() > 0)
            && self.tried.len() < MAX_TRIED
            && !self.course.runner.stop.is_requested()
    }

    fn choose_round(&self) -> Vec<Variant> {
        let spending = &self.course.spending;
        let positions = if spending.budget == Budget::UNLIMITED {
            strategy::in_order(self.space, &self.tried)
        } else {
            let with_time = |index: usize| {
                let position = self.course.entries[index].variant.position;
                (position, self.race.entrants[index].time())
            };
            let knowledge = Knowledge {
                space: self.space,
                tried: &self.tried,
                ranking: self.race.standings().into_iter().map(with_time).collect(),
            };
            knowledge.most_promising(self.seed, spending.trials_to_explore())
        };
        let variant = |position| self.space.variant(position);
        positions.into_iter().map(variant).collect()
    }

    /// All compiling of a round ends here, so that it disturbs no timing.
    fn build(&mut self, round: &[Variant]) -> Result<()> {
        let mut missing = self.course.programs.missing(round);
        missing.are_last = self.tried.len() + round.len() == self.space.len();
        let progress = self.progress(Stage::Building, 0, missing.builders.len());
        (self.on_progress)(progress.clone());
        let Course {
            programs,
            memory,
            spending,
            runner,
            ..
        } = &mut self.course;
        memory.depend_on_files_of(&missing.builders);

        let (start, has_time) = (Instant::now(), spending.deadlines());
        let (stop, needs_any) = (&runner.stop, self.best.is_none());
        let is_wanted =
            |index| !stop.is_requested() && (has_time(index) || (needs_any && index == 0));
        programs.build(missing, &is_wanted, |finished| {
            if finished == 1 {
                spending.usual_build = start.elapsed();
            }
            memory.renew_claim();
            (self.on_progress)(SearchProgress {
                finished,
                ..progress.clone()
            });
        })?;
        self.is_warm &= start.elapsed() < TIME_TO_COOL;
        Ok(())
    }

    /// Gives each of the round's variants that was built its first trial.
    fn time_first(&mut self, round: &[Variant]) -> Result<()> {
        let mut built = Vec::new();
        for variant in round {
            match self.course.programs.get(variant) {
                Some(Ok(_)) => built.push(variant),
                Some(Err(error)) => {
                    self.enter_new(variant, Some(Skipped::InBuild(Arc::clone(error))));
                }
                None => {}
            }
        }
        self.report(Stage::Timing, 0, built.len());
        for (done, variant) in built.iter().enumerate() {
            // What is built is timed, even if that takes from what was kept for comparing.
            let is_over = self.best.is_some() && !self.course.spending.allows_a_trial();
            if is_over || self.course.runner.stop.is_requested() {
                break;
            }
            let index = self.enter_new(variant, None);
            if let Some(time) = self.race.time(&mut self.course, index, 1)? {
                self.best = Some(self.best.map_or(time, |best| best.min(time)));
                if !self.is_warm {
                    self.race.warm_up(&mut self.course, index, time)?;
                    self.is_warm = true;
                    self.find_best();
                }
            }
            self.save_if_due();
            self.report(Stage::Timing, done + 1, built.len());
        }
        Ok(())
    }

    /// Gives whether that came to its end.
    fn compare(&mut self) -> Result<bool> {
        self.save_if_due();
        self.report(Stage::Comparing, 0, 2);
        self.race.hold_heat(&mut self.course, self.resumed)?;
        self.report(Stage::Comparing, 1, 2);
        let is_decided = self.race.hold_finals(&mut self.course)?;
        self.find_best();
        self.report(Stage::Comparing, 2, 2);
        Ok(is_decided)
    }

    fn save_if_due(&mut self) {
        if self.best.is_some() {
            self.journal.save_if_due(&self.race, &mut self.course);
        }
    }

    fn enter_new(&mut self, variant: &Variant, failure: Option<Skipped>) -> usize {
        let entry = Entry {
            variant: variant.clone(),
            evidence: None,
        };
        let entrant = Entrant {
            failure,
            ..Entrant::default()
        };
        self.enter(entry, entrant);
        self.race.entrants.len() - 1
    }

    fn enter(&mut self, entry: Entry, entrant: Entrant) {
        self.tried.insert(entry.variant.position);
        self.course.entries.push(entry);
        self.race.entrants.push(entrant);
    }

    fn find_best(&mut self) {
        self.best = self.race.best();
    }

    fn progress(&self, stage: Stage, finished: usize, total: usize) -> SearchProgress {
        SearchProgress {
            stage,
            finished,
            total,
            tried: self.tried.len(),
            variant_count: self.space.len(),
            best: self.best,
            stop: self.course.runner.stop.clone(),
        }
    }

    fn report(&mut self, stage: Stage, finished: usize, total: usize) {
        let progress = self.progress(stage, finished, total);
        (self.on_progress)(progress);
    }
}
