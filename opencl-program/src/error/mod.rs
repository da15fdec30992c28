//! The one error type.
//!
//! This folder stands outside the order of the others. All of them return an [`Error`], and an
//! error carries facts of their types, such as a [`Diagnostic`] or a [`Device`].

mod build_failure;
mod code;
mod kind;

pub use build_failure::BuildFailure;
pub use code::ErrorCode;
pub use kind::ErrorKind;

use crate::objects::Device;
use crate::text::{BuildLog, Diagnostic, Severity, printable, write_diagnostics};
use std::panic::Location;
use std::path::Path;
use std::{fmt, io};

/// The result of a call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any failure. Its [`kind`](Self::kind) and its other methods give the facts, for code to act on.
/// Its text is for people, and may be worded differently in any release.
///
/// `Debug` prints what `Display` does, so the error reads well when `main` returns it. The
/// alternate form of `Display`, `{:#}`, draws diagnostics in colour. Where the operating system
/// refused something, `source` is its [`io::Error`].
///
/// ```no_run
/// use opencl_program::{Context, ErrorKind, ProgramBuilder};
///
/// let context = Context::for_default_device()?;
/// match ProgramBuilder::new().file("blur.cl").build(&context) {
///     Ok(program) => println!("built {program}"),
///     Err(error) if error.kind() == ErrorKind::Build => {
///         for diagnostic in error.diagnostics() {
///             println!("{:?}: {}", diagnostic.location(), diagnostic.message());
///         }
///     }
///     Err(error) => return Err(error),
/// }
/// # Ok::<(), opencl_program::Error>(())
/// ```
pub struct Error(Box<Facts>);

/// An error's text is its subject, its summary, its details and then its diagnostics.
struct Facts {
    kind: ErrorKind,
    /// What the text calls a program that did not build.
    subject: Option<String>,
    summary: String,
    /// Lines that follow the summary, such as what a crashed compiler printed.
    details: Vec<String>,
    diagnostics: Vec<Diagnostic>,
    code: Option<ErrorCode>,
    kernel: Option<String>,
    parameter_index: Option<u32>,
    parameter_name: Option<String>,
    element: Option<isize>,
    launched_at: Option<&'static Location<'static>>,
    build_failure: Option<BuildFailure>,
    binary_statuses: Vec<(Device, ErrorCode)>,
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
    ends_search: bool,
}

/// Turns the status of a raw call into a result. `function` names the call in the error's text.
///
/// ```no_run
/// use opencl_program::{Queue, Result, check_status};
///
/// fn flush(queue: &Queue) -> Result<()> {
///     let api = queue.context().platform().library().api();
///     // SAFETY: the queue is live.
///     check_status("clFlush", unsafe { api.clFlush(queue.as_raw()) })
/// }
/// ```
///
/// # Errors
/// Unless `status` is `CL_SUCCESS`. The error has it as its [`code`](Error::code).
#[inline]
pub fn check_status(function: impl fmt::Display, status: i32) -> Result<()> {
    if status == opencl_sys::CL_SUCCESS {
        return Ok(());
    }
    Err(Error::failed_call(function, status))
}

impl Error {
    /// What sort of thing went wrong.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The status from the driver, if a driver call failed.
    #[must_use]
    pub fn code(&self) -> Option<ErrorCode> {
        self.0.code
    }

    /// What is wrong with the source or the manifest, in the user's own files.
    #[must_use]
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// For a launch that was refused, or has failed its check: the kernel's name.
    #[must_use]
    pub fn kernel(&self) -> Option<&str> {
        self.0.kernel.as_deref()
    }

    /// For an argument that was refused, or has failed a check: the position of its parameter, from 0.
    #[must_use]
    pub fn parameter_index(&self) -> Option<u32> {
        self.0.parameter_index
    }

    /// The name of that parameter, if the driver has [argument info](crate::Kernel::arg_info).
    #[must_use]
    pub fn parameter_name(&self) -> Option<&str> {
        self.0.parameter_name.as_deref()
    }

    /// The index of the element that a [checked](ErrorKind::CheckFailed) kernel should not have
    /// written. It is negative before the buffer's start. Of several, it is the nearest.
    #[must_use]
    pub fn element(&self) -> Option<isize> {
        self.0.element
    }

    /// The line of Rust whose launch has faulted, or has failed its [check](ErrorKind::CheckFailed).
    /// It is known only under `OPENCL_PROGRAM_CHECK`.
    #[must_use]
    pub fn launched_at(&self) -> Option<&'static Location<'static>> {
        self.0.launched_at
    }

    /// For a failed build: each device's log, as the driver wrote it.
    #[must_use]
    pub fn logs(&self) -> &[(Device, BuildLog)] {
        self.build_failure().map_or(&[], |failure| &failure.logs)
    }

    /// For a failed build: the options that the driver was given.
    #[must_use]
    pub fn options(&self) -> Option<&str> {
        Some(&self.build_failure()?.options)
    }

    /// For binaries that a driver refused: what it said of each device's.
    #[must_use]
    pub fn binary_statuses(&self) -> &[(Device, ErrorCode)] {
        &self.0.binary_statuses
    }

    /// The error as `Display` draws it, but with only these of its diagnostics. If it is a failed
    /// build, `subject` replaces what it calls the program. This is for a tool that builds many
    /// programs, and shows a shared header's mistake once.
    #[must_use]
    pub fn render<'a>(
        &'a self,
        subject: Option<&'a str>,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    ) -> impl fmt::Display + 'a {
        Rendered {
            facts: &self.0,
            subject,
            diagnostics: diagnostics.into_iter().collect(),
        }
    }

    /// What went wrong, without the subject, the details or the diagnostics.
    pub(crate) fn summary(&self) -> &str {
        &self.0.summary
    }

    pub(crate) fn diagnostics_mut(&mut self) -> &mut [Diagnostic] {
        &mut self.0.diagnostics
    }

    pub(crate) fn build_failure(&self) -> Option<&BuildFailure> {
        self.0.build_failure.as_ref()
    }

    /// Whether a tuner's trial that returns it ends the search, and does not just skip its variant.
    pub(crate) fn ends_search(&self) -> bool {
        self.0.ends_search
    }

    /// Whether the same call might work once other threads have let go of what they hold.
    pub(crate) fn may_be_lack_of_resources(&self) -> bool {
        let driver_ran_out = matches!(
            self.code(),
            Some(ErrorCode::OUT_OF_HOST_MEMORY | ErrorCode::OUT_OF_RESOURCES)
        );
        driver_ran_out || matches!(self.kind(), ErrorKind::Io | ErrorKind::Worker)
    }
}

/// The ways to make an error, and to add facts to it.
impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, summary: impl Into<String>) -> Self {
        Self(Box::new(Facts {
            kind,
            subject: None,
            summary: summary.into(),
            details: Vec::new(),
            diagnostics: Vec::new(),
            code: None,
            kernel: None,
            parameter_index: None,
            parameter_name: None,
            element: None,
            launched_at: None,
            build_failure: None,
            binary_statuses: Vec::new(),
            source: None,
            ends_search: false,
        }))
    }

    pub(crate) fn invalid(summary: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, summary)
    }

    pub(crate) fn invalid_options(fault: impl fmt::Display) -> Self {
        Self::invalid(format!("invalid build options: {fault}"))
    }

    pub(crate) fn unsupported(summary: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, summary)
    }

    /// A fault of a source as a whole, with no line to point at.
    pub(crate) fn in_source(summary: impl Into<String>) -> Self {
        let diagnostic = Diagnostic::new(Severity::Error, summary);
        Self::new(ErrorKind::Source, diagnostic.message()).with_diagnostics(vec![diagnostic])
    }

    /// A fault at one place of a source.
    pub(crate) fn at(diagnostic: Diagnostic) -> Self {
        Self::new(ErrorKind::Source, "the source cannot be used").with_diagnostics(vec![diagnostic])
    }

    /// The driver's `function` returned `status`.
    #[cold]
    pub(crate) fn failed_call(function: impl fmt::Display, status: i32) -> Self {
        let code = ErrorCode::from_raw(status);
        let summary = format!("{function} failed with {code}{}", code.likely_cause());
        let mut error = Self::new(code.kind(), summary);
        error.0.code = Some(code);
        error
    }

    /// The driver's `function` returned `status`, which there means that a kernel has faulted.
    pub(crate) fn kernel_fault(function: &str, status: i32) -> Self {
        let mut error = Self::failed_call(function, status).with_kind(ErrorKind::KernelFault);
        error.0.summary += code::KERNEL_FAULT;
        error
    }

    /// It reads "cannot `action` `path`: `cause`".
    pub(crate) fn io(action: &str, path: &Path, cause: io::Error) -> Self {
        let summary = format!("cannot {action} `{}`: {cause}", path.display());
        Self::new(ErrorKind::Io, summary).caused_by(cause)
    }

    /// For a status whose meaning only the caller knows.
    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn with_details(mut self, details: impl IntoIterator<Item = String>) -> Self {
        self.0.details.extend(details);
        self
    }

    pub(crate) fn with_diagnostics(mut self, diagnostics: Vec<Diagnostic>) -> Self {
        self.0.diagnostics = diagnostics;
        self
    }

    pub(crate) fn with_binary_statuses(mut self, statuses: Vec<(Device, ErrorCode)>) -> Self {
        self.0.binary_statuses = statuses;
        self
    }

    pub(crate) fn in_kernel(mut self, name: &str) -> Self {
        self.0.kernel = Some(name.to_owned());
        self
    }

    /// `name` is empty if the driver does not say.
    pub(crate) fn at_parameter(mut self, index: u32, name: &str) -> Self {
        self.0.parameter_index = Some(index);
        self.0.parameter_name = (!name.is_empty()).then(|| name.to_owned());
        self
    }

    pub(crate) fn at_element(mut self, index: isize) -> Self {
        self.0.element = Some(index);
        self
    }

    pub(crate) fn with_launch_line(mut self, line: &'static Location<'static>) -> Self {
        self.0.launched_at = Some(line);
        self
    }

    /// The summary should tell of `cause` too, since few callers print an error's `source`.
    pub(crate) fn caused_by(
        mut self,
        cause: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        self.0.source = Some(cause.into());
        self
    }

    pub(crate) fn ending_search(mut self) -> Self {
        self.0.ends_search = true;
        self
    }
}

struct Rendered<'a> {
    facts: &'a Facts,
    subject: Option<&'a str>,
    diagnostics: Vec<&'a Diagnostic>,
}

impl fmt::Display for Rendered<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facts = self.facts;
        if let Some(own) = &facts.subject {
            write!(f, "{} ", printable(self.subject.unwrap_or(own)))?;
        }
        f.write_str(&printable(&facts.summary))?;
        for line in &facts.details {
            write!(f, "\n{}", printable(line))?;
        }
        // The summary has said all that there is to say of a source as a whole.
        let adds_something =
            |shown: &&Diagnostic| facts.kind != ErrorKind::Source || shown.location().is_some();
        write_diagnostics(f, self.diagnostics.iter().copied().filter(adds_something))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.render(None, self.diagnostics()).fmt(f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}
