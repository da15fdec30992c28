//! Defines as lines of source, which is how a builder passes them. There any value works on any
//! driver, and an error can point at it.

use super::build_options::{BuildOptions, OptionItem};
use super::validate::{check_macro_name, check_macro_value};
use crate::text::error::TextError;
use std::collections::HashSet;

impl BuildOptions {
    /// A `#define` or `#undef` line for each macro.
    pub(in crate::text) fn defines_as_source(&self) -> Result<String, TextError> {
        let mut text = String::new();
        let mut defined = HashSet::new();
        for item in self.items() {
            match item {
                OptionItem::Define { name, value } => {
                    let identifier = check_macro_name(name)?;
                    if !defined.insert(identifier) {
                        // A later define replaces an earlier one without a warning.
                        text += &format!("#undef {identifier}\n");
                    }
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
                OptionItem::Flag(_) | OptionItem::IncludeDir(_) => {}
            }
        }
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_define_undefines_the_earlier() {
        let options = BuildOptions::new().define("F(x)", "x").define("F", 2);
        assert_eq!(
            options.defines_as_source().unwrap(),
            "#define F(x) x\n#undef F\n#define F 2\n"
        );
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
