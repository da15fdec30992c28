//! Everything that reaches the terminal. Results go to standard output and diagnostics to standard
//! error.

use crate::Failure;
use serde_json::Value;
use std::fmt::Display;
use std::io::{self, Write};

pub struct Output {
    pub json: bool,
    failure: Option<io::Error>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            failure: None,
        }
    }

    /// Prints one of the two forms of a result.
    pub fn result(&mut self, json: &Value, text: &str) {
        if self.json {
            // JSON itself escapes only the control characters below 0x20.
            self.write(&escape_controls(&json.to_string(), |c| {
                format!("\\u{:04x}", u32::from(c))
            }));
        } else {
            self.text(text);
        }
    }

    /// Prints text for people, unless JSON was asked for.
    pub fn text(&mut self, text: &str) {
        if !self.json {
            self.write(&printable(text.trim_end()));
        }
    }

    fn write(&mut self, line: &str) {
        // A reader that has had enough, such as `head`, is no failure.
        if let Err(error) = writeln!(io::stdout(), "{line}")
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

/// Draws a diagnostic of the library's, which has made its text safe. Colour stays only on a
/// terminal.
pub fn draw(diagnostic: &impl Display) {
    let _ = writeln!(anstream::stderr(), "{diagnostic:#}\n");
}

pub fn complain(label: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{label}: {}", printable(message));
}

pub fn printable(text: &str) -> String {
    escape_controls(text, |c| c.escape_default().to_string())
}

fn escape_controls(text: &str, escape: impl Fn(char) -> String) -> String {
    text.chars()
        .map(|c| {
            if c.is_control() && c != '\n' && c != '\t' {
                escape(c)
            } else {
                c.to_string()
            }
        })
        .collect()
}
