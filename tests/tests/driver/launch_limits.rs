//! Launches that a driver would run wrongly, or end the process for.

use crate::is;
use opencl_program::{
    Buffer, Context, ErrorKind, KernelArg, Local, Queue, Result, WorkSize, device_info,
};
use opencl_tests::{assert_kind, assert_wrong_argument, context, need, uncached};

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
fn local_memory_past_the_limit_is_an_error_or_runs() {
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
    for outcome in both(limit * 4) {
        // An NVIDIA GPU may have more than it reports. Rusticl's CPU device has no real limit.
        if is(&context, "NVIDIA") {
            assert!(matches!(outcome, Ok(3) | Err(_)), "{outcome:?}");
        } else {
            assert_eq!(outcome.ok(), is(&context, "rusticl").then_some(3));
        }
    }
}

#[test]
fn more_work_items_than_the_driver_can_count_are_refused() {
    let context = need!(context());
    let source = "kernel void k(global int *o) {}";
    assert_kind(
        launch(&context, source, [1 << 32; 3], &[]),
        ErrorKind::WorkSize,
    );
    if is(&context, "rusticl") {
        assert!(launch(&context, source, (1 << 32) + 64, &[]).is_err());
    }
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
