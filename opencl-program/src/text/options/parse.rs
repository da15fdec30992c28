//! Reads the option strings that users already have, and refuses what would crash a driver.

use crate::text::options::build_options::Item;
use crate::text::source::lexer::is_word;
use crate::text::{BuildOptions, TextError};

/// Flags that take the next word as their argument, or make the compiler do something else than compile.
const REFUSED: &[&str] = &[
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
/// The same by prefix, and flags that read files or load code behind our back.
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

impl BuildOptions {
    /// Words are split at white space. Double quotes group, `\"` is a quote, and all else is literal.
    pub(crate) fn parse(text: &str) -> Result<Self, TextError> {
        let mut options = Self::new();
        let mut words = split(text)?.into_iter();
        while let Some(word) = words.next() {
            let Some((key @ ("-D" | "-U" | "-I"), joined)) = word.split_at_checked(2) else {
                check_flag(&word)?;
                options.items.push(Item::Flag(word));
                continue;
            };
            let operand = if joined.is_empty() {
                words.next()
            } else {
                Some(joined.to_owned())
            };
            let operand =
                operand.filter(|operand| !operand.is_empty() && !operand.starts_with('-'));
            let operand = operand
                .ok_or_else(|| TextError::Options(format!("`{key}` has nothing after it")))?;
            options.items.push(match key {
                "-I" => Item::IncludeDir(operand.into()),
                "-U" => Item::Undefine(check_macro_name(&operand)?.to_owned()),
                _ => {
                    let (name, value) = operand.split_once('=').unwrap_or((&operand, "1"));
                    check_macro_name(name)?;
                    Item::Define {
                        name: name.to_owned(),
                        value: value.to_owned(),
                    }
                }
            });
        }
        Ok(options)
    }
}

fn split(text: &str) -> Result<Vec<String>, TextError> {
    let (mut words, mut word, mut in_quotes) = (Vec::new(), None::<String>, false);
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\0' => {
                return Err(TextError::Options(
                    "they hold a NUL, at which a driver would stop reading".into(),
                ));
            }
            '\\' if chars.next_if_eq(&'"').is_some() => word.get_or_insert_default().push('"'),
            '"' => {
                in_quotes = !in_quotes;
                word.get_or_insert_default();
            }
            _ if c.is_ascii_whitespace() && !in_quotes => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    if in_quotes {
        return Err(TextError::Options("a double quote is never closed".into()));
    }
    words.extend(word);
    Ok(words)
}

pub fn check_flag(flag: &str) -> Result<(), TextError> {
    let fault = if !flag.starts_with('-') {
        "is not an option. Put a value that has spaces in double quotes: -D \"X=a b\""
    } else if flag.contains(|c: char| !c.is_ascii_graphic() || "\"'\\".contains(c)) {
        "has a space, quote or other character that drivers do not take in a flag"
    } else if REFUSED.contains(&flag)
        || REFUSED_PREFIXES
            .iter()
            .any(|prefix| flag.starts_with(prefix))
    {
        "can crash a driver or hide a file from the cache. `BuildOptions::unchecked` passes it anyway"
    } else {
        return Ok(());
    };
    Err(TextError::Options(format!(
        "`{}` {fault}",
        flag.escape_debug()
    )))
}

/// Checks `NAME` or `NAME(PARAMETERS)`, and returns `NAME`.
pub fn check_macro_name(name: &str) -> Result<&str, TextError> {
    let (identifier, parameters) = name.split_once('(').unwrap_or((name, ")"));
    let is_identifier =
        identifier.bytes().all(is_word) && identifier.starts_with(|c: char| !c.is_ascii_digit());
    let list = parameters.strip_suffix(')');
    if is_identifier
        && list.is_some_and(|list| {
            list.bytes()
                .all(|byte| is_word(byte) || b" ,.".contains(&byte))
        })
    {
        Ok(identifier)
    } else {
        Err(TextError::Options(format!(
            "`{}` is not a macro name, such as `SIZE` or `MIN(a, b)`",
            name.escape_debug()
        )))
    }
}
