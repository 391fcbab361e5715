//! Are my own groups real? The test of the partition that the user gave.

use maud::{Markup, html};

use super::parts::{badge, glossary, tag};
use super::table::Column::{Number, Text};
use super::table::table;
use crate::analysis::{Tested, TestedCommunity};
use crate::report::subject::{Source, Subject, View};
use crate::report::text::{counted, grouped};

const MOST_ROWS: usize = 300;
const TERMS: [(&str, &str); 3] = [
    (
        "Distinct",
        "means that a group has links of its own, and real borders with its neighbours. Any \
         other should join the one that is named.",
    ),
    ("Parts", "are the smaller communities, with real borders, that a group hides."),
    (
        "Cohesion",
        "is 1 if no good division of the network cuts across the group, and 0 for nodes picked \
         at random.",
    ),
];

pub(super) fn section(subject: &Subject) -> Markup {
    let given = subject.views.iter().find(|view| matches!(view.source, Source::Given(_)));
    let Some((view, tested)) = given.zip(subject.analysis.tested.as_ref()) else { return html! {} };
    let columns = [Text("group"), Number("nodes"), Number("cohesion"), Number("±")];
    let columns =
        columns.into_iter().chain([Text("finding"), Text("should join"), Number("parts")]);
    let rows = view
        .by_size
        .iter()
        .take(MOST_ROWS)
        .map(|&group| row(view, group, &tested.communities[group]));
    html! {
        section #yours {
            h2 { "Are my own groups real?" }
            p { (findings(tested)) " Select a group to show your partition all over the page." }
            (table(columns, rows))
            @if view.members.len() > MOST_ROWS { p.count { "These are the " (MOST_ROWS) " largest." } }
            (glossary(TERMS))
        }
    }
}

fn findings(tested: &Tested) -> String {
    let count =
        |is: fn(&TestedCommunity) -> bool| tested.communities.iter().filter(|it| is(it)).count();
    let (all, left) = (tested.communities.len(), tested.merged.partition.community_count());
    let mut text = format!(
        "You gave {}, of which {} distinct, and {} distinct parts.",
        counted(all, ["group", "groups"]),
        counted(count(|it| it.distinct), ["is", "are"]),
        counted(count(|it| it.divisible), ["hides", "hide"]),
    );
    if left < all {
        text += &format!(" Joining those without a real border leaves {}.", grouped(left));
    }
    text
}

fn row(view: &View, group: usize, community: &TestedCommunity) -> Markup {
    let cohesion = format!("{:.2}", community.cohesion);
    html! {
        tr data-group=(view.id(group)) {
            td.text { (badge(view, group)) }
            td { (grouped(community.size)) }
            td.share style={ "--share:" (cohesion) } { (cohesion) }
            td { (format!("{:.2}", community.cohesion_error)) }
            td.text { (tag(if community.distinct { "distinct" } else { "not distinct" })) }
            td.text { @if let Some(other) = community.joins { (badge(view, other)) } }
            td { @if community.divisible { (community.parts) } }
        }
    }
}
