//! The six kinds of [`Image`](crate::Image), as types.
//!
//! Aliases such as [`Image2d`](crate::Image2d) name them for you. You need them only for
//! [`Context::image_formats`](crate::Context::image_formats), and in generic code.

use crate::objects::info::MemObjectType;
use std::fmt::Debug;

/// One of the types in this module.
pub trait ImageKind: sealed::Sealed + 'static {
    /// An image's size, or a place in it: an array with a number for each axis.
    type Size: Copy + Debug + Default + Eq + AsRef<[usize]> + AsMut<[usize]>;

    /// OpenCL's name for this kind.
    const TYPE: MemObjectType;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident = $constant:ident, $axes:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $name {}

        impl sealed::Sealed for $name {}

        impl ImageKind for $name {
            type Size = [usize; $axes];
            const TYPE: MemObjectType = MemObjectType::$constant;
        }
    )*};
}

kinds! {
    /// `image1d_t`, whose size is `[width]`.
    D1 = IMAGE1D, 1;
    /// `image1d_array_t`, whose size is `[width, layers]`.
    D1Array = IMAGE1D_ARRAY, 2;
    /// `image1d_buffer_t`, whose size is `[width]`.
    D1Buffer = IMAGE1D_BUFFER, 1;
    /// `image2d_t`, whose size is `[width, height]`.
    D2 = IMAGE2D, 2;
    /// `image2d_array_t`, whose size is `[width, height, layers]`.
    D2Array = IMAGE2D_ARRAY, 3;
    /// `image3d_t`, whose size is `[width, height, depth]`.
    D3 = IMAGE3D, 3;
}
