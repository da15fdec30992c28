//! Queues, buffers and the checks on a launch.

use crate::built;
use opencl_program::{
    Buffer, ErrorCode, ErrorKind, KernelArg, Local, Origin, Queue, WorkSize, check_status,
    device_info,
};
use opencl_tests::{
    Folder, assert_has, assert_kind, assert_wrong_argument, context, kernel_writing, need,
};
use std::ffi::c_void;
use std::ptr;

const SOURCE: &str = "
kernel void k(global float *o, constant float *c, local float *tmp, float4 v, uchar n) {
    tmp[get_local_id(0)] = c[0] + v.w + n;
    barrier(CLK_LOCAL_MEM_FENCE);
    o[get_global_id(1) * get_global_size(0) + get_global_id(0)] = tmp[1 - get_local_id(0)] + get_global_id(1);
}
kernel void vectors(global float3 *v, float x) {}";

#[test]
fn arguments_of_each_kind_arrive_and_wrong_ones_are_named() {
    let (context, folder) = (need!(context()), Folder::with(&[("k.cl", SOURCE)]));
    for origin in [Origin::Source, Origin::Cache] {
        let program = folder.builder("k.cl").build(&context).unwrap();
        assert_eq!(program.origin(), origin);
        let (kernel, queue) = (
            program.kernel("k").unwrap(),
            Queue::new(&context, context.device()).unwrap(),
        );
        let (out, constant) = (
            Buffer::<f32>::zeroed(&context, 4).unwrap(),
            Buffer::from_slice(&context, &[100_f32]).unwrap(),
        );
        let good: [&dyn KernelArg; 5] = [
            &out,
            &constant,
            &Local::new::<f32>(2),
            &[0_f32, 0., 0., 20.],
            &3_u8,
        ];
        // SAFETY: four work-items in groups of two fit the buffers, and whatever else is passed is
        // refused.
        let launch = |arguments: &[&dyn KernelArg]| unsafe {
            queue.launch(&kernel, WorkSize::grouped([2, 2], [2, 1]), arguments)
        };
        launch(&good).unwrap();
        assert_eq!(queue.read(&out).unwrap(), [123., 123., 124., 124.]);

        let too_few = assert_kind(launch(&good[..4]), ErrorKind::KernelArgument);
        assert_eq!(
            (too_few.kernel(), too_few.parameter_index()),
            (Some("k"), None)
        );
        assert_has(too_few, "float4 v, uchar n)` takes 5 arguments, not 4");
        let (doubles, triples) = (
            out.cast::<f64>().unwrap(),
            Buffer::<[f32; 3]>::zeroed(&context, 4).unwrap(),
        );
        let wrong: [(usize, &dyn KernelArg, &str); 8] = [
            (
                0,
                &0_u64,
                "`float* o` of `k` takes a `Buffer<f32>`, not `u64`",
            ),
            (0, &doubles, "not a `Buffer<f64>`"),
            (0, &out.cast::<i32>().unwrap(), "not a `Buffer<i32>`"),
            (2, &out, "takes a `Local`"),
            (2, &Local::new::<f32>(1 << 30), "of less than 4 GiB"),
            (3, &[0_f32; 3], "takes `[f32; 4]`, not `[f32; 3]`"),
            (3, &[0; 4], "not `[i32; 4]`"),
            (4, &3, "takes `u8`, not `i32`"),
        ];
        for (index, argument, message) in wrong {
            let mut arguments = good;
            arguments[index] = argument;
            let error = assert_wrong_argument(launch(&arguments), index);
            assert_eq!(
                error.parameter_name(),
                Some(["o", "c", "tmp", "v", "n"][index])
            );
            assert_has(error, message);
        }
        let vectors = program.kernel("vectors").unwrap();
        // SAFETY: the kernel does nothing.
        let launch = |buffer: &dyn KernelArg, x: &dyn KernelArg| unsafe {
            queue.launch(&vectors, 1, &[buffer, x])
        };
        for (refusal, parameter) in [(launch(&out, &2), "x"), (launch(&triples, &2_f32), "v")] {
            let error = assert_kind(refusal, ErrorKind::KernelArgument);
            let place = (error.kernel(), error.parameter_name());
            assert_eq!(place, (Some("vectors"), Some(parameter)));
        }
        launch(&out, &2_f32)
            .and_then(|()| launch(&doubles.cast::<u8>()?, &2_f32))
            .unwrap();
    }
}

#[test]
fn groups_are_those_that_the_kernel_requires() {
    let context = need!(context());
    let source = "kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k(global int *o) { o[get_global_id(0)] = get_local_size(0); }
                  kernel void unbound(global int *o) {}";
    let (program, queue) = (
        built(&context, source, ""),
        Queue::new(&context, context.device()).unwrap(),
    );
    let buffer = Buffer::<i32>::zeroed(&context, 8).unwrap();
    // SAFETY: each launch has at most 8 work-items, or is refused.
    let launch = |name: &str, size: WorkSize| unsafe {
        queue.launch(&program.kernel(name)?, size, &[&buffer])
    };
    launch("k", 4.into())
        .and_then(|()| launch("k", WorkSize::covering([5], [2])))
        .unwrap();
    assert_eq!(queue.read(&buffer).unwrap(), [2, 2, 2, 2, 2, 2, 0, 0]);
    let error = assert_kind(
        launch("k", WorkSize::grouped([4], [4])),
        ErrorKind::WorkSize,
    );
    assert_eq!((error.kernel(), error.code()), (Some("k"), None));
    assert_has(error, "groups of [4, 1, 1]: it requires [2, 1, 1]");
    for local in [[0, 1], [1 << 16, 1 << 16]] {
        let size = WorkSize::covering([1, 1], local);
        assert_kind(launch("unbound", size), ErrorKind::WorkSize);
    }
    // This one is left to the driver, and a device with uneven groups runs it.
    if let Err(error) = launch("unbound", WorkSize::grouped([5], [2])) {
        assert_eq!(
            (error.kind(), error.kernel()),
            (ErrorKind::WorkSize, Some("unbound"))
        );
    }
}

#[test]
fn copies_stay_inside_the_buffer() {
    let context = need!(context());
    let (queue, buffer) = (
        Queue::new(&context, context.device()).unwrap(),
        Buffer::<u16>::zeroed(&context, 4).unwrap(),
    );
    queue.write(&buffer, 1, &[7, 8]).unwrap();
    queue.write(&buffer, 4, &[]).unwrap();
    let mut part = [0; 2];
    queue.read_into(&buffer, 2, &mut part).unwrap();
    assert_eq!(
        (part, queue.read(&buffer).unwrap()),
        ([8, 0], vec![0, 7, 8, 0])
    );
    let refusals = [
        queue.write(&buffer, 3, &[1, 2]).err(),
        queue.read_into(&buffer, usize::MAX, &mut part).err(),
        Buffer::from_slice(&context, &[(); 3]).err(),
    ];
    for refusal in refusals {
        assert_eq!(refusal.unwrap().kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn buffer_that_no_device_can_hold_is_a_lack_of_memory() {
    let context = need!(context());
    let largest = context.device().info(device_info::MaxMemAllocSize).unwrap() as usize;
    for len in [largest / 4 + 1, usize::MAX / 2] {
        let buffer = Buffer::<u32>::zeroed(&context, len);
        assert_kind(buffer, ErrorKind::OutOfDeviceMemory);
    }
}

#[test]
fn status_of_a_raw_call_becomes_an_error() {
    let context = need!(context());
    let kernel = crate::kernel(&context, &kernel_writing(1));
    let api = context.platform().library().api();
    let set_null = |index| {
        let null = ptr::null_mut::<c_void>();
        // SAFETY: no other thread has the kernel, and a null buffer is a handle's size.
        let status = unsafe {
            api.clSetKernelArg(
                kernel.as_raw(),
                index,
                size_of_val(&null),
                (&raw const null).cast(),
            )
        };
        check_status("clSetKernelArg", status)
    };
    set_null(0).unwrap();
    let error = assert_kind(set_null(7), ErrorKind::KernelArgument);
    assert_eq!(error.code(), Some(ErrorCode::INVALID_ARG_INDEX));
}

#[test]
fn launched_kernel_survives_being_dropped_and_its_program_rebuilt() {
    let context = need!(context());
    let (program, queue) = (
        built(&context, &kernel_writing("X"), "-DX=1"),
        Queue::new(&context, context.device()).unwrap(),
    );
    let buffer = Buffer::from_slice(&context, &[0]).unwrap();
    for (size, target) in [
        (1, buffer.clone()),
        (1, Buffer::from_slice(&context, &[0]).unwrap()),
        (0, buffer.clone()),
    ] {
        // SAFETY: at most one work-item writes the one element.
        unsafe { queue.launch(&program.kernel("k").unwrap(), size, &[&target]) }.unwrap();
    }
    crate::rebuild(&program, "X", "2");
    assert_eq!(queue.read(&buffer).unwrap(), [1]);
}
