//! The error for a search that has skipped every variant.

use super::report::{Outcome, Row};
use crate::error::{Error, ErrorKind};
use std::cmp::Reverse;
use std::collections::HashMap;

const MAX_GROUPS: usize = 8;

/// It has a line for each reason, the most frequent first, and the diagnostics of one failed build.
pub fn none_is_left(program: &str, rows: &[Row]) -> Error {
    let groups = by_reason(rows);
    let mut text = format!("every variant of `{program}` was skipped:");
    for group in groups.iter().take(MAX_GROUPS) {
        let example = group[0];
        text += &format!(
            "\n- {} {}, such as {}: {}",
            group.len(),
            example.outcome(),
            example.variant(),
            example.reason().unwrap_or_default()
        );
    }
    let others: usize = groups.iter().skip(MAX_GROUPS).map(Vec::len).sum();
    if others > 0 {
        text += &format!("\n- {others} had other reasons");
    }
    let errors = groups.iter().filter_map(|group| group[0].error());
    let diagnostics = errors.map(Error::diagnostics).find(|list| !list.is_empty());
    let diagnostics = diagnostics.unwrap_or_default().to_vec();
    Error::diagnosed(ErrorKind::NoVariant, text, diagnostics)
}

/// Reasons that differ only in their numbers, as two refused group sizes do, are one.
fn by_reason(rows: &[Row]) -> Vec<Vec<&Row>> {
    let mut groups: Vec<Vec<&Row>> = Vec::new();
    let mut positions: HashMap<(Outcome, String), usize> = HashMap::new();
    for row in rows {
        let words = row
            .reason()
            .unwrap_or_default()
            .replace(char::is_numeric, "");
        let position = *positions.entry((row.outcome(), words)).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[position].push(row);
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}
