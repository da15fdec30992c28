//! One file of bindings: reading it back, comparing it, and printing it.

use quote::ToTokens;
use std::collections::HashSet;
use syn::{FnArg, ForeignItem, ForeignItemFn, Item, parse_quote};

/// Types and constants, and the functions that `functions!` turns into a table.
pub struct Part {
    items: Vec<Item>,
    functions: Vec<ForeignItemFn>,
}

impl Part {
    /// Marks the argument through which each function reports errors, where it has one.
    pub fn new(items: Vec<Item>, mut functions: Vec<ForeignItemFn>) -> Self {
        for function in &mut functions {
            function.attrs.clear();
            let reports = function.sig.inputs.iter().any(
                |input| matches!(input, FnArg::Typed(arg) if arg.pat.to_token_stream().to_string() == "errcode_ret"),
            );
            if reports {
                function.attrs.push(parse_quote!(#[status(errcode_ret)]));
            }
        }
        Self { items, functions }
    }

    /// Reads what [`Part::print`] wrote.
    pub fn parse(text: &str) -> super::Result<Self> {
        let file = syn::parse_file(&text.replace(MACRO_CALL, EXTERN_BLOCK))?;
        let (mut items, mut functions) = (Vec::new(), Vec::new());
        for item in file.items {
            let Item::ForeignMod(block) = item else {
                items.push(item);
                continue;
            };
            for item in block.items {
                if let ForeignItem::Fn(function) = item {
                    functions.push(function);
                }
            }
        }
        Ok(Self { items, functions })
    }

    /// The names that this part defines.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let functions = self
            .functions
            .iter()
            .map(|function| function.sig.ident.to_string());
        self.items.iter().filter_map(name).chain(functions)
    }

    /// This part less whatever `other` defines too.
    pub fn without(mut self, other: &Self) -> Self {
        let taken: HashSet<String> = other.names().collect();
        self.items
            .retain(|item| name(item).is_none_or(|name| !taken.contains(&name)));
        self.functions
            .retain(|function| !taken.contains(&function.sig.ident.to_string()));
        self
    }

    /// This part, and whatever only `other` defines.
    #[allow(dead_code, reason = "only `build.rs` mixes parts")]
    pub fn completed_by(mut self, other: Self) -> Self {
        let rest = other.without(&self);
        self.items.extend(rest.items);
        self.functions.extend(rest.functions);
        self
    }

    /// The part as a Rust file.
    pub fn print(&self) -> String {
        let (items, functions) = (&self.items, &self.functions);
        let text =
            prettyplease::unparse(&parse_quote!(#(#items)* extern "system" { #(#functions)* }));
        let banner =
            "// @generated from the Khronos OpenCL headers by `cargo xtask regen`. Do not edit.\n";
        banner.to_owned() + &text.replace(EXTERN_BLOCK, MACRO_CALL)
    }
}

// The functions are written as an `extern` block would hold them, which lets syn read and print
// them.
const EXTERN_BLOCK: &str = "\nextern \"system\" {";
const MACRO_CALL: &str = "\nfunctions! {";

fn name(item: &Item) -> Option<String> {
    let ident = match item {
        Item::Const(item) => &item.ident,
        Item::Type(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Union(item) => &item.ident,
        _ => return None,
    };
    Some(ident.to_string())
}
