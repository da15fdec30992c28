//! Random programs whose declarations depend on defines, the language and extensions.
//!
//! Each has a kernel `truth` that reports its numbers, sizes and offsets. The Rust side lists what
//! the generated module states about the same things, so nothing here knows the right values.

use crate::random::Random;
use opencl_program::Varies;
use std::fmt::Write;

/// What something follows, as bits.
type Follows = u8;
/// The axes that list their values.
const LISTED: Follows = 1;
/// The axis that may have any value.
const ANY: Follows = 2;
/// What nobody has declared.
const DEVICE: Follows = 4;

const CONDITIONS: [(&str, Follows); 13] = [
    ("defined(KERNELS)", LISTED),
    ("W > 1", LISTED),
    ("A > 4", ANY),
    ("A > 100", ANY),
    ("defined(cl_khr_fp16)", DEVICE),
    ("defined(cl_khr_fp64)", DEVICE),
    ("defined(cl_khr_int64_base_atomics)", DEVICE),
    ("defined(cl_nv_pragma_unroll)", DEVICE),
    ("defined(cl_intel_subgroups)", DEVICE),
    ("defined(__IMAGE_SUPPORT__)", DEVICE),
    ("__OPENCL_VERSION__ >= 300", DEVICE),
    // These two change only when a run leaves what `varies`.
    ("__OPENCL_C_VERSION__ >= 200", 0),
    ("defined(UNDECLARED)", 0),
];

/// What `truth` writes for something that the program lacks.
const MISSING: i64 = -1;
/// The same for a type. Rust has one that only some combinations have, and says nothing of the
/// others.
const NO_SUCH_TYPE: i64 = -2;
/// What it writes for a kernel that is there.
const KERNEL: i64 = -3;

/// What varies in each of them.
pub fn varies() -> Varies {
    let switches = Varies::new().switch("KERNELS").switch("PARAMETERS");
    switches
        .types("T", ["float", "short"])
        .values("W", [1, 2])
        .any("A")
}

/// One program.
#[derive(Debug)]
pub struct Family {
    /// Its text.
    pub source: String,
    /// Whether its kernels take the same types on every device.
    pub is_portable: bool,
    /// One for each number that `truth` writes.
    facts: Vec<Fact>,
    kernels: Vec<RandomKernel>,
}

#[derive(Debug)]
enum Fact {
    /// A macro, a variable, or a constant of the enum with this name.
    Number(String, Option<String>),
    /// Of a type, or the offset of its field.
    Size(String, Option<String>),
    HasKernel(String),
}

#[derive(Debug)]
struct RandomKernel {
    name: String,
    takes_pointer: bool,
}

struct Generator {
    random: Random,
    family: Family,
    truth: String,
    /// The numbers and the types that are always there.
    numbers: Vec<(String, Follows)>,
    types: Vec<(String, Follows)>,
}

/// A program with `count` declarations.
pub fn generate(seed: u64, count: usize, is_portable: bool) -> Family {
    let owned = |(text, follows): (&str, Follows)| (text.to_owned(), follows);
    let source = "#ifndef A\n#define A 3\n#endif\n".to_owned();
    let mut generator = Generator {
        random: Random::new(seed),
        family: Family {
            source,
            is_portable,
            facts: Vec::new(),
            kernels: Vec::new(),
        },
        truth: String::new(),
        numbers: [("1", 0), ("7", 0), ("W", LISTED), ("A", ANY)]
            .map(owned)
            .to_vec(),
        types: [
            ("char", 0),
            ("int", 0),
            ("long", 0),
            ("float2", 0),
            ("T", LISTED),
        ]
        .map(owned)
        .to_vec(),
    };
    for index in 0..count {
        match generator.random.below(7) {
            0 | 1 => generator.add_number(index),
            2 => generator.add_enum(index),
            3 => generator.add_alias(index),
            4 | 5 => generator.add_struct(index),
            _ => generator.add_kernel(index),
        }
    }
    let Generator {
        mut family, truth, ..
    } = generator;
    let uses_each_axis = "#if defined(KERNELS) || defined(PARAMETERS)\n(T)(W + A);\n#endif";
    writeln!(
        family.source,
        "kernel void truth(global long *out) {{\n{truth}{uses_each_axis}\n}}"
    )
    .unwrap();
    family
}

impl Generator {
    /// Half of them always hold.
    fn condition(&mut self) -> (String, Follows) {
        let [(one, first), (other, second)] = [(); 2].map(|()| self.random.pick(&CONDITIONS));
        match self.random.below(8) {
            0 | 1 => (one.to_owned(), first),
            2 => (format!("{one} && !({other})"), first | second),
            3 => (format!("{one} || {other}"), first | second),
            _ => ("1".to_owned(), 0),
        }
    }

    fn expression(&mut self) -> (String, Follows) {
        let (number, follows) = self.random.pick(&self.numbers);
        let (of, type_follows) = self.random.pick(&self.types);
        match self.random.below(3) {
            0 => (
                format!("(({number} + (int)sizeof({of})) % 50)"),
                follows | type_follows,
            ),
            _ => (
                format!("(({number} + {}) % 50)", self.random.below(9)),
                follows,
            ),
        }
    }

    fn report(&mut self, fact: Fact, condition: &str, code: &str) {
        let slot = self.family.facts.len();
        let missing = if matches!(fact, Fact::Size(_, None)) {
            NO_SUCH_TYPE
        } else {
            MISSING
        };
        writeln!(
            self.truth,
            "#if {condition}\nout[{slot}] = {code};\n#else\nout[{slot}] = {missing};\n#endif"
        )
        .unwrap();
        self.family.facts.push(fact);
    }

    /// Writes `first` under a random condition, and maybe `second` where that fails. Returns the
    /// condition for there being either, and what the choice follows.
    fn either(&mut self, first: &str, second: &str) -> (String, Follows) {
        let (condition, follows) = self.condition();
        let has_second = self.random.below(3) > 0;
        let otherwise = if has_second { second } else { "" };
        writeln!(
            self.family.source,
            "#if {condition}\n{first}\n#else\n{otherwise}\n#endif"
        )
        .unwrap();
        (
            if has_second {
                "1".to_owned()
            } else {
                condition
            },
            follows,
        )
    }

    fn add_number(&mut self, index: usize) {
        let name = format!("N{index}");
        let [(one, first), (other, second)] = [(); 2].map(|()| self.expression());
        let form = self.random.below(5);
        let declare = |value: &str| match form {
            0 => format!("constant int {name} = {value};"),
            1 => format!("constant float {name} = {value} * 0.25f;"),
            2 => format!("#define {name} ({value} * 0.25f)"),
            _ => format!("#define {name} {value}"),
        };
        let (condition, follows) = self.either(&declare(&one), &declare(&other));
        self.report(
            Fact::Number(name.clone(), None),
            &condition,
            &format!("{name} * 4"),
        );
        if condition == "1" && form > 2 {
            self.numbers.push((name, follows | first | second));
        }
    }

    fn add_enum(&mut self, index: usize) {
        let name = (self.random.below(2) == 0).then(|| format!("E{index}"));
        let ((start, first), (condition, second)) = (self.expression(), self.condition());
        let [a, b, c] = ["A", "B", "C"].map(|letter| format!("E{index}{letter}"));
        let tag = name.as_deref().unwrap_or_default();
        writeln!(
            self.family.source,
            "enum {tag} {{ {a} = {start},\n#if {condition}\n{b},\n#endif\n{c} }};"
        )
        .unwrap();
        for (constant, condition) in [(&a, "1"), (&b, &condition), (&c, "1")] {
            self.report(
                Fact::Number(constant.clone(), name.clone()),
                condition,
                &format!("{constant} * 4"),
            );
        }
        self.numbers.push((c, first | second));
        self.types
            .extend(name.map(|name| (format!("enum {name}"), first | second)));
    }

    fn add_alias(&mut self, index: usize) {
        let name = format!("Alias{index}");
        let [(one, first), (other, second)] = [(); 2].map(|()| self.random.pick(&self.types));
        let (condition, follows) = self.either(
            &format!("typedef {one} {name};"),
            &format!("typedef {other} {name};"),
        );
        self.report(
            Fact::Size(name.clone(), None),
            &condition,
            &format!("sizeof({name})"),
        );
        if condition == "1" {
            self.types.push((name, follows | first | second));
        }
    }

    fn add_struct(&mut self, index: usize) {
        let name = format!("S{index}");
        let [(one, first), (other, second)] = [(); 2].map(|()| self.random.pick(&self.types));
        let (length, third) = match self.random.below(4) {
            0 => self.expression(),
            _ => ("1".to_owned(), 0),
        };
        let (condition, fourth) = self.condition();
        let fields = format!(
            "char a;\n#if {condition}\nchar hidden;\n#endif\n{one} b[1 + {length} % 3];\n{other} c;"
        );
        writeln!(self.family.source, "typedef struct {{ {fields} }} {name};").unwrap();
        self.report(
            Fact::Size(name.clone(), None),
            "1",
            &format!("sizeof({name})"),
        );
        for (field, condition) in [("hidden", &*condition), ("c", "1")] {
            let offset = format!("__builtin_offsetof({name}, {field})");
            self.report(
                Fact::Size(name.clone(), Some(field.to_owned())),
                condition,
                &offset,
            );
        }
        self.types.push((name, first | second | third | fourth));
    }

    /// It writes the sum of its numbers.
    fn add_kernel(&mut self, index: usize) {
        let name = format!("k{index}");
        let (of, follows) = self.random.pick(&self.types);
        let forbidden = if self.family.is_portable {
            ANY | DEVICE
        } else {
            ANY
        };
        let takes_pointer = follows & forbidden == 0;
        let pointer = if takes_pointer {
            format!("global {of} *data, ")
        } else {
            String::new()
        };
        // Whether a kernel is there is a part of the signatures, which "any" must not change.
        let (condition, _) = std::iter::repeat_with(|| self.condition())
            .find(|(_, follows)| follows & ANY == 0)
            .unwrap();
        writeln!(
            self.family.source,
            "#if {condition}\nkernel void {name}({pointer}T first,\n#ifdef PARAMETERS\nint extra,\n#endif\n\
             global long *out) {{\n*out = first;\n#ifdef PARAMETERS\n*out += extra;\n#endif\n}}\n#endif"
        )
        .unwrap();
        self.report(
            Fact::HasKernel(name.clone()),
            &condition,
            &KERNEL.to_string(),
        );
        self.family.kernels.push(RandomKernel {
            name,
            takes_pointer,
        });
    }
}

impl Family {
    /// How many numbers `truth` writes.
    pub fn slots(&self) -> usize {
        self.facts.len()
    }

    /// The body of a function that returns each slot about which `module` states something, with
    /// that. It has the module, a type `T`, its `kernels`, a `queue` and `has_parameters` in scope.
    pub fn rust(&self, module: &str) -> String {
        let mut rust = "let mut stated: Vec<(usize, i64)> = Vec::new();\n".to_owned();
        if module.contains("pub fn constants(") {
            rust += "let constants = kernels.constants(queue.device())?;\n";
        }
        for (slot, fact) in self.facts.iter().enumerate() {
            if let Some(value) = stated_in(module, fact) {
                writeln!(rust, "stated.push(({slot}, {value}));").unwrap();
            }
        }
        for RandomKernel {
            name,
            takes_pointer,
        } in &self.kernels
        {
            if let Some(is_there) = stated_in(module, &Fact::HasKernel(name.clone())) {
                let data = if *takes_pointer {
                    "data: &NullBuffer,"
                } else {
                    ""
                };
                writeln!(
                    rust,
                    "let out = Buffer::zeroed(queue.context(), 1)?;
                     let args = {}Args {{ {data} first: T::from_f64(2.0), extra: has_parameters.then_some(3), out: &out }};
                     assert_eq!(unsafe {{ kernels.{name}(queue, 1, args) }}.is_ok(), {is_there} == {KERNEL});
                     assert!({is_there} != {KERNEL} || queue.read(&out)? == [if has_parameters {{ 5 }} else {{ 2 }}]);",
                    name.to_uppercase()
                )
                .unwrap();
            }
        }
        rust + "Ok(stated)\n"
    }
}

/// The expression for what `module` says that `truth` writes, if it says anything.
fn stated_in(module: &str, fact: &Fact) -> Option<String> {
    let has = |text: String| module.contains(&text);
    let times_four = |value: &str| format!("({value} as f64 * 4.0) as i64");
    Some(match fact {
        Fact::Number(name, Some(owner)) if has(format!("pub const {name}: Self")) => {
            times_four(&format!("{owner}::{name}.0"))
        }
        Fact::Number(name, _) if has(format!("pub const {name}:")) => times_four(name),
        Fact::Number(name, _) if has(format!("pub {name}: Option")) => {
            format!(
                "constants.{name}.map_or({MISSING}, |value| {})",
                times_four("value")
            )
        }
        Fact::Number(name, _) if has(format!("pub {name}:")) => {
            times_four(&format!("constants.{name}"))
        }
        Fact::Size(name, field) => {
            let starts = ["struct", "type"]
                .map(|kind| ["<", " "].map(|next| format!("pub {kind} {name}{next}")));
            let start = starts
                .as_flattened()
                .iter()
                .find(|start| module.contains(*start))?;
            let rust = if start.ends_with('<') {
                format!("{name}<T>")
            } else {
                name.clone()
            };
            let fields = module.split_once(start)?.1.split_once('}')?.0;
            match field {
                None => format!("size_of::<{rust}>() as i64"),
                Some(field) if fields.contains(&format!("pub {field}:")) => {
                    format!("std::mem::offset_of!({rust}, {field}) as i64")
                }
                Some(_) => MISSING.to_string(),
            }
        }
        Fact::HasKernel(name) if has(format!("fn has_{name}(")) => {
            format!("(if kernels.has_{name}() {{ {KERNEL} }} else {{ {MISSING} }})")
        }
        Fact::HasKernel(name) if has(format!("fn {name}(")) => KERNEL.to_string(),
        _ => return None,
    })
}
