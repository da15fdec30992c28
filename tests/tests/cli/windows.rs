//! What only Windows has. These write to the registry, so they run only in a Wine prefix of ours.

use crate::{clprog, json, two_programs, without_driver};
use opencl_program::{Archive, ProgramBuilder};
use opencl_tests::{Folder, assert_has, failure_of, stdout_of};
use std::fs;
use std::process::Command;

#[test]
fn devices_reads_the_registry() {
    let vendors = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors";
    let adapter =
        r"HKLM\SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}\0098";
    let component =
        r"HKLM\SYSTEM\CurrentControlSet\Control\Class\{5c4c3332-344d-483c-8739-259e934c9cc8}\0099";
    let values = [
        [vendors, "off.dll", "REG_DWORD", "1"],
        [vendors, "gone.dll", "REG_DWORD", "0"],
        [adapter, "OpenCLDriverName", "REG_SZ", "version.dll"],
        [
            component,
            "OpenCLDriverName",
            "REG_MULTI_SZ",
            r"first.dll\0second.dll",
        ],
    ];
    for [key, name, kind, data] in values {
        stdout_of(Command::new("reg").args(["add", key, "/f", "/v", name, "/t", kind, "/d", data]));
    }
    // The loader has no use for them, but Unix's variable is no reason to call a driver broken.
    let found = json(clprog("devices").env("OCL_ICD_VENDORS", "libpocl.so"));
    for [key, name, ..] in values {
        stdout_of(Command::new("reg").args(["delete", key, "/f", "/v", name]));
    }

    let drivers = found["drivers"].as_array().unwrap();
    let expected = [
        ("off.dll", vendors, "switched off"),
        ("gone.dll", vendors, "not found"),
        ("version.dll", adapter, "it is not an OpenCL driver"),
        ("first.dll", component, "not found"),
        ("intelocl64.dll", vendors, "null"),
    ];
    assert_eq!(drivers.len(), expected.len(), "{found}");
    for (library, key, error) in expected {
        let is_it = |name: Option<&str>| name.unwrap().ends_with(library);
        let driver = drivers
            .iter()
            .find(|driver| is_it(driver["library"].as_str()))
            .unwrap();
        assert_eq!(driver["registered_in"], key);
        assert_has(&driver["error"], error);
    }
}

#[test]
fn names_of_devices_are_no_sources_but_take_an_output() {
    let folder = Folder::with(&[
        ("includes.cl", "#include \"aux.h\"\n"),
        ("asks.cl", "#if __has_include(\"what?.h\")\n#endif\n"),
        ("clprog.toml", "[programs.p]\nfiles = ['con.cl']"),
    ]);
    for (arguments, code) in [
        ("expand NUL", 1),
        ("expand includes.cl", 1),
        ("inspect CON", 1),
        ("expand", 2),
        ("pack asks.cl -o NUL", 2),
    ] {
        let printed = failure_of(&mut without_driver(&folder, arguments), code);
        assert_has(printed, "a device's name on Windows");
    }
    stdout_of(&mut without_driver(&folder, "expand asks.cl -o NUL"));
}

#[test]
fn file_with_the_name_of_a_device_is_extracted_under_another() {
    let folder = Folder::with(&[]);
    let names = ["NUL", "sub/aux.h", "com1/k.cl", "a:b", "dot."];
    let builder = names.iter().fold(ProgramBuilder::new(), |builder, name| {
        builder.source(*name, format!("// {name}\n"))
    });
    Archive::new(&builder)
        .unwrap()
        .save(folder.path("k.clar"))
        .unwrap();
    let listed = json(&mut without_driver(&folder, "extract k.clar -o out"));
    for (position, name) in names.iter().enumerate() {
        let path = folder.path(listed["files"][position]["path"].as_str().unwrap());
        assert_eq!(fs::read_to_string(path).unwrap(), format!("// {name}\n"));
    }
}

#[test]
fn compile_commands_name_files_as_an_editor_does() {
    let folder = two_programs();
    let printed = stdout_of(&mut without_driver(
        &folder,
        "compile-commands --program edges",
    ));
    let commands: Vec<serde_json::Value> = serde_json::from_str(&printed).unwrap();
    let files: Vec<_> = commands
        .iter()
        .map(|command| command["file"].as_str())
        .collect();
    let expected = ["src/edges.cl", "in c/common.h"].map(|name| folder.path(name));
    assert_eq!(files, expected.each_ref().map(|path| path.to_str()));
}

#[test]
fn depfile_keeps_the_colon_of_a_drive() {
    let folder = Folder::with(&[("k.cl", "#include <h.h>\n"), ("inc/h.h", "")]);
    let mut expand = without_driver(&folder, "expand k.cl -o k.txt --depfile k.d -I");
    stdout_of(expand.arg(folder.path("inc")));
    let header = folder
        .path("inc/h.h")
        .display()
        .to_string()
        .replace(' ', "\\ ");
    assert_has(fs::read_to_string(folder.path("k.d")).unwrap(), &header);
}
