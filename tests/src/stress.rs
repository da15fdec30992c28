//! Eight threads at once, on shared and separate objects.

use crate::run_on;
use opencl_program::{
    Buffer, BuildOptions, Context, Device, ErrorKind, Program, Queue, build_info, program_info,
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
