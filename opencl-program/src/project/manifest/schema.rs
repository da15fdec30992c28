//! The keys of `clprog.toml`. Users keep these files, so a key can be added but never changed.

use crate::project::varies::AxisKind;
use crate::text::MacroValue;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Unexpected, Visitor};
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Document {
    #[serde(default)]
    pub defaults: Defaults,
    #[serde(default)]
    pub programs: BTreeMap<Spanned<String>, Program>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[serde(expecting = "a table, as under `[defaults]`")]
pub struct Defaults {
    pub include_dirs: Vec<PathBuf>,
    pub options: Option<Spanned<String>>,
    pub defines: Defines,
}

/// It repeats the keys of [`Defaults`], since serde cannot both flatten and refuse unknown keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[serde(expecting = "a table, as under `[programs.NAME]`")]
pub struct Program {
    pub files: Vec<Spanned<PathBuf>>,
    pub include_dirs: Vec<PathBuf>,
    pub options: Option<Spanned<String>>,
    pub defines: Defines,
    pub varies: BTreeMap<Spanned<String>, Variation>,
}

pub type Defines = BTreeMap<Spanned<String>, Code>;

/// A define's value, as OpenCL C.
pub struct Code(pub String);

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CodeVisitor)
    }
}

struct CodeVisitor;

impl Visitor<'_> for CodeVisitor {
    type Value = Code;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string of code, a number, `true` or `false`")
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Code, E> {
        Ok(Code(value.to_code()))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Code, E> {
        Ok(Code(value.to_code()))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Code, E> {
        Ok(Code(value.to_code()))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Code, E> {
        Ok(Code(value.to_code()))
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Code, E> {
        Ok(Code(value.to_code()))
    }
}

/// How a macro under `varies` does so.
pub struct Variation(pub AxisKind);

impl<'de> Deserialize<'de> for Variation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(VariationVisitor).map(Self)
    }
}

struct VariationVisitor;

impl<'de> Visitor<'de> for VariationVisitor {
    type Value = AxisKind;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#""switch", "any", a list such as `[1, 2]`, or `{ types = ["float"] }`"#)
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<AxisKind, E> {
        match word {
            "switch" => Ok(AxisKind::Switch),
            "any" => Ok(AxisKind::Any),
            _ => Err(E::invalid_value(Unexpected::Str(word), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<AxisKind, A::Error> {
        let values = Vec::<Code>::deserialize(SeqAccessDeserializer::new(list))?;
        let values = values.iter().map(|code| code.0.trim().to_owned());
        Ok(AxisKind::Values(values.collect()))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<AxisKind, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            types: Vec<String>,
        }
        let table = Table::deserialize(MapAccessDeserializer::new(table))?;
        Ok(AxisKind::Types(table.types))
    }
}
