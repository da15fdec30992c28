//! A program's one text beside what libclang made of it.

use super::comments;
use crate::project::codegen::clang::{Cursor, Unit};
use crate::project::codegen::model::{Doc, Place};
use crate::text::{Outline, ResolvedSource};

#[derive(Clone, Copy)]
pub struct Parsed<'a> {
    pub source: &'a ResolvedSource,
    pub outline: &'a Outline,
    pub unit: &'a Unit,
}

impl Parsed<'_> {
    pub fn place_of(self, cursor: Cursor<'_>) -> Place {
        let position = cursor.position();
        let origin = self.source.map.origin_of(position.line);
        let (file, line) = origin.unwrap_or(("", position.line));
        Place {
            file: file.to_owned(),
            line,
            in_text: (position.line, position.column),
            offset: position.offset,
        }
    }

    pub fn doc_of(self, cursor: Cursor<'_>) -> Doc {
        comments::doc_of(self.source.text(), cursor.span())
    }

    /// Where one macro made both, the comment at its use is for `parent` alone.
    pub fn doc_of_member(self, member: Cursor<'_>, parent: Cursor<'_>) -> Doc {
        if member.span().start == parent.span().start {
            return Doc::new();
        }
        self.doc_of(member)
    }
}
