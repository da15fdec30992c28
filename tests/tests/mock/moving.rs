//! Transfers, mappings and pinned memory when the driver fails, or is slow.

use opencl_program::{Buffer, Context, ErrorKind, EventStatus, HostBuffer, Queue};
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, assert_kind};

fn queue_and_buffer(context: &Context) -> (Queue, Buffer<i32>) {
    let queue = Queue::new(context, context.device()).unwrap();
    (queue, Buffer::from_slice(context, &[1, 2, 3, 4]).unwrap())
}

#[test]
fn dropped_transfer_waits_before_its_memory_is_freed() {
    let mock = Mock::new(&[("busy", "1")]);
    let (queue, buffer) = queue_and_buffer(&mock.context());
    let transfer = queue.start_read(&buffer, 0, vec![0; 4]).unwrap();
    let future = queue
        .start_write(&buffer, 0, Box::from([5]))
        .unwrap()
        .into_future();
    assert_eq!(transfer.event().status().unwrap(), EventStatus::QUEUED);
    assert_eq!(mock.count("hosts_in_use"), 2);
    drop(transfer);
    assert_eq!(mock.count("hosts_in_use"), 1);
    drop(future);
    assert_eq!(mock.count("hosts_in_use"), 0);
}

#[test]
fn failed_transfer_gives_its_memory_back() {
    let mock = Mock::new(&[]);
    let (queue, buffer) = queue_and_buffer(&mock.context());
    for function in ["clEnqueueWriteBuffer", "clFlush", "clWaitForEvents"] {
        mock.set("fail", function);
        let started = queue.start_write(&buffer, 0, vec![7; 4]);
        let (error, host) = started
            .and_then(|transfer| transfer.wait())
            .unwrap_err()
            .into_parts();
        assert_has(error, function);
        assert_eq!((host, mock.count("hosts_in_use")), (Some(vec![7; 4]), 0));
    }
    mock.set("fail", "");
    mock.set("command_error", "-5");
    let failure = queue
        .start_read(&buffer, 0, vec![0; 4])
        .unwrap()
        .wait()
        .unwrap_err();
    assert_eq!(failure.into_parts().1.unwrap().len(), 4);
}

#[test]
fn memory_that_the_driver_may_still_use_is_never_freed() {
    let mock = Mock::new(&[("busy", "1"), ("fail", "clWaitForEvents")]);
    let (queue, buffer) = queue_and_buffer(&mock.context());
    let mut values = vec![0; 4];
    let start = values.as_mut_ptr();
    let failure = queue
        .start_read(&buffer, 0, values)
        .unwrap()
        .wait()
        .unwrap_err();
    assert_eq!(
        (failure.into_parts().1, mock.count("hosts_in_use")),
        (None, 1)
    );
    queue.finish().unwrap();
    // SAFETY: these are the parts of the vector, which was leaked, and the copy has ended.
    assert_eq!(unsafe { Vec::from_raw_parts(start, 4, 4) }, [1, 2, 3, 4]);
}

#[test]
fn lack_of_pinned_memory_has_its_own_kind() {
    let mock = Mock::new(&[]);
    let context = mock.context();
    assert_kind(
        HostBuffer::<u8>::zeroed(&context, usize::MAX),
        ErrorKind::OutOfPinnedMemory,
    );
    for (function, status) in [
        ("clCreateBuffer", "-6"),
        ("clEnqueueMapBuffer", "-12"),
        ("clEnqueueMapBuffer", "-4"),
    ] {
        mock.set("fail", function);
        mock.set("fail_status", status);
        assert_kind(
            HostBuffer::<u8>::zeroed(&context, 64),
            ErrorKind::OutOfPinnedMemory,
        );
    }
}

#[test]
fn range_that_cannot_be_unmapped_is_never_read_stale() {
    let mock = Mock::new(&[("fail", "clEnqueueUnmapMemObject")]);
    let (queue, buffer) = queue_and_buffer(&mock.context());
    queue.map_mut(&buffer, ..).unwrap()[0] = 9;
    assert_kind(queue.read(&buffer), ErrorKind::Mapped);
}

#[test]
fn on_an_unknown_gpu_a_mapping_counts_for_the_whole_buffer() {
    let mock = Mock::new(&[]);
    let (queue, buffer) = queue_and_buffer(&mock.context());
    let mapped = queue.map(&buffer, ..1).unwrap();
    let error = assert_kind(queue.write(&buffer, 3, &[0]), ErrorKind::Mapped);
    assert_has(error, "counts for all of it");
    // The mapping keeps its buffer and its queue alive.
    drop((queue, buffer));
    assert_eq!(*mapped, [1]);
}

#[test]
fn launch_on_another_queue_comes_after_the_unmapping() {
    let mock = Mock::new(&[("busy", "1")]);
    let context = mock.context();
    let (first, buffer) = queue_and_buffer(&context);
    let second = Queue::new(&context, context.device()).unwrap();
    let kernel = crate::built(&context, &source(1)).kernel("k").unwrap();
    for (queue, barriers) in [(&first, 0), (&second, 1)] {
        drop(first.map_mut(&buffer, ..).unwrap());
        // SAFETY: the mock's kernels write one `int`.
        unsafe { queue.launch(&kernel, 1, &[&buffer]) }.unwrap();
        assert_eq!(mock.count("clEnqueueBarrierWithWaitList"), barriers);
    }
}

#[test]
fn commands_that_nobody_waits_for_do_not_pile_up() {
    for (busy, most_events) in [("0", 20), ("1", 260)] {
        let mock = Mock::new(&[("busy", busy)]);
        let (queue, buffer) = queue_and_buffer(&mock.context());
        for value in 0..600 {
            queue.fill(&buffer, .., value).unwrap();
            queue.flush().unwrap();
            assert!(
                mock.count("live") < most_events + 4,
                "{}",
                mock.count("live")
            );
        }
    }
}
