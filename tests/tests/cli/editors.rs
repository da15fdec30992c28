//! Vim's quickfix list and clangd, set up as the manual says.

use crate::language_server::LanguageServer;
use crate::{recipe, tool, two_programs, without_driver};
use opencl_program::Context;
use opencl_tests::{Folder, assert_has, hashcat, need, provided, root, stdout_of};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

const NONE: [&str; 0] = [];

#[test]
#[cfg_attr(wine, ignore = "it needs Vim for Windows")]
fn vims_quickfix_lands_on_each_error() {
    need!(Context::for_default_device());
    let folder = two_programs();
    folder.write(
        "in c/common.h",
        "\n\n\tint one(void) { return undeclared; }",
    );
    folder.write(
        "src/second.cl",
        "kernel void k(void) {\n  /* é */ also_undeclared;\n}",
    );
    let script = "\
        function Place()\n\
          return expand('%') .. ':' .. line('.') .. ':' .. expand('<cword>')\n\
        endfunction\n\
        make\n\
        let places = [len(getqflist()), Place()]\n\
        cnext\n\
        call writefile(places + [Place()], 'places')\n\
        qall!\n";
    folder.write("script.vim", recipe("vim") + script);
    let arguments = "-N -u NONE -i NONE -n -es -S script.vim";
    stdout_of(need!(tool("vim", &folder)).args(arguments.split(' ')));
    assert_eq!(
        fs::read_to_string(folder.path("places")).unwrap(),
        "2\nin c/common.h:3:undeclared\nsrc/second.cl:2:also_undeclared\n"
    );
}

/// clangd on what `clprog` prints with these arguments, and the files that have an entry.
fn clangd(folder: &Folder, arguments: &str) -> Result<(LanguageServer, Vec<PathBuf>), String> {
    let database = stdout_of(&mut without_driver(folder, arguments));
    folder.write("compile_commands.json", &database);
    let entries: Vec<Value> = serde_json::from_str(&database).unwrap();
    let files = entries
        .iter()
        .map(|entry| entry["file"].as_str().unwrap().into());
    let mut command = tool("clangd", folder)?;
    // It would leave large files behind when it is killed.
    command.arg("--pch-storage=memory");
    command.args([
        "--background-index=false",
        "--enable-config=false",
        "--clang-tidy=false",
    ]);
    Ok((LanguageServer::start(&mut command), files.collect()))
}

/// A folder with a copy of each file under `original`.
fn copy_of(original: &Path, keep: impl Fn(&str) -> bool) -> Folder {
    let folder = Folder::with(&[]);
    let mut waiting = vec![original.to_owned()];
    while let Some(path) = waiting.pop() {
        let name = path.strip_prefix(original).unwrap().to_str().unwrap();
        if path.is_dir() {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if keep(name) {
            folder.write(name, fs::read(&path).unwrap());
        }
    }
    folder
}

#[test]
#[cfg_attr(wine, ignore = "it needs clangd for Windows")]
fn clangd_completes_and_navigates_in_the_second_file_of_nbody() {
    let folder = copy_of(&root().join("opencl-program/examples/nbody"), |_| true);
    let (mut server, files) = need!(clangd(&folder, "compile-commands"));
    assert_eq!(files.len(), 3);
    for file in &files {
        assert_eq!(server.open(file), NONE, "{file:?}");
    }
    let second = &files[1];
    assert!(second.ends_with("kernels/advance.cl"));
    let definition = server.ask("textDocument/definition", second, "pull(");
    assert_has(&definition[0]["uri"], "/kernels/forces.cl");
    let definition = server.ask("textDocument/definition", second, "Body *");
    assert_has(&definition[0]["uri"], "/kernels/include/body.h");
    let completions = server.ask("textDocument/completion", second, "->velocity");
    assert_has(&completions["items"], "\"mass\"");
}

#[test]
#[cfg_attr(wine, ignore = "it needs clangd for Windows")]
fn clangd_sees_the_defines_of_the_chosen_program_and_real_errors() {
    let folder = two_programs();
    folder.write("in c/common.h", "int one(void) { return N; }");
    folder.write(
        "src/first.cl",
        "#include <common.h>\n#include \"needs_one.h\"",
    );
    folder.write("src/needs_one.h", "int twice(int x) { return x << one(); }");
    let (mut server, files) = need!(clangd(&folder, "compile-commands --options -cl-nv-verbose"));
    for name in ["src/second.cl", "src/needs_one.h", "in c/common.h"] {
        let file = files.iter().find(|file| file.ends_with(name)).unwrap();
        assert_eq!(server.open(file), NONE, "{name}");
    }

    let (mut server, files) = need!(clangd(&folder, "compile-commands --program edges"));
    assert_eq!(
        server.open(&files[1]),
        ["1: Use of undeclared identifier 'N'"]
    );
}

#[test]
#[cfg_attr(wine, ignore = "it needs clangd for Windows")]
fn clangd_finds_nothing_wrong_in_code_for_vendors() {
    let source = "#if defined(cl_amd_media_ops)\n#define LANES amd_only(64)\n#elif defined(__NV_CL_C_VERSION)\n\
                  #define LANES 32\n#endif\nkernel void k(global int *o) { *o = LANES; }";
    let folder = Folder::with(&[("k.cl", source)]);
    let (mut server, files) = need!(clangd(&folder, "compile-commands k.cl"));
    assert_eq!(server.open(&files[0]), NONE);
}

#[test]
#[cfg_attr(wine, ignore = "it needs clangd for Windows")]
fn clangd_finds_nothing_wrong_in_darktable() {
    let folder = copy_of(&need!(provided("OPENCL_TEST_DARKTABLE")), |_| true);
    let list = fs::read_to_string(folder.path("programs.conf")).unwrap();
    let mut manifest = String::new();
    for file in list.lines().filter_map(|line| line.split_once(".cl ")) {
        manifest += &format!("programs.{0}.files = ['{0}.cl']\n", file.0);
    }
    folder.write("clprog.toml", manifest);
    let (mut server, files) = need!(clangd(&folder, "compile-commands"));
    assert!(files.len() > 36, "{files:?}");
    for file in &files {
        assert_eq!(server.open(file), NONE, "{file:?}");
    }
}

#[test]
#[cfg_attr(wine, ignore = "it needs clangd for Windows")]
fn clangd_follows_hashcats_includes_through_macros() {
    let is_needed = |name: &str| name.starts_with("inc_") || name == "m00000_a3-pure.cl";
    let folder = copy_of(&need!(provided("OPENCL_TEST_HASHCAT")), is_needed);
    let options = hashcat::options(Path::new(".")).join("~");
    let arguments = format!("compile-commands m00000_a3-pure.cl --options {options}");
    let (mut server, files) = need!(clangd(&folder, &arguments));
    assert!(files.iter().any(|file| file.ends_with("inc_hash_md5.cl")));
    for file in &files {
        assert_eq!(server.open(file), NONE, "{file:?}");
    }
}
