//! Builds a kernel from two files and a header, runs it, and checks its result.

use opencl_program::{Buffer, Context, ProgramBuilder, Queue};
use std::error::Error;
use std::path::Path;
use std::time::Instant;

const DEGREE: u32 = 3;
const SCALE: u32 = 2;

fn main() -> Result<(), Box<dyn Error>> {
    let context = Context::for_default_device()?;
    let device = context.device();
    println!("device: {device} ({})", device.platform());

    let kernels = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/kernels/demo");
    let start = Instant::now();
    let program = ProgramBuilder::new()
        .file(kernels.join("poly.cl"))
        .file(kernels.join("main.cl"))
        .include_dir(kernels.join("include"))
        .define("DEGREE", DEGREE)
        .build(&context)?;
    let kernel = program.kernel("evaluate")?;
    println!(
        "built {} files in {:.0?} (origin: {:?})",
        program.files().len(),
        start.elapsed(),
        program.origin()
    );

    let values: Vec<u32> = (0..1000).collect();
    let (input, output) = (
        Buffer::from_slice(&context, &values)?,
        Buffer::<u32>::zeroed(&context, values.len())?,
    );
    let queue = Queue::new(&context, device)?;
    // SAFETY: each work-item touches only its own element, and both buffers have one for each.
    unsafe { queue.launch(&kernel, values.len(), &[&input, &output, &SCALE]) }?;

    let expected: Vec<u32> = values
        .iter()
        .map(|x| SCALE * (0..=DEGREE).map(|n| x.pow(n)).sum::<u32>())
        .collect();
    if queue.read(&output)? != expected {
        return Err("the kernel's result differs from the host's".into());
    }
    println!("verified {} results", expected.len());
    Ok(())
}
