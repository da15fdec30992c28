//! What one round of flattening learns for the next.

use crate::text::includes::macros::Budget;
use crate::text::source::{FileIndex, HeaderName};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::rc::Rc;

#[derive(Default)]
pub struct Findings {
    /// The macros that a guess depends on, each with the number of its marker.
    marked: HashMap<Rc<[u8]>, usize>,
    /// The files that we cannot write out, each with the reason.
    for_driver: HashMap<FileIndex, String>,
    /// For each file, the headers that it names and that have not been looked for.
    pub wanted: BTreeMap<FileIndex, BTreeSet<HeaderName>>,
    /// This round has found something that it should have known from its start.
    are_new: bool,
    pub budget: Budget,
    /// The size of all rounds' texts together.
    pub bytes_written: usize,
}

impl Findings {
    pub fn marker_of(&self, name: &[u8]) -> Option<usize> {
        self.marked.get(name).copied()
    }

    /// Gives the macro a marker, unless it has one, and returns its number.
    pub fn mark(&mut self, name: &Rc<[u8]>) -> usize {
        let next = self.marked.len();
        let marker = *self.marked.entry(name.clone()).or_insert(next);
        self.are_new |= marker == next;
        marker
    }

    pub fn why_for_driver(&self, file: FileIndex) -> Option<&str> {
        self.for_driver.get(&file).map(String::as_str)
    }

    pub fn leave_to_driver(&mut self, file: FileIndex, reason: &str) {
        self.are_new |= self.for_driver.insert(file, reason.to_owned()).is_none();
    }

    pub fn want(&mut self, includer: FileIndex, header: HeaderName) {
        self.wanted.entry(includer).or_default().insert(header);
        self.are_new = true;
    }

    /// Ends a round, and returns whether another is needed.
    pub fn end_round(&mut self) -> bool {
        mem::take(&mut self.are_new)
    }
}
