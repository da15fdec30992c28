//! `clprog check`.

use crate::compile::{self, Column, Outcome};
use crate::failure::Failure;
use crate::input::{self, Binaries, Input};
use crate::output::Output;
use opencl_program::{Cache, ErrorKind, Worker};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    compile: compile::Args,
}

pub fn run(args: &Args, worker: Worker, out: &mut Output) -> Result<bool, Failure> {
    let afresh = |input: Input| input.map(|builder| builder.cache(Cache::off_with_drivers_own()));
    let inputs = args.input.all_combinations(Binaries::Ignore)?;
    let inputs: Vec<Input> = inputs.into_iter().map(afresh).collect();
    let columns = args.compile.run(&inputs, worker, &compile::Verdicts, out)?;
    if args.compile.all_devices && !out.is_short() {
        out.text(&table(&inputs, &columns));
    }
    Ok(compile::all_built(&columns))
}

/// Programs by devices. Devices have long names, so they are numbered above it.
fn table(inputs: &[Input], columns: &[Column]) -> String {
    let names: Vec<String> = inputs.iter().map(Input::label).collect();
    let has_names = inputs.iter().any(|input| input.name().is_some());
    let heading = if has_names { "program" } else { "file" };
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .fold(heading.len(), usize::max);
    let row = |name: &str, cells: Vec<String>| {
        let cells: String = cells.iter().map(|cell| format!("  {cell:<8}")).collect();
        format!("\n{name:<width$}{}", cells.trim_end())
    };
    let mut table = String::new();
    for (index, Column { device, .. }) in columns.iter().enumerate() {
        table += &format!("\n[{}] {device} ({})", index + 1, device.platform());
    }
    table += "\n";
    table += &row(
        heading,
        (1..=columns.len())
            .map(|number| format!("[{number}]"))
            .collect(),
    );
    for (index, name) in names.iter().enumerate() {
        table += &row(
            name,
            columns
                .iter()
                .map(|column| cell(&column.outcomes[index]).to_owned())
                .collect(),
        );
    }
    table
}

fn cell(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Built(program)
            if program
                .warnings()
                .is_ok_and(|warnings| !warnings.is_empty()) =>
        {
            "warnings"
        }
        Outcome::Built(_) => "ok",
        Outcome::Failed(ErrorKind::Crashed) => "CRASH",
        Outcome::Failed(ErrorKind::TimedOut) => "TIMEOUT",
        Outcome::Failed(_) => "ERROR",
    }
}
