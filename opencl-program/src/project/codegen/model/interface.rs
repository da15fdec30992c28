//! What one combination of a program declares.
//!
//! A reading gives it for one device. Comparing the readings then fills in each [`Presence`].

use super::scalar::Scalar;
use super::types::{Doc, Type, TypeId, Types};
use crate::project::codegen::clang::Value;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

/// A line of one of the user's files.
#[derive(Debug, Clone)]
pub struct Place {
    pub file: String,
    pub line: u32,
    /// The same as a line and column of the whole text, for a warning.
    pub in_text: (u32, u32),
    /// The same as a byte of the whole text.
    pub offset: usize,
}

/// What other devices, and other values of an "any" axis, do to a declaration.
#[derive(Debug, Clone, Default)]
pub struct Presence {
    /// The condition under which a driver can confirm it, as a claim has it.
    pub when: String,
    /// For a kernel, this is about its group size.
    pub may_change: bool,
    pub may_be_missing: bool,
}

#[derive(Clone)]
pub struct Constant {
    pub name: String,
    pub doc: Doc,
    pub place: Place,
    pub origin: Origin,
    pub scalar: Scalar,
    pub value: Value,
    /// Its `when` is that of a `const`.
    pub presence: Presence,
    /// The condition under which it is there, with any defines and on any device, if we know one.
    pub exists_when: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Macro,
    Variable,
    /// With its enum, if that has a name. It is then a constant of its own only if Rust lacks that.
    Enumerator(Option<TypeId>),
}

/// A struct, union or enum of this program's.
#[derive(Clone)]
pub struct OwnType {
    pub id: TypeId,
    pub place: Place,
    pub presence: Presence,
}

/// A `typedef` that is not the name of a struct, union or enum.
#[derive(Clone)]
pub struct Alias {
    pub name: String,
    pub doc: Doc,
    pub place: Place,
    pub meaning: Type,
    pub presence: Presence,
    /// Whether it may change, and a kernel's parameters would change with it.
    pub is_taken: bool,
}

#[derive(Clone)]
pub struct Kernel {
    pub name: String,
    pub doc: Doc,
    pub place: Place,
    pub parameters: Vec<Parameter>,
    /// Its `reqd_work_group_size`.
    pub group_size: Option<[i128; 3]>,
    pub presence: Presence,
    /// If it may be missing, the words that follow "it exists only".
    pub only: String,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub doc: Doc,
    /// Its type in OpenCL C, without `typedef`s.
    pub c_type: String,
    pub is_restrict: bool,
    pub kind: ParameterKind,
}

#[derive(Clone, PartialEq, Eq)]
pub enum ParameterKind {
    Value(Type),
    /// A `global` or `constant` pointer. `None` stands for `void`.
    Buffer(Option<Type>),
    Local(Option<Type>),
    /// It holds the name of a type in `image_kind`.
    Image(&'static str),
    Sampler,
}

impl ParameterKind {
    /// The type that it is, or points at.
    pub fn data(&self) -> Option<&Type> {
        match self {
            Self::Value(value) => Some(value),
            Self::Buffer(element) | Self::Local(element) => element.as_ref(),
            Self::Image(_) | Self::Sampler => None,
        }
    }

    /// The same kind of parameter, for another type.
    pub fn with_data(&self, data: Option<Type>) -> Self {
        match (self, data) {
            (Self::Value(_), Some(value)) => Self::Value(value),
            (Self::Buffer(_), element) => Self::Buffer(element),
            (Self::Local(_), element) => Self::Local(element),
            (other, _) => other.clone(),
        }
    }
}

impl Kernel {
    /// The structs, unions and enums that its parameters are, point at or hold.
    pub fn taken_types(&self, types: &Types) -> BTreeSet<TypeId> {
        let parameters = self.parameters.iter();
        types.reachable_from(parameters.filter_map(|parameter| parameter.kind.data()?.defined()))
    }
}

/// Every macro that the source defines, and whether its last definition has parameters.
pub type Macros = HashMap<String, bool>;

/// Each list is in the order of the source.
#[derive(Default)]
pub struct Interface {
    pub constants: Vec<Constant>,
    /// Each comes after those that it holds.
    pub types: Vec<OwnType>,
    pub aliases: Vec<Alias>,
    pub kernels: Vec<Kernel>,
    pub macros: Macros,
    pub left_out: Vec<LeftOut>,
}

/// Something that gets no Rust, and a warning.
#[derive(Clone)]
pub struct LeftOut {
    pub name: String,
    pub place: Place,
    pub message: String,
}

impl LeftOut {
    /// `what` is its kind, such as "kernel".
    pub fn new(what: &str, name: &str, place: Place, reason: &str) -> Self {
        Self {
            name: name.to_owned(),
            place,
            message: format!("the {what} `{name}` is left out of the Rust code: {reason}"),
        }
    }
}

/// The position of each interface that has something, with its own.
pub type Found<'a, T> = Vec<(usize, &'a T)>;

pub trait Named {
    fn name(&self) -> &str;
}

macro_rules! named {
    ($($kind:ty),*) => {$(
        impl Named for $kind {
            fn name(&self) -> &str {
                &self.name
            }
        }
    )*};
}
named!(Constant, Alias, Kernel);

/// Matches the items in one list of each interface with their namesakes in the others.
pub fn by_name<'a, T: Named>(
    interfaces: &[&'a Interface],
    list: fn(&Interface) -> &Vec<T>,
) -> Vec<Found<'a, T>> {
    by_key(interfaces, list, |_, item| item.name())
}

/// The same for another key, which is also told the interface's position.
pub fn by_key<'a, T, K: Hash + Eq>(
    interfaces: &[&'a Interface],
    list: fn(&Interface) -> &Vec<T>,
    mut key_of: impl FnMut(usize, &'a T) -> K,
) -> Vec<Found<'a, T>> {
    let mut positions = HashMap::new();
    let mut groups: Vec<Found<'a, T>> = Vec::new();
    for (own, interface) in interfaces.iter().enumerate() {
        for item in list(interface) {
            let position = *positions.entry(key_of(own, item)).or_insert(groups.len());
            if position == groups.len() {
                groups.push(Vec::new());
            }
            groups[position].push((own, item));
        }
    }
    groups
}
