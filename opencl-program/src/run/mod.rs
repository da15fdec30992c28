//! Running kernels: queues, buffers, and a launch with its checks.

mod launch;
mod memory;
mod queue;

pub use launch::{KernelArg, Local, WorkSize};
pub use memory::Buffer;
pub use queue::Queue;
