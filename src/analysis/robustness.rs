//! Whether the partitions that are nearly as good as the best are also alike.

use super::scale::Scale;
use crate::ensemble::Ensemble;
use crate::error::Result;
use crate::modularity::ModularityMatrix;
use crate::partition::Partition;

/// The share of the best Q that the partitions in question have lost, on average.
const LOSS: f64 = 0.02;
/// If a ladder may have lost more than this, its partitions are not nearly as good.
const MOST_LOSS: f64 = 0.05;
/// An edge is decided if its frequency is within this of 0 or 1.
const DECIDED: f64 = 0.1;
/// One structure dominates if this share of the edges is decided,
const LEAST_DECIDED: f64 = 0.3;
/// and this share of the nodes lies within firm borders.
const LEAST_FIRM: f64 = 0.5;
/// A border is firm if its edges are cut at least this often.
const FIRM: f64 = 0.5;
/// Shares this close to their thresholds count only if the ladders have converged.
const MARGIN: f64 = 0.03;
/// The most draws that are compared on each edge, fewer if there are so many comparisons.
const MOST_DRAWS: usize = 1024;
const FEWEST_DRAWS: usize = 64;
const MOST_COMPARISONS: usize = 1 << 27;

/// How alike the partitions are whose Q is, on average, within 2% of the best.
///
/// Each edge counts by its entry of the modularity matrix, if that is positive. In a sparse
/// network that is about its weight, and in a dense one it leaves out the background. The verdict
/// does not depend on these shares, because the accidents of a continuum also pin its borders.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Robustness {
    /// The temperature at which those partitions are drawn.
    pub temperature: f64,
    /// The share of the edges whose ends are together in under 10% or over 90% of them.
    pub decided_edges: f64,
    /// The share of the nodes that lie in a community whose border they cut at least half of the
    /// time. The communities are from an independent run of the optimiser. This exposes large
    /// meshes, where borders can be anywhere, but any one edge is rarely on one.
    pub firm_borders: f64,
    /// Whether the run supports a conclusion from these shares.
    pub settled: bool,
}

impl Robustness {
    pub(super) fn measure(
        matrix: &ModularityMatrix,
        ensemble: &Ensemble,
        scale: &Scale,
        reference: &Partition,
    ) -> Result<Self> {
        let temperature = scale.temperature(LOSS)?;
        let bonds = bonds(matrix, ensemble, temperature)?;
        let decided = |bond: &Bond| (bond.weight, bond.cut.min(1.0 - bond.cut) < DECIDED);
        let decided_edges = share(bonds.iter().map(decided));
        let firm_borders = firm_borders(&bonds, reference);

        let averages = ensemble.at(temperature)?;
        let worst = scale.loss(averages.modularity.value - averages.modularity.error);
        let lead = (decided_edges - LEAST_DECIDED).min(firm_borders - LEAST_FIRM);
        // Ladders that are stuck in poor partitions can fake disagreement, but not agreement.
        let settled =
            (lead >= 0.0 || worst <= MOST_LOSS) && (lead.abs() >= MARGIN || averages.converged);
        Ok(Self { temperature, decided_edges, firm_borders, settled })
    }

    /// Whether `decided_edges` is at least 0.3, and `firm_borders` at least 0.5.
    pub fn one_structure_dominates(&self) -> bool {
        self.decided_edges >= LEAST_DECIDED && self.firm_borders >= LEAST_FIRM
    }
}

/// An edge with a positive entry in the matrix.
struct Bond {
    ends: [u32; 2],
    weight: f64,
    /// The share of the draws in which its ends are apart.
    cut: f64,
}

fn bonds(matrix: &ModularityMatrix, ensemble: &Ensemble, temperature: f64) -> Result<Vec<Bond>> {
    let bond = |(i, j, weight): (usize, usize, f64)| {
        let weight = matrix.link_entry(i, j, weight);
        (weight > 0.0).then_some(Bond { ends: [i as u32, j as u32], weight, cut: 0.0 })
    };
    let mut bonds: Vec<Bond> = matrix.links.pairs().filter_map(bond).collect();
    let count = (MOST_COMPARISONS / bonds.len().max(1)).clamp(FEWEST_DRAWS, MOST_DRAWS);
    let frequencies = ensemble.frequencies(temperature)?;
    for labels in frequencies.thinned(count).map(|draw| frequencies.labels(draw)) {
        for Bond { ends: [i, j], cut, .. } in &mut bonds {
            *cut += f64::from(labels[*i as usize] != labels[*j as usize]);
        }
    }
    bonds.iter_mut().for_each(|bond| bond.cut /= count as f64);
    Ok(bonds)
}

/// Nodes without bonds are left out, and a community without a border is firm.
fn firm_borders(bonds: &[Bond], reference: &Partition) -> f64 {
    let labels = reference.labels();
    let mut surpluses = vec![0.0; reference.community_count()];
    let mut is_bonded = vec![false; labels.len()];
    for bond in bonds {
        let [i, j] = bond.ends.map(|end| end as usize);
        (is_bonded[i], is_bonded[j]) = (true, true);
        if labels[i] != labels[j] {
            surpluses[labels[i]] += bond.weight * (bond.cut - FIRM);
            surpluses[labels[j]] += bond.weight * (bond.cut - FIRM);
        }
    }
    let nodes = labels.iter().zip(is_bonded);
    share(nodes.map(|(&label, is_bonded)| (f64::from(is_bonded), surpluses[label] >= 0.0)))
}

/// The weighted share of the items that pass, which is 1 if there are none.
fn share(items: impl Iterator<Item = (f64, bool)>) -> f64 {
    let (passed, total) = items.fold((0.0, 0.0), |(passed, total), (weight, passes)| {
        (passed + weight * f64::from(passes), total + weight)
    });
    if total > 0.0 { passed / total } else { 1.0 }
}
