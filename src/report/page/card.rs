//! The panel beside the page, which the script fills with the selected node and its group.

use maud::{Markup, html};

use super::parts::{badge, by_view, caution};
use super::table::Column::{Number, Text};
use super::table::list;
use crate::report::subject::{Source, Subject, View};
use crate::report::text::counted;

const MOST_BADGES: usize = 60;

pub(super) fn aside(subject: &Subject) -> Markup {
    let key = |view: &View| {
        html! {
            p.guide {
                "Select a " (subject.noun(view)[0]) " or a node, here or anywhere on the page, to see "
                "its members, borders and labels."
            }
            p { @for &group in view.groups().iter().take(MOST_BADGES) { (badge(view, group)) " " } }
        }
    };
    let borders = [
        ("neighbour", Text("neighbour")),
        ("links", Number("links")),
        match subject.graph.is_signed() {
            true => ("negative", Number("negative")),
            false => ("expected", Number("if mixed")),
        },
        ("finding", Text("finding")),
    ];
    html! {
        aside {
            #key { (by_view(subject, key)) }
            #card hidden {
                button #close aria-label="Clear the selection" { "×" }
                #card-node { h3 {} p {} }
                #card-group { h3 {} p {} }
                (by_view(subject, |view| caution(subject, view)))
                h4 { label for="members" { "Members, hubs first" } button #copy { "Copy" } }
                textarea #members readonly rows="6" wrap="off" {}
                @for kind in &subject.traits {
                    h4 { "By " (kind.heading) }
                    (list(kind.heading, [
                        ("value", Text(kind.heading)),
                        ("count", Number("members")),
                        ("share", Number("of all with it")),
                    ]))
                }
                #card-borders { h4 { "Borders, the closest first" } (list("neighbours", borders)) }
            }
        }
    }
}

/// A group in one sentence.
pub(super) fn facts(view: &View, group: usize) -> String {
    let size = counted(view.size(group), ["node", "nodes"]);
    if let Source::Given(tested) = view.source {
        let it = &tested.communities[group];
        return format!("{size}, {}, with a cohesion of {:.2}.", it.state(), it.cohesion);
    }
    match view.communities.get(group).filter(|it| it.size > 1) {
        Some(it) => {
            format!("{size}, {}, with a cohesion of {:.2}.", it.state(), it.rounded_cohesion())
        }
        None => size + ".",
    }
}
