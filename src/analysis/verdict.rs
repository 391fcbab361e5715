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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Decision {
    pub(super) verdict: Verdict,
    pub(super) evidence: Vec<String>,
    pub(super) distinct: Partition,
    pub(super) borders: Vec<Border>,
}

impl Decision {
    pub(super) fn new(trial: &Trial, nodes: usize, is_cancelled: bool) -> Self {
        let found = trial.found.as_ref().filter(|_| !is_cancelled);
        let (verdict, mut evidence) = Verdict::reach(trial, found);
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
    fn reach(trial: &Trial, found: Option<&Found>) -> (Self, Vec<String>) {
        let significance = &trial.significance;
        let mut evidence = against_chance(significance, &trial.nulls);
        let Some(found) = found else {
            evidence.push("The run was cancelled before it had finished.".into());
            return (Self::Undecided, evidence);
        };
        if significance.needs_more_nulls() {
            let needed = 1.0 / LEVEL - 1.0;
            evidence.push(format!(
                "It takes {needed} null networks to reach p = {LEVEL}, so chance is not ruled out."
            ));
            return (Self::Undecided, evidence);
        }
        evidence.push(conclusion(significance));
        let (verdict, remark) = match (significance.beats_chance(), found.has_communities()) {
            (false, _) => (Self::Chance, None),
            (true, true) => (Self::Robust, Some(at_borders(found))),
            (true, false) => (Self::Degenerate, Some(NO_BORDER.into())),
        };
        evidence.extend(remark);
        (verdict, evidence)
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

const NO_BORDER: &str = "But wherever it was divided, one side shades into the other, or is a \
    small fragment, or the division could be chance. That does not prove that there are no \
    communities: faint or overlapping ones would look the same.";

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

/// The network's score and those of its null networks, which the sentence `nulls` describes.
fn against_chance(test: &Significance, nulls: &str) -> Vec<String> {
    let Some((mean, deviation)) = test.null_spread() else { return Vec::new() };
    let digits = digits_apart(test.score, mean, 3).min(4);
    let as_high = match test.as_high() {
        0 => "none".into(),
        count => count.to_string(),
    };
    let score = format!(
        "Modularity, Q, scores a division into groups: it is high if more links lie within the \
         groups than chance would put there. This network reaches Q = {:.digits$}.",
        test.score,
    );
    let comparison = format!(
        "Random networks can be divided too, so it was compared with {} of them, its null \
         networks. {nulls} They reach Q = {mean:.digits$} ± {deviation:.digits$}, and {as_high} \
         did as well as this one.",
        test.null_scores.len(),
    );
    vec![score, comparison]
}

fn conclusion(test: &Significance) -> String {
    let z_score = test.z_score.map(|z| format!(" and z = {z:.*}", digits_apart(z, LEAST_Z, 1)));
    format!(
        "So it {} chance, with p {} {:.*}{}. That takes p ≤ {LEVEL}, where p is how often chance \
         does as well, and z ≥ {LEAST_Z}, where z is the lead in standard deviations.",
        if test.beats_chance() { "beats" } else { "does not beat" },
        if test.far_beyond { '≤' } else { '=' },
        digits_apart(test.p_value, LEVEL, 3),
        test.p_value,
        z_score.unwrap_or_default(),
    )
}

/// The decimals, from `fewest`, that it takes to tell a value from a mark that it does not equal.
fn digits_apart(value: f64, mark: f64, fewest: usize) -> usize {
    let differs = |&digits: &usize| format!("{value:.digits$}") != format!("{mark:.digits$}");
    (fewest..fewest + 4).find(differs).unwrap_or(fewest)
}

fn at_borders(found: &Found) -> String {
    let count = group_count(found);
    if found.borders.is_empty() {
        return format!("It falls into {count} communities that no link joins.");
    }
    let links = match found.borders.iter().any(|border| border.negative_links > 0.0) {
        true => "fewer positive or more negative links",
        false => "fewer links",
    };
    format!(
        "It has {count} distinct communities. Between each and its closest neighbours there are \
         {links} than chance gives (p ≤ 0.05), and one ends where the other begins, without \
         shading into it."
    )
}

/// The communities, besides lone nodes.
fn group_count(found: &Found) -> usize {
    found.partition.sizes().into_iter().filter(|&size| size > 1).count()
}
