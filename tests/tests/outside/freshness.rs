//! A build script runs again after each kind of change, also where no file gets a later time.

use crate::typed::{INCLUDED, WITH_SCRIPT};
use crate::{Package, scratch};
use opencl_tests::{assert_has, failure_of, libclang, need, stdout_of};
use std::fs;
use std::os::unix::fs::symlink;

const SCRIPT: &str = r#"fn main() -> opencl_program::Result<()> {
    opencl_program::Bindings::from_manifest("clprog.toml")?.write("kernels.rs")
}"#;

/// It prints the constant `N`. Cargo is strictest about directives for an old `rust-version`.
fn package(manifest: &str, files: &[(&str, &str)]) -> Package {
    let app = Package::new(WITH_SCRIPT, files);
    let cargo_toml = fs::read_to_string(app.folder.path("Cargo.toml")).unwrap();
    app.folder.write(
        "Cargo.toml",
        cargo_toml.replace("\"2024\"", "\"2021\"\nrust-version = \"1.70\""),
    );
    app.folder.write("build.rs", SCRIPT);
    app.folder
        .write("clprog.toml", format!("[programs.p]\n{manifest}"));
    app.folder.write(
        "src/main.rs",
        format!("{INCLUDED}\nfn main() {{ print!(\"{{}}\", kernels::p::N); }}"),
    );
    app
}

fn n(app: &Package) -> String {
    stdout_of(&mut app.cargo("run -q"))
}

#[test]
fn older_file_that_is_moved_or_linked_into_place_is_noticed() {
    need!(libclang());
    let files = [
        ("kernels/k.cl", "#define N 1"),
        ("old/moved.cl", "#define N 2"),
        ("old/linked.cl", "#define N 3"),
        ("old/other.cl", "#define N 4"),
    ];
    let app = package("files = ['kernels/k.cl']", &files);
    let path = |name: &str| app.folder.path(name);
    assert_eq!(n(&app), "1");
    assert!(!failure_of(&mut app.cargo("build"), 0).contains("Compiling"));

    fs::rename(path("old/moved.cl"), path("kernels/k.cl")).unwrap();
    assert_eq!(n(&app), "2");
    fs::remove_file(path("kernels/k.cl")).unwrap();
    symlink(path("old/linked.cl"), path("kernels/k.cl")).unwrap();
    assert_eq!(n(&app), "3");
    fs::rename(path("old/other.cl"), path("old/linked.cl")).unwrap();
    assert_eq!(n(&app), "4");
}

#[test]
fn new_header_is_noticed_beside_the_folder_that_cargo_builds_in() {
    need!(libclang());
    let files = [
        ("kernels/k.cl", "#include <n.h>"),
        ("inc/n.h", "#define N 1"),
    ];
    let first = scratch("override");
    let _ = fs::remove_dir_all(&first);
    let app = package(
        &format!("files = ['kernels/k.cl']\ninclude-dirs = [{first:?}, 'inc']"),
        &files,
    );
    assert_eq!(n(&app), "1");
    fs::create_dir(&first).unwrap();
    fs::write(first.join("n.h"), "#define N 2").unwrap();
    assert_eq!(n(&app), "2");
}

#[test]
fn name_with_a_newline_gives_no_directive() {
    need!(libclang());
    let name = "kernels/k\ncargo:warning=injected.cl";
    let app = package(&format!("files = [{name:?}]"), &[(name, "#define N 1")]);
    let printed = failure_of(&mut app.cargo("build"), 0);
    assert_has(&printed, "the build script runs on every build");
    assert!(!printed.contains(": injected"), "{printed}");
    app.folder.write(name, "#define N 2");
    assert_eq!(n(&app), "2");
}
