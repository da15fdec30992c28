//! Tests that need no driver.

mod abi;
mod archive;
mod bindings;
mod bindings_for_devices;
mod bindings_for_families;
mod clang;
mod computed;
mod configuration;
mod hashcat;
mod includes;
mod layout;
mod limits;
mod manifest;
mod manual;
mod messages;
mod parsers;
mod spec_table;
mod stored;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` says otherwise.
fn seeded(cases: u32) -> Config {
    let (default, is_set) = (Config::default(), |name| std::env::var_os(name).is_some());
    let rng_seed = if is_set("PROPTEST_RNG_SEED") {
        default.rng_seed
    } else {
        RngSeed::Fixed(1)
    };
    Config {
        cases: if is_set("PROPTEST_CASES") {
            default.cases
        } else {
            cases
        },
        rng_seed,
        failure_persistence: None,
        ..default
    }
}

#[test]
fn bad_rows_and_unsound_programs_do_not_compile() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("ui/derive/*.rs");
    cases.compile_fail("ui/safety/*.rs");
}
