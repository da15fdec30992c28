//! The variants that the axes span and the filters keep. It has a bit for each combination, and
//! makes a [`Variant`] only when asked for one.

use super::variant::{Axis, MAX_VALUES, Variant};
use crate::error::{Error, Result};
use std::collections::HashMap;
use std::sync::Arc;

/// The most combinations that go through the filters, as they do at every start.
const MAX_COMBINATIONS: usize = 100_000_000;
/// The most variants of a search with no budget, which tries every one.
const MAX_WITHOUT_BUDGET: usize = 5_000;

const WORD_BITS: usize = u64::BITS as usize;

pub struct Space {
    axes: Arc<[Axis]>,
    /// The bit of each position says whether the filters keep it.
    kept: Vec<u64>,
    /// For each word of `kept`, how many variants come before it.
    kept_before: Vec<u32>,
    len: usize,
    digest: [u8; 32],
}

impl Space {
    /// The combinations of `axes` that `passes` keeps. There is at least one.
    pub fn new(
        mut axes: Vec<Axis>,
        has_budget: bool,
        mut passes: impl FnMut(&Variant) -> Result<bool>,
    ) -> Result<Self> {
        let combinations = set_strides(&mut axes)?;
        let mut space = Self {
            axes: axes.into(),
            kept: Vec::new(),
            kept_before: Vec::new(),
            len: 0,
            digest: [0; 32],
        };
        let mut variant = space.variant(0);
        for first in (0..combinations).step_by(WORD_BITS) {
            let mut word = 0;
            for bit in 0..WORD_BITS.min(combinations - first) {
                variant.position = first + bit;
                word |= u64::from(passes(&variant)?) << bit;
            }
            space.kept.push(word);
            space.kept_before.push(space.len as u32);
            space.len += word.count_ones() as usize;
            if space.len > MAX_WITHOUT_BUDGET && !has_budget {
                return Err(Error::invalid(format!(
                    "there are more than {MAX_WITHOUT_BUDGET} variants, which is too many to try \
                     every one: filter them, or give the tuner a `time_budget` or `trial_budget`"
                )));
            }
        }
        if space.len == 0 {
            return Err(Error::invalid(format!(
                "the filter keeps none of the {combinations} variants"
            )));
        }
        space.digest = space.hash();
        Ok(space)
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// How many variants it has.
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn variant(&self, position: usize) -> Variant {
        let axes = Arc::clone(&self.axes);
        Variant { position, axes }
    }

    fn keeps(&self, position: usize) -> bool {
        self.kept[position / WORD_BITS] >> (position % WORD_BITS) & 1 == 1
    }

    /// The position of the variant that has `rank` others before it.
    pub fn nth(&self, rank: usize) -> usize {
        let word = (self.kept_before).partition_point(|before| *before as usize <= rank) - 1;
        let mut bits = self.kept[word];
        for _ in self.kept_before[word] as usize..rank {
            // It clears the lowest bit that is set.
            bits &= bits - 1;
        }
        word * WORD_BITS + bits.trailing_zeros() as usize
    }

    /// The variants that differ from this one on one axis, by 1, 2, 3, 4, 8, 16 values and so on.
    pub fn neighbours(&self, position: usize) -> Vec<usize> {
        let mut found = Vec::new();
        for axis in self.axes() {
            let (index, len) = (axis.index_at(position), axis.values.len());
            let steps = [1, 2, 3].into_iter().chain((2..).map(|power| 1 << power));
            for step in steps.take_while(|step| *step < len) {
                found.extend((step <= index).then(|| position - step * axis.stride));
                found.extend((index + step < len).then(|| position + step * axis.stride));
            }
        }
        found.retain(|position| self.keeps(*position));
        found
    }

    /// A function that finds the position of the variant with given values, if the space has it.
    /// It is made for the variants in `wanted`, so that a long axis costs no table of its own.
    pub fn finder<'a, Wanted>(&self, wanted: Wanted) -> impl Fn(&[String]) -> Option<usize>
    where
        Wanted: Iterator<Item = &'a [String]>,
    {
        let mut offsets: Vec<HashMap<&str, Option<usize>>> = vec![HashMap::new(); self.axes.len()];
        for values in wanted {
            for (offsets, value) in offsets.iter_mut().zip(values) {
                offsets.insert(value, None);
            }
        }
        for (offsets, axis) in offsets.iter_mut().zip(self.axes()) {
            for (index, value) in axis.values.iter().enumerate() {
                if let Some(offset) = offsets.get_mut(value.as_str()) {
                    *offset = Some(index * axis.stride);
                }
            }
        }
        move |values| {
            let found = offsets.iter().zip(values);
            let found = found.map(|(offsets, value)| *offsets.get(value.as_str())?);
            (found.sum::<Option<usize>>()).filter(|position| self.keeps(*position))
        }
    }

    /// It tells this space from any other with the same names of axes.
    pub fn digest(&self) -> [u8; 32] {
        self.digest
    }

    fn hash(&self) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new();
        for axis in self.axes() {
            hasher.update(&axis.values.len().to_le_bytes());
            for value in &axis.values {
                hasher.update(&value.len().to_le_bytes());
                hasher.update(value.as_bytes());
            }
        }
        hasher.update(bytemuck::cast_slice(&self.kept));
        hasher.finalize().into()
    }
}

/// Gives the number of combinations.
fn set_strides(axes: &mut [Axis]) -> Result<usize> {
    let mut combinations: usize = 1;
    for axis in axes.iter_mut().rev() {
        let name = &axis.name;
        if axis.values.is_empty() {
            return Err(Error::invalid(format!("the axis `{name}` has no values")));
        }
        if axis.is_too_long {
            return Err(Error::invalid(format!(
                "the axis `{name}` has more than {MAX_VALUES} values, which is the most for one axis"
            )));
        }
        axis.stride = combinations;
        combinations = combinations.saturating_mul(axis.values.len());
    }
    if combinations > MAX_COMBINATIONS {
        return Err(Error::invalid(format!(
            "the axes have more than {MAX_COMBINATIONS} combinations, which is the most that a \
             tuner filters: give fewer values, or tune some of the axes first"
        )));
    }
    Ok(combinations)
}

#[cfg(test)]
mod tests {
    use super::super::variant::AxisKind;
    use super::*;

    fn printed(space: &Space, positions: impl IntoIterator<Item = usize>) -> Vec<String> {
        let print = |position| space.variant(position).to_string();
        positions.into_iter().map(print).collect()
    }

    #[test]
    fn variants_are_the_filtered_product_with_each_value_once() {
        let axes = vec![
            Axis::new("A".into(), AxisKind::Define, [1, 2, 1].into_iter()),
            Axis::new("b".into(), AxisKind::Parameter, ["x", "y", "z"].into_iter()),
        ];
        let space = Space::new(axes, false, |variant| Ok(variant.value("b")? != "y")).unwrap();
        let all = (0..space.len()).map(|rank| space.nth(rank));
        let programs = all.clone().map(|own| space.variant(own).program_number());
        assert_eq!(programs.collect::<Vec<_>>(), [0, 0, 3, 3]);
        assert_eq!(
            printed(&space, all),
            ["A=1 b=x", "A=1 b=z", "A=2 b=x", "A=2 b=z"]
        );
        assert_eq!(printed(&space, space.neighbours(0)), ["A=2 b=x", "A=1 b=z"]);

        let wanted = [["2", "z"], ["2", "y"], ["3", "x"]].map(|own| own.map(String::from));
        let find = space.finder(wanted.iter().map(|own| &own[..]));
        let found: Vec<_> = wanted.iter().map(|own| find(own)).collect();
        assert_eq!(found, [Some(5), None, None]);
    }

    #[test]
    fn ranks_pass_over_long_gaps() {
        let axes = vec![Axis::new("n".into(), AxisKind::Parameter, 0..1000)];
        let kept = [63, 64, 65, 700, 999];
        let space = Space::new(axes, false, |own| Ok(kept.contains(&own.number("n")?))).unwrap();
        assert_eq!([0, 1, 2, 3, 4].map(|rank| space.nth(rank)), kept);
    }
}
