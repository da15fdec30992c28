//! A command's results, for people or as JSON.

use super::diagnostics::{MessageFormat, Renderer};
use crate::failure::Failure;
use opencl_program::for_clprog::{printable, reorders_text};
use serde_json::Value;
use std::io::{self, IsTerminal, Write};

pub struct Output {
    pub json: bool,
    pub diagnostics: Renderer,
    failure: Option<io::Error>,
}

impl Output {
    pub fn new(json: bool, format: MessageFormat) -> Self {
        Self {
            json,
            diagnostics: Renderer::new(format, json),
            failure: None,
        }
    }

    /// Prints one of the two forms of a result.
    pub fn result(&mut self, json: &Value, text: &str) {
        if self.json {
            self.document(json);
        } else {
            self.text(text);
        }
    }

    /// The same for how one program fared. The short format is a compiler's, which says nothing but
    /// its diagnostics.
    pub fn verdict(&mut self, json: &Value, text: &str) {
        if !self.is_short() {
            self.result(json, text);
        }
    }

    pub fn is_short(&self) -> bool {
        self.diagnostics.format == MessageFormat::Short && !self.json
    }

    /// Prints a result that has no form for people.
    pub fn only_as_json(&mut self, json: &Value) {
        if self.json {
            self.document(json);
        }
    }

    /// Prints JSON: on one line if JSON was asked for, and otherwise for people too.
    pub fn document(&mut self, json: &Value) {
        let text = self.json_text(json) + "\n";
        self.write(text.as_bytes());
    }

    /// The same for an array, of which only one item is in memory at a time.
    pub fn array(&mut self, items: impl Iterator<Item = Value>) {
        let line_end = if self.json { "" } else { "\n" };
        self.write(b"[");
        for (index, item) in items.enumerate() {
            let comma = if index > 0 { "," } else { "" };
            let text = format!("{comma}{line_end}{}", self.json_text(&item));
            self.write(text.as_bytes());
        }
        self.write(format!("{line_end}]\n").as_bytes());
    }

    fn json_text(&self, json: &Value) -> String {
        let text = if self.json {
            format!("{json}")
        } else {
            format!("{json:#}")
        };
        if text.is_ascii() && !text.contains('\x7f') {
            return text;
        }
        // JSON itself escapes only the control characters below 0x20.
        let mut escaped = String::with_capacity(text.len());
        for c in text.chars() {
            if ('\x7f'..='\u{9f}').contains(&c) || reorders_text(c) {
                escaped += &format!("\\u{:04x}", u32::from(c));
            } else {
                escaped.push(c);
            }
        }
        escaped
    }

    /// Prints a program's text. Only a terminal does not get it byte for byte.
    pub fn source(&mut self, text: &[u8]) {
        if io::stdout().is_terminal() {
            self.text(&String::from_utf8_lossy(text));
        } else {
            self.write(text);
        }
    }

    /// Prints text for people, unless JSON was asked for.
    pub fn text(&mut self, text: &str) {
        if !self.json {
            self.write((printable(text.trim_end()) + "\n").as_bytes());
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        // A reader that has had enough, such as `head`, is no failure.
        if let Err(error) = io::stdout().write_all(bytes)
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.failure.get_or_insert(error);
        }
    }

    pub fn finish(&mut self) -> Result<(), Failure> {
        self.failure.take().map_or(Ok(()), |error| {
            Err(format!("cannot write the output: {error}").into())
        })
    }
}
