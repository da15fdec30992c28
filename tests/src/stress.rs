//! Eight threads at once, on shared and separate objects.

use crate::executor::block_on;
use crate::run_on;
use opencl_program::{
    AddressingMode, Buffer, BuildOptions, ChannelOrder, ChannelType, Context, Coordinates, Device,
    ErrorKind, FilterMode, Image2d, ImageAccess, ImageFormat, Kernel, Program, Queue, Sampler,
    build_info, program_info,
};
use std::sync::{Barrier, OnceLock};
use std::thread;

/// One round. `first_device` does the enumeration, and `source` gives a kernel `k` that writes a
/// value.
pub fn round(
    first_device: &(impl Fn() -> Device + Sync),
    source: &(impl Fn(i32) -> String + Sync),
) {
    let (barrier, shared, kernel) = (Barrier::new(8), OnceLock::new(), OnceLock::new());
    let memory = OnceLock::new();
    let options = BuildOptions::new();
    let work = |number: i32| {
        barrier.wait();
        let device = first_device();
        let new_context = || Context::new(std::slice::from_ref(&device)).unwrap();
        let (program, queue) = shared.get_or_init(|| {
            let context = new_context();
            (
                Program::from_sources(&context, &[source(100)]).unwrap(),
                Queue::new(&context, &device).unwrap(),
            )
        });
        // It may be refused because another thread has a kernel already, or the driver builds only
        // once.
        let built = match number % 2 {
            0 => program.build(None, &options),
            _ => program.build_async(None, &options, |_| {}).wait().map(drop),
        };
        assert!(
            built.as_ref().err().is_none_or(|error| matches!(
                error.kind(),
                ErrorKind::InvalidInput | ErrorKind::Unsupported
            )),
            "{built:?}"
        );
        assert_eq!(program.info(program_info::KernelNames).unwrap(), ["k"]);
        program.build_info(&device, build_info::Log).unwrap();

        let kernel = kernel.get_or_init(|| program.kernel("k").unwrap());
        let buffer = Buffer::from_slice(program.context(), &[0]).unwrap();
        // SAFETY: the kernel writes one element of a buffer that only this thread has.
        unsafe { queue.launch(kernel, 1, &[&buffer]) }.unwrap();
        assert_eq!(queue.read(&buffer).unwrap(), [100]);
        let memory = memory.get_or_init(|| SharedMemory::new(program.context()));
        memory.use_from_another_queue(queue, kernel, number);
        assert!(!program.binaries().unwrap()[0].1.is_empty());
        assert_eq!(
            // SAFETY: `program` keeps the handle alive.
            unsafe { Program::retain_raw(program.context(), program.as_raw()) }.unwrap(),
            *program
        );

        let context = if number < 4 {
            new_context()
        } else {
            program.context().clone()
        };
        let own = Program::from_sources(&context, &[source(number)]).unwrap();
        own.build(None, &options).unwrap();
        assert_eq!(run_on(&own, &device).unwrap(), number);
    };
    thread::scope(|scope| (0..8).for_each(|number| drop(scope.spawn(move || work(number)))));
}

/// A buffer and an image in which each thread has a part of its own.
struct SharedMemory {
    buffer: Buffer<i32>,
    image: Image2d<i32>,
}

impl SharedMemory {
    /// A slice may start at any multiple of this.
    const PART: usize = 1024;

    fn new(context: &Context) -> Self {
        let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
        Self {
            buffer: Buffer::zeroed(context, 8 * Self::PART).unwrap(),
            image: Image2d::zeroed(context, ImageAccess::ReadOnly, format, [2, 8]).unwrap(),
        }
    }

    /// `kernel` writes 100.
    fn use_from_another_queue(&self, shared_queue: &Queue, kernel: &Kernel, number: i32) {
        let context = shared_queue.context();
        let queue = Queue::with_profiling(context, shared_queue.device()).unwrap();
        let index = number as usize;
        let part = self
            .buffer
            .slice(index * Self::PART..(index + 1) * Self::PART)
            .unwrap();
        let out = Buffer::<i32>::zeroed(context, 2).unwrap();
        let sampler = Sampler::new(
            context,
            Coordinates::Pixels,
            AddressingMode::NONE,
            FilterMode::NEAREST,
        );

        queue.fill(&part, .., number).unwrap();
        let copied = shared_queue.copy(&part, ..2, &out, 0).unwrap();
        let launch = queue.launch_builder(kernel, 1).arg(&out).after(&copied);
        // SAFETY: the kernel writes one element of this thread's buffer, after the copy to it.
        let launched = unsafe { launch.launch_with_event() }.unwrap();
        drop(sampler.unwrap());
        block_on(launched).unwrap();
        let values = queue.read(&out).unwrap();
        assert_eq!(values, [100, number]);

        queue
            .write_image(&self.image, [0, index], [2, 1], &values)
            .unwrap();
        let pixels = shared_queue.read_image(&self.image).unwrap();
        assert_eq!(pixels[2 * index..][..2], values);
    }
}
