//! The error for a search that has skipped every variant.

use super::report::{Row, first_error_in};
use crate::error::{Error, ErrorKind};
use crate::pipeline::ProgramBuilder;
use crate::text::Diagnostic;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

const MAX_GROUPS: usize = 8;

/// It has a line for each reason, the most frequent first, and the diagnostics of one failed build.
pub fn none_is_left(program: &str, rows: &[Row], variants: usize) -> Error {
    let groups = by_reason(rows);
    let describe = |group: &Vec<&Row>| {
        let (count, example) = (group.len(), group[0]);
        let (outcome, variant) = (example.outcome(), example.variant());
        let reason = example.reason().unwrap_or_default();
        format!("- {count} {outcome}, such as {variant}: {reason}")
    };
    let others: usize = groups.iter().skip(MAX_GROUPS).map(Vec::len).sum();
    let errors = groups.iter().filter_map(|group| group[0].error());
    let diagnostics = errors.map(Error::diagnostics).find(|list| !list.is_empty());
    let summary = match rows.len() {
        tried if tried < variants => format!(
            "the search ended with no winner, and skipped {tried} of the {variants} variants of `{program}`:"
        ),
        _ => format!("every variant of `{program}` was skipped:"),
    };
    Error::new(ErrorKind::NoVariant, summary)
        .with_details(groups.iter().take(MAX_GROUPS).map(describe))
        .with_details((others > 0).then(|| format!("- {others} had other reasons")))
        .with_diagnostics(diagnostics.unwrap_or_default().to_vec())
}

/// The error that has kept every variant from its compiler, as a missing source does.
pub fn common_error(base: &ProgramBuilder, rows: &[Row]) -> Option<Error> {
    let error = rows.first()?.variant().builder(base).resolve().err()?;
    let is_same =
        |other: &Error| other.kind() == error.kind() && other.diagnostics() == error.diagnostics();
    let has_it = |row: &Row| row.error().is_some_and(is_same);
    rows.iter().all(has_it).then_some(error)
}

fn by_reason(rows: &[Row]) -> Vec<Vec<&Row>> {
    let mut groups: Vec<Vec<&Row>> = Vec::new();
    let mut positions = HashMap::new();
    for row in rows {
        let reason = (row.outcome(), row.error().map(facts_of));
        let position = *positions.entry(reason).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[position].push(row);
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}

/// What two errors share if they have one reason, as two refused group sizes do.
fn facts_of(error: &Error) -> impl Eq + Hash {
    // A closure's reason is the caller's own words, in which only the numbers may differ.
    let is_callers = error.kind() == ErrorKind::WrongResult;
    let words = is_callers.then(|| error.summary().replace(char::is_numeric, ""));
    let place = first_error_in(error).and_then(Diagnostic::location);
    let argument = (error.kernel(), error.parameter_index());
    (error.kind(), error.code(), argument, place, words)
}
