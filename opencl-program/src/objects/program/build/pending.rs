//! A build that runs in the background.

use crate::driver::exit;
use crate::driver::handle::lock;
use crate::driver::stack::{build_thread, no_thread, on_large_stack};
use crate::objects::Program;
use crate::{Error, Result};
use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::Duration;
use std::{fmt, thread};

/// A build, compile or link that is under way.
///
/// Wait for it, or `.await` it under any executor. Dropping it lets the build and its closure go on.
/// If the closure panicked, the panic resumes in whoever takes the result.
pub struct PendingBuild(Arc<Shared>);

#[derive(Default)]
struct Shared {
    progress: Mutex<Progress>,
    finished: Condvar,
}

#[derive(Default)]
struct Progress {
    finished: bool,
    outcome: Option<thread::Result<Result<Program>>>,
    waker: Option<Waker>,
}

impl PendingBuild {
    /// Runs `work` and then `on_done` on a new thread. Without a thread, `on_done` gets the error here.
    pub(crate) fn spawn(
        work: impl FnOnce() -> Result<Program> + Send + 'static,
        on_done: impl FnOnce(&Result<Program>) + Send + 'static,
    ) -> Self {
        exit::before_background_build();
        let shared = Arc::new(Shared::default());
        let on_done = Mutex::new(Some(on_done));
        let finish = Arc::new({
            let shared = Arc::clone(&shared);
            move |result: thread::Result<Result<Program>>| {
                let on_done = lock(&on_done).take();
                shared.finish(result.and_then(|result| {
                    panic::catch_unwind(AssertUnwindSafe(|| {
                        on_done.map(|on_done| on_done(&result))
                    }))
                    .map(|_| result)
                }));
            }
        });
        let (builder, run) = build_thread({
            let finish = Arc::clone(&finish);
            move || {
                finish(panic::catch_unwind(AssertUnwindSafe(|| {
                    on_large_stack(work)
                })))
            }
        });
        if let Err(cause) = builder.spawn(run) {
            finish(Ok(Err(no_thread(cause))));
        }
        Self(shared)
    }

    /// Blocks until the build has ended and its closure has returned.
    ///
    /// # Errors
    /// The build's own.
    pub fn wait(self) -> Result<Program> {
        let progress = self
            .0
            .finished
            .wait_while(lock(&self.0.progress), |progress| !progress.finished);
        let outcome = progress
            .unwrap_or_else(PoisonError::into_inner)
            .outcome
            .take();
        deliver(outcome)
    }

    /// Blocks for at most `timeout`, and returns whether [`wait`](Self::wait) would now return at once.
    #[must_use]
    pub fn wait_timeout(&self, timeout: Duration) -> bool {
        let waited =
            self.0
                .finished
                .wait_timeout_while(lock(&self.0.progress), timeout, |progress| {
                    !progress.finished
                });
        waited.unwrap_or_else(PoisonError::into_inner).0.finished
    }
}

impl Shared {
    fn finish(&self, outcome: thread::Result<Result<Program>>) {
        let mut progress = lock(&self.progress);
        (progress.finished, progress.outcome) = (true, Some(outcome));
        let waker = progress.waker.take();
        drop(progress);
        self.finished.notify_all();
        if let Some(waker) = waker {
            waker.wake();
        }
    }
}

fn deliver(outcome: Option<thread::Result<Result<Program>>>) -> Result<Program> {
    let outcome =
        outcome.ok_or_else(|| Error::invalid("this build's result has been taken already"))?;
    outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
}

impl Future for PendingBuild {
    type Output = Result<Program>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let mut progress = lock(&self.0.progress);
        if !progress.finished {
            progress.waker = Some(context.waker().clone());
            return Poll::Pending;
        }
        let outcome = progress.outcome.take();
        drop(progress);
        Poll::Ready(deliver(outcome))
    }
}

impl fmt::Debug for PendingBuild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingBuild")
            .field("finished", &self.wait_timeout(Duration::ZERO))
            .finish()
    }
}
