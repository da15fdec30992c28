//! A text that libclang has parsed.

use super::cursor::{Cursor, Position};
use super::string::take_string;
use crate::driver::LlvmMayStart;
use crate::error::{Error, ErrorKind, Result};
use crate::text::Severity;
use clang_sys::*;
use std::ffi::{CStr, CString, c_int, c_uint, c_ulong};
use std::ptr;
use std::sync::Once;

const FILE_NAME: &CStr = c"clprog-text.cl";
/// The file that is read between clang's own header and the text. It is only in memory, and its
/// path is absolute so that clang does not search for it.
const PRELUDE_NAME: &CStr = if cfg!(windows) {
    c"C:\\clprog-device.h"
} else {
    c"/clprog-device.h"
};

/// What to do with the bodies of functions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bodies {
    Parse,
    Skip,
}

/// An error, or a note on the error before it.
#[derive(Clone)]
pub struct Message {
    pub severity: Severity,
    pub text: String,
    /// `None` outside the text, as in clang's own header.
    pub position: Option<Position>,
}

pub struct Unit {
    index: CXIndex,
    raw: CXTranslationUnit,
}

impl Unit {
    /// The first number of the loaded library's version.
    pub(super) fn major_version() -> u32 {
        // SAFETY: it has no arguments.
        let version = unsafe { clang_getClangVersion() };
        // SAFETY: libclang has just returned it.
        let version = unsafe { take_string(version) };
        let number = version.split_once("version ").unwrap_or_default().1;
        let major = number.split('.').next().unwrap_or_default();
        major.parse().unwrap_or_default()
    }

    /// `prelude` has directives that set a device's macros.
    ///
    /// # Safety
    /// This thread has libclang loaded, in version 12 or later.
    pub(super) unsafe fn parse(
        prelude: &str,
        text: &[u8],
        arguments: &[String],
        bodies: Bodies,
    ) -> Result<Self> {
        let arguments: Vec<CString> = arguments
            .iter()
            .map(|argument| CString::new(argument.as_str()))
            .collect::<Result<_, _>>()
            .map_err(|_| Error::invalid("an option holds a NUL"))?;
        let mut pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
        pointers.extend([c"-include".as_ptr(), PRELUDE_NAME.as_ptr()]);
        let files = [(FILE_NAME, text), (PRELUDE_NAME, prelude.as_bytes())];
        let mut files = files.map(|(name, contents)| CXUnsavedFile {
            Filename: name.as_ptr(),
            Contents: contents.as_ptr().cast(),
            Length: contents.len() as c_ulong,
        });
        let options = match bodies {
            Bodies::Parse => CXTranslationUnit_DetailedPreprocessingRecord,
            Bodies::Skip => CXTranslationUnit_SkipFunctionBodies,
        };
        // The first index fills LLVM's list of targets, with no lock. Two threads at once can make
        // a circle of it, in which a driver that shares this LLVM, as PoCL does, then spins for
        // good.
        static FIRST_INDEX: Once = Once::new();
        FIRST_INDEX.call_once(|| {
            LlvmMayStart::exclude_during(|| {
                // SAFETY: the library is loaded.
                let index = unsafe { clang_createIndex(0, 0) };
                // SAFETY: it has no unit, and is not used again.
                unsafe { clang_disposeIndex(index) };
            })
        });
        let mut unit = Self {
            // SAFETY: the library is loaded.
            index: unsafe { clang_createIndex(0, 0) },
            raw: ptr::null_mut(),
        };
        // SAFETY: each pointer leads to as much as its count says. libclang copies the texts.
        let status = unsafe {
            clang_parseTranslationUnit2(
                unit.index,
                FILE_NAME.as_ptr(),
                pointers.as_ptr(),
                pointers.len() as c_int,
                files.as_mut_ptr(),
                files.len() as c_uint,
                options,
                &mut unit.raw,
            )
        };
        if status == CXError_Success {
            return Ok(unit);
        }
        if status == CXError_Crashed {
            let message = "libclang crashed on the source";
            return Err(Error::new(ErrorKind::Crashed, message));
        }
        Err(Error::invalid(format!(
            "libclang does not take the options {arguments:?}"
        )))
    }

    /// The text's own declarations and macros, without those of clang's header.
    pub fn declarations(&self) -> Vec<Cursor<'_>> {
        // SAFETY: the unit is live.
        let root = unsafe { clang_getTranslationUnitCursor(self.raw) };
        // SAFETY: the cursor is of this unit, which it borrows.
        let mut children = unsafe { Cursor::new(root) }.children();
        children.retain(|child| {
            child.kind() != CXCursor_MacroExpansion && self.is_the_text(child.file())
        });
        children
    }

    /// Whether `cursor` stands in the text.
    pub fn has(&self, cursor: Cursor<'_>) -> bool {
        self.is_the_text(cursor.file())
    }

    fn is_the_text(&self, file: CXFile) -> bool {
        // SAFETY: the unit is live, and the name ends in a NUL.
        let text = unsafe { clang_getFile(self.raw, FILE_NAME.as_ptr()) };
        // SAFETY: each is null, or a file of a live unit.
        if file.is_null() || unsafe { clang_File_isEqual(file, text) } == 0 {
            return false;
        }
        // Some versions take all files that are only in memory for one.
        // SAFETY: it is a file of this unit.
        let name = unsafe { clang_getFileName(file) };
        // SAFETY: libclang has just returned it.
        unsafe { take_string(name) }
            .as_bytes()
            .ends_with(FILE_NAME.to_bytes())
    }

    /// Each error, followed by its notes. Warnings are left to the driver.
    pub fn errors(&self) -> Vec<Message> {
        let mut messages = Vec::new();
        // SAFETY: the unit is live.
        for index in 0..unsafe { clang_getNumDiagnostics(self.raw) } {
            // SAFETY: the index is in range.
            let diagnostic = unsafe { clang_getDiagnostic(self.raw, index) };
            // SAFETY: the diagnostic is live.
            if unsafe { clang_getDiagnosticSeverity(diagnostic) } >= CXDiagnostic_Error {
                // SAFETY: the diagnostic is live.
                unsafe { self.add_error(diagnostic, &mut messages) };
            }
            // SAFETY: it is not used again.
            unsafe { clang_disposeDiagnostic(diagnostic) };
        }
        messages
    }

    /// # Safety
    /// `error` is a live diagnostic of this unit.
    unsafe fn add_error(&self, error: CXDiagnostic, messages: &mut Vec<Message>) {
        // SAFETY: the contract is the same.
        messages.push(unsafe { self.message(error, Severity::Error) });
        // SAFETY: the diagnostic is live. It owns the set, and the notes in it.
        let notes = unsafe { clang_getChildDiagnostics(error) };
        // SAFETY: the set is live or null.
        for index in 0..unsafe { clang_getNumDiagnosticsInSet(notes) } {
            // SAFETY: the index is in range.
            let note = unsafe { clang_getDiagnosticInSet(notes, index) };
            // SAFETY: the note lives as long as its error.
            messages.push(unsafe { self.message(note, Severity::Note) });
        }
    }

    /// # Safety
    /// `diagnostic` is a live one of this unit.
    unsafe fn message(&self, diagnostic: CXDiagnostic, severity: Severity) -> Message {
        // SAFETY: the diagnostic is live.
        let text = unsafe { clang_getDiagnosticSpelling(diagnostic) };
        // SAFETY: libclang has just returned it.
        let text = unsafe { take_string(text) };
        // SAFETY: the diagnostic is live.
        let location = unsafe { clang_getDiagnosticLocation(diagnostic) };
        let mut file = ptr::null_mut();
        let [mut line, mut column, mut offset]: [c_uint; 3] = [0; 3];
        // SAFETY: the location is of this unit, and the rest is writable.
        unsafe { clang_getFileLocation(location, &mut file, &mut line, &mut column, &mut offset) };
        let position = Position {
            line,
            column,
            offset: offset as usize,
        };
        Message {
            severity,
            text,
            position: self.is_the_text(file).then_some(position),
        }
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        // SAFETY: the unit is null or ours, and nothing borrows it now.
        unsafe { clang_disposeTranslationUnit(self.raw) };
        // SAFETY: the index's one unit is gone.
        unsafe { clang_disposeIndex(self.index) };
    }
}
