//! Stacks with room for a compiler, which recurses once for each term of a long expression.

use super::limits;
use crate::error::{Error, ErrorKind, Result};
use std::cell::Cell;
use std::{io, thread};

/// This is address space only: a page gets memory when it is first touched.
const LARGEST_STACK_BYTES: usize = if usize::BITS > 32 {
    256 << 20
} else {
    64 << 20
};

/// What a C program's main thread has.
const USUAL_STACK_BYTES: usize = 8 << 20;

/// Where address space is limited, nearly all of it is left to the driver.
fn stack_bytes() -> usize {
    let share = limits::address_space().map_or(usize::MAX, |limit| limit / 32);
    let whole_mebibytes = share >> 20 << 20;
    whole_mebibytes.clamp(USUAL_STACK_BYTES, LARGEST_STACK_BYTES)
}

thread_local! {
    static IS_ON_LARGE_STACK: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on a large stack and waits for it. Nested calls cost nothing.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if IS_ON_LARGE_STACK.get() {
        work()
    } else {
        switch::run_on_another_stack(work)
    }
}

/// Prepares a thread for `work` that calls [`on_large_stack`]. Spawn the returned closure with the
/// returned builder. The thread reports to the caller's `tracing` subscriber.
pub fn build_thread<T>(
    work: impl FnOnce() -> T + Send,
) -> (thread::Builder, impl FnOnce() -> T + Send) {
    let subscriber = tracing::dispatcher::get_default(Clone::clone);
    let span = tracing::Span::current();
    let run = move || {
        IS_ON_LARGE_STACK.set(!switch::IS_POSSIBLE);
        tracing::dispatcher::with_default(&subscriber, || span.in_scope(work))
    };
    let builder = thread::Builder::new()
        .name("opencl-build".to_owned())
        .stack_size(if switch::IS_POSSIBLE {
            USUAL_STACK_BYTES
        } else {
            stack_bytes()
        });
    (builder, run)
}

pub fn no_thread_error(cause: io::Error) -> Error {
    let message = format!("cannot get a thread or stack for the compiler: {cause}");
    Error::new(ErrorKind::Io, message).caused_by(cause)
}

/// The calling thread switches stacks. A new thread costs NVIDIA about as much as loading a binary.
#[cfg(all(unix, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod switch {
    use super::{IS_ON_LARGE_STACK, no_thread_error, stack_bytes};
    use crate::driver::locks::{Lock, LockRank};
    use crate::error::Result;
    use corosensei::stack::{DefaultStack, Stack};
    use std::panic::{self, AssertUnwindSafe};
    use std::ptr;

    pub const IS_POSSIBLE: bool = true;
    /// How much of a spare stack keeps its memory, so that the next build has no page faults there.
    const KEPT_BYTES: usize = 2 << 20;
    const MAX_SPARES: usize = 16;

    static SPARES: Lock<Vec<DefaultStack>> = Lock::new(LockRank::SpareStacks, Vec::new());

    pub fn run_on_another_stack<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        let spare = SPARES.lock().pop();
        let mut stack = spare
            .map_or_else(|| DefaultStack::new(stack_bytes()), Ok)
            .map_err(no_thread_error)?;
        IS_ON_LARGE_STACK.set(true);
        let outcome =
            corosensei::on_stack(&mut stack, || panic::catch_unwind(AssertUnwindSafe(work)));
        IS_ON_LARGE_STACK.set(false);
        keep_for_reuse(stack);
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }

    /// Gives the memory of the stack's deep part back to the system, and keeps the rest.
    fn keep_for_reuse(stack: DefaultStack) {
        let deep_end = ptr::with_exposed_provenance_mut(stack.limit().get());
        let deep_bytes = stack.base().get() - stack.limit().get() - KEPT_BYTES;
        // SAFETY: the range is inside the stack, which nothing runs on or points into any more.
        unsafe { libc::madvise(deep_end, deep_bytes, libc::MADV_DONTNEED) };
        let mut spares = SPARES.lock();
        if spares.len() < MAX_SPARES {
            spares.push(stack);
        }
    }
}

/// Each call gets a thread.
#[cfg(not(all(unix, any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod switch {
    use super::{build_thread, no_thread_error};
    use crate::error::Result;
    use std::{panic, thread};

    pub const IS_POSSIBLE: bool = false;

    pub fn run_on_another_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        thread::scope(|scope| {
            let (builder, work) = build_thread(work);
            let thread = builder.spawn_scoped(scope, work).map_err(no_thread_error)?;
            thread
                .join()
                .unwrap_or_else(|payload| panic::resume_unwind(payload))
        })
    }
}
