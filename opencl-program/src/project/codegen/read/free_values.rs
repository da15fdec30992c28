//! Reading a second value of an "any" axis.

use super::reading::Text;
use crate::error::Result;
use crate::pipeline::ProgramBuilder;
use crate::project::codegen::clang::Value;
use crate::project::codegen::model::{Interface, Kernel, Types};
use crate::project::varies::Axis;
use crate::text::Outline;

/// What the program declares with another value for `axis`. `None` if we know of no value that it
/// builds with. `first` is what `builder` declares for `device`.
pub fn read_second_value(
    axis: &Axis,
    builder: &ProgramBuilder,
    first: &Interface,
    text: Text<'_>,
    device: &str,
) -> Result<Option<Interface>> {
    let name = &axis.name;
    let constant = first
        .constants
        .iter()
        .find(|constant| constant.name == *name);
    let value = match constant.map(|constant| constant.value) {
        Some(Value::Integer(0)) => "1".to_owned(),
        Some(Value::Integer(integer)) => (2 * integer).to_string(),
        Some(Value::Float(float)) => format!("{:?}f", 2.0 * float + 1.0),
        None if first.macros.contains_key(name) => return Ok(None),
        None => "1".to_owned(),
    };
    let Ok(source) = &builder.clone().define(name, &value).resolve() else {
        return Ok(None);
    };
    let outline = &Outline::new(source.text());
    let reading = Text {
        source,
        outline,
        ..text
    }
    .read(device.to_owned())?;
    let Some(second) = reading.draft.map(|draft| draft.interface) else {
        return Ok(None);
    };
    let change = change_between(first, &second, &text.types.lock());
    match change {
        None => Ok(Some(second)),
        Some(change) => Err(axis.mistake(&format!(
            "`{name}` cannot be \"any\", since the value {value} changes {change}. List its values, \
             or make it a \"switch\""
        ))),
    }
}

/// The first kernel that only one has, or whose parameters differ.
fn change_between(first: &Interface, second: &Interface, types: &Types) -> Option<String> {
    let change_of = |kernel: &Kernel, other: &Interface| {
        let name = &kernel.name;
        let Some(other) = other.kernels.iter().find(|other| other.name == *name) else {
            return Some(format!("whether there is a kernel `{name}`"));
        };
        let signature = |kernel: &Kernel| -> Vec<_> {
            let parameters = kernel.parameters.iter();
            parameters
                .map(|own| (own.name.clone(), own.c_type.clone()))
                .collect()
        };
        if signature(kernel) != signature(other) {
            return Some(format!("the parameters of `{name}`"));
        }
        let (own, others) = (kernel.taken_types(types), other.taken_types(types));
        let changed = own
            .difference(&others)
            .find(|id| types[**id].c_name.is_some())?;
        Some(format!(
            "the type `{}`, which `{name}` takes",
            types[*changed].name
        ))
    };
    let forwards = first.kernels.iter().map(|kernel| (kernel, second));
    let mut pairs = forwards.chain(second.kernels.iter().map(|kernel| (kernel, first)));
    pairs.find_map(|(kernel, other)| change_of(kernel, other))
}
