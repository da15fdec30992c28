//! What `expand` and `pack` share: resolving one program with no driver.

use crate::input::Input;
use crate::output::{Output, report};
use opencl_program::{Error, ProgramBuilder, ResolvedSource};
use serde_json::Value;

/// The program's builder, and a text that needs no other file. If there is none, the reason has
/// been drawn, and the error is the result in JSON.
pub fn resolve<'a>(
    input: &'a Input,
    out: &mut Output,
) -> Result<(&'a ProgramBuilder, ResolvedSource), Value> {
    let builder = input.builder.as_ref();
    let builder = builder.map_err(|error| failed(input, error, out))?;
    if input.lacks_source() {
        return Err(refused(input, "the archive holds no source", out));
    }
    let source = builder.resolve();
    let source = source.map_err(|error| failed(input, &error, out))?;
    if let Some(reason) = source.driver_includes_reason() {
        let fault = format!("only a driver can resolve its includes, since {reason}");
        return Err(refused(input, &fault, out));
    }
    Ok((builder, source))
}

fn failed(input: &Input, error: &Error, out: &mut Output) -> Value {
    report::draw_error(input, error, out);
    report::json_without_device(input, Some(error.to_string()), error.diagnostics(), &[])
}

fn refused(input: &Input, fault: &str, out: &Output) -> Value {
    let message = format!("`{}` has no self-contained text: {fault}", input.label());
    out.diagnostics.error_in_words(&input.file, &message);
    report::json_without_device(input, Some(message), &[], &[])
}
