//! Whether a border is a step, or a line drawn across a smooth slope.
//!
//! Let walkers roam two groups, and let C(t) be the correlation between the sides that one is on at
//! times t apart. At a step, any member is as likely to cross as any other, and C(t) = C(1)ᵗ. On a
//! slope, only those near the line cross, and most soon cross back, so C lingers. For a Gaussian
//! cloud cut in half, C(t) = (2/π)·arcsin λᵗ. Both curves are fitted to the first crossings, and the
//! blur is where the area under the true one lies between theirs.

use std::f64::consts::FRAC_PI_2;

use super::walk::Walk;
use crate::linalg::tridiagonal_rows;

/// The curves are fitted where C has fallen by this much. Earlier, a lucky gap a few links wide
/// would count as much as a broad valley.
const FALL: f64 = 0.125;
/// The areas are discounted over this many of the cloud's own time spans, so that slow corners
/// inside a group have little say.
const HORIZON: f64 = 3.0;
/// The most products, and the latest fit and longest horizon that so many can resolve.
const MOST_PRODUCTS: usize = 640;
const LATEST_FIT: usize = 10_000;
const LONGEST_HORIZON: f64 = 200_000.0;
/// The blur is known once an eighth more products, and at least so many, hardly change it.
const PRODUCTS_PER_CHECK: usize = 3;
const TOLERANCE: f64 = 0.003;
/// Below this, a leak or the remainder of a product is rounding.
const NEGLIGIBLE: f64 = 1e-10;

/// What the first steps of a walk show of a border.
pub(super) struct Crossings {
    /// 0 for a step, and 1 for a Gaussian cloud.
    pub(super) blur: f64,
    /// How alike neighbours are in the share of their links that cross, from −1 to 1. It is about 0
    /// if those links are scattered, and well above where they line a surface, as in a lattice.
    pub(super) alignment: f64,
}

pub(super) fn crossings(walk: &Walk) -> Crossings {
    let mut memory = Memory(Vec::new());
    let blur = blur(walk, &mut memory);
    Crossings { blur, alignment: memory.0.get(1).map_or(0.0, |&(alpha, _)| alpha) }
}

/// Adds rows to `memory` until the blur is known.
fn blur(walk: &Walk, memory: &mut Memory) -> f64 {
    let mut next_row = tridiagonal_rows(walk, &walk.side);
    let (mut previous, mut due) = (f64::INFINITY, PRODUCTS_PER_CHECK);
    loop {
        let (alpha, beta) = next_row();
        memory.0.push((alpha, beta));
        let products = memory.0.len();
        if products == 1 && 1.0 - alpha < NEGLIGIBLE {
            return 0.0;
        }
        let is_last = beta < NEGLIGIBLE.sqrt() || products == MOST_PRODUCTS;
        if is_last || products == due {
            due += PRODUCTS_PER_CHECK.max(products / 8);
            // k products resolve about k²/4 steps.
            let resolved = if is_last { LATEST_FIT } else { products * products / 4 };
            if let Some(blur) = memory.blur(resolved) {
                if is_last || (blur - previous).abs() < TOLERANCE {
                    return blur;
                }
                previous = blur;
            }
        }
    }
}

/// The rows (α, β) of the tridiagonal matrix T for which C(t) = (Tᵗ)₀₀.
struct Memory(Vec<(f64, f64)>);

impl Memory {
    /// The blur, unless the fit would fall after the `resolved` steps.
    fn blur(&self, resolved: usize) -> Option<f64> {
        let mut curve = (1..=resolved).zip(self.correlations());
        let (time, left) = curve.find(|&(time, it)| it <= 1.0 - FALL || time == LATEST_FIT)?;
        let left = left.clamp(NEGLIGIBLE, 1.0 - NEGLIGIBLE);
        let step_rate = -left.ln() / time as f64;
        let cloud_rate = -(left * FRAC_PI_2).sin().ln() / time as f64;
        let discount = (cloud_rate / HORIZON).max(LONGEST_HORIZON.recip());
        let step = exponential_area(step_rate + discount);
        let cloud = cloud_area((1.0 - left) * FRAC_PI_2, time, discount);
        Some(((self.area(discount) - step) / (cloud - step).max(NEGLIGIBLE)).max(0.0))
    }

    /// C(1), C(2), …
    fn correlations(&self) -> impl Iterator<Item = f64> {
        let mut x = vec![0.0; self.0.len() + 1];
        x[0] = 1.0;
        std::iter::repeat_with(move || {
            let mut from_before = 0.0;
            for (row, &(alpha, beta)) in self.0.iter().enumerate() {
                let own = x[row];
                x[row] = from_before + alpha * own + beta * x[row + 1];
                from_before = beta * own;
            }
            x[0]
        })
    }

    /// Σ C(t)·exp(−discount·t), as a continued fraction.
    fn area(&self, discount: f64) -> f64 {
        let factor = (-discount).exp();
        let level = |deeper: f64, &(alpha, beta): &(f64, f64)| {
            (1.0 - factor * alpha - (factor * beta).powi(2) * deeper).recip()
        };
        self.0.iter().rev().fold(0.0, level)
    }
}

/// Σ exp(−rate·t) from t = 0.
fn exponential_area(rate: f64) -> f64 {
    -(-rate).exp_m1().recip()
}

/// The discounted area for a cloud whose λᵗ is cos(`angle`) at `time`.
fn cloud_area(angle: f64, time: usize, discount: f64) -> f64 {
    /// The terms that count less than this are not worth their cost.
    const SPENT: f64 = 1e-9;
    /// Late terms change slowly, so each stands for those within this share of its time.
    const SPREAD: f64 = 0.002;
    // Through the sine, since the cosine of a small angle rounds to 1.
    let rate = -(-angle.sin().powi(2)).ln_1p() / 2.0 / time as f64;
    let (mut area, mut next) = (0.0, 0.0_f64);
    loop {
        let each_side = (SPREAD * next).floor();
        let t = next + each_side;
        let term = (-discount * t).exp() * (-rate * t).exp().asin() / FRAC_PI_2;
        if term < SPENT {
            return area;
        }
        area += (2.0 * each_side + 1.0) * term;
        next = t + each_side + 1.0;
    }
}
