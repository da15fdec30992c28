//! What the integration tests and benchmarks share.

mod amd_code;
pub mod c;
pub mod differential;
pub mod executor;
pub mod hashcat;
pub mod layouts;
pub mod mock;
pub mod properties;
pub mod random;
pub mod random_families;
pub mod spirv_modules;
pub mod stress;
pub mod trace;
pub mod unix;

use opencl_program::{
    Bindings, Buffer, Cache, Context, Device, Error, ErrorKind, Program, ProgramBuilder, Queue,
    Result, work_group_info,
};
use std::fmt::Debug;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};
use tempfile::TempDir;

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));

/// Unwraps what a test needs, or else says that the test is skipped and returns. In CI it fails.
#[macro_export]
macro_rules! need {
    ($needed:expr) => {
        match $needed {
            Ok(needed) => needed,
            Err(reason) => return $crate::skip(&reason.to_string()),
        }
    };
}

/// Says that this test cannot run here. In CI that is a failure.
pub fn skip(reason: &str) {
    assert!(
        env::var_os("CI").is_none_or(|value| value.is_empty()),
        "this test cannot be skipped in CI: {reason}"
    );
    announce("SKIPPED", reason);
}

/// Says that the driver lacks a feature, once a test has seen that the feature is refused.
///
/// `cargo xtask test` collects these, and fails if a test says so on every driver.
pub fn unsupported(feature: &str) {
    announce("UNSUPPORTED", feature);
    if let Some(path) = env::var_os("OPENCL_TEST_UNSUPPORTED") {
        let mut list = fs::File::options().append(true).open(path).unwrap();
        let line = format!("{}\n", test_name());
        list.write_all(line.as_bytes()).unwrap();
    }
}

/// Says that this driver could run the test, but takes too long for an ordinary run.
pub fn slow(reason: &str) {
    announce("SLOW", &format!("{reason}. OPENCL_TEST_FULL=1 runs it"));
}

/// The harness names each test's thread after it.
fn test_name() -> String {
    thread::current().name().unwrap_or_default().to_owned()
}

fn announce(label: &str, text: &str) {
    // Straight to the stream, past the test harness's capture.
    let line = format!("{label} {}: {text}\n", test_name());
    io::stderr().write_all(line.as_bytes()).unwrap();
}

/// A context with every device of the default device's platform.
pub fn context() -> Result<Context> {
    Context::new(&Device::preferred()?.platform().devices()?)
}

/// It is false for AMD's runtime with no GPU, which can only compile.
pub fn has_queues(context: &Context) -> bool {
    !(context.platform().name().starts_with("AMD")
        && env::var_os("OPENCL_TEST_AMD_CHIPS").is_some())
}

/// The workspace's root.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The first block of code in this language on one of the project's pages, such as `README.md`.
pub fn code_block(page: &str, language: &str) -> String {
    let text = fs::read_to_string(root().join(page)).unwrap();
    let (_, rest) = text.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0.to_owned()
}

/// The path in this variable, which leads to something that `cargo xtask test --install` provides.
pub fn provided(variable: &str) -> Result<PathBuf, String> {
    let path = env::var_os(variable).map(PathBuf::from);
    path.filter(|path| path.exists())
        .ok_or_else(|| format!("{variable} leads nowhere: run `cargo xtask test --install`"))
}

/// Whether Rust can be generated on this machine.
pub fn libclang() -> Result<()> {
    let empty = ProgramBuilder::new().source("empty.cl", "");
    match Bindings::new().program("empty", empty).generate("none.rs") {
        Err(error) if error.kind() == ErrorKind::NoLibclang => Err(error),
        _ => Ok(()),
    }
}

/// One of the workspace's executables: beside this one, or above it as cargo lays them out.
pub fn executable(name: &str) -> PathBuf {
    let own = env::current_exe().unwrap();
    let folders = own.ancestors().skip(1).take(2);
    let found = folders
        .map(|folder| folder.join(format!("{name}{}", env::consts::EXE_SUFFIX)))
        .find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("`{name}` is not beside {}", own.display()))
}

/// The `clprog` of the code as it is now.
///
/// It belongs to another package, so `cargo test` does not build it, and we do, unless
/// `cargo xtask test` has. On a machine to which the tests were copied, and under Wine, there is no cargo, and it must be beside them.
pub fn clprog_path() -> &'static Path {
    static PATH: OnceLock<PathBuf> = OnceLock::new();
    PATH.get_or_init(|| {
        let is_built = env::var_os("OPENCL_TEST_CLPROG_IS_BUILT").is_some();
        if is_built || cfg!(wine) || env::var_os("CARGO").is_none() {
            return executable("clprog");
        }
        let mut build = escargot::CargoBuild::new()
            .manifest_path(root().join("opencl-program/Cargo.toml"))
            .bin("clprog")
            .features("cli half")
            .current_release();
        // Cargo has set these for the test itself, and a build script that reads one would run
        // again.
        for (name, _) in env::vars_os() {
            if name.to_string_lossy().starts_with("CARGO_PKG_") {
                build = build.env_remove(name);
            }
        }
        build.run().unwrap().path().to_owned()
    })
}

/// The variable that names the folder for temporary files.
pub const TEMP_VARIABLE: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// `text` with each `/` as this system writes it between folders.
pub fn native(text: &str) -> String {
    text.replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// The helper that plays an application in a process of its own.
pub fn scenario(arguments: &[&str]) -> Command {
    let mut command = Command::new(executable("scenario"));
    command.args(arguments);
    command
}

/// Runs a command that must succeed, and returns its standard output.
pub fn stdout_of(command: &mut Command) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&stdout).into_owned();
    assert!(
        status.success(),
        "{command:?}: {status}\n{stdout}\n{}",
        String::from_utf8_lossy(&stderr)
    );
    stdout
}

/// Runs a command that must end with this status, and returns all that it printed.
pub fn failure_of(command: &mut Command, code: i32) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    let printed = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
    assert_eq!(status.code(), Some(code), "{command:?}\n{printed}");
    printed
}

/// Asserts that the text of `value` has `part`.
#[track_caller]
pub fn assert_has(value: impl ToString, part: &str) {
    let text = value.to_string();
    assert!(text.contains(part), "expected `{part}` in:\n{text}");
}

/// Asserts that `result` is an error of this kind, and returns that error.
#[track_caller]
pub fn assert_kind<T: Debug>(result: Result<T>, kind: ErrorKind) -> Error {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    error
}

/// Asserts that a launch of `k` was refused for its argument at `index`, and returns that error.
#[track_caller]
pub fn assert_wrong_argument<T: Debug>(result: Result<T>, index: usize) -> Error {
    let error = assert_kind(result, ErrorKind::KernelArgument);
    let place = (error.kernel(), error.parameter_index());
    assert_eq!(place, (Some("k"), Some(index as u32)), "{error}");
    error
}

/// Polls until `condition` holds. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "the condition never held"
        );
        thread::sleep(Duration::from_millis(2));
    }
}

/// The source of a kernel `k` that writes `expression` to its one argument.
pub fn kernel_writing(expression: impl std::fmt::Display) -> String {
    format!("kernel void k(global int *o) {{ o[0] = {expression}; }}\n")
}

/// Runs such a kernel on one device and returns what it wrote. For AMD's runtime with no GPU, it
/// reads that from the machine code.
pub fn run_on(program: &Program, device: &Device) -> Result<i32> {
    if !has_queues(program.context()) {
        program.kernel("k")?;
        let binaries = program.binaries()?;
        let own = binaries.iter().find(|(own, _)| own == device);
        return own
            .map(|(_, binary)| amd_code::constant_written(binary))
            .ok_or_else(|| {
                // Any question about an unbuilt device gives the error that a launch would.
                let asked = program.kernel("k").and_then(|kernel| {
                    kernel.work_group_info(device, work_group_info::WorkGroupSize)
                });
                asked.unwrap_err()
            });
    }
    let (queue, buffer) = (
        Queue::new(program.context(), device)?,
        Buffer::from_slice(program.context(), &[-1])?,
    );
    // SAFETY: every kernel `k` of these tests writes only the first element of its one argument.
    unsafe { queue.launch(&program.kernel("k")?, 1, &[&buffer]) }?;
    Ok(queue.read(&buffer)?[0])
}

/// Runs such a kernel on each device, and returns what they all wrote.
#[track_caller]
pub fn run(program: &Program) -> i32 {
    let values: Vec<i32> = program
        .devices()
        .iter()
        .map(|device| run_on(program, device).unwrap())
        .collect();
    assert!(
        values.iter().all(|value| *value == values[0]),
        "the devices disagree: {values:?}"
    );
    values[0]
}

/// A temporary folder whose path has a space and a letter that is not ASCII.
#[derive(Debug)]
pub struct Folder(TempDir);

impl Folder {
    /// A folder with these files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::with_prefix("cl tést ").unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    /// The path of `name` in it.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name).components().collect()
    }

    /// Writes a file, with the folders that it needs.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Makes a FIFO, which blocks whoever opens it.
    pub fn fifo(&self, name: &str) -> PathBuf {
        stdout_of(Command::new("mkfifo").arg(self.path(name)));
        self.path(name)
    }

    /// A cache in it, which saves on every driver.
    pub fn cache(&self) -> Cache {
        Cache::at(self.path("cache")).always_save(true)
    }

    /// The files in that cache with this extension.
    pub fn cache_files(&self, extension: &str) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.path("cache"))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path());
        paths
            .filter(|path| path.extension().is_some_and(|own| own == extension))
            .collect()
    }

    /// A builder of one of its files, with that cache.
    pub fn builder(&self, name: &str) -> ProgramBuilder {
        ProgramBuilder::new()
            .file(self.path(name))
            .cache(self.cache())
    }
}

/// A builder with no cache.
pub fn uncached() -> ProgramBuilder {
    ProgramBuilder::new().cache(Cache::off())
}

/// `quick` in an ordinary run, and `full` when `OPENCL_TEST_FULL` asks for the slow checks too.
pub fn quick_or_full<T>(quick: T, full: T) -> T {
    if env::var_os("OPENCL_TEST_FULL").is_some() {
        full
    } else {
        quick
    }
}
