//! Finds the caller's own search among those that are stored under its key.
//!
//! We cannot see into a closure, so we ask it. A stored search is the caller's if the closure accepts
//! that search's best variant, and uses the same kernels for it.

use super::budget::Budget;
use super::memory::Memory;
use super::programs::Programs;
use super::record::{StoredRow, StoredSearch, fingerprint_of};
use super::runner::{Kernels, Runner};
use super::space::Space;
use super::variant::Variant;
use crate::error::Result;
use crate::objects::Program;
use std::collections::HashMap;
use std::mem;

/// What the caller wants of a stored search.
#[derive(Debug, Clone, Copy)]
pub struct Request {
    /// It stands for the line that has called the tuner.
    pub caller: u64,
    pub budget: Budget,
    pub resume: bool,
    pub verify: bool,
}

/// A stored search that has suited the closure.
pub struct Recalled {
    pub search: StoredSearch,
    pub best: Variant,
    pub program: Program,
    /// Whether `best` is the winner. Otherwise the search must go on.
    pub is_finished: bool,
}

/// A stored search that may be the caller's.
struct Candidate {
    search: StoredSearch,
    best: Variant,
    row: StoredRow,
    is_finished: bool,
}

/// What the closure has done with one variant.
struct Answer {
    kernels: Kernels,
    failure: Option<String>,
    is_of_first_call: bool,
}

pub struct Recall<'a> {
    space: &'a Space,
    request: Request,
    /// By the variant's position.
    answers: HashMap<usize, Answer>,
}

impl<'a> Recall<'a> {
    pub fn new(space: &'a Space, request: Request) -> Self {
        Self {
            space,
            request,
            answers: HashMap::new(),
        }
    }

    /// An unfinished search counts only with `may_go_on`. The error is that of a trial which ends
    /// the search.
    pub fn find(
        &mut self,
        memory: &mut Memory,
        programs: &mut Programs<'_>,
        runner: &mut Runner<'_>,
        may_go_on: bool,
    ) -> Result<Option<Recalled>> {
        let record = memory.read();
        memory.depend_on(record.files);
        let mut candidates = self.candidates(record.searches);
        let mut trusts_first =
            !self.request.verify && self.answers.is_empty() && self.first_is_plain(&candidates);
        candidates.retain(|own| own.is_finished || may_go_on);

        while !candidates.is_empty() {
            // Once we have seen which kernels the closure uses, a search of those comes first.
            let was_seen = |own: &Candidate| {
                let mut seen = self.answers.values();
                seen.any(|answer| answer.kernels == own.row.evidence.kernels)
            };
            let next = candidates.remove(candidates.iter().position(was_seen).unwrap_or(0));
            let is_trusted = mem::take(&mut trusts_first) && next.is_finished;
            memory.renew_claim();
            let program = match programs.build_again(&next.best) {
                Ok(program) if fingerprint_of(&program) == next.row.evidence.fingerprint => program,
                Ok(_) => continue,
                Err(error) => {
                    memory.note(format!("a stored winner did not build: {error}"));
                    continue;
                }
            };
            if !is_trusted && !self.suits_closure(&next, &program, runner, memory)? {
                continue;
            }
            if next.is_finished && !is_trusted && !self.is_from_caller(&next.search) {
                let mut record = memory.read();
                record.add_caller(next.search.id, self.request.caller);
                memory.write(record);
            }
            return Ok(Some(Recalled {
                search: next.search,
                best: next.best,
                program,
                is_finished: next.is_finished,
            }));
        }
        Ok(None)
    }

    fn is_from_caller(&self, search: &StoredSearch) -> bool {
        search.callers.contains(&self.request.caller)
    }

    /// Whether the first candidate is the only one, or the only one from the caller's line.
    fn first_is_plain(&self, candidates: &[Candidate]) -> bool {
        match candidates {
            [] => false,
            [_] => true,
            [first, rest @ ..] => {
                let from_caller = |own: &Candidate| self.is_from_caller(&own.search);
                from_caller(first) && !rest.iter().any(from_caller)
            }
        }
    }

    /// The likeliest first. A search is added when a closure has refused the older ones. So a line
    /// that has used several wants its newest, and an unknown line the oldest that it accepts.
    fn candidates(&self, searches: Vec<StoredSearch>) -> Vec<Candidate> {
        let from_caller = |own: &StoredSearch| self.is_from_caller(own);
        let (own, others): (Vec<_>, Vec<_>) = searches.into_iter().partition(from_caller);
        let in_order = own.into_iter().rev().chain(others);
        let mut candidates: Vec<_> = in_order.filter_map(|own| self.candidate(own)).collect();
        candidates.sort_by_key(|own| !own.is_finished);
        candidates
    }

    /// `None` if no variant of our space has worked in that search.
    fn candidate(&self, search: StoredSearch) -> Option<Candidate> {
        let Request { budget, resume, .. } = self.request;
        let ending = search
            .endings
            .iter()
            .find(|own| own.space == self.space.digest());
        let ending = ending
            .filter(|own| (own.cut_short_by).is_none_or(|spent| budget.fits_in(spent) && !resume));
        let timed = || search.rows.iter().filter(|row| row.result.is_ok());
        let winner = ending.and_then(|ending| timed().find(|row| row.values == ending.winner));
        let rows: Vec<&StoredRow> = winner.map_or_else(|| timed().collect(), |row| vec![row]);
        let (position, row) = {
            let find = self.space.finder(rows.iter().map(|row| &row.values[..]));
            let placed = rows
                .iter()
                .filter_map(|row| Some((find(&row.values)?, *row)));
            placed.min_by_key(|(_, row)| row.result.as_ref().ok())?
        };
        Some(Candidate {
            best: self.space.variant(position),
            row: row.clone(),
            is_finished: winner.is_some(),
            search,
        })
    }

    fn suits_closure(
        &mut self,
        candidate: &Candidate,
        program: &Program,
        runner: &mut Runner<'_>,
        memory: &mut Memory,
    ) -> Result<bool> {
        let (best, expected) = (&candidate.best, &candidate.row.evidence.kernels);
        // A closure's first call may do more than its others, such as computing a reference.
        let is_settled = |answer: &Answer| {
            let did_more = answer.kernels != *expected && answer.kernels.is_superset(expected);
            !(did_more && answer.is_of_first_call)
        };
        while !self.answers.get(&best.position).is_some_and(is_settled) {
            let is_of_first_call = runner.trials == 0;
            let (time, kernels) = runner.run(best, program, 1);
            let failure = match time {
                Err(error) if error.ends_search() => return Err(error),
                time => time.err().map(|error| error.summary().to_owned()),
            };
            let answer = Answer {
                kernels,
                failure,
                is_of_first_call,
            };
            self.answers.insert(best.position, answer);
        }
        let Answer {
            kernels, failure, ..
        } = &self.answers[&best.position];
        if let Some(reason) = failure.as_ref().filter(|_| kernels.is_subset(expected)) {
            memory.note(format!("the stored winner {best} did not pass: {reason}"));
        }
        Ok(failure.is_none() && kernels == expected)
    }
}
