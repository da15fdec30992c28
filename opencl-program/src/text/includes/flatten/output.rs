//! Copying text within the limits, keeping line numbers right, and writing errors.

use super::visit::Visit;
use super::{FlattenError, Flattener, MARKER_BYTES, Result};
use crate::error::Error;
use crate::text::diagnostics::{Cause, Diagnostic};
use crate::text::source::{MAX_TEXT_BYTES, NamedText, decode};

/// Past this many bytes of second and later copies of guarded headers, the includes are left to the
/// driver. A header is copied again where conditions hide whether its first copy counts. That can
/// grow exponentially, while the driver, which knows the conditions, reads each header once.
const MAX_GUARDED_REPEAT_BYTES: usize = 8 << 20;

impl<'a> Flattener<'a> {
    /// Copies the file's text up to `offset`, unless that passes a limit.
    pub(super) fn copy_to(&mut self, visit: &mut Visit<'a>, offset: usize) -> Result<()> {
        let bytes = &visit.text[visit.offset..offset];
        if visit.is_repeat && visit.is_inside_guard() {
            self.guarded_repeat_bytes += bytes.len() + MARKER_BYTES;
            if self.guarded_repeat_bytes > MAX_GUARDED_REPEAT_BYTES {
                let construct = "guarded headers under too many conditions to unfold";
                return Err(FlattenError::NeedsDriver(self.place_of(visit, construct)));
            }
        }
        if self.output.text.len() + bytes.len() > MAX_TEXT_BYTES {
            if self.relies_on_driver {
                let construct = "more text than we can hold, with every header that may be meant";
                return Err(FlattenError::NeedsDriver(self.place_of(visit, construct)));
            }
            return Err(FlattenError::Source(decode::too_large(
                &self.content(visit).name,
            )));
        }
        visit.line += self.output.copy(bytes);
        visit.offset = offset;
        Ok(())
    }

    /// Call it after adding or removing lines.
    pub(super) fn restore_line_number(&mut self, visit: &mut Visit<'a>) -> Result<()> {
        visit.note_shifted_lines();
        self.write_line_marker(visit)
    }

    /// Tells the compiler and the source map where in its file the next line is.
    pub(super) fn write_line_marker(&mut self, visit: &Visit<'a>) -> Result<()> {
        let Some(presumed) = &visit.presumed else {
            return Err(
                self.give_up_file(visit, "an include after a conditional or computed `#line`")
            );
        };
        let presumed_line = visit.line.wrapping_add(presumed.line_shift);
        self.output.line_marker(presumed_line, presumed.quoted_name);
        self.output.map_next_line(visit.inclusion, visit.line);
        Ok(())
    }

    /// Fails now if the compiler is sure to get here, and otherwise makes it fail if it does.
    pub(super) fn fail_if_reached(
        &mut self,
        visit: &Visit<'a>,
        message: &str,
        cause: Cause,
    ) -> Result<()> {
        if self.undecided_conditionals > 0 {
            self.write_line_marker(visit)?;
            self.output.error(message, cause);
            return Ok(());
        }
        let chain = self
            .output
            .line_table
            .include_chain(&self.loaded.tree, visit.inclusion);
        let diagnostic = Diagnostic::error_at(self.content(visit), visit.offset, message);
        Err(FlattenError::Source(Error::at(
            diagnostic.with_cause(cause).with_include_chain(chain),
        )))
    }

    /// Leaves the includes to the driver if the compiler gets here, because of `construct`.
    pub(super) fn leave_to_driver(&mut self, visit: &Visit<'a>, construct: &str) -> Result<()> {
        self.fail_for_driver(visit, self.place_of(visit, construct))
    }

    pub(super) fn fail_for_driver(&mut self, visit: &Visit<'a>, reason: String) -> Result<()> {
        if self.undecided_conditionals == 0 {
            return Err(FlattenError::NeedsDriver(reason));
        }
        self.write_error_for_driver(visit, &reason)
    }

    pub(super) fn write_error_for_driver(&mut self, visit: &Visit<'a>, reason: &str) -> Result<()> {
        self.relies_on_driver = true;
        self.write_line_marker(visit)?;
        let message = format!("only a driver that reads the files can resolve this: {reason}");
        self.output
            .error(&message, Cause::NeedsDriver(reason.to_owned()));
        Ok(())
    }

    /// Ends this round. The next leaves the includes to the driver if the compiler opens this file.
    pub(super) fn give_up_file(&mut self, visit: &Visit<'a>, construct: &str) -> FlattenError {
        let reason = self.place_of(visit, construct);
        self.findings.leave_to_driver(visit.file, &reason);
        FlattenError::NeedsDriver(reason)
    }

    pub(super) fn place_of(&self, visit: &Visit<'a>, construct: &str) -> String {
        let name = &self.content(visit).name;
        format!("{name}:{} has {construct}", visit.line)
    }

    pub(super) fn content(&self, visit: &Visit<'a>) -> &'a NamedText {
        &self.loaded.tree[visit.file].content
    }
}
