//! Timing a kernel.

use super::builder::LaunchBuilder;
use crate::error::{Error, ErrorCode, ErrorKind, Result};
use crate::objects::KernelUse;
use crate::run::event::Event;
use crate::run::queue::Queue;
use std::fmt;
use std::time::{Duration, Instant};

/// How many launches are queued before their times are read. A device that stays busy keeps its
/// clock up.
const LAUNCHES_AT_ONCE: usize = 64;

/// How long a kernel took, over several runs. [`LaunchBuilder::time`] measures it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Timing {
    median: Duration,
    fastest: Duration,
    slowest: Duration,
    is_device_time: bool,
}

impl LaunchBuilder<'_> {
    /// Waits for the queue's work so far, and times `runs` launches by the device's own clock.
    ///
    /// A quarter as many, rounded up, come first and are not counted, since a first launch may
    /// compile or move memory. Any queue will do: one that does not profile is given a stand-in.
    ///
    /// ```no_run
    /// # use opencl_program::{Buffer, Kernel, Queue};
    /// # fn f(queue: &Queue, kernel: &Kernel, values: &Buffer<f32>) -> opencl_program::Result<()> {
    /// // SAFETY: each work-item touches only its own element.
    /// let timing = unsafe { queue.launch_builder(kernel, values.len()).arg(values).time(20) }?;
    /// println!("{timing}"); // 111.0µs (109.8µs to 113.1µs)
    /// # Ok(()) }
    /// ```
    ///
    /// # Safety
    /// The rules of [`launch`](Self::launch) hold for each of these launches, which finds the
    /// buffers as the one before has left them. Meanwhile, this queue counts as another one.
    ///
    /// # Errors
    /// If there are no runs or no work-items, a launch fails, or as for [`launch`](Self::launch).
    #[doc(alias = "profile", alias = "benchmark")]
    #[track_caller]
    pub unsafe fn time(&self, runs: usize) -> Result<Timing> {
        if runs == 0 || self.size.is_empty() {
            return Err(Error::invalid(format!(
                "timing `{}` takes at least one run of one work-item",
                self.kernel.name()
            )));
        }
        let kernel = self.kernel;
        kernel.program().note_use(kernel.name(), KernelUse::Timed);
        self.queue.finish()?;
        let queue = self.queue.profiling_if_possible()?;
        let mut launch = self.clone();
        launch.queue = &queue;

        for _ in 1..runs.div_ceil(4) {
            // SAFETY: the caller vouches for each launch.
            unsafe { launch.launch() }?;
        }
        // SAFETY: as above.
        let last = unsafe { launch.launch_with_event() }?;
        last.wait()?;
        let is_device_time = queue.handle().is_profiling && has_times(&last)?;
        let mut times = Vec::new();
        while times.len() < runs {
            if is_device_time {
                let count = LAUNCHES_AT_ONCE.min(runs - times.len());
                // SAFETY: as above.
                times.extend(unsafe { launch.time_on_device(count) }?);
            } else {
                // SAFETY: as above.
                times.push(unsafe { launch.time_on_host() }?);
            }
        }
        Ok(Timing::of(times, is_device_time))
    }

    /// # Safety
    /// The rules of [`launch`](Self::launch) hold for `count` launches.
    #[track_caller]
    unsafe fn time_on_device(&self, count: usize) -> Result<Vec<Duration>> {
        let mut events = Vec::new();
        for _ in 0..count {
            // SAFETY: the caller vouches for each launch.
            events.push(unsafe { self.launch_with_event() }?);
        }
        events.iter().map(Event::duration).collect()
    }

    /// # Safety
    /// The rules of [`launch`](Self::launch) hold.
    #[track_caller]
    unsafe fn time_on_host(&self) -> Result<Duration> {
        let start = Instant::now();
        // SAFETY: the caller vouches for the launch.
        unsafe { self.launch_with_event() }?.wait()?;
        Ok(start.elapsed())
    }
}

impl Queue {
    /// This queue if it profiles, or else a new one that does. Rusticl has none for a device
    /// without a clock, and then it is this one too.
    fn profiling_if_possible(&self) -> Result<Self> {
        if self.handle().is_profiling {
            return Ok(self.clone());
        }
        match Self::with_profiling(self.context(), self.device()) {
            Err(error) if error.code() == Some(ErrorCode::INVALID_QUEUE_PROPERTIES) => {
                Ok(self.clone())
            }
            made => made,
        }
    }
}

/// Whether the driver keeps times for a profiling queue's events.
fn has_times(event: &Event) -> Result<bool> {
    match event.duration() {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(false),
        Err(error) => Err(error),
    }
}

impl Timing {
    /// `times` is not empty.
    fn of(mut times: Vec<Duration>, is_device_time: bool) -> Self {
        times.sort_unstable();
        let last = times.len() - 1;
        Self {
            median: (times[last / 2] + times[times.len() / 2]) / 2,
            fastest: times[0],
            slowest: times[last],
            is_device_time,
        }
    }

    /// The middle time. It is the one to report and compare, since a few disturbed runs do not move
    /// it.
    #[must_use]
    pub fn median(&self) -> Duration {
        self.median
    }

    /// The shortest time.
    #[must_use]
    pub fn fastest(&self) -> Duration {
        self.fastest
    }

    /// The longest time.
    #[must_use]
    pub fn slowest(&self) -> Duration {
        self.slowest
    }

    /// False on a driver that keeps no times. They are then the host's, from queueing a launch
    /// until it has ended.
    #[must_use]
    pub fn is_device_time(&self) -> bool {
        self.is_device_time
    }
}

/// The median, and then the range.
impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:.1?} ({:.1?} to {:.1?})",
            self.median, self.fastest, self.slowest
        )?;
        if !self.is_device_time {
            f.write_str(" by the host's clock")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(microseconds: &[u64]) -> String {
        let times = microseconds.iter().copied().map(Duration::from_micros);
        Timing::of(times.collect(), true).to_string()
    }

    #[test]
    fn median_ignores_a_disturbed_run() {
        assert_eq!(timing(&[900, 10, 12]), "12.0µs (10.0µs to 900.0µs)");
        assert_eq!(timing(&[900, 10, 12, 11]), "11.5µs (10.0µs to 900.0µs)");
        assert_eq!(timing(&[5]), "5.0µs (5.0µs to 5.0µs)");
    }
}
