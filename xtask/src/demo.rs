//! `cargo xtask demo`.

use crate::arguments::Arguments;
use crate::install::Installer;
use crate::outcome::Result;
use crate::shell::{self, command};

pub fn run(mut arguments: Arguments) -> Result<()> {
    let installer = Installer {
        allowed: arguments.flag("--install"),
    };
    arguments.choose(&[])?;
    shell::run(&mut command(
        "cargo build -p opencl-program --example demo --example device",
    ))?;
    let example = |name: &str| command(&format!("cargo run -q -p opencl-program --example {name}"));
    let search = example("device").output()?;
    if !search.status.success() {
        println!("No OpenCL device works yet, so the demo needs PoCL, a driver for the CPU.");
        installer.apt(&["ocl-icd-libopencl1", "pocl-opencl-icd"])?;
        let search = example("device").output()?;
        if !search.status.success() {
            eprintln!("{}", String::from_utf8_lossy(&search.stderr));
            return Err("the demo needs an OpenCL device: see docs/install.md".into());
        }
    }
    shell::run(&mut example("demo"))
}
