//! Compiling on the calling thread, with workers that join in when they would save time.
//!
//! The calling thread begins at once, as a plain loop would. A worker is started only when there is
//! enough work to outlast its start, and takes a program only when it has its context. So nobody
//! waits for a worker to start, and a quick batch has none.
//!
//! Only the calling thread uses the driver. Loading a binary waits for any compile in the same
//! process, and on a worker's own thread it would keep that worker idle meanwhile.

use super::load::Miss;
use super::results::Results;
use super::threads::SharedItems;
use super::with_kernels_ahead;
use crate::driver::{Quirks, build_thread, on_large_stack};
use crate::error::Result;
use crate::objects::{Device, DeviceBinary};
use crate::pipeline::worker::{Worker, WorkerSlot};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

/// How often we look whether another worker would pay.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// A program that comes back from a worker's thread. With `None`, the calling thread must still
/// compile it, or find it in the cache.
type Returned<'a> = (Miss<'a>, Result<Option<Vec<DeviceBinary>>>);

/// Compiles the `misses` in their order, with the help of up to `max_workers` of `worker`.
pub fn compile_all(
    misses: Vec<Miss<'_>>,
    worker: &Worker,
    max_workers: usize,
    quirks: &Quirks,
    results: &mut Results<'_>,
) {
    let crew = Crew {
        devices: misses
            .first()
            .map_or(&[][..], |miss| miss.job.devices())
            .to_vec(),
        waiting: SharedItems::new(misses),
        worker,
        quirks,
        start: Instant::now(),
        compiled_here: AtomicU32::new(0),
    };
    thread::scope(|scope| {
        let (sender, returned) = mpsc::channel();
        let crew = &crew;
        spawn(scope, move || crew.hire(max_workers, scope, &sender));
        crew.work_here(returned, results);
    });
}

struct Crew<'a, 'job> {
    waiting: SharedItems<Miss<'job>>,
    worker: &'a Worker,
    /// Those of the first program. The others most likely have the same.
    devices: Vec<Device>,
    quirks: &'a Quirks,
    start: Instant,
    /// How many programs the calling thread has compiled by itself.
    compiled_here: AtomicU32,
}

impl<'job> Crew<'_, 'job> {
    /// The calling thread's part. It loads what workers have made, and otherwise compiles.
    fn work_here(&self, returned: Receiver<Returned<'job>>, results: &mut Results<'_>) {
        let _stop = StopOnDrop(&self.waiting);
        let mut finish = |(Miss { index, mut job }, delivery): Returned<'job>| {
            let result = with_kernels_ahead(|| match delivery? {
                Some(binaries) => job.adopt(binaries),
                None => job.compile(None, &mut WorkerSlot::default()),
            });
            results.record(index, result);
        };
        while let Some(miss) = self.waiting.take_next() {
            finish((miss, Ok(None)));
            self.compiled_here.fetch_add(1, Relaxed);
            returned.try_iter().for_each(&mut finish);
        }
        returned.into_iter().for_each(finish);
    }

    /// Starts the workers one by one, each with a thread of its own.
    fn hire<'scope>(
        &'scope self,
        max_workers: usize,
        scope: &'scope Scope<'scope, '_>,
        sender: &Sender<Returned<'job>>,
    ) {
        let mut hired = 0;
        let mut not_before = Instant::now();
        while hired < max_workers && !self.waiting.is_empty() {
            if Instant::now() < not_before || !self.another_would_pay(hired) {
                thread::sleep(POLL_INTERVAL);
                continue;
            }
            let sender = sender.clone();
            spawn(scope, move || self.work_through_worker(&sender));
            hired += 1;
            not_before = Instant::now() + self.quirks.worker_spacing;
        }
    }

    /// Whether programs would still be waiting when one more worker was ready.
    fn another_would_pay(&self, hired: usize) -> bool {
        let pace = Pace {
            elapsed: self.start.elapsed(),
            compiled_here: self.compiled_here.load(Relaxed),
        };
        pace.time_for(self.waiting.len(), hired + 1) > self.quirks.worker_start_time
    }

    fn work_through_worker(&self, sender: &Sender<Returned<'job>>) {
        let mut slot = WorkerSlot::default();
        let is_wanted = || !self.waiting.is_empty();
        if let Err(error) = slot.warm_up(self.worker, &self.devices, &is_wanted) {
            // One program carries the note that says why the batch was slow.
            if let Some(mut miss) = self.waiting.take_next() {
                miss.job.note_unusable_worker(&error);
                let _ = sender.send((miss, Ok(None)));
            }
            return;
        }
        while let Some(mut miss) = self.waiting.take_next() {
            let delivery = on_large_stack(|| miss.job.compile_ahead(self.worker, &mut slot));
            if sender.send((miss, delivery)).is_err() {
                break;
            }
        }
    }
}

/// Leaves the workers nothing to do, if the caller's progress callback panics.
struct StopOnDrop<'a, 'job>(&'a SharedItems<Miss<'job>>);

impl Drop for StopOnDrop<'_, '_> {
    fn drop(&mut self) {
        while self.0.take_next().is_some() {}
    }
}

/// How fast the calling thread has compiled so far.
struct Pace {
    elapsed: Duration,
    compiled_here: u32,
}

impl Pace {
    /// How long `compilers` would take for `programs`. The one that is being compiled counts as
    /// done, so the guess starts low and grows.
    fn time_for(&self, programs: usize, compilers: usize) -> Duration {
        let time_for_one = self.elapsed / (self.compiled_here + 1);
        time_for_one.mul_f64(programs as f64 / compilers as f64)
    }
}

/// If there is no thread to be had, the work is left out, and the calling thread compiles more.
fn spawn<'scope>(scope: &'scope Scope<'scope, '_>, work: impl FnOnce() + Send + 'scope) {
    let (builder, run) = build_thread(work);
    let _ = builder.spawn_scoped(scope, run);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guess_grows_during_a_long_compile_and_stays_low_after_quick_ones() {
        let guess = |millis, compiled_here, compilers| {
            let elapsed = Duration::from_millis(millis);
            let pace = Pace {
                elapsed,
                compiled_here,
            };
            pace.time_for(20, compilers).as_secs_f64()
        };
        assert_eq!([guess(0, 0, 1), guess(500, 0, 1)], [0.0, 10.0]);
        assert_eq!([guess(500, 99, 1), guess(500, 0, 5)], [0.1, 2.0]);
    }
}
