//! Sub-devices, and the queries of extensions.

use crate::assert_refused;
use opencl_program::info::{AffinityDomains, ExtensionInfo};
use opencl_program::{
    CacheStatus, ChannelOrder, ChannelType, Context, Device, ErrorKind, Image2d, ImageAccess,
    ImageFormat, Partition, Queue, device_info, extension_info,
};
use opencl_tests::{Folder, context, kernel_writing, need, run, unsupported};

/// `None`, once the refusal has been seen, if the last device cannot be split in two.
fn device_to_split(context: &Context) -> Option<Device> {
    let device = context.devices().last().unwrap();
    if device
        .info(device_info::PartitionMaxSubDevices)
        .is_ok_and(|most| most >= 2)
    {
        return Some(device.clone());
    }
    let reason = if crate::is(context, "Clover") {
        "needs OpenCL 1.2"
    } else {
        "split"
    };
    assert_refused(device.partition(Partition::ByCounts(&[1, 1])), reason);
    unsupported("sub-devices");
    None
}

#[test]
fn context_of_two_sub_devices_runs_and_is_cached() {
    let Some(device) = device_to_split(&need!(context())) else {
        return;
    };
    let parts = device.partition(Partition::Equally(1)).unwrap();
    let units = device.info(device_info::MaxComputeUnits).unwrap();
    assert_eq!(parts.len(), units as usize);
    assert_eq!(
        parts[0].info(device_info::ParentDevice).unwrap(),
        Some(device)
    );

    let context = Context::new(&parts[..2]).unwrap();
    drop(parts);
    let folder = Folder::with(&[("k.cl", &kernel_writing(5))]);
    for status in [CacheStatus::Miss, CacheStatus::Hit] {
        let program = folder.builder("k.cl").build(&context).unwrap();
        assert_eq!(program.cache_status(), status);
        assert_eq!(run(&program), 5);
        assert_eq!(program.notes(), [""; 0]);
    }
}

#[test]
fn partition_has_the_units_that_were_asked_for_or_is_refused() {
    let Some(device) = device_to_split(&need!(context())) else {
        return;
    };
    let units = device.info(device_info::MaxComputeUnits).unwrap();
    let parts = device
        .partition(Partition::ByCounts(&[1, units - 1]))
        .unwrap();
    let units_of = |part: &Device| part.info(device_info::MaxComputeUnits).unwrap();
    assert_eq!(
        parts.iter().map(units_of).collect::<Vec<_>>(),
        [1, units - 1]
    );

    for (partition, words) in [
        (Partition::Equally(0), "needs a compute unit"),
        (Partition::ByCounts(&[]), "needs a compute unit"),
        (Partition::ByCounts(&[1, 0, 1]), "needs a compute unit"),
        (Partition::Equally(units + 1), "compute units"),
        (Partition::ByCounts(&[u32::MAX, 2]), "compute units"),
        (Partition::ByAffinity(AffinityDomains::all()), "split"),
    ] {
        assert_refused(device.partition(partition), words);
    }
}

#[test]
fn image_is_zeroed_written_and_read_on_a_sub_device() {
    let Some(device) = device_to_split(&need!(context())) else {
        return;
    };
    let context = Context::new(&device.partition(Partition::ByCounts(&[1])).unwrap()).unwrap();
    let queue = Queue::new(&context, context.device()).unwrap();
    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
    let image = Image2d::<u32>::zeroed(&context, ImageAccess::WriteOnly, format, [3, 1]).unwrap();
    queue.write_image(&image, [1, 0], [1, 1], &[5]).unwrap();
    let source = "kernel void k(write_only image2d_t out) { write_imagef(out, (int2)(2, 0), 1); }";
    // SAFETY: the pixel is inside the image.
    unsafe { queue.launch(&crate::kernel(&context, source), 1, &[&image]) }.unwrap();
    assert_eq!(queue.read_image(&image).unwrap(), [0, 5, u32::MAX]);
}

#[test]
fn extensions_query_is_answered_exactly_where_the_extension_is() {
    let device = need!(Device::preferred());
    let extensions = device.info(device_info::Extensions).unwrap();
    for &row in ExtensionInfo::ALL {
        let answer = device.extension_info(row);
        if extensions.iter().any(|name| name == row.extension()) {
            println!("{row}: {}", answer.unwrap());
        } else {
            assert_eq!(answer.as_ref().unwrap_err().kind(), ErrorKind::Unsupported);
            assert_refused(answer, row.extension());
        }
    }
    if device.platform().name().starts_with("NVIDIA") {
        assert_eq!(
            device.extension_info(extension_info::WarpSizeNv).unwrap(),
            32
        );
    }
}

/// AMD lists a program's devices in its own order, whatever the context's is.
#[test]
fn each_binary_goes_with_its_own_device_in_either_order() {
    let mut devices = need!(context()).devices().to_vec();
    if !crate::applies(devices.len() == 2 && devices[0].name().starts_with("gfx")) {
        return;
    }
    let folder = Folder::with(&[("k.cl", &kernel_writing(2))]);
    for status in [CacheStatus::Miss, CacheStatus::Hit] {
        let context = Context::new(&devices).unwrap();
        let thin = crate::built(&context, &kernel_writing(1), "");
        let cached = folder.builder("k.cl").build(&context).unwrap();
        assert_eq!((cached.cache_status(), run(&cached)), (status, 2));
        for (device, binary) in [thin, cached]
            .iter()
            .flat_map(|program| program.binaries().unwrap())
        {
            opencl_tests::assert_has(String::from_utf8_lossy(&binary), device.name());
        }
        devices.reverse();
    }
}
