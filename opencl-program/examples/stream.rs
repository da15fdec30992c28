//! Streams frames through a filter, so that uploads, kernels and downloads overlap.
//!
//! Three frames are under way at once, each in a lane with its own queue and buffers. While one
//! lane uploads, another can run its kernel and the third download.

use opencl_program::{
    Buffer, BufferAccess, Context, HostBuffer, Kernel, ProgramBuilder, Queue, Result, Transfer,
};
use std::collections::VecDeque;
use std::time::Instant;

/// A frame is 4 MiB.
const VALUES: usize = 1 << 20;
const FRAMES: u32 = 240;
const LANES: usize = 3;

const SOURCE: &str = "kernel void smooth(global const uint *in, global uint *out, uint offset) {
    size_t i = get_global_id(0), last = get_global_size(0) - 1;
    out[i] = (in[i ? i - 1 : 0] + 2 * in[i] + in[min(i + 1, last)]) / 4 + offset;
}";

/// The same on the host.
fn smooth(frame: &[u32], i: usize, offset: u32) -> u32 {
    (frame[i.saturating_sub(1)] + 2 * frame[i] + frame[(i + 1).min(VALUES - 1)]) / 4 + offset
}

/// What one frame needs on the device.
struct Lane {
    queue: Queue,
    input: Buffer<u32>,
    output: Buffer<u32>,
}

/// A frame that is under way. Its transfers own the host's memory until they have ended.
struct Frame {
    number: u32,
    lane: Lane,
    upload: Transfer<HostBuffer<u32>>,
    download: Transfer<HostBuffer<u32>>,
}

impl Lane {
    fn new(context: &Context) -> Result<Self> {
        let buffer = |access| Buffer::builder(context).access(access).zeroed(VALUES);
        Ok(Self {
            queue: Queue::new(context, context.device())?,
            input: buffer(BufferAccess::ReadOnly)?,
            output: buffer(BufferAccess::WriteOnly)?,
        })
    }

    /// Queues a frame's three steps, and waits for none of them.
    fn start(
        self,
        kernel: &Kernel,
        number: u32,
        source: HostBuffer<u32>,
        result: HostBuffer<u32>,
    ) -> Result<Frame> {
        let upload = self.queue.start_write(&self.input, 0, source)?;
        // SAFETY: each work-item reads inside `input` and writes its own element, and no other
        // queue has these buffers.
        unsafe {
            self.queue
                .launch(kernel, VALUES, &[&self.input, &self.output, &number])
        }?;
        let download = self.queue.start_read(&self.output, 0, result)?;
        Ok(Frame {
            number,
            lane: self,
            upload,
            download,
        })
    }
}

fn main() -> Result<()> {
    let context = Context::for_default_device()?;
    let program = ProgramBuilder::new()
        .source("smooth.cl", SOURCE)
        .build(&context)?;
    let kernel = program.kernel("smooth")?;

    let mut under_way = VecDeque::new();
    for number in 0..LANES as u32 {
        let mut source = HostBuffer::zeroed(&context, VALUES)?;
        for (value, i) in source.iter_mut().zip(0_u32..) {
            *value = i.wrapping_mul(2_654_435_761 + number) >> 20;
        }
        let result = HostBuffer::zeroed(&context, VALUES)?;
        under_way.push_back(Lane::new(&context)?.start(&kernel, number, source, result)?);
    }

    let mut start = Instant::now();
    while let Some(frame) = under_way.pop_front() {
        let result = frame.download.wait()?;
        let mut source = frame.upload.wait()?;
        // The host checks far more slowly than a GPU streams. So it checks the first frames in
        // full, and then starts the clock and takes samples.
        let is_early = frame.number < LANES as u32;
        for i in (0..VALUES).step_by(if is_early { 1 } else { 16_381 }) {
            assert_eq!(
                result[i],
                smooth(&source, i, frame.number),
                "frame {}, value {i}",
                frame.number
            );
        }
        if is_early {
            start = Instant::now();
        }
        let next = frame.number + LANES as u32;
        if next < FRAMES {
            // A camera or a decoder would write the next frame here.
            source[0] = next;
            under_way.push_back(frame.lane.start(&kernel, next, source, result)?);
        }
    }

    let bytes = f64::from(FRAMES - LANES as u32) * size_of::<[u32; VALUES]>() as f64;
    let rate = bytes / start.elapsed().as_secs_f64() / 1e9;
    println!(
        "{FRAMES} frames on {}: verified, at {rate:.1} GB/s each way",
        context.device()
    );
    Ok(())
}
