//! Programs from SPIR-V.

use crate::{built, is};
use opencl_program::{
    Archive, Batch, BuildFlag, BuildOptions, CacheStatus, Context, ErrorCode, ErrorKind, Origin,
    Program, ProgramBuilder, Worker, device_info,
};
use opencl_tests::spirv_modules::{module, module_with_a_variable};
use opencl_tests::{Folder, clprog_path, context, kernel_writing, need, run, unsupported};

fn takes_spirv(context: &Context) -> bool {
    let languages = context.device().info(device_info::IlVersion);
    !languages.unwrap_or_default().is_empty()
}

#[test]
fn module_builds_with_its_constants() {
    let (context, options) = (need!(context()), BuildOptions::new());
    // SAFETY: the module is well-formed.
    let new_program = || unsafe { Program::from_il(&context, &module()) };
    if !takes_spirv(&context) {
        assert_eq!(new_program().unwrap_err().kind(), ErrorKind::Unsupported);
        return unsupported("SPIR-V");
    }
    let default = new_program().unwrap();
    default.build(None, &options).unwrap();
    assert_eq!(run(&default), 11);

    let program = new_program().unwrap();
    let unknown = program.set_specialization_constant(9, 1).unwrap_err();
    let code = if is(&context, "rusticl") {
        ErrorCode::INVALID_VALUE
    } else {
        ErrorCode::INVALID_SPEC_ID
    };
    assert_eq!(unknown.code(), Some(code));
    assert!(
        program.set_specialization_constant(3, 1_u64).is_err()
            && program.set_specialization_constant(3, ()).is_err()
    );
    program.set_specialization_constant(3, 42).unwrap();
    program.build(None, &options).unwrap();
    assert_eq!(run(&program), 42);
    match program
        .set_specialization_constant(3, 43)
        .and_then(|()| program.build(None, &options))
    {
        Ok(()) => assert_eq!(run(&program), 43),
        Err(error) => assert!(
            is(&context, "Intel") && error.kind() == ErrorKind::Unsupported,
            "{error}"
        ),
    }
}

#[test]
fn constant_on_a_source_program_never_reaches_the_driver() {
    let error = built(&need!(context()), &kernel_writing(1), "")
        .set_specialization_constant(1, 1)
        .unwrap_err();
    assert!(
        matches!(
            error.kind(),
            ErrorKind::InvalidInput | ErrorKind::Unsupported
        ),
        "{error}"
    );
}

#[test]
fn module_keeps_its_variables_and_has_its_arguments_checked() {
    let queue = need!(crate::queue());
    let context = queue.context();
    if !crate::applies(is(context, "Portable") && crate::release(context) >= 7) {
        return;
    }
    // SAFETY: the module is well-formed.
    let program = unsafe { Program::from_il(context, &module_with_a_variable()) }.unwrap();
    program.set_specialization_constant(3, 40).unwrap();
    program
        .build(None, &"-cl-kernel-arg-info".parse().unwrap())
        .unwrap();
    // It does not count until the next build.
    program.set_specialization_constant(3, 50).unwrap();
    program.binaries().unwrap();

    let kernel = program.kernel("k").unwrap();
    let out = opencl_program::Buffer::from_slice(context, &[0]).unwrap();
    // SAFETY: one work-item writes one element.
    let launch = |x| unsafe { queue.launch(&kernel, 1, &[&out, x]) };
    launch(&2_u32).unwrap();
    assert_eq!(queue.read(&out).unwrap(), [42]);
    opencl_tests::assert_wrong_argument(launch(&3_f32), 1);
}

#[test]
fn builder_caches_a_module_for_each_of_its_constants_and_flags() {
    let context = need!(context());
    let folder = Folder::with(&[]);
    let file = folder.write("k.spv", module());
    // SAFETY: the module is well-formed, and so is the one that replaces it.
    let builder = unsafe { ProgramBuilder::new().spirv_file(&file) };
    let builder = builder.cache(opencl_program::Cache::at(folder.path("cache")));
    if !takes_spirv(&context) {
        let error = builder.build(&context).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        return unsupported("SPIR-V");
    }
    let with = |value: i32| builder.clone().specialization_constant(3, value);
    let builders = [
        builder.clone(),
        with(1).specialization_constant(3, 42),
        with(42).flag(BuildFlag::OptDisable),
        with(-5).worker(Worker::at(clprog_path())),
    ];
    for (status, origin) in [
        (CacheStatus::Miss, Origin::Il),
        (CacheStatus::Hit, Origin::Cache),
    ] {
        let programs = Batch::new().build(&context, &builders);
        for (program, value) in programs.into_iter().zip([11, 42, 42, -5]) {
            let program = program.unwrap();
            assert_eq!((run(&program), program.notes()), (value, vec![]));
            assert_eq!(
                (program.cache_status(), program.origin()),
                (status.clone(), origin)
            );
            assert_eq!(program.files(), std::slice::from_ref(&file));
        }
    }

    let mut archive = Archive::new(&with(42).without_sources()).unwrap();
    archive
        .add_binaries(&with(42).build(&context).unwrap())
        .unwrap();
    // SAFETY: the driver has just given out the binary.
    let loaded = unsafe { archive.builder_with_binaries() }.build(&context);
    assert_eq!(run(&loaded.unwrap()), 42);

    folder.write(
        "k.spv",
        opencl_tests::spirv_modules::module_with_default(12),
    );
    assert_eq!(run(&builder.build(&context).unwrap()), 12);
}
