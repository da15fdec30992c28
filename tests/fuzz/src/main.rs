//! Fuzzes the parser that `FUZZ_TARGET` names.

#![no_main]

#[path = "../../src/properties.rs"]
mod properties;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
        Ok("includes") => properties::includes,
        Ok("options") => properties::options,
        Ok("logs") => properties::logs,
        Ok("archive") => properties::archive,
        Ok("manifest") => properties::manifest,
        _ => panic!("set FUZZ_TARGET to includes, options, logs, archive or manifest"),
    });

libfuzzer_sys::fuzz_target!(|data: &[u8]| TARGET(data));
