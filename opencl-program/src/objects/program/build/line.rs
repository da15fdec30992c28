//! Keeps a program's background builds in the order they were asked for.
//!
//! The program's lock cannot do that: a build takes it only once its thread has started, and by
//! then the caller may have asked for another build, or for a kernel.

use crate::driver::locks::{Lock, LockRank};
use crate::objects::program::Program;
use std::sync::Condvar;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Ticket(u64);

/// The background builds of one program that have not ended.
pub struct BuildLine {
    /// Oldest first.
    tickets: Lock<Vec<Ticket>>,
    moved: Condvar,
}

impl BuildLine {
    pub fn new() -> Self {
        Self {
            tickets: Lock::new(LockRank::BuildLine, Vec::new()),
            moved: Condvar::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tickets.lock().is_empty()
    }

    pub fn wait_until_empty(&self) {
        self.wait_until(<[Ticket]>::is_empty);
    }

    fn wait_until(&self, condition: impl Fn(&[Ticket]) -> bool) {
        let tickets = self.tickets.lock();
        tickets.wait_while(&self.moved, |tickets| !condition(tickets));
    }
}

/// One background build's place in its program's line, which it leaves when this is dropped.
pub struct PlaceInLine {
    program: Program,
    ticket: Ticket,
}

impl PlaceInLine {
    pub fn take(program: &Program) -> Self {
        let mut tickets = program.0.background_builds.tickets.lock();
        let ticket = Ticket(tickets.last().map_or(0, |last| last.0 + 1));
        tickets.push(ticket);
        Self {
            program: program.clone(),
            ticket,
        }
    }

    /// The program, once the builds that were asked for earlier have ended.
    pub fn wait_for_turn(&self) -> &Program {
        let line = &self.program.0.background_builds;
        line.wait_until(|tickets| tickets.first() == Some(&self.ticket));
        &self.program
    }
}

impl Drop for PlaceInLine {
    fn drop(&mut self) {
        let line = &self.program.0.background_builds;
        line.tickets.lock().retain(|&ticket| ticket != self.ticket);
        line.moved.notify_all();
    }
}
