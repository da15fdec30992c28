//! The spec table against the groups in `cl.h`.

use opencl_program::info::*;
use opencl_tests::{need, provided};
use std::collections::BTreeMap;
use std::fs;

/// `cl.h` has these, but they belong to `cl_khr_mipmap_image`.
const OF_AN_EXTENSION: [&str; 3] = [
    "CL_SAMPLER_MIP_FILTER_MODE",
    "CL_SAMPLER_LOD_MIN",
    "CL_SAMPLER_LOD_MAX",
];

/// Each constant under `/* group */`, with the version of the `#ifdef` around it.
fn group(header: &str, name: &str) -> BTreeMap<String, Version> {
    let lines = header
        .split(&format!("/* {name} */\n"))
        .nth(1)
        .unwrap()
        .lines()
        .take_while(|line| !line.is_empty());
    let (mut since, mut rows) = (Version::new(1, 0, 0), BTreeMap::new());
    for line in lines {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["#ifdef", version] => {
                since = Version::new(
                    version[11..12].parse().unwrap(),
                    version[13..].parse().unwrap(),
                    0,
                )
            }
            ["#endif"] => since = Version::new(1, 0, 0),
            ["#define", constant, ..] if OF_AN_EXTENSION.contains(&constant) => {}
            // OpenCL 3.1's new name for `CL_DEVICE_MAX_WORK_ITEM_SIZES`, whose row serves any
            // device.
            ["#define", "CL_DEVICE_MAX_WORK_GROUP_SIZES", ..] => {}
            ["#define", constant, ..] => {
                rows.insert(constant.to_owned(), since);
            }
            _ => {}
        }
    }
    rows
}

macro_rules! compare {
    ($header:expr, $($table:ident = $group:literal),*) => {$(
        let expected = group($header, $group);
        let mut names: Vec<&str> = $table::ALL.iter().map(|row| row.name()).collect();
        names.sort();
        assert_eq!(names, expected.keys().collect::<Vec<_>>());
        for &row in $table::ALL {
            // The header has no `#ifdef` inside some groups, so it gives only a lower bound there.
            let (since, bound) = (row.since(), expected[row.name()]);
            assert!(since == bound || (since > bound && $group.starts_with("cl_kernel_")), "{row}");
            assert_eq!($table::from_raw(row.to_raw()).unwrap().to_raw(), row.to_raw());
        }
        assert_eq!($table::from_raw(0), None);
    )*};
}

#[test]
fn tables_have_exactly_the_headers_queries() {
    let header =
        fs::read_to_string(need!(provided("OPENCL_TEST_HEADERS")).join("CL/cl.h")).unwrap();
    compare!(
        &header,
        PlatformInfo = "cl_platform_info",
        DeviceInfo = "cl_device_info",
        ContextInfo = "cl_context_info",
        ProgramInfo = "cl_program_info",
        BuildInfo = "cl_program_build_info",
        KernelInfo = "cl_kernel_info",
        ArgInfo = "cl_kernel_arg_info",
        WorkGroupInfo = "cl_kernel_work_group_info",
        SubGroupInfo = "cl_kernel_sub_group_info",
        QueueInfo = "cl_command_queue_info",
        MemInfo = "cl_mem_info",
        ImageInfo = "cl_image_info",
        SamplerInfo = "cl_sampler_info",
        EventInfo = "cl_event_info",
        ProfilingInfo = "cl_profiling_info"
    );
}
