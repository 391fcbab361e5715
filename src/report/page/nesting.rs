//! How do they nest? The levels, and the order in which groups join.

use maud::{Markup, html};

use super::parts::{badge, by_view, caution, figure, glossary};
use super::table::Column::{Number, Text};
use super::table::table;
use crate::report::figure::{Gallery, Joins};
use crate::report::subject::{Subject, View};
use crate::report::text::{grouped, number};

pub(super) fn section(subject: &Subject, gallery: &Gallery) -> Markup {
    let figures = &gallery.figures;
    let tree = |view: &View| {
        let (joins, nouns) = (&gallery.joins[view.index], subject.noun(view)[1]);
        html! {
            h3 { "Which " (nouns) " join first?" }
            (caution(subject, view))
            @if joins.joins.is_empty() {
                p.guide {
                    "None: good divisions of the network hardly ever put two of "
                    @if joins.tips.len() < view.groups().len() {
                        "the " (joins.tips.len()) " largest"
                    } @else {
                        "them"
                    }
                    " together."
                }
            } @else {
                p.guide {
                    "Good divisions of the network sometimes put two " (nouns) " together. Those that "
                    "are together most often join first, nearest to their names."
                }
                .beside {
                    (figure(figures, &subject.figure_name("tree", view), ""))
                    (order(view, joins))
                }
            }
        }
    };
    html! {
        section #nesting {
            h2 { "How do they nest?" }
            (levels(subject, gallery))
            (by_view(subject, tree))
            @if figures.get("node-tree").is_some() {
                details { summary { "The same tree, node by node" } (figure(figures, "node-tree", "")) }
            }
        }
    }
}

fn levels(subject: &Subject, gallery: &Gallery) -> Markup {
    html! {
        @match subject.levels().len() {
            0 => {},
            1 => p.guide {
                "There is one level: no larger or smaller communities were found to have real borders."
            },
            count => {
                p.guide {
                    "Communities have real borders at " (count) " levels. Each one stands beside its "
                    "parts. Select one to show its level all over the page."
                }
                .beside { (figure(&gallery.figures, "levels", "")) div { (resolutions(subject)) } }
            },
        }
    }
}

fn resolutions(subject: &Subject) -> Markup {
    let rows = subject.levels().iter().zip(&subject.analysis.levels).map(|(view, level)| {
        html! {
            tr {
                td { (view.index + 1) }
                td { (grouped(view.groups().len())) }
                td {
                    @match level.gamma {
                        Some(range) => { (number(range.from)) " to " (number(range.to)) },
                        None => "none",
                    }
                }
            }
        }
    });
    let meaning = "is the setting with which tools such as Leiden choose the size of \
        communities. In this range, modularity favours the level.";
    html! {
        (table(["level", "communities", "resolution γ"].map(Number), rows))
        (glossary([("Resolution", meaning)]))
    }
}

fn order(view: &View, joins: &Joins) -> Markup {
    let rows = joins.joins.iter().map(|join| {
        html! {
            tr {
                td { (format!("{:.1}%", 100.0 * join.frequency)) }
                @for branch in join.branches {
                    td.text { @for group in joins.groups_in(branch) { (badge(view, group)) " " } }
                }
            }
        }
    });
    table([Number("together"), Text("these"), Text("join these")], rows)
}
