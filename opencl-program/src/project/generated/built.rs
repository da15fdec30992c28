//! A program whose driver has confirmed what its generated module states.

use super::reportable::Reportable;
use crate::error::{Error, ErrorCode, ErrorKind, Result};
use crate::objects::info::{arg_info, program_info, work_group_info};
use crate::objects::{Device, Kernel, Program};
use crate::run::{Buffer, Queue};
use crate::text::{Claim, Claims, ReportedValue, Slots};
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

/// What a generated `Kernels` holds beside its kernels. `T` is its type parameters.
pub struct Built<T = ()>(Arc<Shared>, PhantomData<fn() -> T>);

struct Shared {
    program: Program,
    name: &'static str,
    /// The claims about the combination that it was built as.
    rows: Vec<Claim<&'static str>>,
    witness: Kernel,
    /// For each of the program's devices, what the witness has written there.
    slots: Vec<OnceLock<Slots>>,
}

/// The program is not what the Rust code describes, and no variant of a tuner's would be.
fn mismatch(summary: String) -> Error {
    Error::invalid(summary).ending_search()
}

impl<T> Built<T> {
    /// Makes sure that `program` has passed the checks of these claims. `types` are the values that
    /// its first axes must have.
    ///
    /// # Errors
    /// If it has not.
    pub fn new(program: Program, claims: &Claims<'static>, types: &[&str]) -> Result<Self> {
        let name = claims.program;
        let foreign = || {
            mismatch(format!(
                "{program} was not built from the `Kernels::builder` of `{name}`, as that is in this \
                 Rust code. `clprog build --typed` makes an archive that is"
            ))
        };
        let provenance = program.provenance().ok_or_else(foreign)?;
        let combination = claims.combination_of(&provenance.options);
        let combination = combination.map_err(|_| foreign())?;
        let witness = match program.kernel(&claims.witness(&combination)) {
            Err(error) if is_missing_kernel(&error) => Err(foreign()),
            other => other,
        }?;
        for (((axis, values), &chosen), wanted) in claims.axes.iter().zip(&combination.0).zip(types)
        {
            if values[chosen] != *wanted {
                return Err(mismatch(format!(
                    "{program} was built with `{axis}` as `{}`, and these kernels are for `{wanted}`",
                    values[chosen]
                )));
            }
        }
        let shared = Shared {
            slots: program.devices().iter().map(|_| OnceLock::new()).collect(),
            rows: claims.rows_for(&combination),
            program,
            name,
            witness,
        };
        for device in shared.witness.devices() {
            if group_size(&shared.witness, device)?[0] == Slots::GROUP_IF_UNCONFIRMED
                && let Some(failure) = shared.slots(device)?.failure(&shared.rows)
            {
                return Err(shared.changed(&failure));
            }
        }
        Ok(Self(Arc::new(shared), PhantomData))
    }

    /// The program itself.
    #[must_use]
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    /// Creates one of the claimed kernels. For one that this program may lack and does, it gives a
    /// stand-in whose launch says so.
    ///
    /// # Errors
    /// If it lacks any other, or has other parameter names or another group size than Rust.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let shared = &*self.0;
        let (only, when, parts) = self.claims_about(name);
        let found = match when {
            "0" => None,
            _ => find_kernel(&shared.program, name)?,
        };
        let Some(kernel) = found else {
            if only.is_empty() {
                return Err(shared.changed(&format!("{} has no kernel `{name}`", shared.program)));
            }
            let reason = format!("the kernel `{name}` exists only {only}");
            let stand_in = shared.program.kernel(shared.witness.name())?;
            return Ok(stand_in.refusing(name, reason));
        };
        if let Some(failure) = parameters_out_of_order(&kernel, parts) {
            return Err(shared.changed(&failure));
        }
        for part in parts {
            match *part {
                Claim::GroupSize { size } => shared.require_group_size(&kernel, size)?,
                Claim::Packed { name: parameter }
                    if !parameter.is_empty() && unpacks_structs(&shared.program) =>
                {
                    let reason = format!(
                        "this driver misreads a packed struct that is passed by value, as \
                         `{parameter}` of `{name}` is: pass it in a buffer"
                    );
                    return Ok(kernel.refusing(name, reason));
                }
                _ => {}
            }
        }
        Ok(kernel)
    }

    /// A kernel's `only` and `when`, and the rows that follow its own.
    pub(super) fn claims_about(&self, kernel: &str) -> (&str, &str, &[Claim<&'static str>]) {
        let found = Claim::declarations(&self.0.rows).find_map(|rows| match *rows {
            [
                Claim::Kernel {
                    name, only, when, ..
                },
                ref parts @ ..,
            ] if name == kernel => Some((only, when, parts)),
            _ => None,
        });
        found.unwrap_or_default()
    }

    /// A number as the program has it on `device`. The first call for a device runs a small kernel.
    ///
    /// # Errors
    /// If the program is not built for the device, or the number does not fit `V`.
    pub fn value<V: Reportable>(&self, device: &Device, name: &str) -> Result<V> {
        let value = self.0.slots(device)?.value(&self.0.rows, name);
        V::from_reported(value).ok_or_else(|| {
            let rust = std::any::type_name::<V>();
            let too_much = |value: &dyn fmt::Display| {
                format!("`{name}` is {value} here, which no `{rust}` can hold")
            };
            Error::invalid(match value {
                Some(ReportedValue::Integer(value)) => too_much(&value),
                Some(ReportedValue::Float(value)) => too_much(&value),
                Some(ReportedValue::Unknown) => {
                    format!("`{name}` is not known, since a define that was a number is now code")
                }
                None => format!("`{name}` is not defined on `{device}`"),
            })
        })
    }
}

impl Shared {
    fn slots(&self, device: &Device) -> Result<&Slots> {
        let kept = &self.slots[self.witness.device_index(device)?];
        if let Some(slots) = kept.get() {
            return Ok(slots);
        }
        let context = self.program.context();
        let queue = Queue::helper(context, device)?;
        let buffer = Buffer::from_slice(context, &vec![0_u64; Slots::count(&self.rows)])?;
        let size = group_size(&self.witness, device)?;
        // SAFETY: its name shows that our checks wrote the kernel for these very rows. So only its
        // first work-item writes, and only to that many slots. It evaluates a define only if the
        // compiler has folded that to a number.
        unsafe { queue.launch(&self.witness, size, &[&buffer]) }?;
        let slots = Slots(queue.read(&buffer)?);
        Ok(kept.get_or_init(|| slots))
    }

    fn require_group_size(&self, kernel: &Kernel, expected: &str) -> Result<()> {
        for device in kernel.devices() {
            let found = format!("{:?}", group_size(kernel, device)?);
            if found != expected {
                let name = kernel.name();
                let failure =
                    format!("`{name}` requires groups of {found}, and Rust has {expected}");
                return Err(self.changed(&failure));
            }
        }
        Ok(())
    }

    fn changed(&self, failure: &str) -> Error {
        mismatch(format!(
            "{failure}. If a define that was given at run time has changed that, add it under \
             `[programs.{}.varies]`",
            self.name
        ))
    }
}

/// Whether `kernel` can be launched, and is not a stand-in for one that the program lacks.
#[must_use]
pub fn is_there(kernel: &Kernel) -> bool {
    !kernel.refuses_launches()
}

/// The same as [`group_size`], for a kernel that may be missing or have none.
///
/// # Errors
/// If the kernel is not built for `device`.
pub fn group_size_if_any(kernel: &Kernel, device: &Device) -> Result<Option<[usize; 3]>> {
    let size = group_size(kernel, device)?;
    Ok(Some(size).filter(|size| is_there(kernel) && !size.contains(&0)))
}

/// A kernel's `reqd_work_group_size`, or zeros if it has none.
///
/// # Errors
/// If the kernel is not built for `device`.
pub fn group_size(kernel: &Kernel, device: &Device) -> Result<[usize; 3]> {
    kernel.work_group_info(device, work_group_info::CompileWorkGroupSize)
}

fn is_missing_kernel(error: &Error) -> bool {
    error.kind() == ErrorKind::InvalidInput || error.code() == Some(ErrorCode::INVALID_KERNEL_NAME)
}

fn unpacks_structs(program: &Program) -> bool {
    program.context().driver().quirks().unpacks_struct_arguments
}

/// `None` if the program has no kernel of that name.
fn find_kernel(program: &Program, name: &str) -> Result<Option<Kernel>> {
    program.kernel(name).map(Some).or_else(|_| {
        let names = program.info(program_info::KernelNames)?;
        let found = names.iter().find(|own| without_pocl_prefix(own) == name);
        found.map(|own| program.kernel(own)).transpose()
    })
}

/// PoCL's macros rename whatever is called as one of OpenCL C's functions, such as `step`.
fn without_pocl_prefix(name: &str) -> &str {
    name.strip_prefix("_cl_").unwrap_or(name)
}

/// The checks in the source cannot see that two parameters of one type have changed places.
fn parameters_out_of_order(kernel: &Kernel, parts: &[Claim<&str>]) -> Option<String> {
    let parameters = parts.iter().filter_map(|part| match *part {
        Claim::Parameter { name, c_type, .. } => Some((name, !c_type.is_empty())),
        _ => None,
    });
    let passed = parameters.clone().filter(|(_, is_there)| *is_there);
    for (index, (expected, _)) in (0..).zip(passed) {
        let found = kernel.arg_info(index, arg_info::Name).ok()?;
        let found = without_pocl_prefix(&found);
        if found != expected && parameters.clone().any(|(other, _)| other == found) {
            let name = kernel.name();
            return Some(format!(
                "the kernel `{name}` takes `{found}` where Rust passes `{expected}`"
            ));
        }
    }
    None
}

impl<T> Clone for Built<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0), PhantomData)
    }
}

impl<T> fmt::Debug for Built<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.program.fmt(f)
    }
}
