//! The head of the page: the verdict, its evidence, and the main figures.

use maud::{Markup, html};

use super::subject::Subject;
use crate::analysis::{Significance, Verdict};
use crate::error::Result;
use crate::report::plot::colour::MUTED;
use crate::report::plot::{Chart, Svg};
use crate::report::text::{counted, grouped, number};

pub(super) fn section(subject: &Subject) -> Result<Markup> {
    let analysis = subject.analysis;
    let graph = &analysis.graph;
    Ok(html! {
        header class=(analysis.verdict) {
            div {
                p.kicker {
                    "Community structure of " (counted(graph.node_count(), ["node", "nodes"]))
                    " and " (counted(graph.edge_count(), ["edge", "edges"]))
                    @if let Some(pruned) = &analysis.pruned {
                        ", sampled without " (counted(pruned.leaf_count(), ["leaf", "leaves"]))
                    }
                }
                h1 { (analysis.verdict) }
                p.meaning { (analysis.verdict.meaning()) }
                ul {
                    @for sentence in &analysis.evidence { li { (sentence) } }
                    @if !analysis.settling.settled {
                        li { "The memberships " a href="#convergence" { "have not settled" } "." }
                    }
                }
            }
            @if let Some(chart) = against_nulls(&analysis.significance)? { (chart.markup()) }
            (super::figures(figures(subject)))
        }
    })
}

fn figures(subject: &Subject) -> Vec<(&'static str, String)> {
    let analysis = subject.analysis;
    let groups = || analysis.distinct_communities.iter().filter(|community| community.size > 1);
    let mut figures = Vec::new();
    if analysis.verdict == Verdict::Robust {
        let overlapping = analysis.distinct_nodes.iter().filter(|node| node.overlapping);
        let name = match groups().count() < analysis.distinct_communities.len() {
            true => "distinct communities, besides lone nodes",
            false => "distinct communities",
        };
        figures.extend([
            (name, grouped(groups().count())),
            ("of them solid", grouped(groups().filter(|community| community.solid).count())),
            ("overlapping nodes", grouped(overlapping.count())),
            ("their Q", format!("{:.4}", analysis.distinct.modularity)),
        ]);
    } else if analysis.verdict != Verdict::Undecided {
        figures.push(("distinct communities", "none found".into()));
    }
    let transition = analysis.ensemble.critical_temperature;
    let transition = transition.map_or("none".into(), |at| number(subject.scaled(at.value)));
    figures.push(("highest Q found", format!("{:.4}", analysis.best.modularity)));
    figures.push(("m·T at the transition", transition));
    figures
}

/// A histogram of the null scores, beside the network's own.
fn against_nulls(test: &Significance) -> Result<Option<Svg>> {
    let scores = || test.null_scores.iter().copied();
    let (Some(low), Some(high)) = (scores().reduce(f64::min), scores().reduce(f64::max)) else {
        return Ok(None);
    };
    let mut counts = vec![0.0; test.null_scores.len().isqrt().min(30)];
    // However alike the scores are, the bars must be wide enough to see.
    let span = (high.max(test.score) - low.min(test.score)).max(1e-3 * high.abs()).max(1e-9);
    let width = ((high - low) / counts.len() as f64).max(span / 60.0);
    let last = (((high - low) / width) as usize).min(counts.len() - 1);
    counts.truncate(last + 1);
    scores().for_each(|score| counts[(((score - low) / width) as usize).min(last)] += 1.0);

    let bars = counts.iter().enumerate().flat_map(|(bin, &count)| {
        let [left, right] = [bin, bin + 1].map(|edge| low + edge as f64 * width);
        [(left, count), (right, count)]
    });
    let outline =
        [(low, 0.0)].into_iter().chain(bars).chain([(low + counts.len() as f64 * width, 0.0)]);
    let tallest = counts.iter().copied().fold(0.0, f64::max);
    let mut chart = Chart::new("Q that the optimiser finds", "null networks")
        .line("this network", [(test.score, 0.0), (test.score, tallest)]);
    let nulls = chart.add("null networks", outline.map(Into::into).collect());
    (nulls.colour, nulls.is_filled) = (MUTED, true);
    chart.svg().map(Some)
}
