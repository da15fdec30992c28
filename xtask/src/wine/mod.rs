//! `cargo xtask test wine`: the tests, built for Windows and run under Wine.
//!
//! [`toolchain`] links them, and [`machine`] is the Windows that they see, with Intel's driver.

mod machine;
mod toolchain;

use crate::install::{self, INTEL_FOR_WINDOWS, Installer, LIBCLANG_FOR_WINDOWS, WINDOWS};
use crate::outcome::{Result, Skipped};
use crate::shell::{self, succeeds, target};
use machine::{Machine, windows_path};
use toolchain::{TARGET, Toolchain};

/// There is no assembler for Windows here, so blake3 uses its Rust code.
const PACKAGES: &str = "--locked -p opencl-program -p opencl-tests --no-default-features \
                        --features opencl-program/cli,blake3/pure";

pub fn install(installer: &Installer) -> Result<()> {
    installer.apt(&["wine64", "wine", "gcc-mingw-w64-x86-64-win32"])?;
    installer.wheels(INTEL_FOR_WINDOWS)?;
    installer.wheels(LIBCLANG_FOR_WINDOWS)
}

pub fn test() -> Result<Skipped> {
    let (Some(sysroot), Some(driver), Some(libclang)) = (
        WINDOWS.path(),
        INTEL_FOR_WINDOWS.path(),
        LIBCLANG_FOR_WINDOWS.path(),
    ) else {
        return Ok(Some(
            "Rust's library, Intel's runtime or libclang for Windows is not installed",
        ));
    };
    if !succeeds("wineserver --version") || !succeeds(&toolchain::mingw("gcc --version")) {
        return Ok(Some("Wine or MinGW is not installed"));
    }
    let toolchain = Toolchain::new(&sysroot)?;
    let cargo = |verb: &str, rest: &str| {
        toolchain.cargo(&format!("{verb} {PACKAGES} --target {TARGET} {rest}"))
    };
    let suites = "--test mock --test cli --test driver";
    shell::run(&mut cargo(
        "clippy -q",
        &format!("--lib --bin clprog --bin scenario --test offline {suites} -- -D warnings"),
    ))?;
    shell::run(&mut cargo(
        "build -q",
        &format!("--examples --bin clprog --bin scenario {suites}"),
    ))?;

    let machine = Machine::start(&driver, &libclang)?;
    // Without `-q`, each test that cannot run here is listed with its reason.
    let mut tests = cargo("test --no-fail-fast", &format!("--lib {suites}"));
    for (variable, folder) in [
        ("OPENCL_TEST_DARKTABLE", install::darktable()),
        ("OPENCL_TEST_HASHCAT", install::hashcat()),
    ] {
        tests.envs(folder.map(|folder| (variable, windows_path(&folder))));
    }
    shell::run(machine.prepare(&mut tests))?;
    // Generated code and stored formats must be the same on every system.
    shell::run(machine.prepare(&mut cargo(
        "test -q",
        "--test offline -- bindings:: stored::",
    )))?;
    for name in ["demo", "filters", "nbody", "tune"] {
        let example = target(TARGET).join(format!("debug/examples/{name}.exe"));
        shell::run(machine.command().arg(example).current_dir(target("")))?;
    }
    Ok(None)
}
