//! An opencl3 application that adopts only our builder and cache.

use opencl_program::{Context, Kernel, Library, ProgramBuilder};
use opencl3::command_queue::CommandQueue;
use opencl3::device::{CL_DEVICE_TYPE_ALL, get_all_devices};
use opencl3::kernel::ExecuteKernel;
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use std::ptr;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SOURCE: &str = "kernel void fill(global int *out) { out[get_global_id(0)] = VALUE; }";

fn build(theirs: &opencl3::context::Context, builder: ProgramBuilder) -> Result<Kernel> {
    // SAFETY: the context is live, and opencl3 opens the same loader as we do.
    let context = unsafe { Context::retain_raw(Library::system()?, theirs.get()) }?;
    Ok(builder
        .source("fill.cl", SOURCE)
        .define("VALUE", 7)
        .build(&context)?
        .kernel("fill")?)
}

fn run(context: &opencl3::context::Context, kernel: &opencl3::kernel::Kernel) -> Result<[i32; 4]> {
    let (queue, mut values) = (CommandQueue::create_default(context, 0)?, [0; 4]);
    // SAFETY: four work-items each write their own element of four, and the read blocks.
    unsafe {
        let buffer = Buffer::<i32>::create(context, CL_MEM_READ_WRITE, 4, ptr::null_mut())?;
        ExecuteKernel::new(kernel)
            .set_arg(&buffer)
            .set_global_work_size(4)
            .enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&buffer, opencl3::types::CL_BLOCKING, 0, &mut values, &[])?;
    }
    Ok(values)
}

fn their_context() -> Result<opencl3::context::Context> {
    let device = *get_all_devices(CL_DEVICE_TYPE_ALL)?
        .first()
        .ok_or("no device")?;
    Ok(opencl3::context::Context::from_device(&device.into())?)
}

fn main() -> Result<()> {
    let context = their_context()?;
    // opencl3 takes over the reference that `into_raw` gives.
    let kernel = opencl3::kernel::Kernel::new(build(&context, ProgramBuilder::new())?.into_raw()?);
    println!("{:?}", run(&context, &kernel)?);
    Ok(())
}

#[test]
fn kernel_runs_on_their_queue_and_every_reference_is_returned() -> Result<()> {
    use opencl_program::{Cache, Origin};
    let (context, folder) = (their_context()?, tempfile::tempdir()?);
    let before = context.reference_count()?;
    let builder = ProgramBuilder::new().cache(Cache::at(folder.path().join("cache")));
    for origin in [Origin::Source, Origin::Cache] {
        let ours = build(&context, builder.clone())?;
        assert_eq!(ours.program().origin(), origin);
        let theirs = opencl3::kernel::Kernel::new(ours.clone().into_raw()?);
        assert_eq!(
            (theirs.reference_count()?, context.reference_count()?),
            (2, before + 2),
            "ours and the program's"
        );
        drop(ours);
        assert_eq!(
            (theirs.reference_count()?, context.reference_count()?),
            (1, before + 1)
        );
        drop(theirs);
        assert_eq!(context.reference_count()?, before);
    }
    assert_eq!(
        run(
            &context,
            &opencl3::kernel::Kernel::new(build(&context, builder)?.into_raw()?)
        )?,
        [7; 4]
    );
    Ok(())
}
