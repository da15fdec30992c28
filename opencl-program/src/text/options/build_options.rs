//! Build options, and the one spelling of them that every driver takes.

use crate::text::options::parse::{check_flag, check_macro_name};
use crate::text::source::lexer::single_line;
use crate::text::{MacroValue, TextError};
use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

macro_rules! spelled {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $text:literal, $doc:literal;)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`: ", $doc)] #[doc(alias = $text)] $variant,)*
        }

        /// The option as a driver gets it.
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $text,)* })
            }
        }
    };
}

spelled! {
    /// A compiler or linker option from the OpenCL specification.
    BuildFlag {
        SinglePrecisionConstant = "-cl-single-precision-constant", "`1.0` is a `float`.";
        DenormsAreZero = "-cl-denorms-are-zero", "denormal numbers may be flushed to zero.";
        Fp32CorrectlyRoundedDivideSqrt = "-cl-fp32-correctly-rounded-divide-sqrt", "exact `float` division and root.";
        OptDisable = "-cl-opt-disable", "no optimisation.";
        StrictAliasing = "-cl-strict-aliasing", "assume the strictest aliasing rules (OpenCL 1.0).";
        UniformWorkGroupSize = "-cl-uniform-work-group-size", "the global size is a multiple of the local size.";
        NoSubgroupIfp = "-cl-no-subgroup-ifp", "sub-groups need not progress independently.";
        MadEnable = "-cl-mad-enable", "`a * b + c` may lose accuracy.";
        NoSignedZeros = "-cl-no-signed-zeros", "the sign of zero does not matter.";
        UnsafeMathOptimizations = "-cl-unsafe-math-optimizations", "arithmetic may depart from IEEE 754.";
        FiniteMathOnly = "-cl-finite-math-only", "assume no NaN and no infinity.";
        FastRelaxedMath = "-cl-fast-relaxed-math", "finite math only, with the unsafe optimisations.";
        NoWarnings = "-w", "report no warnings.";
        WarningsAsErrors = "-Werror", "a warning fails the build.";
        KernelArgInfo = "-cl-kernel-arg-info", "keep the names and types of kernel arguments.";
        Debug = "-g", "more checks and debug information.";
        CreateLibrary = "-create-library", "link to a library and not an executable.";
        EnableLinkOptions = "-enable-link-options", "a later link's math options may change this library.";
    }
}

spelled! {
    /// The kernel language. Drivers differ in their default, so portable code names one.
    LanguageVersion {
        Cl1_1 = "-cl-std=CL1.1", "OpenCL C 1.1.";
        Cl1_2 = "-cl-std=CL1.2", "OpenCL C 1.2.";
        Cl2_0 = "-cl-std=CL2.0", "OpenCL C 2.0.";
        Cl3_0 = "-cl-std=CL3.0", "OpenCL C 3.0.";
        Cpp = "-cl-std=CLC++", "C++ for OpenCL 1.0, with `cl_ext_cxx_for_opencl`.";
        Cpp2021 = "-cl-std=CLC++2021", "C++ for OpenCL 2021, with `cl_ext_cxx_for_opencl`.";
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Flag(String),
    Define { name: String, value: String },
    Undefine(String),
    IncludeDir(PathBuf),
}

/// Options for a build, compile or link, in order.
///
/// Make them with the methods, or parse the string that you already have. Vendor flags come in by
/// parsing. Whatever is known to crash a driver is refused, here or when the build starts.
///
/// ```
/// use opencl_program::{BuildFlag, BuildOptions};
///
/// let parsed: BuildOptions = r#"-DSIZE=16 -cl-mad-enable -I "my headers""#.parse()?;
/// let typed = BuildOptions::new().define("SIZE", 16).flag(BuildFlag::MadEnable).include_dir("my headers");
/// assert_eq!(parsed, typed);
/// assert!("-cl-mad-enable fast".parse::<BuildOptions>().is_err());
/// # Ok::<(), opencl_program::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct BuildOptions {
    pub(crate) items: Vec<Item>,
    unchecked: Vec<String>,
}

impl BuildOptions {
    /// No options.
    pub fn new() -> Self {
        Self::default()
    }

    fn with(mut self, item: Item) -> Self {
        self.items.push(item);
        self
    }

    /// Adds a flag.
    pub fn flag(self, flag: BuildFlag) -> Self {
        self.with(Item::Flag(flag.to_string()))
    }

    /// Chooses the language, in place of any earlier choice.
    pub fn language(mut self, version: LanguageVersion) -> Self {
        self.items
            .retain(|item| !matches!(item, Item::Flag(flag) if flag.starts_with("-cl-std=")));
        self.with(Item::Flag(version.to_string()))
    }

    /// Defines a macro. `name` may have parameters, as in `"SQUARE(x)"`.
    ///
    /// No spelling of a value with quotes or backslashes works as an option on every driver, so
    /// [`Program`](crate::Program) refuses those. [`ProgramBuilder`](crate::ProgramBuilder) takes any value.
    #[doc(alias = "-D")]
    pub fn define(self, name: impl Into<String>, value: impl MacroValue) -> Self {
        self.with(Item::Define {
            name: name.into(),
            value: value.to_code(),
        })
    }

    /// Adds a folder to search for headers.
    #[doc(alias = "-I")]
    pub fn include_dir(self, folder: impl Into<PathBuf>) -> Self {
        self.with(Item::IncludeDir(folder.into()))
    }

    /// Adds all of `other` after these.
    pub fn and(mut self, other: &Self) -> Self {
        self.items.extend_from_slice(&other.items);
        self.unchecked.extend_from_slice(&other.unchecked);
        self
    }

    /// The safe half of `unchecked`, which lives with the other code that can crash a driver.
    pub(crate) fn with_unchecked(mut self, text: String) -> Self {
        self.unchecked.push(text);
        self
    }

    /// The checked options, and the unchecked text.
    pub(crate) fn split_unchecked(&self) -> (Self, &[String]) {
        (
            Self {
                items: self.items.clone(),
                unchecked: Vec::new(),
            },
            &self.unchecked,
        )
    }

    pub(crate) fn has_flag(&self, flag: BuildFlag) -> bool {
        let flag = flag.to_string();
        self.unchecked.iter().any(|text| text.contains(&flag))
            || self.items.contains(&Item::Flag(flag))
    }

    pub(crate) fn without_flag(mut self, flag: BuildFlag) -> Self {
        let unwanted = Item::Flag(flag.to_string());
        self.items.retain(|item| *item != unwanted);
        self
    }

    pub(crate) fn items(&self) -> &[Item] {
        &self.items
    }

    pub(crate) fn from_items(items: Vec<Item>) -> Self {
        Self {
            items,
            unchecked: Vec::new(),
        }
    }

    pub(crate) fn has_unchecked(&self) -> bool {
        !self.unchecked.is_empty()
    }

    pub(crate) fn include_dirs(&self) -> impl Iterator<Item = &Path> {
        self.items.iter().filter_map(|item| {
            if let Item::IncludeDir(folder) = item {
                Some(&**folder)
            } else {
                None
            }
        })
    }

    pub(crate) fn flags_only(&self) -> Self {
        let items = self
            .items
            .iter()
            .filter(|item| matches!(item, Item::Flag(_)))
            .cloned()
            .collect();
        Self {
            items,
            unchecked: self.unchecked.clone(),
        }
    }

    /// Whether the two give the same code for a text whose includes are resolved.
    pub(crate) fn same_code_as(&self, other: &Self) -> bool {
        let matters = |item: &&Item| !matches!(item, Item::IncludeDir(_));
        self.items
            .iter()
            .filter(matters)
            .eq(other.items.iter().filter(matters))
    }

    pub(crate) fn clear_flags(&mut self) {
        self.items.retain(|item| !matches!(item, Item::Flag(_)));
        self.unchecked.clear();
    }

    pub(crate) fn clear_defines(&mut self) {
        self.items
            .retain(|item| !matches!(item, Item::Define { .. } | Item::Undefine(_)));
    }

    pub(crate) fn clear_include_dirs(&mut self) {
        self.items
            .retain(|item| !matches!(item, Item::IncludeDir(_)));
    }

    /// The defines as source text. A later one replaces an earlier one without a warning.
    pub(crate) fn macro_directives(&self) -> Result<String, TextError> {
        let (mut text, mut seen) = (String::new(), HashSet::new());
        for item in &self.items {
            match item {
                Item::Define { name, value } => {
                    let identifier = check_macro_name(name)?;
                    if !seen.insert(identifier) {
                        text += &format!("#undef {identifier}\n");
                    }
                    let body = macro_body(name, value)?;
                    // A backslash at the end would join the next line to the macro.
                    let guard = if body.ends_with('\\') || body.ends_with("??/") {
                        "/**/"
                    } else {
                        ""
                    };
                    text += &format!("#define {name} {body}{guard}\n");
                }
                Item::Undefine(name) => text += &format!("#undef {}\n", check_macro_name(name)?),
                Item::Flag(_) | Item::IncludeDir(_) => {}
            }
        }
        Ok(text)
    }

    /// PoCL and Intel have no `-U`, so one that only cancels a `-D` is left out, with that `-D`.
    fn without_cancelled_defines(&self) -> Vec<&Item> {
        let mut kept: Vec<&Item> = Vec::new();
        for item in &self.items {
            let before = kept.len();
            if let Item::Undefine(gone) = item {
                kept.retain(|item| !matches!(item, Item::Define { name, .. } if name.split('(').next() == Some(gone)));
            }
            kept.extend((kept.len() == before).then_some(item));
        }
        kept
    }

    /// The string for a driver. `folder` may give an include folder another path.
    pub(crate) fn render(
        &self,
        mut folder: impl FnMut(&Path) -> PathBuf,
    ) -> Result<String, TextError> {
        let mut words = Vec::new();
        for item in self.without_cancelled_defines() {
            words.push(match item {
                Item::Flag(flag) => check_flag(flag).map(|()| flag.clone())?,
                Item::Undefine(name) => format!("-U{}", check_macro_name(name)?),
                // Always with `=`: Rusticl crashes on `-D Y`.
                Item::Define { name, value } => {
                    check_macro_name(name)?;
                    let body = macro_body(name, value)?;
                    if body.contains(['"', '\'', '\\']) {
                        return Err(TextError::Options(format!(
                            "the value of `{name}` has a quote or backslash, which drivers do not take as an \
                             option; `ProgramBuilder` takes any value"
                        )));
                    }
                    format!("-D {}", quoted_if_spaced(&format!("{}={body}", name.replace(' ', ""))))
                }
                Item::IncludeDir(original) => match folder(original).to_str() {
                    Some("") => "-I .".to_owned(),
                    Some(path) if !path.contains('"') && !path.contains(char::is_control) => {
                        let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
                        let path = if path.ends_with('\\') { path + "." } else { path };
                        format!("-I {}", quoted_if_spaced(&path))
                    }
                    _ => return Err(TextError::Options(format!("no option can spell the folder {original:?}"))),
                },
            });
        }
        words.extend_from_slice(&self.unchecked);
        Ok(words.join(" "))
    }
}

fn macro_body(name: &str, value: &str) -> Result<String, TextError> {
    let fault = |fault: &str| TextError::Options(format!("the value of `{name}` has {fault}"));
    if value.contains('\0') {
        return Err(fault("a NUL"));
    }
    single_line(value).ok_or_else(|| fault("a comment that is never closed"))
}

/// Quotes go around the whole word, and only where needed: Mali takes them as part of a path.
fn quoted_if_spaced(word: &str) -> String {
    if !word.contains(|c: char| c.is_ascii_whitespace() || c == '\'') {
        return word.to_owned();
    }
    // A backslash before the closing quote would escape it.
    let inside = word.trim_end_matches('\\');
    format!("\"{inside}\"{}", &word[inside.len()..])
}

/// The options as one would type them.
impl fmt::Display for BuildOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |text: &str| quoted_if_spaced(&text.replace('"', "\\\""));
        let items = self.items.iter().map(|item| match item {
            Item::Flag(flag) => flag.clone(),
            Item::Define { name, value } => format!("-D {}", word(&format!("{name}={value}"))),
            Item::Undefine(name) => format!("-U{name}"),
            Item::IncludeDir(folder) => format!("-I {}", word(&folder.to_string_lossy())),
        });
        f.write_str(
            &items
                .chain(self.unchecked.iter().cloned())
                .collect::<Vec<_>>()
                .join(" "),
        )
    }
}
