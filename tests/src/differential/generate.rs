//! Unusual but legal programs, each put together from the tables here by its seed.
//!
//! Some need a feature that a driver lacks. C then rejects them, and so must the builder.

use super::{Case, RESULT_LENGTH};
use crate::random::Random;
use std::fs;
use std::path::Path;

/// Something that a program has, and a value by which its kernel `k` shows the effect.
struct Feature {
    /// In all four, `@` stands for a number that keeps names apart.
    code: &'static str,
    /// The text of the header `h@.h`.
    header: &'static str,
    value: &'static str,
    options: &'static str,
}

const fn code(code: &'static str, value: &'static str) -> Feature {
    Feature {
        code,
        header: "",
        value,
        options: "",
    }
}

const fn header(header: &'static str, code: &'static str, value: &'static str) -> Feature {
    Feature {
        code,
        header,
        value,
        options: "",
    }
}

const fn options(options: &'static str, code: &'static str, value: &'static str) -> Feature {
    Feature {
        code,
        header: "",
        value,
        options,
    }
}

const ONCE: &str = "#include \"h@.h\"\n";
const TWICE: &str = "#include \"h@.h\"\n#include <h@.h>\n";

#[rustfmt::skip]
const FEATURES: &[Feature] = &[
    // Program-scope variables.
    code("constant int c@[] = { 3, 5, 7 };", "c@[o[15] & 1]"),
    code("constant char s@[] = \"caf\u{e9} /* no */ \\\"#include\";", "sizeof(s@) + s@[3 + (o[15] & 1)]"),
    code("constant struct { char a; long b; } t@ = { 1, 2 };", "t@.b + sizeof(t@)"),
    code("#if defined(__opencl_c_program_scope_global_variables)\nglobal int g@ = 5;\n#define G@ ++g@\n#else\n#define G@ 0\n#endif", "G@"),
    code("#if defined(__opencl_c_program_scope_global_variables)\nint n@(void) { static global int n = 7; return ++n; }\n#else\n#define n@() 0\n#endif", "n@()"),
    code("constant sampler_t p@ = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;", "1"),
    // Pragmas.
    code("#pragma OPENCL FP_CONTRACT OFF", "2"),
    code("#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif", "sizeof(1.0)"),
    code("#define UNROLL@(n) _Pragma(#n)\nint u@(int n) { int s = 0; UNROLL@(unroll 2) for (int i = 0; i < n; i++) s += i; return s; }", "u@(5)"),
    code("#define M@ 1\n#pragma push_macro(\"M@\")\n#undef M@\n#define M@ 2\n#pragma pop_macro(\"M@\")", "M@"),
    code("#pragma an_unknown_one 1 2 3", "3"),
    header("#pragma once\nconstant int a@ = 4;", TWICE, "a@"),
    header("_Pragma(\"once\")\nconstant int a@ = 5;", TWICE, "a@"),
    header("#define P@(x) _Pragma(#x)\nP@(once)\nconstant int a@ = 6;", TWICE, "a@"),
    header("#pragma GCC system_header\nint w@(int a) { a == 1; return 7; }", ONCE, "w@(1)"),
    header("#ifdef __clang__\n#pragma clang system_header\n#endif\n#define W@ 1\n#define W@ 2", ONCE, "W@"),
    header("#ifndef G@\n#define G@\n#define V@ 8\n#endif", "#pragma push_macro(\"G@\")\n#include \"h@.h\"\n#define POP@(x) _Pragma(#x)\nPOP@(pop_macro(\"G@\"))\n#undef V@\n#include \"h@.h\"", "V@"),
    // Includes.
    header("#ifndef G@\n#define G@\nconstant int l@ = __LINE__;\n#endif", TWICE, "l@ * 1000 + __LINE__"),
    header("X@(1) X@(2)", "#define X@(n) + n\nconstant int x@ =\n#include \"h@.h\"\n#undef X@\n#define X@(n) * (n + 1)\n#include \"h@.h\"\n;", "x@"),
    header("#define V@ 9", "#define NAME@ \"h@.h\"\n#include NAME@", "V@"),
    header("#define V@ 19", "#define S@(x) #x\n#define XS@(x) S@(x)\n#ifdef __OPENCL_VERSION__\n#define N@ h@\n#else\n#define N@ none\n#endif\n#include XS@(N@.h)", "V@ + __LINE__"),
    header("", "#define HAS@(x) __has_include(x)\n#if HAS@(<none.h>)\n#define V@ 20\n#elif HAS@(\"h@.h\")\n#define V@ 21\n#endif", "V@"),
    code("#if __has_include(<stdint.h>)\n#define V@ 22\n#else\n#define V@ 23\n#endif", "V@"),
    header("#define V@ 10 // no newline \\", "%:include \"h@.h\" /* a\ncomment */", "V@"),
    header("#define V@ __COUNTER__ * 0 + 11", "#if __has_include(\"h@.h\") && !__has_include(\"none.h\")\n#include \"h@.h\"\n#endif", "V@"),
    header("\u{feff}#define V@ \\\r\n 12\r\n", ONCE, "V@"),
    header("#line 500 \"generated.py\"\nconstant int l@ = __LINE__ + sizeof(__FILE__);", ONCE, "l@"),
    code("#if 0\n#include \"none.h\"\nit's prose\n#elif defined(NEVER)\n#include <none.h>\n#endif", "13"),
    code("#if defined(__has_include)\n#if __has_include(<opencl-c-base.h>)\n#include <opencl-c-base.h>\n#endif\n#endif", "14"),
    // Options.
    options("-D A@=15", "", "A@"),
    options("-DA@=-3 -DB@=A@*A@", "", "1 - B@"),
    options("-D A@=1 -D A@=1", "", "A@"),
    options("-D max=max", "", "max(16, 2)"),
    options("-D T@=float4 -D F@(x)=(x+1)", "", "sizeof(T@) + F@(1)"),
    options("-D G@=1", "#ifndef G@\n#error the define is lost\n#endif", "17"),
    options("-cl-fast-relaxed-math", "#ifdef __FAST_RELAXED_MATH__\n#define R@ 1\n#else\n#define R@ 0\n#endif", "R@"),
    options("-cl-single-precision-constant", "", "sizeof(1.0)"),
    options("-cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero", "", "(long)(2.0f * (o[15] + 9))"),
    options("-cl-opt-disable", "", "18"),
];

/// What the parameter lists need.
const TYPES: &str = "typedef float real; typedef struct { char a; float4 b; } Pair;\n\
    struct Named { int a[3]; }; union Either { int i; float f; }; enum Colour { RED };\n";

const PARAMETERS: &[&str] = &[
    "void",
    "",
    "int \u{e9}t\u{e9}",
    "int $cost, uchar16 v, global half *__attribute__((unused)) h, int _",
    "real x, global real *p, Pair pair",
    "struct Named s, union Either u, enum Colour c",
    "global const volatile int *restrict p, constant float3 *c, local ulong *l",
    "global unsigned long *a, unsigned b, signed char c, long int d",
    "global int (*rows)[4], global float values[]",
    "global struct { int a; } *anonymous",
    "global void *p, constant void *q",
    "read_only image2d_t in, write_only image2d_t out, sampler_t sampler",
    "char a, char b, char c, char d, char e, char f, char g, char h, long16 wide",
];

const NAMES: &[&str] = &[
    "e@",
    "_@",
    "__e@",
    "Main@",
    "a$@",
    "kernel_@",
    "main_@",
    "a_name_that_goes_on_and_on_and_on_for_quite_a_bit_longer_than_any_that_people_type_@",
];

const ATTRIBUTES: &[&str] = &[
    "",
    "__attribute__((reqd_work_group_size(2, 1 + 1, 1)))",
    "__attribute__((work_group_size_hint(4, 1, 1)))",
    "__attribute__((vec_type_hint(float4)))",
    "__attribute__((noinline))",
    "__attribute__((an_unknown_one))",
];

const LANGUAGES: &[&str] = &["", "-cl-std=CL1.2", "-cl-std=CL3.0"];

/// Chooses from tables. The first choice from each goes by the seed alone, so that a run of seeds
/// reaches every row.
struct Chooser {
    seed: usize,
    random: Random,
}

impl Chooser {
    fn pick<'a, T>(&mut self, table: &'a [T], nth: usize) -> &'a T {
        let drawn = self.random.below(table.len());
        &table[if nth == 0 {
            self.seed % table.len()
        } else {
            drawn
        }]
    }
}

/// Writes the program for `seed` into `folder`. `warning_flag` is `-w`, `-Werror` or empty.
pub fn generate(seed: usize, warning_flag: &str, folder: &Path) -> Case {
    let random = Random::new(seed as u64);
    let mut chooser = Chooser { seed, random };
    let mut options = vec![
        chooser.pick(LANGUAGES, 1).to_string(),
        warning_flag.to_owned(),
    ];
    let mut text = TYPES.to_owned();
    let mut body = String::new();

    for nth in 0..6 {
        let feature = chooser.pick(FEATURES, nth);
        let numbered = |text: &str| text.replace('@', &nth.to_string());
        fs::write(folder.join(numbered("h@.h")), numbered(feature.header)).unwrap();
        text += &(numbered(feature.code) + "\n");
        body += &format!("  o[{nth}] = {};\n", numbered(feature.value));
        options.push(numbered(feature.options));
    }
    const { assert!(RESULT_LENGTH > 15, "the features read o[15]") };
    text += &format!("kernel void k(global long *o) {{\n{body}}}\n");

    for nth in 0..2 {
        let name = chooser.pick(NAMES, nth).replace('@', &nth.to_string());
        let attribute = chooser.pick(ATTRIBUTES, nth);
        let parameters = chooser.pick(PARAMETERS, nth);
        text += &format!("__kernel {attribute} void {name}({parameters}) {{}}\n");
    }

    let file = folder.join("k.cl");
    fs::write(&file, &text).unwrap();
    // PoCL 7.1 cannot run the two together in C either, and then crashes many launches later.
    let has_static = text.contains("static global");
    options.retain(|option| !(option.is_empty() || has_static && option == "-cl-opt-disable"));
    Case {
        file,
        options: options.join(" "),
        runs: true,
    }
}
