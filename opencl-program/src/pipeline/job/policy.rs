//! The rules for when a cache may be used: ours, and the driver's own.
//!
//! A cache is sound only if its key holds everything that decides the code. Ours holds the text,
//! the flags, the device's identity, the driver's build, and the headers that the driver may find.

use crate::driver::Quirks;
use crate::objects::{Bypass, Platform};
use crate::pipeline::cache::Cache;
use crate::text::{BuildOptions, ResolvedSource, Uncacheable};

/// Why our cache must be neither read nor written. The first rule that applies gives the reason.
/// A SPIR-V module has no `source`.
pub fn bypass_reason(
    source: Option<&ResolvedSource>,
    options: &BuildOptions,
    platform: Platform,
) -> Option<Bypass> {
    // Unchecked text may make the compiler read any file.
    if options.has_unchecked() {
        return Some(Bypass::UncheckedOptions);
    }
    let uncacheable = source.and_then(|source| source.uncacheable.as_ref());
    // The headers are not in the text.
    if let Some(Uncacheable::DriverIncludes(reason)) = uncacheable {
        return Some(Bypass::DriverIncludes(reason.clone()));
    }
    // The code holds the time of the build.
    if let Some(Uncacheable::Clock(name)) = uncacheable {
        return Some(Bypass::Clock((*name).to_owned()));
    }
    why_settings_fall_short(source, platform).map(Bypass::DriverVariable)
}

/// The key holds the values of the driver's variables. That is not enough if they have changed
/// since the driver was loaded, or if one leads it to files that we do not see.
fn why_settings_fall_short(source: Option<&ResolvedSource>, platform: Platform) -> Option<String> {
    let settings = platform.settings();
    if source.is_some_and(ResolvedSource::lacks_optional_header)
        && let Some(name) = settings.adds_include_folder()
    {
        return Some(format!(
            "{name} adds a folder in which `__has_include` looks"
        ));
    }
    settings.uncacheable_reason()
}

/// Why a cache that is on, and would be sound, is still not used on this driver.
pub fn bypass_for_driver(quirks: &Quirks, cache: &Cache) -> Option<Bypass> {
    let is_on_by_default = cache.folder().is_some() && !cache.always_saves();
    (quirks.quotes_source_at_run_time && is_on_by_default).then_some(Bypass::SourceWanted)
}

/// Whether the driver's own cache must be kept from answering.
pub fn must_defeat_driver_cache(
    source: &ResolvedSource,
    options: &BuildOptions,
    chosen: Option<&Cache>,
    platform: Platform,
) -> bool {
    // What makes our cache unsound could make the driver's cache return old code too.
    let is_uncacheable =
        source.uncacheable.is_some() || why_settings_fall_short(Some(source), platform).is_some();
    // NVIDIA's cache keeps no warnings, and we need them to carry out `-Werror`.
    let needs_warnings = platform.driver().quirks().leaves_warnings_to_us(options);
    is_uncacheable || needs_warnings || chosen.is_some_and(|cache| cache.bypasses_drivers_own)
}
