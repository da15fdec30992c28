//! Makes one text of a program's sources, headers and defines. That is called *resolving* the
//! includes, and [`resolved`] runs its steps:
//!
//! 1. [`load`] reads every file that the sources can reach. [`scan`] finds their directives.
//! 2. [`flatten`] replaces each `#include` with its header.
//! 3. Where that cannot be done without the driver's own macros, [`driver_includes`] writes a text
//!    that leaves the includes to the driver.
//!
//! [`join`] is the short way for [`Program::from_sources`](crate::Program::from_sources), which
//! resolves nothing.

mod directive;
mod disk;
mod driver_includes;
mod flatten;
mod join;
mod known_macros;
mod load;
mod resolved;
mod scan;
mod visit;
mod writer;

pub use disk::folder_of;
pub use join::join_strings;
pub use load::load_tree;
pub use resolved::{DriverHint, ResolvedSource, Uncacheable};
pub use scan::is_self_contained;
