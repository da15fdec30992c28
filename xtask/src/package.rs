//! `cargo xtask package`: the crates as crates.io would take them. It publishes nothing.
//!
//! The name `opencl-sys` is taken there, so a copy of the workspace gets another.

use crate::arguments::Arguments;
use crate::outcome::Result;
use crate::shell::{self, command, fresh, root};
use std::fs;
use std::path::Path;

const FILES: &str =
    "Cargo.toml Cargo.lock README.md docs opencl-sys opencl-program opencl-program-derive";

const TUTORIAL_ON_URLS: &str = "In the lines below, put this repository's URL in place of `URL`. To use a local\n\
                                clone, write `path = \"CLONE/opencl-program\"` in place of `git = \"URL\"`.";
const INSTALLING_FROM_A_CLONE: &str = "From a local clone, write `--path CLONE/opencl-program` in place of `--git URL opencl-program`.";
/// In the repository it is a link to `docs`.
const DOCS_IN_PACKAGE: &str = "opencl-program/docs";

/// A file, a text in it, and what takes its place.
const EDITS: [(&str, &str, &str); 12] = [
    ("Cargo.toml", r#", "xtask", "tests"]"#, "]"),
    (
        "Cargo.toml",
        "opencl-sys = { ",
        r#"opencl-sys = { package = "opencl-program-sys", "#,
    ),
    (
        "opencl-sys/Cargo.toml",
        r#"name = "opencl-sys""#,
        r#"name = "opencl-program-sys""#,
    ),
    (
        "README.md",
        r#"opencl-sys = { git = "URL" }"#,
        r#"opencl-program-sys = "{SYS}""#,
    ),
    ("README.md", r#"git = "URL""#, r#"version = "{SAFE}""#),
    ("docs/clprog.md", "--git URL ", ""),
    ("docs/install.md", INSTALLING_FROM_A_CLONE, ""),
    ("docs/install.md", "--git URL ", ""),
    ("docs/install.md", " from this repository's URL", ""),
    ("docs/tutorial.md", TUTORIAL_ON_URLS, ""),
    (
        "docs/tutorial.md",
        r#"git = "URL""#,
        r#"version = "{SAFE}""#,
    ),
    ("README.md", ", with this repository's URL", ""),
];

pub fn run(mut arguments: Arguments) -> Result<()> {
    let skips_builds = arguments.flag("--no-verify");
    let repository = arguments.value("--repository")?;
    arguments.choose(&[])?;

    let output = fresh("publish")?;
    let copy = output.join("workspace");
    let listed = shell::read(&mut command(&format!("git ls-files -z -- {FILES}")))?;
    for file in listed
        .split_terminator('\0')
        .filter(|file| *file != DOCS_IN_PACKAGE)
    {
        let target = copy.join(file);
        fs::create_dir_all(target.parent().unwrap_or(&copy))?;
        fs::copy(root().join(file), target)?;
    }
    let (sys, safe) = (version_of("opencl-sys")?, version_of("opencl-program")?);
    for (file, old, new) in EDITS {
        let new = new.replace("{SYS}", &sys).replace("{SAFE}", &safe);
        replace(&copy.join(file), old, &new)?;
    }
    fs::rename(copy.join("docs"), copy.join(DOCS_IN_PACKAGE))?;
    // crates.io needs it to follow the README's links.
    if let Some(url) = repository {
        for package in ["opencl-sys", "opencl-program", "opencl-program-derive"] {
            let line = format!("[package]\nrepository = {url:?}");
            replace(&copy.join(package).join("Cargo.toml"), "[package]", &line)?;
        }
    }

    // Cargo builds each crate from its file, and takes the other two from a registry of its own.
    let mut cargo = command("cargo package --workspace --all-features");
    cargo.args(skips_builds.then_some("--no-verify"));
    shell::run(cargo.current_dir(&copy).env("CARGO_TARGET_DIR", &output))?;
    println!(
        "The crates are in {}. To publish them, run `cargo publish --workspace` in {}",
        output.join("package").display(),
        copy.display()
    );
    Ok(())
}

fn version_of(package: &str) -> Result<String> {
    let manifest = fs::read_to_string(root().join(package).join("Cargo.toml"))?;
    let version = manifest
        .lines()
        .find_map(|line| line.strip_prefix("version = "));
    Ok(version.ok_or("a package has no version")?.replace('"', ""))
}

fn replace(file: &Path, old: &str, new: &str) -> Result<()> {
    let text = fs::read_to_string(file)?;
    if !text.contains(old) {
        return Err(format!("{} no longer has `{old}`", file.display()).into());
    }
    Ok(fs::write(file, text.replace(old, new))?)
}
