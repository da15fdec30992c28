//! The type parameter and the trait for each `types` axis.
//!
//! The trait has an associated type for all that follows the axis without being its type: another
//! scalar, a struct's padding, or a union's bytes.

use super::code::Code;
use super::names::Scope;
use crate::project::codegen::merge::listed;
use crate::project::codegen::model::{
    Definition, Family, Following, Scalar, Shape, TypeAxis, TypeId, Types,
};
use heck::ToUpperCamelCase;
use std::collections::{BTreeSet, HashMap};

pub struct Generics<'a> {
    axes: Vec<NamedAxis<'a>>,
    /// Whether `half` is `half::f16`.
    half: bool,
    /// The associated type for each scalar that needs one.
    lanes: HashMap<&'a Following<Scalar>, String>,
    /// The Rust type for each of a generic type's sizes that follows an axis.
    sizes: HashMap<(TypeId, usize), String>,
    /// For each instance of a generic type.
    followed: HashMap<TypeId, &'a BTreeSet<usize>>,
}

struct NamedAxis<'a> {
    axis: &'a TypeAxis,
    parameter: String,
    bound: String,
    scope: Scope,
    associated: Vec<Associated>,
}

struct Associated {
    name: String,
    /// Such as `<R: Real>`, if it follows other axes too.
    parameters: String,
    doc: String,
    bound: &'static str,
    /// One for each of the axis' types.
    meanings: Vec<String>,
}

/// A struct's padding in one place, or all of a union.
struct Gap {
    name: String,
    doc: String,
    is_union: bool,
}

impl Gap {
    fn of(owner: &Definition, position: usize) -> Self {
        let (name, is_union) = (&owner.name, matches!(owner.shape, Shape::Union(_)));
        let (name, doc) = match owner.fields().get(position).map(|field| &field.name) {
            _ if is_union => (format!("{name} bytes"), format!("The bytes of `{name}`")),
            Some(next) => (
                format!("{name} gap before {next}"),
                format!("The padding of `{name}` before `{next}`"),
            ),
            None => (
                format!("{name} gap at the end"),
                format!("The padding at the end of `{name}`"),
            ),
        };
        Self {
            name,
            doc,
            is_union,
        }
    }
}

const PLAIN: &str = "cl::generated::Plain";
const PLAIN_WITH_DEFAULT: &str = "cl::generated::Plain + Default";

impl<'a> Generics<'a> {
    /// `scope` is the module's namespace of types.
    pub fn new(family: &'a Family, types: &Types, half: bool, scope: &mut Scope) -> Self {
        let mut generics = Self {
            axes: family
                .type_axes
                .iter()
                .map(|axis| NamedAxis::new(axis, scope))
                .collect(),
            half,
            lanes: HashMap::new(),
            sizes: HashMap::new(),
            followed: HashMap::new(),
        };
        // A `typedef` has the best name for a scalar, so those come first.
        for alias in &family.aliases {
            generics.add_lane(alias.lane.as_ref(), &alias.first.name);
        }
        for merged in &family.types {
            let (Some(generic), definition) = (&merged.generic, &types[merged.id]) else {
                continue;
            };
            generics.followed.extend(
                merged
                    .instances
                    .iter()
                    .map(|(_, (id, _))| (*id, &generic.axes)),
            );
            for (field, lane) in definition.fields().iter().zip(&generic.lanes) {
                generics.add_lane(lane.as_ref(), &field.name);
            }
            for (position, size) in generic.sizes.iter().enumerate() {
                if let Some(size) = size {
                    let name =
                        generics.add_size(&size.axes, &size.bytes, &Gap::of(definition, position));
                    generics.sizes.insert((merged.id, position), name);
                }
            }
        }
        for parameter in family.kernels.iter().flat_map(|kernel| &kernel.parameters) {
            generics.add_lane(parameter.lane.as_ref(), &parameter.first.name);
        }
        generics
    }

    fn add_lane(&mut self, lane: Option<&'a Following<Scalar>>, user: &str) {
        let is_new = |lane: &&Following<_>| {
            lane.values != self.axes[lane.axis].axis.scalars && !self.lanes.contains_key(lane)
        };
        let Some(lane) = lane.filter(is_new) else {
            return;
        };
        let associated = Associated {
            name: user.to_upper_camel_case(),
            parameters: String::new(),
            doc: format!("The scalar that `{user}` has with it."),
            bound: self.bound_for(&lane.values),
            meanings: lane
                .values
                .iter()
                .map(|scalar| self.scalar(*scalar).to_owned())
                .collect(),
        };
        self.lanes
            .insert(lane, self.axes[lane.axis].add(associated));
    }

    /// Returns the type for these sizes. With several axes, the first one's trait has a generic
    /// type, which for each of its types is one of the next axis'.
    fn add_size(&mut self, axes: &[usize], bytes: &[u64], gap: &Gap) -> String {
        let [axis, later @ ..] = axes else {
            return match gap.is_union {
                true => format!("[u8; {}]", bytes[0]),
                false => format!("cl::generated::Padding<{}>", bytes[0]),
            };
        };
        let TypeAxis { name, scalars } = self.axes[*axis].axis;
        let mut meanings = Vec::new();
        for (scalar, bytes) in scalars
            .iter()
            .zip(bytes.chunks(bytes.len() / scalars.len()))
        {
            let inner = Gap {
                name: format!("{} with {}", gap.name, scalar.c),
                doc: format!("{}, if `{name}` is `{}`", gap.doc, scalar.c),
                is_union: gap.is_union,
            };
            meanings.push(self.add_size(later, bytes, &inner));
        }
        let later = later.iter().copied().collect();
        let associated = Associated {
            name: gap.name.to_upper_camel_case(),
            parameters: self.declaration(None, &later),
            doc: format!("{}.", gap.doc),
            bound: if gap.is_union {
                PLAIN
            } else {
                PLAIN_WITH_DEFAULT
            },
            meanings,
        };
        let name = self.axes[*axis].add(associated);
        format!(
            "{}::{name}{}",
            self.axes[*axis].parameter,
            self.arguments(None, &later)
        )
    }

    /// As a `u16`, a `half` would compute as an integer.
    fn bound_for(&self, scalars: &[Scalar]) -> &'static str {
        let has_bits_of_half = !self.half && scalars.iter().any(|scalar| scalar.c == "half");
        if has_bits_of_half {
            PLAIN_WITH_DEFAULT
        } else {
            "cl::Number"
        }
    }

    pub fn scalar(&self, scalar: Scalar) -> &'static str {
        if self.half && scalar.c == "half" {
            "cl::half::f16"
        } else {
            scalar.rust
        }
    }

    pub fn all_axes(&self) -> BTreeSet<usize> {
        (0..self.axes.len()).collect()
    }

    pub fn axes_of(&self, id: TypeId) -> BTreeSet<usize> {
        self.followed
            .get(&id)
            .map(|axes| (*axes).clone())
            .unwrap_or_default()
    }

    /// Such as `R` or `R::Sum`.
    pub fn lane(&self, lane: &Following<Scalar>) -> String {
        let parameter = &self.axes[lane.axis].parameter;
        self.lanes
            .get(lane)
            .map_or(parameter.clone(), |name| format!("{parameter}::{name}"))
    }

    /// The same for an alias, whose parameters have no bounds.
    pub fn lane_in_full(&self, lane: &Following<Scalar>) -> String {
        let NamedAxis {
            parameter, bound, ..
        } = &self.axes[lane.axis];
        self.lanes.get(lane).map_or(parameter.clone(), |name| {
            format!("<{parameter} as {bound}>::{name}")
        })
    }

    /// The type for the size at this position of a generic type, unless that is always the same.
    pub fn size(&self, id: TypeId, position: usize) -> Option<String> {
        self.sizes.get(&(id, position)).cloned()
    }

    /// Says in which case the lane is `scalar`, as in " if `REAL` is `float`".
    pub fn case_of(&self, lane: &Following<Scalar>, scalar: Option<Scalar>) -> String {
        let TypeAxis { name, scalars } = self.axes[lane.axis].axis;
        let position = lane.values.iter().position(|own| Some(*own) == scalar);
        format!(" if `{name}` is `{}`", scalars[position.unwrap_or(0)].c)
    }

    /// Such as `<'a, R: Real>`, or nothing.
    pub fn declaration(&self, lifetime: Option<&str>, axes: &BTreeSet<usize>) -> String {
        self.list(lifetime, axes, |own| {
            format!("{}: {}", own.parameter, own.bound)
        })
    }

    /// Such as `<'a, R>`, or nothing.
    pub fn arguments(&self, lifetime: Option<&str>, axes: &BTreeSet<usize>) -> String {
        self.list(lifetime, axes, |own| own.parameter.clone())
    }

    /// Such as `<f32>`. `choice` has the position of a type for each of `axes`.
    pub fn chosen(&self, axes: &BTreeSet<usize>, choice: &[usize]) -> String {
        let types = axes
            .iter()
            .zip(choice)
            .map(|(&axis, &own)| self.axes[axis].axis.scalars[own]);
        in_angles(types.map(|scalar| self.scalar(scalar).to_owned()).collect())
    }

    /// The one type that stands for these parameters, such as `R` or `(R, S)`.
    pub fn tuple(&self, axes: &BTreeSet<usize>) -> String {
        let parameters: Vec<_> = axes
            .iter()
            .map(|&axis| self.axes[axis].parameter.as_str())
            .collect();
        match parameters[..] {
            [only] => only.to_owned(),
            _ => format!("({})", parameters.join(", ")),
        }
    }

    fn list(
        &self,
        lifetime: Option<&str>,
        axes: &BTreeSet<usize>,
        item: impl Fn(&NamedAxis<'_>) -> String,
    ) -> String {
        let items = axes.iter().map(|&axis| item(&self.axes[axis]));
        in_angles(
            lifetime
                .map(str::to_owned)
                .into_iter()
                .chain(items)
                .collect(),
        )
    }

    /// For each axis, its macro and the expression for its type's name in OpenCL C.
    pub fn defines(&self) -> impl Iterator<Item = (&str, String)> {
        self.axes.iter().map(|own| {
            (
                own.axis.name.as_str(),
                format!("{}::OPENCL_NAME", own.parameter),
            )
        })
    }

    pub fn write_traits(&self, code: &mut Code) {
        for NamedAxis {
            axis,
            bound,
            associated,
            ..
        } in &self.axes
        {
            let types: Vec<_> = axis
                .scalars
                .iter()
                .map(|own| format!("`{}`", self.scalar(*own)))
                .collect();
            code.gap();
            code.doc(format!(
                "What `{}` can be: {}.",
                axis.name,
                listed(&types, "or")
            ));
            code.lines("///\n/// # Safety\n/// Only this module implements it, since only those layouts are known.");
            code.block(
                format!(
                    "pub unsafe trait {bound}: {} {{",
                    self.bound_for(&axis.scalars)
                ),
                "}",
                |code| {
                    code.doc("Its name in OpenCL C.");
                    code.line("const OPENCL_NAME: &'static str;");
                    for Associated {
                        name,
                        parameters,
                        doc,
                        bound,
                        ..
                    } in associated
                    {
                        code.doc(doc);
                        code.line(format!("type {name}{parameters}: {bound};"));
                    }
                },
            );
            for (position, scalar) in axis.scalars.iter().enumerate() {
                code.gap();
                code.line("// SAFETY: each struct's layout with it is asserted below.");
                code.block(
                    format!("unsafe impl {bound} for {} {{", self.scalar(*scalar)),
                    "}",
                    |code| {
                        code.line(format!("const OPENCL_NAME: &'static str = {:?};", scalar.c));
                        for Associated {
                            name,
                            parameters,
                            meanings,
                            ..
                        } in associated
                        {
                            code.line(format!("type {name}{parameters} = {};", meanings[position]));
                        }
                    },
                );
            }
        }
    }
}

impl<'a> NamedAxis<'a> {
    /// `REAL` gives `R: Real`, and `T` gives `T: TType`.
    fn new(axis: &'a TypeAxis, scope: &mut Scope) -> Self {
        let mut bound = axis.name.to_upper_camel_case();
        let letter: String = bound.chars().take(1).collect();
        if bound == letter || !scope.is_free(&bound) {
            bound += "Type";
        }
        Self {
            axis,
            bound: scope.claim(&bound),
            parameter: scope.claim(&letter),
            scope: Scope::new("Output OPENCL_NAME"),
            associated: Vec::new(),
        }
    }

    /// Returns the name that it gets.
    fn add(&mut self, associated: Associated) -> String {
        let name = self.scope.claim(&associated.name);
        self.associated.push(Associated {
            name: name.clone(),
            ..associated
        });
        name
    }
}

fn in_angles(items: Vec<String>) -> String {
    if items.is_empty() {
        String::new()
    } else {
        format!("<{}>", items.join(", "))
    }
}
