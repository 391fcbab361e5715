//! What a walk shows of a border, and how much blur luck can explain away.
//!
//! The optimiser puts borders where links happen to be few, so even those in a continuum are less
//! blurred than a Gaussian cloud's. No theory gives the size of that luck. The limits here lie between
//! the borders of simulated networks with groups and without.

use super::blur::{Crossings, crossings};
use super::context::Context;
use super::groups::Pair;
use super::samples::{Contrast, axial_blur};
use super::valley::depth;
use super::walk::Walk;

/// Where links are independent, a border is sharp if it is about as near to a step as to a cloud.
const MOST_BLUR: f64 = 0.53;
/// Up to this clustering, links count as independent.
const SLIGHT: f64 = 0.04;
/// Clustered links come and go in bundles, so luck makes sharper borders. The limit falls at this
/// rate with the clustering,
const LUCK: f64 = 3.9;
/// and at half of it in a valley this deep, which takes more luck than a few bundles.
const HALVING_DEPTH: f64 = 2.0;
/// Lattices are local without triangles, so alignment beyond this counts as clustering too.
const SCATTERED: f64 = 0.06;
/// Without their links to others, any two clumps of a clustered network look apart. The limit has
/// this power of the share of their links that the pair keeps.
const KEPT_POWER: f64 = 1.4;

#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    pub(super) blur: f64,
    depth: f64,
    alignment: f64,
}

impl Shape {
    pub(super) fn measure(context: &Context, pair: Pair) -> Self {
        let (context, pair) =
            pair.groups.spells.as_ref().map_or((context, pair), |it| it.walked(pair));
        let walk = Walk::new(&context.local, context.walked_foes(pair), pair);
        let Crossings { blur, alignment } = crossings(&walk);
        let axial = axial_blur(context, pair).filter(|&axial| axial > MOST_BLUR);
        Self { blur: blur.max(axial.unwrap_or(0.0)), depth: depth(&walk), alignment }
    }

    /// The most blur that a sharp border of this shape has, in a network with this `clustering`.
    pub(super) fn blur_limit(self, pair: Pair, clustering: f64) -> f64 {
        let clustering = clustering.max(self.alignment - SCATTERED);
        let luck = LUCK * (clustering - SLIGHT).max(0.0) / (1.0 + self.depth / HALVING_DEPTH);
        let kept = 1.0 - pair.share_elsewhere();
        let limit =
            MOST_BLUR * (-luck).exp() * kept.powf(KEPT_POWER * (clustering / SLIGHT).min(1.0));
        // Few samples blur a step between correlations, but do not align the links that cross.
        let contrast = Contrast::new(pair).filter(|_| self.alignment <= SCATTERED);
        contrast.map_or(limit, |contrast| contrast.blur().clamp(limit, MOST_BLUR))
    }
}
