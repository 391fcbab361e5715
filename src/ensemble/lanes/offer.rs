//! Where a unit is offered to go.
//!
//! All lanes visit the same unit, and each draws its own target: either the community of a
//! neighbour, by positive weight, or uniformly one of those of the other nodes and a new one.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::gather::{cells, gather};
use super::pack::Pack;
use super::unit::{Communities, NOWHERE, Unit};
use super::vector::{HALVES, Lanes, both, float};

/// The chance of following a link is a whole number of parts out of this many.
const PARTS: u32 = 64;
/// The parts grow by this much for each T that all of a node's links are worth, up to a limit.
pub(super) const PARTS_PER_T: f64 = 5.0;
const MOST_PARTS: f32 = 52.0;

/// A target for each lane, and the shares of the positive links that it would leave and join.
pub(super) struct Offer<S: Simd> {
    pub(super) target: [u32x16<S>; HALVES],
    pub(super) here: [i32x16<S>; HALVES],
    pub(super) there: [i32x16<S>; HALVES],
    /// How much likelier than others a community with all the node's links is to be drawn, less 1.
    pub(super) bias: [f32x16<S>; HALVES],
    /// A uniform number in (0, 1) that played no part in the draw.
    pub(super) threshold: [f32x16<S>; HALVES],
}

impl Pack {
    /// `left` is the volume of the unit's community without it, and `following` says how readily
    /// each lane follows links.
    #[inline(always)]
    pub(super) fn offer<S: Simd, U: Unit>(
        &mut self,
        simd: S,
        unit: &U,
        from: Communities<S>,
        left: [u32x16<S>; HALVES],
        following: &Lanes<f32>,
    ) -> Offer<S> {
        let choice = both!(|half| self.random.next(simd, half));
        let coin = both!(|half| self.random.next(simd, half));
        // For a unit that is alone, its own community stands for the new one. So the number of
        // options is the same before and after any move of it, and drops out of the acceptance.
        let counts = both!(|half| self.counts.load(simd, half));
        let options = both!(|half| {
            let slots = self.slots.load(simd, half);
            let plain = left[half].simd_eq(0).select(counts[half], counts[half] + 1);
            slots.simd_eq(0).select(plain, slots)
        });
        let places = both!(|half| scale(choice[half], options[half]).min(counts[half]));
        let uniform = gather(simd, &self.order, both!(|half| cells(simd, places[half], half)));

        let [ties, _] = unit.ties();
        let parts =
            both!(|half| (following.load(simd, half) * ties.strength).min(MOST_PARTS).floor());
        // The link is the last whose share starts at or below the mark.
        let marks = both!(|half| {
            let follows = float((coin[half] & (PARTS - 1)).cast_signed()).simd_lt(parts[half]);
            follows.select((choice[half] >> 2).cast_signed(), i32x16::splat(simd, -1))
        });
        let mut linked = from;
        let (mut passed, mut here) = (i32x16::splat(simd, 0), [i32x16::splat(simd, 0); HALVES]);
        for &link in ties.links {
            let (ends, share) = (U::far_end(simd, &self.labels, link, from), U::share(link));
            both!(|half| {
                linked[half] = passed.simd_le(marks[half]).select(ends[half], linked[half]);
                here[half] = ends[half].simd_eq(from[half]).select(here[half] + share, here[half]);
            });
            passed += share;
        }
        let to = both!(|half| {
            let linked = linked[half].simd_eq(NOWHERE).select(from[half], linked[half]);
            marks[half].simd_ge(0).select(linked, uniform[half])
        });
        Offer {
            target: to,
            here,
            there: U::links_to(simd, &self.labels, ties.links, [from, to]),
            bias: both!(|half| {
                float(options[half].cast_signed()) * parts[half] / (-parts[half] + PARTS as f32)
            }),
            threshold: both!(|half| {
                (float((coin[half] >> PARTS.ilog2()).cast_signed()) + 0.5)
                    * (PARTS as f32 / 4.294_967_3e9)
            }),
        }
    }
}

/// Turns 32 random bits into a number below `bound`.
#[inline(always)]
fn scale<S: Simd>(bits: u32x16<S>, bound: u32x16<S>) -> u32x16<S> {
    let (low, high) = bits.widening_mul(bound);
    (low >> 32).narrow(high >> 32)
}
