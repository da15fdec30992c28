//! An application with signal handlers of its own.

use libc::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, c_int};
use opencl_program::{Context, Result};
use opencl_tests::{kernel_writing, run, uncached};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const SIGNALS: [c_int; 5] = [SIGUSR1, SIGUSR2, SIGINT, SIGTERM, SIGHUP];

static HANDLED: AtomicUsize = AtomicUsize::new(0);

extern "C" fn count(_: c_int) {
    HANDLED.fetch_add(1, Relaxed);
}

/// Installs its handlers, builds a program, and prints how many signals then reach them.
pub fn keep_handlers() -> Result<()> {
    for signal in SIGNALS {
        // SAFETY: the handler only adds to an atomic.
        unsafe { libc::signal(signal, count as *const () as libc::sighandler_t) };
    }
    let context = Context::for_default_device()?;
    // The buffer holds -1, so this divides by zero. CPU drivers need a handler of their own for
    // that.
    let source = kernel_writing("7 / (o[0] + 1)");
    let program = uncached().source("k.cl", source).build(&context)?;
    for signal in SIGNALS {
        // SAFETY: the signal has a handler.
        unsafe { libc::raise(signal) };
    }
    if opencl_tests::has_queues(&context) {
        run(&program);
    }
    println!("handled {} of {}", HANDLED.load(Relaxed), SIGNALS.len());
    Ok(())
}
