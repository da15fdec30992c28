//! What a builder has the driver compile, in its own process or in a worker.

use super::bitcode;
use super::{DeviceBinary, Program};
use crate::error::{ErrorCode, Result};
use crate::objects::context::Context;
use crate::objects::device::Device;
use crate::objects::info::build_info;
use crate::text::{BuildOptions, Listing};
use std::borrow::Cow;

/// What a program is made from.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum CodeKind {
    /// OpenCL C that is ready for the driver.
    Text,
    Spirv,
}

/// All that decides one program.
pub struct Compilation<'a> {
    context: &'a Context,
    devices: &'a [Device],
    kind: CodeKind,
    code: Cow<'a, [u8]>,
    options: &'a BuildOptions,
}

/// A built program.
pub struct Compiled {
    pub program: Program,
    /// On PoCL, each device's bitcode, if the program was made from that.
    pub bitcode: Option<Vec<DeviceBinary>>,
}

impl Compiled {
    /// What another process can make the same program from, for each device.
    pub fn take_binaries(&mut self) -> Result<Vec<DeviceBinary>> {
        match self.bitcode.take() {
            Some(bitcode) => Ok(bitcode),
            None => DeviceBinary::all_of(&self.program),
        }
    }
}

impl<'a> Compilation<'a> {
    /// # Safety
    /// If `code` is SPIR-V, it is well-formed.
    pub unsafe fn new(
        context: &'a Context,
        devices: &'a [Device],
        (kind, code): (CodeKind, Cow<'a, [u8]>),
        options: &'a BuildOptions,
    ) -> Self {
        Self {
            context,
            devices,
            kind,
            code,
            options,
        }
    }

    pub fn code(&self) -> (CodeKind, &[u8]) {
        (self.kind, &self.code)
    }

    /// Builds it as C would.
    pub fn build(&self) -> Result<Compiled> {
        let program = self.create_program()?;
        program.build(Some(self.devices), self.options)?;
        Ok(Compiled {
            program,
            bitcode: None,
        })
    }

    /// Builds it in the way that makes its binaries cheapest to have.
    pub fn build_for_saving(&self) -> Result<Compiled> {
        if self.devices.iter().all(Device::takes_bitcode) {
            match self.build_by_bitcode() {
                Ok(Some(compiled)) => return Ok(compiled),
                // The compiler's verdict on the source would only repeat.
                Err(error) if error.code() == Some(ErrorCode::COMPILE_PROGRAM_FAILURE) => {
                    return Err(error.into_build_failure());
                }
                // A plain build gives the error of a failed link, or else the program.
                Ok(None) | Err(_) => {}
            }
        }
        self.build()
    }

    /// The program is made from the bitcode here too, and not from the object. PoCL then keeps the
    /// code that it compiles at each kernel's launch where a later start looks for it.
    fn build_by_bitcode(&self) -> Result<Option<Compiled>> {
        let object = self.create_program()?;
        object.compile(Some(self.devices), self.options, &[])?;
        let mut binaries = Vec::new();
        for (device, binary) in object.binaries()? {
            let Some(code) = bitcode::cut_from(&binary) else {
                return Ok(None);
            };
            binaries.push(DeviceBinary {
                identity: device.identity()?,
                code: code.to_vec(),
                log: object.build_info(&device, build_info::Log)?,
                kernels: Vec::new(),
            });
        }
        // It holds as much memory as the program will.
        drop(object);
        if binaries.len() != self.devices.len() {
            return Ok(None);
        }
        let each: Vec<_> = binaries.iter().collect();
        // SAFETY: each is a whole file that the driver has just written, of a kind that it takes.
        let program =
            unsafe { DeviceBinary::load(self.context, self.devices, &each, self.options) }?;
        Ok(Some(Compiled {
            program,
            bitcode: Some(binaries),
        }))
    }

    fn create_program(&self) -> Result<Program> {
        if self.kind == CodeKind::Spirv {
            // SAFETY: the caller of `new` vouches for the module.
            return unsafe { Program::from_il(self.context, &self.code) };
        }
        if !self.context.driver().quirks().quotes_source_at_run_time {
            return Program::from_text(self.context, &self.code);
        }
        let (text, listing) = Listing::prepend_to(&self.code);
        let program = Program::from_text(self.context, &text)?;
        program.0.state.lock().listing = listing;
        Ok(program)
    }
}
