//! One message about a program's source.

use super::printable::printable;
use crate::text::source::{Absence, NamedText, count_lines};
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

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
    pub(super) file: String,
    line: u32,
    column: Option<u32>,
}

impl Location {
    pub(super) fn new(file: &str, line: u32, column: Option<u32>) -> Self {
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
        match self.column {
            Some(column) => write!(f, ":{column}"),
            None => Ok(()),
        }
    }
}

/// What lies behind a [`Diagnostic`]. Code goes by this, and the message is only for people.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A compiler has said it, so its words are all that there is to go by.
    Compiler,
    /// An `#include` leads to no file.
    NoHeader(Arc<Absence>),
    /// Only a driver that reads the files can resolve what is there, for this reason.
    NeedsDriver(String),
    /// The compiler has entered a branch that we took to be skipped, and left out.
    LeftOutBranch,
    /// Something that generated Rust states is not true of the program.
    FalseClaim,
    /// Any other finding of our own.
    Other,
}

/// One message about a program's source.
///
/// `Display` draws it as rustc would, with the source line and a caret. The alternate form, `{:#}`,
/// adds ANSI colours. Neither lets a control character from the source or the log through.
///
/// ```
/// use opencl_program::{ProgramBuilder, Severity};
///
/// let builder = ProgramBuilder::new().source("k.cl", "\n#include \"missing.h\"");
/// let error = builder.resolve().unwrap_err();
///
/// let diagnostic = &error.diagnostics()[0];
/// assert_eq!(diagnostic.severity(), Severity::Error);
/// assert_eq!(diagnostic.location().unwrap().to_string(), "k.cl:2:1");
/// assert_eq!(diagnostic.missing_header(), Some("missing.h"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    cause: Cause,
    location: Option<Location>,
    included_from: Vec<Location>,
    pub(super) excerpt: Option<Excerpt>,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            message: message.into(),
            cause: Cause::Other,
            location: None,
            included_from: Vec::new(),
            excerpt: None,
        }
    }

    /// An error of our own, at a byte of a file.
    pub(crate) fn error_at(file: &NamedText, offset: usize, message: &str) -> Self {
        let before = &file.text[..offset];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let column = (offset - line_start + 1) as u32;
        let location = Location::new(&file.name, count_lines(before) + 1, Some(column));
        let source_line = file.text[line_start..].split(|&byte| byte == b'\n').next();
        Self::new(Severity::Error, message).with_location(location, source_line)
    }

    pub(super) fn with_location(mut self, location: Location, source_line: Option<&[u8]>) -> Self {
        self.excerpt = source_line.map(|line| Excerpt::new(line, location.column));
        self.location = Some(location);
        self
    }

    pub(in crate::text) fn with_include_chain(mut self, included_from: Vec<Location>) -> Self {
        self.included_from = included_from;
        self
    }

    pub(in crate::text) fn with_cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// Words the message for a missing header anew, with the one that may have been meant.
    pub(in crate::text) fn suggest_header(&mut self, name: &str) {
        if let Cause::NoHeader(absence) = &self.cause {
            self.message = format!("{absence}. Did you mean `{name}`?");
        }
    }

    pub(in crate::text) fn cause(&self) -> &Cause {
        &self.cause
    }

    pub(crate) fn is_false_claim(&self) -> bool {
        self.cause == Cause::FalseClaim
    }

    /// Whether it is from a compiler, and has these words. Our own messages are never searched.
    pub(crate) fn compiler_says(&self, words: &str) -> bool {
        self.cause == Cause::Compiler && self.message.contains(words)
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

    /// If it is about an `#include` whose header the builder did not find: that header's name.
    #[must_use]
    pub fn missing_header(&self) -> Option<&str> {
        match &self.cause {
            Cause::NoHeader(absence) => match &**absence {
                Absence::NotFound { name, .. } => Some(name),
                Absence::Unreadable(_) => None,
            },
            _ => None,
        }
    }

    /// Where it points, if anywhere.
    #[must_use]
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The column just past what `Display` underlines, which is the word or else the character at
    /// its [column](Location::column), in bytes too. At the end of a line the two are equal. `None`
    /// without a column, or if we do not have that line.
    #[must_use]
    pub fn end_column(&self) -> Option<u32> {
        let length = self.excerpt.as_ref()?.bytes_underlined;
        self.location()?.column?.checked_add(length)
    }

    /// The `#include` lines that lead to its file, innermost first.
    #[must_use]
    pub fn included_from(&self) -> &[Location] {
        &self.included_from
    }
}

/// The part of a source line around a caret, made printable.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Excerpt {
    pub text: String,
    /// An offset in `text`.
    caret: usize,
    /// In the line as it is in the file.
    bytes_underlined: u32,
}

impl Excerpt {
    /// How many bytes are kept on each side of the caret. Generated code can have very long lines.
    const REACH: usize = 200;

    /// With no column, the caret goes under the line's first word.
    fn new(line: &[u8], column: Option<u32>) -> Self {
        let offset = match column {
            Some(column) => column.saturating_sub(1) as usize,
            None => line.len() - line.trim_ascii_start().len(),
        };
        let (before, after) = line.split_at(offset.min(line.len()));
        let before = &before[before.len().saturating_sub(Self::REACH)..];
        let after = &after[..after.len().min(Self::REACH)];

        let mut text = printable(&String::from_utf8_lossy(before));
        let caret = text.len();
        text += &printable(&String::from_utf8_lossy(after));
        Self {
            text,
            caret,
            bytes_underlined: word_or_character(after) as u32,
        }
    }

    /// What to underline: the word at the caret, or else one character.
    pub fn underlined(&self) -> Range<usize> {
        self.caret..self.caret + word_or_character(&self.text.as_bytes()[self.caret..])
    }
}

/// The length in bytes of the word that `text` starts with, or else of its first character.
fn word_or_character(text: &[u8]) -> usize {
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let word_length = text.iter().take_while(is_word).count();
    // A byte that is not UTF-8 is a character of Latin-1.
    let character_length = text.utf8_chunks().next().map_or(0, |chunk| {
        chunk.valid().chars().next().map_or(1, char::len_utf8)
    });
    word_length.max(character_length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn underlined(line: &[u8], column: Option<u32>) -> String {
        let excerpt = Excerpt::new(line, column);
        excerpt.text[excerpt.underlined()].to_owned()
    }

    #[test]
    fn caret_covers_a_word_or_one_character() {
        assert_eq!(underlined(b"a = no_pe;", Some(5)), "no_pe");
        assert_eq!(underlined("a = é;".as_bytes(), Some(5)), "é");
        assert_eq!(underlined(b"  first word", None), "first");
        assert_eq!(underlined(b"short", Some(900)), "");
    }

    #[test]
    fn caret_stays_in_place_after_latin_1() {
        assert_eq!(underlined(b"/* \xe9 */ nope", Some(9)), "nope");
    }

    #[test]
    fn end_column_counts_the_bytes_of_the_file() {
        let end = |column| {
            let location = Location::new("k.cl", 1, column);
            let line = b"\xe9\tno_pe \xc3\xa9";
            let diagnostic = Diagnostic::new(Severity::Error, "");
            diagnostic.with_location(location, Some(line)).end_column()
        };
        let ends = [Some(1), Some(3), Some(9), Some(11), None].map(end);
        assert_eq!(ends, [Some(2), Some(8), Some(11), Some(11), None]);
    }

    #[test]
    fn long_line_is_cut_around_the_caret() {
        let excerpt = Excerpt::new(&[b'+'; 5000], Some(3000));
        assert_eq!(excerpt.text.len(), 2 * Excerpt::REACH);
    }
}
