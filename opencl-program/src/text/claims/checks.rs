//! From the claims about one program to OpenCL C that compiles only if they are true.
//!
//! The numbers come first, while the source's macros still stand. Then those that are in the way
//! are undefined, and the types and kernels follow.

use super::claim::Claim;
use crate::text::diagnostics::{check_line, checks_heading, checks_note};
use std::collections::BTreeSet;

type Row<'a> = Claim<&'a str>;

/// Drivers define these through calls, which have no value while they compile.
pub const NON_FINITE_MACROS: &str = "\
#undef NAN
#define NAN __builtin_nanf(\"\")
#undef INFINITY
#define INFINITY __builtin_inff()
#undef HUGE_VALF
#define HUGE_VALF __builtin_inff()
";

/// With `-Werror`, a warning about a check would fail a good program. A device without `double`
/// computes every constant with `float`s, so there its last digit may differ.
const PREAMBLE: &str = "\
#pragma clang diagnostic push
#pragma clang diagnostic ignored \"-Weverything\"
#ifdef cl_khr_fp64
#define rust_is_near(x, y) ((x) == (y))
typedef __typeof__(0.0) rust_float;
#else
#define rust_is_near(x, y) ((x) == (y) || ((x) / (y) > 0.999999f && (x) / (y) < 1.000001f))
typedef __typeof__(0.0f) rust_float;
#endif
#define rust_holds(x) (__builtin_constant_p(x) ? (x) : 1)
#define rust_is_float(x) ((__typeof__(x))1 / 2 != 0)
#define rust_report(slot, x) rust_out[slot] = rust_is_float(x) ? sizeof(rust_float) : (x) < 0 ? 2 : 1; \\
    if (rust_is_float(x)) *(__global rust_float *)&rust_out[slot + 1] = (x); else rust_out[slot + 1] = (x);
";

/// What the witness kernel writes into its buffer of zeroed `ulong`s.
///
/// The first is for a compiler that could not check every constant itself: the number of one that
/// is wrong, from 1. Then each reported number has two, its kind and its bits.
#[derive(Debug)]
pub struct Slots(pub Vec<u64>);

/// A number as the device has it.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum ReportedValue {
    Integer(i128),
    Float(f64),
}

impl Slots {
    /// The group size of a witness kernel that must run to confirm the constants. Any other has 1.
    pub const GROUP_IF_UNCONFIRMED: usize = 2;

    /// How many there are for these rows.
    pub fn count(rows: &[Row<'_>]) -> usize {
        1 + 2 * reported(rows).count()
    }

    /// What is wrong, if a constant is not as Rust has it.
    pub fn failure(&self, rows: &[Row<'_>]) -> Option<String> {
        let position = usize::try_from(self.0[0]).ok()?.checked_sub(1)?;
        constants(rows).nth(position).map(|check| check.failure)
    }

    /// `None` if the program lacks that number.
    pub fn value(&self, rows: &[Row<'_>], name: &str) -> Option<ReportedValue> {
        let position = reported(rows).position(|(own, _)| own == name)?;
        let [kind, bits] = *self.0.get(1 + 2 * position..)?.first_chunk()?;
        let [first_half, _] = bytemuck::cast::<_, [f32; 2]>(bits);
        Some(match kind {
            1 => ReportedValue::Integer(bits.into()),
            2 => ReportedValue::Integer(bits.cast_signed().into()),
            4 => ReportedValue::Float(first_half.into()),
            8 => ReportedValue::Float(f64::from_bits(bits)),
            _ => return None,
        })
    }
}

/// The whole source of the checks. `witness` names the kernel that they add, and `defined` are the
/// macros of the options.
pub fn checks_for(
    rows: &[Row<'_>],
    witness: &str,
    remedy: &str,
    defined: &BTreeSet<&str>,
) -> String {
    let mut text = checks_note(remedy) + &enable_extensions() + PREAMBLE + NON_FINITE_MACROS;
    // A compiler may fold less than libclang. NVIDIA's leaves a `constant float` for run time.
    let mut folds = String::new();
    for (number, check) in constants(rows).enumerate() {
        let code = assertion(
            &format!("rust_constant_{number}"),
            &format!("rust_holds({})", check.condition),
        );
        text += &paragraph(check.at, check.when, &check_line(&code, &check.failure));
        folds += &under(
            check.when,
            &format!("& __builtin_constant_p({})\n", check.name),
        );
    }
    // One such as `get_local_size(0)` would tell only of the witness.
    for (name, when) in reported(rows).filter(|(name, _)| defined.contains(name)) {
        let code = assertion(
            &format!("rust_fixed_{name}"),
            &format!("__builtin_constant_p({name})"),
        );
        let failure = format!("`{name}` is not a constant number, as it is in Rust");
        text += &paragraph("", when, &check_line(&code, &failure));
    }
    text += &format!("\nenum {{ rust_folds = 1\n{folds}}};\n");
    text += &witness_kernel(rows, witness);
    text + &declaration_checks(rows, 0) + "#pragma clang diagnostic pop\n"
}

fn enable_extensions() -> String {
    let enable =
        |name| format!("#ifdef {name}\n#pragma OPENCL EXTENSION {name} : enable\n#endif\n");
    ["cl_khr_fp16", "cl_khr_fp64", "cl_khr_3d_image_writes"]
        .map(enable)
        .concat()
}

/// OpenCL C has no `_Static_assert`, but an array cannot have a negative length.
fn assertion(name: &str, condition: &str) -> String {
    format!("typedef char {name}[{condition} ? 1 : -1];")
}

/// The checks of one declaration.
fn paragraph(at: &str, when: &str, lines: &str) -> String {
    checks_heading(at) + &under(when, lines)
}

fn under(condition: &str, lines: &str) -> String {
    match condition {
        "" => lines.to_owned(),
        _ => format!("#if {condition}\n{lines}#endif\n"),
    }
}

struct ConstantCheck<'a> {
    name: &'a str,
    at: &'a str,
    when: &'a str,
    condition: String,
    failure: String,
}

fn constants<'a>(rows: &'a [Row<'a>]) -> impl Iterator<Item = ConstantCheck<'a>> {
    rows.iter().filter_map(|row| match *row {
        Claim::Constant {
            name,
            value,
            at,
            when,
        } => Some(ConstantCheck {
            name,
            at,
            when,
            condition: has_value(name, value),
            failure: format!("the constant `{name}` is not {value}, as in Rust"),
        }),
        _ => None,
    })
}

/// Each one's name and `when`.
fn reported<'a>(rows: &'a [Row<'a>]) -> impl Iterator<Item = (&'a str, &'a str)> {
    rows.iter().filter_map(|row| match *row {
        Claim::Reported { name, when } => Some((name, when)),
        _ => None,
    })
}

fn has_value(name: &str, value: &str) -> String {
    match value.parse::<i128>() {
        // Without the sign, -1 would equal the largest unsigned number.
        Ok(0..) => format!("({name}) == {value}UL && ({name}) >= 0"),
        // The least `long` has no literal.
        Ok(negative) => format!("({name}) == {}L - 1 && ({name}) < 0", negative + 1),
        Err(_) if value == "NAN" => format!("({name}) != ({name})"),
        Err(_) => format!("rust_is_near({name}, {value})"),
    }
}

fn witness_kernel(rows: &[Row<'_>], name: &str) -> String {
    let group = Slots::GROUP_IF_UNCONFIRMED;
    let mut text = format!(
        "\n__attribute__((reqd_work_group_size(rust_folds ? 1 : {group}, 1, 1)))\n\
         __kernel void {name}(__global unsigned long *rust_out) {{\n\
         if (get_global_id(0) != 0) return;\n"
    );
    for (number, check) in (1..).zip(constants(rows)) {
        let condition = check.condition;
        let line = format!("if (!rust_folds && !({condition})) rust_out[0] = {number};\n");
        text += &under(check.when, &line);
    }
    for (position, (name, when)) in reported(rows).enumerate() {
        let code = format!("rust_report({}, {name})", 1 + 2 * position);
        let failure = format!("`{name}` is not a number, as it is in Rust");
        text += &paragraph("", when, &check_line(&code, &failure));
    }
    text + "}\n"
}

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

/// Whether `word` is one of OpenCL C's scalar or vector types.
pub fn is_number_type(word: &str) -> bool {
    const SCALARS: &str = "char uchar short ushort int uint long ulong half float double";
    let scalar = word.trim_end_matches(|character: char| character.is_ascii_digit());
    let lanes = &word[scalar.len()..];
    SCALARS.split(' ').any(|own| own == scalar) && ["", "2", "3", "4", "8", "16"].contains(&lanes)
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
