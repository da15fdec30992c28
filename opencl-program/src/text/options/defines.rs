//! Defines and tables as lines of source, which is how a builder passes them. There any value works
//! on any driver, and an error can point at it.

use super::build_options::BuildOptions;
use super::items::OptionItem;
use super::validate::{check_macro_name, check_macro_value, check_table};
use crate::error::{Error, Result};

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
                if self.leaves_defined(name) {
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

    /// Whether the last word on a macro of this name, without parameters, is a define.
    fn leaves_defined(&self, wanted: &str) -> bool {
        let last_word = self.items().iter().rev().find_map(|item| match item {
            OptionItem::Define { name, .. } if name == wanted => Some(true),
            OptionItem::Undefine(name) if name == wanted => Some(false),
            _ => None,
        });
        last_word == Some(true)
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
