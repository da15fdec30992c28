//! Reads a timeline back, and holds it to Chrome's trace event format as Perfetto takes it.

use serde_json::Value;
use std::collections::HashMap;
use std::fs;
use std::path::Path;

/// A complete event.
#[derive(Debug, Clone)]
pub struct Slice {
    /// Such as a kernel's.
    pub name: String,
    /// Such as `kernel` or `transfer`.
    pub category: String,
    /// The name of its row.
    pub track: String,
    /// In nanoseconds.
    pub start: u64,
    /// In nanoseconds.
    pub end: u64,
    /// Its `args`.
    pub details: Value,
}

/// From the earliest on. It panics unless each event has its fields and a named row, and those of
/// one row nest.
pub fn read(path: &Path) -> Vec<Slice> {
    let trace: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let mut tracks = HashMap::new();
    let mut slices = Vec::new();
    for event in trace["traceEvents"].as_array().unwrap() {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let nanoseconds =
            |key| (event[key].as_f64().filter(|time| *time >= 0.0).unwrap() * 1e3).round() as u64;
        let row = (event["pid"].as_u64().unwrap(), event["tid"].as_u64());
        match (
            event["ph"].as_str().unwrap(),
            event["name"].as_str().unwrap(),
        ) {
            ("M", "process_name") => assert!(event["args"]["name"].is_string()),
            ("M", "thread_name") => {
                assert!(tracks.insert(row, text(&event["args"]["name"])).is_none())
            }
            ("X", name) => slices.push((
                row,
                Slice {
                    name: name.to_owned(),
                    category: text(&event["cat"]),
                    track: tracks[&row].clone(),
                    start: nanoseconds("ts"),
                    end: nanoseconds("ts") + nanoseconds("dur"),
                    details: event["args"].clone(),
                },
            )),
            _ => panic!("an unknown kind of event: {event}"),
        }
    }
    slices.sort_by_key(|(_, slice)| (slice.start, u64::MAX - slice.end));
    let mut open_ends = HashMap::<_, Vec<u64>>::new();
    for (row, slice) in &slices {
        let ends = open_ends.entry(row).or_default();
        ends.retain(|&end| end > slice.start);
        assert!(
            ends.iter().all(|&end| slice.end <= end),
            "{slice:?} does not nest"
        );
        ends.push(slice.end);
    }
    slices.into_iter().map(|(_, slice)| slice).collect()
}

/// Those of one category.
pub fn of<'a>(slices: &'a [Slice], category: &str) -> Vec<&'a Slice> {
    Vec::from_iter(slices.iter().filter(|slice| slice.category == category))
}

/// How many kernels ran while a transfer did.
pub fn kernels_beside_transfers(slices: &[Slice]) -> usize {
    let transfers = of(slices, "transfer");
    let overlaps = |kernel: &&Slice| {
        (transfers.iter()).any(|other| other.start < kernel.end && kernel.start < other.end)
    };
    of(slices, "kernel").into_iter().filter(overlaps).count()
}
