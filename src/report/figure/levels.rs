//! The levels as a tree: a column for each, in which a community stands beside its parts.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::marks::{BADGE_HEIGHT, Badge, Ground, WIDTH, remarked};
use crate::report::plot::Svg;
use crate::report::plot::colour::{Colour, FAINT, MUTED};
use crate::report::plot::svg::rounded;
use crate::report::subject::{Subject, View};
use crate::report::text::{self, counted, grouped};

const TOP: f64 = 44.0;
const BAR: f64 = 9.0;
/// The room for a bar with its badge and size.
const LABEL: f64 = 140.0;
/// The least and the most height of a column, and what it would like for each community.
const HEIGHTS: [f64; 2] = [160.0, 1000.0];
const ROW: f64 = 19.0;
/// The thinner parts of a community share one bar.
const THINNEST: f64 = 3.0;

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

    fn bar(self, left: f64, colour: Colour) -> Markup {
        let gap = (self.height / 4.0).min(3.0);
        html! {
            rect x=(left) y=(rounded(self.top + gap / 2.0)) width=(BAR)
                height=(rounded(self.height - gap)) fill=(colour) {}
        }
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
    for (depth, level) in levels.iter().enumerate() {
        let parent = |group: usize| match depth {
            0 => 0,
            _ => levels[depth - 1].group_of(level.members[group][0]),
        };
        let left = rounded(8.0 + step * depth as f64);
        let mut free: Vec<f64> = above.iter().map(|span| span.top).collect();
        let mut spans = vec![Span::default(); level.members.len()];
        let mut rests = BTreeMap::new();
        body.0 += &heading(level, left, step).0;
        let branch = |parent: usize, span: Span| {
            let (stem, fork) = (above[parent].middle(), left - 10.0);
            let start = rounded((left - step + LABEL).min(fork - 10.0));
            let line = format!("M{start} {stem}H{fork}V{}H{left}", span.middle());
            html! { @if depth > 0 { path d=(line) fill="none" stroke=(MUTED) {} } }
        };
        for &group in level.groups() {
            let span = Span {
                top: free[parent(group)],
                height: height * level.size(group) as f64 / nodes as f64,
            };
            (spans[group], free[parent(group)]) = (span, span.top + span.height);
            if span.height < THINNEST {
                let (count, rest) =
                    rests.entry(parent(group)).or_insert((0, Span { height: 0.0, ..span }));
                (*count, rest.height) = (*count + 1, rest.height + span.height);
                continue;
            }
            body.0 += &branch(parent(group), span).0;
            body.0 += &community(level, group, span, [left, step], &mut ground).0;
        }
        for (parent, (count, span)) in rests.into_iter().filter(|it| above[it.0].height >= THINNEST)
        {
            body.0 += &html! { (branch(parent, span)) (rest(count, span, left, &mut ground)) }.0;
        }
        above = spans;
    }
    let picture = Svg { width: WIDTH, height: TOP + height + BADGE_HEIGHT, body };
    Some(remarked(picture, "A bar's length is its community's size.", subject, finest))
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
    let badge = Badge::new(level, group);
    let centre = [left + BAR + 4.0 + badge.width() / 2.0, span.middle()];
    let is_named = ground.claim(centre, [badge.width(), BADGE_HEIGHT]);
    let size = counted(level.size(group), ["node", "nodes"]);
    let indent = BAR + 9.0 + badge.width();
    html! {
        g data-group=(level.id(group)) {
            (span.bar(left, level.colours[group]))
            @if is_named && indent + text::width(&size) + 22.0 < room {
                text x=(rounded(left + indent)) y=(span.middle()) dy="4.3" font-size="12" { (size) }
            }
        }
        @if is_named { (badge.at(centre)) }
    }
}

/// One bar for so many communities that are too small for their own.
fn rest(count: usize, span: Span, left: f64, ground: &mut Ground) -> Markup {
    let (label, start) = (format!("{} small", grouped(count)), left + BAR + 4.0);
    let width = text::width(&label);
    html! {
        (span.bar(left, FAINT))
        @if ground.claim([start + width / 2.0, span.middle()], [width, BADGE_HEIGHT]) {
            text x=(start) y=(span.middle()) dy="4.3" font-size="12" fill=(MUTED) { (label) }
        }
    }
}
