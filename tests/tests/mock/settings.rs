//! Which variables and files belong to a device's identity, and how they are stored.

use opencl_program::Archive;
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, clprog_path, stdout_of};
use std::fs;
use std::process::Command;

const INTEL: &str = "name=Intel(R) OpenCL";

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes
        .windows(text.len())
        .any(|part| part == text.as_bytes())
}

#[test]
fn no_variables_value_is_stored() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    let clprog = |arguments: &[&str]| {
        let mut command = Command::new(clprog_path());
        mock.prepare(command.arg("build").args(arguments), INTEL);
        command.env("CL_CONFIG_A", "own-secret");
        command
    };
    stdout_of(clprog(&["k.cl", "-o", "k.clar"]).env("NEO4J_PASSWORD", "other-secret"));
    for file in [
        mock.folder.path("k.clar"),
        mock.folder.cache_files("clcache").remove(0),
    ] {
        let bytes = fs::read(file).unwrap();
        assert!(
            holds(&bytes, "CL_CONFIG_A") && !holds(&bytes, "secret") && !holds(&bytes, "NEO4J")
        );
    }
    assert_has(stdout_of(&mut clprog(&["k.clar"])), "from archive");
    assert!(!stdout_of(clprog(&["k.clar"]).env("CL_CONFIG_A", "2")).contains("from archive"));
}

#[test]
fn version_1_archive_loses_its_plain_values_when_it_is_saved() {
    let bytes = include_bytes!("../../fixtures/version-1-source.clar");
    assert!(holds(bytes, "-DEXTRA"));
    let old = Archive::from_bytes(bytes).unwrap();
    assert!(!holds(&old.to_bytes().unwrap(), "-DEXTRA"));
    let mut merged = Archive::from_bytes(bytes).unwrap();
    merged.merge(&old).unwrap();
    assert_eq!(merged.binaries().len(), old.binaries().len());
    assert!(!holds(&merged.to_bytes().unwrap(), "-DEXTRA"));
}

#[test]
fn variables_that_change_no_code_leave_the_cache_alone() {
    let cases = [
        (INTEL, "NEON_DATABASE_URL"),
        (INTEL, "NEO_CACHE_DIR"),
        ("name=NVIDIA CUDA", "NV_CLUSTER"),
        ("name=Portable Computing Language", "POCL_MAX_PTHREAD_COUNT"),
    ];
    for (platform, variable) in cases {
        let mock = Mock::new(&[]);
        mock.folder.write("k.cl", source(1));
        let build = || mock.scenario(&["save", "k.cl"], platform);
        assert_has(stdout_of(&mut build()), "cache=Miss");
        assert_has(stdout_of(build().env(variable, "a@b")), "cache=Hit");
    }
}

#[test]
fn variables_without_the_drivers_prefix_are_in_the_key() {
    let cases = [
        ("name=Intel(R) OpenCL Graphics", "ONEAPI_PVC_SEND_WAR_WA"),
        (
            "name=AMD Accelerated Parallel Processing",
            "AMD_GPU_FORCE_SINGLE_FP_DENORM",
        ),
        // PoCL's own prefix, under another name.
        (
            "name=Intel(R) OpenCL,vendor=The pocl project",
            "POCL_WORK_GROUP_METHOD",
        ),
    ];
    for (platform, variable) in cases {
        let mock = Mock::new(&[]);
        mock.folder.write("k.cl", source(1));
        let save = || mock.scenario(&["save", "k.cl"], platform);
        assert_has(stdout_of(&mut save()), "cache=Miss");
        assert_has(stdout_of(save().env(variable, "1")), "cache=Miss");
        assert_has(stdout_of(&mut save()), "cache=Hit");
    }
}

#[test]
fn settings_files_are_in_the_key() {
    let cases = [
        (INTEL, "cl.cfg"),
        ("name=Intel(R) OpenCL Graphics", "igdrcl.config"),
        ("name=Intel(R) OpenCL HD Graphics", "neo.config"),
        ("name=clvk", "clvk.conf"),
    ];
    for (platform, file) in cases {
        let mock = Mock::new(&[]);
        mock.folder.write("k.cl", source(1));
        for (text, status) in [
            ("A = 1", "Miss"),
            ("A = 2", "Miss"),
            ("# why\r\nA = 1\r\n", "Hit"),
            ("A=-include x.h", "Bypassed"),
        ] {
            mock.folder.write(file, text);
            assert_has(
                stdout_of(&mut mock.scenario(&["build", "k.cl"], platform)),
                &format!("cache={status}"),
            );
        }
    }
}
