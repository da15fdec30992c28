//! Lines of Rust, indented.
//!
//! Generated code is written as text, since tokens cannot hold a `SAFETY:` comment or an empty
//! line.

use super::markdown;
use crate::project::codegen::model::Doc;

const WIDTH: usize = 100;
const INDENT: &str = "    ";

#[derive(Default)]
pub struct Code {
    text: String,
    depth: usize,
}

impl Code {
    pub fn into_text(self) -> String {
        self.text
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        if !line.is_empty() {
            self.text += &INDENT.repeat(self.depth);
            self.text += line;
        }
        self.text.push('\n');
    }

    /// Several lines, which keep their own indentation.
    pub fn lines(&mut self, lines: impl AsRef<str>) {
        for line in lines.as_ref().lines() {
            self.line(line);
        }
    }

    /// An empty line, unless there is one, or the text or a block has just begun.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") && !self.text.ends_with("{\n") {
            self.text.push('\n');
        }
    }

    pub fn block(&mut self, open: impl AsRef<str>, close: &str, body: impl FnOnce(&mut Self)) {
        self.line(open);
        self.indented(body);
        self.line(close);
    }

    pub fn indented(&mut self, body: impl FnOnce(&mut Self)) {
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    /// On one line if that fits, and otherwise with a line for each item.
    pub fn list(&mut self, open: &str, items: &[String], close: &str) {
        let one_line = format!("{open}{}{close}", items.join(", "));
        if self.fits(&one_line) || items.is_empty() {
            return self.line(one_line);
        }
        self.block(open.trim_end(), close.trim_start(), |code| {
            for item in items {
                code.line(format!("{item},"));
            }
        });
    }

    /// The same with as many items on each line as fit.
    pub fn filled_list(&mut self, open: &str, items: &[String], close: &str) {
        let one_line = format!("{open}{}{close}", items.join(", "));
        if self.fits(&one_line) {
            return self.line(one_line);
        }
        self.block(open, close, |code| {
            code.fill("", items.iter().map(|item| format!("{item},")))
        });
    }

    /// A block with something for each item, or one line if there is none.
    pub fn block_unless_empty<T>(
        &mut self,
        open: &str,
        close: &str,
        items: &[T],
        write: impl Fn(&mut Self, &T),
    ) {
        if items.is_empty() {
            return self.line(format!("{open}{close}"));
        }
        self.block(open, close, |code| {
            items.iter().for_each(|item| write(code, item))
        });
    }

    /// `line` if it fits, and otherwise `lines`.
    pub fn line_or_else(&mut self, line: String, lines: String) {
        self.lines(if self.fits(&line) { line } else { lines });
    }

    fn fits(&self, line: &str) -> bool {
        INDENT.len() * self.depth + line.len() <= WIDTH
    }

    /// One paragraph of our own, wrapped.
    pub fn doc(&mut self, paragraph: impl AsRef<str>) {
        self.fill(
            "/// ",
            markdown::harmless(paragraph.as_ref()).split_whitespace(),
        );
    }

    /// The same as a plain comment.
    pub fn comment(&mut self, paragraph: &str) {
        self.fill("// ", markdown::harmless(paragraph).split_whitespace());
    }

    /// Lines that each have `start`, and then as many words as fit.
    fn fill(&mut self, start: &str, words: impl Iterator<Item: AsRef<str>>) {
        let mut line = start.to_owned();
        for word in words {
            if !self.fits(&format!("{line}{}", word.as_ref())) && line != start {
                self.line(line.trim_end());
                start.clone_into(&mut line);
            }
            line = format!("{line}{} ", word.as_ref());
        }
        self.line(line.trim_end());
    }

    /// The source's doc comment, if it has one, and then a paragraph of our own.
    pub fn source_doc(&mut self, doc: &Doc, paragraph: impl AsRef<str>) {
        let lines = markdown::from_comment(doc);
        for line in &lines {
            self.line(format!("/// {line}").trim_end());
        }
        if !lines.is_empty() {
            self.line("///");
        }
        self.doc(paragraph);
    }
}
