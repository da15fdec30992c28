//! Plain words for a compiler's errors in the checks that generated Rust appends to a program.
//!
//! Each check is one line, whose comment says where the user's declaration is and what a failure
//! means. An empty line parts the checks of one declaration from those of the next.

use super::diagnostic::{Diagnostic, Location, Severity};
use super::printable::printable;
use crate::text::source::SourceTree;
use std::collections::HashSet;
use std::path::Path;

/// What the checks are called as a source.
pub const CHECKS_NAME: &str = "<checks for Rust>";

const CAUSE: &str = "a define that was given at run time, or a macro of this driver's, \
                     has changed what the Rust code was generated from";

/// The line for a check, whose `code` does not compile if `failure` is so.
pub fn check_line(code: &str, file: &str, line: u32, failure: &str) -> String {
    let comment = printable(&format!("{line}:{file}: {failure}.")).replace('\n', " ");
    format!("{code} // {comment}\n")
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
        if paragraphs.insert(so_far.iter().rposition(|check| check.is_empty())) {
            match so_far.last().and_then(|check| failure_of(check, tree)) {
                Some(failure) => {
                    explained.extend([failure].into_iter().chain(remark_on(&original)))
                }
                None => explained.push(original),
            }
        }
    }
    explained.push(Diagnostic::new(Severity::Note, CAUSE));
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
    let is_as_planned = words.contains("negative") || words.contains("conflicting types");
    (!is_as_planned).then(|| Diagnostic::new(Severity::Note, format!("the driver says: {words}")))
}

/// Reads the comment that [`check_line`] wrote.
fn failure_of(check: &str, tree: &SourceTree) -> Option<Diagnostic> {
    let (_, comment) = check.split_once(" // ")?;
    let (line, rest) = comment.split_once(':')?;
    let (file, failure) = rest.strip_suffix('.')?.rsplit_once(": ")?;
    let line: u32 = line.parse().ok()?;
    let index = (line as usize).checked_sub(1)?;
    let source_line =
        text_of(tree, file).and_then(|text| text.split(|&byte| byte == b'\n').nth(index));
    let location = Location::new(file, line, None);
    Some(Diagnostic::new(Severity::Error, failure).with_location(location, source_line))
}

pub(super) fn text_of<'a>(tree: &'a SourceTree, name: &str) -> Option<&'a [u8]> {
    let file = tree.files.iter().find(|file| file.content.name == name)?;
    Some(&file.content.text)
}
