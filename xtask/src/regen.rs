//! `cargo xtask regen`.

use crate::arguments::Arguments;
use crate::generator::{self, Bindings, Part};
use crate::install::{self, Installer};
use crate::outcome::Result;
use crate::shell::{root, target};
use std::fs;
use std::path::{Path, PathBuf};

pub fn run(mut arguments: Arguments) -> Result<()> {
    let (installer, check) = (
        Installer {
            allowed: arguments.flag("--install"),
        },
        arguments.flag("--check"),
    );
    let headers = arguments.value("--headers")?.map(PathBuf::from);
    arguments.choose(&[])?;
    if installer.allowed {
        installer.apt(&["libclang-dev"])?;
    }
    if headers.is_none() {
        installer.wheels(install::HEADERS)?;
    }
    let headers = headers.or_else(install::headers);
    regenerate(
        &headers.ok_or("the pinned headers are not installed: pass --install, or --headers DIR")?,
        check,
    )
}

pub fn regenerate(headers: &Path, check: bool) -> Result<()> {
    let fresh = generator::generate(headers, &target("regen"))?;
    let paths =
        ["core.rs", "extensions.rs"].map(|name| root().join("opencl-sys/src/bindings").join(name));
    let (old_core, old_extensions) = (
        fs::read_to_string(&paths[0])?,
        fs::read_to_string(&paths[1])?,
    );
    let old = Bindings {
        core: Part::parse(&old_core)?,
        extensions: Part::parse(&old_extensions)?,
    };
    let lost: Vec<String> = old.names().difference(&fresh.names()).cloned().collect();
    if let Some(example) = lost.first() {
        println!(
            "warning: these headers lack {} released names, such as `{example}`",
            lost.len()
        );
    }
    for (path, (old, new)) in paths.iter().zip([
        (old_core, fresh.core.print()),
        (old_extensions, fresh.extensions.print()),
    ]) {
        if old == new {
            println!("{} is up to date", path.display());
        } else if check {
            return Err(format!(
                "{} differs from the headers: run `cargo xtask regen`",
                path.display()
            )
            .into());
        } else {
            fs::write(path, new)?;
            println!("wrote {}", path.display());
        }
    }
    Ok(())
}
