//! PoCL's programs are cached as bitcode, with every default.

use crate::{applies, is};
use opencl_program::{
    Archive, Cache, CacheStatus, Context, ErrorCode, Program, ProgramBuilder, Severity, Worker,
};
use opencl_tests::{
    Folder, assert_has, clprog_path, context, kernel_writing, need, run, scenario, stdout_of,
};
use std::fs;

/// A builder for `source` with a default cache of its own. `None` on other drivers.
fn on_pocl(context: &Context, source: &str) -> Option<(Folder, ProgramBuilder)> {
    let folder = Folder::with(&[("k.cl", source)]);
    let builder = folder
        .builder("k.cl")
        .cache(Cache::at(folder.path("cache")));
    applies(is(context, "Portable")).then_some((folder, builder))
}

fn entries_are_bitcode(folder: &Folder) -> Vec<bool> {
    let is_bitcode = |path| {
        Archive::open(path).unwrap().binaries()[0]
            .code()
            .starts_with(b"BC")
    };
    let entries = folder.cache_files("clcache");
    entries.iter().map(is_bitcode).collect()
}

#[test]
fn bitcode_is_saved_from_here_and_from_a_worker_with_its_warnings() {
    let context = need!(context());
    let source = format!("#warning mind this\n{}", kernel_writing(7));
    let Some((folder, builder)) = on_pocl(&context, &source) else {
        return;
    };
    let in_worker = builder.clone().worker(Worker::at(clprog_path()));
    for first in [&builder, &in_worker] {
        Cache::at(folder.path("cache")).clear().unwrap();
        let programs = [first, &builder].map(|builder| builder.build(&context).unwrap());
        let statuses = programs.each_ref().map(Program::cache_status);
        assert_eq!(statuses, [CacheStatus::Miss, CacheStatus::Hit]);
        let all_devices = vec![true; context.devices().len()];
        assert_eq!(entries_are_bitcode(&folder), all_devices);
        for program in programs {
            assert_eq!((run(&program), program.notes()), (7, vec![]));
            assert_has(&program.warnings().unwrap()[0], "k.cl:1:2");
        }
    }
}

#[test]
fn entry_that_is_damaged_or_a_whole_binary_does_no_harm() {
    let context = need!(context());
    let Some((folder, builder)) = on_pocl(&context, &kernel_writing(8)) else {
        return;
    };
    let build = || {
        let program = builder.build(&context).unwrap();
        assert_eq!(run(&program), 8);
        (program.cache_status(), program.notes().len())
    };
    build();
    let entry = &folder.cache_files("clcache")[0];
    let mut damaged = fs::read(entry).unwrap();
    damaged[1000] ^= 1;
    fs::write(entry, damaged).unwrap();
    assert_eq!(
        [build(), build()],
        [(CacheStatus::Miss, 1), (CacheStatus::Hit, 0)]
    );

    // An entry of the last release is such an archive, with the executable's binary.
    let saved = Archive::open(entry).unwrap();
    let mut devices = context.devices().iter();
    let device = devices.find(|device| device.name() == saved.binaries()[0].device());
    let alone = builder.clone().devices(&[device.unwrap().clone()]);
    let mut whole = Archive::new(&builder).unwrap();
    whole.add_binaries(&alone.build(&context).unwrap()).unwrap();
    whole.without_source().save(entry).unwrap();
    assert!(entries_are_bitcode(&folder).contains(&false));
    // It is not loaded beside another device's bitcode.
    let is_hit = context.devices().len() == 1;
    assert_eq!(build().0 == CacheStatus::Hit, is_hit);
}

#[test]
fn errors_are_those_of_a_plain_build() {
    let context = need!(context());
    let undefined = format!("int absent(void);\n{}", kernel_writing("absent()"));
    for source in [kernel_writing("absent"), undefined] {
        let Some((_folder, builder)) = on_pocl(&context, &source) else {
            return;
        };
        let outcome = |builder: ProgramBuilder| {
            let error = builder.build(&context).err()?;
            assert_eq!(error.code(), Some(ErrorCode::BUILD_PROGRAM_FAILURE));
            // PoCL 7.1 adds remarks from other threads' launches to a log.
            let all = error.diagnostics().iter();
            let errors = all.filter(|found| found.severity() == Severity::Error);
            Some(error.render(None, errors).to_string())
        };
        let plain = outcome(builder.clone().cache(Cache::off()));
        assert_has(plain.as_ref().unwrap(), "absent");
        assert_eq!(outcome(builder.clone()), plain);
        assert_eq!(outcome(builder.worker(Worker::at(clprog_path()))), plain);
    }
}

#[test]
fn hit_needs_nothing_of_pocls_own_cache() {
    let Some((folder, _)) = on_pocl(&need!(context()), &kernel_writing(9)) else {
        return;
    };
    for (status, own_cache, is_on) in [
        ("Miss", "first", "1"),
        ("Hit", "new", "1"),
        ("Hit", "off", "0"),
    ] {
        let mut command = scenario(&["build", "k.cl"]);
        command
            .current_dir(folder.path(""))
            .env("OPENCL_PROGRAM_CACHE", "cache");
        command
            .env("POCL_CACHE_DIR", folder.path(own_cache))
            .env("POCL_KERNEL_CACHE", is_on);
        assert_has(
            stdout_of(&mut command),
            &format!("value=9 cache={status} notes=[]"),
        );
    }
}
