//! Decides which variant is timed when, and for how many runs. It knows nothing of OpenCL.
//!
//! Every entrant gets one run. Then each round takes those that may still win, and gives them more.
//! A disturbance only ever adds time, so they are chosen by their fastest trial so far. The
//! finalists take turns, so that a drifting clock favours none of them.

use super::trial::{Progress, Stage};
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
    // One run of a short kernel says little.
    Round {
        within: 2.0,
        slack: Duration::from_micros(20),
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
    /// The median of its turns in the final.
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

/// `trial` takes an entrant's position and a number of runs, and gives the time of one. The result
/// has an [`Entrant`] for each position. Unless all have failed, some have a final time.
pub fn run(
    count: usize,
    trial: &mut dyn FnMut(usize, usize) -> Result<Duration>,
    progress: &dyn Fn(Progress),
) -> Vec<Entrant> {
    let mut race = Race {
        entrants: (0..count).map(|_| Entrant::default()).collect(),
        trial,
    };
    let report = |stage, finished, total| {
        progress(Progress {
            stage,
            finished,
            total,
        })
    };

    let mut is_warm = false;
    for entrant in 0..count {
        report(Stage::Timing, entrant, count);
        if let Some(time) = race.time(entrant, 1)
            && !is_warm
        {
            race.warm_up(entrant, time);
            is_warm = true;
        }
    }
    report(Stage::Timing, count, count);

    let rounds = HEATS.len() + 1;
    for (finished, heat) in HEATS.iter().enumerate() {
        report(Stage::Comparing, finished, rounds);
        let (entrants, runs) = race.qualify(heat);
        for entrant in entrants {
            race.time(entrant, runs);
        }
    }
    report(Stage::Comparing, HEATS.len(), rounds);
    // If every finalist fails, the next best have a final of their own.
    while !race.has_result() {
        race.hold_final();
    }
    report(Stage::Comparing, rounds, rounds);
    race.entrants
}

struct Race<'a> {
    entrants: Vec<Entrant>,
    trial: &'a mut dyn FnMut(usize, usize) -> Result<Duration>,
}

impl Race<'_> {
    /// `None` if it fails, or has failed before.
    fn time(&mut self, position: usize, runs: usize) -> Option<Duration> {
        let entrant = &mut self.entrants[position];
        if entrant.failure.is_some() {
            return None;
        }
        match (self.trial)(position, runs) {
            Ok(time) => {
                entrant.runs += runs;
                entrant.fastest = Some(entrant.fastest.map_or(time, |before| before.min(time)));
                Some(time)
            }
            Err(error) => {
                entrant.failure = Some(error);
                None
            }
        }
    }

    /// The last trial is for this entrant's own sake, since the others find the device warm.
    fn warm_up(&mut self, position: usize, time: Duration) {
        if time < WARM_UP {
            self.time(position, runs_to_fill(WARM_UP, time).min(MAX_WARM_UP_RUNS));
        }
        self.time(position, 1);
    }

    /// The positions of a round's entrants, and the runs that each gets.
    fn qualify(&self, round: &Round) -> (Vec<usize>, usize) {
        let timed = self.entrants.iter().enumerate();
        let mut ranked: Vec<(Duration, usize)> = timed
            .filter_map(|(position, entrant)| Some((entrant.time()?, position)))
            .collect();
        ranked.sort();
        let best = ranked.first().map_or(Duration::ZERO, |(time, _)| *time);
        let limit = best.as_secs_f64() * round.within + round.slack.as_secs_f64();
        ranked.retain(|(time, _)| time.as_secs_f64() <= limit);
        ranked.truncate(round.max_entrants);
        let runs = runs_to_fill(SHORTEST_TRIAL, best).clamp(round.runs, MAX_RUNS);
        (ranked.into_iter().map(|(_, own)| own).collect(), runs)
    }

    fn hold_final(&mut self) {
        let (finalists, runs) = self.qualify(&FINAL);
        let mut times = vec![Vec::new(); finalists.len()];
        for _ in 0..FINAL_TURNS {
            for (&finalist, own_times) in finalists.iter().zip(&mut times) {
                own_times.extend(self.time(finalist, runs));
            }
        }
        for (finalist, mut own_times) in finalists.into_iter().zip(times) {
            if own_times.len() == FINAL_TURNS {
                own_times.sort();
                self.entrants[finalist].final_time = Some(own_times[FINAL_TURNS / 2]);
            }
        }
    }

    fn has_result(&self) -> bool {
        self.entrants.iter().any(|own| own.final_time.is_some())
            || self.entrants.iter().all(|own| own.failure.is_some())
    }
}

fn runs_to_fill(total: Duration, one_run: Duration) -> usize {
    total.as_nanos().div_ceil(one_run.as_nanos().max(1)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `milliseconds` takes a position and how many trials that entrant has had.
    fn race(count: usize, milliseconds: impl Fn(usize, usize) -> Option<u64>) -> Vec<Entrant> {
        let mut trials = vec![0; count];
        let mut trial = |position: usize, _| {
            trials[position] += 1;
            let time = milliseconds(position, trials[position] - 1);
            time.map(Duration::from_millis).ok_or(Error::invalid("no"))
        };
        run(count, &mut trial, &|_| {})
    }

    fn winner(entrants: &[Entrant]) -> Option<usize> {
        let finalists = (0..entrants.len()).filter(|&own| entrants[own].final_time.is_some());
        finalists.min_by_key(|&own| entrants[own].final_time)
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
            let lucky = |position, trial| match position {
                0 if trial == odd_trial => Some(95),
                _ => Some([104, 100][position]),
            };
            assert_eq!(winner(&race(2, lucky)), Some(1), "{odd_trial}");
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
