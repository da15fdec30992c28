//! Handles, what reaches the driver, and threads.

use crate::built;
use opencl_program::{
    Buffer, BuildFlag, BuildOptions, Context, Device, ErrorKind, Kernel, Origin, Platform, Program,
    Queue, device_info, program_info,
};
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, assert_kind, run, stress, uncached};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

#[test]
fn eight_threads_pass_a_hundred_rounds() {
    for round in 0..100 {
        let mock = Mock::new(&[("callback", if round % 10 == 0 { "late" } else { "" })]);
        stress::round(
            &|| {
                mock.library().platforms().unwrap()[0]
                    .devices()
                    .unwrap()
                    .remove(0)
            },
            &source,
        );
    }
}

#[test]
fn children_keep_their_parents_alive() {
    let mock = Mock::new(&[]);
    let kernel = built(&mock.context(), &source(2)).kernel("k").unwrap();
    assert_eq!((mock.count("releases"), run(kernel.program())), (0, 2));
}

#[test]
fn wrapping_a_handle_twice_shares_one_state() {
    let mock = Mock::new(&[]);
    let (context, other) = (mock.context(), mock.context());
    let program = built(&context, &source(1));
    program.set_name("debug.cl");
    // SAFETY: `program` keeps the handle alive.
    let twin = unsafe { Program::retain_raw(&context, program.as_raw()) }.unwrap();
    assert_eq!(
        (&twin, twin.to_string().as_str()),
        (&program, "program `debug.cl`")
    );
    let kernel = program.kernel("k").unwrap();
    assert_has(
        twin.build(None, &BuildOptions::new()).unwrap_err(),
        "while one of its kernels is alive",
    );

    let (raw_program, raw_kernel) = (program.as_raw(), kernel.as_raw());
    assert_eq!(context.find_program(raw_program), Some(twin));
    assert_eq!(program.find_kernel(raw_kernel), Some(kernel));
    assert_eq!(
        (
            other.find_program(raw_program),
            context.find_program(ptr::null_mut())
        ),
        (None, None)
    );
    assert_eq!(program.find_kernel(raw_kernel), None, "it has been dropped");
    drop(program);
    assert_eq!(context.find_program(raw_program), None);
}

#[test]
fn every_owner_survives_a_trip_through_its_raw_handle() {
    let mock = Mock::new(&[]);
    let library = mock.library();
    // SAFETY: here and below, the handle has just been given up.
    let context =
        unsafe { Context::from_raw(library, mock.context().into_raw().unwrap()) }.unwrap();
    // SAFETY: as above.
    let device =
        unsafe { Device::from_raw(library, context.devices()[0].clone().into_raw().unwrap()) }
            .unwrap();
    assert_eq!(
        Platform::from_raw(library, device.platform().as_raw()).unwrap(),
        context.platform()
    );
    // SAFETY: as above.
    let program =
        unsafe { Program::from_raw(&context, built(&context, &source(3)).into_raw().unwrap()) }
            .unwrap();
    assert_eq!(
        (
            program.origin(),
            program.info(program_info::ReferenceCount).unwrap()
        ),
        (Origin::Raw, 1)
    );
    // SAFETY: as above.
    let kernel =
        unsafe { Kernel::from_raw(&program, program.kernel("k").unwrap().into_raw().unwrap()) }
            .unwrap();
    // SAFETY: as above.
    let queue = unsafe {
        Queue::from_raw(
            &context,
            Queue::new(&context, &device).unwrap().into_raw().unwrap(),
        )
    }
    .unwrap();
    let raw = Buffer::from_slice(&context, &[0_u8; 12])
        .unwrap()
        .into_raw()
        .unwrap();
    // SAFETY: as above. It is refused, so it stays ours.
    assert_has(
        unsafe { Buffer::<u64>::from_raw(&context, raw) }.unwrap_err(),
        "no whole number of `u64`",
    );
    // SAFETY: as above.
    let buffer = unsafe { Buffer::<i32>::from_raw(&context, raw) }.unwrap();
    // SAFETY: the mock writes the first element.
    unsafe { queue.launch(&kernel, 1, &[&buffer]) }.unwrap();
    assert_eq!(queue.read(&buffer).unwrap(), [3, 0, 0]);

    mock.set("queue_properties", "1");
    // SAFETY: `queue` keeps the handle alive.
    assert_has(
        unsafe { Queue::retain_raw(&context, queue.as_raw()) }.unwrap_err(),
        "not an in-order one",
    );
    // SAFETY: null is allowed.
    assert_has(
        unsafe { Program::from_raw(&context, ptr::null_mut()) }.unwrap_err(),
        "the cl_program is null",
    );
}

#[test]
fn options_reach_the_driver_without_added_quotes() {
    let mock = Mock::new(&[]);
    let program = Program::from_sources(&mock.context(), &[source(1)]).unwrap();
    let cases = [
        ("-D A={0,1} -I /plain", "-D A={0,1} -I /plain"),
        ("-DY\t-cl-nv-verbose\n-UZ", "-D Y=1 -cl-nv-verbose -UZ"),
        (r#"-D X="a b" -I"/plain""#, r#"-D "X=a b" -I /plain"#),
    ];
    for (given, passed) in cases {
        program.build(None, &given.parse().unwrap()).unwrap();
        assert_eq!(mock.get("options"), passed);
    }
    // SAFETY: the mock parses no options.
    program
        .build(
            None,
            &unsafe { BuildOptions::new().unchecked("-x clc++") }.flag(BuildFlag::Debug),
        )
        .unwrap();
    assert_eq!(mock.get("options"), "-g -x clc++");

    uncached()
        .source("k.cl", source(1))
        .define("A", 1)
        .include_dir("a b")
        .flag(BuildFlag::MadEnable)
        .build(program.context())
        .unwrap();
    assert_eq!(mock.get("options"), "-cl-mad-enable -cl-kernel-arg-info");
}

#[test]
fn built_in_kernels_are_ready_without_a_build() {
    let mock = Mock::new(&[]);
    let context = mock.context();
    let program = Program::from_built_in_kernels(&context, None, &["fixed", "other"]).unwrap();
    assert_eq!(
        (
            program.kernel("fixed").unwrap().name(),
            mock.get("built_in").as_str()
        ),
        ("fixed", "fixed;other")
    );
    assert_eq!(
        program
            .build(None, &BuildOptions::new())
            .unwrap_err()
            .kind(),
        ErrorKind::InvalidInput
    );
    assert_eq!(mock.count("clBuildProgram"), 0);
}

#[test]
fn objects_of_different_contexts_do_not_mix() {
    let mock = Mock::new(&[("devices", "2")]);
    let (both, options) = (mock.context(), BuildOptions::new());
    let one = Context::new(&[both.devices()[0].clone(), both.devices()[0].clone()]).unwrap();
    assert_eq!(one.devices().len(), 1);
    let (kernel, queue) = (
        built(&one, &source(1)).kernel("k").unwrap(),
        Queue::new(&one, &one.devices()[0]).unwrap(),
    );
    let stranger = Buffer::from_slice(&both, &[0]).unwrap();
    let objects = [&one, &both].map(|context| Program::from_sources(context, &["x"]).unwrap());
    objects
        .iter()
        .for_each(|object| object.compile(None, &options, &[]).unwrap());
    let refusals = [
        Queue::new(&one, &both.devices()[1]).err(),
        queue.read(&stranger).err(),
        // SAFETY: it is refused.
        unsafe { queue.launch(&kernel, 1, &[&stranger]) }.err(),
        // SAFETY: it is refused.
        unsafe {
            Queue::new(&both, queue.device())
                .unwrap()
                .launch(&kernel, 1, &[&stranger])
        }
        .err(),
        Program::link(&objects, None, &options).err(),
        uncached()
            .source("k.cl", "")
            .devices(&both.devices()[1..])
            .build(&one)
            .err(),
    ];
    for refusal in refusals {
        assert_eq!(refusal.unwrap().kind(), ErrorKind::WrongContext);
    }
    let other_device = objects[0].build(Some(&both.devices()[1..]), &options);
    assert_kind(other_device, ErrorKind::InvalidInput);
    assert_kind(Context::new(&[]), ErrorKind::InvalidInput);
}

struct Counting;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: both methods only forward to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn scalar_queries_and_repeated_launches_do_not_allocate() {
    let mock = Mock::new(&[]);
    let context = mock.context();
    let (device, program) = (context.device(), built(&context, &source(1)));
    let (kernel, queue) = (
        program.kernel("k").unwrap(),
        Queue::new(&context, device).unwrap(),
    );
    let buffer = Buffer::from_slice(&context, &[0]).unwrap();
    let allocations = || {
        let before = ALLOCATIONS.get();
        assert_eq!(device.info(device_info::MaxComputeUnits).unwrap(), 64);
        assert_eq!(program.info(program_info::NumDevices).unwrap(), 1);
        // SAFETY: the mock writes the first element.
        unsafe { queue.launch(&kernel, 1, &[&buffer]) }.unwrap();
        ALLOCATIONS.get() - before
    };
    assert!(allocations() > 0, "the first launch reads the parameters");
    assert_eq!(allocations(), 0);
}
