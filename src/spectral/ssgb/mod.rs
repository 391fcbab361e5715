//! Successive spectral graph bipartition: the settings, and the order in which parts are split.

mod divider;
mod part;
mod refine;
mod tree;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::job::{Job, job_setters};
use crate::linalg::{DEFAULT_TOLERANCE, check_tolerance};
use crate::modularity::{GeneralizedModularity, ModularityMatrix};
use divider::Divider;
use part::Part;
use tree::Log;
pub use tree::{Split, SplitRule, SplitTree};

/// Parts with fewer nodes than this, taken together, are not worth a task of their own.
const TASK_NODES: usize = 200;

/// The matrix whose leading eigenvector splits a part S.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Restriction {
    /// M(S) − Diag(M(S)·1), as in Newman's method and igraph. Its quadratic form is the gain of a
    /// split, so if it has no positive eigenvalue, no division of S raises Q.
    #[default]
    #[cfg_attr(feature = "serde", serde(alias = "corrected"))]
    RowSumCorrected,
    /// The principal submatrix M(S).
    #[cfg_attr(feature = "serde", serde(alias = "principal"))]
    Principal,
    /// The variant applied afresh to the subgraph on S. Where it is undefined, S stays whole.
    #[cfg_attr(feature = "serde", serde(alias = "rebuilt"))]
    Rebuilt,
}

/// Successive spectral graph bipartition (SSGB): splits a graph by the signs of a leading
/// eigenvector, and then each side in turn, for as long as Q rises.
///
/// A part that is not connected is first split into its components, so every community is
/// connected, unless [negative edges](crate::SignedModularity) make that lower Q. A part stays whole if its matrix has no positive eigenvalue, or the split would not
/// raise Q. Signs and ties are read as by [`Bisection`](super::Bisection).
///
/// Each level of the tree costs about as much as one bisection, and memory is linear. Separate
/// branches run on separate threads.
///
/// ```
/// use thermodularity::spectral::Ssgb;
/// use thermodularity::{NgModularity, generate};
///
/// let tree = Ssgb::new(generate::karate_club(), NgModularity).run()?;
/// assert_eq!(tree.best.partition.community_count(), 4);
/// assert!((tree.best.modularity - 0.393409).abs() < 1e-6);
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[must_use]
pub struct Ssgb<'a> {
    graph: Graph,
    variant: Box<dyn GeneralizedModularity + 'a>,
    restriction: Restriction,
    max_communities: Option<usize>,
    refine: bool,
    tolerance: f64,
    job: Job<'a>,
}

impl<'a> Ssgb<'a> {
    /// SSGB of `graph` under `variant`, with the default settings.
    pub fn new(graph: impl Into<Graph>, variant: impl GeneralizedModularity + 'a) -> Self {
        Self {
            graph: graph.into(),
            variant: Box::new(variant),
            restriction: Restriction::default(),
            max_communities: None,
            refine: false,
            tolerance: DEFAULT_TOLERANCE,
            job: Job::default(),
        }
    }

    /// Sets the matrix that splits each part. The default is [`Restriction::RowSumCorrected`].
    pub fn restriction(self, restriction: Restriction) -> Self {
        Self { restriction, ..self }
    }

    /// Stops at this many communities, taking the splits with the largest gains first.
    ///
    /// Every split is then in two, so that small components do not use up the limit. A part that
    /// is not connected is split by its eigenvector or between its components, whichever gains
    /// more, and a community need not be connected. By default there is no limit.
    pub fn max_communities(self, limit: usize) -> Self {
        Self { max_communities: Some(limit), ..self }
    }

    /// Sets whether to improve each split by moving nodes between its sides, as Kernighan and Lin
    /// do. The default is not to.
    pub fn refine(self, refine: bool) -> Self {
        Self { refine, ..self }
    }

    /// Sets the relative residual of each eigenvector, between 0 and 1. The default is 10⁻⁸.
    /// After 2,000 products on one part, it is relative to the matrix and not to its eigenvalue.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    job_setters!();

    /// Splits the graph. If the progress callback cancels it, the tree has the splits so far.
    ///
    /// # Errors
    /// If the variant is undefined for the graph, a setting is out of range, or the solver does
    /// not converge.
    pub fn run(&self) -> Result<SplitTree> {
        check_tolerance(self.tolerance)?;
        if self.max_communities == Some(0) {
            return Err(Error::parameter("the number of communities", 0.0, "at least 1"));
        }
        let matrix = ModularityMatrix::new(&self.graph, &self.variant)?;
        self.job.run(|| {
            let (divider, root) = (Divider::new(self), Part::whole(&matrix, self.job.seed));
            let log = match self.max_communities {
                Some(limit) => split_best_first(&divider, root, limit),
                None => split_all(&divider, root),
            };
            log.into_tree(&matrix, &self.job)
        })
    }
}

fn split_all(divider: &Divider, root: Part) -> Log {
    let log = Mutex::default();
    if root.len() < TASK_NODES {
        split_branches(divider, vec![root], &log, None);
    } else {
        rayon::in_place_scope(|scope| split_branches(divider, vec![root], &log, Some(scope)));
    }
    log.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// Splits `parts` and all that comes of them. The tree can be as deep as the graph is large, so
/// this keeps a stack instead of recursing.
fn split_branches<'s>(
    divider: &'s Divider,
    mut parts: Vec<Part>,
    log: &'s Mutex<Log>,
    scope: Option<&rayon::Scope<'s>>,
) {
    let mut own_log = Log::default();
    while let Some(part) = parts.pop() {
        let Some(proposal) = own_log.settle(&part, divider.propose(&part)) else { continue };
        let (mut first, mut nodes) = (parts.len(), 0);
        for side in own_log.split(part, proposal) {
            if let Some(scope) = scope.filter(|_| nodes >= TASK_NODES) {
                let batch = parts.split_off(first);
                scope.spawn(move |scope| split_branches(divider, batch, log, Some(scope)));
                (first, nodes) = (parts.len(), 0);
            }
            nodes += side.len();
            parts.push(side);
        }
    }
    log.lock().unwrap_or_else(PoisonError::into_inner).append(own_log);
}

fn split_best_first(divider: &Divider, root: Part, limit: usize) -> Log {
    let (mut log, mut queue, mut fresh) = (Log::default(), BTreeMap::new(), vec![root]);
    for _ in 1..limit {
        let propose = |part: &Part| divider.propose_two_sides(part);
        let proposals: Vec<_> = match fresh.iter().all(|part| part.len() >= TASK_NODES) {
            true => fresh.par_iter().map(propose).collect(),
            false => fresh.iter().map(propose).collect(),
        };
        for (part, outcome) in fresh.drain(..).zip(proposals) {
            if let Some(proposal) = log.settle(&part, outcome) {
                // Gains are not negative, so their bits are in the same order as they are.
                queue.insert((proposal.gain.to_bits(), Reverse(part.start)), (part, proposal));
            }
        }
        let Some((_, (part, proposal))) = queue.pop_last() else { break };
        fresh = log.split(part, proposal);
    }
    queue.values().map(|(part, _)| part).chain(&fresh).for_each(|part| log.keep_whole(part));
    log
}
