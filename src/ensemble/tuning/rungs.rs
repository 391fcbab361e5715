//! Where the rungs go: evenly along the caloric curve.

use super::curve::{Point, last_crossing};
use crate::ensemble::lanes::LANES;
use crate::ensemble::math::{lerp, locate, running_totals};
use crate::ensemble::target::Target;

/// The weight of steps in ln β beside steps in Q, when rungs are spread.
const COOLING_WEIGHT: f64 = 0.4;
/// Neighbouring rungs of the first round differ in β by at most this factor, if there is room.
const WIDEST_STEP: f64 = 1.8;
/// A leap may be this many nats from where it is thought to be, and that stretch gets this length.
const LEAP_REACH: f64 = 12.0;
const LEAP_LENGTH: f64 = 9.0;

/// Plain temperatures in a geometric row, from where partitions are random to `coldest`.
pub(super) fn geometric(target: &Target, coldest: f64, most: usize) -> Vec<Point> {
    let hottest = (0.3 / target.random_deviation).min(coldest / 2.0);
    let wanted = (coldest / hottest).log(WIDEST_STEP) as usize + 2;
    let count = wanted.next_multiple_of(LANES).min(most);
    let point = |beta: f64| Point {
        beta,
        score: if beta > 0.0 { target.best.modularity } else { target.random_mean },
        variance: target.random_deviation.powi(2),
        ..Point::default()
    };
    let beta = |at: usize| coldest * (hottest / coldest).powf(at as f64 / (count - 2) as f64);
    [0.0].into_iter().chain((0..count - 1).rev().map(beta)).map(point).collect()
}

/// At least `count` points, evenly spread by the `lengths` between those of `curve`, with one at
/// the β of each pin.
pub(super) fn along(curve: &[Point], lengths: &[f64], count: usize, pins: &[f64]) -> Vec<Point> {
    let count = count.max((pins.len() + 1).next_multiple_of(LANES));
    let distances = running_totals(lengths.iter().copied());
    let total = distances[distances.len() - 1];
    let mut places: Vec<(f64, Option<f64>)> =
        (0..count).map(|at| (total * at as f64 / (count - 1) as f64, None)).collect();
    places[0].1 = Some(0.0);
    places[count - 1].1 = Some(curve[curve.len() - 1].beta);
    for &beta in pins {
        if places.iter().any(|place| place.1 == Some(beta)) {
            continue;
        }
        let (segment, fraction) = last_crossing(curve, beta);
        let distance = lerp(distances[segment], distances[segment + 1], fraction);
        let free = places.iter_mut().filter(|place| place.1.is_none());
        if let Some(nearest) =
            free.min_by(|a, b| (a.0 - distance).abs().total_cmp(&(b.0 - distance).abs()))
        {
            *nearest = (distance, Some(beta));
        }
    }
    places.sort_by(|a, b| a.0.total_cmp(&b.0));
    let point = |&(distance, beta): &(f64, Option<f64>)| {
        let (segment, fraction) = locate(&distances, distance);
        let point = curve[segment].towards(&curve[segment + 1], fraction);
        Point { beta: beta.unwrap_or(point.beta), ..point }
    };
    let mut points: Vec<Point> = places.iter().map(point).collect();
    (points[0].stiffness, points[count - 1].stiffness) = (0.0, 0.0);
    points
}

/// The length of the step between two points, in standard deviations of Q.
pub(super) fn thermal_length(pair: &[Point]) -> f64 {
    // Interpolation can leave a point below the one before, by rounding.
    let rise = (pair[1].score - pair[0].score).max(0.0);
    let push = rise * (pair[0].stiffness + pair[1].stiffness) / 2.0;
    (rise * (pair[1].beta - pair[0].beta + push).max(push / 2.0)).sqrt()
}

/// The thermal length of each segment, with a little for each doubling of β so that frozen
/// stretches keep some rungs.
pub(super) fn lengths(target: &Target, curve: &[Point]) -> Vec<f64> {
    let parts = |pair: &[Point]| {
        let log_beta = |point: &Point| (point.beta + 1.0 / target.random_deviation).ln();
        [thermal_length(pair), (log_beta(&pair[1]) - log_beta(&pair[0])).abs().max(1e-9)]
    };
    let parts: Vec<[f64; 2]> = curve.windows(2).map(parts).collect();
    let [thermal, cooling] = [0, 1].map(|kind| parts.iter().map(|part| part[kind]).sum::<f64>());
    let weight = (COOLING_WEIGHT * thermal / cooling).max(1.0);
    parts.iter().map(|part| part[0].hypot(weight * part[1])).collect()
}

/// Lengthens the curve where Q makes this `leap` at about `beta`, so that rungs close in on it
/// wherever exactly it is.
pub(super) fn widen(curve: &mut Vec<Point>, lengths: &mut Vec<f64>, beta: f64, leap: f64) {
    let (reach, coldest) = (LEAP_REACH / leap, curve[curve.len() - 1].beta);
    if reach > beta / 4.0 || beta + reach >= coldest {
        return;
    }
    let [first, last] = [beta - reach, beta + reach].map(|beta| {
        let (segment, fraction) = last_crossing(curve, beta);
        curve.insert(segment + 1, curve[segment].towards(&curve[segment + 1], fraction));
        lengths.insert(segment + 1, (1.0 - fraction) * lengths[segment]);
        lengths[segment] *= fraction;
        segment + 1
    });
    for segment in first..last {
        let share = (curve[segment + 1].beta - curve[segment].beta) / (2.0 * reach);
        lengths[segment] = lengths[segment].max(share * LEAP_LENGTH);
    }
}

/// The scale in Q on which a rung has to be resolved: its standard deviation, or if it is frozen or
/// has two phases, about what its neighbours can tell apart.
pub(super) fn spread(target: &Target, points: &[Point], index: usize) -> f64 {
    let (point, deviation) = (&points[index], points[index].variance.sqrt());
    let nearby = &points[index.saturating_sub(1)..(index + 2).min(points.len())];
    let tilt = |other: &Point| (other.rung().beta_at(point.score) - point.beta).abs();
    let steepest = nearby.iter().map(tilt).fold(point.beta / 4.0, f64::max);
    let narrowest = nearby.iter().fold(deviation, |least, other| other.variance.sqrt().min(least));
    let least = (0.25 / steepest).min(target.random_deviation / 2.0);
    deviation.min(2.0 * narrowest).max(deviation / 8.0).max(least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rungs_are_evenly_spaced_in_standard_deviations_and_hit_their_pins() {
        // With Q = 1 − 1/β, the variance is 1/β², so the thermal length is ln β.
        let point = |beta: f64| Point { beta, score: 1.0 - 1.0 / beta, ..Point::default() };
        let curve: Vec<Point> = (1..=2000).map(|step| point(f64::from(step))).collect();
        let lengths: Vec<f64> = curve.windows(2).map(thermal_length).collect();
        let points = along(&curve, &lengths, LANES, &[]);
        for pair in points[12..].windows(2) {
            let step = (pair[1].beta / pair[0].beta).ln();
            approx::assert_abs_diff_eq!(step, 2000_f64.ln() / 31.0, epsilon = 0.002);
        }
        let pinned = along(&curve, &lengths, LANES, &[77.7]);
        assert!(pinned.len() == LANES && pinned.iter().any(|point| point.beta == 77.7));
    }
}
