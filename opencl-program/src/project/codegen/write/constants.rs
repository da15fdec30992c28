//! The numbers: a `const` for each that never changes, and the `Constants` for the others.

use super::code::Code;
use super::kernels::NamedKernel;
use super::names::{Scope, bare};
use super::spelling::{Speller, constant_type, literal};
use crate::project::codegen::model::{Constant, Doc, GroupSize, Number};

pub struct Constants<'a> {
    fixed: Vec<(&'a Constant, String)>,
    fields: Vec<Field<'a>>,
    /// The names of the struct, its method, and that method's parameter.
    names: [String; 3],
}

/// One of `Constants`.
struct Field<'a> {
    name: String,
    source_doc: &'a Doc,
    doc: String,
    rust: String,
    expression: String,
}

impl<'a> Constants<'a> {
    /// There is a name for each of `numbers`. The scopes are those of types, values and methods.
    pub fn new(
        numbers: &'a [Number],
        names: Vec<String>,
        kernels: &[NamedKernel<'_>],
        speller: &Speller<'_>,
        [types, values, methods]: [&mut Scope; 3],
    ) -> Self {
        static NO_DOC: Doc = Doc::new();
        let device = values.claim("device");
        let (mut fixed, mut fields) = (Vec::new(), Vec::new());
        for (
            Number {
                first, reported, ..
            },
            name,
        ) in numbers.iter().zip(names)
        {
            let Some(reported) = reported else {
                fixed.push((first, name));
                continue;
            };
            fields.push(Field {
                name,
                source_doc: &first.doc,
                doc: format!("`{}` in OpenCL C.", first.name),
                rust: speller.optional_if(
                    reported.may_be_missing,
                    constant_type(reported.scalar).to_owned(),
                ),
                expression: format!("self.program.value({device}, {:?})", first.name),
            });
        }
        for kernel in kernels {
            if let (Some(name), GroupSize::Reported { may_be_missing }) =
                (&kernel.group_size, kernel.kernel.group_size)
            {
                let function = if may_be_missing {
                    "group_size_if_any"
                } else {
                    "group_size"
                };
                fields.push(Field {
                    name: name.clone(),
                    source_doc: &NO_DOC,
                    doc: format!(
                        "The `reqd_work_group_size` of [`Kernels::{}`].",
                        bare(&kernel.method)
                    ),
                    rust: speller.optional_if(may_be_missing, "[usize; 3]".to_owned()),
                    expression: format!("cl::generated::{function}({}, {device})", kernel.object()),
                });
            }
        }
        let names = [types.claim("Constants"), methods.claim("constants"), device];
        Self {
            fixed,
            fields,
            names,
        }
    }

    pub fn write_items(&self, code: &mut Code) {
        for (
            Constant {
                name: own,
                doc,
                scalar,
                value,
                ..
            },
            name,
        ) in &self.fixed
        {
            code.gap();
            code.source_doc(doc, format!("`{own}` in OpenCL C."));
            code.line(format!(
                "pub const {name}: {} = {};",
                constant_type(*scalar),
                literal(*scalar, *value)
            ));
        }
        if self.fields.is_empty() {
            return;
        }
        let [name, method, _] = &self.names;
        code.gap();
        code.doc(format!("The numbers that can differ between builds or devices. [`Kernels::{method}`] gives them."));
        code.line("#[derive(Debug, Clone, Copy, PartialEq)]");
        code.block(format!("pub struct {name} {{"), "}", |code| {
            for Field {
                name,
                source_doc,
                doc,
                rust,
                ..
            } in &self.fields
            {
                code.source_doc(source_doc, doc);
                code.line(format!("pub {name}: {rust},"));
            }
        });
    }

    pub fn write_method(&self, code: &mut Code) {
        if self.fields.is_empty() {
            return;
        }
        let [name, method, device] = &self.names;
        code.gap();
        code.lines(
            "/// The numbers that can differ, as this program has them on a device. The first call for a
/// device may run a small kernel, and wait for it.
///
/// # Errors
/// If the program is not built for the device, or a number does not fit its type.",
        );
        let open =
            format!("pub fn {method}(&self, {device}: &cl::Device) -> cl::Result<{name}> {{");
        code.block(open, "}", |code| {
            code.block(format!("Ok({name} {{"), "})", |code| {
                for Field {
                    name, expression, ..
                } in &self.fields
                {
                    code.line(format!("{name}: {expression}?,"));
                }
            });
        });
    }
}
