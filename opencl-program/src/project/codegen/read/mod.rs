//! From a program's one text to its [`Interface`], through libclang.
//!
//! The first parse finds the mistakes in the source, and gives a [`draft`] with the [`types`] and
//! [`kernels`]. A second one, the [`trial`], gives the values of the [`macros`].

mod comments;
mod draft;
mod kernels;
mod macros;
mod parsed;
mod scalars;
mod trial;
mod types;

use super::claims::claims_of;
use super::clang::{Bodies, Clang, Message};
use super::model::{Interface, Types};
use crate::error::{Error, ErrorKind, Result};
use crate::text::{Diagnostic, OptionItem, ResolvedSource, Severity, flags_for_clang, language_of};
use draft::Draft;
use parsed::Parsed;
use trial::Trial;

const IF_A_DRIVER_KNOWS_IT: &str = "if a driver knows this name, the program may need \
    `options = \"-cl-std=CL3.0\"` (the default here is 1.2), a default for a run-time define, or \
    `skip_bodies` (`--skip-bodies`) for a vendor's function";

/// Reads one program after another.
pub struct Reader {
    clang: Clang,
    /// Whether an error in a function's body counts.
    checked_bodies: Bodies,
    pub types: Types,
    /// One for each kernel or type that is left out.
    pub warnings: Vec<Diagnostic>,
}

impl Reader {
    pub fn new(checked_bodies: Bodies) -> Result<Self> {
        Ok(Self {
            clang: Clang::load()?,
            checked_bodies,
            types: Types::default(),
            warnings: Vec::new(),
        })
    }

    pub fn read(
        &mut self,
        name: &str,
        source: &ResolvedSource,
        options: &[OptionItem],
    ) -> Result<Interface> {
        require_opencl_c(name, language_of(options))?;
        let flags = flags_for_clang(options);
        // Bodies are parsed in any case, since they tell a kernel from a mere prototype.
        let unit = self.clang.parse(source.text(), &flags, Bodies::Parse)?;
        let mut errors = unit.errors();
        if !errors.is_empty() && self.checked_bodies == Bodies::Skip {
            errors = self
                .clang
                .parse(source.text(), &flags, Bodies::Skip)?
                .errors();
        }
        if !errors.is_empty() {
            return Err(rejected(name, source, errors));
        }

        let unit = &unit;
        let mut draft = Draft::read(Parsed { source, unit }, &mut self.types);
        let claims = claims_of(&draft.interface, &self.types);
        let trial = Trial {
            text: source.text(),
            expressions: &draft.expressions(),
            claims: &claims,
            macros: &draft.interface.macros,
        };
        let outcome = trial.run(&self.clang, &flags)?;
        draft.add_values(&outcome.values);
        draft.drop_unconfirmed(&claims, &outcome.objections, &self.types);

        let left_out = draft.left_out.into_iter();
        let left_out =
            left_out.map(|item| (Severity::Warning, item.message, Some(item.place.in_text)));
        for warning in source.map.diagnostics_in_text(left_out) {
            // A shared header gives the same one in each program.
            let is_same = |other: &Diagnostic| {
                other.message() == warning.message() && other.location() == warning.location()
            };
            if !self.warnings.iter().any(is_same) {
                self.warnings.push(warning);
            }
        }
        Ok(draft.interface)
    }
}

fn require_opencl_c(name: &str, language: &str) -> Result<()> {
    if !["CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0", "CL3.1"].contains(&language) {
        return Err(Error::unsupported(format!(
            "`{name}` has `-cl-std={language}`, and Rust is generated only for `CL1.0`, `CL1.1`, \
             `CL1.2`, `CL2.0`, `CL3.0` and `CL3.1`"
        )));
    }
    Ok(())
}

fn rejected(name: &str, source: &ResolvedSource, errors: Vec<Message>) -> Error {
    let is_unknown_name = |message: &Message| {
        let signs = ["undeclared", "unknown type", "implicit declaration"];
        signs.iter().any(|sign| message.text.contains(sign))
            && !message.text.contains("did you mean")
    };
    let remark = errors.iter().any(is_unknown_name);
    let remark = remark.then(|| (Severity::Note, IF_A_DRIVER_KNOWS_IT.to_owned(), None));
    // Notes in clang's own header list the overloads of a built-in function, by the dozen.
    let worth_showing = errors
        .into_iter()
        .filter(|message| message.severity == Severity::Error || message.position.is_some())
        .map(|message| {
            let at = message.position.map(|at| (at.line, at.column));
            (message.severity, message.text, at)
        })
        .chain(remark);
    let summary = format!("libclang finds mistakes in the program `{name}`");
    Error::new(ErrorKind::Build, summary)
        .with_diagnostics(source.map.diagnostics_in_text(worth_showing))
}
