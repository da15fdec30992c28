//! `clprog expand`.

use crate::failure::Failure;
use crate::input::{self, Binaries, flags_of};
use crate::output::files::{self, Dependencies, DepfileArgs, OutputKind};
use crate::output::{Output, complain, report};
use crate::self_contained;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    /// Write the text to this file, and not to standard output
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    depfile: DepfileArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<bool, Failure> {
    let input = args.input.single_input("`expand`", Binaries::Ignore)?;
    let (builder, source) = match self_contained::resolve(&input, out) {
        Ok(resolved) => resolved,
        Err(mut line) => {
            line["options"] = Value::Null;
            line["text"] = Value::Null;
            out.only_as_json(&line);
            return Ok(false);
        }
    };
    let dependencies = Dependencies::of(&input, &source);
    let output = args
        .output
        .as_deref()
        .filter(|path| path.as_os_str() != "-");
    if let Some(path) = output {
        dependencies.refuse_to_overwrite(path, OutputKind::ExpandedText)?;
    }
    args.depfile.write(output, &dependencies)?;
    if let Some(path) = output {
        files::write(path, source.text())?;
    }

    let flags = flags_of(builder);
    if out.json {
        if output.is_none() && str::from_utf8(source.text()).is_err() {
            let warning = "JSON has U+FFFD for the bytes that are not UTF-8. `-o` keeps them";
            complain("warning", warning);
        }
        let mut line = report::json_without_device(&input, None, &[], source.files());
        line["options"] = json!(flags);
        line["text"] = json!(String::from_utf8_lossy(source.text()));
        out.only_as_json(&line);
        return Ok(true);
    }
    if output.is_none() {
        out.source(source.text());
    }
    if !flags.is_empty() {
        complain("note", &format!("build it with the options `{flags}`"));
    }
    Ok(true)
}
