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
    pub source: Source,
}

/// What brings a query.
pub enum Source {
    Version { major: u32, minor: u32 },
    Extension(String),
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
            if rows
                .first()
                .is_some_and(|first| first.extension().is_some() != row.extension().is_some())
            {
                let message = "a table's rows all have versions, or all have extensions";
                return Err(Error::new_spanned(row.name, message));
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
    pub fn extension(&self) -> Option<&str> {
        match &self.source {
            Source::Version { .. } => None,
            Source::Extension(name) => Some(name),
        }
    }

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
        let source = Source::parse(&since.value()).ok_or_else(|| {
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
            source,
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

impl Source {
    fn parse(text: &str) -> Option<Self> {
        if text.starts_with("cl_") {
            return Some(Self::Extension(text.to_owned()));
        }
        let (major, minor) = text.split_once('.')?;
        Some(Self::Version {
            major: major.parse().ok()?,
            minor: minor.parse().ok()?,
        })
    }
}
