//! What to tell a user whose program has failed its checks.

use super::checks::is_number_type;
use crate::text::options::BuildOptions;

/// It names each define that was given at run time and that may not vary, with its line for the
/// manifest.
pub fn remedy_for(
    program: &str,
    may_vary: impl Fn(&str) -> bool,
    options: &BuildOptions,
    generated: &BuildOptions,
) -> String {
    let mut lines = Vec::new();
    for name in options.macro_names() {
        let (then, now) = (generated.value_of(name), options.value_of(name));
        if then == now || may_vary(name) {
            continue;
        }
        lines.push(match (then, now) {
            (Some(then), Some(now)) if is_number_type(then) && is_number_type(now) => {
                format!("`{name} = {{ types = [{then:?}, {now:?}] }}`")
            }
            _ => format!("`{name} = \"any\"`"),
        });
    }
    if lines.is_empty() {
        return "this device's macros, an option or a replaced header have changed what the Rust \
                code was generated from. A type that a kernel takes must be the same everywhere"
            .to_owned();
    }
    format!(
        "a define that was given at run time may have changed what the Rust code was generated \
         from. To let it vary, add {} under `[programs.{program}.varies]`. For one that changes a \
         kernel's parameters, write \"switch\" or a list of its values in place of \"any\"",
        lines.join(" and ")
    )
}
