//! The broad kinds of failure.

/// What sort of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No OpenCL library could be opened.
    NoLibrary,
    /// The library found no driver.
    NoPlatform,
    /// There is no device, or none that matches.
    NoDevice,
    /// A driver call failed, or gave an answer that cannot be right.
    Driver,
    /// The platform or device lacks the feature. The call did not reach the driver.
    Unsupported,
    /// An argument or the object's state rules the call out. It did not reach the driver.
    InvalidInput,
    /// A source or header is missing, unreadable, malformed or too large.
    Source,
    /// The compiler or linker rejected the program.
    Build,
    /// An archive is damaged, too new, or has nothing for the device.
    Archive,
    /// The operating system refused something, such as writing a file.
    Io,
    /// A worker process could not be started or understood.
    Worker,
    /// The compiler ended its worker process.
    Crashed,
    /// The compiler passed its worker's time limit.
    TimedOut,
    /// A tuner's closure has [rejected](crate::tune::Trial::reject) what a variant computed.
    WrongResult,
    /// A tuner has had to skip every variant.
    NoVariant,
    /// A tuner's closure has [ended the search](crate::tune::Trial::abort).
    Aborted,
}
