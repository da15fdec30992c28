//! `expand` and `pack`, and what a project in C does with them.

use crate::{json, json_lines, recipe, tool, two_programs, within, without_driver};
use opencl_program::{Archive, Cache, Context};
use opencl_tests::unix::{mode_of, set_mode};
use opencl_tests::{Folder, assert_has, c, eventually, failure_of, need, run, stdout_of};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

fn c_host(folder: &Folder) -> Result<PathBuf, String> {
    let source = folder.write("run.c", include_str!("../../hosts/run.c"));
    let mut compiler = c::compiler(0)?;
    compiler.arg("-I").arg(c::headers()?).arg(source);
    stdout_of(
        compiler
            .args(["-l:libOpenCL.so.1", "-o"])
            .arg(folder.path("run")),
    );
    Ok(folder.path("run"))
}

#[test]
#[cfg_attr(wine, ignore = "it needs a C compiler for Windows")]
fn c_program_runs_the_expanded_text_and_the_extracted_binary() {
    let context = need!(Context::for_default_device());
    let project = two_programs();
    let elsewhere = Folder::with(&[]);
    let host = need!(c_host(&elsewhere));

    let expand = || without_driver(&project, "expand --program blur");
    elsewhere.write("text.cl", stdout_of(&mut expand()));
    let expanded = json(&mut expand());
    assert_eq!(expanded["options"], "-cl-std=CL1.2");
    stdout_of(&mut within(&project, "build --program blur -o blur.clar"));
    let mut extract = without_driver(&project, "extract blur.clar -o");
    let extracted = json(extract.arg(elsewhere.path("out")));
    let binary = extracted["binaries"][0]["path"].as_str().unwrap();
    let is_nvidia = context.platform().name().contains("NVIDIA");
    assert_eq!(binary.ends_with(".ptx"), is_nvidia, "{binary}");
    drop(project);

    for (kind, file) in [("source", "text.cl"), ("binary", binary)] {
        let mut command = Command::new(&host);
        command.args([kind, file, context.device().name(), "-cl-std=CL1.2"]);
        assert_eq!(stdout_of(command.current_dir(elsewhere.path(""))), "42\n");
    }
}

#[test]
fn archive_that_was_packed_with_no_driver_builds_without_its_files() {
    let context = need!(Context::for_default_device());
    let folder = two_programs();
    let packed = json(&mut without_driver(
        &folder,
        "pack --program blur -DN=4 -o k.clar",
    ));
    assert_eq!(packed["files"].as_array().unwrap().len(), 3);
    let archive = Archive::open(folder.path("k.clar")).unwrap();
    drop(folder);
    assert_eq!(archive.binaries(), []);
    let program = archive.builder().cache(Cache::off()).build(&context);
    assert_eq!(run(&program.unwrap()), 10);
}

#[test]
fn expand_keeps_every_byte() {
    let folder = Folder::with(&[]);
    folder.write("k.cl", b"\x0c constant char c[] = \"\xe9\";");
    let printed = without_driver(&folder, "expand k.cl").output().unwrap();
    assert_eq!(
        printed.stdout,
        b"#line 1 \"k.cl\"\n\x0c constant char c[] = \"\xe9\";\n"
    );
    let printed = failure_of(&mut without_driver(&folder, "expand k.cl --json"), 0);
    assert_has(printed, "warning: JSON has U+FFFD");
}

#[test]
fn program_that_needs_other_files_is_refused_and_nothing_is_written() {
    let folder = Folder::with(&[
        ("next.cl", "#include_next <h.h>"),
        ("gone.cl", "#include <h.h>"),
    ]);
    for command in ["expand", "pack"] {
        for (file, cause) in [
            ("next.cl", "#include_next"),
            ("gone.cl", "cannot find `h.h`"),
        ] {
            let fail = |more: &str| {
                let arguments = format!("{command} {file} -o out --depfile out.d{more}");
                failure_of(&mut without_driver(&folder, &arguments), 1)
            };
            assert_has(fail(""), cause);
            let line = json_lines(&fail(" --json")).remove(0);
            assert_eq!(line["ok"], false);
            assert_has(&line["error"], cause);
            assert!(!folder.path("out").exists() && !folder.path("out.d").exists());
        }
    }
}

#[test]
fn output_never_replaces_an_input() {
    let folder = two_programs();
    for command in ["expand", "pack"] {
        for input in [
            "clprog.toml",
            "./src/second.cl",
            "in~c/common.h",
            "src/edges.cl",
        ] {
            for flags in ["-o", "-o out --depfile"] {
                let arguments = format!("{command} --program blur {flags} {input}");
                let printed = failure_of(&mut without_driver(&folder, &arguments), 2);
                assert_has(printed, "not overwritten");
            }
        }
    }
}

#[test]
fn archive_never_replaces_a_source_and_no_output_outlives_its_depfile() {
    let folder = two_programs();
    let fail = |arguments| failure_of(&mut without_driver(&folder, arguments), 2);
    assert_has(
        fail("pack -o src/first.cl src/edges.cl"),
        "is not an archive",
    );
    for arguments in [
        "pack src/edges.cl -o out --depfile no/folder",
        "expand src/edges.cl -o out --depfile out",
    ] {
        fail(arguments);
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn only_an_earlier_output_of_the_same_kind_is_replaced() {
    let folder = two_programs();
    let own_files = [
        ("mine.cl", "kernel void mine(void) {}\n"),
        ("notes", "to do: all of it\n"),
        ("Makefile", "all: k.cl\n\tclprog check k.cl\n"),
    ];
    for (name, text) in own_files {
        folder.write(name, text);
        for flags in ["expand -o", "pack -o", "expand -o out --depfile"] {
            let printed = failure_of(
                &mut without_driver(&folder, &format!("{flags} {name} src/edges.cl")),
                2,
            );
            assert_has(printed, "was not overwritten");
            assert_eq!(fs::read_to_string(folder.path(name)).unwrap(), text);
        }
    }
    for (program, word) in [
        ("edges", "edges.cl"),
        ("blur", "second.cl"),
        ("edges", "edges.cl"),
    ] {
        stdout_of(&mut without_driver(
            &folder,
            &format!("expand --program {program} -o out.cl --depfile out.d"),
        ));
        for name in ["out.cl", "out.d"] {
            assert_has(fs::read_to_string(folder.path(name)).unwrap(), word);
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "only Unix has modes")]
fn output_that_is_replaced_keeps_its_mode() {
    let folder = two_programs();
    let outputs = ["out", "out.d"].map(|name| folder.write(name, ""));
    for path in &outputs {
        set_mode(path, 0o600);
    }
    let arguments = "expand --program blur -o out --depfile out.d";
    stdout_of(&mut without_driver(&folder, arguments));
    for path in outputs {
        assert!(fs::metadata(&path).unwrap().len() > 0);
        assert_eq!(mode_of(path), 0o600);
    }
}

#[test]
#[cfg_attr(wine, ignore = "it needs make and ninja for Windows")]
fn make_and_ninja_rebuild_exactly_when_they_should() {
    for (name, language, file) in [
        ("make", "make", "Makefile"),
        ("ninja", "ninja", "build.ninja"),
    ] {
        let folder = two_programs();
        folder.write(file, recipe(language));
        let mut command = need!(tool(name, &folder));
        let mut rebuilds = || stdout_of(&mut command).contains("clprog expand");
        let modified = |name| fs::metadata(folder.path(name)).unwrap().modified().unwrap();
        // A file's time moves in steps of some milliseconds.
        let save = |name, text: String| {
            eventually(|| {
                folder.write(name, &text);
                modified(name) > modified("blur.expanded.cl")
            })
        };
        let read = |name| fs::read_to_string(folder.path(name)).unwrap();
        assert_eq!([rebuilds(), rebuilds()], [true, false], "{name}");

        save("src/edges.cl", "// Another program's.".to_owned());
        assert!(!rebuilds(), "{name}");
        for input in [
            "src/first.cl",
            "src/second.cl",
            "in c/common.h",
            "clprog.toml",
        ] {
            save(input, read(input).replace("20", "21") + "\n");
            assert_eq!([rebuilds(), rebuilds()], [true, false], "{name} {input}");
        }
        assert_has(read("blur.expanded.cl"), "#define N 21");

        let depfile = if name == "make" {
            "blur.d"
        } else {
            "blur.expanded.cl.d"
        };
        fs::remove_file(folder.path(depfile)).unwrap();
        assert_eq!([rebuilds(), rebuilds()], [true, false], "{name}");

        // The program takes a new header, and the old one is deleted.
        folder.write("src/new.h", "");
        save("src/first.cl", "#include \"new.h\"".to_owned());
        fs::remove_file(folder.path("in c/common.h")).unwrap();
        assert_eq!([rebuilds(), rebuilds()], [true, false], "{name}");
        save("src/new.h", "// Edited.".to_owned());
        assert_eq!([rebuilds(), rebuilds()], [true, false], "{name}");
    }
}
