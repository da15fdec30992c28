//! Awaiting an event.

use super::object::Event;
use super::watcher::Watch;
use crate::error::Result;
use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

/// What awaiting an [`Event`] polls. It gives what [`Event::wait`] would, and dropping it lets the
/// command go on. Polling never blocks, since it leaves the driver to another thread.
///
/// ```no_run
/// async fn finish(queue: &opencl_program::Queue) -> opencl_program::Result<()> {
///     queue.marker()?.await
/// }
/// ```
#[must_use = "a future does nothing unless it is awaited"]
pub struct EventFuture {
    event: Event,
    /// `None` before the first poll, and after the last.
    watch: Option<Arc<Watch>>,
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    fn into_future(self) -> EventFuture {
        EventFuture {
            event: self,
            watch: None,
        }
    }
}

impl IntoFuture for &Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    fn into_future(self) -> EventFuture {
        self.clone().into_future()
    }
}

impl Future for EventFuture {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.get_mut();
        let Some(watch) = &this.watch else {
            this.watch = Some(Watch::start(&this.event, context.waker())?);
            return Poll::Pending;
        };
        let outcome = ready!(watch.poll(context.waker()));
        this.watch = None;
        Poll::Ready(outcome)
    }
}

impl fmt::Debug for EventFuture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EventFuture").field(&self.event).finish()
    }
}
