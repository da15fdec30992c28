//! What real drivers read from outside a program.

use crate::{applies, is};
use opencl_tests::{
    Folder, assert_has, context, failure_of, kernel_writing, need, scenario, stdout_of,
};
use std::fs;
use std::path::{Path, PathBuf};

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
