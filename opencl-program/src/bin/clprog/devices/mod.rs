//! `clprog devices`.

#[cfg(not(windows))]
mod icd_files;
pub mod probe;
mod registered;
#[cfg(windows)]
mod registry;

use crate::failure::Failure;
use crate::output::Output;
use opencl_program::info::{DeviceInfo, InfoValue};
use opencl_program::{Device, Platform, platform_info, sys};
use serde_json::{Map, Value, json};

/// The JSON field, the label for people, and the query.
const FACTS: [(&str, &str, DeviceInfo); 8] = [
    ("type", "type", DeviceInfo::Type),
    ("version", "version", DeviceInfo::Version),
    ("driver", "driver", DeviceInfo::DriverVersion),
    ("language", "language", DeviceInfo::OpenclCVersion),
    ("compiler", "compiler", DeviceInfo::CompilerAvailable),
    ("linker", "linker", DeviceInfo::LinkerAvailable),
    ("il", "SPIR-V", DeviceInfo::IlVersion),
    (
        "built_in_kernels",
        "built-in kernels",
        DeviceInfo::BuiltInKernels,
    ),
];

pub fn run(out: &mut Output) -> Result<bool, Failure> {
    let loaded = sys::load();
    let library = loaded
        .as_ref()
        .ok()
        .and_then(|api| Some(api.path()?.to_string_lossy()));
    let attempts = loaded
        .as_ref()
        .err()
        .into_iter()
        .flat_map(sys::LoadError::attempts);
    let tried: Vec<Value> = attempts
        .map(|(name, reason)| json!({ "name": name.to_string_lossy(), "error": reason }))
        .collect();
    out.text(&format!(
        "library: {}",
        library.as_deref().unwrap_or("none")
    ));

    let mut drivers = registered::all();
    // A driver that crashes on loading would take us down with the loader.
    let crash = probe::problem_with(None)
        .map(|problem| format!("OpenCL cannot be used, because of one of its drivers: {problem}"));
    let mut platforms = Vec::new();
    if crash.is_none() {
        platforms = Platform::all().unwrap_or_default();
        for driver in drivers.iter_mut().filter(|driver| driver.problem.is_none()) {
            driver.problem = registered::why_not_loaded(driver);
        }
    }
    for driver in &drivers {
        let verdict = driver.problem.as_ref().map_or_else(
            || "loads".to_owned(),
            |problem| format!("FAILED: {problem}"),
        );
        out.text(&format!(
            "driver:  {} ({}): {verdict}",
            driver.library, driver.registered_in
        ));
    }
    let drivers = drivers.iter().map(
        |d| json!({ "library": d.library, "registered_in": d.registered_in, "error": d.problem }),
    );
    let drivers: Vec<Value> = drivers.collect();
    let platforms: Vec<Value> = platforms
        .into_iter()
        .enumerate()
        .map(|(index, p)| platform(index, p, out))
        .collect();
    let failure = crash.or_else(|| Some(Device::all().err()?.to_string()));
    if out.json {
        out.result(
            &json!({ "library": library, "tried": tried, "drivers": drivers, "platforms": platforms, "error": failure }),
            "",
        );
    }
    failure.map_or(Ok(true), |failure| Err(failure.into()))
}

fn platform(index: usize, platform: Platform, out: &mut Output) -> Value {
    let version = platform.info(platform_info::Version).unwrap_or_default();
    out.text(&format!(
        "\nplatform {index}: {platform} ({})",
        version.trim()
    ));
    let (devices, error) = platform.devices().map_or_else(
        |error| (Vec::new(), Some(error.to_string())),
        |found| (found, None),
    );
    if devices.is_empty() {
        let hint = if platform.name() == "rusticl" {
            ": set RUSTICL_ENABLE to your Gallium driver, such as llvmpipe"
        } else {
            ""
        };
        out.text(&format!(
            "  {}",
            error.clone().unwrap_or_else(|| format!("no device{hint}"))
        ));
    }
    let devices = devices
        .iter()
        .enumerate()
        .map(|(number, found)| device(&format!("{index}:{number}"), found, out));
    json!({ "name": platform.name(), "version": version, "devices": devices.collect::<Vec<_>>(), "error": error })
}

fn device(selector: &str, device: &Device, out: &mut Output) -> Value {
    out.text(&format!("  {selector}  {device}"));
    let mut facts = Map::from_iter([
        ("selector".to_owned(), json!(selector)),
        ("name".to_owned(), json!(device.name())),
    ]);
    for (field, label, query) in FACTS {
        let value = device.info(query).ok();
        let shown = match &value {
            Some(InfoValue::Bool(true)) => "yes".to_owned(),
            Some(InfoValue::List(items)) if !items.is_empty() => items
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(" "),
            None | Some(InfoValue::Bool(false) | InfoValue::List(_)) => "no".to_owned(),
            Some(other) => other.to_string(),
        };
        out.text(&format!("       {label:<17}{shown}"));
        facts.insert(
            field.to_owned(),
            value.as_ref().map_or(Value::Null, to_json),
        );
    }
    facts.into()
}

fn to_json(value: &InfoValue) -> Value {
    match value {
        InfoValue::Bool(value) => json!(value),
        InfoValue::List(items) => items.iter().map(to_json).collect(),
        other => json!(other.to_string()),
    }
}
