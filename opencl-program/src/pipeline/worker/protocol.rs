//! What a worker and its parent say to each other.
//!
//! 1. The parent makes a private folder, and starts the worker with [`FOLDER_VARIABLE`] set to it.
//! 2. The worker signals [`READY`].
//! 3. The parent writes a [`Request`] to the worker's standard input.
//! 4. The worker makes a context and signals [`STARTED`]. The parent's time limit begins.
//! 5. The worker compiles, writes a [`Reply`] to [`REPLY_FILE`] in the folder, and signals
//!    [`DONE`].
//! 6. The parent sends the next request, or kills the worker. If the parent dies instead, the
//!    worker's standard input closes, and it exits.
//!
//! A request with no code skips [`STARTED`] and the compiling. A batch sends one first, so that no
//! program waits for a worker's context.
//!
//! Drivers print to standard output and standard error, which is why the reply goes through a file.
//! A signal is a line of output that starts with the folder's random name, which no driver prints.

use crate::format::{FrozenBinary, FrozenDevice};
use crate::objects::{CodeKind, Device, DeviceChoice};
use crate::text::BuildOptions;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::path::{Path, PathBuf};

pub const FOLDER_VARIABLE: &str = "OPENCL_PROGRAM_WORKER";
pub const REPLY_FILE: &str = "reply";

/// The messages are not a stable format, so both sides must have the same version.
pub const READY: &str = concat!("ready ", env!("CARGO_PKG_VERSION"));
pub const STARTED: &str = "started";
pub const DONE: &str = "done";

/// What each signal's line starts with.
pub fn signal_prefix(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default();
    format!("{}: ", name.to_string_lossy())
}

/// One program to compile. The worker reads no source file, unless the driver resolves the
/// includes.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// The OpenCL library that the parent has open.
    pub(super) library: PathBuf,
    pub(super) devices: Vec<FrozenDevice>,
    pub(super) kind: CodeKind,
    pub(super) code: ByteBuf,
    checked_options: BuildOptions,
    /// Serde refuses options that hold unchecked text, so it travels beside them.
    unchecked_text: Vec<String>,
}

impl Request {
    pub fn new(
        devices: &[Device],
        (kind, code): (CodeKind, &[u8]),
        options: &BuildOptions,
    ) -> Self {
        let library = devices
            .first()
            .and_then(|device| device.platform().library().api().path());
        Self {
            library: library.map(Path::to_owned).unwrap_or_default(),
            devices: devices
                .iter()
                .map(|device| DeviceChoice::of(device).into())
                .collect(),
            kind,
            code: ByteBuf::from(code),
            checked_options: BuildOptions::from_items(options.clone().into_items()),
            unchecked_text: options.unchecked_text().to_vec(),
        }
    }

    /// A request with no code, for which the worker only makes its context.
    pub(super) fn for_context(devices: &[Device]) -> Self {
        Self::new(devices, (CodeKind::Text, &[]), &BuildOptions::new())
    }

    /// The parent's options.
    pub(super) fn options(&self) -> BuildOptions {
        // SAFETY: the parent's caller has vouched for the text.
        let add = |options: BuildOptions, text| unsafe { options.unchecked(text) };
        (self.unchecked_text.iter()).fold(self.checked_options.clone(), add)
    }
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// A binary for each device.
    Built(Vec<FrozenBinary>),
    /// The compiler rejected the program. There is a log for each device.
    Rejected {
        code: i32,
        options: String,
        logs: Vec<ByteBuf>,
    },
    /// The worker could not get as far as the compiler's verdict, for this reason.
    Failed(String),
}
