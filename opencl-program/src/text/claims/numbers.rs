//! The checks of constants, and the witness kernel that reports the other numbers.

use super::claim::Claim;
use super::lines::{Row, assertion, has_value, is_number_type, paragraph, under};
use crate::text::diagnostics::check_line;
use crate::text::options::BuildOptions;
use crate::text::source::lexer::is_word;

/// Drivers define these through calls, which have no value while they compile.
pub const NON_FINITE_MACROS: &str = "\
#undef NAN
#define NAN __builtin_nanf(\"\")
#undef INFINITY
#define INFINITY __builtin_inff()
#undef HUGE_VALF
#define HUGE_VALF __builtin_inff()
";

/// A device without `double` computes every constant with `float`s, so there its last digit may
/// differ.
const PREAMBLE: &str = "\
#ifdef cl_khr_fp64
#define rust_is_near(x, y) ((x) == (y))
typedef __typeof__(__builtin_inf()) rust_float;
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
    /// A define that it may depend on is code.
    Unknown,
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
            3 => ReportedValue::Unknown,
            4 => ReportedValue::Float(first_half.into()),
            8 => ReportedValue::Float(f64::from_bits(bits)),
            _ => return None,
        })
    }
}

/// The checks of the numbers among `rows`, and then the kernel called `witness`.
pub fn number_checks(rows: &[Row<'_>], witness: &str, options: &BuildOptions) -> String {
    let mut text = format!("{PREAMBLE}{NON_FINITE_MACROS}");
    // A compiler may fold less than libclang. NVIDIA's leaves a `constant float` for run time.
    let mut folds = String::new();
    for (number, check) in constants(rows).enumerate() {
        // What a define gives must fold. Safe code may run the witness, which would evaluate it.
        let condition = match options.value_of(check.name) {
            Some(_) => format!(
                "__builtin_constant_p({}) && rust_holds({})",
                check.name, check.condition
            ),
            None => format!("rust_holds({})", check.condition),
        };
        let code = assertion(&format!("rust_constant_{number}"), &condition);
        text += &paragraph(check.at, check.when, &check_line(&code, &check.failure));
        folds += &under(
            check.when,
            &format!("& __builtin_constant_p({})\n", check.name),
        );
    }
    text += &format!("\nenum {{ rust_folds = 1\n{folds}}};\n");
    text + &witness_kernel(rows, witness, options)
}

/// Whether a word can stand in a constant without being declared by the source.
pub fn is_known_in_constants(word: &str) -> bool {
    const KEYWORDS: &str =
        "sizeof vec_step signed unsigned size_t bool true false struct union enum";
    !word.starts_with(char::is_lowercase)
        || is_number_type(word)
        || KEYWORDS.split(' ').any(|own| own == word)
}

/// Code such as `x * x` would not compile in the witness, and `get_local_size(0)` would tell of that.
fn is_code(value: &str) -> bool {
    // What follows a number's dot, as in `1.f`, is no word.
    let is_between_words =
        |character: char| character != '.' && !u8::try_from(character).is_ok_and(is_word);
    value.trim().is_empty() || !value.split(is_between_words).all(is_known_in_constants)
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

fn witness_kernel(rows: &[Row<'_>], name: &str, options: &BuildOptions) -> String {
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
    let has_code = reported(rows).any(|(name, _)| options.value_of(name).is_some_and(is_code));
    // Nor may it evaluate a define such as `TABLE[1000]`, which only the compiler can tell from a
    // number.
    text += "enum { rust_defines_fold = 1\n";
    for (name, when) in
        reported(rows).filter(|(name, _)| !has_code && options.value_of(name).is_some())
    {
        text += &under(when, &format!("& __builtin_constant_p({name})\n"));
    }
    text += "};\n";
    for (slot, (name, when)) in (1..).step_by(2).zip(reported(rows)) {
        let code = if has_code {
            format!("rust_out[{slot}] = 3;")
        } else {
            format!(
                "if (rust_defines_fold) {{ rust_report({slot}, {name}) }} else rust_out[{slot}] = 3;"
            )
        };
        let failure = format!("`{name}` is not a number, as it is in Rust");
        text += &paragraph("", when, &check_line(&code, &failure));
    }
    text + "}\n"
}
