//! Intel's GPU driver without a GPU. It builds and loads programs, but runs nothing.

use opencl_program::{
    BuildOptions, CacheStatus, Context, ErrorKind, Kernel, Local, Program, Queue, program_info,
};
use opencl_tests::{
    Folder, assert_has, clprog_path, context, kernel_writing, need, stdout_of, uncached,
};
use std::process::Command;

/// Returns from the test on any other driver.
macro_rules! intel_gpu {
    () => {
        match need!(context()) {
            context if crate::applies(is_intel_gpu(&context)) => context,
            _ => return,
        }
    };
}

fn is_intel_gpu(context: &Context) -> bool {
    crate::is(context, "Intel") && context.platform().name().contains("Graphics")
}

#[test]
fn program_for_the_last_device_alone_lists_its_kernels() {
    let context = intel_gpu!();
    let last = &context.devices()[context.devices().len() - 1..];
    let source = kernel_writing(1) + "kernel void other(void) {}";
    let thin = Program::from_sources(&context, &[&source]).unwrap();
    thin.build(Some(last), &BuildOptions::new()).unwrap();
    let folder = Folder::with(&[("k.cl", &source)]);
    let [compiled, loaded] = [(); 2].map(|()| {
        folder
            .builder("k.cl")
            .devices(last)
            .build(&context)
            .unwrap()
    });
    assert_eq!(loaded.cache_status(), CacheStatus::Hit);
    for program in [thin, compiled, loaded] {
        let kernels = program.kernels().unwrap();
        assert_eq!(
            kernels.iter().map(Kernel::name).collect::<Vec<_>>(),
            ["k", "other"]
        );
        assert_eq!(program.info(program_info::NumKernels).unwrap(), 2);
    }
}

#[test]
fn undefined_function_shows_the_log() {
    let source = "int missing(void);\n".to_owned() + &kernel_writing("missing()");
    let error = uncached()
        .source("k.cl", source)
        .build(&intel_gpu!())
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Build);
    assert_has(&error, "unresolved external symbol missing");
    assert!(!error.to_string().contains("another device"), "{error}");
}

#[test]
fn debug_key_that_is_set_and_then_unset_gives_new_code() {
    let _ = intel_gpu!();
    let source = "#ifdef V\nkernel void with(void) {}\n#else\nkernel void without(void) {}\n#endif";
    let folder = Folder::with(&[("k.cl", source)]);
    let clprog = || {
        let mut command = Command::new(clprog_path());
        command.args(["build", "--json", "--cache-dir", "cache", "k.cl"]);
        command
            .current_dir(folder.path(""))
            .env("NEOReadDebugKeys", "1");
        command
    };
    assert_has(
        stdout_of(clprog().env("InjectInternalBuildOptions", "-DV=1")),
        r#"["with"]"#,
    );
    assert_has(stdout_of(&mut clprog()), r#"["without"]"#);
}

#[test]
fn local_argument_past_the_limit_is_an_error() {
    let context = intel_gpu!();
    let builder = uncached().source("k.cl", "kernel void k(local char *l) { *l = 1; }");
    let kernel = builder.build(&context).unwrap().kernel("k").unwrap();
    let queue = Queue::new(&context, context.device()).unwrap();
    // SAFETY: the launch is refused.
    let refusal = unsafe { queue.launch(&kernel, 1, &[&Local::new::<u8>(1 << 24)]) };
    assert_has(
        refusal.unwrap_err(),
        "more local memory than the device has",
    );
}

#[test]
fn local_arguments_that_fit_only_without_their_padding_are_refused() {
    let context = intel_gpu!();
    let source =
        "kernel void k(local char *a, local long16 *b, local char *c) { *a = *c; *b = 1; }";
    let kernel = crate::kernel(&context, source);
    let queue = Queue::new(&context, context.device()).unwrap();
    let launch = |middle: usize| {
        let (a, b, c) = (
            Local::new::<u8>(1),
            Local::new::<u8>(middle),
            Local::new::<u8>(127),
        );
        // SAFETY: the kernel uses the first element of each.
        unsafe { queue.launch(&kernel, 1, &[&a, &b, &c]) }
    };
    assert_has(
        launch(65_408).unwrap_err(),
        "more local memory than the device has",
    );
    launch(65_280).unwrap();
}
