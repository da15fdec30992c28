//! Applications to take a timeline of.

use opencl_program::{Buffer, Context, ProgramBuilder, Queue, Result, Worker};
use opencl_tests::{mock, trace, uncached};
use std::path::Path;
use std::process;

const SOURCE: &str = "kernel void count(global uint *values, uint steps) {
    for (uint i = 0; i < steps; i++) values[get_global_id(0)] = values[get_global_id(0)] * 3 + i;
}";

/// Does a little of everything, and prints the nanoseconds of each launch that it can time. It then
/// exits with a queue alive and a launch in it.
pub fn everything(name: &str, worker: Worker) -> Result<()> {
    let context = Context::for_default_device()?;
    let builder = ProgramBuilder::new().source(name, SOURCE);
    let builder = builder.cache(opencl_program::Cache::from_env().always_save(true));
    builder.clone().worker(worker).build(&context)?;
    let kernel = builder.build(&context)?.kernel("count")?;

    let plain = Queue::new(&context, context.device())?;
    let values = Buffer::from_slice(&context, &[1_u32; 256])?;
    plain.write(&values, 0, &[2; 100])?;
    plain.start_write(&values, 0, vec![3; 50])?.wait()?;
    plain.fill(&values, ..64, 4)?.wait()?;
    plain.map(&values, ..32)?.unmap()?;
    plain.read(&values)?;
    if let Ok(timed) = Queue::with_profiling(&context, context.device()) {
        for steps in [10_u32, 100, 300] {
            let launch = timed.launch_builder(&kernel, 256).arg(&values).arg(&steps);
            // SAFETY: each work-item touches only its own element.
            let event = unsafe { launch.launch_with_event() }?;
            event.wait()?;
            println!("{}", event.duration().unwrap_or_default().as_nanos());
        }
    }
    // SAFETY: as above.
    unsafe { plain.launch(&kernel, 256, &[&values, &1_u32]) }?;
    if cfg!(windows) {
        return Ok(());
    }
    process::exit(0)
}

/// On the mock: `count` launches, and a new queue for each hundred.
pub fn many_launches(count: usize) -> Result<()> {
    let context = Context::for_default_device()?;
    let kernel = uncached()
        .source("k.cl", mock::source(1))
        .build(&context)?
        .kernel("k")?;
    let out = Buffer::from_slice(&context, &[0])?;
    for _ in 0..count / 100 {
        let queue = Queue::new(&context, context.device())?;
        for _ in 0..100 {
            // SAFETY: the mock writes one value.
            unsafe { queue.launch(&kernel, 1, &[&out]) }?;
        }
    }
    Ok(())
}

/// Checks the timeline of the `stream` example.
pub fn check_stream(path: &Path) {
    let slices = trace::read(path);
    let kernels = trace::of(&slices, "kernel").len();
    let count = |name| slices.iter().filter(|slice| slice.name == name).count();
    assert_eq!(
        [count("smooth"), count("write"), count("read")],
        [kernels; 3]
    );
    assert!(kernels > 100);
    let overlapping = trace::kernels_beside_transfers(&slices);
    println!("the timeline has {kernels} launches, of which {overlapping} ran beside a transfer");
}
