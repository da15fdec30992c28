//! Decides which variant is timed when, and for how many runs. It knows nothing of OpenCL.
//!
//! Every entrant gets one run. Then each round takes those that may still win, and gives them more.
//! A disturbance only ever adds time, so they are chosen by their fastest trial so far. The
//! finalists take turns, so that a drifting clock favours none of them. If they turn out slower than
//! they had seemed, the next best have a final too. An entrant with a stored time is
//! timed again only in a final, or if that time is of a single run.

use super::report::Skipped;
use crate::error::{Error, ErrorKind, Result};
use std::ops::Range;
use std::time::Duration;

/// A device that has idled through the builds needs this much work to raise its clock.
const WARM_UP: Duration = Duration::from_millis(30);
const MAX_WARM_UP_RUNS: usize = 1000;

/// A short kernel gets more runs than its round asks for, to fill this time.
const SHORTEST_TRIAL: Duration = Duration::from_millis(1);
const MAX_RUNS: usize = 50;

/// Who takes part in a round, and how thorough it is.
struct Round {
    /// Those whose time is at most this many times the best, plus `slack`.
    within: f64,
    slack: Duration,
    max_entrants: usize,
    runs: usize,
}

/// One run of a short kernel says little, and another look at it costs little.
const SECOND_LOOK: Round = Round {
    within: 2.0,
    slack: Duration::from_millis(1),
    max_entrants: usize::MAX,
    runs: 3,
};
const HEAT: Round = Round {
    within: 1.25,
    slack: Duration::from_micros(2),
    max_entrants: MAX_IN_HEAT,
    runs: 4,
};
pub const MAX_IN_HEAT: usize = 16;
const FINAL: Round = Round {
    within: 1.1,
    slack: Duration::from_micros(1),
    max_entrants: 5,
    runs: 8,
};
const FINAL_TURNS: usize = 3;

/// What is known of one variant.
#[derive(Debug, Default)]
pub struct Entrant {
    pub fastest: Option<Duration>,
    /// The median of its turns in its last final.
    pub final_time: Option<Duration>,
    pub runs: usize,
    pub failure: Option<Skipped>,
    /// Its time is an earlier run's, and this run's closure has not seen it.
    pub is_unconfirmed: bool,
}

impl Entrant {
    /// The best figure that there is for it. `None` once it has failed.
    pub fn time(&self) -> Option<Duration> {
        let time = self.final_time.or(self.fastest);
        time.filter(|_| self.failure.is_none())
    }

    fn may_win(&self) -> bool {
        self.time().is_some() && !self.is_unconfirmed
    }
}

/// What a race needs done. An error of these ends the race.
pub trait Track {
    /// Gets these entrants ready, so that nothing compiles between their trials.
    fn prepare(&mut self, entrants: &[usize]) -> Result<()>;
    /// The time of one run of the entrant, from this many.
    fn trial(&mut self, entrant: usize, runs: usize) -> Result<Result<Duration, Skipped>>;
    /// Whether there may be another trial that the race could do without.
    fn has_room(&self) -> bool;
}

#[derive(Default)]
pub struct Race {
    pub entrants: Vec<Entrant>,
}

impl Race {
    /// `None` if it fails, or has failed before.
    pub fn time(
        &mut self,
        track: &mut impl Track,
        index: usize,
        runs: usize,
    ) -> Result<Option<Duration>> {
        let entrant = &mut self.entrants[index];
        if entrant.failure.is_some() {
            return Ok(None);
        }
        let outcome = track.trial(index, runs).inspect_err(|error| {
            // A run that goes on from this one must not lose its context in the same way.
            if error.kind() == ErrorKind::KernelFault {
                let fault = Error::new(error.kind(), "it faulted on the device");
                entrant.failure = Some(Skipped::InTrial(fault.into()));
            }
        });
        match outcome? {
            Ok(time) => {
                entrant.runs += runs;
                entrant.fastest = Some(entrant.fastest.map_or(time, |before| before.min(time)));
                entrant.is_unconfirmed = false;
                Ok(Some(time))
            }
            Err(skipped) => {
                entrant.failure = Some(skipped);
                entrant.final_time = None;
                Ok(None)
            }
        }
    }

    fn time_if_there_is_room(
        &mut self,
        track: &mut impl Track,
        index: usize,
        runs: usize,
    ) -> Result<Option<Duration>> {
        if !track.has_room() {
            return Ok(None);
        }
        self.time(track, index, runs)
    }

    /// The last trial is for this entrant's own sake, since the others find the device warm.
    pub fn warm_up(&mut self, track: &mut impl Track, index: usize, time: Duration) -> Result<()> {
        if time < WARM_UP {
            let runs = runs_to_fill(WARM_UP, time).min(MAX_WARM_UP_RUNS);
            self.time_if_there_is_room(track, index, runs)?;
        }
        self.time_if_there_is_room(track, index, 1).map(drop)
    }

    /// Gives more runs to at most `limit` of the newcomers, who have had one each.
    pub fn take_second_look(
        &mut self,
        track: &mut impl Track,
        newcomers: Range<usize>,
        limit: usize,
    ) -> Result<()> {
        let mut chosen = self.qualify(&SECOND_LOOK);
        chosen.retain(|(index, _)| newcomers.contains(index));
        for (index, runs) in chosen.into_iter().take(limit) {
            self.time_if_there_is_room(track, index, runs)?;
        }
        Ok(())
    }

    /// Compares the best of those that entered from `first_new` on, or have had only one run.
    pub fn hold_heat(&mut self, track: &mut impl Track, first_new: usize) -> Result<()> {
        let mut chosen = self.qualify(&HEAT);
        chosen.retain(|(index, _)| *index >= first_new || self.entrants[*index].runs == 1);
        prepare(track, &chosen)?;
        for (index, runs) in chosen {
            self.time_if_there_is_room(track, index, runs)?;
        }
        Ok(())
    }

    /// Gives whether the race was decided before the room ran out.
    pub fn hold_finals(&mut self, track: &mut impl Track) -> Result<bool> {
        while !self.is_decided() && track.has_room() {
            self.hold_final(track)?;
        }
        Ok(self.is_decided())
    }

    /// Whether the first of the [standings](Self::standings) may win.
    pub fn has_winner(&self) -> bool {
        self.entrants.iter().any(Entrant::may_win)
    }

    /// Every entrant's index: the winner, the other finalists, the rest by their time, and then those
    /// that failed. A finalist that turned out clearly slower than another entrant is among the rest.
    pub fn standings(&self) -> Vec<usize> {
        let best = self.best().unwrap_or_default();
        let mut indices: Vec<usize> = (0..self.entrants.len()).collect();
        indices.sort_by_key(|index| {
            let entrant = &self.entrants[*index];
            let time = entrant.time();
            let is_unbuilt = matches!(entrant.failure, Some(Skipped::InBuild(_)));
            let leads = (entrant.final_time).is_some_and(|time| FINAL.admits(time, best));
            (time.is_none(), is_unbuilt, !leads, time)
        });
        if let Some(winner) = (indices.iter()).position(|index| self.entrants[*index].may_win()) {
            indices[..=winner].rotate_right(1);
        }
        indices
    }

    /// The time of the fastest entrant that has not failed.
    pub fn best(&self) -> Option<Duration> {
        self.entrants.iter().filter_map(Entrant::time).min()
    }

    /// The index of each of a round's entrants, with the runs that it gets.
    fn qualify(&self, round: &Round) -> Vec<(usize, usize)> {
        let timed = self.entrants.iter().enumerate();
        let mut ranked: Vec<(Duration, usize)> = timed
            .filter_map(|(index, entrant)| Some((entrant.time()?, index)))
            .collect();
        ranked.sort();
        let best = ranked.first().map_or(Duration::ZERO, |(time, _)| *time);
        ranked.retain(|(time, _)| round.admits(*time, best));
        ranked.truncate(round.max_entrants);
        let with_runs = |(time, index)| {
            let runs = runs_to_fill(SHORTEST_TRIAL, time);
            (index, runs.clamp(round.runs, MAX_RUNS))
        };
        ranked.into_iter().map(with_runs).collect()
    }

    fn hold_final(&mut self, track: &mut impl Track) -> Result<()> {
        let finalists = self.qualify(&FINAL);
        prepare(track, &finalists)?;
        let mut times = vec![Vec::new(); finalists.len()];
        for _ in 0..FINAL_TURNS {
            for (&(index, runs), turns) in finalists.iter().zip(&mut times) {
                turns.extend(self.time_if_there_is_room(track, index, runs)?);
            }
        }
        for ((index, _), mut turns) in finalists.into_iter().zip(times) {
            if turns.len() == FINAL_TURNS {
                turns.sort();
                self.entrants[index].final_time = Some(turns[FINAL_TURNS / 2]);
            }
        }
        Ok(())
    }

    /// Whether all have failed, or else no other entrant seems clearly faster than the best
    /// finalist. If one does, it is in the next final, so this comes true in the end.
    fn is_decided(&self) -> bool {
        let Some(best) = self.best() else {
            return true;
        };
        let mut final_times = self
            .entrants
            .iter()
            .filter_map(|entrant| entrant.final_time);
        final_times.any(|time| FINAL.admits(time, best))
    }
}

fn prepare(track: &mut impl Track, chosen: &[(usize, usize)]) -> Result<()> {
    if !track.has_room() {
        return Ok(());
    }
    let indices: Vec<usize> = chosen.iter().map(|(index, _)| *index).collect();
    track.prepare(&indices)
}

impl Round {
    fn admits(&self, time: Duration, best: Duration) -> bool {
        time.as_secs_f64() <= best.as_secs_f64() * self.within + self.slack.as_secs_f64()
    }
}

fn runs_to_fill(total: Duration, one_run: Duration) -> usize {
    total.as_nanos().div_ceil(one_run.as_nanos().max(1)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    struct MadeUp<F> {
        /// It takes a position, and how many trials that entrant has had.
        milliseconds: F,
        trials: Vec<usize>,
    }

    impl<F: Fn(usize, usize) -> Option<u64>> Track for MadeUp<F> {
        fn prepare(&mut self, _: &[usize]) -> Result<()> {
            Ok(())
        }

        fn trial(&mut self, position: usize, _: usize) -> Result<Result<Duration, Skipped>> {
            let time = (self.milliseconds)(position, self.trials[position]);
            self.trials[position] += 1;
            let failure = Skipped::InTrial(Error::invalid("no").into());
            Ok(time.map(Duration::from_millis).ok_or(failure))
        }

        fn has_room(&self) -> bool {
            true
        }
    }

    /// In the order of a search of one round.
    fn race(count: usize, milliseconds: impl Fn(usize, usize) -> Option<u64>) -> Vec<Entrant> {
        let trials = vec![0; count];
        let track = &mut MadeUp {
            milliseconds,
            trials,
        };
        let mut race = Race::default();
        for index in 0..count {
            race.entrants.push(Entrant::default());
            if let Some(time) = race.time(track, index, 1).unwrap().filter(|_| index == 0) {
                race.warm_up(track, index, time).unwrap();
            }
        }
        race.take_second_look(track, 0..count, count).unwrap();
        race.hold_heat(track, 0).unwrap();
        assert!(race.hold_finals(track).unwrap());
        race.entrants
    }

    fn winner(entrants: &[Entrant]) -> Option<usize> {
        let final_time = |position: usize| Some((entrants[position].final_time?, position));
        let best = (0..entrants.len()).filter_map(final_time).min();
        best.map(|(_, position)| position)
    }

    #[test]
    fn runs_go_to_those_that_may_win() {
        let entrants = race(5, |position, _| Some([105, 900, 150, 120, 100][position]));
        let runs: Vec<usize> = entrants.iter().map(|entrant| entrant.runs).collect();
        assert_eq!(runs, [33, 1, 4, 8, 32]);
        assert_eq!(winner(&entrants), Some(4));
    }

    #[test]
    fn one_disturbed_or_lucky_trial_does_not_decide() {
        for odd_trial in 0..6 {
            let disturbed = |position, trial| match position {
                1 if trial == odd_trial => Some(190),
                _ => Some([104, 100][position]),
            };
            assert_eq!(winner(&race(2, disturbed)), Some(1), "{odd_trial}");
            for (luck, usual) in [(95, 104), (85, 150), (0, 900)] {
                let lucky = |position, trial| match position {
                    0 if trial == odd_trial => Some(luck),
                    _ => Some([usual, 100][position]),
                };
                assert_eq!(winner(&race(2, lucky)), Some(1), "{odd_trial} {luck}");
            }
        }
    }

    #[test]
    fn device_is_warm_before_the_first_entrant_is_judged() {
        let cold_at_first = |position, trial| match (position, trial) {
            (0, 0 | 1) => Some(9),
            _ => Some([1, 2][position]),
        };
        assert_eq!(winner(&race(2, cold_at_first)), Some(0));
    }

    #[test]
    fn slower_entrant_wins_when_the_finalist_fails_at_the_end() {
        let flaky = |position, trial| (position == 0 || trial < 5).then_some([900, 100][position]);
        assert_eq!(winner(&race(2, flaky)), Some(0));
        assert_eq!(
            winner(&race(2, |_, trial| (trial < 3).then_some(100))),
            None
        );
    }

    #[test]
    fn race_that_is_cut_short_crowns_no_known_loser_and_no_unconfirmed_entrant() {
        let timed = |fastest, final_time: Option<u64>, is_unconfirmed| Entrant {
            fastest: Some(Duration::from_millis(fastest)),
            final_time: final_time.map(Duration::from_millis),
            is_unconfirmed,
            ..Entrant::default()
        };
        let lucky_once = timed(10, Some(900), false);
        let entrants = vec![lucky_once, timed(90, None, true), timed(100, None, false)];
        assert_eq!(Race { entrants }.standings(), [2, 1, 0]);
    }

    #[test]
    fn any_time_can_be_compared() {
        let entrants = race(3, |position, _| Some([u64::MAX, 0, 1][position]));
        assert_eq!(winner(&entrants), Some(1));
    }
}
