//! Structs, unions and enums.

use super::code::Code;
use super::layout::PACKED;
use super::names::{Scope, bare};
use super::spelling::{Speller, grouped};
use crate::project::codegen::model::{Definition, Enumerator, Field, Scalar, Shape, Type, TypeId};
use std::collections::HashSet;

const DERIVE: &str = "#[derive(Debug, Clone, Copy, PartialEq)]";

pub struct TypeWriter<'a> {
    speller: &'a Speller<'a>,
    definition: &'a Definition,
    name: &'a str,
    repr: &'a str,
    /// The file that defines it.
    file: &'a str,
}

impl<'a> TypeWriter<'a> {
    pub fn new(speller: &'a Speller<'a>, id: TypeId, repr: &'a str, file: &'a str) -> Self {
        Self {
            speller,
            definition: &speller.types[id],
            name: &speller.names[&id],
            repr,
            file,
        }
    }

    pub fn write(&self, code: &mut Code) {
        let mut offsets = Vec::new();
        match &self.definition.shape {
            Shape::Struct(fields) => offsets = self.write_struct(code, fields),
            Shape::Union(fields) => self.write_union(code, fields),
            Shape::Enum(scalar, enumerators) => self.write_enum(code, *scalar, enumerators),
        }
        self.write_traits(code);
        self.write_assertions(code, &offsets);
    }

    fn write_doc(&self, code: &mut Code, remark: &str) {
        let file = self.file;
        let origin = match &self.definition.c_name {
            Some(c_name) => format!("`{c_name}` of `{file}`."),
            None => format!("A type of `{file}` that has no name there."),
        };
        code.source_doc(&self.definition.doc, format!("{origin} {remark}"));
    }

    /// Returns each field's name and offset.
    fn write_struct(&self, code: &mut Code, fields: &[Field]) -> Vec<(String, u64)> {
        let mut scope = Scope::new("");
        let names = scope.claim_all(fields.iter().map(|field| &field.name));
        let mut gaps = 0;
        let mut pad = |code: &mut Code, bytes: u64| {
            if bytes > 0 {
                let name = scope.claim(&format!("_pad{gaps}"));
                code.doc("Unused. `..Default::default()` fills it.");
                code.line(format!("pub {name}: cl::generated::Padding<{bytes}>,"));
                gaps += 1;
            }
        };

        let has_three_lanes = fields.iter().any(is_three_lanes);
        self.write_doc(code, "");
        code.line(if has_three_lanes {
            "#[derive(Debug, Clone, Copy)]"
        } else {
            DERIVE
        });
        code.line(format!("#[repr({})]", self.repr));
        code.block(format!("pub struct {} {{", self.name), "}", |code| {
            let mut end = 0;
            for (field, name) in fields.iter().zip(&names) {
                pad(code, field.offset - end);
                code.source_doc(&field.doc, self.speller.describe(&field.field_type));
                let rust = self.speller.rust(&field.field_type);
                code.line(format!("pub {name}: {rust},"));
                end = field.offset + field.size;
            }
            pad(code, self.definition.size - end);
        });
        if has_three_lanes {
            self.write_equality(code, fields, &names);
        }
        let offsets = fields.iter().map(|field| field.offset);
        names.into_iter().zip(offsets).collect()
    }

    /// Drivers leave anything in the fourth lane of a `float3`, NaN too.
    fn write_equality(&self, code: &mut Code, fields: &[Field], names: &[String]) {
        let comparison = |(field, name): (&Field, &String)| {
            // A field of a packed struct cannot be borrowed, so it is copied.
            let [ours, theirs] = ["self", "other"].map(|value| match self.repr {
                PACKED => format!("({{ {value}.{name} }})"),
                _ => format!("{value}.{name}"),
            });
            match field.field_type.dimensions().matches('[').count() {
                _ if !is_three_lanes(field) => format!("{ours} == {theirs}"),
                0 => format!("{ours}[..3] == {theirs}[..3]"),
                dimensions => {
                    let flat = ".as_flattened()".repeat(dimensions - 1);
                    let lanes = format!("{flat}.iter().map(|value| &value[..3])");
                    format!("{ours}{lanes}.eq({theirs}{lanes})")
                }
            }
        };
        let comparisons: Vec<String> = fields.iter().zip(names).map(comparison).collect();
        code.gap();
        code.doc("It ignores the fourth lane of a vector of three.");
        code.block(
            format!("impl PartialEq for {} {{", self.name),
            "}",
            |code| {
                code.block("fn eq(&self, other: &Self) -> bool {", "}", |code| {
                    code.lines(comparisons.join("\n    && "));
                });
            },
        );
    }

    /// A Rust `union` would leave bytes unwritten after a small member, and could not be `Pod`.
    fn write_union(&self, code: &mut Code, fields: &[Field]) {
        self.write_doc(
            code,
            "It is a union: its methods read and write the same bytes.",
        );
        code.line(DERIVE);
        code.line(format!("#[repr({})]", self.repr));
        code.block(format!("pub struct {} {{", self.name), "}", |code| {
            code.line(format!("bytes: [u8; {}],", self.definition.size));
        });

        let mut scope = Scope::new("clone default");
        let getters = scope.claim_all(fields.iter().map(|field| &field.name));
        let setters = scope.claim_all(getters.iter().map(|name| format!("set_{}", bare(name))));
        let makers = scope.claim_all(getters.iter().map(|name| format!("from_{}", bare(name))));
        code.gap();
        code.block(format!("impl {} {{", self.name), "}", |code| {
            for (index, field) in fields.iter().enumerate() {
                let names = [&makers[index], &getters[index], &setters[index]];
                self.write_member(code, field, names.map(String::as_str));
            }
        });
    }

    fn write_member(&self, code: &mut Code, field: &Field, [maker, getter, setter]: [&str; 3]) {
        let Field { name, size, .. } = field;
        let rust = self.speller.rust(&field.field_type);
        code.gap();
        code.doc(format!("The union with this `{name}`, and zeros after it."));
        code.lines(format!(
            "#[must_use]
pub fn {maker}(value: {rust}) -> Self {{
    let mut union = Self::default();
    union.{setter}(value);
    union
}}"
        ));
        code.gap();
        let description = self.speller.describe(&field.field_type);
        code.source_doc(&field.doc, format!("Reads `{name}`. {description}"));
        code.lines(format!(
            "#[must_use]
pub fn {getter}(&self) -> {rust} {{
    cl::bytemuck::pod_read_unaligned(&self.bytes[..{size}])
}}"
        ));
        code.gap();
        code.doc(format!("Writes `{name}`."));
        code.lines(format!(
            "pub fn {setter}(&mut self, value: {rust}) {{
    self.bytes[..{size}].copy_from_slice(cl::bytemuck::bytes_of(&value));
}}"
        ));
    }

    /// A Rust `enum` could not hold every number that a kernel may write.
    fn write_enum(&self, code: &mut Code, scalar: Scalar, enumerators: &[Enumerator]) {
        self.write_doc(code, "As in C, it can also hold a number that has no name.");
        code.line("#[derive(Clone, Copy, PartialEq, Eq, Hash)]");
        code.line("#[repr(transparent)]");
        code.line(format!("pub struct {}(pub {});", self.name, scalar.rust));

        let wanted = enumerators.iter().map(|enumerator| &enumerator.name);
        let names = Scope::new("clone default").claim_all(wanted);
        code.gap();
        code.block(format!("impl {} {{", self.name), "}", |code| {
            for (enumerator, name) in enumerators.iter().zip(&names) {
                code.source_doc(
                    &enumerator.doc,
                    format!("`{}` in OpenCL C.", enumerator.name),
                );
                let value = grouped(enumerator.value);
                code.line(format!("pub const {name}: Self = Self({value});"));
            }
        });
        self.write_enum_debug(code, enumerators, &names);
    }

    /// Of two constants with one value, it prints the first.
    fn write_enum_debug(&self, code: &mut Code, enumerators: &[Enumerator], names: &[String]) {
        let own = self.name;
        let mut seen = HashSet::new();
        code.gap();
        code.block(format!("impl core::fmt::Debug for {own} {{"), "}", |code| {
            let open =
                "fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {";
            code.block(open, "}", |code| {
                code.block("match *self {", "}", |code| {
                    for (enumerator, name) in enumerators.iter().zip(names) {
                        if seen.insert(enumerator.value) {
                            let text = bare(name);
                            code.line(format!("Self::{name} => formatter.write_str({text:?}),"));
                        }
                    }
                    let text = bare(own);
                    code.line(format!(
                        "Self(value) => write!(formatter, \"{text}({{value}})\"),"
                    ));
                });
            });
        });
    }

    fn write_traits(&self, code: &mut Code) {
        let name = self.name;
        code.gap();
        code.lines(format!(
            "// SAFETY: it holds only numbers.
unsafe impl cl::bytemuck::Zeroable for {name} {{}}
// SAFETY: it holds only numbers, and its fields fill the size that is asserted below.
unsafe impl cl::bytemuck::Pod for {name} {{}}

impl Default for {name} {{
    fn default() -> Self {{
        cl::bytemuck::Zeroable::zeroed()
    }}
}}"
        ));
    }

    fn write_assertions(&self, code: &mut Code, offsets: &[(String, u64)]) {
        let name = self.name;
        let size = self.definition.size;
        code.gap();
        code.block("const _: () = {", "};", |code| {
            code.line(format!(
                "assert!(core::mem::size_of::<{name}>() == {size});"
            ));
            for (field, offset) in offsets {
                code.line(format!(
                    "assert!(core::mem::offset_of!({name}, {field}) == {offset});"
                ));
            }
        });
    }
}

fn is_three_lanes(field: &Field) -> bool {
    matches!(field.field_type.innermost(), Type::Vector(_, 3))
}
