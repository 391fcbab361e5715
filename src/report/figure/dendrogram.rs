//! Trees of what is together most often: of groups, and in a small network of nodes.

use maud::{Markup, html};

use super::joins::{Join, Joins, RAREST};
use super::marks::{Badge, WIDTH, remarked};
use crate::report::plot::Svg;
use crate::report::plot::colour::{GRID, INK, MUTED};
use crate::report::plot::svg::rounded;
use crate::report::subject::{Subject, View};
use crate::report::text::{counted, fitted, grouped, percent};

/// A tree of more nodes would be too long to read.
const MOST_NODES: usize = 80;
const ROW: f64 = 17.0;
const TOP: f64 = 44.0;
/// Where the tips end and the tree begins, and where it ends.
const LEFT: f64 = 210.0;
const RIGHT: f64 = WIDTH - 16.0;
const TICKS: [f64; 9] = [0.0, 0.001, 0.005, 0.01, 0.02, 0.05, 0.25, 0.5, 1.0];
const TICK_SPACING: f64 = 38.0;

/// The tree of a view's groups, if any of them join.
pub(crate) fn of_groups(subject: &Subject, view: &View, joins: &Joins) -> Option<Svg> {
    let badges: Vec<Badge> = joins.tips.iter().map(|&group| Badge::new(view, group)).collect();
    let indent = 14.0 + badges.iter().map(Badge::width).fold(0.0, f64::max);
    let tip = |(&group, badge): (&usize, &Badge)| {
        html! {
            (badge.at([8.0 + badge.width() / 2.0, 0.0]))
            g data-group=(view.id(group)) {
                text x=(indent) y="4.5" {
                    (fitted(&subject.name(view.members[group][0]), LEFT - 56.0 - indent))
                }
                text x=(LEFT - 8.0) y="4.5" text-anchor="end" fill=(MUTED) {
                    (grouped(view.size(group)))
                }
            }
        }
    };
    let tips: Vec<Markup> = joins.tips.iter().zip(&badges).map(tip).collect();
    let mut picture = (!joins.joins.is_empty()).then(|| draw(&tips, &joins.joins))?;
    picture.body.0 += &html! {
        g fill=(MUTED) font-size="12" {
            text x=(indent) y=(TOP - 10.0) { "hub" }
            text x=(LEFT - 24.0) y=(TOP - 10.0) text-anchor="end" { "size" }
        }
    }
    .0;
    let mut remarks = String::new();
    if joins.joins.len() + 1 < tips.len() {
        remarks += &format!(
            "Branches that end loose are together under {} of the time. ",
            percent(RAREST)
        );
    }
    if tips.len() < view.groups().len() {
        let all = counted(view.groups().len(), subject.noun(view));
        remarks += &format!("These are the {} largest of {all}.", tips.len());
    }
    Some(remarked(picture, &remarks, subject, view))
}

/// The tree of all nodes, if they are few.
pub(crate) fn of_nodes(subject: &Subject) -> Option<Svg> {
    let (hierarchy, view) = (&subject.analysis.hierarchy, subject.main());
    if !(2..=MOST_NODES).contains(&hierarchy.node_count()) {
        return None;
    }
    let tip = |node: usize| {
        let badge = Badge::new(view, view.group_of(node));
        html! {
            (badge.at([LEFT - 4.0 - badge.width() / 2.0, 0.0]))
            text data-node=(node) x=(LEFT - 10.0 - badge.width()) y="4.5" text-anchor="end" {
                (fitted(&subject.name(node), LEFT - 16.0 - badge.width()))
            }
        }
    };
    let tips: Vec<Markup> = (0..hierarchy.node_count()).map(tip).collect();
    let merges = hierarchy.merges().iter().take_while(|merge| merge.frequency >= RAREST);
    let joins: Vec<Join> =
        merges.map(|it| Join { branches: [it.left, it.right], frequency: it.frequency }).collect();
    Some(remarked(draw(&tips, &joins), "", subject, view))
}

/// Gives each tip a row, and joins them to the right. The scale is a root, to part rare joins.
fn draw(tips: &[Markup], joins: &[Join]) -> Svg {
    let highest = joins.first().map_or(1.0, |join| join.frequency);
    let top = TICKS.into_iter().find(|&tick| tick > 1.1 * highest).unwrap_or(1.0);
    let across = |frequency: f64| rounded(RIGHT - (RIGHT - LEFT) * (frequency / top).sqrt());
    let mut ticks: Vec<f64> = TICKS.into_iter().rev().filter(|&tick| tick <= top).collect();
    ticks.retain(|&tick| tick == 0.0 || across(0.0) - across(tick) >= TICK_SPACING);
    ticks.dedup_by(|next, last| across(*next) - across(*last) < TICK_SPACING);

    let mut ends = vec![[LEFT, 0.0]; tips.len()];
    for (row, tip) in order(tips.len(), joins).into_iter().enumerate() {
        ends[tip][1] = TOP + ROW * (row as f64 + 0.5);
    }
    let mut lines = String::new();
    for join in joins {
        let ([[x0, y0], [x1, y1]], x) = (join.branches.map(|it| ends[it]), across(join.frequency));
        lines += &format!("M{x0} {y0}H{x}V{y1}H{x1}");
        ends.push([x, rounded((y0 + y1) / 2.0)]);
    }
    let loose: String = roots(tips.len(), joins)
        .map(|root| format!("M{} {}H{RIGHT}", ends[root][0], ends[root][1]))
        .collect();
    let bottom = TOP + ROW * tips.len() as f64;
    let body = html! {
        g text-anchor="middle" {
            text x=((LEFT + RIGHT) / 2.0) y="15" { "how often they are together" }
            @for &tick in &ticks {
                path d=(format!("M{} {}V{bottom}", across(tick), TOP - 5.0)) stroke=(GRID) {}
                text x=(across(tick)) y=(TOP - 10.0) font-size="12" fill=(MUTED) { (percent(tick)) }
            }
        }
        path d=(lines) fill="none" stroke=(INK) stroke-width="1.3" {}
        path d=(loose) fill="none" stroke=(MUTED) stroke-dasharray="1 3" {}
        @for (tip, [_, y]) in tips.iter().zip(&ends) {
            g transform={ "translate(0 " (y) ")" } { (tip) }
        }
    };
    Svg { width: WIDTH, height: bottom + 8.0, body }
}

/// The branches that join no other, the last made first.
fn roots(tips: usize, joins: &[Join]) -> impl DoubleEndedIterator<Item = usize> {
    let branches = (tips..tips + joins.len()).rev().chain(0..tips);
    branches.filter(|branch| joins.iter().all(|join| !join.branches.contains(branch)))
}

/// The tips from top to bottom, so that every branch is one stretch.
fn order(tips: usize, joins: &[Join]) -> Vec<usize> {
    let (mut order, mut stack) = (Vec::new(), roots(tips, joins).rev().collect::<Vec<_>>());
    while let Some(branch) = stack.pop() {
        match branch.checked_sub(tips) {
            Some(join) => stack.extend(joins[join].branches.iter().rev()),
            None => order.push(branch),
        }
    }
    order
}
