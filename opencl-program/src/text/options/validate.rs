//! Refuses the options that would crash a driver, or hide from the cache what a build depends on.

use crate::error::{Error, Result};
use crate::text::source::lexer::{is_word, to_single_line};

/// Flags that take the next word as their argument, or make the compiler do something other than
/// compile.
const REFUSED_FLAGS: &[&str] = &[
    "-",
    "--",
    "-x",
    "-s",
    "-o",
    "-E",
    "-S",
    "-F",
    "-triple",
    "-help",
    "--help",
    "-version",
    "--version",
    "-verify",
];

/// The same by prefix, and flags that make the compiler read a file or load code.
const REFUSED_PREFIXES: &[&str] = &[
    "-D",
    "-I",
    "-U",
    "-X",
    "-M",
    "-Wp,",
    "-include",
    "--include",
    "-imacros",
    "--imacros",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-iprefix",
    "-iwith",
    "-ivfs",
    "-internal-",
    "-mllvm",
    "-mlink-",
    "-load",
    "-plugin",
    "-fplugin",
    "-fpass-plugin",
    "-fmodule",
];

/// Vendor flags whose argument is the next word. The two are kept as one flag, with a space.
const FLAGS_WITH_ARGUMENT: &[&str] = &[
    "-cl-nv-arch",
    "-cl-intel-num-thread-per-eu",
    "-cl-intel-reqd-eu-thread-count",
];

pub fn takes_argument(flag: &str, argument: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    FLAGS_WITH_ARGUMENT.contains(&flag) && !argument.is_empty() && argument.bytes().all(is_plain)
}

/// How Rust code passes a flag that we refuse.
pub const UNCHECKED_METHOD: &str = "BuildOptions::unchecked";

/// `way_around` is what a refusal tells this user to pass the flag with.
pub fn check_flag(flag: &str, way_around: &str) -> Result<()> {
    if flag
        .split_once(' ')
        .is_some_and(|(flag, argument)| takes_argument(flag, argument))
    {
        return Ok(());
    }
    let is_refused = REFUSED_FLAGS.contains(&flag)
        || REFUSED_PREFIXES
            .iter()
            .any(|prefix| flag.starts_with(prefix));
    let fault = if !flag.starts_with('-') {
        "is not an option. Put a value that has spaces in double quotes: -D \"X=a b\""
    } else if flag.contains(|c: char| !c.is_ascii_graphic() || "\"'\\".contains(c)) {
        "has a space, quote or other character that drivers do not take in a flag"
    } else if is_refused {
        &format!(
            "can crash a driver or hide a file from the cache. `{way_around}` passes it anyway"
        )
    } else {
        return Ok(());
    };
    Err(Error::invalid_options(format!(
        "`{}` {fault}",
        flag.escape_debug()
    )))
}

/// Checks `NAME` or `NAME(PARAMETERS)`, and returns `NAME`.
pub fn check_macro_name(name: &str) -> Result<&str> {
    let (identifier, after_parenthesis) = name.split_once('(').unwrap_or((name, ")"));
    let parameters = after_parenthesis.strip_suffix(')');
    if is_identifier(identifier) && parameters.is_some_and(is_parameter_list) {
        return Ok(identifier);
    }
    Err(Error::invalid_options(format!(
        "`{}` is not a macro name, such as `SIZE` or `MIN(a, b)`",
        name.escape_debug()
    )))
}

pub fn check_table(name: &str, declaration: &str) -> Result<()> {
    let fault = if !is_identifier(name) {
        "needs a name such as `WEIGHTS`"
    } else if declaration.is_empty() {
        "has no values, and C has no empty arrays"
    } else {
        return Ok(());
    };
    Err(Error::invalid_options(format!(
        "the table `{}` {fault}",
        name.escape_debug()
    )))
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.bytes().all(is_word)
}

fn is_parameter_list(text: &str) -> bool {
    text.bytes()
        .all(|byte| is_word(byte) || b" ,.".contains(&byte))
}

/// Checks the value of the macro `name`, and returns it on one line and without comments.
pub fn check_macro_value(name: &str, value: &str) -> Result<String> {
    let refusal =
        |fault: &str| Error::invalid_options(format!("the value of `{name}` has {fault}"));
    if value.contains('\0') {
        return Err(refusal("a NUL"));
    }
    to_single_line(value).ok_or_else(|| refusal("a comment that is never closed"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vendor_flags_pass_and_flags_that_read_files_do_not() {
        assert!(check_flag("-cl-nv-maxrregcount=32", "").is_ok());
        for flag in ["word", "-x", "-includea.h", "-fplugin=a.so", "-a b", "-é"] {
            assert!(check_flag(flag, "").is_err(), "{flag}");
        }
    }

    #[test]
    fn macro_name_may_have_parameters() {
        assert_eq!(check_macro_name("LOG(a, ...)").unwrap(), "LOG");
        for name in ["", "1X", "A B", "F(a", "F(a)b", "F(a\n)"] {
            assert!(check_macro_name(name).is_err(), "{name:?}");
        }
    }
}
