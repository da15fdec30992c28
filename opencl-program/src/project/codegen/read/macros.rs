//! Choosing the macros that may be numbers.
//!
//! Only the compiler can tell, so each is tried as an expression. One that opens a bracket and does
//! not close it would take the tries after it along, so those are sorted out first.

use crate::project::codegen::clang::Cursor;
use std::collections::{HashMap, HashSet};

/// The last definition of each macro that is safe to try, in the order of the text.
pub fn worth_trying<'a>(definitions: &[Cursor<'a>], text: &[u8]) -> Vec<Cursor<'a>> {
    let mut last = HashMap::new();
    let mut users: HashMap<&[u8], Vec<&[u8]>> = HashMap::new();
    let mut to_reject = Vec::new();
    for &definition in definitions {
        let code = text.get(definition.span()).unwrap_or_default();
        let mut words = code.split(|&byte| !is_word(byte));
        let name = words.next().unwrap_or_default();
        for word in words {
            users.entry(word).or_default().push(name);
        }
        if !may_be_expression(code) {
            to_reject.push(name);
        }
        last.insert(name, (definition, code.len() > name.len()));
    }

    let mut rejected = HashSet::new();
    while let Some(name) = to_reject.pop() {
        if rejected.insert(name) {
            to_reject.extend(users.get(name).into_iter().flatten());
        }
    }
    // Names that start with two underscores are the compiler's, or ours.
    last.retain(|name, (definition, has_body)| {
        *has_body
            && !name.starts_with(b"__")
            && !rejected.contains(name)
            && !definition.is_macro_with_parameters()
    });
    let mut chosen: Vec<_> = last.into_values().map(|(cursor, _)| cursor).collect();
    chosen.sort_by_cached_key(|cursor| cursor.position().offset);
    chosen
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// Whether its brackets pair up, and it is no statement, string or list.
fn may_be_expression(code: &[u8]) -> bool {
    let mut open = Vec::new();
    let mut rest = code;
    while let [byte, after @ ..] = rest {
        rest = after;
        match (byte, after) {
            (b'\'', [_, b'\'', more @ ..] | [b'\\', _, b'\'', more @ ..]) => rest = more,
            (b'/', [b'*', comment @ ..]) => {
                let end = memchr::memmem::find(comment, b"*/");
                rest = end.map_or(&[], |end| &comment[end + 2..]);
            }
            (b'(', _) => open.push(b')'),
            (b'[', _) => open.push(b']'),
            (b')' | b']', _) if open.pop() != Some(*byte) => return false,
            (b'{' | b'}' | b';' | b'"', _) => return false,
            (b',', _) if open.is_empty() => return false,
            _ => {}
        }
    }
    open.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_leave_its_line_is_tried() {
        for code in ["A (1 + F(2, 3))", "A ';'", "A 1 /* {; */ + 2", "A b[1]"] {
            assert!(may_be_expression(code.as_bytes()), "{code}");
        }
        for code in ["A (1", "A 1)", "A (]", "A {", "A 1;", "A 1, 2", "A \"b\""] {
            assert!(!may_be_expression(code.as_bytes()), "{code}");
        }
    }
}
