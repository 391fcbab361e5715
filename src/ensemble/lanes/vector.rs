//! Rows of one number for each lane, and arithmetic on all of them at once.
//!
//! Nothing here fuses a multiplication with an addition, so every processor gives the same bits.

use std::ops::{Index, IndexMut};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use rand::Rng as _;

use crate::random::Random;

/// The number of replicas in a pack.
pub(crate) const LANES: usize = HALVES * WIDTH;
/// Two vectors side by side give the processor independent work, and halve the branches.
pub(super) const HALVES: usize = 2;
pub(super) const WIDTH: usize = 16;

/// One number for each lane, on cache lines of its own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Lanes<T>(pub(super) [T; LANES]);

impl<T> Index<usize> for Lanes<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, lane: usize) -> &T {
        &self.0[lane]
    }
}

impl<T> IndexMut<usize> for Lanes<T> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut T {
        &mut self.0[lane]
    }
}

#[cfg(feature = "serde")]
impl crate::store::words::Word for Lanes<u32> {
    const SIZE: usize = size_of::<[u32; LANES]>();

    fn write(&self, bytes: &mut [u8]) {
        self.0.write(bytes);
    }

    fn read(bytes: &[u8]) -> Self {
        Self(<[u32; LANES]>::read(bytes))
    }
}

macro_rules! vector_access {
    ($($scalar:ty => $vector:ident),*) => {$(
        impl Lanes<$scalar> {
            #[inline(always)]
            pub(super) fn load<S: Simd>(&self, simd: S, half: usize) -> $vector<S> {
                $vector::from_slice(simd, &self.0[half * WIDTH..][..WIDTH])
            }

            #[inline(always)]
            pub(super) fn store<S: Simd>(&mut self, half: usize, vector: $vector<S>) {
                vector.store_slice(&mut self.0[half * WIDTH..][..WIDTH]);
            }
        }
    )*};
}
vector_access!(u32 => u32x16, f32 => f32x16);

/// Evaluates an expression for both halves. Unlike a closure, it is sure to be inlined, and so to
/// use the instruction set of its caller.
macro_rules! both {
    (|$half:ident| $value:expr) => {
        [
            {
                let $half: usize = 0;
                $value
            },
            {
                let $half: usize = 1;
                $value
            },
        ]
    };
}
pub(super) use both;

#[inline(always)]
pub(super) fn float<S: Simd>(whole: i32x16<S>) -> f32x16<S> {
    whole.to_float()
}

/// eˣ to a relative 3e-7, for x clamped to ±41.
#[inline(always)]
pub(super) fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    /// Adding this rounds to a whole number, and leaves that in the low bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let power = (x * std::f32::consts::LOG2_E).max(-60.0).min(60.0);
    let rounded = power + ROUNDER;
    let rest = (power - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    // The Taylor series, grouped so that its parts can be computed side by side.
    let square = rest * rest;
    let high = (rest * (1.0 / 120.0) + 1.0 / 24.0) + square * (1.0 / 720.0);
    let series = (rest + 1.0) + square * ((rest * (1.0 / 6.0) + 0.5) + square * high);
    f32x16::from_bits(series.to_bits() + (rounded.to_bits() << 23))
}

/// A xoshiro128++ generator for each lane.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct LaneRandom([Lanes<u32>; 4]);

impl LaneRandom {
    pub(super) fn new(random: &mut Random) -> Self {
        Self(std::array::from_fn(|_| Lanes(std::array::from_fn(|_| random.next_u32()))))
    }

    #[inline(always)]
    pub(super) fn next<S: Simd>(&mut self, simd: S, half: usize) -> u32x16<S> {
        let [s0, s1, s2, s3] = &mut self.0;
        let (a, b) = (s0.load(simd, half), s1.load(simd, half));
        let (c, d) = (s2.load(simd, half), s3.load(simd, half));
        s0.store(half, a ^ d ^ b);
        s1.store(half, b ^ c ^ a);
        s2.store(half, c ^ a ^ (b << 9));
        s3.store(half, rotate(d ^ b, 11));
        rotate(a + d, 7) + a
    }
}

#[inline(always)]
fn rotate<S: Simd>(bits: u32x16<S>, left: u32) -> u32x16<S> {
    (bits << left) | (bits >> (32 - left))
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn exp_matches_the_standard_library() {
        for x in (-4000..4000).map(|step| step as f32 / 100.0) {
            let ours = dispatch!(Level::new(), simd => exp(f32x16::splat(simd, x))[3]);
            let tolerance = 3e-7 + 1e-7 * f64::from(x.abs());
            assert!((f64::from(ours) / f64::from(x).exp() - 1.0).abs() < tolerance, "{x}");
        }
    }

    #[test]
    fn each_lane_is_a_xoshiro_stream() {
        let mut lanes = LaneRandom::new(&mut crate::random::stream(1, 2));
        let seed: Vec<u8> = lanes.0.iter().flat_map(|word| word[21].to_le_bytes()).collect();
        let mut reference = rand_xoshiro::Xoshiro128PlusPlus::from_seed(seed.try_into().unwrap());
        for _ in 0..100 {
            let ours = dispatch!(Level::new(), simd => lanes.next(simd, 1)[5]);
            assert_eq!(ours, reference.next_u32());
        }
    }
}
