//! Writes the code for a spec table.

use crate::table::{Row, Source, Table};
use proc_macro2::TokenStream;
use quote::quote;

pub fn table(table: &Table) -> TokenStream {
    let Table { name, module, rows } = table;
    let variants: Vec<_> = rows.iter().map(|row| &row.name).collect();
    let constants: Vec<_> = rows.iter().map(|row| &row.constant).collect();
    let versions: Vec<_> = rows.iter().map(first_version).collect();
    let extensions: Vec<_> = rows.iter().filter_map(Row::extension).collect();
    let source_method = if extensions.is_empty() {
        quote! {
            /// The first version of OpenCL that has this query.
            #[must_use]
            #[inline]
            pub const fn since(self) -> Version {
                self.param().since
            }
        }
    } else {
        quote! {
            /// The extension that has this query.
            #[must_use]
            pub const fn extension(self) -> &'static str {
                match self { #(Self::#variants => #extensions,)* }
            }
        }
    };
    let markers = rows.iter().map(marker);
    let queries = rows.iter().map(|row| typed_query(table, row));
    let module_doc = format!(
        "A marker type for each [`{name}`], which asks for the answer as its own Rust type."
    );
    quote! {
        impl #name {
            /// Every query in this table.
            pub const ALL: &'static [Self] = &[#(Self::#variants),*];

            /// The name of the C constant.
            #[must_use]
            pub const fn name(self) -> &'static str {
                match self { #(Self::#variants => stringify!(#constants),)* }
            }

            #source_method

            /// The value of the C constant.
            #[must_use]
            #[inline]
            pub const fn to_raw(self) -> u32 {
                match self { #(Self::#variants => sys::#constants,)* }
            }

            /// The first query whose C constant has this value.
            #[must_use]
            pub fn from_raw(raw: u32) -> Option<Self> {
                Self::ALL.iter().copied().find(|query| query.to_raw() == raw)
            }

            #[inline]
            pub(crate) const fn param(self) -> InfoParam {
                let since = match self { #(Self::#variants => #versions,)* };
                InfoParam { constant: self.to_raw(), name: self.name(), since }
            }
        }

        impl ::core::fmt::Display for #name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.name())
            }
        }

        impl Query<#name> for #name {
            type Output = InfoValue;
            fn ask(self, source: &impl InfoSource<#name>) -> Result<InfoValue> {
                match self { #(Self::#variants => #module::#variants.ask(source).map(InfoType::into_value),)* }
            }
        }

        #[doc = #module_doc]
        pub mod #module { #(#markers)* }

        #(#queries)*
    }
}

/// An extension's query needs no particular version.
fn first_version(row: &Row) -> TokenStream {
    match row.source {
        Source::Version { major, minor } => quote!(Version::new(#major, #minor, 0)),
        Source::Extension(_) => quote!(Version::new(1, 0, 0)),
    }
}

fn marker(
    Row {
        name,
        docs,
        constant,
        output,
        source,
    }: &Row,
) -> TokenStream {
    let alias = constant.to_string();
    let output = quote!(#output)
        .to_string()
        .replace(' ', "")
        .replace("*mut", "*mut ");
    let source = match source {
        Source::Version { major, minor } => format!("since OpenCL {major}.{minor}"),
        Source::Extension(extension) => format!("of `{extension}`"),
    };
    let summary = format!(" `{constant}`, {source}. Gives `{output}`.");
    quote! {
        #(#docs)*
        ///
        #[doc = #summary]
        #[doc(alias = #alias)]
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub struct #name;
    }
}

fn typed_query(
    Table {
        name: table,
        module,
        ..
    }: &Table,
    Row { name, output, .. }: &Row,
) -> TokenStream {
    quote! {
        impl Query<#table> for #module::#name {
            type Output = #output;
            #[inline]
            fn ask(self, source: &impl InfoSource<#table>) -> Result<#output> {
                source.answer(#table::#name)
            }
        }
    }
}
