//! What is generated for a source. The driver tests and `outside` run such code.

use opencl_program::{Bindings, ErrorKind, GeneratedCode, LanguageVersion, ProgramBuilder};
use opencl_tests::{Folder, assert_has, libclang, need, root, scenario, stdout_of};
use std::fs;

pub fn bindings_of(source: impl Into<Vec<u8>>) -> Bindings {
    Bindings::new().program("p", ProgramBuilder::new().source("k.cl", source))
}

pub fn generate(source: &str) -> GeneratedCode {
    bindings_of(source).generate("unsaved.rs").unwrap()
}

/// The lines of code that start with `start`, without their indentation.
pub fn lines_starting<'a>(code: &'a GeneratedCode, start: &str) -> Vec<&'a str> {
    let lines = code.text().lines().map(str::trim_start);
    lines.filter(|line| line.starts_with(start)).collect()
}

#[test]
fn missing_libclang_has_a_kind_of_its_own() {
    let printed = stdout_of(scenario(&["libclang"]).env("LIBCLANG_PATH", "/none"));
    assert_eq!(printed, "Err(NoLibclang)\n");
}

#[test]
fn checked_in_files_are_current() {
    need!(libclang());
    for file in [
        "tests/typed/generated.rs",
        "opencl-program/examples/nbody/kernels.rs",
    ] {
        let file = root().join(file);
        let bindings = Bindings::from_manifest(file.with_file_name("clprog.toml")).unwrap();
        let code = bindings.generate(&file).unwrap();
        assert!(
            code.is_saved(),
            "run `clprog bindings -o {}`",
            file.display()
        );
        assert_eq!(code.warnings(), []);
    }
}

#[test]
fn numbers_become_constants_of_their_own_types() {
    need!(libclang());
    let code = generate(
        "#define OPEN {
         #define BLOCK OPEN
         #define GUARD
         #define TWICE(x) (2 * (x))
         #define TYPE float
         #define TEXT \"text\"
         #define LIST 1, 2
         #define ID get_global_id(0)
         #define GONE 1
         #undef GONE
         #define COUNT 3
         #undef COUNT
         #define COUNT TWICE(4)
         #define MASK 0xffffffffffffffffUL
         #define LEAST (-2147483647 - 1)
         #define THIRD (1.0f / 3)
         #define TINY 1e-300
         #define FAR -INFINITY
         #define GREEDY __has_builtin
         #define WIDE 0xffffffffULL
         #define TOO_WIDE (1ULL << 70)
         #define CAST ((enum Kind)1)
         enum Kind { ZERO };
         constant ushort LIMIT = COUNT + 1;
         constant int TABLE[2] = {1, 2};
         enum { FIRST = -1, SECOND };",
    );
    let expected = [
        "pub const COUNT: i32 = 8;",
        "pub const MASK: u64 = 18_446_744_073_709_551_615;",
        "pub const LEAST: i32 = -2_147_483_648;",
        "pub const THIRD: f32 = 0.33333334;",
        "pub const TINY: f64 = 1e-300;",
        "pub const FAR: f32 = f32::NEG_INFINITY;",
        "pub const WIDE: u64 = 4_294_967_295;",
        "pub const CAST: u32 = 1;",
        "pub const LIMIT: u16 = 9;",
        "pub const FIRST: i32 = -1;",
        "pub const SECOND: i32 = 0;",
        "pub const ZERO: Self = Self(0);",
    ];
    assert_eq!(lines_starting(&code, "pub const"), expected);
}

#[test]
fn huge_macros_that_nothing_uses_cost_no_other_constant() {
    need!(libclang());
    let mut source = "#define SUM0 1\n#define DEEP0 1\n".to_owned();
    for level in 1..300 {
        let below = level - 1;
        source += &format!("#define SUM{level} SUM{below} + SUM{below}\n");
        source += &format!("#define DEEP{level} (DEEP{below} + 1)\n");
    }
    let code = generate(&(source + "#define LAST 16\nkernel void k(void) {}"));
    for line in [
        "SUM5: i32 = 32;",
        "DEEP99: i32 = 100;",
        "LAST: i32 = 16;",
        "fn k(",
    ] {
        assert!(code.text().contains(line), "{line}");
    }
}

#[test]
fn macro_that_code_has_seen_with_another_value_is_left_out() {
    need!(libclang());
    let code = generate(
        "#define N 8\n#define TWICE (2 * N)\n#define SAME 1\nkernel void k(global int *o) { *o = N; }
         #undef N\n#define N 4\n#undef SAME\n#define SAME 1",
    );
    assert_eq!(
        lines_starting(&code, "pub const"),
        ["pub const SAME: i32 = 1;"]
    );
    let [twice, n] = code.warnings() else {
        panic!("{:?}", code.warnings());
    };
    assert_has(twice, "the constant `TWICE` is left out");
    assert_has(n, "k.cl:6:9");
}

#[test]
fn what_would_exhaust_libclang_is_refused() {
    need!(libclang());
    let mut named = "struct S0 { char a; };\n".to_owned();
    let mut anonymous = "char a;".to_owned();
    for level in 1..=28 {
        named += &format!("struct S{level} {{ struct S{} a, b; }};\n", level - 1);
        anonymous = format!("struct {{ {anonymous} }} a, b;");
    }
    for source in [named, format!("struct S {{ {anonymous} }};")] {
        assert_has(&generate(&source).warnings()[0], "more than 4096 fields");
    }

    let chain =
        |link: &str, links: usize| format!("\nconstant float X = {}1.0f;", link.repeat(links));
    for link in ["1.0f + ", "- ", "(float)", "0 ? 0 : ", "sizeof "] {
        assert_has(generate(&chain(link, 200)).text(), "pub const X");
        let error = bindings_of(chain(link, 10_000))
            .generate("unsaved.rs")
            .unwrap_err();
        assert_has(error, "k.cl:2:1");
    }
    assert_has(
        generate(&chain("1.0f + ", 9_000)).text(),
        "X: f32 = 9001.0;",
    );
}

#[test]
fn typedefs_become_aliases_and_name_what_has_no_tag() {
    need!(libclang());
    let code = generate(
        "typedef uint u32; typedef u32 Count; typedef float3 Pair[2]; typedef global int *Pointer;
         typedef const struct { int a; } Fixed; typedef Fixed Other;
         struct A { struct { int x; } b_c; }; struct A_b { struct { int x; } c; };
         kernel void k(global Fixed *restrict fixed) {}
         #define kernel weights",
    );
    let expected = [
        "pub type Count = u32;",
        "pub type Pair = [[f32; 4]; 2];",
        "pub type Other = Fixed;",
    ];
    assert_eq!(lines_starting(&code, "pub type"), expected);
    assert_eq!(lines_starting(&code, "pub struct A_b_c").len(), 1);
    assert_has(code.text(), "so no other argument may overlap it");
    assert_eq!(code.warnings(), []);
}

/// Newer compilers refuse this array. Older ones give it a fourth byte, which Rust's lacks.
#[test]
fn array_that_is_larger_than_its_elements_gets_no_rust() {
    need!(libclang());
    let source = "typedef struct { char c[3]; } Rgb __attribute__((aligned(4)));
                  typedef struct { Rgb pixels[1]; int n; } Row;";
    match bindings_of(source).generate("unsaved.rs") {
        Ok(code) => assert_has(&code.warnings()[0], "`Row` is left out"),
        Err(error) => assert_has(error, "alignment"),
    }
}

#[test]
fn kernel_is_found_however_it_is_spelt() {
    need!(libclang());
    let code = generate(
        "#define KERNEL(name) __kernel void name(global int *o)
         #define SIDE (2 * 4)
         KERNEL(from_macro) {}
         kernel __attribute__((reqd_work_group_size(SIDE, sizeof(int), 1))) void early(void);
         kernel void early(void) {}
         kernel void only_declared(int n);
         __attribute__((deprecated(\"the kernel is new\"))) void helper(int kernel_size) {}
         void kernel late(global float row[4], constant int *table) {}",
    );
    let methods = lines_starting(&code, "pub unsafe fn ");
    let names = methods
        .iter()
        .map(|line| line.split([' ', '(']).nth(3).unwrap());
    assert_eq!(names.collect::<Vec<_>>(), ["from_macro", "early", "late"]);
    assert_has(code.text(), "EARLY_GROUP_SIZE: [usize; 3] = [8, 4, 1];");
    assert_has(code.text(), "pub row: &'a dyn cl::BufferArg<f32>,");
}

#[test]
fn what_rust_cannot_express_is_left_out_with_its_line_and_reason() {
    need!(libclang());
    let source = "struct List { global int *next; };
        typedef size_t count; typedef struct { count n[2]; } Counts;
        struct Outer { Counts inner; };
        struct Tail { int n; int rest[]; };
        struct Empty {};
        kernel void walk(global struct List *list) {}
        kernel void sizes(global size_t *sizes) {}
        kernel void drain(read_only pipe int in) {}
        kernel void opaque(global struct Unknown *p) {}
        typedef float odd __attribute__((ext_vector_type(5))); kernel void five(odd v) {}
        kernel void inside(global struct In { int a; } *p) {}
        struct Good { int a; }; kernel void good(global struct Good *p) {}";
    let builder = ProgramBuilder::new().source("k.cl", source);
    let builder = builder.language(LanguageVersion::Cl2_0);
    let twice = Bindings::new()
        .program("a", builder.clone())
        .program("b", builder);
    let code = twice.generate("unsaved.rs").unwrap();
    let expected = [
        ("type `List`", "its field `next`, it is a pointer"),
        ("type `Counts`", "`size_t` has another width"),
        ("type `Outer`", "it needs `Counts`"),
        ("type `Tail`", "an array with no length"),
        ("type `Empty`", "it is empty"),
        ("kernel `walk`", "its parameter `list`, it needs `List`"),
        ("kernel `sizes`", "`size_t`"),
        ("kernel `drain`", "pipe"),
        ("kernel `opaque`", "does not define `struct Unknown`"),
        ("kernel `five`", "no type for `odd`"),
    ];
    for (line, (warning, (item, reason))) in (1..).zip(code.warnings().iter().zip(expected)) {
        assert_has(warning.message(), &format!("the {item} is left out"));
        assert_has(warning.message(), reason);
        assert_eq!(warning.location().unwrap().line(), line);
    }
    let rest = &code.warnings()[expected.len()..];
    assert!(
        rest.iter()
            .all(|warning| warning.location().unwrap().line() == 11)
    );
    assert_has(rest.last().unwrap(), "kernel `inside`");
    assert_eq!(
        lines_starting(&code, "pub unsafe fn "),
        ["pub unsafe fn good("; 2]
    );
}

#[test]
fn mistake_is_an_error_in_its_own_file() {
    need!(libclang());
    let builder = ProgramBuilder::new()
        .header("a.h", "\nint f(void) { return vendors_own(); }")
        .source(
            "k.cl",
            "#include \"a.h\"\nkernel void k(global int *o) { *o = f(); }",
        );
    let bindings = Bindings::new().program("p", builder);
    let error = bindings.generate("unsaved.rs").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Build);
    let diagnostic = &error.diagnostics()[0];
    assert_eq!(diagnostic.location().unwrap().to_string(), "a.h:2:22");
    assert_eq!(diagnostic.included_from()[0].to_string(), "k.cl:1");

    let code = bindings.skip_bodies(true).generate("unsaved.rs").unwrap();
    assert_has(code.text(), "pub unsafe fn k(");
    let in_signature = bindings_of("kernel void k(flaot x) {}").skip_bodies(true);
    assert_has(
        in_signature.generate("unsaved.rs").unwrap_err(),
        "k.cl:1:15",
    );
}

#[test]
fn header_gives_one_type_unless_a_define_changes_it() {
    need!(libclang());
    let folder = Folder::with(&[
        ("common/body.h", "typedef struct { REAL mass; } Body;"),
        ("a/a.cl", "#include \"../common/body.h\""),
        ("b.cl", "#include \"common/body.h\"\ntypedef Body Other;"),
        ("own.cl", "typedef struct { float mass; } Body;"),
    ]);
    let program = |file: &str, real: &str| folder.builder(file).define("REAL", real);
    let code = Bindings::new()
        .program("a", program("a/a.cl", "float"))
        .program("b", program("b.cl", "float"))
        .program("wide", program("b.cl", "double"))
        .program("own", program("own.cl", "float"))
        .generate(folder.path("out.rs"))
        .unwrap();
    assert_eq!(
        lines_starting(&code, "pub use"),
        ["pub use super::a::Body;"]
    );
    let masses = ["pub mass: f32,", "pub mass: f64,", "pub mass: f32,"];
    assert_eq!(lines_starting(&code, "pub mass"), masses);
}

#[test]
fn half_is_u16_unless_the_crate_is_asked_for() {
    need!(libclang());
    let bindings = bindings_of("kernel void k(global half *h) {}");
    for (half, rust) in [(false, "<u16>"), (true, "<cl::half::f16>")] {
        let code = bindings.clone().half(half).generate("unsaved.rs");
        assert_has(code.unwrap().text(), rust);
    }
}

#[test]
fn code_is_the_same_wherever_the_project_is_and_however_it_is_saved() {
    need!(libclang());
    let source = "/// Tea.\nkernel void k(\n  int n ///< How many.\n) {}\n";
    let generated = |bytes: &[u8]| {
        let folder = Folder::with(&[("clprog.toml", "programs.p.files = ['my kernels/k.cl']")]);
        folder.write("my kernels/k.cl", bytes);
        let bindings = Bindings::from_manifest(folder.path("clprog.toml")).unwrap();
        let code = bindings.generate(folder.write("src/kernels.rs", ""));
        code.unwrap().text().to_owned()
    };
    let clean = generated(source.as_bytes());
    assert_has(&clean, "/// Tea.\n");
    assert_has(&clean, "/// How many.\n");
    assert_has(&clean, "include_bytes!(\"../my kernels/k.cl\")");

    let windows = format!("\u{feff}{}", source.trim_end().replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(generated(windows.as_bytes()), clean);
    assert_eq!(generated(&utf16), clean);
    assert_has(
        generated("/// Café.\nstruct S { int a; };".as_bytes()),
        "/// Café.\n",
    );
    assert_has(
        generated(b"/// Caf\xe9.\nstruct S { int a; };"),
        "/// Caf\u{fffd}.\n",
    );
}

#[test]
fn typo_gets_a_suggestion_and_another_unknown_name_a_note() {
    need!(libclang());
    let error_for = |name: &str| {
        let source = format!("kernel void k(global int *scratch) {{ scratch[0] = {name}[1]; }}");
        bindings_of(source)
            .generate("unsaved.rs")
            .unwrap_err()
            .to_string()
    };
    let typo = error_for("scrach");
    assert!(
        typo.contains("did you mean 'scratch'") && !typo.contains("if a driver"),
        "{typo}"
    );
    assert_has(error_for("PER_ITEM"), "a default for a run-time define");
}

#[test]
fn opencl_c_3_1_is_read_by_a_libclang_that_does_not_know_it() {
    need!(libclang());
    let source = "void clear(int *generic_pointer); kernel void k(global int *p) { clear(p); }";
    let builder = ProgramBuilder::new().source("k.cl", source);
    let bindings = Bindings::new().program("p", builder.language(LanguageVersion::Cl3_1));
    assert_has(
        bindings.generate("unsaved.rs").unwrap().text(),
        "-cl-std=CL3.1",
    );
}

#[test]
fn what_cannot_be_generated_is_refused_with_the_cause() {
    need!(libclang());
    let empty = ProgramBuilder::new().source("k.cl", "");
    let one = |builder: ProgramBuilder| Bindings::new().program("p", builder);
    let cases = [
        (Bindings::new(), "no program"),
        (
            one(empty.clone()).program("p", empty.clone()),
            "two programs",
        ),
        (
            one(empty.clone().language(LanguageVersion::Cpp)),
            "`-cl-std=CLC++`",
        ),
        (one(empty.clone().driver_includes(true)), "only a driver"),
        (bindings_of("#include <none.h>"), "cannot find `none.h`"),
    ];
    for (bindings, words) in cases {
        assert_has(bindings.generate("unsaved.rs").unwrap_err(), words);
    }
    assert_has(
        one(empty).generate("no/such/folder.rs").unwrap_err(),
        "`no/such`",
    );
}

#[test]
fn only_generated_code_is_overwritten() {
    need!(libclang());
    let folder = Folder::with(&[]);
    let path = folder.write("main.rs", "fn main() {}");
    let code = bindings_of("").generate(&path).unwrap();
    assert_has(code.save().unwrap_err(), "was not generated");
    assert_eq!(fs::read_to_string(&path).unwrap(), "fn main() {}");

    folder.write("main.rs", generate("#define OLD 1").text());
    assert!(!code.is_saved());
    code.save().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), code.text());
    folder.write("main.rs", code.text().replace('\n', "\r\n"));
    assert!(code.is_saved());
}
