//! Placing discs by forces: links pull, all discs push each other away, and a weak pull keeps them
//! near the centre.

use std::collections::VecDeque;

use super::{Link, Point};

/// Each step weighs every pair of discs. This many pairs take about a twentieth of a second.
const PAIRS: usize = 100_000_000;
const STEPS: [usize; 2] = [30, 200];
/// The stiffness of links, in units that make them just outweigh the pull of the centre.
const STIFFNESS: f64 = 3.0;
const MOMENTUM: f64 = 0.8;
const CONFINING_ROUNDS: usize = 40;
const SEPARATING_PASSES: usize = 120;
/// Sums over pairs run in so many lanes, which lets the compiler use SIMD.
const LANES: usize = 8;
const GOLDEN_ANGLE: f64 = 2.399_963;

/// The centres of discs that links connect, or that have no links at all.
pub(super) fn place(radii: &[f64], links: &[Link], fill: f64) -> Vec<Point> {
    let area: f64 = radii.iter().map(|radius| radius * radius).sum();
    let masses: Vec<f64> = radii.iter().map(|radius| radius * radius / area).collect();
    let mut points = spiral(&masses);
    if radii.len() < 2 {
        return vec![[0.0; 2]; radii.len()];
    }
    if !links.is_empty() {
        // The spiral only parts the discs that are equally far from all landmarks.
        for (point, [x, y]) in points.iter_mut().zip(by_landmarks(radii.len(), links)) {
            *point = [x + 0.3 * point[0], y + 0.3 * point[1]];
        }
        resize(&mut points, &masses, 0.5);
        relax(&mut points, &masses, links);
    }
    let reach = (area / fill).sqrt();
    resize(&mut points, &masses, reach / 2_f64.sqrt());
    for _ in 0..CONFINING_ROUNDS {
        confine(&mut points, radii, reach);
        separate(&mut points, radii, 1);
    }
    separate(&mut points, radii, SEPARATING_PASSES);
    points
}

/// Fills the unit circle evenly, with the heaviest in the middle.
fn spiral(masses: &[f64]) -> Vec<Point> {
    let mut order: Vec<usize> = (0..masses.len()).collect();
    order.sort_by(|&a, &b| masses[b].total_cmp(&masses[a]));
    let (mut points, mut within) = (vec![[0.0; 2]; masses.len()], 0.0_f64);
    for (rank, disc) in order.into_iter().enumerate() {
        let (sin, cos) = (GOLDEN_ANGLE * rank as f64).sin_cos();
        points[disc] = [cos, sin].map(|it| it * within.sqrt());
        within += masses[disc];
    }
    points
}

/// Coordinates from the steps to four discs that are far apart. Forces alone leave meshes folded.
fn by_landmarks(count: usize, links: &[Link]) -> Vec<Point> {
    let mut neighbours = vec![Vec::new(); count];
    for &(a, b, _) in links {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let from_highest = |scores: &[usize]| {
        let start = (0..count).max_by_key(|&disc| scores[disc]).unwrap_or(0);
        let (mut steps, mut queue) = (vec![0; count], VecDeque::from([start]));
        steps[start] = 1;
        while let Some(disc) = queue.pop_front() {
            for &next in &neighbours[disc] {
                if steps[next] == 0 {
                    steps[next] = steps[disc] + 1;
                    queue.push_back(next);
                }
            }
        }
        steps
    };
    let west = from_highest(&from_highest(&vec![0; count]));
    let east = from_highest(&west);
    let between = |disc: usize| west[disc].min(east[disc]);
    let middle = from_highest(&(0..count).map(between).collect::<Vec<_>>());
    let aside = |from: &[usize]| (0..count).map(|it| between(it) + from[it]).collect::<Vec<_>>();
    let north = from_highest(&aside(&middle));
    let south = from_highest(&aside(&north));
    let along = |a: usize, b: usize| a as f64 - b as f64;
    (0..count).map(|it| [along(west[it], east[it]), along(north[it], south[it])]).collect()
}

/// Centres the points, and gives them this root-mean-square distance from the centre.
fn resize(points: &mut [Point], masses: &[f64], spread: f64) {
    let mean = |of: &dyn Fn(&Point) -> f64| -> f64 {
        points.iter().zip(masses).map(|(point, mass)| mass * of(point)).sum()
    };
    let [x, y] = [0, 1].map(|axis| mean(&|point| point[axis]));
    let scale = spread / mean(&|it| (it[0] - x).powi(2) + (it[1] - y).powi(2)).sqrt().max(1e-9);
    points.iter_mut().for_each(|it| *it = [scale * (it[0] - x), scale * (it[1] - y)]);
}

fn relax(points: &mut [Point], masses: &[f64], links: &[Link]) {
    let count = points.len();
    let springs = springs(count, links);
    let mut stiffnesses = vec![2.0; count];
    for &(a, b, stiffness) in &springs {
        stiffnesses[a] += stiffness;
        stiffnesses[b] += stiffness;
    }
    let steps = (PAIRS / (count * count)).clamp(STEPS[0], STEPS[1]);
    let mut velocities = vec![[0.0; 2]; count];
    for step in 0..steps {
        let mut forces = repulsions(points, masses);
        for (&(a, b, stiffness), axis) in springs.iter().flat_map(|it| [(it, 0), (it, 1)]) {
            let pull = stiffness * (points[b][axis] - points[a][axis]);
            forces[a][axis] += pull;
            forces[b][axis] -= pull;
        }
        let limit = 0.08 * (1.0 - step as f64 / steps as f64).powi(2);
        for (disc, (point, velocity)) in points.iter_mut().zip(&mut velocities).enumerate() {
            let push = |axis: usize| (forces[disc][axis] - point[axis]) / stiffnesses[disc];
            let [x, y] = [0, 1].map(|axis| MOMENTUM * velocity[axis] + 0.5 * push(axis));
            *velocity = [x, y].map(|it| it * (limit / x.hypot(y)).min(1.0));
            *point = [point[0] + velocity[0], point[1] + velocity[1]];
        }
    }
}

/// Each link's weight as a share of its ends', so that hubs do not crush their neighbours.
fn springs(count: usize, links: &[Link]) -> Vec<Link> {
    let mut strengths = vec![0.0; count];
    for &(a, b, weight) in links {
        strengths[a] += weight;
        strengths[b] += weight;
    }
    let share = |a: usize, b: usize, it: f64| (it / strengths[a] * (it / strengths[b])).sqrt();
    let unit = STIFFNESS * (count as f64).sqrt();
    links.iter().map(|&(a, b, weight)| (a, b, unit * share(a, b, weight))).collect()
}

fn repulsions(points: &[Point], masses: &[f64]) -> Vec<Point> {
    let mut blocks = vec![[[0.0_f32; LANES]; 3]; points.len().div_ceil(LANES)];
    for (disc, (&[x, y], &mass)) in points.iter().zip(masses).enumerate() {
        for (row, value) in blocks[disc / LANES].iter_mut().zip([x, y, mass]) {
            row[disc % LANES] = value as f32;
        }
    }
    let softening = 1e-3 / points.len() as f32;
    let on = |point: &Point| {
        let ([x, y], mut sums) = (point.map(|it| it as f32), [[0.0; LANES]; 2]);
        for [xs, ys, masses] in &blocks {
            for lane in 0..LANES {
                let (dx, dy) = (x - xs[lane], y - ys[lane]);
                let push = masses[lane] / (dx * dx + dy * dy + softening);
                sums[0][lane] += push * dx;
                sums[1][lane] += push * dy;
            }
        }
        sums.map(|lanes| f64::from(lanes.iter().sum::<f32>()))
    };
    points.iter().map(on).collect()
}

/// Draws in the discs that lie beyond this reach. A few long tails would make all else tiny.
fn confine(points: &mut [Point], radii: &[f64], reach: f64) {
    for (point, radius) in points.iter_mut().zip(radii) {
        let distance = point[0].hypot(point[1]);
        let excess = (distance + radius - reach).min(distance);
        if excess > 0.0 {
            *point = point.map(|it| it * (1.0 - 0.3 * excess / distance));
        }
    }
}

/// Pushes apart the discs that overlap. The smaller of two gives way more.
fn separate(points: &mut [Point], radii: &[f64], passes: usize) {
    let mut order: Vec<usize> = (0..points.len()).collect();
    for _ in 0..passes {
        let lefts: Vec<f64> = points.iter().zip(radii).map(|(it, radius)| it[0] - radius).collect();
        order.sort_by(|&a, &b| lefts[a].total_cmp(&lefts[b]));
        let mut is_clear = true;
        for (rank, &a) in order.iter().enumerate() {
            let right = lefts[a] + 2.0 * radii[a];
            for &b in order[rank + 1..].iter().take_while(|&&b| lefts[b] < right) {
                let [x, y] = [0, 1].map(|axis| points[b][axis] - points[a][axis]);
                let touching = radii[a] + radii[b];
                if x * x + y * y >= (0.98 * touching).powi(2) {
                    continue;
                }
                is_clear = false;
                let distance = (x * x + y * y).sqrt();
                let way = if distance > 1e-9 { [x / distance, y / distance] } else { [0.6, 0.8] };
                let share = radii[b].powi(2) / (radii[a].powi(2) + radii[b].powi(2));
                for (axis, way) in way.into_iter().enumerate() {
                    points[a][axis] -= share * (touching - distance) * way;
                    points[b][axis] += (1.0 - share) * (touching - distance) * way;
                }
            }
        }
        if is_clear {
            return;
        }
    }
}
