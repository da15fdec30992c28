//! The command line.

use crate::outcome::Result;

pub const USAGE: &str = "\
cargo xtask demo [--install]                    build, run and verify a kernel
cargo xtask test [--install] [STEP...]          run the named steps, or all but `wine`
cargo xtask regen [--install] [--check] [--headers DIR]
                                                write the checked-in bindings, or compare them
cargo xtask bench [--install] [--runs N] [--stage] [DRIVER...]
                                                time start-up, calls and streams beside C and other libraries
cargo xtask fuzz [--seconds N] [PARSER...]      fuzz includes, options, logs, archive and manifest
cargo xtask package [--repository URL] [--no-verify]
                                                write crates for crates.io, and publish nothing

--install installs what the command needs, and says what. Without it, the command prints what to install.";

/// The words after the command, from which each command takes what it knows.
pub struct Arguments(pub Vec<String>);

impl Arguments {
    pub fn flag(&mut self, name: &str) -> bool {
        self.0
            .iter()
            .position(|word| word == name)
            .map(|index| self.0.remove(index))
            .is_some()
    }

    pub fn value(&mut self, name: &str) -> Result<Option<String>> {
        let Some(index) = self.0.iter().position(|word| word == name) else {
            return Ok(None);
        };
        let value = self
            .0
            .get(index + 1)
            .cloned()
            .ok_or_else(|| format!("{name} needs a value"))?;
        self.0.drain(index..index + 2);
        Ok(Some(value))
    }

    /// The remaining words, each of which must be one of `choices`. None means all.
    pub fn choose<'a>(self, choices: &[&'a str]) -> Result<Vec<&'a str>> {
        if let Some(word) = self.0.iter().find(|word| !choices.contains(&word.as_str())) {
            let known = if choices.is_empty() {
                String::new()
            } else {
                format!(": choose from {}", choices.join(", "))
            };
            return Err(format!("`{word}` is not expected here{known}\n\n{USAGE}").into());
        }
        Ok(choices
            .iter()
            .copied()
            .filter(|choice| self.0.is_empty() || self.0.iter().any(|word| word == choice))
            .collect())
    }
}
