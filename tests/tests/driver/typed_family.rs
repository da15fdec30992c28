//! One generated module for the 72 combinations of `tests/typed/kernels/flow.cl`.

use crate::typed::generated::flow::{
    BuildFloorArgs, CollideArgs, DIRECTIONS, Kernels, MeasureArgs, Real, Summary, WarmArgs,
};
use crate::typed::generated::sparse;
use crate::{assert_refused, has_doubles, queue};
use opencl_program::tune::{Outcome, Trial};
use opencl_program::{Batch, Buffer, BuildOptions, Cache, ErrorKind, Queue, Result, Tuner, Varies};
use opencl_tests::{Folder, assert_has, assert_kind, need, unsupported};

const CELLS: usize = 8;

fn cells<R: Real>(queue: &Queue) -> Buffer<R> {
    let values: Vec<R> = (1..=CELLS).map(|value| R::from_f64(value as f64)).collect();
    Buffer::from_slice(queue.context(), &values).unwrap()
}

/// With every switch off.
fn doubling<R: Real>(cells: &Buffer<R>) -> CollideArgs<'_, R> {
    CollideArgs {
        cells,
        pull: None,
        walls: None,
        rate: R::from_f64(2.0),
        heat: None,
    }
}

/// Runs each kernel that this combination has, and compares with the same steps on the host.
fn launch_and_verify<R: Real>(
    queue: &Queue,
    kernels: &Kernels<R>,
    [gravity, walls, heat]: [bool; 3],
    width: usize,
) {
    let context = queue.context();
    let constants = kernels.constants(queue.device()).unwrap();
    assert_eq!(
        (constants.WIDTH, constants.SPAN),
        (width as i32, 2 * width as i32)
    );
    assert_eq!(constants.WARMTH, heat.then_some(3));
    assert_eq!(
        (kernels.has_warm(), kernels.has_build_floor()),
        (heat, walls && gravity)
    );

    let (cells, warmth) = (cells::<R>(queue), Buffer::zeroed(context, CELLS).unwrap());
    let flags = Buffer::from_slice(context, &[0, 0]).unwrap();
    // SAFETY: each work-item has `width` of the numbers.
    let warmed = unsafe { kernels.warm(queue, CELLS / width, WarmArgs { heat: &warmth }) };
    // SAFETY: the one work-item writes the first flag.
    let floored = unsafe { kernels.build_floor(queue, 1, BuildFloorArgs { walls: &flags }) };
    assert_eq!((warmed.is_ok(), floored.is_ok()), (heat, walls && gravity));

    let args = CollideArgs {
        pull: gravity.then(|| R::from_f64(10.0)),
        walls: walls.then_some(&flags),
        heat: heat.then_some(&warmth),
        ..doubling(&cells)
    };
    // SAFETY: each work-item has `width` cells, and there is a flag for each four.
    unsafe { kernels.collide(queue, CELLS / width, args) }.unwrap();
    let expected = (0..CELLS).map(|index| match index {
        0..4 if walls && gravity => 0.0,
        _ => 2.0 * (index + 1) as f64 + f64::from(10 * u8::from(gravity) + 3 * u8::from(heat)),
    });
    let expected: Vec<R> = expected.map(R::from_f64).collect();
    assert_eq!(queue.read(&cells).unwrap(), expected);

    let summary = Buffer::<Summary<R>>::zeroed(context, 1).unwrap();
    let args = MeasureArgs {
        cells: &cells,
        count: CELLS as i32,
        summary: &summary,
    };
    // SAFETY: the one work-item reads that many cells, and writes the one summary.
    unsafe { kernels.measure(queue, 1, args) }.unwrap();
    let summary = queue.read(&summary).unwrap()[0];
    assert_eq!(
        summary.switches,
        u8::from(gravity) + 2 * u8::from(walls) + 4 * u8::from(heat)
    );
    assert_eq!(
        summary.total.to_f64(),
        expected.iter().map(|own| own.to_f64()).sum::<f64>()
    );
    assert_eq!(summary.first.number(), expected[0]);
    let sizes = [
        size_of::<Summary<R>>(),
        width * size_of::<R>(),
        size_of_val(&summary.first.raw()),
    ];
    assert_eq!(
        summary.sizes[..3],
        sizes.map(|size| R::from_f64(size as f64))
    );
}

fn run_every_combination<R: Real>(queue: &Queue) {
    let varies = Varies::new()
        .switch("HEAT")
        .switch("WALLS")
        .switch("GRAVITY");
    let combinations = varies.values("WIDTH", [1, 2, 4]).combinations().unwrap();
    let builder = Kernels::<R>::builder().cache(Cache::off());
    let builders = combinations
        .iter()
        .map(|options| builder.clone().options(options));
    let programs = Batch::new().build(queue.context(), builders);
    assert_eq!(programs.len(), 24);
    for (index, program) in programs.into_iter().enumerate() {
        let kernels = Kernels::<R>::from_program(program.unwrap()).unwrap();
        let switches = [1, 2, 4].map(|bit| (index / 3) & bit != 0);
        launch_and_verify(queue, &kernels, switches, 1 << (index % 3));
    }
}

#[test]
fn every_combination_runs_with_floats() {
    run_every_combination::<f32>(&need!(queue()));
}

#[test]
fn every_combination_runs_with_integers() {
    run_every_combination::<i32>(&need!(queue()));
}

#[test]
fn every_combination_runs_with_doubles() {
    let queue = need!(queue());
    if !has_doubles(&queue) {
        return unsupported("double");
    }
    run_every_combination::<f64>(&queue);
}

#[test]
fn launch_that_disagrees_with_the_build_names_the_condition() {
    let queue = need!(queue());
    let options = BuildOptions::new().define("WALLS", 1);
    let kernels = Kernels::<f32>::build_with(queue.context(), &options).unwrap();
    let (cells, flags) = (cells(&queue), Buffer::zeroed(queue.context(), 2).unwrap());

    // SAFETY: it is refused.
    let error = assert_kind(
        unsafe { kernels.collide(&queue, CELLS, doubling(&cells)) },
        ErrorKind::KernelArgument,
    );
    assert_has(
        error,
        "takes `walls` only where `WALLS` is defined. As this program was built, pass `Some`",
    );
    let args = CollideArgs {
        pull: Some(1.0),
        walls: Some(&flags),
        ..doubling(&cells)
    };
    let error = assert_kind(
        // SAFETY: it is refused.
        unsafe { kernels.collide_builder(&queue, CELLS, &args).launch() },
        ErrorKind::KernelArgument,
    );
    assert_eq!(error.parameter_name(), Some("pull"));
    assert_has(error, "pass `None`");

    let args = BuildFloorArgs { walls: &flags };
    let words =
        "the kernel `build_floor` exists only where `GRAVITY` is defined and `WALLS` is defined";
    // SAFETY: it is refused.
    assert_refused(unsafe { kernels.build_floor(&queue, 1, args) }, words);
    // SAFETY: it is refused.
    assert_refused(
        unsafe { kernels.build_floor_builder(&queue, 1, &args).launch() },
        words,
    );
}

#[test]
fn only_what_varies_can_be_changed() {
    let context = need!(opencl_tests::context());
    let with = |name: &str, value: &str| {
        Kernels::<f32>::build_with(&context, &BuildOptions::new().define(name, value))
    };
    let constants = with("TILE", "(1 + 3)")
        .unwrap()
        .constants(context.device())
        .unwrap();
    assert_eq!(
        (constants.SPAN, constants.COLLIDE_GROUP_SIZE, DIRECTIONS),
        (4, [4, 1, 1], 9)
    );

    assert_refused(
        with("WIDTH", "8"),
        "Add any other value to `WIDTH` under `[programs.flow.varies]`",
    );
    assert_refused(
        with("REAL", "int"),
        "built with `REAL` as `int`, and these kernels are for `float`",
    );
}

#[test]
fn tuner_searches_the_widths_and_stops_at_one_that_is_not_listed() {
    let queue = need!(queue());
    let folder = Folder::with(&[]);
    let trial = |trial: Trial<'_>| {
        let kernels = Kernels::<f32>::from_program(trial.program().clone())?;
        let width = kernels.constants(queue.device())?.WIDTH as usize;
        launch_and_verify(&queue, &kernels, [false; 3], width);
        let cells = cells(&queue);
        let args = doubling(&cells);
        let launch = kernels.collide_builder(&queue, CELLS / width, &args);
        // SAFETY: each work-item has `width` cells.
        Ok(unsafe { launch.time(trial.runs()) }?.median())
    };
    let tuner = || Tuner::new(Kernels::<f32>::builder().cache(folder.cache()));
    let tuned = tuner()
        .define("WIDTH", [1, 2, 4])
        .tune(&queue, trial)
        .unwrap();
    let outcomes = tuned
        .report()
        .unwrap()
        .rows()
        .iter()
        .map(|row| row.outcome());
    assert_eq!(Vec::from_iter(outcomes), [Outcome::Timed; 3]);

    let error = tuner()
        .define("WIDTH", [1, 8])
        .tune(&queue, trial)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    assert_has(error, "`WIDTH` is `8`");
}

#[test]
fn struct_follows_two_axes_and_numbers_keep_every_bit() {
    fn clear<I: sparse::Index, R: sparse::Real>(
        queue: &Queue,
        weight: &str,
    ) -> (sparse::Entry<I, R>, Result<sparse::Constants>) {
        let options = BuildOptions::new().define("WEIGHT", weight);
        let kernels = sparse::Kernels::<I, R>::build_with(queue.context(), &options).unwrap();
        let entries = Buffer::zeroed(queue.context(), 2).unwrap();
        // SAFETY: the one work-item writes the second entry.
        unsafe { kernels.clear(queue, 1, sparse::ClearArgs { entries: &entries }) }.unwrap();
        (
            queue.read(&entries).unwrap()[1],
            kernels.constants(queue.device()),
        )
    }
    let queue = need!(queue());
    let (entry, constants) = clear::<u64, f32>(&queue, "2");
    let constants = constants.unwrap();
    assert_eq!((entry.column, entry.value), (u64::MAX, 2.0));
    assert_eq!((constants.EMPTY, constants.WEIGHT), (u64::MAX.into(), 2.0));

    // Code builds too, and is no number.
    let (entry, constants) = clear::<i8, f32>(&queue, "x * 3");
    assert_eq!((entry.column, entry.value), (-1, 1.0));
    assert_refused(constants, "a define that was a number is now code");

    if !has_doubles(&queue) {
        return unsupported("double");
    }
    let (entry, constants) = clear::<i8, f64>(&queue, "x");
    assert!(constants.is_err() && entry.value == sparse::DOUBLE_THIRD);
    assert_eq!(clear::<u64, f64>(&queue, "1.f").1.unwrap().THIRD, 1.0 / 3.0);
}

#[test]
fn safe_code_never_runs_a_define_that_touches_memory() {
    let queue = need!(queue());
    for code in ["(*(__global float *)8 = 1.0f)", "((__global float *)8)[1]"] {
        let options = BuildOptions::new().define("WEIGHT", code);
        let kernels = sparse::Kernels::<u64, f32>::build_with(queue.context(), &options).unwrap();
        assert_refused(kernels.constants(queue.device()), "is now code");
    }
}
