//! Gets a queue's commands into the timeline, without waiting for any.
//!
//! We keep each command's event until it has ended. A queue runs in order, so only its oldest is
//! asked. That happens just after the next command is queued, while the device is busy anyway.

use super::device::Device;
use crate::driver::Handle;
use crate::driver::trace::{Command, DeviceTimes, Track, Work};
use opencl_sys::{self as sys, Api, CL_SUCCESS};
use std::collections::VecDeque;
use std::ptr;
use std::time::Instant;

/// One queue's commands that are not in the timeline yet.
#[derive(Default)]
pub struct Recording {
    track: Option<Track>,
    /// From the oldest on.
    unfinished: VecDeque<Unfinished>,
}

pub struct Unfinished {
    pub event: Handle,
    pub work: Work,
    pub queued_at: Instant,
}

impl Recording {
    pub fn add(&mut self, device: &Device, command: Unfinished) {
        if self.track.is_none() {
            self.track = Track::take(device.as_raw().addr(), device.name());
        }
        self.unfinished.push_back(command);
    }

    /// Hands the timeline all that has ended.
    pub fn collect(&mut self, api: &Api) {
        while let Some(oldest) = self.unfinished.pop_front() {
            let status = status_of(api, &oldest.event);
            if status > sys::CL_COMPLETE {
                return self.unfinished.push_front(oldest);
            }
            let times = (status == sys::CL_COMPLETE).then(|| times_of(api, &oldest.event));
            let command = Command {
                work: oldest.work,
                queued_at: oldest.queued_at,
                times: times.flatten(),
            };
            self.track.iter().for_each(|track| track.add(&command));
        }
    }
}

/// It is negative if the command or the query has failed.
fn status_of(api: &Api, event: &Handle) -> i32 {
    let mut status = -1_i32;
    let (name, value) = (sys::CL_EVENT_COMMAND_EXECUTION_STATUS, &raw mut status);
    // SAFETY: the event is live, and the answer is a `cl_int`.
    unsafe { api.clGetEventInfo(event.raw(), name, 4, value.cast(), ptr::null_mut()) };
    status
}

fn times_of(api: &Api, event: &Handle) -> Option<DeviceTimes> {
    let read = |name| {
        let mut time = 0_u64;
        let value = (&raw mut time).cast();
        // SAFETY: the event is live, and the answer is a `cl_ulong`.
        let status =
            unsafe { api.clGetEventProfilingInfo(event.raw(), name, 8, value, ptr::null_mut()) };
        (status == CL_SUCCESS).then_some(time)
    };
    let times = DeviceTimes {
        queued: read(sys::CL_PROFILING_COMMAND_QUEUED)?,
        start: read(sys::CL_PROFILING_COMMAND_START)?,
        end: read(sys::CL_PROFILING_COMMAND_END)?,
    };
    (is_real_time(times.end) && times.start <= times.end).then_some(times)
}

/// Whether a command's end was read from a clock.
///
/// Rusticl 22.3 has no clock, and answers 0, 1, 2 and 3 for the four times of any command.
pub fn is_real_time(end: u64) -> bool {
    end > 3
}
