//! Turns the Khronos headers into Rust. `build.rs` and `cargo xtask regen` share it.

mod constants;
mod part;
mod reshape;

pub use part::Part;
use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, panic};

/// The generator's errors are only ever printed.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CORE_HEADERS: &[&str] = &["cl_platform.h", "cl.h"];
const ALL_HEADERS: &[&str] = &["cl_platform.h", "cl.h", "cl_ext.h", "cl_gl.h", "cl_egl.h"];

// These stand in for the C library's, so that the output is the same on every machine.
// bindgen knows the names, and writes `u32`, `usize` and so on for them.
const STDINT: &str = "#pragma once
typedef signed char int8_t; typedef unsigned char uint8_t;
typedef short int16_t; typedef unsigned short uint16_t;
typedef int int32_t; typedef unsigned uint32_t;
typedef long long int64_t; typedef unsigned long long uint64_t;
typedef __INTPTR_TYPE__ intptr_t; typedef __UINTPTR_TYPE__ uintptr_t;
";
const STDDEF: &str = "#pragma once\ntypedef __SIZE_TYPE__ size_t;\n";

/// The two generated files.
pub struct Bindings {
    /// `cl.h`.
    pub core: Part,
    /// The extension, GL and EGL headers.
    pub extensions: Part,
}

impl Bindings {
    /// Every name that the two parts define.
    pub fn names(&self) -> BTreeSet<String> {
        self.core.names().chain(self.extensions.names()).collect()
    }
}

/// Generates from the folder that holds `CL/cl.h`, with temporary files in `scratch`.
pub fn generate(headers: &Path, scratch: &Path) -> Result<Bindings> {
    fs::create_dir_all(scratch)?;
    fs::write(scratch.join("stdint.h"), STDINT)?;
    fs::write(scratch.join("stddef.h"), STDDEF)?;
    let core = reshape::core(run_bindgen(headers, scratch, CORE_HEADERS)?);
    let extensions =
        reshape::extensions(run_bindgen(headers, scratch, ALL_HEADERS)?).without(&core);
    Ok(Bindings { core, extensions })
}

fn run_bindgen(headers: &Path, scratch: &Path, names: &[&str]) -> Result<syn::File> {
    let (mut wrapper, mut text) = (String::new(), String::new());
    for name in names {
        let path = headers.join("CL").join(name);
        let bytes = fs::read(&path).map_err(|e| format!("cannot read {}: {e}", path.display()))?;
        text += &String::from_utf8_lossy(&bytes);
        wrapper += &format!("#include <CL/{name}>\n");
    }
    wrapper += &constants::declarations(&text);
    let wrapper_path = scratch.join("wrapper.h");
    fs::write(&wrapper_path, wrapper)?;

    let deprecated = ["1_0", "1_1", "1_2", "2_0", "2_1", "2_2", "3_0"];
    let builder = bindgen::builder()
        .header(wrapper_path.to_string_lossy())
        // The output holds no target's sizes, and a fixed target keeps Windows' `#if` branches out.
        .clang_args(["--target=x86_64-unknown-linux-gnu", "-nostdinc", "-w"])
        .clang_args(["-U__SSE__", "-U__SSE2__", "-U__MMX__", "-U__AVX__"])
        .clang_arg("-DCL_NO_EXTENSION_PROTOTYPES")
        .clang_args(deprecated.map(|version| format!("-DCL_USE_DEPRECATED_OPENCL_{version}_APIS")))
        .clang_args([scratch, headers].map(|folder| format!("-I{}", folder.display())))
        .detect_include_paths(false)
        .allowlist_type("(cl|_cl|CL).*")
        .allowlist_function("cl.*")
        .allowlist_var(format!("{}.*|CL_.*_EXTENSION_NAME", constants::PREFIX))
        .override_abi(bindgen::Abi::System, ".*")
        .use_core()
        .generate_cstr(true)
        .generate_comments(false)
        .layout_tests(false)
        .formatter(bindgen::Formatter::None);

    // bindgen reports a missing libclang by panicking.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| builder.generate()));
    panic::set_hook(hook);
    let bindings = outcome.map_err(|payload| {
        let cause = payload
            .downcast_ref::<String>()
            .map_or("no reason given", String::as_str);
        format!("bindgen could not run (is libclang installed?): {cause}")
    })??;
    Ok(syn::parse_file(&bindings.to_string())?)
}
