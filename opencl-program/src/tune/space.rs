//! The axes, and the variants that they span.

use crate::error::{Error, Result};
use crate::pipeline::ProgramBuilder;
use crate::text::MacroValue;
use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The most combinations that go through the filter, as they do at every start.
pub const MAX_COMBINATIONS: usize = 100_000;
/// The most variants that may pass it. Each is built and timed, and all are in memory at once.
pub const MAX_VARIANTS: usize = 5_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AxisKind {
    Define,
    Parameter,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Axis {
    pub name: String,
    kind: AxisKind,
    /// As code, each once.
    values: Vec<String>,
    /// It was given more values than any space may have, perhaps without end.
    is_cut_short: bool,
}

impl Axis {
    pub fn new(name: String, kind: AxisKind, values: impl Iterator<Item: MacroValue>) -> Self {
        let given = values.take(MAX_COMBINATIONS + 1);
        let mut values: Vec<String> = given.map(|value| value.to_code()).collect();
        let is_cut_short = values.len() > MAX_COMBINATIONS;
        let mut seen = HashSet::new();
        values.retain(|value| seen.insert(value.clone()));
        Self {
            name,
            kind,
            values,
            is_cut_short,
        }
    }
}

/// One value for each of a [`Tuner`](crate::Tuner)'s axes. It prints as `TILE=16 WORK=4`.
#[derive(Clone)]
pub struct Variant {
    /// Its place among all combinations, in which the last axis changes fastest.
    pub(super) position: usize,
    axes: Arc<[Axis]>,
}

impl Variant {
    /// Its value on an axis of counts or sizes. `false` is 0, and `true` is 1.
    ///
    /// # Errors
    /// If there is no such axis, or the value is not a plain whole number.
    pub fn number(&self, axis: &str) -> Result<usize> {
        let value = self.value(axis)?;
        value
            .parse()
            .map_err(|_| Error::invalid(format!("`{axis}` is `{value}`, which is not a count")))
    }

    /// Its value on an axis, as [code](MacroValue). Parse or match that for anything but a count.
    ///
    /// # Errors
    /// If there is no such axis.
    pub fn value(&self, axis: &str) -> Result<&str> {
        let found = self.values().find(|(name, _)| *name == axis);
        found.map(|(_, value)| value).ok_or_else(|| {
            let names: Vec<&str> = self.values().map(|(name, _)| name).collect();
            Error::invalid(format!("there is no axis `{axis}`. There are {names:?}"))
                .ending_search()
        })
    }

    /// Each axis's name with its value, in the order in which they were given.
    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.choices().map(|(axis, value)| (&*axis.name, value))
    }

    fn choices(&self) -> impl Iterator<Item = (&Axis, &str)> {
        let mut stride: usize = self.axes.iter().map(|axis| axis.values.len()).product();
        self.axes.iter().map(move |axis| {
            stride /= axis.values.len();
            let value = &axis.values[self.position / stride % axis.values.len()];
            (axis, value.as_str())
        })
    }

    /// What it is built with. Variants that agree in these share one program.
    pub(super) fn defines(&self) -> Vec<(&str, &str)> {
        let defines = self
            .choices()
            .filter(|(axis, _)| axis.kind == AxisKind::Define);
        defines.map(|(axis, value)| (&*axis.name, value)).collect()
    }

    pub(super) fn builder(&self, base: &ProgramBuilder) -> ProgramBuilder {
        let define = |builder: ProgramBuilder, (name, value)| builder.define(name, value);
        self.defines().into_iter().fold(base.clone(), define)
    }
}

/// The combinations of `axes` that `passes` keeps. There is at least one.
pub fn variants_of(
    axes: &[Axis],
    mut passes: impl FnMut(&Variant) -> Result<bool>,
) -> Result<Vec<Variant>> {
    let combinations = count_combinations(axes)?;
    let axes: Arc<[Axis]> = axes.into();
    let mut variants = Vec::new();
    for position in 0..combinations {
        let axes = Arc::clone(&axes);
        let variant = Variant { position, axes };
        if passes(&variant)? {
            variants.push(variant);
        }
    }
    match variants.len() {
        0 => Err(Error::invalid(format!(
            "the filter keeps none of the {combinations} variants"
        ))),
        count if count > MAX_VARIANTS => Err(Error::invalid(format!(
            "there are {count} variants, and a tuner takes at most {MAX_VARIANTS}, since it tries \
             every one: filter them, or tune some of the axes first"
        ))),
        _ => Ok(variants),
    }
}

fn count_combinations(axes: &[Axis]) -> Result<usize> {
    if let Some(Axis { name, .. }) = axes.iter().find(|axis| axis.values.is_empty()) {
        return Err(Error::invalid(format!("the axis `{name}` has no values")));
    }
    let lengths = axes.iter().map(|axis| axis.values.len());
    let combinations = lengths.fold(1, usize::saturating_mul);
    if combinations > MAX_COMBINATIONS || axes.iter().any(|axis| axis.is_cut_short) {
        return Err(Error::invalid(format!(
            "the axes have more than {MAX_COMBINATIONS} combinations, which is the most that a \
             tuner filters: give fewer values, or tune some of the axes first"
        )));
    }
    Ok(combinations)
}

/// By its [`values`](Self::values), whichever space it is from.
impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        self.values().eq(other.values())
    }
}

impl Eq for Variant {}

impl Hash for Variant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.values().for_each(|pair| pair.hash(state));
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pair = |(name, value)| format!("{name}={value}");
        f.pad(&self.values().map(pair).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.values()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_are_the_filtered_product_with_each_value_once() {
        let axes = [
            Axis::new("A".into(), AxisKind::Define, [1, 2, 1].into_iter()),
            Axis::new("b".into(), AxisKind::Parameter, ["x", "y", "z"].into_iter()),
        ];
        let variants = variants_of(&axes, |variant| Ok(variant.value("b")? != "y")).unwrap();
        let printed: Vec<String> = variants.iter().map(Variant::to_string).collect();
        assert_eq!(printed, ["A=1 b=x", "A=1 b=z", "A=2 b=x", "A=2 b=z"]);
        assert_eq!(variants[3].defines(), [("A", "2")]);
    }
}
