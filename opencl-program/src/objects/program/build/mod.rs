//! Building, compiling and linking. This file has the public calls to build and compile, and
//! [`steps`] has their steps.

mod headers;
mod line;
mod link;
mod notify;
mod pending;
mod rules;
mod steps;
mod turns;

pub use line::BuildLine;
pub use pending::PendingBuild;

use super::Program;
use crate::driver::on_large_stack;
use crate::error::Result;
use crate::objects::device::Device;
use crate::text::{BuildOptions, NamedText};
use line::PlaceInLine;
use notify::Listener;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    /// `clBuildProgram`, which makes an executable.
    Build,
    /// `clCompileProgram`, which makes an object to link.
    Compile,
}

/// The caller's arguments, in a form that can go to another thread.
struct BuildArguments {
    operation: Operation,
    /// `None` for all the program's.
    devices: Option<Vec<Device>>,
    options: BuildOptions,
    /// Only a compile has any.
    headers: Vec<NamedText>,
}

impl BuildArguments {
    fn new(
        operation: Operation,
        devices: Option<&[Device]>,
        options: &BuildOptions,
        headers: &[(&str, &str)],
    ) -> Self {
        let own = |&(name, text): &(&str, &str)| NamedText {
            name: name.to_owned(),
            text: text.into(),
        };
        Self {
            operation,
            devices: devices.map(<[Device]>::to_vec),
            options: options.clone(),
            headers: headers.iter().map(own).collect(),
        }
    }
}

impl Program {
    /// Compiles and links the program for `devices`, or for all its devices.
    ///
    /// # Errors
    /// [`Build`](crate::ErrorKind::Build) with each device's log, if the compiler rejects it. The
    /// call is refused while a kernel of the program is alive, and for a linked program. A second
    /// build is [`Unsupported`](crate::ErrorKind::Unsupported) where the driver would get it wrong.
    #[doc(alias = "clBuildProgram")]
    pub fn build(&self, devices: Option<&[Device]>, options: &BuildOptions) -> Result<()> {
        self.run_blocking(&BuildArguments::new(
            Operation::Build,
            devices,
            options,
            &[],
        ))
    }

    /// Starts a [`build`](Self::build) and returns at once. `on_done` runs exactly once, on another
    /// thread, with the build's true outcome, whatever the driver does with its callback. Builds of
    /// one program run in the order they were asked for.
    #[doc(alias = "pfn_notify")]
    pub fn build_async(
        &self,
        devices: Option<&[Device]>,
        options: &BuildOptions,
        on_done: impl FnOnce(&Result<Self>) + Send + 'static,
    ) -> PendingBuild {
        self.run_in_background(
            BuildArguments::new(Operation::Build, devices, options, &[]),
            on_done,
        )
    }

    /// Compiles the program to an object for [`link`](Self::link).
    ///
    /// `headers` are pairs of a name for `#include` and its text. Of two with one name the first
    /// counts.
    ///
    /// # Errors
    /// As for [`build`](Self::build). Also before OpenCL 1.2, for a program from binaries, for a
    /// header name that is absolute or has `..`, and if a file would take a header's place on this
    /// driver.
    #[doc(alias = "clCompileProgram")]
    pub fn compile(
        &self,
        devices: Option<&[Device]>,
        options: &BuildOptions,
        headers: &[(&str, &str)],
    ) -> Result<()> {
        self.run_blocking(&BuildArguments::new(
            Operation::Compile,
            devices,
            options,
            headers,
        ))
    }

    /// Starts a [`compile`](Self::compile), as [`build_async`](Self::build_async) starts a build.
    pub fn compile_async(
        &self,
        devices: Option<&[Device]>,
        options: &BuildOptions,
        headers: &[(&str, &str)],
        on_done: impl FnOnce(&Result<Self>) + Send + 'static,
    ) -> PendingBuild {
        self.run_in_background(
            BuildArguments::new(Operation::Compile, devices, options, headers),
            on_done,
        )
    }

    fn run_blocking(&self, arguments: &BuildArguments) -> Result<()> {
        on_large_stack(|| self.run_steps(&mut self.lock_state(), arguments, None))
    }

    fn run_in_background(
        &self,
        arguments: BuildArguments,
        on_done: impl FnOnce(&Result<Self>) + Send + 'static,
    ) -> PendingBuild {
        let place = PlaceInLine::take(self);
        let work = move || {
            let program = place.wait_for_turn();
            // Not `lock_state`, which would wait for this very build.
            let mut state = program.0.state.lock();
            program.run_steps(&mut state, &arguments, Some(&Listener::new()))?;
            Ok(program.clone())
        };
        PendingBuild::spawn(work, on_done)
    }
}
