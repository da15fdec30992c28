//! `cargo xtask bench`: builds the contestants into one folder, and runs its `bench` on each
//! driver.

use crate::arguments::Arguments;
use crate::drivers;
use crate::install::{self, INTEL, Installer, POCL_7};
use crate::outcome::Result;
use crate::shell::{self, command, root, target};
use std::fs;
use std::path::Path;
use std::process::Command;

pub fn run(mut arguments: Arguments) -> Result<()> {
    let (installer, stage_only) = (
        Installer {
            allowed: arguments.flag("--install"),
        },
        arguments.flag("--stage"),
    );
    let runs = arguments.value("--runs")?.unwrap_or_else(|| "3".to_owned());
    let chosen = arguments.choose(&[
        "rusticl",
        "pocl",
        "pocl-7",
        "intel",
        "scaling",
        "generate",
        "tune",
        "stream-intel",
        "stream-pocl",
    ])?;
    installer.apt(
        &[
            &["opencl-c-headers", "ocl-icd-opencl-dev", "libclang-dev"][..],
            &["clang-15", "llvm-spirv-15"],
            &drivers::PACKAGES[..3],
        ]
        .concat(),
    )?;
    installer.unpack(install::DARKTABLE)?;
    installer.unpack(install::HASHCAT)?;
    installer.conda(INTEL)?;
    installer.conda(POCL_7)?;
    installer.python_contestants()?;
    let kernels = install::darktable().ok_or("the benchmark needs darktable's kernels")?;
    let hashcat = install::hashcat().ok_or("the benchmark needs hashcat's kernels")?;

    let stage = shell::fresh("bench")?;
    for package in [
        "-p opencl-tests --bin bench",
        "--bins --manifest-path tests/peers/Cargo.toml",
    ] {
        let mut build = command(&format!("cargo build -q --locked --release {package}"));
        shell::run(
            build
                .env("CARGO_TARGET_DIR", target(""))
                .env("CARGO_PROFILE_RELEASE_STRIP", "true"),
        )?;
    }
    for name in ["bench", "contestant", "calls"] {
        fs::copy(target("release").join(name), stage.join(name))?;
    }
    for name in ["bare", "stream"] {
        let line = format!("cc -O2 tests/bench/{name}.c -lOpenCL -o");
        shell::run(command(&line).arg(stage.join(name)))?;
    }
    for script in ["with_pyopencl.py", "with_kernel_tuner.py"] {
        fs::copy(root().join("tests/bench").join(script), stage.join(script))?;
    }
    write_spirv(&kernels, &stage.join("spirv"))?;
    shell::run(command("cp -r").arg(kernels).arg(stage.join("kernels")))?;
    shell::run(command("cp -r").arg(hashcat).arg(stage.join("hashcat")))?;
    if stage_only {
        println!(
            "copy {} to any machine, and there run: bench/bench startup {runs}, tune {runs}, tune-budget 10, stream {runs} or watching {runs}",
            stage.display()
        );
        return Ok(());
    }

    for name in chosen {
        let (driver, contest) = match name {
            "tune" => ("intel", "tune"),
            "stream-intel" => ("intel", "stream"),
            "stream-pocl" => ("pocl", "stream"),
            _ => (name, "startup"),
        };
        let mut bench = Command::new(stage.join("bench"));
        bench.envs(install::python().map(|python| ("PYTHON", python)));
        // NumPy would bring in the system's C++ library first, which is too old for Intel's
        // runtime.
        bench.envs(
            INTEL
                .path()
                .filter(|_| driver == "intel")
                .map(|home| ("LD_PRELOAD", home.join("lib/libstdc++.so.6"))),
        );
        println!("\n## {name}");
        if matches!(name, "scaling" | "generate") {
            shell::run(bench.arg(name))?;
            continue;
        }
        match drivers::named(driver) {
            driver if driver.is_installed() => {
                shell::run(driver.select(&mut bench)?.args([contest, &runs]))?;
                if contest == "startup" {
                    let mut bench = Command::new(stage.join("bench"));
                    shell::run(driver.select(&mut bench)?.arg("cached-kernel"))?;
                }
            }
            _ => println!("skipped: the driver is not installed"),
        }
    }
    Ok(())
}

/// Makes a module of each program in `sources`, by the manual's recipe.
fn write_spirv(sources: &Path, modules: &Path) -> Result<()> {
    fs::create_dir(modules)?;
    for entry in fs::read_dir(sources)? {
        let entry = entry?;
        let name = Path::new(&entry.file_name()).to_owned();
        if name.extension().is_some_and(|extension| extension == "cl") {
            let bitcode = modules.join(name).with_extension("bc");
            let mut clang = command("clang-15 -c -w -emit-llvm -target spir64 -cl-std=CL1.2");
            clang.args(["-O2", "-Xclang", "-disable-llvm-passes", "-fgnu89-inline"]);
            shell::run(clang.arg(entry.path()).arg("-o").arg(&bitcode))?;
            shell::run(command("llvm-spirv-15").arg(&bitcode))?;
            fs::remove_file(bitcode)?;
        }
    }
    Ok(())
}
