//! The key that says what each mark means, and notes under a picture.

use maud::{Markup, html};

use super::colour::Colour;
use super::svg::{Svg, rounded};
use crate::report::text::{self, fitted};

const LINE_HEIGHT: f64 = 20.0;
/// The room for a mark, which is drawn around the origin.
const MARK: f64 = 18.0;

/// Marks with their labels, in lines that run from `indent` to `width`.
pub(crate) fn key<'a>(
    entries: impl IntoIterator<Item = (Markup, &'a str)>,
    indent: f64,
    width: f64,
) -> Svg {
    let (mut body, mut left, mut baseline) = (html! {}, f64::INFINITY, 0.0);
    for (mark, label) in entries {
        let label = fitted(label, width - indent - MARK);
        let length = MARK + text::width(&label);
        if left + length > width {
            (left, baseline) = (indent, baseline + LINE_HEIGHT);
        }
        let entry = html! {
            g transform={ "translate(" (left + 6.0) " " (baseline - 10.5) ")" } { (mark) }
            text x=(left + MARK) y=(baseline - 6.0) { (label) }
        };
        body.0 += &entry.0;
        left = rounded(left + length + 12.0);
    }
    Svg { width, height: baseline, body }
}

pub(crate) fn swatch(colour: Colour) -> Markup {
    html! { rect x="-5.5" y="-5.5" width="11" height="11" rx="2" fill=(colour) {} }
}

/// Sentences of our own, broken into lines of this width.
pub(crate) fn note(sentences: &str, colour: Colour, width: f64) -> Svg {
    const MARGIN: f64 = 8.0;
    const LINE: f64 = 15.0;
    // The type is smaller than that which widths are given for.
    let room = (width - 3.0 * MARGIN) * 13.0 / 11.0;
    let mut lines: Vec<String> = Vec::new();
    for word in sentences.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text::width(line) + text::width(word) < room => {
                *line = format!("{line} {word}");
            }
            _ => lines.push(word.into()),
        }
    }
    let body = html! {
        @for (index, line) in lines.iter().enumerate() {
            text x=(MARGIN) y=(14.0 + LINE * index as f64) font-size="11" fill=(colour) { (line) }
        }
    };
    Svg { width, height: lines.len() as f64 * (LINE + 2.0), body }
}
