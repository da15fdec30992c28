//! Random structs and unions, with a program that takes every field through a kernel.
//!
//! The Rust side gives each number in a value a known content, by name. The kernel compares each,
//! by name too, and writes others into a second value, which Rust then compares. So a field at a
//! wrong offset or of a wrong width fails, and nothing here knows what the right offsets are.

use crate::random::Random;
use std::fmt::Write;

/// A union shows one member in each round, so this is the most that it has.
const ROUNDS: usize = 3;
const MAX_NUMBERS: usize = 60;
const INTEGERS: [(&str, &str); 8] = [
    ("char", "i8"),
    ("uchar", "u8"),
    ("short", "i16"),
    ("ushort", "u16"),
    ("int", "i32"),
    ("uint", "u32"),
    ("long", "i64"),
    ("ulong", "u64"),
];

#[derive(Clone)]
enum Type {
    /// Its names in C and in Rust, and its lanes.
    Number(&'static str, &'static str, usize),
    Array(Box<Type>, usize),
    /// A position in the list of records.
    Record(usize),
}

struct Record {
    is_union: bool,
    fields: Vec<Type>,
    /// The most numbers that it shows in a round.
    numbers: usize,
}

/// One number in a value.
struct Leaf {
    c_path: String,
    rust_path: String,
    rust_type: &'static str,
}

/// One program's types.
#[derive(Debug)]
pub struct Layouts {
    /// The types, and a kernel for each.
    pub source: String,
    /// The body of a function that has the program's module, its `kernels` and a `queue` in scope.
    pub rust: String,
}

struct Generator {
    random: Random,
    floats: &'static [(&'static str, &'static str)],
    records: Vec<Record>,
}

/// `count` types, of which later ones hold earlier ones.
pub fn generate(seed: u64, count: usize, with_doubles: bool) -> Layouts {
    let mut generator = Generator {
        random: Random::new(seed),
        floats: match with_doubles {
            true => &[("float", "f32"), ("double", "f64"), ("double", "f64")],
            false => &[("float", "f32")],
        },
        records: Vec::new(),
    };
    let mut source = String::new();
    let mut rust = String::new();
    if with_doubles {
        source += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    }
    for index in 0..count {
        source += &generator.add_record();
        let (kernel, test) = generator.round_trip(index);
        source += &kernel;
        rust += &test;
    }
    Layouts { source, rust }
}

impl Generator {
    fn any_type(&mut self) -> Type {
        match self.random.below(10) {
            0 | 1 => Type::Array(Box::new(self.any_type()), 1 + self.random.below(3)),
            2..=4 if !self.records.is_empty() => {
                Type::Record(self.random.below(self.records.len()))
            }
            _ => {
                let scalars = [&INTEGERS, self.floats].concat();
                let (c, rust) = scalars[self.random.below(scalars.len())];
                Type::Number(
                    c,
                    rust,
                    [1, 1, 1, 1, 2, 3, 3, 4, 8, 16][self.random.below(10)],
                )
            }
        }
    }

    fn numbers_in(&self, of: &Type) -> usize {
        match of {
            Type::Number(.., lanes) => *lanes,
            Type::Array(element, length) => length * self.numbers_in(element),
            Type::Record(index) => self.records[*index].numbers,
        }
    }

    /// Returns its declaration. Its kind goes by its position, so that a few records have all.
    fn add_record(&mut self) -> String {
        let index = self.records.len();
        let is_union = index % 4 == 2;
        let attribute = match index % 5 {
            1 => "__attribute__((packed))",
            3 => "__attribute__((aligned(32)))",
            4 if index % 2 == 1 => "__attribute__((packed, aligned(4)))",
            _ => "",
        };
        let keyword = if is_union { "union" } else { "struct" };
        let mut text = format!("typedef {keyword} {attribute} {{\n");
        let mut record = Record {
            is_union,
            fields: Vec::new(),
            numbers: 0,
        };
        let wanted = 2 + self.random.below(if is_union { ROUNDS - 1 } else { 4 });
        while record.fields.len() < wanted {
            let field = self.any_type();
            let numbers = record.numbers + self.numbers_in(&field);
            if numbers + wanted > MAX_NUMBERS + record.fields.len() {
                continue;
            }
            let attribute = match self.random.below(12) {
                0 => " __attribute__((packed))",
                1 => " __attribute__((aligned(8)))",
                _ => "",
            };
            let name = format!("f{}", record.fields.len());
            writeln!(text, "    {}{attribute};", declaration(&field, name)).unwrap();
            record.numbers = numbers;
            record.fields.push(field);
        }
        self.records.push(record);
        text + &format!("}} T{index};\n")
    }

    /// The Rust expression for a value whose nth number is its [`content`]. It adds those to `leaves`.
    fn value(&self, of: &Type, round: usize, paths: [&str; 2], leaves: &mut Vec<Leaf>) -> String {
        let [c_path, rust_path] = paths;
        let inner = |of: &Type, c_step: &str, rust_step: &str, leaves: &mut Vec<Leaf>| {
            let paths = [c_path.to_owned() + c_step, rust_path.to_owned() + rust_step];
            self.value(of, round, [&paths[0], &paths[1]], leaves)
        };
        match of {
            Type::Number(_, rust_type, 1) => {
                leaves.push(Leaf {
                    c_path: c_path.to_owned(),
                    rust_path: rust_path.to_owned(),
                    rust_type,
                });
                literal(rust_type, leaves.len() - 1)
            }
            Type::Number(c, rust, lanes) => {
                let scalar = Type::Number(c, rust, 1);
                let lane = |lane| {
                    inner(
                        &scalar,
                        &format!(".s{lane:x}"),
                        &format!("[{lane}]"),
                        leaves,
                    )
                };
                let mut values: Vec<String> = (0..*lanes).map(lane).collect();
                values.extend((*lanes == 3).then(|| format!("0_{rust}")));
                format!("[{}]", values.join(", "))
            }
            Type::Array(element, length) => {
                let item = |at| inner(element, &format!("[{at}]"), &format!("[{at}]"), leaves);
                format!(
                    "[{}]",
                    (0..*length).map(item).collect::<Vec<_>>().join(", ")
                )
            }
            Type::Record(index) => {
                let Record {
                    is_union, fields, ..
                } = &self.records[*index];
                if *is_union {
                    let at = round % fields.len();
                    let member = inner(
                        &fields[at],
                        &format!(".f{at}"),
                        &format!(".f{at}()"),
                        leaves,
                    );
                    return format!("T{index}::from_f{at}({member})");
                }
                let mut text = format!("T{index} {{ ");
                for (at, field) in fields.iter().enumerate() {
                    let step = format!(".f{at}");
                    write!(text, "f{at}: {}, ", inner(field, &step, &step, leaves)).unwrap();
                }
                text + "..Default::default() }"
            }
        }
    }

    /// The kernel and the Rust block for one record. Both use the second element of a buffer, which
    /// tests the size too.
    fn round_trip(&self, index: usize) -> (String, String) {
        let mut kernel = format!(
            "kernel void trip{index}(global const T{index} *given, global T{index} *made, \
             global int *wrong, int turn) {{\n    int line = 0;\n"
        );
        let mut test = String::new();
        let mut earlier = Vec::new();
        for round in 0..ROUNDS {
            let mut leaves = Vec::new();
            let value = self.value(&Type::Record(index), round, ["[1]", "[1]"], &mut leaves);
            if earlier.contains(&value) {
                continue;
            }
            writeln!(kernel, "    if (turn == {round}) {{").unwrap();
            write!(
                test,
                "let given = Buffer::from_slice(queue.context(), &[Default::default(), {value}])?;
let made = Buffer::zeroed(queue.context(), 2)?;
let wrong = Buffer::from_slice(queue.context(), &[-1])?;
let args = Trip{index}Args {{ given: &given, made: &made, wrong: &wrong, turn: {round} }};
unsafe {{ kernels.trip{index}(queue, 1, args) }}?;
assert_eq!(queue.read(&wrong)?, [0], \"the kernel's line that found a wrong number\");
let made = queue.read(&made)?;
"
            )
            .unwrap();
            for (number, leaf) in leaves.iter().enumerate() {
                let Leaf {
                    c_path,
                    rust_path,
                    rust_type,
                } = leaf;
                let sent = content(rust_type, number);
                let returned = content(rust_type, number + MAX_NUMBERS);
                writeln!(
                    kernel,
                    "        line = max(line, (given{c_path} != {sent}L) * __LINE__);"
                )
                .unwrap();
                writeln!(kernel, "        made{c_path} = {returned}L;").unwrap();
                writeln!(
                    test,
                    "same({{ made{rust_path} }}, {returned}_{rust_type}, \"T{index}{c_path}\");"
                )
                .unwrap();
            }
            kernel += "    }\n";
            earlier.push(value);
        }
        (kernel + "    *wrong = line;\n}\n", test)
    }
}

fn declaration(of: &Type, name: String) -> String {
    match of {
        Type::Number(c, _, 1) => format!("{c} {name}"),
        Type::Number(c, _, lanes) => format!("{c}{lanes} {name}"),
        Type::Array(element, length) => declaration(element, format!("{name}[{length}]")),
        Type::Record(index) => format!("T{index} {name}"),
    }
}

/// A number that differs for each `nth`, fills every byte of an integer, and is negative if it can.
fn content(rust_type: &str, nth: usize) -> i64 {
    let byte = nth as i64 + 1;
    let (kind, bits) = rust_type.split_at(1);
    let filled = 0x0101_0101_0101_0101 >> (64 - bits.parse::<u32>().unwrap());
    match kind {
        "u" => byte * filled,
        "i" => -byte * filled,
        _ => byte,
    }
}

fn literal(rust_type: &str, nth: usize) -> String {
    format!("{}_{rust_type}", content(rust_type, nth))
}
