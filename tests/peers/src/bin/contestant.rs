//! The opencl3 and ocl contestants of the start-up benchmark. Neither has a cache.

#[path = "../../../bench/contest.rs"]
mod contest;

use std::{env, fs};

fn main() {
    let [_, library, folder] = &env::args().collect::<Vec<_>>()[..] else {
        panic!("usage: contestant opencl3|ocl KERNELS")
    };
    let (wanted, options) = (env::var("BENCH_PLATFORM").unwrap(), format!("-I {folder}"));
    if library == "opencl3" {
        use opencl3::{context::Context, device, kernel, platform, program::Program};
        let platform = platform::get_platforms()
            .unwrap()
            .into_iter()
            .find(|p| p.name().unwrap() == wanted)
            .unwrap();
        let context = Context::from_device(
            &platform.get_devices(device::CL_DEVICE_TYPE_ALL).unwrap()[0].into(),
        )
        .unwrap();
        contest::contest(folder.as_ref(), |paths| {
            let build = |path| {
                Program::create_and_build_from_source(
                    &context,
                    &fs::read_to_string(path).unwrap(),
                    &options,
                )
            };
            paths
                .iter()
                .flat_map(|path| kernel::create_program_kernels(&build(path).unwrap()).unwrap())
                .collect()
        });
    } else {
        use ocl::{Context, Device, Platform, Program, enums::ProgramInfo};
        let platform = Platform::list()
            .into_iter()
            .find(|platform| platform.name().unwrap() == wanted)
            .unwrap();
        let context = Context::builder()
            .platform(platform)
            .devices(Device::first(platform).unwrap())
            .build()
            .unwrap();
        let kernels = |path: &std::path::PathBuf| {
            let program = Program::builder()
                .src_file(path)
                .cmplr_opt(&options)
                .build(&context)
                .unwrap();
            let names = program.info(ProgramInfo::KernelNames).unwrap().to_string();
            names
                .split_terminator(';')
                .map(|name| ocl::core::create_kernel(&program, name).unwrap())
                .collect::<Vec<_>>()
        };
        contest::contest(folder.as_ref(), |paths| {
            paths.iter().flat_map(kernels).collect()
        });
    }
}
