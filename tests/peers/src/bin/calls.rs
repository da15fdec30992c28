//! The cost of one call, beside linked C and opencl3. Both sides take turns in one process, on the
//! same objects.

#[path = "../../../bench/peak.rs"]
mod peak;
#[path = "../../../typed/generated.rs"]
mod typed;

use opencl_program::{
    Buffer, Cache, Context, Device, KernelArg, ProgramBuilder, Queue, device_info, sys,
};
use opencl3::command_queue::CommandQueue;
use opencl3::kernel::{ExecuteKernel, Kernel};
use std::hint::black_box;
use std::mem::ManuallyDrop;
use std::ptr;
use std::time::Instant;

#[link(name = "linked", kind = "static")]
#[link(name = "OpenCL")]
unsafe extern "C" {
    fn linked_queries(device: sys::cl_device_id, count: usize);
}

/// Each closure makes `count` calls. Prints the medians of 101 turns.
fn compare(label: &str, count: usize, ours: impl Fn(usize), theirs: impl Fn(usize)) {
    let time = |calls: &dyn Fn(usize)| {
        let start = Instant::now();
        calls(count);
        start.elapsed().as_secs_f64() * 1e9 / count as f64
    };
    let turns: Vec<[f64; 3]> = (0..101)
        .map(|_| (time(&ours), time(&theirs)))
        .map(|(a, b)| [a, b, a / b])
        .collect();
    let [ours, theirs, ratio] = [0, 1, 2].map(|column| {
        let mut values: Vec<f64> = turns.iter().map(|turn| turn[column]).collect();
        *values.select_nth_unstable_by(50, f64::total_cmp).1
    });
    println!("  {label:<33}{ratio:.2}  ({ours:.1} ns and {theirs:.1} ns)");
}

fn main() -> opencl_program::Result<()> {
    let device = std::env::var("BENCH_PLATFORM")
        .map_or_else(|_| Device::preferred(), |name| Device::select(&name))?;
    let raw = device.as_raw();
    let raw_queries = |count| {
        let mut units = 0_u32;
        for _ in 0..count {
            // SAFETY: the device is live, and `units` has the four bytes.
            unsafe {
                sys::clGetDeviceInfo(
                    raw,
                    sys::CL_DEVICE_MAX_COMPUTE_UNITS,
                    4,
                    (&raw mut units).cast(),
                    ptr::null_mut(),
                )
            };
        }
    };
    // SAFETY: the device is live.
    compare(
        "raw call, over linked C:",
        100_000,
        raw_queries,
        |count| unsafe { linked_queries(raw, count) },
    );

    let theirs = opencl3::device::Device::new(raw);
    compare(
        "typed query, over opencl3:",
        100_000,
        |count| {
            (0..count)
                .for_each(|_| _ = black_box(device.info(device_info::MaxComputeUnits).unwrap()))
        },
        |count| (0..count).for_each(|_| _ = black_box(theirs.max_compute_units().unwrap())),
    );

    let context = Context::new(std::slice::from_ref(&device))?;
    let source = "kernel void k(global int *o, int v) { o[0] = v; }";
    let kernel = ProgramBuilder::new()
        .source("k.cl", source)
        .cache(Cache::off())
        .build(&context)?
        .kernel("k")?;
    let (queue, buffer) = (
        Queue::new(&context, &device)?,
        Buffer::from_slice(&context, &[0])?,
    );
    let their_queue = ManuallyDrop::new(CommandQueue::new(queue.as_raw(), 3));
    let their_kernel = ManuallyDrop::new(Kernel::new(kernel.as_raw()));
    let launches = |count, launch: &dyn Fn()| {
        (0..count).for_each(|_| launch());
        queue.finish().unwrap();
    };
    // SAFETY: one work-item writes the one element.
    let ours = || unsafe { queue.launch(&kernel, 1, &[&buffer, &7]) }.unwrap();
    // SAFETY: the same launch.
    let theirs = || unsafe {
        ExecuteKernel::new(&their_kernel)
            .set_arg(&buffer.as_raw())
            .set_arg(&7)
            .set_global_work_size(1)
            .enqueue_nd_range(&their_queue)
            .unwrap();
    };
    compare(
        "small launch, over opencl3:",
        200,
        |count| launches(count, &ours),
        |count| launches(count, &theirs),
    );
    let with_event = || {
        let launch = queue.launch_builder(&kernel, 1).arg(&buffer).arg(&7);
        // SAFETY: the same launch.
        drop(unsafe { launch.launch_with_event() }.unwrap());
    };
    compare(
        "with an event, over opencl3:",
        200,
        |count| launches(count, &with_event),
        |count| launches(count, &theirs),
    );
    // SAFETY: the same launch.
    let timing = unsafe {
        queue
            .launch_builder(&kernel, 1)
            .args(&[&buffer, &7])
            .time(100)
    }?;
    println!("  {:<33}{timing}", "that kernel's own time:");
    typed_launches(&queue)?;
    launches_with_optional_parameters(&queue)?;
    zeroed_buffers(&queue)
}

/// A generated method beside `Queue::launch`. With no work-items, only the host's work is left.
fn typed_launches(queue: &Queue) -> opencl_program::Result<()> {
    use typed::particles::{ChangeArgs, Kernels, Kind, Particle};

    let kernels = Kernels::build(queue.context())?;
    let kernel = kernels.program().kernel("change")?;
    let particles = Buffer::<Particle>::zeroed(queue.context(), 1)?;
    for (label, size) in [
        ("typed launch, over untyped:", 1),
        ("the same with no work-items:", 0),
    ] {
        let typed = || {
            let args = ChangeArgs {
                particles: &particles,
                scale: 1.0,
                shift: 0.0,
                kind: Kind::HEAVY,
            };
            // SAFETY: at most one work-item touches the one particle.
            unsafe { kernels.change(queue, size, args) }.unwrap();
        };
        let untyped = || {
            let arguments: &[&dyn KernelArg] = &[&particles, &1.0_f32, &0.0_f32, &1_u32];
            // SAFETY: the same launch.
            unsafe { queue.launch(&kernel, size, arguments) }.unwrap();
        };
        compare_launches(label, queue, &typed, &untyped);
    }
    Ok(())
}

/// The same for a family's kernel, with one of its three optional parameters.
fn launches_with_optional_parameters(queue: &Queue) -> opencl_program::Result<()> {
    use typed::flow::{CollideArgs, Kernels};

    let builder = Kernels::<f32>::builder().define("GRAVITY", 1);
    let kernels = Kernels::<f32>::from_program(builder.build(queue.context())?)?;
    let kernel = kernels.program().kernel("collide")?;
    let cells = Buffer::<f32>::zeroed(queue.context(), 2)?;
    for (label, size) in [
        ("a family's, over untyped:", 2),
        ("the same with no work-items:", 0),
    ] {
        let typed = || {
            let args = CollideArgs {
                cells: &cells,
                pull: Some(0.0),
                walls: None,
                rate: 1.0,
                heat: None,
            };
            // SAFETY: each work-item has a cell.
            unsafe { kernels.collide(queue, size, args) }.unwrap();
        };
        // SAFETY: the same launch.
        let untyped =
            || unsafe { queue.launch(&kernel, size, &[&cells, &0.0_f32, &1.0_f32]) }.unwrap();
        compare_launches(label, queue, &typed, &untyped);
    }
    Ok(())
}

fn compare_launches(label: &str, queue: &Queue, ours: &dyn Fn(), other: &dyn Fn()) {
    let launches = |count, launch: &dyn Fn()| {
        (0..count).for_each(|_| launch());
        queue.finish().unwrap();
    };
    compare(
        label,
        200,
        |count| launches(count, ours),
        |count| launches(count, other),
    );
}

/// A small one against uploading zeros, each up to its first read. Then the host memory of a large
/// one.
fn zeroed_buffers(queue: &Queue) -> opencl_program::Result<()> {
    let context = queue.context();
    let read_one = |buffer: opencl_program::Result<Buffer<u8>>| {
        queue.read_into(&buffer.unwrap(), 0, &mut [0]).unwrap();
    };
    for kib in [16, 64, 16384] {
        compare(
            &format!("{kib} KiB zeroed, over uploaded:"),
            2,
            |count| (0..count).for_each(|_| read_one(Buffer::zeroed(context, kib << 10))),
            |count| {
                (0..count).for_each(|_| read_one(Buffer::from_slice(context, &vec![0; kib << 10])))
            },
        );
    }

    let before = peak::resident_kib();
    assert!(before > 0, "this system does not report peak memory");
    match Buffer::<u8>::zeroed(context, 1 << 30) {
        Ok(buffer) => read_one(Ok(buffer)),
        Err(error) => {
            println!("  no buffer of 1 GiB: {error}");
            return Ok(());
        }
    }
    let grown = (peak::resident_kib() - before) as f64 / 1024.0;
    println!("  {:<33}{grown:.1} MiB", "host memory for 1 GiB of zeros:");
    Ok(())
}
