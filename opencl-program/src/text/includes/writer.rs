//! Builds the text for the driver, and notes where each of its lines came from.

use crate::text::diagnostics::{
    Cause, InclusionIndex, LineTable, SOURCE_LIST_NAME, Spelling, name_for_compiler,
};
use crate::text::source::count_lines;
use crate::text::source::lexer::is_blank;
use std::io::Write;

/// One message can be written at any number of places, so only this much of it is.
const MAX_ERROR_CHARS: usize = 300;

#[derive(Default)]
pub struct Writer {
    pub text: Vec<u8>,
    pub line_table: LineTable,
    lines_written: u32,
}

impl Writer {
    /// Appends `bytes` and returns how many lines they end.
    pub fn copy(&mut self, bytes: &[u8]) -> u32 {
        let lines = count_lines(bytes);
        self.text.extend_from_slice(bytes);
        self.lines_written += lines;
        lines
    }

    /// Keeps a backslash on a file's last line from joining the next file's first line to it.
    pub fn end_file(&mut self) {
        let mut before_newline = self.text.iter().rev().skip(1);
        if before_newline.find(|&&byte| !is_blank(byte)) == Some(&b'\\') {
            self.copy(b"\n");
        }
    }

    pub fn directive(&mut self, keyword: &str, operands: &[u8]) {
        for piece in [b"#", keyword.as_bytes(), b" ", operands, b"\n"] {
            self.copy(piece);
        }
    }

    /// Writes an `#error`. Its text gets no splice, comment or trigraph, which would have an effect
    /// even in a branch that the compiler skips.
    pub fn error(&mut self, message: &str, cause: Cause) {
        let message = message
            .chars()
            .take(MAX_ERROR_CHARS)
            .collect::<String>()
            .replace(char::is_control, " ")
            .replace('\\', "/")
            .replace("/*", "/ *")
            .replace("??", "?");
        let tag = self.line_table.tag_for(cause);
        self.directive("error", (message + &tag).as_bytes());
    }

    /// Stands in for a branch that is left out, so that a wrong deduction is an error and not wrong
    /// code.
    pub fn left_out_branch(&mut self) {
        let message = "this branch was taken to be skipped, and is left out";
        self.error(message, Cause::LeftOutBranch);
    }

    /// Tells the compiler that the next line is `line` of the file with this [quoted](quote_name)
    /// name.
    pub fn line_marker(&mut self, line: u32, quoted_name: &[u8]) {
        // Writing to a `Vec` cannot fail.
        let _ = write!(self.text, "#line {line} ");
        self.text.extend_from_slice(quoted_name);
        self.text.push(b'\n');
        self.lines_written += 1;
    }

    /// Tells the compiler whether what follows is a system header. A `#line` keeps that as it is,
    /// and must come next.
    pub fn system_header_marker(&mut self, is_system_header: bool) {
        let flag = if is_system_header { " 3" } else { "" };
        self.copy(format!("# 1 \"{SOURCE_LIST_NAME}\"{flag}\n").as_bytes());
    }

    /// Tells the source map that the next line is `line` of `inclusion`.
    pub fn map_next_line(&mut self, inclusion: InclusionIndex, line: u32) {
        self.line_table
            .map_from(self.lines_written + 1, inclusion, line);
    }

    /// Tells the source map that the next lines belong to no file.
    pub fn unmap_next_line(&mut self) {
        self.line_table.unmap_from(self.lines_written + 1);
    }
}

/// A file's name as the string literal of a `#line`.
pub fn quote_name(name: &str, spelling: Spelling) -> Vec<u8> {
    format!("\"{}\"", name_for_compiler(name, spelling)).into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splice_at_the_end_of_a_file_gets_a_line_to_join() {
        let mut writer = Writer::default();
        writer.copy(b"a \\ \n");
        writer.end_file();
        writer.copy(b"b\n");
        writer.end_file();
        assert_eq!(writer.text, b"a \\ \n\nb\n");
    }

    #[test]
    fn error_stays_on_its_line() {
        let mut writer = Writer::default();
        writer.error("a/*\nb ??/", Cause::Other);
        assert_eq!(writer.text, b"#error a/ * b ?/ [opencl-program 0]\n");
    }
}
