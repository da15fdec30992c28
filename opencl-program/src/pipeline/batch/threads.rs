//! Works through a list on several threads.

use crate::driver::locks::{Lock, LockRank};
use crate::driver::{build_thread, limits};
use std::sync::mpsc::{self, SyncSender};
use std::time::{Duration, Instant};
use std::{thread, vec};

/// An outcome may hold a whole binary, so only so many wait to be delivered.
const MAX_UNDELIVERED: usize = 16;

/// The address space that we allow for one more thread: its stacks, its share of the allocator's,
/// and a compiler's memory. A compiler that finds none ends the process.
const ADDRESS_SPACE_FOR_A_THREAD: u64 = 2 << 30;

/// How many threads fit the process's address space. It may be none.
pub fn affordable_threads() -> usize {
    limits::address_space().map_or(usize::MAX, |limit| {
        (limit as u64 / ADDRESS_SPACE_FOR_A_THREAD) as usize
    })
}

#[derive(Clone, Copy)]
pub struct Threads {
    /// The most that are started.
    pub count: usize,
    /// How many begin at once, beside the first.
    pub unspaced: usize,
    /// How long after the one before it each of the others begins.
    pub spacing: Duration,
}

impl Threads {
    pub fn starting_together(count: usize) -> Self {
        Self {
            count,
            unspaced: 0,
            spacing: Duration::ZERO,
        }
    }

    /// Runs `work` on each item, beginning with the first, and hands each outcome to `deliver` on
    /// the calling thread. Each thread has a `State` of its own.
    ///
    /// If no thread can be started, the calling thread does the work too.
    pub fn run<State, Item: Send, Outcome: Send>(
        self,
        items: Vec<Item>,
        new_state: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, Item) -> Outcome + Sync,
        mut deliver: impl FnMut(Outcome),
    ) {
        let count = self.count.min(items.len());
        let items = SharedItems::new(items);
        let start = Instant::now();
        let work_through = |delay: Duration, outcomes: SyncSender<Outcome>| {
            while start.elapsed() < delay && !items.is_empty() {
                thread::sleep(Duration::from_millis(5));
            }
            let mut state = new_state();
            while let Some(item) = items.take_next() {
                if outcomes.send(work(&mut state, item)).is_err() {
                    break;
                }
            }
        };
        thread::scope(|scope| {
            let (sender, outcomes) = mpsc::sync_channel(MAX_UNDELIVERED);
            for position in 0..count {
                let delay = self.spacing * position.saturating_sub(self.unspaced) as u32;
                let sender = sender.clone();
                let (builder, run) = build_thread(move || work_through(delay, sender));
                if builder.spawn_scoped(scope, run).is_err() {
                    // The threads that did start share the work.
                    break;
                }
            }
            drop(sender);
            outcomes.into_iter().for_each(&mut deliver);
        });
        let mut state = new_state();
        while let Some(item) = items.take_next() {
            deliver(work(&mut state, item));
        }
    }
}

/// The items that no thread has taken yet.
pub struct SharedItems<T>(Lock<vec::IntoIter<T>>);

impl<T> SharedItems<T> {
    pub fn new(items: Vec<T>) -> Self {
        Self(Lock::new(LockRank::BatchItems, items.into_iter()))
    }

    pub fn len(&self) -> usize {
        self.0.lock().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn take_next(&self) -> Option<T> {
        self.0.lock().next()
    }
}
