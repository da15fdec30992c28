//! Follows the `#if`s, to know which branches are certain and which macros are defined.

use super::visit::{Conditional, Visit};
use super::{Flattener, Opening, Result};
use crate::text::includes::directive::{Condition, DirectiveIndex, DirectiveKind, Name};
use crate::text::includes::macros::DefineSite;
use crate::text::source::FileIndex;

impl<'a> Flattener<'a> {
    pub(super) fn examine_if(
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
                ..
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

    pub(super) fn open_conditional(&mut self, visit: &mut Visit<'a>, opening: &Opening<'a>) {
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
            // A guard that has been met before may skip its body this time.
            splits_definitions: opening.known_value.is_none()
                && (!is_include_guard || visit.is_repeat),
            nested_ifs: 0,
        };
        if conditional.splits_definitions
            && let Some(live) = &mut self.live
        {
            live.begin_conditional();
        }
        if conditional.is_undecided() {
            self.undecided_conditionals += 1;
        }
        visit.conditionals.push(conditional);
    }

    /// Follows an `#elif` or `#else`.
    pub(super) fn begin_later_branch(&mut self, visit: &Visit<'a>, is_else: bool) {
        let Some(conditional) = visit.conditionals.last() else {
            return;
        };
        self.macros.forget_since(conditional.macros_before);
        if conditional.splits_definitions
            && let Some(live) = &mut self.live
        {
            live.begin_branch(is_else);
        }
    }

    /// Follows an `#endif`, which has just been copied.
    pub(super) fn write_end_of_conditional(&mut self, visit: &mut Visit<'a>) -> Result<()> {
        let Some(conditional) = self.close_conditional(visit) else {
            return Ok(());
        };
        for _ in 0..conditional.nested_ifs {
            self.output.end_file();
            self.output.directive("endif", b"");
        }
        if conditional.shifts_lines {
            self.restore_line_number(visit)?;
        }
        Ok(())
    }

    /// Counts on none of the macros that `write` defines.
    pub(super) fn as_if_conditional(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let macros_before = self.macros.checkpoint();
        if let Some(live) = &mut self.live {
            live.begin_conditional();
        }
        write(self)?;
        if let Some(live) = &mut self.live {
            live.end_conditional();
        }
        self.macros.forget_since(macros_before);
        Ok(())
    }

    /// Ends the innermost conditional, and returns it.
    pub(super) fn close_conditional(&mut self, visit: &mut Visit<'a>) -> Option<Conditional<'a>> {
        let conditional = visit.conditionals.pop()?;
        if conditional.is_undecided() {
            self.undecided_conditionals -= 1;
        }
        if conditional.splits_definitions
            && let Some(live) = &mut self.live
        {
            live.end_conditional();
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
    pub(super) fn leave_out_branch(
        &mut self,
        visit: &mut Visit<'a>,
        branch_end: DirectiveIndex,
    ) -> DirectiveIndex {
        self.output.left_out_branch();
        visit.skip_to(self.loaded.scan(visit.file)[branch_end].start());
        visit.note_shifted_lines();
        self.output.map_next_line(visit.inclusion, visit.line);
        branch_end
    }
}
