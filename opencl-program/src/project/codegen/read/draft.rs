//! A program's interface after the first parse, and what the [trial](super::trial) adds to it.

#![allow(non_upper_case_globals, reason = "clang-sys names its constants so")]

use super::kernels::{group_size_expressions, is_kernel, read_kernel};
use super::macros::{with_several_values, worth_trying};
use super::parsed::Parsed;
use super::scalars::{scalar_of, scalar_of_constant};
use super::spans::{Signature, declared_by, inner_definitions};
use super::trial::{Subject, Tried};
use super::types::{TypeReader, constants_in, enumerators_of, is_type_definition};
use crate::project::codegen::claims::is_built_in_function;
use crate::project::codegen::clang::{Cursor, Value};
use crate::project::codegen::model::{
    Alias, Constant, Doc, Interface, LeftOut, Origin, Place, Presence, Scalar, Type, TypeId, Types,
};
use crate::text::Declared;
use clang_sys::*;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

#[derive(Default)]
pub struct Draft {
    pub interface: Interface,
    /// Where its types and variables are.
    pub declared: Vec<Declared>,
    pub functions: Vec<Range<usize>>,
    /// By the kernel's name.
    pub signatures: HashMap<String, Signature>,
    /// The macros that may be numbers.
    macros: Vec<Candidate>,
    /// A kernel's position in the interface, and the code of its group size.
    group_sizes: Vec<(usize, [String; 3])>,
}

struct Candidate {
    name: String,
    doc: Doc,
    place: Place,
    has_several_values: bool,
}

impl Draft {
    pub fn read(parsed: Parsed<'_>, types: &mut Types) -> Self {
        let declarations = parsed.unit.declarations();
        let mut reader = TypeReader::new(parsed, &declarations, types);
        let mut draft = Self::default();
        let mut macros = Vec::new();
        let mut typedefs = Vec::new();
        for &cursor in &declarations {
            match cursor.kind() {
                CXCursor_MacroDefinition => macros.push(cursor),
                CXCursor_TypedefDecl => typedefs.push(cursor),
                CXCursor_VarDecl => draft.add_variable(cursor, parsed),
                _ if is_type_definition(cursor) => draft.add_type(cursor, parsed, &mut reader),
                _ if is_kernel(cursor) => draft.add_kernel(cursor, parsed, &mut reader),
                _ => {}
            }
        }
        // These come last, since one may name a struct that is defined after it.
        for cursor in typedefs {
            draft.add_alias(cursor, parsed, &mut reader);
        }
        draft.interface.types = reader.found;
        draft.declared = declared_by(&declarations, parsed.outline);
        let functions = declarations
            .iter()
            .filter(|own| own.kind() == CXCursor_FunctionDecl);
        draft.functions = functions.map(|own| own.span()).collect();
        draft.add_macros(&macros, parsed);
        draft
    }

    fn add_macros(&mut self, definitions: &[Cursor<'_>], parsed: Parsed<'_>) {
        let interface = &mut self.interface;
        let kinds = definitions
            .iter()
            .map(|own| (own.name(), own.is_macro_with_parameters()));
        interface.macros = kinds.collect();
        // A macro hides a variable of its name, and often only repeats it.
        let is_hidden = |constant: &Constant| interface.macros.get(&constant.name) == Some(&false);
        interface.constants.retain(|constant| !is_hidden(constant));

        let unsteady = with_several_values(definitions, parsed);
        for cursor in worth_trying(definitions, parsed.source.text()) {
            let name = cursor.name();
            self.macros.push(Candidate {
                doc: parsed.doc_of(cursor),
                place: parsed.place_of(cursor),
                has_several_values: unsteady.contains(name.as_str()),
                name,
            });
        }
    }

    fn add_variable(&mut self, cursor: Cursor<'_>, parsed: Parsed<'_>) {
        let canonical = cursor.declared_type().canonical();
        if let Some(scalar) = scalar_of_constant(canonical)
            && (canonical.is_const() || canonical.spelling().contains("__constant"))
            && cursor.is_definition()
            && let Some(value) = cursor.value()
        {
            self.interface.constants.push(Constant {
                name: cursor.name(),
                doc: parsed.doc_of(cursor),
                place: parsed.place_of(cursor),
                origin: Origin::Variable,
                scalar,
                value,
                presence: Presence::default(),
                exists_when: None,
            });
        }
    }

    fn add_type<'a>(
        &mut self,
        cursor: Cursor<'a>,
        parsed: Parsed<'a>,
        reader: &mut TypeReader<'a>,
    ) {
        // What C defines inside a struct is of the whole program.
        for inner in inner_definitions(cursor) {
            self.add_type(inner, parsed, reader);
        }
        let mut id = None;
        if let Some(name) = reader.name_of(cursor) {
            match reader.define(cursor, &name) {
                Ok(defined) => id = Some(defined),
                Err(reason) => self.leave_out("type", &name, parsed.place_of(cursor), &reason),
            }
        }
        if cursor.kind() == CXCursor_EnumDecl {
            self.add_enumerators(cursor, id, parsed);
        }
    }

    /// One that Rust has no use for, such as a pointer's, draws no warning.
    fn add_alias<'a>(
        &mut self,
        cursor: Cursor<'a>,
        parsed: Parsed<'a>,
        reader: &mut TypeReader<'a>,
    ) {
        let name = cursor.name();
        if let Ok(meaning) = reader.read(cursor.declared_type(), &format!("{name}_element"))
            && !matches!(meaning, Type::Defined(id) if reader.types[id].name == name)
            && cursor.first_declaration() == cursor
        {
            self.interface.aliases.push(Alias {
                name,
                doc: parsed.doc_of(cursor),
                place: parsed.place_of(cursor),
                meaning,
                presence: Presence::default(),
                is_taken: false,
            });
        }
    }

    /// An enum with no name is only a way to write constants, and has no `id`.
    fn add_enumerators(&mut self, cursor: Cursor<'_>, id: Option<TypeId>, parsed: Parsed<'_>) {
        for (enumerator, own) in enumerators_of(cursor, parsed)
            .into_iter()
            .zip(constants_in(cursor))
        {
            let is_int = i32::try_from(enumerator.value).is_ok();
            let wide = scalar_of(cursor.integer_type());
            if let Some(scalar) = if is_int { Some(Scalar::INT) } else { wide }
                && !is_built_in_function(&enumerator.name)
            {
                self.interface.constants.push(Constant {
                    name: enumerator.name,
                    doc: enumerator.doc,
                    place: parsed.place_of(own),
                    origin: Origin::Enumerator(id),
                    scalar,
                    value: Value::Integer(enumerator.value),
                    presence: Presence::default(),
                    exists_when: None,
                });
            }
        }
    }

    fn add_kernel<'a>(
        &mut self,
        cursor: Cursor<'a>,
        parsed: Parsed<'a>,
        reader: &mut TypeReader<'a>,
    ) {
        match read_kernel(cursor, parsed, reader) {
            Ok(kernel) => {
                let position = self.interface.kernels.len();
                let size = group_size_expressions(cursor);
                self.group_sizes.extend(size.map(|size| (position, size)));
                self.signatures
                    .insert(kernel.name.clone(), Signature::of(cursor, parsed.outline));
                self.interface.kernels.push(kernel);
            }
            Err(reason) => {
                self.leave_out("kernel", &cursor.name(), parsed.place_of(cursor), &reason);
            }
        }
    }

    fn leave_out(&mut self, what: &str, name: &str, place: Place, reason: &str) {
        self.interface
            .left_out
            .push(LeftOut::new(what, name, place, reason));
    }

    /// What the trial is to evaluate.
    pub fn expressions(&self) -> Vec<String> {
        let sizes = self.group_sizes.iter().flat_map(|(_, size)| size);
        let macros = self.macros.iter().map(|candidate| &candidate.name);
        sizes.chain(macros).cloned().collect()
    }

    /// There is a value for each of the [`expressions`](Self::expressions).
    pub fn add_values(&mut self, values: &[Option<(Scalar, Value)>]) {
        let (sizes, macros) = values.split_at(3 * self.group_sizes.len());
        for ((position, _), size) in self.group_sizes.iter().zip(sizes.chunks(3)) {
            let integer = |value: &Option<(Scalar, Value)>| match value {
                Some((_, Value::Integer(integer))) => Some(*integer),
                _ => None,
            };
            let size: Vec<i128> = size.iter().filter_map(integer).collect();
            self.interface.kernels[*position].group_size = size.try_into().ok();
        }

        let mut constants = Vec::new();
        for (candidate, value) in std::mem::take(&mut self.macros).into_iter().zip(macros) {
            let Candidate {
                name, doc, place, ..
            } = candidate;
            match *value {
                Some(_) if candidate.has_several_values => {
                    let reason = "it has one value here, and another earlier in the program";
                    self.leave_out("constant", &name, place, reason);
                }
                Some((scalar, value)) => constants.push(Constant {
                    name,
                    doc,
                    place,
                    origin: Origin::Macro,
                    scalar,
                    value,
                    presence: Presence::default(),
                    exists_when: None,
                }),
                None => {}
            }
        }
        self.interface.constants.splice(0..0, constants);
    }

    /// Leaves out what libclang itself does not confirm, since no driver would, and all that needs
    /// it. `objections` has its words for each.
    pub fn drop_unconfirmed(&mut self, objections: Vec<(Tried, String)>, types: &Types) {
        let mut dropped = BTreeSet::new();
        let mut names = HashSet::new();
        for (
            Tried {
                subject,
                name,
                place,
                ..
            },
            objection,
        ) in objections
        {
            let reason = format!("its declaration cannot be confirmed ({objection})");
            match subject {
                Subject::Type(id) => {
                    dropped.insert(id);
                    self.leave_out("type", &name, place, &reason);
                }
                Subject::Kernel => {
                    self.leave_out("kernel", &name, place, &reason);
                    names.insert(name);
                }
                Subject::Alias => _ = names.insert(name),
            }
        }
        self.interface
            .kernels
            .retain(|kernel| !names.contains(&kernel.name));
        self.interface
            .aliases
            .retain(|alias| !names.contains(&alias.name));
        if !dropped.is_empty() {
            self.drop_users_of(&dropped, types);
        }
    }

    fn drop_users_of(&mut self, dropped: &BTreeSet<TypeId>, types: &Types) {
        let reason = "it needs a type that is left out";
        let is_kept = |id| types.reachable_from([id]).is_disjoint(dropped);
        for own in std::mem::take(&mut self.interface.types) {
            if is_kept(own.id) {
                self.interface.types.push(own);
            } else if !dropped.contains(&own.id) {
                self.leave_out("type", &types[own.id].name, own.place, reason);
            }
        }
        let aliases = &mut self.interface.aliases;
        aliases.retain(|alias| alias.meaning.defined().is_none_or(is_kept));
        for kernel in std::mem::take(&mut self.interface.kernels) {
            if kernel.taken_types(types).is_disjoint(dropped) {
                self.interface.kernels.push(kernel);
            } else {
                self.leave_out("kernel", &kernel.name, kernel.place, reason);
            }
        }
    }
}
