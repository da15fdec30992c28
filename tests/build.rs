//! Compiles the mock driver, and writes the Rust half of the ABI check and the list of documents
//! whose examples are compiled.

#[path = "abi/generate.rs"]
mod generate;
#[path = "mock/header.rs"]
mod header;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

const CORE_BINDINGS: &str = "../opencl-sys/src/bindings/core.rs";

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rustc-env=TARGET={}", env::var("TARGET")?);
    println!("cargo::rustc-check-cfg=cfg(wine)");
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
    compile_mock(&out)?;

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

/// Writes the shared library `mock.bin`. For Windows the compiler must be MinGW's.
fn compile_mock(out: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=mock");
    let tool = cc::Build::new()
        .opt_level(0)
        .extra_warnings(false)
        .try_get_compiler()?;
    if tool.is_like_msvc() {
        // The workspace still builds, and only the tests that load the mock fail.
        println!("cargo::warning=the mock driver needs MinGW's gcc, so it is left empty");
        return Ok(fs::write(out.join("mock.bin"), "")?);
    }
    let mut compiler = tool.to_command();
    for name in [
        "control", "memory", "platform", "program", "queue", "run", "systems",
    ] {
        compiler.arg(format!("mock/{name}.c"));
    }
    compiler
        .args(["-shared", "-pthread", "-Werror", "-I"])
        .arg(out);
    // Its own calls must stay inside it, and on Windows it must need no other library of MinGW's.
    // Apple's linker sees to the first by itself.
    compiler.args(match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
        "windows" => Some("-static"),
        "macos" => None,
        _ => Some("-Wl,-Bsymbolic"),
    });
    if !compiler
        .arg("-o")
        .arg(out.join("mock.bin"))
        .status()?
        .success()
    {
        return Err("the mock driver does not compile".into());
    }
    Ok(())
}
