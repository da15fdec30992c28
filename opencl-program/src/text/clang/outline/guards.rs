//! The conditions around a declaration, as one that can be asked again at the end of the text.

use super::dependence::Dependence;
use super::structure::{BranchId, Condition, Outline, Piece, WHOLE_TEXT};
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

/// When a declaration is there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Guard {
    /// No condition around it may change.
    Always,
    /// What could follow an `#if`.
    If(String),
    /// A condition around it may change, and means something else at the end of the text.
    Unknown,
}

impl Outline {
    /// All branches of the group, if it has an `#else`.
    fn whole_group(&self, branch: BranchId) -> Option<Vec<BranchId>> {
        let last = std::iter::successors(Some(branch), |&own| self.branches[own].next).last()?;
        let has_else = self.branches[last].condition.is_none();
        has_else.then(|| self.with_earlier(last).collect())
    }

    /// Whether every other way through its group ends in an `#error`.
    pub(super) fn is_the_only_way(&self, branch: BranchId) -> bool {
        let is_error = |other: BranchId| self.branches[other].is_error;
        let own = &self.branches[branch];
        // Looking at the neighbours first keeps a long row of `#elif`s linear.
        own.previous.into_iter().chain(own.next).all(is_error)
            && (self.whole_group(branch)).is_some_and(|group| {
                group
                    .into_iter()
                    .all(|other| other == branch || is_error(other))
            })
    }

    /// Whether it is `#ifndef NAME` with a `#define NAME`: an include guard, or a default.
    fn defines_what_it_misses(&self, branch: BranchId) -> bool {
        let condition = self.branches[branch].condition.as_ref();
        let changes = condition
            .and_then(|own| own.missing)
            .map(|id| &self.words[id].changes);
        changes.is_some_and(|changes| changes.iter().any(|change| change.branch == branch))
    }

    /// Whether it has the same value at the end of the text.
    fn lasts(&self, condition: &Condition) -> bool {
        let mut seen = HashSet::new();
        let mut to_visit: Vec<_> = condition.words().collect();
        while let Some(id) = to_visit.pop() {
            let word = &self.words[id];
            if word
                .changes
                .iter()
                .any(|change| change.offset > condition.offset)
                || ["__LINE__", "__COUNTER__", "__has_include"].contains(&word.text.as_str())
            {
                return false;
            }
            to_visit.extend(self.words_in_macro(id).filter(|inner| seen.insert(*inner)));
        }
        true
    }

    /// That of a variable or an enum's constant, with every condition around it. So it holds for
    /// any defines, and also has the branches that no reading took. `functions` are where it cannot
    /// be.
    pub fn exact_guard_of(&self, name: &str, functions: &[Range<usize>]) -> Guard {
        let tokens = self
            .id_of(name)
            .into_iter()
            .flat_map(|id| &self.words[id].in_code);
        let is_declared = |position: &&usize| {
            let next = self.code.get(**position + 1).map(|next| next.piece);
            matches!(next, Some(Piece::Mark(b'=' | b',' | b'}')))
                && !functions
                    .iter()
                    .any(|span| span.contains(&self.code[**position].offset))
        };
        let guards = Guards {
            outline: self,
            is_open: &|_| true,
        };
        guards.of_branches(tokens.filter(is_declared).map(|&own| self.code[own].branch))
    }
}

impl Dependence<'_> {
    /// That of a declaration which readings have found at these offsets.
    pub fn guard_of(&self, offsets: impl IntoIterator<Item = usize>) -> Guard {
        self.guard_of_branches(
            offsets
                .into_iter()
                .map(|offset| self.outline.branch_at(offset)),
        )
    }

    /// Whether the text defines this macro however the conditions that may change turn out.
    pub fn always_defines(&self, name: &str) -> bool {
        let word = self.outline.id_of(name).map(|id| &self.outline.words[id]);
        let definitions = word.into_iter().flat_map(|word| &word.changes);
        let branches = definitions.filter(|change| !change.is_undef);
        self.guard_of_branches(branches.map(|change| change.branch)) == Guard::Always
    }

    fn guard_of_branches(&self, branches: impl Iterator<Item = BranchId>) -> Guard {
        let guards = Guards {
            outline: self.outline,
            is_open: &|condition| condition.words().any(|id| self.word_may_change(id)),
        };
        guards.of_branches(branches)
    }
}

struct Guards<'a> {
    outline: &'a Outline,
    /// Whether a condition may change. Any other is taken to have led to the branch.
    is_open: &'a dyn Fn(&Condition) -> bool,
}

impl Guards<'_> {
    fn of_branches(&self, branches: impl Iterator<Item = BranchId>) -> Guard {
        let mut open: BTreeSet<_> = branches.map(|branch| self.innermost_open(branch)).collect();
        let mut alternatives = Vec::new();
        // A branch comes after its parent, so a group is looked at after all that it holds.
        while let Some(branch) = open.pop_last() {
            if branch == WHOLE_TEXT {
                return Guard::Always;
            }
            let is_covered = |other: &BranchId| {
                *other == branch || open.contains(other) || self.outline.branches[*other].is_error
            };
            match self.outline.whole_group(branch) {
                Some(group) if group.iter().all(is_covered) => {
                    open.retain(|other| !group.contains(other));
                    open.insert(self.innermost_open(self.outline.branches[branch].parent));
                }
                _ => alternatives.push(self.condition_for(branch)),
            }
        }
        let alternatives: Option<Vec<_>> = alternatives.into_iter().rev().collect();
        let alternatives = alternatives.filter(|all| !all.is_empty());
        alternatives.map_or(Guard::Unknown, |all| Guard::If(all.join(" || ")))
    }

    /// The conditions of its group that decide on a branch, and that may change. With each is
    /// whether it must hold.
    fn open_conditions(&self, branch: BranchId) -> Vec<(&Condition, bool)> {
        let outline = self.outline;
        if outline.is_the_only_way(branch) || outline.defines_what_it_misses(branch) {
            return Vec::new();
        }
        let conditions = outline.with_earlier(branch).filter_map(|other| {
            Some((outline.branches[other].condition.as_ref()?, other == branch))
        });
        conditions
            .filter(|(condition, _)| (self.is_open)(condition))
            .collect()
    }

    /// The nearest branch, from this one outwards, that may or may not be taken.
    fn innermost_open(&self, mut branch: BranchId) -> BranchId {
        while branch != WHOLE_TEXT && self.open_conditions(branch).is_empty() {
            branch = self.outline.branches[branch].parent;
        }
        branch
    }

    fn condition_for(&self, mut branch: BranchId) -> Option<String> {
        let mut parts = Vec::new();
        while branch != WHOLE_TEXT {
            for (condition, holds) in self.open_conditions(branch) {
                if !self.outline.lasts(condition) {
                    return None;
                }
                let is_one_test = condition.text.starts_with("defined(")
                    && condition.text.ends_with(')')
                    && condition.text.matches('(').count() == 1;
                let sign = if holds { "" } else { "!" };
                parts.push(match is_one_test {
                    true => format!("{sign}{}", condition.text),
                    false => format!("{sign}({})", condition.text),
                });
            }
            branch = self.outline.branches[branch].parent;
        }
        parts.reverse();
        Some(parts.join(" && "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of each `x` in the text, in which `|` ends a line. `A` and `B` may change.
    fn guard(text: &str) -> Guard {
        let text = text.replace('|', "\n");
        let outline = Outline::new(text.as_bytes());
        let offsets = text.match_indices('x').map(|(offset, _)| offset);
        outline
            .dependence(&["A", "B"].into(), &[])
            .guard_of(offsets)
    }

    #[test]
    fn guard_has_only_the_conditions_that_may_change() {
        let nested = guard("#ifdef C|#ifdef A|#elif B > 1 // c|#ifndef H|#define H|x");
        assert_eq!(nested, Guard::If("!defined(A) && (B > 1)".to_owned()));
        let either = guard("#ifdef A|x|#endif|#ifndef B|x|#endif");
        assert_eq!(either, Guard::If("defined(A) || (!defined(B))".to_owned()));
    }

    #[test]
    fn exact_guard_has_every_branch_that_declares_the_name() {
        let text =
            "#if 0|x = 1;|#elif C|enum { x };|#endif|void f(int x, int y);".replace('|', "\n");
        let function = text.find("void").unwrap()..text.len();
        let guard = Outline::new(text.as_bytes()).exact_guard_of("x", &[function]);
        assert_eq!(guard, Guard::If("(0) || !(0) && (C)".to_owned()));
    }

    #[test]
    fn all_ways_through_a_group_need_no_guard() {
        assert_eq!(
            guard("#if A|x|#elif B|#error|#else|#if B|x|#else|x|#endif|#endif"),
            Guard::Always
        );
    }

    #[test]
    fn condition_that_changes_later_cannot_be_asked_again() {
        assert_eq!(
            guard("#define C D|#if A + C|x|#endif|#define D 1"),
            Guard::Unknown
        );
    }
}
