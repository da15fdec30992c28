//! Running kernels: queues, buffers, and a launch with its checks.

mod event;
mod launch;
mod memory;
mod queue;
mod queue_handle;

pub use event::{Event, EventFuture};
pub use launch::{KernelArg, Local, WorkSize};
pub use memory::Buffer;
pub use queue::Queue;
