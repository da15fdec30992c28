//! Replaces each `#include` with its header, giving one text that means what the files mean.
//!
//! Only the driver knows its own macros, so conditionals stay in the text for it to decide. That
//! has four consequences:
//!
//! - A header under an `#if` is written whether or not the compiler will read it. One that is
//!   missing becomes an `#error` there.
//! - A guarded header would be written at every `#include`. So we leave out a branch that is
//!   certainly skipped, going by [`KnownMacros`].
//! - Line numbers shift, so `#line` markers put them right again.
//! - What only the driver can resolve becomes an `#error` too. If the compiler reaches it, the
//!   build starts again with the driver's includes.
//!
//! This file goes through files and directives. [`conditionals`] follows the `#if`s, [`guesses`]
//! writes includes through macros, and [`has_include`] the conditions that ask for a header.
//! [`survey`] looks over all files first, and [`output`] has what all of them write with.

mod conditionals;
mod findings;
mod guesses;
mod has_include;
mod output;
mod survey;
mod visit;

use super::directive::{DirectiveIndex, DirectiveKind};
use super::load::Loaded;
use super::macros::{DefineSite, KnownMacros, LiveDefinitions};
use super::writer::{Writer, quote_name};
use crate::error::Error;
use crate::text::diagnostics::{Cause, IncludeSite};
use crate::text::source::{FileIndex, Target};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem;
use std::path::PathBuf;
use std::rc::Rc;
use survey::{has_computed_once, has_computed_pop, macros_that_test_headers, tested_macros};
use visit::Visit;

pub use findings::Findings;

/// The most headers that may be open at once.
const MAX_DEPTH: usize = 200;

/// Roughly the size of a directive that we add.
const MARKER_BYTES: usize = 64;

/// Takes the place of `__has_include` in a macro's body. It is never defined, so a use that we have
/// missed is an error, and not an answer that ignores our files.
pub const UNANSWERED: &str = "__opencl_program_has_include";

/// Whether the first source, which holds the defines, is sure to be as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Defines {
    Fixed,
    /// An archive may be built without them. The text is then of no use, but the headers are.
    MayBeLeftOut,
}

pub struct Flattened {
    pub output: Writer,
    /// A macro in the text that gives the time of the build.
    pub clock_macro: Option<&'static str>,
    /// The text has a guess or a construct with which the driver might read other files than ours.
    pub relies_on_driver: bool,
    /// The headers that the text asks for with `__has_include`, and that we do not find.
    pub optional_headers: BTreeSet<PathBuf>,
}

/// Why there is no flat text.
#[derive(Debug)]
pub enum FlattenError {
    Source(Error),
    /// The text uses something, described here, that only the driver can resolve.
    NeedsDriver(String),
}

type Result<T> = std::result::Result<T, FlattenError>;

/// One round. Its result counts only if it adds nothing to `findings`.
pub fn flatten(loaded: &Loaded, defines: Defines, findings: &mut Findings) -> Result<Flattened> {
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
        findings,
        live: (loaded.needs_macros() && !has_computed_pop(loaded)).then(LiveDefinitions::new),
        header_tests: macros_that_test_headers(loaded),
        definition_numbers: HashMap::new(),
        unwritten_markers: Vec::new(),
        relies_on_driver: false,
        optional_headers: BTreeSet::new(),
    };
    let likely_size = files
        .iter()
        .map(|file| file.content.text.len() + 4 * MARKER_BYTES)
        .sum();
    flattener.output.text.reserve(likely_size);
    let written = flattener.write_sources(defines);
    flattener.findings.bytes_written += flattener.output.text.len();
    written?;
    Ok(Flattened {
        output: flattener.output,
        clock_macro: flattener.clock_macro,
        relies_on_driver: flattener.relies_on_driver,
        optional_headers: flattener.optional_headers,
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
    findings: &'a mut Findings,
    /// `None` if no guess needs it, or none could rely on it.
    live: Option<LiveDefinitions<'a>>,
    /// The macros that may expand to `__has_include`.
    header_tests: HashSet<Rc<[u8]>>,
    /// For the text of a `#define`, the value of its macro's marker.
    definition_numbers: HashMap<&'a [u8], usize>,
    /// A marker, and its macro's new definition. They wait for the end of a run of `#define`s, so
    /// that the builder's defines stay on consecutive lines.
    unwritten_markers: Vec<(usize, Option<&'a [u8]>)>,
    relies_on_driver: bool,
    optional_headers: BTreeSet<PathBuf>,
}

/// What is known of a conditional where it begins.
#[derive(Default)]
struct Opening<'a> {
    known_value: Option<bool>,
    /// For an `#ifndef` that has no other branch, its macro.
    ifndef_macro: Option<&'a [u8]>,
    /// The next directive, if it defines that macro as an include guard would.
    guard_define: Option<DefineSite>,
}

impl<'a> Flattener<'a> {
    fn write_sources(&mut self, defines: Defines) -> Result<()> {
        for (position, &root) in self.loaded.tree.roots.iter().enumerate() {
            if position == 0 && defines == Defines::MayBeLeftOut {
                self.as_if_conditional(|flattener| flattener.write_file(root, None))?;
            } else {
                self.write_file(root, None)?;
            }
        }
        Ok(())
    }

    /// Writes `file` with its headers. `includer` stands at the `#include`, and is `None` for a
    /// source.
    fn write_file(&mut self, file: FileIndex, includer: Option<&Visit<'a>>) -> Result<()> {
        let scan = self.loaded.scan(file);
        let mut visit = self.begin_visit(file, includer);
        if let Some(defect) = scan.defect {
            visit.skip_to(defect.offset);
            return self.fail_if_reached(&visit, defect.message, Cause::Other);
        }
        if let Some(reason) = self.why_for_driver(&visit) {
            return self.fail_for_driver(&visit, reason);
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

    /// Why we cannot write out the file at all, if so.
    fn why_for_driver(&self, visit: &Visit<'a>) -> Option<String> {
        let scan = self.loaded.scan(visit.file);
        let name = &self.content(visit).name;
        if let Some(construct) = scan.needs_driver {
            return Some(format!("{name} uses {construct}"));
        }
        if self.has_computed_once && visit.is_repeat && !scan.looks_guarded() {
            return Some(format!("{name} may have `#pragma once` through a macro"));
        }
        self.findings.why_for_driver(visit.file).map(str::to_owned)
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
            self.output.left_out_branch();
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
        let text = &visit.text[directive.start()..directive.end()];
        let site = DefineSite {
            file: visit.file,
            directive: index,
        };
        let is_replaced = match &directive.kind {
            DirectiveKind::Include { .. }
            | DirectiveKind::ComputedInclude
            | DirectiveKind::PragmaOnce
            | DirectiveKind::NeedsDriver(_)
            | DirectiveKind::Ambiguous(_) => true,
            // A compiler ignores it in a source, and so it would in our one text.
            DirectiveKind::SystemHeader => visit.depth > 0,
            DirectiveKind::Define {
                asks_for_header, ..
            } => *asks_for_header,
            DirectiveKind::If { condition, .. } | DirectiveKind::Elif { condition, .. } => {
                self.must_rewrite(condition, text)
            }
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
                let link = &self.loaded.tree[visit.file].links[*ordinal as usize];
                self.write_header(visit, &link.target)?
            }
            DirectiveKind::ComputedInclude => self.write_computed_include(visit, text)?,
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
                self.leave_to_driver(visit, construct.in_words())?
            }
            DirectiveKind::Define { name, .. } => {
                if is_replaced {
                    self.write_unanswered_define(visit, text)?;
                }
                self.macros.define(scan.names.get(*name), site);
                self.note_definition(scan.names.get(*name), Some(text));
            }
            DirectiveKind::Undef(name) => {
                self.macros.undefine(scan.names.get(*name));
                self.note_definition(scan.names.get(*name), None);
            }
            DirectiveKind::Line(operands) => {
                visit.follow_line_directive(operands.as_ref(), &scan.names)
            }
            DirectiveKind::If {
                condition,
                branch_end,
            } => {
                if is_replaced {
                    self.write_rewritten_if(visit, condition, text)?;
                }
                let opening = self.examine_if(visit.file, index, condition, *branch_end);
                self.open_conditional(visit, &opening);
                if opening.known_value == Some(false) {
                    return Ok(self.leave_out_branch(visit, *branch_end));
                }
            }
            DirectiveKind::Elif { condition, .. } if is_replaced => {
                // Nothing can stand between a skipped branch and its `#elif`.
                self.output.directive("else", b"");
                self.begin_later_branch(visit, false);
                self.write_rewritten_if(visit, condition, text)?;
                if let Some(conditional) = visit.conditionals.last_mut() {
                    conditional.nested_ifs += 1;
                }
            }
            DirectiveKind::Elif { branch_end, .. } | DirectiveKind::Else { branch_end } => {
                let is_else = matches!(directive.kind, DirectiveKind::Else { .. });
                self.begin_later_branch(visit, is_else);
                if let Some(conditional) = visit.conditionals.last() {
                    if conditional.known_value == Some(true) {
                        return Ok(self.leave_out_branch(visit, *branch_end));
                    }
                    if conditional.shifts_lines {
                        self.write_line_marker(visit)?;
                    }
                }
            }
            DirectiveKind::Endif => self.write_end_of_conditional(visit)?,
        }
        if is_replaced {
            visit.skip_to(directive.end());
            self.restore_line_number(visit)?;
        }
        let next = scan.directives.get(index.next().0 as usize);
        let next_kind = next.map(|next| &next.kind);
        if !matches!(
            next_kind,
            Some(DirectiveKind::Define { .. } | DirectiveKind::Undef(_))
        ) {
            self.write_markers(visit)?;
        }
        Ok(index.next())
    }

    fn write_header(&mut self, visit: &Visit<'a>, target: &Target) -> Result<()> {
        let header = match target {
            Target::File(header) => *header,
            Target::Unavailable(absence) => {
                let cause = Cause::NoHeader(absence.clone());
                return self.fail_if_reached(visit, &absence.to_string(), cause);
            }
        };
        if visit.depth < MAX_DEPTH {
            return self.write_file(header, Some(visit));
        }
        if self.undecided_conditionals > 0 {
            // A file that includes itself under conditions ends where only the driver can tell.
            return Err(
                self.give_up_file(visit, "a cycle of includes that only its conditions end")
            );
        }
        let message =
            "includes are nested more than 200 deep: does a header in a cycle lack its guard?";
        self.fail_if_reached(visit, message, Cause::Other)
    }
}

#[cfg(test)]
mod tests;
