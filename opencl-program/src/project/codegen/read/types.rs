//! Reading structs, unions and enums.

#![allow(non_upper_case_globals, reason = "clang-sys names its constants so")]

use super::parsed::Parsed;
use super::scalars::scalar_of;
use crate::project::codegen::clang::{ClangType, Cursor};
use crate::project::codegen::model::{
    Definition, Enumerator, Field, OwnType, Presence, Shape, Type, TypeId, Types,
};
use clang_sys::*;
use std::collections::HashMap;
use std::fs;

/// Why Rust cannot express something. It completes "this is left out:".
pub type Reason = String;

/// Their width is that of the device's addresses.
const POINTER_SIZED: [&str; 4] = ["size_t", "ptrdiff_t", "intptr_t", "uintptr_t"];

/// For each offset, libclang visits every field at every depth. A few lines can nest millions.
const MAX_FIELDS: usize = 4096;

pub struct TypeReader<'a> {
    parsed: Parsed<'a>,
    pub types: &'a mut Types,
    /// The `typedef` that gives a definition its name in Rust.
    typedefs: HashMap<Cursor<'a>, Cursor<'a>>,
    known: HashMap<Cursor<'a>, Result<TypeId, Reason>>,
    /// This program's types, each after those that it holds.
    pub found: Vec<OwnType>,
    /// How many fields each has, with those of the types that it holds.
    field_counts: HashMap<TypeId, usize>,
}

impl<'a> TypeReader<'a> {
    pub fn new(parsed: Parsed<'a>, declarations: &[Cursor<'a>], types: &'a mut Types) -> Self {
        let mut typedefs = HashMap::new();
        for &typedef in declarations {
            if typedef.kind() != CXCursor_TypedefDecl {
                continue;
            }
            let named = typedef.underlying_type().declaration().definition();
            // One in another file or branch would give the type another name in some programs.
            if is_type_definition(named)
                && let [own, other] = [named, typedef].map(|cursor| parsed.place_of(cursor))
                && own.file == other.file
                && parsed.outline.in_one_branch(own.offset, other.offset)
            {
                typedefs.entry(named).or_insert(typedef);
            }
        }
        Self {
            parsed,
            types,
            typedefs,
            known: HashMap::new(),
            found: Vec::new(),
            field_counts: HashMap::new(),
        }
    }

    /// What users call a definition: its `typedef`, or else its tag.
    pub fn name_of(&self, definition: Cursor<'a>) -> Option<String> {
        match self.typedefs.get(&definition) {
            Some(typedef) => Some(typedef.name()),
            None => Some(c_name_of(definition)?.rsplit(' ').next()?.to_owned()),
        }
    }

    /// `spare_name` is for a struct, union or enum in it that has none.
    pub fn read(&mut self, written: ClangType<'a>, spare_name: &str) -> Result<Type, Reason> {
        let plain = without_typedefs(written)?;
        let unknown = || format!("Rust has no type for `{}`", spelling_of(written));
        match plain.kind() {
            CXType_ConstantArray => {
                let length = plain.length().filter(|&length| length > 0);
                let length = length.ok_or("it is an array with no elements")?;
                let element = self.read(plain.element(), spare_name)?;
                Ok(Type::Array(Box::new(element), length))
            }
            CXType_IncompleteArray => Err("it is an array with no length".to_owned()),
            CXType_Pointer => Err("it is a pointer, which has no portable layout".to_owned()),
            CXType_ExtVector => match (scalar_of(plain.element()), plain.length()) {
                (Some(lane), Some(lanes @ (2 | 3 | 4 | 8 | 16))) => Ok(Type::Vector(lane, lanes)),
                _ => Err(unknown()),
            },
            CXType_Atomic => {
                let value = without_typedefs(plain.value_type())?;
                scalar_of(value).map(Type::Atomic).ok_or_else(unknown)
            }
            CXType_Record | CXType_Enum => {
                let definition = plain.declaration().definition();
                if !is_type_definition(definition) || !self.parsed.unit.has(definition) {
                    return Err(format!(
                        "the source does not define `{}`",
                        spelling_of(written)
                    ));
                }
                self.define(definition, spare_name).map(Type::Defined)
            }
            _ => scalar_of(plain).map(Type::Scalar).ok_or_else(unknown),
        }
    }

    /// Reads a struct, union or enum, unless it has been read.
    pub fn define(&mut self, definition: Cursor<'a>, spare_name: &str) -> Result<TypeId, Reason> {
        let own_name = self.name_of(definition);
        if let Some(known) = self.known.get(&definition) {
            // Its own warning has the reason.
            return known.clone().map_err(|reason| match own_name {
                Some(name) => format!("it needs `{name}`, which is left out"),
                None => reason,
            });
        }
        let name = own_name.unwrap_or_else(|| spare_name.to_owned());
        let result = self.read_definition(definition, name);
        self.known.insert(definition, result.clone());
        result
    }

    fn read_definition(&mut self, cursor: Cursor<'a>, name: String) -> Result<TypeId, Reason> {
        let shape = match cursor.kind() {
            CXCursor_EnumDecl => self.read_enum(cursor)?,
            CXCursor_UnionDecl => Shape::Union(self.read_fields(cursor, &name)?),
            _ => Shape::Struct(self.read_fields(cursor, &name)?),
        };
        let place = self.parsed.place_of(cursor);
        let mut doc = self.parsed.doc_of(cursor);
        if let Some(&typedef) = self.typedefs.get(&cursor)
            && doc.is_empty()
        {
            doc = self.parsed.doc_of(typedef);
        }
        let layout = cursor.declared_type();
        let id = self.types.add(Definition {
            name,
            c_name: c_name_of(cursor).or_else(|| Some(self.typedefs.get(&cursor)?.name())),
            home: fs::canonicalize(&place.file).unwrap_or_else(|_| place.file.clone().into()),
            doc,
            size: layout
                .size()
                .filter(|&size| size > 0)
                .ok_or("it is empty")?,
            alignment: layout.alignment().ok_or("it has no layout")?,
            shape,
        });
        // Two types with no name can come out the same.
        let fields = self.types[id].fields().iter();
        let count = fields
            .map(|field| self.count_fields(&field.field_type))
            .sum();
        if self.field_counts.insert(id, count).is_none() {
            let presence = Presence::default();
            self.found.push(OwnType {
                id,
                place,
                presence,
            });
        }
        Ok(id)
    }

    /// One for a field of this type, and one for each inside it.
    fn count_fields(&self, of: &Type) -> usize {
        1 + of.defined().map_or(0, |id| self.field_counts[&id])
    }

    fn read_fields(&mut self, record: Cursor<'a>, record_name: &str) -> Result<Vec<Field>, Reason> {
        let cursors = record.declared_type().fields();
        let mut fields: Vec<Field> = Vec::new();
        let mut count = 0;
        for &cursor in &cursors {
            let mut name = cursor.name();
            // Newer versions of libclang describe an anonymous field in brackets.
            let is_anonymous = name.is_empty() || name.contains('(');
            if is_anonymous {
                let earlier = fields.iter().filter(|field| field.is_anonymous).count();
                name = format!("anonymous{earlier}");
            }
            let in_field = |reason: &str| format!("in its field `{name}`, {reason}");
            if cursor.is_bit_field() {
                return Err(in_field("it is a bit-field"));
            }
            let written = cursor.declared_type();
            let field_type = self
                .read(written, &format!("{record_name}_{name}"))
                .map_err(|reason| in_field(&reason))?;
            count += self.count_fields(&field_type);
            if count > MAX_FIELDS {
                return Err(format!(
                    "it has more than {MAX_FIELDS} fields, with those of the types that it holds"
                ));
            }
            fields.push(Field {
                name,
                is_anonymous,
                doc: self.parsed.doc_of_member(cursor, record),
                offset: 0,
                size: self.types.size_of(&field_type),
                field_type,
            });
        }
        for (field, cursor) in fields.iter_mut().zip(cursors) {
            field.offset = cursor.field_offset_in_bits().ok_or("it has no layout")? / 8;
        }
        Ok(fields)
    }

    fn read_enum(&self, cursor: Cursor<'a>) -> Result<Shape, Reason> {
        let scalar = scalar_of(cursor.integer_type()).ok_or("its values are too wide")?;
        Ok(Shape::Enum(scalar, enumerators_of(cursor, self.parsed)))
    }
}

pub fn enumerators_of(definition: Cursor<'_>, parsed: Parsed<'_>) -> Vec<Enumerator> {
    let scalar = scalar_of(definition.integer_type());
    let is_unsigned = scalar.is_some_and(|scalar| scalar.rust.starts_with('u'));
    let enumerator = |child: Cursor<'_>| Enumerator {
        name: child.name(),
        doc: parsed.doc_of_member(child, definition),
        value: if is_unsigned {
            child.unsigned_enum_value()
        } else {
            child.signed_enum_value()
        },
    };
    constants_in(definition)
        .into_iter()
        .map(enumerator)
        .collect()
}

/// Those of an enum.
pub fn constants_in(definition: Cursor<'_>) -> Vec<Cursor<'_>> {
    let mut children = definition.children();
    children.retain(|child| child.kind() == CXCursor_EnumConstantDecl);
    children
}

pub fn is_type_definition(cursor: Cursor<'_>) -> bool {
    let kinds = [CXCursor_StructDecl, CXCursor_UnionDecl, CXCursor_EnumDecl];
    kinds.contains(&cursor.kind()) && cursor.is_definition()
}

/// `struct tag`, or the `typedef` of a struct with no tag. libclang describes others in brackets.
fn c_name_of(definition: Cursor<'_>) -> Option<String> {
    let spelling = definition.declared_type().spelling();
    (!spelling.contains('(')).then_some(spelling)
}

/// Follows `typedef`s one at a time, since only its name tells `size_t` from `ulong`. What the type
/// holds or points at keeps its own.
pub fn without_typedefs(mut written: ClangType<'_>) -> Result<ClangType<'_>, Reason> {
    loop {
        written = match written.kind() {
            CXType_Elaborated => written.named(),
            CXType_Typedef => {
                let typedef = written.declaration();
                let name = typedef.name();
                if POINTER_SIZED.contains(&name.trim_start_matches("atomic_")) {
                    return Err(format!(
                        "`{name}` has another width on other devices: use `uint` or `ulong`"
                    ));
                }
                typedef.underlying_type()
            }
            CXType_Unexposed => return Ok(written.canonical()),
            _ => return Ok(written),
        };
    }
}

/// For messages.
pub fn spelling_of(written: ClangType<'_>) -> String {
    let spelling = written.spelling();
    let words = spelling.split(' ').filter(|word| !word.starts_with("__"));
    words.collect::<Vec<_>>().join(" ")
}
