//! Rust names for names in C.
//!
//! A name is kept wherever Rust allows it, a keyword as `r#type`. One that is taken, or that Rust
//! cannot spell at all, gets underscores at its end. Users' code holds these names, so the rules
//! never change.

use std::collections::HashSet;
use unicode_ident::{is_xid_continue, is_xid_start};

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while \
    yield";

/// Even `r#` does not make these names.
const IMPOSSIBLE: [&str; 5] = ["_", "self", "Self", "super", "crate"];

/// The names in one namespace.
pub struct Scope(HashSet<String>);

impl Scope {
    /// A scope in which our own code has taken the words of `reserved`.
    pub fn new(reserved: &str) -> Self {
        let taken = reserved.split_whitespace().chain(IMPOSSIBLE);
        Self(taken.map(str::to_owned).collect())
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.0.contains(name)
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = identifier(wanted);
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        if KEYWORDS.split(' ').any(|keyword| keyword == name) {
            name.insert_str(0, "r#");
        }
        name
    }

    /// A name for each. Reordering them in the source changes none, and one that can be kept is.
    pub fn claim_all(&mut self, wanted: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
        let wanted: Vec<_> = wanted.into_iter().collect();
        let mut order: Vec<usize> = (0..wanted.len()).collect();
        order.sort_by_cached_key(|&index| {
            let name = wanted[index].as_ref();
            (!self.is_free(name) || identifier(name) != name, name)
        });
        let mut names = vec![String::new(); wanted.len()];
        for index in order {
            names[index] = self.claim(wanted[index].as_ref());
        }
        names
    }
}

/// The name without `r#`, to make another name of.
pub fn bare(name: &str) -> &str {
    name.trim_start_matches("r#")
}

fn identifier(wanted: &str) -> String {
    let mut name = wanted.replace(|character| !is_xid_continue(character), "_");
    if !name.starts_with(|first| is_xid_start(first) || first == '_') {
        name.insert(0, '_');
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_do_not_depend_on_their_order() {
        let mut wanted = [
            "self", "self_", "type", "a$b", "a_b", "3d", "build", "größe",
        ];
        let mut expected = [
            "self__", "self_", "r#type", "a_b_", "a_b", "_3d", "build_", "größe",
        ];
        for _ in 0..2 {
            assert_eq!(Scope::new("build").claim_all(wanted), expected);
            wanted.reverse();
            expected.reverse();
        }
    }
}
