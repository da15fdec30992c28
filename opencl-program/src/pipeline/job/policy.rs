//! The rules for when a cache may be used: ours, and the driver's own.
//!
//! A cache is sound only if its key holds everything that decides the code. Ours holds the text,
//! the flags, the device's identity, the driver's build, and the headers that the driver may find.

use crate::driver::Quirks;
use crate::objects::{Bypass, Device, Platform, WithCode};
use crate::pipeline::cache::{Cache, Store};
use crate::text::{BuildOptions, ResolvedSource, Uncacheable};

/// Why our cache must be neither read nor written. The first rule that applies gives the reason.
pub fn bypass_reason(
    source: Option<&ResolvedSource>,
    options: &BuildOptions,
    platform: Platform,
) -> Option<Bypass> {
    // An archive that holds only binaries has no text to make a key of.
    let Some(source) = source else {
        return Some(Bypass::Off);
    };
    // Unchecked text may make the compiler read any file.
    if options.has_unchecked() {
        return Some(Bypass::UncheckedOptions);
    }
    // The headers are not in the text.
    if let Some(Uncacheable::DriverIncludes(reason)) = &source.uncacheable {
        return Some(Bypass::DriverIncludes(reason.clone()));
    }
    // The code holds the time of the build.
    if let Some(Uncacheable::Clock(name)) = source.uncacheable {
        return Some(Bypass::Clock(name.to_owned()));
    }
    why_settings_fall_short(source, platform).map(Bypass::DriverVariable)
}

/// The key holds the values of the driver's variables. That is not enough if they have changed
/// since the driver was loaded, or if one leads it to files that we do not see.
fn why_settings_fall_short(source: &ResolvedSource, platform: Platform) -> Option<String> {
    let settings = platform.settings();
    if source.lacks_optional_header()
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

/// Whether a program that was not in our cache is left out of it, to the driver's own.
///
/// On PoCL, getting a binary costs several builds. So we save one there only if the caller asks for
/// that, or if a damaged entry was removed, which shows that somebody once asked.
/// Apple's CPU device would refuse the entry, so there only the caller's wish counts.
pub fn leaves_saving_to_driver(
    quirks: &Quirks,
    devices: &[Device],
    store: &Store,
    removed_damaged_entry: bool,
) -> bool {
    let is_too_costly = quirks.binary_is_costly && !removed_damaged_entry;
    !store.always_saves() && (is_too_costly || devices.iter().any(Device::refuses_own_binaries))
}

/// Whether a worker hands back the code.
///
/// Where a binary is costly or useless, and we will not save it, the worker only fills the driver's
/// own cache. The parent then builds the same text, and the driver answers from that cache. With
/// that cache off it would compile again, with no time limit.
pub fn worker_returns_code(quirks: &Quirks, devices: &[Device], store: Option<&Store>) -> WithCode {
    let is_of_no_use = quirks.binary_is_costly || devices.iter().any(Device::refuses_own_binaries);
    if is_of_no_use && store.is_none() && !quirks.own_cache_is_off() {
        WithCode::No
    } else {
        WithCode::Yes
    }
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
        source.uncacheable.is_some() || why_settings_fall_short(source, platform).is_some();
    // NVIDIA's cache keeps no warnings, and we need them to carry out `-Werror`.
    let needs_warnings = platform.driver().quirks().leaves_warnings_to_us(options);
    is_uncacheable || needs_warnings || chosen.is_some_and(|cache| cache.bypasses_drivers_own)
}
