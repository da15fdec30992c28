//! Builds a program with the bare C calls and with the builder, and says where the two differ.
//!
//! [`generate`] makes unusual but legal programs to compare.

mod bare;
mod generate;

pub use generate::generate;

use crate::{Folder, clprog_path};
use opencl_program::{
    BuildOptions, Bypass, Cache, CacheStatus, Context, ErrorKind, Program, ProgramBuilder, Worker,
};
use std::fs;
use std::path::{Path, PathBuf};

/// One program on disk. Its path needs no quotes, since C has no portable ones.
#[derive(Debug)]
pub struct Case {
    /// The main file. Its folder is the include folder.
    pub file: PathBuf,
    /// As C takes them.
    pub options: String,
    /// Whether its kernel `k` is to be run. That takes a pointer to [`RESULT_LENGTH`] `long`s.
    pub runs: bool,
}

/// How many values a kernel `k` may write.
pub const RESULT_LENGTH: usize = 16;

/// All that must be the same. It is `None` if the compiler rejects the program.
type Outcome = Option<Observed>;

#[derive(Debug, PartialEq, Eq)]
struct Observed {
    /// For each device, sorted by name.
    kernels: Vec<KernelFacts>,
    /// What `k` wrote at its first and second launch on each device.
    results: Vec<[i64; RESULT_LENGTH]>,
    /// Where nothing can be run, a hash of each device's machine code stands in for the results.
    code: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct KernelFacts {
    name: String,
    parameters: u32,
    required_group: [usize; 3],
}

/// What the comparison of one case has found.
#[derive(Debug)]
pub struct Verdict {
    /// Whether C builds it.
    pub builds: bool,
    /// Each way in which the builder differs, in words.
    pub differences: Vec<String>,
}

/// Compares C with the builder: cold, as a hit, and through a worker.
pub fn compare(context: &Context, case: &Case) -> Verdict {
    let folder = case.file.parent().unwrap_or(Path::new("."));
    let options = format!("-I {} {}", folder.display(), case.options);
    // The builder goes first, so that it gains nothing from the driver's own cache.
    let cache = Folder::with(&[]);
    let parsed: BuildOptions = options.parse().unwrap();
    let builder = ProgramBuilder::new()
        .file(&case.file)
        .options(&parsed)
        // Only Oclgrind has to be asked. On PoCL a hit then shows that the bitcode was found.
        .cache((cache.cache()).always_save(context.platform().name() == "Oclgrind"));
    let in_worker = builder
        .clone()
        .cache(Cache::off())
        .worker(Worker::at(clprog_path()));
    let ways = [
        ("cold", &builder),
        ("hit", &builder),
        ("worker", &in_worker),
    ];
    let ours =
        ways.map(|(way, builder)| (way, observe_builder(context, builder, case, way == "hit")));

    let expected =
        bare::build_and_observe(context, &fs::read(&case.file).unwrap(), &options, case.runs);
    let mut differences = Vec::new();
    for (way, outcome) in ours {
        match outcome {
            Ok(outcome) if outcome == expected => {}
            Ok(outcome) => differences.push(format!("{way}: {outcome:?}, and in C {expected:?}")),
            Err(fault) => differences.push(format!("{way}: {fault}")),
        }
    }
    Verdict {
        builds: expected.is_some(),
        differences,
    }
}

fn observe_builder(
    context: &Context,
    builder: &ProgramBuilder,
    case: &Case,
    must_hit: bool,
) -> Result<Outcome, String> {
    let program: Program = match builder.build(context) {
        Ok(program) => program,
        Err(error) if matches!(error.kind(), ErrorKind::Build | ErrorKind::Source) => {
            return Ok(None);
        }
        Err(error) => return Err(error.to_string()),
    };
    let status = program.cache_status();
    if must_hit
        && !matches!(
            status,
            CacheStatus::Hit | CacheStatus::Bypassed(Bypass::DriverIncludes(_))
        )
    {
        return Err(format!("{status:?}, with the notes {:?}", program.notes()));
    }
    // SAFETY: the program is built, and the case vouches for its kernel `k`.
    Ok(Some(unsafe {
        bare::observe(context, program.as_raw(), case.runs)
    }))
}
