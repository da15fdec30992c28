//! An ocl application that adopts only our builder and cache.

use opencl_program::{Context, Library, Program, ProgramBuilder};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SOURCE: &str = "kernel void fill(global int *out) { out[get_global_id(0)] = VALUE; }";

fn build(theirs: &ocl::Context, builder: ProgramBuilder) -> Result<Program> {
    // SAFETY: the context is live, and ocl links the same loader as we open.
    let context = unsafe { Context::retain_raw(Library::system()?, theirs.as_core().as_ptr()) }?;
    Ok(builder
        .source("fill.cl", SOURCE)
        .define("VALUE", 7)
        .build(&context)?)
}

fn hand_over(ours: Program) -> Result<ocl::Program> {
    // SAFETY: ocl takes over the reference that `into_raw` gives.
    Ok(unsafe { ocl::core::Program::from_raw_create_ptr(ours.into_raw()?) }.into())
}

fn run(context: &ocl::Context, program: &ocl::Program) -> Result<Vec<i32>> {
    let queue = ocl::Queue::new(context, context.devices()[0], None)?;
    let buffer = ocl::Buffer::<i32>::builder()
        .queue(queue.clone())
        .len(4)
        .build()?;
    let kernel = ocl::Kernel::builder()
        .program(program)
        .name("fill")
        .queue(queue)
        .global_work_size(4)
        .arg(&buffer)
        .build()?;
    // SAFETY: four work-items each write their own element of four.
    unsafe { kernel.enq() }?;
    let mut values = vec![0; 4];
    buffer.read(&mut values).enq()?;
    Ok(values)
}

fn main() -> Result<()> {
    let context = ocl::Context::builder().build()?;
    let program = hand_over(build(&context, ProgramBuilder::new())?)?;
    println!("{:?}", run(&context, &program)?);
    Ok(())
}

#[test]
fn kernel_runs_on_their_queue_and_every_reference_is_returned() -> Result<()> {
    use ocl::enums::{ContextInfo, ProgramInfo};
    use opencl_program::{Cache, Origin};
    let (context, folder) = (ocl::Context::builder().build()?, tempfile::tempdir()?);
    let context_count = || {
        context
            .info(ContextInfo::ReferenceCount)
            .unwrap()
            .to_string()
            .parse::<u32>()
            .unwrap()
    };
    let before = context_count();
    let builder = ProgramBuilder::new().cache(Cache::at(folder.path().join("cache")));
    for origin in [Origin::Source, Origin::Cache] {
        let ours = build(&context, builder.clone())?;
        assert_eq!(ours.origin(), origin);
        let theirs = hand_over(ours.clone())?;
        let counts = || {
            (
                theirs
                    .info(ProgramInfo::ReferenceCount)
                    .unwrap()
                    .to_string(),
                context_count(),
            )
        };
        assert_eq!(counts(), ("2".into(), before + 2), "ours and the program's");
        drop(ours);
        assert_eq!(counts(), ("1".into(), before + 1));
        drop(theirs);
        assert_eq!(context_count(), before);
    }
    assert_eq!(
        run(&context, &hand_over(build(&context, builder)?)?)?,
        [7; 4]
    );
    Ok(())
}
