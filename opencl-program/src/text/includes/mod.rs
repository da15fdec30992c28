//! Makes one text of a program's sources, headers and defines. That is called *resolving* the
//! includes, and [`resolved`] runs its steps:
//!
//! 1. [`load`] reads every file that the sources can reach. [`scan`] finds their directives.
//! 2. [`flatten`] replaces each `#include` with its header. For one through a macro it asks
//!    [`macros`], and [`rounds`] then loads what that names and flattens again.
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
mod load;
mod macros;
mod resolved;
mod rounds;
mod scan;
mod writer;

#[cfg(feature = "manifest")]
pub use disk::absolute_if_possible;
pub use disk::folder_of;
pub use join::join_strings;
pub use load::suggest_header;
pub use resolved::{DriverHint, ResolvedSource, Uncacheable, load_tree};
pub use scan::is_self_contained;
