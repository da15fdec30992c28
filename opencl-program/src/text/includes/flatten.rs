//! Replaces each `#include` with its header, giving one text that means what the tree means.
//!
//! Only the driver knows its own macros, so conditionals stay in the text for it to decide. A branch
//! that is certainly skipped, such as the body of a guarded header on its second visit, is left out.

use crate::text::diagnostics::source_map;
use crate::text::includes::known_macros::{Facts, Mark, Site};
use crate::text::includes::load::Loaded;
use crate::text::includes::scan::{Directive, Kind, Test};
use crate::text::includes::writer::{Writer, count_lines, quoted};
use crate::text::source::tree::Target;
use crate::text::{Diagnostic, MAX_DEPTH, MAX_TEXT, TextError};

/// Guarded headers are repeated only where conditions hide whether the first copy counts. That can
/// grow exponentially, while the driver, which knows the conditions, reads each header once.
const MAX_GUARDED_REPEATS: usize = 8 << 20;

/// Stands in for a branch that was left out, so that a wrong deduction is loud and not wrong code.
const LEFT_OUT: &str = "opencl-program left this branch out, as an earlier header defines its guard. Use `driver_includes(true)`";

/// Why flattening stopped.
pub enum Stop {
    Failed(TextError),
    /// The text uses something, described here, that only the driver can resolve.
    NeedsDriver(String),
}

/// The text, and the macro that makes it depend on the time, if any.
pub fn flatten(loaded: &Loaded) -> Result<(Writer, Option<&'static str>), Stop> {
    let files = &loaded.tree.files;
    let once_macros: Vec<String> = files
        .iter()
        .map(|f| format!("__opencl_program_once_{}", f.original))
        .collect();
    let tested = loaded
        .scans
        .iter()
        .flat_map(|scan| &scan.directives)
        .filter_map(|directive| match &directive.kind {
            Kind::If {
                test: Test::Defined(name) | Test::NotDefined(name),
                ..
            } => Some(name.as_slice()),
            _ => None,
        });
    let mut flattener = Flattener {
        loaded,
        once_macros: &once_macros,
        out: Writer::default(),
        facts: Facts::about(tested.chain(once_macros.iter().map(String::as_bytes))),
        visited: vec![false; files.len()],
        undecided: 0,
        guarded_repeats: 0,
        clock: None,
    };
    flattener
        .out
        .text
        .reserve(files.iter().map(|file| file.content.text.len() + 256).sum());
    for &root in &loaded.tree.roots {
        flattener.expand(root, None, 0)?;
    }
    Ok((flattener.out, flattener.clock))
}

struct Flattener<'a> {
    loaded: &'a Loaded,
    once_macros: &'a [String],
    out: Writer,
    facts: Facts<'a>,
    visited: Vec<bool>,
    /// How many open conditionals the compiler may or may not enter.
    undecided: usize,
    guarded_repeats: usize,
    clock: Option<&'static str>,
}

/// The progress through one inclusion of a file.
struct Visit<'a> {
    file: usize,
    inclusion: usize,
    text: &'a [u8],
    /// How much of `text` has been copied or passed over, and the line at that point.
    offset: usize,
    line: u32,
    /// What `__LINE__` adds to `line`, and `__FILE__`. The file's own `#line` changes them, and can
    /// make them unknown.
    presumed: Option<(u32, Vec<u8>)>,
    open: Vec<Conditional<'a>>,
    repeated: bool,
}

struct Conditional<'a> {
    mark: Mark,
    /// The macro of an `#ifndef` that has no other branch.
    unless: Option<&'a [u8]>,
    is_guard: bool,
    truth: Option<bool>,
    /// Lines were added or removed inside. The `#line` that makes up for it may be skipped with its
    /// branch, so each later branch, and the text after the end, needs its own.
    disturbed: bool,
}

impl Conditional<'_> {
    fn is_undecided(&self) -> bool {
        self.truth.is_none() && !self.is_guard
    }
}

impl<'a> Flattener<'a> {
    fn expand(
        &mut self,
        file: usize,
        from: Option<(usize, u32)>,
        depth: usize,
    ) -> Result<(), Stop> {
        let (content, scan) = (
            &self.loaded.tree.files[file].content,
            &self.loaded.scans[file],
        );
        let mut visit = Visit {
            file,
            inclusion: self.out.enter(file, from),
            text: &content.text,
            offset: 0,
            line: 1,
            presumed: Some((0, quoted(&content.name))),
            open: Vec::new(),
            repeated: std::mem::replace(&mut self.visited[file], true),
        };
        if let Some((offset, defect)) = scan.defect {
            visit.skip_to(offset);
            return self.fail(&visit, defect);
        }
        if let Some(construct) = scan.opaque {
            return Err(Stop::NeedsDriver(format!(
                "{} uses {construct}",
                content.name
            )));
        }
        self.clock = self.clock.or(scan.clock);

        // `#pragma once` becomes an include guard around the file, with the pragma as its `#define`.
        if let Some(pragma) = scan.once {
            let name = self.once_macros[file].as_bytes();
            self.out.directive("ifndef", name);
            if self.facts.is_defined(name) {
                self.out.error(LEFT_OUT);
                self.out.directive("endif", b"");
                return Ok(());
            }
            self.open(
                &mut visit,
                None,
                Some(name),
                (pragma == 0).then_some((file, 0)),
            );
        }
        self.mark_line(&visit)?;
        let mut index = 0;
        while index < scan.directives.len() {
            index = self.step(&mut visit, &scan.directives, index, depth)?;
        }
        self.copy_to(&mut visit, content.text.len())?;
        self.out.end_file();
        if scan.once.is_some() {
            self.out.directive("endif", b"");
            self.close(&mut visit);
        }
        Ok(())
    }

    /// Handles one directive and returns the index of the next.
    fn step(
        &mut self,
        visit: &mut Visit<'a>,
        all: &'a [Directive],
        index: usize,
        depth: usize,
    ) -> Result<usize, Stop> {
        let Directive { start, end, kind } = &all[index];
        let replaced = matches!(kind, Kind::Include { .. } | Kind::Opaque(_) | Kind::Once);
        self.copy_to(visit, if replaced { *start } else { *end })?;
        match kind {
            Kind::Include { ordinal, .. } => self.include(visit, *ordinal, depth)?,
            Kind::Opaque(construct) => return Err(self.needs_driver(visit, construct)),
            Kind::Once => {
                let name = self.once_macros[visit.file].as_bytes();
                self.out.directive("define", name);
                self.facts.define(name, (visit.file, index));
            }
            Kind::Define { name, .. } => self.facts.define(name, (visit.file, index)),
            Kind::Undef(name) => self.facts.undefine(name),
            Kind::Line(literal) => visit.renumber(literal.as_ref()),
            Kind::If { test, next } => {
                if self.begin_if(visit, test, all, index, *next) == Some(false) {
                    return Ok(self.leave_out(visit, all, *next));
                }
            }
            Kind::Else { next, .. } => {
                let Some(conditional) = visit.open.last() else {
                    return Ok(index + 1);
                };
                self.facts.rewind(conditional.mark, false);
                if conditional.truth == Some(true) {
                    return Ok(self.leave_out(visit, all, *next));
                } else if conditional.disturbed {
                    self.mark_line(visit)?;
                }
            }
            Kind::Endif => {
                if self.close(visit) {
                    self.restore_line(visit)?;
                }
            }
        }
        if replaced {
            visit.skip_to(*end);
            self.restore_line(visit)?;
        }
        Ok(index + 1)
    }

    fn include(&mut self, visit: &Visit<'a>, ordinal: usize, depth: usize) -> Result<(), Stop> {
        match &self.loaded.tree.files[visit.file].links[ordinal].target {
            Target::Unavailable(reason) => self.fail(visit, reason),
            // A file that includes itself under conditions ends where only the driver can tell.
            Target::File(_) if depth == MAX_DEPTH && self.undecided > 0 => {
                Err(self.needs_driver(visit, "a cycle of includes that only its conditions end"))
            }
            Target::File(_) if depth == MAX_DEPTH => self.fail(
                visit,
                "includes are nested more than 200 deep: does a header in a cycle lack its guard?",
            ),
            Target::File(header) => {
                self.expand(*header, Some((visit.inclusion, visit.line)), depth + 1)
            }
        }
    }

    /// Opens the conditional at `index`, and returns its condition where that is certain.
    fn begin_if(
        &mut self,
        visit: &mut Visit<'a>,
        test: &'a Test,
        all: &[Directive],
        index: usize,
        next: usize,
    ) -> Option<bool> {
        let truth = match test {
            _ if matches!(all[next].kind, Kind::Else { last: false, .. }) => None,
            Test::Constant(truth) => Some(*truth),
            Test::Defined(name) if self.facts.is_defined(name) => Some(true),
            Test::NotDefined(name) if self.facts.is_defined(name) => Some(false),
            _ => None,
        };
        let unless = match (test, &all[next].kind) {
            (Test::NotDefined(name), Kind::Endif) => Some(name.as_slice()),
            _ => None,
        };
        let defines_it = matches!(&all[index + 1].kind, Kind::Define { name, flag: true } if Some(&name[..]) == unless);
        self.open(
            visit,
            truth,
            unless,
            defines_it.then_some((visit.file, index + 1)),
        );
        truth
    }

    fn open(
        &mut self,
        visit: &mut Visit<'a>,
        truth: Option<bool>,
        unless: Option<&'a [u8]>,
        define: Option<Site>,
    ) {
        let is_guard = unless
            .zip(define)
            .is_some_and(|(name, site)| self.facts.is_only_defined_at(name, site));
        let conditional = Conditional {
            mark: self.facts.mark(),
            unless,
            is_guard,
            truth,
            disturbed: false,
        };
        self.undecided += usize::from(conditional.is_undecided());
        visit.open.push(conditional);
    }

    /// Ends the innermost conditional, and returns whether it disturbed the line numbers.
    fn close(&mut self, visit: &mut Visit<'a>) -> bool {
        let Some(conditional) = visit.open.pop() else {
            return false;
        };
        self.undecided -= usize::from(conditional.is_undecided());
        // If `#ifndef X` ends with X defined, X is defined whether or not the branch was entered.
        let settled = conditional
            .unless
            .filter(|name| self.facts.is_defined(name));
        self.facts.rewind(conditional.mark, conditional.is_guard);
        if let Some(name) = settled {
            self.facts.conclude(name);
        }
        conditional.disturbed
    }

    /// Passes over the branch that ends at the directive `next`.
    fn leave_out(&mut self, visit: &mut Visit<'a>, all: &[Directive], next: usize) -> usize {
        self.out.error(LEFT_OUT);
        visit.skip_to(all[next].start);
        visit.disturb();
        self.out.map(visit.inclusion, visit.line);
        next
    }

    fn copy_to(&mut self, visit: &mut Visit<'a>, offset: usize) -> Result<(), Stop> {
        let bytes = &visit.text[visit.offset..offset];
        if visit.repeated
            && visit
                .open
                .iter()
                .take(2)
                .any(|conditional| conditional.is_guard)
        {
            self.guarded_repeats += bytes.len() + 64;
            if self.guarded_repeats > MAX_GUARDED_REPEATS {
                return Err(
                    self.needs_driver(visit, "guarded headers under too many conditions to unfold")
                );
            }
        }
        if self.out.text.len() + bytes.len() > MAX_TEXT {
            return Err(Stop::Failed(TextError::too_large(
                &self.loaded.tree.files[visit.file].content.name,
            )));
        }
        visit.line += self.out.copy(bytes);
        visit.offset = offset;
        Ok(())
    }

    fn restore_line(&mut self, visit: &mut Visit<'a>) -> Result<(), Stop> {
        visit.disturb();
        self.mark_line(visit)
    }

    fn mark_line(&mut self, visit: &Visit<'a>) -> Result<(), Stop> {
        let Some((shift, name)) = &visit.presumed else {
            return Err(
                self.needs_driver(visit, "an include after a conditional or computed `#line`")
            );
        };
        self.out.line_marker(visit.line.wrapping_add(*shift), name);
        self.out.map(visit.inclusion, visit.line);
        Ok(())
    }

    /// Fails now if the compiler is sure to get here, and otherwise makes it fail if it does.
    fn fail(&mut self, visit: &Visit<'a>, message: &str) -> Result<(), Stop> {
        if self.undecided > 0 {
            self.mark_line(visit)?;
            self.out.error(message);
            return Ok(());
        }
        let files = &self.loaded.tree.files;
        let chain = source_map::chain(files, &self.out.inclusions, visit.inclusion);
        let diagnostic =
            Diagnostic::at_offset(&files[visit.file].content, visit.offset, message, chain);
        Err(Stop::Failed(diagnostic.into()))
    }

    fn needs_driver(&self, visit: &Visit<'a>, construct: &str) -> Stop {
        let name = &self.loaded.tree.files[visit.file].content.name;
        Stop::NeedsDriver(format!("{name}:{} has {construct}", visit.line))
    }
}

impl Visit<'_> {
    fn skip_to(&mut self, offset: usize) {
        self.line += count_lines(&self.text[self.offset..offset]);
        self.offset = offset;
    }

    fn disturb(&mut self) {
        if let Some(innermost) = self.open.last_mut() {
            innermost.disturbed = true;
        }
    }

    /// Follows the file's own `#line`, which has just been copied.
    fn renumber(&mut self, literal: Option<&(u32, Option<Vec<u8>>)>) {
        let current = self.presumed.take().filter(|_| self.open.is_empty());
        self.presumed = literal
            .zip(current)
            .map(|((number, name), (_, current_name))| {
                (
                    number.wrapping_sub(self.line),
                    name.clone().unwrap_or(current_name),
                )
            });
    }
}
