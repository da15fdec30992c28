//! `clprog.toml`.

use opencl_program::{BuildFlag, ErrorKind, LanguageVersion, Manifest, ProgramBuilder};
use opencl_tests::{Folder, assert_has, assert_kind};

const MANIFEST: &str = r#"
[defaults]
include-dirs = ["include"] # café
options = "-cl-std=CL1.2 -DTILE=1"

[programs.nbody]
files = ["b.cl", "a.cl"]
defines = { TILE = 64, REAL = "float", FAST = true, G = 0.5, "TWICE(x)" = "2 * (x)" }

[programs.blur]
files = ["a.cl"]
include-dirs = ["own"]
options = '-cl-std=CL3.0 -cl-mad-enable -I "more headers"'
"#;

fn project() -> Folder {
    Folder::with(&[("a.cl", ""), ("b.cl", "")])
}

#[test]
fn manifest_gives_the_builders_that_one_would_write() {
    let folder = project();
    let manifest = Manifest::open(folder.write("clprog.toml", MANIFEST)).unwrap();
    let defaults = ProgramBuilder::new()
        .include_dir(folder.path("include"))
        .language(LanguageVersion::Cl1_2)
        .define("TILE", 1);
    let nbody = defaults
        .clone()
        .file(folder.path("b.cl"))
        .file(folder.path("a.cl"))
        .define("FAST", true)
        .define("G", 0.5)
        .define("REAL", "float")
        .define("TILE", 64)
        .define("TWICE(x)", "2 * (x)");
    let blur = defaults
        .file(folder.path("a.cl"))
        .include_dir(folder.path("own"))
        .language(LanguageVersion::Cl3_0)
        .flag(BuildFlag::MadEnable)
        .include_dir(folder.path("more headers"));
    let programs: Vec<_> = manifest.programs().collect();
    assert_eq!(programs, [("nbody", &nbody), ("blur", &blur)]);
    assert_eq!(manifest.program("blur").unwrap(), blur);
    assert_has(
        assert_kind(manifest.program("blurr"), ErrorKind::Manifest),
        r#"has no program `blurr`. It has ["nbody", "blur"]. Did you mean `blur`?"#,
    );
}

#[test]
fn manifest_may_be_saved_as_any_editor_saves_it() {
    let folder = project();
    let open = |bytes: &[u8]| Manifest::open(folder.write("clprog.toml", bytes));
    let clean = open(MANIFEST.as_bytes()).unwrap();
    let with_mark = format!("\u{feff}{}", MANIFEST.trim_end().replace('\n', "\r\n"));
    let utf16: Vec<u8> = with_mark
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(open(with_mark.as_bytes()).unwrap(), clean);
    assert_eq!(open(&utf16).unwrap(), clean);
    let error = open(b"\n# caf\xe9").unwrap_err();
    assert_has(&error, "not UTF-8");
    assert_has(&error, "clprog.toml:2:6");
}

#[test]
fn each_mistake_is_an_error_at_its_line() {
    let program = |line: &str| format!("[programs.p]\nfiles = [\"a.cl\"]\n{line}");
    let cases = [
        ("\n[program.p]".to_owned(), 2, "unknown key `program`"),
        (
            "[defaults]\nfiles = []".to_owned(),
            2,
            "unknown key `files`",
        ),
        (program("include_dirs = []"), 3, "`include-dirs`"),
        (program("options = [\"-w\"]"), 3, "expected a string"),
        (program("options = \"-w fast\""), 3, "fast"),
        (program("options = \"-D\""), 3, "`-D` has nothing after it"),
        (program("defines = { A = [1] }"), 3, "a string of code"),
        (program("[programs.p.defines]\nA = 1\n1B = 2"), 5, "1B"),
        (program("defines = { A = 0.5f }"), 3, "goes in quotes"),
        (program("defines = ['A=1']"), 3, "expected a table"),
        (program("include-dirs = 'a'"), 3, "expected an array"),
        (program("[programs.q]\nfiles = ['*.cl']"), 4, "patterns"),
        (program("[programs.p]"), 3, "duplicate"),
        (program("defines = { A = 1"), 3, "unclosed"),
        (program("[programs.q]"), 3, "`q` names no source"),
        (program("[programs.q]\nfiles = [\n\"no.cl\"]"), 5, "no.cl`"),
        (program("[programs.q]\nfiles = [\".\"]"), 4, "not a regular"),
        ("[programs]\np = 1".to_owned(), 2, "`[programs.NAME]`"),
    ];
    let folder = project();
    for (text, line, words) in cases {
        let path = folder.write("clprog.toml", &text);
        let error = Manifest::open(&path).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Manifest);
        let diagnostic = &error.diagnostics()[0];
        assert_has(diagnostic.message(), words);
        let location = diagnostic.location().unwrap();
        assert_eq!((location.file(), location.line()), (&*path, line), "{text}");
    }
}

#[test]
fn path_that_is_no_file_is_named() {
    let folder = project();
    for path in [folder.path("none.toml"), folder.path(""), folder.fifo("f")] {
        let error = Manifest::open(&path).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io);
        assert_has(error, &path.display().to_string());
    }
}

#[test]
fn manifest_past_its_limits_is_refused() {
    let folder = project();
    let open = |text: String| Manifest::open(folder.write("clprog.toml", text));
    let programs = |count: usize| {
        String::from_iter((0..count).map(|n| format!("[programs.p{n}]\nfiles = ['a.cl']\n")))
    };
    open(programs(2000)).unwrap();
    assert_has(open(programs(150_000)).unwrap_err(), "up to 4 MiB");
    let defaults = format!(
        "[defaults]\ndefines = {{ A = '{}' }}\n",
        "a".repeat(1 << 20)
    );
    assert_has(
        open(defaults + &programs(2000)).unwrap_err(),
        "the copies of `[defaults]`",
    );
}
