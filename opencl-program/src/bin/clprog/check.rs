//! `clprog check`.

use crate::Failure;
use crate::compile::{self, Args, Column, Outcome};
use crate::output::Output;
use opencl_program::{Cache, ErrorKind, ProgramBuilder, Worker};
use std::path::PathBuf;
use std::time::SystemTime;

pub fn run(args: &Args, worker: Worker, out: &mut Output) -> Result<bool, Failure> {
    let options = args.build_options()?;
    // A text that is new each time gets past the driver's own cache, where NVIDIA keeps no
    // warnings.
    let fresh = format!("// {:?}", SystemTime::now());
    let inputs = args.files.iter().map(|file| {
        let builder = match compile::open_archive(file)? {
            Some(archive) if archive.files().next().is_none() => return Ok(archive.builder()),
            Some(archive) => archive.builder(),
            None => ProgramBuilder::new().file(file),
        };
        Ok(builder
            .source("<clprog>", fresh.as_str())
            .options(&options)
            .cache(Cache::off()))
    });
    let columns = args.run(&inputs.collect::<Vec<_>>(), worker, out)?;
    if args.all_devices {
        out.text(&table(&args.files, &columns));
    }
    Ok(compile::all_built(&columns))
}

/// Files by devices. Devices have long names, so they are numbered above it.
fn table(files: &[PathBuf], columns: &[Column]) -> String {
    let names: Vec<String> = files
        .iter()
        .map(|file| file.display().to_string())
        .collect();
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .fold("file".len(), usize::max);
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
        "file",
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
