//! Loading from memory, which other tests start with too.

use super::*;

/// Loads the source `k.cl` with these in-memory headers, and goes on with `then`.
pub fn with_texts<T>(
    source: &str,
    headers: &[(&str, &str)],
    then: impl FnOnce(Loader<'_>) -> T,
) -> T {
    let named = |name: &str, text: &str| NamedText {
        name: name.into(),
        text: text.into(),
    };
    let headers: Headers = headers
        .iter()
        .map(|(name, text)| named(name, text))
        .collect();
    let inputs = [Input::Text(named("k.cl", source))];
    then(
        Loader::load(
            &inputs,
            &headers,
            &Overlays::default(),
            &BuildOptions::new(),
        )
        .unwrap(),
    )
}

fn load_texts(source: &str, headers: &[(&str, &str)]) -> Loaded {
    with_texts(source, headers, |loader| loader.into_loaded())
}

fn names(tree: &SourceTree) -> Vec<&str> {
    tree.files
        .iter()
        .map(|file| file.content.name.as_str())
        .collect()
}

#[test]
fn each_reachable_header_is_read_once() {
    let headers = [("a", "#include <./a>"), ("unused", "")];
    let loaded = load_texts("#include <a>\n#include \"a\"", &headers);
    assert_eq!(names(&loaded.tree), ["k.cl", "a"]);
}

#[test]
fn only_a_quoted_include_finds_a_sibling() {
    for (include, found) in [("#include \"b\"", "lib/b"), ("#include <b>", "b")] {
        let loaded = load_texts(
            "#include <lib/a>",
            &[("lib/a", include), ("lib/b", ""), ("b", "")],
        );
        assert_eq!(names(&loaded.tree), ["k.cl", "lib/a", found]);
    }
}

#[test]
fn missing_header_is_no_error_yet() {
    let loaded = load_texts("#include <none>", &[]);
    assert!(matches!(
        loaded.tree.files[0].links[0].target,
        Target::Unavailable(_)
    ));
}

#[test]
fn archive_that_lacks_a_file_is_an_error() {
    let mut tree = load_texts("#include <a>", &[("a", "")]).tree;
    tree.files.pop();
    let inputs = [Input::Archived(tree.into())];
    let error = Loader::load(
        &inputs,
        &Headers::default(),
        &Overlays::default(),
        &BuildOptions::new(),
    )
    .map(drop)
    .unwrap_err();
    assert!(error.to_string().contains("inconsistent"), "{error}");
}
