//! Stacks with room for a compiler, which recurses once for each term of a long expression.

use crate::{Error, ErrorKind, Result};
use std::cell::Cell;
use std::{io, thread};

/// Address space only: a page is backed when it is first touched.
const SIZE: usize = if usize::BITS > 32 {
    256 << 20
} else {
    64 << 20
};

thread_local! {
    static IS_LARGE: Cell<bool> = const { Cell::new(false) };
}

/// A builder for a thread that calls [`on_large_stack`], and `work` wrapped to run on it under the caller's
/// `tracing` subscriber.
pub(crate) fn build_thread<T>(
    work: impl FnOnce() -> T + Send,
) -> (thread::Builder, impl FnOnce() -> T + Send) {
    let dispatch = tracing::dispatcher::get_default(Clone::clone);
    let span = tracing::Span::current();
    let wrapped = move || {
        IS_LARGE.set(host::THREAD_STACK == SIZE);
        tracing::dispatcher::with_default(&dispatch, || span.in_scope(work))
    };
    (
        thread::Builder::new()
            .name("opencl-build".to_owned())
            .stack_size(host::THREAD_STACK),
        wrapped,
    )
}

/// Runs `work` on a large stack and waits for it.
pub(crate) fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if IS_LARGE.get() {
        work()
    } else {
        host::elsewhere(work)
    }
}

pub(crate) fn no_thread(cause: io::Error) -> Error {
    Error::new(
        ErrorKind::Io,
        format!("cannot get a thread or stack for the compiler: {cause}"),
    )
}

/// The calling thread switches stacks. A new thread costs NVIDIA about as much as loading a binary.
#[cfg(all(unix, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod host {
    use super::{IS_LARGE, SIZE, no_thread};
    use crate::Result;
    use crate::driver::handle::lock;
    use corosensei::stack::{DefaultStack, Stack};
    use std::panic::{self, AssertUnwindSafe};
    use std::ptr;
    use std::sync::Mutex;

    pub const THREAD_STACK: usize = 8 << 20;
    /// How much of a spare stack may stay backed, so that the next build need not fault it in again.
    const KEPT: usize = 2 << 20;
    const MOST_SPARES: usize = 16;

    static SPARES: Mutex<Vec<DefaultStack>> = Mutex::new(Vec::new());

    pub fn elsewhere<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        let spare = lock(&SPARES).pop();
        let mut stack = spare
            .map_or_else(|| DefaultStack::new(SIZE), Ok)
            .map_err(no_thread)?;
        IS_LARGE.set(true);
        let outcome =
            corosensei::on_stack(&mut stack, || panic::catch_unwind(AssertUnwindSafe(work)));
        IS_LARGE.set(false);
        let deep_end = ptr::with_exposed_provenance_mut(stack.base().get() - SIZE);
        // SAFETY: the range is inside the stack, which nothing runs on or points into any more.
        unsafe { libc::madvise(deep_end, SIZE - KEPT, libc::MADV_DONTNEED) };
        let mut spares = lock(&SPARES);
        if spares.len() < MOST_SPARES {
            spares.push(stack);
        }
        drop(spares);
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }
}

/// Each call gets a thread.
#[cfg(not(all(unix, any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod host {
    use super::{SIZE, build_thread, no_thread};
    use crate::Result;
    use std::{panic, thread};

    pub const THREAD_STACK: usize = SIZE;

    pub fn elsewhere<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        thread::scope(|scope| {
            let (builder, work) = build_thread(work);
            let thread = builder.spawn_scoped(scope, work).map_err(no_thread)?;
            thread
                .join()
                .unwrap_or_else(|payload| panic::resume_unwind(payload))
        })
    }
}
