//! What an event of the timeline can be.

use super::file::Json;
use std::fmt;
use std::panic::Location;

/// What a command in a queue does.
pub enum Work {
    Launch {
        kernel: String,
        /// Its size and group size, in words.
        size: String,
        caller: &'static Location<'static>,
    },
    Transfer {
        /// Such as "write" or "fill".
        name: &'static str,
        route: Route,
        bytes: usize,
    },
}

/// Where a transfer's bytes go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    ToDevice,
    ToHost,
    OnDevice,
    /// On some drivers, mapping and unmapping copy nothing.
    Mapped,
}

/// What a thread of the host does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SpanKind {
    /// A builder's compile, with saving the result.
    Build,
    BuildInWorker,
    CacheHit,
    /// Making a program of an archive's or a worker's binaries.
    Load,
    /// A driver's call to build, compile or link. It may lie within one of the others.
    DriverCall,
}

impl Work {
    pub fn transfer(name: &'static str, route: Route, bytes: usize) -> Self {
        Self::Transfer { name, route, bytes }
    }
}

/// Its fields of a trace event.
impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Launch {
                kernel,
                size,
                caller,
            } => write!(
                f,
                r#""name":{},"cat":"kernel","args":{{"size":{},"launched at":{}}}"#,
                Json(kernel),
                Json(size),
                Json(&caller.to_string())
            ),
            Self::Transfer { name, bytes, .. } => write!(
                f,
                r#""name":"{name}","cat":"transfer","args":{{"bytes":{bytes}}}"#
            ),
        }
    }
}
