//! Makes sure that each driver test really runs on some driver.
//!
//! A test that finds a feature missing says `UNSUPPORTED`, and passes. If it said so on every
//! driver, nobody would notice that it checks nothing.

use crate::outcome::Result;
use std::collections::BTreeSet;

/// These need a device that CI does not have. `docs/contributing/testing.md` says how to run them on one.
const NEED_A_GPU: [&str; 4] = [
    "tuning::variant_that_faults_on_a_gpu_ends_the_search_and_the_next_run_skips_it",
    "process::kernel_that_faults_on_a_gpu_is_said_to_have",
    "buffers::fill_and_copy_reach_past_4_gib",
    "images::image_past_4_gib_is_zeroed_and_reached_to_its_last_pixel",
];

/// The driver tests of all steps so far, by name.
#[derive(Default)]
pub struct Coverage {
    unsupported_somewhere: BTreeSet<String>,
    run_somewhere: BTreeSet<String>,
}

impl Coverage {
    /// Adds one driver's step. `listing` is what the harness prints for `--list`, and `unsupported`
    /// has a test's name on each line.
    pub fn add(&mut self, listing: &str, unsupported: &str) {
        let unsupported: BTreeSet<&str> = unsupported.lines().collect();
        let tests = listing
            .lines()
            .filter_map(|line| line.strip_suffix(": test"));
        let run = tests.filter(|test| !unsupported.contains(test));
        self.run_somewhere.extend(run.map(str::to_owned));
        let unsupported = unsupported.into_iter().map(str::to_owned);
        self.unsupported_somewhere.extend(unsupported);
    }

    /// Call it once every driver's step has been added.
    pub fn check(&self) -> Result<()> {
        let never_run = self.unsupported_somewhere.difference(&self.run_somewhere);
        let never_run: BTreeSet<&str> = never_run.map(String::as_str).collect();
        if never_run != NEED_A_GPU.into() {
            return Err(format!(
                "these tests were UNSUPPORTED on every driver: {never_run:?}. Just these should \
                 be, as they need a GPU: {NEED_A_GPU:?}"
            )
            .into());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn test_must_run_on_some_driver_unless_it_needs_a_gpu() {
        let mut coverage = Coverage::default();
        coverage.add("a: test\nb: test", &format!("b\n{}", NEED_A_GPU.join("\n")));
        // A step that leaves `b` out does not run it either.
        coverage.add("a: test", "a");
        assert!(coverage.check().is_err());
        coverage.add("b: test", "");
        coverage.check().unwrap();
        // The list must not outlive its reason.
        coverage.add(&format!("{}: test", NEED_A_GPU[0]), "");
        assert!(coverage.check().is_err());
    }
}
