//! Each kernel's arguments and methods.

use super::code::Code;
use super::names::{Scope, bare};
use super::spelling::Speller;
use crate::project::codegen::model::{GroupSize, MergedKernel, MergedParameter, ParameterKind};
use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use std::collections::BTreeSet;

const SIZE: &str = "size: impl Into<cl::WorkSize>";

/// A kernel with its names in Rust.
pub struct NamedKernel<'a> {
    pub kernel: &'a MergedKernel,
    pub method: String,
    builder_method: String,
    /// `None` if it is always there.
    has_method: Option<String>,
    /// `None` if it has no parameters.
    args: Option<String>,
    fields: Vec<String>,
    /// That of a `const`, or of a field of `Constants`.
    pub group_size: Option<String>,
}

/// `types` and `values` are the module's namespaces, in which the source's own names come first.
/// `methods` is that of `Kernels`.
pub fn name_kernels<'a>(
    kernels: &'a [MergedKernel],
    types: &mut Scope,
    values: &mut Scope,
    methods: &mut Scope,
) -> Vec<NamedKernel<'a>> {
    let own_methods = methods.claim_all(kernels.iter().map(|kernel| &kernel.first.name));
    // Two kernels may want one name, and their order in the source must not decide who gets it.
    let mut by_name: Vec<_> = kernels.iter().zip(own_methods).enumerate().collect();
    by_name.sort_by_key(|(_, (kernel, _))| &kernel.first.name);

    let mut named = Vec::new();
    for (position, (kernel, method)) in by_name {
        let args = format!("{}Args", kernel.first.name.to_upper_camel_case());
        let group_size = format!("{}_GROUP_SIZE", kernel.first.name.to_shouty_snake_case());
        let parameters = &kernel.parameters;
        let kernel = NamedKernel {
            kernel,
            builder_method: methods.claim(&format!("{}_builder", bare(&method))),
            has_method: None,
            method,
            args: (!parameters.is_empty()).then(|| types.claim(&args)),
            fields: Scope::new("").claim_all(parameters.iter().map(|own| &own.first.name)),
            group_size: (kernel.group_size != GroupSize::None).then(|| values.claim(&group_size)),
        };
        named.push((position, kernel));
    }
    for (_, named) in named
        .iter_mut()
        .filter(|(_, named)| !named.kernel.only.is_empty())
    {
        named.has_method = Some(methods.claim(&format!("has_{}", bare(&named.method))));
    }
    named.sort_by_key(|(position, _)| *position);
    named.into_iter().map(|(_, kernel)| kernel).collect()
}

impl NamedKernel<'_> {
    /// Whether some combinations lack one of its parameters.
    pub fn is_varying(&self) -> bool {
        self.kernel
            .parameters
            .iter()
            .any(|parameter| !parameter.only.is_empty())
    }

    /// The expression for its `cl::Kernel`.
    pub fn object(&self) -> String {
        let inside = if self.is_varying() { ".kernel" } else { "" };
        format!("&self.{}{inside}", self.method)
    }

    /// Its group size and the struct of its arguments, as far as it has them.
    pub fn write_items(&self, code: &mut Code, speller: &Speller<'_>) {
        let method = bare(&self.method);
        if let (Some(name), GroupSize::Same(size)) = (&self.group_size, self.kernel.group_size) {
            code.gap();
            code.doc(format!(
                "The `reqd_work_group_size` of [`Kernels::{method}`]."
            ));
            code.line(format!("pub const {name}: [usize; 3] = {size:?};"));
        }
        let Some(args) = &self.args else {
            return;
        };
        code.gap();
        code.doc(format!("The arguments of [`Kernels::{method}`]."));
        code.line("#[derive(Debug, Clone, Copy)]");
        let generics = speller
            .generics
            .declaration(self.lifetime("'a"), &self.axes(speller));
        code.block(format!("pub struct {args}{generics} {{"), "}", |code| {
            for (parameter, field) in self.kernel.parameters.iter().zip(&self.fields) {
                code.source_doc(&parameter.first.doc, describe(parameter));
                code.line(format!("pub {field}: {},", field_type(parameter, speller)));
            }
        });
    }

    /// `name`, if the arguments borrow anything.
    fn lifetime<'n>(&self, name: &'n str) -> Option<&'n str> {
        let borrows = |own: &MergedParameter| {
            !matches!(
                own.first.kind,
                ParameterKind::Value(_) | ParameterKind::Local(_)
            )
        };
        self.kernel.parameters.iter().any(borrows).then_some(name)
    }

    /// Those whose parameters the arguments have.
    fn axes(&self, speller: &Speller<'_>) -> BTreeSet<usize> {
        let parameters = self.kernel.parameters.iter();
        let axes =
            parameters.filter_map(|own| Some(speller.axes_in(own.first.kind.data()?, &own.lane)));
        axes.flatten().collect()
    }

    fn args_type(&self, lifetime: &str, speller: &Speller<'_>) -> Option<String> {
        let generics = speller
            .generics
            .arguments(self.lifetime(lifetime), &self.axes(speller));
        Some(format!("{}{generics}", self.args.as_ref()?))
    }

    /// An expression for each argument, in the kernel's order. A varying kernel takes `Option`s.
    fn arguments(&self) -> Vec<String> {
        let argument = |(parameter, field): (&MergedParameter, &String)| {
            let (always, if_there) = match parameter.first.kind {
                ParameterKind::Value(_) | ParameterKind::Local(_) => {
                    (format!("&args.{field}"), "as_ref().map(|value| value as _)")
                }
                ParameterKind::Buffer(_) | ParameterKind::Image(_) => (
                    format!("args.{field}.as_arg()"),
                    "map(|value| value.as_arg())",
                ),
                ParameterKind::Sampler => (format!("args.{field}"), "map(|value| value as _)"),
            };
            match (self.is_varying(), parameter.only.is_empty()) {
                (false, _) => always,
                (true, true) => format!("Some({always})"),
                (true, false) => format!("args.{field}.{if_there}"),
            }
        };
        self.kernel
            .parameters
            .iter()
            .zip(&self.fields)
            .map(argument)
            .collect()
    }

    pub fn write_methods(&self, code: &mut Code, speller: &Speller<'_>) {
        if let Some(has_method) = &self.has_method {
            code.gap();
            code.doc(format!(
                "Whether this program has [`{0}`](Self::{0}).",
                bare(&self.method)
            ));
            code.line("#[must_use]");
            code.block(
                format!("pub fn {has_method}(&self) -> bool {{"),
                "}",
                |code| {
                    code.line(format!("cl::generated::is_there({})", self.object()));
                },
            );
        }
        self.write_launch(code, speller);
        self.write_launch_builder(code, speller);
    }

    fn write_launch(&self, code: &mut Code, speller: &Speller<'_>) {
        let (method, MergedKernel { first, only, .. }) = (&self.method, self.kernel);
        let mut doc = format!(
            "Queues the kernel `{}`, and returns without waiting for it.",
            first.name
        );
        if !only.is_empty() {
            doc += &format!(" It exists only {only}. Elsewhere this gives an error.");
        }
        code.gap();
        code.source_doc(&first.doc, doc);
        code.lines(
            "///
/// # Safety
/// The rules of [`Queue::launch`](cl::Queue::launch) hold, of which the types see to the
/// layouts. Above all, at this size the kernel stays inside its buffers and has no race.
///
/// # Errors
/// As for [`Queue::launch`](cl::Queue::launch).
#[inline]
#[track_caller]",
        );
        let mut parameters = ["&self", "queue: &cl::Queue", SIZE]
            .map(String::from)
            .to_vec();
        parameters.extend(
            self.args_type("'_", speller)
                .map(|args| format!("args: {args}")),
        );
        code.list(
            &format!("pub unsafe fn {method}("),
            &parameters,
            ") -> cl::Result<()> {",
        );
        code.indented(|code| {
            let call = if self.is_varying() {
                let open = format!(
                    "let arguments: [{}<&dyn cl::KernelArg>; {}] = [",
                    speller.option,
                    self.fields.len()
                );
                code.list(&open, &self.arguments(), "];");
                format!("self.{method}.launch(queue, size, arguments)")
            } else {
                code.list(
                    "let arguments: &[&dyn cl::KernelArg] = &[",
                    &self.arguments(),
                    "];",
                );
                format!("queue.launch(&self.{method}, size, arguments)")
            };
            code.line("// SAFETY: the caller vouches for the launch.");
            code.line(format!("unsafe {{ {call} }}"));
        });
        code.line("}");
    }

    fn write_launch_builder(&self, code: &mut Code, speller: &Speller<'_>) {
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
        parameters.extend(
            self.args_type("'a", speller)
                .map(|args| format!("args: &'a {args}")),
        );
        code.list(
            &format!("pub fn {}<'a>(", self.builder_method),
            &parameters,
            ") -> cl::LaunchBuilder<'a> {",
        );
        code.indented(|code| {
            let start = format!("queue.launch_builder(&self.{method}, size)");
            if self.is_varying() {
                code.list(
                    &format!("self.{method}.launch_builder(queue, size, ["),
                    &self.arguments(),
                    "])",
                );
            } else if self.args.is_some() {
                code.list(&format!("{start}.args(&["), &self.arguments(), "])");
            } else {
                code.line(start);
            }
        });
        code.line("}");
    }
}

fn describe(parameter: &MergedParameter) -> String {
    let MergedParameter {
        first,
        c_types,
        only,
        ..
    } = parameter;
    let c_type = &first.c_type;
    let mut text = match first.is_restrict {
        true => format!("`{c_type}restrict` in OpenCL C, so no other argument may overlap it."),
        false => format!("`{c_type}` in OpenCL C."),
    };
    if let Some((_, other)) = c_types
        .iter()
        .rfind(|(_, other)| !other.is_empty() && other != c_type)
    {
        text += &format!(" In another combination it is `{other}`.");
    }
    if !only.is_empty() {
        text += &format!(" It must be `Some` {only}, and otherwise `None`.");
    }
    text
}

fn field_type(parameter: &MergedParameter, speller: &Speller<'_>) -> String {
    let kind = &parameter.first.kind;
    let data = kind
        .data()
        .map_or("u8".to_owned(), |data| speller.rust(data, &parameter.lane));
    let rust = match kind {
        ParameterKind::Value(_) => data,
        ParameterKind::Buffer(_) => format!("&'a dyn cl::BufferArg<{data}>"),
        ParameterKind::Local(_) => format!("cl::LocalArray<{data}>"),
        ParameterKind::Image(kind) => format!("&'a dyn cl::ImageArg<cl::image_kind::{kind}>"),
        ParameterKind::Sampler => "&'a cl::Sampler".to_owned(),
    };
    speller.optional_if(!parameter.only.is_empty(), rust)
}
