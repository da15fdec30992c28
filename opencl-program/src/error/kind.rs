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
    /// Generating Rust needs libclang, and there is none that works.
    NoLibclang,
    /// A driver call failed in a way that has no kind of its own, or gave an answer that cannot be
    /// right.
    Driver,
    /// The platform or device lacks the feature. The call did not reach the driver.
    Unsupported,
    /// An argument or the object's state rules the call out, in a way that has no kind of its own.
    /// The call did not reach the driver.
    InvalidInput,
    /// A launch has too few or too many arguments, or one that its parameter does not take.
    /// [`Error::kernel`](crate::Error::kernel) and
    /// [`Error::parameter_index`](crate::Error::parameter_index) say which.
    KernelArgument,
    /// A launch's size, group size or offset does not suit the kernel or the device.
    WorkSize,
    /// A buffer, image, sampler, event, kernel, program or device is of another context.
    WrongContext,
    /// The device has no room for a buffer or image. Some drivers say so only at its first use.
    OutOfDeviceMemory,
    /// The driver has no room for a [`HostBuffer`](crate::HostBuffer). A `Vec` may still do.
    OutOfPinnedMemory,
    /// A command, launch or mapping needs bytes that are [mapped](crate::Queue::map).
    Mapped,
    /// A kernel has faulted on the device, as by writing far outside its buffers. The context is
    /// lost, and so is all that was made from it. Only some drivers survive that, and tell.
    KernelFault,
    /// Under `OPENCL_PROGRAM_CHECK`, a kernel has written outside a buffer or to a read-only one,
    /// or Oclgrind has reported it. [`Error::kernel`](crate::Error::kernel),
    /// [`parameter_index`](crate::Error::parameter_index), [`element`](crate::Error::element) and
    /// [`launched_at`](crate::Error::launched_at) say where.
    CheckFailed,
    /// A manifest has a mistake or lacks the program, or none was found.
    Manifest,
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
    /// A tuner's closure has [aborted the search](crate::tune::Trial::abort), or it was stopped
    /// before any variant had worked.
    Aborted,
}
