//! Gives one trial to the caller's closure, and sees which kernels that uses.

use super::budget::Stop;
use super::trial::Trial;
use super::variant::Variant;
use crate::error::{ErrorKind, Result};
use crate::objects::Program;
use crate::run::Queue;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::time::Duration;

/// The names of the kernels that a trial has used. They tell one search of a program from another.
pub type Kernels = BTreeSet<String>;

pub struct Runner<'a> {
    pub queue: &'a Queue,
    pub closure: &'a mut dyn FnMut(Trial<'_>) -> Result<Duration>,
    pub stop: Stop,
    /// How often the closure has been called.
    pub trials: usize,
}

impl Runner<'_> {
    pub fn run(
        &mut self,
        variant: &Variant,
        program: &Program,
        runs: usize,
    ) -> (Result<Duration>, Kernels) {
        let trial = Trial {
            program,
            variant,
            runs,
            stop: &self.stop,
        };
        self.trials += 1;
        let _in_trial = InTrial(IS_IN_TRIAL.replace(true));
        let (time, kernels) = program.kernels_used_by(|| (self.closure)(trial));
        // What the closure has left queued must not run, or fail, in the next variant's time.
        let time = match (time, self.queue.finish()) {
            // The context is lost, so no other variant could run.
            (Err(error), _) | (_, Err(error)) if error.kind() == ErrorKind::KernelFault => {
                let culprit = format!("the tuner was running {variant}");
                Err(error.with_details([culprit]).ending_search())
            }
            (time, finished) => time.and_then(|time| finished.map(|()| time)),
        };
        (time, kernels)
    }
}

/// Whether a tuner's closure is calling us.
pub fn is_in_trial() -> bool {
    IS_IN_TRIAL.get()
}

thread_local! {
    static IS_IN_TRIAL: Cell<bool> = const { Cell::new(false) };
}

/// Puts back what [`IS_IN_TRIAL`] was, even if the closure panics.
struct InTrial(bool);

impl Drop for InTrial {
    fn drop(&mut self) {
        IS_IN_TRIAL.set(self.0);
    }
}
