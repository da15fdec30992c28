//! Reads and checks a spec table.

use syn::parse::ParseStream;
use syn::{
    Attribute, Data, DeriveInput, Error, Fields, Ident, LitStr, Result, Token, Type, Variant,
};

const ROW_FORM: &str = "a row is written `#[info(CL_CONSTANT, RustType, \"MAJOR.MINOR\")]`";

pub struct Table {
    pub name: Ident,
    pub module: Ident,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub name: Ident,
    pub docs: Vec<Attribute>,
    pub constant: Ident,
    pub output: Type,
    pub since: (u32, u32),
}

impl Table {
    pub fn parse(input: &DeriveInput) -> Result<Self> {
        let Data::Enum(data) = &input.data else {
            return Err(Error::new_spanned(
                &input.ident,
                "a spec table is an enum with one variant per query",
            ));
        };
        let form = "a spec table names the module for its marker types: `#[info(module = name)]`";
        let module = info_attribute(&input.attrs, &input.ident, form)?.parse_args_with(
            |input: ParseStream| {
                let key: Ident = input.parse()?;
                if key != "module" {
                    return Err(Error::new_spanned(key, form));
                }
                input.parse::<Token![=]>()?;
                input.parse()
            },
        )?;
        let mut rows: Vec<Row> = Vec::new();
        for variant in &data.variants {
            let row = Row::parse(variant)?;
            if let Some(twin) = rows.iter().find(|other| other.constant == row.constant) {
                let message = format!("`{}` already has a row: `{}`", row.constant, twin.name);
                return Err(Error::new_spanned(row.constant, message));
            }
            rows.push(row);
        }
        Ok(Self {
            name: input.ident.clone(),
            module,
            rows,
        })
    }
}

impl Row {
    fn parse(variant: &Variant) -> Result<Self> {
        if !matches!(variant.fields, Fields::Unit) || variant.discriminant.is_some() {
            return Err(Error::new_spanned(
                variant,
                "a row has no fields and no value; `#[info(..)]` gives both",
            ));
        }
        let attribute = info_attribute(&variant.attrs, &variant.ident, ROW_FORM)?;
        let columns = |input: ParseStream| {
            let constant: Ident = input.parse()?;
            input.parse::<Token![,]>()?;
            let output: Type = input.parse()?;
            input.parse::<Token![,]>()?;
            Ok((constant, output, input.parse::<LitStr>()?))
        };
        let (constant, output, since) = attribute
            .parse_args_with(columns)
            .map_err(|error| Error::new(error.span(), ROW_FORM))?;
        if !constant.to_string().starts_with("CL_") {
            return Err(Error::new_spanned(
                constant,
                "the first column is the query's `CL_` constant",
            ));
        }
        let since = version(&since.value()).ok_or_else(|| {
            Error::new_spanned(
                since,
                "the version is written \"MAJOR.MINOR\", such as \"1.2\"",
            )
        })?;
        let docs = variant
            .attrs
            .iter()
            .filter(|attribute| attribute.path().is_ident("doc"))
            .cloned()
            .collect();
        Ok(Self {
            name: variant.ident.clone(),
            docs,
            constant,
            output,
            since,
        })
    }
}

fn info_attribute<'a>(
    attributes: &'a [Attribute],
    owner: &Ident,
    form: &str,
) -> Result<&'a Attribute> {
    let mut found = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("info"));
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only),
        (_, Some(second)) => Err(Error::new_spanned(
            second,
            "only one `#[info(..)]` is allowed here",
        )),
        (None, None) => Err(Error::new_spanned(owner, form)),
    }
}

fn version(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}
