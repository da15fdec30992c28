//! The shape of `opencl-program/src` and of `xtask`, as `docs/contributing/architecture.md` describes it.
//!
//! These tests read each file's imports. They do not see a method call, so they cannot tell where
//! the `impl` that it reaches stands.

use opencl_tests::root;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each may use only those before it.
const LAYERS: [&str; 10] = [
    "open_enum",
    "text",
    "driver",
    "objects",
    ERROR,
    "run",
    "format",
    "pipeline",
    "tune",
    "project",
];

/// Any folder may use this one. It uses those whose types an error carries.
const ERROR: &str = "error";

/// These are the stored formats. A type from elsewhere could change them.
const FROZEN: [&str; 2] = ["format::archive_v1", "format::builder_v1"];

/// For each file's module, such as `text::source`, the other files' modules that it names. The
/// crate's root is the empty string.
type Imports = BTreeMap<String, BTreeSet<String>>;

#[test]
fn each_folder_uses_only_those_above_it() {
    let imports = imports_of(&library_sources());
    assert!(
        imports["pipeline::job::load"].contains("objects"),
        "the imports were not read"
    );
    assert_eq!(imports_against_the_order(&imports), [""; 0]);
}

#[test]
fn files_import_each_other_in_no_circle() {
    let mut imports = imports_of(&library_sources());
    // OpenCL's own objects refer to each other.
    imports.retain(|module, _| !["objects", ERROR].contains(&layer_name(module)));
    assert_eq!(files_in_circles(imports), [""; 0]);
}

#[test]
fn files_of_clprog_and_xtask_import_each_other_in_no_circle() {
    for folder in ["opencl-program/src/bin/clprog", "xtask/src"] {
        let mut sources = sources_in(folder);
        // xtask has this module from opencl-sys.
        sources.insert("generator.rs".to_owned(), String::new());
        let imports = imports_of(&sources);
        // `main.rs` uses all the others.
        let uses_main = imports.iter().find(|(_, used)| used.contains(""));
        assert_eq!(uses_main, None, "{folder}");
        assert_eq!(files_in_circles(imports), [""; 0], "{folder}");
    }
}

#[test]
fn stored_formats_use_no_working_type() {
    let imports = imports_of(&library_sources());
    for module in FROZEN {
        for used in &imports[module] {
            assert!(FROZEN.contains(&used.as_str()), "{module} uses {used}");
        }
    }
}

#[test]
fn each_way_to_break_the_layout_is_seen() {
    let sources = [
        ("lib.rs", "pub use run::Queue;"),
        ("text/mod.rs", "pub use a::A;"),
        (
            "text/a.rs",
            "use super::{A, b::{self, B}}; /** [crate::run] */ pub(in crate::run) struct C;",
        ),
        ("text/b.rs", "mod inner { fn f() { m!(crate::run::g()) } }"),
        ("run/mod.rs", "use crate::{Queue, text::A};"),
        ("stray.rs", ""),
    ];
    let imports = imports_of(
        &sources
            .map(|(path, text)| (path.to_owned(), text.to_owned()))
            .into(),
    );
    let expected = [
        "run uses the root's re-export",
        "stray is in no layer",
        "text::b uses run",
    ];
    assert_eq!(imports_against_the_order(&imports), expected);
    assert_eq!(
        files_in_circles(imports),
        ["run", "text", "text::a", "text::b"]
    );
}

fn layer_name(module: &str) -> &str {
    module.split("::").next().unwrap()
}

fn imports_against_the_order(imports: &Imports) -> Vec<String> {
    let layer_of = |module| LAYERS.iter().position(|layer| *layer == layer_name(module));
    let mut faults = Vec::new();
    for (module, used_modules) in imports {
        if layer_of(module).is_none() {
            faults.push(format!("{module} is in no layer"));
        }
        for used in used_modules {
            if used.is_empty() {
                faults.push(format!("{module} uses the root's re-export"));
            } else if layer_of(used) > layer_of(module) && layer_name(used) != ERROR {
                faults.push(format!("{module} uses {used}"));
            }
        }
    }
    faults
}

/// Peels off each file that imports none of the others, or that none imports, until only circles
/// remain.
fn files_in_circles(mut imports: Imports) -> Vec<String> {
    loop {
        let before = imports.clone();
        imports.retain(|module, used_modules| {
            let imports_another = used_modules.iter().any(|used| before.contains_key(used));
            let is_imported = before.values().any(|others| others.contains(module));
            imports_another && is_imported
        });
        if imports.len() == before.len() {
            return imports.into_keys().collect();
        }
    }
}

fn library_sources() -> BTreeMap<String, String> {
    sources_in("opencl-program/src")
}

/// The text of each file of a crate, by its path from `folder`.
fn sources_in(folder: &str) -> BTreeMap<String, String> {
    fn collect(folder: &Path, prefix: &str, sources: &mut BTreeMap<String, String>) {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let name = format!("{prefix}{}", entry.file_name().to_str().unwrap());
            if name.ends_with(".rs") {
                sources.insert(name, fs::read_to_string(entry.path()).unwrap());
            } else if entry.path().is_dir() && name != "bin" {
                collect(&entry.path(), &format!("{name}/"), sources);
            }
        }
    }
    let mut sources = BTreeMap::new();
    collect(&root().join(folder), "", &mut sources);
    sources
}

fn imports_of(sources: &BTreeMap<String, String>) -> Imports {
    let files = sources.iter().filter(|(path, _)| {
        !["lib.rs", "main.rs"].contains(&path.as_str()) && !path.ends_with("/tests.rs")
    });
    let module_of = |path: &str| {
        path.trim_end_matches(".rs")
            .trim_end_matches("/mod")
            .replace('/', "::")
    };
    let texts: BTreeMap<String, &String> =
        files.map(|(path, text)| (module_of(path), text)).collect();

    let mut imports = Imports::new();
    for (module, text) in &texts {
        let own_path: Vec<String> = module.split("::").map(str::to_owned).collect();
        let mut used = BTreeSet::new();
        for mut path in paths_in(text.parse().unwrap(), &own_path) {
            // Cut it down to the file that it leads into.
            while !path.is_empty() && !texts.contains_key(&path.join("::")) {
                path.pop();
            }
            used.insert(path.join("::"));
        }
        used.remove(module);
        imports.insert(module.clone(), used);
    }
    imports
}

/// Each path that starts with `crate` or `super`, or follows `use`, as it reads from the crate's
/// root. One into another crate comes out as part of `module` itself.
fn paths_in(tokens: TokenStream, module: &[String]) -> Vec<Vec<String>> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let word_before = |index: usize, distance: usize| match tokens.get(index.wrapping_sub(distance))
    {
        Some(TokenTree::Ident(word)) => word.to_string(),
        _ => String::new(),
    };
    let mut paths = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let previous = word_before(index, 1);
        match token {
            TokenTree::Ident(word) if word == "crate" || word == "super" || previous == "use" => {
                paths.extend(expand(&tokens[index..], module.to_vec()));
            }
            // `pub(crate)` imports nothing, and unit tests may use what they like.
            TokenTree::Group(_) if previous == "pub" || previous == "tests" => {}
            TokenTree::Group(body) if word_before(index, 2) == "mod" => {
                paths.extend(paths_in(body.stream(), &[module, &[previous]].concat()));
            }
            TokenTree::Group(group) => paths.extend(paths_in(group.stream(), module)),
            _ => {}
        }
    }
    paths
}

/// Follows the path that `tokens` start with from `path` on. With braces, as in `a::{b, c}`, it
/// forks.
fn expand(tokens: &[TokenTree], mut path: Vec<String>) -> Vec<Vec<String>> {
    let is_punct =
        |token: &TokenTree, mark| matches!(token, TokenTree::Punct(own) if own.as_char() == mark);
    match tokens.first() {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
            let inside: Vec<TokenTree> = group.stream().into_iter().collect();
            let branches = inside
                .split(|token| is_punct(token, ','))
                .filter(|branch| !branch.is_empty());
            return branches
                .flat_map(|branch| expand(branch, path.clone()))
                .collect();
        }
        Some(TokenTree::Ident(word)) if word == "crate" => path.clear(),
        Some(TokenTree::Ident(word)) if word == "super" => drop(path.pop()),
        Some(TokenTree::Ident(word)) => path.push(word.to_string()),
        _ => {}
    }
    match tokens {
        [_, first, second, rest @ ..] if is_punct(first, ':') && is_punct(second, ':') => {
            expand(rest, path)
        }
        _ => vec![path],
    }
}
