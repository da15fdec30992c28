//! Random transfers, mappings, slices, drops and `mem::forget`s, against a model on the host.
//!
//! Threads share one buffer and all the queues. Each has a part of the buffer to itself, so it
//! knows what that must hold, whichever queues its unfinished commands are in.

use crate::{keeps_ranges_apart, queue, second_queue};
use opencl_program::{Buffer, ErrorKind, HostBuffer, MappingMut, Queue, Rect, Result, Transfer};
use opencl_tests::executor::block_on;
use opencl_tests::random::Random;
use opencl_tests::{need, quick_or_full};
use std::ops::Range;
use std::{env, mem, thread};

/// A slice may start at any multiple of this.
const ALIGNED: usize = 1024;
const PART: usize = 3 * ALIGNED;
const THREADS: usize = 3;

struct Worker<'a> {
    random: Random,
    queues: &'a [Queue],
    buffer: &'a Buffer<i32>,
    /// Where its part starts.
    start: usize,
    model: Vec<i32>,
    /// Each with what it must hold.
    reads: Vec<(Transfer<Vec<i32>>, Vec<i32>)>,
    writes: Vec<Transfer<HostBuffer<i32>>>,
    mappings: Vec<(Range<usize>, MappingMut<i32>)>,
    /// The ranges whose mappings were forgotten.
    lost: Vec<Range<usize>>,
}

impl Worker<'_> {
    fn range(&mut self, longest: usize) -> Range<usize> {
        let start = self.random.below(PART);
        start..PART.min(start + 1 + self.random.below(longest))
    }

    fn is_mapped(&self, range: &Range<usize>) -> bool {
        let mut taken = self.mappings.iter().map(|(own, _)| own).chain(&self.lost);
        taken.any(|own| own.start < range.end && range.start < own.end)
    }

    /// The whole buffer or a slice of it, and where the place `at` of our part is in that.
    fn view(&mut self, at: usize) -> (Buffer<i32>, usize) {
        if self.random.below(2) == 0 {
            return (self.buffer.clone(), self.start + at);
        }
        let first = self.random.below(at / ALIGNED + 1) * ALIGNED;
        let slice = self.buffer.slice(self.start + first..self.start + PART);
        (slice.unwrap(), at - first)
    }

    /// Does one thing, and checks that it is refused just if it needs mapped values.
    fn step(&mut self) {
        let range = self.range(600);
        let mut must_be_refused = self.is_mapped(&range);
        let outcome = match self.random.below(12) {
            choice @ 0..10 => self.command(choice, range, &mut must_be_refused),
            _ => return self.end_something(),
        };
        match outcome {
            Ok(()) => assert!(!must_be_refused),
            Err(error) => {
                // Elsewhere any thread's mapping counts for the whole buffer.
                let may_be_refused = must_be_refused || !keeps_ranges_apart(self.buffer.context());
                assert!(
                    error.kind() == ErrorKind::Mapped && may_be_refused,
                    "{error}"
                );
            }
        }
    }

    fn command(
        &mut self,
        choice: usize,
        range: Range<usize>,
        must_be_refused: &mut bool,
    ) -> Result<()> {
        let queue = &self.queues[self.random.below(self.queues.len())];
        let (view, at) = self.view(range.start);
        let (len, first) = (range.len(), self.random.below(1 << 16) as i32);
        let mut values = Vec::from_iter(first..first + len as i32);
        match choice {
            0 => queue.write(&view, at, &values)?,
            1 => {
                let mut pinned = HostBuffer::zeroed(queue.context(), len)?;
                pinned.copy_from_slice(&values);
                self.writes.push(queue.start_write(&view, at, pinned)?);
            }
            2 => mem::forget(queue.start_write(&view, at, values.clone())?),
            3 => {
                queue.fill(&view, at..at + len, first)?;
                values.fill(first);
            }
            4 => {
                let from = self.random.below(PART - len + 1);
                if from < range.end && range.start < from + len {
                    *must_be_refused = false;
                    return Ok(());
                }
                *must_be_refused |= self.is_mapped(&(from..from + len));
                let (source, source_at) = self.view(from);
                queue.copy(&source, source_at..source_at + len, &view, at)?;
                values.copy_from_slice(&self.model[from..from + len]);
            }
            5 => {
                // One column, from the first value of the range to its last.
                let row_pitch = (len - 1).max(1);
                let rect = Rect {
                    origin: [at % row_pitch, at / row_pitch],
                    size: [1, len.min(2)],
                    row_pitch,
                };
                queue.write_rect(&view, rect, &values, row_pitch)?;
                values = self.model[range.clone()].to_vec();
                (values[0], values[len - 1]) = (first, first + len as i32 - 1);
            }
            6 => {
                let mut mapped = queue.map_mut(&view, at..at + len)?;
                assert_eq!(*mapped, self.model[range.clone()]);
                mapped.copy_from_slice(&values);
                self.mappings.push((range.clone(), mapped));
            }
            _ => return self.check(choice, queue, &view, at, self.model[range].to_vec()),
        }
        self.model[range].copy_from_slice(&values);
        Ok(())
    }

    fn check(
        &mut self,
        choice: usize,
        queue: &Queue,
        view: &Buffer<i32>,
        at: usize,
        expected: Vec<i32>,
    ) -> Result<()> {
        let mut values = vec![0; expected.len()];
        match choice {
            7 => queue.read_into(view, at, &mut values)?,
            8 => values.copy_from_slice(&queue.map(view, at..at + expected.len())?),
            _ => {
                self.reads
                    .push((queue.start_read(view, at, values)?, expected));
                return Ok(());
            }
        }
        assert_eq!(values, expected);
        Ok(())
    }

    /// Ends the oldest of each thing that is under way, in one of the ways that it can end.
    fn end_something(&mut self) {
        let way = self.random.below(8);
        if !self.reads.is_empty() {
            match (way, self.reads.remove(0)) {
                (0, (read, _)) => mem::forget(read),
                (1, _) => {}
                (2..5, (read, expected)) => assert_eq!(block_on(read).unwrap(), expected),
                (_, (read, expected)) => assert_eq!(read.wait().unwrap(), expected),
            }
        }
        if !self.writes.is_empty() && way == 0 {
            mem::forget(self.writes.remove(0));
        }
        self.writes.truncate(2);
        if !self.mappings.is_empty() {
            let (range, mapped) = self.mappings.remove(0);
            if way == 0 && self.lost.is_empty() && keeps_ranges_apart(self.buffer.context()) {
                mem::forget(mapped);
                self.lost.push(range);
            }
        }
    }

    fn run(mut self, steps: usize) {
        for _ in 0..steps {
            self.step();
        }
        while !self.reads.is_empty() || !self.mappings.is_empty() {
            self.end_something();
        }
    }
}

/// `OPENCL_TEST_SEED` chooses other commands.
#[test]
fn random_commands_from_several_threads_agree_with_a_model() {
    let first = need!(queue());
    let queues = [second_queue(&first), second_queue(&first), first];
    let first_seed: usize = env::var("OPENCL_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first_seed..first_seed + quick_or_full(4, 100) {
        println!("seed {seed}");
        let buffer = Buffer::zeroed(queues[0].context(), THREADS * PART).unwrap();
        thread::scope(|scope| {
            for index in 0..THREADS {
                let worker = Worker {
                    random: Random::new((seed * THREADS + index) as u64),
                    queues: &queues,
                    buffer: &buffer,
                    start: index * PART,
                    model: vec![0; PART],
                    reads: Vec::new(),
                    writes: Vec::new(),
                    mappings: Vec::new(),
                    lost: Vec::new(),
                };
                scope.spawn(move || worker.run(250));
            }
        });
    }
}

/// NVIDIA and PoCL 7 walk a buffer's list of slices when they queue a command on it.
#[test]
fn slices_come_and_go_while_other_threads_use_their_buffer() {
    let first = need!(queue());
    let context = first.context();
    let kernel = crate::kernel(context, "kernel void k(global int *v) { v[0] += 1; }");
    let buffer = Buffer::<i32>::zeroed(context, 4 * ALIGNED).unwrap();
    let rounds = quick_or_full(200, 20_000);
    thread::scope(|scope| {
        for start in (0..buffer.len()).step_by(ALIGNED) {
            let (queue, kernel, buffer) = (second_queue(&first), &kernel, &buffer);
            scope.spawn(move || {
                for round in 1..=rounds {
                    let slice = buffer.slice(start..start + 2 + round % 100).unwrap();
                    queue.fill(&slice, 1..2, round as i32).unwrap();
                    if keeps_ranges_apart(context) {
                        // SAFETY: one work-item uses an element that only this thread has.
                        unsafe { queue.launch(kernel, 1, &[&slice]) }.unwrap();
                    }
                }
                let mut values = [0; 2];
                queue.read_into(buffer, start, &mut values).unwrap();
                let launches = if keeps_ranges_apart(context) {
                    rounds
                } else {
                    0
                };
                assert_eq!(values, [launches as i32, rounds as i32]);
            });
        }
    });
}
