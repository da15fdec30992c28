//! Reading one text as one device would.

use super::draft::Draft;
use super::parsed::Parsed;
use super::trial::{Trial, Tried};
use crate::error::Result;
use crate::project::codegen::clang::{Bodies, Clang, Message};
use crate::project::codegen::model::Types;
use crate::text::{Outline, ResolvedSource};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The definitions of all programs, which threads add to.
#[derive(Default)]
pub struct SharedTypes(Mutex<Types>);

impl SharedTypes {
    pub fn lock(&self) -> MutexGuard<'_, Types> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn into_inner(self) -> Types {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One combination's text, with all that it takes to read it.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub clang: &'a Clang,
    pub types: &'a SharedTypes,
    pub flags: &'a [String],
    pub source: &'a ResolvedSource,
    pub outline: &'a Outline,
}

pub struct Reading {
    /// The directives that set the device's macros.
    pub device: String,
    /// `None` if there is a mistake outside the functions, as there is for a device that the
    /// program is not meant for.
    pub draft: Option<Draft>,
    /// Each mistake, with its notes.
    pub errors: Vec<Message>,
    /// Those of them that are outside the functions.
    pub outer_errors: Vec<Message>,
}

impl Text<'_> {
    pub fn read(self, device: String) -> Result<Reading> {
        let Self {
            clang,
            flags,
            source,
            outline,
            ..
        } = self;
        // Bodies are parsed in any case, since they tell a kernel from a mere prototype.
        let unit = &clang.parse(&device, source.text(), flags, Bodies::Parse)?;
        let errors = unit.errors();
        let mut outer_errors = Vec::new();
        if !errors.is_empty() {
            outer_errors = clang
                .parse(&device, source.text(), flags, Bodies::Skip)?
                .errors();
        }
        let mut draft = None;
        if outer_errors.is_empty() {
            let first = Draft::read(
                Parsed {
                    source,
                    outline,
                    unit,
                },
                &mut self.types.lock(),
            );
            draft = Some(self.put_on_trial(first, &device)?);
        }
        Ok(Reading {
            device,
            draft,
            errors,
            outer_errors,
        })
    }

    fn put_on_trial(self, mut draft: Draft, device: &str) -> Result<Draft> {
        let trial = Trial {
            text: self.source.text(),
            expressions: &draft.expressions(),
            declarations: Tried::all_of(&draft.interface, &self.types.lock()),
            macros: &draft.interface.macros,
        };
        // Guessing at what an unknown name was meant to be is slow, and would give it a value.
        let flags = [self.flags, &["-fno-spell-checking".to_owned()]].concat();
        let outcome = trial.run(|text| self.clang.parse(device, text, &flags, Bodies::Skip))?;
        draft.add_values(&outcome.values);
        draft.drop_unconfirmed(outcome.objections, &self.types.lock());
        Ok(draft)
    }
}
