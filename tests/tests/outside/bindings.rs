//! Where `opencl-sys` gets its bindings from.

use crate::Package;
use opencl_tests::{Folder, assert_has, failure_of, need, provided, root, stdout_of};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

/// It names functions of OpenCL 1.0 and 3.1, an extension, and the two constants that move between
/// headers.
const APP: &str = "use opencl_sys::*;
fn main() {
    let _ = (clBuildProgram, clGetKernelSuggestedLocalWorkSize, CL_DEVICE_UUID_KHR, CL_DEPTH_STENCIL, CL_UNORM_INT24, CL_KHR_FP64_EXTENSION_NAME);
    println!(\"{BINDINGS_SOURCE:?}\");
}";

/// A copy of the pinned headers, with `cl.h` changed.
fn edited(pinned: &Path, edit: impl Fn(&str, String) -> String) -> Folder {
    let folder = Folder::with(&[]);
    for entry in fs::read_dir(pinned.join("CL")).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        folder.write(
            &format!("CL/{name}"),
            edit(&name, fs::read_to_string(entry.path()).unwrap()),
        );
    }
    folder
}

/// Where `build.rs` of `opencl-sys` has written.
fn output_folder(app: &Package) -> PathBuf {
    let printed = stdout_of(&mut app.cargo("build -q --message-format=json"));
    let mut messages = printed.lines().map(|line| line.parse::<Value>().unwrap());
    let is_ours = |message: &Value| message["package_id"].to_string().contains("opencl-sys");
    let script = messages.find(|message| message["out_dir"].is_string() && is_ours(message));
    script.unwrap()["out_dir"].as_str().unwrap().into()
}

/// The lines of both files of bindings, in an order that does not depend on where an item stands.
fn items_in(folder: &Path) -> Vec<String> {
    let texts = ["core.rs", "extensions.rs"].map(|name| fs::read_to_string(folder.join(name)));
    let text = texts.map(Result::unwrap).concat();
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    lines.sort();
    lines
}

#[test]
fn installed_headers_are_used_and_missing_tools_are_no_obstacle() {
    need!(fs::metadata("/usr/include/CL/cl.h"));
    let app = Package::new(
        "[dependencies]\nopencl-sys = { GIT }",
        &[("src/main.rs", APP)],
    );
    assert_has(stdout_of(&mut app.cargo("run -q")), "Generated");
    // Debian 12's are OpenCL 3.0's, and must give the same items as the checked-in files have.
    if stdout_of(&mut app.cargo("run -q")) == "GeneratedCore\n" {
        let checked_in = root().join("opencl-sys/src/bindings");
        assert_eq!(items_in(&output_folder(&app)), items_in(&checked_in));
    }
    let no_libclang = || {
        let mut command = app.cargo("run -q");
        command.env("LIBCLANG_PATH", app.folder.path("src"));
        command
    };
    assert_eq!(stdout_of(&mut no_libclang()), "CheckedIn\n");
    assert_has(
        failure_of(no_libclang().env("OPENCL_HEADERS_DIR", "/usr/include"), 101),
        "is libclang installed?",
    );
    assert_has(
        failure_of(app.cargo("run -q").env("OPENCL_HEADERS_DIR", "/none"), 101),
        "OPENCL_HEADERS_DIR=/none: cannot read",
    );
    drop(app);

    let plain = Package::new(
        "[dependencies]\nopencl-sys = { GIT, default-features = false }",
        &[("src/main.rs", APP)],
    );
    assert_eq!(stdout_of(&mut plain.cargo("run -q")), "CheckedIn\n");
}

#[test]
fn newer_headers_add_names_and_older_ones_remove_none() {
    let pinned = need!(provided("OPENCL_TEST_HEADERS"));
    let additions = "typedef cl_bitfield cl_future_flags;\n\n/* cl_future_flags - bitfield */\n#define CL_FUTURE_ONE (1 << 3)\n\n\
                     extern cl_mem clCreateFuture(cl_future_flags flags, cl_int *errcode_ret);\n/* Platform API */";
    let newer = edited(&pinned, |name, text| match name {
        "cl.h" => text
            .replace("/* Platform API */", additions)
            .replace("#define CL_ABGR ", "#define CL_MOVED_AWAY "),
        "cl_ext.h" => text + "\n/* cl_channel_order */\n#define CL_ABGR 0x10C3\n",
        _ => text,
    });
    let uses_them = "const _: (cl_future_flags, u32, unsafe fn(u64, *mut i32) -> cl_mem) = (CL_FUTURE_ONE, CL_ABGR, clCreateFuture);";
    let app = Package::new(
        "[dependencies]\nopencl-sys = { GIT }",
        &[("src/main.rs", &format!("{APP}\n{uses_them}"))],
    );
    assert_eq!(
        stdout_of(
            app.cargo("run -q")
                .env("OPENCL_HEADERS_DIR", newer.path(""))
        ),
        "Generated\n"
    );

    // A vendor's headers that stop at OpenCL 3.0 keep the extension that it has added.
    let vendors = edited(&pinned, |name, text| match name {
        "cl_version.h" => format!("#define CL_TARGET_OPENCL_VERSION 300\n{text}"),
        "cl_ext.h" => text + "\n/* cl_device_info */\n#define CL_DEVICE_OF_A_VENDOR 0x4FFF\n",
        _ => text,
    });
    app.folder.write(
        "src/main.rs",
        format!("{APP}\nconst _: u32 = CL_DEVICE_OF_A_VENDOR;"),
    );
    let mut run = app.cargo("run -q");
    assert_eq!(
        stdout_of(run.env("OPENCL_HEADERS_DIR", vendors.path(""))),
        "GeneratedCore\n"
    );

    app.folder.write("src/main.rs", APP);
    let without =
        |word: &'static str| edited(&pinned, move |_, text| text.replace(word, "CL_RENAMED"));
    assert_eq!(
        stdout_of(
            app.cargo("run -q")
                .env("OPENCL_HEADERS_DIR", without("CL_DEVICE_UUID_KHR").path(""))
        ),
        "GeneratedCore\n"
    );
    assert_has(
        failure_of(
            app.cargo("run -q").env(
                "OPENCL_HEADERS_DIR",
                without("CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED").path(""),
            ),
            101,
        ),
        "too old",
    );
}
