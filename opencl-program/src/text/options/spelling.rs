//! Options as one string: the spelling that every driver takes, and the one for people.

use super::build_options::BuildOptions;
use super::items::{OptionItem, without_replaced};
use super::validate::{UNCHECKED_METHOD, check_flag, check_macro_name, check_macro_value};
use crate::error::{Error, Result};
use std::fmt;
use std::path::{Path, PathBuf};

impl BuildOptions {
    /// The string for a driver. `map_folder` may give an include folder another path.
    pub(crate) fn to_driver_string(
        &self,
        mut map_folder: impl FnMut(&Path) -> PathBuf,
    ) -> Result<String> {
        let mut words = Vec::new();
        for item in without_replaced(without_cancelled_defines(self.items())) {
            words.push(match item {
                OptionItem::Flag(flag) => {
                    check_flag(flag, UNCHECKED_METHOD)?;
                    flag.clone()
                }
                OptionItem::Define { name, value } => spell_define(name, value)?,
                OptionItem::Undefine(name) => format!("-U{}", check_macro_name(name)?),
                OptionItem::Table { name, .. } => {
                    return Err(Error::invalid_options(format!(
                        "no option can spell the table `{name}`: build with `ProgramBuilder`"
                    )));
                }
                OptionItem::IncludeDir(folder) => spell_include_dir(&map_folder(folder))
                    .ok_or_else(|| {
                        Error::invalid_options(format!("no option can spell the folder {folder:?}"))
                    })?,
            });
        }
        words.extend_from_slice(self.unchecked_text());
        Ok(words.join(" "))
    }

    /// The defines and include folders for a compiler's command line, where nothing needs quotes.
    #[cfg(feature = "codegen")]
    pub(crate) fn preprocessor_arguments(&self) -> Result<Vec<String>> {
        let mut words = Vec::new();
        for item in self.effective_items() {
            words.push(match item {
                OptionItem::Define { name, value } => {
                    check_macro_name(name)?;
                    format!("-D{name}={}", check_macro_value(name, value)?)
                }
                OptionItem::Undefine(name) => format!("-U{}", check_macro_name(name)?),
                OptionItem::IncludeDir(folder) if folder.as_os_str().is_empty() => "-I.".to_owned(),
                OptionItem::IncludeDir(folder) => format!("-I{}", folder.display()),
                OptionItem::Flag(_) | OptionItem::Table { .. } => continue,
            });
        }
        Ok(words)
    }
}

/// PoCL and Intel have no `-U`, so one that only cancels a `-D` is left out, with that `-D`.
fn without_cancelled_defines(items: &[OptionItem]) -> Vec<&OptionItem> {
    let mut kept: Vec<&OptionItem> = Vec::new();
    for item in items {
        match item {
            OptionItem::Undefine(name) if kept.iter().any(|earlier| defines(earlier, name)) => {
                kept.retain(|earlier| !defines(earlier, name));
            }
            _ => kept.push(item),
        }
    }
    kept
}

/// Whether `item` defines the macro `identifier`, with or without parameters.
fn defines(item: &OptionItem, identifier: &str) -> bool {
    item.defined_macro() == Some(identifier)
}

/// Always with `=`: Rusticl crashes on `-D Y`.
fn spell_define(name: &str, value: &str) -> Result<String> {
    check_macro_name(name)?;
    let body = check_macro_value(name, value)?;
    if body.contains(['"', '\'', '\\']) {
        return Err(Error::invalid_options(format!(
            "the value of `{name}` has a quote or backslash, which drivers do not take as an \
             option; `ProgramBuilder` takes any value"
        )));
    }
    let definition = format!("{}={body}", name.replace(' ', ""));
    Ok(format!("-D {}", quote_if_needed(&definition)))
}

fn spell_include_dir(folder: &Path) -> Option<String> {
    let mut path = folder.to_str()?.to_owned();
    if path.contains('"') || path.contains(char::is_control) {
        return None;
    }
    if path.starts_with('-') {
        path.insert_str(0, "./");
    }
    if path.is_empty() || path.ends_with('\\') {
        path.push('.');
    }
    Some(format!("-I {}", quote_if_needed(&path)))
}

/// Quotes go around the whole word, and only where needed: Mali takes them as part of a path.
fn quote_if_needed(word: &str) -> String {
    if !word.contains(|c: char| c.is_ascii_whitespace() || c == '\'') {
        return word.to_owned();
    }
    // A backslash before the closing quote would escape it.
    let inside = word.trim_end_matches('\\');
    let backslashes = &word[inside.len()..];
    format!("\"{inside}\"{backslashes}")
}

/// The options as one would type them.
impl fmt::Display for BuildOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |text: &str| quote_if_needed(&text.replace('"', "\\\""));
        let spell = |item: &OptionItem| match item {
            OptionItem::Flag(flag) => flag.clone(),
            OptionItem::Define { name, value } => {
                format!("-D {}", word(&format!("{name}={value}")))
            }
            OptionItem::Undefine(name) => format!("-U{name}"),
            OptionItem::Table { name, declaration } => {
                let head = declaration.split_once(" =").map(|(head, _)| head);
                format!("[{}]", head.unwrap_or(name))
            }
            OptionItem::IncludeDir(folder) => format!("-I {}", word(&folder.to_string_lossy())),
        };
        let mut words: Vec<String> = self.effective_items().into_iter().map(spell).collect();
        words.extend_from_slice(self.unchecked_text());
        f.write_str(&words.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn for_driver(options: &BuildOptions) -> Result<String> {
        options.to_driver_string(Path::to_owned)
    }

    #[test]
    fn define_has_a_value_and_quotes_only_around_spaces() {
        let options = BuildOptions::new()
            .define("Y", true)
            .define("F(a, b)", "a + b");
        assert_eq!(for_driver(&options).unwrap(), r#"-D Y=1 -D "F(a,b)=a + b""#);
        assert!(for_driver(&BuildOptions::new().define("S", "\"s\"")).is_err());
    }

    #[test]
    fn undefine_goes_with_the_define_that_it_cancels() {
        let options: BuildOptions = "-DF(x)=x -w -UF -UG".parse().unwrap();
        assert_eq!(for_driver(&options).unwrap(), "-w -UG");
    }

    #[test]
    fn folder_cannot_be_misread() {
        let options = BuildOptions::new()
            .include_dir("")
            .include_dir("-w")
            .include_dir(r"a b\");
        assert_eq!(for_driver(&options).unwrap(), r#"-I . -I ./-w -I "a b\.""#);
        assert!(for_driver(&BuildOptions::new().include_dir("a\"b")).is_err());
    }
}
