//! Applications that end while the driver is at work.

use opencl_program::{Batch, BuildOptions, Context, Program, ProgramBuilder, Result};
use opencl_tests::{kernel_writing, uncached};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier, Mutex};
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
            while new_program()
                .build(&context)
                .and_then(|program| program.kernels())
                .is_ok()
            {}
            process::abort();
        });
    }
    all_have_contexts.wait();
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
