//! Launches under `OPENCL_PROGRAM_CHECK`. The kernels here break the rules of a launch on purpose.
//! Each test has a process of its own, in which guards or Oclgrind take the stray writes.

use crate::typed::generated::stray::{AddArgs, Kernels, PokeArgs};
use crate::{applies, has_doubles, is, kernel, queue, runs_alone, second_queue, this_test_alone};
use opencl_program::{
    Buffer, BufferAccess, ChannelOrder, ChannelType, Error, ErrorKind, Image2d, ImageAccess,
    ImageFormat, Queue, Result, Tuner, mem_info,
};
use opencl_tests::{Folder, assert_has, assert_kind, context, need};
use std::panic::Location;
use std::{env, thread};

const CHECK: [(&str, &str); 1] = [("OPENCL_PROGRAM_CHECK", "1")];
const LEN: usize = 64;

/// Where a launch should have been stopped.
struct Fault<'a> {
    kernel: &'a str,
    element: isize,
    words: &'a str,
}

/// The launch must be within two lines of this call.
#[track_caller]
fn assert_caught<T: std::fmt::Debug>(queue: &Queue, launch: Result<T>, fault: &Fault<'_>) -> Error {
    let error = assert_kind(launch, ErrorKind::CheckFailed);
    assert_eq!(error.kernel(), Some(fault.kernel), "{error}");
    let (at, here) = (error.launched_at().unwrap(), Location::caller());
    assert_eq!(at.file(), here.file());
    assert!(here.line().abs_diff(at.line()) <= 2, "{error}");
    assert_has(&error, &format!("launched at {at}"));
    if is(queue.context(), "Oclgrind") {
        assert_has(&error, "Invalid ");
        assert_has(&error, "out[");
        return error;
    }
    assert_eq!(error.element(), Some(fault.element), "{error}");
    assert_has(&error, fault.words);
    // OpenCL 1.1 does not know the parameters' names.
    if !is(queue.context(), "Clover") {
        assert_eq!(error.parameter_name(), Some("out"));
    }
    error
}

#[test]
fn writes_beside_a_buffer_fail_their_launch() {
    let queue = need!(queue());
    if !runs_alone(&CHECK) {
        return;
    }
    let context = queue.context();
    let kernels = Kernels::build(context).unwrap();
    let [poke, add] = ["poke", "add"].map(|name| kernels.program().kernel(name).unwrap());
    let input = Buffer::from_slice(context, &[2.0_f32]).unwrap();
    let out = Buffer::<f32>::zeroed(context, LEN).unwrap();
    for (at, words) in [
        (-1_i64, "before the start"),
        (64, "past the end"),
        (1000, "past the end"),
    ] {
        let element = at as isize;
        let fault = Fault {
            kernel: "poke",
            element,
            words,
        };
        let args = PokeArgs {
            r#in: &input,
            out: &out,
            at,
        };
        // SAFETY: the write lands in a guard, here and below.
        let launch = unsafe { queue.launch(&poke, 1, &[&input, &out, &at]) };
        assert_caught(&queue, launch, &fault);
        // SAFETY: as above.
        assert_caught(&queue, unsafe { kernels.poke(&queue, 1, args) }, &fault);
        let builder = kernels.poke_builder(&queue, 1, &args);
        // SAFETY: as above.
        assert_caught(&queue, unsafe { builder.launch_with_event() }, &fault);
        // SAFETY: as above.
        assert_caught(&queue, unsafe { builder.time(2) }, &fault);

        let fault = Fault {
            kernel: "add",
            ..fault
        };
        let args = AddArgs {
            out: &out,
            scale: None,
            at,
        };
        // SAFETY: as above.
        assert_caught(
            &queue,
            unsafe { queue.launch(&add, 1, &[&out, &at]) },
            &fault,
        );
        // SAFETY: as above.
        assert_caught(&queue, unsafe { kernels.add(&queue, 1, args) }, &fault);
    }
    // SAFETY: it is the last element.
    unsafe { queue.launch(&add, 1, &[&out, &63_i64]) }.unwrap();
    let expected = Vec::from_iter((0..LEN).map(|index| f32::from(index == 63)));
    assert_eq!(queue.read(&out).unwrap(), expected);

    let fault = |element, words| Fault {
        kernel: "poke",
        element,
        words,
    };
    // SAFETY: the last three writes land in a guard.
    let launch = unsafe { queue.launch(&poke, 4, &[&input, &out, &63_i64]) };
    assert_caught(
        &queue,
        launch,
        &fault(64, "elements 64 to 66, and the buffer has 64"),
    );

    // The parameter that can be written is blamed, and the element counts from the slice's start.
    let whole = Buffer::<f32>::zeroed(context, 2048).unwrap();
    let slice = whole.slice(1024..).unwrap();
    assert_eq!(slice.info(mem_info::Offset).unwrap(), 4096);
    // SAFETY: the write lands in a guard.
    let launch = unsafe { queue.launch(&poke, 1, &[&whole, &slice, &1024_i64]) };
    let error = assert_caught(&queue, launch, &fault(1024, "past the end"));
    assert!(is(context, "Clover") || error.parameter_index() != Some(0));

    let constant = Buffer::builder(context).access(BufferAccess::ReadOnly);
    let constant = constant.from_slice(&[0.0_f32; LEN]).unwrap();
    // SAFETY: no driver that we test on protects a read-only buffer.
    let launch = unsafe { queue.launch(&poke, 1, &[&input, &constant, &5_i64]) };
    assert_caught(&queue, launch, &fault(5, "read-only"));
}

#[test]
fn adding_to_a_double_past_the_end_is_caught() {
    let queue = need!(queue());
    if !has_doubles(&queue) {
        return opencl_tests::unsupported("doubles");
    }
    if !runs_alone(&CHECK) {
        return;
    }
    let source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable
        kernel void k(global double *out) { out[3] += 1; }";
    let (context, words) = (queue.context(), "past the end");
    let (add, out) = (
        kernel(context, source),
        Buffer::<f64>::zeroed(context, 3).unwrap(),
    );
    let fault = Fault {
        kernel: "k",
        element: 3,
        words,
    };
    // SAFETY: the write lands in a guard.
    assert_caught(&queue, unsafe { queue.launch(&add, 1, &[&out]) }, &fault);
}

#[test]
fn far_write_is_named_by_its_launch_or_as_the_process_ends() {
    const FAR: i64 = 1 << 44;
    let context = need!(context());
    for way in ["untyped", "typed"] {
        let Some(mut alone) = this_test_alone(&[CHECK[0], ("OPENCL_TEST_WAY", way)]) else {
            break;
        };
        let output = alone.output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_has(&errors, "the kernel `poke`");
        assert_has(&errors, &format!("launched at {}", file!()));
        let survives = is(&context, "Oclgrind") || is(&context, "NVIDIA");
        assert_eq!(output.status.success(), survives, "{errors}");
        assert_eq!(
            errors.matches("the process has crashed").count(),
            usize::from(!survives)
        );
    }
    let Ok(way) = env::var("OPENCL_TEST_WAY") else {
        return;
    };
    let (queue, kernels) = (
        Queue::new(&context, context.device()).unwrap(),
        Kernels::build(&context).unwrap(),
    );
    let out = Buffer::<f32>::zeroed(&context, LEN).unwrap();
    let launch = if way == "typed" {
        // SAFETY: the address is not mapped, and this process is there to crash.
        unsafe {
            kernels.poke(
                &queue,
                1,
                PokeArgs {
                    r#in: &out,
                    out: &out,
                    at: FAR,
                },
            )
        }
    } else {
        let poke = kernels.program().kernel("poke").unwrap();
        // SAFETY: as above.
        unsafe { queue.launch(&poke, 1, &[&out, &out, &FAR]) }
    };
    let is_oclgrind = is(&context, "Oclgrind");
    let kind = if is_oclgrind {
        ErrorKind::CheckFailed
    } else {
        ErrorKind::KernelFault
    };
    let error = assert_kind(launch, kind);
    assert_eq!(error.kernel(), Some("poke"));
    eprintln!("{error}");
}

#[test]
fn oclgrind_fails_a_launch_for_a_race_or_a_stray_read_however_many_came_before() {
    if !applies(is(&need!(context()), "Oclgrind")) || !runs_alone(&CHECK) {
        return;
    }
    // Each context opens Oclgrind's log anew.
    let (first, second) = (queue().unwrap(), queue().unwrap());
    for (queue, body, size, words) in [
        (
            &first,
            "o[0] = o[get_global_id(0) + 1]",
            2000,
            "Invalid read",
        ),
        (&second, "o[0] = get_global_id(0)", 2, "data race"),
        (
            &first,
            "volatile int a[2]; a[o[0] + 9] = 1",
            1,
            "private memory",
        ),
    ] {
        let source = format!("kernel void k(global int *o) {{\n{body};\n}}");
        let kernel = kernel(queue.context(), &source);
        let buffer = Buffer::from_slice(queue.context(), &[0]).unwrap();
        // SAFETY: Oclgrind carries out no access that it reports.
        let launch = unsafe { queue.launch(&kernel, size, &[&buffer]) };
        let error = assert_kind(launch, ErrorKind::CheckFailed);
        assert_has(&error, words);
        assert_has(&error, body);
    }
}

#[test]
fn another_queues_write_to_a_read_only_buffer_is_not_blamed_on_a_kernel() {
    let queue = need!(queue());
    if !crate::keeps_ranges_apart(queue.context()) {
        return opencl_tests::unsupported("two queues in one buffer");
    }
    if !runs_alone(&CHECK) {
        return;
    }
    let context = queue.context();
    // `in` is not `const`, so all of its buffer is compared.
    let copy = kernel(
        context,
        "kernel void k(global int *in, global int *out) { *out = *in; }",
    );
    let input = Buffer::builder(context).access(BufferAccess::ReadOnly);
    let (input, out) = (
        input.filled(1024, 7).unwrap(),
        Buffer::<i32>::zeroed(context, 1).unwrap(),
    );
    let other = second_queue(&queue);
    thread::scope(|scope| {
        let launches = scope.spawn(|| {
            // SAFETY: it reads only the first element, which the other thread leaves alone.
            (0..100).try_for_each(|_| unsafe { queue.launch(&copy, 1, &[&input, &out]) })
        });
        for value in (0..).take_while(|_| !launches.is_finished()) {
            other.write(&input, 1000, &[value]).unwrap();
        }
        launches.join().unwrap().unwrap();
    });
    assert_eq!(queue.read(&out).unwrap(), [7]);
}

#[test]
fn kernel_that_pocl_cannot_load_fails_its_launch() {
    let context = need!(context());
    if !applies(is(&context, "Portable") && crate::release(&context) == 7) || !runs_alone(&CHECK) {
        return;
    }
    let source = "int next(void) { static global int n = 7; return ++n; }
        kernel void k(global int *o) { *o = next(); }";
    let kernel = crate::built(&context, source, "-cl-opt-disable")
        .kernel("k")
        .unwrap();
    let queue = Queue::new(&context, context.device()).unwrap();
    let out = Buffer::from_slice(&context, &[0]).unwrap();
    // SAFETY: one work-item writes one element.
    let error = unsafe { queue.launch(&kernel, 1, &[&out]) }.unwrap_err();
    assert_eq!(
        (error.kernel(), error.launched_at().unwrap().file()),
        (Some("k"), file!())
    );
}

#[test]
fn kernel_may_write_the_part_of_a_buffer_that_its_image_leaves_out() {
    let queue = need!(queue());
    let context = queue.context();
    let whole = Buffer::filled(context, 8192, 5_i32).unwrap();
    let format = ImageFormat::new(ChannelOrder::R, ChannelType::SIGNED_INT32);
    let Ok(image) = Image2d::from_buffer(&whole, ImageAccess::ReadWrite, format, [4, 2], 256)
    else {
        return opencl_tests::unsupported("2D images of buffers");
    };
    if !runs_alone(&CHECK) {
        return;
    }
    let source = "kernel void k(write_only image2d_t image, global int *out) {
        write_imagei(image, (int2)(1, 1), 6);
        *out = 7;
    }";
    let rest = whole.slice(4096..).unwrap();
    // SAFETY: the image ends before the slice begins.
    unsafe { queue.launch(&kernel(context, source), 1, &[&image, &rest]) }.unwrap();
    let values = queue.read(&whole).unwrap();
    assert_eq!([values[256], values[257], values[4096]], [5, 6, 7]);
}

#[test]
fn tuner_ends_at_a_stray_write_and_stores_no_winner() {
    let queue = need!(queue());
    if !runs_alone(&CHECK) {
        return;
    }
    let folder = Folder::with(&[("k.cl", "kernel void k(global int *o) { o[AT] = 1; }")]);
    let out = Buffer::from_slice(queue.context(), &[0]).unwrap();
    let tune = |places: &[i32]| {
        let tuner = Tuner::new(folder.builder("k.cl")).define("AT", places.iter().copied());
        tuner.tune(&queue, |trial| {
            let kernel = trial.program().kernel("k")?;
            // SAFETY: the write is in the buffer, or lands in a guard.
            Ok(unsafe { queue.launch_builder(&kernel, 1).arg(&out).time(1) }?.median())
        })
    };
    assert_kind(tune(&[0, 1]), ErrorKind::CheckFailed);
    tune(&[0]).unwrap();
    assert!(folder.cache_files("cltune").is_empty());
}
