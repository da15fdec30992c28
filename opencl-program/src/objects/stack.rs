//! Threads with room for a compiler, which recurses once for each term of a long expression.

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
    if IS_LARGE.get() {
        return work();
    }
    thread::scope(|scope| {
        let (builder, work) = large_stack_thread(work);
        let thread = builder.spawn_scoped(scope, work).map_err(no_thread)?;
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

pub(super) fn no_thread(cause: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot start a thread for the compiler: {cause}"))
}
