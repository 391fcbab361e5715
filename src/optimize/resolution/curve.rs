//! The score of one partition as a function of γ.

use std::ops::Sub;

/// Scores that differ by less than this share of their terms are equal.
const ROUNDING: f64 = 1e-12;

/// A polynomial in γ that ranks partitions as their Q does. Where the norm is constant, it is Q.
#[derive(Clone, Copy)]
pub(super) struct Curve {
    /// The terms are those of γ in this unit, so that no square leaves the range of floats.
    unit: f64,
    terms: [f64; 3],
    /// The magnitudes that went into the terms, which set their rounding.
    sizes: [f64; 3],
}

impl Curve {
    pub(super) fn line(constant: f64, slope: f64) -> Self {
        let terms = [constant, slope, 0.0];
        Self { unit: 1.0, terms, sizes: terms.map(f64::abs) }
    }

    /// The parabola with these values at 1, 2 and 3 times `unit`.
    pub(super) fn parabola(unit: f64, [a, b, c]: [f64; 3]) -> Self {
        let bend = (a - 2.0 * b + c) / 2.0;
        let terms = [3.0 * (a - b) + c, b - a - 3.0 * bend, bend];
        Self { unit, terms, sizes: [a.abs() + b.abs() + c.abs(); 3] }
    }

    pub(super) fn at(self, gamma: f64) -> f64 {
        evaluate(self.terms, gamma / self.unit)
    }

    /// Whether it is above zero by more than rounding.
    pub(super) fn is_positive(self, gamma: f64) -> bool {
        self.at(gamma) > ROUNDING * evaluate(self.sizes, gamma.abs() / self.unit)
    }

    /// Where it is zero strictly between two resolutions, in rising order.
    pub(super) fn roots(self, from: f64, to: f64) -> impl DoubleEndedIterator<Item = f64> {
        let [c, b, a] = self.terms;
        // This form loses no digits, and gives a line's one root beside an infinite one.
        let half = -(b + b * (1.0 - 4.0 * (a / b) * (c / b)).sqrt()) / 2.0;
        let mut roots = match b == 0.0 {
            true => [-1.0, 1.0].map(|sign| sign * (-c / a).sqrt()),
            false => [c / half, half / a],
        };
        roots.sort_by(f64::total_cmp);
        roots.map(|root| root * self.unit).into_iter().filter(move |&root| from < root && root < to)
    }
}

impl Sub for Curve {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            unit: self.unit,
            terms: std::array::from_fn(|power| self.terms[power] - other.terms[power]),
            sizes: std::array::from_fn(|power| self.sizes[power] + other.sizes[power]),
        }
    }
}

fn evaluate([constant, slope, bend]: [f64; 3], gamma: f64) -> f64 {
    constant + gamma * (slope + gamma * bend)
}
