//! From a manifest's text to builders.

use super::schema::{Defaults, Document, Program};
use crate::pipeline::ProgramBuilder;
use crate::project::varies::{Axis, Varies};
use crate::text::{BuildOptions, NamedText, OptionItem, decode, parse_for_clprog};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml::Spanned;

/// Each program gets a copy of the defaults. This is the most memory that those may take together.
const MAX_BYTES_OF_DEFAULTS: usize = 256 << 20;

/// What is wrong, and at which byte of the text.
pub struct Mistake {
    pub offset: usize,
    pub message: String,
}

impl Mistake {
    fn at<T>(value: &Spanned<T>, message: impl ToString) -> Self {
        Self {
            offset: value.span().start,
            message: message.to_string(),
        }
    }
}

/// A program of the manifest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub builder: ProgramBuilder,
    pub varies: Varies,
}

/// The programs in the order of the text. Paths are joined to `folder`.
pub fn entries(file: &Arc<NamedText>, folder: &Path) -> Result<Vec<Entry>, Mistake> {
    let document = parse(&file.text)?;
    let mut defaults = Vec::new();
    add_settings(&mut defaults, document.defaults, folder)?;
    let bytes_of_defaults: usize = defaults.iter().map(bytes_in_memory).sum();

    let mut entries = Vec::new();
    for (name, mut program) in in_written_order(document.programs) {
        if entries.len() * bytes_of_defaults > MAX_BYTES_OF_DEFAULTS {
            let message = format!(
                "the copies of `[defaults]` for the programs so far pass {} MiB: move its defines to a header",
                MAX_BYTES_OF_DEFAULTS >> 20
            );
            return Err(Mistake::at(&name, message));
        }
        if program.files.is_empty() {
            let message = format!("the program `{name}` names no source: add `files = [\"...\"]`");
            return Err(Mistake::at(&name, message));
        }
        let mut varies = Varies::new();
        for (name, variation) in in_written_order(std::mem::take(&mut program.varies)) {
            varies.add(Axis {
                at: Some((Arc::clone(file), name.span().start)),
                name: name.into_inner(),
                kind: variation.0,
            });
        }
        entries.push(Entry {
            name: name.into_inner(),
            builder: builder_of(program, defaults.clone(), folder)?,
            varies,
        });
    }
    Ok(entries)
}

fn bytes_in_memory(item: &OptionItem) -> usize {
    let text = match item {
        OptionItem::Flag(text) | OptionItem::Undefine(text) => text.len(),
        OptionItem::Define { name, value: text }
        | OptionItem::Table {
            name,
            declaration: text,
        } => name.len() + text.len(),
        OptionItem::IncludeDir(folder) => folder.as_os_str().len(),
    };
    size_of::<OptionItem>() + text
}

fn in_written_order<T>(table: BTreeMap<Spanned<String>, T>) -> Vec<(Spanned<String>, T)> {
    let mut entries: Vec<_> = table.into_iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

fn parse(bytes: &[u8]) -> Result<Document, Mistake> {
    let text = str::from_utf8(bytes).map_err(|error| Mistake {
        offset: error.valid_up_to(),
        message: "this is not UTF-8, as TOML must be".to_owned(),
    })?;
    toml::from_str(text).map_err(|error| {
        // What is missing at the end is shown on the last line, and not after it.
        let last = text.len().saturating_sub(1);
        Mistake {
            offset: error.span().map_or(0, |span| span.start.min(last)),
            message: in_tomls_words(error.message()),
        }
    })
}

/// serde speaks of Rust's types, and a newcomer needs an example.
fn in_tomls_words(message: &str) -> String {
    const WORDS: [(&str, &str); 4] = [
        ("unknown field", "unknown key"),
        ("expected a map", "expected a table, such as `{ NAME = 1 }`"),
        (
            "expected a sequence",
            "expected an array, such as `[\"path\"]`",
        ),
        (
            "invalid float, expected nothing",
            "invalid float: code goes in quotes, as in `\"0.5f\"`",
        ),
    ];
    let replace = |message: String, (from, to): (&str, &str)| message.replace(from, to);
    WORDS.into_iter().fold(message.to_owned(), replace)
}

fn builder_of(
    program: Program,
    mut items: Vec<OptionItem>,
    folder: &Path,
) -> Result<ProgramBuilder, Mistake> {
    let own = Defaults {
        include_dirs: program.include_dirs,
        options: program.options,
        defines: program.defines,
    };
    add_settings(&mut items, own, folder)?;
    let mut builder = ProgramBuilder::new().options(&BuildOptions::from_items(items));
    for file in &program.files {
        builder = builder.file(existing_source(file, folder)?);
    }
    Ok(builder)
}

fn existing_source(file: &Spanned<PathBuf>, folder: &Path) -> Result<PathBuf, Mistake> {
    let path = folder.join(file.get_ref());
    let fault = match decode::metadata_of(&path) {
        Ok(metadata) if metadata.is_file() => return Ok(path),
        Ok(_) => "it is not a regular file".to_owned(),
        Err(_) if file.get_ref().to_string_lossy().contains('*') => {
            "patterns are not expanded, since the order of the files matters".to_owned()
        }
        Err(cause) => cause.to_string(),
    };
    let message = format!("cannot read `{}`: {fault}", path.display());
    Err(Mistake::at(file, message))
}

fn add_settings(
    items: &mut Vec<OptionItem>,
    settings: Defaults,
    folder: &Path,
) -> Result<(), Mistake> {
    for include_dir in settings.include_dirs {
        items.push(OptionItem::IncludeDir(folder.join(include_dir)));
    }
    if let Some(text) = settings.options {
        let at_text = |error| Mistake::at(&text, error);
        let options = parse_for_clprog(text.get_ref()).map_err(at_text)?;
        options.defines_as_source().map_err(at_text)?;
        for item in options.into_items() {
            add_option(items, item, folder);
        }
    }
    for (name, value) in settings.defines {
        let define = BuildOptions::new().define(name.get_ref(), value.0);
        define
            .defines_as_source()
            .map_err(|error| Mistake::at(&name, error))?;
        items.extend(define.into_items());
    }
    Ok(())
}

/// A folder starts at the manifest's.
fn add_option(items: &mut Vec<OptionItem>, item: OptionItem, folder: &Path) {
    items.push(match item {
        OptionItem::IncludeDir(include_dir) => OptionItem::IncludeDir(folder.join(include_dir)),
        other => other,
    });
}
