//! What a worker and its parent say to each other.
//!
//! Requests go down the worker's standard input, whose end also tells it that the parent is gone.
//! Drivers print to the other two streams, so a reply goes through a file in a private folder. The
//! worker's output carries only signals: lines that start with that folder's random name.

use crate::format::{StoredBinary, StoredDevice};
use crate::objects::DeviceChoice;
use crate::{BuildOptions, Device};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::path::{Path, PathBuf};

/// Set in a worker's environment, to the private folder.
pub const VARIABLE: &str = "OPENCL_PROGRAM_WORKER";
pub const REPLY_FILE: &str = "reply";

/// The worker is running. The messages are not a stable format, so the versions must be equal.
pub const READY: &str = concat!("ready ", env!("CARGO_PKG_VERSION"));
/// It has its context, and the time limit begins.
pub const STARTED: &str = "started";
/// The reply is in the file.
pub const DONE: &str = "done";

/// What each signal's line starts with.
pub fn signal_prefix(folder: &Path) -> String {
    format!(
        "{}: ",
        folder.file_name().unwrap_or_default().to_string_lossy()
    )
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub(crate) library: PathBuf,
    pub(crate) devices: Vec<StoredDevice>,
    pub(crate) text: ByteBuf,
    pub(crate) options: BuildOptions,
    pub(crate) unchecked: Vec<String>,
    pub(crate) with_code: bool,
}

impl Request {
    pub fn new(devices: &[Device], text: &[u8], options: &BuildOptions, with_code: bool) -> Self {
        let library = devices
            .first()
            .and_then(|device| device.platform().library().api().path());
        let unchecked = options.unchecked_text();
        let options = BuildOptions::from_items(options.items().to_vec());
        Self {
            library: library.map(Path::to_owned).unwrap_or_default(),
            devices: devices
                .iter()
                .map(|device| DeviceChoice::of(device).into())
                .collect(),
            text: ByteBuf::from(text),
            options,
            unchecked: unchecked.to_vec(),
            with_code,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Built(Vec<StoredBinary>),
    /// The compiler's verdict, with a log for each device.
    Rejected {
        code: i32,
        options: String,
        logs: Vec<ByteBuf>,
    },
    /// The worker could not get as far as a verdict.
    Failed(String),
}
