//! A program's interface after the first parse, and what the [trial](super::trial) adds to it.

#![allow(non_upper_case_globals, reason = "clang-sys names its constants so")]

use super::kernels::{group_size_expressions, is_kernel, read_kernel};
use super::macros::worth_trying;
use super::parsed::Parsed;
use super::scalars::{INT, scalar_of, scalar_of_constant};
use super::types::{TypeReader, enumerators_of, is_type_definition};
use crate::project::codegen::claims::{Claim, Content};
use crate::project::codegen::clang::{Cursor, Value};
use crate::project::codegen::model::{Alias, Constant, Doc, Interface, Place, Scalar, Type, Types};
use clang_sys::*;
use std::collections::{BTreeSet, HashSet};

/// A kernel or type that gets no Rust.
pub struct LeftOut {
    pub place: Place,
    pub message: String,
}

#[derive(Default)]
pub struct Draft {
    pub interface: Interface,
    pub left_out: Vec<LeftOut>,
    /// The macros that may be numbers.
    macros: Vec<(String, Doc)>,
    /// A kernel's position in the interface, and the code of its group size.
    group_sizes: Vec<(usize, [String; 3])>,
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
        draft.interface.macros = macros
            .iter()
            .map(|cursor| (cursor.name(), cursor.is_macro_with_parameters()))
            .collect();
        for cursor in worth_trying(&macros, parsed.source.text()) {
            draft.macros.push((cursor.name(), parsed.doc_of(cursor)));
        }
        draft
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
                scalar,
                value,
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
        let mut seen = HashSet::new();
        for child in cursor.children() {
            if is_type_definition(child) && seen.insert(child) {
                self.add_type(child, parsed, reader);
            }
        }
        match reader.name_of(cursor) {
            Some(name) => {
                if let Err(reason) = reader.define(cursor, &name) {
                    self.leave_out("type", &name, parsed.place_of(cursor), &reason);
                }
            }
            None if cursor.kind() == CXCursor_EnumDecl => self.add_loose_constants(cursor, parsed),
            None => {}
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
            let doc = parsed.doc_of(cursor);
            self.interface.aliases.push(Alias { name, doc, meaning });
        }
    }

    /// An enum with no name is only a way to write constants.
    fn add_loose_constants(&mut self, cursor: Cursor<'_>, parsed: Parsed<'_>) {
        for enumerator in enumerators_of(cursor, parsed) {
            let is_int = i32::try_from(enumerator.value).is_ok();
            let wide = scalar_of(cursor.integer_type());
            if let Some(scalar) = if is_int { Some(INT) } else { wide } {
                self.interface.constants.push(Constant {
                    name: enumerator.name,
                    doc: enumerator.doc,
                    scalar,
                    value: Value::Integer(enumerator.value),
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
                self.interface.kernels.push(kernel);
            }
            Err(reason) => {
                self.leave_out("kernel", &cursor.name(), parsed.place_of(cursor), &reason);
            }
        }
    }

    fn leave_out(&mut self, what: &str, name: &str, place: Place, reason: &str) {
        let message = format!("the {what} `{name}` is left out of the Rust code: {reason}");
        self.left_out.push(LeftOut { place, message });
    }

    /// What the trial is to evaluate.
    pub fn expressions(&self) -> Vec<String> {
        let sizes = self.group_sizes.iter().flat_map(|(_, size)| size);
        let macros = self.macros.iter().map(|(name, _)| name);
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
        for ((name, doc), value) in self.macros.drain(..).zip(macros) {
            if let Some((scalar, value)) = *value {
                constants.push(Constant {
                    name,
                    doc,
                    scalar,
                    value,
                });
            }
        }
        // A macro hides a variable of its name, and often only repeats it.
        constants.append(&mut self.interface.constants);
        let mut names = HashSet::new();
        constants.retain(|constant| names.insert(constant.name.clone()));
        self.interface.constants = constants;
    }

    /// Leaves out what libclang itself does not confirm, since no driver would, and all that needs
    /// it. There is an entry in `objections` for each claim.
    pub fn drop_unconfirmed(
        &mut self,
        claims: &[Claim],
        objections: &[Option<String>],
        types: &Types,
    ) {
        let mut dropped = BTreeSet::new();
        for (claim, objection) in claims.iter().zip(objections) {
            let Some(objection) = objection else {
                continue;
            };
            let what = match claim.content {
                Content::Record { id, .. } | Content::Enum { id, .. } => {
                    dropped.insert(id);
                    "type"
                }
                Content::Kernel(_) => {
                    let kernels = &mut self.interface.kernels;
                    kernels.retain(|kernel| kernel.name != claim.name);
                    "kernel"
                }
            };
            let reason = format!("its declaration cannot be confirmed ({objection})");
            self.leave_out(what, &claim.name, claim.place.clone(), &reason);
        }
        if dropped.is_empty() {
            return;
        }

        let reason = "it needs a type that is left out";
        for (id, place) in std::mem::take(&mut self.interface.types) {
            if types.reachable_from([id]).is_disjoint(&dropped) {
                self.interface.types.push((id, place));
            } else if !dropped.contains(&id) {
                self.leave_out("type", &types[id].name, place, reason);
            }
        }
        let is_kept = |id| types.reachable_from([id]).is_disjoint(&dropped);
        let aliases = &mut self.interface.aliases;
        aliases.retain(|alias| alias.meaning.defined().is_none_or(is_kept));
        for kernel in std::mem::take(&mut self.interface.kernels) {
            let needed = types.reachable_from(kernel.defined_types());
            if needed.is_disjoint(&dropped) {
                self.interface.kernels.push(kernel);
            } else {
                self.leave_out("kernel", &kernel.name, kernel.place, reason);
            }
        }
    }
}
