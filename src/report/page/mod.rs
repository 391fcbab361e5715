//! The report: one HTML page. Everything is drawn here, and its script only shows, hides and sorts.

mod borders;
mod communities;
mod convergence;
mod explorer;
mod matrix;
mod nodes;
mod subject;
mod table;
mod tree;
mod verdict;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::analysis::Analysis;
use crate::error::Result;
use subject::Subject;

/// The page may load nothing from anywhere.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// An analysis as one HTML page that needs no other file and no network.
///
/// It has the verdict, sortable tables of communities, borders and nodes, the frequency matrix with
/// a slider for the temperature, the curves, the tree, and the state of convergence. The communities
/// are those of [`Analysis::communities_from`], or the consensus if none is distinct. `annotations`,
/// one for each node of [`Analysis::graph`], colour the matrix and label the communities.
///
/// The page stays under about 10 MB at any size of network: it shows up to 600 rows of the matrix,
/// 500 communities or borders and 3,000 nodes, and says which.
/// [`Analysis::write_csv`] writes them all.
///
/// ```
/// use thermodularity::analysis::Analyzer;
/// use thermodularity::{NgModularity, generate, report};
///
/// let analysis = Analyzer::new(generate::karate_club(), NgModularity).run()?;
/// let page = report::html(&analysis, None)?;
/// assert!(page.contains(analysis.verdict.meaning()));
/// # Ok::<(), thermodularity::Error>(())
/// ```
///
/// # Errors
/// If there is not one annotation for each node.
pub fn html(analysis: &Analysis, annotations: Option<&[Option<String>]>) -> Result<String> {
    let subject = Subject::new(analysis, annotations)?;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Community structure: " (analysis.verdict) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                (verdict::section(&subject)?)
                (communities::section(&subject)?)
                (borders::section(&subject))
                (explorer::section(&subject)?)
                (tree::section(&subject))
                (nodes::section(&subject))
                (convergence::section(&subject))
                footer {
                    "Made by thermodularity " (env!("CARGO_PKG_VERSION")) ". The method is that of "
                    "C. P. Massen and J. P. K. Doye, “Thermodynamics of community structure” (2006)."
                }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    Ok(page.into_string())
}

/// A row of large numbers, each with its name.
fn figures(figures: impl IntoIterator<Item = (&'static str, String)>) -> Markup {
    html! { dl.figures { @for (name, value) in figures { div { dt { (name) } dd { (value) } } } } }
}
