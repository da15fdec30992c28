//! From a file of bindings to Rust code that lists C assertions about them.
//!
//! The numbers come from rustc, which evaluates each size, offset and value in the crate as
//! compiled.

use quote::{ToTokens, quote};
use syn::{ForeignItem, Item, ReturnType, Type};

/// Parses a file of bindings, with its list of functions as an `extern` block.
pub fn parse(bindings: &str) -> syn::Result<syn::File> {
    syn::parse_file(&bindings.replace("\nfunctions! {", "\nextern \"system\" {"))
}

/// An expression of type `Vec<(&str, String)>`: each name, with a C condition that must hold for
/// it. It needs `bindings` in scope, and `equals` from `tests/offline/abi.rs`.
pub fn assertions(bindings: &str) -> syn::Result<impl ToTokens + std::fmt::Display> {
    let file = parse(bindings)?;
    let mut checks = Vec::new();
    for item in &file.items {
        match item {
            Item::Const(constant) => {
                let (name, ty) = (&constant.ident, &constant.ty);
                checks.push(quote!((stringify!(#name), equals(stringify!(#name), { let value: #ty = #name; value }))));
            }
            Item::Type(alias) => {
                let (name, ty) = (&alias.ident, &alias.ty);
                let star = if name.to_string().ends_with("_t") { "*" } else { "" };
                let condition = match &**ty {
                    // Handles are `void *` in Rust and pointers to structs in C. Class 5 is a
                    // pointer.
                    Type::Ptr(_) => format!("__builtin_classify_type(({name})0) == 5"),
                    _ if name.to_string().ends_with("_fn") => format!("SAME({name}, {} *)", ty.to_token_stream()),
                    _ => format!("SAME({name} {star}, {})", c_type(ty)),
                };
                checks.push(quote!((stringify!(#name), { let _ = |value: #name| -> #ty { value }; #condition.to_owned() })));
            }
            Item::Struct(definition) => {
                let (name, c_name) = (&definition.ident, struct_name(&definition.ident.to_string()));
                let layout = format!("sizeof({c_name}) == {{}} && _Alignof({c_name}) == {{}}");
                checks.push(quote!((stringify!(#name), format!(#layout, size_of::<#name>(), align_of::<#name>()))));
                for syn::Field { ident, ty, .. } in &definition.fields {
                    let field = ident.to_token_stream();
                    // bindgen adds a `_` to a name that is a keyword in Rust.
                    let c_field = field.to_string().trim_end_matches('_').to_owned();
                    let place = format!("offsetof({c_name}, {c_field}) == {{}} && SAME((({c_name} *)0)->{c_field}, {})", c_type(ty));
                    checks.push(quote!((stringify!(#name), format!(#place, std::mem::offset_of!(#name, #field)))));
                }
            }
            Item::ForeignMod(block) => checks.extend(block.items.iter().filter_map(|item| {
                let ForeignItem::Fn(syn::ForeignItemFn { sig, .. }) = item else { return None };
                let inputs = sig.inputs.iter().filter_map(|input| if let syn::FnArg::Typed(arg) = input { Some(&*arg.ty) } else { None });
                let (name, output, inputs) = (&sig.ident, &sig.output, inputs.collect::<Vec<_>>());
                let condition = format!("SAME(&{name}, {})", c_function(&inputs, output));
                Some(quote!((stringify!(#name), { let _: unsafe fn(#(#inputs),*) #output = #name; #condition.to_owned() })))
            })),
            _ => {}
        }
    }
    Ok(quote!({ use bindings::*; let mut all = Vec::new(); #(all.push(#checks);)* all }))
}

fn struct_name(name: &str) -> String {
    if name.starts_with('_') {
        format!("struct {name}")
    } else {
        name.to_owned()
    }
}

fn c_function(inputs: &[&Type], output: &ReturnType) -> String {
    let inputs: Vec<String> = inputs.iter().map(|ty| c_type(ty)).collect();
    let output = if let ReturnType::Type(_, ty) = output {
        c_type(ty)
    } else {
        "void".to_owned()
    };
    format!(
        "typeof({output} (*)({}))",
        if inputs.is_empty() {
            "void".to_owned()
        } else {
            inputs.join(", ")
        }
    )
}

pub fn c_type(ty: &Type) -> String {
    let text = ty.to_token_stream().to_string();
    match ty {
        Type::Ptr(pointer) => {
            format!(
                "{} {}*",
                c_type(&pointer.elem),
                if text.starts_with("* const") {
                    "const "
                } else {
                    ""
                }
            )
        }
        Type::Array(array) => {
            format!(
                "typeof({}[{}])",
                c_type(&array.elem),
                array.len.to_token_stream().to_string().replace("usize", "")
            )
        }
        _ => match text.split_once(" fn ").and_then(|(_, rest)| callback(rest)) {
            Some(function) => function,
            None => match text.as_str() {
                "usize" => "size_t".to_owned(),
                "isize" => "intptr_t".to_owned(),
                "f32" => "float".to_owned(),
                "f64" => "double".to_owned(),
                "c_uint" => "unsigned".to_owned(),
                "c_uchar" => "unsigned char".to_owned(),
                "i8" | "i16" | "i32" | "i64" => format!("int{}_t", &text[1..]),
                "u8" | "u16" | "u32" | "u64" => format!("uint{}_t", &text[1..]),
                name => name
                    .strip_prefix("c_")
                    .map_or_else(|| struct_name(name), str::to_owned),
            },
        },
    }
}

/// From what follows `fn` in `Option<unsafe extern "system" fn(..) -> T>`.
fn callback(rest: &str) -> Option<String> {
    let signature = rest
        .trim_end()
        .strip_suffix('>')?
        .trim_end()
        .trim_end_matches(',');
    let signature: syn::Signature = syn::parse_str(&format!("fn callback {signature}")).ok()?;
    let inputs = signature.inputs.iter().filter_map(|input| {
        if let syn::FnArg::Typed(arg) = input {
            Some(&*arg.ty)
        } else {
            None
        }
    });
    Some(c_function(&inputs.collect::<Vec<_>>(), &signature.output))
}
