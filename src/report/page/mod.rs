//! The report as one HTML page, with a section for each question that a reader has.
//!
//! All figures and words come from here. The script selects, sorts, and fills the tables that are
//! too long to write out. An element with `data-view` shows only in that view, and one with
//! `data-group` or `data-node` selects that group or node.

mod answer;
mod card;
mod communities;
mod data;
mod melting;
mod nesting;
mod nodes;
mod parts;
mod table;
mod tested;
mod trust;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::figure::Gallery;
use super::subject::Subject;
use super::text::cleaned;
use crate::error::Result;

/// How the title of every page starts.
pub(super) const TITLE: &str = "Community structure: ";
/// The page may load nothing from anywhere.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const STYLE: &str = concat!(include_str!("style/theme.css"), include_str!("style/page.css"));
/// The parts of one module. Each uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("script/state.js"),
    include_str!("script/table.js"),
    include_str!("script/lists.js"),
    include_str!("script/card.js"),
    include_str!("script/figures.js"),
    include_str!("script/main.js"),
);

pub(super) fn page(subject: &Subject, name: Option<&str>) -> Result<String> {
    let name = name.map(cleaned);
    let frames = melting::frames(subject);
    let (gallery, data) =
        rayon::join(|| Gallery::new(subject, &frames), || data::nodes_and_groups(subject));
    let gallery = gallery?;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (TITLE) (name.clone().unwrap_or_else(|| subject.analysis.verdict.to_string())) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                (bar(subject))
                main {
                    (answer::section(subject, &gallery.figures, name.as_deref()))
                    (tested::section(subject))
                    (communities::section(subject, &gallery.figures))
                    (nodes::section(subject))
                    (nesting::section(subject, &gallery))
                    (trust::section(subject))
                    (melting::section(subject, &gallery, &frames)?)
                    footer {
                        "Made by thermodularity " (env!("CARGO_PKG_VERSION")) ". The ensemble is that of "
                        "C. P. Massen and J. P. K. Doye, “Thermodynamics of community structure” (2006)."
                    }
                }
                (card::aside(subject))
                #tip role="status" hidden {}
                #data hidden { (data) }
                script type="module" { (PreEscaped(SCRIPT)) }
            }
        }
    };
    Ok(page.into_string())
}

/// The links to the sections, and the choice of view.
fn bar(subject: &Subject) -> Markup {
    let sections = ["answer", "yours", "communities", "nodes", "nesting", "trust", "melting"];
    let sections =
        sections.into_iter().filter(|&it| it != "yours" || subject.analysis.tested.is_some());
    html! {
        nav {
            .links { @for section in sections { a href={ "#" (section) } { (section) } } }
            label hidden[subject.views.len() == 1] {
                "Show "
                select #view autocomplete="off" {
                    @for view in &subject.views {
                        option value=(view.index) selected[view.index == subject.main().index] {
                            (view.title())
                        }
                    }
                }
            }
        }
    }
}
