//! Getting a program's binaries.

use crate::driver::handle::check_status;
use crate::objects::info::ProgramInfo;
use crate::objects::program::build::in_driver;
use crate::objects::program::state::{Stage, State};
use crate::objects::program::{Program, query};
use crate::objects::{Device, on_large_stack};
use crate::{Error, ErrorKind, Result};
use std::ops::Range;
use std::ptr;

/// For each entry of the driver's arrays: its size, and the index of its device if that is built.
type Layout = Vec<(usize, Option<usize>)>;

impl Program {
    /// The binary of each device that it is built, compiled or linked for.
    ///
    /// On PoCL this compiles every kernel to machine code, which costs several times the build.
    ///
    /// # Errors
    /// If there is none, or the driver fails.
    #[doc(alias = "CL_PROGRAM_BINARIES")]
    pub fn binaries(&self) -> Result<Vec<(Device, Vec<u8>)>> {
        let mut binaries: Vec<_> = self
            .devices()
            .iter()
            .cloned()
            .zip(self.all_binaries()?)
            .collect();
        binaries.retain(|(_, binary)| !binary.is_empty());
        if binaries.is_empty() {
            return Err(Error::invalid(format!(
                "{self} has no binary: it is not built, or its driver gives none"
            )));
        }
        Ok(binaries)
    }

    /// Copies the binaries into one buffer for each of [`devices`](Self::devices), and returns their
    /// lengths. [`program_info::BinarySizes`](crate::program_info::BinarySizes) tells the room they need.
    ///
    /// # Errors
    /// If the buffers are too few, too many or too small. Nothing is written then.
    pub fn binaries_into(&self, buffers: &mut [&mut [u8]]) -> Result<Vec<usize>> {
        let binaries = self.all_binaries()?;
        let needed: Vec<usize> = binaries.iter().map(Vec::len).collect();
        let given: Vec<usize> = buffers.iter().map(|buffer| buffer.len()).collect();
        if given.len() != needed.len()
            || given
                .iter()
                .zip(&needed)
                .any(|(given, needed)| given < needed)
        {
            return Err(Error::invalid(format!(
                "the binaries need buffers of {needed:?} bytes, not {given:?}"
            )));
        }
        for (buffer, binary) in buffers.iter_mut().zip(&binaries) {
            buffer[..binary.len()].copy_from_slice(binary);
        }
        Ok(needed)
    }

    /// Copies the binaries end to end into `buffer`, and returns where that of each of
    /// [`devices`](Self::devices) lies.
    ///
    /// # Errors
    /// If the buffer is too small. Nothing is written then.
    pub fn binaries_into_packed(&self, buffer: &mut [u8]) -> Result<Vec<Range<usize>>> {
        let binaries = self.all_binaries()?;
        let needed: usize = binaries.iter().map(Vec::len).sum();
        if buffer.len() < needed {
            return Err(Error::invalid(format!(
                "the binaries need {needed} bytes, not {}",
                buffer.len()
            )));
        }
        let mut end = 0;
        let place = |binary: &Vec<u8>| {
            let range = end..end + binary.len();
            buffer[range.clone()].copy_from_slice(binary);
            end = range.end;
            range
        };
        Ok(binaries.iter().map(place).collect())
    }

    pub(crate) fn all_binary_sizes(&self) -> Result<Vec<usize>> {
        on_large_stack(|| {
            let mut sizes = vec![0; self.devices().len()];
            for (size, device) in self.layout(&self.settled())? {
                device.into_iter().for_each(|device| sizes[device] = size);
            }
            Ok(sizes)
        })
    }

    /// One for each device, empty where there is none.
    pub(crate) fn all_binaries(&self) -> Result<Vec<Vec<u8>>> {
        on_large_stack(|| {
            let state = self.settled();
            // One turn in the driver for both calls: on Oclgrind a binary grows when a kernel runs.
            self.platform().call(|api| {
                let mut binaries = vec![Vec::new(); self.devices().len()];
                // PoCL crashes unless it is asked for the sizes first.
                let layout = self.layout(&state)?;
                if layout.iter().all(|&(size, _)| size == 0) {
                    return Ok(binaries);
                }
                // Most drivers crash on a null entry, so each gets a buffer, whatever its size.
                let sizes =
                    (0..binaries.len()).map(|entry| layout.get(entry).map_or(0, |&(size, _)| size));
                let buffers = sizes.map(|size| {
                    bytemuck::try_zeroed_vec(size.saturating_add(1)).map_err(|()| absurd(size))
                });
                let mut buffers = buffers.collect::<Result<Vec<Vec<u8>>>>()?;
                let mut pointers: Vec<*mut u8> = buffers
                    .iter_mut()
                    .map(|buffer| buffer.as_mut_ptr())
                    .collect();
                let (name, room) = (ProgramInfo::Binaries.to_raw(), size_of_val(&pointers[..]));
                let _in_driver = in_driver()?;
                // SAFETY: each pointer has room for the size just reported, and the lock keeps builds out.
                let status = unsafe {
                    api.clGetProgramInfo(
                        self.as_raw(),
                        name,
                        room,
                        pointers.as_mut_ptr().cast(),
                        ptr::null_mut(),
                    )
                };
                check_status("clGetProgramInfo(CL_PROGRAM_BINARIES)", status)?;
                for (mut buffer, (size, device)) in buffers.into_iter().zip(layout) {
                    if let Some(device) = device {
                        buffer.truncate(size);
                        binaries[device] = buffer;
                    }
                }
                Ok(binaries)
            })
        })
    }

    fn layout(&self, state: &State) -> Result<Layout> {
        let stages = self.stages(state)?;
        let built: Vec<usize> = (0..stages.len())
            .filter(|&i| matches!(stages[i], Stage::Linkable | Stage::Executable))
            .collect();
        // Rusticl crashes when asked for the binaries of a program that is not built.
        if built.is_empty() {
            return Ok(Vec::new());
        }
        let _in_driver = in_driver()?;
        let sizes: Vec<usize> = query::info(&self.0.handle, ProgramInfo::BinarySizes)?;
        if sizes.len() == stages.len() {
            Ok(sizes
                .into_iter()
                .enumerate()
                .map(|(i, size)| (size, built.contains(&i).then_some(i)))
                .collect())
        } else if sizes.len() == built.len() {
            // PoCL 3.1 lists only the devices of the last build.
            Ok(sizes.into_iter().zip(built.into_iter().map(Some)).collect())
        } else {
            let message = format!(
                "the driver gave {} binary sizes for {} devices",
                sizes.len(),
                stages.len()
            );
            Err(Error::new(ErrorKind::Driver, message))
        }
    }
}

fn absurd(size: usize) -> Error {
    Error::new(
        ErrorKind::Driver,
        format!("the driver reports a binary of {size} bytes, which does not fit in memory"),
    )
}
