//! What `OPENCL_PROGRAM_CHECK` and `OPENCL_PROGRAM_PROFILE` cost, with kernels of a millisecond.

use crate::median;
use opencl_program::{Buffer, Context, ProgramBuilder, Queue, Result};
use opencl_tests::{Folder, stdout_of};
use std::env;
use std::process::Command;
use std::time::Instant;

const SOURCE: &str =
    "kernel void k(global const float *a, global const float *b, global float *c, uint steps) {
    size_t i = get_global_id(0);
    float x = a[i], y = b[i];
    for (uint step = 0; step < steps; step++) x = x * y + 0.5f;
    c[i] = x;
}";
const LAUNCHES: usize = 300;
/// How many launches are queued before each wait.
const WAYS: [(&str, usize); 2] = [("all queued at once", LAUNCHES), ("each waited for", 1)];

pub fn run(runs: usize) {
    let folder = Folder::with(&[]);
    let trace = folder.path("trace.json");
    let time = |steps: u32, variable: &str, value: &str| -> Vec<f64> {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["watching-once", &steps.to_string()]);
        let printed = stdout_of(command.env(variable, value));
        printed.lines().map(|line| line.parse().unwrap()).collect()
    };
    let unwatched = |steps| time(steps, "OPENCL_PROGRAM_CHECK", "0");
    let mut steps = 10;
    for _ in 0..4 {
        steps = (f64::from(steps) * 1e-3 / unwatched(steps)[0]).ceil() as u32;
    }
    let turn = |_| {
        let checked = time(steps, "OPENCL_PROGRAM_CHECK", "1");
        let profiled = time(steps, "OPENCL_PROGRAM_PROFILE", trace.to_str().unwrap());
        [unwatched(steps), checked, profiled]
    };
    let turns = Vec::from_iter((0..runs).map(turn));
    for (way, (label, _)) in WAYS.iter().enumerate() {
        let middle = |which: usize| median(turns.iter().map(|turn| turn[which][way]).collect());
        let [plain, checked, profiled] = [0, 1, 2].map(middle);
        println!(
            "{label}: {:.3} ms a launch; checked {:.3} of that, profiled {:.3}",
            plain * 1e3,
            checked / plain,
            profiled / plain
        );
    }
}

/// Prints the seconds for one launch, in each way.
pub fn once(steps: u32) -> Result<()> {
    let context = Context::for_default_device()?;
    let queue = Queue::new(&context, context.device())?;
    let kernel = ProgramBuilder::new()
        .source("k.cl", SOURCE)
        .build(&context)?
        .kernel("k")?;
    let units = context
        .device()
        .info(opencl_program::device_info::MaxComputeUnits)?;
    let len = units as usize * 8192;
    let buffer = || Buffer::filled(&context, len, 0.5_f32);
    let (a, b, c) = (buffer()?, buffer()?, buffer()?);
    let time = |at_once: usize| -> Result<f64> {
        let start = Instant::now();
        for _ in 0..LAUNCHES / at_once {
            for _ in 0..at_once {
                // SAFETY: each work-item touches only its own elements.
                unsafe { queue.launch(&kernel, len, &[&a, &b, &c, &steps]) }?;
            }
            queue.finish()?;
        }
        Ok(start.elapsed().as_secs_f64() / LAUNCHES as f64)
    };
    // The first launches compile, and bring the device's clock up.
    time(LAUNCHES)?;
    for (_, at_once) in WAYS {
        println!("{}", time(at_once)?);
    }
    Ok(())
}
