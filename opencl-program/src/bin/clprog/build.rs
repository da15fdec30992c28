//! `clprog build`.

use crate::compile::{self, Outcome};
use crate::failure::Failure;
use crate::input::{self, Binaries, Input, Listing};
use crate::output::files::{Dependencies, DepfileArgs, OutputKind};
use crate::output::{self, Output};
use opencl_program::for_clprog::{real_path, with_checks};
use opencl_program::{
    Archive, Bypass, Cache, CacheStatus, ErrorKind, Platform, Program, ProgramBuilder, Worker,
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    compile: compile::Args,
    /// Write an archive with the source and each device's binary. It takes one program
    #[arg(short, long, value_name = "ARCHIVE")]
    output: Option<PathBuf>,
    /// Make the archive one that the manifest's generated `Kernels::from_program` accepts
    #[arg(long, requires = "output")]
    typed: bool,
    /// Leave the source out of the archive
    #[arg(long, requires = "output")]
    no_source: bool,
    /// Use this cache folder [default: OPENCL_PROGRAM_CACHE, or the user's]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// Neither read nor fill the cache
    #[arg(long, conflicts_with = "cache_dir")]
    no_cache: bool,
    #[command(flatten)]
    depfile: DepfileArgs,
}

pub fn run(args: &Args, worker: Worker, out: &mut Output) -> Result<bool, Failure> {
    if args.output.is_some() && args.input.has_unchecked_options() {
        return Err(
            "an archive cannot hold `--unchecked-options`, so they do not go with -o".into(),
        );
    }
    let inputs = match args.output {
        Some(_) if args.typed => vec![typed(args.input.single_input("-o", Binaries::Load)?)?],
        Some(_) => vec![args.input.single_input("-o", Binaries::Load)?],
        None => args.input.inputs(Binaries::Load)?,
    };
    let cache = chosen_cache(args);
    let with_cache = |input: Input| input.map(|builder| builder.cache(cache.clone()));
    let inputs: Vec<Input> = inputs.into_iter().map(with_cache).collect();
    let columns = args.compile.run(&inputs, worker, &compile::Verdicts, out)?;
    if !compile::all_built(&columns) {
        return Ok(false);
    }

    let outcomes = columns.iter().flat_map(|column| &column.outcomes);
    let programs: Vec<&Program> = outcomes
        .filter_map(|outcome| match outcome {
            Outcome::Built(program) => Some(program),
            Outcome::Failed(_) => None,
        })
        .collect();
    if let (Some(path), [input]) = (&args.output, &inputs[..])
        && let Ok(builder) = &input.builder
    {
        let dependencies = dependencies(args, &inputs, &programs);
        let extends_its_input =
            input.archive.is_some() && real_path(path) == real_path(&input.file);
        if !extends_its_input {
            dependencies.refuse_to_overwrite(path, OutputKind::Archive)?;
        }
        let mut archive = archive(builder, input.archive.as_ref(), &programs)?;
        if args.no_source {
            archive = archive.without_source();
        }
        args.depfile.write(Some(path), &dependencies)?;
        archive.save(path)?;
    } else if args.depfile.is_given() {
        args.depfile
            .write(None, &dependencies(args, &inputs, &programs))?;
    }
    Ok(true)
}

/// The same with the checks of its generated module. A mistake that libclang finds is its result.
fn typed(mut input: Input) -> Result<Input, Failure> {
    let Some(Listing { manifest, name, .. }) = &input.listing else {
        return Err("`--typed` is for a program of a manifest, so give no FILE".into());
    };
    // The drivers go first. libclang would bring in the system's C++ library, which is too old for
    // some of them. If they fail, the build says so.
    let _ = Platform::all();
    input.builder = input
        .builder
        .and_then(|builder| with_checks(manifest, name, builder));
    Ok(input)
}

fn chosen_cache(args: &Args) -> Cache {
    if args.no_cache {
        return Cache::off();
    }
    if let Some(folder) = &args.cache_dir {
        crate::cache::create_readable(folder);
    }
    crate::cache::chosen(args.cache_dir.as_deref()).always_save(true)
}

fn dependencies(args: &Args, inputs: &[Input], programs: &[&Program]) -> Dependencies {
    let mut dependencies = Dependencies::default();
    let files = programs.iter().flat_map(|program| program.files());
    dependencies.files.extend(files);
    dependencies.may_lack_headers = driver_includes_reason(programs).is_some();
    for input in inputs {
        dependencies.add_input(input);
        // Only a depfile is worth resolving again for. A builder that does not resolve has no
        // folders to watch: it was built from an archive's binaries, or with the driver's includes.
        if args.depfile.is_given()
            && let Ok(Ok(source)) = input.builder.as_ref().map(ProgramBuilder::resolve)
        {
            dependencies.add_folders(&source);
        }
    }
    dependencies
}

/// Why the driver resolved the includes, if it did for any of the programs.
fn driver_includes_reason(programs: &[&Program]) -> Option<Bypass> {
    programs
        .iter()
        .find_map(|program| match program.cache_status() {
            CacheStatus::Bypassed(
                bypass @ (Bypass::DriverIncludes(_) | Bypass::UncheckedOptions),
            ) => Some(bypass),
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
