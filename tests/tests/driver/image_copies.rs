//! An image's fills, transfers and copies, and 2D images of buffers.

use crate::{assert_refused, is, kernel, queue, second_queue};
use opencl_program::image_kind::{D1, D1Array, D1Buffer, D2, D2Array, D3, ImageKind};
use opencl_program::{
    Buffer, BufferAccess, ChannelOrder, ChannelType, ErrorKind, HostBuffer, Image, Image1dBuffer,
    Image2d, ImageAccess, ImageFormat, Queue, device_info,
};
use opencl_tests::{assert_kind, need, unsupported};

const FORMAT: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);

fn check_kind<K: ImageKind>(queue: &Queue) {
    let (context, other) = (queue.context(), second_queue(queue));
    let each_axis = |number| {
        let mut size = K::Size::default();
        size.as_mut().fill(number);
        size
    };
    let (zero, origin, part, size) = (each_axis(0), each_axis(1), each_axis(2), each_axis(4));
    let count = |size: K::Size| size.as_ref().iter().product::<usize>();
    let image = Image::<K, u32>::zeroed(context, ImageAccess::ReadOnly, FORMAT, size).unwrap();

    let filled = queue.fill_image(&image, zero, size, 0x0102_0304);
    if K::TYPE == D1Array::TYPE && is(context, "NVIDIA") {
        return assert_refused(filled, "cannot fill a 1D image array");
    }
    filled.unwrap();
    other.fill_image(&image, origin, part, 7).unwrap();
    let is_in_part = |index: usize| {
        (0..size.as_ref().len()).all(|axis| (1..3).contains(&(index >> (2 * axis) & 3)))
    };
    let expected = Vec::from_iter(
        (0..count(size)).map(|index| if is_in_part(index) { 7 } else { 0x0102_0304 }),
    );
    let host = HostBuffer::zeroed(context, count(size)).unwrap();
    assert_eq!(
        queue
            .start_read_image(&image, zero, size, host)
            .unwrap()
            .wait()
            .unwrap()[..],
        expected,
        "{}",
        K::TYPE
    );

    let counting = Vec::from_iter(0..20);
    let buffer = Buffer::from_slice(context, &counting).unwrap();
    queue
        .copy_buffer_to_image(&buffer, 3, &image, origin, part)
        .unwrap();
    other
        .copy_image_to_buffer(&image, origin, part, &buffer, 12)
        .unwrap();
    let upload = queue
        .start_write_image(&image, origin, part, vec![9; count(part)])
        .unwrap();
    assert_eq!(
        queue.read(&buffer).unwrap()[12..][..count(part)],
        counting[3..][..count(part)],
        "{}",
        K::TYPE
    );
    let pixels = other.read_image(&image).unwrap();
    assert!(
        (0..count(size))
            .all(|index| pixels[index] == if is_in_part(index) { 9 } else { 0x0102_0304 })
    );
    upload.wait().unwrap();

    assert_refused(
        queue.fill_image(&image, origin, size, 0),
        "does not fit an image",
    );
    assert_refused(
        queue.copy_image_to_buffer(&image, zero, size, &buffer, 19),
        "do not fit a buffer",
    );
    queue
        .fill_image(&image, size, zero, 0)
        .unwrap()
        .wait()
        .unwrap();
}

#[test]
fn fills_and_copies_reach_just_their_region_in_each_kind_of_image() {
    let queue = need!(queue());
    check_kind::<D2>(&queue);
    // It has no other kind.
    if !is(queue.context(), "Clover") {
        check_kind::<D1>(&queue);
        check_kind::<D1Array>(&queue);
        check_kind::<D1Buffer>(&queue);
        check_kind::<D2Array>(&queue);
        check_kind::<D3>(&queue);
    }
}

#[test]
fn large_fill_reaches_its_last_row() {
    let queue = need!(queue());
    let image =
        Image2d::<u32>::zeroed(queue.context(), ImageAccess::ReadOnly, FORMAT, [4096, 1030])
            .unwrap();
    queue.fill_image(&image, [0, 1], [4096, 1028], 5).unwrap();
    let mut column = [0; 1030];
    queue
        .read_image_into(&image, [4095, 0], [1, 1030], &mut column)
        .unwrap();
    assert_eq!(column[..], [&[0][..], &[5; 1028], &[0]].concat());
}

#[test]
fn image_of_a_buffer_with_padded_rows_shares_its_pixels() {
    let queue = need!(queue());
    let context = queue.context();
    let pitch = context
        .device()
        .info(device_info::ImagePitchAlignment)
        .unwrap_or(0)
        .max(4) as usize;
    let buffer = Buffer::from_slice(context, &Vec::from_iter(0..2 * pitch as u32)).unwrap();
    let over =
        |size, pitch| Image2d::from_buffer(&buffer, ImageAccess::ReadOnly, FORMAT, size, pitch);
    let image = match over([3, 2], pitch) {
        Err(error) if error.kind() == ErrorKind::Unsupported => {
            assert_refused(Err::<(), _>(error), "has no 2D images of buffers");
            return unsupported("2D images of buffers");
        }
        image => image.unwrap(),
    };
    assert_refused(over([pitch + 1, 1], pitch), "at least the width");
    assert_refused(over([3, 3], pitch), "do not fit a buffer");
    assert_refused(
        queue.copy_image_to_buffer(&image, [0, 0], [1, 1], &buffer, 4),
        "this very buffer",
    );

    let second_row = pitch as u32;
    assert_eq!(
        queue.read_image(&image).unwrap(),
        [0, 1, 2, second_row, second_row + 1, second_row + 2]
    );
    queue.fill_image(&image, [1, 1], [1, 1], 77).unwrap();
    let mut mapped = queue.map_mut(&buffer, pitch..).unwrap();
    assert_eq!(mapped[..3], [second_row, 77, second_row + 2]);
    mapped[2] = 88;
    let source = "kernel void k(read_only image2d_t image, global int *o) { *o = round(255 * read_imagef(image, (int2)(2, 1)).x); }";
    let (kernel, out) = (
        kernel(context, source),
        Buffer::from_slice(context, &[0]).unwrap(),
    );
    // SAFETY: one work-item reads a pixel inside the image, and writes one element.
    let launch = || unsafe { queue.launch(&kernel, 1, &[&image, &out]) };
    assert_kind(launch(), ErrorKind::Mapped);
    drop(mapped);
    launch().unwrap();
    assert_eq!(queue.read(&out).unwrap(), [88]);
}

#[test]
fn image_cannot_have_more_access_than_its_buffer() {
    let queue = need!(queue());
    let buffer = Buffer::<u32>::builder(queue.context())
        .access(BufferAccess::ReadOnly)
        .zeroed(4)
        .unwrap();
    let refusal = Image1dBuffer::from_buffer(&buffer, ImageAccess::ReadWrite, FORMAT);
    assert_refused(refusal, "a ReadOnly buffer cannot have a ReadWrite image");
}
