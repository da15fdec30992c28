//! `clprog extract`.
//!
//! An archive may come from anyone. [`names`] makes a plain relative path of whatever it calls a
//! file, and [`folder`] writes there without following a link.

mod folder;
mod names;

use crate::failure::Failure;
use crate::output::{self, Output};
use folder::{Existing, Folder};
use opencl_program::{Archive, ArchivedBinary};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// An archive or a cache entry
    archive: PathBuf,
    /// The folder to write into. It is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace the files there that differ
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<bool, Failure> {
    let archive = match Archive::open(&args.archive) {
        Ok(archive) => archive,
        Err(error) => {
            output::complain("error", &error.to_string());
            let none = json!({ "ok": false, "options": null, "files": [], "binaries": [], "error": error.to_string() });
            out.only_as_json(&none);
            return Ok(false);
        }
    };
    let (names, texts): (Vec<&str>, Vec<&[u8]>) = archive.files().unzip();
    let binary_names: Vec<String> = archive.binaries().iter().map(file_name_of).collect();
    let paths = names::paths_for(&names, &binary_names);
    let codes = archive.binaries().iter().map(ArchivedBinary::code);
    let contents = texts.into_iter().chain(codes);
    let files: Vec<_> = paths.iter().map(PathBuf::as_path).zip(contents).collect();

    let folder = Folder {
        path: &args.output,
        existing: if args.force {
            Existing::Replace
        } else {
            Existing::Keep
        },
    };
    folder.write_all(&files)?;

    let shown = |path: &PathBuf| args.output.join(path).display().to_string();
    let written: Vec<String> = paths.iter().map(shown).collect();
    report(&archive, &written, out);
    Ok(true)
}

/// Such as `NVIDIA_H200.ptx`.
fn file_name_of(binary: &ArchivedBinary) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-';
    let words = binary.device().split(|c| !is_plain(c));
    let device: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let start = String::from_utf8_lossy(&binary.code()[..binary.code().len().min(1024)]);
    let is_ptx = start.starts_with("//") && start.contains("\n.target sm_");
    format!(
        "{}.{}",
        device.join("_"),
        if is_ptx { "ptx" } else { "bin" }
    )
}

/// `written` has the path of each source, and then of each binary.
fn report(archive: &Archive, written: &[String], out: &mut Output) {
    let options = archive.options().to_string();
    let shown_options = if options.is_empty() { "none" } else { &options };
    let mut text = format!("options: {shown_options}\n");
    let mut written = written.iter();
    let mut files = Vec::new();
    for ((name, _), path) in archive.files().zip(&mut written) {
        text += &format!("source: {path}\n");
        files.push(json!({ "name": name, "path": path }));
    }
    let mut binaries = Vec::new();
    for (binary, path) in archive.binaries().iter().zip(written) {
        let platform = binary.platform();
        let driver = binary.driver_version();
        text += &format!("binary: {path} ({platform}, driver {driver})\n");
        binaries.push(json!({
            "device": binary.device(),
            "platform": platform,
            "driver": driver,
            "path": path,
        }));
    }
    let json = json!({ "ok": true, "options": options, "files": files, "binaries": binaries, "error": null });
    out.result(&json, &text);
}
