//! What is generated for a program that `varies`. The driver tests run such code.

use crate::bindings::lines_starting;
use opencl_program::{Bindings, Error, ErrorKind, GeneratedCode, Manifest, ProgramBuilder, Varies};
use opencl_tests::{Folder, assert_has, assert_kind, libclang, need, root};

fn family(source: &str, varies: Varies) -> Result<GeneratedCode, Error> {
    let builder = ProgramBuilder::new().source("k.cl", source);
    Bindings::new()
        .family("p", builder, varies)
        .generate("unsaved.rs")
}

#[test]
fn module_for_72_combinations_is_at_most_twice_as_long_as_that_for_one() {
    need!(libclang());
    let manifest = Manifest::open(root().join("tests/typed/clprog.toml")).unwrap();
    let (builder, varies) = (
        manifest.program("flow").unwrap(),
        manifest.varies("flow").unwrap(),
    );
    assert_eq!(varies.combinations().unwrap().len(), 72);
    let lines = |bindings: Bindings| {
        bindings
            .generate("unsaved.rs")
            .unwrap()
            .text()
            .lines()
            .count()
    };
    // That of the default combination is the shortest.
    let one = lines(Bindings::new().program("flow", builder.clone()));
    let all = lines(Bindings::new().family("flow", builder, varies.clone()));
    assert!(all <= 2 * one, "{all} lines against {one}");
}

#[test]
fn two_type_axes_are_two_parameters() {
    need!(libclang());
    let varies = Varies::new()
        .types("STORED", ["half", "float"])
        .types("T", ["int", "long"]);
    let source = "kernel void k(global STORED *cells, local T *sums) {} kernel void j(T n) {}";
    let code = family(source, varies).unwrap();
    for line in [
        // A `u16` must not pass for a number here.
        "pub unsafe trait Stored: cl::generated::Plain + Default {",
        "pub unsafe trait TType: cl::Number {",
        "pub struct KArgs<'a, S: Stored, T: TType> {",
        "pub struct JArgs<T: TType> {",
        "impl<S: Stored, T: TType> Kernels<S, T> {",
    ] {
        assert_has(code.text(), line);
    }
}

#[test]
fn kernel_that_differs_in_any_other_way_names_two_combinations() {
    need!(libclang());
    let code = family(
        "typedef struct { int a[N]; } Row; typedef struct { int a[N]; } Own;
         kernel void rows(global Row *row) {}
         #if N == 1\nkernel void order(int a, int b) {}\n#else\nkernel void order(int b, int a) {}\n#endif
         kernel void fine(void) {}",
        Varies::new().values("N", [1, 2]),
    );
    let code = code.unwrap();
    let [rows, order] = code.warnings() else {
        panic!("{:?}", code.warnings());
    };
    assert_has(
        rows,
        "the type of `row` is one way where `N` is `1`, and another where `N` is `2`",
    );
    assert_has(order, "its parameters are ordered one way where");
    assert_eq!(
        lines_starting(&code, "pub struct"),
        ["pub struct Constants {", "pub struct Kernels {"]
    );
}

#[test]
fn condition_of_a_kernel_is_told_in_words() {
    need!(libclang());
    let code = family(
        "#if defined(A) || N == 4\nkernel void either(void) {}\n#endif
         #if !defined(A) && N > 1\nkernel void both(void) {}\n#endif
         #if defined(A) != (N == 4)\nkernel void odd(void) {}\n#endif",
        Varies::new().switch("A").values("N", [1, 2, 4]),
    );
    for words in [
        "\"where `A` is defined or `N` is `4`\"",
        "\"where `A` is not defined and `N` is `2` or `4`\"",
        "\"in some combinations, as where `A` is not defined and `N` is `4`\"",
    ] {
        assert_has(code.as_ref().unwrap().text(), words);
    }
}

#[test]
fn header_that_an_axis_names_is_embedded_for_each_value() {
    need!(libclang());
    let folder = Folder::with(&[
        (
            "k.cl",
            "#define TEXT(x) #x\n#define NAME(x) TEXT(x.h)\n#include NAME(MODEL)",
        ),
        ("fast.h", "#define COST 1"),
        ("exact.h", "#define COST 9"),
    ]);
    let varies = Varies::new().values("MODEL", ["fast", "exact"]);
    let code = Bindings::new()
        .family("p", folder.builder("k.cl"), varies)
        .generate(folder.path("out.rs"));
    for part in [
        "pub COST: i32,",
        r#"("\"fast.h\"", Some(1))"#,
        r#"("\"exact.h\"", Some(2))"#,
    ] {
        assert_has(code.as_ref().unwrap().text(), part);
    }
}

#[test]
fn combination_that_does_not_compile_is_named() {
    need!(libclang());
    let source = "#define V(n) W(n)\n#define W(n) float##n\nkernel void k(V(N) x) {}";
    let error = assert_kind(
        family(source, Varies::new().values("N", [2, 5, 7])),
        ErrorKind::Build,
    );
    assert_has(error, "the program `p` where `N` is `5`");
}

#[test]
fn mistake_under_varies_is_an_error_at_its_line() {
    need!(libclang());
    let source = "typedef struct { int a[SIZE]; } Row; kernel void k(global Row *row) { T x; }
                  #ifdef EXTRA\nkernel void extra(void) {}\n#endif";
    let eleven: String = (0..11)
        .map(|number| format!("S{number} = 'switch'\n"))
        .collect();
    let cases = [
        ("T = 'toggle'", "expected \"switch\", \"any\", a list"),
        ("T = 4", "expected \"switch\""),
        ("T = { type = ['int'] }", "unknown key `type`"),
        (
            "T = { types = ['int', 'int4'] }",
            "`int4` is not a scalar type",
        ),
        ("T = { types = ['int', 'half', 'ushort'] }", "both `u16`"),
        ("T = []", "is empty"),
        ("T = ['int', ' int']", "has `int` twice"),
        (
            "SIZE = [1, 2]",
            "`SIZE` is defined as `4`, which this list lacks",
        ),
        ("'F(x)' = 'switch'", "has parameters"),
        ("'A B' = 'any'", "`A B`"),
        ("SIZES = 'any'", "the source of `p` never uses `SIZES`"),
        (
            "SIZE = 'any'",
            "the value 8 changes the type `Row`, which `k` takes",
        ),
        ("EXTRA = 'any'", "changes whether there is a kernel `extra`"),
        (eleven.trim_end(), "more than 1024 combinations"),
    ];
    for (lines, words) in cases {
        let manifest = format!(
            "[programs.p]\nfiles = ['k.cl']\ndefines = {{ SIZE = 4, T = 'int' }}\n[programs.p.varies]\n{lines}"
        );
        let folder = Folder::with(&[("k.cl", source), ("clprog.toml", &manifest)]);
        let generated = Bindings::from_manifest(folder.path("clprog.toml"))
            .and_then(|own| own.generate("unsaved.rs"));
        let error = assert_kind(generated, ErrorKind::Manifest);
        assert_has(&error, words);
        let line = error.diagnostics()[0].location().unwrap().line();
        assert_eq!(line as usize, manifest.lines().count(), "{error}");
    }
}

#[test]
fn parameters_that_no_combination_has_together_keep_their_order() {
    need!(libclang());
    let source = "kernel void k(\n#if M != 2\nint a,\n#endif\n#if M != 1\nint b,\n#endif\n#if M != 3\nint c,\n#endif\nint z) {}";
    let code = family(source, Varies::new().values("M", [1, 2, 3])).unwrap();
    let fields = [
        "pub a: Option<i32>,",
        "pub b: Option<i32>,",
        "pub c: Option<i32>,",
    ];
    let mut found = lines_starting(&code, "pub ");
    found.retain(|line| line.contains("Option<"));
    assert_eq!(found, fields);
}

#[test]
fn number_follows_an_any_through_pasting_and_is_dropped_if_it_may_be_code() {
    need!(libclang());
    let source = "#ifndef N\n#define N 4\n#endif\n#define PAD_X (N >= 64)\n#define PAD(d) PAD_##d\n#define ROW PAD(X)
        #if N < 16\n#define STEP 1\n#define UNROLL 4\n#else\n#define STEP get_local_size(0)\n#define UNROLL\n#endif
        #define USED 1e300\nkernel void k(global float *o) { *o = USED; }";
    let code = family(source, Varies::new().any("N")).unwrap();
    assert_has(code.text(), "pub ROW: i32,");
    assert_has(code.text(), "pub USED: f64,");
    assert!(!code.text().contains("pub STEP") && !code.text().contains("pub UNROLL"));
}
