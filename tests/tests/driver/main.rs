//! Tests of whichever driver is the default. `cargo xtask test` runs them on each one in turn, and
//! `OPENCL_PROGRAM_DEVICE` points them at a GPU.

mod archives;
#[cfg(target_os = "linux")]
mod bare_c;
mod bitcode;
mod buffers;
mod builder;
mod caching;
mod checking;
mod computed;
mod darktable;
mod devices;
mod diagnostics;
mod differential;
mod events;
mod exit;
mod host_values;
mod image_copies;
mod images;
mod intel_gpu;
mod kernel_needs;
mod launch_builder;
mod launch_limits;
mod launching;
mod linking;
mod mapping;
mod memory;
mod moving_model;
mod opencl_3_1;
mod process;
mod profiling;
mod programs;
mod queries;
mod settings;
mod spirv;
mod transfers;
mod transparency;
mod tuning;
mod typed;
mod typed_devices;
mod typed_family;
mod variables;
mod workers;

use opencl_program::{
    BuildOptions, Context, Error, ErrorKind, Kernel, Program, Queue, Result, Severity, device_info,
};
use std::env;
use std::process::Command;

fn built(context: &Context, source: &str, options: &str) -> Program {
    let program = Program::from_sources(context, &[source]).unwrap();
    program
        .build(None, &options.parse::<BuildOptions>().unwrap())
        .unwrap();
    program
}

/// A queue on the first device of a new context.
fn queue() -> Result<Queue> {
    let context = opencl_tests::context()?;
    Queue::new(&context, context.device())
}

/// Another queue of the same context, on another device if there is one.
fn second_queue(first: &Queue) -> Queue {
    let context = first.context();
    Queue::new(context, context.devices().last().unwrap()).unwrap()
}

/// The kernel `k` of `source`, with its argument info.
fn kernel(context: &Context, source: &str) -> Kernel {
    let builder = opencl_tests::uncached().source("k.cl", source);
    builder.build(context).unwrap().kernel("k").unwrap()
}

/// Asserts that we, and not the driver, refused a call, with `words` in the message.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let error = result.unwrap_err();
    opencl_tests::assert_has(&error, words);
    assert!(
        matches!(
            error.kind(),
            ErrorKind::InvalidInput | ErrorKind::Unsupported
        ),
        "{error}"
    );
}

fn has_doubles(queue: &Queue) -> bool {
    let config = queue.device().info(device_info::DoubleFpConfig);
    !config.unwrap().is_empty()
}

fn is(context: &Context, platform: &str) -> bool {
    context.platform().name().starts_with(platform)
}

/// For a test of one driver's own fault. Elsewhere it says that the test does not apply.
fn applies(is_that_driver: bool) -> bool {
    if !is_that_driver {
        opencl_tests::unsupported("it tests a fault of another driver");
    }
    is_that_driver
}

/// Whether commands on different bytes of one buffer leave each other alone here.
fn keeps_ranges_apart(context: &Context) -> bool {
    context.devices().len() == 1
}

/// The first number of the driver's version.
fn release(context: &Context) -> u32 {
    let version = context.device().info(device_info::DriverVersion).unwrap();
    version.split('.').next().unwrap().parse().unwrap()
}

fn is_old_rusticl(context: &Context) -> bool {
    is(context, "rusticl") && release(context) < 26
}

/// Runs this test again in a process of its own, with these variables. Returns whether this is that
/// process.
fn runs_alone(variables: &[(&str, &str)]) -> bool {
    let Some(mut command) = this_test_alone(variables) else {
        return true;
    };
    let printed = opencl_tests::stdout_of(&mut command);
    opencl_tests::assert_has(&printed, "1 passed");
    print!("{printed}");
    false
}

/// The command that runs this test again. `None` in that process itself.
fn this_test_alone(variables: &[(&str, &str)]) -> Option<Command> {
    if env::var_os("OPENCL_TEST_ALONE").is_some() {
        return None;
    }
    let name = std::thread::current().name().unwrap().to_owned();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "--nocapture", &name]);
    command
        .env("OPENCL_TEST_ALONE", "1")
        .envs(variables.iter().copied());
    Some(command)
}

/// Builds again, and returns whether that was allowed. An old Rusticl must refuse.
fn rebuild(program: &Program, name: &str, value: &str) -> bool {
    let refusal = program
        .build(None, &BuildOptions::new().define(name, value))
        .err()
        .map(|error| error.kind());
    assert_eq!(
        refusal,
        is_old_rusticl(program.context()).then_some(ErrorKind::Unsupported)
    );
    refusal
        .inspect(|_| opencl_tests::unsupported("a second build"))
        .is_none()
}

/// The file and line of the first error.
#[track_caller]
fn first_error(error: &Error) -> (String, u32) {
    let first = error
        .diagnostics()
        .iter()
        .find(|diagnostic| diagnostic.severity() == Severity::Error);
    let at = first
        .and_then(|diagnostic| diagnostic.location())
        .unwrap_or_else(|| panic!("no located error in:\n{error}"));
    (at.file().display().to_string(), at.line())
}
