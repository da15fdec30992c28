//! Applications that end while the driver is at work.

use opencl_program::{
    Batch, Buffer, BuildOptions, Context, Program, ProgramBuilder, Queue, Result,
};
use opencl_tests::{kernel_writing, uncached};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier, Mutex, OnceLock};
use std::time::{Duration, SystemTime};
use std::{process, thread};

/// What `main` returns.
pub const STATUS: u8 = 7;

/// A program that no cache has seen.
fn new_program() -> ProgramBuilder {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let name = format!(
        "{:?} {} {}",
        SystemTime::now(),
        process::id(),
        COUNT.fetch_add(1, Relaxed)
    );
    let expression = format!("sin((float)o[1]) * \"{name}\"[o[2]]");
    uncached().source("k.cl", kernel_writing(expression))
}

/// Starts `count` threads, jobs or background builds, and returns `delay_ms` later.
pub fn while_building(how: &str, count: usize, delay_ms: u64) -> Result<()> {
    match how {
        "threads" => build_on_threads(count),
        "batch" => {
            let context = Context::for_default_device()?;
            let builders: Vec<_> = (0..200).map(|_| new_program()).collect();
            thread::spawn(move || Batch::new().jobs(count).build(&context, builders));
        }
        _ => {
            let context = Context::for_default_device()?;
            for _ in 0..count {
                drop(new_program().build_async(&context, |_| {}));
            }
        }
    }
    thread::sleep(Duration::from_millis(delay_ms));
    Ok(())
}

/// The main thread never touches OpenCL, and a thread that sees an error changes the status.
fn build_on_threads(count: usize) {
    let all_have_contexts = Arc::new(Barrier::new(count + 1));
    for _ in 0..count {
        let all_have_contexts = Arc::clone(&all_have_contexts);
        thread::spawn(move || {
            let context = Context::for_default_device().unwrap();
            all_have_contexts.wait();
            loop {
                if let Err(error) = new_program()
                    .build(&context)
                    .and_then(|program| program.kernels())
                {
                    eprintln!("{error}");
                    process::abort();
                }
            }
        });
    }
    all_have_contexts.wait();
}

/// Leaves `count` launches in a queue that is never dropped, and ends `delay_ms` later.
///
/// With `launching`, another thread never stops adding more. With `from-a-thread`, the exit is not
/// the main thread's.
pub fn with_work_queued(how: &str, count: usize, delay_ms: u64) -> Result<()> {
    static QUEUE: OnceLock<Queue> = OnceLock::new();
    let context = Context::for_default_device()?;
    let queue = Queue::new(&context, context.device())?;
    let queue = QUEUE.get_or_init(|| queue);
    let kernel = new_program().build(&context)?.kernel("k")?;
    let buffer = Buffer::from_slice(&context, &[0; 3])?;
    let launch = move || {
        for _ in 0..count {
            // SAFETY: one work-item uses three elements.
            unsafe { queue.launch(&kernel, 1, &[&buffer]) }?;
        }
        queue.flush()
    };
    if how == "from-a-thread" {
        // Nothing tells us of such an exit before the handlers that a first launch registers.
        launch()?;
        queue.finish()?;
    }
    launch()?;
    if how == "launching" {
        thread::spawn(move || {
            while launch().is_ok() {
                thread::sleep(Duration::from_millis(1));
            }
            process::abort();
        });
    }
    // Some drivers compile at the first launch, and that is where an exit hurts most.
    thread::sleep(Duration::from_millis(delay_ms / 16));
    if how == "from-a-thread" {
        let _ = thread::spawn(|| process::exit(STATUS.into())).join();
    }
    Ok(())
}

/// Exit handlers run last to first, so this one runs after the driver's.
pub fn drop_at_exit() -> Result<()> {
    static KEPT: Mutex<Option<Program>> = Mutex::new(None);
    extern "C" fn on_exit() {
        drop(KEPT.lock().unwrap().take());
        println!("dropped");
    }
    // SAFETY: `on_exit` takes nothing.
    unsafe { libc::atexit(on_exit) };
    let program = Program::from_sources(&Context::for_default_device()?, &[kernel_writing(1)])?;
    program.build(None, &BuildOptions::new())?;
    *KEPT.lock().unwrap() = Some(program);
    Ok(())
}
