//! `extract`, on archives from anyone.

use crate::{json, on, without_driver};
use opencl_program::{Archive, ProgramBuilder};
use opencl_tests::mock::{Mock, source};
use opencl_tests::unix::symlink;
use opencl_tests::{Folder, assert_has, failure_of, stdout_of};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Saves `k.clar`, with a source of each name. Its text is a comment with its position.
fn save_archive(folder: &Folder, names: &[&str]) {
    let mut builder = ProgramBuilder::new();
    for (position, name) in names.iter().enumerate() {
        builder = builder.source(*name, format!("// {position}\n"));
    }
    Archive::new(&builder)
        .unwrap()
        .save(folder.path("k.clar"))
        .unwrap();
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else {
        return vec![path.to_owned()];
    };
    entries
        .flat_map(|entry| files_under(&entry.unwrap().path()))
        .collect()
}

#[test]
fn every_file_is_written_inside_the_folder_whatever_its_name() {
    let folder = Folder::with(&[]);
    let absolute = folder.path("absolute").display().to_string();
    let long = "é".repeat(400);
    let deep = "d/".repeat(3000) + "k.cl";
    let names = [
        "../up",
        "../../up",
        "a/../../../up",
        &absolute,
        r"..\..\up",
        r"C:\up",
        "",
        ".",
        "..",
        "/",
        ".. /up",
        "same",
        "same",
        "SAME",
        "same-2",
        "same/below",
        "nul\0\x1b[2J",
        &long,
        &deep,
    ];
    save_archive(&folder, &names);
    let listed = json(&mut without_driver(&folder, "extract k.clar -o 1/2/3/out"));

    for (position, name) in names.iter().enumerate() {
        let file = &listed["files"][position];
        assert_eq!(file["name"], *name);
        let text = fs::read_to_string(folder.path(file["path"].as_str().unwrap()));
        assert_eq!(text.unwrap(), format!("// {position}\n"), "{name:?}");
    }
    assert_eq!(files_under(&folder.path("1/2/3/out")).len(), names.len());
    assert_eq!(files_under(&folder.path("")).len(), names.len() + 1);
}

#[test]
#[cfg_attr(windows, ignore = "Wine makes no symbolic links")]
fn link_in_the_folder_is_never_followed() {
    for (link, target) in [("out/sub", "../kept"), ("out/sub/k.cl", "../../kept/k.cl")] {
        let folder = Folder::with(&[("kept/k.cl", "mine")]);
        save_archive(&folder, &["first.cl", "sub/k.cl"]);
        fs::create_dir_all(folder.path(link).parent().unwrap()).unwrap();
        symlink(target, folder.path(link));
        let mut extract = without_driver(&folder, "extract k.clar -o out --force");
        assert_has(failure_of(&mut extract, 2), "is a link");
        assert_eq!(fs::read(folder.path("kept/k.cl")).unwrap(), b"mine");
        assert!(!folder.path("out/first.cl").exists());
    }
}

#[test]
fn file_that_differs_is_replaced_only_by_force() {
    let folder = Folder::with(&[("kept.cl", "mine")]);
    save_archive(&folder, &["first.cl", "k.cl"]);
    fs::create_dir(folder.path("out")).unwrap();
    fs::hard_link(folder.path("kept.cl"), folder.path("out/k.cl")).unwrap();
    let extract = || without_driver(&folder, "extract k.clar -o out");
    assert_has(failure_of(&mut extract(), 2), "only `--force` replaces it");
    assert_eq!(files_under(&folder.path("out")).len(), 1);

    stdout_of(extract().arg("--force"));
    assert_eq!(fs::read(folder.path("out/k.cl")).unwrap(), b"// 1\n");
    assert_eq!(fs::read(folder.path("kept.cl")).unwrap(), b"mine");

    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
    let path = folder.path("out/k.cl");
    let file = fs::File::options().write(true).open(&path);
    file.unwrap().set_modified(long_ago).unwrap();
    stdout_of(&mut extract());
    let modified = fs::metadata(path).unwrap().modified().unwrap();
    assert_eq!(modified, long_ago, "a file that is the same is left alone");
}

#[test]
fn extracted_sources_still_find_each_other() {
    let folder = Folder::with(&[("src/k.cl", "#include \"../h.h\""), ("h.h", "header")]);
    let mut pack = without_driver(&folder, "pack k.cl -o ../k.clar");
    stdout_of(pack.current_dir(folder.path("src")));
    stdout_of(&mut without_driver(&folder, "extract k.clar -o out"));
    fs::remove_file(folder.path("h.h")).unwrap();
    let text = stdout_of(&mut without_driver(&folder, "expand out/_/k.cl"));
    assert_has(text, "header");
}

#[test]
fn each_binary_is_named_after_its_device() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    stdout_of(&mut on(&mock, "build k.cl -o k.clar", ""));
    stdout_of(&mut on(&mock, "build k.clar -o k.clar", "name=Other"));
    stdout_of(&mut on(&mock, "extract k.clar -o out", ""));
    let archive = Archive::open(mock.folder.path("k.clar")).unwrap();
    let written = ["out/mock_device_0.bin", "out/mock_device_0-2.bin"]
        .map(|name| fs::read(mock.folder.path(name)).unwrap());
    let codes: Vec<_> = archive.binaries().iter().map(|own| own.code()).collect();
    assert_eq!(codes, written);

    let printed = failure_of(&mut on(&mock, "extract k.cl -o none", ""), 1);
    assert_has(printed, "not an archive");
    assert!(!mock.folder.path("none").exists());
}
