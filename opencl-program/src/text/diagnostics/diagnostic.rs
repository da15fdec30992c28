//! One message from a compiler, and how it is drawn.

use crate::text::includes::writer::count_lines;
use crate::text::source::tree::NamedText;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::fmt;
use std::path::Path;

/// How much a [`Diagnostic`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// It stops the build.
    Error,
    /// The code is suspect.
    Warning,
    /// More about the error or warning before it.
    Note,
    /// Any other line of the log.
    Info,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Info => "info",
        })
    }
}

/// A place in one of the user's sources.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Location {
    file: String,
    line: u32,
    column: Option<u32>,
}

impl Location {
    pub(crate) fn new(file: &str, line: u32, column: Option<u32>) -> Self {
        Self {
            file: file.to_owned(),
            line,
            column,
        }
    }

    /// The file's path as the builder reached it, or the name of a string.
    #[must_use]
    pub fn file(&self) -> &Path {
        Path::new(&self.file)
    }

    /// The line, from 1.
    #[must_use]
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column in bytes, from 1, if the compiler gave one.
    #[must_use]
    pub fn column(&self) -> Option<u32> {
        self.column
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", printable(&self.file), self.line)?;
        self.column.map_or(Ok(()), |column| write!(f, ":{column}"))
    }
}

/// One message about a program's source.
///
/// `Display` draws it as rustc would, with the source line and a caret. The alternate form, `{:#}`,
/// adds ANSI colours. Neither lets a control character from the source or the log through.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    location: Option<Location>,
    included_from: Vec<Location>,
    excerpt: Option<Excerpt>,
}

/// The part of a source line around a caret.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Excerpt {
    text: String,
    caret: usize,
}

impl Excerpt {
    /// Generated code can have very long lines.
    const REACH: usize = 200;

    fn new(line: &[u8], column: Option<u32>) -> Self {
        let indent = line.len() - line.trim_ascii_start().len();
        let at = column
            .map_or(indent, |column| column.saturating_sub(1) as usize)
            .min(line.len());
        let show = |bytes: &[u8]| printable(&String::from_utf8_lossy(bytes));
        let before = show(&line[at.saturating_sub(Self::REACH)..at]);
        Self {
            caret: before.len(),
            text: before + &show(&line[at..line.len().min(at + Self::REACH)]),
        }
    }

    /// The word at the caret, or else one character.
    fn span(&self) -> std::ops::Range<usize> {
        let rest = &self.text[self.caret..];
        let word = rest
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
            .count();
        self.caret..self.caret + word.max(rest.chars().next().map_or(0, char::len_utf8))
    }
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            message: message.into(),
            location: None,
            included_from: Vec::new(),
            excerpt: None,
        }
    }

    pub(crate) fn located(
        self,
        location: Location,
        line: Option<&[u8]>,
        included_from: Vec<Location>,
    ) -> Self {
        let excerpt = line.map(|line| Excerpt::new(line, location.column));
        Self {
            location: Some(location),
            included_from,
            excerpt,
            ..self
        }
    }

    /// An error of our own, at a byte of a file.
    pub(crate) fn at_offset(
        file: &NamedText,
        offset: usize,
        message: &str,
        included_from: Vec<Location>,
    ) -> Self {
        let before = &file.text[..offset];
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let location = Location::new(
            &file.name,
            count_lines(before) + 1,
            Some((offset - start + 1) as u32),
        );
        let line = file.text[start..].split(|&byte| byte == b'\n').next();
        Self::new(Severity::Error, message).located(location, line, included_from)
    }

    /// How much it matters.
    #[must_use]
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The compiler's words, without the position and the severity.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where it points, if anywhere.
    #[must_use]
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The `#include` lines that lead to its file, innermost first.
    #[must_use]
    pub fn included_from(&self) -> &[Location] {
        &self.included_from
    }

    /// Whether this is a line that a driver prints whatever the source.
    pub(crate) fn is_chatter(&self) -> bool {
        let endings = [
            " started",
            " done",
            "Compilation failed",
            "the program",
            "LLVM compilation action.",
            "when called.",
        ];
        self.severity == Severity::Info
            && endings.iter().any(|ending| self.message.ends_with(ending))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
            Severity::Info => Level::INFO,
        };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)));
        if let Some(Location { file, line, .. }) = &self.location {
            let (file, line) = (printable(file), *line as usize);
            group = match &self.excerpt {
                Some(excerpt) => {
                    let caret = AnnotationKind::Primary.span(excerpt.span());
                    group.element(
                        Snippet::source(&excerpt.text)
                            .path(file)
                            .line_start(line)
                            .annotation(caret),
                    )
                }
                None => group.element(Origin::path(file).line(line)),
            };
        }
        let notes = self
            .included_from
            .iter()
            .map(|at| Level::NOTE.message(format!("included from {at}")));
        let renderer = if f.alternate() {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        f.write_str(&renderer.render(&[group.elements(notes)]))
    }
}

/// `text` with each control character but tab and newline made visible, so that it cannot drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    let show = |c: char| match c {
        '\t' | '\n' => c,
        '\0'..'\x20' => {
            char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(show).collect()
}
