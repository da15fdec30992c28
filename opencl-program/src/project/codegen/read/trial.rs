//! A second parse, with our own lines after the program.
//!
//! It gives the value of each macro and group size, and it tries the checks that drivers will get.

use super::scalars::{narrowed, scalar_of_constant};
use crate::error::Result;
use crate::project::codegen::claims::{Row, alias_row, kernel_rows, macros_in_the_way, type_rows};
use crate::project::codegen::clang::{Cursor, Unit, Value};
use crate::project::codegen::model::{Interface, Macros, Place, Scalar, TypeId, Types};
use crate::text::{NON_FINITE_MACROS, Severity, declaration_checks, is_number_type};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

/// A declaration whose checks are tried.
pub struct Tried {
    pub subject: Subject,
    pub name: String,
    pub place: Place,
    rows: Vec<Row>,
}

pub enum Subject {
    Type(TypeId),
    Alias,
    Kernel,
}

impl Tried {
    pub fn all_of(interface: &Interface, types: &Types) -> Vec<Self> {
        let tried = |subject, name: &str, place: &Place, rows| Self {
            subject,
            name: name.to_owned(),
            place: place.clone(),
            rows,
        };
        let mut all = Vec::new();
        for own in &interface.types {
            let rows = type_rows(own.id, "", "", types);
            all.push(tried(
                Subject::Type(own.id),
                &types[own.id].name,
                &own.place,
                rows,
            ));
        }
        for alias in &interface.aliases {
            let rows = Vec::from_iter(alias_row(&alias.name, &alias.meaning, "", "", types));
            all.push(tried(Subject::Alias, &alias.name, &alias.place, rows));
        }
        for kernel in &interface.kernels {
            all.push(tried(
                Subject::Kernel,
                &kernel.name,
                &kernel.place,
                kernel_rows(kernel),
            ));
        }
        all
    }
}

pub struct Trial<'a> {
    /// The program's text.
    pub text: &'a [u8],
    pub expressions: &'a [String],
    pub declarations: Vec<Tried>,
    pub macros: &'a Macros,
}

pub struct Outcome {
    /// For each expression, its type and value if it is a constant number.
    pub values: Vec<Option<(Scalar, Value)>>,
    /// Each declaration whose checks libclang rejects, with its words.
    pub objections: Vec<(Tried, String)>,
}

impl Trial<'_> {
    /// `parse` skips the bodies of functions.
    pub fn run(self, parse: impl FnOnce(&[u8]) -> Result<Unit>) -> Result<Outcome> {
        let mut text = self.text.to_vec();
        let mut append = |lines: &str| {
            let start = text.len();
            text.extend_from_slice(lines.as_bytes());
            start..text.len()
        };
        // The checks come first, so that no macro that we try can spoil them. They undefine more.
        let rows = self.declarations.iter().flat_map(|tried| &tried.rows);
        let in_the_way = macros_in_the_way(&Vec::from_iter(rows.cloned()), self.macros);
        let saved = self.macros.keys().map(String::as_str);
        let saved: Vec<_> = saved
            .filter(|name| in_the_way.contains(name) || is_number_type(name))
            .collect();
        for name in &saved {
            append(&format!(
                "\n#pragma push_macro(\"{name}\")\n#undef {name}\n"
            ));
        }
        let checks_of = |(number, tried): (usize, &Tried)| {
            let rows: Vec<_> = tried
                .rows
                .iter()
                .map(|row| row.map(String::as_str))
                .collect();
            append(&declaration_checks(&rows, number))
        };
        let check_spans: Vec<_> = self
            .declarations
            .iter()
            .enumerate()
            .map(checks_of)
            .collect();
        for name in &saved {
            append(&format!("#pragma pop_macro(\"{name}\")\n"));
        }
        append(&format!(
            "\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{NON_FINITE_MACROS}"
        ));
        let expressions = self.expressions.iter().enumerate();
        let expression_spans: Vec<_> = expressions
            .map(|(index, code)| append(&variables_for(index, code)))
            .collect();

        let unit = parse(&text)?;
        let errors: BTreeMap<usize, String> = unit
            .errors()
            .into_iter()
            .filter(|message| message.severity == Severity::Error)
            .filter_map(|message| Some((message.position?.offset, message.text)))
            .collect();
        let error_in = |span: &Range<usize>| Some(errors.range(span.clone()).next()?.1.clone());

        let mut declarations = unit.declarations();
        declarations.retain(|cursor| cursor.span().start >= self.text.len());
        let by_name: HashMap<_, _> = declarations
            .into_iter()
            .map(|cursor| (cursor.name(), cursor))
            .collect();
        let value = |(index, span)| match error_in(span) {
            Some(_) => None,
            None => value_of(index, &by_name),
        };
        let objections = self.declarations.into_iter().zip(&check_spans);
        Ok(Outcome {
            values: expression_spans.iter().enumerate().map(value).collect(),
            objections: objections
                .filter_map(|(tried, span)| Some((tried, error_in(span)?)))
                .collect(),
        })
    }
}

/// One variable has the expression's type and value. The other has the value as a `float`. The last
/// line fails unless a check can use it.
fn variables_for(index: usize, code: &str) -> String {
    format!(
        "__constant __typeof__(({code})) rust_value_{index} = ({code});\n\
         __constant float rust_roughly_{index} = ({code});\n\
         typedef char rust_folds_{index}[__builtin_constant_p({code}) ? 1 : -1];\n"
    )
}

fn value_of(index: usize, by_name: &HashMap<String, Cursor<'_>>) -> Option<(Scalar, Value)> {
    let variable = by_name.get(&format!("rust_value_{index}"))?;
    let value = variable.value()?;
    if let Some(scalar) = scalar_of_constant(variable.declared_type()) {
        return Some((scalar, value));
    }
    // libclang gives only the low 64 bits of a wider value.
    let roughly = by_name.get(&format!("rust_roughly_{index}"))?.value()?;
    let is_whole = matches!((value, roughly), (Value::Integer(low), Value::Float(all)) if low as f32 == all as f32);
    Some((narrowed(variable.declared_type())?, value)).filter(|_| is_whole)
}
