//! Getting a program's binaries.

use super::Program;
use super::query::read_program_info;
use super::state::BuildState;
use crate::driver::exit::InDriver;
use crate::driver::on_large_stack;
use crate::error::{Error, ErrorKind, Result, check_status};
use crate::objects::device::Device;
use crate::objects::info::ProgramInfo;
use opencl_sys::Api;
use std::ops::Range;
use std::{iter, ptr};

/// One entry of the driver's arrays of binary sizes and binaries.
struct Entry {
    size: usize,
    /// Which of the program's built devices it is for. On PoCL, sub-devices share an entry.
    device_indices: Vec<usize>,
}

impl Program {
    /// The binary of each device that it is built, compiled or linked for.
    ///
    /// On PoCL this compiles every kernel to machine code, which costs several times the build.
    ///
    /// # Errors
    /// If there is none, or the driver fails.
    #[doc(alias = "CL_PROGRAM_BINARIES")]
    pub fn binaries(&self) -> Result<Vec<(Device, Vec<u8>)>> {
        let devices = self.devices().iter().cloned();
        let mut binaries: Vec<_> = devices.zip(self.binary_of_each_device()?).collect();
        binaries.retain(|(_, binary)| !binary.is_empty());
        if binaries.is_empty() {
            return Err(Error::invalid(format!(
                "{self} has no binary: it is not built, or its driver gives none"
            )));
        }
        Ok(binaries)
    }

    /// Copies the binaries into one buffer for each of [`devices`](Self::devices), and returns
    /// their lengths. [`program_info::BinarySizes`](crate::program_info::BinarySizes) tells the
    /// room they need.
    ///
    /// # Errors
    /// If the buffers are too few, too many or too small. Nothing is written then.
    pub fn binaries_into(&self, buffers: &mut [&mut [u8]]) -> Result<Vec<usize>> {
        let binaries = self.binary_of_each_device()?;
        let needed: Vec<usize> = binaries.iter().map(Vec::len).collect();
        let given: Vec<usize> = buffers.iter().map(|buffer| buffer.len()).collect();
        let any_too_small = given
            .iter()
            .zip(&needed)
            .any(|(given, needed)| given < needed);
        if given.len() != needed.len() || any_too_small {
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
        let binaries = self.binary_of_each_device()?;
        let needed: usize = binaries.iter().map(Vec::len).sum();
        if buffer.len() < needed {
            return Err(Error::invalid(format!(
                "the binaries need {needed} bytes, not {}",
                buffer.len()
            )));
        }
        let mut ranges = Vec::new();
        let mut start = 0;
        for binary in &binaries {
            let end = start + binary.len();
            buffer[start..end].copy_from_slice(binary);
            ranges.push(start..end);
            start = end;
        }
        Ok(ranges)
    }

    /// One for each device, 0 where there is none.
    pub(super) fn binary_size_of_each_device(&self) -> Result<Vec<usize>> {
        let entries = self.ask_about_binaries(Self::binary_entries)?;
        let mut sizes = vec![0; self.devices().len()];
        for Entry {
            size,
            device_indices,
        } in entries
        {
            for index in device_indices {
                sizes[index] = size;
            }
        }
        Ok(sizes)
    }

    /// One for each device, empty where there is none.
    pub(super) fn binary_of_each_device(&self) -> Result<Vec<Vec<u8>>> {
        self.ask_about_binaries(Self::read_binaries)
    }

    fn ask_about_binaries<T: Send>(&self, ask: fn(&Self, &BuildState) -> Result<T>) -> Result<T> {
        on_large_stack(|| {
            let state = self.lock_state();
            let _in_driver = InDriver::enter()?;
            // PoCL compiles every kernel for a binary.
            if self.driver().quirks().max_kernel_name_bytes < usize::MAX {
                for name in self.kernel_names(&state).unwrap_or_default() {
                    self.check_kernel_name(&name)?;
                }
            }
            match self.stand_in_for_binaries(&state)? {
                Some(twin) => ask(&twin, &twin.0.state.lock()),
                None => ask(self, &state),
            }
        })
    }

    pub(super) fn read_binaries(&self, state: &BuildState) -> Result<Vec<Vec<u8>>> {
        // One turn in the driver for the sizes and the binaries: on Oclgrind a binary grows when a
        // kernel runs.
        self.driver()
            .call(|api| self.read_binaries_in_turn(api, state))
    }

    fn read_binaries_in_turn(&self, api: &Api, state: &BuildState) -> Result<Vec<Vec<u8>>> {
        let device_count = self.devices().len();
        let mut binaries = vec![Vec::new(); device_count];
        // PoCL crashes unless it is asked for the sizes first.
        let entries = self.binary_entries(state)?;
        if entries.iter().all(|entry| entry.size == 0) {
            return Ok(binaries);
        }

        // Most drivers crash on a null pointer in the array, so every device gets a buffer.
        let mut buffers = Vec::new();
        for index in 0..device_count.max(entries.len()) {
            buffers.push(buffer_for(
                entries.get(index).map_or(0, |entry| entry.size),
            )?);
        }
        let mut pointers: Vec<*mut u8> = buffers.iter_mut().map(Vec::as_mut_ptr).collect();
        // SAFETY: each pointer has room for the size just reported, and the lock keeps builds out.
        let status = unsafe {
            api.clGetProgramInfo(
                self.as_raw(),
                ProgramInfo::Binaries.to_raw(),
                size_of_val(pointers.as_slice()),
                pointers.as_mut_ptr().cast(),
                ptr::null_mut(),
            )
        };
        check_status("clGetProgramInfo(CL_PROGRAM_BINARIES)", status)?;

        for (mut buffer, entry) in buffers.into_iter().zip(entries) {
            buffer.truncate(entry.size);
            let copies = iter::repeat_n(buffer, entry.device_indices.len());
            for (index, copy) in entry.device_indices.into_iter().zip(copies) {
                binaries[index] = copy;
            }
        }
        Ok(binaries)
    }

    /// Asks for the sizes, and works out which device each is for.
    fn binary_entries(&self, state: &BuildState) -> Result<Vec<Entry>> {
        let stages = self.stages(state)?;
        let built: Vec<usize> = (0..stages.len())
            .filter(|&index| stages[index].has_binary())
            .collect();
        // Rusticl crashes when asked for the binaries of a program that is not built.
        if built.is_empty() {
            return Ok(Vec::new());
        }
        let sizes: Vec<usize> = read_program_info(&self.0.handle, ProgramInfo::BinarySizes)?;
        let listed = self.devices_in_drivers_order(&built, sizes.len())?;
        let unpaired = |count| {
            let message = format!(
                "the driver gave {count} binary sizes for {} devices",
                stages.len()
            );
            Error::new(ErrorKind::Driver, message)
        };
        if listed.len() != sizes.len() {
            return Err(unpaired(sizes.len()));
        }
        let mut entries: Vec<_> = sizes
            .into_iter()
            .map(|size| Entry {
                size,
                device_indices: Vec::new(),
            })
            .collect();
        for index in built {
            let device = &self.devices()[index];
            // PoCL lists a sub-device's parent in its place.
            let position = device
                .with_ancestors()
                .find_map(|own| listed.iter().position(|other| *other == own));
            entries[position.ok_or_else(|| unpaired(listed.len()))?]
                .device_indices
                .push(index);
        }
        Ok(entries)
    }

    /// The devices that the driver's `count` binaries are for. On AMD their order is not the
    /// context's.
    fn devices_in_drivers_order(&self, built: &[usize], count: usize) -> Result<Vec<Device>> {
        if self.devices().len() == 1 {
            return Ok(self.devices().to_vec());
        }
        let listed: Vec<Device> = read_program_info(&self.0.handle, ProgramInfo::Devices)?;
        if listed.len() == count {
            return Ok(listed);
        }
        // PoCL 3.1 has binaries only for the devices of the last build.
        Ok(built
            .iter()
            .map(|&index| self.devices()[index].clone())
            .collect())
    }
}

/// It has one byte more than `size`, so that it is real memory even for a size of 0.
fn buffer_for(size: usize) -> Result<Vec<u8>> {
    bytemuck::try_zeroed_vec(size.saturating_add(1)).map_err(|()| {
        let message =
            format!("the driver reports a binary of {size} bytes, which does not fit in memory");
        Error::new(ErrorKind::Driver, message)
    })
}
