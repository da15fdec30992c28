//! How every variant has fared.

use super::variant::Variant;
use crate::error::{Error, ErrorKind};
use crate::text::{Diagnostic, Severity, printable, printable_line};
use serde::{Serialize, Serializer};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// A coarse clock can give a time of zero, which has no ratio.
const TICK: Duration = Duration::from_nanos(1);

/// The outcome of a search. `Display` draws it as a table.
///
/// It serializes as follows, with each value as code. Later releases may add fields and outcomes.
///
/// ```json
/// {"device": "NVIDIA H200", "variant_count": 2628, "resumed": 0, "notes": [], "rows": [
///   {"variant": {"TILE": "32"}, "outcome": "timed", "seconds": 0.000111, "runs": 58, "reason": null},
///   {"variant": {"TILE": "24"}, "outcome": "wrong_result", "seconds": null, "runs": 0, "reason": "..."}]}
/// ```
#[derive(Debug, Clone, Serialize)]
pub struct Report {
    pub(super) device: String,
    pub(super) variant_count: usize,
    pub(super) resumed: usize,
    pub(super) notes: Vec<String>,
    pub(super) rows: Vec<Row>,
}

impl Report {
    /// The name of the device.
    #[must_use]
    pub fn device(&self) -> &str {
        &self.device
    }

    /// How many variants pass the filters. The search has tried one for each [row](Self::rows).
    #[must_use]
    pub fn variant_count(&self) -> usize {
        self.variant_count
    }

    /// How many of the rows come from earlier runs of this search.
    #[must_use]
    pub fn resumed(&self) -> usize {
        self.resumed
    }

    /// A row for each variant that was tried: the winner, the other finalists, the rest by their
    /// time, and then those that were skipped.
    #[must_use]
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Faults that the tuner worked around, such as a damaged record, or a winner that could not be
    /// stored.
    #[must_use]
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// One variant in a [`Report`].
#[derive(Debug, Clone)]
pub struct Row {
    pub(super) variant: Variant,
    pub(super) runs: usize,
    pub(super) result: Result<Duration, Skipped>,
}

#[derive(Debug, Clone)]
pub(super) enum Skipped {
    InBuild(Arc<Error>),
    InTrial(Arc<Error>),
}

/// Whether a variant was timed, or why it was skipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// It works, and has a time.
    Timed,
    /// It did not build.
    BuildFailed,
    /// Its compiler crashed.
    CompilerCrashed,
    /// Its compiler passed the worker's time limit.
    CompilerTimedOut,
    /// The closure gave an error, as it does when a launch is refused.
    TrialFailed,
    /// The closure [rejected](super::Trial::reject) its result.
    WrongResult,
}

impl Row {
    /// Its values.
    #[must_use]
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// Whether it was timed, or why not.
    #[must_use]
    pub fn outcome(&self) -> Outcome {
        match &self.result {
            Ok(_) => Outcome::Timed,
            Err(Skipped::InBuild(error)) => match error.kind() {
                ErrorKind::Crashed => Outcome::CompilerCrashed,
                ErrorKind::TimedOut => Outcome::CompilerTimedOut,
                _ => Outcome::BuildFailed,
            },
            Err(Skipped::InTrial(error)) => match error.kind() {
                ErrorKind::WrongResult => Outcome::WrongResult,
                _ => Outcome::TrialFailed,
            },
        }
    }

    /// The time of one run: for a finalist the median of its last trials, and otherwise that of its
    /// fastest. `None` if it was skipped.
    #[must_use]
    pub fn time(&self) -> Option<Duration> {
        self.result.as_ref().ok().copied()
    }

    /// How many runs its trials had in all. A time from a few is rough.
    #[must_use]
    pub fn runs(&self) -> usize {
        self.runs
    }

    /// Why it was skipped, in full. Of an earlier run's error only the [reason](Self::reason) is kept.
    #[must_use]
    pub fn error(&self) -> Option<&Error> {
        let (Skipped::InBuild(error) | Skipped::InTrial(error)) = self.result.as_ref().err()?;
        Some(error)
    }

    /// The same in one line, which for a build is the compiler's first error.
    #[must_use]
    pub fn reason(&self) -> Option<String> {
        let error = self.error()?;
        let Some(first) = first_error_in(error) else {
            return Some(printable_line(error.summary()));
        };
        let place = first.location().map(|place| format!("{place}: "));
        Some(place.unwrap_or_default() + &printable_line(first.message()))
    }
}

pub(super) fn first_error_in(error: &Error) -> Option<&Diagnostic> {
    let mut diagnostics = error.diagnostics().iter();
    diagnostics.find(|found| found.severity() == Severity::Error)
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Row<'a> {
            variant: &'a Variant,
            outcome: Outcome,
            seconds: Option<f64>,
            runs: usize,
            reason: Option<String>,
        }
        let row = Row {
            variant: &self.variant,
            outcome: self.outcome(),
            seconds: self.time().map(|time| time.as_secs_f64()),
            runs: self.runs,
            reason: self.reason(),
        };
        row.serialize(serializer)
    }
}

/// A map from each axis to its value, as code.
impl Serialize for Variant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.values())
    }
}

/// A few words, such as "did not build".
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Timed => "timed",
            Self::BuildFailed => "did not build",
            Self::CompilerCrashed => "crashed the compiler",
            Self::CompilerTimedOut => "took too long to compile",
            Self::TrialFailed => "did not run",
            Self::WrongResult => "gave a wrong result",
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        let best = self.rows.first().and_then(Row::time).unwrap_or_default();
        for row in &self.rows {
            if lines.is_empty() {
                let names = row.variant.values().map(|(name, _)| name);
                lines.push(Line::new(names.chain(["time", "ratio", "runs"]), None));
            }
            let values = row.variant.values().map(|(_, value)| value);
            lines.push(match row.time() {
                Some(time) => {
                    let ratio = format!("{:.2}", time.max(TICK).div_duration_f64(best.max(TICK)));
                    let figures = [format!("{time:.1?}"), ratio, row.runs.to_string()];
                    Line::new(values.chain(figures.iter().map(String::as_str)), None)
                }
                None => {
                    let reason = row.reason().unwrap_or_default();
                    Line::new(values, Some(format!("{}: {reason}", row.outcome())))
                }
            });
        }
        let mut text = draw_table(&lines);
        let mut extent = format!(
            "tried {} of {} variants",
            self.rows.len(),
            self.variant_count
        );
        if self.resumed > 0 {
            extent += &format!(", {} of them in earlier runs", self.resumed);
        }
        text.push(extent);
        text.extend(
            self.notes
                .iter()
                .map(|note| format!("note: {}", printable(note))),
        );
        f.write_str(&text.join("\n"))
    }
}

/// A line of the table.
struct Line {
    cells: Vec<String>,
    /// It follows the cells, and widens no column.
    remark: Option<String>,
}

impl Line {
    fn new<'a>(cells: impl Iterator<Item = &'a str>, remark: Option<String>) -> Self {
        let cells = cells.map(printable).collect();
        Self { cells, remark }
    }
}

fn draw_table(lines: &[Line]) -> Vec<String> {
    let mut widths = vec![0; lines.first().map_or(0, |heading| heading.cells.len())];
    for line in lines {
        for (width, cell) in widths.iter_mut().zip(&line.cells) {
            *width = cell.chars().count().max(*width);
        }
    }
    let draw = |line: &Line| {
        let cells = line.cells.iter().zip(&widths);
        let padded = cells.map(|(cell, width)| format!("{cell:>width$}"));
        padded
            .chain(line.remark.clone())
            .collect::<Vec<_>>()
            .join("  ")
    };
    lines.iter().map(draw).collect()
}
