//! Generated Rust in other people's packages: from `build.rs`, and checked in.

use crate::manual::blocks_of;
use crate::{Package, scratch};
use opencl_program::{Bindings, Device, ProgramBuilder};
use opencl_tests::{
    assert_has, clprog_path, failure_of, hashcat, layouts, libclang, need, provided, quick_or_full,
    stdout_of,
};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

pub const PLAIN: &str = "[dependencies]\nopencl-program = { GIT }";
pub const WITH_SCRIPT: &str = "[dependencies]\nopencl-program = { GIT }\n\
                           [build-dependencies]\nopencl-program = { GIT, features = [\"codegen\"] }";
pub const INCLUDED: &str = "mod kernels { include!(concat!(env!(\"OUT_DIR\"), \"/kernels.rs\")); }";
const EXPECTED: &str = "[2.0, 0.5, 0.0]\n";

/// One file of the project on the page about typed kernels.
fn page_file(name: &str) -> String {
    let mut blocks = blocks_of("typed-kernels.md").into_iter();
    let found = blocks.find(|block| block.file_name() == Some(name));
    found.unwrap().text
}

fn page_package(dependencies: &str) -> Package {
    let app = Package::new(dependencies, &[]);
    for name in ["clprog.toml", "src/main.rs", "kernels/fall.cl"] {
        app.folder.write(name, page_file(name));
    }
    app
}

/// Edits the page's kernel in each way, and calls `generate` after each edit.
fn follow_edits(app: &Package, generate: impl Fn()) {
    let original = page_file("kernels/fall.cl");
    let edit = |edits: &[(&str, &str)]| {
        let mut text = original.clone();
        for (from, to) in edits {
            assert_has(&text, from);
            text = text.replace(from, to);
        }
        app.folder.write("kernels/fall.cl", text);
        generate();
    };
    edit(&[
        (
            "float mass; float3 velocity;",
            "float3 velocity; float mass;",
        ),
        ("float dt, float force", "float force, float dt"),
    ]);
    assert_eq!(stdout_of(&mut app.cargo("run -q")), EXPECTED);

    let mismatches = [
        ("float dt", "int dt", "mismatched types"),
        ("float mass", "int mass", "mismatched types"),
        ("float dt", "float dt, int steps", "missing field `steps`"),
        ("force", "push", "no field named `force`"),
    ];
    for (from, to, words) in mismatches {
        edit(&[(from, to)]);
        assert_has(failure_of(&mut app.cargo("build"), 101), words);
    }
    edit(&[]);
}

/// Runs the executable that was built last, with the package's files gone.
fn run_alone(app: &Package) {
    stdout_of(&mut app.cargo("build -q"));
    fs::remove_dir_all(app.folder.path("kernels")).unwrap();
    let mut executable = Command::new(scratch("outside").join("debug/app"));
    assert_eq!(stdout_of(&mut executable), EXPECTED);
}

#[test]
fn build_script_follows_the_kernel_and_fails_on_a_mismatch() {
    need!(Device::preferred());
    need!(libclang());
    let app = page_package(WITH_SCRIPT);
    app.folder.write("build.rs", page_file("build.rs"));
    assert_eq!(stdout_of(&mut app.cargo("run -q")), EXPECTED);
    let again = failure_of(&mut app.cargo("build"), 0);
    assert!(!again.contains("Compiling"), "nothing has changed");

    let kernel = page_file("kernels/fall.cl");
    let last_line = kernel.lines().count() + 1;
    let with = |line: &str| {
        app.folder
            .write("kernels/fall.cl", format!("{kernel}{line}"));
        let mut build = app.cargo("build");
        build.env("OPENCL_DYLIB_PATH", "/none");
        build
    };
    assert_has(
        failure_of(&mut with("kernel void typo() { nope; }"), 101),
        &format!("--> kernels/fall.cl:{last_line}:22"),
    );
    assert_has(
        failure_of(&mut with("struct List { global int *next; };"), 0),
        &format!("kernels/fall.cl:{last_line}:8: the type `List` is left out"),
    );

    follow_edits(&app, || ());
    let manifest = page_file("clprog.toml");
    app.folder
        .write("clprog.toml", manifest.replace("fall]", "drop]"));
    assert_has(failure_of(&mut app.cargo("build"), 101), "`fall`");
    app.folder.write("clprog.toml", manifest);
    run_alone(&app);
}

#[test]
fn checked_in_file_needs_no_feature_and_is_never_stale() {
    need!(Device::preferred());
    need!(libclang());
    let app = page_package(PLAIN);
    let main = page_file("src/main.rs");
    assert_has(&main, INCLUDED);
    app.folder
        .write("src/main.rs", main.replace(INCLUDED, "mod kernels;"));
    let generate = || {
        let mut clprog = Command::new(clprog_path());
        clprog.args(["bindings", "-o", "kernels.rs"]);
        stdout_of(clprog.current_dir(app.folder.path("src")));
    };
    generate();
    assert_eq!(stdout_of(&mut app.cargo("run -q")), EXPECTED);
    let generated = app.folder.path("src/kernels.rs");
    stdout_of(
        Command::new("rustfmt")
            .args(["--check", "--edition=2024"])
            .arg(&generated),
    );

    // Such a file may call what no longer exists, and still the first error is ours.
    let current = fs::read_to_string(&generated).unwrap();
    let other = current.replace("_by_version!(", "_by_version!(99");
    fs::write(&generated, other.replace("cl::generated::", "cl::gone::")).unwrap();
    let printed = failure_of(&mut app.cargo("build"), 101);
    assert_has(
        printed
            .lines()
            .find(|line| line.starts_with("error"))
            .unwrap(),
        "another version of opencl-program: run `clprog bindings -o THIS_FILE`",
    );
    fs::write(&generated, current).unwrap();

    for name in ["kernels/fall.cl", "clprog.toml"] {
        let original = page_file(name);
        app.folder.write(name, original.replacen("fall", "Fall", 1));
        assert_has(
            failure_of(&mut app.cargo("build"), 101),
            &format!("`{name}` has changed: run `clprog bindings -o THIS_FILE`"),
        );
        // As git checks it out on Windows, which is no change.
        app.folder.write(name, original.replace('\n', "\r\n"));
    }
    assert_eq!(stdout_of(&mut app.cargo("run -q")), EXPECTED);

    follow_edits(&app, generate);
    run_alone(&app);
}

const WITHOUT_SOURCE: &str = r#"
mod kernels;
use opencl_program::*;
fn main() -> Result<()> {
    let context = Context::for_default_device()?;
    let queue = Queue::new(&context, context.device())?;
    let archive = Archive::open(std::env::args().nth(1).unwrap())?;
    let program = unsafe { archive.builder_with_binaries() }.build(&context)?;
    let kernels = kernels::p::Kernels::<i32>::from_program(program)?;
    let pair = Buffer::from_slice(&context, &[kernels::p::Pair { first: 1, second: 2 }])?;
    unsafe { kernels.add(&queue, 1, kernels::p::AddArgs { pair: &pair }) }?;
    println!("{:?} {}", queue.read(&pair)?[0], kernels.constants(context.device())?.STEP);
    Ok(())
}"#;

#[test]
fn application_ships_as_binaries_and_loads_only_its_own() {
    need!(Device::preferred());
    need!(libclang());
    let manifest = "[programs.p]\nfiles = ['p.cl']\ndefines = { STEP = 1 }\n\
                    varies = { T = { types = ['float', 'int'] }, STEP = 'any' }";
    let source = "typedef struct { T first; T second; } Pair;\n\
                  kernel void add(global Pair *pair) { int trade_secret = STEP; pair->first += trade_secret; }";
    let app = Package::new(
        PLAIN,
        &[
            ("clprog.toml", manifest),
            ("p.cl", source),
            ("src/main.rs", WITHOUT_SOURCE),
        ],
    );
    let clprog = |arguments: &str| {
        let mut clprog = Command::new(clprog_path());
        stdout_of(
            clprog
                .args(arguments.split(' '))
                .current_dir(app.folder.path("")),
        );
    };
    clprog("bindings -o src/kernels.rs");
    clprog("build --no-cache --typed --no-source -D T=int -D STEP=10 -o own.clar");
    clprog("build --no-cache --no-source -D T=int -o untyped.clar");
    app.folder.write(
        "p.cl",
        source.replace("T first; T second;", "T second; T first;"),
    );
    clprog("build --no-cache --typed --no-source -D T=int -o swapped.clar");
    app.folder.write("p.cl", source);

    let printed = stdout_of(&mut app.cargo("run -q own.clar"));
    assert_eq!(printed, "Pair { first: 11, second: 2 } 10\n");
    for other in ["untyped", "swapped"] {
        let printed = failure_of(&mut app.cargo(&format!("run -q {other}.clar")), 1);
        assert_has(printed, "`clprog build --typed` makes an archive that is");
    }
    for file in [
        scratch("outside").join("debug/app"),
        app.folder.path("own.clar"),
    ] {
        let text = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
        assert!(text.contains("rust_code_") && !text.contains("int trade_secret"));
    }
}

/// Builds with clippy in place of rustc, which shares the dependencies with the other packages.
pub fn run_under_clippy(app: &Package, arguments: &str) -> String {
    stdout_of(
        app.cargo(arguments)
            .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"),
    )
}

#[test]
fn rust_for_darktable_and_hashcat_is_clean_and_confirmed() {
    need!(Device::preferred());
    need!(libclang());
    let darktable = need!(provided("OPENCL_TEST_DARKTABLE"));
    let hashcat = need!(provided("OPENCL_TEST_HASHCAT"));
    let options = hashcat::options(&hashcat).join(" ").parse().unwrap();
    let from_macros = hashcat::programs(&hashcat).into_iter().filter(|path| {
        [
            "m00000_a3-optimized",
            "m00100_a3-pure",
            "m01400_a3-optimized",
            "markov_le",
        ]
        .contains(&&*path.file_stem().unwrap().to_string_lossy())
    });
    let mut bindings = Bindings::new();
    let mut modules = Vec::new();
    let mut add = |path: &Path, builder: ProgramBuilder| {
        let name = path
            .file_stem()
            .unwrap()
            .to_string_lossy()
            .replace('-', "_");
        bindings = bindings.clone().program(&name, builder.file(path));
        modules.push(name);
    };
    for path in hashcat::programs(&darktable) {
        add(&path, ProgramBuilder::new());
    }
    for path in from_macros {
        add(&path, ProgramBuilder::new().options(&options));
    }

    // Every module is compiled. A driver takes long over them all, so it gets only some.
    let built = quick_or_full(
        vec!["bloom", "gaussian", "m00100_a3_pure"],
        modules.iter().map(String::as_str).collect(),
    );
    let mut main = "//! An application.\n#![deny(warnings, missing_docs, clippy::undocumented_unsafe_blocks)]\n\
                    /// Its kernels.\npub mod kernels;\nfn main() -> opencl_program::Result<()> {\n\
                    let context = opencl_program::Context::for_default_device()?;\n"
        .to_owned();
    for module in built {
        main += &format!("kernels::{module}::Kernels::build(&context)?;\n");
    }
    let app = Package::new(PLAIN, &[("src/main.rs", &(main + "Ok(())\n}"))]);
    let code = bindings
        .generate(app.folder.path("src/kernels.rs"))
        .unwrap();
    code.save().unwrap();
    let (of_darktable, of_hashcat) = code.text().split_once("pub mod m00000").unwrap();
    assert_eq!(of_darktable.matches("pub unsafe fn ").count(), 289);
    assert_eq!(of_hashcat.matches("pub unsafe fn ").count(), 17);
    assert_has(
        of_hashcat,
        "pub digests_buf: &'a dyn cl::BufferArg<digest_t>,",
    );
    for warning in code.warnings() {
        assert!(!warning.message().starts_with("the kernel "), "{warning}");
    }
    run_under_clippy(&app, "run -q");
}

/// `OPENCL_TEST_SEED` gives other types. The executable stays as `target/tmp/layouts`, for a GPU.
#[test]
fn every_field_of_random_structs_goes_through_a_kernel() {
    need!(Device::preferred());
    need!(libclang());
    let seed = env::var("OPENCL_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let programs = quick_or_full(2, 16);
    let app = Package::new(PLAIN, &[("src/main.rs", "")]);
    let mut bindings = Bindings::new();
    let mut calls = String::new();
    let mut functions = String::new();
    for index in 0..programs {
        let with_doubles = index % 2 == 1;
        let layouts = layouts::generate(seed * programs + index, 20, with_doubles);
        let file = app.folder.write(&format!("p{index}.cl"), layouts.source);
        bindings = bindings.program(format!("p{index}"), ProgramBuilder::new().file(file));
        functions += &format!(
            "fn p{index}(queue: &Queue, program: Program) -> Result<()> {{
use kernels::p{index}::*;
let kernels = Kernels::from_program(program)?;
{}print!(\"{index} \");
Ok(())
}}\n",
            layouts.rust
        );
        let condition = if with_doubles { "has_doubles" } else { "true" };
        calls += &format!(
            "if {condition} {{ trips.push((kernels::p{index}::Kernels::builder(), p{index})); }}\n"
        );
    }
    let code = bindings
        .generate(app.folder.path("src/kernels.rs"))
        .unwrap();
    assert!(code.warnings().is_empty(), "{:?}", code.warnings());
    for repr in ["C, packed", "C, align(32)", "C"] {
        assert!(code.text().contains(&format!("#[repr({repr})]")), "{repr}");
    }
    code.save().unwrap();
    let main = format!(
        "#![allow(clippy::needless_update, unused_braces)]
#[deny(warnings)] mod kernels;
use opencl_program::*;
fn same<T: PartialEq + std::fmt::Debug>(got: T, expected: T, path: &str) {{
    assert_eq!(got, expected, \"{{path}}\");
}}
type Trip = fn(&Queue, Program) -> Result<()>;
fn main() -> Result<()> {{
    Worker::init();
    let context = Context::for_default_device()?;
    let queue = Queue::new(&context, context.device())?;
    let has_doubles = !context.device().info(device_info::DoubleFpConfig)?.is_empty();
    let mut trips: Vec<(ProgramBuilder, Trip)> = Vec::new();
    {calls}
    let programs = Batch::new().build(&context, trips.iter().map(|trip| &trip.0));
    for (program, (_, trip)) in programs.into_iter().zip(&trips) {{
        trip(&queue, program?)?;
    }}
    Ok(())
}}
{functions}"
    );
    app.folder.write("src/main.rs", main);
    assert_has(run_under_clippy(&app, "run -q"), "0 ");
    let executable = scratch("layouts");
    fs::copy(scratch("outside").join("debug/app"), &executable).unwrap();

    // A second driver, which has doubles.
    let other = need!(provided("OPENCL_TEST_OTHER_VENDORS"));
    let printed = stdout_of(Command::new(executable).env("OCL_ICD_VENDORS", other));
    let all: String = (0..programs).map(|index| format!("{index} ")).collect();
    assert_eq!(printed, all);
}
