//! `devices`, `cache`, help and completions.

use crate::{clprog, json, json_lines, on};
use opencl_tests::mock::{Mock, source};
use opencl_tests::unix::set_mode;
use opencl_tests::{Folder, assert_has, failure_of, need, provided, stdout_of};
use std::fs;

#[test]
fn devices_lists_the_real_driver() {
    let device = need!(opencl_program::Device::preferred());
    assert_has(stdout_of(&mut clprog("devices")), device.name());
    let found = json(&mut clprog("devices"));
    assert!(
        found["error"].is_null()
            && found["drivers"]
                .as_array()
                .unwrap()
                .iter()
                .any(|driver| driver["error"].is_null()),
        "{found}"
    );
}

#[test]
#[cfg_attr(windows, ignore = "only Unix has `.icd` files")]
fn devices_says_why_nothing_works() {
    let mock = Mock::new(&[]);
    let vendors = Folder::with(&[
        ("a.icd", "libmissing.so\n"),
        ("b.icd", "libc.so.6\n"),
        ("c.icd", ""),
        ("d.icd", "libc.so.6\r\n"),
    ]);
    let devices = |arguments: &str, settings: &str| {
        let mut command = on(&mock, arguments, settings);
        command
            .env("OCL_ICD_VENDORS", vendors.path(""))
            .env_remove("OCL_ICD_FILENAMES");
        command
    };
    let printed = failure_of(&mut devices("devices", "devices=0"), 2);
    for reason in [
        "libmissing.so: cannot open shared object",
        "it is not an OpenCL driver",
        "it is empty",
        "libc.so.6␍",
        "Mock (OpenCL 3.0 mock)\n  no device",
    ] {
        assert_has(&printed, reason);
    }
    let output = devices("devices --json", "")
        .env("OPENCL_DYLIB_PATH", "/no/such.so")
        .output()
        .unwrap();
    let found = json_lines(&String::from_utf8(output.stdout).unwrap()).remove(0);
    assert!(
        output.status.code() == Some(2)
            && found["library"].is_null()
            && found["tried"][0]["name"] == "/no/such.so",
        "{found}"
    );
    assert_eq!(
        json(&mut devices("devices", ""))["platforms"][0]["devices"][0]["il"][0],
        "SPIR-V_1.2"
    );
}

#[test]
fn cache_is_counted_pruned_and_cleared() {
    let mock = Mock::new(&[]);
    for name in ["1.cl", "2.cl", "3.cl"] {
        mock.folder.write(name, source(1) + &" ".repeat(400_000));
    }
    assert_eq!(json(&mut on(&mock, "cache info", ""))["entries"], 0);
    stdout_of(&mut on(&mock, "build 1.cl 2.cl 3.cl", ""));
    assert_has(
        stdout_of(&mut on(&mock, "cache info", "")),
        "3 entries, 1.1 MiB",
    );
    for (arguments, removed, left) in [
        ("cache prune", 0, 3),
        ("cache prune --max-mib 1", 1, 2),
        ("cache clear --cache-dir cache", 2, 0),
    ] {
        let result = json(&mut on(&mock, arguments, ""));
        assert!(
            result["removed_entries"] == removed && result["entries"] == left,
            "{result}"
        );
    }
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    for command in [
        "",
        "devices ",
        "check ",
        "build ",
        "inspect ",
        "cache ",
        "completions ",
    ] {
        assert_has(
            stdout_of(&mut clprog(&format!("{command}--help"))),
            "Example",
        );
    }
    assert_has(stdout_of(&mut clprog("completions bash")), "--all-devices");
}

#[test]
fn devices_reports_a_driver_that_aborts_on_loading() {
    let mock = Mock::new(&[]);
    let output = on(&mock, "devices --json", "platforms=abort")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    let found = json_lines(&String::from_utf8(output.stdout).unwrap()).remove(0);
    assert_has(&found["error"], "crashes on loading");
}

#[test]
#[cfg_attr(windows, ignore = "only Unix has `.icd` files")]
fn devices_says_what_the_loader_in_use_does() {
    need!(opencl_program::Device::preferred());
    let folder = need!(provided("OPENCL_TEST_OTHER_VENDORS"));
    let icd = fs::read_dir(folder)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let library = fs::read_to_string(icd).unwrap().trim().to_owned();
    let vendors = Folder::with(&[
        ("two-lines/a.icd", &format!("{library}\n# a comment\n")),
        ("none/keep", ""),
    ]);
    for (folder, listed) in [("two-lines", ""), ("none", library.as_str())] {
        let mut command = clprog("devices --json");
        command
            .env("OCL_ICD_VENDORS", vendors.path(folder))
            .env("OCL_ICD_FILENAMES", listed);
        let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
        let found = json_lines(&printed).remove(0);
        // Loaders differ, but the verdict on the one driver must agree with this one.
        let has_platform = found["platforms"][0].is_object();
        assert_eq!(
            found["drivers"][0]["error"].is_null(),
            has_platform,
            "{found}"
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "only Unix has root and modes")]
fn cache_that_root_has_filled_gives_another_user_hits() {
    let mock = Mock::new(&[]);
    set_mode(mock.folder.write("k.cl", source(1)), 0o644);
    set_mode(mock.folder.path(""), 0o755);
    stdout_of(&mut on(&mock, "build k.cl --cache-dir cache", ""));
    assert_has(
        stdout_of(&mut mock.scenario(&["confined", "user", "k.cl"], "")),
        "value=1 cache=Hit",
    );
}
