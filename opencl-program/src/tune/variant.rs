//! The axes, and one choice of a value on each.

use crate::error::{Error, Result};
use crate::pipeline::ProgramBuilder;
use crate::text::MacroValue;
use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The most values that one axis may be given.
pub const MAX_VALUES: usize = 2_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AxisKind {
    Define,
    Parameter,
}

#[derive(Debug)]
pub struct Axis {
    pub name: String,
    pub kind: AxisKind,
    /// As code, each once.
    pub values: Vec<String>,
    /// It was given more than [`MAX_VALUES`], perhaps without end.
    pub is_too_long: bool,
    /// How far apart the positions of its values lie. The space sets it.
    pub stride: usize,
}

impl Axis {
    pub fn new(name: String, kind: AxisKind, values: impl Iterator<Item: MacroValue>) -> Self {
        let given = values.take(MAX_VALUES + 1);
        let mut values: Vec<String> = given.map(|value| value.to_code()).collect();
        let is_too_long = values.len() > MAX_VALUES;
        if !is_too_long {
            let mut seen = HashSet::new();
            values.retain(|value| seen.insert(value.clone()));
        }
        Self {
            name,
            kind,
            values,
            is_too_long,
            stride: 1,
        }
    }

    /// Which of its values the variant at `position` has.
    pub fn index_at(&self, position: usize) -> usize {
        position / self.stride % self.values.len()
    }
}

/// One value for each of a [`Tuner`](crate::Tuner)'s axes. It prints as `TILE=16 WORK=4`.
#[derive(Clone)]
pub struct Variant {
    /// Its place among all combinations, in which the last axis changes fastest.
    pub(super) position: usize,
    pub(super) axes: Arc<[Axis]>,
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
        let found = self.axes.iter().find(|own| own.name == axis);
        found.map(|axis| self.value_on(axis)).ok_or_else(|| {
            let names: Vec<&str> = self.values().map(|(name, _)| name).collect();
            Error::invalid(format!("there is no axis `{axis}`. There are {names:?}"))
                .ending_search()
        })
    }

    /// Each axis's name with its value, in the order in which they were given.
    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.axes.iter()).map(|axis| (&*axis.name, self.value_on(axis)))
    }

    fn value_on<'a>(&self, axis: &'a Axis) -> &'a str {
        &axis.values[axis.index_at(self.position)]
    }

    pub(super) fn define_axes(&self) -> impl Iterator<Item = &Axis> {
        (self.axes.iter()).filter(|axis| axis.kind == AxisKind::Define)
    }

    /// Variants that differ only in parameters share one program, and this number.
    pub(super) fn program_number(&self) -> usize {
        let offset = |axis: &Axis| axis.index_at(self.position) * axis.stride;
        self.define_axes().map(offset).sum()
    }

    pub(super) fn builder(&self, base: &ProgramBuilder) -> ProgramBuilder {
        let define =
            |builder: ProgramBuilder, axis: &Axis| builder.define(&axis.name, self.value_on(axis));
        self.define_axes().fold(base.clone(), define)
    }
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
