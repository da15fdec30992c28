//! What users store: archives, and builders and options saved through serde.
//!
//! Whatever a release has stored must open in every later one. So each stored version has plain
//! types of its own, which never change: [`archive_v1`] and [`builder_v1`]. The rest of the crate
//! uses *working* types, such as those in [`contents`], which may change freely.
//! [`convert`] goes between the two, [`encoding`] is what other folders call, and [`frame`] adds a
//! header and a checksum.
//!
//! `docs/contributing/formats.md` describes the bytes, and how to add a version.

mod archive_v1;
mod builder_v1;
mod contents;
mod convert;
mod encoding;
pub mod frame;

pub use contents::ArchivedBinary;

// A worker's messages reuse two of the frozen types.
pub(crate) use archive_v1::Binary as FrozenBinary;
pub(crate) use builder_v1::DeviceChoice as FrozenDevice;
pub(crate) use contents::{ArchiveContents, BuilderContents, Config};
pub(crate) use encoding::identity_bytes;
