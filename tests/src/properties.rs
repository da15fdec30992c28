//! What must hold for any input to our parsers. The fuzzers and the seeded tests both call these.

use opencl_program::{Archive, BuildOptions, Manifest, ProgramBuilder, Severity};
use std::fs;

fn assert_printable(text: &str) {
    assert!(
        !text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'),
        "{text:?}"
    );
}

/// `data` is a source and the headers `a`, `b` and so on, parted by the byte 1.
pub fn includes(data: &[u8]) {
    // An absolute include would read this machine's files. Macros can still spell one, but hardly
    // one that exists.
    if data
        .windows(2)
        .any(|pair| matches!(pair, [b'"' | b'<', b'/' | b'\\']))
        || data.starts_with(b"\xff")
        || data.starts_with(b"\xfe")
    {
        return;
    }
    let mut parts = data.split(|&byte| byte == 1);
    let builder = ProgramBuilder::new()
        .source("k", parts.next().unwrap_or_default())
        .define("D", 1);
    let builder = parts
        .zip('a'..='f')
        .fold(builder, |builder, (text, name)| builder.header(name, text));
    match builder.resolve() {
        Err(error) => assert_printable(&error.to_string()),
        Ok(resolved) => {
            assert!(!resolved.text().contains(&0) && resolved.text().ends_with(b"\n"));
            for diagnostic in resolved
                .diagnostics("<kernel>:5:2: error: x\n<kernel>:14:900: note: y\na:2:1: warning: z")
            {
                assert_printable(&diagnostic.to_string());
            }
            if let Ok(archive) = Archive::new(&builder) {
                let restored = Archive::from_bytes(&archive.to_bytes().unwrap())
                    .unwrap()
                    .builder()
                    .resolve()
                    .unwrap();
                assert!(
                    restored.text() == resolved.text(),
                    "an archive changed the text"
                );
            }
        }
    }
}

/// `data` is an option string, and also a macro's value.
pub fn options(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    if let Ok(resolved) = ProgramBuilder::new()
        .source("k", "end")
        .define("A", &*text)
        .resolve()
    {
        let lines: Vec<&[u8]> = resolved.text().split(|&byte| byte == b'\n').collect();
        assert!(
            lines.len() == 5 && !lines[1].trim_ascii_end().ends_with(b"\\"),
            "a value left its line"
        );
    }
    match text.parse::<BuildOptions>() {
        Err(error) => assert_printable(&error.to_string()),
        Ok(options) => assert_eq!(
            options.to_string().parse::<BuildOptions>().unwrap(),
            options
        ),
    }
}

/// `data` is a build log.
pub fn logs(data: &[u8]) {
    let builder = ProgramBuilder::new()
        .header("h.h", "\tcafé 日本 x\n\x1b[0m\n")
        .source("k.cl", b"a\xe9 b\n#include <h.h>\n".to_vec());
    let log = String::from_utf8_lossy(data);
    let diagnostics = builder.resolve().unwrap().diagnostics(&log);
    diagnostics
        .iter()
        .for_each(|diagnostic| assert_printable(&diagnostic.to_string()));
    if !log.contains(':') {
        let kept: Vec<&str> = diagnostics
            .iter()
            .map(|diagnostic| diagnostic.message())
            .collect();
        assert_eq!(
            kept,
            log.lines()
                .map(str::trim_end)
                .filter(|line| !line.is_empty())
                .collect::<Vec<_>>()
        );
        assert!(
            diagnostics.iter().all(|diagnostic| matches!(
                diagnostic.severity(),
                Severity::Info | Severity::Error
            ))
        );
    }
}

/// `data` is an archive's payload. It gets a sound frame, as a forger would give it.
pub fn archive(data: &[u8]) {
    assert!(Archive::from_bytes(data).is_err() || data.starts_with(b"\x89CLPROG"));
    let mut bytes = [
        &b"\x89CLPROG\n\x01\0\0\0"[..],
        &(data.len() as u64).to_le_bytes(),
        data,
    ]
    .concat();
    bytes.extend(blake3::hash(&bytes).as_bytes());
    let Ok(archive) = Archive::from_bytes(&bytes) else {
        return;
    };
    assert_eq!(
        Archive::from_bytes(&archive.to_bytes().unwrap()).unwrap(),
        archive
    );
    match archive.builder().without_includes().resolve() {
        Ok(resolved) => assert!(resolved.files().is_empty(), "an archive read a file"),
        Err(error) => assert_printable(&error.to_string()),
    }
}

/// `data` is a `clprog.toml`, beside `a.cl`, `b.cl` and `inc/h.h`.
pub fn manifest(data: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("inc")).unwrap();
    for (name, text) in [
        ("a.cl", &b"#include <h.h>"[..]),
        ("b.cl", b""),
        ("inc/h.h", b""),
        ("clprog.toml", data),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let manifest = match Manifest::open(folder.path().join("clprog.toml")) {
        Ok(manifest) => manifest,
        Err(error) => {
            let place = error
                .diagnostics()
                .first()
                .and_then(|mistake| mistake.location());
            assert!(place.is_some(), "no line is named: {error}");
            return assert_printable(&error.to_string());
        }
    };
    // Other paths would read this machine's files.
    let stays_inside = !data.iter().any(|byte| matches!(byte, b'/' | b'\\'));
    for (name, builder) in manifest.programs() {
        assert_eq!(manifest.program(name).unwrap(), *builder);
        if stays_inside && let Err(error) = builder.resolve() {
            assert_printable(&error.to_string());
        }
    }
}
