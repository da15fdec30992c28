//! What all combinations of a program declare, merged into what one module can state.
//!
//! Each item is that of the first combination that has it, with a note of what differs in others.

use super::interface::{Alias, Constant, Kernel, Parameter, Place};
use super::scalar::Scalar;
use super::types::{Type, TypeId};
use std::collections::BTreeSet;

/// The position of each combination that has something, and what it has.
pub type Instances<T> = Vec<(usize, T)>;

#[derive(Default)]
pub struct Family {
    /// The `types` axes. They are the first of all axes, so their positions are the same there.
    pub type_axes: Vec<TypeAxis>,
    pub numbers: Vec<Number>,
    pub types: Vec<MergedType>,
    pub aliases: Vec<MergedAlias>,
    pub kernels: Vec<MergedKernel>,
    /// The types that are left out without a warning, since they differ and no kernel takes them.
    pub differing_types: Vec<String>,
}

pub struct TypeAxis {
    pub name: String,
    pub scalars: Vec<Scalar>,
}

/// A constant.
pub struct Number {
    pub first: Constant,
    /// `None` if it is the same everywhere, and so a `const`.
    pub reported: Option<Reported>,
    /// One for each combination.
    pub when: Vec<String>,
}

pub struct Reported {
    /// It can hold all values that were read.
    pub scalar: Scalar,
    pub may_be_missing: bool,
}

/// Something that has one value for each type of an axis.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Following<T> {
    pub axis: usize,
    pub values: Vec<T>,
}

/// What the scalar in a type is, unless it is the same in all combinations.
pub type Lane = Option<Following<Scalar>>;

/// A struct, union or enum.
pub struct MergedType {
    pub id: TypeId,
    pub place: Place,
    /// With the `when` of each.
    pub instances: Instances<(TypeId, String)>,
    pub generic: Option<Generic>,
}

/// How a struct or union follows the `types` axes.
pub struct Generic {
    pub axes: BTreeSet<usize>,
    /// One for each field.
    pub lanes: Vec<Lane>,
    /// A struct's gaps, or a union's one size. Each is `None` if it is the same in all
    /// combinations.
    pub sizes: Vec<Option<Sizes>>,
    /// What it is for each choice of a type on each of `axes`.
    pub layouts: Vec<(Vec<usize>, TypeId)>,
}

/// A number of bytes for each choice of a type on each of some axes. The last changes fastest.
pub struct Sizes {
    pub axes: Vec<usize>,
    pub bytes: Vec<u64>,
}

pub struct MergedAlias {
    pub first: Alias,
    pub lane: Lane,
    /// With the `when` of each.
    pub instances: Instances<(Type, String)>,
}

pub struct MergedKernel {
    pub first: Kernel,
    pub parameters: Vec<MergedParameter>,
    pub group_size: GroupSize,
    /// If it may be missing, the words that follow "it exists only".
    pub only: String,
    pub when: Instances<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GroupSize {
    None,
    Same([i128; 3]),
    Reported { may_be_missing: bool },
}

pub struct MergedParameter {
    /// Where it points at vectors of several widths, its kind has their scalar.
    pub first: Parameter,
    pub lane: Lane,
    /// If it may be missing, the words that follow "the kernel takes it only".
    pub only: String,
    /// For each combination that has the kernel. It is empty where that lacks the parameter.
    pub c_types: Instances<String>,
    /// Whether it is a packed struct by value, in any combination.
    pub is_packed: bool,
}
