//! Generated Rust for `tests/typed/kernels/devices.cl`, whose declarations differ between devices.

use crate::typed::generated::devices::{
    self, CopyHalfArgs, Kernels, ReportArgs, Tight, UnpackArgs,
};
use crate::{assert_refused, first_error, is, queue};
use opencl_program::{Buffer, BuildOptions, LanguageVersion, Queue, device_info};
use opencl_tests::{assert_has, need, unsupported};

fn has_extension(queue: &Queue, name: &str) -> bool {
    let extensions = queue.device().info(device_info::Extensions).unwrap();
    extensions.iter().any(|own| own == name)
}

#[test]
fn each_number_is_what_the_kernel_has() {
    let queue = need!(queue());
    let kernels = Kernels::build(queue.context()).unwrap();
    let out = Buffer::zeroed(queue.context(), 5).unwrap();
    // SAFETY: the one work-item writes at most five.
    unsafe { kernels.report(&queue, 1, ReportArgs { out: &out }) }.unwrap();

    let constants = kernels.constants(queue.device()).unwrap();
    let stated = [
        devices::PER_ITEM,
        constants.WIDEST_BYTES as i32,
        constants.LINEAR,
        constants.LANES.unwrap_or(0),
    ];
    assert_eq!(queue.read(&out).unwrap()[..4], stated.map(i64::from));
    assert_eq!(
        constants.WIDEST_BYTES == 8,
        has_extension(&queue, "cl_khr_fp64")
    );
    assert_eq!(constants.HALF_LINEAR.is_some(), constants.LINEAR == 2);
    assert!(devices::NO_VALUE.is_nan());
}

#[test]
fn language_that_changes_a_constant_is_refused() {
    let context = need!(opencl_tests::context());
    if is(&context, "Oclgrind") {
        return unsupported("OpenCL C 3.0");
    }
    let options = BuildOptions::new().language(LanguageVersion::Cl3_0);
    let error = Kernels::build_with(&context, &options).unwrap_err();
    assert_has(&error, "the constant `PER_ITEM` is not 8, as in Rust");
    assert_eq!(first_error(&error), ("kernels/devices.cl".to_owned(), 11));
}

#[test]
fn kernel_that_needs_an_extension_is_there_or_names_it() {
    let queue = need!(queue());
    let context = queue.context();
    let kernels = Kernels::build(context).unwrap();
    let interval = Buffer::zeroed(context, 1).unwrap();
    let args = CopyHalfArgs {
        pair: &Buffer::from_slice(context, &[[0x3e00, 0]]).unwrap(),
        interval: &interval,
    };
    // SAFETY: the one work-item touches the one element of each.
    let launched = unsafe { kernels.copy_half(&queue, 1, args) };
    let has_half = kernels
        .constants(queue.device())
        .unwrap()
        .HALF_LINEAR
        .is_some();
    assert_eq!(kernels.has_copy_half(), has_half);
    if has_half {
        launched.unwrap();
        assert_eq!(queue.read(&interval).unwrap()[0].high, 0x3e00);
    } else {
        assert_refused(
            launched,
            "`copy_half` exists only under `#if defined(cl_khr_fp16)`",
        );
    }
}

#[test]
fn packed_struct_arrives_by_value_or_is_refused() {
    let queue = need!(queue());
    let kernels = Kernels::build(queue.context()).unwrap();
    let out = Buffer::zeroed(queue.context(), 2).unwrap();
    let tight = Tight { c: 1, i: 7, s: 9 };
    // SAFETY: the one work-item writes two.
    let launched = unsafe { kernels.unpack(&queue, 1, UnpackArgs { tight, out: &out }) };
    if is(queue.context(), "rusticl") {
        return assert_refused(launched, "pass it in a buffer");
    }
    launched.unwrap();
    assert_eq!(queue.read(&out).unwrap(), [7, 9]);
}
