//! The claims about one declaration, as one combination has it.

use crate::project::codegen::model::{
    Definition, Field, Kernel, Macros, Shape, Type, TypeId, Types,
};
use crate::text::Claim;
use std::collections::BTreeSet;

pub type Row = Claim<String>;

struct FieldClaim {
    c_type: String,
    path: String,
    offset: u64,
}

/// Nothing for a struct or union with no name, whose fields are claimed with the type that holds
/// it.
pub fn type_rows(id: TypeId, at: &str, when: &str, types: &Types) -> Vec<Row> {
    let definition = &types[id];
    let Some(name) = stand_in_name(&Type::Defined(id), types) else {
        return Vec::new();
    };
    let mut rows = vec![Claim::Type {
        name,
        size: definition.size.to_string(),
        at: at.to_owned(),
        when: when.to_owned(),
    }];
    let own_name = definition
        .c_name
        .as_deref()
        .and_then(|c_name| c_name.rsplit(' ').next());
    if own_name.is_some_and(|own| own != definition.name) {
        rows.push(Claim::Typedef {
            name: definition.name.clone(),
        });
    }
    if let Shape::Enum(_, enumerators) = &definition.shape {
        let usable = enumerators
            .iter()
            .filter(|own| !is_built_in_function(&own.name));
        rows.extend(usable.map(|enumerator| Claim::Enumerator {
            name: enumerator.name.clone(),
            value: enumerator.value.to_string(),
        }));
    }
    let fields = definition.fields().iter();
    rows.extend(
        fields
            .flat_map(|field| field_claims(field, types))
            .map(|claim| Claim::Field {
                path: claim.path,
                c_type: claim.c_type,
                offset: claim.offset.to_string(),
            }),
    );
    add_initializers(&mut rows, definition, "", "", types);
    rows
}

/// A type's name in OpenCL C. An enum that has none is as good as its integer.
fn stand_in_name(of: &Type, types: &Types) -> Option<String> {
    types
        .c_name(of)
        .or_else(|| match types[of.defined()?].shape {
            Shape::Enum(scalar, _) => Some(scalar.c.to_owned()),
            Shape::Struct(_) | Shape::Union(_) => None,
        })
}

/// `None` if what it stands for has no name.
pub fn alias_row(name: &str, meaning: &Type, at: &str, when: &str, types: &Types) -> Option<Row> {
    Some(Claim::Alias {
        name: name.to_owned(),
        c_type: stand_in_name(meaning, types)? + &meaning.dimensions(),
        at: at.to_owned(),
        when: when.to_owned(),
    })
}

/// As far as a compiler can confirm them.
pub fn kernel_rows(kernel: &Kernel) -> Vec<Row> {
    let first = Claim::Kernel {
        name: kernel.name.clone(),
        only: String::new(),
        at: String::new(),
        when: String::new(),
    };
    let parameters = kernel.parameters.iter().map(|parameter| Claim::Parameter {
        name: parameter.name.clone(),
        c_type: parameter.c_type.clone(),
        only: String::new(),
    });
    [first].into_iter().chain(parameters).collect()
}

/// Adds a row for the record at `path`, and one for each with no name in it. `after` initializes
/// all that follows the record. A row is empty where there is no gap that a field could hide in.
fn add_initializers(
    rows: &mut Vec<Row>,
    record: &Definition,
    path: &str,
    after: &str,
    types: &Types,
) {
    let is_struct = matches!(record.shape, Shape::Struct(_));
    let fields = record.fields();
    let from = |start: usize| {
        let own = fields[start..].iter().filter(|_| is_struct);
        let own = own.map(|field| format!(", {}", initializer(&field.field_type, types)));
        own.collect::<String>() + after
    };
    if let Some(first) = fields
        .iter()
        .position(|field| !field.is_anonymous)
        .filter(|_| is_struct)
    {
        let has_gap = record.gaps().iter().any(|&gap| gap > 0);
        let all = has_gap.then(|| format!("{path}.{} ={}", fields[first].name, &from(first)[1..]));
        rows.push(Claim::NoOtherField {
            initializers: all.unwrap_or_default(),
        });
    }
    for (position, field) in fields.iter().enumerate() {
        if let Some(id) = field
            .field_type
            .defined()
            .filter(|&id| types[id].c_name.is_none())
        {
            let mut inner = path.to_owned();
            if !field.is_anonymous {
                inner += &format!(".{}", field.name);
            }
            let mut array = &field.field_type;
            while let Type::Array(element, length) = array {
                inner += &format!("[{}]", length - 1);
                array = element;
            }
            add_initializers(rows, &types[id], &inner, &from(position + 1), types);
        }
    }
}

/// It is for one whole field, and for no more.
fn initializer(of: &Type, types: &Types) -> String {
    match of {
        Type::Vector(lane, lanes) => format!("({}{lanes})0", lane.c),
        Type::Defined(id) if matches!(types[*id].shape, Shape::Enum(..)) => "0".to_owned(),
        Type::Scalar(_) | Type::Atomic(_) => "0".to_owned(),
        Type::Array(..) | Type::Defined(_) => "{}".to_owned(),
    }
}

/// PoCL and Intel let an enum define such a name, and then find any use of it ambiguous.
pub fn is_built_in_function(name: &str) -> bool {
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

/// Those of `macros` that would replace a word of the checks of these types and kernels.
pub fn macros_in_the_way<'a>(rows: &[Row], macros: &'a Macros) -> BTreeSet<&'a str> {
    let mut texts = vec!["kernel"];
    let mut before_bracket = BTreeSet::new();
    for row in rows {
        match row {
            Claim::Type { name, .. } | Claim::Typedef { name } | Claim::Enumerator { name, .. } => {
                texts.push(name)
            }
            Claim::Alias {
                name: other,
                c_type,
                ..
            }
            | Claim::Field {
                path: other,
                c_type,
                ..
            } => {
                texts.extend([other.as_str(), c_type]);
            }
            Claim::Parameter { c_type, .. } => texts.push(c_type),
            Claim::Kernel { name, .. } => {
                before_bracket.insert(name);
                texts.push(name);
            }
            _ => {}
        }
    }
    let words = texts
        .into_iter()
        .flat_map(|text| text.split([' ', '.', '[', ']', '(', ')', '*']));
    // One with parameters needs a bracket after it. It may share its name with a field, and then
    // PoCL's own macro of that name, which has renamed the field, must stay.
    words
        .filter_map(|word| macros.get_key_value(word))
        .filter(|(name, has_parameters)| !**has_parameters || before_bracket.contains(name))
        .map(|(name, _)| name.as_str())
        .collect()
}
