//! Generalized modularity: a recipe, and the checked matrix that it gives for a graph.

mod assignment;
mod kinds;
mod matrix;
mod named;
mod null;
mod pull;
mod recipe;
mod restrict;
#[cfg(feature = "serde")]
mod stored;
mod tally;
mod term;
mod variants;
mod volume;

pub(crate) use assignment::Assignment;
pub use kinds::{BipartiteModularity, DirectedModularity, MultilayerModularity, SignedModularity};
pub use matrix::ModularityMatrix;
pub use named::{Variant, VariantName};
pub(crate) use null::NullTerm;
pub(crate) use pull::Pull;
pub use recipe::{GeneralizedModularity, Ingredients};
#[cfg(feature = "serde")]
pub(crate) use stored::StoredModel;
pub(crate) use tally::Tally;
pub use term::Term;
pub use variants::{AfgModularity, NgModularity, NormalizedModularity, RbModularity, RnModularity};
pub(crate) use volume::{Total, Volume};
