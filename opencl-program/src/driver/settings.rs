//! What can change a driver's code from outside a program: its environment variables, and its
//! settings files.
//!
//! These go into a device's identity, and so into archives. A variable may hold a secret, so only a
//! hash of its value leaves this file.

use super::quirks::Quirks;
use super::settings_files::read_settings;
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A name, and the hash of its value.
pub type Setting = (String, String);

/// Starts of the names under a driver's prefixes that only say where to cache, what to print, which
/// devices to show, or how many threads and how much memory to use.
const HARMLESS: &[&str] = &[
    "AMD_COMGR_CACHE",
    "AMD_COMGR_EMIT_VERBOSE_LOGS",
    "AMD_COMGR_REDIRECT_LOGS",
    "AMD_COMGR_SAVE_TEMPS",
    "AMD_COMGR_TIME_STATISTICS",
    "CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE",
    "CL_CONFIG_CPU_FORCE_MAX_MEM_ALLOC_SIZE",
    "CL_CONFIG_CPU_TBB_NUM_WORKERS",
    "CL_CONFIG_LOG_FILE",
    "CLVK_CACHE_DIR",
    "CLVK_LOG",
    "GPU_DEVICE_ORDINAL",
    "GPU_MAX_ALLOC_PERCENT",
    "GPU_MAX_HEAP_SIZE",
    "GPU_MAX_HW_QUEUES",
    "GPU_SINGLE_ALLOC_PERCENT",
    "GPU_USE_SYNC_OBJECTS",
    "NEO_CACHE_",
    "OCLGRIND_DATA_RACES",
    "OCLGRIND_GLOBAL_MEM_SIZE",
    "OCLGRIND_LOG",
    "OCLGRIND_MAX_ERRORS",
    "OCLGRIND_NUM_THREADS",
    "POCL_AFFINITY",
    "POCL_CACHE_DIR",
    "POCL_CPU_MAX_CU_COUNT",
    "POCL_CPU_MIN_CU_COUNT",
    "POCL_DEBUG",
    "POCL_DEVICES",
    "POCL_KERNEL_CACHE",
    "POCL_MAX_COMPUTE_UNITS",
    "POCL_MAX_PTHREAD_COUNT",
    "POCL_MEMORY_LIMIT",
    "POCL_PLATFORM_NAME_OVERRIDE",
    "POCL_PTHREAD_MIN_THREADS",
    "POCL_SIGFPE_HANDLER",
    "POCL_SIGUSR2_HANDLER",
    "POCL_STARTUP_DELAY",
    "POCL_TRACING",
    "RUSTICL_ENABLE",
];

/// The name under which all settings files stand. No variable has it, since it holds a `=`.
const FILES: &str = "=files";
/// What a hashed value starts with.
const HASHED: &str = "blake3:";

/// One driver's settings. Some drivers read them once and some at each build, so after a change
/// nobody can tell which values count.
pub struct DriverSettings {
    quirks: &'static Quirks,
    files: Vec<PathBuf>,
    at_start: Vec<Setting>,
    /// A variable or settings file that makes the compiler read a file.
    names_a_file: Option<String>,
    /// One that makes it search a folder.
    names_a_folder: Option<String>,
    have_changed: AtomicBool,
}

impl DriverSettings {
    /// Call it when the driver has just been loaded. `library` is the driver's own file.
    pub fn new(quirks: &'static Quirks, library: Option<&Path>) -> Self {
        let places = quirks.settings_files.iter();
        let files: Vec<_> = places.filter_map(|file| file.path(library)).collect();
        let file_lines = String::from_utf8_lossy(&read_settings(&files)).replace('=', " ");
        let mut settings = read_environment(quirks);
        settings.push(("a settings file".to_owned(), file_lines));
        let first_that = |test: fn(&str) -> bool| {
            let found = settings.iter().find(|(_, value)| test(value));
            found.map(|(name, _)| name.clone())
        };
        Self {
            quirks,
            at_start: read_all(quirks, &files),
            files,
            names_a_file: first_that(reads_a_file),
            names_a_folder: first_that(searches_a_folder),
            have_changed: AtomicBool::new(false),
        }
    }

    /// The settings as they are now, sorted. It also notices whether they have changed.
    pub fn read(&self) -> Vec<Setting> {
        let now = read_all(self.quirks, &self.files);
        if now != self.at_start {
            self.have_changed.store(true, Relaxed);
        }
        now
    }

    /// A variable or settings file that has `-I` or the like.
    pub fn adds_include_folder(&self) -> Option<&str> {
        self.names_a_folder.as_deref()
    }

    /// Why the same settings might give other code, as of the last [`read`](Self::read).
    pub fn uncacheable_reason(&self) -> Option<String> {
        if self.have_changed.load(Relaxed) {
            let reason = "the driver's environment variables or settings files have changed since it was loaded";
            return Some(reason.to_owned());
        }
        let name = self.names_a_file.as_ref()?;
        Some(format!("{name} makes the compiler read a file"))
    }
}

/// Stored settings in today's form. The first release stored plain values, and some variables that
/// are not the driver's.
pub fn migrate_settings(stored: &[Setting], quirks: &Quirks) -> Vec<Setting> {
    let migrate = |(name, value): &Setting| {
        if value.starts_with(HASHED) {
            return Some((name.clone(), value.clone()));
        }
        has_drivers_prefix(name, quirks).then(|| (name.clone(), hash(value.as_bytes())))
    };
    stored.iter().filter_map(migrate).collect()
}

/// What differs between the `stored` settings of a binary and the `current` ones: the name of each
/// variable, and words for the settings files. With none, the binary suits.
pub fn differing_settings(stored: &[Setting], current: &[Setting], quirks: &Quirks) -> Vec<String> {
    let stored = migrate_settings(stored, quirks);
    let has = |settings: &[Setting], name: &str| settings.iter().any(|(own, _)| own == name);
    // Earlier releases recorded some variables that do not matter, and left out some that do.
    let can_be_compared = |name: &str| {
        if name == FILES || quirks.named_variables.contains(&name) {
            has(&stored, name)
        } else if has_drivers_prefix(name, quirks) {
            true
        } else if is_camel_case(name) {
            // The first release recorded neither debug keys nor settings files.
            has(&stored, FILES)
        } else {
            has(current, name) && has(&stored, name)
        }
    };
    let only_stored = stored.iter().filter(|own| !current.contains(own));
    let only_current = current.iter().filter(|own| !stored.contains(own));
    let names: BTreeSet<&str> = (only_stored.chain(only_current))
        .map(|(name, _)| name.as_str())
        .filter(|name| can_be_compared(name))
        .collect();
    let in_words = |name| {
        if name == FILES {
            "the driver's settings files"
        } else {
            name
        }
    };
    names.into_iter().map(in_words).map(str::to_owned).collect()
}

fn read_all(quirks: &Quirks, files: &[PathBuf]) -> Vec<Setting> {
    let mut settings = read_environment(quirks);
    for (_, value) in &mut settings {
        *value = hash(value.as_bytes());
    }
    if !quirks.settings_files.is_empty() {
        settings.push((FILES.to_owned(), hash(&read_settings(files))));
    }
    settings.sort();
    settings
}

/// The driver's variables, with their plain values.
fn read_environment(quirks: &Quirks) -> Vec<(String, String)> {
    let reads_debug_keys = quirks.debug_keys_switch.and_then(env::var_os).is_some();
    let mut variables = Vec::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy();
        if has_drivers_prefix(&name, quirks) || (reads_debug_keys && is_camel_case(&name)) {
            variables.push((name.into_owned(), value.to_string_lossy().into_owned()));
        }
    }
    // These are there even when they are not set. So their absence shows an earlier release's
    // record.
    for &name in quirks.named_variables {
        let value = env::var_os(name).unwrap_or_default();
        variables.push((name.to_owned(), value.to_string_lossy().into_owned()));
    }
    variables
}

fn has_drivers_prefix(name: &str, quirks: &Quirks) -> bool {
    let starts_with = |prefix: &&str| name.starts_with(prefix);
    quirks.variable_prefixes.iter().any(starts_with) && !HARMLESS.iter().any(starts_with)
}

fn is_camel_case(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

/// Whether `value` has a compiler option that reads a file, whose content we would not see.
fn reads_a_file(value: &str) -> bool {
    option_words(value).any(|word| {
        let includes = word.contains("-include") || word.contains("-imacros");
        word.starts_with('@') || (word.starts_with('-') && includes)
    })
}

fn searches_a_folder(value: &str) -> bool {
    option_words(value).any(|word| word.starts_with("-I") || word.starts_with("-i"))
}

/// The words of `value`, each without the quote that may open it.
fn option_words(value: &str) -> impl Iterator<Item = &str> {
    let words = value.split_whitespace();
    words.map(|word| word.trim_start_matches(['"', '\'']))
}

fn hash(value: &[u8]) -> String {
    format!("{HASHED}{}", blake3::hash(value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::quirks::{Family, Release};

    fn plain(name: &str, value: &str) -> Setting {
        (name.to_owned(), value.to_owned())
    }

    fn hashed(name: &str, value: &str) -> Setting {
        (name.to_owned(), hash(value.as_bytes()))
    }

    fn differences(family: Family, stored: &[Setting], current: &[Setting]) -> Vec<String> {
        differing_settings(stored, current, &family.quirks(Release::UNKNOWN))
    }

    #[test]
    fn first_releases_settings_match_by_the_drivers_own_variables() {
        let stored = [plain("CL_CONFIG_A", "1"), plain("NEO4J_PASSWORD", "x")];
        let current = |value| [hashed(FILES, ""), hashed("CL_CONFIG_A", value)];
        assert!(differences(Family::IntelCpu, &stored, &current("1")).is_empty());
        for (stored, value) in [(&stored[..], "2"), (&[], "1")] {
            let found = differences(Family::IntelCpu, stored, &current(value));
            assert_eq!(found, ["CL_CONFIG_A"]);
        }
    }

    #[test]
    fn todays_settings_match_only_with_their_files() {
        let found = differences(
            Family::IntelCpu,
            &[hashed(FILES, "a")],
            &[hashed(FILES, "b")],
        );
        assert_eq!(found, ["the driver's settings files"]);
    }

    #[test]
    fn variable_is_compared_only_if_it_matters_and_was_recorded() {
        let denormals = |value| [hashed("AMD_GPU_FORCE_SINGLE_FP_DENORM", value)];
        let earlier = [hashed("GPU_MAX_HEAP_SIZE", "90"), hashed("POCL_X", "1")];
        assert!(differences(Family::Amd, &earlier, &denormals("1")).is_empty());
        let found = differences(Family::Amd, &denormals(""), &denormals("1"));
        assert_eq!(found, ["AMD_GPU_FORCE_SINGLE_FP_DENORM"]);
        // An archive does not tell a renamed driver's vendor.
        assert!(differences(Family::Unknown, &[], &denormals("")).is_empty());
    }

    #[test]
    fn only_an_option_reads_a_file() {
        for value in ["-w -include a.h", "@flags", "-Wp,-imacros,a.h"] {
            assert!(reads_a_file(value), "{value}");
        }
        for value in ["a@b", "-DMAIL=a@b", "/opt/no-include"] {
            assert!(!reads_a_file(value), "{value}");
        }
    }
}
