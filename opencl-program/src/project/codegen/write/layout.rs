//! Which `repr` gives a struct the device's layout.
//!
//! Padding is written out, so plain `repr(C)` does unless a field lies where Rust would not put it.

use crate::project::codegen::model::{Definition, Shape, Type, TypeId, Types};
use std::collections::{BTreeSet, HashMap};

pub const PACKED: &str = "C, packed";

/// What goes inside `#[repr()]` for each struct and union.
pub fn reprs(types: &Types) -> HashMap<TypeId, String> {
    let mut packed = BTreeSet::new();
    for (id, definition) in types.iter() {
        if must_be_packed(definition, types, &packed) {
            packed.insert(id);
        }
    }
    // Rust refuses a type with `align` inside a packed one. The host has no need of it, since it
    // only copies values.
    let without_align = types.reachable_from(packed.iter().copied());

    let repr = |id: TypeId, definition: &Definition| {
        let fields = struct_fields(definition);
        let natural = fields.map(|(field, _)| alignment_of(field, types, &without_align));
        if packed.contains(&id) {
            PACKED.to_owned()
        } else if !without_align.contains(&id) && definition.alignment > natural.max().unwrap_or(1)
        {
            format!("C, align({})", definition.alignment)
        } else {
            "C".to_owned()
        }
    };
    let all = types.iter();
    all.map(|(id, definition)| (id, repr(id, definition)))
        .collect()
}

fn must_be_packed(definition: &Definition, types: &Types, packed: &BTreeSet<TypeId>) -> bool {
    struct_fields(definition).any(|(field, offset)| {
        let needed = alignment_of(field, types, packed);
        offset % needed != 0 || definition.alignment < needed
    })
}

/// Each field's type and offset. A union has none, since it is only bytes in Rust.
fn struct_fields(definition: &Definition) -> impl Iterator<Item = (&Type, u64)> {
    let fields = match &definition.shape {
        Shape::Struct(fields) => fields.as_slice(),
        Shape::Union(_) | Shape::Enum(..) => &[],
    };
    fields.iter().map(|field| (&field.field_type, field.offset))
}

/// The most that Rust may need, if the types in `unaligned` need nothing.
fn alignment_of(of: &Type, types: &Types, unaligned: &BTreeSet<TypeId>) -> u64 {
    match of {
        Type::Scalar(lane) | Type::Vector(lane, _) | Type::Atomic(lane) => lane.bytes,
        Type::Array(element, _) => alignment_of(element, types, unaligned),
        Type::Defined(id) if unaligned.contains(id) => 1,
        Type::Defined(id) => types[*id].alignment,
    }
}
