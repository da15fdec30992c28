//! Splits a build log into records. Their positions are still the driver's own.
//!
//! Compilers write `FILE:2:34: error: text`, except that PoCL writes `error: FILE:2:34: text`
//! and AMD's older compiler `"FILE", line 2: error: text`.

use super::diagnostic::Severity;
use std::borrow::Cow;

/// A place, as the log spells it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position<'a> {
    pub name: &'a str,
    pub line: u32,
    pub column: Option<u32>,
}

/// One message of the log.
#[derive(Debug, PartialEq, Eq)]
pub struct Record<'a> {
    pub severity: Severity,
    pub position: Option<Position<'a>>,
    pub message: Cow<'a, str>,
    /// Outermost first.
    pub included_from: Vec<Position<'a>>,
}

impl<'a> Record<'a> {
    pub fn new(severity: Severity, position: Option<Position<'a>>, message: &'a str) -> Self {
        Self {
            severity,
            position,
            message: message.into(),
            included_from: Vec::new(),
        }
    }
}

const LABELS: [(&str, Severity); 7] = [
    ("catastrophic error: ", Severity::Error),
    ("error : ", Severity::Error),
    ("fatal error: ", Severity::Error),
    ("error: ", Severity::Error),
    ("warning: ", Severity::Warning),
    ("note: ", Severity::Note),
    ("remark: ", Severity::Info),
];

/// What the linkers of NVIDIA, PoCL, Rusticl and Intel say in place of `error: `, in lower case.
const LINKER_ERRORS: [&str; 5] = [
    "ptxas fatal",
    "ptxas error",
    "cannot find symbol",
    "unresolved external",
    "symbols not found",
];

/// Every line becomes a record, except blank ones and the compiler's own picture of a source line.
pub fn parse(log: &str) -> Vec<Record<'_>> {
    let lines: Vec<&str> = log.lines().collect();
    let mut rest = lines.as_slice();
    let mut records = Vec::new();
    while !rest.is_empty() {
        // A message may follow lines that start with "In file included from".
        let chain: Vec<_> = rest
            .iter()
            .map_while(|line| parse_included_from(line))
            .collect();
        let (chain_lines, after_chain) = rest.split_at(chain.len());
        let line = after_chain.first().copied().unwrap_or_default();
        rest = after_chain.get(1..).unwrap_or_default();

        match parse_labelled(line) {
            Some(mut record) if record.position.is_some() => {
                record.included_from = chain;
                if line.starts_with('"') {
                    let (continued, after) = rest.split_at(continuation_length(rest));
                    for more in continued {
                        record.message = format!("{} {}", record.message, more.trim()).into();
                    }
                    rest = after;
                }
                records.push(record);
                rest = &rest[snippet_length(rest)..];
            }
            labelled => {
                records.extend(chain_lines.iter().map(|line| unlabelled(line)));
                if !line.trim().is_empty() {
                    records.push(labelled.unwrap_or_else(|| unlabelled(line)));
                }
            }
        }
    }
    records
}

fn unlabelled(line: &str) -> Record<'_> {
    let lower = line.to_ascii_lowercase();
    let is_error = LINKER_ERRORS.iter().any(|words| lower.contains(words));
    let severity = if is_error {
        Severity::Error
    } else {
        Severity::Info
    };
    Record::new(severity, None, line.trim_end())
}

fn parse_included_from(line: &str) -> Option<Position<'_>> {
    parse_position(
        line.strip_prefix("In file included from ")?
            .strip_suffix(':')?,
    )
}

fn parse_labelled(line: &str) -> Option<Record<'_>> {
    parse_label_first(line)
        .or_else(|| parse_position_first(line))
        .or_else(|| parse_tool_first(line))
}

/// `lld: error: text`.
fn parse_tool_first(line: &str) -> Option<Record<'_>> {
    let (tool, rest) = line.split_once(": ")?;
    let is_name = tool
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    let (severity, message) = strip_label(rest).filter(|_| is_name)?;
    Some(Record::new(severity, None, message))
}

/// `FILE:2:34: error: text`.
fn parse_position_first(line: &str) -> Option<Record<'_>> {
    splits_at_colon(line).find_map(|(head, tail)| {
        let (severity, message) = strip_label(tail)?;
        Some(Record::new(severity, Some(parse_position(head)?), message))
    })
}

/// `error: FILE:2:34: text`, or `error: text`.
fn parse_label_first(line: &str) -> Option<Record<'_>> {
    let (severity, rest) = strip_label(line)?;
    let located = strip_macro_position(rest).or_else(|| {
        splits_at_colon(rest).find_map(|(head, tail)| Some((parse_position(head)?, tail)))
    });
    Some(match located {
        Some((position, message)) if position.line > 0 => {
            Record::new(severity, Some(position), message)
        }
        _ => Record::new(severity, None, rest),
    })
}

/// Inside a macro, PoCL writes `FILE:2:34 <Spelling=FILE:1:11>: text`. The first place is the use.
fn strip_macro_position(text: &str) -> Option<(Position<'_>, &str)> {
    let (head, tail) = text.split_once(" <Spelling=")?;
    let (_spelling, message) = tail.split_once(">: ")?;
    Some((parse_position(head)?, message))
}

fn strip_label(text: &str) -> Option<(Severity, &str)> {
    LABELS.iter().find_map(|&(label, severity)| {
        let (start, rest) = text.split_at_checked(label.len())?;
        start
            .eq_ignore_ascii_case(label)
            .then_some((severity, rest))
    })
}

/// Each way to cut `text` at a `: `, since a path may hold one too.
fn splits_at_colon(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.match_indices(": ")
        .map(|(start, colon)| (&text[..start], &text[start + colon.len()..]))
}

/// `FILE:LINE:COLUMN`, `FILE:LINE` or `"FILE", line LINE`.
fn parse_position(text: &str) -> Option<Position<'_>> {
    if let Some((name, line)) = text
        .strip_prefix('"')
        .and_then(|text| text.rsplit_once("\", line "))
    {
        return Some(Position {
            name,
            line: line.parse().ok()?,
            column: None,
        });
    }
    let (head, last) = strip_trailing_number(text)?;
    Some(match strip_trailing_number(head) {
        Some((name, line)) => Position {
            name,
            line,
            column: (last > 0).then_some(last),
        },
        None => Position {
            name: head,
            line: last,
            column: None,
        },
    })
}

/// Splits `HEAD:NUMBER`.
fn strip_trailing_number(text: &str) -> Option<(&str, u32)> {
    let head = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = text[head.len()..].parse().ok()?;
    Some((head.strip_suffix(':')?, number))
}

/// AMD's older compiler wraps a long message. These many of `lines` go on with it.
fn continuation_length(lines: &[&str]) -> usize {
    const MOST: usize = 8;
    // The source line is indented too, and is known by the caret under it.
    let is_more = |&index: &usize| {
        lines[index].starts_with("          ")
            && !lines.get(index + 1).is_some_and(|next| is_caret_line(next))
    };
    (0..lines.len().min(MOST)).take_while(is_more).count()
}

/// How many of `lines` only show the source line and a caret, which we draw ourselves.
fn snippet_length(lines: &[&str]) -> usize {
    let with_gutter = lines.iter().take_while(|line| has_gutter(line)).count();
    if with_gutter == 0 && lines.get(1).is_some_and(|line| is_caret_line(line)) {
        // An older compiler prints the bare source line, the caret under it, and perhaps a fix.
        let has_fix = lines.get(2).is_some_and(|line| is_fix_for(line, lines[1]));
        return 2 + usize::from(has_fix);
    }
    with_gutter
}

/// Whether `line` is text that clang suggests. It stands under the place where it would go.
fn is_fix_for(line: &str, caret_line: &str) -> bool {
    let is_under_first_column = !caret_line.starts_with(' ') && !line.contains(' ');
    let is_summary = line.ends_with('.') || line.is_empty();
    (line.starts_with(' ') || (is_under_first_column && !is_summary))
        && parse_labelled(line).is_none()
}

/// Whether `line` starts like `   12 |`.
fn has_gutter(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
    line.starts_with(' ') && after_number.starts_with('|')
}

fn is_caret_line(line: &str) -> bool {
    line.contains('^') && line.bytes().all(|byte| b" \t~^".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(name: &str, line: u32, column: Option<u32>) -> Position<'_> {
        Position { name, line, column }
    }

    #[test]
    fn each_drivers_spelling_gives_the_same_record() {
        let expected = [Record::new(
            Severity::Error,
            Some(at("C:/a: b.cl", 2, Some(34))),
            "no",
        )];
        for log in [
            "C:/a: b.cl:2:34: error: no",
            "C:/a: b.cl:2:34: fatal error: no\nint a = b;\n        ^~",
            "C:/a: b.cl:2:34: error: no\n    2 | int a = b;\n      |         ^",
            "error: C:/a: b.cl:2:34: no",
            "error: C:/a: b.cl:2:34 <Spelling=m.h:1:11>: no",
        ] {
            assert_eq!(parse(log), expected, "{log}");
        }
    }

    #[test]
    fn include_chain_joins_the_message_after_it() {
        let records = parse("In file included from k.cl:3:\nh.h:1:2: warning: odd");
        assert_eq!(records.len(), 1);
        assert_eq!(records[0].included_from, [at("k.cl", 3, None)]);
    }

    #[test]
    fn lines_that_are_not_understood_are_kept() {
        let expected = [
            Record::new(Severity::Error, None, "ptxas fatal : no f"),
            Record::new(Severity::Info, None, "In file included from k.cl:3:"),
        ];
        assert_eq!(
            parse("\nptxas fatal : no f \n\nIn file included from k.cl:3:"),
            expected
        );
    }
}
