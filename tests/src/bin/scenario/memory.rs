//! An application that takes more memory than it may have.

use crate::confine::confine;
use opencl_program::{
    Buffer, ChannelOrder, ChannelType, Context, Image2d, ImageAccess, ImageFormat, Queue, Result,
};
use std::any::Any;

/// Makes `buffers` or `images` of 128 MiB until that fails. Then it frees them, and goes on.
pub fn run_out(kind: &str) -> Result<()> {
    let context = Context::for_default_device()?;
    let queue = Queue::new(&context, context.device())?;
    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
    let make = || -> Result<Box<dyn Any>> {
        Ok(match kind {
            "buffers" => Box::new(Buffer::<u8>::zeroed(&context, 128 << 20)?),
            _ => Box::new(Image2d::<[f32; 4]>::zeroed(
                &context,
                ImageAccess::ReadOnly,
                format,
                [4096, 2048],
            )?),
        })
    };
    // The driver's threads start now, while there is room for them.
    let mut kept = vec![make()?];
    confine("little-more-memory");
    let error = loop {
        match make() {
            Ok(memory) => kept.push(memory),
            Err(error) => break error,
        }
    };
    drop(kept);
    let buffer = Buffer::from_slice(&context, &[7])?;
    println!(
        "{error}: {:?}, and then {}",
        error.kind(),
        queue.read(&buffer)?[0]
    );
    Ok(())
}
