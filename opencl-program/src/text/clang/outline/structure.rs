//! What an outline holds.

use std::collections::HashMap;
use std::ops::Range;

/// A position in [`Outline::words`].
pub type WordId = usize;
/// A position in [`Outline::branches`].
pub type BranchId = usize;

/// The branch that is the whole text.
pub const WHOLE_TEXT: BranchId = 0;

/// All offsets are those of the text that it was made from.
#[derive(Default)]
pub struct Outline {
    /// Each identifier, once.
    pub(super) words: Vec<Word>,
    pub(super) ids: HashMap<Vec<u8>, WordId>,
    /// The tokens that are not in a directive.
    pub(super) code: Vec<Token>,
    pub(super) branches: Vec<Branch>,
}

pub struct Word {
    pub(super) text: String,
    /// Each `#define` and `#undef` of it.
    pub(super) changes: Vec<Change>,
    /// The positions of its tokens in [`Outline::code`].
    pub(super) in_code: Vec<usize>,
}

pub struct Change {
    pub(super) offset: usize,
    pub(super) branch: BranchId,
    pub(super) is_undef: bool,
    /// A macro's parameters count as literals.
    pub(super) body: Vec<Piece>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Word(WordId),
    /// A number, a character or a string.
    Literal,
    /// One character of punctuation.
    Mark(u8),
}

pub struct Token {
    pub(super) offset: usize,
    pub(super) branch: BranchId,
    pub(super) piece: Piece,
}

/// What lies between one of `#if`, `#elif` and `#else`, and the next directive of that group.
#[derive(Default)]
pub struct Branch {
    pub(super) parent: BranchId,
    pub(super) previous: Option<BranchId>,
    pub(super) next: Option<BranchId>,
    /// `None` for an `#else`.
    pub(super) condition: Option<Condition>,
    /// It has an `#error` of its own, so no program that builds has taken it.
    pub(super) is_error: bool,
}

pub struct Condition {
    pub(super) offset: usize,
    /// As it could follow an `#if`.
    pub(super) text: String,
    /// The words whose values it uses.
    pub(super) values: Vec<WordId>,
    /// The words of which it only asks whether they are defined.
    pub(super) tested: Vec<WordId>,
    /// The `NAME` of `#ifndef NAME`.
    pub(super) missing: Option<WordId>,
}

impl Piece {
    pub(super) fn word(self) -> Option<WordId> {
        match self {
            Self::Word(id) => Some(id),
            Self::Literal | Self::Mark(_) => None,
        }
    }
}

impl Condition {
    pub(super) fn words(&self) -> impl Iterator<Item = WordId> {
        self.values.iter().chain(&self.tested).copied()
    }
}

impl Outline {
    /// Whether anything but directives and comments stands between these offsets.
    pub fn has_code_in(&self, span: Range<usize>) -> bool {
        !self.tokens_in(span).is_empty()
    }

    /// Whether the tokens at these offsets are there, or not, together.
    pub fn in_one_branch(&self, one: usize, other: usize) -> bool {
        self.branch_at(one) == self.branch_at(other)
    }

    /// Widens a declaration's span to the `;` or `}` on either side. The compiler's span leaves out
    /// some attributes, and words in branches that it has skipped.
    pub fn statement_around(&self, span: Range<usize>) -> Range<usize> {
        let is_end = |token: &&Token| matches!(token.piece, Piece::Mark(b';' | b'}'));
        let before = self.tokens_in(0..span.start).iter().rev().find(is_end);
        let after = self.tokens_in(span.end..usize::MAX).iter().find(is_end);
        before.map_or(0, |token| token.offset + 1)..after.map_or(span.end, |token| token.offset)
    }

    pub(super) fn id_of(&self, word: &str) -> Option<WordId> {
        self.ids.get(word.as_bytes()).copied()
    }

    pub(super) fn tokens_in(&self, span: Range<usize>) -> &[Token] {
        let first_from = |offset| self.code.partition_point(|token| token.offset < offset);
        let tokens = first_from(span.start)..first_from(span.end);
        self.code.get(tokens).unwrap_or_default()
    }

    /// That of the token at `offset`.
    pub(super) fn branch_at(&self, offset: usize) -> BranchId {
        let token = self.tokens_in(offset..usize::MAX).first();
        token.map_or(WHOLE_TEXT, |token| token.branch)
    }

    /// The words of all definitions of a macro.
    pub(super) fn words_in_macro(&self, name: WordId) -> impl Iterator<Item = WordId> {
        let pieces = self.words[name]
            .changes
            .iter()
            .flat_map(|change| &change.body);
        pieces.filter_map(|piece| piece.word())
    }

    /// The branch itself, and those before it in its group.
    pub(super) fn with_earlier(&self, branch: BranchId) -> impl Iterator<Item = BranchId> {
        std::iter::successors(Some(branch), |&later| self.branches[later].previous)
    }
}

/// Marks each of `count` nodes that can be reached from `start`, by way of `next`.
pub fn reach<Next: IntoIterator<Item = usize>>(
    count: usize,
    start: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> Next,
) -> Vec<bool> {
    let mut reached = vec![false; count];
    let mut to_visit: Vec<usize> = start.into_iter().collect();
    while let Some(node) = to_visit.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            to_visit.extend(next(node));
        }
    }
    reached
}
