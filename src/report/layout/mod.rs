//! Where to draw things that are linked: discs that do not overlap, near those that they link to.

mod forces;

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::partition::{Partition, root};

/// Two discs, and the positive weight with which they attract each other.
pub(super) type Link = (usize, usize, f64);
pub(super) type Point = [f64; 2];

/// The share of the ground that is covered by nodes, which need room for their links,
pub(super) const LOOSE: f64 = 0.4;
/// and by groups, which are pressed together until they touch.
pub(super) const TIGHT: f64 = 0.8;

/// The centres of discs with these radii, which cover about the share `fill` of the ground.
///
/// Each entry of `nesting` has a label for each disc. The discs with one label are kept together,
/// and within those, the discs with one label in the next entry.
pub(super) fn arrange(
    radii: &[f64],
    links: &[Link],
    nesting: &[Vec<usize>],
    fill: f64,
) -> Vec<Point> {
    let (cells, finer) = match nesting.split_first() {
        Some((labels, finer)) => (Partition::from_labels(labels), finer),
        None => (components(radii.len(), links), nesting),
    };
    match cells.community_count() {
        0 | 1 if nesting.is_empty() => forces::place(radii, links, fill),
        0 | 1 => arrange(radii, links, finer, fill),
        _ => arrange_cells(radii, links, &cells, finer, fill),
    }
}

/// Arranges each cell on its own, and then the cells as discs.
fn arrange_cells(
    radii: &[f64],
    links: &[Link],
    cells: &Partition,
    finer: &[Vec<usize>],
    fill: f64,
) -> Vec<Point> {
    let (cell_of, members) = (cells.labels(), cells.communities());
    let mut places = vec![0; radii.len()];
    members.iter().flat_map(|cell| cell.iter().enumerate()).for_each(|(at, &it)| places[it] = at);
    let (mut inner, mut outer) = (vec![Vec::new(); members.len()], Vec::new());
    for &(a, b, weight) in links {
        match cell_of[a] == cell_of[b] {
            true => inner[cell_of[a]].push((places[a], places[b], weight)),
            false => outer.push((a, b, weight)),
        }
    }
    let arrange_cell = |(cell, links): (&Vec<usize>, &Vec<Link>)| {
        let radii: Vec<f64> = cell.iter().map(|&disc| radii[disc]).collect();
        let own = |labels: &Vec<usize>| cell.iter().map(|&disc| labels[disc]).collect();
        let mut points = arrange(&radii, links, &finer.iter().map(own).collect::<Vec<_>>(), fill);
        let radius = enclose(&mut points, &radii);
        (points, radius)
    };
    let (mut parts, reaches): (Vec<Vec<Point>>, Vec<f64>) =
        members.par_iter().zip(&inner).map(arrange_cell).unzip();
    let between = summed(outer.iter().map(|&(a, b, weight)| (cell_of[a], cell_of[b], weight)));
    let centres = match between.is_empty() {
        true => forces::place(&reaches, &[], TIGHT),
        false => arrange(&reaches, &between, &[], TIGHT),
    };

    let mut pulls = vec![Vec::new(); members.len()];
    for (own, other, weight) in outer.iter().flat_map(|&(a, b, it)| [(a, b, it), (b, a, it)]) {
        let [from, to] = [own, other].map(|disc| centres[cell_of[disc]]);
        pulls[cell_of[own]]
            .push((places[own], [0, 1].map(|axis| weight * (to[axis] - from[axis]))));
    }
    parts.iter_mut().zip(&pulls).for_each(|(points, pulls)| face(points, pulls));
    let position = |(&cell, &place): (&usize, &usize)| {
        [0, 1].map(|axis| centres[cell][axis] + parts[cell][place][axis])
    };
    cell_of.iter().zip(&places).map(position).collect()
}

/// One link for each pair of different ends, with the sum of their weights.
pub(super) fn summed(links: impl Iterator<Item = Link>) -> Vec<Link> {
    let mut sums = BTreeMap::new();
    for (a, b, weight) in links.filter(|&(a, b, _)| a != b) {
        *sums.entry((a.min(b), a.max(b))).or_insert(0.0) += weight;
    }
    sums.into_iter().map(|((a, b), weight)| (a, b, weight)).collect()
}

/// A filter that keeps a pair if it is among the first `quota` of either of its `ends`, which are
/// numbers below `count`.
pub(super) fn first_of_each<T>(
    quota: usize,
    count: usize,
    ends: impl Fn(&T) -> [usize; 2],
) -> impl FnMut(&T) -> bool {
    let mut seen = vec![0; count];
    move |pair| {
        let [a, b] = ends(pair);
        (seen[a], seen[b]) = (seen[a] + 1, seen[b] + 1);
        seen[a].min(seen[b]) <= quota
    }
}

fn components(count: usize, links: &[Link]) -> Partition {
    let mut parents: Vec<u32> = (0..count as u32).collect();
    for &(a, b, _) in links {
        let [a, b] = [a, b].map(|end| root(&mut parents, end as u32));
        parents[a as usize] = b;
    }
    Partition::from_indices((0..count as u32).map(|disc| root(&mut parents, disc)))
}

/// Moves the discs into a small circle around the origin, and returns its radius.
fn enclose(points: &mut [Point], radii: &[f64]) -> f64 {
    let farthest = |points: &[Point]| {
        let reaches =
            points.iter().zip(radii).map(|(&[x, y], radius)| (x.hypot(y) + radius, [x, y]));
        reaches.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    };
    // Ever shorter steps towards the farthest disc close in on the best centre.
    for step in 2..40 {
        let (_, [x, y]) = farthest(points);
        let share = 1.0 / f64::from(step);
        points.iter_mut().for_each(|it| *it = [it[0] - share * x, it[1] - share * y]);
    }
    farthest(points).0
}

/// Turns or mirrors the points about the origin, so that each lies towards what pulls on it.
fn face(points: &mut [Point], pulls: &[(usize, Point)]) {
    let agreement = |mirror: f64| {
        pulls.iter().fold([0.0; 2], |[dot, cross], &(place, [u, v])| {
            let [x, y] = [points[place][0], mirror * points[place][1]];
            [dot + x * u + y * v, cross + x * v - y * u]
        })
    };
    let [plain, mirrored] = [1.0, -1.0].map(agreement);
    let is_mirrored = mirrored[0].hypot(mirrored[1]) > plain[0].hypot(plain[1]);
    if is_mirrored {
        points.iter_mut().for_each(|point| point[1] = -point[1]);
    }
    let [dot, cross] = if is_mirrored { mirrored } else { plain };
    turn(points, cross.atan2(dot));
}

fn turn(points: &mut [Point], angle: f64) {
    let (sin, cos) = angle.sin_cos();
    points.iter_mut().for_each(|it| *it = [cos * it[0] - sin * it[1], sin * it[0] + cos * it[1]]);
}

/// Discs in a picture.
pub(super) struct Fit {
    pub(super) centres: Vec<Point>,
    /// The length in the picture of a radius of 1.
    pub(super) scale: f64,
    pub(super) height: f64,
}

/// Turns the discs so that they take the least height, and scales them into a square of this side.
pub(super) fn fit(mut points: Vec<Point>, radii: &[f64], side: f64) -> Fit {
    const TURNS: u32 = 36;
    let bounds = |points: &[Point], axis: usize| {
        let ends =
            points.iter().zip(radii).map(|(it, radius)| [it[axis] - radius, it[axis] + radius]);
        ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0])
    };
    let turned = |step: u32| {
        let mut points = points.clone();
        turn(&mut points, std::f64::consts::PI * f64::from(step) / f64::from(TURNS));
        let [low, high] = bounds(&points, 1);
        (high - low, points)
    };
    points = (0..TURNS).map(turned).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1;
    let ([left, right], [top, bottom]) = (bounds(&points, 0), bounds(&points, 1));
    let scale = side / (right - left).max(bottom - top);
    let centres = points.iter().map(|[x, y]| [scale * (x - left), scale * (y - top)]).collect();
    Fit { centres, scale, height: scale * (bottom - top) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate;

    fn distance(a: Point, b: Point) -> f64 {
        (a[0] - b[0]).hypot(a[1] - b[1])
    }

    #[test]
    fn a_lattice_unfolds() {
        let links: Vec<Link> = generate::grid(20, 20).unwrap().edges().collect();
        let points = arrange(&[1.0; 400], &links, &[], LOOSE);
        let longest = links.iter().map(|&(a, b, _)| distance(points[a], points[b]));
        assert!(longest.fold(0.0, f64::max) < distance(points[0], points[399]) / 8.0);
    }

    #[test]
    fn discs_do_not_overlap_and_cells_do_not_mix() {
        let links: Vec<Link> = generate::erdos_renyi(120, 200, 1).unwrap().edges().collect();
        let radii: Vec<f64> = (0..120).map(|disc| 1.0 + f64::from(disc % 5)).collect();
        let cells: Vec<usize> = (0..120).map(|disc| disc % 4).collect();
        let points = arrange(&radii, &links, std::slice::from_ref(&cells), LOOSE);
        for (a, b) in (0..120).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert!(distance(points[a], points[b]) > 0.9 * (radii[a] + radii[b]));
        }
        let mean = |cell: usize| {
            [0, 1].map(|axis| points[cell..].iter().step_by(4).map(|it| it[axis] / 30.0).sum())
        };
        for (point, &cell) in points.iter().zip(&cells) {
            let own = distance(*point, mean(cell));
            assert!((0..4).all(|other| own <= 1.3 * distance(*point, mean(other))));
        }
    }
}
