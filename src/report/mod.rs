//! An analysis as one HTML page, and figures as SVG. Needs the feature `report`.
//!
//! A [`Report`] gives the page and each of its figures. The functions draw plots for runs of the
//! sampler, which [`Svg::grid`] puts together:
//!
//! ```
//! use thermodularity::report::{self, Quantity, Svg};
//! use thermodularity::{NgModularity, Sampler, generate};
//!
//! let graph = generate::karate_club();
//! let ensemble = Sampler::new(&graph, NgModularity).sweeps(500).run()?;
//! let temperatures = [0.002, 0.007, 0.02];
//! let top = Svg::grid(2, [
//!     report::curves(Quantity::HeatCapacity, &[("karate", &graph, &ensemble)])?,
//!     report::distributions(&graph, &ensemble, &temperatures)?,
//! ]);
//! let figure = Svg::grid(1, [top, report::heat_maps(&graph, &ensemble, &temperatures, None)?]);
//! assert!(figure.to_string().starts_with("<svg"));
//! # Ok::<(), thermodularity::Error>(())
//! ```

mod figure;
mod layout;
mod page;
mod plot;
mod subject;
mod text;

use crate::analysis::Analysis;
use crate::error::Result;
pub use figure::Figures;
pub use plot::{Chart, Quantity, Svg, curves, distributions, heat_maps};
use subject::Subject;

/// An analysis as a page that needs no other file and no network, or as figures that stand alone.
///
/// ```
/// use thermodularity::report::Report;
/// use thermodularity::{Analyzer, NgModularity, generate};
///
/// let analysis = Analyzer::new(generate::karate_club(), NgModularity).run()?;
/// let report = Report::new(&analysis).name("Zachary's karate club");
/// assert!(report.html()?.contains(analysis.verdict.meaning()));
/// let drawing = report.figures()?.get("network").map(ToString::to_string);
/// assert!(drawing.is_some_and(|svg| svg.starts_with("<svg")));
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Report<'a> {
    analysis: &'a Analysis,
    name: Option<&'a str>,
    annotations: Option<&'a [Option<String>]>,
}

impl<'a> Report<'a> {
    /// A report that opens with the communities of [`Analysis::communities_from`], or with the
    /// consensus if none is distinct.
    pub fn new(analysis: &'a Analysis) -> Self {
        Self { analysis, name: None, annotations: None }
    }

    /// Sets the network's name, which heads the page.
    pub fn name(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// Sets a label, or none, for each node of [`Analysis::graph`]. The page matches each community
    /// with the labels.
    pub fn annotations(self, annotations: &'a [Option<String>]) -> Self {
        Self { annotations: Some(annotations), ..self }
    }

    /// The page. It holds every node, and its figures and tables say what they leave out.
    ///
    /// # Errors
    /// If there is not one annotation for each node.
    pub fn html(&self) -> Result<String> {
        page::page(&Subject::new(self.analysis, self.annotations)?, self.name)
    }

    /// The page's figures, with the matrix at the [temperature](Analysis::temperature) of its tables.
    ///
    /// # Errors
    /// As for [`html`](Self::html).
    pub fn figures(&self) -> Result<Figures> {
        let subject = Subject::new(self.analysis, self.annotations)?;
        Ok(figure::Gallery::new(&subject, &[self.analysis.temperature])?.figures)
    }

    /// Whether a file that starts with this text is a page that this crate wrote.
    pub fn is_own(start: &str) -> bool {
        start.starts_with("<!DOCTYPE html><html")
            && start.contains(&format!("<title>{}", page::TITLE))
    }
}

/// The [page](Report::html) of a network without a name.
///
/// # Errors
/// If there is not one annotation for each node.
pub fn html(analysis: &Analysis, annotations: Option<&[Option<String>]>) -> Result<String> {
    Report { annotations, ..Report::new(analysis) }.html()
}
