//! What differs by driver, as data. `docs/drivers.md` describes the faults, and
//! `docs/cache-and-workers.md` what a batch does about the differences in speed.

use crate::text::{BuildFlag, BuildOptions};
use std::path::PathBuf;
use std::time::Duration;

/// How one driver behaves.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Quirks {
    /// Two threads must not be inside the driver at once.
    pub single_threaded: bool,
    /// Starts of the names of devices whose queues must be used by one thread at a time.
    pub single_threaded_devices: &'static [&'static str],
    /// A second build keeps the first one's kernel names, and creating one that is gone crashes.
    pub builds_once: bool,
    /// Building for some devices discards the others' binaries, yet all report success.
    pub build_discards_other_devices: bool,
    /// A program object keeps the options of a failed build, and the constants of any build.
    pub rebuild_keeps_old_state: bool,
    /// `-I "a b"` finds nothing.
    pub no_quoted_folders: bool,
    /// Its own cache ignores the content of headers unless the options have an `-I`.
    pub cache_needs_include_option: bool,
    /// A file in the working directory beats an embedded header of the same name.
    pub working_directory_wins: bool,
    /// A file in an include folder can beat an embedded header of the same name.
    pub include_folder_wins: bool,
    /// Where it keeps embedded headers, if `#include <name>` finds them only with an `-I` for that.
    pub embedded_header_folder: Option<fn() -> PathBuf>,
    /// `-w` and `-Werror` stay in force for every later build of the process.
    pub warning_flags_stick: bool,
    /// A binary is whole, with argument info, without its kernels ever being created.
    pub binary_needs_no_kernels: bool,
    /// Asking for a binary costs more than the build, and the driver has a sound cache of its own.
    pub binary_is_costly: bool,
    /// Creating a kernel is a large part of its work, and one that threads can share.
    pub compiles_at_kernel_creation: bool,
    /// Threads compile side by side, so worker processes gain nothing.
    pub compiles_in_parallel: bool,
    /// More threads than this only slow each other's compiles.
    pub max_compile_threads: usize,
    /// Threads that load binaries only queue for one lock.
    pub loads_one_at_a_time: bool,
    /// More worker processes than this lose more in start-up than they gain.
    pub max_workers: usize,
    /// How far apart to start workers. Where processes create their contexts one at a time, workers
    /// that start together are all ready only when the last one is.
    pub worker_spacing: Duration,
    /// Prefixes of the environment variables that can change its code.
    pub variable_prefixes: &'static [&'static str],
}

/// For a driver that we have not seen. The four faults that are `true` here are assumed, and no
/// others.
const UNKNOWN: Quirks = Quirks {
    single_threaded: false,
    single_threaded_devices: &[],
    builds_once: false,
    build_discards_other_devices: false,
    rebuild_keeps_old_state: true,
    no_quoted_folders: true,
    cache_needs_include_option: false,
    working_directory_wins: true,
    include_folder_wins: true,
    embedded_header_folder: None,
    warning_flags_stick: false,
    binary_needs_no_kernels: false,
    binary_is_costly: false,
    compiles_at_kernel_creation: false,
    compiles_in_parallel: false,
    max_compile_threads: usize::MAX,
    loads_one_at_a_time: false,
    max_workers: 8,
    worker_spacing: Duration::ZERO,
    variable_prefixes: &[
        "AMD_OCL_",
        "AMD_COMGR_",
        "GPU_",
        "HSA_OVERRIDE_",
        "CLOVER_",
        "CLVK_",
        "CL_CONFIG_",
        "IGC_",
        "NEO",
        "MALI_",
        "POCL_",
        "RUSTICL_",
        "OCLGRIND_",
    ],
};

/// The starting point for a driver that we have tested: it has only the faults that it has shown.
const KNOWN: Quirks = Quirks {
    rebuild_keeps_old_state: false,
    no_quoted_folders: false,
    working_directory_wins: false,
    include_folder_wins: false,
    ..UNKNOWN
};

/// By the start of the platform's name.
static DRIVERS: [(&str, Quirks); 5] = [
    (
        "Portable Computing Language",
        Quirks {
            single_threaded_devices: &["basic", "cpu-minimal"],
            build_discards_other_devices: true,
            no_quoted_folders: true,
            binary_needs_no_kernels: true,
            binary_is_costly: true,
            max_workers: usize::MAX,
            variable_prefixes: &["POCL_"],
            ..KNOWN
        },
    ),
    (
        "rusticl",
        Quirks {
            builds_once: true,
            embedded_header_folder: Some(|| std::env::temp_dir().join("openclon12")),
            include_folder_wins: true,
            cache_needs_include_option: true,
            working_directory_wins: true,
            binary_needs_no_kernels: true,
            compiles_at_kernel_creation: true,
            compiles_in_parallel: true,
            variable_prefixes: &["RUSTICL_", "CLC_"],
            ..KNOWN
        },
    ),
    (
        "Oclgrind",
        Quirks {
            single_threaded: true,
            embedded_header_folder: Some(|| "/remapped".into()),
            include_folder_wins: true,
            working_directory_wins: true,
            binary_needs_no_kernels: true,
            max_compile_threads: 1,
            loads_one_at_a_time: true,
            max_workers: usize::MAX,
            variable_prefixes: &["OCLGRIND_"],
            ..KNOWN
        },
    ),
    (
        "Intel(R) OpenCL",
        Quirks {
            rebuild_keeps_old_state: true,
            compiles_at_kernel_creation: true,
            max_compile_threads: 1,
            max_workers: usize::MAX,
            variable_prefixes: &["CL_CONFIG_", "IGC_", "NEO", "VOLCANO_"],
            ..KNOWN
        },
    ),
    (
        "NVIDIA CUDA",
        Quirks {
            include_folder_wins: true,
            warning_flags_stick: true,
            loads_one_at_a_time: true,
            max_workers: 12,
            worker_spacing: Duration::from_millis(130),
            variable_prefixes: &["__NV_CL", "NV_CL", "CUDA_FORCE_"],
            ..KNOWN
        },
    ),
];

impl Quirks {
    pub fn of(platform_name: &str) -> &'static Self {
        let known = DRIVERS
            .iter()
            .find(|(name, _)| platform_name.starts_with(name));
        known.map_or(&UNKNOWN, |(_, quirks)| quirks)
    }

    /// Whether it falls to us to fail a build that has warnings, since this driver does not get
    /// `-Werror`.
    pub fn leaves_warnings_to_us(&self, options: &BuildOptions) -> bool {
        self.warning_flags_stick
            && options.has_flag(BuildFlag::WarningsAsErrors)
            && !options.has_flag(BuildFlag::NoWarnings)
    }
}
