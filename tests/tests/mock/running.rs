//! Queues, events, memory and devices, where no real driver here shows the case.

use crate::built;
use opencl_program::info::AffinityDomains;
use opencl_program::{
    AddressingMode, Buffer, ChannelOrder, ChannelType, Context, Coordinates, ErrorCode, ErrorKind,
    EventStatus, FilterMode, Image1dBuffer, Image2d, ImageAccess, ImageFormat, Partition, Queue,
    RawArg, Result, Sampler, device_info, extension_info, image_kind, profiling_info, sys,
};
use opencl_tests::executor::{block_on, waker};
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, eventually};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{self, Poll, Wake, Waker};

const FORMAT: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);

fn queue(context: &Context) -> Queue {
    Queue::new(context, context.device()).unwrap()
}

fn poll<F: Future>(future: Pin<&mut F>, waker: &Waker) -> Poll<F::Output> {
    future.poll(&mut task::Context::from_waker(waker))
}

fn image(context: &Context, access: ImageAccess) -> Result<Image2d<u32>> {
    Image2d::zeroed(context, access, FORMAT, [2, 1])
}

#[test]
fn zeroed_memory_uploads_nothing() {
    let mock = Mock::new(&[]);
    let context = mock.context();
    let buffer = Buffer::<[u8; 3]>::zeroed(&context, 6001).unwrap();
    let image = image(&context, ImageAccess::ReadOnly).unwrap();
    assert_eq!(queue(&context).read(&buffer).unwrap(), vec![[0; 3]; 6001]);
    assert_eq!(queue(&context).read_image(&image).unwrap(), [0; 2]);
    assert_eq!(mock.count("uploaded"), 0);
}

/// The mock counts a violation if a second queue uses memory whose last command has not ended.
#[test]
fn only_another_queue_waits_for_a_fill_whatever_view_of_the_memory_it_uses() {
    let mock = Mock::new(&[("busy", "1")]);
    let context = mock.context();
    let [first, second] = [(); 2].map(|()| queue(&context));
    let [whole, other] = [(); 2].map(|()| Buffer::from_slice(&context, &[0_u32; 8]).unwrap());
    let part = whole.slice(2..).unwrap().slice(2..).unwrap();
    let image = Image1dBuffer::from_buffer(&whole, ImageAccess::ReadOnly, FORMAT).unwrap();
    // SAFETY: `whole` keeps the handle alive.
    let wrapped = unsafe { Buffer::<u32>::retain_raw(&context, whole.as_raw()) }.unwrap();
    let uses: [&dyn Fn() -> Result<()>; 5] = [
        &|| second.read(&part).map(drop),
        &|| second.write(&wrapped, 0, &[1]),
        &|| second.read_image(&image).map(drop),
        &|| second.copy(&part, .., &other, 0).map(drop),
        &|| second.copy(&other, ..1, &part, 0).map(drop),
    ];
    for use_on_second_queue in uses {
        let earlier = first.fill(&whole, .., 1).unwrap();
        let fill = first.fill(&part, .., 2).unwrap();
        assert_eq!(earlier.status().unwrap(), EventStatus::QUEUED);
        use_on_second_queue().unwrap();
        assert_eq!(fill.status().unwrap(), EventStatus::COMPLETE);
    }

    // SAFETY: the handle is new to us, and nothing uses its memory from here on.
    let foreign = unsafe { Buffer::<u32>::from_raw(&context, part.into_raw().unwrap()) }.unwrap();
    assert_has(foreign.slice(..1).unwrap_err(), "slice the whole one");
}

#[test]
fn futures_are_woken_without_a_callback_and_despite_a_waker_that_panics() {
    struct Panics;
    impl Wake for Panics {
        fn wake(self: Arc<Self>) {
            std::panic::resume_unwind(Box::new(()));
        }
    }
    let mock = Mock::new(&[("busy", "1")]);
    let queue = queue(&mock.context());
    let event = queue.marker().unwrap();
    let (waker, wait_until_woken) = waker();
    let mut doomed = pin!(event.clone().into_future());
    assert!(poll(doomed.as_mut(), &Arc::new(Panics).into()).is_pending());
    // This one is dropped while it is pending.
    assert!(poll(pin!(event.clone().into_future()), &waker).is_pending());
    let mut future = pin!(event.into_future());
    // Only the last waker counts.
    assert!(poll(future.as_mut(), Waker::noop()).is_pending());
    assert!(poll(future.as_mut(), &waker).is_pending());

    // From here on, only a poll of the status can show the end.
    eventually(|| mock.count("clSetEventCallback") >= 2);
    mock.set("busy", "0");
    wait_until_woken();
    assert!(matches!(poll(future, &waker), Poll::Ready(Ok(()))));
}

#[test]
fn failed_command_gives_its_own_code_however_it_is_waited_for() {
    let mock = Mock::new(&[("command_error", "-4")]);
    let context = mock.context();
    let queue = Queue::with_profiling(&context, context.device()).unwrap();
    let event = queue.marker().unwrap();
    let errors = [
        event.wait().err(),
        event.status().err(),
        event.duration().err(),
        block_on(event).err(),
        Buffer::<u8>::zeroed(&context, 1 << 15).err(),
    ];
    for error in errors {
        assert_eq!(
            error.unwrap().code(),
            Some(ErrorCode::MEM_OBJECT_ALLOCATION_FAILURE)
        );
    }
}

#[test]
fn failed_fill_is_reported_to_another_queue_once() {
    let mock = Mock::new(&[("command_error", "-4")]);
    let context = mock.context();
    let buffer = Buffer::from_slice(&context, &[0]).unwrap();
    queue(&context).fill(&buffer, .., 1).unwrap();
    assert_has(
        queue(&context).write(&buffer, 0, &[2]).unwrap_err(),
        "a queued command failed",
    );
    queue(&context).write(&buffer, 0, &[2]).unwrap();
}

#[test]
fn fill_has_ended_when_its_buffer_lives_on_as_a_raw_handle() {
    let mock = Mock::new(&[("busy", "1")]);
    let context = mock.context();
    let [first, second] = [(); 2].map(|()| queue(&context));
    let buffer = Buffer::from_slice(&context, &[0]).unwrap();
    let fill = first.fill(&buffer, .., 7).unwrap();
    // SAFETY: we own the reference, and no other code has the handle.
    let again = unsafe { Buffer::<i32>::from_raw(&context, buffer.into_raw().unwrap()) }.unwrap();
    assert_eq!(fill.status().unwrap(), EventStatus::COMPLETE);
    assert_eq!(second.read(&again).unwrap(), [7]);
}

#[test]
fn success_without_an_event_is_an_error() {
    let mock = Mock::new(&[("null_event", "1")]);
    let context = mock.context();
    let buffer = Buffer::from_slice(&context, &[0]).unwrap();
    assert_has(
        queue(&context).fill(&buffer, .., 1).unwrap_err(),
        "returned no object",
    );
    assert_eq!(queue(&context).read(&buffer).unwrap(), [1]);
}

#[test]
fn timing_leaves_out_the_warm_up_and_reads_the_devices_clock() {
    let mock = Mock::new(&[]);
    let context = mock.context();
    let kernel = built(&context, &source(1)).kernel("k").unwrap();
    let buffer = Buffer::from_slice(&context, &[0]).unwrap();
    let queue = queue(&context);
    // SAFETY: the mock writes the first element.
    let timing = unsafe { queue.launch_builder(&kernel, 1).arg(&buffer).time(9) }.unwrap();
    // The launches 4 to 12 take that many microseconds.
    assert_eq!(timing.to_string(), "8.0µs (4.0µs to 12.0µs)");

    let profiling = Queue::with_profiling(&context, context.device()).unwrap();
    let unfinished = profiling
        .marker()
        .unwrap()
        .profiling_info(profiling_info::End);
    assert_has(unfinished.unwrap_err(), "until it has ended");
}

#[test]
fn old_driver_fills_by_copying_and_is_not_asked_for_what_it_lacks() {
    for version in ["1.0", "1.1"] {
        let mock = Mock::new(&[("version", version)]);
        let context = mock.context();
        let queue = queue(&context);
        let buffer = Buffer::<i32>::zeroed(&context, 5000).unwrap();
        block_on(queue.fill(&buffer, 1..4999, 7).unwrap()).unwrap();
        assert_eq!(
            queue.read(&buffer).unwrap(),
            [&[0][..], &[7; 4998], &[0]].concat()
        );
        assert_eq!(mock.count("uploaded"), 8);

        let kernel = built(&context, &source(1)).kernel("k").unwrap();
        let launch = || queue.launch_builder(&kernel, 1);
        // SAFETY: it is refused.
        let pointer = unsafe { RawArg::svm(std::ptr::null::<i32>()) };
        queue.wait_for(&[&queue.marker().unwrap()]).unwrap();
        let mut refusals = vec![
            Image1dBuffer::<u32>::zeroed(&context, ImageAccess::ReadOnly, FORMAT, [2]).err(),
            context.device().partition(Partition::Equally(1)).err(),
            // SAFETY: it is refused.
            unsafe { launch().arg(&pointer).launch() }.err(),
        ];
        if version == "1.0" {
            refusals.push(buffer.slice(..1).err());
            // SAFETY: it is refused.
            refusals.push(unsafe { launch().offset([1]).arg(&buffer).launch() }.err());
        }
        for refusal in refusals {
            assert_has(refusal.unwrap(), "needs OpenCL");
        }
    }
}

#[test]
fn device_without_images_is_never_given_one() {
    let mock = Mock::new(&[
        ("devices", "2"),
        ("without_images", "0"),
        ("parameter_type", "image2d_t"),
    ]);
    let both = mock.context();
    let image = image(&both, ImageAccess::ReadOnly).unwrap();
    let kernel = opencl_tests::uncached()
        .source("k.cl", source(1))
        .build(&both)
        .unwrap()
        .kernel("k")
        .unwrap();
    let alone = Context::new(&both.devices()[..1]).unwrap();
    assert_eq!(
        alone
            .image_formats::<image_kind::D2>(ImageAccess::ReadOnly)
            .unwrap(),
        []
    );
    let refusals = [
        queue(&both).read_image(&image).err(),
        // SAFETY: it is refused.
        unsafe { queue(&both).launch(&kernel, 1, &[&image]) }.err(),
        self::image(&alone, ImageAccess::ReadOnly).err(),
        Sampler::new(
            &alone,
            Coordinates::Pixels,
            AddressingMode::NONE,
            FilterMode::NEAREST,
        )
        .err(),
    ];
    for refusal in refusals {
        assert_has(refusal.unwrap(), "has no images");
    }
}

#[test]
fn parameter_that_needs_another_format_or_a_raw_argument_says_so() {
    let read_write = sys::CL_KERNEL_ARG_ACCESS_READ_WRITE.to_string();
    let other_order = sys::CL_R.to_string();
    for (type_name, words) in [
        (
            "image2d_t",
            "a format that one kernel can both read and write, not CL_RGBA",
        ),
        ("image2d_depth_t", "takes a depth image"),
        ("image2d_msaa_t", "takes a `RawArg`"),
    ] {
        let settings = [
            ("parameter_type", type_name),
            ("parameter_access", &read_write),
            ("read_write_order", &other_order),
        ];
        let mock = Mock::new(&settings);
        let context = mock.context();
        let kernel = built(&context, &source(1)).kernel("k").unwrap();
        let image = image(&context, ImageAccess::ReadWrite).unwrap();
        // SAFETY: nothing runs.
        assert_has(
            unsafe { queue(&context).launch(&kernel, 0, &[&image]) }.unwrap_err(),
            words,
        );
    }
}

#[test]
fn vendors_answers_are_read_as_their_headers_lay_them_out() {
    let extensions = "cl_khr_device_uuid cl_khr_pci_bus_info cl_amd_device_attribute_query";
    let mock = Mock::new(&[("extensions", extensions)]);
    let device = mock.context().device().clone();
    let uuid = device.info(device_info::Uuid).unwrap();
    assert_eq!(uuid.to_string(), "01234567-89ab-cdef-0001-020304050607");
    let address = device.extension_info(extension_info::PciBusInfo).unwrap();
    assert_eq!(address.to_string(), "0001:c3:00.2");
    let topology = || device.extension_info(extension_info::TopologyAmd);
    assert_eq!(topology().unwrap().to_string(), "c3:04.1");
    mock.set("topology", "0");
    assert_has(topology().unwrap_err(), "not on a PCI bus");
}

/// The real drivers that have the function have its extension too, which comes first.
#[test]
fn group_is_suggested_by_the_core_function_from_opencl_3_1_on() {
    for (version, expected) in [("3.1", Ok([4, 3, 1])), ("3.0", Err(ErrorKind::Unsupported))] {
        let mock = Mock::new(&[("version", version)]);
        let context = mock.context();
        let kernel = built(&context, &source(1)).kernel("k").unwrap();
        let buffer = Buffer::from_slice(&context, &[0]).unwrap();
        let queue = queue(&context);
        // SAFETY: the argument is a buffer of the parameter's type.
        let group = unsafe {
            queue
                .launch_builder(&kernel, [8, 6])
                .arg(&buffer)
                .suggested_group()
        };
        assert_eq!(group.map_err(|error| error.kind()), expected);
        assert_eq!(mock.count("clEnqueueNDRangeKernel"), 0);
    }
}

#[test]
fn raw_image_with_mipmaps_is_refused() {
    let mock = Mock::new(&[("mip_levels", "2")]);
    let context = mock.context();
    let image = image(&context, ImageAccess::ReadOnly).unwrap();
    // SAFETY: the handle is that of a live image of this context.
    let wrapped = unsafe { Image2d::<u32>::retain_raw(&context, image.as_raw()) };
    assert_has(wrapped.unwrap_err(), "mipmaps");
}

#[test]
fn device_is_split_only_in_the_ways_that_it_lists() {
    let mock = Mock::new(&[]);
    let device = mock.context().device().clone();
    for partition in [
        Partition::ByCounts(&[1]),
        Partition::ByAffinity(AffinityDomains::L2_CACHE),
    ] {
        assert_eq!(
            device.partition(partition).unwrap_err().kind(),
            ErrorKind::Unsupported
        );
    }
    assert_eq!(mock.count("clCreateSubDevices"), 0);
    let nodes = device
        .partition(Partition::ByAffinity(AffinityDomains::NUMA))
        .unwrap();
    assert_eq!(nodes.len(), 2);
    assert_eq!(
        mock.count("partition_argument") as u64,
        sys::CL_DEVICE_AFFINITY_DOMAIN_NUMA
    );
}
