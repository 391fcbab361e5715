//! A large network as its groups: discs that are sized by their nodes, and linked.

use maud::{Markup, html};

use super::marks::{WIDTH, remarked};
use super::strokes::{Stroke, key_of_signs, strokes};
use crate::report::layout::{self, Link, TIGHT, first_of_each};
use crate::report::plot::Svg;
use crate::report::plot::colour::PAPER;
use crate::report::plot::key::key;
use crate::report::plot::svg::rounded;
use crate::report::subject::{Subject, View};
use crate::report::text::{self, counted, fitted, grouped};

const MOST_DISCS: usize = 1500;
/// A disc is drawn with so many of its ties, the strongest.
const TIES: usize = 2;
/// A disc has this share of the radius that is kept free for it, to let the links show.
const DRAWN: f64 = 0.8;
const LARGEST_RADIUS: f64 = 70.0;
const MARGIN: f64 = 8.0;

pub(super) fn picture(subject: &Subject, view: &View) -> Svg {
    let count = view.groups().len().clamp(1, MOST_DISCS);
    let groups = &view.by_size[..count];
    let mut discs = vec![None; view.members.len()];
    groups.iter().enumerate().for_each(|(disc, &group)| discs[group] = Some(disc));
    let [positive, negative] = view.ties.each_ref().map(|ties| {
        let links = ties.iter().filter_map(|&(a, b, it)| Some((discs[a]?, discs[b]?, it)));
        strongest(links.collect(), count)
    });

    let radii: Vec<f64> = groups.iter().map(|&group| (view.size(group) as f64).sqrt()).collect();
    // However small a group is, it needs room to be seen and pointed at.
    let margin = 0.012 * radii.iter().map(|radius| radius * radius).sum::<f64>().sqrt();
    let reaches: Vec<f64> = radii.iter().map(|radius| radius + margin).collect();
    let coarser = subject.levels().iter().filter(|level| level.groups().len() < count);
    let nesting: Vec<Vec<usize>> = coarser
        .map(|level| groups.iter().map(|&group| view.mostly_in(group, level).0).collect())
        .collect();
    let points = layout::arrange(&reaches, &positive, &nesting, TIGHT);
    let fit = layout::fit(points, &reaches, WIDTH - 2.0 * MARGIN);
    let scale = (DRAWN * fit.scale).min(LARGEST_RADIUS / radii[0]);

    let negated = negative.iter().map(|&(a, b, weight)| (a, b, -weight));
    let ties: Vec<Stroke> = (positive.iter().copied().chain(negated))
        .map(|(a, b, weight)| Stroke { ends: [fit.centres[a], fit.centres[b]], weight, head: None })
        .collect();
    let body = html! {
        g transform={ "translate(" (MARGIN) " " (MARGIN) ")" } {
            (strokes(&ties, 3.0))
            @for ((&group, centre), radius) in groups.iter().zip(&fit.centres).zip(&radii) {
                (disc(view, group, centre.map(rounded), rounded((scale * radius).max(1.5))))
            }
        }
    };
    let picture = Svg { width: WIDTH, height: rounded(fit.height + 2.0 * MARGIN), body };
    let key = key(key_of_signs(!negative.is_empty()), MARGIN, WIDTH);
    let mut remarks = format!(
        "Each disc is a {}, with an area in proportion to its nodes; the largest has {}. Lines \
         show the {TIES} strongest ties of each, wider for more links.",
        subject.noun(view)[0],
        grouped(view.size(groups[0])),
    );
    if count < view.groups().len() {
        let all = counted(view.groups().len(), subject.noun(view));
        remarks += &format!(" These are the {} largest of {all}.", grouped(count));
    }
    remarked(Svg::grid(1, [picture, key]), &remarks, subject, view)
}

/// The links that are among the strongest of either end.
fn strongest(mut links: Vec<Link>, discs: usize) -> Vec<Link> {
    links.sort_by(|a, b| b.2.total_cmp(&a.2));
    links.retain(first_of_each(TIES, discs, |link: &Link| [link.0, link.1]));
    links
}

fn disc(view: &View, group: usize, [x, y]: [f64; 2], radius: f64) -> Markup {
    let (colour, name) = (view.colours[group], fitted(&view.name(group), (2.0 * radius).max(40.0)));
    html! {
        g data-group=(view.id(group)) {
            circle cx=(x) cy=(y) r=(radius) fill=(colour) stroke=(PAPER) stroke-width="0.6" {}
            @if text::width(&name).max(12.0) <= 2.0 * radius {
                text x=(x) y=(y) dy="4.3" text-anchor="middle" font-size="12"
                    fill=(colour.lettering()) { (name) }
            }
        }
    }
}
