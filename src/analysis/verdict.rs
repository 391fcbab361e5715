//! The answer, and its evidence in plain words.

use super::significance::{LEAST_Z, LEVEL, Significance};
use super::trial::Trial;
use crate::borders::{Border, Found};
use crate::partition::Partition;

/// Whether a network's community structure is real.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Verdict {
    /// It beats chance, and has communities whose borders are real.
    Robust,
    /// It beats chance, but no border stands out, as in a lattice or a single cloud of points.
    Degenerate,
    /// Null networks score about as well.
    Chance,
    /// The run did not settle it.
    Undecided,
}

/// A verdict with all that it rests on, besides the null networks.
pub(super) struct Decision {
    pub(super) verdict: Verdict,
    pub(super) evidence: Vec<String>,
    pub(super) distinct: Partition,
    pub(super) borders: Vec<Border>,
}

impl Decision {
    pub(super) fn new(trial: &Trial, nodes: usize, is_cancelled: bool) -> Self {
        let found = trial.found.as_ref().filter(|_| !is_cancelled);
        let (verdict, mut evidence) = Verdict::reach(&trial.significance, found);
        evidence.extend(trial.unweighted.as_ref().and_then(|it| verdict.weights_remark(it)));
        evidence.extend(trial.is_shortened.then(|| SHORTENED.into()));
        let (distinct, borders) = match found.filter(|_| verdict != Verdict::Chance) {
            Some(found) => (found.partition.clone(), found.borders.clone()),
            None => (Partition::whole(nodes), Vec::new()),
        };
        Self { verdict, evidence, distinct, borders }
    }
}

impl Verdict {
    /// What the verdict means, in one sentence.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Robust => "The network has distinct communities, whose borders are real.",
            Self::Degenerate => {
                "No border stands out: the network is not random, but it looks like one continuum."
            }
            Self::Chance => "Any communities may well be chance: random networks divide as well.",
            Self::Undecided => "This run did not settle whether the communities are real.",
        }
    }

    /// The verdict, with its evidence as sentences. `found` is `None` after a cancel.
    fn reach(significance: &Significance, found: Option<&Found>) -> (Self, Vec<String>) {
        let (verdict, remark) = match found {
            None => (Self::Undecided, "The run was cancelled before it had finished.".into()),
            _ if significance.needs_more_nulls() => {
                let needed = 1.0 / LEVEL - 1.0;
                (Self::Undecided, format!("It takes {needed} null networks to reach p = {LEVEL}."))
            }
            _ if !significance.beats_chance() => {
                (Self::Chance, format!("Beating chance takes p ≤ {LEVEL} and z ≥ {LEAST_Z}."))
            }
            Some(found) if found.has_communities() => (Self::Robust, at_borders(found)),
            Some(_) => (Self::Degenerate, NO_BORDER.into()),
        };
        (verdict, against_chance(significance).into_iter().chain([remark]).collect())
    }

    /// A sentence for the evidence if the weights decide, given the borders without them.
    fn weights_remark(self, unweighted: &Found) -> Option<String> {
        match (self, unweighted.has_communities()) {
            (Self::Robust, false) => Some(
                "The weights decide this: if all links count alike, no border stands out.".into(),
            ),
            (Self::Chance | Self::Degenerate, true) => Some(format!(
                "The weights decide this: if all links count alike, the test of borders finds {} \
                 distinct communities. If the weights are mostly noise, analyse the network unweighted.",
                group_count(unweighted),
            )),
            _ => None,
        }
    }
}

const SHORTENED: &str = "The time limit shortened these tests. More time may find more.";

const NO_BORDER: &str = "Wherever it was divided, one side shades into the other, or is a small \
    fragment, or the division could be chance. That does not prove that there are no communities: \
    faint or overlapping ones would look the same.";

/// Shows `robust`, `degenerate`, `chance` or `undecided`.
impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Robust => "robust",
            Self::Degenerate => "degenerate",
            Self::Chance => "chance",
            Self::Undecided => "undecided",
        })
    }
}

fn against_chance(test: &Significance) -> Option<String> {
    let (mean, deviation) = test.null_spread()?;
    let z_score = test.z_score.map_or(String::new(), |z| format!(", z = {z:.1}"));
    Some(format!(
        "Its best division has a modularity Q of {:.4}, against {mean:.4} ± {deviation:.4} in {} \
         null networks, which are random counterparts of it (p {} {:.3}{z_score}).",
        test.score,
        test.null_scores.len(),
        if test.far_beyond { '≤' } else { '=' },
        test.p_value,
    ))
}

fn at_borders(found: &Found) -> String {
    let count = group_count(found);
    if found.borders.is_empty() {
        return format!("It falls into {count} communities that no link joins.");
    }
    format!(
        "It has {count} distinct communities. Between each and its closest neighbours there are \
         fewer links than chance gives, and a sharp change, not a gradual one."
    )
}

/// The communities, besides lone nodes.
fn group_count(found: &Found) -> usize {
    found.partition.sizes().into_iter().filter(|&size| size > 1).count()
}
