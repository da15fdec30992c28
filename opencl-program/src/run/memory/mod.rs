//! Buffers, and what they share with images.
//!
//! [`object`] keeps two queues off the same bytes. [`transfer`] has the commands that reach the
//! host, and [`on_device`] those that do not.

mod buffer;
mod kept_slices;
mod object;
mod on_device;
mod room;
mod sub_buffer;
mod transfer;

pub use buffer::Buffer;

pub(super) use buffer::zeroed_vec;
pub(super) use object::{Memory, Parent};
pub(super) use room::{device_with_room, prepare_allocation};
