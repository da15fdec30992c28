//! Buffers, and what they share with images.
//!
//! - [`object`] is that shared state. Its [`ledger`] lists the commands on it, by which they take
//!   [`turns`].
//! - [`buffer`] is the typed array, which [`create`] makes with the help of [`room`].
//! - [`read_write`] has the copies to and from the host. Each is a [`host_copy`], which either
//!   blocks or becomes a [`transfer`]. [`on_device`] has the commands that stay on the device.
//! - A [`mapping`] and a [`host_buffer`] are both made by [`raw_mapping`].
//! - When launches are checked, buffers have [`guards`], and each launch has a [`watch`] on those.

mod buffer;
mod create;
mod guards;
mod host_buffer;
mod host_copy;
mod kept_slices;
mod ledger;
mod mapping;
mod object;
mod on_device;
mod raw_mapping;
mod read_write;
mod room;
mod sub_buffer;
mod transfer;
mod turns;
mod watch;

pub use buffer::Buffer;
pub use create::{BufferAccess, BufferBuilder};
pub use host_buffer::HostBuffer;
pub use mapping::{Mapping, MappingMut};
pub use read_write::Rect;
pub use transfer::{HostMemory, Transfer, TransferError, TransferFuture};

pub(super) use host_copy::{Direction, HostCopy, Place, Region};
pub(super) use ledger::ClaimKind;
pub(super) use object::{Memory, Parent};
pub(super) use room::{device_with_room, new_buffer, prepare_allocation, zeroed_vec};
pub(super) use watch::{Damage, Watch};
