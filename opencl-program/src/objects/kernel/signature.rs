//! A kernel's parameters as the driver describes them.

use super::Kernel;
use crate::error::{Error, ErrorCode, ErrorKind, Result};
use crate::objects::info::{
    AccessQualifier, AddressQualifier, TypeQualifiers, arg_info, program_info,
};
use crate::objects::program::Program;

/// A kernel's name and parameters, kept beside a binary that would lose them.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct KernelSignature {
    pub name: String,
    /// `None` if the driver gave none, or gives them from the binary.
    pub parameters: Option<Vec<Parameter>>,
}

/// The answers to all the [`arg_info`] queries.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Parameter {
    /// It is empty if the driver knows only the rest.
    pub name: String,
    pub type_name: String,
    pub address: AddressQualifier,
    pub access: AccessQualifier,
    pub qualifiers: TypeQualifiers,
}

impl Program {
    /// What a saved binary needs beside it. Creating the kernels also completes the binary on
    /// drivers that compile only then, such as Mali.
    pub(crate) fn signatures(&self) -> Result<Vec<KernelSignature>> {
        if self.driver().quirks().binary_needs_no_kernels {
            let names = self.info(program_info::KernelNames)?;
            return Ok(names
                .into_iter()
                .map(|name| KernelSignature {
                    name,
                    parameters: None,
                })
                .collect());
        }
        self.kernels()?
            .into_iter()
            .map(Kernel::into_signature)
            .collect()
    }
}

impl Kernel {
    fn into_signature(self) -> Result<KernelSignature> {
        Ok(KernelSignature {
            name: self.name().to_owned(),
            parameters: self.parameters()?,
        })
    }

    /// `None` if the driver has no information.
    pub(super) fn parameters(&self) -> Result<Option<Vec<Parameter>>> {
        let indices = 0..self.parameter_count()?;
        match indices.map(|index| self.parameter(index)).collect() {
            Ok(parameters) => Ok(Some(parameters)),
            Err(error) if means_no_arg_info(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn parameter(&self, index: u32) -> Result<Parameter> {
        // A SPIR-V module may have its parameters' types, and not their names.
        let name = match self.arg_info(index, arg_info::Name) {
            Err(error) if means_no_arg_info(&error) => String::new(),
            name => name?,
        };
        Ok(Parameter {
            name,
            type_name: self.arg_info(index, arg_info::TypeName)?,
            address: self.arg_info(index, arg_info::AddressQualifier)?,
            access: self.arg_info(index, arg_info::AccessQualifier)?,
            qualifiers: self.arg_info(index, arg_info::TypeQualifier)?,
        })
    }

    /// The parameter as it was when the program was compiled, if a builder has kept that.
    pub(super) fn saved_parameter(&self, index: u32) -> Option<Parameter> {
        let provenance = self.program().provenance()?;
        let signature = provenance
            .kernels
            .iter()
            .find(|signature| signature.name == self.name())?;
        signature.parameters.as_ref()?.get(index as usize).cloned()
    }
}

fn means_no_arg_info(error: &Error) -> bool {
    error.code() == Some(ErrorCode::KERNEL_ARG_INFO_NOT_AVAILABLE)
        || error.kind() == ErrorKind::Unsupported
}
