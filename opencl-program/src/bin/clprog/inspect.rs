//! `clprog inspect`.

use crate::failure::Failure;
use crate::output::{self, Output};
use opencl_program::Archive;
use serde_json::json;
use std::path::Path;

pub fn run(path: &Path, out: &mut Output) -> Result<bool, Failure> {
    let archive = match Archive::open(path) {
        Ok(archive) => archive,
        Err(error) => {
            output::complain("error", &error.to_string());
            return Ok(false);
        }
    };
    let options = archive.options().to_string();
    let mut text = format!(
        "options: {}\n",
        if options.is_empty() { "none" } else { &options }
    );
    let mut files = Vec::new();
    let mut binaries = Vec::new();
    for (name, content) in archive.files() {
        text += &format!("source: {name} ({} bytes)\n", content.len());
        files.push(json!({ "name": name, "bytes": content.len() }));
    }
    for binary in archive.binaries() {
        let device = binary.device();
        let platform = binary.platform();
        let driver = binary.driver_version();
        let bytes = binary.code().len();
        let kernels: Vec<&str> = binary.kernels().collect();
        text += &format!(
            "binary: {device} ({platform}, driver {driver}), {bytes} bytes\n  kernels: {}\n",
            kernels.join(", ")
        );
        binaries.push(
            json!({ "device": device, "platform": platform, "driver": driver, "bytes": bytes, "kernels": kernels }),
        );
    }
    for (kind, list) in [("source", &files), ("binary", &binaries)] {
        if list.is_empty() {
            text += &format!("{kind}: none\n");
        }
    }
    out.result(
        &json!({ "options": options, "files": files, "binaries": binaries }),
        &text,
    );
    Ok(true)
}
