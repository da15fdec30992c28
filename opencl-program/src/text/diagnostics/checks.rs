//! Plain words for a compiler's errors in the checks that generated Rust appends to a program.
//!
//! The checks of one declaration are a paragraph, whose heading says where the declaration is. Each
//! check is one line, whose comment is shown if it fails. So an archive of the source has it all.

use super::diagnostic::{Cause, Diagnostic, Location, Severity};
use super::printable::printable_line;
use crate::text::source::SourceTree;
use std::collections::HashSet;
use std::num::NonZero;
use std::path::Path;

/// What the checks are called as a source.
pub const CHECKS_NAME: &str = "<checks for Rust>";

/// Starts the first line. What to do about any failure follows.
const NOTE: &str = "// note: ";
/// Starts a paragraph's heading. The declaration's line, a space and its file follow.
const HEADING: &str = "// at ";

/// The first line of the checks.
pub fn checks_note(remedy: &str) -> String {
    format!("{NOTE}{}.\n", printable_line(remedy))
}

/// What comes before the checks of the declaration at this place, which may be empty.
pub fn checks_heading(at: &str) -> String {
    format!("\n{HEADING}{}.\n", printable_line(at))
}

/// The line for a check, whose `code` does not compile if `failure` is so. As in a heading, the
/// full stop keeps a last backslash from joining the next line.
pub fn check_line(code: &str, failure: &str) -> String {
    format!("{code} // {}.\n", printable_line(failure))
}

/// Replaces all that is said of the checks with one error for each declaration that has changed.
pub(super) fn explain_checks(diagnostics: Vec<Diagnostic>, tree: &SourceTree) -> Vec<Diagnostic> {
    if !diagnostics.iter().any(is_in_checks) {
        return diagnostics;
    }
    let checks = String::from_utf8_lossy(text_of(tree, CHECKS_NAME).unwrap_or_default());
    let checks: Vec<&str> = checks.lines().collect();

    let mut kept = Vec::new();
    let mut failed_lines = Vec::new();
    let mut is_about_check = false;
    for diagnostic in diagnostics {
        // A note goes with the error or warning before it.
        if diagnostic.severity() != Severity::Note {
            is_about_check = is_in_checks(&diagnostic);
        }
        if !is_about_check {
            kept.push(diagnostic);
        } else if let Some(at) = error_location(&diagnostic) {
            failed_lines.push((at.line() as usize, diagnostic));
        }
    }
    // A declaration that does not compile fails its checks too, and that tells nothing.
    let source_has_error = kept.iter().any(|other| error_location(other).is_some());
    if source_has_error || failed_lines.is_empty() {
        return kept;
    }

    let mut explained = Vec::new();
    let mut paragraphs = HashSet::new();
    for (line, original) in failed_lines {
        let so_far = &checks[..line.min(checks.len())];
        let paragraph = so_far.rsplit(|check| check.is_empty()).next();
        let paragraph = paragraph.unwrap_or_default();
        if paragraphs.insert(so_far.len() - paragraph.len()) {
            match failure_of(paragraph, tree) {
                Some(failure) => {
                    explained.extend([failure].into_iter().chain(remark_on(&original)))
                }
                None => explained.push(original),
            }
        }
    }
    let remedy = (checks.first()).and_then(|line| line.strip_prefix(NOTE)?.strip_suffix('.'));
    explained.extend(remedy.map(|remedy| Diagnostic::new(Severity::Note, remedy)));
    explained.extend(kept);
    explained
}

fn is_in_checks(diagnostic: &Diagnostic) -> bool {
    let location = diagnostic.location();
    location.is_some_and(|at| at.file() == Path::new(CHECKS_NAME))
}

fn error_location(diagnostic: &Diagnostic) -> Option<&Location> {
    let is_error = diagnostic.severity() == Severity::Error;
    diagnostic.location().filter(|_| is_error)
}

/// The compiler's words, unless the check failed just as it was made to.
fn remark_on(error: &Diagnostic) -> Option<Diagnostic> {
    let words = error.message();
    let is_as_planned = ["negative", "conflicting types", "rust_end", "redefinition"]
        .iter()
        .any(|words| error.compiler_says(words));
    (!is_as_planned).then(|| Diagnostic::new(Severity::Note, format!("the driver says: {words}")))
}

/// The error for the last of a paragraph's `lines` so far.
fn failure_of(lines: &[&str], tree: &SourceTree) -> Option<Diagnostic> {
    let (_, comment) = lines.last()?.strip_suffix('.')?.split_once(" // ")?;
    let failure = Diagnostic::new(Severity::Error, comment).with_cause(Cause::FalseClaim);
    let place = || {
        let heading = lines.first()?.strip_prefix(HEADING)?.strip_suffix('.')?;
        let (line, file) = heading.split_once(' ')?;
        Some((file, line.parse::<NonZero<u32>>().ok()?.get()))
    };
    let Some((file, line)) = place() else {
        return Some(failure);
    };
    let index = line as usize - 1;
    let source_line =
        text_of(tree, file).and_then(|text| text.split(|&byte| byte == b'\n').nth(index));
    Some(failure.with_location(Location::new(file, line, None), source_line))
}

fn text_of<'a>(tree: &'a SourceTree, name: &str) -> Option<&'a [u8]> {
    let file = tree.files.iter().find(|file| file.content.name == name)?;
    Some(&file.content.text)
}
