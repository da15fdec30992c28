//! Replaces each `#include` with its header, giving one text that means what the files mean.
//!
//! Only the driver knows its own macros, so conditionals stay in the text for it to decide. That
//! has three consequences:
//!
//! - A header under an `#if` is written whether or not the compiler will read it. One that is
//!   missing becomes an `#error` there.
//! - A guarded header would be written at every `#include`. So we leave out a branch that is
//!   certainly skipped, going by [`KnownMacros`].
//! - Line numbers shift, so `#line` markers put them right again.

use super::directive::{Condition, DirectiveIndex, DirectiveKind, Name};
use super::known_macros::{DefineSite, KnownMacros};
use super::load::Loaded;
use super::scan::may_pass_once_to_a_macro;
use super::visit::{Conditional, Visit};
use super::writer::{Writer, quote_name};
use crate::text::diagnostics::{Diagnostic, IncludeSite};
use crate::text::error::TextError;
use crate::text::source::{FileIndex, MAX_TEXT_BYTES, NamedText, Target};
use std::mem;

/// The most headers that may be open at once.
const MAX_DEPTH: usize = 200;

/// Past this many bytes of second and later copies of guarded headers, the includes are left to the
/// driver. A header is copied again where conditions hide whether its first copy counts. That can
/// grow exponentially, while the driver, which knows the conditions, reads each header once.
const MAX_GUARDED_REPEAT_BYTES: usize = 8 << 20;

/// Roughly the size of a directive that we add.
const MARKER_BYTES: usize = 64;

/// Stands in for a branch that was left out, so that a wrong deduction is an error and not wrong
/// code.
pub const LEFT_OUT: &str = "opencl-program took this branch to be skipped, and left it out";

pub struct Flattened {
    pub output: Writer,
    /// A macro in the text that gives the time of the build.
    pub clock_macro: Option<&'static str>,
}

/// Why there is no flat text.
#[derive(Debug)]
pub enum FlattenError {
    Source(TextError),
    /// The text uses something, described here, that only the driver can resolve.
    NeedsDriver(String),
}

type Result<T> = std::result::Result<T, FlattenError>;

pub fn flatten(loaded: &Loaded) -> Result<Flattened> {
    let files = &loaded.tree.files;
    let spelling = loaded.spelling();
    let quoted_names: Vec<_> = files
        .iter()
        .map(|file| quote_name(&file.content.name, spelling))
        .collect();
    let once_macros: Vec<String> = files
        .iter()
        .map(|file| format!("__opencl_program_once_{}", file.original.0))
        .collect();
    let tracked = tested_macros(loaded).chain(once_macros.iter().map(String::as_bytes));
    let mut flattener = Flattener {
        loaded,
        once_macros: &once_macros,
        quoted_names: &quoted_names,
        output: Writer::default(),
        macros: KnownMacros::tracking(tracked),
        was_written: vec![false; files.len()],
        undecided_conditionals: 0,
        guarded_repeat_bytes: 0,
        clock_macro: None,
        has_computed_once: has_computed_once(loaded),
    };
    let likely_size = files
        .iter()
        .map(|file| file.content.text.len() + 4 * MARKER_BYTES)
        .sum();
    flattener.output.text.reserve(likely_size);
    for &root in &loaded.tree.roots {
        flattener.write_file(root, None)?;
    }
    Ok(Flattened {
        output: flattener.output,
        clock_macro: flattener.clock_macro,
    })
}

/// A macro such as `#define PRAGMA(x) _Pragma(#x)` is common, and matters only if it gets `once`.
/// An archive has no driver to turn to, and is built as it was when it was made.
fn has_computed_once(loaded: &Loaded) -> bool {
    let mut files = loaded.tree.files.iter();
    !loaded.is_archived
        && loaded.scans().iter().any(|scan| scan.has_computed_pragma)
        && files.any(|file| may_pass_once_to_a_macro(&file.content.text))
}

/// The macros whose being defined decides some conditional.
fn tested_macros(loaded: &Loaded) -> impl Iterator<Item = &[u8]> {
    let directives = loaded.scans().iter().flat_map(|scan| {
        scan.directives
            .iter()
            .map(move |directive| (scan, directive))
    });
    directives.filter_map(|(scan, directive)| match &directive.kind {
        DirectiveKind::If {
            condition: Condition::Defined(name) | Condition::NotDefined(name),
            ..
        } => Some(scan.names.get(*name)),
        _ => None,
    })
}

struct Flattener<'a> {
    loaded: &'a Loaded,
    /// For each file, the macro that stands in for its `#pragma once`.
    once_macros: &'a [String],
    /// For each file, its name in a `#line`.
    quoted_names: &'a [Vec<u8>],
    output: Writer,
    macros: KnownMacros<'a>,
    /// For each file, whether it is in the text yet.
    was_written: Vec<bool>,
    /// How many open conditionals, in all open files, the compiler may or may not enter.
    undecided_conditionals: usize,
    guarded_repeat_bytes: usize,
    has_computed_once: bool,
    clock_macro: Option<&'static str>,
}

/// What is known of a conditional where it begins.
struct Opening<'a> {
    known_value: Option<bool>,
    /// For an `#ifndef` that has no other branch, its macro.
    ifndef_macro: Option<&'a [u8]>,
    /// The next directive, if it defines that macro as an include guard would.
    guard_define: Option<DefineSite>,
}

/// Files and directives.
impl<'a> Flattener<'a> {
    /// Writes `file` with its headers. `includer` stands at the `#include`, and is `None` for a
    /// source.
    fn write_file(&mut self, file: FileIndex, includer: Option<&Visit<'a>>) -> Result<()> {
        let scan = self.loaded.scan(file);
        let mut visit = self.begin_visit(file, includer);
        if let Some(defect) = scan.defect {
            visit.skip_to(defect.offset);
            return self.fail_if_reached(&visit, defect.message);
        }
        if let Some(construct) = scan.needs_driver {
            let name = &self.content(&visit).name;
            return Err(FlattenError::NeedsDriver(format!(
                "{name} uses {construct}"
            )));
        }
        if self.has_computed_once && visit.is_repeat && !scan.looks_guarded() {
            let name = &self.content(&visit).name;
            return Err(FlattenError::NeedsDriver(format!(
                "{name} may have `#pragma once` through a macro"
            )));
        }
        self.clock_macro = self.clock_macro.or(scan.clock_macro);
        match scan.pragma_once {
            Some(pragma) => self.write_body_once(&mut visit, pragma)?,
            None => self.write_body(&mut visit)?,
        }
        if visit.is_system_header && includer.is_some_and(|includer| !includer.is_system_header) {
            self.output.system_header_marker(false);
        }
        Ok(())
    }

    fn begin_visit(&mut self, file: FileIndex, includer: Option<&Visit<'a>>) -> Visit<'a> {
        let site = includer.map(|includer| IncludeSite {
            inclusion: includer.inclusion,
            line: includer.line,
        });
        let inclusion = self.output.line_table.add_inclusion(file, site);
        let depth = includer.map_or(0, |includer| includer.depth + 1);
        let mut visit = Visit::new(
            file,
            &self.loaded.tree[file],
            &self.quoted_names[file.0],
            inclusion,
            depth,
        );
        visit.is_system_header = includer.is_some_and(|includer| includer.is_system_header);
        visit.is_repeat = mem::replace(&mut self.was_written[file.0], true);
        visit
    }

    /// In one text, `#pragma once` would mean nothing. So it becomes an `#ifndef` around the file,
    /// with the pragma as its `#define`.
    fn write_body_once(&mut self, visit: &mut Visit<'a>, pragma: DirectiveIndex) -> Result<()> {
        let name = self.once_macros[visit.file.0].as_bytes();
        self.output.directive("ifndef", name);
        if self.macros.is_certainly_defined(name) {
            self.output.error(LEFT_OUT);
        } else {
            let site = DefineSite {
                file: visit.file,
                directive: pragma,
            };
            // A directive before the pragma could skip it, or include this file again, so only a
            // leading one is sure to act as a guard.
            let guard_define = (pragma == DirectiveIndex::FIRST).then_some(site);
            self.open_conditional(
                visit,
                &Opening {
                    known_value: None,
                    ifndef_macro: Some(name),
                    guard_define,
                },
            );
            self.write_body(visit)?;
            self.close_conditional(visit);
        }
        self.output.directive("endif", b"");
        Ok(())
    }

    fn write_body(&mut self, visit: &mut Visit<'a>) -> Result<()> {
        self.write_line_marker(visit)?;
        let count = self.loaded.scan(visit.file).directives.len() as u32;
        let mut index = DirectiveIndex::FIRST;
        while index.0 < count {
            index = self.write_directive(visit, index)?;
        }
        self.copy_to(visit, visit.text.len())?;
        self.output.end_file();
        Ok(())
    }

    /// Writes the text up to and with one directive, and returns the directive to handle next.
    fn write_directive(
        &mut self,
        visit: &mut Visit<'a>,
        index: DirectiveIndex,
    ) -> Result<DirectiveIndex> {
        let scan = self.loaded.scan(visit.file);
        let directive = &scan[index];
        let site = DefineSite {
            file: visit.file,
            directive: index,
        };
        let is_replaced = match directive.kind {
            DirectiveKind::Include { .. } | DirectiveKind::PragmaOnce => true,
            // A compiler ignores it in a source, and so it would in our one text.
            DirectiveKind::SystemHeader => visit.depth > 0,
            // These end the flattening.
            DirectiveKind::NeedsDriver(_) | DirectiveKind::Ambiguous(_) => true,
            _ => false,
        };
        self.copy_to(
            visit,
            if is_replaced {
                directive.start()
            } else {
                directive.end()
            },
        )?;

        match &directive.kind {
            DirectiveKind::Include { ordinal, .. } => {
                self.write_header(visit, *ordinal as usize)?
            }
            DirectiveKind::SystemHeader => {
                if is_replaced {
                    visit.is_system_header = true;
                    self.output.system_header_marker(true);
                }
            }
            DirectiveKind::PragmaOnce => {
                let name = self.once_macros[visit.file.0].as_bytes();
                self.output.directive("define", name);
                self.macros.define(name, site);
            }
            DirectiveKind::NeedsDriver(construct) | DirectiveKind::Ambiguous(construct) => {
                return Err(self.needs_driver(visit, construct.in_words()));
            }
            DirectiveKind::Define { name, .. } => self.macros.define(scan.names.get(*name), site),
            DirectiveKind::Undef(name) => self.macros.undefine(scan.names.get(*name)),
            DirectiveKind::Line(operands) => {
                visit.follow_line_directive(operands.as_ref(), &scan.names)
            }
            DirectiveKind::If {
                condition,
                branch_end,
            } => {
                let opening = self.examine_if(visit.file, index, condition, *branch_end);
                self.open_conditional(visit, &opening);
                if opening.known_value == Some(false) {
                    return Ok(self.leave_out_branch(visit, *branch_end));
                }
            }
            DirectiveKind::Elif { branch_end } | DirectiveKind::Else { branch_end } => {
                if let Some(conditional) = visit.conditionals.last() {
                    self.macros.forget_since(conditional.macros_before);
                    if conditional.known_value == Some(true) {
                        return Ok(self.leave_out_branch(visit, *branch_end));
                    }
                    if conditional.shifts_lines {
                        self.write_line_marker(visit)?;
                    }
                }
            }
            DirectiveKind::Endif => {
                let closed = self.close_conditional(visit);
                if closed.is_some_and(|conditional| conditional.shifts_lines) {
                    self.restore_line_number(visit)?;
                }
            }
        }
        if is_replaced {
            visit.skip_to(directive.end());
            self.restore_line_number(visit)?;
        }
        Ok(index.next())
    }

    fn write_header(&mut self, visit: &Visit<'a>, ordinal: usize) -> Result<()> {
        let header = match &self.loaded.tree[visit.file].links[ordinal].target {
            Target::File(header) => *header,
            Target::Unavailable(reason) => return self.fail_if_reached(visit, reason),
        };
        if visit.depth < MAX_DEPTH {
            return self.write_file(header, Some(visit));
        }
        if self.undecided_conditionals > 0 {
            // A file that includes itself under conditions ends where only the driver can tell.
            return Err(
                self.needs_driver(visit, "a cycle of includes that only its conditions end")
            );
        }
        let message =
            "includes are nested more than 200 deep: does a header in a cycle lack its guard?";
        self.fail_if_reached(visit, message)
    }
}

/// Conditionals.
impl<'a> Flattener<'a> {
    fn examine_if(
        &self,
        file: FileIndex,
        index: DirectiveIndex,
        condition: &'a Condition,
        branch_end: DirectiveIndex,
    ) -> Opening<'a> {
        let scan = self.loaded.scan(file);
        let ending = &scan[branch_end].kind;
        let is_defined = |name: &Name| self.macros.is_certainly_defined(scan.names.get(*name));
        let known_value = match condition {
            // We do not follow the condition of an `#elif`, so such a chain counts as undecided.
            _ if matches!(ending, DirectiveKind::Elif { .. }) => None,
            Condition::Constant(value) => Some(*value),
            Condition::Defined(name) if is_defined(name) => Some(true),
            Condition::NotDefined(name) if is_defined(name) => Some(false),
            _ => None,
        };
        let ifndef_macro = match (condition, ending) {
            (Condition::NotDefined(name), DirectiveKind::Endif) => Some(scan.names.get(*name)),
            _ => None,
        };
        let guard_define = match &scan[index.next()].kind {
            DirectiveKind::Define {
                name,
                is_marker: true,
            } if ifndef_macro == Some(scan.names.get(*name)) => Some(DefineSite {
                file,
                directive: index.next(),
            }),
            _ => None,
        };
        Opening {
            known_value,
            ifndef_macro,
            guard_define,
        }
    }

    fn open_conditional(&mut self, visit: &mut Visit<'a>, opening: &Opening<'a>) {
        let is_include_guard = match (opening.ifndef_macro, opening.guard_define) {
            (Some(name), Some(site)) => self.macros.is_only_defined_at(name, site),
            _ => false,
        };
        let conditional = Conditional {
            macros_before: self.macros.checkpoint(),
            ifndef_macro: opening.ifndef_macro,
            is_include_guard,
            known_value: opening.known_value,
            shifts_lines: false,
        };
        if conditional.is_undecided() {
            self.undecided_conditionals += 1;
        }
        visit.conditionals.push(conditional);
    }

    /// Ends the innermost conditional, and returns it.
    fn close_conditional(&mut self, visit: &mut Visit<'a>) -> Option<Conditional<'a>> {
        let conditional = visit.conditionals.pop()?;
        if conditional.is_undecided() {
            self.undecided_conditionals -= 1;
        }
        // If `#ifndef X` ends with X defined, X is defined whether or not the branch was entered.
        let defined_either_way = conditional
            .ifndef_macro
            .filter(|name| self.macros.is_certainly_defined(name));
        // A guard's body has run by now, here or at an earlier `#include`, so what it defines is
        // defined. The exception is a macro that is ever undefined: with `#include <h>`,
        // `#undef M`, `#include <h>`, the second `#define M` is skipped.
        if conditional.is_include_guard {
            self.macros.forget_fragile_since(conditional.macros_before);
        } else {
            self.macros.forget_since(conditional.macros_before);
        }
        if let Some(name) = defined_either_way {
            self.macros.mark_defined(name);
        }
        Some(conditional)
    }

    /// Passes over the branch that ends at `branch_end`, which is the directive to handle next.
    fn leave_out_branch(
        &mut self,
        visit: &mut Visit<'a>,
        branch_end: DirectiveIndex,
    ) -> DirectiveIndex {
        self.output.error(LEFT_OUT);
        visit.skip_to(self.loaded.scan(visit.file)[branch_end].start());
        visit.note_shifted_lines();
        self.output.map_next_line(visit.inclusion, visit.line);
        branch_end
    }
}

/// Output and errors.
impl<'a> Flattener<'a> {
    /// Copies the file's text up to `offset`, unless that passes a limit.
    fn copy_to(&mut self, visit: &mut Visit<'a>, offset: usize) -> Result<()> {
        let bytes = &visit.text[visit.offset..offset];
        if visit.is_repeat && visit.is_inside_guard() {
            self.guarded_repeat_bytes += bytes.len() + MARKER_BYTES;
            if self.guarded_repeat_bytes > MAX_GUARDED_REPEAT_BYTES {
                return Err(
                    self.needs_driver(visit, "guarded headers under too many conditions to unfold")
                );
            }
        }
        if self.output.text.len() + bytes.len() > MAX_TEXT_BYTES {
            return Err(FlattenError::Source(TextError::too_large(
                &self.content(visit).name,
            )));
        }
        visit.line += self.output.copy(bytes);
        visit.offset = offset;
        Ok(())
    }

    /// Call it after adding or removing lines.
    fn restore_line_number(&mut self, visit: &mut Visit<'a>) -> Result<()> {
        visit.note_shifted_lines();
        self.write_line_marker(visit)
    }

    /// Tells the compiler and the source map where in its file the next line is.
    fn write_line_marker(&mut self, visit: &Visit<'a>) -> Result<()> {
        let Some(presumed) = &visit.presumed else {
            return Err(
                self.needs_driver(visit, "an include after a conditional or computed `#line`")
            );
        };
        let presumed_line = visit.line.wrapping_add(presumed.line_shift);
        self.output.line_marker(presumed_line, presumed.quoted_name);
        self.output.map_next_line(visit.inclusion, visit.line);
        Ok(())
    }

    /// Fails now if the compiler is sure to get here, and otherwise makes it fail if it does.
    fn fail_if_reached(&mut self, visit: &Visit<'a>, message: &str) -> Result<()> {
        if self.undecided_conditionals > 0 {
            self.write_line_marker(visit)?;
            self.output.error(message);
            return Ok(());
        }
        let chain = self
            .output
            .line_table
            .include_chain(&self.loaded.tree, visit.inclusion);
        let diagnostic = Diagnostic::error_at(self.content(visit), visit.offset, message);
        Err(FlattenError::Source(
            diagnostic.with_include_chain(chain).into(),
        ))
    }

    fn needs_driver(&self, visit: &Visit<'a>, construct: &str) -> FlattenError {
        let name = &self.content(visit).name;
        FlattenError::NeedsDriver(format!("{name}:{} has {construct}", visit.line))
    }

    fn content(&self, visit: &Visit<'a>) -> &'a NamedText {
        &self.loaded.tree[visit.file].content
    }
}

#[cfg(test)]
mod tests;
