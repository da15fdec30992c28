//! The macros behind `opencl-program`'s typed info queries and its manual. They are a part of that
//! crate, which depends on this one by exact version: their output uses that crate's private items.

mod expand;
mod manual;
mod table;

/// Turns an enum with one row per query into typed queries.
///
/// ```text
/// #[derive(InfoTable)]
/// #[info(module = program_info)]
/// pub enum ProgramInfo {
///     /// How many devices the program has.
///     #[info(CL_PROGRAM_NUM_DEVICES, u32, "1.0")]
///     NumDevices,
/// }
/// ```
///
/// A row gives the constant, the Rust type of the answer and the first OpenCL version that has the
/// query. The enum gains `ALL`, `name`, `since`, `to_raw`, `from_raw` and `Display`, and asks for a
/// dynamic `InfoValue`. The module holds a marker type for each row, which asks for the row's type.
///
/// In a table of extensions' queries, the last column is a name such as `"cl_khr_fp16"`, and the
/// enum has `extension` in place of `since`.
///
/// In scope must be `sys`, `Version`, `Result`, `Query`, `InfoParam`, `InfoSource`, `InfoType` and
/// `InfoValue`.
#[proc_macro_derive(InfoTable, attributes(info))]
pub fn derive_info_table(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    table::Table::parse(&input)
        .map_or_else(syn::Error::into_compile_error, |table| {
            expand::table(&table)
        })
        .into()
}

/// Writes the module `manual`, which has a module for each page that the README lists.
#[proc_macro]
pub fn manual(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let package = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let failure = |cause| syn::Error::new(proc_macro2::Span::call_site(), cause);
    manual::modules(package.as_ref())
        .unwrap_or_else(|cause| failure(cause).into_compile_error())
        .into()
}
