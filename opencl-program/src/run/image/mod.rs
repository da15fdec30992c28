//! Images and samplers.
//!
//! [`object`] is the typed `Image`, and [`layout`] is all that we know of one without its types,
//! with the checks against a device. [`formats`] knows what a pixel holds.

mod create;
mod formats;
pub mod image_kind;
mod layout;
mod object;
mod on_device;
mod sampler;
mod transfer;

pub use layout::ImageAccess;
pub use object::{Image, Image1d, Image1dArray, Image1dBuffer, Image2d, Image2dArray, Image3d};
pub use sampler::{Coordinates, Sampler};

pub(super) use layout::ImageLayout;
