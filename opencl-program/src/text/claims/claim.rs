//! One statement about a program.

/// Defines [`Claim`], whose every field is a text, and the method that changes them all.
macro_rules! claims {
    ($($(#[$doc:meta])* $variant:ident { $($field:ident),* },)*) => {
        /// One row of a generated module's claims. Types are spelt without `typedef`s.
        ///
        /// A row that has a `when` begins a declaration, and the rows after it belong to that.
        /// `when` is a condition for an `#if`: empty if the declaration is always there, and `0` if
        /// this combination lacks it. `at` is its line, a space and its file, or is empty.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "each variant explains its fields")]
        pub enum Claim<T> {
            $($(#[$doc])* $variant { $($field: T),* },)*
        }

        impl<T> Claim<T> {
            pub(crate) fn map<'a, U>(&'a self, mut change: impl FnMut(&'a T) -> U) -> Claim<U> {
                match self {
                    $(Self::$variant { $($field),* } => {
                        Claim::$variant { $($field: change($field)),* }
                    })*
                }
            }
        }
    };
}

claims! {
    /// A number that Rust has as a `const`. `value` is a literal of C.
    Constant { name, value, at, when },
    /// A number that Rust asks the built program for.
    Reported { name, when },
    /// A `typedef`.
    Alias { name, c_type, at, when },
    /// A struct, union or enum of `size` bytes.
    Type { name, size, at, when },
    /// The `typedef` after which Rust calls it.
    Typedef { name },
    /// One of its fields. The path leads through types that have no name, as `a[0].b` does.
    Field { path, c_type, offset },
    /// It has no other field, not even where Rust has padding. These start with a designator such
    /// as
    /// `.a = 0`, and initialize each field from that one on.
    NoOtherField { initializers },
    /// One of an enum's constants.
    Enumerator { name, value },
    /// A kernel. If it may be missing, `only` says in words where it is not.
    Kernel { name, only, at, when },
    /// Its next parameter. `c_type` is empty if this combination lacks it, and `only` is as above.
    Parameter { name, c_type, only },
    /// That parameter is a struct by value that is packed, or holds one. `name` is empty if this
    /// combination lacks it.
    Packed { name },
    /// The `reqd_work_group_size` that Rust has as a `const`, such as `[8, 8, 1]`.
    GroupSize { size },
    /// A macro of the source's that would replace a word in the claims about types and kernels.
    InTheWay { name },
}

impl Claim<&str> {
    /// Its `when`, if it begins a declaration.
    pub(crate) fn when(&self) -> Option<&str> {
        match self {
            Self::Constant { when, .. }
            | Self::Reported { when, .. }
            | Self::Alias { when, .. }
            | Self::Type { when, .. }
            | Self::Kernel { when, .. } => Some(when),
            Self::InTheWay { .. } => Some(""),
            _ => None,
        }
    }

    /// The same with an empty `at`.
    #[cfg(feature = "codegen")]
    pub(crate) fn without_place(mut self) -> Self {
        if let Self::Constant { at, .. }
        | Self::Alias { at, .. }
        | Self::Type { at, .. }
        | Self::Kernel { at, .. } = &mut self
        {
            *at = "";
        }
        self
    }

    /// Splits `rows` into declarations, each with at least its first row.
    pub(crate) fn declarations(rows: &[Self]) -> impl Iterator<Item = &[Self]> {
        rows.chunk_by(|_, next| next.when().is_none())
    }
}
