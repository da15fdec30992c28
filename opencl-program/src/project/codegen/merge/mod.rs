//! From the interface of each combination in a [`space`] to one [`Family`].

mod kernels;
mod space;
mod types;

pub use space::{Space, listed};

use super::model::{
    Alias, Constant, Family, Interface, LeftOut, MergedAlias, Number, Origin, Reported, Scalar,
    TypeAxis, TypeId, Types, by_name,
};
use std::collections::{BTreeSet, HashSet};
use types::TypeMerger;

/// There is an interface for each of the space's combinations. With each thing that is left out is
/// the combination in whose text its place is.
pub fn merge(
    interfaces: &[&Interface],
    space: &Space<'_>,
    types: &Types,
) -> (Family, Vec<(usize, LeftOut)>) {
    let type_axes = type_axes(space);
    let mut merger = TypeMerger::new(interfaces, space, &type_axes, types);
    let mut family = Family::default();
    let mut left_out = Vec::new();

    let mut taken = BTreeSet::new();
    for found in by_name(interfaces, |own| &own.kernels) {
        match kernels::merge_kernel(&found, space, &mut merger, types) {
            Ok(kernel) => {
                taken.extend(found.iter().flat_map(|(_, own)| own.taken_types(types)));
                family.kernels.push(kernel);
            }
            Err(reason) => {
                let (combination, first) = found[0];
                left_out.push((
                    combination,
                    LeftOut::new("kernel", &first.name, first.place.clone(), &reason),
                ));
            }
        }
    }

    let mut kept = kept_groups(&mut merger, &taken, types);
    for found in by_name(interfaces, |own| &own.aliases) {
        match merge_alias(&found, &mut merger, &mut kept, types) {
            Some(alias) => family.aliases.push(alias),
            None => family.differing_types.push(found[0].1.name.clone()),
        }
    }
    for group in 0..merger.groups.len() {
        let definition = &types[merger.groups[group][0].1.id];
        if kept.contains(&group) {
            family.types.extend(merger.take(group));
        } else if definition.c_name.is_some() {
            family.differing_types.push(definition.name.clone());
        }
    }

    let switches = space.axes.iter().filter(|axis| axis.values().is_empty());
    let switches: HashSet<_> = switches.map(|axis| &axis.name).collect();
    let is_in_an_enum = |constant: &Constant| match constant.origin {
        Origin::Enumerator(Some(id)) => merger.group_of(id).is_some_and(|own| kept.contains(&own)),
        _ => false,
    };
    for found in by_name(interfaces, |own| &own.constants) {
        if !switches.contains(&found[0].1.name) && !found.iter().all(|(_, own)| is_in_an_enum(own))
        {
            family.numbers.push(merge_constant(&found, interfaces));
        }
    }
    family.type_axes = type_axes;
    (family, left_out)
}

fn type_axes(space: &Space<'_>) -> Vec<TypeAxis> {
    let axes = space.axes[space.type_axes()].iter();
    let axis = axes.map(|axis| TypeAxis {
        name: axis.name.clone(),
        scalars: axis
            .values()
            .iter()
            .filter_map(|name| Scalar::named(name))
            .collect(),
    });
    axis.collect()
}

/// Those that a kernel takes, those with a name that merge and cannot change, and all that they
/// hold.
fn kept_groups(
    merger: &mut TypeMerger<'_>,
    taken: &BTreeSet<TypeId>,
    types: &Types,
) -> HashSet<usize> {
    let mut kept: HashSet<usize> = taken.iter().filter_map(|id| merger.group_of(*id)).collect();
    for group in 0..merger.groups.len() {
        if types[merger.groups[group][0].1.id].c_name.is_some() {
            keep_if_steady(group, merger, &mut kept, types);
        }
    }
    kept
}

/// Returns whether the group is kept now, with all that it holds.
fn keep_if_steady(
    group: usize,
    merger: &mut TypeMerger<'_>,
    kept: &mut HashSet<usize>,
    types: &Types,
) -> bool {
    if kept.contains(&group) {
        return true;
    }
    let found = &merger.groups[group];
    let fields = types[found[0].1.id].fields().iter();
    let held: Vec<_> = fields
        .filter_map(|field| field.field_type.defined())
        .collect();
    let is_steady = found.iter().all(|(_, own)| !own.presence.may_change)
        && merger.axes_of_group(group).is_ok()
        && held.into_iter().all(|id| {
            merger
                .group_of(id)
                .is_some_and(|inner| keep_if_steady(inner, merger, kept, types))
        });
    is_steady && kept.insert(group)
}

fn merge_alias(
    found: &[(usize, &Alias)],
    merger: &mut TypeMerger<'_>,
    kept: &mut HashSet<usize>,
    types: &Types,
) -> Option<MergedAlias> {
    let first = found[0].1;
    if found.iter().any(|(_, own)| own.presence.may_change)
        && !found.iter().any(|(_, own)| own.is_taken)
    {
        return None;
    }
    let meanings: Vec<_> = found
        .iter()
        .map(|(combination, own)| (*combination, &own.meaning))
        .collect();
    let lane = merger.merge(&meanings).ok()?;
    if let Some(id) = first.meaning.defined()
        && !keep_if_steady(merger.group_of(id)?, merger, kept, types)
    {
        return None;
    }
    let instance = |&(combination, own): &(usize, &Alias)| {
        (
            combination,
            (own.meaning.clone(), own.presence.when.clone()),
        )
    };
    Some(MergedAlias {
        first: first.clone(),
        lane,
        instances: found.iter().map(instance).collect(),
    })
}

fn merge_constant(found: &[(usize, &Constant)], interfaces: &[&Interface]) -> Number {
    let first = found[0].1;
    let all = || found.iter().map(|(_, own)| *own);
    let is_in_all = found.len() == interfaces.len();
    let is_same = |own: &Constant| {
        !own.presence.may_change && (own.scalar, own.value) == (first.scalar, first.value)
    };
    let reported = Reported {
        scalar: Scalar::holding_all(all().map(|own| own.scalar)),
        may_be_missing: !is_in_all || all().any(|own| own.presence.may_be_missing),
    };
    let is_const = is_in_all && all().all(is_same);
    // Where no reading has found it, a device or a value that was not read may still have it.
    let elsewhere = |own: &&Interface| {
        let condition = first.exists_when.clone();
        condition
            .filter(|_| !own.macros.contains_key(&first.name))
            .unwrap_or("0".to_owned())
    };
    let mut when: Vec<String> = interfaces.iter().map(elsewhere).collect();
    for &(combination, own) in found {
        let condition = own.exists_when.as_ref().filter(|_| !is_const);
        when[combination].clone_from(condition.unwrap_or(&own.presence.when));
    }
    Number {
        first: first.clone(),
        reported: (!is_const).then_some(reported),
        when,
    }
}
