//! Undoes a `#line` by which a file renumbers or renames itself, as generated code often does.
//!
//! A `#line` that names another file is left as it is, since that is where its author wants errors
//! to point.

use crate::text::source::lexer::Cursor;
use crate::text::source::{FileIndex, SourceTree, count_lines};
use memchr::memmem;
use std::ops::Range;
use std::path::Path;

/// A run of a file's lines, as a log calls them.
struct Run {
    file: FileIndex,
    /// `None` for the name that we gave the file.
    name: Option<String>,
    presumed_lines: Range<u32>,
    first_real_line: u32,
}

/// The runs of all files that have a `#line`.
pub struct Renumberings(Vec<Run>);

impl Renumberings {
    pub fn of(tree: &SourceTree) -> Self {
        let mut runs = Vec::new();
        for (file, source) in tree.iter() {
            let text = &source.content.text;
            if memmem::find(text, b"#line").is_none() {
                continue;
            }
            let is_own = |run: &Run| {
                let ends_own_path = |name: &String| Path::new(&source.content.name).ends_with(name);
                run.name.as_ref().is_none_or(ends_own_path)
            };
            runs.extend(runs_of(file, text).into_iter().filter(is_own));
        }
        Self(runs)
    }

    /// The real place of `line` in the file that a log calls `name`, if only one fits. `named` is
    /// the file to which we gave that name.
    pub fn undo(
        &self,
        name: &str,
        named: Option<FileIndex>,
        line: u32,
    ) -> Option<(FileIndex, u32)> {
        let fits = |run: &&Run| {
            let has_name = match &run.name {
                Some(own) => own == name,
                None => named == Some(run.file),
            };
            has_name && run.presumed_lines.contains(&line)
        };
        let mut fitting = self.0.iter().filter(fits);
        let (Some(run), None) = (fitting.next(), fitting.next()) else {
            return None;
        };
        Some((
            run.file,
            run.first_real_line + (line - run.presumed_lines.start),
        ))
    }
}

fn runs_of(file: FileIndex, text: &[u8]) -> Vec<Run> {
    let last_line = count_lines(text);
    let mut runs = Vec::new();
    let mut current = Run {
        file,
        name: None,
        presumed_lines: 1..last_line + 1,
        first_real_line: 1,
    };
    for (real_line, line) in (1..).zip(text.split(|&byte| byte == b'\n')) {
        let Some((number, name)) = parse_line_directive(line) else {
            continue;
        };
        let next = Run {
            file,
            name: name.map(str::to_owned).or_else(|| current.name.clone()),
            presumed_lines: number..number.saturating_add(last_line.saturating_sub(real_line)),
            first_real_line: real_line + 1,
        };
        let length = real_line - current.first_real_line;
        current.presumed_lines.end = current.presumed_lines.start.saturating_add(length);
        runs.push(current);
        current = next;
    }
    runs.push(current);
    runs
}

/// The number and any name of a line such as `#line 7 "k.cl"`.
pub fn parse_line_directive(line: &[u8]) -> Option<(u32, Option<&str>)> {
    let mut cursor = Cursor::new(line.trim_ascii_start().strip_prefix(b"#line")?);
    let number = str::from_utf8(cursor.token()).ok()?.parse().ok()?;
    let name = match cursor.token() {
        [b'"', name @ .., b'"'] => str::from_utf8(name).ok(),
        _ => None,
    };
    Some((number, name))
}
