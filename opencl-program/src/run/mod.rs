//! Running kernels.

pub(crate) mod argument;
pub(crate) mod argument_check;
pub(crate) mod buffer;
pub(crate) mod launch;
pub(crate) mod queue;
pub(crate) mod work_size;
