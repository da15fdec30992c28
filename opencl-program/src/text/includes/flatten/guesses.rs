//! Includes through macros. We guess the header, and the driver's preprocessor confirms the guess.
//!
//! Each `#define` of a macro that a guess depends on is followed by a *marker*, which says which
//! definition is in force. A guess holds if the markers are as we assumed, and all its other
//! identifiers are no macros. With `#define H "a.h"` in one branch and `<b.h>` in another,
//! `#include H` becomes:
//!
//! ```text
//! #if (__opencl_program_macro_0 == 1)
//! ... the text of a.h
//! #elif (__opencl_program_macro_0 == 2 && !defined b && !defined h)
//! ... the text of b.h
//! #else
//! #error ...
//! #endif
//! ```
//!
//! That error sends the build to the driver's own includes, so a wrong guess is never wrong code.

use super::visit::Visit;
use super::{Flattener, Opening, Result};
use crate::text::includes::macros::{
    Assumption, Candidate, Candidates, DirectiveLine, NoCandidates, Token, header_name,
};
use crate::text::source::{HeaderName, Target};
use std::mem;

const COMPUTED_INCLUDE: &str = "an `#include` through a macro";

/// Identifiers that no driver defines, and that `defined` does not take in every language.
const NEVER_MACROS: [&str; 12] = [
    "defined", "and", "and_eq", "bitand", "bitor", "compl", "not", "not_eq", "or", "or_eq", "xor",
    "xor_eq",
];

/// One outcome, and the condition under which it is the right one.
pub struct Guess<T> {
    pub outcome: T,
    pub test: Vec<u8>,
}

impl<'a> Flattener<'a> {
    /// Follows a `#define`, or an `#undef` if there is no `definition`.
    pub(super) fn note_definition(&mut self, name: &'a [u8], definition: Option<&'a [u8]>) {
        let Some(live) = &mut self.live else {
            return;
        };
        live.set(name, definition);
        if let Some(marker) = self.findings.marker_of(name) {
            self.unwritten_markers.push((marker, definition));
        }
    }

    /// Writes the markers for the definitions that have just been copied.
    pub(super) fn write_markers(&mut self, visit: &mut Visit<'a>) -> Result<()> {
        if self.unwritten_markers.is_empty() {
            return Ok(());
        }
        // The last definition may end its file with a backslash.
        self.output.end_file();
        for (marker, definition) in mem::take(&mut self.unwritten_markers) {
            let name = marker_name(marker);
            self.output.directive("undef", name.as_bytes());
            if let Some(definition) = definition {
                let number = self.number_of(definition);
                self.output
                    .directive("define", format!("{name} {number}").as_bytes());
            }
        }
        self.restore_line_number(visit)
    }

    /// Definitions with the same text have the same number. None has 0, which is what a marker
    /// that is not defined counts as.
    fn number_of(&mut self, definition: &'a [u8]) -> usize {
        let next = self.definition_numbers.len() + 1;
        *self.definition_numbers.entry(definition).or_insert(next)
    }

    /// `directive` is the text of the `#include`.
    pub(super) fn write_computed_include(
        &mut self,
        visit: &mut Visit<'a>,
        directive: &[u8],
    ) -> Result<()> {
        let guessed = DirectiveLine::new(directive)
            .all_operands()
            .ok_or(NoCandidates::TooLarge)
            .and_then(|tokens| self.guess(&tokens, |_, tokens| header_name(tokens)));
        match guessed.as_deref() {
            Ok([only]) => self.write_only_guess(visit, only),
            Ok([]) => {
                self.leave_to_driver(visit, &format!("{COMPUTED_INCLUDE} that names no file"))
            }
            Ok(several) => self.write_each_guess(visit, several),
            Err(reason) => {
                let construct = format!("{COMPUTED_INCLUDE}, and {}", reason.in_words());
                self.leave_to_driver(visit, &construct)
            }
        }
    }

    /// The header is not put under the test, so that its guard counts for later includes.
    fn write_only_guess(&mut self, visit: &Visit<'a>, guess: &Guess<HeaderName>) -> Result<()> {
        let Some(target) = self.target_of(visit, &guess.outcome) else {
            return Ok(());
        };
        // A macro of the driver's may change the name, so this is no error yet.
        if let Target::Unavailable(reason) = target
            && self.undecided_conditionals == 0
        {
            return self.leave_to_driver(visit, &format!("{COMPUTED_INCLUDE} ({reason})"));
        }
        self.output.directive("if", &guess.test);
        self.end_guesses(visit, COMPUTED_INCLUDE)?;
        self.write_header(visit, target)
    }

    fn write_each_guess(
        &mut self,
        visit: &mut Visit<'a>,
        guesses: &[Guess<HeaderName>],
    ) -> Result<()> {
        self.open_conditional(visit, &Opening::default());
        for (position, guess) in guesses.iter().enumerate() {
            if position == 0 {
                self.output.directive("if", &guess.test);
            } else {
                self.output.directive("elif", &guess.test);
                // If no guess holds, the build fails. So the last one is as good as an `#else`.
                self.begin_later_branch(visit, position + 1 == guesses.len());
            }
            if let Some(target) = self.target_of(visit, &guess.outcome) {
                self.write_header(visit, target)?;
            }
        }
        self.close_conditional(visit);
        self.end_guesses(visit, COMPUTED_INCLUDE)
    }

    /// Ends the conditional that tests the guesses for a `construct`.
    pub(super) fn end_guesses(&mut self, visit: &Visit<'a>, construct: &str) -> Result<()> {
        self.output.directive("else", b"");
        let construct = format!("{construct} that depends on a macro of the driver");
        self.write_error_for_driver(visit, &self.place_of(visit, &construct))?;
        self.output.directive("endif", b"");
        Ok(())
    }

    /// Each outcome that `tokens` may have. `interpret` gives that of one expansion, if it has any.
    pub(super) fn guess<T: PartialEq>(
        &mut self,
        tokens: &[Token],
        mut interpret: impl FnMut(&mut Self, &[Token]) -> Option<T>,
    ) -> std::result::Result<Vec<Guess<T>>, NoCandidates> {
        self.relies_on_driver = true;
        let live = self.live.as_ref().ok_or(NoCandidates::UnseenChanges)?;
        let candidates = Candidates::of(tokens, live, &mut self.findings.budget)?;
        let mut guesses: Vec<Guess<T>> = Vec::new();
        for Candidate {
            assumptions,
            tokens,
        } in candidates
        {
            let Some(outcome) = interpret(self, &tokens) else {
                continue;
            };
            let test = self.test_for(&assumptions);
            match guesses.iter_mut().find(|guess| guess.outcome == outcome) {
                Some(same) => same.test.extend([b" || ", &*test].concat()),
                None => guesses.push(Guess { outcome, test }),
            }
        }
        Ok(guesses)
    }

    /// A condition that is true if all these hold.
    fn test_for(&mut self, assumptions: &[Assumption<'a>]) -> Vec<u8> {
        let mut tests = Vec::new();
        for Assumption { name, state } in assumptions {
            if let Some(definition) = state {
                let marker = marker_name(self.findings.mark(name));
                tests.push(format!("{marker} == {}", self.number_of(definition)).into_bytes());
            } else if self.may_be_macro(name) {
                tests.push([b"!defined ", &**name].concat());
            }
        }
        if tests.is_empty() {
            return b"1".to_vec();
        }
        [b"(", &*tests.join(&b" && "[..]), b")"].concat()
    }

    /// A word beyond ASCII, as in a folder's name, may be no identifier that `defined` would take.
    fn may_be_macro(&self, name: &[u8]) -> bool {
        let driver_may_define = name.is_ascii() && !NEVER_MACROS.map(str::as_bytes).contains(&name);
        driver_may_define || self.live.as_ref().is_some_and(|live| live.has_seen(name))
    }

    /// Where `header` leads from this file. `None` until the next round, if nobody has looked yet.
    pub(super) fn target_of(
        &mut self,
        visit: &Visit<'a>,
        header: &HeaderName,
    ) -> Option<&'a Target> {
        let target = self.loaded.computed_target(visit.file, header);
        if target.is_none() {
            self.findings.want(visit.file, header.clone());
        }
        target
    }
}

fn marker_name(marker: usize) -> String {
    format!("__opencl_program_macro_{marker}")
}
