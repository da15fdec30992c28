//! Stacks with room for a compiler, which recurses once for each term of a long expression.

use crate::{Error, ErrorKind, Result};
use std::cell::Cell;
use std::{io, panic, thread};

/// Address space only: a page is backed when it is first touched.
const SIZE: usize = if usize::BITS > 32 { 256 << 20 } else { 64 << 20 };

thread_local! {
    static IS_LARGE: Cell<bool> = const { Cell::new(false) };
}

/// A builder for such a thread, and `work` wrapped to run on it under the caller's `tracing` subscriber.
pub(crate) fn large_stack_thread<T>(work: impl FnOnce() -> T + Send) -> (thread::Builder, impl FnOnce() -> T + Send) {
    let dispatch = tracing::dispatcher::get_default(Clone::clone);
    let span = tracing::Span::current();
    let wrapped = move || {
        IS_LARGE.set(true);
        tracing::dispatcher::with_default(&dispatch, || span.in_scope(work))
    };
    (thread::Builder::new().name("opencl-build".to_owned()).stack_size(SIZE), wrapped)
}

/// Runs `work` on a large stack and waits for it.
pub(crate) fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if IS_LARGE.get() { work() } else { elsewhere(work) }
}

/// Switches this thread's stack. A new thread costs NVIDIA about as much as loading a binary.
#[cfg(unix)]
fn elsewhere<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        stacker::grow(SIZE, || {
            IS_LARGE.set(true);
            work()
        })
    }));
    // stacker panics when it gets no memory.
    match (IS_LARGE.replace(false), outcome) {
        (_, Ok(result)) => result,
        (true, Err(payload)) => panic::resume_unwind(payload),
        (false, Err(_)) => Err(no_thread(io::ErrorKind::OutOfMemory.into())),
    }
}

#[cfg(not(unix))]
fn elsewhere<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let (builder, work) = large_stack_thread(work);
        let thread = builder.spawn_scoped(scope, work).map_err(no_thread)?;
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

pub(super) fn no_thread(cause: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot get a thread or stack for the compiler: {cause}"))
}
