//! The checks of types and kernels.

use super::claim::Claim;
use super::lines::{Row, assertion, has_value, is_number_type, paragraph};
use crate::text::diagnostics::check_line;
use std::collections::BTreeSet;

/// The checks of the types and kernels among `rows`. `first` numbers them apart from any others.
pub fn declaration_checks(rows: &[Row<'_>], first: usize) -> String {
    let mut text = String::from("\n");
    for name in words_to_undefine(rows) {
        text += &format!("#undef {name}\n");
    }
    for (number, declaration) in (first..).zip(Claim::declarations(rows)) {
        let mut checks = Checks {
            number,
            lines: Vec::new(),
        };
        match *declaration {
            [
                Claim::Alias {
                    name,
                    c_type,
                    at,
                    when,
                },
            ] if when != "0" => {
                let failure = format!("`{name}` is not the `{c_type}` that Rust has");
                checks.has_type(format!("(*({name} *)0)"), c_type, &failure);
                text += &paragraph(at, when, &checks.lines.concat());
            }
            [
                Claim::Type {
                    name,
                    size,
                    at,
                    when,
                },
                ref parts @ ..,
            ] if when != "0" => {
                checks.of_type(name, size, parts);
                text += &paragraph(at, when, &checks.lines.concat());
            }
            [Claim::Kernel { name, at, when, .. }, ref parts @ ..] if when != "0" => {
                text += &paragraph(at, "", &kernel_checks(name, when, parts));
            }
            _ => {}
        }
    }
    text
}

/// `-Dfloat=double` would change the checks along with the source.
fn words_to_undefine<'a>(rows: &[Row<'a>]) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for row in rows {
        match *row {
            Claim::Alias { c_type, .. }
            | Claim::Field { c_type, .. }
            | Claim::Parameter { c_type, .. } => {
                names.extend(c_type.split([' ', '[']).filter(|word| is_number_type(word)));
            }
            Claim::InTheWay { name } => names.extend([name]),
            _ => {}
        }
    }
    names
}

/// Those of one declaration. Only the first failure is shown, so a cause comes before what follows
/// from it.
struct Checks {
    number: usize,
    lines: Vec<String>,
}

impl Checks {
    fn that(&mut self, condition: &str, failure: &str) {
        let name = format!("rust_check_{}_{}", self.number, self.lines.len());
        self.lines
            .push(check_line(&assertion(&name, condition), failure));
    }

    /// An array is taken apart, since older compilers keep the address space of its elements when
    /// they compare it.
    fn has_type(&mut self, mut value: String, c_type: &str, failure: &str) {
        let mut parts = c_type.split('[');
        let element = parts.next().unwrap_or_default();
        for length in parts.map(|part| part.trim_end_matches(']')) {
            self.that(
                &format!("sizeof({value}) == {length} * sizeof({value}[0])"),
                failure,
            );
            value += "[0]";
        }
        let condition = format!("__builtin_types_compatible_p(__typeof__({value}), {element})");
        self.that(&condition, failure);
    }

    fn of_type(&mut self, record: &str, size: &str, parts: &[Row<'_>]) {
        for part in parts {
            match *part {
                Claim::Field { path, c_type, .. } => self.has_type(
                    format!("(({record} *)0)->{path}"),
                    c_type,
                    &format!(
                        "the field `{path}` of `{record}` is not the `{c_type}` that Rust has"
                    ),
                ),
                Claim::Typedef { name } => self.has_type(
                    format!("(*({name} *)0)"),
                    record,
                    &format!("`{name}` is not the `{record}` that Rust has"),
                ),
                Claim::Enumerator { name, value } => self.that(
                    &has_value(name, value),
                    &format!("the enum's constant `{name}` is not {value}, as in Rust"),
                ),
                _ => {}
            }
        }
        for part in parts {
            if let Claim::Field { path, offset, .. } = *part {
                self.that(
                    &format!("__builtin_offsetof({record}, {path}) == {offset}"),
                    &format!(
                        "the field `{path}` of `{record}` is not at byte {offset}, as in Rust"
                    ),
                );
            }
        }
        self.that(
            &format!("sizeof({record}) == {size}"),
            &format!("`{record}` does not have the {size} bytes that it has in Rust"),
        );
        // With one field more, the last initializer would be for that, and have the wrong type.
        for part in parts {
            let initializers = match *part {
                Claim::NoOtherField { initializers } if !initializers.is_empty() => initializers,
                _ => continue,
            };
            let end = format!("struct rust_end_{}_{}", self.number, self.lines.len());
            let both = format!("struct {{ {record} rust_value; {end} {{ char c; }} rust_end; }}");
            self.that(
                &format!("sizeof(({both}){{ .rust_value{initializers}, ({end}){{ 0 }} }})"),
                &format!("`{record}` has a field where Rust has padding"),
            );
        }
    }
}

/// It has no names for the parameters, since a macro could have taken one.
fn kernel_checks(name: &str, when: &str, parts: &[Row<'_>]) -> String {
    let types = parts.iter().filter_map(|part| match *part {
        Claim::Parameter { c_type, .. } if !c_type.is_empty() => Some(c_type),
        _ => None,
    });
    let mut types = types.collect::<Vec<_>>().join(", ");
    if types.is_empty() {
        types += "void";
    }
    let failure = format!("the kernel `{name}` does not take the `({types})` that Rust passes");
    let same = check_line(&format!("kernel void {name}({types});"), &failure);
    if when.is_empty() {
        return same;
    }
    // Elsewhere its types may not exist, so there it must not exist either.
    let failure = format!("the Rust code knows the kernel `{name}` only under `#if {when}`");
    let absent = check_line(&format!("__constant char {name} = 0;"), &failure);
    format!("#if {when}\n{same}#else\n{absent}#endif\n")
}
