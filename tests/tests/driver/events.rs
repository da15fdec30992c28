//! Waiting for commands, ordering queues, and timing.

use crate::{assert_refused, is, kernel, queue, second_queue};
use opencl_program::info::CommandType;
use opencl_program::{
    Buffer, ErrorKind, Event, EventStatus, Kernel, Queue, event_info, profiling_info, sys,
};
use opencl_tests::executor::{block_on, waker};
use opencl_tests::{assert_kind, eventually, need, unsupported};
use std::pin::pin;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

/// It steps a generator `n` times, which no compiler can shorten, and counts its runs.
const SLOW: &str = "kernel void k(global uint *v, int n) {
    uint x = v[0];
    for (int i = 0; i < n; i++) x = (x ^ (x >> 3)) * 1664525u + 1013904223u;
    v[0] = x;
    v[1] += 1;
}";

/// Rusticl's llvmpipe ends any loop after 65,535 turns.
const STEPS: i32 = 20_000;

/// No processor takes that many steps, one after the other, in less time than this.
const LEAST_TIME: Duration = Duration::from_micros(2);

fn slow(queue: &Queue) -> (Kernel, Buffer<u32>) {
    let state = Buffer::zeroed(queue.context(), 2).unwrap();
    (kernel(queue.context(), SLOW), state)
}

fn start(queue: &Queue, kernel: &Kernel, state: &Buffer<u32>) -> Event {
    // SAFETY: one work-item uses two elements, and each test orders its queues.
    unsafe {
        queue
            .launch_builder(kernel, 1)
            .arg(state)
            .arg(&STEPS)
            .launch_with_event()
    }
    .unwrap()
}

#[test]
fn each_way_to_wait_ends_with_the_command() {
    let queue = need!(queue());
    let observer = second_queue(&queue);
    let (kernel, state) = slow(&queue);
    let ways: [&dyn Fn(Event); 4] = [
        &|event| event.wait().unwrap(),
        &|event| eventually(|| event.status().unwrap() == EventStatus::COMPLETE),
        &|event| block_on(&event).unwrap(),
        &|_| block_on(queue.marker().unwrap()).unwrap(),
    ];
    for (runs, wait) in (1..).zip(ways) {
        let event = start(&queue, &kernel, &state);
        wait(event.clone());
        let status = event.info(event_info::CommandExecutionStatus).unwrap();
        assert_eq!(status, EventStatus::COMPLETE);
        assert_eq!(observer.read(&state).unwrap()[1], runs);
    }
}

#[test]
fn event_outlives_its_queue() {
    let queue = need!(queue());
    let (kernel, state) = slow(&queue);
    let event = start(&queue, &kernel, &state);
    assert_eq!(
        event.info(event_info::CommandQueue).unwrap(),
        queue.as_raw()
    );
    drop((queue, kernel, state));
    assert_eq!(event.status().unwrap(), EventStatus::COMPLETE);
    assert_eq!(
        event.info(event_info::CommandType).unwrap(),
        CommandType::NDRANGE_KERNEL
    );
    event.wait().unwrap();
}

#[test]
fn two_queues_take_turns_through_events() {
    let first = need!(queue());
    let queues = [second_queue(&first), first];
    let (kernel, state) = slow(&queues[0]);
    let mut last = start(&queues[1], &kernel, &state);
    for turn in 0..12 {
        let queue = &queues[turn % 2];
        let launch = |size: usize| queue.launch_builder(&kernel, size).arg(&state).arg(&STEPS);
        let ordered = match turn % 3 {
            0 => launch(1).after(&last),
            1 => {
                queue.wait_for(&[&last]).unwrap();
                launch(1)
            }
            _ => {
                // SAFETY: nothing runs.
                unsafe { launch(0).after(&last).launch_with_event() }.unwrap();
                launch(1)
            }
        };
        // SAFETY: one work-item uses two elements, after the other queue's launch.
        last = unsafe { ordered.launch_with_event() }.unwrap();
    }
    last.wait().unwrap();
    let step = |x: u32, _| {
        (x ^ (x >> 3))
            .wrapping_mul(1_664_525)
            .wrapping_add(1_013_904_223)
    };
    assert_eq!(
        queues[0].read(&state).unwrap(),
        [(0..13 * STEPS).fold(0, step), 13]
    );
}

#[test]
fn event_of_another_context_is_refused() {
    let queue = need!(queue());
    let (kernel, state) = slow(&queue);
    let stranger = crate::queue().unwrap().marker().unwrap();
    assert_kind(queue.wait_for(&[&stranger]), ErrorKind::WrongContext);
    let launch = queue
        .launch_builder(&kernel, 1)
        .arg(&state)
        .arg(&1)
        .after(&stranger);
    // SAFETY: it is refused.
    assert_kind(unsafe { launch.launch() }, ErrorKind::WrongContext);
}

#[test]
fn future_is_pending_until_it_is_woken_and_reports_a_failure() {
    let queue = need!(queue());
    let context = queue.context();
    let api = context.platform().library().api();
    for end in [sys::CL_COMPLETE, sys::CL_OUT_OF_RESOURCES] {
        // SAFETY: the context is live.
        let raw = unsafe { api.clCreateUserEvent(context.as_raw(), &mut 0) };
        // SAFETY: it is a new event of the context, and has no queue.
        let event = unsafe { Event::from_raw(context, raw) }.unwrap();
        let mut future = pin!(event.clone().into_future());
        let (waker, wait_until_woken) = waker();
        let mut poll = || future.as_mut().poll(&mut Context::from_waker(&waker));
        assert!(poll().is_pending());
        // SAFETY: it is a live user event, whose status has not been set.
        let status = unsafe { api.clSetUserEventStatus(raw, end) };
        // Clover sets a failure, and then reports that as its own.
        assert!(status == sys::CL_SUCCESS || is(context, "Clover"));
        wait_until_woken();
        let Poll::Ready(outcome) = poll() else {
            panic!("it was woken early");
        };
        assert_eq!(outcome.is_ok(), end == sys::CL_COMPLETE, "{outcome:?}");
        assert_eq!(event.wait().is_ok(), end == sys::CL_COMPLETE);
    }
}

#[test]
fn duration_needs_a_profiling_queue_and_lies_within_the_hosts_time() {
    let plain = need!(queue());
    let (kernel, state) = slow(&plain);
    let untimed = start(&plain, &kernel, &state);
    assert_refused(untimed.duration(), "`Queue::with_profiling`");
    assert_refused(
        untimed.profiling_info(profiling_info::End),
        "`Queue::with_profiling`",
    );
    plain.finish().unwrap();

    let queue = Queue::with_profiling(plain.context(), plain.device()).unwrap();
    let before = Instant::now();
    match start(&queue, &kernel, &state).duration() {
        Ok(duration) => assert!(
            (LEAST_TIME..before.elapsed()).contains(&duration),
            "{duration:?}"
        ),
        refusal => {
            assert!(is(queue.context(), "rusticl"), "{refusal:?}");
            assert_refused(refusal, "does not time commands");
            unsupported("profiling");
        }
    }
}

#[test]
fn timing_runs_the_kernel_as_often_as_it_says_on_any_queue() {
    let plain = need!(queue());
    let profiling = Queue::with_profiling(plain.context(), plain.device()).unwrap();
    for (queue, runs, launches) in [(&plain, 1, 2), (&profiling, 70, 88)] {
        let (kernel, state) = slow(queue);
        let launch = |size: usize| queue.launch_builder(&kernel, size).arg(&state).arg(&STEPS);
        // SAFETY: one work-item uses two elements, whatever they hold.
        let time = |size, runs| unsafe { launch(size).time(runs) };
        let timing = time(1, runs).unwrap();
        assert_eq!(queue.read(&state).unwrap()[1], launches);
        let times = [
            LEAST_TIME,
            timing.fastest(),
            timing.median(),
            timing.slowest(),
        ];
        assert!(times.is_sorted(), "{timing}");
        assert!(timing.is_device_time() || is(queue.context(), "rusticl"));
        assert_refused(time(1, 0), "at least one run");
        assert_refused(time(0, 1), "of one work-item");
    }
}

/// Rusticl 22.3's `clFinish` and blocking reads wait only for what has not been flushed.
#[test]
fn finish_waits_for_work_that_was_flushed() {
    let queue = need!(queue());
    let source = "kernel void k(global uint *o) {
        for (int i = 0; i < 20000; i++) o[get_global_id(0)] = o[get_global_id(0)] * 3 + i;
    }";
    let kernel = kernel(queue.context(), source);
    let buffer = Buffer::<u32>::zeroed(queue.context(), 8).unwrap();
    let launch = queue.launch_builder(&kernel, 8).arg(&buffer);
    for _ in 0..10 {
        // SAFETY: each work-item touches only its own element.
        let event = unsafe { launch.launch_with_event() }.unwrap();
        queue.flush().unwrap();
        queue.finish().unwrap();
        assert_eq!(
            event
                .info(opencl_program::event_info::CommandExecutionStatus)
                .unwrap(),
            EventStatus::COMPLETE
        );
    }
}

/// Rusticl 22.3 marks an event as complete a moment after a later one has been waited for.
#[test]
fn every_event_is_complete_after_finish() {
    let queue = need!(queue());
    let buffer = Buffer::<u32>::zeroed(queue.context(), 8).unwrap();
    for _ in 0..1000 {
        let events = [1, 2].map(|value| queue.fill(&buffer, .., value).unwrap());
        queue.finish().unwrap();
        for event in events {
            assert_eq!(event.status().unwrap(), EventStatus::COMPLETE);
        }
    }
}

#[test]
fn read_is_whole_while_another_thread_flushes() {
    let queue = need!(queue());
    let buffer = Buffer::from_slice(queue.context(), &[7_u32; 1 << 16]).unwrap();
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| {
            for _ in 0..2000 {
                assert_eq!(queue.read(&buffer).unwrap().last(), Some(&7));
            }
        });
        while !reader.is_finished() {
            queue.flush().unwrap();
            // A driver that lets in one thread at a time is not fair to the reader.
            if !is(queue.context(), "rusticl") && !is(queue.context(), "NVIDIA") {
                std::thread::sleep(Duration::from_micros(20));
            }
        }
    });
}

/// Rusticl's calls about an event last as long as its kernel.
#[test]
fn finished_event_is_ready_while_another_queues_kernel_is_awaited() {
    let queue = need!(queue());
    if !crate::applies(is(queue.context(), "rusticl")) {
        return;
    }
    let (quick, state) = slow(&queue);
    let finished = start(&second_queue(&queue), &quick, &state);
    finished.wait().unwrap();

    // It takes seconds, and writes nothing.
    let long = kernel(
        queue.context(),
        &SLOW.replace("v[0] = x;\n    v[1] += 1;", "if (x == v[1]) v[0] = x;"),
    );
    // SAFETY: every work-item only reads two elements.
    let running = unsafe {
        queue
            .launch_builder(&long, 1 << 18)
            .arg(&state)
            .arg(&STEPS)
            .launch_with_event()
    };
    let mut running = pin!(running.unwrap().into_future());
    let (waker, _) = waker();
    let mut poll = || running.as_mut().poll(&mut Context::from_waker(&waker));
    assert!(poll().is_pending());
    // By now the kernel has begun.
    std::thread::sleep(Duration::from_millis(100));
    block_on(&finished).unwrap();
    assert!(poll().is_pending());
    block_on(running).unwrap();
}
