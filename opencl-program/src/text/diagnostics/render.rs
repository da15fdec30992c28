//! Draws diagnostics as rustc does.

use super::diagnostic::{Cause, Diagnostic, Location, Severity};
use super::printable::printable;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::collections::HashSet;
use std::fmt::{self, Display};

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
            Severity::Info => Level::INFO,
        };
        let mut group = Group::with_title(level.primary_title(printable(self.message())));
        if let Some(location) = self.location() {
            let file = printable(&location.file);
            let line = location.line() as usize;
            group = match &self.excerpt {
                Some(excerpt) => {
                    let caret = AnnotationKind::Primary.span(excerpt.underlined());
                    let snippet = Snippet::source(&excerpt.text).path(file).line_start(line);
                    group.element(snippet.annotation(caret))
                }
                None => group.element(Origin::path(file).line(line)),
            };
        }
        for include in self.included_from() {
            group = group.element(Level::NOTE.message(format!("included from {include}")));
        }
        let renderer = if f.alternate() {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        f.write_str(&renderer.render(&[group]))
    }
}

/// Draws the diagnostics of a failed build, each after an empty line.
///
/// One forgotten define gives the same error at every use, so each message is drawn once for a
/// file, and its repeats are only counted. But each "expected `;`" is a mistake of its own.
pub fn write_diagnostics<'a>(
    f: &mut fmt::Formatter<'_>,
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
) -> fmt::Result {
    let mut seen = HashSet::new();
    let mut repeated_places = 0;
    let mut is_repeat = false;
    for diagnostic in diagnostics {
        if is_progress_report(diagnostic) {
            continue;
        }
        // A note is drawn or left out with the error or warning before it.
        if diagnostic.severity() != Severity::Note {
            let message = diagnostic.message();
            let file = diagnostic.location().map(Location::file);
            let is_syntax_error = file.is_some()
                && *diagnostic.cause() == Cause::Compiler
                && message.starts_with("expected ");
            is_repeat = !seen.insert((message, file)) && !is_syntax_error;
            if is_repeat && diagnostic.location().is_some() {
                repeated_places += 1;
            }
        }
        if !is_repeat {
            f.write_str("\n\n")?;
            diagnostic.fmt(f)?;
        }
    }
    if repeated_places > 0 {
        let places = if repeated_places == 1 {
            "place"
        } else {
            "places"
        };
        write!(f, "\n\nthe same is said of {repeated_places} more {places}")?;
    }
    Ok(())
}

/// Whether this is a line that a driver prints whatever the source, such as "Compilation started".
fn is_progress_report(diagnostic: &Diagnostic) -> bool {
    const ENDINGS: [&str; 6] = [
        " started",
        " done",
        "Compilation failed",
        "the program",
        "LLVM compilation action.",
        "when called.",
    ];
    diagnostic.severity() == Severity::Info
        && ENDINGS
            .iter()
            .any(|ending| diagnostic.message().ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::source::NamedText;

    struct List(Vec<Diagnostic>);

    impl Display for List {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write_diagnostics(f, &self.0)
        }
    }

    fn error_at(offset: usize) -> Diagnostic {
        let file = NamedText {
            name: "k.cl".to_owned(),
            text: b"a = N;\nb = N;\n".to_vec(),
        };
        Diagnostic::error_at(&file, offset, "no N")
    }

    #[test]
    fn error_shows_its_line_with_a_caret() {
        let expected = "error: no N\n --> k.cl:2:5\n  |\n2 | b = N;\n  |     ^";
        assert_eq!(error_at(11).to_string(), expected);
    }

    #[test]
    fn repeats_are_counted_and_take_their_notes_with_them() {
        let list = List(vec![
            Diagnostic::new(Severity::Info, "Compilation started"),
            error_at(4),
            Diagnostic::new(Severity::Note, "first note"),
            error_at(11),
            Diagnostic::new(Severity::Note, "second note"),
        ]);
        let expected = format!(
            "\n\n{}\n\nnote: first note\n\nthe same is said of 1 more place",
            error_at(4)
        );
        assert_eq!(list.to_string(), expected);
    }
}
