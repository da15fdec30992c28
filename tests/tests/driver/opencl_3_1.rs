//! What OpenCL 3.1 added, on a driver that has it or the extension that it came from.

use crate::{assert_refused, kernel, queue};
use opencl_program::info::{DeviceInfo, DotProductCapabilities, Version};
use opencl_program::{Buffer, Device, LanguageVersion, WorkSize, device_info};
use opencl_tests::{context, kernel_writing, need, run, uncached, unsupported};

const V3_1: Version = Version::new(3, 1, 0);

fn has(device: &Device, extension: &str) -> bool {
    let extensions = device.info(device_info::Extensions).unwrap();
    device.version() >= V3_1 || extensions.iter().any(|name| name == extension)
}

#[test]
fn queries_are_answered_with_the_version_or_the_extension() {
    let device = need!(Device::preferred());
    for &row in DeviceInfo::ALL.iter().filter(|row| row.since() == V3_1) {
        let extension = match row.name() {
            name if name.contains("SPIRV") => "cl_khr_spirv_queries",
            name if name.contains("DOT_PRODUCT") => "cl_khr_integer_dot_product",
            _ => "cl_khr_device_uuid",
        };
        if has(&device, extension) {
            println!("{row}: {}", device.info(row).unwrap());
        } else {
            assert_refused(device.info(row), extension);
        }
    }
    if let Ok(sets) = device.info(device_info::SpirvExtendedInstructionSets) {
        assert!(sets.contains(&"OpenCL.std".to_owned()), "{sets:?}");
        const KERNEL: u32 = 6;
        assert!(
            device
                .info(device_info::SpirvCapabilities)
                .unwrap()
                .contains(&KERNEL)
        );
    }
    if let Ok(inputs) = device.info(device_info::IntegerDotProductCapabilities) {
        assert!(inputs.contains(DotProductCapabilities::INPUT_4X8BIT_PACKED));
    }
}

#[test]
fn source_is_compiled_as_opencl_c_3_1() {
    let context = need!(context());
    if context.device().version() < V3_1 {
        return unsupported("OpenCL C 3.1");
    }
    let builder = uncached().source("k.cl", kernel_writing("__OPENCL_C_VERSION__"));
    let program = builder.language(LanguageVersion::Cl3_1).build(&context);
    assert_eq!(run(&program.unwrap()), 310);
}

#[test]
fn suggested_group_is_the_one_that_a_launch_gets() {
    let queue = need!(queue());
    let source = "kernel void k(global ulong *sizes) {
        if (!get_global_id(0) && !get_global_id(1))
            for (int axis = 0; axis < 3; axis++) sizes[axis] = get_local_size(axis);
    }";
    let kernel = kernel(queue.context(), source);
    let sizes = Buffer::<u64>::zeroed(queue.context(), 3).unwrap();
    let launch = |size: WorkSize| queue.launch_builder(&kernel, size).arg(&sizes);
    // SAFETY: the argument is a buffer of the parameter's type.
    let suggest = |size: WorkSize| unsafe { launch(size).suggested_group() };
    assert_refused(suggest(0.into()), "no work-items");
    let extension = "cl_khr_suggested_local_work_size";
    if !has(queue.device(), extension) {
        assert_refused(suggest(1.into()), extension);
        return unsupported("suggested groups");
    }
    for size in [WorkSize::from(4096), WorkSize::from([96, 50])] {
        let group = suggest(size).unwrap();
        // SAFETY: one work-item writes the three elements.
        unsafe { launch(size).launch() }.unwrap();
        assert_eq!(queue.read(&sizes).unwrap(), group.map(|size| size as u64));
    }
}
