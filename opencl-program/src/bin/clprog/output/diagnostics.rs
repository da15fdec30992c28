//! Draws errors and warnings, each once however many programs and devices have it.

use crate::failure::Failure;
use opencl_program::for_clprog::{printable, printable_line, real_path};
use opencl_program::{Diagnostic, Error, Severity};
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum MessageFormat {
    /// With the source line and a caret
    Human,
    /// `file:line:column: error: message`, for editors
    Short,
}

pub struct Renderer {
    pub format: MessageFormat,
    /// The results are JSON, which has each program's diagnostics.
    is_silent: bool,
    /// The diagnostics so far that had a place.
    shown: HashSet<Said>,
}

/// What makes two diagnostics the same. The includes that lead to them may differ.
#[derive(PartialEq, Eq, Hash)]
struct Said {
    real_file: PathBuf,
    line: u32,
    column: Option<u32>,
    severity: Severity,
    message: String,
}

/// How much of a program's failure earlier programs have had.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Novelty {
    New,
    PartlyShown,
    AllShown,
}

impl Said {
    fn of(diagnostic: &Diagnostic) -> Option<Self> {
        let place = diagnostic.location()?;
        Some(Self {
            real_file: real_path(place.file()),
            line: place.line(),
            column: place.column(),
            severity: diagnostic.severity(),
            message: diagnostic.message().to_owned(),
        })
    }
}

impl Renderer {
    pub fn new(format: MessageFormat, is_silent: bool) -> Self {
        Self {
            format,
            is_silent,
            shown: HashSet::new(),
        }
    }

    /// Draws the warnings of the program whose first source is `file`.
    pub fn warnings(&mut self, file: &Path, warnings: &[Diagnostic]) {
        for warning in self.not_yet_shown(warnings) {
            match self.format {
                _ if self.is_silent => {}
                MessageFormat::Human => draw(&format!("{warning:#}")),
                MessageFormat::Short => draw_short(file, warning),
            }
        }
    }

    /// Draws why that program failed. `name` is what the manifest calls it.
    pub fn error(&mut self, file: &Path, name: Option<&str>, error: &Error) -> Novelty {
        let mut fresh = self.not_yet_shown(error.diagnostics());
        // A driver's closing remark, such as "compilation failed", has no place and is nothing new.
        let novelty = match count_placed_errors(fresh.iter().copied()) {
            count if count == count_placed_errors(error.diagnostics()) => Novelty::New,
            0 => Novelty::AllShown,
            _ => Novelty::PartlyShown,
        };
        match self.format {
            _ if self.is_silent => {}
            MessageFormat::Short => {
                fresh.retain(|own| novelty != Novelty::AllShown || own.location().is_some());
                fresh.iter().for_each(|own| draw_short(file, own));
                // As after a crash.
                if !error.diagnostics().iter().any(is_error) {
                    self.error_in_words(file, &error.to_string());
                }
            }
            MessageFormat::Human if novelty == Novelty::AllShown => {}
            MessageFormat::Human => {
                let subject = name.map(|name| format!("the program `{name}`"));
                draw(&format!(
                    "error: {:#}",
                    error.render(subject.as_deref(), fresh)
                ));
                if novelty == Novelty::PartlyShown {
                    draw("its other errors are shown above");
                }
            }
        }
        novelty
    }

    /// Draws an error of our own about the program whose first source is `file`.
    pub fn error_in_words(&self, file: &Path, message: &str) {
        match self.format {
            _ if self.is_silent => {}
            MessageFormat::Human => complain("error", message),
            MessageFormat::Short => write_short(file, 1, 1, Severity::Error, message),
        }
    }

    /// Says why the command could not do its work at all.
    pub fn failure(&self, failure: &Failure) {
        match failure.downcast_ref().map_or(&[][..], Error::diagnostics) {
            [only] if self.format == MessageFormat::Short && only.location().is_some() => {
                draw_short(Path::new(""), only)
            }
            _ => complain("error", &failure.to_string()),
        }
    }

    /// They count as shown from now on. A note goes with the error or warning before it.
    fn not_yet_shown<'a>(&mut self, diagnostics: &'a [Diagnostic]) -> Vec<&'a Diagnostic> {
        let mut is_fresh = true;
        let keep = |diagnostic: &&Diagnostic| {
            if diagnostic.severity() != Severity::Note {
                is_fresh = Said::of(diagnostic).is_none_or(|said| self.shown.insert(said));
            }
            is_fresh
        };
        diagnostics.iter().filter(keep).collect()
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}

fn count_placed_errors<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> usize {
    let is_placed_error = |own: &&Diagnostic| is_error(own) && own.location().is_some();
    diagnostics.into_iter().filter(is_placed_error).count()
}

pub fn complain(label: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{label}: {}", printable(message));
}

/// The library has made the text safe. Colour stays only on a terminal.
fn draw(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}\n");
}

/// An editor shows only what has a place, so one that has none is put at the start of `file`.
fn draw_short(file: &Path, diagnostic: &Diagnostic) {
    let severity = diagnostic.severity();
    // There is no end column in a file that we do not have. Notes there list a built-in function's
    // overloads by the dozen.
    let leads_nowhere = severity == Severity::Note && diagnostic.end_column().is_none();
    if severity == Severity::Info || leads_nowhere {
        return;
    }
    let message = diagnostic.message();
    match diagnostic.location() {
        Some(at) => write_short(
            at.file(),
            at.line(),
            at.column().unwrap_or(1),
            severity,
            message,
        ),
        None => write_short(file, 1, 1, severity, message),
    }
}

fn write_short(file: &Path, line: u32, column: u32, severity: Severity, message: &str) {
    let text = format!("{}:{line}:{column}: {severity}: {message}", file.display());
    let _ = writeln!(io::stderr(), "{}", printable_line(&text));
}
