//! A build that runs in the background.

use super::turns;
use crate::driver::locks::{Lock, LockRank};
use crate::driver::{build_thread, exit, no_thread_error, on_large_stack};
use crate::error::{Error, Result};
use crate::objects::program::Program;
use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::sync::{Arc, Condvar};
use std::task::{Context, Poll, Waker};
use std::time::Duration;
use std::{fmt, thread};

/// A build, compile or link that is under way.
///
/// Wait for it, or `.await` it under any executor. Dropping it lets the build and its closure go
/// on. If the closure panicked, the panic resumes in whoever takes the result.
///
/// ```no_run
/// use opencl_program::{Context, ProgramBuilder};
///
/// let context = Context::for_default_device()?;
/// let builder = ProgramBuilder::new().file("blur.cl");
/// let pending = builder.build_async(&context, |result| println!("built: {}", result.is_ok()));
/// // Load the image meanwhile.
/// let program = pending.wait()?;
/// # Ok::<(), opencl_program::Error>(())
/// ```
pub struct PendingBuild(Arc<Shared>);

/// The build's result, or the panic that ended the build or its closure.
type Outcome = thread::Result<Result<Program>>;

type OnDone = Box<dyn FnOnce(&Result<Program>) + Send>;

struct Shared {
    state: Lock<State>,
    finished: Condvar,
}

struct State {
    /// It is kept here, and not on the build's thread, so that it still runs if that cannot start.
    on_done: Option<OnDone>,
    is_finished: bool,
    /// `None` before the end, and again once it has been taken.
    outcome: Option<Outcome>,
    waker: Option<Waker>,
}

impl PendingBuild {
    /// Runs `work` and then `on_done` on a new thread. Without a thread, `on_done` gets the error
    /// here.
    pub(crate) fn spawn(
        work: impl FnOnce() -> Result<Program> + Send + 'static,
        on_done: impl FnOnce(&Result<Program>) + Send + 'static,
    ) -> Self {
        exit::watch_main_thread();
        let state = State {
            on_done: Some(Box::new(on_done)),
            is_finished: false,
            outcome: None,
            waker: None,
        };
        let shared = Arc::new(Shared {
            state: Lock::new(LockRank::PendingBuild, state),
            finished: Condvar::new(),
        });
        let on_thread = Arc::clone(&shared);
        let (builder, run) = build_thread(move || {
            turns::mark_background_thread();
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| on_large_stack(work)));
            on_thread.finish(outcome);
        });
        if let Err(cause) = builder.spawn(run) {
            shared.finish(Ok(Err(no_thread_error(cause))));
        }
        Self(shared)
    }

    /// Blocks until the build has ended and its closure has returned.
    ///
    /// # Errors
    /// The build's own.
    pub fn wait(self) -> Result<Program> {
        let state = self.0.state.lock();
        let mut state = state.wait_while(&self.0.finished, |state| !state.is_finished);
        let outcome = state.outcome.take();
        drop(state);
        into_result(outcome)
    }

    /// Blocks for at most `timeout`, and returns whether [`wait`](Self::wait) would now return at
    /// once.
    #[must_use]
    pub fn wait_timeout(&self, timeout: Duration) -> bool {
        let state = self.0.state.lock();
        let state = state.wait_timeout_while(&self.0.finished, timeout, |state| !state.is_finished);
        state.is_finished
    }
}

impl Shared {
    /// Runs the caller's closure, and then wakes whoever waits. Neither happens under the lock.
    fn finish(&self, mut outcome: Outcome) {
        let on_done = self.state.lock().on_done.take();
        if let (Ok(result), Some(on_done)) = (&outcome, on_done)
            && let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| on_done(result)))
        {
            outcome = Err(payload);
        }

        let mut state = self.state.lock();
        state.is_finished = true;
        state.outcome = Some(outcome);
        let waker = state.waker.take();
        drop(state);
        self.finished.notify_all();
        if let Some(waker) = waker {
            waker.wake();
        }
    }
}

fn into_result(outcome: Option<Outcome>) -> Result<Program> {
    match outcome {
        Some(Ok(result)) => result,
        Some(Err(payload)) => panic::resume_unwind(payload),
        None => Err(Error::invalid("this build's result has been taken already")),
    }
}

impl Future for PendingBuild {
    type Output = Result<Program>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let mut state = self.0.state.lock();
        if !state.is_finished {
            state.waker = Some(context.waker().clone());
            return Poll::Pending;
        }
        let outcome = state.outcome.take();
        drop(state);
        Poll::Ready(into_result(outcome))
    }
}

impl fmt::Debug for PendingBuild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_finished = self.0.state.lock().is_finished;
        f.debug_struct("PendingBuild")
            .field("finished", &is_finished)
            .finish()
    }
}
