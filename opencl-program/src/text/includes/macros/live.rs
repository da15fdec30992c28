//! Which definitions of a macro may be in force at a point of the text.
//!
//! The answer is only a guess, which the driver confirms. One definition too many costs some text,
//! and one too few costs the cache. Neither gives wrong code.

use std::collections::{HashMap, HashSet};

/// The text of a `#define`, or `None` for no definition.
pub type State<'a> = Option<&'a [u8]>;

/// A branch of a conditional, or 0 for the text outside all. They are numbered as they begin, so
/// the branches inside one have the numbers right after it.
type Branch = usize;

/// A `#define` or `#undef`.
struct Change<'a> {
    branch: Branch,
    state: State<'a>,
}

struct Conditional {
    /// The branch that it stands in.
    parent: Branch,
    first: Branch,
    /// The branch that we are in. `None` after its `#endif`.
    current: Option<Branch>,
    /// How many ways lead through it. Without an `#else`, taking no branch is one.
    ways: usize,
}

pub struct LiveDefinitions<'a> {
    /// For each macro, oldest first.
    changes: HashMap<&'a [u8], Vec<Change<'a>>>,
    conditionals: Vec<Conditional>,
    /// For each branch, its conditional. The whole text counts as one that never ends.
    owners: Vec<usize>,
    /// The conditionals that we are in, outermost first.
    open: Vec<usize>,
    current: Branch,
}

impl<'a> LiveDefinitions<'a> {
    pub fn new() -> Self {
        let mut live = Self {
            changes: HashMap::new(),
            conditionals: Vec::new(),
            owners: Vec::new(),
            open: Vec::new(),
            current: 0,
        };
        live.begin_conditional();
        live
    }

    pub fn begin_conditional(&mut self) {
        self.open.push(self.conditionals.len());
        self.conditionals.push(Conditional {
            parent: self.current,
            first: self.owners.len(),
            current: None,
            ways: 1,
        });
        self.begin_branch(false);
    }

    /// Follows an `#elif` or `#else`.
    pub fn begin_branch(&mut self, is_else: bool) {
        let Some(&innermost) = self.open.last() else {
            return;
        };
        self.current = self.owners.len();
        self.owners.push(innermost);
        let conditional = &mut self.conditionals[innermost];
        conditional.current = Some(self.current);
        conditional.ways += usize::from(!is_else);
    }

    pub fn end_conditional(&mut self) {
        if let Some(innermost) = self.open.pop() {
            let conditional = &mut self.conditionals[innermost];
            conditional.current = None;
            self.current = conditional.parent;
        }
    }

    /// Follows a `#define` or `#undef`.
    pub fn set(&mut self, name: &'a [u8], state: State<'a>) {
        let branch = self.current;
        let changes = self.changes.entry(name).or_default();
        // This one replaces all that its branch has done so far.
        while changes.pop_if(|last| last.branch >= branch).is_some() {}
        changes.push(Change { branch, state });
    }

    /// Whether the text so far has defined or undefined `name`.
    pub fn has_seen(&self, name: &[u8]) -> bool {
        self.changes.contains_key(name)
    }

    /// Each state that `name` may be in, newest first, and how many changes it took to find them.
    /// There may be repeats.
    pub fn states_of(&self, name: &[u8]) -> (Vec<State<'a>>, usize) {
        let changes = self.changes.get(name).map_or(&[][..], Vec::as_slice);
        let mut states = Vec::new();
        let mut settled = Settled::default();
        for (seen, change) in changes.iter().rev().enumerate() {
            if self.is_in_branch_not_taken(change.branch) {
                continue;
            }
            states.push(change.state);
            if self.settle(change.branch, &mut settled) {
                return (states, seen + 1);
            }
        }
        states.push(None);
        (states, changes.len())
    }

    /// Whether `branch` is in an earlier branch of a conditional that we are still in.
    fn is_in_branch_not_taken(&self, branch: Branch) -> bool {
        let begun = self
            .open
            .partition_point(|&index| self.conditionals[index].first <= branch);
        let innermost = self.open[..begun].last();
        innermost.is_some_and(|&index| Some(branch) < self.conditionals[index].current)
    }

    /// Records that every way through `branch` changes the macro. Returns whether that now holds
    /// for every way to where we are, so that older changes do not count.
    fn settle(&self, mut branch: Branch, settled: &mut Settled) -> bool {
        while settled.branches.insert(branch) {
            let owner = self.owners[branch];
            let conditional = &self.conditionals[owner];
            if conditional.current == Some(branch) {
                return true;
            }
            let ways = settled.ways.entry(owner).or_default();
            *ways += 1;
            if *ways < conditional.ways {
                break;
            }
            branch = conditional.parent;
        }
        false
    }
}

/// The branches that are sure to change a macro, and for each conditional how many of them it has.
#[derive(Default)]
struct Settled {
    branches: HashSet<Branch>,
    ways: HashMap<usize, usize>,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The states after a script in which `(`, `|`, `!` and `)` stand for `#if`, `#elif`, `#else`
    /// and `#endif`, and a letter for a definition.
    fn states_after(script: &str) -> String {
        let mut live = LiveDefinitions::new();
        for step in script.as_bytes().chunks(1) {
            match step {
                b"(" => live.begin_conditional(),
                b"|" | b"!" => live.begin_branch(step == b"!"),
                b")" => live.end_conditional(),
                letter => live.set(b"M", Some(letter)),
            }
        }
        let letter = |state: State<'_>| state.map_or('-', |text| text[0].into());
        live.states_of(b"M").0.into_iter().map(letter).collect()
    }

    #[test]
    fn only_what_can_reach_the_point_counts() {
        for (script, states) in [
            ("", "-"),
            ("ab", "b"),
            ("(a)", "a-"),
            ("a(bc)", "ca"),
            ("a(b|c)", "cba"),
            ("a(b!c)", "cb"),
            ("a(b!(c!d))", "dcb"),
            ("a(b!(c))", "cba"),
            ("a(b!c)d", "d"),
            ("a(b", "b"),
            ("a((b)!", "a"),
            ("a(b!(c)", "ca"),
        ] {
            assert_eq!(states_after(script), states, "{script}");
        }
    }
}
