//! How much a search may spend, and how much it has.

use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// About what comparing the best variants costs at the end, in trials. At most a fifth of a budget
/// is kept for it.
const TRIALS_TO_COMPARE: u32 = 30;
const LARGEST_SHARE: u32 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    pub time: Duration,
    pub trials: usize,
}

impl Budget {
    pub const UNLIMITED: Self = Self {
        time: Duration::MAX,
        trials: usize::MAX,
    };

    pub fn fits_in(self, other: Self) -> bool {
        self.time <= other.time && self.trials <= other.trials
    }
}

/// The caller's request to end a search now.
#[derive(Debug, Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn request(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// It is no part of the value of the progress that holds it.
impl PartialEq for Stop {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Stop {}

impl Hash for Stop {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// A budget in use.
pub struct Spending {
    pub budget: Budget,
    trial_limit: usize,
    start: Instant,
    trials: usize,
    time_in_trials: Duration,
    /// How long the last round's first program took.
    pub usual_build: Duration,
}

impl Spending {
    /// `earlier_trials` have found the stored search that this one goes on with.
    pub fn begin(budget: Budget, earlier_trials: usize) -> Self {
        Self {
            budget,
            trial_limit: budget.trials.saturating_sub(earlier_trials),
            start: Instant::now(),
            trials: 0,
            time_in_trials: Duration::ZERO,
            usual_build: Duration::ZERO,
        }
    }

    pub fn count_trial(&mut self, took: Duration) {
        self.trials += 1;
        self.time_in_trials += took;
    }

    /// Whether anything is left.
    pub fn allows_a_trial(&self) -> bool {
        self.trials < self.trial_limit && self.start.elapsed() < self.budget.time
    }

    /// How many more trials may go to new variants.
    pub fn trials_to_explore(&self) -> usize {
        let reserve = (self.trial_limit / LARGEST_SHARE as usize).min(TRIALS_TO_COMPARE as usize);
        let by_count = (self.trial_limit - reserve).saturating_sub(self.trials);
        let one_trial = self.usual_trial().as_nanos().max(1);
        let by_time = self.time_to_explore().as_nanos().div_ceil(one_trial);
        by_count.min(by_time.try_into().unwrap_or(usize::MAX))
    }

    /// A function that tells whether a round's build with this index may still begin. It leaves time
    /// to finish that build, and to time its variant and those before it.
    pub fn deadlines(&self) -> impl Fn(usize) -> bool + Sync + use<> {
        // Until a trial shows what timing costs, most of the time is kept for it.
        let share = if self.trials == 0 { 3 } else { 1 };
        let time = (self.time_to_explore() / share).saturating_sub(self.usual_build);
        let (start, trial) = (Instant::now(), self.usual_trial());
        move |index| start.elapsed() < time.saturating_sub(trial.saturating_mul(index as u32 + 1))
    }

    fn time_to_explore(&self) -> Duration {
        // The trials that compare have more runs than most.
        let to_compare = self.usual_trial().saturating_mul(2 * TRIALS_TO_COMPARE);
        let reserve = to_compare.min(self.budget.time / LARGEST_SHARE);
        (self.budget.time - reserve).saturating_sub(self.start.elapsed())
    }

    fn usual_trial(&self) -> Duration {
        self.time_in_trials.div_f64(self.trials.max(1) as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_the_trials_is_kept_for_comparing() {
        let to_explore = |trials| {
            let budget = Budget {
                trials,
                ..Budget::UNLIMITED
            };
            Spending::begin(budget, 0).trials_to_explore()
        };
        assert_eq!([0, 4, 50, 1000].map(to_explore), [0, 4, 40, 970]);
    }

    #[test]
    fn slow_trials_and_builds_leave_less_time_to_build() {
        let hour = Duration::from_secs(3600);
        let budget = Budget {
            time: 100 * hour,
            ..Budget::UNLIMITED
        };
        let mut spending = Spending::begin(budget, 0);
        spending.count_trial(hour);
        assert_eq!(spending.trials_to_explore(), 80);
        spending.usual_build = 10 * hour - hour / 2;
        assert_eq!([69, 70].map(spending.deadlines()), [true, false]);
    }
}
