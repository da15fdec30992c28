//! Events. [`object`] is the type, [`ordering`] makes queues give and wait for them, and [`future`]
//! awaits one with the help of [`watcher`].

mod future;
mod object;
mod ordering;
mod watcher;

pub use future::EventFuture;
pub use object::Event;

pub(super) use ordering::WaitList;
