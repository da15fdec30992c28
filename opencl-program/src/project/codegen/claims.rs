//! What the driver is asked to confirm of a program's [`Interface`].

use super::model::{
    Definition, Field, Interface, Kernel, Macros, Place, Shape, Type, TypeId, Types,
};
use crate::project::generated::{Declaration, preamble};
use std::collections::BTreeSet;

/// A [`Declaration`] that owns its text.
pub struct Claim {
    pub name: String,
    pub place: Place,
    pub content: Content,
}

pub enum Content {
    Record {
        id: TypeId,
        size: u64,
        fields: Vec<FieldClaim>,
    },
    Enum {
        id: TypeId,
        size: u64,
        constants: Vec<(String, i128)>,
    },
    /// Each parameter's type and name.
    Kernel(Vec<(String, String)>),
}

pub struct FieldClaim {
    pub c_type: String,
    pub path: String,
    pub offset: u64,
}

/// One for each kernel, and for each type that can reach a kernel. Other types are free to differ,
/// since they are often a kernel's own, with a size that a define is meant to change.
pub fn claims_of(interface: &Interface, types: &Types) -> Vec<Claim> {
    let kernels = &interface.kernels;
    let passed = types.reachable_from(kernels.iter().flat_map(Kernel::defined_types));
    let any_may_be_passed = kernels.iter().any(Kernel::takes_void_buffer);
    let of_types = interface
        .types
        .iter()
        .filter(|(id, _)| any_may_be_passed || passed.contains(id))
        .filter_map(|(id, place)| type_claim(*id, place, types));
    of_types.chain(kernels.iter().map(kernel_claim)).collect()
}

/// `None` for a struct or union with no name, whose fields are claimed with the type that holds it.
fn type_claim(id: TypeId, place: &Place, types: &Types) -> Option<Claim> {
    let Definition { size, shape, .. } = &types[id];
    let mut name = types[id].c_name.clone();
    let content = match shape {
        Shape::Struct(own) | Shape::Union(own) => Content::Record {
            id,
            size: *size,
            fields: own
                .iter()
                .flat_map(|field| field_claims(field, types))
                .collect(),
        },
        Shape::Enum(scalar, enumerators) => {
            name.get_or_insert_with(|| scalar.c.to_owned());
            Content::Enum {
                id,
                size: *size,
                constants: enumerators
                    .iter()
                    .filter(|enumerator| !is_built_in_function(&enumerator.name))
                    .map(|enumerator| (enumerator.name.clone(), enumerator.value))
                    .collect(),
            }
        }
    };
    Some(Claim {
        name: name?,
        place: place.clone(),
        content,
    })
}

/// PoCL and Intel let an enum define such a name, and then find any use of it ambiguous.
fn is_built_in_function(name: &str) -> bool {
    const NAMES: &str = "abs acos all any asin atan barrier bitselect cbrt ceil clamp clz cos cosh \
        cross ctz degrees distance dot erf exp exp2 exp10 fabs floor fma fmax fmin fmod fract hypot \
        length log log2 log10 mad max min mix nan normalize popcount pow prefetch printf radians \
        remainder rint rotate round rsqrt select shuffle sign sin sinh smoothstep sqrt step tan \
        tanh trunc upsample";
    NAMES.split(' ').any(|built_in| built_in == name)
}

fn field_claims(field: &Field, types: &Types) -> Vec<FieldClaim> {
    let mut claims = claims_inside(&field.field_type, field.size, types);
    for claim in &mut claims {
        claim.offset += field.offset;
        claim.path = match claim.path.strip_prefix('.') {
            Some(inner) if field.is_anonymous => inner.to_owned(),
            _ => format!("{}{}", field.name, claim.path),
        };
    }
    claims
}

/// The claims about a value of `size` bytes, with paths and offsets that start at the value.
fn claims_inside(value: &Type, size: u64, types: &Types) -> Vec<FieldClaim> {
    let whole = |c_type: String| FieldClaim {
        c_type,
        path: String::new(),
        offset: 0,
    };
    if let Some(name) = types.c_name(value) {
        return vec![whole(name + &value.dimensions())];
    }
    let moved = |step: &str, bytes: u64, claim: &FieldClaim| FieldClaim {
        c_type: claim.c_type.clone(),
        path: format!("{step}{}", claim.path),
        offset: bytes + claim.offset,
    };
    match value {
        // The first element shows the layout, and one field of the last shows the stride.
        Type::Array(element, length) => {
            let stride = size / length;
            let inside = claims_inside(element, stride, types);
            let last = length - 1;
            let of_last = inside.first().filter(|_| last > 0);
            let of_last = of_last.map(|claim| moved(&format!("[{last}]"), last * stride, claim));
            let of_first = inside.iter().map(|claim| moved("[0]", 0, claim));
            of_first.chain(of_last).collect()
        }
        Type::Defined(id) => match &types[*id].shape {
            Shape::Enum(scalar, _) => vec![whole(scalar.c.to_owned())],
            Shape::Struct(fields) | Shape::Union(fields) => fields
                .iter()
                .flat_map(|field| field_claims(field, types))
                .map(|claim| moved(".", 0, &claim))
                .collect(),
        },
        Type::Scalar(_) | Type::Vector(..) | Type::Atomic(_) => Vec::new(),
    }
}

fn kernel_claim(kernel: &Kernel) -> Claim {
    let parameters = kernel.parameters.iter();
    let parameters = parameters.map(|parameter| (parameter.c_type.clone(), parameter.name.clone()));
    Claim {
        name: kernel.name.clone(),
        place: kernel.place.clone(),
        content: Content::Kernel(parameters.collect()),
    }
}

/// Those of `macros` that would replace a word of the checks.
pub fn macros_in_the_way<'a>(claims: &[Claim], macros: &'a Macros) -> Vec<&'a str> {
    let mut texts = Vec::new();
    let mut before_bracket = BTreeSet::new();
    for claim in claims {
        texts.push(&claim.name);
        match &claim.content {
            Content::Record { fields, .. } => {
                texts.extend(fields.iter().flat_map(|field| [&field.c_type, &field.path]));
            }
            Content::Enum { constants, .. } => texts.extend(constants.iter().map(|(name, _)| name)),
            Content::Kernel(parameters) => {
                before_bracket.insert(&claim.name);
                texts.extend(parameters.iter().map(|(c_type, _)| c_type))
            }
        }
    }
    let words = texts
        .into_iter()
        .flat_map(|text| text.split([' ', '.', '[', ']', '(', ')', '*']));
    // One with parameters needs a bracket after it. It may share its name with a field, and then
    // PoCL's own macro of that name, which has renamed the field, must stay.
    let in_the_way: BTreeSet<&str> = words
        .chain(["kernel"])
        .filter_map(|word| macros.get_key_value(word))
        .filter(|(name, has_parameters)| !**has_parameters || before_bracket.contains(name))
        .map(|(name, _)| name.as_str())
        .collect();
    in_the_way.into_iter().collect()
}

impl Claim {
    /// The lines that a driver will get for it. `number` is its position among the claims.
    pub fn checks(&self, number: usize) -> String {
        let name = &self.name;
        let at = (0, self.place.line);
        let text_of = |declaration: Declaration<'_>| {
            preamble(&[declaration], &[]) + &declaration.checks(number, &self.place.file)
        };
        match &self.content {
            Content::Record { size, fields, .. } => {
                let fields = fields.iter();
                let fields: Vec<_> = fields
                    .map(|field| (&*field.c_type, &*field.path, field.offset))
                    .collect();
                text_of(Declaration::Record {
                    name,
                    at,
                    size: *size,
                    fields: &fields,
                })
            }
            Content::Enum {
                size, constants, ..
            } => {
                let constants = constants.iter();
                let constants: Vec<_> = constants.map(|(name, value)| (&**name, *value)).collect();
                text_of(Declaration::Enum {
                    name,
                    at,
                    size: *size,
                    constants: &constants,
                })
            }
            Content::Kernel(parameters) => {
                let parameters = parameters.iter();
                let parameters: Vec<_> = parameters
                    .map(|(c_type, name)| (&**c_type, &**name))
                    .collect();
                text_of(Declaration::Kernel {
                    name,
                    at,
                    parameters: &parameters,
                })
            }
        }
    }
}
