//! Which commands of a queue are known to have ended, because a later one has.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

/// Counts a queue's commands. Threads may queue theirs at once, so a command is counted only when
/// its call has returned, and is known to follow only those that were counted before that call
/// began.
#[derive(Default)]
pub struct Progress {
    counted: AtomicU64,
    ended: AtomicU64,
}

/// Where a command stands in its queue.
#[derive(Clone, Copy)]
pub struct Position {
    number: u64,
    /// It comes after all commands up to this number.
    follows: u64,
}

impl Position {
    /// For a command that is not counted, such as a launch.
    pub const UNKNOWN: Self = Self {
        number: u64::MAX,
        follows: 0,
    };
}

impl Progress {
    /// Runs `enqueue`, which queues one command.
    pub fn count<T>(&self, enqueue: impl FnOnce() -> T) -> (T, Position) {
        let follows = self.counted.load(Acquire);
        let outcome = enqueue();
        let number = self.counted.fetch_add(1, AcqRel) + 1;
        (outcome, Position { number, follows })
    }

    pub fn note_end_of(&self, command: Position) {
        self.ended.fetch_max(command.follows, AcqRel);
    }

    pub fn has_passed(&self, command: Position) -> bool {
        command.number <= self.ended.load(Acquire)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn end_tells_only_of_commands_that_were_certainly_queued_before() {
        let progress = Progress::default();
        let ((), first) = progress.count(|| {});
        // Another thread's call begins and returns during this one.
        let (meanwhile, second) = progress.count(|| progress.count(|| {}).1);
        assert!(!progress.has_passed(first));
        progress.note_end_of(second);
        assert_eq!(
            [first, meanwhile, Position::UNKNOWN].map(|own| progress.has_passed(own)),
            [true, false, false]
        );
    }
}
