//! What the driver is asked to confirm of a [`Family`].
//!
//! [`declarations`] has the rows for one combination. Here they are laid over each other, and what
//! differs goes into [`tables`].

mod declarations;
mod tables;

pub use declarations::{
    Row, alias_row, is_built_in_function, kernel_rows, macros_in_the_way, type_rows,
};
pub use tables::Table;

use super::clang::Value;
use super::files::Paths;
use super::merge::Space;
use super::model::{Constant, Family, GroupSize, Macros, MergedKernel, Number, Place, Types};
use crate::text::Claim;
use tables::Tables;

/// The part of a module's `Claims` that is not in its manifest.
pub struct FamilyClaims {
    pub rows: Vec<Row>,
    pub tables: Vec<Table>,
}

/// `macros` are those of all combinations.
pub fn claims_of(
    family: &Family,
    space: &Space<'_>,
    macros: &Macros,
    types: &Types,
    paths: &Paths,
) -> FamilyClaims {
    let at = |place: &Place| format!("{} {}", place.line, paths.name_of(&place.file));
    let mut tables = Tables::new(space);
    let mut rows = Vec::new();
    for number in &family.numbers {
        rows.push(number_row(number, at(&number.first.place), &mut tables));
    }

    // What each combination has, in one list.
    let mut all = Vec::new();
    let mut add = |instances: Vec<(usize, Vec<Row>)>| {
        rows.extend(tables.overlay(&instances));
        all.extend(instances.into_iter().flat_map(|(_, rows)| rows));
    };
    for merged in &family.types {
        let at = at(&merged.place);
        let instances = merged.instances.iter();
        add(instances
            .map(|(own, (id, when))| (*own, type_rows(*id, &at, when, types)))
            .collect());
    }
    for alias in &family.aliases {
        let (name, at) = (&alias.first.name, at(&alias.first.place));
        let row = |meaning, when| Vec::from_iter(alias_row(name, meaning, &at, when, types));
        let instances = alias.instances.iter();
        add(instances
            .map(|(own, (meaning, when))| (*own, row(meaning, when)))
            .collect());
    }
    for kernel in &family.kernels {
        add(instances_of(kernel, &at(&kernel.first.place)));
    }

    let in_the_way = macros_in_the_way(&all, macros).into_iter();
    rows.extend(in_the_way.map(|name| Claim::InTheWay {
        name: name.to_owned(),
    }));
    FamilyClaims {
        rows,
        tables: tables.into_list(),
    }
}

fn number_row(number: &Number, at: String, tables: &mut Tables<'_>) -> Row {
    let name = number.first.name.clone();
    let when = tables.when(number.when.iter().map(String::as_str).enumerate());
    match number.reported {
        Some(_) => Claim::Reported { name, when },
        None => Claim::Constant {
            name,
            value: literal_of(&number.first),
            at,
            when,
        },
    }
}

/// A constant's value in OpenCL C.
fn literal_of(constant: &Constant) -> String {
    match constant.value {
        Value::Integer(integer) => integer.to_string(),
        Value::Float(f64::INFINITY) => "INFINITY".to_owned(),
        Value::Float(f64::NEG_INFINITY) => "-INFINITY".to_owned(),
        Value::Float(float) if float.is_nan() => "NAN".to_owned(),
        Value::Float(float) if constant.scalar.bytes == 8 => format!("{float:?}"),
        Value::Float(float) => format!("{:?}f", float as f32),
    }
}

/// A kernel's rows, for each combination that has it.
fn instances_of(kernel: &MergedKernel, at: &str) -> Vec<(usize, Vec<Row>)> {
    let rows_of = |(position, (own, when)): (usize, &(usize, String))| {
        let mut rows = vec![Claim::Kernel {
            name: kernel.first.name.clone(),
            only: kernel.only.clone(),
            at: at.to_owned(),
            when: when.clone(),
        }];
        if let GroupSize::Same(size) = kernel.group_size {
            rows.push(Claim::GroupSize {
                size: format!("{size:?}"),
            });
        }
        for parameter in &kernel.parameters {
            let name = &parameter.first.name;
            rows.push(Claim::Parameter {
                name: name.clone(),
                c_type: parameter.c_types[position].1.clone(),
                only: parameter.only.clone(),
            });
            if parameter.is_packed {
                let is_passed = !parameter.c_types[position].1.is_empty();
                rows.push(Claim::Packed {
                    name: if is_passed {
                        name.clone()
                    } else {
                        String::new()
                    },
                });
            }
        }
        (*own, rows)
    };
    kernel.when.iter().enumerate().map(rows_of).collect()
}
