//! Dependency rules in the subset of make's syntax that ninja reads too.

use crate::Failure;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Each input also gets an empty rule, so that make goes on when one has been deleted.
pub fn rule(target: &Path, inputs: &BTreeSet<&PathBuf>) -> Result<String, Failure> {
    let inputs = inputs
        .iter()
        .filter(|input| input.as_path() != target)
        .map(|input| escape(input));
    let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
    let empty_rules: String = inputs.iter().map(|input| format!("{input}:\n")).collect();
    Ok(format!(
        "{}: {}\n{empty_rules}",
        escape(target)?,
        inputs.join(" \\\n  ")
    ))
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
