//! Two galaxies pass each other, in `float` and in `double` from one source and one function.
//!
//! `Body` and the kernels' arguments are declared only in OpenCL C. `kernels.rs` is what
//! `clprog bindings` made of them. The device's energy is checked against the host's, and must be
//! the same at the end as at the start.
//!
//! `cargo run --example nbody [FILE]` draws the stars' paths in `FILE`, or `nbody.png`.

mod kernels;

use kernels::nbody::{AdvanceArgs, Body, DriftArgs, EnergyArgs, Kernels, Real, TILE};
use opencl_program::{Buffer, Context, LocalArray, Queue, device_info};
use std::error::Error;
use std::f64::consts::PI;
use std::path::Path;

const STARS: usize = 512;
const STEPS: usize = 400;
const DT: f64 = 0.01;
const SOFTENING: f64 = 0.1;
/// How much of the energy the steps themselves may gain or lose.
const MAX_DRIFT: f64 = 1e-3;
const WIDTH: usize = 768;
const HEIGHT: usize = 512;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A body in the host's own terms, whatever the device's precision.
#[derive(Clone, Copy)]
struct Star {
    mass: f64,
    position: [f64; 4],
    velocity: [f64; 4],
    galaxy: u8,
}

/// The stars after each step, and the device's figure for their energy after the last.
struct Run {
    frames: Vec<Vec<Star>>,
    energy: f64,
}

/// `R` is what `REAL` is in the kernels.
fn simulate<R: Real>(queue: &Queue, stars: &[Star]) -> Result<Run> {
    let to_body = |star: &Star| Body {
        mass: R::from_f64(star.mass),
        position: star.position.map(R::from_f64),
        velocity: star.velocity.map(R::from_f64),
        galaxy: star.galaxy,
        ..Default::default()
    };
    let to_star = |body: Body<R>| Star {
        mass: body.mass.to_f64(),
        position: body.position.map(R::to_f64),
        velocity: body.velocity.map(R::to_f64),
        galaxy: body.galaxy,
    };
    let context = queue.context();
    let kernels = Kernels::<R>::build(context)?;
    let bodies: Vec<Body<R>> = stars.iter().map(to_body).collect();
    let bodies = Buffer::from_slice(context, &bodies)?;

    let kick = AdvanceArgs {
        bodies: &bodies,
        dt: R::from_f64(DT),
        softening: R::from_f64(SOFTENING),
    };
    let half_step = DriftArgs {
        bodies: &bodies,
        dt: R::from_f64(DT / 2.0),
    };
    let mut frames = Vec::new();
    for _ in 0..STEPS {
        // SAFETY: each work-item has a body, and touches only that one.
        unsafe { kernels.drift(queue, STARS, half_step) }?;
        // SAFETY: each work-item has a body. It writes its velocity, which no other reads.
        unsafe { kernels.advance(queue, STARS, kick) }?;
        // SAFETY: as for the first half.
        unsafe { kernels.drift(queue, STARS, half_step) }?;
        frames.push(queue.read(&bodies)?.into_iter().map(to_star).collect());
    }

    let sums = Buffer::zeroed(context, STARS / TILE as usize)?;
    let args = EnergyArgs {
        bodies: &bodies,
        softening: R::from_f64(SOFTENING),
        tile: LocalArray::new(TILE as usize),
        sums: &sums,
    };
    // SAFETY: each work-item has a body and a place in the tile, and each group has a sum.
    unsafe { kernels.energy(queue, STARS, args) }?;
    let energy = queue.read(&sums)?.into_iter().map(R::to_f64).sum();
    Ok(Run { frames, energy })
}

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).unwrap_or("nbody.png".into());
    let context = Context::for_default_device()?;
    let device = context.device();
    let queue = Queue::new(&context, device)?;
    println!("device: {}", device.name());

    let stars = two_galaxies();
    let run = simulate::<f32>(&queue, &stars)?;
    verify("float", &stars, &run, 1e-5)?;
    if device.info(device_info::DoubleFpConfig)?.is_empty() {
        println!("double: this device has none");
    } else {
        let run = simulate::<f64>(&queue, &stars)?;
        verify("double", &stars, &run, 1e-12)?;
    }
    draw(&run.frames, path.as_ref())?;
    println!("wrote {}", path.display());
    Ok(())
}

/// Each has a heavy centre, and light stars on circles around it.
fn two_galaxies() -> Vec<Star> {
    let star = |index: usize| {
        let side = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
        let rank = (index / 2) as f64;
        let is_centre = index < 2;
        let radius = if is_centre { 0.0 } else { 0.2 + rank / 400.0 };
        let speed = radius / radius.hypot(SOFTENING).powf(1.5);
        let (sin, cos) = (rank * PI * (3.0 - 5.0_f64.sqrt())).sin_cos();
        Star {
            mass: if is_centre { 1.0 } else { 1e-4 },
            position: [
                radius * cos - 1.6 * side,
                radius * sin - 0.8 * side,
                0.0,
                0.0,
            ],
            velocity: [0.45 * side - speed * sin, speed * cos, 0.0, 0.0],
            galaxy: (index % 2) as u8,
        }
    };
    (0..STARS).map(star).collect()
}

/// `rounding` is how far the device's sum may be from the host's, as a part of it.
fn verify(precision: &str, start: &[Star], run: &Run, rounding: f64) -> Result<()> {
    let before = energy_of(start);
    let after = energy_of(&run.frames[STEPS - 1]);
    println!("{precision}: energy {before:.7} at the start, {after:.7} at the end");
    let is_near = |value: f64, expected: f64, part: f64| (value / expected - 1.0).abs() <= part;
    if !is_near(run.energy, after, rounding) {
        return Err(format!("the device finds an energy of {}", run.energy).into());
    }
    if !is_near(after, before, MAX_DRIFT) {
        return Err("the energy was not conserved".into());
    }
    Ok(())
}

fn energy_of(stars: &[Star]) -> f64 {
    let squared_distance =
        |a: [f64; 4], b: [f64; 4]| (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>();
    let mut energy = 0.0;
    for (index, star) in stars.iter().enumerate() {
        energy += star.mass * squared_distance(star.velocity, [0.0; 4]) / 2.0;
        for other in &stars[..index] {
            let squared = squared_distance(star.position, other.position) + SOFTENING.powi(2);
            energy -= star.mass * other.mass / squared.sqrt();
        }
    }
    energy
}

/// Each frame adds a little light where its stars are, and later ones add more.
fn draw(frames: &[Vec<Star>], path: &Path) -> Result<()> {
    const COLOURS: [[f64; 3]; 2] = [[1.0, 0.6, 0.25], [0.3, 0.6, 1.0]];
    const PIXELS_PER_UNIT: f64 = 130.0;
    let mut light = vec![[0.0; 3]; WIDTH * HEIGHT];
    for (step, stars) in frames.iter().enumerate() {
        let strength = 0.05 + (step as f64 / STEPS as f64).powi(20);
        for star in stars {
            let x = WIDTH as f64 / 2.0 + star.position[0] * PIXELS_PER_UNIT;
            let y = HEIGHT as f64 / 2.0 - star.position[1] * PIXELS_PER_UNIT;
            if (0.0..WIDTH as f64).contains(&x) && (0.0..HEIGHT as f64).contains(&y) {
                let pixel = &mut light[y as usize * WIDTH + x as usize];
                for (channel, colour) in pixel.iter_mut().zip(COLOURS[usize::from(star.galaxy)]) {
                    *channel += strength * colour;
                }
            }
        }
    }
    let to_byte = |light: &f64| (255.0 * (1.0 - (-2.0 * light).exp())) as u8;
    let bytes: Vec<u8> = light.as_flattened().iter().map(to_byte).collect();

    let mut encoder = png::Encoder::new(std::fs::File::create(path)?, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    Ok(writer.finish()?)
}
