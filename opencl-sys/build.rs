//! Chooses between bindings generated from the installed headers and the checked-in ones.

#[cfg(feature = "bindgen")]
mod generator;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(generated, generated_extensions)");
    #[cfg(feature = "bindgen")]
    if let Err(error) = fresh::write() {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

#[cfg(feature = "bindgen")]
mod fresh {
    use crate::generator::{self, Bindings, Part, Result};
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    const SYSTEM_FOLDERS: [&str; 3] = [
        "/usr/local/include",
        "/usr/include",
        "/opt/homebrew/include",
    ];

    /// The last name that OpenCL 3.0 added. Older headers would give too little to be worth using.
    const LAST_OF_3_0: &str = "CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED";
    /// Headers that have this are from June 2025 or later. Their own extensions, such as a
    /// vendor's, are added to ours. Older ones would add drafts that have changed since.
    const NEW_IN_2025: &str = "clIcdGetFunctionAddressForPlatformKHR";

    pub fn write() -> Result<()> {
        println!("cargo::rerun-if-changed=src/bindings");
        println!("cargo::rerun-if-env-changed=OPENCL_HEADERS_DIR");
        println!("cargo::rerun-if-env-changed=LIBCLANG_PATH");
        if let Some(folder) = env::var_os("OPENCL_HEADERS_DIR").filter(|value| !value.is_empty()) {
            let folder = PathBuf::from(folder);
            return write_from(&folder).map_err(|error| {
                format!("OPENCL_HEADERS_DIR={}: {error}", folder.display()).into()
            });
        }
        let mut folders = SYSTEM_FOLDERS.iter().map(Path::new);
        if let Some(Err(error)) = folders
            .find(|f| f.join("CL/cl.h").is_file())
            .map(write_from)
        {
            // Shown by `cargo build -vv`. Nobody asked for these headers, so it is no warning.
            eprintln!("using the checked-in bindings: {error}");
        }
        Ok(())
    }

    fn write_from(headers: &Path) -> Result<()> {
        println!("cargo::rerun-if-changed={}", headers.join("CL").display());
        let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
        let mut fresh = generator::generate(headers, &out)?;
        let checked_in = Bindings {
            core: Part::parse(include_str!("src/bindings/core.rs"))?,
            extensions: Part::parse(include_str!("src/bindings/extensions.rs"))?,
        };
        let names = fresh.names();
        if !names.contains(LAST_OF_3_0) {
            return Err(format!("these headers are too old: they lack `{LAST_OF_3_0}`").into());
        }
        // Names move between the headers, so a pair of parts is compared with the checked-in pair.
        let all_fresh = names.is_superset(&checked_in.names());
        if !all_fresh {
            fresh.core = fresh.core.completed_by(checked_in.core);
            let mut extensions = checked_in.extensions;
            if names.contains(NEW_IN_2025) {
                extensions = extensions.completed_by(fresh.extensions);
            }
            fresh.extensions = extensions.without(&fresh.core);
        }
        fs::write(out.join("core.rs"), fresh.core.print())?;
        fs::write(out.join("extensions.rs"), fresh.extensions.print())?;
        println!("cargo::rustc-cfg=generated");
        if all_fresh {
            println!("cargo::rustc-cfg=generated_extensions");
        }
        Ok(())
    }
}
