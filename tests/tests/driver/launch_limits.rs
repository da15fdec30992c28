//! Launches that a driver would run wrongly, or end the process for.

use crate::{assert_refused, built, is, is_old_rusticl, kernel, queue, release};
use opencl_program::info::Version;
use opencl_program::{
    Buffer, ChannelOrder, ChannelType, Context, ErrorKind, Image1dBuffer, ImageAccess, ImageFormat,
    KernelArg, Local, Queue, Result, WorkSize, device_info,
};
use opencl_tests::{assert_has, assert_kind, assert_wrong_argument, context, need, uncached};

/// Runs the kernel `k`, whose first parameter points at one `int`, and returns that.
fn launch(
    context: &Context,
    source: &str,
    size: impl Into<WorkSize>,
    more: &[&dyn KernelArg],
) -> Result<i32> {
    let kernel = uncached()
        .source("k.cl", source)
        .build(context)?
        .kernel("k")?;
    let queue = Queue::new(context, context.device())?;
    let buffer = Buffer::from_slice(context, &[0])?;
    // SAFETY: each of these kernels writes only that `int`, and the same value from all work-items.
    unsafe {
        queue.launch(
            &kernel,
            size,
            &[&[&buffer as &dyn KernelArg], more].concat(),
        )
    }?;
    Ok(queue.read(&buffer)?[0])
}

#[test]
fn local_memory_past_the_limit_is_an_error() {
    let context = need!(context());
    let limit = context.device().info(device_info::LocalMemSize).unwrap() as usize;
    let body = "l[*o] = 3; barrier(CLK_LOCAL_MEM_FENCE); *o = l[*o];";
    let argument = format!("kernel void k(global int *o, volatile local char *l) {{ {body} }}");
    let array = |bytes| {
        format!("kernel void k(global int *o) {{ volatile local char l[{bytes}]; {body} }}")
    };
    let both = |bytes| {
        [
            launch(&context, &argument, 1, &[&Local::new::<u8>(bytes)]),
            launch(&context, &array(bytes), 1, &[]),
        ]
    };
    // Rusticl reports twice what this one uses.
    assert_eq!(both(limit * 3 / 4).map(Result::unwrap), [3, 3]);
    // An NVIDIA GPU may have more than it reports, though not so much more.
    let [with_argument, with_array] = both(limit * 16);
    assert!(with_argument.is_err(), "{with_argument:?}");
    // Clover says that a kernel's own arrays take nothing.
    assert_eq!(with_array.ok(), is(&context, "Clover").then_some(3));
}

#[test]
fn more_work_items_than_the_driver_can_count_are_refused() {
    let context = need!(context());
    let source = "kernel void k(global int *o) { if (get_global_id(0) == get_global_size(0) - 1) *o = get_global_id(0) >> 16; }";
    assert_kind(
        launch(&context, source, [1 << 32; 3], &[]),
        ErrorKind::WorkSize,
    );
    if is_old_rusticl(&context) || is(&context, "Clover") || is(&context, "NVIDIA") {
        assert_kind(
            launch(&context, source, (1 << 32) + 64, &[]),
            ErrorKind::WorkSize,
        );
    }
    // Only a GPU runs so many in a moment.
    if is(&context, "NVIDIA") {
        assert_kind(launch(&context, source, 1 << 31, &[]), ErrorKind::WorkSize);
        assert_eq!(
            launch(&context, source, (1 << 31) - 64, &[]).unwrap(),
            32767
        );
    }
}

#[test]
fn offset_past_32_bits_arrives_or_is_refused() {
    let queue = need!(queue());
    let kernel = kernel(
        queue.context(),
        "kernel void k(global ulong *o) { *o = get_global_id(0); }",
    );
    let id = Buffer::from_slice(queue.context(), &[0_usize]).unwrap();
    let offset = (1 << 32) + 5;
    // SAFETY: one work-item writes one element.
    match unsafe {
        queue
            .launch_builder(&kernel, 1)
            .offset([offset])
            .arg(&id)
            .launch()
    } {
        Ok(()) => assert_eq!(queue.read(&id).unwrap(), [offset]),
        Err(error) => assert_eq!(error.kind(), ErrorKind::WorkSize, "{error}"),
    }
}

#[test]
fn local_argument_of_no_bytes_needs_opencl_3_1() {
    let context = need!(context());
    let source = "kernel void k(global int *o, local int *l) { *o = 4; }";
    let outcome = launch(&context, source, 1, &[&Local::new::<i32>(0)]);
    if context.device().version() >= Version::new(3, 1, 0) {
        assert_eq!(outcome.unwrap(), 4);
    } else {
        assert_has(assert_wrong_argument(outcome, 1), "needs OpenCL 3.1");
    }
}

#[test]
fn kernel_with_a_long_name_runs_or_is_refused() {
    let queue = need!(queue());
    for length in [252, 253, 300] {
        let name = "k".repeat(length);
        let source = format!("kernel void {name}(global int *o) {{ *o = 3; }}");
        let program = built(queue.context(), &source, "");
        let buffer = Buffer::from_slice(queue.context(), &[0]).unwrap();
        // SAFETY: one work-item writes one element.
        let launched = unsafe { queue.launch(&program.kernel(&name).unwrap(), 1, &[&buffer]) };
        if length > 252 && is(queue.context(), "Portable") && release(queue.context()) < 5 {
            assert_refused(launched, "more than 252 bytes");
            assert_refused(program.binaries(), "more than 252 bytes");
        } else {
            launched.unwrap();
            assert_eq!(queue.read(&buffer).unwrap(), [3]);
        }
    }
}

#[test]
fn image_of_a_buffer_as_the_only_memory_runs_or_is_refused() {
    let queue = need!(queue());
    let context = queue.context();
    let source = "kernel void k(write_only image1d_buffer_t o) { write_imagei(o, 0, (int4)6); }";
    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::SIGNED_INT32);
    let image =
        Image1dBuffer::<[i32; 4]>::zeroed(context, ImageAccess::WriteOnly, format, [1]).unwrap();
    // SAFETY: one work-item writes the one pixel.
    let launched = unsafe { queue.launch(&kernel(context, source), 1, &[&image]) };
    if is(context, "Portable") && release(context) < 7 {
        return assert_refused(launched, "only buffer or image");
    }
    launched.unwrap();
    assert_eq!(queue.read_image(&image).unwrap(), [[6; 4]]);
}

#[test]
fn launch_needs_every_dimension_of_the_required_group() {
    let context = need!(context());
    let source = "kernel __attribute__((reqd_work_group_size(4, 4, 1))) void k(global int *o) { if (!get_global_id(0) && !get_global_id(1)) *o = get_local_size(1); }";
    assert_eq!(launch(&context, source, [4, 4], &[]).unwrap(), 4);
    assert_kind(launch(&context, source, 16, &[]), ErrorKind::WorkSize);
}

#[test]
fn number_that_no_meaning_of_a_typedef_takes_is_refused() {
    let context = need!(context());
    let source = "#ifdef NEVER\ntypedef double real;\n#else\ntypedef float real;\n#endif\nkernel void k(global int *o, real x) { *o = x; }";
    assert_eq!(launch(&context, source, 1, &[&2_f32]).unwrap(), 2);
    assert_wrong_argument(launch(&context, source, 1, &[&2_i32]), 1);
    let packed = "typedef uint rgba;\nkernel void k(global int *o, rgba x) { *o = x & 255; }";
    assert_eq!(launch(&context, packed, 1, &[&[7_u8; 4]]).unwrap(), 7);
}

#[test]
fn buffer_of_usize_is_one_of_integers() {
    let context = need!(context());
    let sizes = Buffer::from_slice(&context, &[7_usize]).unwrap();
    let taking =
        |element| format!("kernel void k(global int *o, global {element} *p) {{ *o = *p; }}");
    assert_eq!(launch(&context, &taking("ulong"), 1, &[&sizes]).unwrap(), 7);
    let in_halves = taking("uint2").replace("= *p", "= p->x");
    assert_wrong_argument(launch(&context, &in_halves, 1, &[&sizes]), 1);
    let halves = sizes.cast::<[u32; 2]>().unwrap();
    assert_eq!(launch(&context, &in_halves, 1, &[&halves]).unwrap(), 7);
    assert_wrong_argument(launch(&context, &taking("float"), 1, &[&sizes]), 1);
}
