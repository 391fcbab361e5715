//! How one part is split, if at all.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::part::Part;
use super::refine::refine;
use super::{Restriction, SplitRule, Ssgb};
use crate::error::{Error, Result};
use crate::modularity::ModularityMatrix;
use crate::spectral::operator::Operator;
use crate::spectral::signs;

const STAGE: &str = "splitting";
/// Only signs are needed, and every split's gain is checked, so a stubborn eigenvector is not worth
/// more products than this at the strictest reading of the tolerance.
const PATIENCE: usize = 2_000;

/// A split that does not lower Q, and has no empty side.
pub(super) struct Proposal {
    pub(super) rule: SplitRule,
    pub(super) eigenvalue: Option<f64>,
    pub(super) gain: f64,
    /// The side of each node of the part, below `count`.
    pub(super) sides: Vec<u32>,
    pub(super) count: usize,
}

impl Proposal {
    fn new(rule: SplitRule, matrix: &ModularityMatrix, sides: Vec<u32>, count: usize) -> Self {
        Self { rule, eigenvalue: None, gain: matrix.split_gain(&sides, count), sides, count }
    }

    fn if_it_gains(self) -> Option<Self> {
        (self.gain > 0.0).then_some(self)
    }
}

pub(super) struct Divider<'s, 'a> {
    settings: &'s Ssgb<'a>,
    /// The number of nodes whose community is final.
    settled: AtomicUsize,
}

impl<'s, 'a> Divider<'s, 'a> {
    pub(super) fn new(settings: &'s Ssgb<'a>) -> Self {
        Self { settings, settled: AtomicUsize::new(0) }
    }

    /// A split into any number of sides.
    pub(super) fn propose(&self, part: &Part) -> Result<Option<Proposal>> {
        self.track(part, || match components(part).or_else(|| self.singletons(part)) {
            Some(proposal) => Ok(Some(proposal)),
            None => self.by_eigenvector(part),
        })
    }

    /// A split in two.
    pub(super) fn propose_two_sides(&self, part: &Part) -> Result<Option<Proposal>> {
        self.track(part, || {
            let grouped = components(part).map(|found| two_groups(&part.matrix, &found));
            let grouped = grouped.filter(|split| split.gain >= 0.0);
            let candidates = self.by_eigenvector(part)?.into_iter().chain(grouped);
            Ok(candidates.max_by(|a, b| a.gain.total_cmp(&b.gain)))
        })
    }

    /// Reports progress around `search`. Once the work is cancelled, every part stays whole.
    fn track(
        &self,
        part: &Part,
        search: impl FnOnce() -> Result<Option<Proposal>>,
    ) -> Result<Option<Proposal>> {
        let outcome = if part.len() > 1 && self.proceed() { search() } else { Ok(None) };
        if let Ok(None) | Err(Error::Cancelled) = outcome {
            self.settled.fetch_add(part.len(), Ordering::Relaxed);
            return Ok(None);
        }
        outcome
    }

    fn proceed(&self) -> bool {
        self.settings.job.monitor.proceed(STAGE, self.fraction())
    }

    fn fraction(&self) -> f64 {
        self.settled.load(Ordering::Relaxed) as f64 / self.settings.graph.node_count() as f64
    }

    /// Where no two nodes gain from being together, eigenvectors would reach the same Q by peeling
    /// off one node after another, in quadratic time.
    fn singletons(&self, part: &Part) -> Option<Proposal> {
        let (matrix, count) = (&part.matrix, part.len());
        let repels = |(i, j, weight): (usize, usize, f64)| matrix.link_entry(i, j, weight) <= 0.0;
        let is_exact =
            self.settings.restriction == Restriction::RowSumCorrected && !matrix.null.attracts();
        if !(is_exact && count > 2 && matrix.links.pairs().all(repels)) {
            return None;
        }
        let sides = (0..count as u32).collect();
        Proposal::new(SplitRule::Singletons, matrix, sides, count).if_it_gains()
    }

    fn by_eigenvector(&self, part: &Part) -> Result<Option<Proposal>> {
        let found = match self.settings.restriction {
            Restriction::RowSumCorrected => self.signs(part, &part.matrix, true),
            Restriction::Principal => self.signs(part, &part.matrix, false),
            Restriction::Rebuilt => {
                let subgraph = self.settings.graph.subgraph(&part.nodes)?;
                match ModularityMatrix::new(&subgraph, &self.settings.variant) {
                    Ok(matrix) => self.signs(part, &matrix, false),
                    Err(Error::NoEdges | Error::InvalidParameter { .. }) => Ok(None),
                    Err(Error::Undefined { .. }) => Ok(None),
                    Err(error) => Err(error),
                }
            }
        };
        let Some((eigenvalue, mut sides)) = found? else { return Ok(None) };
        if self.settings.refine {
            sides = refine(&part.matrix, sides, || self.proceed());
        }
        let proposal = Proposal::new(SplitRule::Eigenvector, &part.matrix, sides, 2);
        Ok(Proposal { eigenvalue: Some(eigenvalue), ..proposal }.if_it_gains())
    }

    /// The leading eigenvalue, if it is positive, and the sides that its eigenvector gives.
    fn signs(
        &self,
        part: &Part,
        matrix: &ModularityMatrix,
        correct_row_sums: bool,
    ) -> Result<Option<(f64, Vec<u32>)>> {
        let operator = match correct_row_sums {
            true => Operator::row_sum_corrected(matrix),
            false => Operator::new(matrix),
        };
        let solver = operator.solver().tolerance(self.settings.tolerance).patience(PATIENCE);
        let mut pair = solver.seed(part.seed).run_within(
            &self.settings.job.monitor,
            STAGE,
            self.fraction(),
        )?;
        if pair.value <= operator.noise() {
            return Ok(None);
        }
        let zero = signs::zero_threshold(&operator, &pair);
        signs::orient(&operator, &mut pair.vector, zero);
        Ok(Some((pair.value, signs::sides(&matrix.links, &pair.vector, zero))))
    }
}

/// Separating components lowers Q only if the null term attracts.
fn components(part: &Part) -> Option<Proposal> {
    if part.is_component {
        return None;
    }
    let sides = part.matrix.links.components(|_, _| true);
    let count = *sides.iter().max()? as usize + 1;
    let split =
        (count > 1).then(|| Proposal::new(SplitRule::Components, &part.matrix, sides, count));
    split.filter(|split| split.gain >= 0.0)
}

/// Deals the components, largest first, into two groups of about equal volume.
fn two_groups(matrix: &ModularityMatrix, components: &Proposal) -> Proposal {
    let sides = components.sides.iter().map(|&side| side as usize);
    let volumes = matrix.null.community_volumes(sides, components.count);
    let mut order: Vec<usize> = (0..components.count).collect();
    order.sort_by(|&a, &b| f64::total_cmp(&volumes.get(b).size(), &volumes.get(a).size()));
    // The count of components breaks ties, so that neither group stays empty.
    let (mut loads, mut groups) = ([(0.0, 0); 2], vec![0; components.count]);
    for component in order {
        let group = usize::from(loads[1] < loads[0]);
        loads[group] = (loads[group].0 + volumes.get(component).size(), loads[group].1 + 1);
        groups[component] = group as u32;
    }
    let sides = components.sides.iter().map(|&component| groups[component as usize]).collect();
    Proposal::new(SplitRule::ComponentGroups, matrix, sides, 2)
}
