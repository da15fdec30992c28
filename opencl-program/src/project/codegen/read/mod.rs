//! From one combination of a program to its [`Interface`], through libclang.
//!
//! The text gets a [`reading`] for each of several [`devices`]. In each, the first parse finds the
//! mistakes, and gives a [`draft`] with the [`types`] and [`kernels`]. A second one, the [`trial`],
//! gives the values of the [`macros`]. A [`comparison`] of the readings, and of those for other
//! [`free_values`], tells what is true everywhere.

mod comments;
mod comparison;
mod devices;
mod draft;
mod extensions;
mod free_values;
mod kernels;
mod macros;
mod parsed;
mod reading;
mod scalars;
mod spans;
mod trial;
mod types;

#[cfg(feature = "cli")]
pub use devices::{MAX_DEVICE_MACROS, usual_device};
pub use reading::SharedTypes;

use super::clang::{Bodies, Clang};
use super::model::Interface;
use crate::error::{Error, ErrorKind, Result};
use crate::pipeline::ProgramBuilder;
use crate::project::varies::{AxisKind, Varies};
use crate::text::{Outline, ResolvedSource, Severity, flags_for_clang, language_of};
use comparison::Comparison;
use reading::Text;

/// libclang recurses once or more for each, on a stack that we cannot choose.
pub const MAX_OPERATORS: u64 = 10_000;

/// One combination that is to be read.
pub struct Job<'a> {
    /// Such as "the program `flow` with `WIDTH` as 4".
    pub title: String,
    pub builder: ProgramBuilder,
    pub varies: &'a Varies,
    /// Whether a mistake in a function's body counts.
    pub checked_bodies: Bodies,
}

/// One combination that has been read.
pub struct Member {
    pub source: ResolvedSource,
    pub interface: Interface,
}

impl Job<'_> {
    pub fn run(&self, clang: &Clang, types: &SharedTypes) -> Result<Member> {
        let source = self.builder.resolve()?;
        let options = self.builder.given_options().clone().into_items();
        self.require_readable(&source, language_of(&options))?;
        let outline = &Outline::new(source.text());
        self.require_short_expressions(&source, outline)?;
        let text = Text {
            clang,
            types,
            flags: &flags_for_clang(&options),
            source: &source,
            outline,
        };

        let axes = self.varies.names();
        let device_macros = outline.device_macros(&axes);
        let mut readings = devices::read_for_each_device(text, &device_macros)?;
        let mistakes = devices::mistakes_in(&readings, self.checked_bodies);
        readings.retain(|reading| reading.draft.is_some());
        let Some(first) = readings.first().filter(|_| mistakes.is_empty()) else {
            return Err(devices::rejected(&self.title, &source, mistakes));
        };
        let device = first.device.clone();
        let mut drafts: Vec<_> = readings.into_iter().filter_map(|own| own.draft).collect();

        let free = self.varies.free();
        let mut second_values = Vec::new();
        for axis in &free {
            let first = &drafts[0].interface;
            second_values.extend(free_values::read_second_value(
                axis,
                &self.builder,
                first,
                text,
                &device,
            )?);
        }

        let free = free.iter().map(|axis| axis.name.as_str());
        let open: Vec<_> = free
            .chain(device_macros.iter().map(|own| own.0.as_str()))
            .collect();
        let listed = self
            .varies
            .listed()
            .into_iter()
            .filter(|axis| matches!(axis.kind, AxisKind::Types(_)));
        let chosen: Vec<_> = listed
            .filter_map(|axis| self.builder.given_options().value_of(&axis.name))
            .collect();
        let interface = Comparison::new(
            &mut drafts,
            &second_values,
            &open,
            &chosen,
            outline,
            &types.lock(),
        )
        .into_interface();
        Ok(Member { source, interface })
    }

    fn require_readable(&self, source: &ResolvedSource, language: &str) -> Result<()> {
        let title = &self.title;
        if let Some(reason) = source.driver_includes_reason() {
            let summary = format!(
                "the source of {title} cannot go into an executable: only a driver can resolve its \
                 includes, since {reason}"
            );
            return Err(Error::new(ErrorKind::Source, summary));
        }
        if !["CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0", "CL3.1"].contains(&language) {
            return Err(Error::unsupported(format!(
                "{title} has `-cl-std={language}`, and Rust is generated only for `CL1.0`, `CL1.1`, \
                 `CL1.2`, `CL2.0`, `CL3.0` and `CL3.1`"
            )));
        }
        Ok(())
    }

    fn require_short_expressions(&self, source: &ResolvedSource, outline: &Outline) -> Result<()> {
        let Some(offset) = outline.overlong_expression(MAX_OPERATORS) else {
            return Ok(());
        };
        let line = 1 + memchr::memchr_iter(b'\n', &source.text()[..offset]).count() as u32;
        let message = format!(
            "this chain of operators is too long, at {MAX_OPERATORS} terms of a sum or the like: split it"
        );
        let diagnostics = source
            .map
            .diagnostics_in_text([(Severity::Error, message, Some((line, 1)))].into_iter());
        let summary = format!("libclang cannot read {}", self.title);
        Err(Error::new(ErrorKind::Source, summary).with_diagnostics(diagnostics))
    }
}
