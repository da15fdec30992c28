//! Which macros are certainly defined at a point of the text, whatever the driver predefines.
//!
//! This is what lets a guarded header be written once and not at every `#include`. What is learned
//! inside a conditional is forgotten at its end, unless the conditional is an include guard.

use crate::text::includes::directive::DirectiveIndex;
use crate::text::source::FileIndex;
use std::collections::{HashMap, HashSet};

/// Starts of the names that a driver may define. Code that supplies such a macro where it is
/// missing looks like an include guard, and is none.
const PREDEFINED_PREFIXES: &[&str] = &[
    "cl_",
    "CL_",
    "CLK_",
    "FP_FAST_",
    "__opencl_c",
    "__OPENCL_VERSION__",
    "__OPENCL_C",
    "__IMAGE_SUPPORT__",
    "__ENDIAN_LITTLE__",
    "__FAST_RELAXED_MATH__",
    "__EMBEDDED_PROFILE__",
    "__kernel_exec",
    "__clang",
    "__GNUC",
    "__STDC",
    "__SPIR",
    "__NV",
    "__AMD",
];

/// Where a `#define` stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DefineSite {
    pub file: FileIndex,
    pub directive: DirectiveIndex,
}

/// What the text so far has done with one macro.
#[derive(Default)]
struct History {
    is_certainly_defined: bool,
    was_ever_undefined: bool,
    first_site: Option<DefineSite>,
    has_other_sites: bool,
}

pub struct KnownMacros<'a> {
    /// The macros that some conditional tests.
    tracked: HashSet<&'a [u8]>,
    /// Those of them that have been defined or undefined.
    histories: HashMap<&'a [u8], History>,
    /// Macros in the order they became certain.
    lasting: Vec<&'a [u8]>,
    /// The same for macros that have been undefined before. These never outlive a conditional.
    fragile: Vec<&'a [u8]>,
}

/// How much was known where a conditional began.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    lasting: usize,
    fragile: usize,
}

impl<'a> KnownMacros<'a> {
    /// Follows these macros, and ignores all others.
    pub fn tracking(names: impl IntoIterator<Item = &'a [u8]>) -> Self {
        Self {
            tracked: names.into_iter().collect(),
            histories: HashMap::new(),
            lasting: Vec::new(),
            fragile: Vec::new(),
        }
    }

    /// `false` means "not known", and not "undefined".
    pub fn is_certainly_defined(&self, name: &[u8]) -> bool {
        self.histories
            .get(name)
            .is_some_and(|history| history.is_certainly_defined)
    }

    /// Whether `name` can only have been defined at `site`. Then a block that it guards either runs
    /// now or has run before, and what the block defines is defined afterwards in both cases.
    pub fn is_only_defined_at(&self, name: &[u8], site: DefineSite) -> bool {
        if PREDEFINED_PREFIXES
            .iter()
            .any(|prefix| name.starts_with(prefix.as_bytes()))
        {
            return false;
        }
        let Some(history) = self.histories.get(name) else {
            return true;
        };
        !history.was_ever_undefined
            && !history.has_other_sites
            && history.first_site.is_none_or(|first| first == site)
    }

    /// Follows a `#define`.
    pub fn define(&mut self, name: &'a [u8], site: DefineSite) {
        let Some(history) = self.history_of(name) else {
            return;
        };
        if *history.first_site.get_or_insert(site) != site {
            history.has_other_sites = true;
        }
        self.mark_defined(name);
    }

    /// Records that `name` is defined, by whichever `#define`.
    pub fn mark_defined(&mut self, name: &'a [u8]) {
        let Some(history) = self.history_of(name) else {
            return;
        };
        if history.is_certainly_defined {
            return;
        }
        history.is_certainly_defined = true;
        if history.was_ever_undefined {
            self.fragile.push(name);
        } else {
            self.lasting.push(name);
        }
    }

    /// Follows an `#undef`.
    pub fn undefine(&mut self, name: &'a [u8]) {
        let Some(history) = self.history_of(name) else {
            return;
        };
        history.is_certainly_defined = false;
        history.was_ever_undefined = true;
    }

    /// `None` for a macro that is not tracked.
    fn history_of(&mut self, name: &'a [u8]) -> Option<&mut History> {
        self.tracked
            .contains(name)
            .then(|| self.histories.entry(name).or_default())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            lasting: self.lasting.len(),
            fragile: self.fragile.len(),
        }
    }

    /// Forgets what was learned since `checkpoint`, as is right after a branch that may be skipped.
    pub fn forget_since(&mut self, checkpoint: Checkpoint) {
        let lasting = self.lasting.drain(checkpoint.lasting..);
        let fragile = self.fragile.drain(checkpoint.fragile..);
        for name in lasting.chain(fragile) {
            self.histories.entry(name).or_default().is_certainly_defined = false;
        }
    }

    /// Forgets only the macros that have been undefined before, as is right after an include guard.
    /// Its block may have run earlier, and such a macro may have been undefined since.
    pub fn forget_fragile_since(&mut self, checkpoint: Checkpoint) {
        self.forget_since(Checkpoint {
            lasting: self.lasting.len(),
            ..checkpoint
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(directive: u32) -> DefineSite {
        DefineSite {
            file: FileIndex(0),
            directive: DirectiveIndex(directive),
        }
    }

    #[test]
    fn branch_takes_its_defines_with_it() {
        let mut macros = KnownMacros::tracking([&b"A"[..], b"B"]);
        macros.define(b"A", site(0));
        let before_branch = macros.checkpoint();
        macros.define(b"B", site(1));
        macros.forget_since(before_branch);
        assert!(macros.is_certainly_defined(b"A"));
        assert!(!macros.is_certainly_defined(b"B"));
    }

    #[test]
    fn guard_keeps_its_defines_unless_they_were_ever_undefined() {
        let mut macros = KnownMacros::tracking([&b"A"[..], b"B"]);
        macros.undefine(b"B");
        let before_guard = macros.checkpoint();
        macros.define(b"A", site(0));
        macros.define(b"B", site(1));
        macros.forget_fragile_since(before_guard);
        assert!(macros.is_certainly_defined(b"A"));
        assert!(!macros.is_certainly_defined(b"B"));
    }

    #[test]
    fn macro_that_others_may_define_is_no_guard() {
        let mut macros = KnownMacros::tracking([&b"G"[..]]);
        macros.define(b"G", site(0));
        assert!(macros.is_only_defined_at(b"G", site(0)));
        macros.define(b"G", site(1));
        assert!(!macros.is_only_defined_at(b"G", site(0)));
        assert!(!macros.is_only_defined_at(b"cl_khr_fp64", site(2)));
    }
}
