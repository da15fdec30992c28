//! A new Wine prefix, with Khronos' loader and Intel's driver installed as on Windows.

use super::toolchain::{CARGO_TARGET, mingw};
use crate::outcome::Result;
use crate::shell::{self, command, fresh};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Debian's `wine` script would advise installing the 32-bit Wine at each start.
const WINE: &str = "/usr/lib/wine/wine64";
/// No .NET, browser or menu entries, and the real OpenCL.dll in place of Wine's own.
const DLL_OVERRIDES: &str = "mscoree,mshtml=;winemenubuilder.exe=d;opencl=n";
/// Rust's library takes its random numbers from this DLL, which Wine 8 lacks.
const BCRYPT_PRIMITIVES: &str = "\
unsigned char SystemFunction036(void *bytes, unsigned long count);
int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }";

/// It runs until this is dropped.
pub struct Machine {
    prefix: PathBuf,
    driver: PathBuf,
}

/// Wine shows the host's files as the drive `Z:`.
pub fn windows_path(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

impl Machine {
    /// The two folders hold Intel's runtime and `libclang.dll`.
    pub fn start(driver: &Path, libclang: &Path) -> Result<Self> {
        let machine = Self {
            prefix: fresh("wine/prefix")?,
            driver: driver.to_owned(),
        };
        // Wine's services start now and stay, with no pipe of a test's to hold open.
        machine.run_silently(&mut command("wineserver --persistent"))?;
        machine.run_silently(machine.command().args(["wineboot", "--init"]))?;

        let system = machine.prefix.join("drive_c/windows/system32");
        fs::write(system.join("random.c"), BCRYPT_PRIMITIVES)?;
        let compile = mingw("gcc -shared random.c -o bcryptprimitives.dll -ladvapi32");
        shell::run(command(&compile).current_dir(&system))?;

        fs::copy(driver.join("OpenCL.dll"), system.join("opencl.dll"))?;
        let register = r"reg add HKLM\SOFTWARE\Khronos\OpenCL\Vendors /t REG_DWORD /d 0 /f /v";
        let library = windows_path(&driver.join("intelocl64.dll"));
        machine.run_silently(machine.command().args(register.split(' ')).arg(library))?;

        machine.install_llvm(libclang)?;
        Ok(machine)
    }

    /// Where LLVM's installer puts it. That libclang comes with no headers, so it gets the host's.
    fn install_llvm(&self, libclang: &Path) -> Result<()> {
        let llvm = self.prefix.join("drive_c/Program Files/LLVM");
        let headers = llvm.join("lib/clang/18/include");
        fs::create_dir_all(&headers)?;
        fs::create_dir_all(llvm.join("bin"))?;
        fs::copy(libclang.join("libclang.dll"), llvm.join("bin/libclang.dll"))?;
        let resources = PathBuf::from(shell::read(&mut command("clang -print-resource-dir"))?);
        let header = "opencl-c-base.h";
        fs::copy(resources.join("include").join(header), headers.join(header))?;
        Ok(())
    }

    /// Makes `command` use this machine, and cargo run its tests there.
    pub fn prepare<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        for name in [
            "LIBCLANG_PATH",
            "OCL_ICD_FILENAMES",
            "OPENCL_PROGRAM_CACHE",
            "OPENCL_PROGRAM_DEVICE",
        ] {
            command.env_remove(name);
        }
        command
            .env("WINEPREFIX", &self.prefix)
            .env("WINEDEBUG", "-all")
            .env("WINEDLLOVERRIDES", DLL_OVERRIDES)
            // The driver finds its own libraries through `PATH`.
            .env("WINEPATH", windows_path(&self.driver))
            // Wine reads the host's file names in the locale's encoding.
            .env("LC_ALL", "C.UTF-8")
            .env(format!("{CARGO_TARGET}_RUNNER"), WINE)
    }

    /// Wine, which runs its first argument.
    pub fn command(&self) -> Command {
        let mut wine = command(WINE);
        self.prepare(&mut wine);
        wine
    }

    fn run_silently(&self, command: &mut Command) -> Result<()> {
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        shell::run(self.prepare(command))
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // If that fails, it has ended already.
        let _ = self.run_silently(&mut command("wineserver --kill"));
    }
}
