//! What differs by driver, as data. `docs/drivers.md` describes the faults, and
//! `docs/cache-and-workers.md` what a batch does about the differences in speed.

use super::settings_files::SettingsFile;
use crate::text::{BuildFlag, BuildOptions};
use std::env;
use std::path::PathBuf;
use std::time::Duration;

/// How one driver behaves.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Quirks {
    /// Two threads must not be inside the driver at once.
    pub single_threaded: bool,
    /// Starts of the names of devices whose queues must be used by one thread at a time. They hang
    /// if a command has to wait for another queue's.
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
    /// `-cl-kernel-arg-info` makes its back end reject some valid parameter lists.
    pub arg_info_can_fail: bool,
    /// Its log counts the lines of the whole text, whatever `#line` says.
    pub log_ignores_line_markers: bool,
    /// When a kernel faults, it quotes the line from the program's source, which a binary lacks.
    pub quotes_source_at_run_time: bool,
    /// It lists no kernels unless the program's first device is built.
    pub lists_kernels_of_first_device: bool,
    /// A launch that needs more local memory than the device has is not refused, and can end the
    /// process.
    pub local_memory_is_unchecked: bool,
    /// Before this major version of the driver, 2³² work-items in one dimension end the process.
    pub large_launches_since: u32,
    /// A launch's offset past this comes out as another number.
    pub max_launch_offset: usize,
    /// It can crash if a sub-buffer is released while its buffer is in use.
    pub sub_buffers_must_stay: bool,
    /// `clFinish` and a blocking copy do not wait for commands that have been flushed already.
    pub finish_misses_flushed_work: bool,
    /// A command on an image crashes in the queue of a sub-device.
    pub image_commands_need_root_device: bool,
    /// It frees a released sampler even while a queued kernel needs it.
    pub frees_samplers_in_use: bool,
    /// It knows an image parameter by its type's name, and so runs on garbage if that is a
    /// `typedef`.
    pub mistakes_typedef_images: bool,
    /// The same for a sampler.
    pub mistakes_typedef_samplers: bool,
    /// It may leave out the padding at the end of a struct, and so refuse one by value.
    pub miscounts_padded_structs: bool,
    /// It lays out a packed struct that is passed by value as if it were not packed.
    pub unpacks_struct_arguments: bool,
    /// The folder of its own cache, if it has no devices when it cannot write there.
    pub required_cache_folder: Option<fn() -> Option<PathBuf>>,
    /// A variable that turns its own cache off, unless it is 1.
    pub cache_switch: Option<&'static str>,
    /// Asking for a binary before the first launch spoils program-scope variables.
    pub binary_query_spoils_variables: bool,
    /// A binary is whole, with argument info, without its kernels ever being created.
    pub binary_needs_no_kernels: bool,
    /// Asking for a binary costs more than the build, and the driver has a sound cache of its own.
    pub binary_is_costly: bool,
    /// Its CPU device fails to build a program from a binary that it gave itself.
    pub cpu_refuses_binaries: bool,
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
    /// About how long a worker takes to start and make its context.
    pub worker_start_time: Duration,
    /// What makes a process that runs no kernels start sooner. None of them may change the code.
    pub worker_variables: &'static [(&'static str, &'static str)],
    /// Prefixes of the environment variables that can change its code.
    pub variable_prefixes: &'static [&'static str],
    /// While this variable is set, any other whose name is in CamelCase can change its code too.
    pub debug_keys_switch: Option<&'static str>,
    /// The files whose settings can change its code.
    pub settings_files: &'static [SettingsFile],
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
    arg_info_can_fail: false,
    log_ignores_line_markers: false,
    quotes_source_at_run_time: false,
    lists_kernels_of_first_device: false,
    local_memory_is_unchecked: false,
    large_launches_since: 0,
    max_launch_offset: usize::MAX,
    sub_buffers_must_stay: false,
    finish_misses_flushed_work: false,
    image_commands_need_root_device: false,
    frees_samplers_in_use: false,
    mistakes_typedef_images: false,
    mistakes_typedef_samplers: false,
    miscounts_padded_structs: false,
    unpacks_struct_arguments: false,
    required_cache_folder: None,
    cache_switch: None,
    binary_query_spoils_variables: false,
    binary_needs_no_kernels: false,
    binary_is_costly: false,
    cpu_refuses_binaries: false,
    compiles_at_kernel_creation: false,
    compiles_in_parallel: false,
    max_compile_threads: usize::MAX,
    loads_one_at_a_time: false,
    max_workers: 8,
    worker_spacing: Duration::ZERO,
    worker_start_time: Duration::from_millis(150),
    worker_variables: &[],
    variable_prefixes: &[
        "AMD_OCL_",
        "AMD_COMGR_",
        "GPU_",
        "HSA_OVERRIDE_",
        "CLOVER_",
        "CLVK_",
        "CL_CONFIG_",
        "IGC_",
        "NEO_",
        "NEOReadDebugKeys",
        "MALI_",
        "POCL_",
        "RUSTICL_",
        "OCLGRIND_",
    ],
    debug_keys_switch: None,
    settings_files: &[],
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
static DRIVERS: [(&str, Quirks); 8] = [
    (
        "Portable Computing Language",
        Quirks {
            single_threaded_devices: &["basic", "cpu-minimal"],
            build_discards_other_devices: true,
            no_quoted_folders: true,
            binary_needs_no_kernels: true,
            binary_is_costly: true,
            binary_query_spoils_variables: true,
            local_memory_is_unchecked: true,
            sub_buffers_must_stay: true,
            image_commands_need_root_device: true,
            frees_samplers_in_use: true,
            mistakes_typedef_images: true,
            mistakes_typedef_samplers: true,
            required_cache_folder: Some(pocl_cache_folder),
            cache_switch: Some("POCL_KERNEL_CACHE"),
            max_workers: usize::MAX,
            variable_prefixes: &["POCL_"],
            ..KNOWN
        },
    ),
    (
        "rusticl",
        Quirks {
            builds_once: true,
            finish_misses_flushed_work: true,
            large_launches_since: 24,
            embedded_header_folder: Some(|| env::temp_dir().join("openclon12")),
            include_folder_wins: true,
            cache_needs_include_option: true,
            working_directory_wins: true,
            binary_needs_no_kernels: true,
            compiles_at_kernel_creation: true,
            compiles_in_parallel: true,
            miscounts_padded_structs: true,
            unpacks_struct_arguments: true,
            variable_prefixes: &["RUSTICL_", "CLC_"],
            ..KNOWN
        },
    ),
    (
        "Oclgrind",
        Quirks {
            single_threaded: true,
            log_ignores_line_markers: true,
            quotes_source_at_run_time: true,
            mistakes_typedef_samplers: true,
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
            variable_prefixes: &["CL_CONFIG_", "IGC_", "NEO_", "NEOReadDebugKeys", "VOLCANO_"],
            settings_files: &[
                SettingsFile::At("cl.cfg"),
                SettingsFile::BesideDriver("cl.cfg"),
            ],
            ..KNOWN
        },
    ),
    (
        "NVIDIA CUDA",
        Quirks {
            include_folder_wins: true,
            warning_flags_stick: true,
            arg_info_can_fail: true,
            max_launch_offset: i32::MAX as usize,
            log_ignores_line_markers: true,
            loads_one_at_a_time: true,
            max_workers: 16,
            worker_spacing: Duration::from_millis(40),
            worker_start_time: Duration::from_millis(300),
            // A context with one channel to the GPU is made, and cleared away, in a third of the
            // time.
            worker_variables: &[("CUDA_DEVICE_MAX_CONNECTIONS", "1")],
            variable_prefixes: &["__NV_CL_", "NV_CL_", "CUDA_FORCE_"],
            ..KNOWN
        },
    ),
    // We have not run these three. What is said of them comes from their sources, or for Apple from
    // its users' reports.
    (
        "Apple",
        Quirks {
            cpu_refuses_binaries: true,
            ..UNKNOWN
        },
    ),
    (
        "AMD Accelerated Parallel Processing",
        Quirks {
            build_discards_other_devices: true,
            ..UNKNOWN
        },
    ),
    (
        "clvk",
        Quirks {
            settings_files: &[
                SettingsFile::At("/etc/clvk.conf"),
                SettingsFile::At("/usr/local/etc/clvk.conf"),
                SettingsFile::InHome(".config/clvk.conf"),
                SettingsFile::At("clvk.conf"),
                SettingsFile::NamedByVariable("CLVK_CONFIG_FILE"),
            ],
            ..UNKNOWN
        },
    ),
];

/// Its platform's name starts as that of the CPU runtime does.
static INTEL_GPU: Quirks = Quirks {
    rebuild_keeps_old_state: true,
    lists_kernels_of_first_device: true,
    local_memory_is_unchecked: true,
    max_compile_threads: 1,
    max_workers: usize::MAX,
    variable_prefixes: &["IGC_", "NEO_", "NEOReadDebugKeys"],
    debug_keys_switch: Some("NEOReadDebugKeys"),
    settings_files: &[
        SettingsFile::At("igdrcl.config"),
        SettingsFile::At("neo.config"),
    ],
    ..KNOWN
};

fn pocl_cache_folder() -> Option<PathBuf> {
    let named = env::var_os("POCL_CACHE_DIR").map(PathBuf::from);
    named.or_else(|| Some(dirs::cache_dir()?.join("pocl")))
}

impl Quirks {
    pub fn of(platform_name: &str) -> &'static Self {
        if platform_name.starts_with("Intel(R) OpenCL") && platform_name.contains("Graphics") {
            return &INTEL_GPU;
        }
        let known = DRIVERS
            .iter()
            .find(|(name, _)| platform_name.starts_with(name));
        known.map_or(&UNKNOWN, |(_, quirks)| quirks)
    }

    /// Whether its own cache has been turned off.
    pub fn own_cache_is_off(&self) -> bool {
        self.cache_switch
            .and_then(env::var_os)
            .is_some_and(|value| value != "1")
    }

    /// Whether it falls to us to fail a build that has warnings, since this driver does not get
    /// `-Werror`.
    pub fn leaves_warnings_to_us(&self, options: &BuildOptions) -> bool {
        self.warning_flags_stick
            && options.has_flag(BuildFlag::WarningsAsErrors)
            && !options.has_flag(BuildFlag::NoWarnings)
    }
}
