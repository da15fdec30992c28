//! `clprog bindings`.

use crate::Failure;
use crate::output::{self, Output};
use crate::report::diagnostic_json;
use opencl_program::{Bindings, Diagnostic, ErrorKind, Manifest};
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
    /// The manifest [default: the nearest clprog.toml]
    #[arg(long, value_name = "PATH")]
    manifest: Option<PathBuf>,
    /// Only this program of the manifest. It can be repeated
    #[arg(long = "program", value_name = "NAME")]
    programs: Vec<String>,
    /// Make `half` an `f16` and not a `u16`. The code then needs the feature `half`
    #[arg(long)]
    half: bool,
    /// Leave mistakes inside functions to the driver, for kernels with a vendor's own functions
    #[arg(long)]
    skip_bodies: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<bool, Failure> {
    let file = args.output.display();
    let code = match chosen_bindings(args)?.generate(&args.output) {
        Ok(code) => code,
        Err(error) if is_fault_of_source(error.kind()) => {
            if !out.json {
                output::draw(&format_args!("error: {error:#}"));
            }
            let line = json_line(args, Some(error.to_string()), error.diagnostics());
            out.result(&line, &format!("FAILED  {file}"));
            return Ok(false);
        }
        Err(error) => return Err(error.into()),
    };
    if !out.json {
        code.warnings().iter().for_each(output::draw);
    }

    if code.is_saved() {
        let line = json_line(args, None, code.warnings());
        out.result(&line, &format!("ok      {file} is up to date"));
        return Ok(true);
    }
    if args.check {
        let fault =
            format!("{file} is not up to date: write it with the flags that its second line names");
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

fn chosen_bindings(args: &Args) -> Result<Bindings, Failure> {
    let manifest = match &args.manifest {
        Some(path) => Manifest::open(path)?,
        None => Manifest::nearest()?,
    };
    for name in &args.programs {
        let _must_exist = manifest.program(name)?;
    }
    let is_chosen =
        |name: &str| args.programs.is_empty() || args.programs.iter().any(|own| own == name);
    Ok(Bindings::from_manifest(manifest.path())?
        .retain(is_chosen)
        .half(args.half)
        .skip_bodies(args.skip_bodies))
}

fn is_fault_of_source(kind: ErrorKind) -> bool {
    [ErrorKind::Source, ErrorKind::Build, ErrorKind::Crashed].contains(&kind)
}

fn json_line(args: &Args, error: Option<String>, diagnostics: &[Diagnostic]) -> Value {
    let diagnostics: Vec<Value> = diagnostics.iter().map(diagnostic_json).collect();
    json!({
        "file": args.output.to_string_lossy(),
        "ok": error.is_none(),
        "written": false,
        "error": error,
        "diagnostics": diagnostics,
    })
}
