//! The module that holds every program's files, each once.

use super::code::Code;
use super::names::Scope;
use crate::project::codegen::files::{Anchor, Paths};
use crate::project::generated::digest_of;
use crate::text::NamedText;
use heck::ToShoutySnakeCase;
use std::collections::HashMap;
use std::path::Path;

pub struct FileModule<'a> {
    pub name: String,
    pub paths: &'a Paths,
    scope: Scope,
    /// The name of each file's `static`.
    statics: HashMap<NamedText, String>,
    code: Code,
}

impl<'a> FileModule<'a> {
    pub fn new(name: String, paths: &'a Paths) -> Self {
        Self {
            name,
            paths,
            scope: Scope::new(""),
            statics: HashMap::new(),
            code: Code::default(),
        }
    }

    /// Returns the path to the file's bytes from a program's module.
    pub fn add(&mut self, file: &NamedText) -> String {
        if !self.statics.contains_key(file) {
            let name = self.declare(file);
            self.statics.insert(file.clone(), name);
        }
        format!("super::{}::{}", self.name, self.statics[file])
    }

    fn declare(&mut self, file: &NamedText) -> String {
        let last_part = Path::new(&file.name).file_name().unwrap_or_default();
        let name = self
            .scope
            .claim(&last_part.to_string_lossy().to_shouty_snake_case());
        let start = format!("pub(super) static {name}: &[u8] =");
        self.code.gap();
        let Some(on_disk) = self.paths.on_disk(file) else {
            self.code.line(start);
            self.code.indented(|code| write_literal(code, &file.text));
            return name;
        };
        let path = [self.path_expression(&on_disk.path)];
        self.code.line(start);
        self.code
            .indented(|code| code.list("include_bytes!(", &path, ");"));
        self.require_unchanged(&name, &file.name, &on_disk.bytes);
        name
    }

    fn path_expression(&self, path: &str) -> String {
        if self.paths.anchor == Anchor::Package && Path::new(path).is_relative() {
            let rest = format!("/{path}");
            return format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), {rest:?})");
        }
        format!("{path:?}")
    }

    /// The manifest is not needed at run time, but a change in it outdates the code too.
    pub fn add_manifest(&mut self, name: &str, bytes: &[u8]) {
        let path = self.path_expression(&self.paths.path_from_anchor(name));
        self.code.gap();
        self.require_unchanged(&format!("include_bytes!({path})"), name, bytes);
    }

    fn require_unchanged(&mut self, expression: &str, name: &str, bytes: &[u8]) {
        let how_to_update = match &self.paths.anchor {
            Anchor::GeneratedFile { how_to_update } => how_to_update,
            Anchor::Package => "cargo has not noticed, so touch `build.rs`",
        };
        let message = format!(
            "`{}` has changed: {how_to_update}",
            self.paths.name_of(name)
        );
        let digest = hex(digest_of(bytes));
        let arguments = [
            format!("::opencl_program::generated::digest_of({expression}) == {digest}"),
            format!("{:?}", message.replace('{', "{{").replace('}', "}}")),
        ];
        self.code.list("const _: () = assert!(", &arguments, ");");
    }

    pub fn write(self, code: &mut Code) {
        code.doc("The sources and headers, which so become part of the executable.");
        code.line("#[rustfmt::skip]");
        code.line("#[allow(dead_code, long_running_const_eval, clippy::pedantic)]");
        code.block(format!("mod {} {{", self.name), "}", |code| {
            code.lines(self.code.into_text());
        });
    }
}

/// A byte string with a line for each line of `text`.
fn write_literal(code: &mut Code, text: &[u8]) {
    code.line("b\"\\");
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let escaped = line.escape_ascii().to_string();
        // After a line's final backslash, Rust skips the spaces that start the next.
        match escaped.strip_prefix(' ') {
            Some(rest) => code.line(format!("\\x20{rest}\\")),
            None => code.line(format!("{escaped}\\")),
        }
    }
    code.line("\";");
}

pub fn hex(number: u64) -> String {
    let groups = [48, 32, 16, 0].map(|shift| format!("{:04x}", (number >> shift) & 0xffff));
    format!("0x{}", groups.join("_"))
}
