//! Tunes a tiled matrix product, and verifies it. A second run starts from the stored winner.
//!
//! `cargo run --release -p opencl-program --example tune`, with `-- again` to search anew.

use indicatif::{ProgressBar, ProgressStyle};
use opencl_program::tune::{SearchProgress, Variant};
use opencl_program::{Buffer, Context, ProgramBuilder, Queue, Result, Tuner, WorkSize, Worker};

/// The matrices are N by N.
const N: usize = 256;

fn main() -> Result<()> {
    Worker::init();
    let context = Context::for_default_device()?;
    let queue = Queue::new(&context, context.device())?;
    let matrix = Buffer::from_slice(&context, &numbers())?;
    let square = Buffer::<f32>::zeroed(&context, N * N)?;
    let expected = square_on_host(&numbers());
    let n = N as i32;
    let source = ProgramBuilder::new().source("matmul.cl", include_str!("kernels/matmul.cl"));

    let tuned = Tuner::new(source.define("UNROLL", 8))
        .define("TILE", [4, 8, 16, 32])
        .define("WORK", [1, 4, 8])
        .define("PAD", [0, 1])
        .filter(|variant| Ok(variant.number("WORK")? <= variant.number("TILE")?))
        .key(N)
        .retune(std::env::args().any(|argument| argument == "again"))
        .on_progress(progress_bar())
        .tune(&queue, |trial| {
            let kernel = trial.program().kernel("matmul")?;
            let launch = queue.launch_builder(&kernel, work_size(trial.variant())?);
            let launch = launch.arg(&n).arg(&matrix).arg(&matrix).arg(&square);
            queue.fill(&square, .., 0.0)?;
            // SAFETY: the tiles cover the matrices exactly, and each value has one writer.
            let timing = unsafe { launch.time(trial.runs()) }?;
            if queue.read(&square)? != expected {
                return Err(trial.reject("the product differs from the host's"));
            }
            Ok(timing.median())
        })?;

    match tuned.report() {
        Some(report) => println!("{report}"),
        None => println!("the winner was stored"),
    }
    let kernel = tuned.program().kernel("matmul")?;
    let size = work_size(tuned.variant())?;
    queue.fill(&square, .., 0.0)?;
    // SAFETY: as above.
    unsafe { queue.launch(&kernel, size, &[&n, &matrix, &matrix, &square]) }?;
    assert!(queue.read(&square)? == expected, "the product is wrong");
    println!("{} on {}: verified", tuned.variant(), context.device());
    Ok(())
}

fn work_size(variant: &Variant) -> Result<WorkSize> {
    let tile = variant.number("TILE")?;
    let work = variant.number("WORK")?;
    Ok(WorkSize::grouped([N, N / work], [tile, tile / work]))
}

fn progress_bar() -> impl FnMut(SearchProgress) {
    let style = ProgressStyle::with_template("{msg:>9} [{bar:40}] {pos}/{len}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is right"));
    move |progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.finished as u64);
        bar.set_message(progress.stage.to_string());
    }
}

/// Small whole numbers, whose sums are exact in any order.
fn numbers() -> Vec<f32> {
    (0..N * N).map(|index| (index % 7) as f32 - 3.0).collect()
}

fn square_on_host(matrix: &[f32]) -> Vec<f32> {
    let value = |index: usize| {
        let row = &matrix[index / N * N..][..N];
        let column = matrix[index % N..].iter().step_by(N);
        row.iter().zip(column).map(|(a, b)| a * b).sum()
    };
    (0..N * N).map(value).collect()
}
