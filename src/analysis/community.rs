//! How firmly each community holds together, and when it melts.

use super::groups::Groups;
use super::scale::between;
use crate::ensemble::Estimate;

/// The cohesion from which a community is solid.
pub(super) const SOLID: f64 = 0.8;
/// The cohesion below which a community has melted.
const MELTED: f64 = 0.5;

/// One community, distinct or of the consensus.
///
/// Its *cohesion* at a temperature is the mean [membership](super::Membership) of its own nodes.
/// In the consensus, that is the chance that two of its members are together. For a distinct
/// community, it is rescaled so that random draws give 0. A lone node's cohesion is given as 0.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Community {
    /// The number of its nodes.
    pub size: usize,
    /// Its cohesion at the [temperature of the consensus](super::Analysis::temperature).
    pub cohesion: f64,
    /// The standard error of `cohesion`, from the scatter between the ladders.
    #[cfg_attr(feature = "serde", serde(default))]
    pub cohesion_error: f64,
    /// Its cohesion at each of the [temperatures](super::Analysis::temperatures) of the analysis.
    pub cohesion_curve: Vec<f64>,
    /// The standard errors of `cohesion_curve`. A lone node has none.
    #[cfg_attr(feature = "serde", serde(default))]
    pub cohesion_curve_errors: Vec<f64>,
    /// The highest temperature at which its cohesion falls through ½, or `None` if it never does.
    pub melting_temperature: Option<f64>,
    /// Its standard error: half the distance between the melting temperatures of the curves that
    /// lie one error above and below.
    #[cfg_attr(feature = "serde", serde(default))]
    pub melting_temperature_error: Option<f64>,
    /// Whether `cohesion` is at least 0.8, and the verdict is [robust](super::Verdict::Robust).
    /// Noise has cohesive communities too.
    pub solid: bool,
}

impl Community {
    /// `"solid"`, `"fragile"`, `"alone"` for a single node, or `"unproven"` if it is cohesive, but
    /// the network was not shown to have real communities.
    pub fn state(&self) -> &'static str {
        match (self.size, self.solid) {
            (1, _) => "alone",
            (_, true) => "solid",
            _ if self.cohesion >= SOLID => "unproven",
            _ => "fragile",
        }
    }

    /// The cohesion to two decimals, but never rounded up to that of a solid community.
    pub fn rounded_cohesion(&self) -> f64 {
        let rounded = (100.0 * self.cohesion).round() / 100.0;
        if self.cohesion < SOLID { rounded.min(SOLID - 0.01) } else { rounded }
    }

    fn new(
        size: usize,
        cohesion: Estimate,
        temperatures: &[f64],
        curve: &[Estimate],
        is_robust: bool,
    ) -> Self {
        let shifted = |errors: f64| -> Vec<f64> {
            curve.iter().map(|it| it.value + errors * it.error).collect()
        };
        let [low, melting_temperature, high] =
            [-1.0, 0.0, 1.0].map(|errors| melting(temperatures, &shifted(errors)));
        let (coldest, hottest) = (temperatures[0], temperatures[temperatures.len() - 1]);
        let range = high.unwrap_or(hottest) - low.unwrap_or(coldest);
        Self {
            size,
            cohesion: cohesion.value,
            cohesion_error: cohesion.error,
            cohesion_curve: shifted(0.0),
            cohesion_curve_errors: curve.iter().map(|it| it.error).collect(),
            melting_temperature,
            melting_temperature_error: melting_temperature.map(|_| range.abs() / 2.0),
            solid: is_robust && cohesion.value >= SOLID,
        }
    }

    /// A community in which no two nodes are ever together.
    fn apart(size: usize, temperatures: usize) -> Self {
        Self {
            size,
            cohesion: 0.0,
            cohesion_error: 0.0,
            cohesion_curve: vec![0.0; temperatures],
            cohesion_curve_errors: vec![0.0; if size > 1 { temperatures } else { 0 }],
            melting_temperature: None,
            melting_temperature_error: None,
            solid: false,
        }
    }
}

/// The highest temperature at which a curve of cohesion falls through [`MELTED`].
fn melting(temperatures: &[f64], curve: &[f64]) -> Option<f64> {
    let at = curve.windows(2).rposition(|ends| ends[0] >= MELTED && ends[1] < MELTED)?;
    let fraction = (curve[at] - MELTED) / (curve[at] - curve[at + 1]);
    Some(between(temperatures[at], temperatures[at + 1], fraction))
}

/// The communities, given the [cohesions](super::cohesion::cohesions) at the temperature of the
/// consensus, and a row of them for each of `temperatures`.
pub(super) fn communities(
    groups: &Groups,
    cohesions: &[Estimate],
    temperatures: &[f64],
    rows: &[&[Estimate]],
    is_robust: bool,
) -> Vec<Community> {
    let mut proper = groups.proper().enumerate().peekable();
    let describe = |(group, &size): (usize, &usize)| {
        let Some((index, _)) = proper.next_if(|(_, (next, _))| *next == group) else {
            return Community::apart(size, temperatures.len());
        };
        let curve: Vec<Estimate> = rows.iter().map(|row| row[index]).collect();
        Community::new(size, cohesions[index], temperatures, &curve, is_robust)
    };
    groups.sizes.iter().enumerate().map(describe).collect()
}
