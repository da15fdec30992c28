//! The opencl3 and ocl contestants of the start-up benchmark. Neither has a cache.

#[path = "../../../bench/contest.rs"]
mod contest;

use std::{env, fs};

fn main() {
    let [_, library, list] = &env::args().collect::<Vec<_>>()[..] else {
        panic!("usage: contestant opencl3|ocl LIST")
    };
    let wanted = env::var("BENCH_PLATFORM").unwrap();
    let list = fs::read_to_string(list).unwrap();
    let programs = list.lines().map(|line| line.split_once('\t').unwrap());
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
        contest::time(|| {
            let build = |(path, options)| {
                Program::create_and_build_from_source(
                    &context,
                    &fs::read_to_string(path).unwrap(),
                    options,
                )
            };
            programs
                .flat_map(|line| kernel::create_program_kernels(&build(line).unwrap()).unwrap())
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
        let kernels = |(path, options): (&str, &str)| {
            let program = Program::builder()
                .src_file(path)
                .cmplr_opt(options)
                .build(&context)
                .unwrap();
            let names = program.info(ProgramInfo::KernelNames).unwrap().to_string();
            names
                .split_terminator(';')
                .map(|name| ocl::core::create_kernel(&program, name).unwrap())
                .collect::<Vec<_>>()
        };
        contest::time(|| programs.flat_map(kernels).collect());
    }
}
