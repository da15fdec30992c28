//! Reads the option strings that users already have.

use super::build_options::BuildOptions;
use super::items::OptionItem;
use super::validate::{UNCHECKED_METHOD, check_flag, check_macro_name, takes_argument};
use crate::error::{Error, Result};
use std::str::FromStr;

/// Words are split at white space. Double quotes group, `\"` is a quote, and all else is literal.
impl FromStr for BuildOptions {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text, UNCHECKED_METHOD)
    }
}

impl BuildOptions {
    /// The operand of an unchecked `-s`, which makes Intel's compiler take the text for that file.
    pub(in crate::text) fn path_given_to_text(&self) -> Option<String> {
        let words = split_words(&self.unchecked_text().join(" ")).ok()?;
        words.into_iter().skip_while(|word| word != "-s").nth(1)
    }
}

/// Parses options from `clprog`'s command line or manifest, whose user writes no Rust.
#[cfg(feature = "manifest")]
pub fn parse_for_clprog(text: &str) -> Result<BuildOptions> {
    parse(text, "--unchecked-options")
}

fn parse(text: &str, way_around: &str) -> Result<BuildOptions> {
    let mut items = Vec::new();
    let mut words = split_words(text)?.into_iter().peekable();
    while let Some(word) = words.next() {
        let item = match word.split_at_checked(2) {
            // The operand may be the next word, as in `-D NAME`, or joined, as in `-DNAME`.
            Some((option @ ("-D" | "-U" | "-I"), "")) => {
                with_operand(option, &words.next().unwrap_or_default())?
            }
            Some((option @ ("-D" | "-U" | "-I"), operand)) => with_operand(option, operand)?,
            _ => {
                check_flag(&word, way_around)?;
                match words.next_if(|next| takes_argument(&word, next)) {
                    Some(argument) => OptionItem::Flag(format!("{word} {argument}")),
                    None => OptionItem::Flag(word),
                }
            }
        };
        items.push(item);
    }
    Ok(BuildOptions::from_items(items))
}

/// `option` is `-D`, `-U` or `-I`.
fn with_operand(option: &str, operand: &str) -> Result<OptionItem> {
    if operand.is_empty() || operand.starts_with('-') {
        return Err(Error::invalid_options(format!(
            "`{option}` has nothing after it"
        )));
    }
    Ok(match option {
        "-I" => OptionItem::IncludeDir(operand.into()),
        "-U" => OptionItem::Undefine(check_macro_name(operand)?.to_owned()),
        _ => {
            let (name, value) = operand.split_once('=').unwrap_or((operand, "1"));
            check_macro_name(name)?;
            OptionItem::Define {
                name: name.to_owned(),
                value: value.to_owned(),
            }
        }
    })
}

/// Splits at white space. Double quotes group, `\"` is a quote, and all else is literal.
fn split_words(text: &str) -> Result<Vec<String>> {
    let mut words = Vec::new();
    // `None` between words. `""` makes a word that is empty.
    let mut word: Option<String> = None;
    let mut in_quotes = false;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\0' => {
                let fault = "they hold a NUL, at which a driver would stop reading";
                return Err(Error::invalid_options(fault));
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
        return Err(Error::invalid_options("a double quote is never closed"));
    }
    words.extend(word);
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_group_and_other_backslashes_are_literal() {
        let words = split_words(r#" a"b c"d  \"e\" C:\dir "" "#).unwrap();
        assert_eq!(words, ["ab cd", "\"e\"", r"C:\dir", ""]);
    }

    #[test]
    fn operand_may_be_joined_or_apart() {
        let expected = BuildOptions::new()
            .define("A", 1)
            .define("B", "x=y")
            .include_dir("c");
        for text in ["-DA -DB=x=y -Ic", "-D A -D B=x=y -I c"] {
            assert_eq!(BuildOptions::from_str(text).unwrap(), expected);
        }
    }
}
