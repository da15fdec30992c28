//! The keys of `clprog.toml`. Users keep these files, so a key can be added but never changed.

use crate::text::MacroValue;
use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};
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
