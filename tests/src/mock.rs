//! The mock driver in `mock/`, loaded as a real library is. `mock/mock.h` says what it can do.

use crate::{Folder, eventually, scenario};
use opencl_program::{Context, Library};
use std::ffi::{CStr, CString, c_char, c_long};
use std::path::PathBuf;
use std::process::Command;
use std::{fs, thread};

/// The library, as `build.rs` has compiled it.
const IMAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/mock.bin"));

/// The source of a kernel `k` that writes `value` on the mock.
pub fn source(value: impl std::fmt::Display) -> String {
    format!("kernel void k(global int *o) {{ VALUE={value} }}\n")
}

/// `text` as the value of the setting `log`, which is in hex.
pub fn log_setting(text: &str) -> String {
    text.bytes().map(|byte| format!("{byte:02x}")).collect()
}

/// A copy of the driver with a state of its own. Declare it before the objects made from it: when
/// it is dropped, it asserts that every reference was released and no rule was broken.
#[derive(Debug)]
pub struct Mock {
    /// The library's folder, for the test's own files too.
    pub folder: Folder,
    control: &'static libloading::Library,
}

impl Mock {
    /// With these settings.
    pub fn new(settings: &[(&str, &str)]) -> Self {
        Self::without(&[], settings)
    }

    /// With these settings, and lacking these symbols.
    pub fn without(symbols: &[&str], settings: &[(&str, &str)]) -> Self {
        let mut image = IMAGE.to_vec();
        for name in symbols.iter().map(|name| format!("{name}\0")) {
            while let Some(at) = image
                .windows(name.len())
                .position(|window| window == name.as_bytes())
            {
                image[at] = b'_';
            }
        }
        let folder = Folder::with(&[]);
        // SAFETY: it is our own library.
        let control = unsafe { libloading::Library::new(folder.write("mock.so", image)) }.unwrap();
        let mock = Self {
            folder,
            control: keep(control),
        };
        settings
            .iter()
            .for_each(|(key, value)| mock.set(key, value));
        mock
    }

    /// The library's file.
    pub fn path(&self) -> PathBuf {
        self.folder.path("mock.so")
    }

    /// The library, opened.
    pub fn library(&self) -> Library {
        // SAFETY: it is our own library, with no other path.
        unsafe { Library::open(self.path()) }.unwrap()
    }

    /// A context with all its devices.
    pub fn context(&self) -> Context {
        Context::new(&self.library().platforms().unwrap()[0].devices().unwrap()).unwrap()
    }

    /// The scenario helper on this driver, with the cache in its folder and `settings` as
    /// `MOCK_CL`.
    pub fn scenario(&self, arguments: &[&str], settings: &str) -> Command {
        let mut command = scenario(arguments);
        self.prepare(&mut command, settings);
        command
    }

    /// Makes `command` run in its folder, on this driver. Each compile adds a line to the tally.
    pub fn prepare(&self, command: &mut Command, settings: &str) {
        command
            .env("OPENCL_DYLIB_PATH", self.path())
            .env("MOCK_CL", format!("tally=tally,{settings}"));
        command
            .env("OPENCL_PROGRAM_CACHE", self.folder.path("cache"))
            .env_remove("OPENCL_PROGRAM_DEVICE");
        command.current_dir(self.folder.path(""));
    }

    /// The process and the length of the source, for each compile by such commands.
    pub fn tally(&self) -> Vec<(i32, usize)> {
        let text = fs::read_to_string(self.folder.path("tally")).unwrap_or_default();
        let lines = text.lines().filter_map(|line| line.split_once(' '));
        lines
            .map(|(process, length)| (process.parse().unwrap(), length.parse().unwrap()))
            .collect()
    }

    fn function<F: Copy>(&self, name: &str) -> F {
        // SAFETY: each caller gives the type that the function has in `control.c`.
        *unsafe { self.control.get::<F>(name) }.unwrap()
    }

    /// Changes a setting.
    pub fn set(&self, key: &str, value: &str) {
        let (key, value) = (CString::new(key).unwrap(), CString::new(value).unwrap());
        self.function::<extern "C" fn(*const c_char, *const c_char)>("mock_set")(
            key.as_ptr(),
            value.as_ptr(),
        );
    }

    /// A setting, or something that the driver has noted, such as `options`.
    pub fn get(&self, key: &str) -> String {
        let key = CString::new(key).unwrap();
        let text = self.function::<extern "C" fn(*const c_char) -> *const c_char>("mock_get")(
            key.as_ptr(),
        );
        // SAFETY: it points at a static string that ends in a NUL.
        unsafe { CStr::from_ptr(text) }
            .to_string_lossy()
            .into_owned()
    }

    /// A counter. Each function has one under its name.
    pub fn count(&self, key: &str) -> c_long {
        let key = CString::new(key).unwrap();
        self.function::<extern "C" fn(*const c_char) -> c_long>("mock_count")(key.as_ptr())
    }
}

/// Never closes the library, and keeps it reachable for valgrind.
fn keep(library: libloading::Library) -> &'static libloading::Library {
    static KEPT: std::sync::Mutex<Vec<&libloading::Library>> = std::sync::Mutex::new(Vec::new());
    let library = Box::leak(Box::new(library));
    KEPT.lock().unwrap().push(library);
    library
}

impl Drop for Mock {
    fn drop(&mut self) {
        if !thread::panicking() {
            // A background build lets go of its program just after it reports.
            eventually(|| {
                self.count("threads") == 0
                    && self.count("live") == 0
                    && self.count("retains") == self.count("releases")
            });
            assert_eq!(self.count("violations"), 0, "{}", self.get("violation"));
        }
    }
}
