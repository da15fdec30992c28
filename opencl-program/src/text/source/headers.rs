//! A builder's in-memory headers.

use super::tree::NamedText;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::{Hash, Hasher};

/// Texts in the order they were added, each with a name of its own.
#[derive(Clone, Default)]
pub struct Headers {
    /// By the number that each got when it was added.
    texts: BTreeMap<u64, NamedText>,
    numbers: HashMap<String, u64>,
}

impl Headers {
    /// Adds `header` at the end, and removes any earlier one of its name.
    pub fn insert(&mut self, header: NamedText) {
        let number = self.texts.last_key_value().map_or(0, |(last, _)| last + 1);
        if let Some(earlier) = self.numbers.insert(header.name.clone(), number) {
            self.texts.remove(&earlier);
        }
        self.texts.insert(number, header);
    }

    pub fn iter(&self) -> impl Iterator<Item = &NamedText> {
        self.texts.values()
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

impl FromIterator<NamedText> for Headers {
    fn from_iter<I: IntoIterator<Item = NamedText>>(texts: I) -> Self {
        let mut headers = Self::default();
        for text in texts {
            headers.insert(text);
        }
        headers
    }
}

impl PartialEq for Headers {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Headers {}

impl Hash for Headers {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.iter().collect::<Vec<_>>().hash(state);
    }
}

impl fmt::Debug for Headers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
