//! Are the communities real, which ones, and how do they nest? See [`Analyzer`].

mod analyzer;
mod census;
mod cohesion;
mod community;
mod company;
mod consensus;
mod course;
mod description;
mod draws;
mod errors;
mod groups;
mod hierarchy;
mod linkage;
mod membership;
mod node_map;
mod null;
mod null_test;
mod portrait;
mod result;
mod robustness;
mod scale;
mod sequential;
mod settling;
mod significance;
#[cfg(feature = "serde")]
mod stored;
mod tables;
mod tested;
mod timetable;
mod trial;
mod verdict;

pub use crate::borders::Level;
pub use crate::graph::Pruned;
pub use analyzer::Analyzer;
pub use community::Community;
pub use description::{Description, Grouping};
pub use hierarchy::{Hierarchy, Merge};
pub use membership::{Membership, Node, overlapping};
pub use null::{null_network, null_networks_keep};
pub use result::Analysis;
pub use robustness::Robustness;
pub use settling::Settling;
pub use significance::Significance;
#[cfg(feature = "serde")]
pub(crate) use stored::StoredAnalysis;
pub use tables::Table;
pub use tested::{Tested, TestedCommunity};
pub use verdict::Verdict;
