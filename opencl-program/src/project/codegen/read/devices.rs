//! Which devices a text is read for, and which of its mistakes count.

use super::reading::{Reading, Text};
use crate::error::{Error, ErrorKind, Result};
use crate::project::codegen::clang::{Bodies, Message};
use crate::text::{DeviceMacro, ResolvedSource, Severity};
use std::collections::HashSet;

/// Each takes a reading of its own.
pub const MAX_DEVICE_MACROS: usize = 256;

const IF_A_DRIVER_KNOWS_IT: &str = "if a driver knows this name, the program may need \
    `options = \"-cl-std=CL3.0\"` (the default here is 1.2), a default for a run-time define, or an \
    `#ifdef` of its extension around a vendor's function";

/// The directives for a device with Khronos' extensions and no others, apart from `flipped`.
pub fn usual_device(macros: &[DeviceMacro], flipped: &[&DeviceMacro]) -> String {
    let usual = macros.iter().map(DeviceMacro::as_usual);
    usual
        .chain(flipped.iter().map(|own| own.flipped()))
        .collect()
}

/// The usual device's reading, one for each of `macros` flipped, one with none of them, and one
/// with each vendor's alone. The first that has a draft is the one that Rust follows where they
/// differ.
pub fn read_for_each_device(text: Text<'_>, macros: &[DeviceMacro]) -> Result<Vec<Reading>> {
    if macros.len() > MAX_DEVICE_MACROS {
        let summary = format!("the source tests more than {MAX_DEVICE_MACROS} macros of drivers");
        return Err(Error::new(ErrorKind::Source, summary));
    }
    let mut readings = vec![text.read(usual_device(macros, &[]))?];
    // Some programs build only for certain vendors. The extensions are then flipped for one of
    // those.
    let mut vendor = None;
    for flipped in macros {
        let both = [vendor.filter(|_| flipped.is_from_khronos()), Some(flipped)];
        let both: Vec<_> = both.into_iter().flatten().collect();
        let reading = text.read(usual_device(macros, &both))?;
        if reading.draft.is_some() && readings.iter().all(|earlier| earlier.draft.is_none()) {
            vendor = Some(flipped);
        }
        readings.push(reading);
    }
    let plainest: String = macros.iter().map(DeviceMacro::as_on_the_plainest).collect();
    if macros.len() > 1 {
        readings.push(text.read(plainest.clone())?);
    }
    if macros.iter().any(DeviceMacro::is_from_khronos) {
        for vendor in macros.iter().filter(|own| !own.is_from_khronos()) {
            readings.push(text.read(plainest.clone() + &vendor.flipped())?);
        }
    }
    Ok(readings)
}

/// The mistakes that fail the program: those of the usual device if no device can have it, and
/// otherwise those that every device that can would find.
pub fn mistakes_in(readings: &[Reading], bodies: Bodies) -> Vec<Message> {
    let possible: Vec<_> = readings
        .iter()
        .filter(|reading| reading.draft.is_some())
        .collect();
    let Some((first, others)) = possible.split_first() else {
        return match bodies {
            Bodies::Parse => readings[0].errors.clone(),
            Bodies::Skip => readings[0].outer_errors.clone(),
        };
    };
    if bodies == Bodies::Skip {
        return Vec::new();
    }
    let offset_of = |message: &Message| message.position.map(|at| at.offset);
    let offsets_in = |reading: &&Reading| {
        let errors = reading
            .errors
            .iter()
            .filter(|message| message.severity == Severity::Error);
        errors.map(offset_of).collect()
    };
    let others: Vec<HashSet<_>> = others.iter().map(offsets_in).collect();
    let with_notes = first
        .errors
        .chunk_by(|_, next| next.severity != Severity::Error);
    let is_in_all =
        |error: &&[Message]| others.iter().all(|own| own.contains(&offset_of(&error[0])));
    with_notes.filter(is_in_all).flatten().cloned().collect()
}

/// `program` names it, with its combination.
pub fn rejected(program: &str, source: &ResolvedSource, errors: Vec<Message>) -> Error {
    let is_unknown_name = |message: &Message| {
        let signs = ["undeclared", "unknown type", "implicit declaration"];
        signs.iter().any(|sign| message.text.contains(sign))
            && !message.text.contains("did you mean")
    };
    let remark = errors.iter().any(is_unknown_name);
    let remark = remark.then(|| (Severity::Note, IF_A_DRIVER_KNOWS_IT.to_owned(), None));
    // Notes in clang's own header list the overloads of a built-in function, by the dozen.
    let worth_showing = errors
        .into_iter()
        .filter(|message| message.severity == Severity::Error || message.position.is_some())
        .map(|message| {
            let at = message.position.map(|at| (at.line, at.column));
            (message.severity, message.text, at)
        })
        .chain(remark);
    let summary = format!("libclang finds mistakes in {program}");
    Error::new(ErrorKind::Build, summary)
        .with_diagnostics(source.map.diagnostics_in_text(worth_showing))
}
