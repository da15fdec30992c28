//! One checked copy between the host and a buffer or image, and the driver's call for it.

use super::ledger::ClaimKind;
use super::object::Memory;
use super::turns::Turn;
use crate::driver::RawHandle;
use crate::driver::trace::{Route, Work};
use crate::error::{ErrorCode, ErrorKind, Result, check_status};
use crate::run::event::Event;
use crate::run::queue::Queue;
use opencl_sys::Api;
use std::ffi::c_void;
use std::ops::Range;
use std::time::Duration;
use std::{process, ptr, thread};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    ToHost,
    ToDevice,
}

/// A box inside an image, as OpenCL takes it.
#[derive(Clone, Copy)]
pub struct Region {
    pub origin: [usize; 3],
    pub size: [usize; 3],
}

impl Region {
    pub fn pixel_count(&self) -> usize {
        self.size.iter().product()
    }
}

/// Rows of a buffer and of the host's memory. Places, lengths and pitches are in bytes.
#[derive(Clone)]
pub struct Rows {
    /// From the start of the first row to the end of the last.
    pub span: Range<usize>,
    /// A row's length, the number of rows, and 1.
    pub size: [usize; 3],
    pub pitch: usize,
    pub host_pitch: usize,
}

/// Which part of the memory is copied.
#[derive(Clone)]
pub enum Place {
    Bytes(Range<usize>),
    Rows(Rows),
    /// The host's rows and layers have no padding.
    Pixels {
        region: Region,
        pixel_bytes: usize,
    },
}

/// The queue can reach the memory, and the place is inside it. If the place is empty, it is
/// `Bytes`.
pub struct HostCopy<'a> {
    pub queue: Queue,
    pub memory: &'a Memory,
    pub place: Place,
    pub direction: Direction,
}

impl HostCopy<'_> {
    /// Copies, and waits for that and for the queue's other work.
    ///
    /// # Safety
    /// `host` has all the bytes of the place. For a copy to the host they may be written, and no
    /// other thread uses them.
    pub unsafe fn run(&self, host: *mut c_void) -> Result<()> {
        if self.is_empty() {
            return self.queue.finish();
        }
        let turn = self.take_turn()?;
        let unsliced = self.memory.root().keep_unsliced();
        let no_release = unsliced
            .is_none()
            .then(|| self.queue.context().keep_slices())
            .flatten();
        // Under that lock the call must not block, so there only the `finish` below does.
        let blocks = no_release.is_none();
        let queue = self.queue.handle();
        let copied = self.pieces().try_for_each(|(piece, host_offset)| {
            let host = host.wrapping_byte_add(host_offset);
            let copy = |event| {
                // SAFETY: the caller vouches for `host`, the copy ends before we return, and it is
                // our turn.
                let call = |api: &Api| unsafe { self.enqueue(api, &piece, blocks, host, event) };
                check_status(self.function(), queue.call_and_wait(call))
            };
            // SAFETY: `copy` queues a command there.
            unsafe { queue.record(|| Some(self.work(&piece)), ptr::null_mut(), copy) }
        });
        drop((unsliced, no_release));
        // SAFETY: it is the turn's queue and memory.
        let copied = copied.and_then(|()| unsafe { turn.write_back(&self.queue) });
        // A blocking write may return before the memory has changed, and a failed copy, or any on
        // Rusticl, before the driver has let go of the host's memory.
        let may_be_running = !blocks || queue.handle.driver().quirks().finish_misses_flushed_work;
        let finished = match may_be_running {
            true => self.finish_even_without_memory(),
            false => self.queue.finish(),
        };
        match finished {
            // NVIDIA's copy says only that it is out of resources.
            Err(error) if error.kind() == ErrorKind::KernelFault => return Err(error),
            finished => copied.and(finished)?,
        }
        turn.end_earlier_commands();
        Ok(())
    }

    /// The driver has borrowed memory, so we cannot return while it may still use that. A wait that
    /// fails for lack of host memory has left the queue running.
    fn finish_even_without_memory(&self) -> Result<()> {
        for _ in 0..100 {
            match self.queue.finish() {
                Err(error) if error.code() == Some(ErrorCode::OUT_OF_HOST_MEMORY) => {
                    thread::sleep(Duration::from_millis(100));
                }
                finished => return finished,
            }
        }
        eprintln!("opencl-program: the driver has had no memory to wait for a copy for 10 s");
        process::abort()
    }

    /// The place in the pieces that every driver takes, each with where it starts on the host.
    fn pieces(&self) -> impl Iterator<Item = (Place, usize)> {
        let Place::Rows(rows) = &self.place else {
            return Some((self.place.clone(), 0)).into_iter().chain(Vec::new());
        };
        let [row_bytes, height, _] = rows.size;
        let rows_at_once = if rows.span.start % rows.pitch + row_bytes > rows.pitch {
            // A slice has shifted the rows, so that they are no rectangle of the whole buffer.
            0
        } else if rows.span.end.next_multiple_of(rows.pitch) > self.memory.bytes {
            // NVIDIA refuses a rectangle if the buffer ends before its last row's padding does.
            height - 1
        } else {
            height
        };
        let rectangle = Rows {
            size: [row_bytes, rows_at_once, 1],
            ..rows.clone()
        };
        let single_row = |row: usize| {
            let start = rows.span.start + row * rows.pitch;
            (
                Place::Bytes(start..start + row_bytes),
                row * rows.host_pitch,
            )
        };
        let first = (rows_at_once > 0).then_some((Place::Rows(rectangle), 0));
        let single_rows = Vec::from_iter((rows_at_once..height).map(single_row));
        first.into_iter().chain(single_rows)
    }

    pub(super) fn take_turn(&self) -> Result<Turn> {
        let kind = match self.direction {
            Direction::ToHost => ClaimKind::Read,
            Direction::ToDevice => ClaimKind::Write,
        };
        self.queue.take_turn([match &self.place {
            Place::Bytes(bytes) | Place::Rows(Rows { span: bytes, .. }) => {
                self.memory.claim(kind, bytes.clone())
            }
            Place::Pixels { .. } => self.memory.claim_all(kind),
        }])
    }

    /// Queues the copy.
    ///
    /// # Safety
    /// `turn` is ours, and `host` is as for [`run`](Self::run) until the copy has ended. After an
    /// error, that may be as late as the end of the queue's work.
    pub(super) unsafe fn start(&self, turn: &Turn, host: *mut c_void) -> Result<Event> {
        if self.is_empty() {
            return self.queue.marker();
        }
        // SAFETY: the caller vouches for the turn and for `host`.
        let copy = |api: &Api, event| unsafe { self.enqueue(api, &self.place, false, host, event) };
        let work = Some(self.work(&self.place));
        // SAFETY: `copy` queues a command there.
        let event = unsafe { self.queue.enqueue_with_event(self.function(), work, copy) }?;
        // SAFETY: it is the turn's queue and memory.
        Ok(unsafe { turn.write_back(&self.queue) }?.unwrap_or(event))
    }

    /// What the timeline shows for a piece.
    fn work(&self, piece: &Place) -> Work {
        let bytes = match piece {
            Place::Bytes(bytes) => bytes.len(),
            Place::Rows(rows) => rows.size.iter().product(),
            Place::Pixels {
                region,
                pixel_bytes,
            } => region.pixel_count() * pixel_bytes,
        };
        match self.direction {
            Direction::ToHost => Work::transfer("read", Route::ToHost, bytes),
            Direction::ToDevice => Work::transfer("write", Route::ToDevice, bytes),
        }
    }

    fn is_empty(&self) -> bool {
        matches!(&self.place, Place::Bytes(bytes) if bytes.is_empty())
    }

    fn function(&self) -> &'static str {
        match (&self.place, self.direction) {
            (Place::Bytes(_), Direction::ToHost) => "clEnqueueReadBuffer",
            (Place::Bytes(_), Direction::ToDevice) => "clEnqueueWriteBuffer",
            (Place::Rows(_), Direction::ToHost) => "clEnqueueReadBufferRect",
            (Place::Rows(_), Direction::ToDevice) => "clEnqueueWriteBufferRect",
            (Place::Pixels { .. }, Direction::ToHost) => "clEnqueueReadImage",
            (Place::Pixels { .. }, Direction::ToDevice) => "clEnqueueWriteImage",
        }
    }

    /// # Safety
    /// As for [`start`](Self::start), and `place` is a piece of ours that is not empty. `event` is
    /// null or writable.
    #[rustfmt::skip]
    unsafe fn enqueue(
        &self, api: &Api, place: &Place, blocks: bool, host: *mut c_void, event: *mut RawHandle,
    ) -> i32 {
        let (queue, memory, blocks) = (self.queue.as_raw(), self.memory.handle.raw(), blocks.into());
        // A pitch of 0 means no padding.
        let (no_pitch, no_events, start) = (0, ptr::null(), [0; 3]);
        let origin_of = |rows: &Rows| [rows.span.start % rows.pitch, rows.span.start / rows.pitch, 0];
        match (place, self.direction) {
            // SAFETY: the place is inside the memory, and the caller vouches for the rest.
            (Place::Bytes(bytes), Direction::ToHost) => unsafe {
                api.clEnqueueReadBuffer(
                    queue, memory, blocks, bytes.start, bytes.len(), host, 0, no_events, event,
                )
            },
            // SAFETY: as above.
            (Place::Bytes(bytes), Direction::ToDevice) => unsafe {
                api.clEnqueueWriteBuffer(
                    queue, memory, blocks, bytes.start, bytes.len(), host, 0, no_events, event,
                )
            },
            // SAFETY: as above. Each pitch is at least a row's length.
            (Place::Rows(rows), Direction::ToHost) => unsafe {
                api.clEnqueueReadBufferRect(
                    queue, memory, blocks, origin_of(rows).as_ptr(), start.as_ptr(), rows.size.as_ptr(),
                    rows.pitch, no_pitch, rows.host_pitch, no_pitch, host, 0, no_events, event,
                )
            },
            // SAFETY: as above.
            (Place::Rows(rows), Direction::ToDevice) => unsafe {
                api.clEnqueueWriteBufferRect(
                    queue, memory, blocks, origin_of(rows).as_ptr(), start.as_ptr(), rows.size.as_ptr(),
                    rows.pitch, no_pitch, rows.host_pitch, no_pitch, host, 0, no_events, event,
                )
            },
            // SAFETY: the region is inside the image, and the caller vouches for the rest.
            (Place::Pixels { region: Region { origin, size }, .. }, Direction::ToHost) => unsafe {
                api.clEnqueueReadImage(
                    queue, memory, blocks, origin.as_ptr(), size.as_ptr(), no_pitch, no_pitch, host,
                    0, no_events, event,
                )
            },
            // SAFETY: as above.
            (Place::Pixels { region: Region { origin, size }, .. }, Direction::ToDevice) => unsafe {
                api.clEnqueueWriteImage(
                    queue, memory, blocks, origin.as_ptr(), size.as_ptr(), no_pitch, no_pitch, host,
                    0, no_events, event,
                )
            },
        }
    }
}
