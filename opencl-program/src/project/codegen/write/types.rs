//! Structs, unions and enums.

use super::code::Code;
use super::layout::PACKED;
use super::names::{Scope, bare};
use super::spelling::{Speller, grouped};
use crate::project::codegen::model::{
    Definition, Enumerator, Field, Lane, MergedType, Scalar, Shape, Type, TypeId,
};
use std::collections::{HashMap, HashSet};

const DERIVE: &str = "#[derive(Debug, Clone, Copy, PartialEq)]";

pub struct TypeWriter<'a> {
    speller: &'a Speller<'a>,
    merged: &'a MergedType,
    definition: &'a Definition,
    name: &'a str,
    /// Its parameters with their bounds, such as `<R: Real>`.
    bounds: String,
    /// Its name with its parameters, such as `Body<R>`.
    applied: String,
    repr: &'a str,
    /// The file that defines it.
    file: &'a str,
}

impl<'a> TypeWriter<'a> {
    pub fn new(
        speller: &'a Speller<'a>,
        merged: &'a MergedType,
        reprs: &'a HashMap<TypeId, String>,
        file: &'a str,
    ) -> Self {
        let id = merged.id;
        // An `align` cannot follow a parameter. The host has no need of it, since it only copies.
        let repr = match &merged.generic {
            Some(generic) if generic.layouts.iter().any(|(_, own)| reprs[own] == PACKED) => PACKED,
            Some(_) => "C",
            None => &reprs[&id],
        };
        Self {
            speller,
            merged,
            definition: &speller.types[id],
            name: &speller.names[&id],
            bounds: speller
                .generics
                .declaration(None, &speller.generics.axes_of(id)),
            applied: speller.rust(&Type::Defined(id), &None),
            repr,
            file,
        }
    }

    pub fn write(&self, code: &mut Code) {
        let mut field_names = Vec::new();
        match &self.definition.shape {
            Shape::Struct(fields) => field_names = self.write_struct(code, fields),
            Shape::Union(fields) => self.write_union(code, fields),
            Shape::Enum(scalar, enumerators) => self.write_enum(code, *scalar, enumerators),
        }
        self.write_traits(code);
        self.write_assertions(code, &field_names);
    }

    fn lane(&self, field: usize) -> &Lane {
        self.merged
            .generic
            .as_ref()
            .map_or(&None, |generic| &generic.lanes[field])
    }

    /// The associated type for one of its sizes, if that follows an axis.
    fn following_size(&self, position: usize) -> Option<String> {
        self.speller.generics.size(self.merged.id, position)
    }

    fn write_doc(&self, code: &mut Code, remark: &str) {
        let file = self.file;
        let origin = match &self.definition.c_name {
            Some(c_name) => format!("`{c_name}` of `{file}`."),
            None => format!("A type of `{file}` that has no name there."),
        };
        code.source_doc(&self.definition.doc, format!("{origin} {remark}"));
    }

    /// Returns each field's name.
    fn write_struct(&self, code: &mut Code, fields: &[Field]) -> Vec<String> {
        let mut scope = Scope::new("");
        let names = scope.claim_all(fields.iter().map(|field| &field.name));
        let gaps = self.definition.gaps();
        let mut count = 0;
        let mut pad = |code: &mut Code, position: usize| {
            let bytes = gaps[position];
            let fixed = (bytes > 0).then(|| format!("cl::generated::Padding<{bytes}>"));
            if let Some(padding) = self.following_size(position).or(fixed) {
                let name = scope.claim(&format!("_pad{count}"));
                code.doc("Unused. `..Default::default()` fills it.");
                code.line(format!("pub {name}: {padding},"));
                count += 1;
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
        code.block(
            format!("pub struct {}{} {{", self.name, self.bounds),
            "}",
            |code| {
                for (position, (field, name)) in fields.iter().zip(&names).enumerate() {
                    let (of, lane) = (&field.field_type, self.lane(position));
                    pad(code, position);
                    code.source_doc(&field.doc, self.speller.describe(of, lane));
                    code.line(format!("pub {name}: {},", self.speller.rust(of, lane)));
                }
                pad(code, fields.len());
            },
        );
        if has_three_lanes {
            self.write_equality(code, fields, &names);
        }
        names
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
            format!("impl{} PartialEq for {} {{", self.bounds, self.applied),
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
        code.block(
            format!("pub struct {}{} {{", self.name, self.bounds),
            "}",
            |code| {
                let fixed = format!("[u8; {}]", self.definition.size);
                code.line(format!(
                    "bytes: {},",
                    self.following_size(0).unwrap_or(fixed)
                ));
                if let Some(generic) = &self.merged.generic {
                    let parameters = self.speller.generics.tuple(&generic.axes);
                    code.line(format!("types: core::marker::PhantomData<{parameters}>,"));
                }
            },
        );

        let mut scope = Scope::new("clone default");
        let getters = scope.claim_all(fields.iter().map(|field| &field.name));
        let setters = scope.claim_all(getters.iter().map(|name| format!("set_{}", bare(name))));
        let makers = scope.claim_all(getters.iter().map(|name| format!("from_{}", bare(name))));
        code.gap();
        code.block(
            format!("impl{} {} {{", self.bounds, self.applied),
            "}",
            |code| {
                for (index, field) in fields.iter().enumerate() {
                    let names = [&makers[index], &getters[index], &setters[index]];
                    self.write_member(code, field, self.lane(index), names.map(String::as_str));
                }
            },
        );
    }

    fn write_member(
        &self,
        code: &mut Code,
        field: &Field,
        lane: &Lane,
        [maker, getter, setter]: [&str; 3],
    ) {
        let name = &field.name;
        let rust = self.speller.rust(&field.field_type, lane);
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
        let description = self.speller.describe(&field.field_type, lane);
        code.source_doc(&field.doc, format!("Reads `{name}`. {description}"));
        code.lines(format!(
            "#[must_use]
pub fn {getter}(&self) -> {rust} {{
    cl::generated::read_member(&self.bytes)
}}"
        ));
        code.gap();
        code.doc(format!("Writes `{name}`."));
        code.lines(format!(
            "pub fn {setter}(&mut self, value: {rust}) {{
    cl::generated::write_member(&mut self.bytes, value);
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
        let (bounds, name) = (&self.bounds, &self.applied);
        code.gap();
        code.lines(format!(
            "// SAFETY: it holds only numbers.
unsafe impl{bounds} cl::bytemuck::Zeroable for {name} {{}}
// SAFETY: it holds only numbers, and its fields fill the size that is asserted below.
unsafe impl{bounds} cl::bytemuck::Pod for {name} {{}}

impl{bounds} Default for {name} {{
    fn default() -> Self {{
        cl::bytemuck::Zeroable::zeroed()
    }}
}}"
        ));
    }

    fn write_assertions(&self, code: &mut Code, field_names: &[String]) {
        let own = [(Vec::new(), self.merged.id)];
        let layouts = self
            .merged
            .generic
            .as_ref()
            .map_or(&own[..], |generic| &generic.layouts);
        let generics = &self.speller.generics;
        code.gap();
        code.block("const _: () = {", "};", |code| {
            for (choice, id) in layouts {
                let name = self.name.to_owned() + &generics.chosen(&generics.axes_of(*id), choice);
                let definition = &self.speller.types[*id];
                code.line(format!(
                    "assert!(core::mem::size_of::<{name}>() == {});",
                    definition.size
                ));
                for (field, Field { offset, .. }) in field_names.iter().zip(definition.fields()) {
                    code.line(format!(
                        "assert!(core::mem::offset_of!({name}, {field}) == {offset});"
                    ));
                }
            }
        });
    }
}

fn is_three_lanes(field: &Field) -> bool {
    matches!(field.field_type.innermost(), Type::Vector(_, 3))
}
