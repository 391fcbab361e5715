//! What are the communities? A drawing, and a row for each.

use maud::{Markup, html};

use super::parts::{badge, by_view, caution, figure, glossary, node, tag};
use super::table::Column::{Number, Text};
use super::table::table;
use crate::report::figure::Figures;
use crate::report::plot::heat_map::by_count;
use crate::report::subject::{Source, Subject, View};
use crate::report::text::{counted, fitted, grouped, percent};

const MOST_ROWS: usize = 300;
const NAMED_HUBS: usize = 3;
const NAMED_TIES: usize = 3;
/// Several lines of a table.
const WIDEST_LABEL: f64 = 1600.0;
const COHESION: &str = "says how well good divisions of the network, those with a high Q, keep \
    to a group. It runs from 0 to 1, and ± is its standard error.";

pub(super) fn section(subject: &Subject, figures: &Figures) -> Markup {
    let content = |view: &View| {
        html! {
            h2 { "What are the " (subject.noun(view)[1]) "?" }
            (caution(subject, view))
            p.guide { (origin(view)) " Point at the drawing for names, and click to select." }
            .drawing { (figure(figures, &subject.figure_name("network", view), "")) }
            (groups(subject, view))
        }
    };
    html! { section #communities { (by_view(subject, content)) } }
}

fn origin(view: &View) -> &'static str {
    match view.source {
        Source::Distinct | Source::Level(_) => {
            "Each has a real border with its closest neighbours."
        }
        Source::Consensus => {
            "The consensus is what the divisions with a high modularity agree on, real or not."
        }
        Source::Given(_) => "These are the groups that you gave.",
        Source::Merged => "These are your groups, joined wherever they have no real border.",
    }
}

fn groups(subject: &Subject, view: &View) -> Markup {
    let (noun, is_measured) = (subject.noun(view), !view.communities.is_empty());
    let mut columns = vec![Text(noun[0]), Number("nodes")];
    let mut terms = vec![("Hubs", "are the members with the most links.")];
    if is_measured {
        columns.extend([Number("cohesion"), Number("±"), Text("state")]);
        terms.push(("Cohesion", COHESION));
        terms.push(match subject.is_robust() {
            true => ("Solid", "means a cohesion of 0.80 or more, and fragile means less."),
            false => (
                "Unproven",
                "means a cohesion of 0.80 or more, which noise has too. Fragile means less.",
            ),
        });
    }
    columns.push(Text("hubs"));
    columns.extend((!subject.labels.is_empty()).then_some(Text("commonest label")));
    let (all, lone) = (view.groups(), view.members.len() - view.groups().len());
    html! {
        (table(columns, all.iter().take(MOST_ROWS).map(|&group| row(subject, view, group))))
        p.count {
            @if all.len() > MOST_ROWS {
                "These are the " (MOST_ROWS) " largest of " (counted(all.len(), noun)) ". "
                "Find a node to see any other. "
            } @else {
                (counted(all.len(), noun)) ", the largest first. "
            }
            @if lone > 0 { (counted(lone, ["node is", "nodes are"])) " alone, and not listed here." }
        }
        (glossary(terms))
    }
}

fn row(subject: &Subject, view: &View, group: usize) -> Markup {
    let members = &view.members[group];
    html! {
        tr data-group=(view.id(group)) {
            td.text { (badge(view, group)) }
            td { (grouped(members.len())) }
            @if let Some(community) = view.communities.get(group) {
                @let cohesion = format!("{:.2}", community.rounded_cohesion());
                td.share style={ "--share:" (cohesion) } { (cohesion) }
                td { (format!("{:.2}", community.cohesion_error)) }
                td.text { (tag(community.state())) }
            }
            td.text.long {
                @for (rank, &hub) in members.iter().take(NAMED_HUBS).enumerate() {
                    @if rank > 0 { ", " }
                    (node(subject, hub))
                }
            }
            @if !subject.labels.is_empty() { td.text.long { (commonest_labels(subject, members)) } }
        }
    }
}

/// The commonest label with any that tie with it, and the share of the members that have none.
fn commonest_labels(subject: &Subject, members: &[usize]) -> Markup {
    let ranked = by_count(members.iter().filter_map(|&member| subject.label(member)));
    let tied = ranked.chunk_by(|a, b| a.1 == b.1).next().unwrap_or_default();
    let unlabelled = members.len() - ranked.iter().map(|label| label.1).sum::<usize>();
    let of_all = |count: usize| percent(count as f64 / members.len() as f64);
    html! {
        @for (rank, (label, _)) in tied.iter().take(NAMED_TIES).enumerate() {
            @if rank > 0 { small { " and " } }
            bdi { (fitted(label, WIDEST_LABEL)) }
        }
        small {
            @if tied.len() > NAMED_TIES { " and " (tied.len() - NAMED_TIES) " more" }
            @match tied {
                [] => "none",
                [(_, count)] => { " " (of_all(*count)) },
                [(_, count), ..] => { " tie at " (of_all(*count)) " each" },
            }
            @if unlabelled > 0 { "; " (of_all(unlabelled)) " unlabelled" }
        }
    }
}
