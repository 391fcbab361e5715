//! The frequency matrix in every frame, with the communities marked along its side.

use maud::{Markup, html};

use super::subject::Subject;
use crate::error::Result;
use crate::report::plot::Svg;
use crate::report::plot::colour::MUTED;
use crate::report::plot::heat_map::HeatMap;
use crate::report::plot::svg::rounded;
use crate::report::text::{grouped, shortened};

const SIDE: f64 = 520.0;
/// The room on the left, for the communities' numbers and stripes.
const MARGIN: f64 = 44.0;
const STRIPE: f64 = 7.0;
/// The height that a line of text needs.
const LINE: f64 = 10.0;
/// The room on the right for names, if the rows are high enough to have them.
const NAMES: f64 = 70.0;

pub(super) fn figure(subject: &Subject, frames: &[f64]) -> Result<Markup> {
    let analysis = subject.analysis;
    let host = |node: usize| analysis.pruned.as_ref().map_or(node, |pruned| pruned.hosts()[node]);
    let mut order = order(subject);
    order.retain(|&node| analysis.sampled_graph().degrees()[host(node)] > 0.0);
    let map = HeatMap::new(&order, &subject.shown.partition.partition, subject.colouring.as_ref());
    let hosts: Vec<usize> = map.rows.iter().copied().map(host).collect();
    let shade = |&temperature: &f64| {
        Ok(map.shading(&analysis.ensemble.frequencies(temperature)?.among(&hosts)?, SIDE))
    };
    // One frame at a time, as each holds all of its draws.
    let shadings: Vec<Markup> = frames.iter().map(shade).collect::<Result<_>>()?;

    let row_height = SIDE / map.rows.len() as f64;
    let names = (row_height >= LINE).then(|| names(subject, &map.rows, row_height));
    let width = MARGIN + SIDE + if names.is_some() { NAMES } else { 2.0 };
    let body = html! {
        g transform={ "translate(" (MARGIN) " 6)" } {
            g #matrix {
                (map.backdrop(SIDE))
                @for (frame, shading) in shadings.iter().enumerate() {
                    g data-frame=(frame) { (shading) }
                }
            }
            (stripes(subject, &map.rows, row_height))
            @if let Some(names) = names { (names) }
        }
    };
    let picture = Svg { width, height: SIDE + 16.0, body };
    Ok(html! {
        figure {
            (Svg::grid(1, [picture, map.legend(MARGIN, width)]).markup())
            figcaption {
                "How often two nodes share a community. Rows are grouped by the numbered "
                (subject.kind()) ", in the order of the tree. "
                @if map.rows.len() < order.len() {
                    (grouped(map.rows.len())) " of the " (grouped(order.len()))
                    " nodes are shown, evenly spaced among the largest communities. "
                }
                @if order.len() < analysis.graph.node_count() { "Isolated nodes are left out. " }
                span #pair { "Point at the matrix to name a pair." }
            }
            ol #rows hidden { @for &node in &map.rows { li { (subject.name(node)) } } }
        }
    })
}

/// The order of the tree, with each community gathered where its median member stands.
fn order(subject: &Subject) -> Vec<usize> {
    let analysis = subject.analysis;
    let mut order = analysis.hierarchy.order();
    let mut places = vec![Vec::new(); subject.shown.communities.len()];
    order.iter().enumerate().for_each(|(at, &node)| places[subject.community_of(node)].push(at));
    order.sort_by_key(|&node| {
        let places = &places[subject.community_of(node)];
        places[places.len() / 2]
    });
    order
}

fn stripes(subject: &Subject, rows: &[usize], row_height: f64) -> Markup {
    let (mut stripes, mut top) = (html! {}, 0.0);
    for block in rows.chunk_by(|&a, &b| subject.community_of(a) == subject.community_of(b)) {
        let (community, height) = (subject.community_of(block[0]), block.len() as f64 * row_height);
        // Where the matrix has colours, they mean annotations.
        let colour = if subject.colouring.is_some() { MUTED } else { subject.colour(community) };
        let stripe = html! {
            rect x=(-STRIPE - 3.0) y=(rounded(top)) width=(STRIPE) height=(rounded(height))
                fill=(colour) stroke="white" stroke-width=(rounded((height / 4.0).min(1.0))) {}
            @if height >= LINE {
                text x=(-STRIPE - 7.0) y=(rounded(top + height / 2.0)) dy="4" font-size="11"
                    text-anchor="end" { (community) }
            }
        };
        stripes.0 += &stripe.0;
        top += height;
    }
    stripes
}

fn names(subject: &Subject, rows: &[usize], row_height: f64) -> Markup {
    html! {
        g font-size="10" fill=(MUTED) {
            @for (row, &node) in rows.iter().enumerate() {
                text x=(SIDE + 4.0) y=(rounded((row as f64 + 0.5) * row_height)) dy="3.5" {
                    (shortened(&subject.name(node), 11))
                }
            }
        }
    }
}
