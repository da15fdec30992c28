//! Writes the C declarations that the mock driver needs, from the checked-in bindings.
//!
//! So the mock's tests run on a machine that has no OpenCL headers. The ABI check shows that the
//! bindings agree with the headers.

use crate::generate::{c_type, parse};
use quote::ToTokens;
use syn::{FnArg, ForeignItem, Item, ReturnType, Signature, Type};

/// The types, constants and prototypes. Structs are declared without their fields.
pub fn declarations(bindings: &str) -> syn::Result<String> {
    let mut types = String::from("#include <stddef.h>\n#include <stdint.h>\n");
    let mut prototypes = String::new();
    for item in &parse(bindings)?.items {
        match item {
            Item::Struct(definition) => {
                let name = &definition.ident;
                types += &format!("typedef struct {name} {name};\n");
            }
            Item::Type(alias) => {
                let name = &alias.ident;
                types += &match &*alias.ty {
                    // A handle is `void *` in Rust. The mock defines the struct behind each.
                    Type::Ptr(_) => format!("typedef struct _{name} *{name};\n"),
                    other => format!("typedef {} {name};\n", c_type(other)),
                };
            }
            Item::Const(constant) => {
                let value = constant.expr.to_token_stream();
                types += &format!(
                    "#define {} (({}){value})\n",
                    constant.ident,
                    c_type(&constant.ty)
                );
            }
            Item::ForeignMod(block) => {
                for item in &block.items {
                    if let ForeignItem::Fn(function) = item {
                        prototypes += &prototype(&function.sig);
                    }
                }
            }
            _ => {}
        }
    }
    Ok(types + &prototypes)
}

fn prototype(signature: &Signature) -> String {
    let mut parameters = Vec::new();
    for input in &signature.inputs {
        if let FnArg::Typed(parameter) = input {
            parameters.push(c_type(&parameter.ty));
        }
    }
    if parameters.is_empty() {
        parameters.push("void".to_owned());
    }
    let output = match &signature.output {
        ReturnType::Type(_, output) => c_type(output),
        ReturnType::Default => "void".to_owned(),
    };
    format!("{output} {}({});\n", signature.ident, parameters.join(", "))
}
