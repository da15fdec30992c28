//! Splits a build log into records. Positions are still the driver's own.
//!
//! Compilers write `FILE:2:34: error: text`, except that PoCL writes `error: FILE:2:34: text`.

use crate::text::Severity;

#[derive(Debug, Clone, Copy)]
pub struct Position<'a> {
    pub name: &'a str,
    pub line: u32,
    pub column: Option<u32>,
}

#[derive(Debug)]
pub struct Record<'a> {
    pub severity: Severity,
    pub position: Option<Position<'a>>,
    pub message: &'a str,
    /// Outermost first.
    pub included_from: Vec<Position<'a>>,
}

const LABELS: [(&str, Severity); 5] = [
    ("fatal error: ", Severity::Error),
    ("error: ", Severity::Error),
    ("warning: ", Severity::Warning),
    ("note: ", Severity::Note),
    ("remark: ", Severity::Info),
];

/// Every line becomes a record, save blank ones and the compiler's own picture of a source line.
pub fn parse(log: &str) -> Vec<Record<'_>> {
    let lines: Vec<&str> = log.lines().collect();
    let mut rest = &lines[..];
    let mut records = Vec::new();
    while !rest.is_empty() {
        let chain: Vec<Position<'_>> = rest.iter().map_while(|line| included_from(line)).collect();
        let (chain_lines, after) = rest.split_at(chain.len());
        rest = after.get(1..).unwrap_or_default();
        match after.first().and_then(|line| labelled(line)) {
            Some(record) if record.position.is_some() => {
                records.push(Record {
                    included_from: chain,
                    ..record
                });
                rest = &rest[snippet_length(rest)..];
            }
            record => {
                records.extend(chain_lines.iter().map(|line| unparsed(line)));
                let line = after.first().filter(|line| !line.trim().is_empty());
                records.extend(record.or(line.map(|line| unparsed(line))));
            }
        }
    }
    records
}

fn unparsed(line: &str) -> Record<'_> {
    let lower = line.to_ascii_lowercase();
    // The linkers of NVIDIA, PoCL, Rusticl and Intel, which label nothing in the usual way.
    let failures = [
        "ptxas fatal",
        "ptxas error",
        "cannot find symbol",
        "unresolved external",
        "symbols not found",
    ];
    let severity = if failures.iter().any(|sign| lower.contains(sign)) {
        Severity::Error
    } else {
        Severity::Info
    };
    Record {
        severity,
        position: None,
        message: line.trim_end(),
        included_from: Vec::new(),
    }
}

fn included_from(line: &str) -> Option<Position<'_>> {
    position(
        line.strip_prefix("In file included from ")?
            .strip_suffix(':')?,
    )
}

fn labelled(line: &str) -> Option<Record<'_>> {
    let record = |severity, position, message| Record {
        severity,
        position,
        message,
        included_from: Vec::new(),
    };
    if let Some((rest, severity)) = strip_label(line) {
        // For a macro, PoCL puts ` <Spelling=FILE:1:11>` after the place where it was used.
        let spelled = rest
            .split_once(" <Spelling=")
            .and_then(|(at, tail)| Some((position(at)?, tail.split_once(">: ")?.1)));
        return Some(
            match spelled
                .or_else(|| splits(rest).find_map(|(at, tail)| Some((position(at)?, tail))))
            {
                Some((at, message)) if at.line > 0 => record(severity, Some(at), message),
                _ => record(severity, None, rest),
            },
        );
    }
    splits(line).find_map(|(at, tail)| {
        let (message, severity) = strip_label(tail)?;
        Some(record(severity, Some(position(at)?), message))
    })
}

fn strip_label(text: &str) -> Option<(&str, Severity)> {
    LABELS.iter().find_map(|&(label, severity)| {
        text.get(..label.len())?
            .eq_ignore_ascii_case(label)
            .then(|| (&text[label.len()..], severity))
    })
}

/// Each way to cut `text` at a `: `, since a path may hold one too.
fn splits(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.match_indices(": ")
        .map(|(at, _)| (&text[..at], &text[at + 2..]))
}

/// `FILE:LINE:COLUMN` or `FILE:LINE`.
fn position(text: &str) -> Option<Position<'_>> {
    let (name, last) = trailing_number(text)?;
    Some(match trailing_number(name) {
        Some((name, line)) => Position {
            name,
            line,
            column: Some(last).filter(|&column| column > 0),
        },
        None => Position {
            name,
            line: last,
            column: None,
        },
    })
}

fn trailing_number(text: &str) -> Option<(&str, u32)> {
    let head = text.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((head.strip_suffix(':')?, text[head.len()..].parse().ok()?))
}

/// How many of `lines` only show the source line and a caret, which we draw ourselves.
fn snippet_length(lines: &[&str]) -> usize {
    let has_gutter = |line: &&&str| {
        line.starts_with(' ')
            && line
                .trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit())
                .starts_with('|')
    };
    let is_caret =
        |line: &&str| line.contains('^') && line.bytes().all(|byte| b" \t~^".contains(&byte));
    match lines.iter().take_while(has_gutter).count() {
        0 if lines.get(1).is_some_and(is_caret) => 2,
        with_gutter => with_gutter,
    }
}
