//! Dependency rules in the subset of make's syntax that ninja reads too.
//!
//! A rule that cannot list every input makes its target out of date for good. That is slow, where
//! the alternative is stale.

use super::diagnostics::complain;
use crate::failure::Failure;
use std::collections::BTreeSet;
use std::env;
use std::path::{self, Component, Path, PathBuf};

/// A file that never exists.
const ALWAYS: &str = "clprog-cannot-list-every-input";

/// What ninja takes for the end of a name. It then misses a file, and builds again.
const NOT_FOR_NINJA: &[char] = &['\'', '"', '&', '?', '*', '<', '>', '^', '`'];

pub struct Rule<'a> {
    pub target: &'a Path,
    pub inputs: &'a BTreeSet<PathBuf>,
    pub may_lack_inputs: bool,
    /// The rule goes into the file that is its own target.
    pub is_own_target: bool,
}

impl Rule<'_> {
    /// Each input also gets an empty rule, so that make goes on when one has been deleted.
    pub fn to_text(&self) -> Result<String, Failure> {
        let target = escape(self.target)?;
        if target.contains('=') || misleads_make(self.target) || starts_with_tilde(self.target) {
            warn(
                self.target,
                "make cannot read",
                "so it will ignore the rule",
            );
        }
        let mut is_complete = !self.may_lack_inputs;
        let mut inputs = Vec::new();
        for input in self.inputs.iter().filter(|input| *input != self.target) {
            // Make would take a `~` at the start for a home folder, even after a `./`.
            let input = &if starts_with_tilde(input) {
                path::absolute(input)?
            } else {
                input.clone()
            };
            let name = escape(input)?;
            if misleads_make(input) {
                warn(
                    input,
                    "a depfile cannot hold",
                    "so the target will always be built again",
                );
                is_complete = false;
                continue;
            }
            if name.contains(NOT_FOR_NINJA) {
                warn(
                    input,
                    "ninja cannot read",
                    "so it will always build the target again",
                );
            }
            inputs.push(name);
        }

        // Make takes a `=` for an assignment in a target, and in the first input.
        inputs.sort_by_key(|input| input.contains('='));
        let plain = inputs.iter().filter(|input| !input.contains('='));
        let mut empty_rules: String = plain.map(|input| format!("{input}:\n")).collect();
        let needs_another_first = empty_rules.is_empty() && !inputs.is_empty();
        if needs_another_first {
            match own_executable() {
                Some(first) => {
                    empty_rules += &format!("{first}:\n");
                    inputs.insert(0, first);
                }
                None => is_complete = false,
            }
        }
        if !is_complete {
            inputs.insert(0, self.always());
            empty_rules += &format!("{ALWAYS}:\n");
        }
        Ok(format!(
            "{target}: {}\n{empty_rules}",
            inputs.join(" \\\n  ")
        ))
    }

    fn always(&self) -> String {
        if self.is_own_target {
            // Make starts again after it has remade a file that it includes, and would never stop.
            format!("$(if $(MAKE_RESTARTS),, {ALWAYS} )")
        } else {
            ALWAYS.to_owned()
        }
    }
}

/// Whether these lines are what [`Rule::to_text`] writes: one rule with no recipe, and then empty
/// rules.
pub fn is_our_rule(mut lines: impl Iterator<Item = Vec<u8>>) -> bool {
    let Some(mut line) = lines
        .next()
        .filter(|first| first.windows(2).any(|pair| pair == b": "))
    else {
        return false;
    };
    let has_no_inputs = line.ends_with(b": ");
    while line.ends_with(b" \\") {
        line = lines.next().unwrap_or_default();
    }
    let mut empty_rules = lines.peekable();
    (has_no_inputs || empty_rules.peek().is_some()) && empty_rules.all(|line| line.ends_with(b":"))
}

/// An input that does no harm: a new `clprog` is a fair reason to build again.
fn own_executable() -> Option<String> {
    let path = env::current_exe()
        .ok()
        .filter(|path| !misleads_make(path))?;
    escape(&path).ok().filter(|name| !name.contains('='))
}

/// Whether make would take part of the name for its own syntax, which nothing can escape.
fn misleads_make(path: &Path) -> bool {
    let name = path.to_string_lossy();
    // Make and ninja differ on how to write a backslash before a character that is itself escaped.
    let has_false_escape = ["\\ ", "\\#", "\\:", "\\$"]
        .iter()
        .any(|pair| name.contains(pair));
    // As a pattern, `a[1].h` would stand for `a1.h`.
    let has_character_class = name
        .split_once('[')
        .is_some_and(|(_, rest)| rest.contains(']'));
    name.contains([';', '|'])
        || name.ends_with([')', '\\'])
        || has_false_escape
        || has_character_class
}

fn starts_with_tilde(path: &Path) -> bool {
    let first = path.components().find(|part| *part != Component::CurDir);
    first.is_some_and(|part| part.as_os_str().as_encoded_bytes().starts_with(b"~"))
}

fn warn(path: &Path, problem: &str, consequence: &str) {
    let message = format!("{problem} the name `{}`, {consequence}", path.display());
    complain("warning", &message);
}

fn escape(path: &Path) -> Result<String, Failure> {
    let text = path
        .to_str()
        .filter(|text| !text.contains(char::is_control));
    let text = text.ok_or_else(|| format!("a depfile cannot name {path:?}"))?;
    let escaped = text
        .replace('$', "$$")
        .replace(' ', "\\ ")
        .replace('#', "\\#");
    Ok(if cfg!(windows) {
        escaped
    } else {
        escaped.replace(':', "\\:")
    })
}
