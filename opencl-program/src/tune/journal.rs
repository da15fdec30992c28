//! Writes a search into its record as it goes, so that a later run can go on from there.

use super::course::{Course, Entry};
use super::race::{Entrant, Race};
use super::recall::Recalled;
use super::record::{Ending, Failure, StoredRow, StoredSearch};
use super::report::{Row, Skipped};
use super::space::Space;
use super::variant::Variant;
use crate::driver::switches;
use crate::error::{ErrorCode, ErrorKind};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::mem;
use std::time::Instant;

/// The most variants that one search tries and remembers.
pub const MAX_TRIED: usize = 100_000;
/// A save waits for this many times as long as the last one took, so saving costs 0.5% at most.
const WORK_PER_SAVE: u32 = 200;

pub struct Journal {
    /// Its rows are only those that lie outside our space.
    search: StoredSearch,
    /// Whether it takes the place of the stored searches of the same kernels.
    replaces_others: bool,
    next_save: Instant,
}

impl Journal {
    pub fn new(caller: u64, replaces_others: bool) -> Self {
        let search = StoredSearch {
            id: RandomState::new().hash_one(caller),
            callers: vec![caller],
            rows: Vec::new(),
            endings: Vec::new(),
        };
        Self {
            search,
            replaces_others,
            next_save: Instant::now(),
        }
    }

    /// Takes over a stored search, and gives what it knows of the variants of `space`.
    pub fn go_on_from(&mut self, recalled: Recalled, space: &Space) -> Vec<(Entry, Entrant)> {
        let callers = mem::replace(&mut self.search, recalled.search).callers;
        for caller in callers {
            self.search.add_caller(caller);
        }
        let rows = mem::take(&mut self.search.rows);
        let positions: Vec<_> = {
            let find = space.finder(rows.iter().map(|row| &row.values[..]));
            rows.iter().map(|row| find(&row.values)).collect()
        };
        let mut known = Vec::new();
        for (row, position) in rows.into_iter().zip(positions) {
            let Some(position) = position else {
                self.search.rows.push(row);
                continue;
            };
            let entry = Entry {
                variant: space.variant(position),
                evidence: Some(row.evidence),
            };
            let entrant = Entrant {
                fastest: row.result.as_ref().ok().copied(),
                final_time: None,
                runs: row.runs,
                failure: row.result.err().map(Failure::into_skipped),
                is_unconfirmed: position != recalled.best.position,
            };
            known.push((entry, entrant));
        }
        known
    }

    pub fn save_if_due(&mut self, race: &Race, course: &mut Course<'_>) {
        let start = Instant::now();
        if start >= self.next_save {
            self.save(race, course);
            self.next_save = Instant::now() + start.elapsed() * WORK_PER_SAVE;
        }
    }

    /// Saves the times so far.
    pub fn save(&self, race: &Race, course: &mut Course<'_>) {
        if course.memory.has_cache() && may_store(course) {
            self.write(Some(self.with_rows_of(race, course)), course);
        }
    }

    /// Saves the times with the search's ending. With none, every variant has failed.
    pub fn close(mut self, race: &Race, course: &mut Course<'_>, ending: Option<Ending>) {
        // Under the check, the stored times are better than anything that we know.
        if switches::checks_launches() {
            let variable = switches::CHECK_VARIABLE;
            return (course.memory).note_not_stored(format!("{variable} may change the times"));
        }
        if let Some(reason) = &course.programs.unseen_edits {
            course.memory.note_not_stored(reason);
        }
        if !may_store(course) {
            return self.write(None, course);
        }
        let Some(ending) = ending else {
            // The cause may pass, so the saved times stay, unless the caller wanted them gone.
            if self.replaces_others {
                self.write(None, course);
            }
            return;
        };
        let let_down = rows_of(race, course).find(was_let_down);
        match let_down {
            // That variant might win another time, so the next run tries it again.
            Some(Row { variant, .. }) => (course.memory)
                .note_not_stored(format!("{variant} was skipped through no fault of its own")),
            None => self.search.add_ending(ending),
        }
        self.save(race, course);
    }

    /// Puts `search` in the place of what we have saved before, and of the searches that we replace.
    fn write(&self, search: Option<StoredSearch>, course: &mut Course<'_>) {
        let evidence = course.entries.iter().flat_map(|entry| &entry.evidence);
        let kernels: HashSet<_> = evidence.map(|own| &own.kernels).collect();
        let is_outdated = |other: &StoredSearch| {
            let mut timed = other.rows.iter().filter(|row| row.result.is_ok());
            if other.id == self.search.id {
                search.is_none()
            } else {
                self.replaces_others && timed.any(|row| kernels.contains(&row.evidence.kernels))
            }
        };
        let mut record = course.memory.read();
        record.searches.retain(|other| !is_outdated(other));
        if let Some(search) = search {
            record.put(search);
        }
        course.memory.write(record);
    }

    fn with_rows_of(&self, race: &Race, course: &Course<'_>) -> StoredSearch {
        let stored = |(row, entry): (Row, &Entry)| StoredRow {
            values: values_of(&row.variant),
            evidence: entry.evidence.clone().unwrap_or_default(),
            runs: row.runs,
            result: Failure::of(&row).map_or(Ok(row.time().unwrap_or_default()), Err),
        };
        let rows = rows_of(race, course).zip(&course.entries);
        let ours = rows.filter(|(row, _)| is_worth_keeping(row)).map(stored);
        let mut search = self.search.clone();
        search.rows.splice(..0, ours);
        search.rows.truncate(MAX_TRIED);
        search
    }
}

pub fn values_of(variant: &Variant) -> Vec<String> {
    let values = variant.values();
    values.map(|(_, value)| value.to_owned()).collect()
}

/// One for each entrant, in their order.
pub fn rows_of<'a>(race: &'a Race, course: &'a Course<'_>) -> impl Iterator<Item = Row> + 'a {
    let row = |(entrant, entry): (&Entrant, &Entry)| Row {
        variant: entry.variant.clone(),
        runs: entrant.runs,
        result: match &entrant.failure {
            Some(skipped) => Err(skipped.clone()),
            None => Ok(entrant.time().unwrap_or_default()),
        },
    };
    race.entrants.iter().zip(&course.entries).map(row)
}

fn may_store(course: &Course<'_>) -> bool {
    let programs = &course.programs;
    !switches::checks_launches()
        && programs.unseen_edits.is_none()
        && programs.overridden_axes.is_empty()
}

fn was_let_down(row: &Row) -> bool {
    row.error().is_some_and(|error| {
        matches!(error.kind(), ErrorKind::Worker | ErrorKind::Io)
            || error.code() == Some(ErrorCode::OUT_OF_HOST_MEMORY)
    })
}

/// A driver's error in a trial may have a cause that passes, such as another process's use of memory.
fn is_worth_keeping(row: &Row) -> bool {
    match &row.result {
        // With no runs, it has ended the search.
        Ok(_) => row.runs > 0,
        Err(Skipped::InTrial(error))
            if error.code().is_some() || error.kind() == ErrorKind::OutOfDeviceMemory =>
        {
            false
        }
        Err(_) => !was_let_down(row),
    }
}
