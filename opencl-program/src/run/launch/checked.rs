//! A launch under `OPENCL_PROGRAM_CHECK`. It is waited for, and fails if it went astray.

use super::argument::Argument;
use super::enqueue::{LAUNCH_FUNCTION, Launch};
use super::set_argument::Slot;
use crate::driver::crash::LastWords;
use crate::driver::locks::{Lock, LockRank};
use crate::driver::oclgrind::{self, Reports};
use crate::error::{Error, ErrorKind, Result};
use crate::objects::info::{AccessQualifier, MemFlags};
use crate::objects::{ParameterKind, ParameterType, Position};
use crate::run::event::Event;
use crate::run::memory::{Damage, Memory, Watch};
use crate::run::queue::Queue;
use crate::text::printable;
use std::ptr;

/// Checked launches run one at a time, so that each crash or report has one kernel to blame.
static RUNNING: Lock<()> = Lock::new(LockRank::CheckedLaunch, ());

/// A buffer among a launch's arguments.
struct BufferArgument<'a> {
    slot: Slot<'a>,
    memory: &'a Memory,
    element_bytes: usize,
}

impl Queue {
    /// # Safety
    /// As for [`submit`](Self::submit).
    #[cold]
    pub(super) unsafe fn submit_checked(&self, launch: &Launch<'_>) -> Result<()> {
        let in_kernel = |error: Error| error.in_kernel(launch.kernel.name());
        let (_, _, parameters) = self.check_launch(launch).map_err(in_kernel)?;
        let buffers = self.buffers_among(launch, parameters);
        let to_watch = buffers
            .iter()
            .map(|buffer| (buffer.memory, !buffer.slot.parameter.is_const));
        let mut to_watch = Vec::from_iter(to_watch);
        to_watch.extend(self.mirrored_images_among(launch, parameters));
        if self.context().reports_faults() {
            to_watch.clear();
        }
        // All that the launch follows ends first, so that no fault of that is taken for its own.
        launch.wait_list.wait_on_host()?;
        self.finish()?;

        let _alone = RUNNING.lock();
        let watch = Watch::begin(self, &to_watch)?;
        let _last_words = self.device().is_cpu().then(|| {
            let text = format!(
                "opencl-program: the process has crashed while {}",
                what_ran(launch, &buffers)
            );
            LastWords::new(&printable(&text))
        });
        let mut raw = ptr::null_mut();
        let with_event = Launch {
            event: &raw mut raw,
            ..*launch
        };
        let (outcome, reports) = oclgrind::reports_during(|| {
            // SAFETY: the contract is the same, and the place for the event is writable.
            unsafe { self.submit_unchecked(&with_event) }.map(|()| watch.end())
        });
        let outcome = outcome?;
        // SAFETY: the driver has just given this event.
        let event = unsafe { Event::adopt(self, LAUNCH_FUNCTION, raw, Position::UNKNOWN) }?;
        // On PoCL only the event tells of a kernel that could not be run.
        let error = match outcome.and_then(|damage| event.wait().map(|()| damage)) {
            Ok(None) if reports.count == 0 => {
                if !launch.event.is_null() {
                    // SAFETY: the caller vouches for the place.
                    unsafe { launch.event.write(event.into_raw()?) };
                }
                return Ok(());
            }
            Ok(None) => reported(launch, reports),
            Ok(Some(damage)) => damaged(launch, &buffers, &damage),
            Err(error) => {
                error.with_details([format!("It happened while {}", what_ran(launch, &buffers))])
            }
        };
        // A tuner would otherwise skip the variant, and so hide what the check has found.
        Err(in_kernel(error)
            .with_launch_line(launch.caller)
            .ending_search())
    }

    /// Each with whether the kernel can write to it.
    fn mirrored_images_among<'a>(
        &self,
        launch: &Launch<'a>,
        parameters: &[ParameterType],
    ) -> Vec<(&'a Memory, bool)> {
        let mut images = Vec::new();
        for (argument, parameter) in launch.arguments.iter().zip(parameters) {
            if let Some(image) = argument.memory()
                && image.mirror.get().is_some()
                && image.context == *self.context()
            {
                let only_reads = matches!(parameter.kind, ParameterKind::Image(own) if own.access == AccessQualifier::READ_ONLY);
                images.push((image, !only_reads && image.access != MemFlags::READ_ONLY));
            }
        }
        images
    }

    fn buffers_among<'a>(
        &self,
        launch: &Launch<'a>,
        parameters: &'a [ParameterType],
    ) -> Vec<BufferArgument<'a>> {
        let mut buffers = Vec::new();
        for (index, (argument, parameter)) in launch.arguments.iter().zip(parameters).enumerate() {
            if let Argument::Buffer {
                element, context, ..
            } = argument.argument()
                && context == self.context()
                && let Some(memory) = argument.memory()
            {
                let kernel = launch.kernel;
                buffers.push(BufferArgument {
                    slot: Slot {
                        kernel,
                        index,
                        parameter,
                    },
                    memory,
                    element_bytes: element.bytes,
                });
            }
        }
        buffers
    }
}

impl BufferArgument<'_> {
    fn len(&self) -> usize {
        self.memory.bytes / self.element_bytes
    }

    /// The indices of the first and the last damaged element, if the damage is in its memory.
    fn elements_of(&self, damage: &Damage<'_>) -> Option<[isize; 2]> {
        let (root, own) = self.memory.in_root(0..0);
        let index = |byte: usize| {
            (byte as isize - own.start as isize).div_euclid(self.element_bytes as isize)
        };
        ptr::eq(root, damage.root).then(|| [damage.bytes.start, damage.bytes.end - 1].map(index))
    }
}

/// For a fault that names no buffer. A buffer that is too short shows beside the launch's size.
fn what_ran(launch: &Launch<'_>, buffers: &[BufferArgument<'_>]) -> String {
    let (name, size, caller) = (launch.kernel.name(), launch.size.in_words(), launch.caller);
    let mut text = format!("the kernel `{name}` ran on {size}, launched at {caller}");
    for buffer in buffers {
        text += &format!("\n  {} has {} elements", buffer.slot, buffer.len());
    }
    text
}

fn damaged(launch: &Launch<'_>, buffers: &[BufferArgument<'_>], damage: &Damage<'_>) -> Error {
    // Several arguments may share the memory. The likeliest is the nearest that can be written,
    // and of equals the last, since outputs tend to follow inputs.
    let suspects = buffers
        .iter()
        .rev()
        .filter_map(|buffer| Some((buffer, buffer.elements_of(damage)?)));
    let likeliest = suspects.min_by_key(|(buffer, [first, last])| {
        let distance = (-last).max(first - buffer.len() as isize + 1).max(0);
        (
            buffer.slot.parameter.is_const,
            distance as usize * buffer.element_bytes,
        )
    });
    let launched = format!(
        "launched at {}, on {}",
        launch.caller,
        launch.size.in_words()
    );
    let Some((buffer, [first, last])) = likeliest else {
        return Error::new(
            ErrorKind::CheckFailed,
            format!("a kernel has left its buffers, {launched}"),
        );
    };
    let (slot, len) = (buffer.slot, buffer.len());
    let (fault, nearest) = match (damage.is_in_guard, last < 0) {
        (false, _) => (
            format!("a write to {slot}, which is a read-only buffer"),
            first,
        ),
        (true, true) => (format!("a write before the start of {slot}"), last),
        (true, false) => (format!("a write past the end of {slot}"), first),
    };
    let place = match last - first {
        0 => format!("element {first}"),
        _ => format!("elements {first} to {last}"),
    };
    Error::new(
        ErrorKind::CheckFailed,
        format!("{fault}: {place}, and the buffer has {len}"),
    )
    .with_details([launched])
    .at_parameter(slot.index as u32, &slot.parameter.name)
    .at_element(nearest)
}

fn reported(launch: &Launch<'_>, Reports { first, count, .. }: Reports) -> Error {
    let (name, size, caller) = (launch.kernel.name(), launch.size.in_words(), launch.caller);
    let summary = match count {
        1 => format!("Oclgrind reports a fault in the kernel `{name}`"),
        _ => format!(
            "Oclgrind reports {count} faults in the kernel `{name}`, of which this is the first"
        ),
    };
    Error::new(ErrorKind::CheckFailed, summary)
        .with_details([format!("launched at {caller}, on {size}")])
        .with_details(first)
}
