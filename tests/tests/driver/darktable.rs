//! A real application's 36 programs: building them, giving each kernel its arguments, and running
//! some on a picture.

use crate::is;
use opencl_program::info::{AccessQualifier, AddressQualifier};
use opencl_program::{
    Batch, Buffer, BuildFlag, ChannelOrder, ChannelType, Context, Image2d, Image3d, ImageAccess,
    ImageFormat, Kernel, KernelArg, Local, Program, ProgramBuilder, Queue, WorkSize, Worker,
    arg_info, kernel_info,
};
use opencl_tests::{Folder, clprog_path, context, need, provided};
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

type Pixel = [f32; 4];

const FORMAT: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
/// It is neither square, nor whole groups.
const SIZE: [usize; 2] = [45, 31];

/// Building takes long, so the tests share it.
struct Darktable {
    context: Context,
    programs: usize,
    /// How many kernels the first build gave, which a batch made with workers.
    cold_kernels: usize,
    /// The kernels of a second build.
    kernels: Vec<Kernel>,
}

fn darktable() -> &'static Result<Darktable, String> {
    static BUILT: OnceLock<Result<Darktable, String>> = OnceLock::new();
    BUILT.get_or_init(|| {
        let context = context().map_err(|error| error.to_string())?;
        Ok(build(context, &provided("OPENCL_TEST_DARKTABLE")?))
    })
}

fn build(context: Context, installed: &Path) -> Darktable {
    let folder = Folder::with(&[]);
    let mut project = ProgramBuilder::new().cache(folder.cache().always_save(false));
    if is(&context, "Oclgrind") {
        // Otherwise it crashes on creating the kernels of three programs.
        project = project.flag(BuildFlag::OptDisable);
    }
    let mut builders = Vec::new();
    for entry in fs::read_dir(installed).unwrap().map(Result::unwrap) {
        let copy = folder.write(
            entry.file_name().to_str().unwrap(),
            fs::read(entry.path()).unwrap(),
        );
        if copy.extension().is_some_and(|extension| extension == "cl") {
            builders.push(project.clone().file(copy));
        }
    }
    let kernels_of = |program: opencl_program::Result<Program>| program.unwrap().kernels().unwrap();
    let cold = Batch::new()
        .worker(Worker::at(clprog_path()))
        .build(&context, &builders);
    let cold_kernels = cold.into_iter().flat_map(kernels_of).count();
    let warm = builders.iter().map(|builder| builder.build(&context));
    Darktable {
        kernels: warm.flat_map(kernels_of).collect(),
        programs: builders.len(),
        cold_kernels,
        context,
    }
}

#[test]
fn darktable_builds_from_a_folder_with_a_space() {
    let darktable = need!(darktable());
    assert_eq!(darktable.cold_kernels, darktable.kernels.len());
    assert!(darktable.cold_kernels > darktable.programs);
    // The figures of darktable 4.2.1, which Debian 12 has.
    if darktable.programs == 36 {
        assert_eq!(darktable.cold_kernels, 289);
    }
}

/// A value of a safe type for the parameter, chosen as a programmer would from its declaration.
fn argument_for(kernel: &Kernel, index: u32) -> Box<dyn KernelArg> {
    let context = kernel.program().context();
    let type_name = kernel.arg_info(index, arg_info::TypeName).unwrap();
    let access = match kernel.arg_info(index, arg_info::AccessQualifier).unwrap() {
        AccessQualifier::WRITE_ONLY => ImageAccess::WriteOnly,
        _ => ImageAccess::ReadOnly,
    };
    let address = kernel.arg_info(index, arg_info::AddressQualifier).unwrap();
    let pixels = [Pixel::default(); 8];
    match type_name.rsplit(' ').next().unwrap() {
        "image2d_t" => {
            Box::new(Image2d::from_slice(context, access, FORMAT, [4, 2], &pixels).unwrap())
        }
        "image3d_t" => {
            Box::new(Image3d::from_slice(context, access, FORMAT, [2; 3], &pixels).unwrap())
        }
        _ if address == AddressQualifier::LOCAL => Box::new(Local::new::<f32>(16)),
        "float*" | "float2*" | "float4*" => Box::new(Buffer::from_slice(context, &pixels).unwrap()),
        "int*" | "uint*" => Box::new(Buffer::from_slice(context, &[0; 16]).unwrap()),
        // Structs and arrays.
        _ if address != AddressQualifier::PRIVATE => {
            Box::new(Buffer::from_slice(context, &[0_u8; 64]).unwrap())
        }
        "char" | "uchar" => Box::new(0_u8),
        "char2" => Box::new([0_i8; 2]),
        "int" | "uint" => Box::new(0),
        "int2" => Box::new([0; 2]),
        "int4" => Box::new([0; 4]),
        "float" => Box::new(0_f32),
        "float2" => Box::new([0_f32; 2]),
        "float3" | "float4" => Box::new(Pixel::default()),
        // Its enums.
        name if name.starts_with("dt_") => Box::new(0),
        _ => panic!("`{}` takes a `{type_name}`", kernel.name()),
    }
}

#[test]
fn every_kernel_takes_all_its_arguments_through_safe_types() {
    let darktable = need!(darktable());
    let queue = Queue::new(&darktable.context, darktable.context.device()).unwrap();
    for kernel in &darktable.kernels {
        let count = kernel.info(kernel_info::NumArgs).unwrap();
        let owned: Vec<_> = (0..count)
            .map(|index| argument_for(kernel, index))
            .collect();
        let arguments: Vec<&dyn KernelArg> = owned.iter().map(Box::as_ref).collect();
        // SAFETY: with no work-items, the arguments are set and nothing runs.
        unsafe { queue.launch(kernel, 0, &arguments) }.unwrap();
    }
}

/// Gradients, rings and a sharp edge, with no two channels alike.
fn picture(x: usize, y: usize) -> Pixel {
    let (u, v) = (x as f32 / SIZE[0] as f32, y as f32 / SIZE[1] as f32);
    let rings = 0.5 + 0.5 * (20.0 * (u - 0.4).hypot(v - 0.6)).sin();
    [u, rings, if x > 2 * y { 0.9 } else { v }, 1.0 - 0.5 * u]
}

/// Changes the three colour channels, and keeps alpha.
fn map_colours(pixel: Pixel, change: impl Fn(usize, f32) -> f32) -> Pixel {
    [
        change(0, pixel[0]),
        change(1, pixel[1]),
        change(2, pixel[2]),
        pixel[3],
    ]
}

#[test]
fn image_kernels_agree_with_the_host_on_a_picture() {
    let darktable = need!(darktable());
    let context = &darktable.context;
    let queue = Queue::new(context, context.device()).unwrap();
    let places = |[width, height]: [usize; 2]| {
        (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    };
    let pixels: Vec<Pixel> = places(SIZE).map(|(x, y)| picture(x, y)).collect();
    let input = Image2d::from_slice(context, ImageAccess::ReadOnly, FORMAT, SIZE, &pixels).unwrap();

    // Each kernel takes two images and a size, and then its own settings.
    let check = |name: &str,
                 size: [usize; 2],
                 out_size,
                 settings: &[&dyn KernelArg],
                 reference: &dyn Fn(usize, usize) -> Pixel| {
        let kernel = darktable
            .kernels
            .iter()
            .find(|kernel| kernel.name() == name)
            .unwrap();
        let out =
            Image2d::<Pixel>::zeroed(context, ImageAccess::WriteOnly, FORMAT, out_size).unwrap();
        let [width, height] = size.map(|size| size as i32);
        let launch = queue.launch_builder(kernel, WorkSize::covering(size, [8, 8]));
        let launch = launch.args(&[&input, &out, &width, &height]).args(settings);
        // SAFETY: each kernel ignores work-items past the size, and writes one pixel for the rest.
        unsafe { launch.launch() }.unwrap();
        for ((x, y), got) in places(out_size).zip(queue.read_image(&out).unwrap()) {
            let expected = reference(x, y);
            let is_close = got
                .iter()
                .zip(expected)
                .all(|(got, expected)| (got - expected).abs() < 1e-5);
            assert!(is_close, "{name} at {x}, {y}: {got:?}, not {expected:?}");
        }
    };
    let buffer = |values: &[f32]| Buffer::from_slice(context, values).unwrap();
    let gains = [2.0, 1.0, 1.5];

    check("exposure", SIZE, SIZE, &[&0.1_f32, &1.8_f32], &|x, y| {
        map_colours(picture(x, y), |_, value| (value - 0.1) * 1.8)
    });
    // A quarter turn: the rows are reversed, and the axes swapped.
    check("flip", SIZE, [SIZE[1], SIZE[0]], &[&5], &|x, y| {
        picture(y, SIZE[1] - 1 - x)
    });
    let no_pattern = opencl_program::NullBuffer;
    check(
        "whitebalance_4f",
        SIZE,
        SIZE,
        &[&buffer(&gains), &0_u32, &0, &0, &no_pattern],
        &|x, y| map_colours(picture(x, y), |channel, value| value * gains[channel]),
    );
    check(
        "invert_4f",
        SIZE,
        SIZE,
        &[&buffer(&[0.8, 0.7, 1.4]), &0_u32, &0, &0],
        &|x, y| {
            map_colours(picture(x, y), |channel, value| {
                ([0.8, 0.7, 1.4][channel] - value).clamp(0.0, 1.0)
            })
        },
    );
    // It crops too.
    check(
        "rawprepare_4f",
        [30, 20],
        [30, 20],
        &[&9, &4, &buffer(&[0.05]), &buffer(&[0.8])],
        &|x, y| map_colours(picture(x + 9, y + 4), |_, value| (value - 0.05) / 0.8),
    );
    let (slopes, offsets): (Pixel, Pixel) = ([1.0, 1.3, 0.6, 9.0], [0.0, -0.2, 0.4, 9.0]);
    check(
        "colorcontrast",
        SIZE,
        SIZE,
        &[&slopes, &offsets, &1],
        &|x, y| {
            map_colours(picture(x, y), |channel, value| {
                value * slopes[channel] + offsets[channel]
            })
        },
    );
}
