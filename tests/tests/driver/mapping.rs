//! Mapped ranges, and what they keep away.

use crate::{assert_refused, keeps_ranges_apart, kernel, queue, second_queue};
use opencl_program::info::DeviceType;
use opencl_program::{Buffer, ErrorKind, device_info};
use opencl_tests::{assert_has, assert_kind, need};
use std::{mem, panic};

const ADD_ONE: &str = "kernel void k(global int *v) { v[get_global_id(0)] += 1; }";

#[test]
fn host_and_kernels_see_each_others_values_through_mappings() {
    let queue = need!(queue());
    let other = second_queue(&queue);
    let buffer = Buffer::filled(queue.context(), 5000, 1).unwrap();
    queue
        .map_mut(&buffer, 1..3)
        .unwrap()
        .copy_from_slice(&[10, 20]);
    // SAFETY: each work-item has its own element, and the mapping has been given back.
    unsafe { other.launch(&kernel(queue.context(), ADD_ONE), 4, &[&buffer]) }.unwrap();
    let mapped = other.map(&buffer, ..5).unwrap();
    drop((queue, other, buffer));
    assert_eq!(*mapped, [2, 11, 21, 2, 1]);
}

#[test]
fn mapping_on_a_cpu_is_the_very_memory_that_kernels_use() {
    let queue = need!(queue());
    let context = queue.context();
    // Oclgrind's and Mesa's kernels have addresses of their own.
    let is_cpu = context
        .device()
        .info(device_info::Type)
        .unwrap()
        .contains(DeviceType::CPU);
    if !crate::applies(is_cpu && (crate::is(context, "Portable") || crate::is(context, "Intel"))) {
        return;
    }
    let kernel = kernel(context, "kernel void k(global ulong *v) { *v = (ulong)v; }");
    for buffer in [
        Buffer::from_slice(context, &[0_usize; 9]),
        Buffer::zeroed(context, 1 << 20),
    ] {
        let buffer = buffer.unwrap();
        // SAFETY: one work-item writes one element.
        unsafe { queue.launch(&kernel, 1, &[&buffer]) }.unwrap();
        let mapped = queue.map(&buffer, ..).unwrap();
        assert_eq!(mapped[0], mapped.as_ptr().addr());
    }
}

#[test]
fn whatever_needs_mapped_bytes_is_refused() {
    let queue = need!(queue());
    let (context, other) = (queue.context(), second_queue(&queue));
    let kernel = kernel(context, ADD_ONE);
    let [buffer, spare] = [(); 2].map(|()| Buffer::<i32>::zeroed(context, 2048).unwrap());
    let [low, high] = [buffer.slice(..1024).unwrap(), buffer.slice(1024..).unwrap()];
    // SAFETY: one work-item uses one element, and nothing else is queued on it.
    let launch = |buffer: &Buffer<i32>| unsafe { other.launch(&kernel, 1, &[buffer]) };

    let mut mapped = queue.map_mut(&high, 2..4).unwrap();
    for refusal in [
        queue.read(&buffer).map(drop),
        other.write(&buffer, 1027, &[1]),
        other.fill(&high, 3.., 1).map(drop),
        queue.copy(&high, ..3, &spare, 0).map(drop),
        queue.copy(&spare, ..3, &high, 0).map(drop),
        other.map(&buffer.cast::<u8>().unwrap(), 4111..).map(drop),
        queue
            .start_read(&high, 0, vec![0; 3])
            .map(drop)
            .map_err(Into::into),
        launch(&buffer),
        launch(&high),
    ] {
        assert_has(
            assert_kind(refusal, ErrorKind::Mapped),
            "drop the mapping first",
        );
    }
    assert_eq!(launch(&high).unwrap_err().parameter_index(), Some(0));
    let is_free = keeps_ranges_apart(context);
    assert_eq!(other.write(&high, 4, &[5]).is_ok(), is_free);
    assert_eq!(launch(&low).is_ok(), is_free);
    other.finish().unwrap();
    mapped[1] = 4;
    mapped.unmap().unwrap();

    let values = other.read(&buffer).unwrap();
    assert_eq!(
        [values[0], values[1027], values[1028]],
        if is_free { [1, 4, 5] } else { [0, 4, 0] }
    );
    assert_refused(queue.map(&low, 1000..1025), "do not fit a buffer of 1024");
    assert_kind(
        crate::queue().unwrap().map(&low, ..),
        ErrorKind::WrongContext,
    );
}

#[test]
fn panic_gives_a_mapping_back_and_forgetting_does_not() {
    let queue = need!(queue());
    let buffer = Buffer::from_slice(queue.context(), &[0]).unwrap();
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        let mut mapped = queue.map_mut(&buffer, ..).unwrap();
        mapped[0] = 3;
        panic::resume_unwind(Box::new(()));
    }));
    assert!(outcome.is_err());
    assert_eq!(queue.read(&buffer).unwrap(), [3]);
    mem::forget(queue.map(&buffer, ..).unwrap());
    assert_kind(queue.read(&buffer), ErrorKind::Mapped);
}
