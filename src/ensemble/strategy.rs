//! Which algorithm runs: ours, or the published one.

use super::lanes::Proposal;

/// Which moves the sampler makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Moves {
    /// Everything that helps: moves along links, moves of whole clusters, regrowth of dense cores,
    /// thermostats at sharp transitions, cold starts and reweighting.
    #[default]
    All,
    /// The algorithm as Massen & Doye published it: a random node goes to a uniformly random
    /// community, every replica starts from singletons, and each temperature has a plain average.
    /// At sharp transitions it is wrong, and cannot tell.
    Paper,
}

/// All that differs between the choices of [`Moves`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Strategy {
    pub(super) proposal: Proposal,
    /// Whether clusters move, cores regrow, and nodes that Q ignores are summed out.
    pub(super) moves_collectively: bool,
    /// Whether the optimiser starts half of the ladders, and relaxations are cut short.
    pub(super) takes_shortcuts: bool,
    /// Whether the rungs are the temperatures to report, each with its plain averages. Otherwise
    /// they are thermostats that reach the frozen phase, and all estimates draw on all of them.
    pub(super) has_plain_rungs: bool,
}

impl From<Moves> for Strategy {
    fn from(moves: Moves) -> Self {
        let is_ours = moves == Moves::All;
        Self {
            proposal: if is_ours { Proposal::Linked } else { Proposal::Uniform },
            moves_collectively: is_ours,
            takes_shortcuts: is_ours,
            has_plain_rungs: !is_ours,
        }
    }
}
