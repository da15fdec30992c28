//! What a driver does to the process that it runs in.

use crate::{applies, is, kernel, queue, runs_alone};
use opencl_program::{Buffer, ErrorKind};
use opencl_tests::{assert_has, assert_kind, context, need, scenario, stdout_of};

#[test]
#[cfg_attr(windows, ignore = "only Unix has signals")]
fn applications_signal_handlers_outlast_a_build() {
    need!(context());
    assert_eq!(stdout_of(&mut scenario(&["signals"])), "handled 5 of 5\n");
}

#[test]
fn kernel_that_faults_on_a_gpu_is_said_to_have() {
    // After the fault, this process gets no more work done.
    if !applies(is(&need!(context()), "NVIDIA")) || !runs_alone(&[]) {
        return;
    }
    let queue = queue().unwrap();
    let kernel = kernel(
        queue.context(),
        "kernel void k(global int *o) { o[1L << 40] = 1; }",
    );
    let buffer = Buffer::from_slice(queue.context(), &[0]).unwrap();
    // SAFETY: the write is on the GPU, whose protection stops it. This process ends soon after.
    unsafe { queue.launch(&kernel, 1, &[&buffer]) }.unwrap();
    for outcome in [queue.read(&buffer).map(drop), queue.finish()] {
        let error = assert_kind(outcome, ErrorKind::KernelFault);
        assert_has(&error, "a kernel has faulted");
        assert_has(&error, "The context is lost");
    }
}
