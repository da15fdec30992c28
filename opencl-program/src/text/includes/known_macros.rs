//! Which macros are certainly defined at a point of the text, whatever the driver predefines.
//!
//! This is what lets a guarded header be written once and not at every `#include`. A fact learned
//! inside a conditional is forgotten at its end, unless the conditional is an include guard.

use std::collections::HashMap;

/// Starts of the names that a driver may define. Code that supplies one if it is missing looks like a guard.
const PREDEFINED: &[&str] = &[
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

/// A `#define`: its file, and its index among that file's directives.
pub type Site = (usize, usize);

#[derive(Default)]
struct Macro {
    defined: bool,
    ever_undefined: bool,
    first_site: Option<Site>,
    has_other_sites: bool,
}

pub struct Facts<'a> {
    /// Only those that some conditional tests.
    macros: HashMap<&'a [u8], Macro>,
    /// Macros in the order they became certain.
    lasting: Vec<&'a [u8]>,
    /// The same for macros that some `#undef` names. These never outlive a conditional.
    fragile: Vec<&'a [u8]>,
}

/// The state of the facts where a conditional began.
#[derive(Clone, Copy)]
pub struct Mark(usize, usize);

impl<'a> Facts<'a> {
    pub fn about(tested: impl Iterator<Item = &'a [u8]>) -> Self {
        Self {
            macros: tested.map(|name| (name, Macro::default())).collect(),
            lasting: Vec::new(),
            fragile: Vec::new(),
        }
    }

    pub fn is_defined(&self, name: &[u8]) -> bool {
        self.macros.get(name).is_some_and(|known| known.defined)
    }

    /// Whether `name` can only have been defined at `site`. Then a block that it guards either runs
    /// now or has run before, and its facts hold afterwards in both cases.
    pub fn is_only_defined_at(&self, name: &[u8], site: Site) -> bool {
        let drivers_own = PREDEFINED
            .iter()
            .any(|prefix| name.starts_with(prefix.as_bytes()));
        let alone = |known: &Macro| {
            !known.ever_undefined
                && !known.has_other_sites
                && known.first_site.is_none_or(|first| first == site)
        };
        !drivers_own && self.macros.get(name).is_none_or(alone)
    }

    pub fn define(&mut self, name: &'a [u8], site: Site) {
        let Some(known) = self.macros.get_mut(name) else {
            return;
        };
        known.has_other_sites |= *known.first_site.get_or_insert(site) != site;
        self.conclude(name);
    }

    /// Records that `name` is defined, by whichever route.
    pub fn conclude(&mut self, name: &'a [u8]) {
        let Some(known) = self.macros.get_mut(name) else {
            return;
        };
        if !std::mem::replace(&mut known.defined, true) {
            if known.ever_undefined {
                &mut self.fragile
            } else {
                &mut self.lasting
            }
            .push(name);
        }
    }

    pub fn undefine(&mut self, name: &'a [u8]) {
        let Some(known) = self.macros.get_mut(name) else {
            return;
        };
        (known.defined, known.ever_undefined) = (false, true);
    }

    pub fn mark(&self) -> Mark {
        Mark(self.lasting.len(), self.fragile.len())
    }

    /// Forgets what was learned since `mark`; after an include guard, only the fragile part.
    pub fn rewind(&mut self, Mark(lasting, fragile): Mark, keep_lasting: bool) {
        let lasting = if keep_lasting {
            self.lasting.len()
        } else {
            lasting
        };
        for name in self
            .lasting
            .drain(lasting..)
            .chain(self.fragile.drain(fragile..))
        {
            self.macros.entry(name).or_default().defined = false;
        }
    }
}
