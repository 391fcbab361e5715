//! How often each two nodes are together, with the groups numbered along the side.

use maud::{Markup, html};

use super::marks::{BADGE_HEIGHT, Badge, WIDTH, remarked};
use crate::error::Result;
use crate::report::plot::Svg;
use crate::report::plot::colour::{FAINT, MUTED};
use crate::report::plot::heat_map::HeatMap;
use crate::report::plot::rows::{MOST_BLOCKS, choose_rows};
use crate::report::plot::svg::rounded;
use crate::report::plot::thermal::caption;
use crate::report::subject::Subject;
use crate::report::text::{self, grouped};

/// There are at most as many rows, so that each can be pointed at.
const SIDE: f64 = 380.0;
const MARGIN: f64 = (WIDTH - SIDE) / 2.0;
const TOP: f64 = 8.0;
const STRIPE: f64 = 5.0;
/// The height of a row that has room for its node's name.
const LINE: f64 = 11.0;

pub(crate) struct Matrix<'a> {
    subject: &'a Subject<'a>,
    pub(crate) map: HeatMap<'a>,
    /// The number of nodes that could have had a row.
    linked: usize,
}

impl<'a> Matrix<'a> {
    pub(crate) fn new(subject: &'a Subject<'a>) -> Self {
        let degrees = subject.analysis.sampled_graph().degrees();
        let mut order = order(subject);
        order.retain(|&node| degrees[subject.host(node)] > 0.0);
        let rows = choose_rows(subject.graph, &order, subject.main().partition, SIDE as usize);
        Self { subject, map: HeatMap::grey(rows), linked: order.len() }
    }

    /// The matrix at each of these temperatures, as frames of which a page shows one.
    pub(crate) fn picture(&self, frames: &[f64]) -> Result<Svg> {
        let (subject, rows) = (self.subject, &self.map.rows);
        let (graph, ensemble) = (subject.analysis.sampled_graph(), &subject.analysis.ensemble);
        let hosts: Vec<usize> = rows.iter().map(|&node| subject.host(node)).collect();
        let row = SIDE / rows.len() as f64;
        let body = html! {
            g transform={ "translate(" (MARGIN) " " (TOP) ")" } {
                g #matrix {
                    // One frame at a time, as each holds all of its draws.
                    @for (frame, &temperature) in frames.iter().enumerate() {
                        g data-frame=(frame) {
                            (self.map.shading(&ensemble.frequencies(temperature)?.among(&hosts)?, SIDE))
                        }
                    }
                    // A page marks its selection here, in units of rows.
                    g.overlay transform={ "scale(" (row) ")" } { path.veil {} path.row {} }
                }
                @for (frame, &temperature) in frames.iter().enumerate() {
                    text data-frame=(frame) x=(SIDE) y=(SIDE + 38.0) text-anchor="end" {
                        (caption(graph, ensemble, temperature))
                    }
                }
                (self.blocks(row))
                @if row >= LINE && rows.iter().all(|&node| text::width(&subject.name(node)) <= MARGIN) {
                    @for (at, &node) in rows.iter().enumerate() {
                        text data-node=(node) x=(SIDE + 3.0) y=(rounded((at as f64 + 0.5) * row))
                            dy="4" font-size="11" fill=(MUTED) { (subject.name(node)) }
                    }
                }
            }
        };
        let square = Svg { width: WIDTH, height: TOP + SIDE + 8.0, body };
        let picture = Svg::grid(1, [square, self.map.legend(MARGIN, WIDTH)]);
        Ok(remarked(picture, &self.remarks(), subject, subject.main()))
    }

    fn remarks(&self) -> String {
        let mut remarks = String::new();
        if self.map.rows.len() < self.linked {
            let [shown, all] = [self.map.rows.len(), self.linked].map(grouped);
            remarks += &format!(
                "{shown} of {all} nodes are shown: hubs, and an even sample of the others. "
            );
        }
        if self.linked < self.subject.graph.node_count() {
            remarks += "Nodes without links are left out.";
        }
        remarks
    }

    /// A stripe beside each block, and a line from it to its badge. Many badges take both sides.
    fn blocks(&self, row: f64) -> Markup {
        let (view, mut top) = (self.subject.main(), 0.0);
        let mut blocks = Vec::new();
        for block in self.map.rows.chunk_by(|&a, &b| view.group_of(a) == view.group_of(b)) {
            let height = block.len() as f64 * row;
            blocks.push((view.group_of(block[0]), top, height));
            top += height;
        }
        let largest = &view.groups()[..view.groups().len().min(MOST_BLOCKS)];
        let named: Vec<_> = blocks.iter().filter(|block| largest.contains(&block.0)).collect();
        let sides = named.len().div_ceil((SIDE / BADGE_HEIGHT) as usize);
        html! {
            @for &(group, top, height) in &blocks {
                rect data-group=(view.id(group)) x=(-STRIPE - 2.0) y=(rounded(top)) width=(STRIPE)
                    height=(rounded(height)) fill=(view.colours[group]) {}
            }
            @for side in 0..sides {
                @let blocks = || named.iter().skip(side).step_by(sides);
                @let middles: Vec<f64> = blocks().map(|(_, top, height)| top + height / 2.0).collect();
                @let (edge, way) = if side == 0 { (-STRIPE - 2.0, -1.0) } else { (SIDE, 1.0) };
                @for ((block, middle), place) in blocks().zip(&middles).zip(spread(&middles)) {
                    @let badge = Badge::new(view, block.0);
                    path d=(format!("M{edge} {}L{} {place}", rounded(*middle), edge + 11.0 * way))
                        stroke=(FAINT) {}
                    (badge.at([edge + way * (11.0 + badge.width() / 2.0), place]))
                }
            }
        }
    }
}

/// The order of the tree, with each group gathered where its median member stands.
fn order(subject: &Subject) -> Vec<usize> {
    let view = subject.main();
    let mut order = subject.analysis.hierarchy.order();
    let mut places = vec![Vec::new(); view.members.len()];
    order.iter().enumerate().for_each(|(at, &node)| places[view.group_of(node)].push(at));
    order.sort_by_key(|&node| {
        let places = &places[view.group_of(node)];
        places[places.len() / 2]
    });
    order
}

/// Places for badges near these rising heights, within the side and clear of each other.
fn spread(wanted: &[f64]) -> Vec<f64> {
    let (mut places, mut limit) = (wanted.to_vec(), 0.0);
    for place in &mut places {
        *place = place.max(limit);
        limit = *place + BADGE_HEIGHT;
    }
    limit = SIDE;
    for place in places.iter_mut().rev() {
        *place = rounded(place.min(limit));
        limit = *place - BADGE_HEIGHT;
    }
    places
}
