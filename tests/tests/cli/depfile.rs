//! Depfiles, as make and ninja read them.

use crate::on;
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, clprog_path, need, stdout_of};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

#[test]
#[cfg_attr(wine, ignore = "it needs make and ninja for Windows")]
fn make_rebuilds_by_the_depfile() {
    let mock = Mock::new(&[]);
    mock.folder
        .write("k.cl", source(1) + "#include \"a b/$#.h\"\n");
    let header = mock.folder.write("a b/$#.h", "\n");
    mock.folder
        .write("Makefile", "k.clar:\n\ttrue\ninclude k.d\n");
    stdout_of(&mut on(&mock, "build k.cl -o k.clar --depfile k.d", ""));
    let is_fresh = || {
        Command::new("make")
            .args(["-q", "k.clar"])
            .current_dir(mock.folder.path(""))
            .status()
            .map(|status| status.code())
    };
    assert_eq!(need!(is_fresh()), Some(0));
    fs::File::open(&header)
        .unwrap()
        .set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(5))
        .unwrap();
    assert_eq!(is_fresh().unwrap(), Some(1));
    fs::remove_file(header).unwrap();
    assert_eq!(is_fresh().unwrap(), Some(1), "a deleted header is no error");
}

/// The two tools, with a rule each that runs `clprog` on `source` and counts its runs.
struct Project<'a> {
    mock: &'a Mock,
    tool: &'static str,
}

impl<'a> Project<'a> {
    fn new(
        mock: &'a Mock,
        tool: &'static str,
        arguments: &str,
        target: &str,
    ) -> Result<Self, String> {
        crate::tool(tool, &mock.folder)?;
        let recipe = format!(
            "echo run >> runs; '{}' build {arguments} --depfile k.d 2> warnings",
            clprog_path().display()
        );
        mock.folder
            .write("Makefile", format!("{target}:\n\t{recipe}\n-include k.d\n"));
        mock.folder.write(
            "build.ninja",
            format!("rule cl\n  command = {recipe}\n  depfile = k.d\nbuild {target}: cl\n"),
        );
        mock.folder.write("runs", "");
        Ok(Self { mock, tool })
    }

    /// Runs the tool, and returns whether it ran `clprog`.
    fn rebuilds(&self) -> bool {
        let mut command = Command::new(self.tool);
        self.mock.prepare(&mut command, "");
        stdout_of(&mut command);
        let runs = self.read("runs");
        self.mock.folder.write("runs", "");
        !runs.is_empty()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.mock.folder.path(name)).unwrap()
    }
}

fn touch(path: &Path) {
    let later = SystemTime::now() + Duration::from_secs(5);
    fs::File::open(path).unwrap().set_modified(later).unwrap();
}

#[test]
#[cfg_attr(wine, ignore = "it needs make and ninja for Windows")]
fn folder_with_an_equals_sign_or_a_tilde_is_followed() {
    for (tool, folder) in [
        ("make", "a=b"),
        ("ninja", "a=b"),
        ("make", "./~"),
        ("ninja", "./~"),
    ] {
        let mock = Mock::new(&[]);
        mock.folder
            .write(&format!("{folder}/k.cl"), source(1) + "#include \"h.h\"\n");
        let header = mock.folder.write(&format!("{folder}/h.h"), "\n");
        let project = need!(Project::new(
            &mock,
            tool,
            &format!("{folder}/k.cl -o k.clar"),
            "k.clar"
        ));
        assert_eq!(
            [project.rebuilds(), project.rebuilds()],
            [true, false],
            "{tool}"
        );
        touch(&header);
        assert!(project.rebuilds(), "{tool}");
    }
}

#[test]
#[cfg_attr(wine, ignore = "it needs make and ninja for Windows")]
fn headers_behind_macros_and_questions_are_followed() {
    let text = "#define H \"named.h\"\n#include H\n#if __has_include(\"asked.h\")\n#endif\n";
    for (tool, header) in [
        ("make", "named.h"),
        ("ninja", "named.h"),
        ("make", "asked.h"),
    ] {
        let mock = Mock::new(&[]);
        mock.folder.write("k.cl", source(1) + text);
        mock.folder.write("named.h", "\n");
        mock.folder.write("asked.h", "\n");
        let project = need!(Project::new(&mock, tool, "k.cl -o k.clar", "k.clar"));
        assert_eq!([project.rebuilds(), project.rebuilds()], [true, false]);
        touch(&mock.folder.path(header));
        assert!(project.rebuilds(), "{tool} {header}");
    }
}

#[test]
#[cfg_attr(wine, ignore = "it needs make and ninja for Windows")]
fn header_that_has_include_missed_is_noticed_when_it_comes() {
    let text = source(1) + "#if __has_include(\"extra/new.h\")\n#endif\n";
    for tool in ["make", "ninja"] {
        let mock = Mock::new(&[]);
        mock.folder.write("src/k.cl", &text);
        let project = need!(Project::new(&mock, tool, "src/k.cl -o k.clar", "k.clar"));
        assert_eq!([project.rebuilds(), project.rebuilds()], [true, false]);
        mock.folder.write("src/extra/new.h", "\n");
        // The clock may not have moved since the build.
        touch(&mock.folder.path("src"));
        assert!(project.rebuilds(), "{tool}");

        mock.folder.write("k.cl", &text);
        let project = need!(Project::new(&mock, tool, "k.cl", "k.d"));
        fs::remove_file(mock.folder.path("k.d")).unwrap();
        assert!(project.rebuilds() && project.rebuilds(), "{tool}");
        assert_has(project.read("warnings"), "looks in an output's folder");
    }
}

#[test]
#[cfg_attr(wine, ignore = "it needs make and ninja for Windows")]
fn target_is_never_up_to_date_when_headers_may_be_missing() {
    for tool in ["make", "ninja"] {
        for (arguments, target) in [("k.cl -o k.clar", "k.clar"), ("k.cl", "k.d")] {
            let mock = Mock::new(&[]);
            mock.folder.write("k.cl", "#define H \"h.h\"\n#include H\n");
            let project = need!(Project::new(&mock, tool, arguments, target));
            assert!(project.rebuilds() && project.rebuilds(), "{tool} {target}");
            assert_has(project.read("warnings"), "always be built again");
        }
    }
}

#[test]
#[cfg_attr(wine, ignore = "it needs make and ninja for Windows")]
fn name_that_a_tool_cannot_read_is_reported_and_never_stale() {
    for tool in ["make", "ninja"] {
        for name in ["a;b.h", "it's.h", "a&b.h", r"a\#b.h", r"a\ b.h", "a[1].h"] {
            let mock = Mock::new(&[]);
            mock.folder
                .write("k.cl", format!("{}#include \"{name}\"\n", source(1)));
            let header = mock.folder.write(name, "\n");
            let project = need!(Project::new(&mock, tool, "k.cl -o k.clar", "k.clar"));
            assert!(project.rebuilds());
            assert_has(project.read("warnings"), &format!("the name `{name}`"));
            touch(&header);
            assert!(project.rebuilds(), "{tool} {name}");
        }
    }
}
