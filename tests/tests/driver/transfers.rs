//! Pinned memory, transfers that do not block, rectangles, and turns by range.

use crate::{assert_refused, is, keeps_ranges_apart, kernel, queue, second_queue};
use opencl_program::info::MemFlags;
use opencl_program::{
    Buffer, BufferAccess, ErrorKind, Event, EventStatus, HostBuffer, Queue, Rect, mem_info, sys,
};
use opencl_tests::executor::block_on;
use opencl_tests::{assert_kind, need, quick_or_full, unsupported};
use std::thread;

#[test]
fn transfer_gives_each_kind_of_host_memory_back_with_the_values() {
    let queue = need!(queue());
    let other = second_queue(&queue);
    let buffer = Buffer::filled(queue.context(), 6, 9).unwrap();
    let mut pinned = HostBuffer::zeroed(queue.context(), 2).unwrap();
    pinned[1] = 1;
    let uploads = (
        queue.start_write(&buffer, 0, pinned).unwrap(),
        other.start_write(&buffer, 1, vec![2, 3]).unwrap(),
        queue.start_write(&buffer, 4, Box::from([4])).unwrap(),
    );
    let download = other.start_read(
        &buffer,
        0,
        HostBuffer::filled(queue.context(), 6, -1).unwrap(),
    );
    assert_eq!(block_on(download.unwrap()).unwrap()[..], [0, 2, 3, 9, 4, 9]);
    assert_eq!(uploads.1.wait().unwrap(), [2, 3]);
    assert_eq!(*uploads.2.wait().unwrap(), [4]);

    let mut pinned = uploads.0.wait().unwrap();
    queue.read_into(&buffer, 3, &mut pinned).unwrap();
    queue.write(&buffer, 0, &pinned).unwrap();
    assert_eq!(queue.read(&buffer).unwrap(), [9, 4, 3, 9, 4, 9]);
}

#[test]
fn events_order_an_upload_a_kernel_and_a_download_on_three_queues() {
    let uploads = need!(queue());
    let [kernels, downloads] = [(); 2].map(|()| second_queue(&uploads));
    let context = uploads.context();
    let twice = kernel(
        context,
        "kernel void k(global const int *in, global int *out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }",
    );
    let [input, output] = [BufferAccess::ReadOnly, BufferAccess::WriteOnly].map(|access| {
        Buffer::builder(context)
            .access(access)
            .zeroed(8192)
            .unwrap()
    });
    assert_eq!(input.slice(..1).unwrap().access(), BufferAccess::ReadOnly);
    assert!(
        output
            .info(mem_info::Flags)
            .unwrap()
            .contains(MemFlags::WRITE_ONLY)
    );

    let upload = uploads
        .start_write(&input, 0, HostBuffer::filled(context, 8192, 21).unwrap())
        .unwrap();
    let launch = kernels
        .launch_builder(&twice, 8192)
        .args(&[&input, &output]);
    // SAFETY: each work-item has its own elements, and the events order the queues.
    let launched = unsafe { launch.after(upload.event()).launch_with_event() }.unwrap();
    downloads.wait_for(&[&launched]).unwrap();
    let values = downloads
        .start_read(&output, 0, vec![0; 8192])
        .unwrap()
        .wait()
        .unwrap();
    assert_eq!(values, [42; 8192]);
}

#[test]
fn refused_transfer_gives_its_memory_back() {
    let [queue, foreign] = [need!(queue()), queue().unwrap()];
    let buffer = Buffer::<i32>::zeroed(queue.context(), 2).unwrap();
    for (queue, offset, kind) in [
        (&queue, 1, ErrorKind::InvalidInput),
        (&queue, usize::MAX, ErrorKind::InvalidInput),
        (&foreign, 0, ErrorKind::WrongContext),
    ] {
        let (error, host) = queue
            .start_read(&buffer, offset, vec![5, 6])
            .unwrap_err()
            .into_parts();
        assert_eq!((error.kind(), host), (kind, Some(vec![5, 6])));
    }
    assert_kind(
        HostBuffer::<u64>::zeroed(queue.context(), 1 << 50),
        ErrorKind::OutOfPinnedMemory,
    );
    assert_refused(
        HostBuffer::<()>::zeroed(queue.context(), 1),
        "no whole number",
    );
}

#[test]
fn empty_buffers_and_slices_work_as_any_other() {
    let queue = need!(queue());
    let context = queue.context();
    let out = Buffer::from_slice(context, &[0; 3]).unwrap();
    let kernel = kernel(
        context,
        "kernel void k(global int *o, global int *v, int n) { *o = 7; for (int i = 0; i < n; i++) *o += v[i]; }",
    );
    for empty in [
        Buffer::zeroed(context, 0),
        Buffer::from_slice(context, &[]),
        out.slice(1..1),
    ] {
        let empty: Buffer<i32> = empty.unwrap();
        assert!(empty.is_empty() && queue.read(&empty).unwrap().is_empty());
        assert!(queue.map_mut(&empty, ..).unwrap().is_empty());
        let host = HostBuffer::zeroed(context, 0).unwrap();
        assert!(
            queue
                .start_write(&empty, 0, host)
                .unwrap()
                .wait()
                .unwrap()
                .is_empty()
        );
        queue.fill(&empty, .., 1).unwrap().wait().unwrap();
        assert_refused(queue.write(&empty, 0, &[1]), "do not fit a buffer of 0");
        // SAFETY: `empty` keeps the handle alive.
        let wrapped = unsafe { Buffer::<i32>::retain_raw(context, empty.as_raw()) };
        assert!(wrapped.unwrap().is_empty());
        // SAFETY: one work-item writes one element, and reads none.
        unsafe { queue.launch(&kernel, 1, &[&out, &empty, &0]) }.unwrap();
        assert_eq!(queue.read(&out).unwrap(), [7, 0, 0]);
    }
}

#[test]
fn buffer_is_made_with_a_value_of_any_size() {
    let queue = need!(queue());
    for len in [1, 20_001] {
        let triples = Buffer::filled(queue.context(), len, [1_u32, 2, 3]).unwrap();
        assert_eq!(queue.read(&triples).unwrap(), vec![[1, 2, 3]; len]);
        let bytes = Buffer::filled(queue.context(), 4 * len, 7_u8).unwrap();
        assert_eq!(queue.read(&bytes).unwrap(), vec![7; 4 * len]);
    }
}

#[test]
fn rectangle_leaves_what_lies_between_its_rows() {
    let queue = need!(queue());
    let grid = Buffer::from_slice(queue.context(), &Vec::from_iter(0..11_u16)).unwrap();
    // Neither side has padding after its last row.
    let rect = Rect {
        origin: [1, 1],
        size: [2, 2],
        row_pitch: 4,
    };
    let mut host = [99; 5];
    queue.read_rect_into(&grid, rect, &mut host, 3).unwrap();
    assert_eq!(host, [5, 6, 99, 9, 10]);
    queue
        .write_rect(&grid, rect, &[20, 21, 0, 0, 0, 22, 23], 5)
        .unwrap();
    assert_eq!(
        queue.read(&grid).unwrap(),
        [0, 1, 2, 3, 4, 20, 21, 7, 8, 22, 23]
    );

    // In the whole buffer, these rows run over the ends of rows of that pitch.
    let whole = Buffer::from_slice(queue.context(), &Vec::from_iter(0..2100_u16)).unwrap();
    let shifted = Rect {
        origin: [0, 1],
        size: [2, 2],
        row_pitch: 3,
    };
    queue
        .read_rect_into(&whole.slice(2048..).unwrap(), shifted, &mut host, 3)
        .unwrap();
    assert_eq!(host, [2051, 2052, 99, 2054, 2055]);

    let huge = usize::MAX;
    for (origin, size, row_pitch, host_pitch, words) in [
        ([3, 0], [2, 1], 4, 2, "do not fit a row pitch of 4"),
        ([huge, 0], [2, 1], 4, 2, "do not fit a row pitch of 4"),
        ([0, 0], [2, 2], 4, 1, "the host's pitch of 1"),
        ([2, 1], [2, 2], 4, 2, "does not fit a buffer of 11"),
        ([0, huge], [2, huge], huge, 2, "does not fit a buffer of 11"),
        ([0, 0], [2, 2], 4, 4, "do not fit the host's 5"),
        ([0, 0], [2, 2], 4, huge, "do not fit the host's 5"),
    ] {
        let rect = Rect {
            origin,
            size,
            row_pitch,
        };
        assert_refused(
            queue.read_rect_into(&grid, rect, &mut host, host_pitch),
            words,
        );
    }
}

/// Holds a queue up until it is dropped.
struct Gate(Event);

impl Gate {
    fn before(queue: &Queue) -> Self {
        let context = queue.context();
        let api = context.platform().library().api();
        // SAFETY: the context is live.
        let raw = unsafe { api.clCreateUserEvent(context.as_raw(), &mut 0) };
        // SAFETY: it is a new event of the context. The test below waits only for other bytes.
        let event = unsafe { Event::from_raw(context, raw) }.unwrap();
        queue.wait_for(&[&event]).unwrap();
        Self(event)
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        let api = self.0.context().platform().library().api();
        // SAFETY: it is a live user event, whose status has not been set.
        unsafe { api.clSetUserEventStatus(self.0.as_raw(), sys::CL_COMPLETE) };
    }
}

/// If one of these calls waited for the gate, the test would never end.
#[test]
fn half_of_a_ring_is_free_while_the_other_is_held_up() {
    let slow = need!(queue());
    let context = slow.context();
    if !keeps_ranges_apart(context) || is(context, "Oclgrind") || is(context, "Clover") {
        return unsupported("two queues that use one buffer at once");
    }
    let [quick, third] = [(); 2].map(|()| second_queue(&slow));
    let ring = Buffer::from_slice(context, &[[0; 3]; 2048]).unwrap();
    let halves = [ring.slice(..1024).unwrap(), ring.slice(1024..).unwrap()];
    thread::scope(|scope| {
        let gate = Gate::before(&slow);
        // No driver repeats a value of 12 bytes, and yet this does not wait.
        let held_up = slow.fill(&halves[0], .., [1, 2, 3]).unwrap();
        let reader = scope.spawn(|| slow.read(&halves[0]).unwrap());

        quick.write(&halves[1], 0, &[[4; 3]]).unwrap();
        quick.fill(&ring, 1025.., [5; 3]).unwrap().wait().unwrap();
        assert_eq!(quick.map(&ring, 1024..1026).unwrap()[..], [[4; 3], [5; 3]]);
        // This one needs both halves. It is the queue that waits, and not this thread.
        let both = third
            .start_read(&ring, 1023, HostBuffer::zeroed(context, 2).unwrap())
            .unwrap();
        let is_held_up =
            [&held_up, both.event()].map(|event| event.status().unwrap() != EventStatus::COMPLETE);

        drop(gate);
        assert_eq!(is_held_up, [true; 2]);
        assert_eq!(both.wait().unwrap()[..], [[1, 2, 3], [4; 3]]);
        assert_eq!(reader.join().unwrap(), [[1, 2, 3]; 1024]);
    });
}

#[test]
fn pinned_memory_comes_and_goes_while_another_thread_copies() {
    let queue = need!(queue());
    let buffer = Buffer::<u32>::zeroed(queue.context(), 1 << 12).unwrap();
    thread::scope(|scope| {
        let churn = scope.spawn(|| {
            for _ in 0..quick_or_full(100, 3000) {
                drop(HostBuffer::<u8>::zeroed(queue.context(), 1 << 14).unwrap());
            }
        });
        let mut values = vec![0; buffer.len()];
        while !churn.is_finished() {
            values[0] += 1;
            queue.write(&buffer, 0, &values).unwrap();
            assert_eq!(queue.read(&buffer).unwrap(), values);
        }
    });
}
