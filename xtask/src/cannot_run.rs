//! The driver tests that one driver cannot run, each with its reason.

use crate::outcome::Result;
use std::fmt;

/// The text of a file in `tests/cannot-run`. A reason is on lines that start with `#`, and the
/// tests that it explains follow it. A name that ends in `::` stands for a whole file of tests.
pub struct CannotRun(pub &'static str);

impl CannotRun {
    fn names(&self) -> impl Iterator<Item = &'static str> {
        let lines = self.0.lines();
        lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
    }

    /// The harness's arguments that leave them out.
    pub fn filters(&self) -> String {
        self.names().map(|name| format!(" --skip {name}")).collect()
    }

    /// Makes sure that the filters leave out just the tests that are named, and that those exist.
    /// `listing` is what the harness prints for `--list`.
    pub fn check(&self, listing: &str) -> Result<()> {
        for name in self.names() {
            let tests = listing
                .lines()
                .filter_map(|line| line.strip_suffix(": test"));
            let left_out: Vec<&str> = tests.filter(|test| test.contains(name)).collect();
            let is_named =
                |test: &&str| *test == name || name.ends_with("::") && test.starts_with(name);
            if left_out.is_empty() || !left_out.iter().all(is_named) {
                return Err(format!("`{name}` in tests/cannot-run leaves out {left_out:?}").into());
            }
        }
        Ok(())
    }
}

impl fmt::Display for CannotRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in self.0.lines().filter(|line| !line.is_empty()) {
            match line.strip_prefix("# ") {
                Some(reason) => writeln!(f, "CANNOT RUN: {reason}")?,
                None => writeln!(f, "    {line}")?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn name_must_stand_for_just_its_own_tests() {
        let listing = "a::one: test\na::one_more: test\nb::two: test\nab::three: test";
        CannotRun("# why\na::\n\nb::two").check(listing).unwrap();
        for wrong in ["a::gone", "a::one", "b::"] {
            assert!(CannotRun(wrong).check(listing).is_err(), "{wrong}");
        }
    }
}
