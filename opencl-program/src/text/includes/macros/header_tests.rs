//! Finds the macros that may expand to `__has_include`.

use super::tokens::{DirectiveLine, HAS_INCLUDE};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// The macros that have `__has_include` in some definition, or another such macro. `definitions`
/// has the text of every `#define`.
pub fn header_tests<'a>(definitions: impl Iterator<Item = &'a [u8]>) -> HashSet<Rc<[u8]>> {
    // For each identifier, the macros that have it in their bodies.
    let mut users: HashMap<Rc<[u8]>, Vec<Rc<[u8]>>> = HashMap::new();
    for definition in definitions {
        let line = DirectiveLine::new(definition);
        let mut identifiers = line.operands().filter(|token| token.is_identifier());
        let Some(name) = identifiers.next() else {
            continue;
        };
        for used in identifiers {
            users.entry(used.text).or_default().push(name.text.clone());
        }
    }
    let mut found = HashSet::new();
    let mut unvisited = users.remove(HAS_INCLUDE).unwrap_or_default();
    while let Some(name) = unvisited.pop() {
        unvisited.extend(users.remove(&name).unwrap_or_default());
        found.insert(name);
    }
    found
}
