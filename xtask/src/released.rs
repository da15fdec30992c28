//! `cargo xtask test released`: what users could copy from the last release, against today's
//! crates.

use crate::outcome::{Result, Skipped};
use crate::shell::{self, command, fresh, root, target};
use crate::{drivers, install};
use std::fs;
use std::process::Command;

const RELEASE: &str = "c687710";

pub fn test() -> Result<Skipped> {
    let pocl = drivers::named("pocl");
    let Some(darktable) = install::darktable() else {
        return Ok(Some("darktable's kernels are not installed"));
    };
    if !pocl.is_installed() || !shell::succeeds(&format!("git cat-file -e {RELEASE}")) {
        return Ok(Some(
            "PoCL is not installed, or this clone lacks the release's commit",
        ));
    }
    // The `stored` tests load these files, so they must still be the ones that were released.
    let stored_data = "tests/fixtures :!*.md :!*.rs";
    let changes = format!("git diff --exit-code --stat --diff-filter=a {RELEASE} -- {stored_data}");
    shell::run(&mut command(&changes))?;

    let old = fresh("released")?;
    let tar = old.join("release.tar");
    shell::run(command(&format!("git archive {RELEASE} -o")).arg(&tar))?;
    shell::run(command("tar -xf").arg(&tar).current_dir(&old))?;

    // Its safe crate's folder becomes a package that has only the examples and the pages.
    let package = old.join("opencl-program");
    fs::remove_dir_all(package.join("src"))?;
    fs::copy(
        old.join("opencl-sys/examples/raw.rs"),
        package.join("examples/raw.rs"),
    )?;
    fs::copy(root().join("Cargo.lock"), package.join("Cargo.lock"))?;
    let manifest = format!(
        "[workspace]\n[package]\nname = 'released'\nedition = '2024'\n[lib]\npath = 'pages.rs'\n\
         [dependencies]\nindicatif = '0.18'\npng = '0.18'\n\
         opencl-program = {{ path = {:?}, features = ['codegen', 'half'] }}\n\
         opencl-sys = {{ path = {:?} }}\n",
        root().join("opencl-program"),
        root().join("opencl-sys")
    );
    fs::write(package.join("Cargo.toml"), manifest)?;
    // The code in its README and manual is compiled as documentation tests.
    let pages = format!("git ls-tree -r --name-only {RELEASE} README.md docs");
    let pages = shell::read(&mut command(&pages))?;
    let pages = pages.lines().filter(|page| page.ends_with(".md"));
    let module =
        |(number, page)| format!("#[doc = include_str!(\"../{page}\")] mod page{number} {{}}\n");
    let modules: String = pages.enumerate().map(module).collect();
    fs::write(package.join("pages.rs"), modules)?;

    shell::run(
        command("ln -s")
            .arg(darktable)
            .arg(package.join("darktable")),
    )?;
    let cargo = |arguments: &str| -> Result<Command> {
        let mut cargo = command(&format!("cargo {arguments}"));
        // As in the `outside` step, whose build of the dependencies then serves.
        cargo
            .current_dir(&package)
            .env("CARGO_TARGET_DIR", target("tmp/outside"))
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        pocl.select(&mut cargo)?;
        Ok(cargo)
    };

    // Its checked-in Rust is too old, and must say so.
    let errors = cargo("build -q --example nbody")?.output()?.stderr;
    if !String::from_utf8_lossy(&errors).contains("generate it again") {
        return Err(
            "the release's generated file does not say that it must be generated again".into(),
        );
    }
    let mut clprog = Command::new(target("debug/clprog"));
    clprog.args(["bindings", "-o", "kernels.rs"]);
    shell::run(clprog.current_dir(package.join("examples/nbody")))?;

    for arguments in [
        "test -q --doc",
        "run -q --example raw",
        "run -q --example device",
        "run -q --example demo",
        "run -q --example filters",
        "run -q --example nbody",
        "run -q --example tune",
        "run -q --example binaries save darktable saved 2",
        "run -q --example binaries load saved",
    ] {
        shell::run(&mut cargo(arguments)?)?;
    }
    Ok(None)
}
