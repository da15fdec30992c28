//! `clprog bindings`.

use crate::failure::Failure;
use crate::input::ManifestArgs;
use crate::output::Output;
use crate::output::report::diagnostics_json;
use opencl_program::{Bindings, Diagnostic, ErrorKind};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The Rust file to write
    #[arg(short, long, value_name = "FILE.rs")]
    output: PathBuf,
    /// Write nothing, and fail unless the file is up to date
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    manifest: ManifestArgs,
    /// Make `half` an `f16` and not a `u16`. The code then needs the feature `half`
    #[arg(long)]
    half: bool,
    /// Leave mistakes inside functions to the driver, for a vendor's functions with no `#ifdef`
    #[arg(long)]
    skip_bodies: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<bool, Failure> {
    let file = args.output.display();
    let manifest = args.manifest.open()?;
    let bindings = Bindings::from_manifest(manifest.path())?
        .retain(|name| args.manifest.chooses(name))
        .half(args.half)
        .skip_bodies(args.skip_bodies);
    let code = match bindings.generate(&args.output) {
        Ok(code) => code,
        Err(error) if is_fault_of_source(error.kind()) => {
            out.diagnostics.error(manifest.path(), None, &error);
            let line = json_line(args, Some(error.to_string()), error.diagnostics());
            out.verdict(&line, &format!("FAILED  {file}"));
            return Ok(false);
        }
        Err(error) => return Err(error.into()),
    };
    out.diagnostics.warnings(manifest.path(), code.warnings());

    if code.is_saved() {
        let line = json_line(args, None, code.warnings());
        out.result(&line, &format!("ok      {file} is up to date"));
        return Ok(true);
    }
    if args.check {
        let fault =
            format!("{file} is not up to date: write it with the command that its start names");
        let text = format!("FAILED  {fault}");
        out.result(&json_line(args, Some(fault), code.warnings()), &text);
        return Ok(false);
    }
    code.save()?;
    let mut line = json_line(args, None, code.warnings());
    line["written"] = json!(true);
    out.result(&line, &format!("ok      wrote {file}"));
    Ok(true)
}

fn is_fault_of_source(kind: ErrorKind) -> bool {
    [ErrorKind::Source, ErrorKind::Build, ErrorKind::Crashed].contains(&kind)
}

fn json_line(args: &Args, error: Option<String>, diagnostics: &[Diagnostic]) -> Value {
    json!({
        "output": args.output.to_string_lossy(),
        "ok": error.is_none(),
        "written": false,
        "error": error,
        "diagnostics": diagnostics_json(diagnostics),
    })
}
