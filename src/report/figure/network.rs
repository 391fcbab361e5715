//! Every node and its links, coloured by group. Nodes keep their places in all views.

use maud::{Markup, html};

use super::marks::{WIDTH, remarked};
use super::names::names;
use super::strokes::{Stroke, key_of_signs, strokes};
use crate::random::derive_seed;
use crate::report::layout::{self, LOOSE, Link, Point, first_of_each, summed};
use crate::report::plot::Svg;
use crate::report::plot::colour::{Colour, FAINT, GRID, INK, PAPER};
use crate::report::plot::key::key;
use crate::report::plot::svg::rounded;
use crate::report::subject::{Subject, View, commonest};
use crate::report::text::{fitted, grouped};

const MOST_NODES: usize = 3000;
const MOST_LAYERS: usize = 24;
const MOST_LINKS: usize = 12_000;
const MOST_ARROWS: usize = 600;
/// A node has this share of the radius that is kept free for it, and at most the largest radius.
const DRAWN: f64 = 0.78;
const LARGEST_RADIUS: f64 = 11.0;
const MARGIN: f64 = 16.0;
const HEADING: f64 = 18.0;

/// Where a node is drawn.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) centre: Point,
    pub(super) radius: f64,
}

pub(super) struct Drawing<'a> {
    subject: &'a Subject<'a>,
    spots: Vec<Spot>,
    /// The links, and the frames of any layers.
    ground: Svg,
    remarks: String,
}

impl<'a> Drawing<'a> {
    /// `None` if the network is too large to show node by node.
    pub(super) fn new(subject: &'a Subject<'a>) -> Option<Self> {
        let graph = subject.graph;
        let layer_names = graph.layers().map_or(&[][..], |layers| layers.layer_names());
        if graph.node_count() > MOST_NODES || layer_names.len() > MOST_LAYERS {
            return None;
        }
        // The copies of a node share one site, and so have the same place in each layer's panel.
        let (sites, panels): (Vec<usize>, Vec<usize>) = match graph.layers() {
            Some(layers) => layers.places().unzip(),
            None => (0..graph.node_count()).map(|node| (node, 0)).unzip(),
        };
        let (links, link_count) = shown_links(subject);
        let (points, radii) = arrange(subject, &sites, &links);

        let columns = ((layer_names.len() as f64).sqrt().ceil() as usize).clamp(1, 4);
        let (width, margin) = (WIDTH / columns as f64, MARGIN / columns as f64 + 2.0);
        let fit = layout::fit(points, &radii, width - 2.0 * margin);
        let heading = if layer_names.is_empty() { 0.0 } else { HEADING };
        let height = (heading + fit.height + 2.0 * margin).ceil();
        let corner = |at: usize| [width * (at % columns) as f64, height * (at / columns) as f64];
        let scale =
            (DRAWN * fit.scale).min(LARGEST_RADIUS / radii.iter().copied().fold(1.0, f64::max));
        let spot = |(&site, &panel): (&usize, &usize)| {
            let ([x, y], [left, top]) = (fit.centres[site], corner(panel));
            let centre = [left + margin + x, top + heading + margin + y].map(rounded);
            Spot { centre, radius: rounded(scale * radii[site]).max(0.8) }
        };
        let spots: Vec<Spot> = sites.iter().zip(&panels).map(spot).collect();

        let has_heads = graph.is_directed() && link_count <= MOST_ARROWS;
        let stroke = |&(from, to, weight): &Link| Stroke {
            ends: [spots[from].centre, spots[to].centre],
            weight,
            head: has_heads.then_some(spots[to].radius),
        };
        let body = html! {
            @for (layer, name) in layer_names.iter().enumerate() {
                @let [left, top] = corner(layer);
                rect x=(left + 2.0) y=(top + 2.0) width=(width - 4.0) height=(height - 4.0) rx="4"
                    fill="none" stroke=(GRID) {}
                text x=(left + 8.0) y=(top + 17.0) font-weight="bold" { (fitted(name, width - 16.0)) }
            }
            (strokes(&links.iter().map(stroke).collect::<Vec<_>>(), 2.4))
        };
        let rows = layer_names.len().div_ceil(columns).max(1);
        let ground = Svg { width: WIDTH, height: height * rows as f64, body };

        let mut remarks = String::from("Larger nodes have more links.");
        remarks
            .extend(subject.is_robust().then_some(" Members of a community are placed together."));
        remarks.extend(graph.layers().map(|_| " A node has the same place in every layer."));
        remarks.extend((graph.is_directed() && !has_heads).then_some(" Directions are not drawn."));
        if links.len() < link_count {
            let [shown, all] = [links.len(), link_count].map(grouped);
            remarks += &format!(" {shown} of {all} links are drawn: the heaviest of each node.");
        }
        Some(Self { subject, spots, ground, remarks })
    }

    pub(super) fn picture(&self, view: &View) -> Svg {
        let (subject, graph) = (self.subject, self.subject.graph);
        let mut picture = self.ground.clone();
        let nodes = html! {
            g stroke=(PAPER) stroke-width="0.5" {
                @for (node, &spot) in self.spots.iter().enumerate() {
                    @let is_square = graph.sides().is_some_and(|sides| sides[node]);
                    @let other = view.shared_with(node).map(|group| view.colours[group]);
                    g data-node=(node) {
                        (mark(spot, is_square, view.colours[view.group_of(node)], other))
                    }
                }
            }
            (names(subject, view, &self.spots, [picture.width, picture.height]))
        };
        picture.body.0 += &nodes.0;

        let sample = |is_square, other| {
            mark(Spot { centre: [0.0; 2], radius: 5.0 }, is_square, FAINT, other)
        };
        let mut entries = key_of_signs(graph.is_signed());
        if graph.sides().is_some() {
            entries
                .extend([(sample(false, None), "first side"), (sample(true, None), "second side")]);
        }
        if (0..self.spots.len()).any(|node| view.shared_with(node).is_some()) {
            entries.push((sample(false, Some(PAPER)), "shared between two"));
        }
        remarked(Svg::grid(1, [picture, key(entries, 8.0, WIDTH)]), &self.remarks, subject, view)
    }
}

/// The links to draw, and how many there are in all.
fn shown_links(subject: &Subject) -> (Vec<Link>, usize) {
    let mut links: Vec<Link> = subject.graph.listed().filter(|link| link.0 != link.1).collect();
    let (count, nodes) = (links.len(), subject.graph.node_count());
    if count > MOST_LINKS {
        // Among equal links, any fixed order would make hubs of the nodes that come first.
        links.sort_by_cached_key(|link| derive_seed(link.0 as u64, link.1 as u64));
        links.sort_by(|a, b| b.2.abs().total_cmp(&a.2.abs()));
        links.retain(first_of_each(MOST_LINKS / nodes, nodes, |link: &Link| [link.0, link.1]));
    }
    (links, count)
}

/// The centre and the radius of each site. Only real communities are kept apart, as any groups
/// would look real if they were.
fn arrange(subject: &Subject, sites: &[usize], links: &[Link]) -> (Vec<Point>, Vec<f64>) {
    let mut copies = vec![Vec::new(); sites.iter().max().map_or(0, |last| last + 1)];
    sites.iter().enumerate().for_each(|(node, &site)| copies[site].push(node));
    let degrees = subject.graph.degrees();
    let highest = degrees.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let radius = |copies: &Vec<usize>| {
        1.0 + copies.iter().map(|&node| degrees[node] / highest).fold(0.0, f64::max).sqrt()
    };
    let radii: Vec<f64> = copies.iter().map(radius).collect();
    let cells = |level: &View| {
        copies.iter().map(|it| commonest(it.iter().map(|&node| level.group_of(node))).0).collect()
    };
    let levels = subject.levels().iter().filter(|_| subject.is_robust());
    let nesting: Vec<Vec<usize>> = levels.map(cells).collect();
    let pulls =
        links.iter().filter(|link| link.2 > 0.0).map(|&(a, b, it)| (sites[a], sites[b], it));
    (layout::arrange(&radii, &summed(pulls), &nesting, LOOSE), radii)
}

/// A node's shape. One that is shared has an outline, and a half in the `other` colour.
fn mark(spot: Spot, is_square: bool, colour: Colour, other: Option<Colour>) -> Markup {
    let Spot { centre: [x, y], radius } = spot;
    let (half, outline) = (rounded(0.88 * radius), rounded((0.3 * radius).clamp(0.7, 1.6)));
    html! {
        @let (stroke, width) = other.map(|_| (INK, outline)).unzip();
        @if is_square {
            rect x=(rounded(x - half)) y=(rounded(y - half)) width=(2.0 * half) height=(2.0 * half)
                fill=(colour) stroke=[stroke] stroke-width=[width] {}
        } @else {
            circle cx=(x) cy=(y) r=(radius) fill=(colour) stroke=[stroke] stroke-width=[width] {}
        }
        @if let Some(other) = other {
            @let r = rounded(if is_square { half } else { radius } - outline / 2.0);
            @let side = if is_square {
                format!("h{r}v{}h-{r}", 2.0 * r)
            } else {
                format!("a{r} {r} 0 0 1 0 {}", 2.0 * r)
            };
            path d=(format!("M{x} {}{side}z", rounded(y - r))) fill=(other) stroke="none" {}
        }
    }
}
