//! Images of each kind and format, samplers, and the launch's checks of them.

use crate::{assert_refused, kernel, queue, second_queue};
use opencl_program::bytemuck::{self, Pod};
use opencl_program::image_kind::{D1, D1Array, D1Buffer, D2, D2Array, D3, ImageKind};
use opencl_program::{
    AddressingMode, Buffer, ChannelOrder, ChannelType, Coordinates, ErrorKind, FilterMode, Image,
    Image1dBuffer, Image2d, Image3d, ImageAccess, ImageFormat, KernelArg, LanguageVersion,
    NullBuffer, Queue, Sampler, device_info, image_info,
};
use opencl_tests::{assert_has, assert_kind, assert_wrong_argument, need, uncached, unsupported};

/// Every device with images has these.
const RGBA_INT: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::SIGNED_INT32);
const RGBA_FLOAT: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);

fn axes<K: ImageKind>(numbers: [usize; 3]) -> K::Size {
    let mut size = K::Size::default();
    let count = size.as_ref().len();
    size.as_mut().copy_from_slice(&numbers[..count]);
    size
}

/// Each place in a box, in the order of the host's slices.
fn places<K: ImageKind>(origin: K::Size, size: K::Size) -> Vec<[i32; 4]> {
    let range = |axis: usize| {
        let start = origin.as_ref().get(axis).map_or(0, |&start| start as i32);
        start..start + size.as_ref().get(axis).map_or(1, |&size| size as i32)
    };
    let rows = range(2).flat_map(|z| range(1).map(move |y| (y, z)));
    rows.flat_map(|(y, z)| range(0).map(move |x| [x, y, z, 1]))
        .collect()
}

/// Each pixel holds its own place, so any mix-up of axes or pitches shows.
fn check_kind<K: ImageKind>(queue: &Queue, type_name: &str, coordinates: &str) {
    let context = queue.context();
    let size = axes::<K>([7, 5, 4]);
    let all = places::<K>(K::Size::default(), size);
    let image =
        Image::<K, _>::from_slice(context, ImageAccess::ReadOnly, RGBA_INT, size, &all).unwrap();
    assert_eq!(queue.read_image(&image).unwrap(), all, "{type_name}");

    let (origin, extent) = (axes::<K>([3, 1, 2]), axes::<K>([2, 3, 2]));
    let region = places::<K>(origin, extent);
    let mut guarded = vec![[-1; 4]; region.len() + 200];
    queue
        .read_image_into(&image, origin, extent, &mut guarded[..region.len()])
        .unwrap();
    assert_eq!(
        guarded,
        [region.clone(), vec![[-1; 4]; 200]].concat(),
        "{type_name}"
    );

    let patched =
        Image::<K, [i32; 4]>::zeroed(context, ImageAccess::ReadWrite, RGBA_INT, size).unwrap();
    second_queue(queue)
        .write_image(&patched, origin, extent, &region)
        .unwrap();
    let only_region = |place: &[i32; 4]| {
        if region.contains(place) {
            *place
        } else {
            [0; 4]
        }
    };
    let expected: Vec<_> = all.iter().map(only_region).collect();
    assert_eq!(queue.read_image(&patched).unwrap(), expected, "{type_name}");

    let source = format!(
        "kernel void k({type_name} image, global int4 *places) {{
            int4 at = places[get_global_id(0)];
            places[get_global_id(0)] = read_imagei(image, at.{coordinates});
        }}"
    );
    let buffer = Buffer::from_slice(context, &all).unwrap();
    // SAFETY: each work-item reads a pixel inside the image, and writes its own element.
    unsafe { queue.launch(&kernel(context, &source), all.len(), &[&patched, &buffer]) }.unwrap();
    assert_eq!(queue.read(&buffer).unwrap(), expected, "{type_name}");

    // SAFETY: `image` keeps the handle alive.
    let wrapped = unsafe { Image::<K, [i32; 4]>::retain_raw(context, image.as_raw()) }.unwrap();
    assert_eq!((wrapped.size(), wrapped.format()), (size, RGBA_INT));
    // Oclgrind gives an image the access of its buffer.
    assert!(wrapped.access() == ImageAccess::ReadOnly || K::TYPE == D1Buffer::TYPE);
}

macro_rules! kind_tests {
    ($($test:ident: $kind:ident, $type_name:literal, $coordinates:literal;)*) => {$(
        #[test]
        fn $test() {
            check_kind::<$kind>(&need!(queue()), $type_name, $coordinates);
        }
    )*};
}

kind_tests! {
    regions_and_kernels_find_each_pixel_in_1d: D1, "image1d_t", "x";
    regions_and_kernels_find_each_pixel_in_a_1d_array: D1Array, "image1d_array_t", "xy";
    regions_and_kernels_find_each_pixel_in_a_1d_buffer: D1Buffer, "image1d_buffer_t", "x";
    regions_and_kernels_find_each_pixel_in_2d: D2, "image2d_t", "xy";
    regions_and_kernels_find_each_pixel_in_a_2d_array: D2Array, "image2d_array_t", "xyzw";
    regions_and_kernels_find_each_pixel_in_3d: D3, "image3d_t", "xyzw";
}

#[test]
fn every_listed_format_starts_as_zeros_and_keeps_its_bytes() {
    /// Whether the format's pixels are `P`.
    fn check<P: Pod>(queue: &Queue, format: ImageFormat) -> bool {
        let image =
            match Image2d::<P>::zeroed(queue.context(), ImageAccess::ReadOnly, format, [3, 2]) {
                Err(error) if error.to_string().starts_with("a pixel of") => return false,
                created => created.unwrap(),
            };
        assert_eq!(
            image.info(image_info::ElementSize).unwrap(),
            size_of::<P>(),
            "{format}"
        );
        let mut bytes = vec![0_u8; 6 * size_of::<P>()];
        let read = || bytemuck::cast_slice::<P, u8>(&queue.read_image(&image).unwrap()).to_vec();
        assert_eq!(read(), bytes, "{format}");
        (1..)
            .zip(&mut bytes)
            .for_each(|(value, byte)| *byte = value);
        let pixels: Vec<P> = bytemuck::pod_collect_to_vec(&bytes);
        queue.write_image(&image, [0, 0], [3, 2], &pixels).unwrap();
        assert_eq!(read(), bytes, "{format}");
        true
    }
    let queue = need!(queue());
    let formats = queue
        .context()
        .image_formats::<D2>(ImageAccess::ReadOnly)
        .unwrap();
    assert!(formats.contains(&RGBA_FLOAT));
    // A nested array has no lanes that we know of, so only its size counts.
    let checks = [
        check::<[[u8; 1]; 1]>,
        check::<[[u8; 1]; 2]>,
        check::<[[u8; 1]; 4]>,
        check::<[[u8; 1]; 8]>,
        check::<[[u8; 1]; 16]>,
    ];
    for format in formats {
        assert_eq!(
            checks.iter().filter(|check| check(&queue, format)).count(),
            1,
            "{format}"
        );
    }
}

#[test]
fn image_past_4_gib_is_zeroed_and_reached_to_its_last_pixel() {
    const SIZE: [usize; 2] = [20_000, 16_000];
    let queue = need!(queue());
    let device = queue.device();
    let has_own_memory = !device.info(device_info::HostUnifiedMemory).unwrap();
    let is_large = device.info(device_info::MaxMemAllocSize).unwrap() >= 5 << 30
        && device.info(device_info::Image2dMaxWidth).unwrap() >= SIZE[0];
    if !(has_own_memory && is_large) {
        return unsupported("images of 4 GiB outside the host's memory");
    }
    let image = Image2d::zeroed(queue.context(), ImageAccess::ReadOnly, RGBA_INT, SIZE).unwrap();
    let [x, y] = SIZE.map(|size| size - 1);
    queue
        .write_image(&image, [x, y], [1, 1], &[[5; 4]])
        .unwrap();
    let mut corner = [[9; 4]; 2];
    queue
        .read_image_into(&image, [x - 1, y], [2, 1], &mut corner)
        .unwrap();
    assert_eq!(corner, [[0; 4], [5; 4]]);
}

#[test]
fn wrong_size_region_format_or_context_is_refused() {
    let queue = need!(queue());
    let context = queue.context();
    let access = ImageAccess::ReadOnly;
    let zeroed = |format, size| Image2d::<[f32; 4]>::zeroed(context, access, format, size);
    let widest = queue.device().info(device_info::Image2dMaxWidth).unwrap();
    assert_refused(zeroed(RGBA_FLOAT, [4, 0]), "cannot be empty");
    assert_refused(zeroed(RGBA_FLOAT, [widest + 1, 1]), "too large for");
    assert_refused(zeroed(RGBA_FLOAT, [usize::MAX; 2]), "too large for");
    assert_refused(zeroed(RGBA_INT, [1, 1]), "is `[i32; 4]`, not `[f32; 4]`");
    assert_refused(
        zeroed(
            ImageFormat::new(ChannelOrder::SRGBA, ChannelType::FLOAT),
            [1, 1],
        ),
        "`Context::image_formats`",
    );
    assert_refused(
        zeroed(
            ImageFormat::new(ChannelOrder::from_raw(7), ChannelType::FLOAT),
            [1, 1],
        ),
        "ChannelOrder(7)",
    );
    assert_refused(
        Image2d::from_slice(context, access, RGBA_FLOAT, [2, 2], &[[0_f32; 4]; 3]),
        "has 4 pixels, not 3",
    );

    let image = zeroed(RGBA_FLOAT, [4, 3]).unwrap();
    let mut pixels = [[1_f32; 4]; 4];
    assert_refused(
        queue.write_image(&image, [3, 0], [2, 2], &pixels),
        "[2, 2] at [3, 0] does not fit an image of [4, 3]",
    );
    assert_refused(
        queue.read_image_into(&image, [0, usize::MAX], [2, 2], &mut pixels),
        "does not fit",
    );
    assert_refused(
        queue.read_image_into(&image, [0, 0], [3, 2], &mut pixels),
        "has 6 pixels, not 4",
    );
    assert_kind(
        crate::queue().unwrap().read_image(&image),
        ErrorKind::WrongContext,
    );
    queue.write_image(&image, [4, 0], [0, 3], &[]).unwrap();
    assert_eq!(queue.read_image(&image).unwrap(), [[0.0; 4]; 12]);

    // SAFETY: `image` keeps the handle alive.
    assert_refused(
        unsafe { Image3d::<[f32; 4]>::retain_raw(context, image.as_raw()) },
        "not a CL_MEM_OBJECT_IMAGE3D",
    );
    // SAFETY: as above.
    assert_refused(
        unsafe { Image2d::<f32>::retain_raw(context, image.as_raw()) },
        "not `f32`",
    );
}

#[test]
fn image_of_a_buffer_shares_its_pixels() {
    let queue = need!(queue());
    let source =
        "kernel void k(image1d_buffer_t image, global int4 *out) { *out = read_imagei(image, 1); }";
    let kernel = kernel(queue.context(), source);
    let out = Buffer::<[i32; 4]>::zeroed(queue.context(), 1).unwrap();
    let buffer = Buffer::<[i32; 4]>::zeroed(queue.context(), 4).unwrap();
    let of_slice =
        Image1dBuffer::from_buffer(&buffer.slice(..2).unwrap(), ImageAccess::ReadOnly, RGBA_INT);
    assert_refused(of_slice, "needs a whole buffer");

    let image = Image1dBuffer::from_buffer(&buffer, ImageAccess::ReadWrite, RGBA_INT).unwrap();
    queue.fill(&buffer, 1..2, [5; 4]).unwrap();
    // SAFETY: the kernel reads one pixel, and writes one element.
    unsafe { queue.launch(&kernel, 1, &[&image, &out]) }.unwrap();
    assert_eq!(queue.read(&out).unwrap(), [[5; 4]]);
    // PoCL 3.1 crashes if such an image is a kernel's only memory object.
    let source = "kernel void k(write_only image1d_buffer_t image, global int4 *in) {
        write_imagei(image, 2, *in + 1);
    }";
    // SAFETY: the kernel writes one pixel.
    unsafe { queue.launch(&crate::kernel(queue.context(), source), 1, &[&image, &out]) }.unwrap();
    let expected = [[0; 4], [5; 4], [6; 4], [0; 4]];
    assert_eq!(queue.read(&buffer).unwrap(), expected);
    drop(buffer);
    assert_eq!(queue.read_image(&image).unwrap(), expected);
}

const SAMPLE: &str = "
kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t how, float x) {
    write_imagef(out, (int2)(0, 0), read_imagef(in, how, (float2)(x, 0.5f)));
}";

#[test]
fn sampler_decides_what_a_kernel_reads_though_it_is_dropped_at_once() {
    use {AddressingMode as Edge, Coordinates::Normalized, Coordinates::Pixels};
    let queue = need!(queue());
    let context = queue.context();
    let kernel = kernel(context, SAMPLE);
    let cases = [
        (Pixels, Edge::NONE, FilterMode::NEAREST, 1.5_f32, 20.0),
        (Pixels, Edge::CLAMP_TO_EDGE, FilterMode::LINEAR, 2.0, 30.0),
        (Pixels, Edge::CLAMP_TO_EDGE, FilterMode::NEAREST, 9.0, 80.0),
        (Pixels, Edge::CLAMP, FilterMode::NEAREST, 9.0, 0.0),
        (Normalized, Edge::REPEAT, FilterMode::NEAREST, 1.3, 20.0),
        (
            Normalized,
            Edge::MIRRORED_REPEAT,
            FilterMode::NEAREST,
            1.3,
            40.0,
        ),
    ];
    let outputs = cases.map(|_| {
        Image2d::<[f32; 4]>::zeroed(context, ImageAccess::WriteOnly, RGBA_FLOAT, [1, 1]).unwrap()
    });
    for ((coordinates, edge, filter, x, _), out) in cases.iter().zip(&outputs) {
        let row = [10_f32, 20.0, 40.0, 80.0].map(|value| [value; 4]);
        let input =
            Image2d::from_slice(context, ImageAccess::ReadOnly, RGBA_FLOAT, [4, 1], &row).unwrap();
        let sampler = Sampler::new(context, *coordinates, *edge, *filter).unwrap();
        // SAFETY: each place is one that its sampler defines, and the kernel writes one pixel.
        unsafe { queue.launch(&kernel, 1, &[&input, out, &sampler, x]) }.unwrap();
    }
    let read = outputs.map(|out| queue.read_image(&out).unwrap()[0][0]);
    assert_eq!(read, cases.map(|(.., expected)| expected));

    assert_refused(
        Sampler::new(context, Pixels, Edge::REPEAT, FilterMode::NEAREST),
        "needs `Coordinates::Normalized`",
    );
    assert_refused(
        Sampler::new(context, Pixels, Edge::from_raw(1), FilterMode::NEAREST),
        "no addressing mode",
    );
    assert_refused(
        Sampler::new(context, Pixels, Edge::NONE, FilterMode::from_raw(1)),
        "no filter",
    );
}

#[test]
fn launch_knows_an_images_kind_access_and_context() {
    let queue = need!(queue());
    let context = queue.context();
    let other = crate::queue().unwrap();
    let image =
        |context, access| Image2d::<[f32; 4]>::zeroed(context, access, RGBA_FLOAT, [1, 1]).unwrap();
    let sampler = |context| {
        Sampler::new(
            context,
            Coordinates::Pixels,
            AddressingMode::CLAMP,
            FilterMode::NEAREST,
        )
        .unwrap()
    };
    let input = image(context, ImageAccess::ReadOnly);
    let out = image(context, ImageAccess::WriteOnly);
    let volume =
        Image3d::<[f32; 4]>::zeroed(context, ImageAccess::ReadOnly, RGBA_FLOAT, [2; 3]).unwrap();
    let buffer = Buffer::<f32>::zeroed(context, 4).unwrap();
    let good: [&dyn KernelArg; 4] = [&input, &out, &sampler(context), &0_f32];
    let wrong: [(usize, &dyn KernelArg, &str); 8] = [
        (
            0,
            &volume,
            "in` of `k` takes an `Image2d`, not an `Image3d`",
        ),
        (
            0,
            &out,
            "takes an image that it can read, not one that is `WriteOnly`",
        ),
        (
            1,
            &input,
            "takes an image that it can write, not one that is `ReadOnly`",
        ),
        (0, &buffer, "takes an `Image2d`, not a `Buffer<f32>`"),
        (0, &NullBuffer, "not a `NullBuffer`"),
        (2, &0_u64, "takes a `Sampler`, not `u64`"),
        (2, &input, "takes a `Sampler`, not an `Image2d`"),
        (3, good[2], "takes `f32`, not a `Sampler`"),
    ];
    let kernel = kernel(context, SAMPLE);
    // SAFETY: nothing runs.
    let launch = |arguments: &[&dyn KernelArg]| unsafe { queue.launch(&kernel, 0, arguments) };
    launch(&good).unwrap();
    for (index, argument, words) in wrong {
        let mut arguments = good;
        arguments[index] = argument;
        assert_has(assert_wrong_argument(launch(&arguments), index), words);
    }
    let strangers: [(u32, &dyn KernelArg); 2] = [
        (0, &image(other.context(), ImageAccess::ReadOnly)),
        (2, &sampler(other.context())),
    ];
    for (index, stranger) in strangers {
        let mut arguments = good;
        arguments[index as usize] = stranger;
        let error = assert_kind(launch(&arguments), ErrorKind::WrongContext);
        assert_eq!(error.parameter_index(), Some(index));
    }
}

#[test]
fn image_or_sampler_behind_a_typedef_works_or_is_refused() {
    let queue = need!(queue());
    let context = queue.context();
    let image = Image2d::from_slice(
        context,
        ImageAccess::ReadOnly,
        RGBA_INT,
        [2, 1],
        &[[1; 4], [2; 4]],
    )
    .unwrap();
    let sampler = Sampler::new(
        context,
        Coordinates::Pixels,
        AddressingMode::CLAMP_TO_EDGE,
        FilterMode::NEAREST,
    )
    .unwrap();
    let is_pocl = crate::is(context, "Portable");
    for (parameters, is_mistaken) in [
        ("picture image, sampler_t how", is_pocl),
        (
            "image2d_t image, lookup how",
            is_pocl || crate::is(context, "Oclgrind"),
        ),
    ] {
        let source = format!(
            "typedef read_only image2d_t picture;
            typedef sampler_t lookup;
            kernel void k({parameters}, global int4 *out) {{ *out = read_imagei(image, how, (int2)(9, 0)); }}"
        );
        let kernel = kernel(context, &source);
        let out = Buffer::<[i32; 4]>::zeroed(context, 1).unwrap();
        // SAFETY: the sampler defines every place, and the kernel writes one element.
        let launch = |arguments: &[&dyn KernelArg]| unsafe { queue.launch(&kernel, 1, arguments) };
        assert_wrong_argument(launch(&[&out, &sampler, &out]), 0);
        if is_mistaken {
            assert_refused(launch(&[&image, &sampler, &out]), "behind the `typedef`");
        } else {
            assert_wrong_argument(launch(&[&image, &0_u64, &out]), 1);
            launch(&[&image, &sampler, &out]).unwrap();
            assert_eq!(queue.read(&out).unwrap(), [[2; 4]], "{parameters}");
        }
    }
}

#[test]
fn read_write_parameter_takes_only_an_image_with_both_accesses() {
    let queue = need!(queue());
    let context = queue.context();
    if queue
        .device()
        .info(device_info::MaxReadWriteImageArgs)
        .unwrap_or(0)
        == 0
    {
        return unsupported("read_write images");
    }
    let source = "kernel void k(read_write image2d_t image) {
        write_imagei(image, (int2)(0, 0), read_imagei(image, (int2)(0, 0)) + 1);
    }";
    let builder = uncached()
        .source("k.cl", source)
        .language(LanguageVersion::Cl3_0);
    let kernel = builder.build(context).unwrap().kernel("k").unwrap();
    let run = |access| {
        let image = Image2d::from_slice(context, access, RGBA_INT, [1, 1], &[[4; 4]])?;
        // SAFETY: one work-item uses the one pixel.
        unsafe { queue.launch(&kernel, 1, &[&image]) }?;
        queue.read_image(&image)
    };
    assert_eq!(run(ImageAccess::ReadWrite).unwrap(), [[5; 4]]);
    assert_wrong_argument(run(ImageAccess::ReadOnly), 0);
    assert_wrong_argument(run(ImageAccess::WriteOnly), 0);
}
