//! The manual's projects, followed block by block as a reader would.

use crate::typed::WITH_SCRIPT;
use crate::{Package, cargo, project_file, scratch};
use opencl_program::Device;
use opencl_tests::{assert_has, clprog_path, libclang, need, root, stdout_of};
use std::fs;
use std::process::Command;

/// A block of code on a page.
pub struct Block {
    language: String,
    pub text: String,
}

impl Block {
    /// Its first line is a comment with nothing but that name.
    pub fn file_name(&self) -> Option<&str> {
        let (mark, name) = self.text.lines().next()?.split_once(' ')?;
        (["//", "#"].contains(&mark) && name.contains('.') && !name.contains(' ')).then_some(name)
    }
}

pub fn blocks_of(page: &str) -> Vec<Block> {
    let text = project_file(&format!("docs/{page}"));
    let blocks = text.split("```").skip(1).step_by(2);
    let block = |block: &str| {
        let (language, text) = block.split_once('\n').unwrap();
        Block {
            language: language.to_owned(),
            text: text.to_owned(),
        }
    };
    blocks.map(block).collect()
}

/// Writes each file, and runs each command of a `console` block. Gives how many those were.
fn follow(page: &str, app: &Package) -> usize {
    let mut commands = 0;
    for block in blocks_of(page) {
        match block.file_name() {
            Some("Cargo.toml") => {
                let lines = block.text.replace("git = \"URL\"", "GIT");
                WITH_SCRIPT
                    .lines()
                    .for_each(|line| assert_has(&lines, line));
            }
            Some(name) => drop(app.folder.write(name, &block.text)),
            None if block.language == "console" => {
                for step in block.text.split("$ ").skip(1) {
                    let (command, expected) = step.split_once('\n').unwrap();
                    run(app, command, expected);
                    commands += 1;
                }
            }
            None => {}
        }
    }
    commands
}

fn run(app: &Package, line: &str, expected: &str) {
    let variable = line.strip_suffix("cargo run").unwrap().trim();
    let mut command = app.cargo("run -q");
    command.env("OPENCL_PROGRAM_CACHE", app.folder.path("cache"));
    let output = command.envs(variable.split_once('=')).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let should_fail = expected.starts_with("Error");
    assert_eq!(!output.status.success(), should_fail, "{line}: {printed}");
    assert!(!printed.contains("warning"), "{line}: {printed}");
    let mut rest = printed.as_str();
    for part in expected.split("...").map(str::trim) {
        let found = rest.split_once(part);
        rest = found
            .unwrap_or_else(|| panic!("{line} lacks {part:?}: {printed}"))
            .1;
    }
}

#[test]
fn tutorial_does_what_it_says() {
    need!(Device::preferred());
    need!(libclang());
    let app = Package::new(WITH_SCRIPT, &[]);
    assert_eq!(follow("tutorial.md", &app), 7);

    // Its last step: the executable needs no other file.
    let cache = app.folder.path("cache");
    fs::remove_dir_all(app.folder.path("kernels")).unwrap();
    let mut alone = Command::new(scratch("outside/debug/app"));
    let printed = stdout_of(alone.env("OPENCL_PROGRAM_CACHE", cache));
    assert_has(printed, "6.0, 7.0]");
}

#[test]
fn family_runs_and_ships_without_its_source() {
    need!(Device::preferred());
    need!(libclang());
    let app = Package::new(WITH_SCRIPT, &[]);
    assert_eq!(follow("families.md", &app), 1);

    follow("shipping.md", &app);
    let mut blocks = blocks_of("shipping.md").into_iter();
    let line = blocks
        .find(|block| block.text.contains("--no-source"))
        .unwrap()
        .text;
    let mut clprog = Command::new(clprog_path());
    clprog.args(line.split_whitespace().skip(1));
    stdout_of(clprog.current_dir(app.folder.path("")));
    let main = "mod kernels { include!(concat!(env!(\"OUT_DIR\"), \"/kernels.rs\")); }\nmod load;\n\
                fn main() { load::load(&opencl_program::Context::for_default_device().unwrap()).unwrap(); }";
    app.folder.write("src/main.rs", main);
    stdout_of(&mut app.cargo("run -q"));
}

#[test]
fn every_block_that_rustdoc_ignores_is_a_file_of_a_tested_project() {
    let tested = [
        "tutorial.md",
        "typed-kernels.md",
        "families.md",
        "shipping.md",
    ];
    for entry in fs::read_dir(root().join("docs")).unwrap() {
        let page = entry.unwrap().file_name().into_string().unwrap();
        if !page.ends_with(".md") {
            continue;
        }
        for block in blocks_of(&page) {
            let is_tested = tested.contains(&&*page) && block.file_name().is_some();
            assert!(
                block.language != "rust,ignore" || is_tested,
                "{page}: {}",
                block.text
            );
        }
    }
}

/// Rustdoc checks that an item exists, but not a heading on its page.
#[test]
fn links_of_the_manual_work_in_rustdoc() {
    let line = "doc -q --locked --no-deps --lib --no-default-features --features codegen,half -p opencl-program";
    stdout_of(&mut cargo(line, root()));
    let manual = scratch("outside/doc/opencl_program/manual");
    let mut links_to_headings = 0;
    for entry in fs::read_dir(manual).unwrap() {
        let folder = entry.unwrap().path();
        let Ok(page) = fs::read_to_string(folder.join("index.html")) else {
            continue;
        };
        let (_, text) = page.split_once("class=\"docblock\"").unwrap();
        for rest in text.split("href=\"").skip(1) {
            let link = rest.split('"').next().unwrap();
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            if !link.starts_with("https:") {
                let target = folder.join(if file.is_empty() { "index.html" } else { file });
                let target = fs::read_to_string(target).unwrap_or_default();
                let has_heading =
                    heading.is_empty() || target.contains(&format!("id=\"{heading}\""));
                assert!(!target.is_empty() && has_heading, "{folder:?}: {link}");
                links_to_headings += usize::from(!file.is_empty() && !heading.is_empty());
            }
        }
    }
    assert!(links_to_headings > 30, "{links_to_headings}");
}
