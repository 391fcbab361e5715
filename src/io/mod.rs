//! Graphs and partitions from files, and back.
//!
//! [`read_graph`] opens any [`Format`], gzipped or not. A [`Reader`] has options, and also returns
//! the node attributes and an account of what it did. [`Export`] writes results for other tools.

mod clu;
mod draft;
mod foreign;
mod formats;
mod headings;
mod kind;
mod labels;
pub mod limits;
mod memory;
mod names;
mod network;
mod reader;
mod row;
mod table;
mod text;
mod weight;
mod write;

use std::path::Path;

pub use crate::error::{Cause, Remedy, Setting};
use crate::error::{FileError, Result};
use crate::graph::Graph;
use crate::partition::Partition;
pub use formats::Format;
pub use kind::Kind;
pub use labels::Labels;
pub use memory::{Choice, Listing};
pub use network::{Network, Summary};
pub use reader::{Decimal, LabelOrder, Reader, Repeats};
#[cfg(feature = "serde")]
pub(crate) use write::remove_leftovers;
pub(crate) use write::{Cell, write_csv};
pub use write::{
    Export, OutputFormat, check_writable, destination, write_atomically, write_edge_list,
};

/// The result of a parser. The file's name is added to an error on its way out.
type Parsed<T> = std::result::Result<T, FileError>;

/// Reads the graph in a file of any [`Format`], gzipped or not.
///
/// # Errors
/// If the file is unreadable, malformed, ambiguous or past a [limit](limits). An ambiguous file
/// needs an option of [`Reader`].
pub fn read_graph(path: impl AsRef<Path>) -> Result<Graph> {
    Ok(Reader::new().open(path)?.graph)
}

/// Reads a partition of `graph` from a table of nodes and communities, or a Pajek `.clu` file.
/// For labels that some nodes may lack, see [`Reader::open_labels`].
///
/// # Errors
/// If the file is unreadable, or gives a node no community or two.
pub fn read_partition(path: impl AsRef<Path>, graph: &Graph) -> Result<Partition> {
    Reader::new().open_labels(path, &graph.into())?.partition()
}
