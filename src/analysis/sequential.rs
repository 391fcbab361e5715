//! When the test against null networks has seen enough.
//!
//! The test is that of Besag & Clifford (1991): it takes up to 20·h − 1 null networks, and stops as
//! soon as h of them score as high, when p ≤ 0.05 is out of reach. That alone never raises the rate
//! of false claims. It also stops for a network far beyond its null networks, which adds at most
//! 0.001 to that rate if their scores are normal.

use std::ops::ControlFlow::{self, Break, Continue};

use super::significance::{FAR_Z, LEVEL, Significance};

/// Fewer null networks say too little about their spread.
pub(super) const FEWEST_NULLS: usize = 5;
/// With fewer, no rank reaches the level.
const NULLS_FOR_LEVEL: usize = (1.0 / LEVEL) as usize - 1;
/// Graphs with fewer edges are small. Their scores take few values, so they are far from normal,
/// and null networks cost little.
const SMALL: usize = 4000;
/// From this many edges, a test has no more null networks than the level needs.
const LARGE: usize = 50_000;

/// When to stop making null networks.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rule {
    Exactly(usize),
    /// Only looks for a lead far beyond chance, and gives up early.
    Screening,
    Sequential {
        /// So many null networks that score as high settle it.
        as_high: usize,
        /// So many come before a lead can be far beyond chance.
        fewest: usize,
    },
}

impl Rule {
    /// The full test for a graph with so many edges.
    pub(super) fn sequential(edges: usize) -> Self {
        match edges {
            ..SMALL => Self::Sequential { as_high: 5, fewest: NULLS_FOR_LEVEL },
            SMALL..LARGE => Self::Sequential { as_high: 3, fewest: FEWEST_NULLS },
            _ => Self::Sequential { as_high: 1, fewest: FEWEST_NULLS },
        }
    }

    /// The screening that is worth trying before it, if any.
    pub(super) fn screening(edges: usize) -> Option<Self> {
        (edges >= SMALL).then_some(Self::Screening)
    }

    pub(super) fn most(self) -> usize {
        match self {
            Self::Exactly(count) => count,
            Self::Screening => NULLS_FOR_LEVEL,
            Self::Sequential { as_high, .. } => (NULLS_FOR_LEVEL + 1) * as_high - 1,
        }
    }

    /// Breaks with the outcome, if these scores are enough. It is asked after each null network.
    pub(super) fn check(self, score: f64, nulls: &[f64]) -> ControlFlow<Significance> {
        let is_last = nulls.len() >= self.most();
        let test = || Significance::new(score, nulls.to_vec());
        let (test, as_high, fewest) = match self {
            Self::Exactly(_) => return if is_last { Break(test()) } else { Continue(()) },
            Self::Screening => (test(), 1, FEWEST_NULLS),
            Self::Sequential { as_high, fewest } => (test(), as_high, fewest),
        };
        if let Some(far) = test.stopped_far_beyond().filter(|_| nulls.len() >= fewest) {
            return Break(far);
        }
        let is_hopeless = matches!(self, Self::Screening)
            && nulls.len() > 2
            && test.z_score.is_none_or(|z| z < FAR_Z);
        // The evidence gives the spread of the null scores, which takes two.
        let is_chance = test.as_high() >= as_high && nulls.len() > 1;
        if is_last || is_hopeless || is_chance { Break(test) } else { Continue(()) }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use rand::RngExt;

    use super::*;
    use crate::random::{Random, stream};

    type Scores = fn(&mut Random) -> f64;

    fn exponential(random: &mut Random) -> f64 {
        -(1.0 - random.random::<f64>()).ln()
    }

    fn normal(random: &mut Random) -> f64 {
        (2.0 * exponential(random)).sqrt() * (TAU * random.random::<f64>()).cos()
    }

    /// The screening and then the full test, on scores that lie `lead` above the null networks'.
    fn outcomes(edges: usize, lead: f64, draw: Scores, trials: usize) -> Vec<Significance> {
        let random = &mut stream(1, edges as u64);
        let mut run = |rule: Rule| {
            let (score, mut nulls) = (lead + draw(random), Vec::new());
            loop {
                nulls.push(draw(random));
                if let Break(test) = rule.check(score, &nulls) {
                    return test;
                }
            }
        };
        let trial = |_| {
            let screened = Rule::screening(edges).map(&mut run).filter(|test| test.far_beyond);
            screened.unwrap_or_else(|| run(Rule::sequential(edges)))
        };
        (0..trials).map(trial).collect()
    }

    fn share(tests: &[Significance], counts: impl Fn(&Significance) -> bool) -> f64 {
        tests.iter().filter(|test| counts(test)).count() as f64 / tests.len() as f64
    }

    #[test]
    fn chance_is_seldom_taken_for_more_whatever_the_scores_are_like() {
        let kinds: [(Scores, f64); 4] = [
            (normal, 0.001),
            (|random| normal(random).round(), 0.001),
            (exponential, 0.005),
            (|random| (0.5 * normal(random)).exp(), 0.005),
        ];
        for edges in [100, SMALL, LARGE] {
            for (draw, far) in kinds {
                let tests = outcomes(edges, 0.0, draw, 20_000);
                assert!(share(&tests, Significance::beats_chance) <= LEVEL);
                assert!(share(&tests, |test| test.far_beyond) <= far);
                for level in [0.02, 0.05, 0.2, 0.5] {
                    assert!(share(&tests, |test| test.p_value <= level) <= 1.1 * level + far);
                }
                assert!(share(&tests, |test| test.null_scores.len() > 25) < 0.25);
            }
        }
    }

    #[test]
    fn a_lead_is_found_and_a_large_one_soon() {
        for edges in [100, SMALL, LARGE] {
            assert!(share(&outcomes(edges, 5.0, normal, 1000), Significance::beats_chance) > 0.97);
            let most = if edges < SMALL { NULLS_FOR_LEVEL } else { FEWEST_NULLS + 1 };
            let is_early = |test: &Significance| test.far_beyond && test.null_scores.len() <= most;
            assert!(share(&outcomes(edges, 50.0, normal, 1000), is_early) > 0.99);
        }
    }
}
