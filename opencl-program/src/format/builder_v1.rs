//! Version 1 of what serde makes of a `ProgramBuilder` and of `BuildOptions`, which are a list of
//! [`Item`]s. Version 1 of the archive holds some of these types too.
//!
//! **Never change this file's types.** Users choose their own serde format. Some formats store the
//! order of fields and variants, and others their names and those of the types, so all of these are
//! frozen.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProgramBuilder {
    pub sources: Vec<Input>,
    pub config: Config,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    File(PathBuf),
    Text(NamedText),
    Archived(SourceTree),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    pub options: Vec<Item>,
    pub headers: Vec<NamedText>,
    pub devices: Option<Vec<DeviceChoice>>,
    pub driver_includes: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    Flag(String),
    Define { name: String, value: String },
    Undefine(String),
    IncludeDir(PathBuf),
}

#[derive(Serialize, Deserialize)]
pub struct NamedText {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub text: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct DeviceChoice {
    pub platform: String,
    pub name: String,
    pub ordinal: usize,
}

#[derive(Serialize, Deserialize)]
pub struct SourceTree {
    pub files: Vec<SourceFile>,
    pub roots: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct SourceFile {
    pub content: NamedText,
    pub original: usize,
    pub links: Vec<Link>,
}

#[derive(Serialize, Deserialize)]
pub struct Link {
    #[serde(with = "serde_bytes")]
    pub name: Vec<u8>,
    pub quoted: bool,
    pub target: Target,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    File(usize),
    Unavailable(String),
}
