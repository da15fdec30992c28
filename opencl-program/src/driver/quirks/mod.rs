//! What differs by driver, as data. `docs/contributing/quirks.md` describes the faults, and
//! what a batch does about the differences in speed.
//!
//! [`family`] tells which driver a platform is, and [`drivers`] has the values for each.

mod drivers;
mod family;

pub use family::{Family, Release};

use super::settings_files::SettingsFile;
use crate::text::{BuildFlag, BuildOptions};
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
    /// It warns that an `-I` is unused, and so fails every build that has one and `-Werror`.
    pub warns_of_include_folders: bool,
    /// `-cl-kernel-arg-info` makes its back end reject some valid parameter lists.
    pub arg_info_can_fail: bool,
    /// Its log counts the lines of the whole text, whatever `#line` says.
    pub log_ignores_line_markers: bool,
    /// When a kernel faults, it quotes the line from the program's source, which a binary lacks.
    pub quotes_source_at_run_time: bool,
    /// It checks every access of a kernel itself, and reports each fault in Oclgrind's log.
    pub reports_faults: bool,
    /// It lists no kernels unless the program's first device is built.
    pub lists_kernels_of_first_device: bool,
    /// It refuses a launch that needs too much local memory. Other drivers run it, and may crash.
    pub checks_local_memory: bool,
    /// It reports twice the size of a kernel's own local arrays.
    pub doubles_local_arrays: bool,
    /// It reports the same local memory whatever a kernel's own arrays take.
    #[cfg_attr(
        not(feature = "cli"),
        allow(dead_code, reason = "only clprog shows it")
    )]
    pub hides_local_arrays: bool,
    /// It reports the same private memory for every kernel.
    #[cfg_attr(
        not(feature = "cli"),
        allow(dead_code, reason = "only clprog shows it")
    )]
    pub hides_private_memory: bool,
    /// How it pads the local arguments of a launch.
    pub local_alignment: LocalAlignment,
    /// With more work-items than this in one dimension, it runs too few, tells the kernel a wrong
    /// size, or ends the process.
    pub max_global_size: usize,
    /// A global ID past this comes out as another number.
    pub max_global_id: usize,
    /// A launch's offset past this comes out as another number.
    pub max_launch_offset: usize,
    /// A longer name ends the process when the kernel is launched, or its binary is asked for.
    pub max_kernel_name_bytes: usize,
    /// It crashes on a launch whose only memory is an image of a buffer.
    pub lone_buffer_image_crashes: bool,
    /// Commands that are sent to the device together all get the times of the whole batch.
    pub times_whole_batches: bool,
    /// What it does when the host has no room for a buffer or image of a CPU device.
    pub lack_of_memory: LackOfMemory,
    /// Where commands and mappings on different bytes of one buffer leave each other alone.
    pub ranges_apart: RangesApart,
    /// A new sub-buffer reads the host memory that its buffer was once copied from.
    pub sub_buffers_copy_again: bool,
    /// It crashes when a buffer or image is used on a second device.
    pub memory_stays_on_one_device: bool,
    /// It can crash if one thread makes or releases a sub-buffer while another queues a command.
    pub slices_race_with_commands: bool,
    /// It can crash if a sub-buffer is released while its buffer is in use.
    pub sub_buffers_must_stay: bool,
    /// `clFinish` and a blocking copy do not wait for commands that have been flushed already.
    pub finish_misses_flushed_work: bool,
    /// If one thread flushes a queue while another waits for it, one of them holds up the other.
    pub flushes_clash_with_waits: bool,
    /// In a copy between a buffer and an image, it may take the offset in bytes for one in pixels.
    pub misreads_image_copy_offsets: bool,
    /// It starts a command without a flush, so one would only cost time.
    pub needs_no_flush: bool,
    /// A wait fails if its command has failed, or an earlier one of that queue. So one that
    /// succeeds saves us all other calls about those, each of which may take microseconds.
    pub one_wait_tells_all: bool,
    /// A copy between a buffer and a 1D image array reaches only the first layer.
    pub copies_no_1d_layers: bool,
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
    /// Asking for a binary before the first launch spoils program-scope variables.
    pub binary_query_spoils_variables: bool,
    /// A binary is whole, with argument info, without its kernels ever being created.
    pub binary_needs_no_kernels: bool,
    /// Asking for a binary costs more than the build. PoCL's bitcode may stand in for it.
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
    /// Other variables that can change its code, by their whole names.
    pub named_variables: &'static [&'static str],
    /// While this variable is set, any other whose name is in CamelCase can change its code too.
    pub debug_keys_switch: Option<&'static str>,
    /// The files whose settings can change its code.
    pub settings_files: &'static [SettingsFile],
    /// The libraries of its compiler that are installed apart from it, and that it opens itself. A
    /// relative path starts at the driver's folder.
    pub compiler_files: &'static [&'static str],
}

/// Where a driver starts each local argument. None of them counts the padding in what it reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LocalAlignment {
    /// It does not pad, or has room for that beyond its limit.
    NeedsNoRoom,
    /// At a multiple of the argument's size, up to 128 bytes.
    BySize,
    /// At a multiple of the size of the type that the parameter points at.
    ByType,
}

/// OpenCL does not promise that of any device, so it holds only for those that we have tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RangesApart {
    Nowhere,
    OnCpus,
    Everywhere,
}

/// What a driver does when it cannot have the memory for a buffer or image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LackOfMemory {
    GivesAnError,
    /// It allocates only at the first use, and then crashes. `CL_MEM_ALLOC_HOST_PTR` makes it
    /// allocate at once, and give an error.
    CrashesAtFirstUse,
    /// It ends the process, whatever the flags.
    Aborts,
}

/// For a driver that we have not seen. The four faults that are `true` here are assumed, and no
/// others. Nor is it trusted to check local memory.
pub static UNKNOWN: Quirks = Quirks {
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
    warns_of_include_folders: false,
    arg_info_can_fail: false,
    log_ignores_line_markers: false,
    quotes_source_at_run_time: false,
    reports_faults: false,
    lists_kernels_of_first_device: false,
    checks_local_memory: false,
    doubles_local_arrays: false,
    hides_local_arrays: false,
    hides_private_memory: false,
    local_alignment: LocalAlignment::NeedsNoRoom,
    max_global_size: usize::MAX,
    max_global_id: usize::MAX,
    max_launch_offset: usize::MAX,
    max_kernel_name_bytes: usize::MAX,
    lone_buffer_image_crashes: false,
    times_whole_batches: false,
    lack_of_memory: LackOfMemory::GivesAnError,
    ranges_apart: RangesApart::Nowhere,
    sub_buffers_copy_again: false,
    memory_stays_on_one_device: false,
    slices_race_with_commands: false,
    sub_buffers_must_stay: false,
    finish_misses_flushed_work: false,
    flushes_clash_with_waits: false,
    misreads_image_copy_offsets: false,
    needs_no_flush: false,
    one_wait_tells_all: false,
    copies_no_1d_layers: false,
    image_commands_need_root_device: false,
    frees_samplers_in_use: false,
    mistakes_typedef_images: false,
    mistakes_typedef_samplers: false,
    miscounts_padded_structs: false,
    unpacks_struct_arguments: false,
    required_cache_folder: None,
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
    named_variables: &[],
    debug_keys_switch: None,
    settings_files: &[],
    compiler_files: &[],
};

impl Quirks {
    /// Whether this driver must not get the `-Werror` of these options.
    pub fn withholds_werror(&self, options: &BuildOptions) -> bool {
        self.warning_flags_stick
            || self.warns_of_include_folders && options.include_dirs().next().is_some()
    }

    /// Whether it therefore falls to us to fail a build that has warnings.
    pub fn leaves_warnings_to_us(&self, options: &BuildOptions) -> bool {
        self.withholds_werror(options)
            && options.has_flag(BuildFlag::WarningsAsErrors)
            && !options.has_flag(BuildFlag::NoWarnings)
    }
}
