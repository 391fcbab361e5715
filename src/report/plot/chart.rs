//! Lines with error bands on a pair of axes.

use maud::{Markup, html};

use super::axis::{Axis, Scale};
use super::colour::{Colour, FAINT, GRID, INK, MUTED, PAPER};
use super::key::{key, swatch};
use super::svg::Svg;
use crate::ensemble::Estimate;
use crate::error::{Error, Result};
use crate::report::text::fitted;

const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 290.0;
const LEFT: f64 = 66.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = HEIGHT - 46.0;
/// A line with no more points than this shows each of them.
const FEW_POINTS: usize = 12;

/// Lines of your own, in the style of the other plots.
///
/// ```
/// use thermodularity::report::Chart;
///
/// let picture = Chart::new("x", "x²").line("squares", [(1.0, 1.0), (2.0, 4.0), (3.0, 9.0)]).svg()?;
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Chart {
    labels: [String; 2],
    pub(crate) scales: [Scale; 2],
    lines: Vec<Line>,
    /// Values that the x and the y axis must reach, whatever the lines do.
    pub(crate) reach: [Vec<f64>; 2],
    /// Places on the x axis, with their labels.
    pub(crate) marks: Vec<(f64, &'static str)>,
    /// For each frame of a page's slider, the x at which a cursor stands.
    pub(crate) cursors: Vec<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// An empty label stays out of the key.
    label: String,
    pub(crate) colour: Colour,
    points: Vec<Point>,
    pub(crate) is_filled: bool,
    /// The community that it stands for on a page.
    pub(crate) group: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: Estimate,
    /// Drawn as a ring: the run has not converged here.
    pub(crate) is_doubtful: bool,
}

impl From<(f64, f64)> for Point {
    fn from((x, value): (f64, f64)) -> Self {
        Self { x, y: Estimate { value, error: 0.0 }, is_doubtful: false }
    }
}

impl Chart {
    /// An empty chart with linear axes.
    pub fn new(x_label: &str, y_label: &str) -> Self {
        Self {
            labels: [x_label, y_label].map(|label| fitted(label, RIGHT - LEFT)),
            scales: [Scale::Linear; 2],
            lines: Vec::new(),
            reach: Default::default(),
            marks: Vec::new(),
            cursors: Vec::new(),
        }
    }

    /// Adds a line through points (x, y), in the next colour. An empty label stays out of the key.
    pub fn line(mut self, label: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.add(label, points.into_iter().map(Point::from).collect());
        self
    }

    pub(crate) fn add(&mut self, label: &str, points: Vec<Point>) -> &mut Line {
        let index = self.lines.len();
        let colour = Colour::category(index);
        self.lines.push(Line {
            label: label.into(),
            colour,
            points,
            is_filled: false,
            group: None,
        });
        &mut self.lines[index]
    }

    /// The same in greys, for a page on which colours mean communities.
    pub(crate) fn in_grey(mut self) -> Self {
        let greys = [INK, FAINT, MUTED].into_iter().cycle();
        self.lines.iter_mut().zip(greys).for_each(|(line, grey)| line.colour = grey);
        self
    }

    /// Draws the chart.
    ///
    /// # Errors
    /// If a coordinate is NaN, or beyond ±1e300.
    pub fn svg(&self) -> Result<Svg> {
        let points = || self.lines.iter().flat_map(|line| &line.points);
        let mut coordinates = points().flat_map(|point| [point.x, point.y.value]);
        if let Some(value) = coordinates.find(|value| !(-1e300..=1e300).contains(value)) {
            return Err(Error::parameter("a coordinate", value, "between -1e300 and 1e300"));
        }
        let places = points().map(|point| point.x).chain(self.reach[0].iter().copied());
        let heights = points().map(|point| point.y.value).chain(self.reach[1].iter().copied());
        let x = Axis::new(self.scales[0], places, 0.02, [LEFT, RIGHT]);
        let y = Axis::new(self.scales[1], heights, 0.04, [BOTTOM, TOP]);
        let body = html! {
            (self.axes(&x, &y))
            @for &(place, label) in self.marks.iter().filter(|mark| x.contains(mark.0)) {
                @let at = x.position(place);
                path d=(upright(at)) stroke=(MUTED) stroke-dasharray="3 4" {}
                text x=(at) y=(TOP - 3.0) text-anchor="middle" font-size="12" fill=(MUTED) {
                    (label)
                }
            }
            @for (frame, &place) in self.cursors.iter().enumerate() {
                path.cursor data-frame=(frame) d=(upright(x.position(place))) {}
            }
            @for line in &self.lines { (line.draw(&x, &y)) }
        };
        let labelled = self.lines.iter().filter(|line| !line.label.is_empty());
        let key = key(labelled.map(|line| (swatch(line.colour), &*line.label)), LEFT, WIDTH);
        Ok(Svg::grid(1, [Svg { width: WIDTH, height: HEIGHT, body }, key]))
    }

    fn axes(&self, x: &Axis, y: &Axis) -> Markup {
        html! {
            g fill=(MUTED) {
                @for (at, label) in x.ticks() {
                    path d=(upright(at)) stroke=(GRID) {}
                    text x=(at) y=(BOTTOM + 17.0) text-anchor="middle" { (label) }
                }
                @for (at, label) in y.ticks() {
                    path d=(format!("M{LEFT} {at}H{RIGHT}")) stroke=(GRID) {}
                    text x=(LEFT - 6.0) y=(at) dy="4" text-anchor="end" { (label) }
                }
            }
            path d=(format!("M{LEFT} {TOP}V{BOTTOM}H{RIGHT}")) fill="none" stroke=(MUTED) {}
            g text-anchor="middle" font-size="15" {
                text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 9.0) { (self.labels[0]) }
                text x=(-(TOP + BOTTOM) / 2.0) y="14" transform="rotate(-90)" { (self.labels[1]) }
            }
        }
    }
}

impl Line {
    fn draw(&self, x: &Axis, y: &Axis) -> Markup {
        let trace = |height: fn(Estimate) -> f64| {
            (self.points.iter()).map(move |point| {
                format!("{},{} ", x.position(point.x), y.position(height(point.y)))
            })
        };
        let band: Option<String> = if self.is_filled {
            Some(trace(|y| y.value).chain(trace(|_| 0.0).rev()).collect())
        } else {
            let upper = trace(|y| y.value + y.error);
            (self.points.iter().any(|point| point.y.error > 0.0))
                .then(|| upper.chain(trace(|y| y.value - y.error).rev()).collect())
        };
        let is_sparse = self.points.len() <= FEW_POINTS && !self.is_filled;
        let is_dot = |point: &&Point| point.is_doubtful || is_sparse;
        html! {
            g fill=(self.colour) stroke=(self.colour) data-group=[&self.group] {
                @if let Some(band) = band { polygon points=(band) stroke="none" opacity="0.2" {} }
                polyline points=(trace(|y| y.value).collect::<String>())
                    fill="none" stroke-width="2" stroke-linejoin="round" {}
                @for point in self.points.iter().filter(is_dot) {
                    circle cx=(x.position(point.x)) cy=(y.position(point.y.value)) r="2.6"
                        fill=[point.is_doubtful.then_some(PAPER)] {}
                }
            }
        }
    }
}

/// The path of a vertical line across the chart.
fn upright(at: f64) -> String {
    format!("M{at} {TOP}V{BOTTOM}")
}
