//! The thermodynamics: the slider for the temperature, and everything that follows it.
//!
//! Each position is a frame. An element with `data-frame` shows only in that frame.

use maud::{Markup, PreEscaped, html};

use super::parts::{caution, figure};
use super::table::Column::{Number, Text};
use super::table::table;
use crate::ensemble::{Averages, Ensemble, Stop};
use crate::error::Result;
use crate::report::figure::Gallery;
use crate::report::plot::thermal::caption;
use crate::report::subject::Subject;
use crate::report::text::number;

/// Each frame has a matrix, which is most of the page's size.
const MOST_FRAMES: usize = 24;
const MOST_ROWS: usize = 200;
const MATRIX: &str = "Blocks are nodes that stay together, as patches of noise also do. Point at \
    a square for its two nodes.";
const CHARTS: [(&str, &str); 8] = [
    ("cohesion", "A group melts where its cohesion falls through ½."),
    ("heat-capacity", "It peaks where groups melt. The highest peak is the transition, Tc."),
    ("modularity", "The mean modularity of the divisions that are drawn."),
    ("distribution", "Their modularities at the slider's temperature."),
    ("transition", "Two humps at Tc mean that the groups melt all at once."),
    ("lambda2", "It is 0 once the matrix has separate blocks, and 1 when it is uniform."),
    ("community-size", "The number of nodes in a typical group."),
    ("entropy", "The logarithm of the number of divisions that count."),
];

/// The temperatures of the slider: from frozen to molten, with that of the tables and T_c.
pub(super) fn frames(subject: &Subject) -> Vec<f64> {
    let analysis = subject.analysis;
    let (all, ensemble) = (&analysis.temperatures, &analysis.ensemble);
    let count = all.len().min(MOST_FRAMES - 2);
    let spaced = (0..count).map(|frame| all[frame * (all.len() - 1) / (count - 1).max(1)]);
    let mut frames: Vec<f64> = spaced.chain([analysis.temperature]).collect();
    frames.extend(ensemble.critical_temperature.map(|at| at.value));
    frames.sort_by(f64::total_cmp);
    frames.dedup();
    frames
}

pub(super) fn section(subject: &Subject, gallery: &Gallery, frames: &[f64]) -> Result<Markup> {
    let (analysis, map) = (subject.analysis, &gallery.matrix.map);
    let current = frames.partition_point(|&temperature| temperature < analysis.temperature);
    let only =
        |it| format!("[data-current='{it}'] [data-frame]:not([data-frame='{it}']){{display:none}}");
    // The script reads a frequency back from the red of a pixel.
    let reds: Vec<u8> = map.palette().iter().map(|colour| colour[0]).collect();
    Ok(html! {
        section #melting data-current=(current) data-rows=(format!("{:?}", map.rows))
            data-reds=(format!("{reds:?}")) {
            style { (PreEscaped((0..frames.len()).map(only).collect::<String>())) }
            h2 { "How does the structure melt?" }
            (caution(subject, subject.main()))
            p.guide {
                "The good divisions on this page were drawn at random, each with the weight exp(Q/T). "
                "At a low temperature T only the best count, and at a high one any. What lasts longer "
                "on heating is firmer. T is shown times the number of links, m."
                @if subject.views.len() > 1 {
                    " This section always shows one grouping (" (subject.main().title()) ")."
                }
            }
            .controls {
                label for="slider" { "cold" }
                input #slider type="range" min="0" max=(frames.len() - 1) value=(current)
                    autocomplete="off" aria-label="temperature";
                label for="slider" { "hot" }
                output for="slider" {
                    @for (frame, &temperature) in frames.iter().enumerate() {
                        span data-frame=(frame) { (reading(subject, temperature)?) }
                    }
                }
            }
            .charts {
                (figure(&gallery.figures, "matrix", MATRIX))
                @for (name, caption) in CHARTS { (figure(&gallery.figures, name, caption)) }
            }
            p.guide { "Bands are one standard error. " (convergence(&analysis.ensemble)) }
            details { summary { "The numbers behind the curves" } (numbers(subject)) }
        }
    })
}

fn reading(subject: &Subject, temperature: f64) -> Result<Markup> {
    let analysis = subject.analysis;
    let at = analysis.ensemble.at(temperature)?;
    Ok(html! {
        strong { (caption(analysis.sampled_graph(), &analysis.ensemble, temperature)) }
        (format!(" about {:.0} groups", at.communities.value))
        @if temperature == analysis.temperature { ", as in the tables" }
    })
}

fn convergence(ensemble: &Ensemble) -> Markup {
    let open = ensemble.temperatures.iter().filter(|at| !at.converged).count();
    html! {
        @if ensemble.converged {
            "The curves have converged at every temperature."
        } @else {
            @if open == 0 {
                "The curves have converged, but the temperature of the transition has not."
            } @else {
                "Rings mark the " (open) " of " (ensemble.temperatures.len())
                " temperatures at which the curves are rough."
            }
            " The verdict does not depend on them."
            @if ensemble.diagnostics.stop == Stop::Converged {
                " To sharpen them, ask for converged curves."
            }
        }
    }
}

fn numbers(subject: &Subject) -> Markup {
    let all = &subject.analysis.ensemble.temperatures;
    let step = all.len().div_ceil(MOST_ROWS).max(1);
    let columns = ["m·T", "T", "⟨Q⟩", "±", "C", "entropy", "groups", "λ₂", "R̂"].map(Number);
    let rows = all.iter().step_by(step).map(|at| row(subject, at));
    html! {
        (table(columns.into_iter().chain([Text("converged")]), rows))
        @if step > 1 { p.count { "One temperature in " (step) " is listed." } }
    }
}

fn row(subject: &Subject, at: &Averages) -> Markup {
    html! {
        tr {
            td { (number(subject.scaled(at.temperature))) }
            td { (format!("{:.3e}", at.temperature)) }
            @for value in [at.modularity.value, at.modularity.error] { td { (format!("{value:.4}")) } }
            @for estimate in [at.heat_capacity, at.entropy, at.communities] {
                td { (number(estimate.value)) }
            }
            td { @if let Some(lambda2) = at.lambda2 { (format!("{:.3}", lambda2.value)) } }
            td { (number(at.r_hat)) }
            td.text { @if at.converged { "yes" } @else { "no" } }
        }
    }
}
