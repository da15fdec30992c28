//! Numbers that are the same for a seed on every machine.

/// A stream of them.
#[derive(Debug)]
pub struct Random(blake3::OutputReader);

impl Random {
    /// The stream for this seed.
    pub fn new(seed: u64) -> Self {
        Self(
            blake3::Hasher::new()
                .update(&seed.to_le_bytes())
                .finalize_xof(),
        )
    }

    /// The next one, from 0 up to `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        let mut bytes = [0; 2];
        self.0.fill(&mut bytes);
        usize::from(u16::from_le_bytes(bytes)) % limit
    }

    /// One of `items`.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}
