//! Versions, and the answer to a query that is chosen at run time.

use crate::error::{Error, Result};
use opencl_sys as sys;
use std::fmt;

/// Any query's answer, for printing.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InfoValue {
    /// Yes or no.
    Bool(bool),
    /// A count or a size.
    Number(u64),
    /// A string, or the name of an enum value, a mask or an object.
    Text(String),
    /// A binary or a module.
    Bytes(Vec<u8>),
    /// Several values.
    List(Vec<InfoValue>),
}

impl fmt::Display for InfoValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
            Self::Bytes(bytes) => write!(f, "{} bytes", bytes.len()),
            Self::List(values) => {
                let texts: Vec<String> = values.iter().map(Self::to_string).collect();
                write!(f, "[{}]", texts.join(", "))
            }
        }
    }
}

/// A version of OpenCL, a language or an extension. Later ones compare greater.
#[doc(alias = "cl_version")]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(sys::cl_version);

impl Version {
    pub(crate) const V1_0: Self = Self::new(1, 0, 0);
    pub(crate) const V1_1: Self = Self::new(1, 1, 0);
    pub(crate) const V1_2: Self = Self::new(1, 2, 0);
    pub(crate) const V2_0: Self = Self::new(2, 0, 0);
    pub(crate) const V2_1: Self = Self::new(2, 1, 0);
    pub(crate) const V2_2: Self = Self::new(2, 2, 0);
    pub(crate) const V3_1: Self = Self::new(3, 1, 0);

    /// From its three numbers, which have 10, 10 and 12 bits.
    #[must_use]
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self(sys::CL_MAKE_VERSION(major, minor, patch))
    }

    pub(crate) const fn from_raw(raw: sys::cl_version) -> Self {
        Self(raw)
    }

    /// The first number.
    #[must_use]
    pub const fn major(self) -> u32 {
        sys::CL_VERSION_MAJOR(self.0)
    }

    /// The second number.
    #[must_use]
    pub const fn minor(self) -> u32 {
        sys::CL_VERSION_MINOR(self.0)
    }

    /// The third number.
    #[must_use]
    pub const fn patch(self) -> u32 {
        sys::CL_VERSION_PATCH(self.0)
    }

    /// Reads `OpenCL 1.2 and the vendor's words`. Anything else counts as 1.0, which allows the
    /// least.
    pub(crate) fn parse(text: &str) -> Self {
        let after_name = text.strip_prefix("OpenCL ").unwrap_or("");
        let mut numbers = after_name
            .split(|c: char| !c.is_ascii_digit())
            .map(str::parse);
        match (numbers.next(), numbers.next()) {
            (Some(Ok(major)), Some(Ok(minor))) => Self::new(major, minor, 0).max(Self::V1_0),
            _ => Self::V1_0,
        }
    }

    /// Refuses `what`, which came with the version `since`, if this one is older.
    #[inline]
    pub(crate) fn require(self, what: &str, since: Self) -> Result<()> {
        if self >= since {
            Ok(())
        } else {
            Err(self.too_old(what, since))
        }
    }

    #[cold]
    fn too_old(self, what: &str, since: Self) -> Error {
        Error::unsupported(format!(
            "{what} needs OpenCL {since}, and this platform or device has {self}"
        ))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major(), self.minor())?;
        if self.patch() == 0 {
            Ok(())
        } else {
            write!(f, ".{}", self.patch())
        }
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An extension, language or built-in kernel, with its version.
#[doc(alias = "cl_name_version")]
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct NameVersion {
    name: String,
    version: Version,
}

impl NameVersion {
    pub(crate) fn new(name: String, version: sys::cl_version) -> Self {
        Self {
            name,
            version: Version(version),
        }
    }

    /// The name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The version.
    #[must_use]
    pub fn version(&self) -> Version {
        self.version
    }
}

impl fmt::Display for NameVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}
