//! The slider for the temperature, and everything that follows it.
//!
//! Each position is a frame. An element with `data-frame` shows only in that frame.

use maud::{Markup, PreEscaped, html};

use super::matrix;
use super::subject::Subject;
use crate::error::Result;
use crate::report::plot::thermal::{caption, curves_chart, distributions_chart};
use crate::report::plot::{Quantity, distributions};

/// Each frame has a matrix, which is most of the page's size.
const MOST_FRAMES: usize = 24;
const QUANTITIES: [Quantity; 4] =
    [Quantity::Modularity, Quantity::HeatCapacity, Quantity::Lambda2, Quantity::CommunitySize];

pub(super) fn section(subject: &Subject) -> Result<Markup> {
    let analysis = subject.analysis;
    let frames = temperatures(subject);
    let current = frames.partition_point(|&temperature| temperature < analysis.temperature);
    Ok(html! {
        section #explorer data-current=(current) {
            style {
                @for frame in 0..frames.len() {
                    (PreEscaped(format!(
                        "[data-current='{frame}'] [data-frame]:not([data-frame='{frame}']){{display:none}}"
                    )))
                }
            }
            h2 { "How the structure melts" }
            (subject.caution())
            p.guide {
                "At temperature T, a partition is drawn with weight exp(Q/T): only the best when "
                "cold, and any when hot. Dark blocks are nodes that stay together, as they also "
                "do in patches of a continuum. T is multiplied by the number of edges, m."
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
            .columns { (matrix::figure(subject, &frames)?) (charts(subject, &frames)?) }
        }
    })
}

/// From frozen to molten, with the temperature of the consensus and T_c.
fn temperatures(subject: &Subject) -> Vec<f64> {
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

fn reading(subject: &Subject, temperature: f64) -> Result<Markup> {
    let analysis = subject.analysis;
    let at = analysis.ensemble.at(temperature)?;
    Ok(html! {
        strong { (caption(analysis.sampled_graph(), &analysis.ensemble, temperature)) }
        (format!("⟨Q⟩ = {:.4}, {:.1} communities", at.modularity.value, at.communities.value))
        @if temperature == analysis.temperature { " (the tables are from here)" }
    })
}

fn charts(subject: &Subject, frames: &[f64]) -> Result<Markup> {
    let (graph, ensemble) = (subject.analysis.sampled_graph(), &subject.analysis.ensemble);
    let curve = |quantity: Quantity| {
        let mut chart = curves_chart(quantity, &[("", graph, ensemble)])?;
        chart.cursors = frames.iter().map(|&temperature| subject.scaled(temperature)).collect();
        chart.reach[0].clone_from(&chart.cursors);
        chart.svg()
    };
    let hottest = ensemble.distribution(frames[frames.len() - 1])?;
    let distribution = |temperature: f64| {
        let mut chart = distributions_chart(graph, ensemble, &[temperature])?;
        chart.reach[0] = vec![hottest.modularity[0], ensemble.best.modularity];
        chart.svg()
    };
    let around = |centre: f64| {
        [0.9, 1.0, 1.1].map(|multiple| (multiple * centre).max(ensemble.lowest_temperature()))
    };
    Ok(html! {
        figure {
            .charts {
                @for quantity in QUANTITIES { (curve(quantity)?.markup()) }
                @for (frame, &temperature) in frames.iter().enumerate() {
                    div data-frame=(frame) { (distribution(temperature)?.markup()) }
                }
                @if let Some(transition) = ensemble.critical_temperature {
                    (distributions(graph, ensemble, &around(transition.value))?.markup())
                }
            }
            figcaption {
                "C peaks where communities melt. λ₂ is 0 once the matrix has separate blocks, and 1 "
                "when it is uniform. Two humps of Q at Tc mean that the communities melt all at "
                "once. Bands are one standard error, and rings have not converged."
            }
        }
    })
}
