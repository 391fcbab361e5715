//! Links as lines: wider if they are heavier, dashed if negative, and with a head if directed.

use std::fmt::Write;

use maud::{Markup, html};

use crate::report::layout::Point;
use crate::report::plot::colour::{Colour, INK, MUTED};
use crate::report::plot::svg::rounded;

/// Lines have so many widths, and all that look alike are one path, which keeps a page quick.
const WIDTHS: usize = 4;
const DASHES: &str = "3 3";
const HEAD: [f64; 2] = [6.0, 2.2];

pub(super) struct Stroke {
    pub(super) ends: [Point; 2],
    pub(super) weight: f64,
    /// For an arrow, how far short of the second end its tip lies.
    pub(super) head: Option<f64>,
}

/// Draws the lines, the heaviest with this width, and all the fainter the more there are.
pub(super) fn strokes(strokes: &[Stroke], widest: f64) -> Markup {
    let weights = || strokes.iter().map(|stroke| stroke.weight.abs());
    let heaviest = weights().fold(0.0, f64::max);
    let is_even = weights().all(|weight| weight == heaviest);
    let (mut paths, mut heads) = (<[[String; WIDTHS]; 2]>::default(), String::new());
    for &Stroke { ends, weight, head } in strokes {
        let class = ((weight.abs() / heaviest).sqrt() * WIDTHS as f64).ceil() as usize;
        let path = &mut paths[usize::from(weight < 0.0)][class.clamp(1, WIDTHS) - 1];
        let [[x0, y0], [x1, y1]] = ends.map(|end| end.map(rounded));
        _ = write!(path, "M{x0} {y0} {x1} {y1}");
        heads.extend(head.map(|gap| arrowhead(ends, gap)));
    }
    let opacity = rounded(10.0 * (9.0 / (strokes.len() as f64).sqrt()).clamp(0.12, 0.6)) / 10.0;
    let width =
        |class: usize| if is_even { 0.8 } else { widest * (class + 1) as f64 / WIDTHS as f64 };
    html! {
        g.links fill="none" {
            @for (paths, colour, dashes) in [(&paths[1], INK, Some(DASHES)), (&paths[0], MUTED, None)] {
                @for (class, path) in paths.iter().enumerate().filter(|it| !it.1.is_empty()) {
                    path d=(path) stroke=(colour) stroke-width=(width(class)) stroke-dasharray=[dashes]
                        stroke-opacity=(if dashes.is_some() { opacity / 2.0 } else { opacity }) {}
                }
            }
            @if !heads.is_empty() { path d=(heads) fill=(MUTED) {} }
        }
    }
}

fn arrowhead([from, to]: [Point; 2], gap: f64) -> String {
    let (sin, cos) = (to[1] - from[1]).atan2(to[0] - from[0]).sin_cos();
    let corner = |back: f64, aside: f64| {
        let [x, y] =
            [to[0] - back * cos - aside * sin, to[1] - back * sin + aside * cos].map(rounded);
        format!("{x} {y}")
    };
    let base = gap + HEAD[0];
    format!("M{} {} {}z", corner(gap, 0.0), corner(base, HEAD[1]), corner(base, -HEAD[1]))
}

/// The entries that a key needs for links, which are none unless they are signed.
pub(super) fn key_of_signs(is_signed: bool) -> Vec<(Markup, &'static str)> {
    let lines = [(MUTED, None, "positive link"), (INK, Some(DASHES), "negative link")];
    let entry = |(colour, dashes, label): (Colour, Option<&str>, _)| {
        (html! { path d="M-7 0h15" stroke=(colour) stroke-dasharray=[dashes] {} }, label)
    };
    lines.into_iter().filter(|_| is_signed).map(entry).collect()
}
