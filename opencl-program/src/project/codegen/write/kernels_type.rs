//! The `Kernels` type, and the methods that it has in every module.

use super::code::Code;
use super::constants::Constants;
use super::kernels::NamedKernel;
use super::source::Statics;
use super::spelling::Speller;

/// Those methods, and the one of its `Clone`.
pub const OWN_METHODS: &str = "build build_with builder from_program program clone";

pub fn write_kernels_type(
    code: &mut Code,
    kernels: &[NamedKernel<'_>],
    constants: &Constants<'_>,
    statics: &Statics,
    speller: &Speller<'_>,
) {
    let generics = &speller.generics;
    let axes = &generics.all_axes();
    let bounds = generics.declaration(None, axes);
    code.doc("The program's kernels, ready to launch. Clones share them.");
    code.line("#[derive(Debug, Clone)]");
    code.block(format!("pub struct Kernels{bounds} {{"), "}", |code| {
        code.line(format!(
            "program: cl::generated::Built<{}>,",
            generics.tuple(axes)
        ));
        for kernel in kernels {
            let kind = if kernel.is_varying() {
                "generated::Varying"
            } else {
                "Kernel"
            };
            code.line(format!("{}: cl::{kind},", kernel.method));
        }
    });
    code.gap();
    code.block(
        format!("impl{bounds} Kernels{} {{", generics.arguments(None, axes)),
        "}",
        |code| {
            write_constructors(code, kernels, statics, speller);
            constants.write_method(code);
            for kernel in kernels {
                kernel.write_methods(code, speller);
            }
        },
    );
}

fn write_constructors(
    code: &mut Code,
    kernels: &[NamedKernel<'_>],
    statics: &Statics,
    speller: &Speller<'_>,
) {
    let Statics { source, claims } = statics;
    let defines = speller.generics.defines();
    let defines: String = defines
        .map(|(name, value)| format!(".define({name:?}, {value})"))
        .collect();
    code.lines(format!(
        "/// Builds the source that is inside this executable, or loads it from the cache.
///
/// # Errors
/// If it does not build, or the driver finds that something in this module is not true of it.
pub fn build(context: &cl::Context) -> cl::Result<Self> {{
    Self::from_program(Self::builder().build(context)?)
}}

/// The same with more options. A define that changes anything in this module must be
/// one that `varies`.
///
/// # Errors
/// As for [`build`](Self::build).
pub fn build_with(context: &cl::Context, options: &cl::BuildOptions) -> cl::Result<Self> {{
    Self::from_program(Self::builder().options(options).build(context)?)
}}

/// The program's builder, for a [`Batch`](cl::Batch), a worker or another cache.
/// Pass what it builds to [`from_program`](Self::from_program).
pub fn builder() -> cl::ProgramBuilder {{
    {source}.builder(&{claims}){defines}
}}

/// Creates the kernels of a program that came from [`builder`](Self::builder), or from an
/// archive of one.
///
/// # Errors
/// If it came from anything else."
    ));
    let signature = "pub fn from_program(program: cl::Program) -> cl::Result<Self> {";
    code.block(signature, "}", |code| {
        let types: Vec<_> = speller.generics.defines().map(|(_, value)| value).collect();
        code.list(
            &format!("let program = cl::generated::Built::new(program, &{claims}, &["),
            &types,
            "])?;",
        );
        code.block("Ok(Self {", "})", |code| {
            for kernel in kernels {
                let (field, name) = (&kernel.method, &kernel.kernel.first.name);
                code.line(match kernel.is_varying() {
                    true => format!("{field}: cl::generated::Varying::new(&program, {name:?})?,"),
                    false => format!("{field}: program.kernel({name:?})?,"),
                });
            }
            code.line("program,");
        });
    });
    code.gap();
    code.lines(
        "/// The program that they are of.
#[must_use]
pub fn program(&self) -> &cl::Program {
    self.program.program()
}",
    );
}
