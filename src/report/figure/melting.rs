//! Curves against temperature, and distributions of Q.

use maud::html;

use super::marks::remarked;
use crate::ensemble::{Ensemble, Estimate};
use crate::error::Result;
use crate::graph::Graph;
use crate::report::plot::chart::Point;
use crate::report::plot::thermal::{against_temperature, curves_chart, distributions_chart};
use crate::report::plot::{Quantity, Svg};
use crate::report::subject::Subject;
use crate::report::text::counted;

pub(crate) const CURVES: [(&str, Quantity); 5] = [
    ("modularity", Quantity::Modularity),
    ("heat-capacity", Quantity::HeatCapacity),
    ("lambda2", Quantity::Lambda2),
    ("community-size", Quantity::CommunitySize),
    ("entropy", Quantity::Entropy),
];
const MOST_COHESIONS: usize = 40;

/// A curve, with a cursor for each frame of a page.
pub(super) fn curve(
    quantity: Quantity,
    graph: &Graph,
    ensemble: &Ensemble,
    cursors: &[f64],
) -> Result<Svg> {
    let mut chart = curves_chart(quantity, &[("", graph, ensemble)])?.in_grey();
    (chart.cursors, chart.reach[0]) = (cursors.into(), cursors.into());
    chart.svg()
}

/// The distribution of Q at T_c and to either side, if there is a transition.
pub(super) fn transition(graph: &Graph, ensemble: &Ensemble) -> Result<Option<Svg>> {
    let Some(centre) = ensemble.critical_temperature else { return Ok(None) };
    let around = [1.0, 0.9, 1.1].map(|it| (it * centre.value).max(ensemble.lowest_temperature()));
    distributions_chart(graph, ensemble, &around)?.in_grey().svg().map(Some)
}

/// The distribution of Q in each frame, on an axis that suits them all.
pub(super) fn distribution(subject: &Subject, frames: &[f64]) -> Result<Svg> {
    let (graph, ensemble) = (subject.analysis.sampled_graph(), &subject.analysis.ensemble);
    let hottest = frames.iter().copied().fold(0.0, f64::max);
    let reach = [ensemble.distribution(hottest)?.modularity[0], ensemble.best.modularity];
    let mut all = Svg::grid(1, []);
    for (frame, &temperature) in frames.iter().enumerate() {
        let mut chart = distributions_chart(graph, ensemble, &[temperature])?.in_grey();
        chart.reach[0] = reach.into();
        let picture = chart.svg()?;
        all = Svg { body: html! { (all.body) g data-frame=(frame) { (picture.body) } }, ..picture };
    }
    Ok(all)
}

/// How the cohesion of each group falls.
pub(super) fn cohesion(subject: &Subject) -> Result<Svg> {
    let (analysis, view) = (subject.analysis, subject.main());
    let mut chart = against_temperature("cohesion");
    chart.reach[1] = vec![0.0, 1.0];
    chart.marks.push((subject.scaled(analysis.temperature), "tables"));
    for &group in view.groups().iter().take(MOST_COHESIONS) {
        let community = &view.communities[group];
        let curve = community.cohesion_curve.iter().zip(&community.cohesion_curve_errors);
        let points = analysis.temperatures.iter().zip(curve).map(|(&at, (&value, &error))| Point {
            x: subject.scaled(at),
            y: Estimate { value, error },
            is_doubtful: false,
        });
        let line = chart.add(&view.name(group), points.collect());
        (line.colour, line.group) = (view.colours[group], Some(view.id(group)));
    }
    let remarks = (view.groups().len() > MOST_COHESIONS).then(|| {
        let all = counted(view.groups().len(), subject.noun(view));
        format!("These are the {MOST_COHESIONS} largest of {all}.")
    });
    Ok(remarked(chart.svg()?, &remarks.unwrap_or_default(), subject, view))
}
