//! An analysis as a saved run holds it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::node_map::NodeMap;
use super::*;
use crate::borders::Border;
use crate::ensemble::{Ensemble, StoredEnsemble};
use crate::modularity::StoredModel;
use crate::partition::ScoredPartition;

/// Lists the fields that are stored as they are. One that is added to [`Analysis`] must be added
/// here, and then needs `#[serde(default)]`, for the files that lack it.
macro_rules! stored_with {
    ($($(#[$attribute:meta])* $field:ident: $type:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        pub(crate) struct StoredAnalysis<'a> {
            ensemble: StoredEnsemble,
            /// If leaves were pruned: the whole network, and the sampled node that each hung from.
            unpruned: Option<(StoredModel, Cow<'a, [usize]>)>,
            merges: Cow<'a, [Merge]>,
            $($(#[$attribute])* $field: Cow<'a, $type>,)*
        }

        impl<'a> From<&'a Analysis> for StoredAnalysis<'a> {
            fn from(analysis: &'a Analysis) -> Self {
                let whole = || StoredModel::new(&analysis.graph, &analysis.matrix);
                Self {
                    ensemble: (&analysis.ensemble).into(),
                    unpruned: analysis.pruned.as_ref().map(|it| (whole(), it.hosts().into())),
                    merges: Cow::Borrowed(&analysis.hierarchy.merges),
                    $($field: Cow::Borrowed(&analysis.$field),)*
                }
            }
        }

        impl From<StoredAnalysis<'_>> for Analysis {
            fn from(stored: StoredAnalysis) -> Self {
                let ensemble = Ensemble::from(stored.ensemble);
                let (sampled, (whole, hosts)) = (ensemble.graph(), stored.unpruned.unzip());
                let pruned = hosts.map(|hosts| Pruned::new(sampled.clone(), hosts.into()));
                let own = || (sampled.clone(), ensemble.matrix.clone());
                let (graph, matrix) = whole.map_or_else(own, StoredModel::open);
                Self {
                    map: NodeMap::new(&ensemble.matrix, pruned.as_ref()),
                    graph,
                    matrix,
                    pruned,
                    ensemble,
                    hierarchy: Hierarchy { merges: stored.merges.into() },
                    $($field: stored.$field.into_owned(),)*
                }
            }
        }
    };
}

stored_with! {
    verdict: Verdict,
    evidence: [String],
    significance: Significance,
    distinct: ScoredPartition,
    borders: [Border],
    levels: [Level],
    tested: Option<Tested>,
    distinct_communities: [Community],
    distinct_nodes: [Node],
    communities_from: Grouping,
    robustness: Robustness,
    settling: Settling,
    overran: bool,
    best: ScoredPartition,
    consensus: ScoredPartition,
    temperature: f64,
    temperatures: [f64],
    communities: [Community],
    nodes: [Node],
    seed: u64,
}
