//! `clprog kernels`.

mod vendors;

use crate::compile::{self, Report};
use crate::failure::Failure;
use crate::input::{self, Binaries, Input};
use crate::output::{Output, report};
use opencl_program::for_clprog::MemoryUse;
use opencl_program::info::{AccessQualifier, AddressQualifier, TypeQualifiers};
use opencl_program::{
    Cache, Device, Error, Kernel, Program, ProgramBuilder, Worker, arg_info, kernel_info,
    work_group_info,
};
use serde::Serialize;
use serde_json::json;
use std::fmt::{self, Display};
use vendors::Figures;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    compile: compile::Args,
}

pub fn run(args: &Args, worker: Worker, out: &mut Output) -> Result<bool, Failure> {
    let inputs = args.input.inputs(Binaries::LoadIfNoSource)?;
    let columns = args.compile.run(&inputs, worker, &EachKernel, out)?;
    Ok(compile::all_built(&columns))
}

struct EachKernel;

impl Report for EachKernel {
    fn prepare(&self, input: &Input, builder: ProgramBuilder, device: &Device) -> ProgramBuilder {
        // With any other option, an archive's binaries would not be used.
        if input.lacks_source() {
            return builder;
        }
        // NVIDIA's own cache keeps no log, which is where its figures are.
        builder
            .options(&vendors::options_for(device))
            .cache(Cache::off_with_drivers_own())
    }

    fn built(
        &self,
        input: &Input,
        device: &Device,
        program: &Program,
        out: &mut Output,
    ) -> Result<(), Error> {
        let figures = vendors::of_kernels(program, device);
        let describe = |kernel: &Kernel| {
            let own = figures.get(kernel.name()).copied().unwrap_or_default();
            Needs::of(kernel, device, own)
        };
        let kernels = program
            .kernels()?
            .iter()
            .map(describe)
            .collect::<Result<Vec<_>, _>>()?;
        let (mut line, _) = report::describe_built(input, device, program, out);
        line["kernels"] = json!(kernels);
        let mut text = format!(
            "{} on {device}: {}",
            input.label(),
            report::counted(kernels.len(), "kernel")
        );
        text.extend(kernels.iter().map(|needs| format!("\n\n{needs}")));
        out.result(&line, &text);
        Ok(())
    }
}

/// What one kernel takes and needs. Its fields are those of the JSON, and `None` is unknown.
#[derive(Serialize)]
struct Needs {
    name: String,
    parameters: Vec<Parameter>,
    /// Here `None` means that any group will do.
    required_group: Option<[usize; 3]>,
    largest_group: Option<usize>,
    local_bytes: Option<u64>,
    private_bytes: Option<u64>,
    registers: Option<u64>,
    scalar_registers: Option<u64>,
    spill_bytes: Option<u64>,
}

#[derive(Serialize)]
struct Parameter {
    name: Option<String>,
    /// With its qualifiers, such as `global const float*`.
    #[serde(rename = "type")]
    type_name: Option<String>,
}

impl Needs {
    fn of(kernel: &Kernel, device: &Device, figures: Figures) -> Result<Self, Error> {
        let parameter = |index| Parameter {
            name: kernel
                .arg_info(index, arg_info::Name)
                .ok()
                .filter(|name| !name.is_empty()),
            type_name: type_of(kernel, index).ok(),
        };
        let required = kernel.work_group_info(device, work_group_info::CompileWorkGroupSize)?;
        let memory = MemoryUse::of(kernel, device);
        Ok(Self {
            name: kernel.name().to_owned(),
            parameters: (0..kernel.info(kernel_info::NumArgs)?)
                .map(parameter)
                .collect(),
            required_group: (!required.contains(&0)).then_some(required),
            largest_group: kernel
                .work_group_info(device, work_group_info::WorkGroupSize)
                .ok(),
            local_bytes: figures.local_bytes.or(memory.local),
            private_bytes: figures.private_bytes.or(memory.private),
            registers: figures.registers,
            scalar_registers: figures.scalar_registers,
            spill_bytes: figures.spilled_bytes.or(memory.spilled),
        })
    }
}

fn type_of(kernel: &Kernel, index: u32) -> Result<String, Error> {
    let address = kernel.arg_info(index, arg_info::AddressQualifier)?;
    let place = match (kernel.arg_info(index, arg_info::AccessQualifier)?, address) {
        (AccessQualifier::READ_ONLY, _) => "read_only ",
        (AccessQualifier::WRITE_ONLY, _) => "write_only ",
        (AccessQualifier::READ_WRITE, _) => "read_write ",
        (_, AddressQualifier::GLOBAL) => "global ",
        (_, AddressQualifier::LOCAL) => "local ",
        (_, AddressQualifier::CONSTANT) => "constant ",
        _ => "",
    };
    let is_const = kernel
        .arg_info(index, arg_info::TypeQualifier)?
        .contains(TypeQualifiers::CONST);
    let constness = if is_const && address != AddressQualifier::CONSTANT {
        "const "
    } else {
        ""
    };
    Ok(format!(
        "{place}{constness}{}",
        kernel.arg_info(index, arg_info::TypeName)?
    ))
}

impl Display for Needs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let declaration = |Parameter { name, type_name }: &Parameter| {
            let words = [type_name.as_deref().or(Some("unknown")), name.as_deref()];
            Vec::from_iter(words.into_iter().flatten()).join(" ")
        };
        let parameters = Vec::from_iter(self.parameters.iter().map(declaration));
        write!(f, "{}({})", self.name, parameters.join(", "))?;
        let required = self
            .required_group
            .map(|[x, y, z]| format!("{x} x {y} x {z}"));
        let scalars = self
            .scalar_registers
            .map(|count| format!(", and {count} scalar"));
        for (label, value) in [
            (
                "required group",
                required.unwrap_or_else(|| "any".to_owned()),
            ),
            ("largest group", or_unknown(self.largest_group)),
            ("local bytes", or_unknown(self.local_bytes)),
            ("private bytes", or_unknown(self.private_bytes)),
            (
                "registers",
                or_unknown(self.registers) + &scalars.unwrap_or_default(),
            ),
            ("spilled bytes", or_unknown(self.spill_bytes)),
        ] {
            write!(f, "\n  {label:<16}{value}")?;
        }
        Ok(())
    }
}

fn or_unknown(figure: Option<impl Display>) -> String {
    figure.map_or_else(|| "unknown".to_owned(), |figure| figure.to_string())
}
