//! `cargo xtask test released`: what users could copy from the last release, against today's
//! crates.

use crate::outcome::{Result, Skipped};
use crate::shell::{self, command, fresh, root, target};
use crate::{drivers, install};
use std::fs;

const RELEASE: &str = "30cfb45";
/// Its README and manual, whose code is compiled as documentation tests.
const PAGES: [&str; 5] = [
    "README.md",
    "docs/guide.md",
    "docs/cache-and-workers.md",
    "docs/migrating.md",
    "docs/raw-bindings.md",
];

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
    // The `offline` step loads these files, so they must still be the ones that were released.
    let changes =
        format!("git diff --exit-code --stat --diff-filter=a {RELEASE} -- tests/fixtures");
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
         [dependencies]\npng = '0.18'\n\
         opencl-program = {{ path = {:?} }}\nopencl-sys = {{ path = {:?} }}\n",
        root().join("opencl-program"),
        root().join("opencl-sys")
    );
    fs::write(package.join("Cargo.toml"), manifest)?;
    let module =
        |(number, page)| format!("#[doc = include_str!(\"../{page}\")] mod page{number} {{}}\n");
    fs::write(
        package.join("pages.rs"),
        PAGES.iter().enumerate().map(module).collect::<String>(),
    )?;

    shell::run(
        command("ln -s")
            .arg(darktable)
            .arg(package.join("darktable")),
    )?;
    for arguments in [
        "test -q --doc",
        "run -q --example raw",
        "run -q --example device",
        "run -q --example demo",
        "run -q --example filters",
        "run -q --example binaries save darktable saved 2",
        "run -q --example binaries load saved",
    ] {
        let mut cargo = command(&format!("cargo {arguments}"));
        cargo
            .current_dir(&package)
            .env("CARGO_TARGET_DIR", target("released-build"));
        shell::run(pocl.select(&mut cargo)?)?;
    }
    Ok(None)
}
