//! The timeline that `OPENCL_PROGRAM_PROFILE` asks for, and the table at exit.
//!
//! A [`Span`] is work on a thread of the host, and a [`Command`] is work in a queue. Each goes to
//! the [`file`] as it ends, and is counted in the [`totals`]. Nothing else is kept.

mod file;
mod totals;
mod work;

pub use work::{Route, SpanKind, Work};

use super::locks::{Lock, LockRank};
use super::switches::trace_path;
use file::{Json, Microseconds, TraceFile};
use std::cell::Cell;
use std::io::{self, Write};
use std::ops::Range;
use std::time::Instant;
use std::{process, thread};
use totals::Totals;

/// It is made for the first event, so that a process which never uses OpenCL replaces no file.
static TRACE: Lock<Option<Trace>> = Lock::new(LockRank::Trace, None);

thread_local! {
    static THREADS_TRACK: Cell<Option<usize>> = const { Cell::new(None) };
}

struct Trace {
    /// A child of `fork` has a copy of all this, and must not write it.
    process_id: u32,
    /// The timeline's zero.
    start: Instant,
    file: TraceFile,
    totals: Totals,
    track_count: usize,
    queue_tracks: Vec<QueueTrack>,
    clocks: Vec<Clock>,
}

/// A row of the timeline. When its queue is gone, the device's next new queue takes it over.
struct QueueTrack {
    id: usize,
    /// Its device's place in `clocks`.
    clock: usize,
    is_free: bool,
    /// When its last command ended, in nanoseconds of the timeline.
    last_end: u64,
}

/// How one device's clock relates to the timeline.
struct Clock {
    /// The address of the device's handle.
    device: usize,
    /// What to add to the device's nanoseconds. A driver stamps a command a little after we do, so
    /// the largest difference so far is the nearest to the truth.
    offset: i128,
}

/// One queue's right to a row of the timeline.
pub struct Track(usize);

/// A command that has ended.
pub struct Command {
    pub work: Work,
    /// Just before the driver's call.
    pub queued_at: Instant,
    /// `None` if it failed, or its queue keeps no times.
    pub times: Option<DeviceTimes>,
}

/// Nanoseconds on the device's clock.
pub struct DeviceTimes {
    pub queued: u64,
    pub start: u64,
    pub end: u64,
}

#[inline]
pub fn is_on() -> bool {
    trace_path().is_some()
}

fn with_trace<T>(action: impl FnOnce(&mut Trace) -> T) -> Option<T> {
    let path = trace_path()?;
    let mut trace = TRACE.lock();
    let trace = trace.get_or_insert_with(|| Trace {
        process_id: process::id(),
        start: Instant::now(),
        file: TraceFile::create(path),
        totals: Totals::default(),
        track_count: 0,
        queue_tracks: Vec::new(),
        clocks: Vec::new(),
    });
    (trace.process_id == process::id()).then(|| action(trace))
}

/// Completes the file, and prints the table. Call it once, at exit.
pub fn finish() {
    if !is_on() {
        return;
    }
    let mut trace = TRACE.lock();
    if let Some(trace) = trace.as_mut().filter(|own| own.process_id == process::id()) {
        trace.file.flush();
        let mut text = trace.totals.to_string();
        text.extend(trace.file.whereabouts());
        let _ = io::stderr().write_all(text.as_bytes());
    }
}

impl Trace {
    fn add_track(&mut self, name: &str) -> usize {
        self.track_count += 1;
        let (id, name) = (self.track_count, Json(name));
        self.file.add(format_args!(
            r#""ph":"M","name":"thread_name","tid":{id},"args":{{"name":{name}}}"#
        ));
        id
    }

    fn nanoseconds_at(&self, time: Instant) -> u64 {
        time.saturating_duration_since(self.start).as_nanos() as u64
    }

    /// Where a command stands on the timeline.
    fn place(&mut self, track: &Track, command: &Command) -> Range<u64> {
        let queued = self.nanoseconds_at(command.queued_at);
        let Some(times) = &command.times else {
            return queued..queued;
        };
        let track = &mut self.queue_tracks[track.0];
        let offset = &mut self.clocks[track.clock].offset;
        *offset = (*offset).max(i128::from(queued) - i128::from(times.queued));
        let start = u64::try_from(i128::from(times.start) + *offset).unwrap_or(0);
        // A driver's times can overlap a little within one queue, and Perfetto would drop those.
        let start = start.max(track.last_end);
        track.last_end = start.saturating_add(times.end - times.start);
        start..track.last_end
    }
}

impl Track {
    /// A row for a queue of the device that has this handle and name. `None` with no timeline.
    pub fn take(device: usize, device_name: &str) -> Option<Self> {
        with_trace(|trace| {
            let known = trace.clocks.iter().position(|clock| clock.device == device);
            let clock = known.unwrap_or_else(|| {
                let offset = i128::MIN;
                trace.clocks.push(Clock { device, offset });
                trace.clocks.len() - 1
            });
            let is_usable = |track: &QueueTrack| track.is_free && track.clock == clock;
            if let Some(index) = trace.queue_tracks.iter().position(is_usable) {
                trace.queue_tracks[index].is_free = false;
                return Self(index);
            }
            let index = trace.queue_tracks.len();
            let id = trace.add_track(&format!("queue {} on {device_name}", index + 1));
            trace.queue_tracks.push(QueueTrack {
                id,
                clock,
                is_free: false,
                last_end: 0,
            });
            Self(index)
        })
    }

    pub fn add(&self, command: &Command) {
        with_trace(|trace| {
            let place = trace.place(self, command);
            let nanoseconds = place.end - place.start;
            let (work, id) = (&command.work, trace.queue_tracks[self.0].id);
            let timed = command.times.as_ref().map(|_| nanoseconds);
            trace.totals.add_command(work, timed);
            let (start, length) = (Microseconds(place.start), Microseconds(nanoseconds));
            trace.file.add(format_args!(
                r#""ph":"X",{work},"tid":{id},"ts":{start},"dur":{length}"#
            ));
        });
    }
}

impl Drop for Track {
    fn drop(&mut self) {
        with_trace(|trace| trace.queue_tracks[self.0].is_free = true);
    }
}

/// Work on this thread, from now until the value is dropped.
#[must_use]
pub struct Span {
    kind: SpanKind,
    /// The program's name and the start. `None` with no timeline.
    begun: Option<(String, Instant)>,
}

impl Span {
    pub fn begin(kind: SpanKind, name: &str) -> Self {
        let begun = with_trace(|_| (name.to_owned(), Instant::now()));
        Self { kind, begun }
    }

    /// Leaves it out of the timeline.
    pub fn cancel(mut self) {
        self.begun = None;
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        let Some((name, start)) = self.begun.take() else {
            return;
        };
        let (category, title) = match self.kind {
            SpanKind::Build => ("build", format!("build {name}")),
            SpanKind::BuildInWorker => ("build", format!("build {name} in a worker")),
            SpanKind::CacheHit => ("cache", format!("cache hit {name}")),
            SpanKind::Load => ("load", format!("load {name}")),
            SpanKind::DriverCall => ("driver", name),
        };
        let end = Instant::now();
        with_trace(|trace| {
            let id = THREADS_TRACK.get().unwrap_or_else(|| {
                let thread = thread::current();
                trace.add_track(&format!(
                    "thread {}",
                    thread.name().unwrap_or("with no name")
                ))
            });
            THREADS_TRACK.set(Some(id));
            let [start, end] = [start, end].map(|time| trace.nanoseconds_at(time));
            trace.totals.add_span(self.kind, end - start);
            let (title, length, start) =
                (Json(&title), Microseconds(end - start), Microseconds(start));
            trace.file.add(format_args!(
                r#""ph":"X","name":{title},"cat":"{category}","tid":{id},"ts":{start},"dur":{length}"#
            ));
        });
    }
}
