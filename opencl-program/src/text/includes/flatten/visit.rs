//! How far flattening has got through one inclusion of one file.

use crate::text::diagnostics::InclusionIndex;
use crate::text::includes::directive::{LineOperands, Names};
use crate::text::includes::macros::Checkpoint;
use crate::text::source::{FileIndex, SourceFile, count_lines};

pub struct Visit<'a> {
    pub file: FileIndex,
    pub inclusion: InclusionIndex,
    /// How many files include it, directly or not.
    pub depth: usize,
    /// The file has been written into the text before.
    pub is_repeat: bool,
    /// It, or a file that includes it, has had a `#pragma GCC system_header`.
    pub is_system_header: bool,
    pub text: &'a [u8],
    /// How much of `text` has been copied or passed over.
    pub offset: usize,
    /// The line at `offset`.
    pub line: u32,
    /// `None` after a `#line` of the file's own whose effect we cannot tell.
    pub presumed: Option<Presumed<'a>>,
    /// The conditionals that are open at `offset`, outermost first.
    pub conditionals: Vec<Conditional<'a>>,
}

/// What `__LINE__` and `__FILE__` give. C calls these the presumed line and file name, since
/// `#line` can change them.
pub struct Presumed<'a> {
    /// What `__LINE__` adds to the real line. It wraps around, to stand for a negative number too.
    pub line_shift: u32,
    pub quoted_name: &'a [u8],
}

/// An `#if` whose `#endif` has not been reached.
pub struct Conditional<'a> {
    pub macros_before: Checkpoint,
    /// For an `#ifndef` that has no other branch, its macro.
    pub ifndef_macro: Option<&'a [u8]>,
    pub is_include_guard: bool,
    /// Whether the compiler enters its first branch, where that is certain.
    pub known_value: Option<bool>,
    /// Lines were added or removed inside. The `#line` that makes up for it may be skipped with its
    /// branch, so each later branch, and the text after the `#endif`, needs its own.
    pub shifts_lines: bool,
    /// What it defines may or may not be in force after it.
    pub splits_definitions: bool,
    /// How many of its `#elif`s were written as `#else` and `#if`. Each needs an `#endif`.
    pub nested_ifs: u32,
}

impl Conditional<'_> {
    /// Whether the compiler might never reach what is inside. It reaches the body of an include
    /// guard, now or earlier.
    pub fn is_undecided(&self) -> bool {
        self.known_value.is_none() && !self.is_include_guard
    }
}

impl<'a> Visit<'a> {
    pub fn new(
        file: FileIndex,
        source: &'a SourceFile,
        quoted_name: &'a [u8],
        inclusion: InclusionIndex,
        depth: usize,
    ) -> Self {
        Self {
            file,
            inclusion,
            depth,
            is_repeat: false,
            is_system_header: false,
            text: &source.content.text,
            offset: 0,
            line: 1,
            presumed: Some(Presumed {
                line_shift: 0,
                quoted_name,
            }),
            conditionals: Vec::new(),
        }
    }

    /// Moves on without copying.
    pub fn skip_to(&mut self, offset: usize) {
        self.line += count_lines(&self.text[self.offset..offset]);
        self.offset = offset;
    }

    /// Records that the text has just gained or lost lines.
    pub fn note_shifted_lines(&mut self) {
        if let Some(innermost) = self.conditionals.last_mut() {
            innermost.shifts_lines = true;
        }
    }

    /// Whether it is inside the file's include guard. That is the outermost conditional, or the one
    /// inside it, as in a file that has `#pragma once` too.
    pub fn is_inside_guard(&self) -> bool {
        self.conditionals
            .iter()
            .take(2)
            .any(|conditional| conditional.is_include_guard)
    }

    /// Follows the file's own `#line`, which has just been copied.
    pub fn follow_line_directive(&mut self, operands: Option<&LineOperands>, names: &'a Names) {
        let (Some(before), Some(operands)) = (self.presumed.take(), operands) else {
            return;
        };
        // Inside a conditional, the compiler may skip it.
        if self.conditionals.is_empty() {
            self.presumed = Some(Presumed {
                line_shift: operands.number.wrapping_sub(self.line),
                quoted_name: operands
                    .file_name
                    .map_or(before.quoted_name, |name| names.get(name)),
            });
        }
    }
}
