//! The evidence on the borders between the distinct communities.

use maud::{Markup, html};

use super::subject::Subject;
use super::table::Column::{Number, Text};
use super::table::{share, table};
use crate::analysis::Grouping;
use crate::borders::{Border, closest_first};
use crate::report::text::{grouped, number, weight};

const MOST_ROWS: usize = 500;

pub(super) fn section(subject: &Subject) -> Markup {
    let borders = closest_first(&subject.analysis.borders);
    let columns = [
        Number("community"),
        Number("neighbour"),
        Number("links"),
        Number("if mixed"),
        Number("blur"),
        Number("limit"),
        Text("finding"),
    ];
    html! {
        @if subject.grouping == Grouping::Distinct && !borders.is_empty() {
            section #borders {
                h2 { "Their borders" }
                (subject.caution())
                p.guide {
                    "The links between two communities, beside those that they would have if they "
                    "were one well-mixed group. Blur is 0 where one ends and the other begins at "
                    "once, and 1 where they shade into each other. A border is sharp if it beats "
                    "chance and its blur is within the limit. A remote one decides nothing, as both "
                    "sides have closer neighbours. The closest pairs come first."
                    @if borders.len() > MOST_ROWS {
                        " Only " (MOST_ROWS) " of " (grouped(borders.len())) " are listed."
                    }
                }
                (table(columns, borders.iter().take(MOST_ROWS).map(|border| row(subject, border))))
            }
        }
    }
}

fn row(subject: &Subject, border: &Border) -> Markup {
    html! {
        @for community in border.communities { td { (subject.badge(community)) } }
        td { (weight(border.links)) }
        td { (number(border.expected_links)) }
        (share(border.blur))
        td { (format!("{:.2}", border.blur_limit)) }
        td.text { (border.finding) }
    }
}
