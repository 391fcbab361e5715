//! The levels as a tree: a column for each, in which a community stands beside its parts.

use maud::{Markup, html};

use super::marks::{BADGE_HEIGHT, Badge, Ground, WIDTH, remarked};
use crate::report::plot::Svg;
use crate::report::plot::colour::MUTED;
use crate::report::plot::svg::rounded;
use crate::report::subject::{Subject, View};
use crate::report::text::{self, counted, grouped};

const TOP: f64 = 44.0;
const BAR: f64 = 9.0;
/// The least and the most height of a column, and what it would like for each community.
const HEIGHTS: [f64; 2] = [160.0, 1000.0];
const ROW: f64 = 19.0;
/// Thinner bars could not be seen.
const THINNEST: f64 = 1.0;

/// The part of a column that a community takes.
#[derive(Clone, Copy, Default)]
struct Span {
    top: f64,
    height: f64,
}

impl Span {
    fn middle(self) -> f64 {
        rounded(self.top + self.height / 2.0)
    }
}

/// The tree, if there are several levels.
pub(crate) fn picture(subject: &Subject) -> Option<Svg> {
    let levels @ [_, .., finest] = subject.levels() else { return None };
    let height = (ROW * finest.groups().len() as f64).clamp(HEIGHTS[0], HEIGHTS[1]);
    let nodes: usize = levels[0].groups().iter().map(|&group| levels[0].size(group)).sum();
    let step = (WIDTH - 16.0) / levels.len() as f64;
    let mut ground = Ground::new([WIDTH, TOP + height + BADGE_HEIGHT]);
    let (mut body, mut above) = (html! {}, vec![Span { top: TOP, height }]);
    let mut is_whole = true;
    for (depth, level) in levels.iter().enumerate() {
        let parent = |group: usize| match depth {
            0 => 0,
            _ => levels[depth - 1].group_of(level.members[group][0]),
        };
        let left = rounded(8.0 + step * depth as f64);
        let mut free: Vec<f64> = above.iter().map(|span| span.top).collect();
        let mut spans = vec![Span::default(); level.members.len()];
        body.0 += &heading(level, left, step).0;
        for &group in level.groups() {
            let span = Span {
                top: free[parent(group)],
                height: height * level.size(group) as f64 / nodes as f64,
            };
            (spans[group], free[parent(group)]) = (span, span.top + span.height);
            if span.height < THINNEST {
                is_whole = false;
                continue;
            }
            let (stem, fork) = (above[parent(group)].middle(), left - 10.0);
            let branch = html! {
                @if depth > 0 {
                    path d=(format!("M{} {stem}H{fork}V{}H{left}", fork - 10.0, span.middle()))
                        fill="none" stroke=(MUTED) {}
                }
                (community(level, group, span, [left, step], &mut ground))
            };
            body.0 += &branch.0;
        }
        above = spans;
    }
    let mut remarks = String::from("A bar's length is its community's size.");
    remarks.extend((!is_whole).then_some(" The smallest are left out."));
    let picture = Svg { width: WIDTH, height: TOP + height + BADGE_HEIGHT, body };
    Some(remarked(picture, &remarks, subject, finest))
}

fn heading(level: &View, left: f64, room: f64) -> Markup {
    let count = level.groups().len();
    let size = Some(counted(count, ["community", "communities"]));
    html! {
        text x=(left) y="16" font-weight="bold" { "level " (level.index + 1) }
        text x=(left) y="33" fill=(MUTED) {
            (size.filter(|it| text::width(it) < room).unwrap_or_else(|| grouped(count)))
        }
    }
}

/// A bar, and where there is room its badge and size.
fn community(
    level: &View,
    group: usize,
    span: Span,
    [left, room]: [f64; 2],
    ground: &mut Ground,
) -> Markup {
    let (badge, gap) = (Badge::new(level, group), (span.height / 4.0).min(3.0));
    let centre = [left + BAR + 4.0 + badge.width() / 2.0, span.middle()];
    let extent = [badge.width(), BADGE_HEIGHT];
    let is_named = ground.is_free(centre, extent);
    if is_named {
        ground.take(centre, extent);
    }
    let size = counted(level.size(group), ["node", "nodes"]);
    let indent = BAR + 9.0 + badge.width();
    html! {
        g data-group=(level.id(group)) {
            rect x=(left) y=(rounded(span.top + gap / 2.0)) width=(BAR)
                height=(rounded(span.height - gap)) fill=(level.colours[group]) {}
            @if is_named && indent + text::width(&size) + 22.0 < room {
                text x=(rounded(left + indent)) y=(span.middle()) dy="4.3" font-size="12" { (size) }
            }
        }
        @if is_named { (badge.at(centre)) }
    }
}
