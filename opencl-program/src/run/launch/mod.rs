//! A launch, its arguments and its checks.

mod argument;
mod argument_check;
mod enqueue;
mod work_size;

pub use argument::{KernelArg, Local};
pub use work_size::WorkSize;
