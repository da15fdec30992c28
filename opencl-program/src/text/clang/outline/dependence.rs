//! What may change with some macros.
//!
//! Readings show what does change for the values that they try. But `#if TILE > 100`, or a test of
//! two extensions at once, can hide from all of them. Following the words of the text finds
//! that, though it may name something that never changes. If it misses a name that is pasted from
//! several macros, the driver's checks still catch the change.

use super::drivers::is_chosen_by_drivers;
use super::structure::{BranchId, Outline, Piece, Word, WordId, reach};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

/// A declaration that a compiler has found.
pub struct Declared {
    /// All names that it declares.
    pub names: Vec<String>,
    pub span: Range<usize>,
}

/// The words and branches that may change.
pub struct Dependence<'a> {
    pub(super) outline: &'a Outline,
    /// For each node, those that it is made from. The words come first, then the branches, and then
    /// the declarations.
    sources: Vec<Vec<usize>>,
    changes: Vec<bool>,
}

impl Outline {
    /// What may change with `macros`, or with a value that drivers choose.
    pub fn dependence(&self, macros: &HashSet<&str>, declarations: &[Declared]) -> Dependence<'_> {
        let branch_node = |branch: BranchId| self.words.len() + branch;
        let mut sources: Vec<Vec<usize>> = Vec::new();
        for (id, word) in self.words.iter().enumerate() {
            let branches = word.changes.iter().map(|change| branch_node(change.branch));
            sources.push(branches.chain(self.words_in_macro(id)).collect());
        }
        self.add_pasted_names(&mut sources);
        for (id, branch) in self.branches.iter().enumerate() {
            let mut own = vec![branch_node(branch.parent)];
            if !self.is_the_only_way(id) {
                own.extend(branch.previous.map(branch_node));
                own.extend(
                    branch
                        .condition
                        .iter()
                        .flat_map(|condition| condition.words()),
                );
            }
            sources.push(own);
        }
        for Declared { names, span } in declarations {
            let node = sources.len();
            for id in names.iter().filter_map(|name| self.id_of(name)) {
                sources[id].push(node);
            }
            sources.push(self.nodes_in(span.clone()).collect());
        }

        let is_a_start = |&id: &WordId| {
            let word = self.words[id].text.as_str();
            macros.contains(word) || is_chosen_by_drivers(word)
        };
        let starts = (0..self.words.len()).filter(is_a_start);
        Dependence {
            changes: reach_backwards(&sources, starts),
            sources,
            outline: self,
        }
    }

    /// `PAD_##side` may name any macro that starts with `PAD_`, and so may `JOIN(PAD_, side)`.
    fn add_pasted_names(&self, sources: &mut [Vec<usize>]) {
        let is_macro = |id: &WordId| !self.words[*id].changes.is_empty();
        let macros = (0..self.words.len()).filter(is_macro);
        let by_name: BTreeMap<_, _> = macros
            .map(|id| (self.words[id].text.as_str(), id))
            .collect();
        let pastes = self.macros_reaching(|word| {
            word.changes
                .iter()
                .any(|own| own.body.contains(&Piece::Mark(b'#')))
        });
        for &id in by_name.values().filter(|id| pastes[**id]) {
            for part in self.words_in_macro(id).filter(|part| !is_macro(part)) {
                let start = self.words[part].text.as_str();
                let longer = by_name
                    .range(start..)
                    .take_while(|(name, _)| name.starts_with(start));
                sources[id].extend(longer.map(|(_, other)| *other));
            }
        }
    }

    /// The macros that may expand to something else than a number in some branch: to nothing, or to
    /// a word that the text does not define and that fails `is_known`.
    pub fn macros_that_may_be_code(&self, is_known: impl Fn(&str) -> bool) -> HashSet<&str> {
        self.words_where(&self.macros_reaching(|word| {
            match &word.changes[..] {
                [] => !is_known(&word.text),
                changes => changes
                    .iter()
                    .any(|own| own.body.is_empty() && !own.is_undef),
            }
        }))
    }

    /// The macros whose expansions may have a word that passes `is_wanted`, and those words. It is
    /// also told whether the text defines the word.
    pub fn macros_with(&self, is_wanted: impl Fn(&str, bool) -> bool) -> HashSet<&str> {
        self.words_where(
            &self.macros_reaching(|word| is_wanted(&word.text, !word.changes.is_empty())),
        )
    }

    fn macros_reaching(&self, is_wanted: impl Fn(&Word) -> bool) -> Vec<bool> {
        let ids = || 0..self.words.len();
        let sources: Vec<_> = ids().map(|id| self.words_in_macro(id).collect()).collect();
        reach_backwards(&sources, ids().filter(|&id| is_wanted(&self.words[id])))
    }

    fn words_where(&self, is_marked: &[bool]) -> HashSet<&str> {
        let marked = self.words.iter().zip(is_marked).filter(|(_, mark)| **mark);
        marked.map(|(word, _)| word.text.as_str()).collect()
    }

    /// The words of a stretch of code, and the branches that they stand in.
    fn nodes_in(&self, span: Range<usize>) -> impl Iterator<Item = usize> {
        self.tokens_in(span).iter().flat_map(|token| {
            let branch = self.words.len() + token.branch;
            token.piece.word().into_iter().chain([branch])
        })
    }
}

/// Marks `starts`, and each node that is made from one that is marked.
fn reach_backwards(sources: &[Vec<usize>], starts: impl Iterator<Item = usize>) -> Vec<bool> {
    let mut users = vec![Vec::new(); sources.len()];
    for (node, own) in sources.iter().enumerate() {
        for &source in own {
            users[source].push(node);
        }
    }
    reach(users.len(), starts, |node| users[node].iter().copied())
}

impl<'a> Dependence<'a> {
    /// Whether a macro or a declared name may change, or come and go.
    pub fn may_change(&self, name: &str) -> bool {
        self.outline.id_of(name).is_some_and(|id| self.changes[id])
    }

    /// Whether a part of the declaration at `offset` may change while that is there.
    pub fn may_change_in(&self, part: Range<usize>, offset: usize) -> bool {
        let own = self.outline.words.len() + self.outline.branch_at(offset);
        self.outline
            .nodes_in(part)
            .any(|node| node != own && self.changes[node])
    }

    /// All names that the code in `spans` is made from, at any depth.
    pub fn names_used_in(&self, spans: impl Iterator<Item = Range<usize>>) -> HashSet<&'a str> {
        let start = spans.flat_map(|span| self.outline.nodes_in(span));
        let used = reach(self.sources.len(), start, |node| {
            self.sources[node].iter().copied()
        });
        self.outline.words_where(&used)
    }

    pub(super) fn word_may_change(&self, id: WordId) -> bool {
        self.changes[id]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn change_spreads_through_macros_branches_and_declarations() {
        let text = "#define AREA (TILE * TILE)\n#if AREA > 9000\n#define BIG\n#else\n\
            typedef int index;\n#endif\n#define BYTES sizeof(index)\n#define SQUARE(TILE) TILE\n\
            #ifdef TILE\n#define SURE 1\n#else\n#error no\n#endif\n#define FENCE CLK_LOCAL_MEM_FENCE";
        let start = text.find("typedef").unwrap();
        let declared = Declared {
            names: vec!["index".to_owned()],
            span: start..start + 17,
        };
        let outline = Outline::new(text.as_bytes());
        let dependence = outline.dependence(&["TILE"].into(), &[declared]);
        for name in ["AREA", "BIG", "index", "BYTES", "FENCE"] {
            assert!(dependence.may_change(name), "{name}");
        }
        assert!(!dependence.may_change("SQUARE") && !dependence.may_change("SURE"));
    }
}
