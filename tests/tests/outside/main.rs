//! The crates as others get them: new packages outside the checkout, by git URL or packaged.

mod api;
mod bindings;
mod families;
#[cfg(unix)]
mod freshness;
mod installing;
mod manual;
mod publishing;
mod typed;

use opencl_tests::{Folder, root, stdout_of};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::{env, fs};

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// All these builds share one output folder, so that each dependency is compiled once.
fn cargo(arguments: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .args(arguments.split(' '))
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", scratch("outside"));
    command
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env_remove("OPENCL_HEADERS_DIR");
    command
}

/// A repository that holds the working tree as it is now.
fn repository() -> &'static Path {
    static REPOSITORY: OnceLock<PathBuf> = OnceLock::new();
    REPOSITORY.get_or_init(|| {
        let copy = scratch("repository");
        let _ = fs::remove_dir_all(&copy);
        let files = stdout_of(
            Command::new("git")
                .args(["ls-files", "-co", "--exclude-standard"])
                .current_dir(root()),
        );
        for file in files.lines().filter(|file| root().join(file).is_file()) {
            fs::create_dir_all(copy.join(file).parent().unwrap()).unwrap();
            fs::copy(root().join(file), copy.join(file)).unwrap();
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink("../docs", copy.join("opencl-program/docs")).unwrap();
        commit_all(&copy);
        copy
    })
}

/// Makes `folder` a git repository.
fn commit_all(folder: &Path) {
    for line in [
        "init -q",
        "add -A",
        "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm copy",
    ] {
        stdout_of(
            Command::new("git")
                .args(line.split(' '))
                .current_dir(folder),
        );
    }
}

fn git_url() -> String {
    format!("file://{}", repository().display())
}

/// A new package named `app`. One exists at a time, since all write the same executable.
struct Package {
    folder: Folder,
    _turn: MutexGuard<'static, ()>,
}

impl Package {
    /// `GIT` in the dependencies stands for the repository.
    fn new(dependencies: &str, files: &[(&str, &str)]) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = Folder::with(files);
        let dependencies = dependencies.replace("GIT", &format!("git = {:?}", git_url()));
        folder.write(
            "Cargo.toml",
            format!("[package]\nname = \"app\"\nedition = \"2024\"\n{dependencies}\n"),
        );
        // The versions that the workspace is tested with.
        fs::copy(root().join("Cargo.lock"), folder.path("Cargo.lock")).unwrap();
        Self {
            folder,
            _turn: turn,
        }
    }

    fn cargo(&self, arguments: &str) -> Command {
        cargo(arguments, &self.folder.path(""))
    }
}

fn project_file(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}
