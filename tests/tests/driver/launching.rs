//! Queues, buffers and the checks on a launch.

use crate::built;
use opencl_program::{Buffer, ErrorKind, KernelArg, Local, Origin, Queue, WorkSize};
use opencl_tests::{Folder, assert_has, context, kernel_writing, need};

const SOURCE: &str = "
kernel void k(global float *o, constant float *c, local float *tmp, float4 v, uchar n) {
    tmp[get_local_id(0)] = c[0] + v.w + n;
    barrier(CLK_LOCAL_MEM_FENCE);
    o[get_global_id(1) * get_global_size(0) + get_global_id(0)] = tmp[1 - get_local_id(0)] + get_global_id(1);
}
kernel void scalar(float x) {}";

#[test]
fn arguments_of_each_kind_arrive_and_wrong_ones_are_named() {
    let (context, folder) = (need!(context()), Folder::with(&[("k.cl", SOURCE)]));
    for origin in [Origin::Source, Origin::Cache] {
        let program = folder.builder("k.cl").build(&context).unwrap();
        assert_eq!(program.origin(), origin);
        let (kernel, queue) = (program.kernel("k").unwrap(), Queue::new(&context, &context.devices()[0]).unwrap());
        let (out, constant) =
            (Buffer::<f32>::zeroed(&context, 4).unwrap(), Buffer::from_slice(&context, &[100_f32]).unwrap());
        let good: [&dyn KernelArg; 5] = [&out, &constant, &Local::new::<f32>(2), &[0_f32, 0., 0., 20.], &3_u8];
        // SAFETY: four work-items in groups of two fit the buffers, and whatever else is passed is refused.
        let launch = |arguments: &[&dyn KernelArg]| unsafe {
            queue.launch(&kernel, WorkSize::grouped([2, 2], [2, 1]), arguments)
        };
        launch(&good).unwrap();
        assert_eq!(queue.read(&out).unwrap(), [123., 123., 124., 124.]);

        assert_has(launch(&good[..4]).unwrap_err(), "`k` takes 5 arguments, not 4");
        let wrong: [(usize, &dyn KernelArg, &str); 5] = [
            (0, &0_u64, "(`float* o`) takes a `Buffer`, not `u64`"),
            (2, &out, "takes a `Local`"),
            (2, &Local::new::<f32>(0), "that is not empty"),
            (3, &[0_f32; 3], "16 bytes"),
            (4, &3, "an integer value of 1 bytes, not `i32`"),
        ];
        for (index, argument, message) in wrong {
            let mut arguments = good;
            arguments[index] = argument;
            assert_has(launch(&arguments).unwrap_err(), message);
        }
        // SAFETY: it is refused.
        assert_has(
            unsafe { queue.launch(&program.kernel("scalar").unwrap(), 1, &[&2]) }.unwrap_err(),
            "floating-point",
        );
    }
}

#[test]
fn copies_stay_inside_the_buffer() {
    let context = need!(context());
    let (queue, buffer) =
        (Queue::new(&context, &context.devices()[0]).unwrap(), Buffer::<u16>::zeroed(&context, 4).unwrap());
    queue.write(&buffer, 1, &[7, 8]).unwrap();
    queue.write(&buffer, 4, &[]).unwrap();
    let mut part = [0; 2];
    queue.read_into(&buffer, 2, &mut part).unwrap();
    assert_eq!((part, queue.read(&buffer).unwrap()), ([8, 0], vec![0, 7, 8, 0]));
    let refusals = [
        queue.write(&buffer, 3, &[1, 2]).err(),
        queue.read_into(&buffer, usize::MAX, &mut part).err(),
        Buffer::<u32>::zeroed(&context, usize::MAX / 2).err(),
        Buffer::<u32>::zeroed(&context, 0).err(),
        Buffer::from_slice(&context, &[(); 3]).err(),
    ];
    for refusal in refusals {
        assert_eq!(refusal.unwrap().kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn launched_kernel_survives_being_dropped_and_its_program_rebuilt() {
    let context = need!(context());
    let (program, queue) =
        (built(&context, &kernel_writing("X"), "-DX=1"), Queue::new(&context, &context.devices()[0]).unwrap());
    let buffer = Buffer::from_slice(&context, &[0]).unwrap();
    for (size, target) in [(1, buffer.clone()), (1, Buffer::from_slice(&context, &[0]).unwrap()), (0, buffer.clone())] {
        // SAFETY: at most one work-item writes the one element.
        unsafe { queue.launch(&program.kernel("k").unwrap(), size, &[&target]) }.unwrap();
    }
    crate::rebuild(&program, "X", "2");
    assert_eq!(queue.read(&buffer).unwrap(), [1]);
}
