//! Merging the types of all combinations.

use super::space::{Difference, Space};
use crate::project::codegen::model::{
    Definition, Generic, Interface, Lane, MergedType, OwnType, Scalar, Shape, Sizes, Type,
    TypeAxis, TypeId, Types, by_key,
};
use std::collections::{BTreeSet, HashMap};

/// The structs, unions and enums of a program, each matched with its namesakes.
pub struct TypeMerger<'a> {
    space: &'a Space<'a>,
    types: &'a Types,
    axes: &'a [TypeAxis],
    /// For each name, the combinations that have it.
    pub groups: Vec<Vec<(usize, &'a OwnType)>>,
    group_of: HashMap<TypeId, usize>,
    outcomes: HashMap<usize, Result<Option<Generic>, Difference>>,
}

impl<'a> TypeMerger<'a> {
    pub fn new(
        interfaces: &[&'a Interface],
        space: &'a Space<'a>,
        axes: &'a [TypeAxis],
        types: &'a Types,
    ) -> Self {
        // Two that have no name in C may have been given the same.
        let mut counts = HashMap::new();
        let groups = by_key(
            interfaces,
            |own| &own.types,
            |combination, own| {
                let names = (&types[own.id].name, &types[own.id].c_name);
                (
                    names,
                    *counts
                        .entry((combination, names))
                        .and_modify(|count| *count += 1)
                        .or_insert(0),
                )
            },
        );
        let members = groups.iter().enumerate();
        let members =
            members.flat_map(|(group, all)| all.iter().map(move |(_, own)| (own.id, group)));
        Self {
            group_of: members.collect(),
            space,
            types,
            axes,
            groups,
            outcomes: HashMap::new(),
        }
    }

    /// `None` for a type that no combination has kept.
    pub fn group_of(&self, id: TypeId) -> Option<usize> {
        self.group_of.get(&id).copied()
    }

    /// Takes a group out as one type. `None` if it does not merge.
    pub fn take(&mut self, group: usize) -> Option<MergedType> {
        self.axes_of_group(group).ok()?;
        let generic = self.outcomes.remove(&group)?.ok()?;
        let found = &self.groups[group];
        let instance = |&(combination, own): &(usize, &OwnType)| {
            (combination, (own.id, own.presence.when.clone()))
        };
        Some(MergedType {
            id: found[0].1.id,
            place: found[0].1.place.clone(),
            instances: found.iter().map(instance).collect(),
            generic,
        })
    }

    /// The axes that a group's type follows.
    pub fn axes_of_group(&mut self, group: usize) -> Result<BTreeSet<usize>, Difference> {
        if !self.outcomes.contains_key(&group) {
            let outcome = self.merge_group(group);
            self.outcomes.insert(group, outcome);
        }
        let generic = self.outcomes[&group]
            .as_ref()
            .map_err(|difference| *difference)?;
        Ok(generic
            .iter()
            .flat_map(|generic| &generic.axes)
            .copied()
            .collect())
    }

    /// What stands for the scalar in these types, if they differ in nothing else.
    pub fn merge(&mut self, given: &[(usize, &Type)]) -> Result<Lane, Difference> {
        Ok(self.merge_with_axes(given)?.0)
    }

    fn merge_with_axes(
        &mut self,
        given: &[(usize, &Type)],
    ) -> Result<(Lane, BTreeSet<usize>), Difference> {
        let (first, shape) = given[0];
        if let Some((other, _)) = given
            .iter()
            .find(|(_, own)| !self.have_one_shape(shape, own))
        {
            return Err([first, *other]);
        }
        if let Some(id) = shape.defined() {
            return Ok((
                None,
                self.axes_of_group(self.group_of(id).ok_or([first; 2])?)?,
            ));
        }
        let lanes: Vec<_> = given
            .iter()
            .filter_map(|(own, of)| Some((*own, of.lane()?)))
            .collect();
        let lane = self.follow_scalars(&lanes)?;
        let axes = lane.iter().map(|lane| lane.axis).collect();
        Ok((lane, axes))
    }

    /// Where some combinations are not given, an axis' own types are preferred to any others.
    fn follow_scalars(&self, given: &[(usize, Scalar)]) -> Result<Lane, Difference> {
        let mut lane = self.space.follow(given)?;
        if let Some(lane) = &mut lane {
            let own = &self.axes[lane.axis].scalars;
            let is_own = |&(combination, scalar): &(usize, Scalar)| {
                own[self.space.combinations[combination].0[lane.axis]] == scalar
            };
            if given.iter().all(is_own) {
                lane.values.clone_from(own);
            }
        }
        Ok(lane)
    }

    fn have_one_shape(&self, one: &Type, other: &Type) -> bool {
        match (one, other) {
            (Type::Scalar(_), Type::Scalar(_)) | (Type::Atomic(_), Type::Atomic(_)) => true,
            (Type::Vector(_, own), Type::Vector(_, others)) => own == others,
            (Type::Array(one, own), Type::Array(other, others)) => {
                own == others && self.have_one_shape(one, other)
            }
            (Type::Defined(one), Type::Defined(other)) => {
                self.group_of(*one) == self.group_of(*other)
            }
            _ => false,
        }
    }

    fn merge_group(&mut self, group: usize) -> Result<Option<Generic>, Difference> {
        let types = self.types;
        let found = self.groups[group].iter();
        let found: Vec<_> = found
            .map(|&(combination, own)| (combination, own.id))
            .collect();
        let (first, definition) = (found[0].0, &types[found[0].1]);
        if let Some((other, _)) = found
            .iter()
            .find(|(_, id)| !have_same_members(definition, &types[*id]))
        {
            return Err([first, *other]);
        }

        let mut axes = BTreeSet::new();
        let mut lanes = Vec::new();
        for field in 0..definition.fields().len() {
            let given = found
                .iter()
                .map(|&(own, id)| (own, &types[id].fields()[field].field_type));
            let (lane, followed) = self.merge_with_axes(&given.collect::<Vec<_>>())?;
            lanes.push(lane);
            axes.extend(followed);
        }
        let all_sizes: Vec<_> = found
            .iter()
            .map(|&(own, id)| (own, sizes_of(&types[id])))
            .collect();
        let mut sizes = Vec::new();
        for position in 0..all_sizes[0].1.len() {
            let given: Vec<_> = all_sizes
                .iter()
                .map(|(own, sizes)| (*own, sizes[position]))
                .collect();
            let (followed, table) = self
                .space
                .tabulate_briefly(&given, self.space.type_axes())?;
            axes.extend(&followed);
            // A gap in the table makes `layouts` fail.
            let bytes = table.into_iter().map(Option::unwrap_or_default).collect();
            sizes.push(
                Some(Sizes {
                    axes: followed,
                    bytes,
                })
                .filter(|own| !own.axes.is_empty()),
            );
        }
        if axes.is_empty() {
            return Ok(None);
        }
        Ok(Some(Generic {
            layouts: self.layouts(&found, &axes)?,
            axes,
            lanes,
            sizes,
        }))
    }

    /// A generic type is `Pod` for every choice on its axes, so each must have been read.
    fn layouts(
        &self,
        found: &[(usize, TypeId)],
        axes: &BTreeSet<usize>,
    ) -> Result<Vec<(Vec<usize>, TypeId)>, Difference> {
        let axes: Vec<usize> = axes.iter().copied().collect();
        let layout = |choice: Vec<usize>| {
            let has_it = |own: usize| {
                axes.iter()
                    .map(|&axis| &self.space.combinations[own].0[axis])
                    .eq(&choice)
            };
            match found.iter().find(|(own, _)| has_it(*own)) {
                Some(&(_, id)) => Ok((choice, id)),
                None => Err([found[0].0, (0..).find(|&own| has_it(own)).unwrap_or(0)]),
            }
        };
        self.space
            .choices_on(&axes)
            .into_iter()
            .map(layout)
            .collect()
    }
}

/// Whether they are of one kind, with the same names inside, and an enum's with the same values.
fn have_same_members(one: &Definition, other: &Definition) -> bool {
    match (&one.shape, &other.shape) {
        (Shape::Struct(own), Shape::Struct(others)) | (Shape::Union(own), Shape::Union(others)) => {
            own.iter()
                .map(|field| &field.name)
                .eq(others.iter().map(|field| &field.name))
        }
        (Shape::Enum(scalar, own), Shape::Enum(other, others)) => {
            let own = own.iter().map(|own| (&own.name, own.value));
            scalar == other && own.eq(others.iter().map(|own| (&own.name, own.value)))
        }
        _ => false,
    }
}

fn sizes_of(definition: &Definition) -> Vec<u64> {
    match definition.shape {
        Shape::Struct(_) => definition.gaps(),
        Shape::Union(_) | Shape::Enum(..) => vec![definition.size],
    }
}
