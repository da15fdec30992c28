//! The macros in which the programs of a family differ.

use crate::error::{Error, ErrorKind, Result};
use crate::pipeline::ProgramBuilder;
use crate::text::{BuildOptions, Diagnostic, MacroValue, NamedText, is_number_type};
use std::collections::HashSet;
use std::sync::Arc;

/// Each is read by libclang, and compiled by `clprog check`.
const MAX_COMBINATIONS: usize = 1024;

/// Says which macros of a program may vary, as `varies` does in a [`Manifest`](crate::Manifest).
/// Each is an *axis*, and one value of each is a *combination*. It needs the feature `manifest`.
///
/// ```
/// use opencl_program::Varies;
///
/// let varies = Varies::new()
///     .types("REAL", ["float", "double"])
///     .switch("GRAVITY")
///     .values("WIDTH", [1, 2, 4])
///     .any("TILE");
/// assert_eq!(varies.combinations()?.len(), 12);
/// # Ok::<(), opencl_program::Error>(())
/// ```
///
/// A later axis replaces an earlier one of the same name.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct Varies {
    axes: Vec<Axis>,
}

#[derive(Debug, Clone, Eq)]
pub(crate) struct Axis {
    pub name: String,
    pub kind: AxisKind,
    /// The manifest that has it, and the byte at which it starts there.
    pub at: Option<(Arc<NamedText>, usize)>,
}

/// Where it was written makes no difference.
impl PartialEq for Axis {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.kind == other.kind
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum AxisKind {
    Types(Vec<String>),
    Switch,
    Values(Vec<String>),
    Any,
}

impl Varies {
    /// Nothing varies so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// The macro is one of these scalar types of OpenCL C. In Rust it is a type parameter.
    pub fn types(
        self,
        name: impl Into<String>,
        types: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        let types = types.into_iter().map(Into::into);
        self.with(name.into(), AxisKind::Types(types.collect()))
    }

    /// The macro is defined or not, for an `#ifdef`. It is off unless the program defines it.
    pub fn switch(self, name: impl Into<String>) -> Self {
        self.with(name.into(), AxisKind::Switch)
    }

    /// The macro has one of these values, which may change the kernels' signatures. It has the
    /// first unless the program defines it.
    pub fn values(
        self,
        name: impl Into<String>,
        values: impl IntoIterator<Item: MacroValue>,
    ) -> Self {
        let values = values
            .into_iter()
            .map(|value| value.to_code().trim().to_owned());
        self.with(name.into(), AxisKind::Values(values.collect()))
    }

    /// The macro may have any value. It must change no signature, and no type that a kernel takes.
    pub fn any(self, name: impl Into<String>) -> Self {
        self.with(name.into(), AxisKind::Any)
    }

    /// The defines of each combination. With no axis there is one, which is empty. A macro that may
    /// have [any](Self::any) value is in none of them.
    ///
    /// # Errors
    /// If an axis is malformed, or there are more than 1024 combinations.
    pub fn combinations(&self) -> Result<Vec<BuildOptions>> {
        for axis in &self.axes {
            axis.check().map_err(|message| axis.mistake(&message))?;
        }
        let mut combinations = vec![BuildOptions::new()];
        for axis in self.listed() {
            let choices = axis.choices();
            if combinations.len() * choices.len() > MAX_COMBINATIONS {
                return Err(axis.mistake(&format!(
                    "with `{}` there are more than {MAX_COMBINATIONS} combinations. A macro that \
                     changes no signature can be \"any\", which adds none",
                    axis.name
                )));
            }
            let extend = |so_far: &BuildOptions| -> Vec<_> {
                choices
                    .iter()
                    .map(|choice| so_far.clone().and(choice))
                    .collect()
            };
            combinations = combinations.iter().flat_map(extend).collect();
        }
        Ok(combinations)
    }

    fn with(mut self, name: String, kind: AxisKind) -> Self {
        self.add(Axis {
            name,
            kind,
            at: None,
        });
        self
    }

    pub(crate) fn add(&mut self, axis: Axis) {
        self.axes.retain(|earlier| earlier.name != axis.name);
        self.axes.push(axis);
    }

    /// The axes that make the combinations, in their order there. The types come first.
    pub(crate) fn listed(&self) -> Vec<&Axis> {
        let mut listed: Vec<_> = self.axes.iter().collect();
        listed.retain(|axis| axis.kind != AxisKind::Any);
        listed.sort_by_key(|axis| !matches!(axis.kind, AxisKind::Types(_)));
        listed
    }

    #[cfg(feature = "codegen")]
    pub(crate) fn names(&self) -> Vec<&str> {
        self.axes.iter().map(|axis| axis.name.as_str()).collect()
    }

    /// The axes that may have any value.
    #[cfg(feature = "codegen")]
    pub(crate) fn free(&self) -> Vec<&Axis> {
        self.axes
            .iter()
            .filter(|axis| axis.kind == AxisKind::Any)
            .collect()
    }

    /// Checks the axes, and defines each list's first value unless `builder` has one of its own.
    pub(crate) fn with_defaults(&self, mut builder: ProgramBuilder) -> Result<ProgramBuilder> {
        self.combinations()?;
        for axis in &self.axes {
            let (name, values) = (&axis.name, axis.values());
            match (builder.given_options().value_of(name), values.first()) {
                (None, Some(first)) => builder = builder.define(name, first),
                (Some(given), Some(_)) if !values.iter().any(|value| value == given.trim()) => {
                    let message =
                        format!("`{name}` is defined as `{given}`, which this list lacks");
                    return Err(axis.mistake(&message));
                }
                _ => {}
            }
        }
        Ok(builder)
    }
}

impl Axis {
    /// Those that it lists. A switch and an "any" have none.
    pub fn values(&self) -> &[String] {
        match &self.kind {
            AxisKind::Types(values) | AxisKind::Values(values) => values,
            AxisKind::Switch | AxisKind::Any => &[],
        }
    }

    /// The options that choose each of its values.
    fn choices(&self) -> Vec<BuildOptions> {
        let define = |value: &str| BuildOptions::new().define(&self.name, value);
        match self.kind {
            AxisKind::Switch | AxisKind::Any => {
                vec![BuildOptions::new().undefine(&self.name), define("1")]
            }
            _ => self.values().iter().map(|value| define(value)).collect(),
        }
    }

    /// The error for something that is wrong with it, at its line if it has one.
    pub fn mistake(&self, message: &str) -> Error {
        match &self.at {
            Some((manifest, offset)) => mistake_in(manifest, *offset, message),
            None => Error::invalid(message),
        }
    }

    fn check(&self) -> Result<(), String> {
        let (name, values) = (&self.name, self.values());
        if name.contains('(') {
            return Err(format!("`{name}` has parameters, so it cannot vary"));
        }
        for choice in self.choices() {
            choice
                .defines_as_source()
                .map_err(|error| error.to_string())?;
        }
        if self.choices().is_empty() {
            return Err(format!("the list for `{name}` is empty"));
        }
        let mut seen = HashSet::new();
        if let Some(twice) = values.iter().find(|value| !seen.insert(*value)) {
            return Err(format!("the list for `{name}` has `{twice}` twice"));
        }
        let is_scalar = |value: &str| is_number_type(value) && !value.ends_with(char::is_numeric);
        match values.iter().find(|value| !is_scalar(value)) {
            Some(other) if matches!(self.kind, AxisKind::Types(_)) => Err(format!(
                "`{other}` is not a scalar type, such as `float` or `uint`. For a vector, let its \
                 scalar and its width vary apart"
            )),
            _ => Ok(()),
        }
    }
}

/// The error for a mistake at this byte of a manifest.
pub(super) fn mistake_in(manifest: &NamedText, offset: usize, message: &str) -> Error {
    let summary = format!("the manifest `{}` has a mistake", manifest.name);
    let diagnostic = Diagnostic::error_at(manifest, offset, message);
    Error::new(ErrorKind::Manifest, summary).with_diagnostics(vec![diagnostic])
}
