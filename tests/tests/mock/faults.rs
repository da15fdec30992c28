//! Drivers that fail, lie about sizes, or write odd logs.

use crate::built;
use opencl_program::info::{BuildStatus, LocalMemType};
use opencl_program::{
    AddressingMode, Archive, Buffer, BufferAccess, BuildFlag, BuildOptions, ChannelOrder,
    ChannelType, Context, Coordinates, ErrorCode, ErrorKind, Event, FilterMode, HostBuffer,
    Image1dBuffer, Image2d, ImageAccess, ImageFormat, Kernel, Partition, Program, Queue, Rect,
    Result, Sampler, build_info, device_info, program_info, sampler_info,
};
use opencl_tests::executor::block_on;
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, assert_kind, run, run_on, uncached};

/// The main paths through the API. Every driver call that it makes matters to its result.
fn main_paths(mock: &Mock) -> Result<()> {
    let (library, options) = (mock.library(), BuildOptions::new());
    let devices = library.platforms()?[0].devices()?;
    let context = Context::new(&devices)?;
    let program = Program::from_sources(&context, &[source(1)])?;
    program.build(None, &options)?;
    program.build_async(None, &options, |_| {}).wait()?;
    program.build_info(&devices[0], build_info::Log)?;
    program.info(program_info::Source)?;
    // SAFETY: the binaries are the driver's own.
    let reloaded = unsafe { Program::from_binaries(&context, &program.binaries()?) }?;
    reloaded.build(None, &options)?;
    let kernel = reloaded.kernels()?.remove(0);
    let (queue, buffer) = (
        Queue::new(&context, &devices[0])?,
        Buffer::<i32>::zeroed(&context, 4)?,
    );
    queue.write(&buffer, 1, &[7])?;
    // SAFETY: the mock writes the first element.
    unsafe { queue.launch(&kernel, 1, &[&buffer]) }?;
    assert_eq!(queue.read(&buffer)?, [1, 7, 0, 0]);

    let object = Program::from_sources(&context, &[source(2)])?;
    object.compile(None, &options, &[("a.h", "a"), ("b.h", "b")])?;
    let archive = Program::link(
        &[object],
        None,
        &options.clone().flag(BuildFlag::CreateLibrary),
    )?;
    let raw = Program::link_async(&[archive], None, &options, |_| {})
        .wait()?
        .into_raw()?;
    // SAFETY: we own the reference.
    let adopted = unsafe { Program::from_raw(&context, raw) }.inspect_err(|_| {
        // SAFETY: a failed `from_raw` leaves it ours.
        unsafe { library.api().clReleaseProgram(raw) };
    })?;
    // SAFETY: the kernel lives until the end of the statement.
    unsafe { Kernel::retain_raw(&adopted, adopted.kernel("k")?.as_raw()) }?;

    // SAFETY: the mock's modules are text.
    unsafe { Program::from_il(&context, source(3).as_bytes()) }?
        .set_specialization_constant(1, 2)?;
    Program::from_built_in_kernels(&context, None, &["fixed"])?;
    let builder = uncached().source("k.cl", source(4));
    Archive::new(&builder)?.add_binaries(&builder.build(&context)?)?;
    context.platform().unload_compiler()?;
    library.unload_compiler()
}

/// The same for queues, events, memory objects and sub-devices.
fn running_paths(mock: &Mock) -> Result<()> {
    let parts = mock.library().platforms()?[0].devices()?[0].partition(Partition::Equally(32))?;
    let context = Context::new(&parts[..1])?;
    let first = Queue::new(&context, context.device())?;
    let second = Queue::with_profiling(&context, context.device())?;

    let buffer = Buffer::<[u8; 3]>::zeroed(&context, 6000)?;
    let part = buffer.slice(8..16)?;
    let filled = first.fill(&part, .., [1, 2, 3])?;
    second.wait_for(&[&filled])?;
    second.copy(&part, ..1, &buffer, 0)?.duration()?;
    assert_eq!(first.read(&buffer)?[..2], [[1, 2, 3], [0; 3]]);

    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
    let image = Image2d::<u32>::zeroed(&context, ImageAccess::ReadWrite, format, [2, 2])?;
    first.write_image(&image, [1, 0], [1, 2], &[7, 8])?;
    // SAFETY: `image` keeps the handle alive.
    let wrapped = unsafe { Image2d::<u32>::retain_raw(&context, image.as_raw()) }?;
    assert_eq!(second.read_image(&wrapped)?, [0, 7, 0, 8]);
    Image1dBuffer::from_slice(&context, ImageAccess::ReadOnly, format, [1], &[0_u32])?;
    let sampler = Sampler::new(
        &context,
        Coordinates::Pixels,
        AddressingMode::CLAMP,
        FilterMode::LINEAR,
    )?;
    // SAFETY: `sampler` keeps the handle alive.
    unsafe { Sampler::retain_raw(&context, sampler.as_raw()) }?.info(sampler_info::FilterMode)?;

    let program = Program::from_sources(&context, &[source(1)])?;
    program.build(None, &BuildOptions::new())?;
    let kernel = program.kernel("k")?;
    let out = buffer.cast::<i32>()?;
    let launch = second
        .launch_builder(&kernel, 1)
        .offset([1])
        .arg(&out)
        .after(&filled);
    // SAFETY: the mock writes the first element.
    let launched = unsafe { launch.launch_with_event() }?;
    // SAFETY: `launched` keeps the handle alive, and is flushed on the next line.
    unsafe { Event::retain_raw(&context, launched.as_raw()) }?;
    block_on(launched)?;
    // SAFETY: the mock writes the first element.
    unsafe { launch.time(2) }?;
    block_on(first.marker()?)
}

/// The same for pinned memory, transfers, mappings, rectangles and an image's copies.
fn moving_paths(mock: &Mock) -> Result<()> {
    let context = Context::new(&mock.library().platforms()?[0].devices()?)?;
    let first = Queue::new(&context, context.device())?;
    let second = Queue::new(&context, context.device())?;
    let buffer = Buffer::builder(&context)
        .access(BufferAccess::ReadOnly)
        .filled(5000, 1_u32)?;

    let frame = HostBuffer::filled(&context, 4, 2)?;
    let upload = first.start_write(&buffer, 0, frame)?;
    let frame = upload.wait()?;
    let frame = block_on(second.start_read(&buffer, 2, frame)?)?;
    assert_eq!(frame[..], [2, 2, 1, 1]);

    let mut mapped = first.map_mut(&buffer, 1..3)?;
    mapped[0] = 3;
    mapped.unmap()?;
    let rect = Rect {
        origin: [1, 0],
        size: [1, 2],
        row_pitch: 3,
    };
    let mut column = [0; 2];
    second.read_rect_into(&buffer, rect, &mut column, 1)?;
    assert_eq!(column, [3, 1]);
    second.write_rect(&buffer, rect, &[4, 5], 1)?;

    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
    let image = Image2d::from_slice(&context, ImageAccess::ReadWrite, format, [2, 2], &[0; 4])?;
    first.fill_image(&image, [0, 1], [2, 1], 6)?;
    second.copy_buffer_to_image(&buffer, 1, &image, [0, 0], [1, 1])?;
    first.copy_image_to_buffer(&image, [0, 0], [2, 2], &buffer, 0)?;
    second
        .start_write_image(&image, [0, 0], [2, 2], frame)?
        .wait()?;
    assert_eq!(first.read(&buffer)?[..5], [4, 0, 6, 6, 5]);
    Ok(())
}

/// Runs `paths` once for each of its driver calls, with that one failing. Returns the calls whose
/// failure gave no error.
fn unreported_failures(paths: fn(&Mock) -> Result<()>) -> Vec<String> {
    let calls = {
        let mock = Mock::new(&[]);
        paths(&mock).unwrap();
        mock.count("calls")
    };
    assert!(calls > 80, "{calls}");
    let mut unreported = Vec::new();
    for call in 1..=calls {
        let mock = Mock::new(&[("fail_call", &call.to_string())]);
        match paths(&mock) {
            Err(error) => {
                assert_eq!(
                    error.code(),
                    Some(ErrorCode::OUT_OF_RESOURCES),
                    "call {call}: {error}"
                );
                assert_has(
                    error,
                    &mock
                        .get("failed")
                        .replace("from_il", "clCreateProgramWithIL"),
                );
            }
            Ok(()) => unreported.push(mock.get("failed")),
        }
    }
    unreported
}

#[test]
fn each_failing_call_gives_an_error_and_leaks_nothing() {
    // Two links read their log in the callback in case they fail, and a queue finishes when
    // dropped.
    let expected = [&["clGetProgramBuildInfo"; 4][..], &["clFinish"]].concat();
    assert_eq!(unreported_failures(main_paths), expected);
}

#[test]
fn each_failing_call_about_running_gives_an_error_and_leaks_nothing() {
    // Four queues are dropped: our two, and those that zero the buffer and the image.
    assert_eq!(unreported_failures(running_paths), ["clFinish"; 4]);
}

#[test]
fn each_failing_call_that_moves_data_gives_an_error_and_leaks_nothing() {
    let mut unreported = unreported_failures(moving_paths);
    unreported.sort();
    unreported.dedup();
    // These fail while something is dropped: a queue, a buffer or the pinned memory.
    let in_drops = [
        "clEnqueueUnmapMemObject",
        "clFinish",
        "clGetEventInfo",
        "clWaitForEvents",
    ];
    assert_eq!(unreported, in_drops);
}

#[test]
fn failing_release_is_no_panic() {
    let mock = Mock::new(&[("fail", "release")]);
    assert_eq!(run(&built(&mock.context(), &source(1))), 1);
}

#[test]
fn success_without_an_object_is_an_error() {
    let mock = Mock::new(&[("null_object", "1")]);
    assert_has(
        Program::from_sources(&mock.context(), &["x"]).unwrap_err(),
        "returned no object",
    );
}

#[test]
fn wrong_sizes_are_errors_or_harmless() {
    let mock = Mock::new(&[]);
    let context = mock.context();
    let (device, program) = (context.device(), built(&context, &source(1)));
    for size in ["3", "9", "-1", "4611686018427387904"] {
        mock.set("size", size);
        assert_has(
            device.info(device_info::MaxComputeUnits).unwrap_err(),
            "cannot be that answer",
        );
        assert_has(
            device.info(device_info::MaxWorkItemSizes).unwrap_err(),
            "cannot be that answer",
        );
        assert_eq!(program.binaries().unwrap_err().kind(), ErrorKind::Driver);
    }
    for (size, name) in [("0", ""), ("4", "mock"), ("1000", "mock device 0")] {
        mock.set("size", size);
        assert_eq!(device.info(device_info::Name).unwrap(), name);
    }
    assert_has(
        program.binaries().unwrap_err(),
        "125 binary sizes for 1 devices",
    );
}

#[test]
fn absurd_binary_size_is_an_error() {
    let mock = Mock::new(&[("binary_size", "-1")]);
    assert_has(
        built(&mock.context(), &source(1)).binaries().unwrap_err(),
        "does not fit in memory",
    );
}

#[test]
fn odd_strings_and_unknown_values_are_kept() {
    let mock = Mock::new(&[]);
    let device = mock.context().devices()[0].clone();
    assert_eq!(device.info(device_info::Vendor).unwrap(), "caf\u{fffd}");
    assert_eq!(device.info(device_info::Profile).unwrap(), "");
    assert_eq!(
        device.info(device_info::LocalMemType).unwrap(),
        LocalMemType::from_raw(77)
    );
}

#[test]
fn odd_logs_are_text_with_the_bytes_available() {
    for (hex, bytes, text) in [
        ("6100620000", &b"a\0b\0\0"[..], "a\nb"),
        ("636166e9", b"caf\xe9", "caf\u{fffd}"),
        ("", b"", ""),
    ] {
        let mock = Mock::new(&[("log", hex)]);
        let error = uncached()
            .source("k.cl", "SYNTAX_ERROR")
            .build(&mock.context())
            .unwrap_err();
        let log = &error.logs()[0].1;
        assert_eq!((log.as_bytes(), log.to_string().as_str()), (bytes, text));
        assert_has(
            &error,
            text.lines().last().unwrap_or("the driver's log is empty"),
        );
    }
}

#[test]
fn drivers_status_gives_the_kind_and_a_launch_adds_its_kernel() {
    use ErrorKind::{Driver, KernelArgument, OutOfDeviceMemory, WorkSize};
    let (create, set, launch) = ("clCreateBuffer", "clSetKernelArg", "clEnqueueNDRangeKernel");
    for (function, code, kind) in [
        (
            create,
            ErrorCode::MEM_OBJECT_ALLOCATION_FAILURE,
            OutOfDeviceMemory,
        ),
        (create, ErrorCode::OUT_OF_RESOURCES, OutOfDeviceMemory),
        (set, ErrorCode::INVALID_ARG_SIZE, KernelArgument),
        (set, ErrorCode::INVALID_MEM_OBJECT, KernelArgument),
        (set, ErrorCode::OUT_OF_HOST_MEMORY, Driver),
        (launch, ErrorCode::INVALID_WORK_GROUP_SIZE, WorkSize),
        (
            launch,
            ErrorCode::MEM_OBJECT_ALLOCATION_FAILURE,
            OutOfDeviceMemory,
        ),
        (launch, ErrorCode::OUT_OF_RESOURCES, Driver),
    ] {
        let status = code.to_raw().to_string();
        let mock = Mock::new(&[("fail", function), ("fail_status", &status)]);
        let context = mock.context();
        let program = built(&context, &source(1));
        let error = assert_kind(run_on(&program, context.device()), kind);
        assert_eq!(error.code(), Some(code));
        assert_eq!(error.kernel(), (function != create).then_some("k"));
        assert_eq!(error.parameter_index(), (function == set).then_some(0));
    }
}

#[test]
fn out_of_resources_in_a_build_comes_with_every_log() {
    let mock = Mock::new(&[("devices", "2"), ("build_error", "-5")]);
    let program = Program::from_sources(&mock.context(), &["SYNTAX_ERROR"]).unwrap();
    let error = program
        .build(None, &BuildOptions::new().define("A", 1))
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.code(), error.options()),
        (
            ErrorKind::Build,
            Some(ErrorCode::OUT_OF_RESOURCES),
            Some("-D A=1")
        )
    );
    let logs: Vec<String> = error
        .logs()
        .iter()
        .map(|(_, log)| log.to_string())
        .collect();
    assert_eq!(logs, ["log of device 0", "log of device 1"]);
    assert_has(error, "CL_OUT_OF_RESOURCES: the device ran out");
}

#[test]
fn one_failing_device_leaves_the_other_usable() {
    let mock = Mock::new(&[("devices", "2"), ("fail_device", "1")]);
    let program = Program::from_sources(&mock.context(), &[source(6)]).unwrap();
    assert_eq!(
        program
            .build(None, &BuildOptions::new())
            .unwrap_err()
            .logs()
            .len(),
        2
    );
    let [good, bad] = program.devices() else {
        panic!("two devices")
    };
    assert_eq!(
        program.build_info(bad, build_info::Status).unwrap(),
        BuildStatus::ERROR
    );
    assert_eq!(run_on(&program, good).unwrap(), 6);
    assert_has(
        run_on(&program, bad).unwrap_err(),
        "not built for `mock device 1`",
    );
    assert_eq!(
        program
            .binaries()
            .unwrap()
            .iter()
            .map(|(device, _)| device)
            .collect::<Vec<_>>(),
        [good]
    );
}

#[test]
fn refused_binaries_have_a_status_for_each_device() {
    let mock = Mock::new(&[("devices", "2")]);
    let context = mock.context();
    let [first, second] = [0, 1].map(|index| context.devices()[index].clone());
    // SAFETY: the mock checks its binaries.
    let error = unsafe {
        Program::from_binaries(
            &context,
            &[(second.clone(), "junk"), (first.clone(), "4good")],
        )
    }
    .unwrap_err();
    assert_eq!(
        error.binary_statuses(),
        [
            (first, ErrorCode::SUCCESS),
            (second, ErrorCode::INVALID_BINARY)
        ]
    );
}

#[test]
fn read_that_cannot_block_outlasts_a_wait_that_lacks_memory() {
    let no_memory = ErrorCode::OUT_OF_HOST_MEMORY.to_raw().to_string();
    let mock = Mock::new(&[("name", "NVIDIA CUDA"), ("fail_status", &no_memory)]);
    let context = mock.context();
    let queue = Queue::new(&context, context.device()).unwrap();
    let buffer = Buffer::from_slice(&context, &[7; 64]).unwrap();
    // With a slice, a copy on this driver is only queued, and then waited for.
    let _slice = buffer.slice(..1).unwrap();
    let mut outcomes = (1..10).map(|call| {
        mock.set("fail_call", &(mock.count("calls") + call).to_string());
        (queue.read(&buffer).ok(), mock.get("failed"))
    });
    let (values, _) = outcomes.find(|(_, failed)| failed == "clFinish").unwrap();
    assert_eq!(values, Some(vec![7; 64]));
}
