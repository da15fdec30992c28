//! A kernel whose parameters differ between a family's programs.

use super::built::Built;
use crate::error::{Error, ErrorKind, Result};
use crate::objects::Kernel;
use crate::run::{KernelArg, LaunchBuilder, NullBuffer, Queue, WorkSize};
use crate::text::Claim;
use std::sync::Arc;

/// It is given an argument or `None` for each parameter that any of them has.
#[derive(Debug, Clone)]
pub struct Varying {
    /// The kernel itself.
    pub kernel: Kernel,
    parameters: Arc<[Parameter]>,
}

#[derive(Debug)]
struct Parameter {
    name: &'static str,
    /// Whether this program has it.
    is_there: bool,
    /// Which programs have it, in words.
    only: &'static str,
}

impl Varying {
    /// Creates one of the claimed kernels.
    ///
    /// # Errors
    /// As for [`Built::kernel`].
    pub fn new<T>(program: &Built<T>, name: &str) -> Result<Self> {
        let (_, _, parts) = program.claims_about(name);
        let parameters = parts.iter().filter_map(|part| match *part {
            Claim::Parameter { name, c_type, only } => Some(Parameter {
                name,
                is_there: !c_type.is_empty(),
                only,
            }),
            _ => None,
        });
        Ok(Self {
            kernel: program.kernel(name)?,
            parameters: parameters.collect(),
        })
    }

    /// Queues the kernel with those arguments that are there.
    ///
    /// # Safety
    /// The rules of [`Queue::launch`] hold.
    ///
    /// # Errors
    /// If those are not the ones that this program has, or as for [`Queue::launch`].
    #[inline]
    #[track_caller]
    pub unsafe fn launch<const N: usize>(
        &self,
        queue: &Queue,
        size: impl Into<WorkSize>,
        arguments: [Option<&dyn KernelArg>; N],
    ) -> Result<()> {
        let (arguments, count) = self.without_gaps(arguments).map_err(|refusal| refusal())?;
        // SAFETY: the contract is the same.
        unsafe { queue.launch(&self.kernel, size, &arguments[..count]) }
    }

    /// The builder of that launch, whose errors come when it launches.
    pub fn launch_builder<'a, const N: usize>(
        &'a self,
        queue: &'a Queue,
        size: impl Into<WorkSize>,
        arguments: [Option<&'a dyn KernelArg>; N],
    ) -> LaunchBuilder<'a> {
        let launch = queue.launch_builder(&self.kernel, size);
        match self.without_gaps(arguments) {
            Ok((arguments, count)) => launch.args(&arguments[..count]),
            Err(refusal) => launch.refusing(refusal),
        }
    }

    /// The arguments that are there, at the start of an array, and their number.
    #[inline]
    fn without_gaps<'a, const N: usize>(
        &self,
        arguments: [Option<&'a dyn KernelArg>; N],
    ) -> Result<([&'a dyn KernelArg; N], usize), impl Fn() -> Error + use<N>> {
        let mut passed: [&dyn KernelArg; N] = [&NullBuffer; N];
        let mut count = 0;
        for (argument, parameter) in arguments.into_iter().zip(&*self.parameters) {
            // A stand-in's launch has a better reason to give.
            if argument.is_some() != parameter.is_there && !self.kernel.refuses_launches() {
                return Err(self.refusal(parameter, count));
            }
            if let Some(argument) = argument {
                passed[count] = argument;
                count += 1;
            }
        }
        Ok((passed, count))
    }

    /// It gives a function that makes the error, since a builder may be launched many times.
    #[cold]
    fn refusal(&self, parameter: &Parameter, index: usize) -> impl Fn() -> Error + use<> {
        let Parameter { name, only, .. } = *parameter;
        let kernel = self.kernel.name().to_owned();
        let advice = if parameter.is_there { "Some" } else { "None" };
        move || {
            let summary = format!(
                "`{kernel}` takes `{name}` only {only}. As this program was built, pass `{advice}`"
            );
            let error = Error::new(ErrorKind::KernelArgument, summary);
            error.in_kernel(&kernel).at_parameter(index as u32, name)
        }
    }
}
