//! A copy that goes on in the background, and owns its host memory meanwhile.

use super::host_buffer::HostBuffer;
use super::host_copy::HostCopy;
use super::ledger::Command;
use crate::driver::exit::InDriver;
use crate::error::{Error, Result};
use crate::run::event::{Event, EventFuture};
use bytemuck::Pod;
use std::fmt;
use std::mem::MaybeUninit;
use std::ops::DerefMut;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

/// Host memory that a [`Transfer`] can own: a [`HostBuffer`], a `Vec` or a boxed slice.
///
/// The driver uses the memory after the call has returned, so a borrow will not do. Forgetting the
/// transfer would end that borrow too soon:
///
/// ```compile_fail,E0277
/// # fn f(queue: &opencl_program::Queue, buffer: &opencl_program::Buffer<i32>) {
/// let mut values = [0; 4];
/// std::mem::forget(queue.start_read(buffer, 0, &mut values[..]));
/// # }
/// ```
///
/// Nor will an array, whose values move with it:
///
/// ```compile_fail,E0277
/// # fn f(queue: &opencl_program::Queue, buffer: &opencl_program::Buffer<i32>) {
/// queue.start_read(buffer, 0, [0; 4]);
/// # }
/// ```
#[diagnostic::on_unimplemented(
    message = "a transfer cannot own `{Self}` as its values of `{T}`",
    note = "pass a `HostBuffer`, a `Vec` or a boxed slice by value, or use `write` or `read_into`, which take a borrow and wait"
)]
pub trait HostMemory<T>: DerefMut<Target = [T]> + sealed::Sealed {}

mod sealed {
    /// The values stay where they are when their owner moves, and are never freed if it is
    /// forgotten.
    pub trait Sealed {}
}

impl<T> sealed::Sealed for HostBuffer<T> {}
impl<T> sealed::Sealed for Vec<T> {}
impl<T> sealed::Sealed for Box<[T]> {}
impl<T: Pod> HostMemory<T> for HostBuffer<T> {}
impl<T: Pod> HostMemory<T> for Vec<T> {}
impl<T: Pod> HostMemory<T> for Box<[T]> {}

/// A copy between the host and a device that is under way. It owns the host's memory, and gives it
/// back when you [`wait`](Self::wait) for it or `.await` it.
///
/// ```no_run
/// use opencl_program::{Buffer, HostBuffer, Queue, Result};
///
/// fn round_trip(queue: &Queue, buffer: &Buffer<f32>) -> Result<()> {
///     let frame = HostBuffer::filled(queue.context(), buffer.len(), 1.5)?;
///     let upload = queue.start_write(buffer, 0, frame)?;
///     let download = queue.start_read(buffer, 0, vec![0.0; buffer.len()])?;
///     // The host is free meanwhile.
///     let (frame, values) = (upload.wait()?, download.wait()?);
///     assert_eq!(frame[..], values[..]);
///     Ok(())
/// }
/// ```
///
/// Dropping it waits for the copy, and then frees the memory. Forgetting it leaks the memory.
#[must_use = "dropping a transfer waits for it, and frees its host memory"]
pub struct Transfer<H> {
    /// `None` once it has been given back. While the driver uses the values, Rust must not take a
    /// move of their owner for a use of them, as it may for a bare `Box`.
    host: Option<MaybeUninit<H>>,
    event: Event,
    command: Arc<Command>,
}

/// Why a [`Transfer`] failed, with its host memory if that is safe to use again.
///
/// `?` turns it into an [`Error`], and frees the memory.
pub struct TransferError<H> {
    error: Error,
    host: Option<H>,
}

impl<H> Transfer<H> {
    /// Starts the copy that `plan` gives for the number of values in `host`.
    ///
    /// # Safety
    /// The place of that copy has just so many values of `T`.
    pub(in crate::run) unsafe fn start<'a, T>(
        host: H,
        plan: impl FnOnce(usize) -> Result<HostCopy<'a>>,
    ) -> Result<Self, TransferError<H>>
    where
        H: HostMemory<T>,
    {
        let (turn, copy) = match plan(host.len()).and_then(|copy| Ok((copy.take_turn()?, copy))) {
            Ok(planned) => planned,
            Err(error) => return Err(TransferError::new(error, Some(host))),
        };
        let mut host = MaybeUninit::new(host);
        // SAFETY: it has just been given its value.
        let values = unsafe { host.assume_init_mut() }.as_mut_ptr();
        // SAFETY: it is our turn, and the caller vouches for the length. Nothing reaches the values
        // until the copy has ended, and if that is never known they are leaked.
        let event = match unsafe { copy.start(&turn, values.cast()) } {
            Ok(event) => event,
            Err(error) => {
                // SAFETY: it has its value, and the queue has no work left that could use it.
                let host = copy
                    .queue
                    .finish()
                    .ok()
                    .map(|()| unsafe { host.assume_init() });
                return Err(TransferError::new(error, host));
            }
        };
        let command = turn.keep();
        command.set_event(event.clone());
        let host = Some(host);
        let transfer = Self {
            host,
            event,
            command,
        };
        match copy.queue.handle().set_going() {
            Ok(()) => Ok(transfer),
            Err(error) => Err(TransferError::new(error, transfer.wait().ok())),
        }
    }

    /// The end of the copy. A launch on another queue can come
    /// [`after`](crate::LaunchBuilder::after) it, and its [`status`](Event::status) tells whether
    /// [`wait`](Self::wait) would block.
    #[must_use]
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Blocks until the copy has ended, and gives the host's memory back.
    ///
    /// # Errors
    /// If the copy failed, or the driver fails. After a failed read, the values may be old or new.
    pub fn wait(mut self) -> Result<H, TransferError<H>> {
        let outcome = self.event.wait();
        self.settle(outcome)
    }

    /// `outcome` is that of a wait for the event.
    fn settle(&mut self, outcome: Result<()>) -> Result<H, TransferError<H>> {
        // If the wait itself has failed, the driver may still be using the memory.
        let has_ended = outcome.is_ok() || self.event.has_ended();
        if has_ended {
            if outcome.is_err() {
                // The failure may have been ours, and only a wait makes the copy's bytes show.
                let _ = self.event.wait();
            }
            self.command.end();
        }
        let host = self.host.take().filter(|_| has_ended);
        // SAFETY: it has its value, which the driver has let go of.
        match (outcome, host.map(|host| unsafe { host.assume_init() })) {
            (Ok(()), Some(host)) => Ok(host),
            (Ok(()), None) => Err(TransferError::new(
                Error::invalid("the transfer has given its memory back already"),
                None,
            )),
            (Err(error), host) => Err(TransferError::new(error, host)),
        }
    }
}

impl<H> Drop for Transfer<H> {
    fn drop(&mut self) {
        // Once the process is exiting, the memory is leaked.
        if self.host.is_some()
            && let Some(_in_driver) = InDriver::try_enter()
        {
            let outcome = self.event.wait();
            drop(self.settle(outcome));
        }
    }
}

/// What awaiting a [`Transfer`] polls. Polling never blocks, but dropping it early waits for the
/// copy.
#[must_use = "a future does nothing unless it is awaited"]
pub struct TransferFuture<H> {
    end: EventFuture,
    transfer: Transfer<H>,
}

impl<H> IntoFuture for Transfer<H> {
    type Output = Result<H, TransferError<H>>;
    type IntoFuture = TransferFuture<H>;

    fn into_future(self) -> TransferFuture<H> {
        TransferFuture {
            end: self.event.clone().into_future(),
            transfer: self,
        }
    }
}

/// The memory's owner is never pinned.
impl<H> Unpin for TransferFuture<H> {}

impl<H> Future for TransferFuture<H> {
    type Output = Result<H, TransferError<H>>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let outcome = ready!(Pin::new(&mut self.end).poll(context));
        Poll::Ready(self.transfer.settle(outcome))
    }
}

impl<H> TransferError<H> {
    fn new(error: Error, host: Option<H>) -> Self {
        Self { error, host }
    }

    /// What went wrong.
    #[must_use]
    pub fn error(&self) -> &Error {
        &self.error
    }

    /// That, and the host's memory. The memory is `None`, and leaked, only if the driver could not
    /// tell whether it still uses it.
    #[must_use]
    pub fn into_parts(self) -> (Error, Option<H>) {
        (self.error, self.host)
    }
}

impl<H> From<TransferError<H>> for Error {
    fn from(failure: TransferError<H>) -> Self {
        failure.error
    }
}

impl<H> std::error::Error for TransferError<H> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.error.source()
    }
}

impl<H> fmt::Display for TransferError<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, f)
    }
}

impl<H> fmt::Debug for TransferError<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.error, f)
    }
}

impl<H> fmt::Debug for Transfer<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Transfer").field(&self.event).finish()
    }
}

impl<H> fmt::Debug for TransferFuture<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TransferFuture")
            .field(&self.transfer.event)
            .finish()
    }
}
