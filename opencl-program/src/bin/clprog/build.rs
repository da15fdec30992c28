//! `clprog build`.

use crate::compile::{self, Outcome};
use crate::output::{self, Output};
use crate::{Failure, depfile};
use opencl_program::{
    Archive, Bypass, Cache, CacheStatus, Error, ErrorKind, Program, ProgramBuilder, Worker,
};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    compile: compile::Args,
    /// Write an archive with the source and each device's binary. It takes one FILE
    #[arg(short, long, value_name = "ARCHIVE")]
    output: Option<PathBuf>,
    /// Use this cache folder [default: OPENCL_PROGRAM_CACHE, or the user's]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// Neither read nor fill the cache
    #[arg(long, conflicts_with = "cache_dir")]
    no_cache: bool,
    /// Write the files that were read as a rule for make or ninja. Its target is ARCHIVE, or else
    /// PATH
    #[arg(long, value_name = "PATH")]
    depfile: Option<PathBuf>,
}

pub fn run(args: &Args, worker: Worker, out: &mut Output) -> Result<bool, Failure> {
    let files = &args.compile.files;
    if args.output.is_some() && files.len() > 1 {
        return Err("-o takes one FILE, since an archive holds one program".into());
    }
    let cache = if args.no_cache {
        Cache::off()
    } else {
        crate::cache::chosen(args.cache_dir.as_deref())
    };
    if let Some(folder) = &args.cache_dir {
        crate::cache::create_readable(folder);
    }
    let cache = cache.always_save(true);
    let options = args.compile.build_options()?;
    let mut last_archive = None;
    let inputs = files.iter().map(|file| {
        last_archive = compile::open_archive(file)?;
        // SAFETY: whoever names an archive on the command line asks for its code to be loaded.
        let archived = last_archive
            .as_ref()
            .map(|archive| unsafe { archive.builder_with_binaries() });
        Ok(archived
            .unwrap_or_else(|| ProgramBuilder::new().file(file))
            .options(&options)
            .cache(cache.clone()))
    });
    let inputs: Vec<_> = inputs.collect();
    let columns = args.compile.run(&inputs, worker, out)?;
    if !compile::all_built(&columns) {
        return Ok(false);
    }

    let outcomes = columns.iter().flat_map(|column| &column.outcomes);
    let programs: Vec<&Program> = outcomes
        .filter_map(|o| {
            if let Outcome::Built(program) = o {
                Some(program)
            } else {
                None
            }
        })
        .collect();
    let sources: BTreeSet<PathBuf> = programs
        .iter()
        .flat_map(|program| program.files())
        .collect();
    let mut read: BTreeSet<&PathBuf> = sources.iter().chain(files).collect();
    if let (Some(path), [Ok(builder)]) = (&args.output, &inputs[..]) {
        refuse_to_overwrite(path, &sources)?;
        archive(builder, last_archive.as_ref(), &programs)?.save(path)?;
    }
    if let Some(path) = &args.depfile {
        refuse_to_overwrite(path, read.iter().copied().chain(&args.output))?;
        let folders = folders_to_watch(&inputs);
        let outputs = [path].into_iter().chain(&args.output);
        let doubt = why_depfile_falls_short(&programs, &folders, outputs);
        match doubt {
            Some(reason) => output::complain(
                "warning",
                &format!("{reason}, and its target will always be built again"),
            ),
            None => read.extend(&folders),
        }
        let rule = depfile::Rule {
            target: args.output.as_ref().unwrap_or(path),
            inputs: &read,
            may_lack_inputs: doubt.is_some(),
            is_own_target: args.output.is_none(),
        };
        let rule = rule.to_text()?;
        fs::write(path, rule)
            .map_err(|cause| format!("cannot write `{}`: {cause}", path.display()))?;
    }
    Ok(true)
}

/// A builder that does not resolve has none: it was built from an archive's binaries, or with the
/// driver's includes.
fn folders_to_watch(builders: &[Result<ProgramBuilder, Error>]) -> Vec<PathBuf> {
    let resolved = builders.iter().flatten().flat_map(ProgramBuilder::resolve);
    resolved
        .flat_map(|source| source.folders_to_watch())
        .collect()
}

fn why_depfile_falls_short<'a>(
    programs: &[&Program],
    folders: &[PathBuf],
    mut outputs: impl Iterator<Item = &'a PathBuf>,
) -> Option<&'static str> {
    if driver_includes_reason(programs).is_some() {
        return Some("the driver resolved the includes, so the depfile may lack some headers");
    }
    // Writing an output changes its folder, so make would start again without end.
    let watched: Vec<_> = folders.iter().flat_map(fs::canonicalize).collect();
    let is_watched = |output: &PathBuf| {
        let folder = Path::new(".").join(output).with_file_name("");
        fs::canonicalize(folder).is_ok_and(|folder| watched.contains(&folder))
    };
    outputs.any(is_watched).then_some(
        "`__has_include` looks in an output's folder, so the depfile cannot watch for new headers",
    )
}

/// Why the driver resolved the includes, if it did for any of the programs.
fn driver_includes_reason(programs: &[&Program]) -> Option<Bypass> {
    programs
        .iter()
        .find_map(|program| match program.cache_status() {
            CacheStatus::Bypassed(bypass @ Bypass::DriverIncludes(_)) => Some(bypass),
            _ => None,
        })
}

fn archive(
    builder: &ProgramBuilder,
    input: Option<&Archive>,
    programs: &[&Program],
) -> Result<Archive, Failure> {
    let only_binaries = |reason: &str| {
        let warning = format!("the archive holds only binaries: {reason}");
        output::complain("warning", &warning);
        Archive::new(&builder.clone().without_sources())
    };
    let mut archive = match (Archive::new(builder), driver_includes_reason(programs)) {
        (Err(error), _) if error.kind() == ErrorKind::Source => only_binaries(&error.to_string())?,
        // It came to light only when the driver compiled the program.
        (Ok(_), Some(bypass)) => only_binaries(&bypass.to_string())?,
        (archive, _) => archive?,
    };
    if let Some(Err(error)) = input.map(|input| archive.merge(input)) {
        output::complain(
            "warning",
            &format!("the input's binaries are left out: {error}"),
        );
    }
    programs
        .iter()
        .try_for_each(|program| archive.add_binaries(program))?;
    Ok(archive)
}

fn refuse_to_overwrite<'a>(
    target: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let Ok(real) = fs::canonicalize(target) else {
        return Ok(());
    };
    if inputs
        .into_iter()
        .any(|input| fs::canonicalize(input).is_ok_and(|input| input == real))
    {
        return Err(format!(
            "`{}` is one of this build's own files, so it was not overwritten",
            target.display()
        )
        .into());
    }
    Ok(())
}
