//! Linking for Windows with nothing of Microsoft's.
//!
//! conda-forge has Rust's library only for the MSVC target. MinGW's start-up code and import
//! libraries stand in for MSVC's, and we supply the few symbols that they lack.

use crate::outcome::Result;
use crate::shell::{self, command, fresh};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const TARGET: &str = "x86_64-pc-windows-msvc";
/// The start of the names of cargo's variables for that target.
pub const CARGO_TARGET: &str = "CARGO_TARGET_X86_64_PC_WINDOWS_MSVC";

/// Rust asks for each of these as `NAME.lib`.
const IMPORTS: [&str; 11] = [
    "advapi32", "bcrypt", "dbghelp", "kernel32", "msvcrt", "ntdll", "ole32", "oleaut32", "shell32",
    "userenv", "ws2_32",
];
const C_RUNTIME: [&str; 6] = [
    "crt2.o",
    "libmingw32.a",
    "libmingwex.a",
    "libgcc.a",
    "libmsvcrt.a",
    "libkernel32.a",
];
/// MSVC's objects name a marker for floating point, and the table of C++'s `type_info`. Nothing
/// reads either.
const MISSING_SYMBOLS: &str = r#"int _fltused; void *type_info __asm__("\"??_7type_info@@6B@\"");"#;
/// Panics unwind through this function.
const MISSING_IMPORTS: &str = "LIBRARY vcruntime140.dll\nEXPORTS\n__CxxFrameHandler3\n";

/// A command line for one of MinGW's tools.
pub fn mingw(line: &str) -> String {
    format!("x86_64-w64-mingw32-{line}")
}

pub struct Toolchain {
    rustc_flags: Vec<String>,
}

impl Toolchain {
    /// `sysroot` holds Rust's library for Windows.
    pub fn new(sysroot: &Path) -> Result<Self> {
        let folder = fresh("wine/link")?;
        for name in IMPORTS {
            fs::copy(
                mingw_file(&format!("lib{name}.a"))?,
                folder.join(format!("{name}.lib")),
            )?;
        }
        let empty_archive = "!<arch>\n";
        fs::write(folder.join("legacy_stdio_definitions.lib"), empty_archive)?;
        fs::write(folder.join("symbols.c"), MISSING_SYMBOLS)?;
        fs::write(folder.join("imports.def"), MISSING_IMPORTS)?;
        for line in ["gcc -c symbols.c", "dlltool -d imports.def -l imports.a"] {
            shell::run(command(&mingw(line)).current_dir(&folder))?;
        }

        let host_libraries = shell::read(&mut command("rustc --print target-libdir"))?;
        let mut rustc_flags = vec![
            format!("--sysroot={}", sysroot.display()),
            "--cfg=wine".to_owned(),
            format!("-Clinker={host_libraries}/../bin/rust-lld"),
            "-Clinker-flavor=lld-link".to_owned(),
            "-Clink-arg=-lldmingw".to_owned(),
            format!("-Clink-arg=/libpath:{}", folder.display()),
            "-Clink-arg=/alternatename:__chkstk=___chkstk_ms".to_owned(),
            "-Clink-arg=/alternatename:__image_base__=__ImageBase".to_owned(),
        ];
        let mut files = vec![folder.join("symbols.o"), folder.join("imports.a")];
        for name in C_RUNTIME {
            files.push(mingw_file(name)?);
        }
        rustc_flags.extend(
            files
                .iter()
                .map(|file| format!("-Clink-arg={}", file.display())),
        );
        Ok(Self { rustc_flags })
    }

    /// Cargo with these arguments, which name [`TARGET`].
    pub fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = command(&format!("cargo {arguments}"));
        cargo
            .env("CARGO_ENCODED_RUSTFLAGS", self.rustc_flags.join("\x1f"))
            .env(format!("CC_{TARGET}"), mingw("gcc"));
        cargo
    }
}

fn mingw_file(name: &str) -> Result<PathBuf> {
    let line = mingw(&format!("gcc -print-file-name={name}"));
    shell::read(&mut command(&line)).map(PathBuf::from)
}
