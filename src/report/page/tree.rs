//! The hierarchy as a dendrogram of its main branches.

use std::cmp::Reverse;
use std::collections::HashSet;

use maud::{Markup, html};

use super::subject::Subject;
use crate::analysis::Merge;
use crate::report::plot::Svg;
use crate::report::plot::colour::{Colour, GRID, MUTED};
use crate::report::plot::svg::{CHARACTER_WIDTH, rounded};
use crate::report::text::{grouped, shortened};

const MOST_TIPS: usize = 80;
const WIDTH: f64 = 1200.0;
const LEFT: f64 = 62.0;
/// The heights of the frequencies 0 and 1.
const TOP: f64 = 12.0;
const BOTTOM: f64 = 270.0;
const LONGEST_NAME: usize = 14;

pub(super) fn section(subject: &Subject) -> Markup {
    let hierarchy = &subject.analysis.hierarchy;
    html! {
        section #tree {
            h2 { "How the groups nest" }
            (subject.caution())
            p.guide {
                "Two branches join at the mean frequency of their pairs, at "
                (subject.working_temperature()) ". A long stem is a group that stands apart. "
                "Colours are communities."
                @if hierarchy.node_count() > MOST_TIPS {
                    " Only the " (MOST_TIPS) " main branches are drawn: each wedge is a group, "
                    "named after its best connected node."
                }
            }
            .scroller { (Drawing::new(subject).finish().markup()) }
        }
    }
}

/// Where a branch that has been drawn ends at the top.
#[derive(Clone, Copy)]
struct Stem {
    x: f64,
    y: f64,
    /// The community of all its tips, if they have just one.
    community: Option<usize>,
}

struct Drawing<'a> {
    subject: &'a Subject<'a>,
    merges: &'a [Merge],
    order: Vec<usize>,
    /// The branches that are drawn as forks: those with the largest smaller parts. So the nodes
    /// that hang off a group one by one are the first to go.
    forks: HashSet<usize>,
    spacing: f64,
    tips: usize,
    longest_label: usize,
    body: String,
}

impl<'a> Drawing<'a> {
    fn new(subject: &'a Subject<'a>) -> Self {
        let hierarchy = &subject.analysis.hierarchy;
        let (merges, nodes) = (hierarchy.merges(), hierarchy.node_count());
        let mut forks: Vec<usize> = (nodes..nodes + merges.len()).collect();
        forks.sort_by_key(|&fork| Reverse((size(merges, merges[fork - nodes].right), fork)));
        forks.truncate(MOST_TIPS - 1);
        Self {
            subject,
            merges,
            order: hierarchy.order(),
            spacing: (WIDTH - LEFT) / (forks.len() + 1) as f64,
            forks: forks.into_iter().collect(),
            tips: 0,
            longest_label: 0,
            body: String::new(),
        }
    }

    fn finish(mut self) -> Svg {
        self.branch(2 * self.merges.len(), 0);
        let body = html! {
            @for frequency in [0.0, 0.25, 0.5, 0.75, 1.0] {
                path d=(format!("M{LEFT} {}H{WIDTH}", height(frequency))) stroke=(GRID) {}
                text x=(LEFT - 6.0) y=(height(frequency)) dy="4" text-anchor="end" font-size="12"
                    fill=(MUTED) { (frequency) }
            }
            text x=(-(TOP + BOTTOM) / 2.0) y="16" transform="rotate(-90)" text-anchor="middle"
                font-size="14" { "frequency" }
            (maud::PreEscaped(self.body))
        };
        let labels = 20.0 + CHARACTER_WIDTH * self.longest_label as f64;
        Svg { width: WIDTH, height: BOTTOM + labels, body }
    }

    /// Draws a branch whose nodes begin at `start` in the order. It recurses only at forks.
    fn branch(&mut self, branch: usize, start: usize) -> Stem {
        let merges = self.merges;
        let mut larger_parts =
            std::iter::successors(Some(branch), |&at| Some(merge(merges, at)?.left));
        let fork = larger_parts.find(|at| self.forks.contains(at)).and_then(|at| merge(merges, at));
        let Some(fork) = fork else { return self.tip(branch, start) };
        let left = self.branch(fork.left, start);
        let right = self.branch(fork.right, start + size(merges, fork.left));
        let community = left.community.filter(|_| left.community == right.community);
        let stem =
            Stem { x: rounded((left.x + right.x) / 2.0), y: height(fork.frequency), community };
        for part in [left, right] {
            let arm = html! {
                path d=(format!("M{} {}V{}H{}", part.x, part.y, stem.y, stem.x)) fill="none"
                    stroke=(self.colour(part)) stroke-width="1.8" {}
            };
            self.body += &arm.0;
        }
        stem
    }

    /// Draws a node as a dot, or a group as a wedge.
    fn tip(&mut self, branch: usize, start: usize) -> Stem {
        let nodes = &self.order[start..][..size(self.merges, branch)];
        let hub = self.subject.hubs(nodes, 1)[0];
        let mut label = shortened(&self.subject.name(hub), LONGEST_NAME);
        label.extend((nodes.len() > 1).then(|| format!(" +{}", grouped(nodes.len() - 1))));
        let x = rounded(LEFT + (self.tips as f64 + 0.5) * self.spacing);
        let y = height(merge(self.merges, branch).map_or(1.0, |merge| merge.frequency));
        let stem = Stem { x, y, community: Some(self.subject.community_of(hub)) };
        let tip = html! {
            @if nodes.len() == 1 {
                circle cx=(x) cy=(BOTTOM + 2.0) r="3.5" fill=(self.colour(stem)) {}
            } @else {
                path d=(format!("M{x} {y}L{} {}h-9z", x + 4.5, BOTTOM + 6.0))
                    fill=(self.colour(stem)) stroke=(self.colour(stem)) stroke-linejoin="round"
                    stroke-width="1.8" {}
            }
            text x=(-BOTTOM - 11.0) y=(x) dy="4" transform="rotate(-90)" text-anchor="end"
                font-size="11" { (label) }
        };
        self.body += &tip.0;
        self.tips += 1;
        self.longest_label = self.longest_label.max(label.chars().count());
        stem
    }

    fn colour(&self, stem: Stem) -> Colour {
        stem.community.map_or(MUTED, |community| self.subject.colour(community))
    }
}

/// The merge that made a branch, unless it is a single node.
fn merge(merges: &[Merge], branch: usize) -> Option<&Merge> {
    merges.get(branch.checked_sub(merges.len() + 1)?)
}

fn size(merges: &[Merge], branch: usize) -> usize {
    merge(merges, branch).map_or(1, |merge| merge.size)
}

fn height(frequency: f64) -> f64 {
    rounded(TOP + (BOTTOM - TOP) * frequency)
}
