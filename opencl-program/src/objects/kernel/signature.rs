//! What is known of a kernel's parameters, from the driver or from beside a saved binary.

use crate::Result;
use crate::objects::info::{
    AccessQualifier, AddressQualifier, TypeQualifiers, arg_info, program_info,
};
use crate::objects::{ErrorCode, Kernel, Program};

/// A kernel's name and parameters, kept beside a binary that would lose them.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct KernelSignature {
    pub name: String,
    /// `None` if the driver gave none, or gives them from the binary.
    pub parameters: Option<Vec<Parameter>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Parameter {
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
        if self.platform().quirks().binary_needs_no_kernels {
            let names = self.info(program_info::KernelNames)?;
            return Ok(names
                .into_iter()
                .map(|name| KernelSignature {
                    name,
                    parameters: None,
                })
                .collect());
        }
        let signature = |kernel: Kernel| {
            Ok(KernelSignature {
                parameters: kernel.parameters()?,
                name: kernel.name().to_owned(),
            })
        };
        self.kernels()?.into_iter().map(signature).collect()
    }
}

impl Kernel {
    /// `None` if the driver has no information.
    pub(crate) fn parameters(&self) -> Result<Option<Vec<Parameter>>> {
        let parameter = |index| {
            Ok(Parameter {
                name: self.arg_info(index, arg_info::Name)?,
                type_name: self.arg_info(index, arg_info::TypeName)?,
                address: self.arg_info(index, arg_info::AddressQualifier)?,
                access: self.arg_info(index, arg_info::AccessQualifier)?,
                qualifiers: self.arg_info(index, arg_info::TypeQualifier)?,
            })
        };
        match (0..self.parameter_count()?)
            .map(parameter)
            .collect::<Result<_>>()
        {
            Err(error) if error.code() == Some(ErrorCode::KERNEL_ARG_INFO_NOT_AVAILABLE) => {
                Ok(None)
            }
            Err(error) if error.kind() == crate::ErrorKind::Unsupported => Ok(None),
            parameters => parameters.map(Some),
        }
    }

    pub(crate) fn saved_parameter(&self, index: u32) -> Option<Parameter> {
        let report = self.program().report()?;
        let signature = report
            .kernels
            .iter()
            .find(|signature| signature.name == self.name())?;
        signature.parameters.as_ref()?.get(index as usize).cloned()
    }
}
