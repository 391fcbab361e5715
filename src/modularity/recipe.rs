//! The trait that defines a variant of modularity.

use std::sync::Arc;

use ndarray::Array1;

use super::term::Term;
use crate::error::Result;
use crate::graph::Graph;

/// A recipe for the matrix M = A + W − σvvᵀ, and with it for Q = Σ 1ₛᵀM1ₛ / norm, summed over the
/// communities S of a partition. The null model σvvᵀ can have [further terms](Term).
///
/// Every algorithm runs on the [`ModularityMatrix`](crate::ModularityMatrix) that the recipe gives,
/// so a variant of your own is as fast as a built-in one. References and boxes are recipes too.
///
/// ```
/// use thermodularity::{GeneralizedModularity, Graph, Ingredients, ModularityMatrix, Result};
///
/// /// Expects edges in proportion to the square roots of the degrees.
/// struct Damped;
///
/// impl GeneralizedModularity for Damped {
///     fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
///         let v = graph.degrees().sqrt();
///         Ok(Ingredients::new(graph.volume() / v.sum().powi(2), v))
///     }
/// }
///
/// let matrix = ModularityMatrix::new(&thermodularity::generate::karate_club(), Damped)?;
/// assert!(matrix.to_dense()?.sum().abs() < 1e-12);
/// # Ok::<(), thermodularity::Error>(())
/// ```
pub trait GeneralizedModularity: Send + Sync {
    /// The ingredients for `graph`, which has at least one edge.
    ///
    /// The graph may be derived from the user's own, such as a subgraph or a null network:
    /// look up data about a node by its [original index](Graph::original_index).
    ///
    /// # Errors
    /// If the variant is undefined for this graph. See [`Error::parameter`](crate::Error::parameter).
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients>;

    /// The variant's resolution γ. By default it is 1, and other resolutions multiply the null model.
    fn gamma(&self) -> f64 {
        1.0
    }

    /// The variant at another resolution. Only a variant in which γ does something other than
    /// multiply the null model needs to give this. Its norm must be linear in γ, and Q·norm² at
    /// most quadratic.
    fn with_gamma(&self, _gamma: f64) -> Option<Box<dyn GeneralizedModularity>> {
        None
    }
}

/// The parts of M = A + W − σvvᵀ, and the norm of Q. They are checked when the matrix is built.
#[derive(Clone, Debug)]
#[must_use]
pub struct Ingredients {
    /// σ and v, if they were given as such.
    pub(super) first: Option<(f64, Array1<f64>)>,
    pub(super) terms: Vec<Term>,
    pub(super) is_signed: bool,
    pub(super) adjacency: Option<Graph>,
    pub(super) diagonal: Option<Array1<f64>>,
    pub(super) norm: Option<f64>,
}

impl Ingredients {
    /// The null model σvvᵀ, where σ is positive, and v is not negative and not all zero.
    /// By default A is the graph's adjacency matrix, W is zero, and the norm is the graph's volume.
    pub fn new(sigma: f64, v: impl Into<Array1<f64>>) -> Self {
        Self { first: Some((sigma, v.into())), ..Self::from_terms([]) }
    }

    /// The null model that is the sum of these terms, with the same defaults.
    pub fn from_terms(terms: impl IntoIterator<Item = Term>) -> Self {
        let terms = terms.into_iter().collect();
        Self { first: None, terms, is_signed: false, adjacency: None, diagonal: None, norm: None }
    }

    /// Adds a term to the null model.
    pub fn term(mut self, term: Term) -> Self {
        self.terms.push(term);
        self
    }

    /// Says that the variant is meant for negative edges. Otherwise one in A is an error.
    pub fn signed(self) -> Self {
        Self { is_signed: true, ..self }
    }

    /// Takes A from another graph on the same nodes, usually made by [`Graph::with_edges`].
    pub fn adjacency(self, graph: Graph) -> Self {
        Self { adjacency: Some(graph), ..self }
    }

    /// Sets the diagonal of W, which may have either sign.
    pub fn diagonal(self, w: impl Into<Array1<f64>>) -> Self {
        Self { diagonal: Some(w.into()), ..self }
    }

    /// Sets the positive number that Q is divided by.
    pub fn norm(self, norm: f64) -> Self {
        Self { norm: Some(norm), ..self }
    }
}

macro_rules! forward_recipe {
    ($($pointer:ty),*) => {$(
        impl<V: GeneralizedModularity + ?Sized> GeneralizedModularity for $pointer {
            fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
                (**self).ingredients(graph)
            }

            fn gamma(&self) -> f64 {
                (**self).gamma()
            }

            fn with_gamma(&self, gamma: f64) -> Option<Box<dyn GeneralizedModularity>> {
                (**self).with_gamma(gamma)
            }
        }
    )*};
}
forward_recipe!(&V, Box<V>, Arc<V>);
