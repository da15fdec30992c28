//! Build options as a value.

use super::flags::{BuildFlag, LanguageVersion};
use super::items::{Items, OptionItem, without_replaced};
use super::macro_value::MacroValue;
use super::numeric::{TableValue, table_declaration};
use std::path::{Path, PathBuf};

/// Options for a build, compile or link, in order.
///
/// Make them with the methods, or parse the string that you already have. Vendor flags come in by
/// parsing. Whatever is known to crash a driver is refused, here or when the build starts.
///
/// ```
/// use opencl_program::{BuildFlag, BuildOptions};
///
/// let parsed: BuildOptions = r#"-DSIZE=16 -cl-mad-enable -I "my headers""#.parse()?;
/// let typed = BuildOptions::new()
///     .define("SIZE", 16)
///     .flag(BuildFlag::MadEnable)
///     .include_dir("my headers");
/// assert_eq!(parsed, typed);
/// assert!("-cl-mad-enable fast".parse::<BuildOptions>().is_err());
/// # Ok::<(), opencl_program::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct BuildOptions {
    items: Items,
    /// Text that goes to the driver as it is. Only the caller's `unsafe` code can add it.
    unchecked: Vec<String>,
}

impl BuildOptions {
    /// No options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a flag.
    pub fn flag(self, flag: BuildFlag) -> Self {
        self.with_item(OptionItem::Flag(flag.to_string()))
    }

    /// Chooses the language, in place of any earlier choice.
    pub fn language(self, version: LanguageVersion) -> Self {
        self.with_item(OptionItem::Flag(version.to_string()))
    }

    /// Defines a macro, in place of an earlier one of that name. `name` may have parameters, as in
    /// `"SQUARE(x)"`.
    ///
    /// No spelling of a value with quotes or backslashes works as an option on every driver, so
    /// [`Program`](crate::Program) refuses those. [`ProgramBuilder`](crate::ProgramBuilder) takes
    /// any value.
    #[doc(alias = "-D")]
    pub fn define(self, name: impl Into<String>, value: impl MacroValue) -> Self {
        self.with_item(OptionItem::Define {
            name: name.into(),
            value: value.to_code(),
        })
    }

    /// Undefines a macro: an earlier define, or one of the driver's own. PoCL and Intel take only
    /// the first as an option. [`ProgramBuilder`](crate::ProgramBuilder) does both on any driver.
    #[doc(alias = "-U")]
    pub fn undefine(self, name: impl Into<String>) -> Self {
        self.with_item(OptionItem::Undefine(name.into()))
    }

    pub(crate) fn table<T: TableValue>(self, name: String, values: &[T]) -> Self {
        let declaration = table_declaration(&name, values);
        self.with_item(OptionItem::Table { name, declaration })
    }

    /// Adds a folder to search for headers.
    #[doc(alias = "-I")]
    pub fn include_dir(self, folder: impl Into<PathBuf>) -> Self {
        self.with_item(OptionItem::IncludeDir(folder.into()))
    }

    /// Adds all of `other` after these. Its defines and its language replace earlier ones.
    pub fn and(mut self, other: &Self) -> Self {
        self.items.0.extend_from_slice(&other.items.0);
        self.unchecked.extend_from_slice(&other.unchecked);
        self
    }

    /// Adds text that goes to the driver as it is, after all other options.
    ///
    /// With it, a [`ProgramBuilder`](crate::ProgramBuilder) leaves includes to the driver and does
    /// not use the cache, and the options cannot be saved.
    ///
    /// # Safety
    /// Every driver that gets these options can parse the text. A stray word, an unquoted space or
    /// a dangling `-D` crashes some.
    #[allow(unsafe_code, reason = "it only asks the caller for a promise")]
    pub unsafe fn unchecked(mut self, text: impl Into<String>) -> Self {
        self.unchecked.push(text.into());
        self
    }

    pub(crate) fn from_items(items: Vec<OptionItem>) -> Self {
        Self {
            items: Items(items),
            unchecked: Vec::new(),
        }
    }

    /// What is stored of the options. Every field is named, so that a new one cannot be left out by
    /// accident.
    pub(crate) fn into_items(self) -> Vec<OptionItem> {
        let Self {
            items,
            unchecked: _,
        } = self;
        items.0
    }

    fn with_item(mut self, item: OptionItem) -> Self {
        self.items.0.push(item);
        self
    }

    /// Everything but the unchecked text.
    pub(in crate::text) fn items(&self) -> &[OptionItem] {
        &self.items.0
    }

    /// The same, without what later ones replace.
    pub(in crate::text) fn effective_items(&self) -> Vec<&OptionItem> {
        without_replaced(self.items())
    }

    pub(crate) fn unchecked_text(&self) -> &[String] {
        &self.unchecked
    }

    pub(crate) fn has_unchecked(&self) -> bool {
        !self.unchecked.is_empty()
    }

    pub(crate) fn has_flag(&self, flag: BuildFlag) -> bool {
        let flag = flag.to_string();
        self.unchecked.iter().any(|text| text.contains(&flag))
            || self.items.0.contains(&OptionItem::Flag(flag))
    }

    pub(crate) fn has_table_of_doubles(&self) -> bool {
        self.items.0.iter().any(|item| matches!(item, OptionItem::Table { declaration, .. } if declaration.starts_with("constant double")))
    }

    pub(crate) fn include_dirs(&self) -> impl Iterator<Item = &Path> {
        self.items.0.iter().filter_map(|item| match item {
            OptionItem::IncludeDir(folder) => Some(folder.as_path()),
            _ => None,
        })
    }

    /// The flags and the unchecked text, without defines and include folders.
    pub(crate) fn flags_only(&self) -> Self {
        let flags = self
            .items
            .0
            .iter()
            .filter(|item| matches!(item, OptionItem::Flag(_)));
        Self {
            items: Items(flags.cloned().collect()),
            unchecked: self.unchecked.clone(),
        }
    }

    /// Whether the two give the same code for a text whose includes are resolved.
    pub(crate) fn same_code_as(&self, other: &Self) -> bool {
        let matters = |item: &&OptionItem| !matches!(item, OptionItem::IncludeDir(_));
        let ours = self.effective_items().into_iter().filter(matters);
        let theirs = other.effective_items().into_iter().filter(matters);
        ours.eq(theirs)
    }

    pub(crate) fn remove_flag(&mut self, flag: BuildFlag) {
        let unwanted = OptionItem::Flag(flag.to_string());
        self.items.0.retain(|item| *item != unwanted);
    }

    /// The defines alone, with any `-U`.
    pub(crate) fn defines_only(&self) -> Self {
        let is_define = |item: &&OptionItem| {
            matches!(item, OptionItem::Define { .. } | OptionItem::Undefine(_))
        };
        Self::from_items(self.items().iter().filter(is_define).cloned().collect())
    }

    /// Removes the unchecked text too.
    pub(crate) fn clear_flags(&mut self) {
        self.items
            .0
            .retain(|item| !matches!(item, OptionItem::Flag(_)));
        self.unchecked.clear();
    }

    /// Removes the tables too.
    pub(crate) fn clear_defines(&mut self) {
        let stays =
            |item: &OptionItem| matches!(item, OptionItem::Flag(_) | OptionItem::IncludeDir(_));
        self.items.0.retain(stays);
    }

    pub(crate) fn clear_include_dirs(&mut self) {
        self.items
            .0
            .retain(|item| !matches!(item, OptionItem::IncludeDir(_)));
    }
}
