//! The checked matrix A + W − σvvᵀ, with its scores, gains and products.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayRef1, ArrayView1};

use super::null::{NullTerm, Square};
use super::recipe::GeneralizedModularity;
use super::term::assemble;
use crate::error::{Error, Result, check_length, check_node, check_positive, check_vector};
use crate::graph::{Graph, Links, dense};
use crate::partition::{Partition, ScoredPartition};

/// The matrix M = A + W − σvvᵀ of one variant on one graph, in memory linear in the graph.
/// The null model may have [further terms](crate::Term).
///
/// ```
/// use thermodularity::{Graph, ModularityMatrix, NgModularity, Partition};
///
/// let graph = Graph::from_edges([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)])?;
/// let matrix = ModularityMatrix::new(&graph, NgModularity)?;
/// let triangles = Partition::from_labels([0, 0, 0, 1, 1, 1]);
/// assert!((matrix.modularity(&triangles)? - 5.0 / 14.0).abs() < 1e-15);
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ModularityMatrix {
    /// A without its diagonal.
    pub(crate) links: Arc<Links>,
    /// The diagonal of A + W.
    pub(crate) diagonal: Vec<f64>,
    pub(crate) null: NullTerm,
    pub(crate) norm: f64,
}

impl ModularityMatrix {
    /// Applies `variant` to `graph`, and checks its ingredients.
    ///
    /// # Errors
    /// If the graph has no edges, the variant is undefined for it or for one of its edges, or an
    /// ingredient has the wrong length, sign or a value that is not finite.
    pub fn new(graph: &Graph, variant: impl GeneralizedModularity) -> Result<Self> {
        if graph.volume() == 0.0 {
            return Err(Error::NoEdges);
        }
        let (nodes, parts) = (graph.node_count(), variant.ingredients(graph)?);
        let adjacency = parts.adjacency.as_ref().unwrap_or(graph);
        check_length("the variant's A", nodes, adjacency.node_count())?;
        if !parts.is_signed && adjacency.is_signed() {
            let reason = "is negative, which takes the signed variant of modularity";
            adjacency.refuse_edges(|_, _, weight| weight < 0.0, reason)?;
        }
        let mut diagonal = adjacency.adjacency_diagonal();
        if let Some(w) = &parts.diagonal {
            check_length("the variant's W", nodes, w.len())?;
            check_vector("the variant's W", w, "finite", f64::MIN)?;
            diagonal += w;
        }
        let null = assemble(parts.first, parts.terms, nodes)?;
        let norm = check_positive("the variant's norm", parts.norm.unwrap_or(graph.volume()))?;
        let extent = (adjacency.volume() + diagonal.abs().sum() + null.extent()) / norm;
        if !(1e-100..=1e100).contains(&extent) {
            let requirement = "between 1e-100 and 1e100: check γ and the unit of weight";
            return Err(Error::parameter("the range of Q", extent, requirement));
        }
        let links = Arc::clone(adjacency.links());
        Ok(Self { links, diagonal: diagonal.to_vec(), null, norm })
    }

    /// The number of rows, n.
    pub fn node_count(&self) -> usize {
        self.diagonal.len()
    }

    /// The factor σ of the null model.
    ///
    /// One of higher rank is kept as a sum of such squares, and this is the σ of the first. It is 0
    /// if none of them spans all nodes and only repels.
    pub fn sigma(&self) -> f64 {
        self.null.factors().0
    }

    /// The vector v of the null model, or of its [first square](Self::sigma).
    pub fn v(&self) -> ArrayView1<'_, f64> {
        ArrayView1::from(self.null.factors().1)
    }

    /// The number that Q is divided by.
    pub fn norm(&self) -> f64 {
        self.norm
    }

    /// Q = Σ 1ₛᵀM1ₛ / norm, summed over the communities S, in O(n + m).
    ///
    /// # Errors
    /// If the partition has a different number of nodes.
    pub fn modularity(&self, partition: &Partition) -> Result<f64> {
        check_length("the partition", self.node_count(), partition.node_count())?;
        Ok(self.score(partition))
    }

    /// Q(S) = 1ₛᵀM1ₛ / norm: the share of Q that the set has as a community. Takes O(n + m).
    ///
    /// # Errors
    /// If a node does not exist, or is listed twice.
    pub fn set_modularity(&self, set: &[usize]) -> Result<f64> {
        self.joint_modularity(set, set)
    }

    /// Q(S, T) = 1ₛᵀM1ₜ / norm. Merging two disjoint sets changes Q by twice this. Takes O(n + m).
    ///
    /// # Errors
    /// If a node does not exist, or is listed twice in one set.
    pub fn joint_modularity(&self, first: &[usize], second: &[usize]) -> Result<f64> {
        Ok(self.indicator(first)?.dot(&self.dot(&self.indicator(second)?)?) / self.norm)
    }

    /// The product M·x, in O(n + m), without forming M.
    ///
    /// # Errors
    /// If `x` has the wrong length, or an entry that is not finite.
    pub fn dot(&self, x: &ArrayRef1<f64>) -> Result<Array1<f64>> {
        check_length("the vector", self.node_count(), x.len())?;
        check_vector("the vector", x, "finite", f64::MIN)?;
        let mut product = vec![0.0; x.len()];
        self.multiply(&x.to_vec(), &mut product);
        Ok(product.into())
    }

    /// M as an n × n array.
    ///
    /// # Errors
    /// If there are more than [`Graph::MAX_DENSE_NODES`] nodes.
    pub fn to_dense(&self) -> Result<Array2<f64>> {
        let advice = "`dot` multiplies by the matrix without forming it";
        let mut array = dense(&self.links, ArrayView1::from(&self.diagonal), advice)?;
        for ((i, j), entry) in array.indexed_iter_mut() {
            *entry -= self.null.entry(i.min(j), i.max(j));
        }
        Ok(array)
    }

    /// Writes M·x into `product`.
    pub(crate) fn multiply(&self, x: &[f64], product: &mut [f64]) {
        self.null.subtracted_product(&self.diagonal, x, product);
        for (i, entry) in product.iter_mut().enumerate() {
            *entry = self.links.row(i).fold(*entry, |sum, (j, weight)| sum + weight * x[j]);
        }
    }

    /// Mᵢⱼ for two different nodes with a link of this weight, which is their affinity.
    #[inline]
    pub(crate) fn link_entry(&self, i: usize, j: usize, weight: f64) -> f64 {
        weight - self.null.entry(i, j)
    }

    /// Σ (Mᵢⱼ / unit)² over all i < j: the null term's squares, corrected where there is a link.
    pub(crate) fn pair_squares(&self, unit: f64) -> f64 {
        let correction = |(i, j, weight): (usize, usize, f64)| {
            weight / unit * ((weight - 2.0 * self.null.entry(i, j)) / unit)
        };
        (self.null.pair_squares(unit) + self.links.pairs().map(correction).sum::<f64>()).max(0.0)
    }

    /// The same matrix at `factor` times the resolution.
    pub(crate) fn at_resolution(&self, factor: f64) -> Self {
        Self { null: self.null.scaled(factor), ..self.clone() }
    }

    /// The same matrix, in which each pair of these `nodes` loses `strength` more by being together.
    pub(crate) fn repelling(&self, nodes: &[usize], strength: f64) -> Self {
        let ((sigma, v), mut squares) = (self.null.factors(), self.null.squares());
        let entries = nodes.iter().map(|&node| (node as u32, 1.0)).collect();
        squares.push(Square { sigma: strength, entries });
        let null = NullTerm::new(sigma, v.to_vec(), &squares, self.null.attracts());
        Self { null, ..self.clone() }
    }

    /// Whether the null model has one term, and no link is negative.
    pub(crate) fn is_simple(&self) -> bool {
        self.null.is_simple() && !self.links.is_signed()
    }

    /// The change in Q for each unit of [affinity](super::Pull::affinity).
    pub(crate) fn modularity_per_affinity(&self) -> f64 {
        2.0 / self.norm
    }

    /// Whether the node's row is zero, apart from the diagonal, so that no Q depends on its place.
    pub(crate) fn is_inert(&self, node: usize) -> bool {
        self.null.ignores(node) && self.links.span(node).is_empty()
    }

    /// The weight from a node to those of its neighbours that `counts` accepts, without branching.
    #[inline]
    pub(crate) fn weight_to(&self, node: usize, counts: impl Fn(usize) -> bool) -> f64 {
        let row = self.links.row(node);
        if self.links.is_weighted() {
            row.fold(0.0, |sum, (j, weight)| sum + weight * f64::from(u8::from(counts(j))))
        } else {
            row.fold(0, |count, (j, _)| count + u32::from(counts(j))).into()
        }
    }

    /// Q of a partition that is known to fit.
    pub(crate) fn score(&self, partition: &Partition) -> f64 {
        self.shares(partition).iter().sum::<f64>() / self.norm
    }

    /// 1ₛᵀM1ₛ for each community.
    fn shares(&self, partition: &Partition) -> Vec<f64> {
        let (labels, count) = (partition.labels(), partition.community_count());
        let mut shares = vec![0.0; count];
        for (node, &label) in labels.iter().enumerate() {
            shares[label] += self.diagonal[node] + self.weight_to(node, |j| labels[j] == label);
        }
        let volumes = self.null.community_volumes(labels.iter().copied(), count);
        shares.iter_mut().zip(volumes.iter()).for_each(|(it, own)| *it -= self.null.within(own));
        shares
    }

    pub(crate) fn scored(&self, partition: Partition) -> ScoredPartition {
        ScoredPartition { modularity: self.score(&partition), partition }
    }

    /// Splits each community into the parts that positive links connect, unless that lowers Q.
    pub(crate) fn connected_parts(&self, partition: &Partition) -> Partition {
        let labels = partition.labels();
        let positive = self.links.is_signed().then(|| self.links.positive());
        let links = positive.as_ref().unwrap_or(&self.links);
        let parts = Partition::from_indices(links.components(|i, j| labels[i] == labels[j]));
        if !self.null.attracts() {
            return parts;
        }
        let mut losses = self.shares(partition);
        let slacks: Vec<f64> = losses.iter().map(|share| 1e-12 * share.abs()).collect();
        for (members, share) in parts.communities().iter().zip(self.shares(&parts)) {
            losses[labels[members[0]]] -= share;
        }
        let label = |(node, &own): (usize, &usize)| match losses[own] > slacks[own] {
            true if !self.is_inert(node) => own,
            _ => losses.len() + parts.labels()[node],
        };
        Partition::from_indices(labels.iter().enumerate().map(|it| label(it) as u32))
    }

    pub(crate) fn indicator(&self, set: &[usize]) -> Result<Array1<f64>> {
        let mut indicator = Array1::zeros(self.node_count());
        for &node in set {
            check_node(node, self.node_count())?;
            if std::mem::replace(&mut indicator[node], 1.0) == 1.0 {
                return Err(Error::RepeatedNode { name: node.to_string() });
            }
        }
        Ok(indicator)
    }
}
