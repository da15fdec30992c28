//! The file names that we give a compiler in `#line`, and those that it gives us in its log.

/// The name of our own lines that `#include` the source files, when the driver resolves includes.
/// No diagnostic mentions them.
pub const SOURCE_LIST_NAME: &str = "<sources>";

/// What to do about a file that has some driver's name for the whole text, such as `input.cl`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Spelling {
    /// Add a space, so that a log tells the two apart.
    #[default]
    Distinct,
    /// Leave it, since the program can see it through `__FILE__`.
    Exact,
}

/// The name under which a compiler is told of a file.
///
/// It needs no escapes, which Intel's compiler does not undo. It holds no trigraph.
pub fn name_for_compiler(name: &str, spelling: Spelling) -> String {
    let plain = name
        .replace('\\', "/")
        .replace('"', "'")
        .replace(char::is_control, " ")
        .replace("??", "?_");
    if spelling == Spelling::Distinct && names_whole_text(&plain) {
        plain + " "
    } else {
        plain
    }
}

/// Whether `name` is what some driver calls the text that it was given.
pub fn names_whole_text(name: &str) -> bool {
    const FIXED_NAMES: [&str; 6] = [
        "input.cl",
        "<kernel>",
        "<source>",
        "<stdin>",
        "<program source>",
        "program_source",
    ];
    let last_part = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let is_temporary_file = last_part != name
        && last_part.ends_with(".cl")
        && (last_part.starts_with("tempfile_") || last_part.starts_with("OCL"));
    // clvk writes the text to `source.cl` in a temporary folder.
    let is_clvks = last_part == "source.cl"
        && name
            .rsplit(['/', '\\'])
            .nth(1)
            .is_some_and(|folder| folder.starts_with("clvk-"));
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    FIXED_NAMES.contains(&name)
        || matches!(last_part, "CompileSource" | "BC-src-code")
        || is_temporary_file
        || is_clvks
        || is_number
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn name_needs_no_escapes() {
        assert_eq!(
            name_for_compiler("a\\b \"c\"\n??/.cl", Spelling::Exact),
            "a/b 'c' ?_/.cl"
        );
    }

    #[test]
    fn users_file_is_never_taken_for_the_whole_text() {
        for name in ["input.cl", "1", "cache/tempfile_x.cl", "a/CompileSource"] {
            assert!(names_whole_text(name), "{name}");
            assert!(
                !names_whole_text(&name_for_compiler(name, Spelling::Distinct)),
                "{name}"
            );
        }
    }
}
