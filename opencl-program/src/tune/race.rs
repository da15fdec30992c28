//! Decides which variant is timed when, and for how many runs. It knows nothing of OpenCL.
//!
//! Every entrant gets one run. Then each round takes those that may still win, and gives them more.
//! A disturbance only ever adds time, so they are chosen by their fastest trial so far. The
//! finalists take turns, so that a drifting clock favours none of them. If they turn out slower than
//! they had seemed, the next best have a final too.

use super::trial::{SearchProgress, Stage};
use crate::error::{Error, Result};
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

const HEATS: [Round; 2] = [
    // One run of a short kernel says little, and another look at it costs little.
    Round {
        within: 2.0,
        slack: Duration::from_millis(1),
        max_entrants: usize::MAX,
        runs: 3,
    },
    Round {
        within: 1.25,
        slack: Duration::from_micros(2),
        max_entrants: 16,
        runs: 4,
    },
];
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
    fastest: Option<Duration>,
    /// The median of its turns in its last final.
    pub final_time: Option<Duration>,
    pub runs: usize,
    pub failure: Option<Error>,
}

impl Entrant {
    /// The best figure that there is for it. `None` once it has failed.
    pub fn time(&self) -> Option<Duration> {
        let time = self.final_time.or(self.fastest);
        time.filter(|_| self.failure.is_none())
    }
}

/// What a race needs done.
pub trait Track {
    /// The time of one run of the entrant at `position`, from this many.
    fn trial(&mut self, position: usize, runs: usize) -> Result<Duration>;
    fn report(&mut self, progress: SearchProgress);
}

/// Gives an [`Entrant`] for each position. Unless all have failed, some have a final time. The error
/// is that of a trial which has aborted the race.
pub fn run(count: usize, track: &mut impl Track) -> Result<Vec<Entrant>> {
    let entrants = (0..count).map(|_| Entrant::default()).collect();
    let mut race = Race { entrants, track };
    let mut is_warm = false;
    for position in 0..count {
        race.report(Stage::Timing, position, count);
        if let Some(time) = race.time(position, 1)?
            && !is_warm
        {
            race.warm_up(position, time)?;
            is_warm = true;
        }
    }
    race.report(Stage::Timing, count, count);

    let rounds = HEATS.len() + 1;
    for (finished, heat) in HEATS.iter().enumerate() {
        race.report(Stage::Comparing, finished, rounds);
        for (position, runs) in race.qualify(heat) {
            race.time(position, runs)?;
        }
    }
    race.report(Stage::Comparing, HEATS.len(), rounds);
    while !race.is_decided() {
        race.hold_final()?;
    }
    race.report(Stage::Comparing, rounds, rounds);
    Ok(race.entrants)
}

struct Race<'a, T> {
    entrants: Vec<Entrant>,
    track: &'a mut T,
}

impl<T: Track> Race<'_, T> {
    fn report(&mut self, stage: Stage, finished: usize, total: usize) {
        self.track.report(SearchProgress {
            stage,
            finished,
            total,
        });
    }

    /// `None` if it fails, or has failed before.
    fn time(&mut self, position: usize, runs: usize) -> Result<Option<Duration>> {
        let entrant = &mut self.entrants[position];
        if entrant.failure.is_some() {
            return Ok(None);
        }
        match self.track.trial(position, runs) {
            Ok(time) => {
                entrant.runs += runs;
                entrant.fastest = Some(entrant.fastest.map_or(time, |before| before.min(time)));
                Ok(Some(time))
            }
            Err(error) if error.ends_search() => Err(error),
            Err(error) => {
                entrant.failure = Some(error);
                entrant.final_time = None;
                Ok(None)
            }
        }
    }

    /// The last trial is for this entrant's own sake, since the others find the device warm.
    fn warm_up(&mut self, position: usize, time: Duration) -> Result<()> {
        if time < WARM_UP {
            self.time(position, runs_to_fill(WARM_UP, time).min(MAX_WARM_UP_RUNS))?;
        }
        self.time(position, 1).map(drop)
    }

    /// The position of each of a round's entrants, with the runs that it gets.
    fn qualify(&self, round: &Round) -> Vec<(usize, usize)> {
        let timed = self.entrants.iter().enumerate();
        let mut ranked: Vec<(Duration, usize)> = timed
            .filter_map(|(position, entrant)| Some((entrant.time()?, position)))
            .collect();
        ranked.sort();
        let best = ranked.first().map_or(Duration::ZERO, |(time, _)| *time);
        ranked.retain(|(time, _)| round.admits(*time, best));
        ranked.truncate(round.max_entrants);
        let with_runs = |(time, position)| {
            let runs = runs_to_fill(SHORTEST_TRIAL, time);
            (position, runs.clamp(round.runs, MAX_RUNS))
        };
        ranked.into_iter().map(with_runs).collect()
    }

    fn hold_final(&mut self) -> Result<()> {
        let finalists = self.qualify(&FINAL);
        let mut times = vec![Vec::new(); finalists.len()];
        for _ in 0..FINAL_TURNS {
            for (&(position, runs), turns) in finalists.iter().zip(&mut times) {
                turns.extend(self.time(position, runs)?);
            }
        }
        for ((position, _), mut turns) in finalists.into_iter().zip(times) {
            if turns.len() == FINAL_TURNS {
                turns.sort();
                self.entrants[position].final_time = Some(turns[FINAL_TURNS / 2]);
            }
        }
        Ok(())
    }

    /// Whether all have failed, or else no other entrant seems clearly faster than the best
    /// finalist. If one does, it is in the next final, so this comes true in the end.
    fn is_decided(&self) -> bool {
        let Some(best) = self.entrants.iter().filter_map(Entrant::time).min() else {
            return true;
        };
        let mut final_times = self
            .entrants
            .iter()
            .filter_map(|entrant| entrant.final_time);
        final_times.any(|time| FINAL.admits(time, best))
    }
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
        fn trial(&mut self, position: usize, _: usize) -> Result<Duration> {
            let time = (self.milliseconds)(position, self.trials[position]);
            self.trials[position] += 1;
            time.map(Duration::from_millis).ok_or(Error::invalid("no"))
        }

        fn report(&mut self, _: SearchProgress) {}
    }

    fn race(count: usize, milliseconds: impl Fn(usize, usize) -> Option<u64>) -> Vec<Entrant> {
        let trials = vec![0; count];
        run(
            count,
            &mut MadeUp {
                milliseconds,
                trials,
            },
        )
        .unwrap()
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
    fn any_time_can_be_compared() {
        let entrants = race(3, |position, _| Some([u64::MAX, 0, 1][position]));
        assert_eq!(winner(&entrants), Some(1));
    }
}
