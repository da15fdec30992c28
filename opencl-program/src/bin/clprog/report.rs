//! What `check` and `build` print for one file on one device.

use crate::output::{self, Output};
use opencl_program::{
    Bypass, CacheStatus, Device, Diagnostic, Error, Location, Origin, Program, program_info,
};
use serde_json::{Value, json};
use std::path::Path;

pub fn built(file: &Path, device: &Device, program: &Program, out: &mut Output) {
    let warnings = program.warnings().unwrap_or_default();
    let kernels = program.info(program_info::KernelNames).unwrap_or_default();
    let origin = match program.origin() {
        Origin::Cache => "cache",
        Origin::Archive => "archive",
        _ => "source",
    };
    let bypass = match program.cache_status() {
        CacheStatus::Bypassed(reason) if reason != Bypass::Off => Some(reason.to_string()),
        _ => None,
    };
    if !out.json {
        warnings.iter().for_each(output::draw);
        for note in program.notes() {
            output::complain("note", &note);
        }
    }

    let count = kernels.len();
    let plural = if count == 1 { "" } else { "s" };
    let mut text = format!(
        "ok      {} on {device}: {count} kernel{plural} from {origin}",
        file.display()
    );
    if let Some(reason) = &bypass {
        text += &format!("; not cached: {reason}");
    }
    let mut line = json_line(file, device, None, &warnings);
    line["origin"] = json!(origin);
    line["cache_bypass"] = json!(bypass);
    line["kernels"] = json!(kernels);
    out.result(&line, &text);
}

pub fn failed(file: &Path, device: &Device, error: &Error, out: &mut Output) {
    if !out.json {
        output::draw(&format_args!("error: {error:#}"));
    }
    let line = json_line(file, device, Some(error), error.diagnostics());
    out.result(&line, &format!("FAILED  {} on {device}", file.display()));
}

/// Every field, in order. Those that describe a program have their values for a failure.
fn json_line(
    file: &Path,
    device: &Device,
    error: Option<&Error>,
    diagnostics: &[Diagnostic],
) -> Value {
    let diagnostics: Vec<Value> = diagnostics.iter().map(diagnostic_json).collect();
    json!({
        "file": file.to_string_lossy(),
        "device": device.name(),
        "ok": error.is_none(),
        "origin": "source",
        "cache_bypass": null,
        "kernels": [],
        "error": error.map(Error::to_string),
        "diagnostics": diagnostics,
    })
}

pub fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let location = diagnostic.location();
    json!({
        "severity": diagnostic.severity().to_string(),
        "file": location.map(|location| location.file().to_string_lossy()),
        "line": location.map(Location::line),
        "column": location.and_then(Location::column),
        "message": diagnostic.message(),
    })
}
