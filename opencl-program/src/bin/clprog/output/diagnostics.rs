//! Draws errors and warnings, each once however many programs and devices have it.

use super::{Output, complain, printable};
use crate::Failure;
use crate::input::real_path;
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

/// The diagnostics so far that had a place.
#[derive(Default)]
pub struct Shown(HashSet<Said>);

/// What makes two diagnostics the same. The includes that lead to them may differ.
#[derive(PartialEq, Eq, Hash)]
struct Said {
    real_file: PathBuf,
    line: u32,
    column: Option<u32>,
    severity: Severity,
    message: String,
}

/// One program's diagnostics.
#[derive(Default)]
struct Sorted<'a> {
    fresh: Vec<&'a Diagnostic>,
    repeats: Vec<&'a Diagnostic>,
}

/// How much of a program's failure earlier programs have had.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Novelty {
    New,
    PartlyShown,
    AllShown,
}

impl Sorted<'_> {
    /// A driver's closing remark, such as "compilation failed", has no place and is nothing new.
    fn novelty(&self) -> Novelty {
        let has_placed_error = |diagnostics: &[&Diagnostic]| {
            let mut errors = diagnostics.iter().filter(|own| is_error(own));
            errors.any(|error| error.location().is_some())
        };
        if !has_placed_error(&self.repeats) {
            Novelty::New
        } else if has_placed_error(&self.fresh) {
            Novelty::PartlyShown
        } else {
            Novelty::AllShown
        }
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}

impl Shown {
    /// A note goes with the error or warning before it.
    fn sort<'a>(&mut self, diagnostics: &'a [Diagnostic]) -> Sorted<'a> {
        let mut sorted = Sorted::default();
        let mut is_repeat = false;
        for diagnostic in diagnostics {
            if diagnostic.severity() != Severity::Note {
                is_repeat = Said::of(diagnostic).is_some_and(|said| !self.0.insert(said));
            }
            if is_repeat {
                sorted.repeats.push(diagnostic);
            } else {
                sorted.fresh.push(diagnostic);
            }
        }
        sorted
    }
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

impl Output {
    /// Draws the warnings of the program whose first source is `file`.
    pub fn warnings(&mut self, file: &Path, warnings: &[Diagnostic]) {
        if self.json {
            return;
        }
        for warning in self.shown.sort(warnings).fresh {
            match self.format {
                MessageFormat::Human => draw(&format!("{warning:#}")),
                MessageFormat::Short => draw_short(file, warning),
            }
        }
    }

    /// Draws why a program failed. `name` is what the manifest calls it.
    pub fn error(&mut self, file: &Path, name: Option<&str>, error: &Error) -> Novelty {
        if self.json {
            return Novelty::New;
        }
        let sorted = self.shown.sort(error.diagnostics());
        match self.format {
            MessageFormat::Short => draw_short_error(file, error, &sorted),
            MessageFormat::Human => draw_error(file, name, error, &sorted),
        }
        sorted.novelty()
    }

    /// Draws an error of our own about the program whose first source is `file`.
    pub fn error_in_words(&self, file: &Path, message: &str) {
        match self.format {
            _ if self.json => {}
            MessageFormat::Human => complain("error", message),
            MessageFormat::Short => write_short(file, 1, 1, Severity::Error, message),
        }
    }

    /// Says why the command could not do its work at all.
    pub fn fail(&self, failure: &Failure) {
        let diagnostics = failure.downcast_ref().map_or(&[][..], Error::diagnostics);
        match diagnostics {
            [only] if self.format == MessageFormat::Short && only.location().is_some() => {
                draw_short(Path::new(""), only)
            }
            _ => complain("error", &in_clprogs_words(&failure.to_string())),
        }
    }
}

fn draw_error(file: &Path, name: Option<&str>, error: &Error, sorted: &Sorted<'_>) {
    let mut text = without_repeats(error, sorted);
    // The library calls a program by its first file.
    let subject = printable(&format!("`{}` did not build", file.display()));
    if let (Some(name), Some(rest)) = (name, text.strip_prefix(&subject)) {
        text = format!("the program `{}` did not build{rest}", printable(name));
    }
    match sorted.novelty() {
        Novelty::New => draw(&format!("error: {text}")),
        Novelty::PartlyShown => draw(&format!(
            "error: {text}\n\nits other errors are shown above"
        )),
        Novelty::AllShown => {}
    }
}

fn draw_short_error(file: &Path, error: &Error, sorted: &Sorted<'_>) {
    let is_repeat = sorted.novelty() == Novelty::AllShown;
    for diagnostic in &sorted.fresh {
        if !is_repeat || diagnostic.location().is_some() {
            draw_short(file, diagnostic);
        }
    }
    // As after a crash.
    if !error.diagnostics().iter().any(is_error) {
        write_short(file, 1, 1, Severity::Error, &error.to_string());
    }
}

/// An error's text has a paragraph for each diagnostic.
fn without_repeats(error: &Error, sorted: &Sorted<'_>) -> String {
    let drawn = |diagnostics: &[&Diagnostic]| -> HashSet<String> {
        diagnostics.iter().map(|own| format!("{own:#}")).collect()
    };
    let text = format!("{error:#}");
    if sorted.repeats.is_empty() {
        return text;
    }
    let unwanted = &drawn(&sorted.repeats) - &drawn(&sorted.fresh);
    let paragraphs = text.split("\n\n").filter(|own| !unwanted.contains(*own));
    paragraphs.collect::<Vec<_>>().join("\n\n")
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
    let parts: Vec<&str> = text.lines().filter(|part| !part.is_empty()).collect();
    let one_line = in_clprogs_words(&parts.join("; "));
    let _ = writeln!(io::stderr(), "{}", printable(&one_line));
}

/// Names our flag where the library names its method.
pub fn in_clprogs_words(message: &str) -> String {
    message.replace("`BuildOptions::unchecked`", "`--unchecked-options`")
}
