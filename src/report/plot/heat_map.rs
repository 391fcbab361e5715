//! Frequency matrices as heat maps.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};
use ndarray::Array2;

use super::colour::{BLUES, CATEGORIES, Colour, GREYS, INK, MUTED, SLATE};
use super::key::{key, swatch};
use super::raster::{Palette, image};
use super::rows::choose_rows;
use super::svg::{Svg, rounded};
use super::thermal::caption;
use crate::ensemble::Ensemble;
use crate::error::{Error, Result, check_length};
use crate::graph::Graph;
use crate::report::text::percent;

/// With this many rows, a matrix of pure noise takes a third of a megabyte.
const MOST_ROWS: usize = 600;
/// There is a shade for each whole percentage.
const SHADES: usize = 101;
const PANEL: f64 = 256.0;
const GUTTER: f64 = 12.0;
const COLUMNS: usize = 4;

/// The frequency matrix at each of these temperatures, all in the
/// [Fiedler order](crate::ensemble::Frequencies::fiedler_order) of the lowest.
///
/// With `annotations`, one for each node, a pair that shares one of the twelve commonest labels has
/// that label's colour, and any other pair is grey. A graph of more than 600 nodes is shown by at
/// most 600 from the 50 largest communities of its best partition: their hubs, and others evenly
/// spaced.
///
/// # Errors
/// If there are no temperatures, the run has no [frequencies](Ensemble::frequencies) at one of
/// them, or the graph or the annotations have a different number of nodes.
pub fn heat_maps(
    graph: &Graph,
    ensemble: &Ensemble,
    temperatures: &[f64],
    annotations: Option<&[Option<String>]>,
) -> Result<Svg> {
    let best = &ensemble.best.partition;
    check_length("the graph", best.node_count(), graph.node_count())?;
    let lowest = (temperatures.iter().copied().reduce(f64::min))
        .ok_or_else(|| Error::parameter("the number of temperatures", 0.0, "at least 1"))?;
    let order = ensemble.frequencies(lowest)?.fiedler_order()?;
    let rows = choose_rows(graph, &order, best, MOST_ROWS);
    let map = HeatMap { rows, ramp: BLUES, colouring: Colouring::new(graph, annotations)? };
    let panel = |&temperature: &f64| {
        let body = html! {
            g transform={ "translate(" (GUTTER) ")" } {
                (map.backdrop(PANEL))
                (map.shading(&ensemble.frequencies(temperature)?.among(&map.rows)?, PANEL))
            }
        };
        let panel = Svg { width: PANEL + 2.0 * GUTTER, height: PANEL + GUTTER, body };
        Ok(panel.titled(&caption(graph, ensemble, temperature)))
    };
    let panels = Svg::grid(COLUMNS, temperatures.iter().map(panel).collect::<Result<Vec<_>>>()?);
    let legend = map.legend(GUTTER, panels.width);
    Ok(Svg::grid(1, [panels, legend]))
}

/// The commonest annotations, each with a colour of its own.
struct Colouring<'a> {
    annotations: &'a [Option<String>],
    labels: Vec<&'a str>,
}

impl<'a> Colouring<'a> {
    fn new(graph: &Graph, annotations: Option<&'a [Option<String>]>) -> Result<Option<Self>> {
        let Some(annotations) = annotations else { return Ok(None) };
        check_length("the list of annotations", graph.node_count(), annotations.len())?;
        let ranked = by_count(annotations.iter().flatten().map(String::as_str));
        let labels = ranked.iter().take(CATEGORIES.len()).map(|&(label, _)| label).collect();
        Ok((!ranked.is_empty()).then_some(Self { annotations, labels }))
    }

    fn label(&self, node: usize) -> Option<&'a str> {
        self.annotations[node].as_deref()
    }

    /// The [category](Colour::category) of a label, if it is common enough to have one.
    fn category(&self, label: &str) -> Option<usize> {
        self.labels.iter().position(|&coloured| coloured == label)
    }
}

/// Each distinct label with its count, the commonest first.
pub(crate) fn by_count<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    labels.for_each(|label| *counts.entry(label).or_insert(0) += 1);
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    ranked
}

/// What the matrices of one ensemble share: their rows, and their colours.
///
/// Annotations colour a backdrop, which the matrix covers with a white veil that thins as the
/// frequency rises. So one backdrop serves every temperature.
pub(crate) struct HeatMap<'a> {
    pub(crate) rows: Vec<usize>,
    ramp: &'static [u32],
    colouring: Option<Colouring<'a>>,
}

impl<'a> HeatMap<'a> {
    /// A map without colours.
    pub(crate) fn grey(rows: Vec<usize>) -> Self {
        Self { rows, ramp: GREYS, colouring: None }
    }

    /// What lies under the [shading](Self::shading), in a square of this side.
    fn backdrop(&self, side: f64) -> Markup {
        let Some(colouring) = &self.colouring else { return html! {} };
        let other = CATEGORIES.len();
        let category = |&node: &usize| colouring.category(colouring.label(node)?);
        let categories: Vec<Option<usize>> = self.rows.iter().map(category).collect();
        let pixels = Array2::from_shape_fn([self.rows.len(); 2], |(i, j)| {
            categories[i].filter(|_| categories[i] == categories[j]).unwrap_or(other) as u8
        });
        let palette = (0..other).map(Colour::category).chain([SLATE]).map(opaque).collect();
        image(&pixels, &palette, [side; 2])
    }

    /// The frequencies among the rows at one temperature, in a square of this side.
    pub(crate) fn shading(&self, frequencies: &Array2<f64>, side: f64) -> Markup {
        html! {
            (image(&frequencies.mapv(shade), &self.palette(), [side; 2]))
            rect width=(side) height=(side) fill="none" stroke=(INK) stroke-width="0.6" {}
        }
    }

    /// The scale of frequencies, and the key to any annotations.
    pub(crate) fn legend(&self, indent: f64, width: f64) -> Svg {
        const BAR: [f64; 2] = [PANEL, 10.0];
        let along = |(_, step)| shade((step as f64 / (SHADES - 1) as f64).powi(2));
        let shades = Array2::from_shape_fn((1, SHADES), along);
        let body = html! {
            g transform={ "translate(" (indent) " 20)" } font-size="12" {
                text y="-6" { "how often two nodes are together" }
                rect width=(BAR[0]) height=(BAR[1]) fill=(SLATE) stroke=(MUTED) {}
                (image(&shades, &self.palette(), BAR))
                @for tick in [0.0, 0.05, 0.25, 0.5, 1.0] {
                    text x=(rounded(BAR[0] * depth(tick))) y="25" text-anchor="middle" fill=(MUTED) {
                        (percent(tick))
                    }
                }
            }
        };
        let entries = self.colouring.iter().flat_map(|colouring| {
            let coloured = (0..).map(Colour::category).zip(colouring.labels.iter().copied());
            coloured.chain([(SLATE, "other pairs")]).map(|(colour, label)| (swatch(colour), label))
        });
        Svg::grid(1, [Svg { width, height: 52.0, body }, key(entries, indent, width)])
    }

    /// The colour of each percentage.
    pub(crate) fn palette(&self) -> Palette {
        let entry = |shade: usize| {
            let depth = depth(shade as f64 / (SHADES - 1) as f64);
            match self.colouring {
                Some(_) => [255, 255, 255, (255.0 * (1.0 - depth.powf(1.5))) as u8],
                None => opaque(Colour::ramp(self.ramp, depth)),
            }
        };
        (0..SHADES).map(entry).collect()
    }
}

/// How far along the scale a frequency lies. The root brings out faint ties between blocks.
fn depth(frequency: f64) -> f64 {
    frequency.sqrt()
}

fn shade(frequency: f64) -> u8 {
    (frequency * (SHADES - 1) as f64).round() as u8
}

fn opaque(Colour([red, green, blue]): Colour) -> [u8; 4] {
    [red, green, blue, u8::MAX]
}
