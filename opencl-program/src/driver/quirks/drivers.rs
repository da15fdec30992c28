//! The quirks of each driver.
//!
//! A workaround ends at the first release in which we have seen the fault gone, by running that
//! release or reading its source. A later release keeps every workaround that has no such end.

use super::family::{Family, Release};
use super::{LackOfMemory, LocalAlignment, Quirks, RangesApart, UNKNOWN};
use crate::driver::settings_files::SettingsFile;
use std::env;
use std::path::PathBuf;
use std::time::Duration;

const IN_32_BITS: usize = u32::MAX as usize;

/// The starting point for a driver that we have run: it has only the faults that it has shown.
const KNOWN: Quirks = Quirks {
    rebuild_keeps_old_state: false,
    no_quoted_folders: false,
    working_directory_wins: false,
    include_folder_wins: false,
    ..UNKNOWN
};

impl Family {
    pub fn quirks(self, release: Release) -> Quirks {
        match self {
            Self::Amd => AMD,
            Self::Apple => APPLE,
            Self::Clover => CLOVER,
            Self::Clvk => CLVK,
            Self::IntelCpu => INTEL_CPU,
            Self::IntelGpu => INTEL_GPU,
            Self::Nvidia => NVIDIA,
            Self::Oclgrind => OCLGRIND,
            Self::Pocl => pocl(release),
            Self::Rusticl => rusticl(release),
            Self::Unknown => UNKNOWN,
        }
    }
}

fn pocl(release: Release) -> Quirks {
    // It makes a file of the kernel's name and `.so`.
    let longest_name = 255 - ".so".len();
    Quirks {
        ranges_apart: RangesApart::OnCpus,
        single_threaded_devices: &["basic", "cpu-minimal"],
        build_discards_other_devices: true,
        no_quoted_folders: release.may_be_before(7, 1),
        hides_private_memory: true,
        binary_needs_no_kernels: true,
        binary_is_costly: true,
        binary_query_spoils_variables: true,
        max_kernel_name_bytes: limit_if(release.may_be_before(5, 0), longest_name),
        lone_buffer_image_crashes: release.may_be_before(7, 1),
        lack_of_memory: LackOfMemory::CrashesAtFirstUse,
        slices_race_with_commands: release.may_be_from(6, 1),
        sub_buffers_must_stay: release.may_be_from(6, 1),
        image_commands_need_root_device: true,
        frees_samplers_in_use: true,
        mistakes_typedef_images: true,
        mistakes_typedef_samplers: true,
        required_cache_folder: Some(pocl_cache_folder),
        max_workers: usize::MAX,
        variable_prefixes: &["POCL_"],
        ..KNOWN
    }
}

fn pocl_cache_folder() -> Option<PathBuf> {
    let named = env::var_os("POCL_CACHE_DIR").map(PathBuf::from);
    named.or_else(|| Some(dirs::cache_dir()?.join("pocl")))
}

fn rusticl(release: Release) -> Quirks {
    let most_work_items = limit_if(release.may_be_before(24, 2), IN_32_BITS);
    Quirks {
        builds_once: release.may_be_before(26, 1),
        finish_misses_flushed_work: release.may_be_before(26, 1),
        flushes_clash_with_waits: release.may_be_before(26, 1),
        misreads_image_copy_offsets: true,
        ranges_apart: RangesApart::OnCpus,
        doubles_local_arrays: release.may_be_before(24, 1),
        local_alignment: LocalAlignment::BySize,
        max_global_size: most_work_items,
        max_global_id: most_work_items,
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
    }
}

fn limit_if(applies: bool, limit: usize) -> usize {
    if applies { limit } else { usize::MAX }
}

const CLOVER: Quirks = Quirks {
    single_threaded: true,
    max_compile_threads: 1,
    loads_one_at_a_time: true,
    lack_of_memory: LackOfMemory::Aborts,
    max_global_size: IN_32_BITS,
    max_global_id: IN_32_BITS,
    ranges_apart: RangesApart::OnCpus,
    hides_local_arrays: true,
    hides_private_memory: true,
    sub_buffers_copy_again: true,
    misreads_image_copy_offsets: true,
    memory_stays_on_one_device: true,
    variable_prefixes: &["CLOVER_"],
    ..KNOWN
};

const OCLGRIND: Quirks = Quirks {
    single_threaded: true,
    log_ignores_line_markers: true,
    ranges_apart: RangesApart::OnCpus,
    quotes_source_at_run_time: true,
    reports_faults: true,
    hides_private_memory: true,
    checks_local_memory: true,
    lack_of_memory: LackOfMemory::Aborts,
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
};

const INTEL_CPU: Quirks = Quirks {
    rebuild_keeps_old_state: true,
    checks_local_memory: true,
    lack_of_memory: LackOfMemory::Aborts,
    compiles_at_kernel_creation: true,
    max_compile_threads: 1,
    max_workers: usize::MAX,
    ranges_apart: RangesApart::OnCpus,
    variable_prefixes: &["CL_CONFIG_", "IGC_", "NEO_", "NEOReadDebugKeys", "VOLCANO_"],
    settings_files: &[
        SettingsFile::At("cl.cfg"),
        SettingsFile::BesideDriver("cl.cfg"),
    ],
    ..KNOWN
};

const INTEL_GPU: Quirks = Quirks {
    rebuild_keeps_old_state: true,
    lists_kernels_of_first_device: true,
    local_alignment: LocalAlignment::ByType,
    max_global_size: IN_32_BITS,
    max_launch_offset: IN_32_BITS,
    max_compile_threads: 1,
    max_workers: usize::MAX,
    variable_prefixes: &["IGC_", "NEO_", "NEOReadDebugKeys"],
    named_variables: &[
        "ONEAPI_PVC_SEND_WAR_WA",
        "ZET_ENABLE_PROGRAM_DEBUGGING",
        "ZET_ENABLE_PROGRAM_INSTRUMENTATION",
    ],
    debug_keys_switch: Some("NEOReadDebugKeys"),
    settings_files: &[
        SettingsFile::At("igdrcl.config"),
        SettingsFile::At("neo.config"),
    ],
    compiler_files: &[
        "../libigc.so.1",
        "../libigc.so.2",
        "/usr/local/lib/libigc.so.1",
        "/usr/local/lib/libigc.so.2",
    ],
    ..KNOWN
};

const NVIDIA: Quirks = Quirks {
    include_folder_wins: true,
    warning_flags_stick: true,
    arg_info_can_fail: true,
    // A GPU may have more local memory than it reports.
    checks_local_memory: true,
    flushes_clash_with_waits: true,
    ranges_apart: RangesApart::Everywhere,
    needs_no_flush: true,
    slices_race_with_commands: true,
    one_wait_tells_all: true,
    copies_no_1d_layers: true,
    // Past this, `get_global_size` is negative.
    max_global_size: i32::MAX as usize,
    max_global_id: IN_32_BITS,
    max_launch_offset: i32::MAX as usize,
    log_ignores_line_markers: true,
    loads_one_at_a_time: true,
    max_workers: 16,
    worker_spacing: Duration::from_millis(40),
    worker_start_time: Duration::from_millis(300),
    // A context with one channel to the GPU is made, and cleared away, in a third of the time.
    worker_variables: &[("CUDA_DEVICE_MAX_CONNECTIONS", "1")],
    variable_prefixes: &["__NV_CL_", "NV_CL_", "CUDA_FORCE_"],
    ..KNOWN
};

/// We have run its compiler, and have read how it launches.
const AMD: Quirks = Quirks {
    warns_of_include_folders: true,
    build_discards_other_devices: true,
    checks_local_memory: true,
    max_global_size: IN_32_BITS,
    variable_prefixes: &["AMD_OCL_", "AMD_COMGR_", "GPU_", "HSA_OVERRIDE_"],
    named_variables: &["AMD_GPU_FORCE_SINGLE_FP_DENORM"],
    compiler_files: &["libamd_comgr.so.2", "libamd_comgr.so.3"],
    ..KNOWN
};

/// We have not run it. This comes from its users' reports.
const APPLE: Quirks = Quirks {
    cpu_refuses_binaries: true,
    ..UNKNOWN
};

/// We have not run it. This comes from its source.
const CLVK: Quirks = Quirks {
    max_global_size: IN_32_BITS,
    max_global_id: IN_32_BITS,
    times_whole_batches: true,
    variable_prefixes: &["CLVK_"],
    settings_files: &[
        SettingsFile::At("/etc/clvk.conf"),
        SettingsFile::At("/system/etc/clvk.conf"),
        SettingsFile::At("/vendor/etc/clvk.conf"),
        SettingsFile::At("/usr/local/etc/clvk.conf"),
        SettingsFile::InHome(".config/clvk.conf"),
        SettingsFile::At("clvk.conf"),
        SettingsFile::NamedByVariable("CLVK_CONFIG_FILE"),
    ],
    ..UNKNOWN
};
