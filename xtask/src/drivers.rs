//! The drivers that the tests run on, and how to make a process see only one.

use crate::install::{self, Conda, Unpacked};
use crate::outcome::Result;
use crate::overlay::{self, Overlay};
use crate::shell::{self, fresh, target};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The Debian packages that hold the loader and the system's drivers.
pub const PACKAGES: [&str; 4] = [
    "ocl-icd-libopencl1",
    "pocl-opencl-icd",
    "mesa-opencl-icd",
    "oclgrind",
];

/// What Intel's GPU driver needs beside its own package. Debian has them for x86-64 only.
pub const INTEL_GPU_PACKAGES: [&str; 3] = ["libigdgmm12", "libigc1", "libigdfcl1"];

const AMD_SHIM: &str = "deps/amd/liboffline.so";

pub struct Driver {
    pub name: &'static str,
    home: Home,
    variables: &'static [(&'static str, &'static str)],
    /// Filters for the driver tests. With none, all are run.
    pub tests: &'static str,
    /// Those of them that are left out, as [`CannotRun`](crate::cannot_run::CannotRun) reads them.
    pub cannot_run: &'static str,
}

enum Home {
    /// An `.icd` file of the system's.
    Registered(&'static str),
    /// A library that no `.icd` file names.
    Library(&'static str),
    Conda(Conda, &'static str),
    /// A library in a package that is only unpacked.
    Unpacked(Unpacked, &'static str),
    /// A library in an overlay, by its name.
    Overlay(Overlay, &'static str),
    /// AMD's runtime, behind `tests/amd/offline.c`.
    OfflineAmd,
}

pub const DRIVERS: [Driver; 11] = [
    Driver {
        name: "pocl",
        home: Home::Registered("pocl.icd"),
        variables: &[],
        tests: "",
        cannot_run: "",
    },
    Driver {
        name: "pocl-two-devices",
        home: Home::Registered("pocl.icd"),
        variables: &[("POCL_DEVICES", "basic pthread")],
        // These slow ones would do just what they do with one device.
        tests: "--skip computed:: --skip darktable:: --skip differential:: --skip exit:: \
                --skip host_values:: --skip settings:: --skip bare_c:: --skip process:: \
                --skip launch_limits:: --skip typed_family:: --skip transparency:: \
                --skip kernel_needs:: --skip profiling:: --skip checking:: --skip tuning:: \
                --skip diagnostics:: --skip images::regions --skip bitcode::errors --skip bitcode::hit",
        cannot_run: "",
    },
    Driver {
        name: "rusticl",
        home: Home::Registered("rusticl.icd"),
        variables: &[("RUSTICL_ENABLE", "llvmpipe")],
        tests: "",
        cannot_run: "",
    },
    Driver {
        name: "rusticl-26",
        home: Home::Overlay(overlay::RUSTICL_26, "libRusticlOpenCL.so.1"),
        variables: &[("RUSTICL_ENABLE", "llvmpipe")],
        tests: "",
        cannot_run: include_str!("../../tests/cannot-run/rusticl-26.txt"),
    },
    Driver {
        name: "clover",
        home: Home::Registered("mesa.icd"),
        variables: &[("LP_CL", "1")],
        // Other drivers run these too. The last two take half a minute each here.
        tests: "--skip computed:: --skip darktable:: --skip typed_family:: \
                --skip programs::generated_code_builds --skip programs::header_in_the_working",
        cannot_run: include_str!("../../tests/cannot-run/clover.txt"),
    },
    Driver {
        name: "oclgrind",
        home: Home::Library("/usr/lib/oclgrind/liboclgrind-rt-icd.so"),
        variables: &[],
        tests: "",
        cannot_run: "",
    },
    Driver {
        name: "pocl-7",
        home: Home::Conda(install::POCL_7, "pocl.icd"),
        variables: &[],
        // Five other drivers run these, and they test no fault of one driver's.
        tests: "--skip computed:: --skip darktable:: --skip typed_family::",
        cannot_run: "",
    },
    Driver {
        name: "intel",
        home: Home::Conda(install::INTEL, "intel-ocl-cpu.icd"),
        variables: &[],
        tests: "",
        cannot_run: "",
    },
    Driver {
        name: "intel-gpu",
        home: Home::Unpacked(
            install::INTEL_GPU,
            "usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so",
        ),
        // It plays two GPUs that are not there, and writes what it would send them to a file.
        variables: &[
            ("NEOReadDebugKeys", "1"),
            ("SetCommandStreamReceiver", "1"),
            ("ProductFamilyOverride", "tgllp"),
            ("UseAubStream", "0"),
            ("CreateMultipleRootDevices", "2"),
            ("AUBDumpCaptureFileName", "/dev/null"),
        ],
        // No kernel runs, so these are the tests that look at no result.
        tests: "intel_gpu:: differential:: diagnostics:: exit:: kernel_needs:: queries::",
        cannot_run: "",
    },
    Driver {
        name: "amd",
        home: Home::OfflineAmd,
        variables: &[("OPENCL_TEST_AMD_CHIPS", "gfx1030,")],
        // The step with two devices has the rest.
        tests: "darktable:: differential::",
        cannot_run: include_str!("../../tests/cannot-run/amd.txt"),
    },
    Driver {
        name: "amd-two-devices",
        home: Home::OfflineAmd,
        variables: &[("OPENCL_TEST_AMD_CHIPS", "gfx1030,gfx1100,")],
        tests: "",
        cannot_run: include_str!("../../tests/cannot-run/amd.txt"),
    },
];

pub fn named(name: &str) -> &'static Driver {
    DRIVERS
        .iter()
        .find(|driver| driver.name == name)
        .unwrap_or(&DRIVERS[0])
}

impl Driver {
    fn library(&self) -> Option<String> {
        match self.home {
            Home::Registered(file) => {
                fs::read_to_string(Path::new("/etc/OpenCL/vendors").join(file)).ok()
            }
            Home::Library(path) => Path::new(path).exists().then(|| format!("{path}\n")),
            Home::Unpacked(package, file) => {
                Some(format!("{}\n", package.path()?.join(file).display()))
            }
            Home::Overlay(overlay, name) => overlay.is_usable().then(|| format!("{name}\n")),
            Home::OfflineAmd => overlay::AMD
                .is_usable()
                .then(|| format!("{}\n", target(AMD_SHIM).display())),
            Home::Conda(conda, file) => {
                fs::read_to_string(conda.path()?.join("etc/OpenCL/vendors").join(file)).ok()
            }
        }
    }

    pub fn is_installed(&self) -> bool {
        self.library().is_some()
    }

    /// A folder that registers only this driver.
    pub fn vendors(&self) -> Result<PathBuf> {
        let folder = unshared_folder()?;
        fs::write(
            folder.join("only.icd"),
            self.library()
                .ok_or_else(|| format!("{} is not installed", self.name))?,
        )?;
        Ok(folder)
    }

    /// Makes `command` see only this driver, with empty caches. For a driver in an overlay, it must
    /// be a `cargo test`.
    pub fn select<'a>(&self, command: &'a mut Command) -> Result<&'a mut Command> {
        for name in [
            "OCL_ICD_FILENAMES",
            "OPENCL_PROGRAM_DEVICE",
            "OPENCL_PROGRAM_CACHE",
            "POCL_CACHE_DIR",
            "POCL_DEVICES",
        ] {
            command.env_remove(name);
        }
        match self.home {
            Home::Overlay(overlay, _) => overlay.lay_over(command)?,
            Home::OfflineAmd => {
                let line = "cc -shared -fPIC -Wall -Werror tests/amd/offline.c -ldl -o";
                shell::run(shell::command(line).arg(target(AMD_SHIM)))?;
                overlay::AMD.lay_over(command)?;
            }
            _ => {}
        }
        command
            .env("OCL_ICD_VENDORS", self.vendors()?)
            .env("XDG_CACHE_HOME", unshared_folder()?);
        Ok(command.envs(self.variables.iter().copied()))
    }
}

/// An empty folder that no other step of this run has.
fn unshared_folder() -> Result<PathBuf> {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    fresh(&format!("drivers/{}", NEXT.fetch_add(1, Relaxed)))
}
