//! The leading module: the nodes where the leading eigenvector is not negative.

use ndarray::Array1;

use super::operator::Operator;
use super::signs::{self, INSIDE};
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::job::{Job, job_setters};
use crate::linalg::{DEFAULT_TOLERANCE, Eigenpair};
use crate::modularity::{GeneralizedModularity, ModularityMatrix};
use crate::partition::{Partition, ScoredPartition};

/// Splits a graph in two by the signs of the leading eigenvector of M = A + W − σvvᵀ.
///
/// The eigenvector x belongs to the largest eigenvalue, m_G, and is oriented so that vᵀx ≥ 0. The
/// *leading module* is {i : xᵢ ≥ 0}. If the graph is connected, so is the module, unless there are
/// negative edges or [further terms](crate::Term); the other side need not be. If m_G ≤ 0, no set has a positive modularity, and the graph is *indivisible*.
///
/// Ties follow fixed rules. If vᵀx = 0, the first entry that is not zero is positive. A node whose
/// entry is zero, to within the solver's error, joins the module if a path of such nodes leads to
/// it. Only if m_G is multiple, or nearly so, does the result depend on the seed.
///
/// Each product with M takes O(n + m), and memory is linear. [`Lanczos`](crate::linalg::Lanczos)
/// tells how many products are needed.
///
/// ```
/// use thermodularity::spectral::Bisection;
/// use thermodularity::{Graph, NgModularity};
///
/// let graph = Graph::from_edges([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)])?;
/// let leading = Bisection::new(&graph, NgModularity).run()?;
/// assert!((leading.eigenvalue - 3f64.sqrt()).abs() < 1e-12);
/// assert_eq!(leading.module, [0, 1, 2]);
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[must_use]
pub struct Bisection<'a> {
    graph: Graph,
    variant: Box<dyn GeneralizedModularity + 'a>,
    tolerance: f64,
    shift: f64,
    checks_uniqueness: bool,
    job: Job<'a>,
}

/// What [`Bisection`] finds.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LeadingModule {
    /// m_G, the largest eigenvalue of M. It is exactly 0 if it is zero to within rounding.
    pub eigenvalue: f64,
    /// Its eigenvector x, of unit length, with vᵀx ≥ 0.
    pub eigenvector: Array1<f64>,
    /// ‖Mx − m_G·x‖.
    pub residual: f64,
    /// The number of products with M that were spent.
    pub products: usize,
    /// The nodes of the leading module S, ascending. All nodes if the graph is indivisible.
    pub module: Vec<usize>,
    /// The module's own share of Q, 1ₛᵀM1ₛ / norm.
    pub module_modularity: f64,
    /// How far the split raises Q above that of one community. The signs of an eigenvector only
    /// approximate the best split, so this can be negative. [`Ssgb`](super::Ssgb) checks it.
    pub gain: f64,
    /// The module and the rest, or one community if there is no rest.
    pub best: ScoredPartition,
    /// Whether another random start leads to the same eigenvector, if that was
    /// [checked](Bisection::check_uniqueness). If not, m_G is multiple, or nearly so.
    pub unique: Option<bool>,
    /// Whether the theorem applies by which a connected graph has a connected module. It needs a
    /// null model of one term, and no negative edges.
    pub theorem_applies: bool,
    /// The seed.
    pub seed: u64,
}

impl LeadingModule {
    /// Whether the graph stays whole: m_G ≤ 0, or the eigenvector has only one sign.
    pub fn is_indivisible(&self) -> bool {
        self.best.partition.community_count() == 1
    }
}

impl<'a> Bisection<'a> {
    /// A bisection of `graph` under `variant`, with the default settings.
    pub fn new(graph: impl Into<Graph>, variant: impl GeneralizedModularity + 'a) -> Self {
        let (graph, variant) = (graph.into(), Box::new(variant));
        let (tolerance, job) = (DEFAULT_TOLERANCE, Job::default());
        Self { graph, variant, tolerance, shift: 0.0, checks_uniqueness: false, job }
    }

    /// Sets the relative residual of the eigenvector, between 0 and 1. The default is 10⁻⁸.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Widens the module to {i : xᵢ + ε·yᵢ ≥ 0}, where y is the positive unit eigenvector of A + W.
    ///
    /// The graph must be connected, and then this set is too, for every ε ≥ 0. It is an error where
    /// that [theorem](LeadingModule::theorem_applies) does not apply. The default is 0.
    pub fn shift(self, epsilon: f64) -> Self {
        Self { shift: epsilon, ..self }
    }

    /// Sets whether to find out if the eigenvector is [unique](LeadingModule::unique), which takes a
    /// second search. The default is not to.
    pub fn check_uniqueness(self, checks_uniqueness: bool) -> Self {
        Self { checks_uniqueness, ..self }
    }

    job_setters!();

    /// Finds the leading module. An indivisible graph is a result, not an error.
    ///
    /// # Errors
    /// If the variant is undefined for the graph, a setting is out of range, rounding hides m_G,
    /// the solver does not converge, or the progress callback cancels it.
    pub fn run(&self) -> Result<LeadingModule> {
        if !(self.shift.is_finite() && self.shift >= 0.0) {
            return Err(Error::parameter("the shift ε", self.shift, "finite and not negative"));
        }
        let matrix = ModularityMatrix::new(&self.graph, &self.variant)?;
        self.job.run(|| self.bisect(&matrix))
    }

    fn bisect(&self, matrix: &ModularityMatrix) -> Result<LeadingModule> {
        let operator = Operator::new(matrix);
        let mut pair = self.solve(&operator, self.job.seed, "finding the leading eigenvector")?;
        if operator.hides(pair.value) {
            let reason = "rounding hides it, as the null model outweighs the edges; check γ".into();
            return Err(Error::Undefined { what: "the leading eigenvalue", reason });
        }
        if pair.value.abs() <= operator.noise() {
            pair.value = 0.0;
        }
        let zero = signs::zero_threshold(&operator, &pair);
        signs::orient(&operator, &mut pair.vector, zero);
        signs::clear_noise(&operator, &mut pair, zero, self.tolerance);
        let unique =
            self.checks_uniqueness.then(|| self.is_unique(&operator, &pair)).transpose()?;
        drop(operator);

        let sides = if pair.value <= 0.0 {
            vec![INSIDE; matrix.node_count()]
        } else if self.shift > 0.0 {
            let shifted = self.perron_vector(matrix)? * self.shift + &pair.vector;
            signs::sides(&matrix.links, &shifted, zero)
        } else {
            signs::sides(&matrix.links, &pair.vector, zero)
        };
        Ok(LeadingModule { unique, ..describe(matrix, pair, &sides, self.job.seed) })
    }

    fn is_unique(&self, operator: &Operator, pair: &Eigenpair) -> Result<bool> {
        let other = self.solve(operator, !self.job.seed, "checking that it is unique")?;
        Ok(signs::are_parallel(&pair.vector, &other.vector, self.tolerance))
    }

    fn perron_vector(&self, matrix: &ModularityMatrix) -> Result<Array1<f64>> {
        let undefined =
            |reason: &str| Error::Undefined { what: "the shifted module", reason: reason.into() };
        if !matrix.is_simple() {
            return Err(undefined(
                "its theorem needs a null model of one term, and no negative edges",
            ));
        }
        if matrix.links.components(|_, _| true).iter().any(|&component| component > 0) {
            return Err(undefined("the graph is not connected"));
        }
        let operator = Operator::without_null_model(matrix);
        Ok(self.solve(&operator, self.job.seed, "finding the Perron vector")?.vector.abs())
    }

    fn solve(&self, operator: &Operator, seed: u64, stage: &'static str) -> Result<Eigenpair> {
        let solver = operator.solver().tolerance(self.tolerance).seed(seed);
        solver.run_as_stage(&self.job.monitor, stage)
    }
}

fn describe(matrix: &ModularityMatrix, pair: Eigenpair, sides: &[u32], seed: u64) -> LeadingModule {
    let best = matrix.scored(Partition::from_indices(sides.iter().copied()));
    let is_split = best.partition.community_count() > 1;
    let gain = if is_split { best.modularity - matrix.whole_modularity() } else { 0.0 };
    let inside = matrix.row_sums().zip(sides).filter(|&(_, &side)| side == INSIDE);
    // The module's rows also hold its joint modularity with the rest, which is −gain / 2.
    let module_modularity = inside.map(|(sum, _)| sum).sum::<f64>() / matrix.norm + gain / 2.0;
    LeadingModule {
        eigenvalue: pair.value,
        eigenvector: pair.vector,
        residual: pair.residual,
        products: pair.products,
        module: (0..sides.len()).filter(|&node| sides[node] == INSIDE).collect(),
        module_modularity,
        gain,
        best,
        unique: None,
        theorem_applies: matrix.is_simple(),
        seed,
    }
}
