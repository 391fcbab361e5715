//! Whether the partitions that are nearly as good as the best are also alike.

use rayon::prelude::*;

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
/// So many draws are read at a time.
const BAND: usize = 16;
/// A rough share of decided edges comes from about so many edges and draws.
const ROUGH_EDGES: usize = 2048;
const ROUGH_DRAWS: usize = 64;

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
    /// Whether the run supports a conclusion from these shares. For the analysis as a whole, see
    /// [`Settling`](super::Settling).
    pub settled: bool,
}

impl Robustness {
    /// Measures on up to so many `draws`.
    pub(super) fn measure(
        matrix: &ModularityMatrix,
        ensemble: &Ensemble,
        scale: &Scale,
        reference: &Partition,
        draws: usize,
    ) -> Result<Self> {
        let temperature = scale.temperature(LOSS)?;
        let bonds = bonds(matrix, ensemble, temperature, 1, draws)?;
        let decided_edges = decided_share(&bonds);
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

/// [`Robustness::decided_edges`] from a sample of the edges, at a fraction of the cost.
pub(super) fn rough_decided_edges(
    matrix: &ModularityMatrix,
    ensemble: &Ensemble,
    scale: &Scale,
) -> Result<f64> {
    let step = 1 + matrix.links.pair_count() / ROUGH_EDGES;
    Ok(decided_share(&bonds(matrix, ensemble, scale.temperature(LOSS)?, step, ROUGH_DRAWS)?))
}

/// An edge with a positive entry in the matrix.
struct Bond {
    ends: [u32; 2],
    weight: f64,
    /// The share of the draws in which its ends are apart.
    cut: f64,
}

/// The bonds among every `step`th edge, measured on up to so many `draws`.
fn bonds(
    matrix: &ModularityMatrix,
    ensemble: &Ensemble,
    temperature: f64,
    step: usize,
    draws: usize,
) -> Result<Vec<Bond>> {
    let links = &matrix.links;
    let bonds_of = |i: usize| {
        let (first, row) = (links.span(i).start, links.row(i));
        let sampled = row.skip(first.next_multiple_of(step) - first).step_by(step);
        sampled.filter(move |&(j, _)| i < j).filter_map(move |(j, weight)| {
            let weight = matrix.link_entry(i, j, weight);
            (weight > 0.0).then_some(Bond { ends: [i as u32, j as u32], weight, cut: 0.0 })
        })
    };
    let mut bonds: Vec<Bond> =
        (0..links.node_count()).into_par_iter().flat_map_iter(bonds_of).collect();
    let frequencies = ensemble.frequencies(temperature)?;
    let numbers: Vec<usize> =
        frequencies.thinned(draws.min(frequencies.partitions().len())).collect();
    for band in numbers.chunks(BAND) {
        let draws: Vec<Vec<u32>> = band.par_iter().map(|&it| frequencies.labels(it)).collect();
        bonds.par_chunks_mut(ROUGH_EDGES).for_each(|bonds| {
            for labels in &draws {
                for Bond { ends: [i, j], cut, .. } in &mut *bonds {
                    *cut += f64::from(labels[*i as usize] != labels[*j as usize]);
                }
            }
        });
    }
    bonds.par_iter_mut().for_each(|bond| bond.cut /= numbers.len() as f64);
    Ok(bonds)
}

fn decided_share(bonds: &[Bond]) -> f64 {
    share(bonds.iter().map(|bond| (bond.weight, bond.cut.min(1.0 - bond.cut) < DECIDED)))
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
