//! What flattening writes. `tests/tests/offline/includes.rs` checks its meaning against clang.

use super::*;
use crate::text::includes::load::tests::with_texts;
use crate::text::includes::rounds::flatten_in_rounds;

const GUARDED: &str = "#ifndef G\n#define G\nbody\n#endif";

/// The text for `source`, with `header` as `h`.
fn flat(source: &str, header: &str) -> Result<String> {
    let flattened = with_texts(source, &[("h", header)], |mut loader| {
        flatten_in_rounds(&mut loader, Defines::Fixed).unwrap()
    })?;
    Ok(String::from_utf8(flattened.output.text).unwrap())
}

#[test]
fn header_takes_the_place_of_its_include() {
    let expected = "#line 1 \"k.cl\"\na\n#line 1 \"h\"\nb\n#line 3 \"k.cl\"\nc\n";
    assert_eq!(flat("a\n#include <h>\nc", "b").unwrap(), expected);
}

#[test]
fn guarded_header_is_written_once() {
    for header in [GUARDED, "#pragma once\nbody"] {
        let text = flat("#include <h>\n#include <h>", header).unwrap();
        assert_eq!(text.matches("body").count(), 1, "{text}");
        assert_eq!(text.matches("#error").count(), 1, "{text}");
    }
}

#[test]
fn guarded_header_is_written_again_where_the_first_copy_may_not_count() {
    for source in [
        "#if X\n#include <h>\n#endif\n#include <h>",
        "#include <h>\n#undef G\n#include <h>",
    ] {
        let text = flat(source, GUARDED).unwrap();
        assert_eq!(text.matches("body").count(), 2, "{text}");
    }
}

#[test]
fn each_branch_after_an_include_gets_its_line_back() {
    let text = flat("#if X\n#include <h>\n#else\n#endif", "").unwrap();
    assert!(
        text.ends_with("#else\n#line 4 \"k.cl\"\n#endif\n#line 5 \"k.cl\"\n"),
        "{text}"
    );
}

#[test]
fn files_own_line_directive_still_holds_after_an_include() {
    let text = flat("#line 50 \"other\"\n#include <h>", "").unwrap();
    assert!(text.ends_with("#line 51 \"other\"\n"), "{text}");
}

#[test]
fn missing_header_fails_only_if_the_compiler_must_reach_it() {
    let certain = flat("#include <none>", "");
    assert!(matches!(certain, Err(FlattenError::Source(_))));
    let possible = flat("#if X\n#include <none>\n#endif", "").unwrap();
    assert!(possible.contains("#error cannot find `none`"), "{possible}");
    let never = flat("#if 0\n#include <none>\n#endif", "").unwrap();
    assert!(!never.contains("none"), "{never}");
}

#[test]
fn cycle_goes_to_the_driver_only_if_a_condition_may_end_it() {
    let endless = flat("#include <h>", "#include <h>");
    assert!(matches!(endless, Err(FlattenError::Source(_))));
    let conditional = flat("#include <h>", "#if X\n#include <h>\n#endif");
    assert!(matches!(conditional, Err(FlattenError::NeedsDriver(_))));
}
