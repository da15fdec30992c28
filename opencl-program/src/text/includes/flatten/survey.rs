//! What must be known of all the files before the first is written.

use crate::text::includes::directive::{Condition, DirectiveKind};
use crate::text::includes::load::Loaded;
use crate::text::includes::macros::header_tests;
use crate::text::includes::scan::may_pass_once_to_a_macro;
use memchr::memmem;
use std::collections::HashSet;
use std::rc::Rc;

/// A macro such as `#define PRAGMA(x) _Pragma(#x)` is common, and matters only if it gets `once`.
/// An archive has no driver to turn to, and is built as it was when it was made.
pub fn has_computed_once(loaded: &Loaded) -> bool {
    let mut files = loaded.tree.files.iter();
    !loaded.is_archived
        && loaded.scans().iter().any(|scan| scan.has_computed_pragma)
        && files.any(|file| may_pass_once_to_a_macro(&file.content.text))
}

/// Whether such a macro may get `pop_macro`, and so change a definition where we write no marker.
pub fn has_computed_pop(loaded: &Loaded) -> bool {
    let mut files = loaded.tree.files.iter();
    loaded.scans().iter().any(|scan| scan.has_computed_pragma)
        && files.any(|file| memmem::find(&file.content.text, b"pop_macro").is_some())
}

pub fn macros_that_test_headers(loaded: &Loaded) -> HashSet<Rc<[u8]>> {
    if !loaded.scans().iter().any(|scan| scan.defines_header_test) {
        return HashSet::new();
    }
    let definitions = loaded.tree.iter().flat_map(|(index, file)| {
        let directives = loaded.scan(index).directives.iter();
        directives
            .filter(|directive| matches!(directive.kind, DirectiveKind::Define { .. }))
            .map(|directive| &file.content.text[directive.start()..directive.end()])
    });
    header_tests(definitions)
}

/// The macros whose being defined decides some conditional.
pub fn tested_macros(loaded: &Loaded) -> impl Iterator<Item = &[u8]> {
    let directives = loaded.scans().iter().flat_map(|scan| {
        scan.directives
            .iter()
            .map(move |directive| (scan, directive))
    });
    directives.filter_map(|(scan, directive)| match &directive.kind {
        DirectiveKind::If {
            condition: Condition::Defined(name) | Condition::NotDefined(name),
            ..
        } => Some(scan.names.get(*name)),
        _ => None,
    })
}
