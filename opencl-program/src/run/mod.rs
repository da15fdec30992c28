//! Running kernels: queues, buffers, and a launch with its checks.

mod argument;
mod argument_check;
mod buffer;
mod launch;
mod queue;
mod work_size;

pub use argument::{KernelArg, Local};
pub use buffer::Buffer;
pub use queue::Queue;
pub use work_size::WorkSize;
