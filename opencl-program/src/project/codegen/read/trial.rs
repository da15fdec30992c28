//! A second parse, with our own lines after the program.
//!
//! It gives the value of each macro and group size, and it tries the checks that drivers will get.

use super::scalars::scalar_of;
use crate::error::Result;
use crate::project::codegen::claims::{Claim, macros_in_the_way};
use crate::project::codegen::clang::{Bodies, Clang, Value};
use crate::project::codegen::model::Scalar;
use crate::project::generated::preamble;
use crate::text::Severity;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const VARIABLE: &str = "rust_value_";

pub struct Trial<'a> {
    /// The program's text.
    pub text: &'a [u8],
    pub expressions: &'a [String],
    pub claims: &'a [Claim],
    pub macros: &'a BTreeSet<String>,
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
        let mut expression_spans = Vec::new();
        for (index, code) in self.expressions.iter().enumerate() {
            let line = format!("\n__constant __typeof__(({code})) {VARIABLE}{index} = ({code});\n");
            expression_spans.push(append(&line));
        }
        append(&preamble(&[], &macros_in_the_way(self.claims, self.macros)));
        let claims = self.claims.iter().enumerate();
        let claim_spans: Vec<_> = claims
            .map(|(number, claim)| append(&claim.checks(number)))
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

        let mut values = vec![None; self.expressions.len()];
        for variable in unit.declarations() {
            let name = variable.name();
            let index = name.strip_prefix(VARIABLE).map(str::parse::<usize>);
            if let Some(Ok(index)) = index
                && let Some(span) = expression_spans.get(index)
                && error_in(span).is_none()
            {
                values[index] = scalar_of(variable.declared_type()).zip(variable.value());
            }
        }
        Ok(Outcome {
            values,
            objections: claim_spans.iter().map(error_in).collect(),
        })
    }
}
