//! Which stretches of the text a declaration is made from, for finding what it depends on.

#![allow(non_upper_case_globals, reason = "clang-sys names its constants so")]

use super::types::{constants_in, is_type_definition};
use crate::project::codegen::clang::Cursor;
use crate::text::{Declared, Outline};
use clang_sys::*;
use std::collections::HashSet;
use std::ops::Range;

/// The parts of a kernel that come before its body.
pub struct Signature {
    pub parameters: Range<usize>,
    /// What is before those and what is after them, where its attributes are.
    pub around: [Range<usize>; 2],
}

impl Signature {
    pub fn of(kernel: Cursor<'_>, outline: &Outline) -> Self {
        let whole = outline.statement_around(kernel.span());
        let name = kernel.position().offset;
        let children = kernel.children();
        let body = children
            .iter()
            .find(|child| child.kind() == CXCursor_CompoundStmt);
        let body = body
            .map(|body| body.span().start)
            .filter(|&start| start > name);
        let last = children
            .iter()
            .rfind(|child| child.kind() == CXCursor_ParmDecl);
        let last = last.map_or(name, |parameter| parameter.span().end);
        match body {
            Some(body) => Self {
                parameters: name..body,
                around: [whole.start..name, last.max(name)..body],
            },
            // A macro has made it all.
            None => Self {
                parameters: whole.clone(),
                around: [whole, 0..0],
            },
        }
    }
}

/// Those of `cursors` that are types and variables.
pub fn declared_by(cursors: &[Cursor<'_>], outline: &Outline) -> Vec<Declared> {
    let mut declared = Vec::new();
    for &cursor in cursors {
        let mut names = vec![cursor.name()];
        match cursor.kind() {
            CXCursor_TypedefDecl | CXCursor_VarDecl => {}
            CXCursor_EnumDecl => declared.extend(enumerators(cursor)),
            _ if is_type_definition(cursor) => add_inner_names(cursor, &mut names),
            _ => continue,
        }
        let span = outline.statement_around(cursor.span());
        declared.push(Declared { names, span });
    }
    declared
}

/// One that has no value of its own follows from the one before it, and from all between them.
fn enumerators(definition: Cursor<'_>) -> impl Iterator<Item = Declared> {
    let mut previous = definition.span().start;
    constants_in(definition).into_iter().map(move |constant| {
        let own = constant.span();
        let before = std::mem::replace(&mut previous, own.start);
        let start = if constant.children().is_empty() {
            before
        } else {
            own.start
        };
        Declared {
            names: vec![constant.name()],
            span: start..own.end.max(own.start + 1),
        }
    })
}

/// What C defines inside a struct is of the whole program.
fn add_inner_names(record: Cursor<'_>, names: &mut Vec<String>) {
    for inner in inner_definitions(record) {
        names.push(inner.name());
        names.extend(constants_in(inner).into_iter().map(Cursor::name));
        add_inner_names(inner, names);
    }
}

/// The structs, unions and enums that are defined directly inside one.
pub fn inner_definitions(record: Cursor<'_>) -> Vec<Cursor<'_>> {
    let mut seen = HashSet::new();
    let mut children = record.children();
    children.retain(|&child| is_type_definition(child) && seen.insert(child));
    children
}
