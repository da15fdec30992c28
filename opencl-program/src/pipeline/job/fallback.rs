//! When a build fails because of something that we added, builds it as C would.
//!
//! Each fallback needs a sign in the error, so that a plain typo is compiled only once.

use super::{CacheUse, Fallback, Job, options_for_driver, policy};
use crate::error::{Error, ErrorKind};
use crate::text::{BuildFlag, Diagnostic, DriverHint, Fingerprint, ResolvedSource, Severity};

impl Fallback {
    /// Which error to report when the build has failed both before this fallback and after it.
    pub fn clearer_error(&self, before: Error, after: Error) -> Error {
        let after_is_clearer = match self {
            _ if matches!(after.kind(), ErrorKind::Crashed | ErrorKind::TimedOut) => true,
            // If the driver misses the header too, our message says where we looked.
            Self::DriverIncludes(DriverHint::MissingHeader(name)) => {
                let names_header = |error: &Diagnostic| error.compiler_says(name);
                located_errors(&after).count() > 0 && !located_errors(&after).any(names_header)
            }
            Self::DriverIncludes(DriverHint::Flattening | DriverHint::Unresolved(_))
            | Self::NoArgInfo => true,
            Self::DefinesAsOptions => {
                (1..located_errors(&before).count()).contains(&located_errors(&after).count())
            }
        };
        if after_is_clearer { after } else { before }
    }
}

impl Job<'_> {
    /// Changes the job so that it does without what may have caused `error`. `None` if nothing of
    /// ours can have.
    pub(super) fn fall_back(&mut self, error: &Error) -> Option<Fallback> {
        if error.kind() != ErrorKind::Build {
            return None;
        }
        let fallback = self
            .leave_includes_to_driver(error)
            .or_else(|| self.pass_defines_as_options(error))
            .or_else(|| self.do_without_arg_info(error))?;
        tracing::debug!(program = self.name, ?fallback, "building again");
        Some(fallback)
    }

    fn has_tried(&self, fallback: &Fallback) -> bool {
        self.failures.iter().any(|(_, tried)| tried == fallback)
    }

    fn leave_includes_to_driver(&mut self, error: &Error) -> Option<Fallback> {
        if self.source.as_ref()?.is_left_to_driver() {
            return None;
        }
        let hint = DriverHint::find(error.diagnostics())?;
        let source = self.builder.resolve_by_driver(&hint)?;
        let given = &self.builder.config.options;
        let bypass = policy::bypass_reason(Some(&source), given, self.context.platform())?;
        self.cache = CacheUse::Bypassed(bypass);
        self.fingerprint = Fingerprint::of(&source, given);
        self.options = options_for_driver(Some(&source), given, self.context);
        self.source = Some(super::fit_to_driver(source, self.context));
        if self.has_tried(&Fallback::DefinesAsOptions) {
            self.move_defines_to_options();
        }
        Some(Fallback::DriverIncludes(hint))
    }

    fn pass_defines_as_options(&mut self, error: &Error) -> Option<Fallback> {
        let given = &self.builder.config.options;
        // With `-w` the log would not tell.
        let may_clash = ResolvedSource::redefines_drivers_macro(error.diagnostics())
            || given.has_flag(BuildFlag::NoWarnings);
        let spelt = given.defines_only().to_driver_string(ToOwned::to_owned);
        if !may_clash || spelt.ok()?.is_empty() || self.has_tried(&Fallback::DefinesAsOptions) {
            return None;
        }
        self.move_defines_to_options();
        Some(Fallback::DefinesAsOptions)
    }

    /// The key stays as it is: the same text and flags always lead here.
    fn move_defines_to_options(&mut self) {
        let given = &self.builder.config.options;
        if let Some(source) = &mut self.source {
            source.blank_out_defines(given);
        }
        self.options = self.options.clone().and(&given.defines_only());
    }

    /// NVIDIA writes the argument info into its assembly, and then cannot parse that of a kernel
    /// with no parameters, or with one whose name is not ASCII.
    fn do_without_arg_info(&mut self, error: &Error) -> Option<Fallback> {
        let is_ours = self.options.has_flag(BuildFlag::KernelArgInfo)
            && !self
                .builder
                .config
                .options
                .has_flag(BuildFlag::KernelArgInfo);
        let mut diagnostics = error.diagnostics().iter();
        let failed_in_back_end = diagnostics.any(|diagnostic| {
            diagnostic.severity() == Severity::Error && diagnostic.location().is_none()
        });
        if !(self.quirks().arg_info_can_fail && is_ours && failed_in_back_end) {
            return None;
        }
        self.options.remove_flag(BuildFlag::KernelArgInfo);
        Some(Fallback::NoArgInfo)
    }

    /// Says what the fallbacks that led to a program have cost.
    pub(super) fn note_fallbacks(&mut self) {
        for (_, fallback) in std::mem::take(&mut self.failures) {
            let note = match fallback {
                // The cache status has this one's reason.
                Fallback::DriverIncludes(_) => continue,
                Fallback::DefinesAsOptions => {
                    "a define clashes with a macro of the driver's, so the defines were passed as options"
                }
                Fallback::NoArgInfo => {
                    "the driver cannot build this program with argument info, so a launch checks only the number of its arguments"
                }
            };
            self.note(note.to_owned());
        }
    }
}

fn located_errors(error: &Error) -> impl Iterator<Item = &Diagnostic> {
    let diagnostics = error.diagnostics().iter();
    diagnostics.filter(|diagnostic| {
        diagnostic.severity() == Severity::Error && diagnostic.location().is_some()
    })
}
