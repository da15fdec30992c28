//! Every row of the spec table, asked of a real driver.

use crate::{built, is};
use opencl_program::info::*;
use opencl_program::{
    AddressingMode, Buffer, ChannelOrder, ChannelType, Coordinates, ErrorCode, ErrorKind,
    FilterMode, Image2d, ImageAccess, ImageFormat, Program, Queue, Result, Sampler, arg_info,
    build_info, context_info, device_info, event_info, image_info, kernel_info, mem_info,
    platform_info, program_info, queue_info, sampler_info, work_group_info,
};
use opencl_tests::{context, need, unsupported};

const SOURCE: &str =
    "kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k(global const float4 *in, local int *tmp, uint n) {}
                      kernel void other(global int *o) {}";

/// A row is answered with its own size, or refused by us because the version is too old.
#[track_caller]
fn check(name: &str, since: Version, have: Version, answer: Result<InfoValue>) {
    // These apply only to built-in kernels, or are left out by drivers that have no such feature.
    let optional = [
        "CL_KERNEL_GLOBAL_WORK_SIZE",
        "CL_QUEUE_DEVICE_DEFAULT",
        "CTORS_PRESENT",
        "DTORS_PRESENT",
        "GLOBAL_VARIABLE_TOTAL_SIZE",
    ];
    // We answer these on older devices too.
    let older_too = ["DOUBLE_FP_CONFIG", "NUM_KERNELS", "KERNEL_NAMES"];
    if older_too.iter().any(|end| name.ends_with(end)) {
        return assert!(answer.is_ok(), "{name}: {answer:?}");
    }
    match answer {
        Err(error) if have < since => assert_eq!(error.kind(), ErrorKind::Unsupported, "{name}"),
        Err(error)
            if error.code() == Some(ErrorCode::INVALID_VALUE)
                && optional.iter().any(|end| name.ends_with(end)) => {}
        answer => assert!(answer.is_ok() && have >= since, "{name}: {answer:?}"),
    }
}

macro_rules! check_all {
    ($table:ty, $have:expr, $ask:expr) => {
        <$table>::ALL
            .iter()
            .for_each(|&row| check(row.name(), row.since(), $have, $ask(row)))
    };
}

#[test]
fn every_query_is_answered_or_refused() {
    let context = need!(context());
    let (platform, device) = (context.platform(), context.device());
    let program = built(&context, SOURCE, "-cl-kernel-arg-info");
    let (kernel, have) = (program.kernel("k").unwrap(), device.version());
    check_all!(PlatformInfo, platform.version(), |row| platform.info(row));
    // `opencl_3_1.rs` has the later ones, which an extension can answer.
    for &row in DeviceInfo::ALL
        .iter()
        .filter(|row| row.since() <= Version::new(3, 0, 0))
    {
        check(row.name(), row.since(), have, device.info(row));
    }
    check_all!(ContextInfo, have, |row| context.info(row));
    check_all!(ProgramInfo, have, |row| program.info(row));
    check_all!(BuildInfo, have, |row| program.build_info(device, row));
    check_all!(KernelInfo, have, |row| kernel.info(row));
    check_all!(ArgInfo, have, |row| kernel.arg_info(1, row));
    check_all!(WorkGroupInfo, have, |row| kernel
        .work_group_info(device, row));
}

#[test]
fn every_query_about_queues_memory_and_events_is_answered_or_refused() {
    let context = need!(context());
    let have = context.device().version();
    let queue = Queue::with_profiling(&context, context.device()).unwrap();
    let buffer = Buffer::from_slice(&context, &[0; 3]).unwrap();
    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
    let image =
        Image2d::from_slice(&context, ImageAccess::ReadOnly, format, [3, 1], &[0; 3]).unwrap();
    let edge = AddressingMode::CLAMP;
    let sampler =
        Sampler::new(&context, Coordinates::Normalized, edge, FilterMode::LINEAR).unwrap();
    let event = queue.fill(&buffer, .., 1).unwrap();
    event.wait().unwrap();

    for &row in QueueInfo::ALL.iter().filter(|row| **row != QueueInfo::Size) {
        check(row.name(), row.since(), have, queue.info(row));
    }
    assert_eq!(
        queue.info(queue_info::Size).unwrap_err().kind(),
        ErrorKind::Unsupported
    );
    check_all!(MemInfo, have, |row| buffer.info(row));
    check_all!(MemInfo, have, |row| image.mem_info(row));
    check_all!(ImageInfo, have, |row| image.info(row));
    check_all!(SamplerInfo, have, |row| sampler.info(row));
    check_all!(EventInfo, have, |row| event.info(row));
    check_all!(ProfilingInfo, have, |row| event.profiling_info(row));

    assert_eq!(queue.info(queue_info::Device).unwrap(), *context.device());
    assert_eq!(
        queue.info(queue_info::Properties).unwrap(),
        QueueProperties::PROFILING_ENABLE
    );
    assert_eq!(buffer.info(mem_info::Size).unwrap(), 12);
    assert_eq!(
        image.mem_info(mem_info::Type).unwrap(),
        MemObjectType::IMAGE2D
    );
    assert_eq!(image.info(image_info::Format).unwrap(), format);
    assert_eq!(sampler.info(sampler_info::AddressingMode).unwrap(), edge);
    assert!(sampler.info(sampler_info::NormalizedCoords).unwrap());
    // Before OpenCL 1.2 a fill is made of copies.
    let is_fill = event.info(event_info::CommandType).unwrap() == CommandType::FILL_BUFFER;
    assert_eq!(is_fill, have >= Version::new(1, 2, 0));
}

#[test]
fn answers_have_their_own_types_and_the_right_values() {
    let context = need!(context());
    let (platform, device) = (context.platform(), context.device());
    let program = built(&context, SOURCE, "-cl-kernel-arg-info");
    let kernel = program.kernel("k").unwrap();
    assert_eq!(platform.info(platform_info::Name).unwrap(), platform.name());
    assert_eq!(
        (
            device.info(device_info::Platform).unwrap(),
            device.info(device_info::ParentDevice).unwrap()
        ),
        (platform, None)
    );
    assert!(
        device
            .info(device_info::SingleFpConfig)
            .unwrap()
            .contains(FpConfig::INF_NAN)
    );
    assert_eq!(
        context.info(context_info::NumDevices).unwrap() as usize,
        context.devices().len()
    );
    assert_eq!(program.info(program_info::Context).unwrap(), context);
    assert_eq!(
        program.info(program_info::Source).unwrap().trim_end(),
        SOURCE
    );
    let mut names: Vec<String> = program.info(program_info::KernelNames).unwrap();
    names.sort();
    assert_eq!(
        (names, program.kernels().unwrap().len()),
        (vec!["k".into(), "other".into()], 2)
    );
    assert_eq!(
        program.build_info(device, build_info::BinaryType).unwrap(),
        BinaryType::EXECUTABLE
    );
    assert_eq!(
        (
            kernel.info(kernel_info::NumArgs).unwrap(),
            kernel.info(kernel_info::Program).unwrap()
        ),
        (3, program)
    );
    assert_eq!(kernel.arg_info(0, arg_info::TypeName).unwrap(), "float4*");
    assert_eq!(
        kernel.arg_info(0, arg_info::TypeQualifier).unwrap(),
        TypeQualifiers::CONST
    );
    assert_eq!(
        kernel.arg_info(1, arg_info::AddressQualifier).unwrap(),
        AddressQualifier::LOCAL
    );
    assert_eq!(
        kernel.arg_info(3, arg_info::Name).unwrap_err().kind(),
        ErrorKind::InvalidInput
    );
    assert_eq!(
        kernel
            .work_group_info(device, work_group_info::CompileWorkGroupSize)
            .unwrap(),
        [2, 1, 1]
    );
}

#[test]
fn sub_group_queries_work_where_there_are_sub_groups() {
    let context = need!(context());
    let (device, kernel) = (
        context.device(),
        built(&context, SOURCE, "").kernel("other").unwrap(),
    );
    let ask = |row, input: &[usize]| kernel.sub_group_info(device, row, input);
    if device.info(device_info::MaxNumSubGroups).unwrap_or(0) == 0 {
        assert_eq!(
            ask(SubGroupInfo::MaxNumSubGroups, &[]).unwrap_err().kind(),
            ErrorKind::Unsupported
        );
        return unsupported("sub-groups");
    }
    assert_eq!(
        ask(SubGroupInfo::SubGroupCountForNdrange, &[1]).unwrap(),
        InfoValue::Number(1)
    );
    for (row, input) in SubGroupInfo::ALL
        .iter()
        .zip([&[4, 2][..], &[4], &[1], &[], &[]])
    {
        assert!(ask(*row, input).is_ok(), "{row}");
        assert_eq!(ask(*row, &[0]).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn queries_about_an_unbuilt_or_failed_program_do_not_crash() {
    let context = need!(context());
    let (device, program) = (
        context.device(),
        Program::from_sources(&context, &["not C"]).unwrap(),
    );
    for status in [BuildStatus::NONE, BuildStatus::ERROR] {
        ProgramInfo::ALL
            .iter()
            .for_each(|&row| drop(program.info(row)));
        BuildInfo::ALL
            .iter()
            .for_each(|&row| drop(program.build_info(device, row)));
        assert_eq!(
            program.build_info(device, build_info::Status).unwrap(),
            status
        );
        if device.version() >= Version::new(1, 2, 0) {
            let binary_type = program.build_info(device, build_info::BinaryType);
            assert_eq!(binary_type.unwrap(), BinaryType::NONE);
        }
        assert_eq!(
            program.info(program_info::BinarySizes).unwrap(),
            vec![0; context.devices().len()]
        );
        for refusal in [
            program.binaries().err(),
            program.kernel("k").err(),
            program.kernels().err(),
        ] {
            assert_eq!(refusal.unwrap().kind(), ErrorKind::InvalidInput);
        }
        let again = program.build(None, &Default::default()).unwrap_err().kind();
        let refused = status == BuildStatus::ERROR && is(&context, "Intel");
        assert_eq!(
            again,
            if refused {
                ErrorKind::Unsupported
            } else {
                ErrorKind::Build
            }
        );
    }
}
