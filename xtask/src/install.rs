//! Installs what the commands need, or says what to install.

use crate::outcome::Result;
use crate::shell::{self, command, succeeds, target};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// An environment of conda-forge packages under `target/deps`.
#[derive(Clone, Copy)]
pub struct Conda {
    pub folder: &'static str,
    /// `{rust}` stands for the version of the compiler.
    package: &'static str,
    purpose: &'static str,
}

pub const POCL_7: Conda = Conda {
    folder: "pocl7",
    package: "pocl-cpu=7.1",
    purpose: "PoCL 7.1",
};
pub const INTEL: Conda = Conda {
    folder: "intel",
    package: "intel-opencl-rt=2026.2",
    purpose: "Intel's CPU runtime",
};
pub const WINDOWS: Conda = Conda {
    folder: "windows",
    package: "rust-std-x86_64-pc-windows-msvc={rust}",
    purpose: "the check for Windows",
};

pub const ACTIONLINT: Conda = Conda {
    folder: "actionlint",
    package: "actionlint=1.7",
    purpose: "the check of the GitHub workflow",
};

impl Conda {
    /// Where it is, if it is installed.
    pub fn path(self) -> Option<PathBuf> {
        let folder = target("deps").join(self.folder);
        folder.join("conda-meta/history").exists().then_some(folder)
    }
}

/// A Debian package that is unpacked under `target/deps`, and not installed.
#[derive(Clone, Copy)]
pub struct Unpacked {
    package: &'static str,
    purpose: &'static str,
}

pub const DARKTABLE: Unpacked = Unpacked {
    package: "darktable",
    purpose: "darktable's kernels",
};
pub const HASHCAT: Unpacked = Unpacked {
    package: "hashcat-data",
    purpose: "hashcat's kernels",
};
/// Installed, it would register itself with the system's loader.
pub const INTEL_GPU: Unpacked = Unpacked {
    package: "intel-opencl-icd",
    purpose: "Intel's GPU driver",
};

impl Unpacked {
    /// Where it is, if it has been unpacked.
    pub fn path(self) -> Option<PathBuf> {
        Some(target("deps").join(self.package)).filter(|folder| folder.join("usr").is_dir())
    }
}

/// Where darktable's kernels are, if they have been unpacked.
pub fn darktable() -> Option<PathBuf> {
    Some(DARKTABLE.path()?.join("usr/share/darktable/kernels"))
}

/// Where hashcat's kernels are, if they have been unpacked.
pub fn hashcat() -> Option<PathBuf> {
    Some(HASHCAT.path()?.join("usr/share/hashcat/OpenCL"))
}

/// Files out of packages on PyPI, which are unpacked into one folder under `target/deps`.
#[derive(Clone, Copy)]
pub struct Wheels {
    folder: &'static str,
    packages: &'static str,
    /// As pip names it.
    platform: &'static str,
    /// A pattern for `unzip`.
    files: &'static str,
    purpose: &'static str,
}

/// Debian and conda-forge have only OpenCL 3.0's headers. This package of Intel's has Khronos' 3.1.
pub const HEADERS: Wheels = Wheels {
    folder: "headers-3.1/CL",
    packages: "intel-sycl-rt==2026.2.1",
    platform: "manylinux_2_28_x86_64",
    files: "*/include/CL/*.h",
    purpose: "the pinned headers",
};
/// It has Khronos' loader too.
pub const INTEL_FOR_WINDOWS: Wheels = Wheels {
    folder: "intel-windows",
    packages: "intel-opencl-rt==2026.2.1 intel-cmplr-lib-rt==2026.2.1 tbb==2023.2.0",
    platform: "win_amd64",
    files: "*/Library/bin/*",
    purpose: "Intel's CPU runtime for Windows",
};
pub const LIBCLANG_FOR_WINDOWS: Wheels = Wheels {
    folder: "libclang-windows",
    packages: "libclang==18.1.1",
    platform: "win_amd64",
    files: "*/libclang.dll",
    purpose: "libclang for Windows",
};

impl Wheels {
    /// Where the files are, if they have been unpacked.
    pub fn path(self) -> Option<PathBuf> {
        Some(target("deps").join(self.folder)).filter(|folder| folder.is_dir())
    }
}

/// The folder that holds the pinned headers' `CL/`, if they have been unpacked.
pub fn headers() -> Option<PathBuf> {
    Some(HEADERS.path()?.parent()?.to_owned())
}

/// The Python that has PyOpenCL and Kernel Tuner, if it is installed.
pub fn python() -> Option<PathBuf> {
    Some(target("deps/python/bin/python")).filter(|python| {
        Command::new(python)
            .args(["-c", "import pyopencl, kernel_tuner"])
            .output()
            .is_ok_and(|output| output.status.success())
    })
}

/// With `allowed`, each method installs what is missing. Without, it says how.
pub struct Installer {
    pub allowed: bool,
}

impl Installer {
    /// Whether to go ahead. If not, says why and what to do.
    pub fn may(&self, what: &str, tool: &str, how: &str) -> bool {
        match (self.allowed, succeeds(&format!("{tool} --version"))) {
            (true, true) => {
                println!("installing {what}: {how}");
                return true;
            }
            (false, true) => println!("missing {what}. Pass --install, or run: {how}"),
            (_, false) => println!(
                "leaving out {what}, as there is no {tool} here. With it, this would run: {how}"
            ),
        }
        false
    }

    pub fn apt(&self, packages: &[&str]) -> Result<()> {
        let is_installed = |package: &str| {
            command("dpkg-query -W -f ${db:Status-Status}")
                .arg(package)
                .output()
                .is_ok_and(|output| output.stdout == b"installed")
        };
        let missing: Vec<&str> = packages
            .iter()
            .copied()
            .filter(|package| !is_installed(package))
            .collect();
        let line = format!(
            "apt-get install -y -qq --no-install-recommends {}",
            missing.join(" ")
        );
        if missing.is_empty() || !self.may("system packages", "apt-get", &line) {
            return Ok(());
        }
        self.update_lists()?;
        shell::read(&mut as_root(&line)?).map(drop)
    }

    pub fn update_lists(&self) -> Result<()> {
        shell::run(&mut as_root("apt-get update -qq")?)
    }

    pub fn conda(&self, conda: Conda) -> Result<()> {
        let (package, folder) = (
            conda.package.replace("{rust}", &shell::rustc("release")?),
            target("deps").join(conda.folder),
        );
        let line = format!("micromamba create -y -q -c conda-forge {package} -p");
        if conda.path().is_none()
            && self.may(
                conda.purpose,
                "micromamba",
                &format!("{line} {}", folder.display()),
            )
        {
            // Some packages exist only for x86-64, or not for this Rust. What needs them is then
            // skipped.
            if let Err(error) = shell::run(command(&line).arg(&folder)) {
                println!("leaving out {}: {error}", conda.purpose);
                let _ = fs::remove_dir_all(folder);
            }
        }
        Ok(())
    }

    pub fn unpack(&self, unpacked: Unpacked) -> Result<()> {
        let name = unpacked.package;
        let how = format!("apt-get download {name}, and dpkg -x it into target/deps/{name}");
        if unpacked.path().is_some() || !self.may(unpacked.purpose, "apt-get", &how) {
            return Ok(());
        }
        let folder = shell::fresh("deps/download")?;
        let download = || {
            shell::run(
                command("apt-get download -qq")
                    .arg(name)
                    .current_dir(&folder),
            )
        };
        // The package lists may be missing or old.
        download().or_else(|_| self.update_lists().and_then(|()| download()))?;
        let package = fs::read_dir(&folder)?
            .next()
            .ok_or("apt-get downloaded nothing")??
            .path();
        shell::run(
            command("dpkg -x")
                .arg(package)
                .arg(target("deps").join(name)),
        )?;
        Ok(fs::remove_dir_all(folder)?)
    }

    pub fn wheels(&self, wheels: Wheels) -> Result<()> {
        if wheels.path().is_some() {
            return Ok(());
        }
        if !succeeds("python3 -m pip --version") {
            self.apt(&["python3-pip"])?;
        }
        self.apt(&["unzip"])?;
        let Wheels {
            folder,
            packages,
            platform,
            files,
            purpose,
        } = wheels;
        let line = format!("python3 -m pip download -q --no-deps --platform {platform} {packages}");
        let how = format!("{line}, and unzip -j {files} into target/deps/{folder}");
        if !self.may(purpose, "python3", &how) {
            return Ok(());
        }
        let downloads = shell::fresh("deps/download")?;
        // What needs them is then skipped.
        if let Err(error) = shell::run(command(&line).current_dir(&downloads)) {
            println!("leaving out {purpose}: {error}");
            return Ok(());
        }
        let unzip = format!("unzip -qjo *.whl {files} -d files");
        shell::read(command(&unzip).current_dir(&downloads))?;
        // The folder appears only when it is whole.
        fs::rename(
            downloads.join("files"),
            shell::fresh(&format!("deps/{folder}"))?,
        )?;
        Ok(fs::remove_dir_all(downloads)?)
    }

    pub fn python_contestants(&self) -> Result<()> {
        if python().is_none()
            && self.may(
                "PyOpenCL and Kernel Tuner",
                "python3",
                "python3 -m venv target/deps/python, and its pip install pyopencl kernel_tuner",
            )
        {
            let made = shell::run(command("python3 -m venv").arg(target("deps/python")));
            let pip = || {
                shell::run(Command::new(target("deps/python/bin/pip")).args([
                    "install",
                    "-q",
                    "pyopencl",
                    "kernel_tuner",
                ]))
            };
            if let Err(error) = made.and_then(|()| pip()) {
                println!("leaving out PyOpenCL and Kernel Tuner: {error}");
            }
        }
        Ok(())
    }
}

fn as_root(line: &str) -> Result<Command> {
    let sudo = if shell::read(&mut command("id -u"))? == "0" {
        ""
    } else {
        "sudo"
    };
    Ok(command(&format!(
        "{sudo} env DEBIAN_FRONTEND=noninteractive {line}"
    )))
}
