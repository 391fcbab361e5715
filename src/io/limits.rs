//! The sizes past which a file is refused. Below them, time and memory are linear in the file.
//!
//! The limit on nodes is [`Graph::MAX_NODES`].

use crate::error::Cause;
use crate::graph::Graph;

/// The longest line or table row, in bytes: 32 MiB. GML, XML and JSON may have longer lines.
pub const MAX_LINE_BYTES: usize = 32 << 20;

/// The largest GML, XML or JSON document, in bytes: 2 GiB. Other formats are streamed.
pub const MAX_DOCUMENT_BYTES: usize = 2 << 30;

/// The deepest nesting of GML lists or XML elements.
pub const MAX_DEPTH: usize = 256;

/// The most node attributes, the most edge attributes, and the most relations.
pub const MAX_ATTRIBUTES: usize = 10_000;

/// The longest name or default of an attribute, in bytes: either stands for many copies.
pub const MAX_KEY_BYTES: usize = 1000;

/// In a graph with layers, the most copies of nodes times the number of node attributes.
pub const MAX_COPIED_VALUES: usize = 100_000_000;

/// The most nodes that a header may declare beyond those that the lines after it could mention.
pub const MAX_UNMENTIONED_NODES: usize = 2_000_000;

/// Gzipped data may always unpack to this many bytes: 128 MiB.
pub const FREELY_UNPACKED_BYTES: u64 = 128 << 20;

/// Beyond [`FREELY_UNPACKED_BYTES`], gzipped data may unpack to this many times their size.
pub const MAX_UNPACKING_RATIO: u64 = 200;

#[inline]
pub(super) fn check(what: &'static str, size: usize, limit: usize) -> Result<(), Cause> {
    if size <= limit { Ok(()) } else { Err(Cause::TooLarge { what, limit }) }
}

pub(super) fn check_nodes(nodes: usize) -> Result<usize, Cause> {
    check("the number of nodes", nodes, Graph::MAX_NODES).map(|()| nodes)
}

/// Keeps a few bytes of header from claiming gigabytes.
pub(super) fn check_unmentioned(declared: usize, mentions: usize) -> Result<(), Cause> {
    let what = "the number of nodes that are declared but never mentioned";
    check(what, declared.saturating_sub(mentions), MAX_UNMENTIONED_NODES)
}
