//! A chain of image filters: blur a noisy picture, find its edges, and draw them in ink.
//!
//! One [`Batch`] builds all the kernels, with a blur for each tile size. The fastest blur is used,
//! and every pixel of the result is checked against the same filters in Rust.
//!
//! `cargo run --example filters [FILE]` writes `FILE`, or `filters.png`.

use opencl_program::{
    Batch, Buffer, Context, Kernel, ProgramBuilder, Queue, Timing, WorkSize, Worker, device_info,
};
use std::error::Error;
use std::path::Path;

const WIDTH: usize = 384;
const HEIGHT: usize = 256;
/// Sides of the blur's work-group to try. Each divides `WIDTH` and `HEIGHT`.
const TILES: [usize; 4] = [1, 4, 8, 16];
const RADIUS: isize = 2;
const STRENGTH: f32 = 10.0;

/// A `float4` of red, green, blue and alpha.
type Pixel = [f32; 4];

fn main() -> Result<(), Box<dyn Error>> {
    // Lets the batch compile in several processes.
    Worker::init();
    let path = std::env::args_os()
        .nth(1)
        .unwrap_or_else(|| "filters.png".into());
    let context = Context::for_default_device()?;
    let device = context.device();
    let queue = Queue::new(&context, device)?;
    println!("device: {}", device.name());

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/kernels/filters");
    let shared = ProgramBuilder::new().include_dir(folder.join("include"));
    let shared = shared.defines([("WIDTH", WIDTH), ("HEIGHT", HEIGHT)]);
    let builder = |file: &str| shared.clone().file(folder.join(file));
    let largest_group = device.info(device_info::MaxWorkGroupSize)?;
    let tiles: Vec<usize> = TILES
        .into_iter()
        .filter(|tile| tile * tile <= largest_group)
        .collect();
    let mut builders = vec![builder("edges.cl"), builder("ink.cl")];
    builders.extend(tiles.iter().map(|tile| {
        builder("blur.cl")
            .define("RADIUS", RADIUS)
            .define("TILE", tile)
    }));
    let programs = Batch::new()
        .build(&context, &builders)
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    let (edges, ink) = (programs[0].kernel("edges")?, programs[1].kernel("ink")?);

    let picture = paint();
    let input = Buffer::from_slice(&context, &picture)?;
    let mut trials = Vec::new();
    for (&tile, program) in tiles.iter().zip(&programs[2..]) {
        let (timing, blurred) = time_blur(&queue, &program.kernel("blur")?, tile, &input)?;
        println!("blur with TILE={tile}: {timing}");
        trials.push((timing.median(), tile, blurred));
    }
    let (_, tile, blurred) = trials
        .into_iter()
        .min_by_key(|(time, ..)| *time)
        .ok_or("no tile fits the device")?;

    let slopes = Buffer::<f32>::zeroed(&context, WIDTH * HEIGHT)?;
    let output = Buffer::<[u8; 4]>::zeroed(&context, WIDTH * HEIGHT)?;
    // SAFETY: both buffers hold a whole picture, reads are clamped to it, and each work-item writes
    // its own pixel.
    unsafe { queue.launch(&edges, [WIDTH, HEIGHT], &[&blurred, &slopes]) }?;
    // SAFETY: the three buffers hold a whole picture, and each work-item touches only its own
    // pixel.
    unsafe {
        queue.launch(
            &ink,
            [WIDTH, HEIGHT],
            &[&blurred, &slopes, &STRENGTH, &output],
        )
    }?;
    let result = queue.read(&output)?;

    // The device may round differently, by one step.
    for (i, (got, expected)) in result.iter().zip(filter_on_host(&picture)).enumerate() {
        if got
            .iter()
            .zip(expected)
            .any(|(got, expected)| got.abs_diff(expected) > 1)
        {
            return Err(format!(
                "pixel ({}, {}) is {got:?}, not {expected:?}",
                i % WIDTH,
                i / WIDTH
            )
            .into());
        }
    }

    let mut encoder = png::Encoder::new(std::fs::File::create(&path)?, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(result.as_flattened())?;
    writer.finish()?;
    println!(
        "chose TILE={tile}, verified {} pixels, and wrote {}",
        result.len(),
        path.display()
    );
    Ok(())
}

/// How long the blur takes, and the blurred picture.
fn time_blur(
    queue: &Queue,
    blur: &Kernel,
    tile: usize,
    input: &Buffer<Pixel>,
) -> opencl_program::Result<(Timing, Buffer<Pixel>)> {
    let output = Buffer::zeroed(queue.context(), input.len())?;
    let size = WorkSize::grouped([WIDTH, HEIGHT], [tile, tile]);
    let launch = queue.launch_builder(blur, size).arg(input).arg(&output);
    // SAFETY: both buffers hold a whole picture, reads are clamped to it, and each work-item writes
    // its own pixel. The group is the kernel's tile, which needs at most 6400 bytes of local
    // memory.
    let timing = unsafe { launch.time(3) }?;
    Ok((timing, output))
}

/// A sun over hills, with grain for the blur to remove.
fn paint() -> Vec<Pixel> {
    each_pixel(|x, y| {
        let grain = ((x * 7919 + y * 104_729) % 1009).pow(2) % 1009;
        let (x, y) = (x as f32, y as f32);
        let colour = if y > 170.0 + 25.0 * (x / 45.0).sin() {
            [0.2, 0.45, 0.2]
        } else if (x - 270.0).hypot(y - 110.0) < 60.0 {
            [0.95, 0.9, 0.3]
        } else {
            [0.3 + y / 400.0, 0.6, 0.9]
        };
        let [red, green, blue] = colour.map(|value| value + (grain as f32 / 1009.0 - 0.5) * 0.06);
        [red, green, blue, 1.0]
    })
}

/// What the three kernels should make of `picture`.
fn filter_on_host(picture: &[Pixel]) -> Vec<[u8; 4]> {
    let blurred = each_pixel(|x, y| {
        let mut sum = [0.0; 3];
        for dy in -RADIUS..=RADIUS {
            for dx in -RADIUS..=RADIUS {
                let pixel = picture[pixel_at(x + dx, y + dy)];
                sum = [sum[0] + pixel[0], sum[1] + pixel[1], sum[2] + pixel[2]];
            }
        }
        sum.map(|sum| sum / (2 * RADIUS + 1).pow(2) as f32)
    });
    let luma: Vec<f32> = blurred
        .iter()
        .map(|[r, g, b]| 0.2126 * r + 0.7152 * g + 0.0722 * b)
        .collect();
    each_pixel(|x, y| {
        let across = luma[pixel_at(x + 1, y)] - luma[pixel_at(x - 1, y)];
        let down = luma[pixel_at(x, y + 1)] - luma[pixel_at(x, y - 1)];
        let shade = (1.0 - STRENGTH * across.hypot(down)).max(0.0);
        let [red, green, blue] =
            blurred[pixel_at(x, y)].map(|value| (value * shade * 255.0).round() as u8);
        [red, green, blue, 255]
    })
}

/// The value of `pixel` at each `(x, y)`, row after row.
fn each_pixel<T>(pixel: impl Fn(isize, isize) -> T) -> Vec<T> {
    (0..WIDTH * HEIGHT)
        .map(|i| pixel((i % WIDTH) as isize, (i / WIDTH) as isize))
        .collect()
}

/// As in `picture.h`.
fn pixel_at(x: isize, y: isize) -> usize {
    y.clamp(0, HEIGHT as isize - 1) as usize * WIDTH + x.clamp(0, WIDTH as isize - 1) as usize
}
