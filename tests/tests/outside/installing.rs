//! Depending on the crates, and bundling kernels.

use crate::{Package, project_file, repository, scratch};
use opencl_program::Device;
use opencl_tests::{assert_has, code_block, failure_of, kernel_writing, need, stdout_of};
use std::fs;
use std::process::Command;

/// Runs the raw example and the README's, with these dependency lines.
pub fn run_both(sys: &str, program: &str) {
    let raw = Package::new(
        sys,
        &[("src/main.rs", &project_file("opencl-sys/examples/raw.rs"))],
    );
    assert_has(stdout_of(&mut raw.cargo("run -q")), "built kernel `twice`");
    drop(raw);

    let app = Package::new(
        program,
        &[
            ("src/main.rs", &code_block("README.md", "rust,no_run")),
            ("scale.cl", &code_block("README.md", "c")),
        ],
    );
    assert_eq!(stdout_of(&mut app.cargo("run -q")), "[3.0, 6.0, 9.0]\n");
}

#[test]
fn examples_run_by_git_url() {
    need!(Device::preferred());
    run_both(
        "[dependencies]\nopencl-sys = { GIT }",
        "[dependencies]\nopencl-program = { GIT }",
    );
}

#[test]
fn two_versions_of_the_crate_make_their_contexts_at_once() {
    need!(Device::preferred());
    let main = r#"fn main() {
        let start = std::sync::Barrier::new(2);
        std::thread::scope(|scope| {
            scope.spawn(|| (start.wait(), one::Context::for_default_device().unwrap()));
            scope.spawn(|| (start.wait(), other::Context::for_default_device().unwrap()));
        });
    }"#;
    // Cargo takes a crate from another source for another version.
    let dependencies = format!(
        "[dependencies]\none = {{ package = 'opencl-program', GIT }}\nother = {{ package = 'opencl-program', path = {:?} }}",
        repository().join("opencl-program")
    );
    let app = Package::new(&dependencies, &[("src/main.rs", main)]);
    stdout_of(&mut app.cargo("build -q"));
    for _ in 0..10 {
        stdout_of(&mut Command::new(scratch("outside/debug/app")));
    }
}

#[test]
fn without_default_features_the_tree_is_lean() {
    let heavy = [
        "bindgen",
        "clang-sys",
        "clap",
        "indicatif",
        "anstream",
        "serde_json",
        "toml",
    ];
    let found = |features: &str| {
        let app = Package::new(
            &format!("[dependencies]\nopencl-program = {{ GIT, {features} }}"),
            &[("src/main.rs", "")],
        );
        let tree = stdout_of(&mut app.cargo("tree -q --prefix none"));
        heavy
            .into_iter()
            .filter(|name| tree.contains(&format!("\n{name} v")))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (
            found("default-features = false"),
            found("features = [\"cli\"]")
        ),
        (vec![], heavy.to_vec())
    );
}

#[test]
#[cfg(target_os = "linux")]
fn hello_world_has_no_more_dependencies_than_at_the_last_release() {
    let app = Package::new(crate::typed::PLAIN, &[("src/main.rs", "")]);
    let tree = stdout_of(&mut app.cargo("tree -q --prefix none --no-dedupe"));
    let crates: std::collections::BTreeSet<&str> = tree.lines().skip(1).collect();
    assert!(crates.len() <= 64, "{crates:#?}");
}

const BUILD_SCRIPT: &str = r#"
use opencl_program::{Bundle, ProgramBuilder};
fn main() -> opencl_program::Result<()> {
    let builder = ProgramBuilder::new().file("kernels/k.cl").include_dir("include").define("W", 0);
    Bundle::new(builder).check(true).write("k.clar")
}"#;

const BUNDLED_APP: &str = r#"
use opencl_program::*;
fn main() -> Result<()> {
    let context = Context::for_default_device()?;
    let archive = Archive::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/k.clar")))?;
    let program = archive.builder().define("W", std::env::args().nth(1).unwrap()).build(&context)?;
    let (queue, buffer) = (Queue::new(&context, context.device())?, Buffer::from_slice(&context, &[0])?);
    unsafe { queue.launch(&program.kernel("k")?, 1, &[&buffer]) }?;
    println!("{}", queue.read(&buffer)?[0]);
    Ok(())
}"#;

#[test]
fn bundled_kernel_follows_its_files_and_outlives_them() {
    need!(Device::preferred());
    let kernel = format!("#define H \"v.h\"\n#include H\n{}", kernel_writing("V + W"));
    let files = [
        ("build.rs", BUILD_SCRIPT),
        ("src/main.rs", BUNDLED_APP),
        ("kernels/k.cl", &kernel),
        ("include/v.h", "#define V 10"),
    ];
    let app = Package::new(
        "[dependencies]\nopencl-program = { GIT }\n[build-dependencies]\nopencl-program = { GIT }",
        &files,
    );
    assert_eq!(stdout_of(&mut app.cargo("run -q 1")), "11\n");
    assert!(
        !failure_of(&mut app.cargo("build"), 0).contains("Compiling"),
        "nothing has changed"
    );
    for (header, value) in [("include/v.h", 20), ("kernels/v.h", 30)] {
        app.folder.write(header, format!("#define V {value}"));
        assert_eq!(
            stdout_of(&mut app.cargo("run -q 1")),
            format!("{}\n", value + 1)
        );
    }

    app.folder.write("kernels/v.h", "\nconstant int V = nope;");
    assert_has(
        failure_of(&mut app.cargo("build"), 101),
        "--> kernels/v.h:2:18",
    );
    app.folder.write("kernels/v.h", "#define V 40");
    assert_has(
        failure_of(app.cargo("build").env("OPENCL_DYLIB_PATH", "/none"), 0),
        "was bundled without a check",
    );

    for folder in ["kernels", "include"] {
        fs::remove_dir_all(app.folder.path(folder)).unwrap();
    }
    let executable = scratch("outside").join("debug/app");
    assert_eq!(stdout_of(Command::new(&executable).arg("2")), "42\n");
    assert_has(
        failure_of(Command::new(&executable).arg("nope"), 1),
        "--> kernels/k.cl:3:",
    );
}
