//! What to tell a user whose program has failed its checks.

use super::lines::is_number_type;
use crate::text::options::BuildOptions;

/// How a macro may vary.
pub enum Allowance {
    None,
    Switch,
    Listed,
    Any,
}

/// It names each define that was given at run time and that libclang has not read, with its line
/// for the manifest.
pub fn remedy_for(
    program: &str,
    allowance: impl Fn(&str) -> Allowance,
    options: &BuildOptions,
    generated: &BuildOptions,
) -> String {
    let (mut lines, mut unread) = (Vec::new(), Vec::new());
    for name in options.macro_names() {
        match (
            allowance(name),
            generated.value_of(name),
            options.value_of(name),
        ) {
            (_, then, now) if then == now => {}
            (Allowance::Listed, ..) | (Allowance::Switch, _, None | Some("1")) => {}
            (Allowance::Switch | Allowance::Any, ..) => unread.push(format!("`{name}`")),
            (_, Some(then), Some(now)) if is_number_type(then) && is_number_type(now) => {
                lines.push(format!("`{name} = {{ types = [{then:?}, {now:?}] }}`"));
            }
            _ => lines.push(format!("`{name} = \"any\"`")),
        }
    }
    let (lines, unread) = (lines.join(" and "), unread.join(" or "));
    if !lines.is_empty() {
        return format!(
            "a define that was given at run time may have changed what the Rust code was generated \
             from. To let it vary, add {lines} under `[programs.{program}.varies]`. For one that \
             changes a kernel's parameters, write \"switch\" or a list of its values in place of \"any\""
        );
    }
    let others = "this device's macros, an option or a replaced header have changed what the Rust \
                  code was generated from. A type that a kernel takes must be the same everywhere";
    if unread.is_empty() {
        return others.to_owned();
    }
    format!(
        "if the value of {unread} has changed this, give a list of its values under \
         `[programs.{program}.varies]`. Otherwise {others}"
    )
}
