//! A launch, its arguments and its checks.
//!
//! `Queue::launch` in [`submit`], and the [`builder`], both end in [`enqueue`]. That gives each
//! argument to [`set_argument`]. Under `OPENCL_PROGRAM_CHECK` they go by way of [`checked`].

mod argument;
mod argument_check;
mod builder;
mod checked;
mod enqueue;
mod set_argument;
mod submit;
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
