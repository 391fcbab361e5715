//! Generalized modularity: a recipe, and the checked matrix that it gives for a graph.

mod assignment;
mod matrix;
mod null;
mod recipe;
mod restrict;
mod tally;
mod variants;

pub(crate) use assignment::Assignment;
pub use matrix::ModularityMatrix;
pub(crate) use null::{NullTerm, Pull, Volume};
pub use recipe::{GeneralizedModularity, Ingredients};
pub(crate) use tally::Tally;
pub use variants::{AfgModularity, NgModularity, NormalizedModularity, RbModularity, RnModularity};
