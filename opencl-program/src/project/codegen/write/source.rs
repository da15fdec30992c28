//! A program's `Source`, which has its files and options, and its `Claims`.

use super::code::Code;
use super::files::{FileModule, hex};
use crate::project::codegen::program::ReadProgram;
use crate::text::{Claims, FileIndex, IncludeStyle, Link, OptionItem, SourceFile, Target};
use std::collections::HashSet;

/// Their names.
pub struct Statics {
    pub source: String,
    pub claims: String,
}

pub fn write_source(
    code: &mut Code,
    name: &str,
    program: &ReadProgram<'_>,
    files: &mut FileModule<'_>,
) {
    let tree = &program.tree;
    code.doc("What is built.");
    code.block(
        format!("static {name}: cl::generated::Source<'_> = {{"),
        "};",
        |code| {
            code.line("use cl::generated::{File, Setting, Source};");
            code.gap();
            code.block("Source {", "}", |code| {
                code.block("files: &[", "],", |code| {
                    for (position, file) in tree.iter() {
                        write_file(code, position, file, files);
                    }
                });
                code.list(
                    "roots: &[",
                    &Vec::from_iter(tree.roots.iter().map(|root| root.0.to_string())),
                    "],",
                );
                code.list(
                    "settings: &[",
                    &Vec::from_iter(program.options.iter().filter_map(setting)),
                    "],",
                );
            });
        },
    );
}

pub fn write_claims(code: &mut Code, name: &str, claims: &Claims<'_>) {
    let quoted = |texts: &[&str]| Vec::from_iter(texts.iter().map(|text| format!("{text:?}")));
    code.doc(
        "What this module states, for the driver to confirm whenever it compiles the program.",
    );
    code.block(
        format!("static {name}: cl::generated::Claims<'_> = {{"),
        "};",
        |code| {
            code.line("use cl::generated::{Claim, Claims};");
            code.gap();
            code.block("Claims {", "}", |code| {
                code.line(format!("program: {:?},", claims.program));
                code.line(format!("id: {},", hex(claims.id)));
                let axes = claims
                    .axes
                    .iter()
                    .map(|(name, values)| format!("({name:?}, &{values:?})"));
                code.list("axes: &[", &Vec::from_iter(axes), "],");
                code.list("free: &[", &quoted(claims.free), "],");
                code.block_unless_empty(
                    "tables: &[",
                    "],",
                    claims.tables,
                    |code, (axes, texts)| {
                        code.filled_list(&format!("(&{axes:?}, &["), &quoted(texts), "]),");
                    },
                );
                // A claim prints as the Rust that makes it.
                code.block_unless_empty("rows: &[", "],", claims.rows, |code, row| {
                    code.line_or_else(format!("Claim::{row:?},"), format!("Claim::{row:#?},"));
                });
            });
        },
    );
}

fn write_file(code: &mut Code, position: FileIndex, file: &SourceFile, files: &mut FileModule<'_>) {
    let name = files.paths.name_of(&file.content.name);
    let mut start = format!("File::new({name:?}, {})", files.add(&file.content));
    if file.original != position {
        start += &format!(".same_as({})", file.original.0);
    }
    let mut seen = HashSet::new();
    let mut includes: Vec<String> = file.links.iter().map(include).collect();
    includes.retain(|include| seen.insert(include.clone()));
    if includes.is_empty() {
        code.line(format!("{start},"));
    } else {
        code.list(&format!("{start}.includes(&["), &includes, "]),");
    }
}

fn include(link: &Link) -> String {
    let name = String::from_utf8_lossy(&link.name);
    let header = match link.style {
        IncludeStyle::Quoted => format!("\"{name}\""),
        IncludeStyle::Angled => format!("<{name}>"),
    };
    match link.target {
        Target::File(file) => format!("({header:?}, Some({}))", file.0),
        Target::Unavailable(_) => format!("({header:?}, None)"),
    }
}

fn setting(option: &OptionItem) -> Option<String> {
    Some(match option {
        OptionItem::Flag(flag) => format!("Setting::Flag({flag:?})"),
        OptionItem::Define { name, value } => format!("Setting::Define({name:?}, {value:?})"),
        OptionItem::Undefine(name) => format!("Setting::Undefine({name:?})"),
        OptionItem::Table { name, declaration } => {
            format!("Setting::Table({name:?}, {declaration:?})")
        }
        OptionItem::IncludeDir(_) => return None,
    })
}
