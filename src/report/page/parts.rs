//! What the sections are made of.

use maud::{Markup, html};

use crate::report::figure::Figures;
use crate::report::subject::{Subject, View};
use crate::report::text::fitted;

/// In tables that are written out, a longer name loses its middle, and shows whole on pointing.
const WIDEST_NAME: f64 = 260.0;

/// Something that each view has a version of.
pub(super) fn by_view(subject: &Subject, content: impl Fn(&View) -> Markup) -> Markup {
    html! {
        @for view in &subject.views {
            div data-view=(view.index) hidden[view.index != subject.main().index] { (content(view)) }
        }
    }
}

/// The warning that stands beside a view's groups, unless they are real.
pub(super) fn caution(subject: &Subject, view: &View) -> Markup {
    html! { @if let Some(doubt) = subject.doubt(view) { p.caution { (doubt) } } }
}

/// The figure with this name, if there is one, with its button.
pub(super) fn figure(figures: &Figures, name: &str, caption: &str) -> Markup {
    html! {
        @if let Some(picture) = figures.get(name) {
            figure data-name=(name) {
                (picture.markup())
                figcaption { button.save { "Save as SVG" } (caption) }
            }
        }
    }
}

/// A group's name on its colour.
pub(super) fn badge(view: &View, group: usize) -> Markup {
    let colour = view.colours[group];
    html! {
        button.badge data-group=(view.id(group))
            style={ "background:" (colour) ";color:" (colour.lettering()) } {
            (fitted(&view.name(group), WIDEST_NAME))
        }
    }
}

pub(super) fn node(subject: &Subject, node: usize) -> Markup {
    html! { button.node data-node=(node) { (fitted(&subject.name(node), WIDEST_NAME)) } }
}

/// One of our own words for a finding, which has a style of that name.
pub(super) fn tag(word: &str) -> Markup {
    html! { span class={ "tag " (word) } { (word) } }
}

/// Terms with their meanings.
pub(super) fn glossary<'a>(terms: impl IntoIterator<Item = (&'a str, &'a str)>) -> Markup {
    html! {
        dl.glossary { @for (term, meaning) in terms { div { dt { (term) } " " dd { (meaning) } } } }
    }
}
