//! Defines and tables as lines of source, which is how a builder passes them. There any value works
//! on any driver, and an error can point at it.

use super::build_options::BuildOptions;
use super::items::OptionItem;
use super::validate::{check_macro_name, check_macro_value, check_table};
use crate::error::{Error, Result};
use std::collections::BTreeSet;

impl BuildOptions {
    /// A `#define` or `#undef` line for each macro.
    pub(crate) fn defines_as_source(&self) -> Result<String> {
        let mut text = String::new();
        for item in self.effective_items() {
            match item {
                OptionItem::Define { name, value } => {
                    check_macro_name(name)?;
                    let mut body = check_macro_value(name, value)?;
                    if body.ends_with('\\') || body.ends_with("??/") {
                        // Otherwise the backslash would join the next line to the macro.
                        body += "/**/";
                    }
                    text += &format!("#define {name} {body}\n");
                }
                OptionItem::Undefine(name) => {
                    text += &format!("#undef {}\n", check_macro_name(name)?)
                }
                OptionItem::Flag(_) | OptionItem::IncludeDir(_) | OptionItem::Table { .. } => {}
            }
        }
        Ok(text)
    }

    /// The declaration of each table.
    pub(in crate::text) fn tables_as_source(&self) -> Result<String> {
        let mut text = String::new();
        for item in self.effective_items() {
            if let OptionItem::Table { name, declaration } = item {
                check_table(name, declaration)?;
                if self.value_of(name).is_some() {
                    return Err(Error::invalid_options(format!(
                        "`{name}` is both a define and a table"
                    )));
                }
                text += declaration;
                text += "\n";
            }
        }
        Ok(text)
    }

    /// The value of the macro with exactly this name, if the last word on it is a define.
    pub(crate) fn value_of(&self, wanted: &str) -> Option<&str> {
        self.items().iter().rev().find_map(|item| match item {
            OptionItem::Define { name, value } if name == wanted => Some(Some(value.as_str())),
            OptionItem::Undefine(name) if name == wanted => Some(None),
            _ => None,
        })?
    }

    /// The names of all macros that they define or undefine.
    pub(crate) fn macro_names(&self) -> BTreeSet<&str> {
        let names = self.items().iter().filter_map(|item| match item {
            OptionItem::Define { name, .. } | OptionItem::Undefine(name) => Some(name.as_str()),
            _ => None,
        });
        names.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_define_replaces_the_earlier() {
        let options = BuildOptions::new().define("F(x)", "x").define("F", 2);
        assert_eq!(options.defines_as_source().unwrap(), "#define F 2\n");
    }

    #[test]
    fn value_never_reaches_past_its_line() {
        let options = BuildOptions::new().define("A", "1\n2 \\");
        assert_eq!(
            options.defines_as_source().unwrap(),
            "#define A 1 2 \\/**/\n"
        );
    }
}
