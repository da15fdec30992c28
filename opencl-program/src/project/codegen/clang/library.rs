//! Loading libclang, and finding the header that gives it OpenCL's types.

use super::unit::{Bodies, Unit};
use crate::error::{Error, ErrorKind, Result};
use crate::text::LIKE_A_DRIVER;
use clang_sys::{SharedLibrary, Version};
use std::fs;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

const HEADER: &str = "opencl-c-base.h";

/// A libclang that can parse OpenCL C on this thread.
pub struct Clang {
    loaded: LoadedClang,
    /// clang-sys knows the library only on the thread that was given it.
    _not_send: PhantomData<*const ()>,
}

/// One that any thread can take up.
#[derive(Clone)]
pub struct LoadedClang {
    library: Arc<SharedLibrary>,
    arguments: Vec<String>,
}

impl LoadedClang {
    pub fn on_this_thread(&self) -> Clang {
        clang_sys::set_library(Some(Arc::clone(&self.library)));
        Clang {
            loaded: self.clone(),
            _not_send: PhantomData,
        }
    }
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
        let mut objection = String::new();
        for folder in [None].into_iter().chain(folders) {
            let mut arguments = vec!["-xcl".to_owned(), "-fspell-checking".to_owned()];
            arguments.extend(LIKE_A_DRIVER.map(str::to_owned));
            arguments.extend(folder.map(|folder| format!("-isystem{}", folder.display())));
            let library = Arc::clone(&library);
            let clang = LoadedClang { library, arguments }.on_this_thread();
            let probe = b"float4 f(float4 x) { return sin(x); }";
            match clang.parse("", probe, &[], Bodies::Parse)?.errors().first() {
                Some(error) => objection.clone_from(&error.text),
                None => return Ok(clang),
            }
        }
        Err(unusable(&format!(
            "`{}` cannot parse OpenCL C: {objection}",
            path.display()
        )))
    }

    pub fn for_other_threads(self) -> LoadedClang {
        self.loaded
    }

    /// `prelude` has directives that set a device's macros.
    pub fn parse(
        &self,
        prelude: &str,
        text: &[u8],
        flags: &[String],
        bodies: Bodies,
    ) -> Result<Unit> {
        // SAFETY: `load` has found a recent library, and `on_this_thread` has given it to this
        // thread.
        unsafe {
            Unit::parse(
                prelude,
                text,
                &[&self.loaded.arguments, flags].concat(),
                bodies,
            )
        }
    }
}

/// The library stays loaded, since LLVM does not survive being unloaded and loaded again.
fn load_on_this_thread() -> Result<Arc<SharedLibrary>> {
    static LOADED: OnceLock<Arc<SharedLibrary>> = OnceLock::new();
    if let Some(library) = clang_sys::get_library() {
        // Other code has loaded it, and may let go of it.
        LOADED.get_or_init(|| Arc::clone(&library));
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
    Error::new(ErrorKind::NoLibclang, message)
}

/// The folders near `library` that have the header, those of the nearest version first. Another
/// version's often works, and a system may well have the library of one and the headers of another.
fn header_folders(library: &Path) -> Vec<PathBuf> {
    let real = fs::canonicalize(library).unwrap_or_else(|_| library.to_owned());
    let mut parents = Vec::new();
    for folder in [library, &real].into_iter().filter_map(Path::parent) {
        parents.extend(["clang", "../lib/clang", "../clang"].map(|parent| folder.join(parent)));
    }
    // Each has a folder for each version, such as `14.0.6` or `18`.
    let versions = parents.iter().flat_map(fs::read_dir).flatten().flatten();
    let own = Unit::major_version();
    let mut found = Vec::new();
    for version in versions {
        let name = version.file_name().to_string_lossy().into_owned();
        let include = version.path().join("include");
        if let Some(Ok(major)) = name.split('.').next().map(str::parse::<u32>)
            && include.join(HEADER).is_file()
        {
            found.push((major.abs_diff(own), include));
        }
    }
    found.sort();
    found.into_iter().map(|(_, folder)| folder).collect()
}
