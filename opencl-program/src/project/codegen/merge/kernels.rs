//! Merging one kernel of several combinations.

use super::space::{Difference, Space};
use super::types::TypeMerger;
use crate::project::codegen::model::{
    GroupSize, Kernel, Lane, MergedKernel, MergedParameter, Parameter, ParameterKind, Type, Types,
};

/// The error completes "it is left out:".
pub fn merge_kernel(
    found: &[(usize, &Kernel)],
    space: &Space<'_>,
    merger: &mut TypeMerger<'_>,
    types: &Types,
) -> Result<MergedKernel, String> {
    let having: Vec<usize> = found.iter().map(|(own, _)| *own).collect();
    let names =
        parameter_order(found).map_err(|pair| space.explain("its parameters are ordered", pair))?;
    let mut parameters = Vec::new();
    for name in names {
        let in_each = found
            .iter()
            .map(|(own, kernel)| (*own, kernel.parameters.iter().find(|own| own.name == name)));
        let given: Vec<_> = in_each
            .clone()
            .filter_map(|(own, parameter)| Some((own, parameter?)))
            .collect();
        let kinds = without_vector_widths(&given);
        let lane = merge_kinds(&kinds, merger)
            .map_err(|pair| space.explain(&format!("the type of `{name}` is"), pair))?;
        let is_packed = |(_, own): &(usize, &Parameter)| matches!(own.kind, ParameterKind::Value(Type::Defined(id)) if types.holds_packed(id));
        parameters.push(MergedParameter {
            first: Parameter {
                kind: kinds[0].1.clone(),
                is_restrict: given.iter().any(|(_, own)| own.is_restrict),
                ..given[0].1.clone()
            },
            lane,
            only: space.only(&Vec::from_iter(given.iter().map(|(own, _)| *own)), &having),
            c_types: in_each
                .map(|(own, parameter)| {
                    (
                        own,
                        parameter.map_or(String::new(), |own| own.c_type.clone()),
                    )
                })
                .collect(),
            is_packed: given.iter().any(is_packed),
        });
    }

    let in_combinations = space.only(&having, &Vec::from_iter(0..space.combinations.len()));
    let on_devices = found
        .iter()
        .map(|(_, own)| own.only.clone())
        .find(|only| !only.is_empty());
    let mut only = vec![in_combinations, on_devices.unwrap_or_default()];
    only.retain(|part| !part.is_empty());
    Ok(MergedKernel {
        first: found[0].1.clone(),
        parameters,
        group_size: group_size(found, !only.is_empty()),
        only: only.join(", and "),
        when: found
            .iter()
            .map(|(own, kernel)| (*own, kernel.presence.when.clone()))
            .collect(),
    })
}

/// All parameters' names, in an order that has each combination's own in it.
fn parameter_order<'a>(found: &[(usize, &'a Kernel)]) -> Result<Vec<&'a str>, Difference> {
    let mut rests: Vec<_> = found
        .iter()
        .map(|(own, kernel)| (*own, &kernel.parameters[..]))
        .collect();
    let mut order = Vec::new();
    loop {
        rests.retain(|(_, rest)| !rest.is_empty());
        let Some(&(first, first_rest)) = rests.first() else {
            return Ok(order);
        };
        // A combination in which another parameter must come before this one.
        let objector = |name: &str| {
            let has_it_later = |rest: &[Parameter]| {
                rest[1..].iter().any(|own| own.name == name) && rest[0].name != name
            };
            rests
                .iter()
                .find(|(_, rest)| has_it_later(rest))
                .map(|(own, _)| *own)
        };
        let mut candidates = rests.iter().map(|(_, rest)| rest[0].name.as_str());
        let Some(next) = candidates.find(|name| objector(name).is_none()) else {
            return Err([first, objector(&first_rest[0].name).unwrap_or(first)]);
        };
        order.push(next);
        for (_, rest) in rests.iter_mut().filter(|(_, rest)| rest[0].name == next) {
            *rest = &rest[1..];
        }
    }
}

/// A pointer to vectors of several widths becomes one to their lanes.
fn without_vector_widths(given: &[(usize, &Parameter)]) -> Vec<(usize, ParameterKind)> {
    let width = |own: &Parameter| match own.kind.data() {
        Some(Type::Vector(_, lanes)) => *lanes,
        _ => 1,
    };
    let widths_differ = given.iter().any(|(_, own)| width(own) != width(given[0].1));
    let kind_of = |own: &Parameter| match (&own.kind, own.kind.data()) {
        (ParameterKind::Buffer(_) | ParameterKind::Local(_), Some(Type::Vector(lane, _)))
            if widths_differ =>
        {
            own.kind.with_data(Some(Type::Scalar(*lane)))
        }
        (other, _) => other.clone(),
    };
    given
        .iter()
        .map(|(combination, own)| (*combination, kind_of(own)))
        .collect()
}

fn merge_kinds(
    kinds: &[(usize, ParameterKind)],
    merger: &mut TypeMerger<'_>,
) -> Result<Lane, Difference> {
    let (first, kind) = &kinds[0];
    let is_alike = |other: &ParameterKind| {
        other.data().is_some() == kind.data().is_some()
            && other.with_data(kind.data().cloned()) == *kind
    };
    if let Some((other, _)) = kinds.iter().find(|(_, other)| !is_alike(other)) {
        return Err([*first, *other]);
    }
    let data: Vec<_> = kinds
        .iter()
        .filter_map(|(own, kind)| Some((*own, kind.data()?)))
        .collect();
    if data.is_empty() {
        Ok(None)
    } else {
        merger.merge(&data)
    }
}

fn group_size(found: &[(usize, &Kernel)], kernel_may_be_missing: bool) -> GroupSize {
    let first = found[0].1.group_size;
    if found
        .iter()
        .any(|(_, own)| own.presence.may_change || own.group_size != first)
    {
        let is_ever_free = found.iter().any(|(_, own)| own.group_size.is_none());
        return GroupSize::Reported {
            may_be_missing: kernel_may_be_missing || is_ever_free,
        };
    }
    first.map_or(GroupSize::None, GroupSize::Same)
}
