//! Are the communities real, which ones, and how do they nest? See [`Analyzer`].

mod analyzer;
mod community;
mod consensus;
mod description;
mod draws;
mod hierarchy;
mod linkage;
mod membership;
mod null;
mod result;
mod robustness;
mod scale;
mod significance;
mod tables;
mod verdict;

pub use crate::graph::Pruned;
pub use analyzer::Analyzer;
pub use community::Community;
pub use description::{Description, Grouping};
pub use hierarchy::{Hierarchy, Merge};
pub use membership::{Membership, Node, overlapping};
pub use null::null_network;
pub use result::Analysis;
pub use robustness::Robustness;
pub use significance::Significance;
pub use tables::Table;
pub use verdict::Verdict;
