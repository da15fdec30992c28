//! When memory is taken and given back, and what happens when there is none.

use crate::{applies, is, queue};
use opencl_program::info::DeviceType;
use opencl_program::{Buffer, Queue, device_info, mem_info, sys};
use opencl_tests::{assert_has, context, eventually, need, scenario, stdout_of};
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::Arc;

/// Values of `i32` at which a slice may start, on every driver here.
const ALIGNED: usize = 1024;

#[test]
fn slice_needs_nothing_of_the_values_that_its_buffer_was_made_from() {
    let queue = need!(queue());
    let mut values = vec![1; 1 << 20];
    let buffer = Buffer::from_slice(queue.context(), &values).unwrap();
    values.fill(2);
    let slice = buffer.slice(ALIGNED..2 * ALIGNED).unwrap();
    assert_eq!(queue.read(&slice).unwrap(), [1; ALIGNED]);
    // So large a vector goes back to the system, and a read of it would fault.
    drop(values);
    assert_eq!(queue.read(&buffer.slice(..4).unwrap()).unwrap(), [1; 4]);
}

#[test]
fn dropped_slices_do_not_pile_up() {
    let queue = need!(queue());
    let buffer = Buffer::from_slice(queue.context(), &[0; 1000]).unwrap();
    let kept = buffer.slice(..1).unwrap();
    for len in 2..=1000 {
        queue
            .fill(&buffer.slice(..len).unwrap(), len - 1.., len as i32)
            .unwrap();
    }
    queue.fill(&kept, .., 1).unwrap();
    assert_eq!(queue.read(&buffer).unwrap(), Vec::from_iter(1..=1000));
    // Each sub-buffer that the driver still has holds a reference.
    eventually(|| buffer.info(mem_info::ReferenceCount).unwrap() < 100);
}

/// It has a second owner until the driver has freed `memory`.
fn watch(queue: &Queue, memory: sys::cl_mem) -> Arc<()> {
    extern "system" fn on_free(_: sys::cl_mem, owner: *mut c_void) {
        // SAFETY: it is the pointer from below, and the driver calls once.
        drop(unsafe { Arc::from_raw(owner.cast::<()>()) });
    }
    let watched = Arc::new(());
    let owner = Arc::into_raw(Arc::clone(&watched)).cast_mut().cast();
    let api = queue.context().platform().library().api();
    // SAFETY: the callers' memory is live, and `on_free` takes `owner`.
    let status = unsafe { api.clSetMemObjectDestructorCallback(memory, Some(on_free), owner) };
    assert_eq!(status, sys::CL_SUCCESS);
    watched
}

#[test]
fn dropped_buffer_is_freed_though_the_other_side_of_its_copy_stays() {
    let queue = need!(queue());
    let [source, middle, target] =
        [1, 2, 3].map(|value| Buffer::from_slice(queue.context(), &[value; 64]).unwrap());
    let watched = [&source, &target].map(|buffer| watch(&queue, buffer.as_raw()));
    let kept = Buffer::from_slice(queue.context(), &[0; 64]).unwrap();
    queue.copy(&source, .., &kept, 0).unwrap();
    queue.copy(&middle, .., &target, 0).unwrap();
    drop((source, target));
    eventually(|| {
        // A driver may keep a queue's last command until the next.
        queue.marker().unwrap().wait().unwrap();
        watched.iter().all(|owners| Arc::strong_count(owners) == 1)
    });
    assert_eq!(queue.read(&kept).unwrap(), [1; 64]);
}

#[test]
fn event_that_the_caller_keeps_holds_its_buffer_only_where_it_does_in_c() {
    let queue = need!(queue());
    let api = queue.context().platform().library().api();
    let new_buffer = || Buffer::from_slice(queue.context(), &[0_u8; 64]).unwrap();
    let [ours, bare, target] = [(); 3].map(|()| new_buffer());
    let watched = [&ours, &bare].map(|buffer| watch(&queue, buffer.as_raw()));
    let event = queue.copy(&ours, .., &target, 0).unwrap();
    let mut bare_event = null_mut();
    // SAFETY: both buffers have 64 bytes, and only this queue uses them.
    let status = unsafe {
        api.clEnqueueCopyBuffer(
            queue.as_raw(),
            bare.as_raw(),
            target.as_raw(),
            0,
            0,
            64,
            0,
            null(),
            &mut bare_event,
        )
    };
    assert_eq!(status, sys::CL_SUCCESS);
    queue.finish().unwrap();
    drop((ours, bare));
    let is_held = || {
        watched
            .each_ref()
            .map(|owners| Arc::strong_count(owners) > 1)
    };
    eventually(|| is_held() != [true, false]);
    println!("held by our event, and by C's: {:?}", is_held());
    // SAFETY: we own this reference.
    unsafe { api.clReleaseEvent(bare_event) };
    drop((event, queue, target));
    eventually(|| is_held() == [false; 2]);
}

#[test]
#[cfg_attr(windows, ignore = "only Unix has `ulimit -v`")]
fn running_out_of_memory_is_an_error() {
    let context = need!(context());
    if !applies(
        context
            .device()
            .info(device_info::Type)
            .unwrap()
            .contains(DeviceType::CPU),
    ) {
        return;
    }
    for kind in ["buffers", "images"] {
        let printed = stdout_of(&mut scenario(&["out-of-memory", kind]));
        assert_has(&printed, ", and then 7");
        // Clover fails the fill, with a status that has other causes too.
        if !is(&context, "Clover") {
            assert_has(printed, "OutOfDeviceMemory");
        }
    }
}
