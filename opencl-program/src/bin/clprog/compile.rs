//! What `check`, `build` and `kernels` share: choosing the devices, and running a batch on each.

use crate::failure::Failure;
use crate::input::Input;
use crate::output::{Output, report};
use indicatif::{ProgressBar, ProgressStyle};
use opencl_program::for_clprog::printable;
use opencl_program::{Batch, Context, Device, Error, ErrorKind, Program, ProgramBuilder, Worker};
use std::time::Duration;

#[derive(clap::Args)]
#[group(id = "compile")]
pub struct Args {
    /// `gpu`, `cpu`, PLATFORM:DEVICE as `clprog devices` shows it, or part of a name
    #[arg(long, value_name = "SELECTOR")]
    device: Option<String>,
    /// Use every device of every platform
    #[arg(long, conflicts_with = "device")]
    pub all_devices: bool,
    /// Compile this many programs at once [default: by cores and driver]
    #[arg(long, short, value_name = "N")]
    jobs: Option<std::num::NonZero<usize>>,
    /// Stop the compile of any one program after this long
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

/// How each program fared on one device.
pub struct Column {
    pub device: Device,
    pub outcomes: Vec<Outcome>,
}

pub enum Outcome {
    Built(Program),
    Failed(ErrorKind),
}

/// What a command wants of each program on each device.
pub trait Report {
    /// The builder for this device.
    fn prepare(&self, _: &Input, builder: ProgramBuilder, _: &Device) -> ProgramBuilder {
        builder
    }

    /// Prints a program that has built. After an error it counts as failed.
    fn built(
        &self,
        input: &Input,
        device: &Device,
        program: &Program,
        out: &mut Output,
    ) -> Result<(), Error>;
}

/// One line for each program.
pub struct Verdicts;

impl Report for Verdicts {
    fn built(
        &self,
        input: &Input,
        device: &Device,
        program: &Program,
        out: &mut Output,
    ) -> Result<(), Error> {
        let (line, text) = report::describe_built(input, device, program, out);
        out.verdict(&line, &text);
        Ok(())
    }
}

impl Args {
    /// Builds each program on each device.
    pub fn run(
        &self,
        inputs: &[Input],
        worker: Worker,
        wanted: &dyn Report,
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
        let mut columns = Vec::new();
        for device in devices {
            let context = default_context
                .take()
                .map_or_else(|| Context::new(std::slice::from_ref(&device)), Ok);
            let results =
                context.map(|context| self.build_on(&context, inputs, &worker, wanted, out));
            let mut next_results = results.iter().flatten();
            let mut outcomes = Vec::new();
            for input in inputs {
                let result = match (&input.builder, &results) {
                    // The file gave no builder, or the device no context.
                    (Err(error), _) | (_, Err(error)) => Some(Err(error)),
                    _ => next_results.next().map(Result::as_ref),
                };
                outcomes.extend(result.map(|result| conclude(input, &device, result, wanted, out)));
            }
            columns.push(Column { device, outcomes });
        }
        Ok(columns)
    }

    /// A result for each input that has a builder.
    fn build_on(
        &self,
        context: &Context,
        inputs: &[Input],
        worker: &Worker,
        wanted: &dyn Report,
        out: &Output,
    ) -> Vec<Result<Program, Error>> {
        let builder_of = |input: &Input| {
            let builder = input.builder.as_ref().ok()?.clone();
            let builder = builder.without_devices().worker(worker.clone());
            Some(wanted.prepare(input, builder, context.device()))
        };
        let builders: Vec<_> = inputs.iter().filter_map(builder_of).collect();
        let bar = if out.json {
            ProgressBar::hidden()
        } else {
            progress_bar(builders.len(), context.device())
        };
        let batch = Batch::new()
            .jobs(self.jobs.map_or(0, usize::from))
            .on_progress(|progress| bar.set_position(progress.finished as u64));
        let results = batch.build(context, builders);
        bar.finish_and_clear();
        results
    }
}

/// Prints one program's result, and keeps what the command needs of it.
fn conclude(
    input: &Input,
    device: &Device,
    result: Result<&Program, &Error>,
    wanted: &dyn Report,
    out: &mut Output,
) -> Outcome {
    let fail = |error: &Error, out: &mut Output| {
        report::failed(input, device, error, out);
        Outcome::Failed(error.kind())
    };
    match result {
        Ok(program) => match wanted.built(input, device, program, out) {
            Ok(()) => Outcome::Built(program.clone()),
            Err(error) => fail(&error, out),
        },
        Err(error) => fail(error, out),
    }
}

pub fn all_built(columns: &[Column]) -> bool {
    columns
        .iter()
        .flat_map(|column| &column.outcomes)
        .all(|outcome| matches!(outcome, Outcome::Built(_)))
}

/// It draws only on a terminal.
fn progress_bar(length: usize, device: &Device) -> ProgressBar {
    let style = ProgressStyle::with_template("{elapsed:>4} [{bar:30}] {pos}/{len} {wide_msg}");
    let bar = ProgressBar::new(length as u64).with_message(printable(device.name()));
    bar.set_style(
        style
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("=> "),
    );
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}
