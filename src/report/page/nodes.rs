//! Where does my node belong? A search, and a table that the script fills.

use maud::{Markup, html};

use super::parts::{by_view, caution, glossary};
use super::table::Column::{Number, Text};
use super::table::list;
use crate::analysis::Node;
use crate::report::subject::{Subject, View};
use crate::report::text::hundredths;

/// From this percentage with its own group, a node that is not shared is firm.
const FIRM: i32 = 80;
const TERMS: [(&str, &str); 4] = [
    (
        "With it",
        "is how often good divisions of the network put the node with its group. The shares need \
         not add up to 100%, as whole groups often merge.",
    ),
    ("Firm", "means 80% or more, and loose means less."),
    (
        "Shared",
        "means that it is with another group at least a third as often as with its own, and 10 \
         points more often than its fellow members are.",
    ),
    (
        "Leaning",
        "means that it is with the other group more often than with its own. Its own links put \
         it where it is, but that place is in doubt.",
    ),
];

pub(super) fn section(subject: &Subject) -> Markup {
    html! {
        section #nodes {
            h2 { "Where does my node belong?" }
            (by_view(subject, |view| caution(subject, view)))
            input #search type="search" autocomplete="off" aria-label="Find a node"
                placeholder={ "Find a node" @if !subject.labels.is_empty() { " or a label" } };
            (by_view(subject, |view| nodes(subject, view)))
        }
    }
}

fn nodes(subject: &Subject, view: &View) -> Markup {
    let mut columns = vec![("name", Text("node")), ("group", Text(subject.noun(view)[0]))];
    if !view.nodes.is_empty() {
        columns.extend([
            ("own", Number("with it")),
            ("error", Number("±")),
            ("standing", Text("standing")),
            ("other", Text("also with")),
            ("elsewhere", Number("how often")),
        ]);
    }
    let is_weighted = subject.graph.links().is_weighted();
    columns.push(("degree", Number(if is_weighted { "weight of links" } else { "links" })));
    columns.extend(subject.traits.iter().map(|it| (it.heading, Text(it.heading))));
    html! {
        (list("nodes", columns))
        @if view.nodes.is_empty() {
            p.count { "How firmly nodes belong was not measured for this grouping." }
        } @else {
            (glossary(TERMS))
        }
    }
}

/// One word for how a node belongs, which agrees with the percentages that are shown.
pub(super) fn standing(node: &Node, is_alone: bool) -> &'static str {
    let own = hundredths(node.frequency);
    match node.alternative() {
        _ if is_alone => "alone",
        _ if own >= FIRM && !node.overlapping => "firm",
        Some(other) if hundredths(other.frequency) > own => "leaning",
        _ if node.overlapping => "shared",
        _ => "loose",
    }
}
