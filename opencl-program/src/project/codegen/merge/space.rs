//! The combinations of a program, and how to speak of some of them.

use crate::project::codegen::model::Following;
use crate::project::varies::{Axis, AxisKind, Varies};
use crate::text::Combination;
use std::ops::Range;

/// The positions of two combinations in which something is not alike.
pub type Difference = [usize; 2];

pub struct Space<'a> {
    /// The types come first.
    pub axes: Vec<&'a Axis>,
    /// In the order of `Varies::combinations`.
    pub combinations: Vec<Combination>,
}

impl<'a> Space<'a> {
    /// The axes have been checked.
    pub fn new(varies: &'a Varies) -> Self {
        let mut space = Self {
            axes: varies.listed(),
            combinations: Vec::new(),
        };
        let all: Vec<usize> = (0..space.axes.len()).collect();
        space.combinations = space
            .choices_on(&all)
            .into_iter()
            .map(Combination)
            .collect();
        space
    }

    /// Each way to choose a value on each of these axes. The last changes fastest.
    pub fn choices_on(&self, axes: &[usize]) -> Vec<Vec<usize>> {
        axes.iter().fold(vec![Vec::new()], |all, &axis| {
            let extend = |own: &Vec<usize>| {
                Vec::from_iter((0..self.count(axis)).map(|value| [&own[..], &[value]].concat()))
            };
            all.iter().flat_map(extend).collect()
        })
    }

    /// How many values an axis has.
    fn count(&self, axis: usize) -> usize {
        Combination::choices(self.axes[axis].values().len())
    }

    pub fn type_axes(&self) -> Range<usize> {
        0..self
            .axes
            .partition_point(|axis| matches!(axis.kind, AxisKind::Types(_)))
    }

    /// The value for each of the [choices](Self::choices_on) on `axes`, if nothing else decides it.
    /// `given` has a value for some combinations.
    fn tabulate<T: Copy + PartialEq>(
        &self,
        given: &[(usize, T)],
        axes: &[usize],
    ) -> Result<Vec<Option<T>>, Difference> {
        let mut table = vec![None; axes.iter().map(|&axis| self.count(axis)).product()];
        for &(own, value) in given {
            let place = self.combinations[own].place_among(axes, |axis| self.count(axis));
            let (first, expected) = *table[place].get_or_insert((own, value));
            if value != expected {
                return Err([first, own]);
            }
        }
        Ok(table.into_iter().map(|entry| Some(entry?.1)).collect())
    }

    /// The same over as few of `axes` as will do, which it returns too.
    pub fn tabulate_briefly<T: Copy + PartialEq>(
        &self,
        given: &[(usize, T)],
        axes: Range<usize>,
    ) -> Result<(Vec<usize>, Vec<Option<T>>), Difference> {
        let mut followed = Vec::from_iter(axes.clone());
        let mut table = self.tabulate(given, &followed)?;
        for axis in axes {
            let fewer: Vec<usize> = followed
                .iter()
                .copied()
                .filter(|own| *own != axis)
                .collect();
            if let Ok(shorter) = self.tabulate(given, &fewer) {
                (followed, table) = (fewer, shorter);
            }
        }
        Ok((followed, table))
    }

    /// The one `types` axis that decides these values, or `None` if they are all the same. The
    /// value for a type that is not given is the first.
    pub fn follow<T: Copy + PartialEq>(
        &self,
        given: &[(usize, T)],
    ) -> Result<Option<Following<T>>, Difference> {
        let Err(difference) = self.tabulate(given, &[]) else {
            return Ok(None);
        };
        for axis in self.type_axes() {
            if let Ok(table) = self.tabulate(given, &[axis]) {
                let values = table
                    .into_iter()
                    .map(|value| value.unwrap_or(given[0].1))
                    .collect();
                return Ok(Some(Following { axis, values }));
            }
        }
        // Two with the same types show best what else it follows.
        let all_types: Vec<usize> = self.type_axes().collect();
        Err(self.tabulate(given, &all_types).err().unwrap_or(difference))
    }

    /// Such as "`REAL` is `float` and `GRAVITY` is not defined". Empty if there is no axis.
    pub fn describe(&self, combination: usize) -> String {
        let values = self.combinations[combination].0.iter().enumerate();
        let parts: Vec<_> = values
            .map(|(axis, &value)| self.is_one_of(axis, &[value]))
            .collect();
        listed(&parts, "and")
    }

    /// What completes "it is left out:".
    pub fn explain(&self, what: &str, [one, other]: Difference) -> String {
        let (one, other) = (self.describe(one), self.describe(other));
        format!("{what} one way where {one}, and another where {other}")
    }

    /// Says which of the combinations `among` are in `some`, as in "where `GRAVITY` is defined".
    /// Empty if all are.
    pub fn only(&self, some: &[usize], among: &[usize]) -> String {
        if some.len() == among.len() {
            return String::new();
        }
        if let Some(parts) = self.as_conditions(some, among, false) {
            return format!("where {}", listed(&parts, "and"));
        }
        let others: Vec<usize> = among
            .iter()
            .copied()
            .filter(|own| !some.contains(own))
            .collect();
        match self.as_conditions(&others, among, true) {
            Some(parts) => format!("where {}", listed(&parts, "or")),
            None => format!("in some combinations, as where {}", self.describe(some[0])),
        }
    }

    /// A condition on each of some axes, which all hold just for `some`. With `negate`, it gives
    /// the opposite of each.
    fn as_conditions(&self, some: &[usize], among: &[usize], negate: bool) -> Option<Vec<String>> {
        let values_in = |combinations: &[usize], axis: usize| -> Vec<usize> {
            let has = |value: &usize| {
                combinations
                    .iter()
                    .any(|&own| self.combinations[own].0[axis] == *value)
            };
            (0..self.count(axis)).filter(has).collect()
        };
        let allowed: Vec<_> = (0..self.axes.len())
            .map(|axis| values_in(some, axis))
            .collect();
        let passes = |own: &&usize| {
            self.combinations[**own]
                .0
                .iter()
                .zip(&allowed)
                .all(|(value, allowed)| allowed.contains(value))
        };
        if among.iter().filter(passes).count() > some.len() {
            return None;
        }
        let condition = |(axis, allowed): (usize, &Vec<usize>)| {
            let mut others = values_in(among, axis);
            others.retain(|value| !allowed.contains(value));
            (!others.is_empty())
                .then(|| self.is_one_of(axis, if negate { &others } else { allowed }))
        };
        Some(allowed.iter().enumerate().filter_map(condition).collect())
    }

    fn is_one_of(&self, axis: usize, chosen: &[usize]) -> String {
        let (name, values) = (&self.axes[axis].name, self.axes[axis].values());
        let word = |&value: &usize| match values.get(value) {
            Some(value) => format!("`{value}`"),
            None => ["not defined", "defined"][value].to_owned(),
        };
        format!(
            "`{name}` is {}",
            listed(&Vec::from_iter(chosen.iter().map(word)), "or")
        )
    }
}

/// Such as "a, b and c".
pub fn listed(parts: &[String], conjunction: &str) -> String {
    match parts {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {conjunction} {last}", most.join(", "))
        }
        _ => parts.concat(),
    }
}
