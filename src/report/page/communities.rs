//! The communities: how firmly each holds together, and when it melts.

use maud::{Markup, html};

use super::subject::Subject;
use super::table::Column::{Number, Text};
use super::table::{share, table};
use crate::analysis::{Community, Grouping};
use crate::ensemble::Estimate;
use crate::error::Result;
use crate::report::plot::Svg;
use crate::report::plot::chart::Point;
use crate::report::plot::colour::CATEGORIES;
use crate::report::plot::heat_map::by_count;
use crate::report::plot::thermal::against_temperature;
use crate::report::text::{grouped, number};

const MOST_ROWS: usize = 500;
const NAMED_MEMBERS: usize = 3;

pub(super) fn section(subject: &Subject) -> Result<Markup> {
    let members = subject.shown.partition.partition.communities();
    let listed = &subject.by_size[..subject.by_size.len().min(MOST_ROWS)];
    let columns = [
        Number("no."),
        Number("size"),
        Number("cohesion"),
        Number("±"),
        Text("state"),
        Number("melts at"),
        Text("hubs"),
    ];
    let columns = columns.into_iter().chain(subject.colouring.as_ref().map(|_| Text("annotation")));
    Ok(html! {
        section #communities {
            h2 { "The " (subject.kind()) }
            (subject.caution())
            p.guide {
                @match subject.grouping {
                    Grouping::Distinct => {
                        "These are the groups whose borders are real. Cohesion says how well good "
                        "partitions respect one, from 0 to 1."
                    }
                    Grouping::Consensus => {
                        "These are the groups that good partitions agree on, whether or not their "
                        "borders are real. Cohesion is the chance that two members are together."
                    }
                }
                " It is taken at " (subject.working_temperature()) ", where m·T is a temperature: the "
                "higher it is, the poorer the partitions that count. A community melts where its "
                "cohesion falls through ½."
                @if listed.len() < members.len() {
                    " The largest " (listed.len()) " of " (grouped(members.len())) " are listed."
                }
            }
            .columns {
                figure {
                    (cohesion(subject)?.markup())
                    @if members.len() > CATEGORIES.len() {
                        figcaption { "The curves are those of the largest communities." }
                    }
                }
                (table(columns, listed.iter().map(|&at| row(subject, at, &members[at]))))
            }
        }
    })
}

fn cohesion(subject: &Subject) -> Result<Svg> {
    let analysis = subject.analysis;
    let mut chart = against_temperature("cohesion");
    chart.reach[1] = vec![0.0, 1.0];
    chart.marks.push((subject.scaled(analysis.temperature), "table"));
    let largest = subject.by_size.iter().take(CATEGORIES.len());
    for &community in largest.filter(|&&community| subject.shown.communities[community].size > 1) {
        let Community { cohesion_curve, cohesion_curve_errors, .. } =
            &subject.shown.communities[community];
        let curve = cohesion_curve.iter().zip(cohesion_curve_errors);
        let points = analysis.temperatures.iter().zip(curve).map(|(&at, (&value, &error))| Point {
            x: subject.scaled(at),
            y: Estimate { value, error },
            is_doubtful: false,
        });
        chart.add(&community.to_string(), points.collect()).colour = subject.colour(community);
    }
    chart.svg()
}

fn row(subject: &Subject, index: usize, members: &[usize]) -> Markup {
    let community = &subject.shown.communities[index];
    let state = community.state();
    html! {
        td { (subject.badge(index)) }
        td { (community.size) }
        (share((community.size > 1).then_some(community.cohesion)))
        (share((community.size > 1).then_some(community.cohesion_error)))
        td.text { span class=(state) { (state) } }
        td { @if let Some(at) = community.melting_temperature { (number(subject.scaled(at))) } }
        td.text { (subject.names(&subject.hubs(members, NAMED_MEMBERS), members.len())) }
        @if subject.colouring.is_some() { td.text { (commonest_annotation(subject, members)) } }
    }
}

fn commonest_annotation(subject: &Subject, members: &[usize]) -> String {
    let labels: Vec<String> = members.iter().filter_map(|&node| subject.annotation(node)).collect();
    let ranked = by_count(labels.iter().map(String::as_str));
    ranked.first().map_or(String::new(), |&(label, count)| {
        format!("{:.0}% {label}", 100.0 * count as f64 / members.len() as f64)
    })
}
