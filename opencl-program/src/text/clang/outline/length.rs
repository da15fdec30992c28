//! Finding an expression that is too long for libclang, which would overflow its stack on it and
//! end the process.

use super::structure::{Outline, Piece, WordId};
use std::collections::HashMap;

/// How deep macros are followed into each other.
const MAX_DEPTH: usize = 200;

/// An assignment, a `?` or an `else if` takes a compiler this much more stack than a `+`.
const NESTED: u64 = 3;
/// The same for an operator that stands before another, as in `- - -x` or `(int)(char)(uchar)x`.
const PREFIX: u64 = 10;

/// Counts the operators that a compiler has not finished with at some point of the code.
#[derive(Default)]
struct Counter {
    own: Level,
    /// One for each open bracket.
    outer: Vec<Level>,
    total: u64,
    /// The last two pieces.
    before: [Option<Piece>; 2],
    /// Whether the brackets that closed last followed a `)`.
    closed_second: bool,
}

/// What has been counted directly inside a pair of brackets.
#[derive(Default)]
struct Level {
    /// Since the last comma or statement.
    operators: u64,
    /// For each `else if` since the last plain `if`.
    branches: u64,
    follows_bracket: bool,
}

impl Counter {
    /// `weight` is that of the piece if it is a macro.
    fn add(&mut self, piece: Piece, weight: u64, outline: &Outline) {
        let is = |piece: Option<Piece>, text: &str| {
            piece
                .and_then(Piece::word)
                .is_some_and(|id| outline.words[id].text == text)
        };
        let is_operator = |piece: &Option<Piece>| matches!(piece, Some(Piece::Mark(mark)) if b"+-!~*&".contains(mark));
        let before = std::mem::replace(&mut self.before, [None, Some(piece)]);
        self.before[0] = before[1];
        match piece {
            _ if is(Some(piece), "if") && is(before[1], "else") => {
                self.own.branches += NESTED;
                self.total += NESTED;
            }
            _ if is(Some(piece), "if") => self.total -= std::mem::take(&mut self.own.branches),
            _ if is(Some(piece), "sizeof") => self.count(PREFIX),
            Piece::Word(_) => self.count(weight),
            Piece::Literal | Piece::Mark(b'.' | b'#' | b':') => {}
            Piece::Mark(b'(' | b'[' | b'{') => {
                let follows_bracket = before[1] == Some(Piece::Mark(b')'));
                if follows_bracket && self.closed_second {
                    self.count(PREFIX);
                }
                let inner = Level {
                    follows_bracket,
                    ..Level::default()
                };
                self.outer.push(std::mem::replace(&mut self.own, inner));
            }
            Piece::Mark(mark @ (b')' | b']' | b'}')) => {
                let inner = std::mem::replace(&mut self.own, self.outer.pop().unwrap_or_default());
                self.total -= inner.operators + inner.branches;
                self.closed_second = inner.follows_bracket;
                if mark == b'}' {
                    self.end_expression();
                }
            }
            Piece::Mark(b',' | b';') => self.end_expression(),
            Piece::Mark(b'=' | b'?') => self.count(NESTED),
            Piece::Mark(_) if before.iter().all(is_operator) => self.count(PREFIX),
            Piece::Mark(_) => self.count(1),
        }
    }

    fn count(&mut self, operators: u64) {
        self.own.operators += operators;
        self.total += operators;
    }

    fn end_expression(&mut self) {
        self.total -= std::mem::take(&mut self.own.operators);
    }
}

impl Outline {
    /// Where the first expression with more than `limit` operators in a row reaches that number.
    pub fn overlong_expression(&self, limit: u64) -> Option<usize> {
        let mut weights = HashMap::new();
        let mut counter = Counter::default();
        let too_long = self.code.iter().find(|token| {
            let weight = self.weigh(token.piece, 0, &mut weights);
            counter.add(token.piece, weight.outside, self);
            counter.total.max(weight.peak) > limit
        });
        too_long.map(|token| token.offset)
    }

    /// That of a macro's heaviest definition.
    fn weigh(&self, piece: Piece, depth: usize, known: &mut HashMap<WordId, Weight>) -> Weight {
        let is_macro = |&id: &WordId| !self.words[id].changes.is_empty() && depth <= MAX_DEPTH;
        let Some(name) = piece.word().filter(is_macro) else {
            return Weight::default();
        };
        if let Some(weight) = known.get(&name) {
            return *weight;
        }
        // A macro is not expanded inside itself.
        let mut weight = *known.entry(name).or_default();
        for change in &self.words[name].changes {
            let mut counter = Counter::default();
            for &piece in &change.body {
                let inner = self.weigh(piece, depth + 1, known);
                counter.add(piece, inner.outside, self);
                weight.peak = weight.peak.max(inner.peak).max(counter.total);
            }
            weight.outside = weight.outside.max(counter.total).min(u32::MAX.into());
        }
        known.insert(name, weight);
        weight
    }
}

/// How many operators a macro expands to.
#[derive(Clone, Copy, Default)]
struct Weight {
    /// Those outside its brackets, which lengthen the expression that it is used in.
    outside: u64,
    /// Those of its longest expression.
    peak: u64,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has_more_than_four(text: &str) -> bool {
        Outline::new(text.as_bytes())
            .overlong_expression(4)
            .is_some()
    }

    #[test]
    fn operators_in_a_row_are_counted_through_calls_and_macros() {
        assert!(has_more_than_four("f(a, b) + f(a, b) + c + d + e + g"));
        assert!(has_more_than_four("#define A 1 + 1 + 1\nA + A"));
        assert!(has_more_than_four(
            "#define A (1 + 1 + 1 + 1 + 1 + 1)\n#define B (A)\nB"
        ));
        assert!(has_more_than_four(
            "if (a) b; else if (c) { d; } else if (e) f;"
        ));
        assert!(!has_more_than_four("#define A (1 + 1 + 1)\nA + A + A"));
        assert!(!has_more_than_four(
            "t = { -1, -2, -3, -4, -5 }; a = b + c; d = e + f; if (a) b; else if (c) d;"
        ));
    }
}
