//! The crates as packages: from a registry, unpacked, and through `cargo install`. Each of these
//! compiles the library again, so they are the step `publishing`, which runs only when it is named.

use crate::installing::run_both;
use crate::{Package, cargo, git_url, project_file, repository, scratch};
use opencl_program::Device;
use opencl_tests::{Folder, assert_has, code_block, kernel_writing, need, stdout_of};
use serde_json::{Value, json};
use std::fs;
use std::process::Command;

const CRATES: [(&str, &str); 3] = [
    ("opencl-program-sys", "3.0.0"),
    ("opencl-program-derive", "0.1.0"),
    ("opencl-program", "0.1.0"),
];
const PACKAGES: &str = "outside/publish/package";
const CRATES_IO: &str = "https://github.com/rust-lang/crates.io-index";

/// A registry in a folder, with our crates. Their other dependencies come from crates.io.
struct Registry(tempfile::TempDir);

impl Registry {
    fn new() -> Self {
        let packaging = "run -q --locked -p xtask -- package --no-verify --repository https://example.invalid/r";
        stdout_of(&mut cargo(packaging, repository()));
        let registry = Self(tempfile::tempdir().unwrap());
        let index = registry.0.path();
        let download = format!(
            "file://{}/{{crate}}-{{version}}.crate",
            scratch(PACKAGES).display()
        );
        fs::write(
            index.join("config.json"),
            json!({ "dl": download }).to_string(),
        )
        .unwrap();
        fs::create_dir_all(index.join("op/en")).unwrap();
        for (name, version) in CRATES {
            fs::write(
                index.join("op/en").join(name),
                index_entry(name, version).to_string(),
            )
            .unwrap();
        }
        crate::commit_all(index);
        registry
    }

    /// Makes it the registry `local` of `app`.
    fn add_to(&self, app: &Package) {
        let config = format!(
            "[registries.local]\nindex = 'file://{}'",
            self.0.path().display()
        );
        app.folder.write(".cargo/config.toml", config);
    }
}

/// What a registry makes of an uploaded crate, after the checks that crates.io has too.
fn index_entry(name: &str, version: &str) -> Value {
    let file = scratch(PACKAGES).join(format!("{name}-{version}.crate"));
    let unpacked = Folder::with(&[]);
    stdout_of(
        Command::new("tar")
            .arg("xzf")
            .arg(&file)
            .current_dir(unpacked.path("")),
    );
    let folder = unpacked.path(&format!("{name}-{version}"));
    let metadata = stdout_of(&mut cargo("metadata --no-deps --format-version 1", &folder));
    let package = &metadata.parse::<Value>().unwrap()["packages"][0];
    for field in ["description", "license", "readme", "repository"] {
        assert!(package[field].is_string(), "{name} has no {field}");
    }
    assert!(
        !fs::read_to_string(folder.join("README.md"))
            .unwrap()
            .contains("URL")
    );
    assert!(name.ends_with("derive") || package["metadata"]["docs"]["rs"].is_object());

    let dependency = |wanted: &Value| {
        assert_eq!(wanted["source"], format!("registry+{CRATES_IO}"));
        assert_ne!(
            wanted["name"], "opencl-sys",
            "that is another project's crate"
        );
        let is_ours = CRATES.iter().any(|(own, _)| wanted["name"] == *own);
        json!({
            "name": wanted["rename"].as_str().or(wanted["name"].as_str()),
            "package": wanted["name"],
            "req": wanted["req"],
            "features": wanted["features"],
            "optional": wanted["optional"],
            "default_features": wanted["uses_default_features"],
            "target": wanted["target"],
            "kind": wanted["kind"],
            "registry": (!is_ours).then_some(CRATES_IO),
        })
    };
    let dependencies: Vec<Value> = package["dependencies"]
        .as_array()
        .unwrap()
        .iter()
        .map(dependency)
        .collect();
    let checksum = stdout_of(Command::new("sha256sum").arg(file));
    json!({ "name": name, "vers": version, "deps": dependencies, "features": package["features"], "cksum": checksum[..64] })
}

#[test]
fn crates_are_used_and_documented_from_a_registry() {
    need!(Device::preferred());
    let app = Package::new(
        "[dependencies]\n\
         opencl-program = { version = '0.1', registry = 'local', features = ['codegen', 'half'] }\n\
         opencl-program-sys = { version = '3', registry = 'local' }",
        &[
            (
                "src/bin/raw.rs",
                &project_file("opencl-sys/examples/raw.rs"),
            ),
            ("src/main.rs", &code_block("README.md", "rust,no_run")),
            ("scale.cl", &code_block("README.md", "c")),
            // It compiles only if both names lead to one crate.
            (
                "src/lib.rs",
                "pub fn same(api: opencl_sys::Api) -> opencl_program::sys::Api { api }",
            ),
        ],
    );
    let registry = Registry::new();
    registry.add_to(&app);
    assert_has(
        stdout_of(&mut app.cargo("run -q --bin raw")),
        "built kernel `twice`",
    );
    assert_eq!(
        stdout_of(&mut app.cargo("run -q --bin app")),
        "[3.0, 6.0, 9.0]\n"
    );

    // docs.rs has a nightly compiler, and sets this `cfg`.
    let mut rustdoc = app.cargo("rustdoc -q -p opencl-program --lib -- --cfg docsrs");
    stdout_of(rustdoc.env("RUSTC_BOOTSTRAP", "opencl_program"));
    let page = scratch("outside").join("doc/opencl_program/index.html");
    assert_has(
        fs::read_to_string(page).unwrap(),
        "crate feature `codegen` only",
    );
    let tutorial = scratch("outside/doc/opencl_program/manual/tutorial/index.html");
    let tutorial = fs::read_to_string(tutorial).unwrap();
    assert!(tutorial.contains("Tune it") && !tutorial.contains("URL"));
}

#[test]
fn examples_run_from_the_packaged_crates() {
    need!(Device::preferred());
    stdout_of(&mut cargo(
        "package -q --workspace --no-verify",
        repository(),
    ));
    let unpacked = Folder::with(&[]);
    let mut patch = "[patch.crates-io]\n".to_owned();
    for (name, version) in [
        ("opencl-sys", "3.0.0"),
        ("opencl-program", "0.1.0"),
        ("opencl-program-derive", "0.1.0"),
    ] {
        let file = scratch("outside").join(format!("package/{name}-{version}.crate"));
        stdout_of(
            Command::new("tar")
                .arg("xzf")
                .arg(file)
                .current_dir(unpacked.path("")),
        );
        let folder = unpacked.path(&format!("{name}-{version}"));
        assert!(folder.join("LICENSE-MIT").is_file() && folder.join("LICENSE-APACHE").is_file());
        assert!(name != "opencl-program" || folder.join("docs/tutorial.md").is_file());
        patch += &format!("{name} = {{ path = {folder:?} }}\n");
    }
    run_both(
        &format!("[dependencies]\nopencl-sys = \"=3.0.0\"\n{patch}"),
        &format!("[dependencies]\nopencl-program = \"=0.1.0\"\n{patch}"),
    );
}

#[test]
fn cargo_install_gives_a_working_clprog() {
    need!(Device::preferred());
    let folder = Folder::with(&[("k.cl", &kernel_writing(1))]);
    stdout_of(
        cargo(
            "install -q --debug --locked --root . opencl-program --features cli --git",
            &folder.path(""),
        )
        .arg(git_url()),
    );
    assert_has(
        stdout_of(
            Command::new(folder.path("bin/clprog"))
                .arg("check")
                .arg(folder.path("k.cl")),
        ),
        "1 kernel from source",
    );
}
