//! Drivers from Debian 13, which need its C library.
//!
//! Each is unpacked with all that it needs into a folder under `target/deps`. `xtask/overlay.sh`
//! lays that folder over `/usr` for one command, and the system itself stays as it is.

use crate::install::Installer;
use crate::outcome::Result;
use crate::shell::{self, command, fresh, target};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const SUITES: [&str; 2] = ["trixie", "trixie-backports"];
const KEYS: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// Packages that are unpacked into one folder.
#[derive(Clone, Copy)]
pub struct Overlay {
    folder: &'static str,
    /// The arguments for `apt-get install`.
    packages: &'static str,
    purpose: &'static str,
}

pub const RUSTICL_26: Overlay = Overlay {
    folder: "rusticl-26",
    packages: "-t trixie-backports mesa-opencl-icd ocl-icd-libopencl1",
    purpose: "a current Rusticl",
};
pub const AMD: Overlay = Overlay {
    folder: "amd",
    packages: "rocm-opencl-icd libamd-comgr2 rocm-device-libs-17 libclang-common-17-dev ocl-icd-libopencl1",
    purpose: "AMD's runtime and compiler",
};

impl Overlay {
    /// Where it is, if it has been unpacked.
    pub fn path(self) -> Option<PathBuf> {
        Some(target("deps").join(self.folder)).filter(|folder| folder.join("usr").is_dir())
    }

    /// Whether it is there, and this system lets us lay it over `/usr`.
    pub fn is_usable(self) -> bool {
        self.path().is_some_and(|folder| {
            let mut trial = Command::new(script());
            let trial = trial.arg("true").env(FOLDER_VARIABLE, folder).output();
            trial.is_ok_and(|output| output.status.success())
        })
    }

    /// Makes a `cargo test` run its tests under this overlay.
    pub fn lay_over(self, cargo: &mut Command) -> Result<()> {
        cargo.env(shell::runner_variable()?, script());
        cargo.envs(self.path().map(|folder| (FOLDER_VARIABLE, folder)));
        Ok(())
    }

    pub fn install(self, installer: &Installer) -> Result<()> {
        let Self {
            folder,
            packages,
            purpose,
        } = self;
        let how = format!(
            "apt-get -d install {packages} from Debian 13, and dpkg -x them into target/deps/{folder}"
        );
        if self.path().is_some() || !installer.may(purpose, "apt-get", &how) {
            return Ok(());
        }
        // What needs them is then skipped.
        if let Err(error) = self.download_and_unpack(installer) {
            println!("leaving out {purpose}: {error}");
        }
        Ok(())
    }

    fn download_and_unpack(self, installer: &Installer) -> Result<()> {
        let work = fresh("deps/download")?;
        let mirror = debian_mirror(installer)?;
        let sources = SUITES.map(|suite| format!("deb [signed-by={KEYS}] {mirror} {suite} main\n"));
        fs::write(work.join("sources.list"), sources.concat())?;
        // With nothing counted as installed, apt fetches all that the packages need.
        fs::write(work.join("status"), "")?;
        for part in ["none", "lists/partial", "archives/partial"] {
            fs::create_dir_all(work.join(part))?;
        }
        shell::run(&mut private_apt(&work, "update"))?;
        let download = format!("install -y -d --no-install-recommends {}", self.packages);
        shell::read(&mut private_apt(&work, &download))?;

        for entry in fs::read_dir(work.join("archives"))? {
            let package = entry?.path();
            if package.extension().is_some_and(|own| own == "deb") {
                shell::run(command("dpkg -x").arg(package).arg(work.join("files")))?;
            }
        }
        // The folder appears only when it is whole.
        fs::rename(work.join("files"), fresh(&format!("deps/{}", self.folder))?)?;
        Ok(fs::remove_dir_all(work)?)
    }
}

const FOLDER_VARIABLE: &str = "OPENCL_TEST_OVERLAY";

fn script() -> PathBuf {
    shell::root().join("xtask/overlay.sh")
}

/// An apt with its sources and all its records in `work`.
fn private_apt(work: &Path, arguments: &str) -> Command {
    let mut apt = command(&format!(
        "apt-get -qq -o APT::Sandbox::User=root {arguments}"
    ));
    for (setting, name) in [
        ("Etc::sourcelist", "sources.list"),
        ("Etc::sourceparts", "none"),
        ("State::lists", "lists"),
        ("State::status", "status"),
        ("State::extended_states", "extended_states"),
        ("Cache", ""),
    ] {
        apt.arg(format!("-oDir::{setting}={}", work.join(name).display()));
    }
    apt
}

/// The address from which this system gets Debian's main packages.
fn debian_mirror(installer: &Installer) -> Result<String> {
    let find = || {
        let mut sources = command("apt-get indextargets --format $(REPO_URI)");
        let addresses = shell::read(sources.arg("Label: Debian"))?;
        let first = addresses.lines().next().map(str::to_owned);
        Ok(first.ok_or("apt has no source of Debian's packages")?)
    };
    // The package lists may be missing.
    find().or_else(|_: Box<dyn std::error::Error>| installer.update_lists().and_then(|()| find()))
}
