//! A program's `Source`: its files, its options, and what the driver must confirm.

use super::code::Code;
use super::files::{FileModule, hex};
use crate::project::codegen::claims::{Claim, Content, claims_of, macros_in_the_way};
use crate::project::codegen::model::Types;
use crate::project::codegen::program::ReadProgram;
use crate::project::generated::digest;
use crate::text::{FileIndex, IncludeStyle, Link, OptionItem, SourceFile, SourceTree, Target};
use std::collections::HashSet;

/// `name` is that of the `static`.
pub fn write_source(
    code: &mut Code,
    name: &str,
    program: &ReadProgram,
    types: &Types,
    files: &mut FileModule<'_>,
) {
    let claims = claims_of(&program.interface, types);
    let in_the_way = macros_in_the_way(&claims, &program.interface.macros);
    let tree = &program.tree;
    let settings: Vec<String> = program.options.iter().filter_map(setting).collect();

    code.doc("What is built, and what the driver must confirm whenever it compiles that.");
    let open = format!("static {name}: cl::generated::Source<'_> = {{");
    code.block(open, "};", |code| {
        code.line("use cl::generated::{Declaration, File, Setting, Source};");
        code.gap();
        let id = hex(id_of(program, &settings));
        code.line(format!("Source::new({:?}, {id})", program.name));
        code.indented(|code| {
            code.block(".files(&[", "])", |code| {
                for (position, file) in tree.iter() {
                    write_file(code, position, file, files);
                }
            });
            let roots: Vec<String> = tree.roots.iter().map(|root| root.0.to_string()).collect();
            code.list(".roots(&[", &roots, "])");
            if !settings.is_empty() {
                code.list(".settings(&[", &settings, "])");
            }
            if !in_the_way.is_empty() {
                let names: Vec<String> =
                    in_the_way.iter().map(|name| format!("{name:?}")).collect();
                code.list(".macros_in_the_way(&[", &names, "])");
            }
            code.block(".declarations(&[", "])", |code| {
                for claim in &claims {
                    write_claim(code, claim, tree);
                }
            });
        });
    });
}

/// It is the same wherever the files are, and however they are saved.
fn id_of(program: &ReadProgram, settings: &[String]) -> u64 {
    let files = program.tree.files.iter();
    let digests: Vec<u64> = files.map(|file| digest(&file.content.text)).collect();
    let name = program.name.as_bytes().escape_ascii();
    digest(format!("{name} {digests:?} {settings:?}").as_bytes())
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

/// `None` for an include folder, since each include has been followed.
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

fn write_claim(code: &mut Code, claim: &Claim, tree: &SourceTree) {
    let (variant, size, list, items): (_, _, _, Vec<String>) = match &claim.content {
        Content::Record { size, fields, .. } => {
            let fields = fields.iter();
            let items =
                fields.map(|field| format!("{:?}", (&field.c_type, &field.path, field.offset)));
            ("Record", Some(size), "fields", items.collect())
        }
        Content::Enum {
            size, constants, ..
        } => {
            let items = constants.iter().map(|constant| format!("{constant:?}"));
            ("Enum", Some(size), "constants", items.collect())
        }
        Content::Kernel(parameters) => {
            let items = parameters.iter().map(|parameter| format!("{parameter:?}"));
            ("Kernel", None, "parameters", items.collect())
        }
    };
    let mut files = tree.files.iter();
    let file = files.position(|file| file.content.name == claim.place.file);
    code.block(format!("Declaration::{variant} {{"), "},", |code| {
        code.line(format!("name: {:?},", claim.name));
        code.line(format!(
            "at: ({}, {}),",
            file.unwrap_or(0),
            claim.place.line
        ));
        if let Some(size) = size {
            code.line(format!("size: {size},"));
        }
        code.list(&format!("{list}: &["), &items, "],");
    });
}
