//! The first screen: is there real structure?

use maud::{Markup, html};

use super::parts::{by_view, figure, tag};
use crate::analysis::Verdict;
use crate::report::figure::Figures;
use crate::report::subject::Subject;
use crate::report::text::counted;

pub(super) fn section(subject: &Subject, figures: &Figures, name: Option<&str>) -> Markup {
    let analysis = subject.analysis;
    html! {
        header #answer class=(analysis.verdict) {
            h1 { (name.unwrap_or("Community structure")) }
            p.guide { (description(subject)) }
            h2 { "Is there real structure?" }
            .verdict {
                p { strong { (headline(subject)) } " " (tag(&analysis.verdict.to_string())) }
                p { (analysis.verdict.meaning()) }
                @if !subject.is_robust() {
                    p { "No group on this page is shown to be real. Noise falls into such groups too." }
                }
            }
            .beside {
                ul {
                    @for sentence in &analysis.evidence { li { (sentence) } }
                    @if !analysis.settling.settled {
                        li { "How firmly each node belongs " a href="#trust" { "has not settled" } "." }
                    }
                }
                (figure(figures, "chance", "This network beside its null networks."))
            }
            noscript {
                p.caution { "The tables of nodes and borders, and all controls, need JavaScript." }
            }
            .printed {
                (by_view(subject, |view| html! {
                    p.guide {
                        "This printout shows one grouping (" (view.title()) ") and one temperature. "
                        "Any others, and each group's list of members, are in the HTML file."
                    }
                }))
            }
        }
    }
}

fn headline(subject: &Subject) -> String {
    let analysis = subject.analysis;
    let count = analysis.distinct_communities.iter().filter(|it| it.size > 1).count();
    let communities = counted(count, ["community", "communities"]);
    match (analysis.verdict, subject.levels().len()) {
        (Verdict::Robust, ..2) => format!("Yes: {communities}."),
        (Verdict::Robust, levels) => {
            format!("Yes: {communities}, at the clearest of {levels} levels.")
        }
        (Verdict::Degenerate, _) => "No separate communities were found.".into(),
        (Verdict::Chance, _) => "No more than in a random network.".into(),
        (Verdict::Undecided, _) => "This run cannot tell.".into(),
    }
}

/// What kind of network it is, and how large.
fn description(subject: &Subject) -> String {
    let graph = subject.graph;
    let nodes = |count: usize| counted(count, ["node", "nodes"]);
    let mut text = match graph.layers() {
        Some(layers) => {
            let count = counted(layers.layer_names().len(), ["layer", "layers"]);
            format!(
                "{} in {count}, each counted once for every layer that it is in,",
                nodes(layers.node_names().len())
            )
        }
        None => nodes(graph.node_count()),
    };
    text.extend(graph.sides().map(|_| " of two kinds"));
    let links =
        if graph.is_directed() { ["directed link", "directed links"] } else { ["link", "links"] };
    text += &format!(" and {}", counted(graph.listed().count(), links));
    text.extend(graph.is_signed().then_some(", some of them negative"));
    if let Some(pruned) = &subject.analysis.pruned {
        text += &format!(", sampled without {}", counted(pruned.leaf_count(), ["leaf", "leaves"]));
    }
    text + "."
}
