//! Offsets, and the arguments that are neither buffers nor plain values.

use crate::{kernel, queue};
use opencl_program::half::f16;
use opencl_program::{
    Buffer, ErrorKind, KernelArg, NullBuffer, RawArg, WorkSize, device_info, sys,
};
use opencl_tests::{assert_kind, assert_wrong_argument, need, unsupported};
use std::ptr;

#[test]
fn offset_moves_the_global_ids() {
    let queue = need!(queue());
    let source = "kernel void k(global ulong2 *ids) {
        size_t x = get_global_id(0), y = get_global_id(1);
        ids[(y - get_global_offset(1)) * 2 + x - get_global_offset(0)] = (ulong2)(x, y);
    }";
    let kernel = kernel(queue.context(), source);
    let ids = Buffer::<[u64; 2]>::zeroed(queue.context(), 4).unwrap();
    let launch = || {
        queue
            .launch_builder(&kernel, WorkSize::grouped([2, 2], [2, 1]))
            .arg(&ids)
    };
    // The last two pass an `int`, which a driver must get right or refuse.
    for x in [0, 5, i32::MAX as usize, 1 << 31, usize::MAX >> 24] {
        // SAFETY: each of four work-items writes its own element.
        match unsafe { launch().offset([x, 7]).launch() } {
            Ok(()) => {
                let x = x as u64;
                assert_eq!(
                    queue.read(&ids).unwrap(),
                    [[x, 7], [x + 1, 7], [x, 8], [x + 1, 8]]
                );
            }
            refusal => {
                assert!(x >= 1 << 31, "{refusal:?}");
                assert_kind(refusal, ErrorKind::WorkSize);
            }
        }
    }
    for wrong in [launch().offset([1]), launch().offset([0, usize::MAX - 1])] {
        // SAFETY: it is refused.
        assert_kind(unsafe { wrong.launch() }, ErrorKind::WorkSize);
    }
}

const OPTIONAL: &str =
    "kernel void k(global int *out, global const int *a, constant int *b, int n) {
    *out = (a ? *a : -1) * 100 + (b ? *b : -1) * 10 + n;
}";

#[test]
fn null_and_raw_arguments_arrive_while_the_rest_stay_checked() {
    let queue = need!(queue());
    let kernel = kernel(queue.context(), OPTIONAL);
    let [out, two] = [0, 2].map(|value| Buffer::from_slice(queue.context(), &[value]).unwrap());
    let run = |arguments: &[&dyn KernelArg]| {
        // SAFETY: the kernel uses one element of each buffer that is not null.
        unsafe {
            queue
                .launch_builder(&kernel, 1)
                .arg(&out)
                .args(arguments)
                .launch()
        }?;
        Ok(queue.read(&out)?[0])
    };
    assert_eq!(run(&[&two, &two, &3]).unwrap(), 223);
    assert_eq!(run(&[&NullBuffer, &two, &3]).unwrap(), -77);
    assert_eq!(run(&[&two, &NullBuffer, &3]).unwrap(), 193);
    assert_wrong_argument(run(&[&two, &two, &NullBuffer]), 3);

    let handle = two.as_raw();
    // SAFETY: it goes to a pointer, and `two` keeps the handle alive.
    let raw_buffer = unsafe { RawArg::value(&handle) };
    let bytes = 4_i32.to_ne_bytes();
    // SAFETY: it goes to an `int`.
    let raw_number = unsafe { RawArg::value(&bytes[..]) };
    assert_eq!(run(&[&raw_buffer, &NullBuffer, &raw_number]).unwrap(), 194);
    assert_wrong_argument(run(&[&raw_buffer, &two, &1.5_f32]), 3);
}

#[test]
fn shared_virtual_memory_is_an_argument_where_the_device_has_it() {
    let queue = need!(queue());
    let context = queue.context();
    let kernel = kernel(context, OPTIONAL);
    let out = Buffer::from_slice(context, &[0]).unwrap();
    // SAFETY: the kernel uses one element of each pointer that is not null.
    let launch = |arguments: &[&dyn KernelArg]| unsafe { queue.launch(&kernel, 1, arguments) };
    let capabilities = queue.device().info(device_info::SvmCapabilities);
    if !capabilities.is_ok_and(|kinds| !kinds.is_empty()) {
        // SAFETY: it is refused.
        let pointer = unsafe { RawArg::svm(ptr::null::<i32>()) };
        assert_kind(
            launch(&[&out, &pointer, &NullBuffer, &0]),
            ErrorKind::Unsupported,
        );
        return unsupported("shared virtual memory");
    }

    let api = context.platform().library().api();
    // SAFETY: the context has shared virtual memory.
    let memory = unsafe { api.clSVMAlloc(context.as_raw(), sys::CL_MEM_READ_WRITE, 8, 0) };
    assert!(!memory.is_null());
    // SAFETY: it is the second of two integers, which only kernels use, and which outlive them.
    let pointer = unsafe { RawArg::svm(memory.cast::<i32>().wrapping_add(1)) };
    // On NVIDIA a parameter cannot go back to buffers, so another kernel object writes.
    let writer = kernel.program().kernel("k").unwrap();
    // SAFETY: as for `launch`.
    unsafe { queue.launch(&writer, 1, &[&pointer, &NullBuffer, &NullBuffer, &115]) }.unwrap();
    launch(&[&out, &pointer, &NullBuffer, &0]).unwrap();
    assert_eq!(queue.read(&out).unwrap(), [490]);
    assert_wrong_argument(launch(&[&out, &pointer, &out, &pointer]), 3);
    // SAFETY: the kernels have finished.
    unsafe { api.clSVMFree(context.as_raw(), memory) };
}

#[test]
fn struct_with_the_name_of_an_object_is_a_value() {
    let queue = need!(queue());
    let source = "struct queue_t { int n; }; kernel void k(global int *out, struct queue_t s) { *out = s.n; }";
    let out = Buffer::from_slice(queue.context(), &[0]).unwrap();
    // SAFETY: the struct is one `int`, and the kernel writes one element.
    unsafe { queue.launch(&kernel(queue.context(), source), 1, &[&out, &6]) }.unwrap();
    assert_eq!(queue.read(&out).unwrap(), [6]);
}

#[test]
fn halves_fit_half_and_integer_parameters_but_not_floats() {
    let queue = need!(queue());
    let source = "kernel void k(global half *values, uint packed, global float *last) {
        vstore_half(vload_half(0, values) + vload_half(1, (half *)&packed), 1, values);
        *last = vload_half(1, values);
    }";
    let kernel = kernel(queue.context(), source);
    let halves = [1.5, 0.25].map(f16::from_f32);
    let values = Buffer::from_slice(queue.context(), &halves).unwrap();
    let last = Buffer::from_slice(queue.context(), &[0_f32]).unwrap();
    // SAFETY: the kernel uses two halves and one float.
    let launch = |arguments: &[&dyn KernelArg]| unsafe { queue.launch(&kernel, 1, arguments) };
    launch(&[&values, &halves, &last]).unwrap();
    assert_eq!(queue.read(&values).unwrap()[1], f16::from_f32(1.75));
    assert_eq!(queue.read(&last).unwrap(), [1.75]);
    assert_wrong_argument(launch(&[&last, &halves, &last]), 0);
    assert_wrong_argument(launch(&[&values, &halves, &values]), 2);

    let in_vectors = "kernel void k(global float4 *p) { *p = p->wzyx; }";
    let eight = Buffer::from_slice(queue.context(), &[halves; 4].concat()).unwrap();
    let kernel = crate::kernel(queue.context(), in_vectors);
    // SAFETY: eight halves fill one `float4`.
    let launch = |buffer: &dyn KernelArg| unsafe { queue.launch(&kernel, 1, &[buffer]) };
    assert_wrong_argument(launch(&eight), 0);
    launch(&eight.cast::<[f32; 4]>().unwrap()).unwrap();
}
