//! Chooses the variants of a search's next round.
//!
//! With no budget, they come in order. With one, the first round is a seeded sample. Each later
//! round takes the neighbours of the best variants so far, and a few more from the sample, and keeps
//! those that a [`Model`] of all times expects most of.

use super::model::Model;
use super::space::Space;
use std::collections::{BTreeSet, HashSet};
use std::num::NonZero;
use std::thread;
use std::time::Duration;

/// The most programs in one round, which are all in memory at once.
pub const MAX_PROGRAMS: usize = 256;
/// How many of the best variants offer their neighbours.
const LEADERS: usize = 16;
/// How many of the best variants the model learns from.
const MAX_SAMPLES: usize = 200;

/// The next variants that are not in `tried`, with all that share their programs.
pub fn in_order(space: &Space, tried: &HashSet<usize>) -> Vec<usize> {
    let mut programs = HashSet::new();
    let has_room = |position: &usize| {
        let number = space.variant(*position).program_number();
        programs.contains(&number) || (programs.len() < MAX_PROGRAMS && programs.insert(number))
    };
    let all = (0..space.len()).map(|rank| space.nth(rank));
    all.filter(|position| !tried.contains(position))
        .filter(has_room)
        .collect()
}

/// What a search knows when it chooses.
pub struct Knowledge<'a> {
    pub space: &'a Space,
    pub tried: &'a HashSet<usize>,
    /// The position and time of each of `tried`: the fastest first, and those that failed last.
    pub ranking: Vec<(usize, Option<Duration>)>,
}

impl Knowledge<'_> {
    /// The most promising variants first. There are from 1 to `affordable`, unless all were tried.
    pub fn most_promising(&self, seed: u64, affordable: usize) -> Vec<usize> {
        // A small round learns sooner, but each core should have a program to build.
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let usual = cores.clamp(4, 16);
        if self.ranking.first().is_none_or(|(_, time)| time.is_none()) {
            let sample = (2 * usual).max(16);
            return self.sample(seed, sample.min(affordable.div_ceil(3)).max(1));
        }
        // Rounds grow with the search, so that choosing them stays cheap beside their trials.
        let count = usual.max(self.tried.len() / 16).min(MAX_PROGRAMS);

        let leaders = self.ranking.iter().take(LEADERS);
        let candidates: BTreeSet<usize> = leaders
            .flat_map(|(position, _)| self.space.neighbours(*position))
            .filter(|position| !self.tried.contains(position))
            .chain(self.sample(seed, count))
            .collect();
        let model = self.model();
        let with_guess = |position| (model.guess(position), position);
        let mut guessed: Vec<_> = candidates.into_iter().map(with_guess).collect();
        guessed.sort_by(|one, other| one.0.total_cmp(&other.0));
        guessed.truncate(count.min(affordable).max(1));
        guessed.into_iter().map(|(_, position)| position).collect()
    }

    /// A variant that failed counts as a little slower than the slowest.
    fn model(&self) -> Model<'_> {
        let mut slowest = 0.0;
        let sample = |(position, time): &(usize, Option<Duration>)| match time {
            Some(time) => {
                slowest = (time.as_nanos().max(1) as f64).ln();
                (*position, slowest)
            }
            None => (*position, slowest + 0.1),
        };
        let samples: Vec<_> = self.ranking.iter().take(MAX_SAMPLES).map(sample).collect();
        Model::fit(self.space.axes(), &samples)
    }

    /// Up to `count` new variants, drawn at random.
    fn sample(&self, seed: u64, count: usize) -> Vec<usize> {
        let mut random = blake3::Hasher::new()
            .update(&seed.to_le_bytes())
            .update(&(self.tried.len() as u64).to_le_bytes())
            .finalize_xof();
        let len = self.space.len();
        let mut drawn = Vec::new();
        for _ in 0..count.min(len - self.tried.len()) {
            let mut bytes = [0; 8];
            random.fill(&mut bytes);
            let first = (u64::from_le_bytes(bytes) % len as u64) as usize;
            let mut onwards = (first..first + len).map(|rank| self.space.nth(rank % len));
            let found = onwards.find(|own| !self.tried.contains(own) && !drawn.contains(own));
            drawn.extend(found);
        }
        drawn
    }
}
