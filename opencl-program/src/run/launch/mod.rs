//! A launch, its arguments and its checks.
//!
//! `Queue::launch` and the [`builder`] both end in [`enqueue`], which gives each argument to
//! [`set_argument`].

mod argument;
mod argument_check;
mod builder;
mod enqueue;
mod set_argument;
mod suggestion;
mod timing;
mod typed;
mod usage;
mod work_size;

pub use argument::{KernelArg, Local, NullBuffer, RawArg};
pub use builder::LaunchBuilder;
pub use timing::Timing;
pub use typed::{BufferArg, ImageArg, LocalArray};
pub use work_size::WorkSize;
