//! Awaiting an event.

use super::object::Event;
use super::watcher::Watch;
use crate::error::Result;
use crate::objects::info::EventStatus;
use std::pin::Pin;
use std::task::{Context, Poll};

/// What awaiting an [`Event`] polls. It gives what [`Event::wait`] would, and dropping it lets the
/// command go on.
///
/// ```no_run
/// async fn finish(queue: &opencl_program::Queue) -> opencl_program::Result<()> {
///     queue.marker()?.await
/// }
/// ```
#[derive(Debug)]
#[must_use = "a future does nothing unless it is awaited"]
pub struct EventFuture {
    event: Event,
    /// `None` until it is first found pending.
    watch: Option<Watch>,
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

impl Future for EventFuture {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { event, watch } = self.get_mut();
        if event.status()? == EventStatus::COMPLETE {
            return Poll::Ready(Ok(()));
        }
        let watch = watch.get_or_insert_with(|| Watch::new(event));
        watch.wake_at_end(event, context.waker())?;
        Poll::Pending
    }
}
