//! A command's results, for people or as JSON.

use super::diagnostics::{MessageFormat, Renderer};
use crate::failure::Failure;
use opencl_program::for_clprog::printable;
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
        let text = if self.json {
            format!("{json}\n")
        } else {
            format!("{json:#}\n")
        };
        // JSON itself escapes only the control characters below 0x20.
        let escape = |c: char| match c {
            '\x7f'..='\u{9f}' => format!("\\u{:04x}", u32::from(c)),
            _ => c.to_string(),
        };
        self.write(text.chars().map(escape).collect::<String>().as_bytes());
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
