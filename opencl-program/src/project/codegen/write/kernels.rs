//! The `Kernels` type, and each kernel's arguments and methods.

use super::code::Code;
use super::names::{Scope, bare};
use super::spelling::Speller;
use crate::project::codegen::model::{Kernel, Parameter, ParameterKind, Type};
use heck::{ToShoutySnakeCase, ToUpperCamelCase};

/// What `Kernels` has itself.
const OWN_METHODS: &str = "build build_with builder from_program program clone";

/// A kernel with its names in Rust.
pub struct NamedKernel<'a> {
    kernel: &'a Kernel,
    method: String,
    builder_method: String,
    /// `None` if it has no parameters.
    args: Option<String>,
    fields: Vec<String>,
    group_size: Option<String>,
}

/// `types` and `values` are the module's namespaces, in which the source's own names come first.
pub fn name_kernels<'a>(
    kernels: &'a [Kernel],
    types: &mut Scope,
    values: &mut Scope,
) -> Vec<NamedKernel<'a>> {
    let mut scope = Scope::new(OWN_METHODS);
    let methods = scope.claim_all(kernels.iter().map(|kernel| &kernel.name));
    // Two kernels may want one name, and their order in the source must not decide who gets it.
    let mut by_name: Vec<_> = kernels.iter().zip(methods).enumerate().collect();
    by_name.sort_by_key(|(_, (kernel, _))| &kernel.name);

    let mut named = Vec::new();
    for (position, (kernel, method)) in by_name {
        let args = format!("{}Args", kernel.name.to_upper_camel_case());
        let group_size = format!("{}_GROUP_SIZE", kernel.name.to_shouty_snake_case());
        let parameters = &kernel.parameters;
        let kernel = NamedKernel {
            kernel,
            builder_method: scope.claim(&format!("{}_builder", bare(&method))),
            method,
            args: (!parameters.is_empty()).then(|| types.claim(&args)),
            fields: Scope::new("").claim_all(parameters.iter().map(|parameter| &parameter.name)),
            group_size: kernel.group_size.map(|_| values.claim(&group_size)),
        };
        named.push((position, kernel));
    }
    named.sort_by_key(|(position, _)| *position);
    named.into_iter().map(|(_, kernel)| kernel).collect()
}

/// `source` is the name of the module's `Source`.
pub fn write_kernels_type(code: &mut Code, kernels: &[NamedKernel<'_>], source: &str) {
    code.doc("The program's kernels, ready to launch. Clones share them.");
    code.line("#[derive(Debug, Clone)]");
    code.block("pub struct Kernels {", "}", |code| {
        code.line("program: cl::Program,");
        for kernel in kernels {
            code.line(format!("{}: cl::Kernel,", kernel.method));
        }
    });
    code.gap();
    code.block("impl Kernels {", "}", |code| {
        write_constructors(code, kernels, source);
        for kernel in kernels {
            kernel.write_launch(code);
            kernel.write_launch_builder(code);
        }
    });
}

fn write_constructors(code: &mut Code, kernels: &[NamedKernel<'_>], source: &str) {
    code.lines(format!(
        "/// Builds the source that is inside this executable, or loads it from the cache.
///
/// # Errors
/// If it does not build, or the driver has another layout or signature than this code.
pub fn build(context: &cl::Context) -> cl::Result<Self> {{
    Self::from_program(Self::builder().build(context)?)
}}

/// The same with more options. A define replaces one of the program's options, and one that
/// the source has under an `#ifndef`.
///
/// # Errors
/// As for [`build`](Self::build).
pub fn build_with(context: &cl::Context, options: &cl::BuildOptions) -> cl::Result<Self> {{
    Self::from_program(Self::builder().options(options).build(context)?)
}}

/// The program's builder, for a [`Batch`](cl::Batch), a worker or another cache.
/// Pass what it builds to [`from_program`](Self::from_program).
pub fn builder() -> cl::ProgramBuilder {{
    {source}.builder()
}}

/// Creates the kernels of a program that came from [`builder`](Self::builder).
///
/// # Errors
/// If it came from anything else, or lacks a kernel."
    ));
    let signature = "pub fn from_program(program: cl::Program) -> cl::Result<Self> {";
    code.block(signature, "}", |code| {
        code.line(format!("{source}.require_own(&program)?;"));
        code.block("Ok(Self {", "})", |code| {
            for NamedKernel { kernel, method, .. } in kernels {
                let arguments = ["&program".to_owned(), format!("{:?}", kernel.name)];
                code.list(&format!("{method}: {source}.kernel("), &arguments, ")?,");
            }
            code.line("program,");
        });
    });
    code.gap();
    code.lines(
        "/// The program that they are of.
#[must_use]
pub fn program(&self) -> &cl::Program {
    &self.program
}",
    );
}

impl NamedKernel<'_> {
    /// Its group size and the struct of its arguments, as far as it has them.
    pub fn write_items(&self, code: &mut Code, speller: &Speller<'_>) {
        let method = bare(&self.method);
        if let (Some(name), Some(size)) = (&self.group_size, self.kernel.group_size) {
            code.gap();
            code.doc(format!(
                "The `reqd_work_group_size` of [`Kernels::{method}`], with the defines that this \
                 code was generated for."
            ));
            code.line(format!("pub const {name}: [usize; 3] = {size:?};"));
        }
        let Some(args) = &self.args else {
            return;
        };
        code.gap();
        code.doc(format!("The arguments of [`Kernels::{method}`]."));
        code.line("#[derive(Debug, Clone, Copy)]");
        let open = format!("pub struct {args}{} {{", self.lifetime("'a"));
        code.block(open, "}", |code| {
            for (parameter, field) in self.kernel.parameters.iter().zip(&self.fields) {
                code.source_doc(&parameter.doc, describe(parameter));
                code.line(format!("pub {field}: {},", field_type(parameter, speller)));
            }
        });
    }

    /// `<name>`, if the arguments borrow anything.
    fn lifetime(&self, name: &str) -> String {
        let borrows = |parameter: &Parameter| {
            !matches!(
                parameter.kind,
                ParameterKind::Value(_) | ParameterKind::Local(_)
            )
        };
        if self.kernel.parameters.iter().any(borrows) {
            format!("<{name}>")
        } else {
            String::new()
        }
    }

    /// An expression for each argument, in the kernel's order.
    fn arguments(&self) -> Vec<String> {
        let argument = |(parameter, field): (&Parameter, &String)| match parameter.kind {
            ParameterKind::Value(_) | ParameterKind::Local(_) => format!("&args.{field}"),
            ParameterKind::Buffer(_) | ParameterKind::Image(_) => format!("args.{field}.as_arg()"),
            ParameterKind::Sampler => format!("args.{field}"),
        };
        let parameters = self.kernel.parameters.iter();
        parameters.zip(&self.fields).map(argument).collect()
    }

    fn write_launch(&self, code: &mut Code) {
        let method = &self.method;
        code.gap();
        code.source_doc(
            &self.kernel.doc,
            format!(
                "Queues the kernel `{}`, and returns without waiting for it.",
                self.kernel.name
            ),
        );
        code.lines(
            "///
/// # Safety
/// The rules of [`Queue::launch`](cl::Queue::launch) hold, of which the types see to the
/// layouts. Above all, at this size the kernel stays inside its buffers and has no race.
///
/// # Errors
/// As for [`Queue::launch`](cl::Queue::launch).
#[inline]",
        );
        let mut parameters = ["&self", "queue: &cl::Queue", SIZE]
            .map(String::from)
            .to_vec();
        if let Some(args) = &self.args {
            parameters.push(format!("args: {args}{}", self.lifetime("'_")));
        }
        let open = format!("pub unsafe fn {method}(");
        code.list(&open, &parameters, ") -> cl::Result<()> {");
        code.indented(|code| {
            let open = "let arguments: &[&dyn cl::KernelArg] = &[";
            code.list(open, &self.arguments(), "];");
            code.line("// SAFETY: the caller vouches for the launch.");
            code.line(format!(
                "unsafe {{ queue.launch(&self.{method}, size, arguments) }}"
            ));
        });
        code.line("}");
    }

    fn write_launch_builder(&self, code: &mut Code) {
        let method = &self.method;
        code.gap();
        code.doc(format!(
            "The launch of [`{0}`](Self::{0}), to give it an offset or events, or to time it.",
            bare(method)
        ));
        code.line("#[inline]");
        let mut parameters = ["&'a self", "queue: &'a cl::Queue", SIZE]
            .map(String::from)
            .to_vec();
        if let Some(args) = &self.args {
            parameters.push(format!("args: &'a {args}{}", self.lifetime("'a")));
        }
        let open = format!("pub fn {}<'a>(", self.builder_method);
        code.list(&open, &parameters, ") -> cl::LaunchBuilder<'a> {");
        code.indented(|code| {
            let start = format!("queue.launch_builder(&self.{method}, size)");
            match self.args {
                Some(_) => code.list(&format!("{start}.args(&["), &self.arguments(), "])"),
                None => code.line(start),
            }
        });
        code.line("}");
    }
}

const SIZE: &str = "size: impl Into<cl::WorkSize>";

fn describe(parameter: &Parameter) -> String {
    let c_type = &parameter.c_type;
    if parameter.is_restrict {
        return format!("`{c_type}restrict` in OpenCL C, so no other argument may overlap it.");
    }
    format!("`{c_type}` in OpenCL C.")
}

fn field_type(parameter: &Parameter, speller: &Speller<'_>) -> String {
    let or_bytes = |element: &Option<Type>| match element {
        Some(element) => speller.rust(element),
        None => "u8".to_owned(),
    };
    match &parameter.kind {
        ParameterKind::Value(value) => speller.rust(value),
        ParameterKind::Buffer(element) => format!("&'a dyn cl::BufferArg<{}>", or_bytes(element)),
        ParameterKind::Local(element) => format!("cl::LocalArray<{}>", or_bytes(element)),
        ParameterKind::Image(kind) => format!("&'a dyn cl::ImageArg<cl::image_kind::{kind}>"),
        ParameterKind::Sampler => "&'a cl::Sampler".to_owned(),
    }
}
