//! A batch's results, and the report of each as it comes.

use crate::error::{Error, Result};
use crate::objects::Program;
use std::mem;

pub type OnProgress<'a> = Box<dyn FnMut(Progress<'_>) + 'a>;

/// One program of a [`Batch`](crate::Batch) has been built, or has failed.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// Its place among the builders.
    pub index: usize,
    /// Its outcome.
    pub result: &'a Result<Program>,
    /// How many have finished, this one included.
    pub finished: usize,
    /// How many there are.
    pub total: usize,
}

/// The results so far, in the builders' order.
pub struct Results<'a> {
    slots: Vec<Option<Result<Program>>>,
    /// The programs that failed for want of memory or threads, and get another try.
    starved: Vec<usize>,
    finished: usize,
    on_progress: Option<OnProgress<'a>>,
}

impl<'a> Results<'a> {
    pub fn new(total: usize, on_progress: Option<OnProgress<'a>>) -> Self {
        Self {
            slots: (0..total).map(|_| None).collect(),
            starved: Vec::new(),
            finished: 0,
            on_progress,
        }
    }

    pub fn record(&mut self, index: usize, result: Result<Program>) {
        if result.as_ref().is_err_and(Error::may_be_lack_of_resources) {
            self.starved.push(index);
        } else {
            self.record_last_try(index, result);
        }
    }

    pub fn record_last_try(&mut self, index: usize, result: Result<Program>) {
        self.finished += 1;
        if let Some(on_progress) = &mut self.on_progress {
            on_progress(Progress {
                index,
                result: &result,
                finished: self.finished,
                total: self.slots.len(),
            });
        }
        self.slots[index] = Some(result);
    }

    pub fn take_starved(&mut self) -> Vec<usize> {
        mem::take(&mut self.starved)
    }

    pub fn into_vec(self) -> Vec<Option<Result<Program>>> {
        self.slots
    }
}
