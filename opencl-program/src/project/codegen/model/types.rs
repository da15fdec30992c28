//! The types that a program declares.

use super::scalar::Scalar;
use std::collections::{BTreeSet, HashMap};
use std::ops::Index;
use std::path::PathBuf;

/// The lines of a doc comment, without its markers.
pub type Doc = Vec<String>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Type {
    Scalar(Scalar),
    Vector(Scalar, u64),
    Atomic(Scalar),
    Array(Box<Type>, u64),
    Defined(TypeId),
}

impl Type {
    /// What it is an array of, at any depth, or else itself.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.innermost(),
            other => other,
        }
    }

    /// The struct, union or enum that it is, or is an array of.
    pub fn defined(&self) -> Option<TypeId> {
        match self.innermost() {
            Self::Defined(id) => Some(*id),
            _ => None,
        }
    }

    /// The scalar that it is made of, unless that is a struct, union or enum.
    pub fn lane(&self) -> Option<Scalar> {
        match *self.innermost() {
            Self::Scalar(lane) | Self::Vector(lane, _) | Self::Atomic(lane) => Some(lane),
            _ => None,
        }
    }

    /// The lengths that follow a name of this type, such as `[2][3]`.
    pub fn dimensions(&self) -> String {
        match self {
            Self::Array(element, length) => format!("[{length}]{}", element.dimensions()),
            _ => String::new(),
        }
    }
}

/// A position in [`Types`]. A type comes after those that it holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(usize);

/// A struct, union or enum. Two programs share it if all of this is equal.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Definition {
    /// The name to give it in Rust, if that is free.
    pub name: String,
    /// How OpenCL C can spell it. `None` if it has neither a tag nor a `typedef`.
    pub c_name: Option<String>,
    /// The file that defines it, by its real path.
    pub home: PathBuf,
    pub doc: Doc,
    pub size: u64,
    pub alignment: u64,
    pub shape: Shape,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Shape {
    Struct(Vec<Field>),
    Union(Vec<Field>),
    Enum(Scalar, Vec<Enumerator>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Field {
    /// For an anonymous struct or union, it is made up.
    pub name: String,
    pub is_anonymous: bool,
    pub doc: Doc,
    pub field_type: Type,
    pub offset: u64,
    pub size: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Enumerator {
    pub name: String,
    pub doc: Doc,
    pub value: i128,
}

impl Definition {
    pub fn fields(&self) -> &[Field] {
        match &self.shape {
            Shape::Struct(fields) | Shape::Union(fields) => fields,
            Shape::Enum(..) => &[],
        }
    }

    /// For a struct, the unused bytes before each field, and then those after the last.
    pub fn gaps(&self) -> Vec<u64> {
        let fields = self.fields().iter();
        let starts = fields.clone().map(|field| field.offset).chain([self.size]);
        let ends = [0]
            .into_iter()
            .chain(fields.map(|field| field.offset + field.size));
        starts
            .zip(ends)
            .map(|(start, end)| start.saturating_sub(end))
            .collect()
    }
}

/// The definitions of all programs, each once.
#[derive(Default)]
pub struct Types {
    definitions: Vec<Definition>,
    ids: HashMap<Definition, TypeId>,
}

impl Types {
    pub fn add(&mut self, definition: Definition) -> TypeId {
        *self.ids.entry(definition).or_insert_with_key(|definition| {
            self.definitions.push(definition.clone());
            TypeId(self.definitions.len() - 1)
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (TypeId, &Definition)> {
        (0..).map(TypeId).zip(&self.definitions)
    }

    /// These types, and all that they hold.
    pub fn reachable_from(&self, start: impl IntoIterator<Item = TypeId>) -> BTreeSet<TypeId> {
        let mut reached = BTreeSet::new();
        let mut to_visit: Vec<TypeId> = start.into_iter().collect();
        while let Some(id) = to_visit.pop() {
            if reached.insert(id) {
                let fields = self[id].fields().iter();
                to_visit.extend(fields.filter_map(|field| field.field_type.defined()));
            }
        }
        reached
    }

    /// Its size in Rust. Older compilers round that of an array up to its elements' alignment.
    pub fn size_of(&self, of: &Type) -> u64 {
        match of {
            Type::Scalar(scalar) | Type::Atomic(scalar) => scalar.bytes,
            Type::Vector(lane, lanes) => lane.bytes * lanes.next_power_of_two(),
            Type::Array(element, length) => self.size_of(element) * length,
            Type::Defined(id) => self[*id].size,
        }
    }

    /// Whether it is or holds a struct that is laid out more tightly than C would by itself.
    pub fn holds_packed(&self, id: TypeId) -> bool {
        let is_packed = |definition: &Definition| {
            definition.fields().iter().any(|field| {
                let alignment = match field.field_type.innermost() {
                    Type::Defined(inner) => self[*inner].alignment,
                    number => self.size_of(number),
                };
                !field.offset.is_multiple_of(alignment)
                    || !definition.size.is_multiple_of(alignment)
            })
        };
        self.reachable_from([id])
            .into_iter()
            .any(|id| is_packed(&self[id]))
    }

    /// A type's name in OpenCL C, without the dimensions of an array.
    pub fn c_name(&self, of: &Type) -> Option<String> {
        Some(match of {
            Type::Scalar(scalar) => scalar.c.to_owned(),
            Type::Vector(scalar, lanes) => format!("{}{lanes}", scalar.c),
            Type::Atomic(scalar) => format!("atomic_{}", scalar.c),
            Type::Array(element, _) => return self.c_name(element),
            Type::Defined(id) => return self[*id].c_name.clone(),
        })
    }
}

impl Index<TypeId> for Types {
    type Output = Definition;

    fn index(&self, id: TypeId) -> &Definition {
        &self.definitions[id.0]
    }
}
