//! The archive as a file.

use opencl_program::{Archive, BuildOptions, ErrorKind, ProgramBuilder};
use opencl_tests::mock::Mock;
use opencl_tests::{Folder, assert_has, run, uncached};
use std::fs;

/// Written by the first release, on the mock driver. It must never change.
const VERSION_1: &[u8] = include_bytes!("../../fixtures/version-1.clar");

#[test]
fn version_1_opens_whole() {
    let archive = Archive::from_bytes(VERSION_1).unwrap();
    assert_eq!(
        archive.options().to_string(),
        "-cl-mad-enable -D N=2 -UOLD -I include"
    );
    assert_eq!(
        archive.files().map(|(name, _)| name).collect::<Vec<_>>(),
        ["k.cl", "include/v.h"]
    );
    let binary = &archive.binaries()[0];
    assert_eq!(
        (binary.device(), binary.platform(), binary.driver_version()),
        ("mock device 0", "Mock", "1")
    );
    assert_eq!(
        archive.builder().to_string(),
        "k.cl -cl-mad-enable -D N=2 -UOLD -I include [device mock device 0]"
    );

    let mock = Mock::new(&[]);
    // SAFETY: it is our own file.
    let loaded = unsafe { archive.builder_with_binaries() }
        .build(&mock.context())
        .unwrap();
    assert_eq!((run(&loaded), mock.count("compiles")), (42, 0));
    assert_eq!(
        loaded
            .kernel("k")
            .unwrap()
            .arg_info(0, opencl_program::arg_info::TypeName)
            .unwrap(),
        "int*"
    );
    assert_eq!(
        run(&archive
            .builder()
            .cache(mock.folder.cache())
            .build(&mock.context())
            .unwrap()),
        42
    );
}

#[test]
fn every_truncation_and_changed_byte_is_an_error() {
    let refused = |bytes: &[u8]| {
        assert_eq!(
            Archive::from_bytes(bytes).unwrap_err().kind(),
            ErrorKind::Archive
        )
    };
    for at in 0..VERSION_1.len() {
        refused(&VERSION_1[..at]);
        let mut changed = VERSION_1.to_vec();
        for value in (0..=u8::MAX).filter(|&value| value != VERSION_1[at]) {
            changed[at] = value;
            refused(&changed);
        }
    }
    refused(&[VERSION_1, b"\n"].concat());
}

#[test]
fn files_that_are_no_archive_are_refused_by_cause() {
    let folder = Folder::with(&[("text", "kernel void k() {} // and so on"), ("empty", "")]);
    folder.write("newer", [&VERSION_1[..8], &[2], &VERSION_1[9..]].concat());
    folder.write(
        "greedy",
        [&VERSION_1[..12], &[0xff; 8], &VERSION_1[20..]].concat(),
    );
    folder.fifo("fifo");
    let cases = [
        ("text", "not an archive"),
        ("empty", "not an archive"),
        ("newer", "format version 2"),
        ("greedy", "it claims 18446744073709551615 bytes"),
        ("fifo", "not a regular file"),
        ("none", "No such file"),
    ];
    for (name, cause) in cases {
        assert_has(Archive::open(folder.path(name)).unwrap_err(), cause);
    }
}

#[test]
fn saving_replaces_the_file_whole_and_follows_a_link() {
    let folder = Folder::with(&[("real", "old")]);
    opencl_tests::unix::symlink("real", folder.path("link"));
    fs::hard_link(folder.path("real"), folder.path("reader")).unwrap();
    let configuration = ProgramBuilder::new()
        .define("A", 1)
        .header("h.h", "text")
        .driver_includes(true);
    let archive = Archive::new(&configuration).unwrap();
    archive.save(folder.path("link")).unwrap();
    assert_eq!(
        Archive::open(folder.path("real")).unwrap().builder(),
        configuration
    );
    assert_eq!(
        fs::read(folder.path("reader")).unwrap(),
        b"old",
        "the old file was never written to"
    );
    assert!(
        archive.save(folder.fifo("fifo")).is_err()
            && archive.save(folder.path("no/folder")).is_err()
    );
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4);
}

#[test]
fn what_cannot_stand_alone_is_not_archived() {
    assert_has(
        Archive::new(&uncached().source("k.cl", "#include NAME")).unwrap_err(),
        "k.cl:1 has an `#include` through a macro",
    );
    // SAFETY: no driver gets it.
    assert_has(
        Archive::new(&uncached().options(&unsafe { BuildOptions::new().unchecked("x") }))
            .unwrap_err(),
        "unchecked",
    );
}

#[test]
fn define_added_later_can_switch_off_a_guarded_header() {
    let builder = uncached()
        .header("a.h", "#ifndef A\n#define A\n#include <b.h>\n#endif")
        .header("b.h", "#ifndef B\n#define B\nbody\n#endif");
    let archive = Archive::new(&builder.source("k.cl", "#include <a.h>\n#include <b.h>")).unwrap();
    let text = String::from_utf8(
        archive
            .builder()
            .define("A", 1)
            .resolve()
            .unwrap()
            .text()
            .to_vec(),
    )
    .unwrap();
    assert!(
        text.find("#line 2 \"k.cl\"").unwrap() < text.find("body").unwrap(),
        "{text}"
    );
}

#[test]
fn archived_text_is_not_decoded_again() {
    // Once decoded, each of these still starts like a byte order mark.
    let sources: [&[u8]; 3] = [
        b"\xef\xbb\xbf\xef\xbb\xbfx",
        b"\xef\xbb\xbf\xff\xfexy",
        b"\xfe\xff\xfe\xff\xfe\xff\x00x",
    ];
    for source in sources {
        let builder = uncached().source("k.cl", source);
        let restored = Archive::new(&builder).unwrap().builder();
        assert_eq!(
            restored.resolve().unwrap().text(),
            builder.resolve().unwrap().text()
        );
    }
}
