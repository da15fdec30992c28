//! Choosing the macros that may be numbers.
//!
//! Only the compiler can tell, so each is tried as an expression. But a program need not use its
//! macros. One may open a bracket and take the tries after it along, or expand to millions of
//! tokens. Those are sorted out first.

use super::parsed::Parsed;
use crate::project::codegen::clang::Cursor;
use crate::text::{NON_FINITE_MACROS, is_word};
use memchr::memmem;
use std::collections::{HashMap, HashSet};

/// The most that a macro may expand to. A token counts 1, and a bracket [more](BRACKET_WEIGHT).
const MAX_WEIGHT: u64 = 2000;
/// clang gives up on brackets that are 256 deep.
const BRACKET_WEIGHT: u64 = 10;
/// How deep macros may stand in each other.
const MAX_DEPTH: usize = 200;
/// The starts of the preprocessor's own functions, which take in whatever follows them.
const GREEDY_WORDS: [&[u8]; 4] = [b"__has_", b"__is_", b"__building_", b"_Pragma"];

/// The last definition of each macro that is safe to try, in the order of the text.
pub fn worth_trying<'a>(definitions: &[Cursor<'a>], text: &[u8]) -> Vec<Cursor<'a>> {
    let mut scale = Scale::default();
    let mut last = HashMap::new();
    for &definition in definitions {
        let name = scale.add(text.get(definition.span()).unwrap_or_default());
        last.insert(name, definition);
    }
    let mut chosen: Vec<_> = last.into_iter().collect();
    chosen.sort_by_cached_key(|(_, definition)| definition.position().offset);
    // Names that start with two underscores are the compiler's, or ours.
    chosen.retain(|(name, definition)| {
        !name.starts_with(b"__")
            && !definition.is_macro_with_parameters()
            && scale.weigh(name, 0).is_some_and(|weight| weight > 0)
    });
    chosen.into_iter().map(|(_, cursor)| cursor).collect()
}

/// The macros that some code has seen with another value than their last, and all that use those.
pub fn with_several_values<'a>(definitions: &[Cursor<'_>], parsed: Parsed<'a>) -> HashSet<&'a str> {
    let words_of = |span: &std::ops::Range<usize>| {
        let code = parsed.source.text().get(span.clone()).unwrap_or_default();
        code.iter().filter(|byte| !byte.is_ascii_whitespace())
    };
    let mut last = HashMap::new();
    let mut redefined = HashSet::new();
    for definition in definitions.iter().rev() {
        let (name, span) = (definition.name(), definition.span());
        let last = last.entry(name.clone()).or_insert(span.clone());
        // The checks define these anew.
        let is_replaced = NON_FINITE_MACROS.contains(&format!("#undef {name}\n"));
        if is_replaced
            || words_of(&span).ne(words_of(last))
                && parsed.outline.has_code_in(span.end..last.start)
        {
            redefined.insert(name);
        }
    }
    parsed
        .outline
        .macros_with(|word, _| redefined.contains(word))
}

/// A macro that may be a part of an expression.
#[derive(Clone)]
struct Macro<'a> {
    /// The words of its body, without its parameters.
    words: Vec<&'a [u8]>,
    own_weight: u64,
    /// How often it repeats the argument that it repeats most.
    repeats: u64,
}

/// Finds an upper bound for the size of a macro's expansion.
#[derive(Default)]
struct Scale<'a> {
    /// `None` for one that is no expression.
    macros: HashMap<&'a [u8], Option<Macro<'a>>>,
    weights: HashMap<&'a [u8], Option<u64>>,
}

impl<'a> Scale<'a> {
    /// `code` is what follows a `#define`. It returns the name.
    fn add(&mut self, code: &'a [u8]) -> &'a [u8] {
        let (name, mut body) = split_word(code);
        let mut parameters = Vec::new();
        if let [b'(', list @ ..] = body {
            let end = list.iter().position(|&byte| byte == b')').unwrap_or(0);
            parameters.extend(list[..end].split(|&byte| !is_word(byte)));
            parameters.push(b"__VA_ARGS__");
            body = list.get(end + 1..).unwrap_or_default();
        }
        let mut read = read_expression(body);
        if let Some(Macro { words, repeats, .. }) = &mut read {
            let uses = |parameter| words.iter().filter(|word| *word == parameter).count() as u64;
            *repeats = parameters.iter().map(uses).fold(1, u64::max);
            words.retain(|word| !parameters.contains(word));
        }
        self.macros.insert(name, read);
        name
    }

    /// `None` if the macro is too large, or is or uses one that is no expression.
    fn weigh(&mut self, name: &'a [u8], depth: usize) -> Option<u64> {
        if let Some(known) = self.weights.get(name) {
            return *known;
        }
        let Some(definition) = self.macros.get(name).cloned() else {
            return Some(0);
        };
        // A macro is not expanded inside itself.
        self.weights.insert(name, Some(0));
        let definition = definition.filter(|_| depth < MAX_DEPTH);
        let weight = definition.and_then(|definition| self.weigh_body(&definition, depth));
        self.weights.insert(name, weight);
        weight
    }

    fn weigh_body(&mut self, definition: &Macro<'a>, depth: usize) -> Option<u64> {
        let mut weight = definition.own_weight;
        let mut repeats: u64 = 1;
        for word in &definition.words {
            weight += self.weigh(word, depth + 1)?;
            if let Some(Some(used)) = self.macros.get(word) {
                repeats = repeats.checked_mul(used.repeats)?;
            }
        }
        weight
            .checked_mul(repeats)
            .filter(|&weight| weight <= MAX_WEIGHT)
    }
}

fn split_word(code: &[u8]) -> (&[u8], &[u8]) {
    code.split_at(code.iter().take_while(|&&byte| is_word(byte)).count())
}

/// `None` if its brackets do not pair up, or it is a statement, a string or a list.
fn read_expression(mut rest: &[u8]) -> Option<Macro<'_>> {
    let mut words = Vec::new();
    let mut own_weight = 0;
    let mut open = Vec::new();
    while let [byte, after @ ..] = rest {
        let start = std::mem::replace(&mut rest, after);
        match (byte, after) {
            (b' ' | b'\t' | b'\n' | b'\\', _) => continue,
            (b'/', [b'*', comment @ ..]) => rest = &comment[memmem::find(comment, b"*/")? + 2..],
            (b'\'', [_, b'\'', more @ ..] | [b'\\', _, b'\'', more @ ..]) => rest = more,
            (b'(' | b'[', _) => {
                open.push(if *byte == b'(' { b')' } else { b']' });
                own_weight += BRACKET_WEIGHT;
            }
            (b')' | b']', _) if open.pop() != Some(*byte) => return None,
            (b'{' | b'}' | b';' | b'"', _) => return None,
            // These are other ways to write brackets.
            (b'<', [b'%' | b':', ..]) | (b'%' | b':', [b'>', ..]) | (b'?', [b'?', ..]) => {
                return None;
            }
            (b',', _) if open.is_empty() => return None,
            _ if is_word(*byte) => {
                let (word, after_word) = split_word(start);
                words.push(word);
                rest = after_word;
            }
            _ => {}
        }
        own_weight += 1;
    }
    let is_greedy = |word: &&[u8]| GREEDY_WORDS.iter().any(|start| word.starts_with(start));
    (open.is_empty() && !words.iter().any(is_greedy)).then_some(Macro {
        words,
        own_weight,
        repeats: 1,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_tried(definitions: &[&str]) -> bool {
        let mut scale = Scale::default();
        for definition in definitions {
            scale.add(definition.as_bytes());
        }
        scale.weigh(b"A", 0).is_some()
    }

    #[test]
    fn only_what_cannot_leave_its_line_is_tried() {
        for code in [
            "A (1 + F(2, 3))",
            "A ';'",
            "A 1 /* {; */ + 2",
            "A b[1]",
            "A A",
        ] {
            assert!(is_tried(&[code]), "{code}");
        }
        for body in [
            "(1",
            "1)",
            "(]",
            "{",
            "1;",
            "1, 2",
            "\"b\"",
            "<%",
            "__has_feature",
        ] {
            assert!(!is_tried(&[&format!("A {body}")]), "{body}");
            assert!(!is_tried(&["A B", &format!("B {body}")]), "{body}");
        }
        assert!(is_tried(&["x a;", "F(x) x * x", "A F(3)"]));
    }

    #[test]
    fn macro_that_grows_through_its_arguments_is_not_tried() {
        let nested = format!("A {}1{}", "F(".repeat(20), ")".repeat(20));
        assert!(is_tried(&["F(x) x", &nested]));
        assert!(!is_tried(&["F(x) x + x", &nested]));
    }
}
