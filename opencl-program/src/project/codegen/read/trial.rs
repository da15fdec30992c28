//! A second parse, with our own lines after the program.
//!
//! It gives the value of each macro and group size, and it tries the checks that drivers will get.

use super::scalars::{narrowed, scalar_of_constant};
use crate::error::Result;
use crate::project::codegen::claims::{Claim, macros_in_the_way};
use crate::project::codegen::clang::{Bodies, Clang, Cursor, Value};
use crate::project::codegen::model::{Macros, Scalar};
use crate::text::Severity;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

pub struct Trial<'a> {
    /// The program's text.
    pub text: &'a [u8],
    pub expressions: &'a [String],
    pub claims: &'a [Claim],
    pub macros: &'a Macros,
}

pub struct Outcome {
    /// For each expression, its type and value if it is a constant number.
    pub values: Vec<Option<(Scalar, Value)>>,
    /// For each claim, libclang's words if it rejects a check.
    pub objections: Vec<Option<String>>,
}

impl Trial<'_> {
    pub fn run(&self, clang: &Clang, flags: &[String]) -> Result<Outcome> {
        let mut text = self.text.to_vec();
        let mut append = |lines: &str| {
            let start = text.len();
            text.extend_from_slice(lines.as_bytes());
            start..text.len()
        };
        // The claims come first, so that no macro of the program's can spoil them.
        let in_the_way = macros_in_the_way(self.claims, self.macros);
        for name in &in_the_way {
            append(&format!(
                "\n#pragma push_macro(\"{name}\")\n#undef {name}\n"
            ));
        }
        let claims = self.claims.iter().enumerate();
        let claim_spans: Vec<_> = claims
            .map(|(number, claim)| append(&claim.checks(number)))
            .collect();
        for name in &in_the_way {
            append(&format!("#pragma pop_macro(\"{name}\")\n"));
        }
        let expressions = self.expressions.iter().enumerate();
        let expression_spans: Vec<_> = expressions
            .map(|(index, code)| append(&variables_for(index, code)))
            .collect();

        // Guessing at what an unknown name was meant to be is slow, and would give it a value.
        let flags = [flags, &["-fno-spell-checking".to_owned()]].concat();
        let unit = clang.parse(&text, &flags, Bodies::Skip)?;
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
        Ok(Outcome {
            values: expression_spans.iter().enumerate().map(value).collect(),
            objections: claim_spans.iter().map(error_in).collect(),
        })
    }
}

/// One variable has the expression's type and value. The other has the value as a `float`.
fn variables_for(index: usize, code: &str) -> String {
    format!(
        "__constant __typeof__(({code})) rust_value_{index} = ({code});\n\
         __constant float rust_roughly_{index} = ({code});\n"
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
