//! One kernel over a stream of frames, up and down, beside `tests/bench/stream.c`.

use crate::median;
use opencl_program::{Buffer, BufferAccess, Context, HostBuffer, Kernel, Queue, Result};
use opencl_tests::{stdout_of, uncached};
use std::collections::VecDeque;
use std::env;
use std::process::Command;
use std::time::Instant;

const SOURCE: &str = "kernel void k(global const int *in, global int *out) { size_t i = get_global_id(0); out[i] = in[i] + 1; }";
const LANES: usize = 3;
const SIZES: [(&str, usize); 3] = [
    ("32 MiB", 32 << 20),
    ("4 MiB", 4 << 20),
    ("256 KiB", 256 << 10),
];
/// `blocking` uses ordinary memory, and `pinned` is the same with pinned memory.
const WAYS: [&str; 4] = ["blocking", "pinned", "overlapped", "mapped"];
/// About how long one timed run lasts.
const SECONDS: f64 = 0.3;

/// Prints each way's GB/s, as the median of `runs` processes that take turns.
pub fn run(runs: usize) {
    let own = env::current_exe().unwrap();
    let platform = stdout_of(Command::new(&own).arg("platform"));
    println!("{}, in GB/s of input", platform.trim());
    let rate = |is_ours: bool, way: &str, bytes: usize, frames: usize| -> f64 {
        let mut command = Command::new(if is_ours {
            own.clone()
        } else {
            own.with_file_name("stream")
        });
        command.args(is_ours.then_some("stream-once")).args([
            way,
            &bytes.to_string(),
            &frames.to_string(),
        ]);
        stdout_of(command.env("BENCH_PLATFORM", platform.trim()))
            .trim()
            .parse()
            .unwrap()
    };
    for (label, bytes) in SIZES {
        println!("{label}");
        let mut best = [0.0_f64; 2];
        for way in WAYS.into_iter().chain(["roles"]) {
            let frames =
                (rate(false, way, bytes, 12) * 1e9 * SECONDS / bytes as f64) as usize + LANES;
            let sides: &[bool] = if WAYS.contains(&way) {
                &[false, true]
            } else {
                &[false]
            };
            let turns = Vec::from_iter((0..runs).map(|_| {
                Vec::from_iter(
                    sides
                        .iter()
                        .map(|&is_ours| rate(is_ours, way, bytes, frames)),
                )
            }));
            let rates = Vec::from_iter(
                (0..sides.len()).map(|side| median(turns.iter().map(|turn| turn[side]).collect())),
            );
            for (best, rate) in best.iter_mut().zip(&rates) {
                *best = best.max(*rate);
            }
            match rates[..] {
                [c, ours] => println!("  {way:<12}C {c:6.2}   ours {ours:6.2}   {:.2}", ours / c),
                _ => println!("  {way:<12}C {:6.2}", rates[0]),
            }
        }
        println!("  our best over C's best: {:.2}", best[1] / best[0]);
    }
}

struct Lane {
    queue: Queue,
    kernel: Kernel,
    input: Buffer<i32>,
    output: Buffer<i32>,
}

/// Our contestant. It prints its rate.
pub fn once(way: &str, bytes: usize, frames: usize) -> Result<()> {
    let context = Context::for_default_device()?;
    let kernel = uncached()
        .source("k.cl", SOURCE)
        .build(&context)?
        .kernel("k")?;
    let len = bytes / size_of::<i32>();
    let buffer = |access| Buffer::builder(&context).access(access).filled(len, 1);
    let (mut lanes, mut pinned) = (Vec::new(), VecDeque::new());
    for _ in 0..LANES {
        lanes.push(Lane {
            queue: Queue::new(&context, context.device())?,
            kernel: kernel.clone(),
            input: buffer(BufferAccess::ReadOnly)?,
            output: buffer(BufferAccess::WriteOnly)?,
        });
        pinned.push_back((
            HostBuffer::filled(&context, len, 1)?,
            HostBuffer::filled(&context, len, 1)?,
        ));
    }
    let (mut up, mut down) = (vec![1; len], vec![1; len]);
    let mut stream = |frames: usize| match (way, pinned.front_mut()) {
        ("blocking", _) => lanes[0].blocking(&mut up, &mut down, frames),
        ("pinned", Some((up, down))) => lanes[0].blocking(up, down, frames),
        ("mapped", _) => lanes[0].mapped(frames),
        _ => overlapped(&lanes, &mut pinned, frames),
    };
    stream(4 * LANES)?;
    let start = Instant::now();
    stream(frames)?;
    println!(
        "{}",
        (bytes * frames) as f64 / start.elapsed().as_secs_f64() / 1e9
    );
    Ok(())
}

impl Lane {
    fn launch(&self) -> Result<()> {
        // SAFETY: each work-item has its own elements, and only this queue has the buffers.
        unsafe {
            self.queue
                .launch(&self.kernel, self.input.len(), &[&self.input, &self.output])
        }
    }

    fn blocking(&self, up: &mut [i32], down: &mut [i32], frames: usize) -> Result<()> {
        for frame in 0..frames as i32 {
            up[0] = frame;
            self.queue.write(&self.input, 0, up)?;
            self.launch()?;
            self.queue.read_into(&self.output, 0, down)?;
            assert_eq!(down[0], frame + 1);
        }
        Ok(())
    }

    fn mapped(&self, frames: usize) -> Result<()> {
        for frame in 0..frames as i32 {
            self.queue.map_mut(&self.input, ..)?[0] = frame;
            self.launch()?;
            assert_eq!(self.queue.map(&self.output, ..)?[0], frame + 1);
        }
        Ok(())
    }
}

fn overlapped(
    lanes: &[Lane],
    free: &mut VecDeque<(HostBuffer<i32>, HostBuffer<i32>)>,
    frames: usize,
) -> Result<()> {
    let mut under_way = VecDeque::new();
    let mut started = 0;
    loop {
        while started < frames
            && let Some((mut up, down)) = free.pop_front()
        {
            let lane = &lanes[started % LANES];
            up[0] = started as i32;
            let upload = lane.queue.start_write(&lane.input, 0, up)?;
            lane.launch()?;
            under_way.push_back((upload, lane.queue.start_read(&lane.output, 0, down)?));
            started += 1;
        }
        let Some((upload, download)) = under_way.pop_front() else {
            return Ok(());
        };
        let (down, up) = (download.wait()?, upload.wait()?);
        assert_eq!(down[0], up[0] + 1);
        free.push_back((up, down));
    }
}
