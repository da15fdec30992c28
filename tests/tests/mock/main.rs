//! Faults that real drivers cannot be made to show. CI also runs these under valgrind.

mod archive;
mod cache;
mod callbacks;
mod crew;
mod faults;
mod loading;
mod moving;
mod objects;
mod pressure;
mod profiling;
mod running;
mod settings;
mod spirv;
mod systems;
mod tuning;
mod tuning_again;
mod tuning_budget;
mod vendors;
mod workers;

use opencl_program::{BuildOptions, Context, Program};

fn built(context: &Context, source: &str) -> Program {
    let program = Program::from_sources(context, &[source]).unwrap();
    program.build(None, &BuildOptions::new()).unwrap();
    program
}
