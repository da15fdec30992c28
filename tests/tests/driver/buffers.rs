//! Fills, copies and slices.

use crate::{assert_refused, kernel, queue, second_queue};
use opencl_program::bytemuck::Pod;
use opencl_program::{Buffer, ErrorKind, Queue, device_info, mem_info};
use opencl_tests::{assert_kind, need};
use std::fmt::Debug;
use std::thread;

/// Values of `i32` at which a slice may start, on every driver here.
const ALIGNED: usize = 1024;

fn counting(queue: &Queue, len: usize) -> (Buffer<i32>, Vec<i32>) {
    let values: Vec<i32> = (0..len as i32).collect();
    (
        Buffer::from_slice(queue.context(), &values).unwrap(),
        values,
    )
}

#[test]
fn zeroed_buffer_is_zero_though_its_memory_was_used_before() {
    let queue = need!(queue());
    for len in [1, 16 << 10, (16 << 10) + 1, 1 << 20, (1 << 20) + 1] {
        drop(Buffer::from_slice(queue.context(), &vec![0xff_u8; len]).unwrap());
        let zeroed = Buffer::<u8>::zeroed(queue.context(), len).unwrap();
        let values = second_queue(&queue).read(&zeroed).unwrap();
        assert!(values == vec![0; len], "{len}");
    }
}

#[test]
fn fill_and_copy_reach_past_4_gib() {
    const LEN: usize = (u32::MAX as usize).saturating_add(1 << 20);
    let queue = need!(queue());
    let device = queue.device();
    let has_own_memory = !device.info(device_info::HostUnifiedMemory).unwrap();
    if !has_own_memory || device.info(device_info::MaxMemAllocSize).unwrap() < LEN as u64 {
        return opencl_tests::unsupported("buffers of 4 GiB outside the host's memory");
    }
    let buffer = Buffer::<u8>::zeroed(queue.context(), LEN).unwrap();
    let last_four = || {
        let mut bytes = [9; 4];
        queue.read_into(&buffer, LEN - 4, &mut bytes).unwrap();
        bytes
    };
    assert_eq!(last_four(), [0; 4]);
    queue.fill(&buffer, 1..LEN - 1, 7).unwrap();
    queue.copy(&buffer, ..1, &buffer, LEN - 3).unwrap();
    assert_eq!(last_four(), [7, 0, 7, 0]);
    // A slice counts from its own start, so this is the driver's own fill.
    let tail = buffer.slice(LEN / 4096 * 4096..).unwrap();
    queue.fill(&tail, .., 3).unwrap();
    assert_eq!(last_four(), [3; 4]);
}

#[test]
fn fill_sets_just_its_range_for_values_of_every_size() {
    fn check<const BYTES: usize>(queue: &Queue)
    where
        [u8; BYTES]: Pod + Debug,
    {
        let mut expected = vec![[0xee_u8; BYTES]; 40];
        let buffer = Buffer::from_slice(queue.context(), &expected).unwrap();
        let varied = std::array::from_fn(|index| index as u8 + 1);
        for (range, value) in [
            (1..38, varied),
            (5..8, [7; BYTES]),
            (39..40, varied),
            (9..9, [1; BYTES]),
        ] {
            queue.fill(&buffer, range.clone(), value).unwrap();
            expected[range].fill(value);
        }
        assert_eq!(queue.read(&buffer).unwrap(), expected, "{BYTES} bytes");
    }
    let queue = need!(queue());
    let checks = [
        check::<1>,
        check::<2>,
        check::<3>,
        check::<4>,
        check::<8>,
        check::<12>,
        check::<16>,
        check::<32>,
        check::<48>,
        check::<64>,
        check::<128>,
        check::<200>,
    ];
    checks.iter().for_each(|check| check(&queue));
}

#[test]
fn copy_moves_just_its_range_also_within_one_buffer() {
    let queue = need!(queue());
    let (source, _) = counting(&queue, 6);
    let target = Buffer::from_slice(queue.context(), &[-1; 5]).unwrap();
    queue.copy(&source, 2..=4, &target, 1).unwrap();
    queue.copy(&source, ..3, &source, 3).unwrap();
    queue
        .copy(&source, 6.., &target, 5)
        .unwrap()
        .wait()
        .unwrap();
    assert_eq!(queue.read(&target).unwrap(), [-1, 2, 3, 4, -1]);
    assert_eq!(queue.read(&source).unwrap(), [0, 1, 2, 0, 1, 2]);
}

#[test]
#[expect(clippy::reversed_empty_ranges)]
fn wrong_range_or_context_is_refused() {
    let queue = need!(queue());
    let (buffer, values) = counting(&queue, 2 * ALIGNED);
    let (stranger, _) = counting(&crate::queue().unwrap(), 4);
    let second_half = buffer.slice(ALIGNED..).unwrap();
    assert_refused(
        queue.fill(&buffer, 1..=2 * ALIGNED, 0),
        "do not fit a buffer of 2048",
    );
    assert_refused(queue.fill(&buffer, ..=usize::MAX, 0), "do not fit");
    assert_refused(queue.fill(&buffer, 9000.., 0), "do not fit");
    assert_refused(queue.fill(&buffer, 3..2, 0), "3..2 runs backwards");
    assert_kind(queue.fill(&stranger, .., 0), ErrorKind::WrongContext);
    assert_kind(
        queue.copy(&stranger, .., &buffer, 0),
        ErrorKind::WrongContext,
    );
    assert_kind(
        queue.copy(&buffer, ..4, &stranger, 0),
        ErrorKind::WrongContext,
    );
    assert_refused(queue.copy(&buffer, ..4, &buffer, usize::MAX), "do not fit");
    assert_refused(queue.copy(&buffer, ..4, &buffer, 3), "overlap");
    assert_refused(
        queue.copy(&second_half, ..4, &buffer, ALIGNED - 3),
        "overlap",
    );
    assert_refused(buffer.slice(1..), "must start at a multiple of");
    assert_refused(second_half.slice(..=ALIGNED), "do not fit a buffer of 1024");
    assert_eq!(queue.read(&buffer).unwrap(), values);
}

#[test]
fn slice_shares_its_buffers_memory_and_outlives_it() {
    let queue = need!(queue());
    let alignment = queue.device().info(device_info::MemBaseAddrAlign).unwrap();
    assert!(alignment as usize <= ALIGNED * 32);
    let (whole, mut expected) = counting(&queue, 4 * ALIGNED);
    let middle = whole.slice(ALIGNED..3 * ALIGNED).unwrap();
    let inner = middle.slice(ALIGNED..ALIGNED + 8).unwrap();
    assert_eq!(inner.info(mem_info::Offset).unwrap(), 2 * ALIGNED * 4);
    assert_eq!(
        inner.info(mem_info::AssociatedMemObject).unwrap(),
        whole.as_raw()
    );

    let negate = kernel(
        queue.context(),
        "kernel void k(global int *v) { v[get_global_id(0)] *= -1; }",
    );
    queue.write(&whole, 2 * ALIGNED, &[5]).unwrap();
    queue.fill(&inner, 1..3, 6).unwrap();
    queue.write(&inner, 3, &[7]).unwrap();
    // SAFETY: each work-item touches only its own element.
    unsafe { queue.launch(&negate, 4, &[&inner]) }.unwrap();
    queue.copy(&inner, ..4, &whole, 0).unwrap();
    queue.copy(&inner, ..4, &middle, 1).unwrap();
    for start in [0, ALIGNED + 1, 2 * ALIGNED] {
        expected[start..start + 4].copy_from_slice(&[-5, -6, -6, -7]);
    }
    assert!(queue.read(&whole).unwrap() == expected);

    queue.fill(&middle, .., 9).unwrap();
    drop((whole, middle));
    assert_eq!(queue.read(&inner).unwrap(), [9; 8]);
}

#[test]
fn slice_may_be_dropped_while_its_buffer_is_in_use() {
    let queue = need!(queue());
    let (whole, _) = counting(&queue, 4 * ALIGNED);
    for round in 0..500 {
        let start = round % 3 * ALIGNED;
        let part = whole.slice(start..start + ALIGNED).unwrap();
        queue.fill(&part, .., round as i32).unwrap();
        drop(part);
        assert_eq!(queue.read(&whole).unwrap()[start], round as i32);
    }
}

#[test]
fn unfinished_fill_of_another_queue_is_waited_for() {
    let first = need!(queue());
    let second = second_queue(&first);
    let (whole, _) = counting(&first, 1 << 20);
    let (copy, _) = counting(&first, ALIGNED);
    let tail = whole.slice((1 << 20) - ALIGNED..).unwrap();
    for round in 1..20 {
        first.fill(&whole, .., round).unwrap();
        second.copy(&tail, .., &copy, 0).unwrap();
        assert_eq!(first.read(&copy).unwrap(), [round; ALIGNED]);
    }
}

#[test]
fn threads_that_fill_and_copy_both_ways_never_see_half_a_command() {
    let queue = need!(queue());
    let buffers = [(); 2].map(|()| Buffer::<i32>::zeroed(queue.context(), 1 << 14).unwrap());
    let work = |number: usize| {
        let own = if number < 2 {
            Queue::new(queue.context(), queue.device()).unwrap()
        } else {
            second_queue(&queue)
        };
        let (from, to) = (&buffers[number % 2], &buffers[1 - number % 2]);
        for round in 0..25 {
            own.fill(from, .., number as i32 * 100 + round).unwrap();
            own.copy(from, .., to, 0).unwrap();
            let values = own.read(to).unwrap();
            assert!(values.iter().all(|value| *value == values[0]));
        }
    };
    thread::scope(|scope| (0..4).for_each(|number| drop(scope.spawn(move || work(number)))));
}
