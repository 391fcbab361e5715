//! Can I trust this? The evidence on each border, and how the run went.

use maud::{Markup, html};

use super::parts::{by_view, caution, glossary, tag};
use super::table::Column::{Number, Text};
use super::table::list;
use crate::analysis::Analysis;
use crate::ensemble::Stop;
use crate::report::subject::{Subject, View};
use crate::report::text::counted;

const TERMS: [(&str, &str); 5] = [
    ("If mixed", "is the links that the two would have as one well-mixed group."),
    ("p", "is how likely such a group is to have a division this good."),
    (
        "Blur",
        "is 0 where one ends and the other begins at once, and 1 where they shade into each other.",
    ),
    (
        "Sharp",
        "means that p is at most 0.05 and the blur is within its limit. Otherwise a border is \
         chance, or blurred.",
    ),
    (
        "Remote",
        "borders decide nothing, whatever their figures, as both sides have closer neighbours.",
    ),
];

pub(super) fn section(subject: &Subject) -> Markup {
    let analysis = subject.analysis;
    let diagnostics = &analysis.ensemble.diagnostics;
    html! {
        section #trust {
            h2 { "Can I trust this?" }
            p.guide {
                "The verdict is a test, and can be wrong. A border may come from a gap in how the data "
                "were collected, and sparse spatial networks have such gaps by luck. Groups that "
                "overlap widely, or are long and thin, can be missed."
            }
            (by_view(subject, |view| borders(subject, view)))
            h3 { "Has the run settled?" }
            p { (settling(analysis)) }
            p.guide {
                "It made " (counted(diagnostics.ladders, ["independent run", "independent runs"]))
                " of " (counted(diagnostics.sweeps, ["sweep", "sweeps"])) ", and "
                (counted(analysis.significance.null_scores.len(), ["random network", "random networks"]))
                ". A sweep offers every node a move. The seed was " (analysis.seed) "."
            }
        }
    }
}

fn borders(subject: &Subject, view: &View) -> Markup {
    let is_signed = subject.graph.is_signed();
    let mut columns = vec![
        ("first", Text(subject.noun(view)[0])),
        ("second", Text("neighbour")),
        ("links", Number(if is_signed { "positive links" } else { "links" })),
        ("expected", Number("if mixed")),
    ];
    if is_signed {
        columns.extend([
            ("negative", Number("negative links")),
            ("negativeExpected", Number("if mixed")),
        ]);
    }
    columns.extend(["p", "blur", "limit"].map(|field| (field, Number(field))));
    columns.push(("finding", Text("finding")));
    html! {
        @if !view.borders.is_empty() {
            h3 { "Is each border real?" }
            (caution(subject, view))
            (list("borders", columns))
            (glossary(TERMS))
        }
    }
}

fn settling(analysis: &Analysis) -> Markup {
    let settling = &analysis.settling;
    html! {
        @if settling.settled {
            (tag("settled"))
            " Independent runs agree on the groups, as far as equally good divisions do."
        } @else {
            (tag("unsettled")) " Independent runs do not yet agree closely enough on the groups."
        }
        (format!(
            " How often a node is with its group is typically known to ± {:.1} points in 100, and a \
             cohesion to ± {:.3}.",
            100.0 * settling.membership_error, settling.cohesion_error,
        ))
        @if analysis.ensemble.diagnostics.stop == Stop::Cancelled {
            " The run was cancelled."
        } @else if !settling.settled {
            " A larger budget, such as an effort of 10, may settle it."
        }
    }
}
