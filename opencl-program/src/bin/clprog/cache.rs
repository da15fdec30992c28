//! `clprog cache`.

use crate::failure::Failure;
use crate::output::Output;
use opencl_program::{Cache, CacheUsage};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// Use this cache folder [default: OPENCL_PROGRAM_CACHE, or the user's]
    #[arg(long, value_name = "DIR", global = true)]
    cache_dir: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show where the cache is and what it holds
    Info,
    /// Remove the least recently used entries until the rest fit
    Prune {
        /// The size to fit, in MiB
        #[arg(long, value_name = "N", default_value_t = 1024)]
        max_mib: u64,
    },
    /// Remove every entry. Other files in the folder stay
    Clear,
}

pub fn chosen(folder: Option<&Path>) -> Cache {
    folder.map_or_else(Cache::from_env, Cache::at)
}

/// The library would make the folder private. But one that is named here is often filled for
/// another user, as in a container image, so the umask decides who can read it.
pub fn create_readable(folder: &Path) {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o755);
    // If this fails, the build says why it cannot use the folder.
    let _ = builder.recursive(true).create(folder);
}

pub fn run(args: &Args, out: &mut Output) -> Result<bool, Failure> {
    let cache = chosen(args.cache_dir.as_deref());
    let removed = match args.action {
        Action::Info => CacheUsage::default(),
        Action::Prune { max_mib } => cache
            .clone()
            .max_bytes(max_mib.saturating_mul(1 << 20))
            .prune()?,
        Action::Clear => cache.clear()?,
    };
    let usage = cache.usage()?;
    let describe = |usage: CacheUsage| {
        format!(
            "{} {}, {:.1} MiB",
            usage.entries,
            if usage.entries == 1 {
                "entry"
            } else {
                "entries"
            },
            usage.bytes as f64 / f64::from(1 << 20)
        )
    };
    let mut text = cache.folder().map_or_else(
        || "the cache is off".to_owned(),
        |f| format!("{}: {}", f.display(), describe(usage)),
    );
    if !matches!(args.action, Action::Info) {
        text = format!("removed {}\n{text}", describe(removed));
    }
    let json = json!({
        "folder": cache.folder().map(Path::to_string_lossy),
        "entries": usage.entries,
        "bytes": usage.bytes,
        "removed_entries": removed.entries,
        "removed_bytes": removed.bytes,
    });
    out.result(&json, &text);
    Ok(true)
}
