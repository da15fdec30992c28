//! What real drivers read from outside a program.

use crate::{applies, is};
use opencl_tests::{
    Folder, assert_has, clprog_path, context, failure_of, kernel_writing, need, scenario, stdout_of,
};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Makes a runtime of our own in `own_home`: a copy of its library, and links to all else but its
/// settings.
#[cfg(not(windows))]
fn copy_of_intels_runtime(own_home: &Path) -> PathBuf {
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let line = maps
        .lines()
        .find(|line| line.contains("/libintelocl.so"))
        .unwrap();
    let runtime = Path::new(&line[line.find('/').unwrap()..]);
    let home = runtime.parent().unwrap();
    for (from, to) in [
        (home, own_home),
        (home.parent().unwrap(), own_home.parent().unwrap()),
    ] {
        for entry in fs::read_dir(from)
            .unwrap()
            .map(Result::unwrap)
            .filter(|entry| entry.file_name() != "cl.cfg")
        {
            opencl_tests::unix::symlink(entry.path(), to.join(entry.file_name()));
        }
    }
    let copy = own_home.join(runtime.file_name().unwrap());
    fs::remove_file(&copy).unwrap();
    fs::copy(runtime, &copy).unwrap();
    copy
}

#[cfg(windows)]
fn copy_of_intels_runtime(own_home: &Path) -> PathBuf {
    let library = "intelocl64.dll";
    let folders = std::env::var_os("PATH").unwrap();
    let home = std::env::split_paths(&folders).find(|folder| folder.join(library).exists());
    for entry in fs::read_dir(home.unwrap()).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), own_home.join(entry.file_name())).unwrap();
    }
    own_home.join(library)
}

#[test]
fn intels_settings_file_beside_the_runtime_gives_new_code() {
    if !applies(is(&need!(context()), "Intel")) {
        return;
    }
    let source = format!(
        "#ifdef __FAST_RELAXED_MATH__\n#define V 2\n#else\n#define V 1\n#endif\n{}",
        kernel_writing("V")
    );
    let folder = Folder::with(&[("k.cl", &source)]);
    // The runtime does not start from a path such as that folder's.
    let own = tempfile::tempdir().unwrap();
    let own_home = own.path().join("runtime");
    fs::create_dir(&own_home).unwrap();
    let runtime = copy_of_intels_runtime(&own_home);
    folder.write("vendors/own.icd", format!("{}\n", runtime.display()));

    for (relaxed, expected) in [
        ("False", "value=1 cache=Miss"),
        ("True", "value=2 cache=Miss"),
        ("False", "value=1 cache=Hit"),
    ] {
        let setting = format!("CL_CONFIG_USE_FAST_RELAXED_MATH = {relaxed}\n");
        fs::write(own_home.join("cl.cfg"), setting).unwrap();
        let mut command = scenario(&["build", "k.cl"]);
        command
            .current_dir(folder.path(""))
            .env("OPENCL_PROGRAM_CACHE", "cache")
            .env("OCL_ICD_VENDORS", folder.path("vendors"));
        if cfg!(windows) {
            // The loader reads no variable for an administrator, as every user of Wine is.
            command.env("OPENCL_DYLIB_PATH", &runtime);
        }
        assert_has(stdout_of(&mut command), expected);
    }
}

#[test]
fn pocl_without_a_cache_folder_is_told_from_no_pocl() {
    if !applies(
        is(&need!(context()), "Portable") && opencl_program::Platform::all().unwrap().len() == 1,
    ) {
        return;
    }
    let mut command = scenario(&["context"]);
    command
        .env_remove("POCL_CACHE_DIR")
        .env_remove("XDG_CACHE_HOME")
        .env_remove("OPENCL_PROGRAM_DEVICE");
    let printed = failure_of(command.env("HOME", "/proc/none"), 1);
    assert_has(
        printed,
        "cannot write its cache folder `/proc/none/.cache/pocl`",
    );
}

#[test]
fn batch_builds_what_a_loop_would_with_little_address_space() {
    if !applies(is(&need!(context()), "Portable")) {
        return;
    }
    assert_has(
        stdout_of(&mut scenario(&["limited", "memory", "16", "12"])),
        "built 12\n",
    );
}

/// It has a kernel `with` or `without`, by whether the driver finds `<late.h>`.
const ASKS_FOR_A_HEADER: &str = "#if __has_include(<late.h>)\nkernel void with(global int *o) {}\n#else\nkernel void without(global int *o) {}\n#endif";

/// What `clprog build` says of that source after `prepare`, a command for a shell with mounts of
/// its own.
fn kernel_found(folder: &Folder, prepare: &str) -> &'static str {
    let script = format!("{prepare} && exec \"$0\" build --json --cache-dir cache k.cl");
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", &script]);
    let printed = stdout_of(command.arg(clprog_path()).current_dir(folder.path("")));
    if printed.contains(r#"["with"]"#) {
        "with"
    } else {
        "without"
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux's private mounts")]
fn header_that_appears_where_only_the_driver_looks_gives_new_code() {
    let context = need!(context());
    if !applies(
        ["Intel", "AMD", "rusticl", "Clover"]
            .iter()
            .any(|name| is(&context, name)),
    ) {
        return;
    }
    let folder = Folder::with(&[("k.cl", ASKS_FOR_A_HEADER), ("system/late.h", "")]);
    let mut changes = vec!["mount --bind system /usr/local/include"];
    if is(&context, "AMD") {
        changes.extend([
            "export CPATH=\"$PWD/system\"",
            "export C_INCLUDE_PATH=\"$PWD/system\"",
        ]);
    }
    assert_eq!(kernel_found(&folder, "true"), "without");
    for change in changes {
        assert_eq!(kernel_found(&folder, change), "with", "{change}");
    }
    assert_eq!(kernel_found(&folder, "true"), "without");
}

#[test]
fn binary_loads_under_a_memory_limit_and_a_variable_that_matters_is_named() {
    let context = need!(context());
    let [harmless, (name, value)] = if is(&context, "Portable") {
        [
            ("POCL_MEMORY_LIMIT", "1"),
            ("POCL_EXTRA_BUILD_FLAGS", "-DA"),
        ]
    } else if applies(context.platform().name() == "Intel(R) OpenCL") {
        [
            ("CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE", "1GB"),
            ("CL_CONFIG_USE_VECTORIZER", "false"),
        ]
    } else {
        return;
    };
    let folder = Folder::with(&[("k.cl", &kernel_writing(1))]);
    let build = |arguments: &str| {
        let mut command = Command::new(clprog_path());
        command
            .arg("build")
            .args(arguments.split(' '))
            .current_dir(folder.path(""));
        command
    };
    stdout_of(&mut build("k.cl -o k.clar --no-source"));
    assert_has(stdout_of(build("k.clar").envs([harmless])), "from archive");
    let printed = failure_of(build("k.clar").env(name, value), 1);
    assert_has(printed, &format!("another value of {name}"));
}
