//! An ensemble as a saved run holds it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::estimate::{Estimate, Peak};
use super::evidence::{Averages, Evidence};
use super::frequency::{Snapshots, Store};
use super::result::{Diagnostics, Ensemble};
use crate::modularity::StoredModel;
use crate::partition::ScoredPartition;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredEnsemble {
    model: StoredModel,
    best: ScoredPartition,
    temperatures: Vec<Averages>,
    peaks: Vec<Peak>,
    critical_temperature: Option<Estimate>,
    converged: bool,
    diagnostics: Diagnostics,
    /// Without its store, which is made again from the snapshots of each ladder.
    evidence: Arc<Evidence>,
    snapshots: Option<Vec<Snapshots>>,
}

impl From<&Ensemble> for StoredEnsemble {
    fn from(ensemble: &Ensemble) -> Self {
        let Ensemble {
            best,
            temperatures,
            critical_temperature,
            peaks,
            converged,
            diagnostics,
            graph,
            matrix,
            evidence,
        } = ensemble.clone();
        Self {
            model: StoredModel::new(&graph, &matrix),
            best,
            temperatures,
            peaks,
            critical_temperature,
            converged,
            diagnostics,
            snapshots: evidence.store.as_ref().map(Store::snapshots),
            evidence,
        }
    }
}

impl From<StoredEnsemble> for Ensemble {
    fn from(mut stored: StoredEnsemble) -> Self {
        let (graph, matrix) = stored.model.open();
        if let Some((evidence, all)) = Arc::get_mut(&mut stored.evidence).zip(stored.snapshots) {
            evidence.store = Some(Store::new(&matrix, &evidence.curves, all));
        }
        Self {
            best: stored.best,
            temperatures: stored.temperatures,
            critical_temperature: stored.critical_temperature,
            peaks: stored.peaks,
            converged: stored.converged,
            diagnostics: stored.diagnostics,
            graph,
            matrix,
            evidence: stored.evidence,
        }
    }
}
