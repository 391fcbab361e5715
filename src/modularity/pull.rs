//! The one gain formula.

use super::volume::{Further, Volume, locate};

/// The rows of the null term for a node or a set, added up, and ready to meet the volumes of many
/// other sets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pull<'a> {
    own: Volume<'a>,
    /// σ of the first term, times the own volume.
    first: f64,
    /// σ of each further term, which is yet to be multiplied by the factor.
    sigmas: &'a [f64],
    factor: f64,
}

impl<'a> Pull<'a> {
    #[inline(always)]
    pub(super) fn new(own: Volume<'a>, sigma: f64, sigmas: &'a [f64]) -> Self {
        Self { own, first: sigma * own.first, sigmas, factor: 1.0 }
    }

    /// The weight that is expected between this set and one with `volume`.
    #[inline(always)]
    pub(crate) fn expected(self, volume: Volume) -> f64 {
        self.add_further(self.first * volume.first, volume, |term| term)
    }

    /// Joining a set with this `volume`, to which there is the weight `links`, raises Q by
    /// 2·affinity / norm.
    #[inline(always)]
    pub(crate) fn affinity(self, links: f64, volume: Volume) -> f64 {
        links - self.expected(volume)
    }

    /// The affinity to the rest of a `home` that holds this set.
    #[inline(always)]
    pub(crate) fn affinity_at_home(self, links: f64, home: Volume) -> f64 {
        let rest = self.first * (home.first - self.own.first);
        links - self.add_further(self.add_further(rest, home, |it| it), self.own, |it| -it)
    }

    /// The size of the terms of [`expected`](Self::expected), and so the scale of its rounding.
    #[inline(always)]
    pub(crate) fn bound(self, volume: Volume) -> f64 {
        self.add_further(self.first * volume.first, volume, f64::abs)
    }

    /// The pull with the `first` term, and the `further` ones, multiplied by these factors.
    #[inline(always)]
    pub(super) fn scaled(self, first: f64, further: f64) -> Self {
        Self { first: first * self.first, factor: further * self.factor, ..self }
    }

    #[inline(always)]
    pub(super) fn add_further(self, sum: f64, volume: Volume, count: impl Fn(f64) -> f64) -> f64 {
        match (self.own.further, volume.further) {
            (Some(own), Some(other)) => sum + self.factor * meet(own, other, self.sigmas, count),
            _ => sum,
        }
    }
}

/// Σ σ·a·b over the terms that both have.
#[inline(never)]
fn meet(a: &Further, b: &Further, sigmas: &[f64], count: impl Fn(f64) -> f64) -> f64 {
    let (short, long) = if a.len() <= b.len() { (&a[..], &b[..]) } else { (&b[..], &a[..]) };
    let term = |&(term, amount): &(u32, f64)| match locate(long, term) {
        Ok(at) => count(sigmas[term as usize] * amount * long[at].1),
        Err(_) => 0.0,
    };
    short.iter().map(term).sum()
}
