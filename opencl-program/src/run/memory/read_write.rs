//! Copies between the host and a buffer.

use super::buffer::Buffer;
use super::host_copy::{Direction, HostCopy, Place, Rows};
use super::room::zeroed_vec;
use super::transfer::{HostMemory, Transfer, TransferError};
use crate::error::{Error, Result};
use crate::objects::info::Version;
use crate::run::queue::Queue;
use bytemuck::Pod;

/// A rectangle in a buffer that holds rows of values, such as a picture. All is counted in values.
///
/// ```
/// // 16 by 8 values, from x = 4 and y = 2 on, in a buffer whose rows have 640.
/// let tile = opencl_program::Rect { origin: [4, 2], size: [16, 8], row_pitch: 640 };
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rect {
    /// Its first column and its first row.
    pub origin: [usize; 2],
    /// Its width and its height.
    pub size: [usize; 2],
    /// How far apart the starts of the buffer's rows are.
    pub row_pitch: usize,
}

impl Queue {
    /// Waits for the work so far, and returns the buffer's values.
    ///
    /// # Errors
    /// If the buffer is [mapped](Self::map) or of another context, or the driver fails.
    #[doc(alias = "clEnqueueReadBuffer")]
    pub fn read<T: Pod>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        let mut values = zeroed_vec(buffer.len())?;
        self.read_into(buffer, 0, &mut values)?;
        Ok(values)
    }

    /// Waits for the work so far, and fills `values` from the buffer's element `offset` on.
    ///
    /// # Errors
    /// If the range is not inside the buffer or is [mapped](Self::map), the buffer is of another
    /// context, or the driver fails.
    pub fn read_into<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        offset: usize,
        values: &mut [T],
    ) -> Result<()> {
        let copy = self.plan_range(Direction::ToHost, buffer, offset, values.len())?;
        // SAFETY: the place has as many values as the slice, which we have to ourselves.
        unsafe { copy.run(values.as_mut_ptr().cast()) }
    }

    /// Waits for the work so far, and copies `values` to the buffer's element `offset` on.
    ///
    /// # Errors
    /// As for [`read_into`](Self::read_into).
    #[doc(alias = "clEnqueueWriteBuffer")]
    pub fn write<T: Pod>(&self, buffer: &Buffer<T>, offset: usize, values: &[T]) -> Result<()> {
        let copy = self.plan_range(Direction::ToDevice, buffer, offset, values.len())?;
        // SAFETY: the place has as many values as the slice, which is only read.
        unsafe { copy.run(values.as_ptr().cast_mut().cast()) }
    }

    /// Starts filling all of `host` from the buffer's element `offset` on, after the work so far.
    /// It does not wait for that.
    ///
    /// On a GPU, only a [`HostBuffer`](crate::HostBuffer) is copied at full speed, and while
    /// kernels run.
    ///
    /// # Errors
    /// As for [`read_into`](Self::read_into). The error has `host`.
    #[doc(alias = "clEnqueueReadBuffer")]
    pub fn start_read<T: Pod, H: HostMemory<T>>(
        &self,
        buffer: &Buffer<T>,
        offset: usize,
        host: H,
    ) -> Result<Transfer<H>, TransferError<H>> {
        let plan = |len| self.plan_range(Direction::ToHost, buffer, offset, len);
        // SAFETY: the place has `len` values.
        unsafe { Transfer::start(host, plan) }
    }

    /// Starts copying all of `host` to the buffer's element `offset` on, as
    /// [`start_read`](Self::start_read) does the other way.
    ///
    /// # Errors
    /// As for [`read_into`](Self::read_into). The error has `host`.
    #[doc(alias = "clEnqueueWriteBuffer")]
    pub fn start_write<T: Pod, H: HostMemory<T>>(
        &self,
        buffer: &Buffer<T>,
        offset: usize,
        host: H,
    ) -> Result<Transfer<H>, TransferError<H>> {
        let plan = |len| self.plan_range(Direction::ToDevice, buffer, offset, len);
        // SAFETY: the place has `len` values.
        unsafe { Transfer::start(host, plan) }
    }

    /// Waits for the work so far, and copies a rectangle of the buffer to the start of `values`,
    /// whose rows begin `host_pitch` values apart. What lies between those rows stays as it is.
    ///
    /// ```no_run
    /// # fn f(queue: &opencl_program::Queue) -> opencl_program::Result<()> {
    /// use opencl_program::{Buffer, Rect};
    ///
    /// let grid = Buffer::from_slice(queue.context(), &[1, 2, 3, 4, 5, 6, 7, 8, 9])?;
    /// let mut corner = [0; 4];
    /// let rect = Rect { origin: [1, 1], size: [2, 2], row_pitch: 3 };
    /// queue.read_rect_into(&grid, rect, &mut corner, 2)?;
    /// assert_eq!(corner, [5, 6, 8, 9]);
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If a row does not fit a pitch, the rows do not fit the buffer or `values`, or a device has
    /// only OpenCL 1.0, and as for [`read_into`](Self::read_into).
    #[doc(alias = "clEnqueueReadBufferRect")]
    pub fn read_rect_into<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        rect: Rect,
        values: &mut [T],
        host_pitch: usize,
    ) -> Result<()> {
        let copy = self.plan_rect(Direction::ToHost, buffer, rect, values.len(), host_pitch)?;
        // SAFETY: the rows fit the slice, which we have to ourselves.
        unsafe { copy.run(values.as_mut_ptr().cast()) }
    }

    /// Waits for the work so far, and copies rows of `values` to a rectangle of the buffer, as
    /// [`read_rect_into`](Self::read_rect_into) does the other way.
    ///
    /// # Errors
    /// As for [`read_rect_into`](Self::read_rect_into).
    #[doc(alias = "clEnqueueWriteBufferRect")]
    pub fn write_rect<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        rect: Rect,
        values: &[T],
        host_pitch: usize,
    ) -> Result<()> {
        let copy = self.plan_rect(Direction::ToDevice, buffer, rect, values.len(), host_pitch)?;
        // SAFETY: the rows fit the slice, which is only read.
        unsafe { copy.run(values.as_ptr().cast_mut().cast()) }
    }

    fn plan_range<'a, T: Pod>(
        &self,
        direction: Direction,
        buffer: &'a Buffer<T>,
        offset: usize,
        len: usize,
    ) -> Result<HostCopy<'a>> {
        self.require_context(buffer.context(), "the buffer")?;
        let (memory, bytes) = buffer.memory().in_root(buffer.bytes_at(offset, len)?);
        Ok(HostCopy {
            queue: self.clone(),
            memory,
            place: Place::Bytes(bytes),
            direction,
        })
    }

    fn plan_rect<'a, T: Pod>(
        &self,
        direction: Direction,
        buffer: &'a Buffer<T>,
        rect: Rect,
        host_len: usize,
        host_pitch: usize,
    ) -> Result<HostCopy<'a>> {
        let Rect {
            origin: [x, y],
            size: [width, height],
            row_pitch,
        } = rect;
        if x.saturating_add(width) > row_pitch {
            return Err(Error::invalid(format!(
                "{width} values from column {x} on do not fit a row pitch of {row_pitch}"
            )));
        }
        if width > host_pitch {
            return Err(Error::invalid(format!(
                "a row of {width} values does not fit the host's pitch of {host_pitch}"
            )));
        }
        if width == 0 || height == 0 {
            return self.plan_range(direction, buffer, 0, 0);
        }
        // No memory has `usize::MAX` values, so a number that saturates is refused.
        let span = |pitch: usize| (height - 1).saturating_mul(pitch).saturating_add(width);
        let start = y.saturating_mul(row_pitch).saturating_add(x);
        if start.saturating_add(span(row_pitch)) > buffer.len() {
            return Err(Error::invalid(format!(
                "{rect:?} does not fit a buffer of {}",
                buffer.len()
            )));
        }
        if span(host_pitch) > host_len {
            return Err(Error::invalid(format!(
                "{height} rows of {width} values at a pitch of {host_pitch} do not fit the host's {host_len}"
            )));
        }
        let mut copy = self.plan_range(direction, buffer, start, span(row_pitch))?;
        // Rows with no gaps are a plain range.
        if height > 1 && (row_pitch > width || host_pitch > width) {
            self.context()
                .require_function("clEnqueueReadBufferRect", Version::V1_1)?;
            copy.place = Place::Rows(Rows {
                span: buffer
                    .memory()
                    .in_root(buffer.bytes_at(start, span(row_pitch))?)
                    .1,
                size: [width * size_of::<T>(), height, 1],
                pitch: row_pitch * size_of::<T>(),
                host_pitch: host_pitch * size_of::<T>(),
            });
        }
        Ok(copy)
    }
}
