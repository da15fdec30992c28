//! Builds the text for the driver, and notes where each of its lines came from.

use crate::text::diagnostics::source_map::{Inclusion, Segment, marker_name};
use crate::text::source::lexer::is_blank;
use memchr::memchr_iter;

#[derive(Default)]
pub struct Writer {
    pub text: Vec<u8>,
    pub segments: Vec<Segment>,
    pub inclusions: Vec<Inclusion>,
    lines: u32,
}

impl Writer {
    /// Starts one visit to `file`, made from a line of another inclusion or from nowhere.
    pub fn enter(&mut self, file: usize, from: Option<(usize, u32)>) -> usize {
        self.inclusions.push(Inclusion { file, from });
        self.inclusions.len() - 1
    }

    /// Appends `bytes` and returns how many lines they end.
    pub fn copy(&mut self, bytes: &[u8]) -> u32 {
        let lines = count_lines(bytes);
        self.text.extend_from_slice(bytes);
        self.lines += lines;
        lines
    }

    /// Keeps a splice at the very end of a file from joining the next line to it.
    pub fn end_file(&mut self) {
        if self
            .text
            .iter()
            .rev()
            .skip(1)
            .find(|&&byte| !is_blank(byte))
            == Some(&b'\\')
        {
            self.copy(b"\n");
        }
    }

    pub fn directive(&mut self, keyword: &str, rest: &[u8]) {
        for piece in [b"#", keyword.as_bytes(), b" ", rest, b"\n"] {
            self.copy(piece);
        }
    }

    /// Writes an `#error` that can do no harm in a branch that the compiler skips.
    pub fn error(&mut self, message: &str) {
        let message = message
            .replace(char::is_control, " ")
            .replace('\\', "/")
            .replace("/*", "/ *")
            .replace("??", "?");
        self.directive("error", message.as_bytes());
    }

    /// Tells the compiler that the next line is `line` of the file with this [`quoted`] name.
    pub fn line_marker(&mut self, line: u32, name: &[u8]) {
        let mut rest = format!("{line} ").into_bytes();
        rest.extend_from_slice(name);
        self.directive("line", &rest);
    }

    /// Tells the source map that the next line is `line` of `inclusion`.
    pub fn map(&mut self, inclusion: usize, line: u32) {
        self.segments.push(Segment {
            first: self.lines + 1,
            inclusion: Some(inclusion),
            line,
        });
    }

    /// Tells the source map that the next lines belong to no file.
    pub fn unmap(&mut self) {
        self.segments.push(Segment {
            first: self.lines + 1,
            inclusion: None,
            line: 0,
        });
    }
}

pub fn count_lines(bytes: &[u8]) -> u32 {
    memchr_iter(b'\n', bytes).count() as u32
}

/// A file's name as the string literal of a `#line`.
pub fn quoted(name: &str) -> Vec<u8> {
    format!("\"{}\"", marker_name(name)).into_bytes()
}
