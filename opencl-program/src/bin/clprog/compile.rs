//! What `check` and `build` share: their arguments, running a batch on each device, and reporting.

use crate::Failure;
use crate::output::{self, Output};
use indicatif::{ProgressBar, ProgressStyle};
use opencl_program::{
    Archive, Batch, BuildOptions, CacheStatus, Context, Device, Diagnostic, Error, ErrorKind,
    Location, Origin, Program, ProgramBuilder, Worker, program_info,
};
use serde_json::{Value, json};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(clap::Args)]
#[group(id = "compile")]
pub struct Args {
    /// Source files or archives. Each is a program of its own
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Search this folder for headers
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro, as 1 if there is no value
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// Compiler options, as you would pass them to clBuildProgram
    #[arg(long, value_name = "STRING", allow_hyphen_values = true)]
    options: Vec<BuildOptions>,
    /// `gpu`, `cpu`, PLATFORM:DEVICE as `clprog devices` shows it, or part of a name
    #[arg(long, value_name = "SELECTOR")]
    device: Option<String>,
    /// Use every device of every platform
    #[arg(long, conflicts_with = "device")]
    pub all_devices: bool,
    /// Compile this many files at once [default: by cores and driver]
    #[arg(long, short, value_name = "N")]
    jobs: Option<std::num::NonZero<usize>>,
    /// Stop the compile of any one file after this long
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("give a number of seconds above 0")
}

/// How each file fared on one device.
pub struct Column {
    pub device: Device,
    pub outcomes: Vec<Outcome>,
}

pub enum Outcome {
    Built(Program),
    Failed(ErrorKind),
}

impl Args {
    /// The options, checked once so that a mistake in them is bad usage and not every file's error.
    pub fn build_options(&self) -> Result<BuildOptions, Failure> {
        let options = self
            .include
            .iter()
            .fold(BuildOptions::new(), BuildOptions::include_dir);
        let options = self.options.iter().fold(options, BuildOptions::and);
        let defines = self
            .define
            .iter()
            .map(|define| define.split_once('=').unwrap_or((define, "1")));
        let options = defines.fold(options, |options, (name, value)| {
            options.define(name, value)
        });
        ProgramBuilder::new()
            .source("", "")
            .options(&options)
            .resolve()?;
        Ok(options)
    }

    /// Builds each file, for which there is a builder or the reason why not, on each device.
    pub fn run(
        &self,
        inputs: &[Result<ProgramBuilder, Error>],
        worker: Worker,
        out: &mut Output,
    ) -> Result<Vec<Column>, Failure> {
        let devices = match &self.device {
            Some(selector) => vec![Device::select(selector)?],
            None if self.all_devices => Device::all()?,
            None => vec![Device::preferred()?],
        };
        let worker = worker.timeout(self.timeout);
        let builders: Vec<ProgramBuilder> = inputs
            .iter()
            .flatten()
            .cloned()
            .map(ProgramBuilder::without_devices)
            .collect();
        let mut columns = Vec::new();
        for device in devices {
            let bar = if out.json {
                ProgressBar::hidden()
            } else {
                progress_bar(builders.len(), &device)
            };
            let batch = Batch::new()
                .jobs(self.jobs.map_or(0, usize::from))
                .worker(worker.clone());
            let batch = batch.on_progress(|progress| bar.set_position(progress.finished as u64));
            let results = Context::new(std::slice::from_ref(&device))
                .map(|context| batch.build(&context, &builders));
            bar.finish_and_clear();

            let mut built = results.iter().flatten();
            let outcomes = self.files.iter().zip(inputs).filter_map(|(file, input)| {
                let result = match (input, &results) {
                    (Err(error), _) | (_, Err(error)) => Err(error),
                    _ => built.next()?.as_ref(),
                };
                report(file, &device, result, out);
                Some(result.map_or_else(
                    |error| Outcome::Failed(error.kind()),
                    |program| Outcome::Built(program.clone()),
                ))
            });
            columns.push(Column {
                outcomes: outcomes.collect(),
                device,
            });
        }
        Ok(columns)
    }
}

pub fn all_built(columns: &[Column]) -> bool {
    columns
        .iter()
        .flat_map(|column| &column.outcomes)
        .all(|outcome| matches!(outcome, Outcome::Built(_)))
}

/// The archive at `path`, or `None` if the file does not start as one.
pub fn open_archive(path: &Path) -> Option<Result<Archive, Error>> {
    let mut start = [0; 7];
    let has_magic = path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
        && start == *b"\x89CLPROG";
    (has_magic
        || path
            .extension()
            .is_some_and(|extension| extension == "clar"))
    .then(|| Archive::open(path))
}

/// It draws only on a terminal.
fn progress_bar(length: usize, device: &Device) -> ProgressBar {
    let style = ProgressStyle::with_template("{elapsed:>4} [{bar:30}] {pos}/{len} {wide_msg}");
    let bar = ProgressBar::new(length as u64).with_message(output::printable(device.name()));
    bar.set_style(
        style
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("=> "),
    );
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

fn report(file: &Path, device: &Device, result: Result<&Program, &Error>, out: &mut Output) {
    let program = result.ok();
    let diagnostics = result.map_or_else(
        |error| error.diagnostics().to_vec(),
        |program| program.warnings().unwrap_or_default(),
    );
    let kernels = program
        .and_then(|program| program.info(program_info::KernelNames).ok())
        .unwrap_or_default();
    let origin = match program.map(Program::origin) {
        Some(Origin::Cache) => "cache",
        Some(Origin::Archive) => "archive",
        _ => "source",
    };
    let bypass = match program.map(Program::cache_status) {
        Some(CacheStatus::Bypassed(reason)) if reason != opencl_program::Bypass::Off => {
            Some(reason.to_string())
        }
        _ => None,
    };
    let notes = program.map(Program::notes).unwrap_or_default();
    let line = json!({
        "file": file.to_string_lossy(),
        "device": device.name(),
        "ok": result.is_ok(),
        "origin": origin,
        "cache_bypass": bypass,
        "kernels": kernels,
        "error": result.err().map(Error::to_string),
        "diagnostics": diagnostics.iter().map(diagnostic_json).collect::<Vec<_>>(),
    });
    if !out.json {
        match result {
            Ok(_) => diagnostics.iter().for_each(output::draw),

            Err(error) => output::draw(&format_args!("error: {error:#}")),
        }
        notes.iter().for_each(|note| output::complain("note", note));
    }
    let text = match result {
        Ok(_) => {
            let count = format!(
                "{} kernel{}",
                kernels.len(),
                if kernels.len() == 1 { "" } else { "s" }
            );
            let not_cached =
                bypass.map_or_else(String::new, |reason| format!("; not cached: {reason}"));
            format!(
                "ok      {} on {device}: {count} from {origin}{not_cached}",
                file.display()
            )
        }
        Err(_) => format!("FAILED  {} on {device}", file.display()),
    };
    out.result(&line, &text);
}

fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let at = diagnostic.location();
    json!({
        "severity": diagnostic.severity().to_string(),
        "file": at.map(|at| at.file().to_string_lossy()),
        "line": at.map(Location::line),
        "column": at.and_then(Location::column),
        "message": diagnostic.message(),
    })
}
