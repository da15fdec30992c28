//! Compiling in another process. [`protocol`] describes the conversation.
//!
//! [`settings`] is the public [`Worker`]. In the parent, a job hands its request to a [`slot`],
//! which starts or reuses a [`process`]. In that process, [`child`] does the work.

mod child;
mod process;
mod protocol;
mod settings;
mod slot;

pub use protocol::Request;
pub use settings::Worker;
pub use slot::WorkerSlot;
