//! What generated Rust relies on, and the lines of OpenCL C by which a driver confirms it.

use crate::text::{check_line, checks_heading};
use std::collections::BTreeSet;

/// A declaration in OpenCL C, as it was when the Rust code was generated.
///
/// Types are spelt without `typedef`s, where they have another name. `at` is a file's position in
/// the [`Source`](super::Source), and a line of it.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Declaration<'a> {
    /// A struct or union of `size` bytes. A field is its type, its name and its offset. The name
    /// is a path, such as `a[0].b`, where it leads through a type that has no name.
    Record {
        name: &'a str,
        at: (usize, u32),
        size: u64,
        fields: &'a [(&'a str, &'a str, u64)],
    },
    /// An enum of `size` bytes, with each constant's name and value.
    Enum {
        name: &'a str,
        at: (usize, u32),
        size: u64,
        constants: &'a [(&'a str, i128)],
    },
    /// A kernel, with each parameter's type and name.
    Kernel {
        name: &'a str,
        at: (usize, u32),
        parameters: &'a [(&'a str, &'a str)],
    },
}

impl Declaration<'_> {
    pub(in crate::project) fn at(&self) -> (usize, u32) {
        match *self {
            Self::Record { at, .. } | Self::Enum { at, .. } | Self::Kernel { at, .. } => at,
        }
    }

    /// A paragraph of checks. `number` sets their names apart from those of other declarations.
    /// Only the first failure is shown, so a cause comes before what follows from it.
    pub(in crate::project) fn checks(&self, number: usize, file: &str) -> String {
        let mut asserts = Asserts {
            number,
            checks: Vec::new(),
        };
        match *self {
            Self::Record {
                name, size, fields, ..
            } => {
                asserts.fields(name, fields);
                asserts.size(name, size);
            }
            Self::Enum {
                name,
                size,
                constants,
                ..
            } => {
                asserts.constants(constants);
                asserts.size(name, size);
            }
            Self::Kernel {
                name, parameters, ..
            } => asserts.checks.push(redeclaration(name, parameters)),
        }
        checks_heading(file, self.at().1) + &asserts.checks.concat()
    }
}

struct Asserts {
    number: usize,
    checks: Vec<String>,
}

impl Asserts {
    /// OpenCL C has no `_Static_assert`, but an array cannot have a negative length.
    fn that(&mut self, condition: &str, failure: String) {
        let name = format!("rust_check_{}_{}", self.number, self.checks.len());
        let code = format!("typedef char {name}[{condition} ? 1 : -1];");
        self.checks.push(check_line(&code, &failure));
    }

    fn size(&mut self, name: &str, size: u64) {
        self.that(
            &format!("sizeof({name}) == {size}"),
            format!("`{name}` does not have the {size} bytes that it has in Rust"),
        );
    }

    fn fields(&mut self, record: &str, fields: &[(&str, &str, u64)]) {
        for (c_type, field, _) in fields {
            for condition in has_type(format!("(({record} *)0)->{field}"), c_type) {
                self.that(
                    &condition,
                    format!(
                        "the field `{field}` of `{record}` is not the `{c_type}` that Rust has"
                    ),
                );
            }
        }
        for (_, field, offset) in fields {
            self.that(
                &format!("__builtin_offsetof({record}, {field}) == {offset}"),
                format!("the field `{field}` of `{record}` is not at byte {offset}, as in Rust"),
            );
        }
    }

    fn constants(&mut self, constants: &[(&str, i128)]) {
        for (constant, value) in constants {
            // Bits are compared, since not every value has a literal.
            self.that(
                &format!("(unsigned long){constant} == {}UL", *value as u64),
                format!("the enum's constant `{constant}` is not {value}, as in Rust"),
            );
        }
    }
}

/// The conditions for `value` to be of `c_type`. An array is taken apart, since older compilers keep
/// the address space of its elements when they compare it.
fn has_type(mut value: String, c_type: &str) -> Vec<String> {
    let mut parts = c_type.split('[');
    let element = parts.next().unwrap_or_default();
    let mut conditions = Vec::new();
    for length in parts.map(|part| part.trim_end_matches(']')) {
        conditions.push(format!("sizeof({value}) == {length} * sizeof({value}[0])"));
        value += "[0]";
    }
    conditions.push(format!(
        "__builtin_types_compatible_p(__typeof__({value}), {element})"
    ));
    conditions
}

/// It has no names for the parameters, since a macro could have taken one.
fn redeclaration(name: &str, parameters: &[(&str, &str)]) -> String {
    let types: Vec<&str> = parameters.iter().map(|(c_type, _)| *c_type).collect();
    let types = match types.as_slice() {
        [] => "void".to_owned(),
        types => types.join(", "),
    };
    check_line(
        &format!("kernel void {name}({types});"),
        &format!("the kernel `{name}` does not take the `({types})` that Rust passes"),
    )
}

/// What comes before the checks. It undoes what the source may have done to the words in them.
pub(in crate::project) fn preamble(declarations: &[Declaration<'_>], macros: &[&str]) -> String {
    const EXTENSIONS: [(&str, &str); 3] = [
        ("half", "cl_khr_fp16"),
        ("double", "cl_khr_fp64"),
        ("write_only image3d_t", "cl_khr_3d_image_writes"),
    ];
    let mut types = Vec::new();
    for declaration in declarations {
        match declaration {
            Declaration::Record { fields, .. } => types.extend(fields.iter().map(|field| field.0)),
            Declaration::Kernel { parameters, .. } => {
                types.extend(parameters.iter().map(|parameter| parameter.0));
            }
            Declaration::Enum { .. } => {}
        }
    }
    let mut text = String::new();
    // `-Dfloat=double` would change the checks along with the source.
    let words = types.iter().flat_map(|c_type| c_type.split([' ', '[']));
    let mut to_undefine: BTreeSet<&str> = words.filter(|word| is_number_type(word)).collect();
    to_undefine.extend(macros);
    for name in to_undefine {
        text += &format!("#undef {name}\n");
    }
    for (word, extension) in EXTENSIONS {
        if types.iter().any(|c_type| c_type.contains(word)) {
            text += &format!(
                "#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif\n"
            );
        }
    }
    text
}

/// Whether `word` is one of OpenCL C's scalar or vector types.
fn is_number_type(word: &str) -> bool {
    const SCALARS: &str = "char uchar short ushort int uint long ulong half float double";
    let scalar = word.trim_end_matches(|character: char| character.is_ascii_digit());
    let lanes = &word[scalar.len()..];
    SCALARS.split(' ').any(|own| own == scalar) && ["", "2", "3", "4", "8", "16"].contains(&lanes)
}
