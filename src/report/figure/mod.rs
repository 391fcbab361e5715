//! The figures of a result, each under a name. The page shows the same ones that are saved.

mod chance;
mod dendrogram;
mod joins;
mod levels;
mod marks;
mod matrix;
mod melting;
mod names;
mod network;
mod overview;
mod scan;
mod strokes;

use rayon::prelude::*;

use super::plot::{Quantity, Svg, heat_maps};
use super::subject::Subject;
use crate::ensemble::Ensemble;
use crate::error::Result;
use crate::graph::Graph;
use crate::optimize::Profile;
pub(super) use joins::Joins;
use matrix::Matrix;
use melting::CURVES;
use network::Drawing;

/// The figures that each view has a version of.
const OF_VIEWS: [&str; 2] = ["network", "tree"];
const OF_ANALYSES: [&str; 5] = ["chance", "levels", "node-tree", "cohesion", "distribution"];
const OF_ENSEMBLES: [&str; 2] = ["transition", "matrix"];
const OF_SCANS: [&str; 2] = ["scan", "scan-modularity"];

/// Pictures that stand alone, each with a name that also suits a file.
///
/// Those of an analysis come from [`Report::figures`](super::Report::figures).
#[derive(Clone, Debug, Default)]
pub struct Figures(Vec<(String, Svg)>);

impl Figures {
    /// The curves of a run, its distribution of Q at the transition, and its frequency matrices.
    ///
    /// # Errors
    /// If the ensemble is not of this graph.
    pub fn of_ensemble(graph: &Graph, ensemble: &Ensemble) -> Result<Self> {
        let mut figures = Self::default();
        figures.add_melting(graph, ensemble, &[])?;
        let lowest = ensemble.lowest_temperature();
        if ensemble.frequencies(lowest).is_ok() {
            let centre = ensemble.critical_temperature.map_or(lowest, |at| at.value);
            let mut temperatures = [0.5, 1.0, 1.5].map(|it| (it * centre).max(lowest)).to_vec();
            temperatures.dedup();
            figures.add("matrix", heat_maps(graph, ensemble, &temperatures, None)?);
        }
        Ok(figures)
    }

    /// The number of communities and Q, against the resolution.
    ///
    /// # Errors
    /// If the profile's public fields were changed to values that no scan gives.
    pub fn of_scan(profile: &Profile) -> Result<Self> {
        let pictures = [scan::communities(profile)?, scan::modularity(profile)?];
        Ok(Self(Self::names_for_scans().zip(pictures).collect()))
    }

    /// The figure with this name, if the result has one.
    pub fn get(&self, name: &str) -> Option<&Svg> {
        self.iter().find(|figure| figure.0 == name).map(|figure| figure.1)
    }

    /// Each figure with its name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Svg)> {
        self.0.iter().map(|(name, picture)| (name.as_str(), picture))
    }

    /// Every name that a figure of a scan can have.
    pub fn names_for_scans() -> impl Iterator<Item = String> {
        OF_SCANS.into_iter().map(String::from)
    }

    /// Every name that a figure of an ensemble can have.
    pub fn names_for_ensembles() -> impl Iterator<Item = String> {
        CURVES.map(|curve| curve.0).into_iter().chain(OF_ENSEMBLES).map(String::from)
    }

    /// Every name that a figure of an analysis can have.
    pub fn names_for_analyses() -> impl Iterator<Item = String> {
        let of_views = OF_VIEWS.into_iter().flat_map(Subject::figure_names);
        of_views.chain(OF_ANALYSES.map(String::from)).chain(Self::names_for_ensembles())
    }

    fn add(&mut self, name: &str, picture: impl Into<Option<Svg>>) {
        self.0.extend(picture.into().map(|picture| (name.into(), picture)));
    }

    /// `cursors` are the places that a page's slider can mark on the curves.
    fn add_melting(&mut self, graph: &Graph, ensemble: &Ensemble, cursors: &[f64]) -> Result<()> {
        let has_lambda2 = ensemble.temperatures.iter().any(|at| at.lambda2.is_some());
        for (name, quantity) in CURVES {
            if quantity != Quantity::Lambda2 || has_lambda2 {
                self.add(name, melting::curve(quantity, graph, ensemble, cursors)?);
            }
        }
        self.add("transition", melting::transition(graph, ensemble)?);
        Ok(())
    }
}

/// The figures of an analysis, and what a page needs to know about them.
pub(super) struct Gallery<'a> {
    pub(super) figures: Figures,
    pub(super) matrix: Matrix<'a>,
    /// One for each view.
    pub(super) joins: Vec<Joins>,
}

impl<'a> Gallery<'a> {
    /// What depends on the temperature has a frame for each of `frames`.
    pub(super) fn new(subject: &'a Subject<'a>, frames: &[f64]) -> Result<Self> {
        let analysis = subject.analysis;
        let (drawing, matrix, joins) =
            (Drawing::new(subject), Matrix::new(subject), Joins::all(subject)?);
        let networks = subject.views.par_iter().map(|view| match &drawing {
            Some(drawing) => drawing.picture(view),
            None => overview::picture(subject, view),
        });
        let mut figures = Figures::default();
        figures.add("chance", chance::picture(&analysis.significance)?);
        for (view, network) in subject.views.iter().zip(networks.collect::<Vec<Svg>>()) {
            figures.add(&subject.figure_name("network", view), network);
            let tree = dendrogram::of_groups(subject, view, &joins[view.index]);
            figures.add(&subject.figure_name("tree", view), tree);
        }
        figures.add("levels", levels::picture(subject));
        figures.add("node-tree", dendrogram::of_nodes(subject));
        figures.add("cohesion", melting::cohesion(subject)?);
        figures.add("matrix", matrix.picture(frames)?);
        figures.add("distribution", melting::distribution(subject, frames)?);
        let cursors: Vec<f64> = frames.iter().map(|&frame| subject.scaled(frame)).collect();
        figures.add_melting(analysis.sampled_graph(), &analysis.ensemble, &cursors)?;
        Ok(Self { figures, matrix, joins })
    }
}
