//! Rewrites bindgen's output into the shape that users of other OpenCL bindings know.

use super::constants::PREFIX;
use super::part::Part;
use quote::{ToTokens, format_ident};
use std::collections::{HashMap, HashSet};
use syn::visit_mut::{self, VisitMut};
use syn::{ForeignItem, ForeignItemFn, Ident, Item, Type, parse_quote};

/// The core: its functions are the declared prototypes.
pub fn core(file: syn::File) -> Part {
    let (items, functions) = simplify(file);
    Part::new(items, functions)
}

/// The extensions: each function is known by its pointer type, `NAME_fn`.
pub fn extensions(file: syn::File) -> Part {
    let (items, _) = simplify(file);
    let aliases: HashMap<String, &Type> = aliases(&items).collect();
    let functions = self::aliases(&items)
        .filter_map(|(name, pointer)| {
            let target = aliases
                .get(&pointer.to_token_stream().to_string())
                .unwrap_or(&pointer);
            function(&format_ident!("{}", name.strip_suffix("_fn")?), target)
        })
        .collect();
    Part::new(items, functions)
}

fn aliases(items: &[Item]) -> impl Iterator<Item = (String, &Type)> {
    items.iter().filter_map(|item| match item {
        Item::Type(alias) => Some((alias.ident.to_string(), &*alias.ty)),
        _ => None,
    })
}

/// The declaration of `name`, from its `Option<unsafe extern fn(..)>`.
fn function(name: &Ident, pointer: &Type) -> Option<ForeignItemFn> {
    let text = pointer.to_token_stream().to_string();
    let signature = text.split_once(" fn ")?.1.trim_end().strip_suffix('>')?;
    syn::parse_str(&format!("pub fn {name} {signature};")).ok()
}

fn simplify(file: syn::File) -> (Vec<Item>, Vec<ForeignItemFn>) {
    let mut simplifier = Simplifier::default();
    for item in &file.items {
        match item {
            Item::Struct(opaque) if opaque.fields.iter().any(|f| is_named(f, "_unused")) => {
                simplifier.opaque.insert(opaque.ident.to_string());
            }
            Item::Union(anonymous) if is_anonymous(&anonymous.ident) => {
                let first = anonymous.fields.named[0].clone();
                simplifier
                    .first_members
                    .insert(anonymous.ident.to_string(), first);
            }
            _ => {}
        }
    }
    let (mut items, mut functions) = (Vec::new(), Vec::new());
    for mut item in file.items {
        simplifier.visit_item_mut(&mut item);
        match item {
            Item::ForeignMod(block) => {
                functions.extend(block.items.into_iter().filter_map(|item| match item {
                    ForeignItem::Fn(function) => Some(function),
                    _ => None,
                }))
            }
            Item::Struct(s)
                if is_anonymous(&s.ident) || simplifier.opaque.contains(&s.ident.to_string()) => {}
            Item::Union(u) if is_anonymous(&u.ident) => {}
            // The vector types are unions of views of one array, `s`.
            Item::Union(vector) if is_named(&vector.fields.named[0], "s") => {
                let (name, array) = (&vector.ident, &vector.fields.named[0]);
                let layout = vector
                    .attrs
                    .iter()
                    .filter(|attribute| attribute.path().is_ident("repr"));
                items.push(parse_quote! {
                    #(#layout)* #[derive(Debug, Copy, Clone, Default, PartialEq)]
                    pub struct #name { #array }
                });
            }
            other => items.push(other),
        }
    }
    (items, functions)
}

fn is_named(field: &syn::Field, name: &str) -> bool {
    field.ident.as_ref().is_some_and(|ident| ident == name)
}

fn is_anonymous(name: &Ident) -> bool {
    name.to_string().contains("__bindgen_ty_")
}

#[derive(Default)]
struct Simplifier {
    /// The structs behind handles. They become `c_void`.
    opaque: HashSet<String>,
    /// Anonymous unions, which give one field two names. The first name stays.
    first_members: HashMap<String, syn::Field>,
}

impl VisitMut for Simplifier {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        let Type::Path(path) = ty else { return };
        let Some(last) = path.path.segments.last().cloned() else {
            return;
        };
        if self.opaque.contains(&last.ident.to_string()) {
            *ty = parse_quote!(c_void);
        } else if path.path.leading_colon.is_some() {
            // `::core::ffi::c_void` and the like are in scope where the bindings are included.
            path.path = last.into();
        }
    }

    fn visit_item_struct_mut(&mut self, item: &mut syn::ItemStruct) {
        for field in &mut item.fields {
            if let Some(first) = self
                .first_members
                .get(&field.ty.to_token_stream().to_string())
            {
                *field = first.clone();
                item.attrs
                    .retain(|attribute| !attribute.path().is_ident("derive"));
                item.attrs.push(parse_quote!(#[derive(Debug, Copy, Clone)]));
            }
        }
        visit_mut::visit_item_struct_mut(self, item);
    }

    fn visit_item_const_mut(&mut self, item: &mut syn::ItemConst) {
        if let Some(name) = item.ident.to_string().strip_prefix(PREFIX) {
            item.ident = format_ident!("{name}");
        }
        visit_mut::visit_item_const_mut(self, item);
    }
}
