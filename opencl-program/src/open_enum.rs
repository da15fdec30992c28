//! A C enum as a Rust type.

/// Defines a type with a constant for each value that we know. A driver may give any other value,
/// so it is a struct around the number and not a Rust `enum`.
macro_rules! open_enum {
    ($(#[$meta:meta])* $name:ident($raw:ty) { $($variant:ident = $constant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name($raw);

        impl $name {
            $(
                #[doc = concat!("`", stringify!($constant), "`.")]
                // The cast is for `CL_HALF_FLOAT`, which the bindings have as a `cl_int`.
                pub const $variant: Self = Self(opencl_sys::$constant as $raw);
            )*

            /// From the C value, known or not.
            #[must_use]
            pub const fn from_raw(raw: $raw) -> Self {
                Self(raw)
            }

            /// The C value.
            #[must_use]
            pub const fn to_raw(self) -> $raw {
                self.0
            }
        }

        /// The name of the C constant.
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match *self {
                    $(Self::$variant => f.pad(stringify!($constant)),)*
                    Self(unknown) => write!(f, "{}({unknown})", stringify!($name)),
                }
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}
pub(crate) use open_enum;
