//! The workspace's own commands. Run them as `cargo xtask COMMAND`.

mod bench;
mod demo;
mod drivers;
mod fuzz;
#[path = "../../opencl-sys/generator/mod.rs"]
mod generator;
mod install;
mod package;
mod regen;
mod released;
mod shell;
mod test;
mod wine;

use generator::Result;
use std::process::ExitCode;

const USAGE: &str = "\
cargo xtask demo [--install]                    build, run and verify a kernel
cargo xtask test [--install] [STEP...]          run the named steps, or all but `wine` and `released`
cargo xtask regen [--install] [--check] [--headers DIR]
                                                write the checked-in bindings, or compare them
cargo xtask bench [--install] [--runs N] [--stage] [DRIVER...]
                                                time start-up and calls beside C and other libraries
cargo xtask fuzz [--seconds N] [PARSER...]      fuzz includes, options, logs, archive and manifest
cargo xtask package [--repository URL] [--no-verify]
                                                write crates for crates.io, and publish nothing

--install installs what the command needs, and says what. Without it, the command prints what to install.";

/// The words after the command, from which each command takes what it knows.
struct Arguments(Vec<String>);

impl Arguments {
    fn flag(&mut self, name: &str) -> bool {
        self.0
            .iter()
            .position(|word| word == name)
            .map(|index| self.0.remove(index))
            .is_some()
    }

    fn value(&mut self, name: &str) -> Result<Option<String>> {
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
    fn choose<'a>(self, choices: &[&'a str]) -> Result<Vec<&'a str>> {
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

fn main() -> ExitCode {
    let mut words = std::env::args().skip(1);
    let (command, arguments) = (words.next(), Arguments(words.collect()));
    let outcome = match command.as_deref() {
        Some("demo") => demo::run(arguments),
        Some("test") => test::run(arguments),
        Some("regen") => regen::run(arguments),
        Some("package") => package::run(arguments),
        Some("bench") => bench::run(arguments),
        Some("fuzz") => fuzz::run(arguments),
        None | Some("help" | "--help" | "-h") => {
            println!("{USAGE}");
            Ok(())
        }
        Some(other) => Err(format!("there is no command `{other}`\n\n{USAGE}").into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
