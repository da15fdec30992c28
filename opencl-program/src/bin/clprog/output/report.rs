//! How one program has fared, in words and in JSON.

use super::diagnostics::{Novelty, complain};
use super::terminal::Output;
use crate::input::{Input, hint_for};
use opencl_program::{
    Bypass, CacheStatus, Device, Diagnostic, Error, Location, Origin, Program, program_info,
};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Prints a program's warnings and notes, and gives its result as JSON and in words.
pub fn describe_built(
    input: &Input,
    device: &Device,
    program: &Program,
    out: &mut Output,
) -> (Value, String) {
    let warnings = program.warnings().unwrap_or_default();
    let kernels = program.info(program_info::KernelNames).unwrap_or_default();
    let origin = match program.origin() {
        Origin::Cache => "cache",
        Origin::Archive => "archive",
        Origin::Il => "spirv",
        _ => "source",
    };
    let bypass = match program.cache_status() {
        CacheStatus::Bypassed(reason) if reason != Bypass::Off => Some(reason.to_string()),
        _ => None,
    };
    out.diagnostics.warnings(&input.file, &warnings);
    if !out.json {
        for note in program.notes() {
            complain("note", &note);
        }
    }

    let mut text = format!(
        "ok      {} on {device}: {} from {origin}",
        input.label(),
        counted(kernels.len(), "kernel")
    );
    if let Some(reason) = &bypass {
        text += &format!("; not cached: {reason}");
    }
    let mut line = json_on_device(input, device, None, &warnings);
    line["origin"] = json!(origin);
    line["cache_bypass"] = json!(bypass);
    line["kernels"] = json!(kernels);
    (line, text)
}

pub fn failed(input: &Input, device: &Device, error: &Error, out: &mut Output) {
    let mut text = format!("FAILED  {} on {device}", input.label());
    if draw_error(input, error, out) == Novelty::AllShown {
        text += ": its errors are shown above";
    }
    let line = json_on_device(input, device, Some(error.to_string()), error.diagnostics());
    out.verdict(&line, &text);
}

pub fn draw_error(input: &Input, error: &Error, out: &mut Output) -> Novelty {
    let novelty = out.diagnostics.error(&input.file, input.name(), error);
    if !out.json
        && novelty != Novelty::AllShown
        && let Some(hint) = hint_for(input, error.kind())
    {
        complain("note", &hint);
    }
    novelty
}

/// Every field, in order. Those that describe a program have their values for a failure.
fn json_on_device(
    input: &Input,
    device: &Device,
    error: Option<String>,
    diagnostics: &[Diagnostic],
) -> Value {
    json!({
        "file": input.file.to_string_lossy(),
        "program": input.name(),
        "combination": Value::from_iter(input.combination().iter().cloned()),
        "device": device.name(),
        "ok": error.is_none(),
        "origin": "source",
        "cache_bypass": null,
        "kernels": [],
        "error": error,
        "diagnostics": diagnostics_json(diagnostics),
    })
}

/// The fields of a command that needs no device. `files` are those that it has read.
pub fn json_without_device(
    input: &Input,
    error: Option<String>,
    diagnostics: &[Diagnostic],
    files: &[PathBuf],
) -> Value {
    let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
    json!({
        "file": input.file.to_string_lossy(),
        "program": input.name(),
        "ok": error.is_none(),
        "error": error,
        "diagnostics": diagnostics_json(diagnostics),
        "files": files,
    })
}

pub fn diagnostics_json(diagnostics: &[Diagnostic]) -> Vec<Value> {
    let include = |at: &Location| json!({ "file": at.file().to_string_lossy(), "line": at.line() });
    let one = |diagnostic: &Diagnostic| {
        let location = diagnostic.location();
        let included_from: Vec<Value> = diagnostic.included_from().iter().map(include).collect();
        json!({
            "severity": diagnostic.severity().to_string(),
            "file": location.map(|location| location.file().to_string_lossy()),
            "line": location.map(Location::line),
            "column": location.and_then(Location::column),
            "end_column": diagnostic.end_column(),
            "message": diagnostic.message(),
            "included_from": included_from,
        })
    };
    diagnostics.iter().map(one).collect()
}

/// Such as "1 kernel" or "2 kernels".
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}
