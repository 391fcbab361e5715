//! Files for other tools.

mod atomic;
mod edge_list;
mod export;
#[cfg(feature = "xml")]
mod graphml;
mod spreadsheet;

#[cfg(feature = "serde")]
pub(crate) use atomic::remove_leftovers;
pub use atomic::{check_writable, destination, write_atomically};
pub use edge_list::write_edge_list;
pub use export::{Export, OutputFormat};
pub(super) use spreadsheet::unguarded;
pub(crate) use spreadsheet::{Cell, write_csv};
