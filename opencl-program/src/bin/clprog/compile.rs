//! What `check` and `build` share: their arguments, and running a batch on each device.

use crate::output::{self, Output};
use crate::{Failure, report};
use indicatif::{ProgressBar, ProgressStyle};
use opencl_program::{
    Archive, Batch, BuildOptions, Context, Device, Error, ErrorKind, Program, ProgramBuilder,
    Worker,
};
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
        let mut options = BuildOptions::new();
        for folder in &self.include {
            options = options.include_dir(folder);
        }
        for parsed in &self.options {
            options = options.and(parsed);
        }
        for define in &self.define {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            options = options.define(name, value);
        }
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
        // Finding the default device that works makes a context, which is slow enough to keep.
        let mut default_context = None;
        let devices = match &self.device {
            Some(selector) => vec![Device::select(selector)?],
            None if self.all_devices => Device::all()?,
            None => {
                default_context = Context::for_default_device().ok();
                vec![match &default_context {
                    Some(context) => context.device().clone(),
                    None => Device::preferred()?,
                }]
            }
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
            let context = default_context
                .take()
                .map_or_else(|| Context::new(std::slice::from_ref(&device)), Ok);
            let results = context.map(|context| self.build_on(&context, &builders, &worker, out));
            let mut next_results = results.iter().flatten();
            let mut outcomes = Vec::new();
            for (file, input) in self.files.iter().zip(inputs) {
                let result = match (input, &results) {
                    // The file gave no builder, or the device no context.
                    (Err(error), _) | (_, Err(error)) => Some(Err(error)),
                    _ => next_results.next().map(Result::as_ref),
                };
                outcomes.extend(result.map(|result| conclude(file, &device, result, out)));
            }
            columns.push(Column { device, outcomes });
        }
        Ok(columns)
    }

    /// A result for each builder.
    fn build_on(
        &self,
        context: &Context,
        builders: &[ProgramBuilder],
        worker: &Worker,
        out: &Output,
    ) -> Vec<Result<Program, Error>> {
        let bar = if out.json {
            ProgressBar::hidden()
        } else {
            progress_bar(builders.len(), context.device())
        };
        let batch = Batch::new()
            .jobs(self.jobs.map_or(0, usize::from))
            .worker(worker.clone())
            .on_progress(|progress| bar.set_position(progress.finished as u64));
        let results = batch.build(context, builders);
        bar.finish_and_clear();
        results
    }
}

/// Prints one file's result, and keeps what the command needs of it.
fn conclude(
    file: &Path,
    device: &Device,
    result: Result<&Program, &Error>,
    out: &mut Output,
) -> Outcome {
    match result {
        Ok(program) => {
            report::built(file, device, program, out);
            Outcome::Built(program.clone())
        }
        Err(error) => {
            report::failed(file, device, error, out);
            Outcome::Failed(error.kind())
        }
    }
}

pub fn all_built(columns: &[Column]) -> bool {
    columns
        .iter()
        .flat_map(|column| &column.outcomes)
        .all(|outcome| matches!(outcome, Outcome::Built(_)))
}

/// The archive at `path`. `None` if the file neither starts as one nor has the extension.
pub fn open_archive(path: &Path) -> Result<Option<Archive>, Error> {
    let has_extension = path
        .extension()
        .is_some_and(|extension| extension == "clar");
    if has_extension || starts_as_archive(path) {
        return Archive::open(path).map(Some);
    }
    Ok(None)
}

fn starts_as_archive(path: &Path) -> bool {
    // Opening a FIFO would block.
    if !path.is_file() {
        return false;
    }
    let mut start = [0; 7];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == *b"\x89CLPROG"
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
