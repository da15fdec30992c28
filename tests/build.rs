//! Writes the Rust half of the ABI check, the mock's header, and the list of documents whose
//! examples are compiled.

#[path = "abi/generate.rs"]
mod generate;
#[path = "mock/header.rs"]
mod header;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const CORE_BINDINGS: &str = "../opencl-sys/src/bindings/core.rs";

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rustc-env=TARGET={}", env::var("TARGET")?);
    let bindings = [
        ("core", CORE_BINDINGS),
        ("extensions", "../opencl-sys/src/bindings/extensions.rs"),
        ("wrong", "abi/wrong.rs"),
    ];
    for (name, path) in bindings {
        println!("cargo::rerun-if-changed={path}");
        fs::write(
            out.join(format!("abi_{name}.rs")),
            generate::assertions(&fs::read_to_string(path)?)?.to_string(),
        )?;
    }

    let core = fs::read_to_string(CORE_BINDINGS)?;
    fs::write(out.join("opencl.h"), header::declarations(&core)?)?;

    println!("cargo::rerun-if-changed=../docs");
    let mut pages = vec![fs::canonicalize("../README.md")?];
    for entry in fs::read_dir("../docs")? {
        pages.push(fs::canonicalize(entry?.path())?);
    }
    let modules = pages
        .iter()
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
        .map(|page| {
            let name = page
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase()
                .replace('-', "_");
            format!("#[doc = include_str!({page:?})] mod {name} {{}}\n")
        });
    Ok(fs::write(
        out.join("pages.rs"),
        modules.collect::<String>(),
    )?)
}
