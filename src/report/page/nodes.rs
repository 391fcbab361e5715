//! The nodes: how firmly each belongs, and where else it goes.

use maud::{Markup, html};

use super::subject::Subject;
use super::table::Column::{Number, Text};
use super::table::{share, table};
use crate::analysis::overlapping;
use crate::report::text::{grouped, weight};

const MOST_ROWS: usize = 3000;
const NAMED_OVERLAPS: usize = 12;

pub(super) fn section(subject: &Subject) -> Markup {
    let nodes = subject.shown.nodes;
    let shared = overlapping(nodes);
    let mut others: Vec<usize> = (0..nodes.len()).filter(|&at| !nodes[at].overlapping).collect();
    others.sort_by(|&a, &b| {
        let lone_last = subject.is_alone(a).cmp(&subject.is_alone(b));
        lone_last.then(nodes[a].frequency.total_cmp(&nodes[b].frequency))
    });
    let rows = shared.iter().chain(&others).take(MOST_ROWS).map(|&node| row(subject, node));
    let columns = [
        Text("node"),
        Number("degree"),
        Number("community"),
        Number("with it"),
        Number("±"),
        Number("alternative"),
        Number("with that"),
        Text("overlaps"),
    ];
    let columns = columns.into_iter().chain(subject.colouring.as_ref().map(|_| Text("annotation")));
    html! {
        section #nodes {
            h2 { "Where each node belongs" }
            (subject.caution())
            p.guide {
                "How often a node is with the members of its community, and of the next most "
                "frequent one, at " (subject.working_temperature()) ". The least settled come first."
                @if nodes.len() > MOST_ROWS {
                    " Only " (grouped(MOST_ROWS)) " of " (grouped(nodes.len()))
                    " are listed here; the CSV tables have them all."
                }
            }
            p {
                strong { "Overlapping: " }
                @if shared.is_empty() { "none" }
                (subject.names(&shared[..shared.len().min(NAMED_OVERLAPS)], shared.len()))
            }
            input #search type="search" placeholder="Find a node" aria-label="find a node";
            (table(columns, rows))
        }
    }
}

fn row(subject: &Subject, index: usize) -> Markup {
    let (node, degree) = (&subject.shown.nodes[index], subject.analysis.graph.degrees()[index]);
    let alternative = node.alternative();
    html! {
        td.text { (subject.name(index)) }
        td { (weight(degree)) }
        td { (subject.badge(node.community)) }
        (share((!subject.is_alone(index)).then_some(node.frequency)))
        (share((!subject.is_alone(index)).then_some(node.frequency_error)))
        td { @if let Some(other) = alternative { (subject.badge(other.community)) } }
        (share(alternative.map(|other| other.frequency)))
        td.text { @if node.overlapping { "yes" } }
        @if subject.colouring.is_some() { td.text { (subject.annotation(index).unwrap_or_default()) } }
    }
}
