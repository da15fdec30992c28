//! `clprog pack`.

use crate::failure::Failure;
use crate::input::{self, Binaries};
use crate::output::files::{Dependencies, DepfileArgs, OutputKind};
use crate::output::{Output, report};
use crate::self_contained;
use opencl_program::Archive;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    /// The archive to write
    #[arg(short, long, value_name = "ARCHIVE")]
    output: PathBuf,
    #[command(flatten)]
    depfile: DepfileArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<bool, Failure> {
    let input = args.input.single_input("`pack`", Binaries::Ignore)?;
    let path = args.output.to_string_lossy();
    let (builder, source) = match self_contained::resolve(&input, out) {
        Ok(resolved) => resolved,
        Err(mut line) => {
            line["archive"] = json!(path);
            out.verdict(&line, &format!("FAILED  {}", input.label()));
            return Ok(false);
        }
    };
    let dependencies = Dependencies::of(&input, &source);
    dependencies.refuse_to_overwrite(&args.output, OutputKind::Archive)?;
    let archive = Archive::new(builder)?;
    args.depfile.write(Some(&args.output), &dependencies)?;
    archive.save(&args.output)?;

    let mut line = report::json_without_device(&input, None, &[], source.files());
    line["archive"] = json!(path);
    let files = report::counted(archive.files().count(), "file");
    out.verdict(
        &line,
        &format!("ok      {}: {files} in {path}", input.label()),
    );
    Ok(true)
}
