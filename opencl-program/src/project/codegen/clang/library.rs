//! Loading libclang, and finding the header that gives it OpenCL's types.

use super::unit::{Bodies, Unit};
use crate::error::{Error, ErrorKind, Result};
use clang_sys::{SharedLibrary, Version};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

const HEADER: &str = "opencl-c-base.h";

/// The target has 64-bit pointers and every extension, and is the same on every host.
const ARGUMENTS: [&str; 4] = [
    "-xcl",
    "--target=spir64-unknown-unknown",
    "-ferror-limit=0",
    "-D__IMAGE_SUPPORT__=1",
];

/// A libclang that can parse OpenCL C on this thread.
pub struct Clang {
    arguments: Vec<String>,
}

impl Clang {
    pub fn load() -> Result<Self> {
        let library = load_on_this_thread()?;
        let path = library.path();
        if library.version() < Some(Version::V12_0) {
            return Err(unusable(&format!("`{}` is too old", path.display())));
        }
        // Whether libclang finds its own header depends on how it was packaged.
        let folders = header_folders(path).into_iter().map(Some);
        for folder in folders.chain([None]) {
            let mut arguments = ARGUMENTS.map(str::to_owned).to_vec();
            arguments.extend(folder.map(|folder| format!("-isystem{}", folder.display())));
            let clang = Self { arguments };
            let probe = b"float4 f(float4 x) { return sin(x); }";
            if clang.parse(probe, &[], Bodies::Parse)?.errors().is_empty() {
                return Ok(clang);
            }
        }
        Err(unusable(&format!(
            "`{}` has no `{HEADER}` of its own version",
            path.display()
        )))
    }

    pub fn parse(&self, text: &[u8], flags: &[String], bodies: Bodies) -> Result<Unit> {
        // SAFETY: `load` has loaded a recent library on this thread.
        unsafe { Unit::parse(text, &[&self.arguments, flags].concat(), bodies) }
    }
}

/// The library stays loaded, since LLVM does not survive being unloaded and loaded again.
fn load_on_this_thread() -> Result<Arc<SharedLibrary>> {
    static LOADED: OnceLock<Arc<SharedLibrary>> = OnceLock::new();
    if let Some(library) = clang_sys::get_library() {
        return Ok(library);
    }
    let library = match LOADED.get() {
        Some(library) => library,
        None => {
            let library = clang_sys::load_manually().map_err(|cause| unusable(&cause))?;
            LOADED.get_or_init(|| Arc::new(library))
        }
    };
    clang_sys::set_library(Some(Arc::clone(library)));
    Ok(Arc::clone(library))
}

fn unusable(cause: &str) -> Error {
    let message = format!(
        "generating Rust needs libclang 14 or later, and there is none that works. Either:\n\
         - install it with its headers (`libclang-dev` on Debian), and set LIBCLANG_PATH if it is \
           in an unusual place; or\n\
         - run `clprog bindings -o src/kernels.rs` where there is one, and check that file in. \
           Compiling it needs no libclang.\n\
         The cause: {cause}"
    );
    Error::new(ErrorKind::NoLibrary, message)
}

/// Where packages put the headers of the libclang at `library`, and do have ours.
fn header_folders(library: &Path) -> Vec<PathBuf> {
    let version = Unit::major_version();
    let real = fs::canonicalize(library).unwrap_or_else(|_| library.to_owned());
    let mut found = Vec::new();
    for folder in [library, &real].into_iter().filter_map(Path::parent) {
        let debians = format!("../llvm-{version}/lib/clang");
        for parent in ["clang", "../lib/clang", "../clang", &debians] {
            let entries = fs::read_dir(folder.join(parent)).into_iter().flatten();
            for entry in entries.flatten() {
                let name = entry.file_name();
                let is_own = name.to_string_lossy().split('.').next() == Some(&version);
                let include = entry.path().join("include");
                if is_own && include.join(HEADER).is_file() {
                    found.push(include);
                }
            }
        }
    }
    found
}
