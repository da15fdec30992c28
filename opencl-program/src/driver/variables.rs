//! The environment variables that can change a driver's code.

use std::env;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Variables under a driver's prefixes that only say where to cache, what to print or which devices
/// to show.
const HARMLESS: &[&str] = &[
    "POCL_CACHE_DIR",
    "POCL_KERNEL_CACHE",
    "POCL_DEBUG",
    "POCL_DEVICES",
    "RUSTICL_ENABLE",
    "GPU_DEVICE_ORDINAL",
];

/// Compiler options that read a file, whose content we would not see.
const OPTIONS_THAT_READ_FILES: [&str; 3] = ["-include", "-imacros", "@"];

/// One driver's variables. Some drivers read them once and some at each build, so after a change
/// nobody can tell which values count.
pub struct DriverVariables {
    prefixes: &'static [&'static str],
    at_start: Vec<(String, String)>,
    have_changed: AtomicBool,
}

impl DriverVariables {
    /// Call it when the driver has just been loaded.
    pub fn new(prefixes: &'static [&'static str]) -> Self {
        Self {
            prefixes,
            at_start: read_environment(prefixes),
            have_changed: AtomicBool::new(false),
        }
    }

    /// The names and values as they are now, sorted. It also notices whether they have changed.
    pub fn read(&self) -> Vec<(String, String)> {
        let now = read_environment(self.prefixes);
        if now != self.at_start {
            self.have_changed.store(true, Relaxed);
        }
        now
    }

    /// Why the same values might give other code, as of the last [`read`](Self::read).
    pub fn uncacheable_reason(&self) -> Option<String> {
        if self.have_changed.load(Relaxed) {
            return Some(
                "the driver's environment variables have changed since it was loaded".to_owned(),
            );
        }
        let reads_a_file = |value: &str| {
            OPTIONS_THAT_READ_FILES
                .iter()
                .any(|option| value.contains(option))
        };
        let (name, _) = self
            .at_start
            .iter()
            .find(|(_, value)| reads_a_file(value))?;
        Some(format!("{name} makes the compiler read a file"))
    }
}

fn read_environment(prefixes: &[&str]) -> Vec<(String, String)> {
    let mut variables = Vec::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy();
        let is_the_drivers = prefixes.iter().any(|prefix| name.starts_with(prefix));
        if is_the_drivers && !HARMLESS.contains(&name.as_ref()) {
            variables.push((name.into_owned(), value.to_string_lossy().into_owned()));
        }
    }
    variables.sort();
    variables
}
