//! The workspace's own commands. Run them as `cargo xtask COMMAND`.

mod arguments;
mod bench;
mod cannot_run;
mod coverage;
mod demo;
mod drivers;
mod fuzz;
#[path = "../../opencl-sys/generator/mod.rs"]
mod generator;
mod install;
mod outcome;
mod overlay;
mod package;
mod regen;
mod released;
mod shell;
mod test;
mod wine;

use arguments::{Arguments, USAGE};
use std::process::ExitCode;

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
